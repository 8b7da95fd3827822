"""Choices in Armor Thresholds and Armor Points: a hit's condition, the check at 0 HP, and damage to AP or HP."""

import pytest

from gritkeeper.domain.commands.conditions import ApplyCondition

TORCH = {"name": "Torch", "damage": "4", "condition": "Burning"}


def hp_and_ap(gm, *names):
    return [(gm.pools(name).hp, gm.pools(name).ap) for name in names]


@pytest.mark.parametrize(
    ("attack", "stats", "conditions"),
    [
        (TORCH, {"light": 5}, []),
        (TORCH, {"light": 4}, ["Burning"]),
        (TORCH | {"damage": "4 fire"}, {"light": 1, "immune": ["fire"]}, []),
        (TORCH | {"damage": "0"}, {"light": 5}, ["Burning"]),
    ],
)
def test_a_hit_inflicts_its_condition_only_if_it_costs_hp_or_deals_no_damage(gm, attack, stats, conditions):
    gm.add_in_game("armor-thresholds", "Imp", light=1, heavy=1, attacks=[attack])
    gm.add_in_game("armor-thresholds", "Kara", side="party", heavy=9, **stats)
    gm.attack("Imp", "Kara")
    assert gm.conditions("Kara") == conditions


@pytest.fixture
def death_check_form(gm):
    """Kara has fallen to 0 HP, and the form for her check is open."""
    gm.add_in_game("armor-thresholds", "Kara", side="party", hp=1, light=1, heavy=9)
    gm.hit("Kara", 1)
    gm.press("O")


def test_the_check_at_0_hp_has_no_default(gm, death_check_form):
    gm.press("1", "4", "Return")
    assert "Choose “Result” or “They are now”." in gm.shown_text(gm.dialog)
    gm.fill(passed=False)
    gm.press("Return")
    assert gm.log()[0] == "Kara · check at 0 HP: Fortitude 14 failed"


@pytest.mark.parametrize(("fate", "is_dead", "hp"), [("stable", False, 1), ("dead", True, 0)])
def test_a_downed_combatant_is_marked_stable_or_dead(gm, death_check_form, fate, is_dead, hp):
    gm.fill(fate=fate)
    gm.press("Return")
    gm.hit("Kara", 5)
    assert gm.ruleset("Kara").is_dead(gm.target("Kara")) == is_dead
    assert f"{fate.capitalize()}." in gm.sentences(gm.inspector)[0]
    gm.act("Kara", "heal", amount=1)
    assert (gm.pools("Kara").hp, gm.pools("Kara").fate) == (hp, "dead" if is_dead else "unsettled")


def start_fight_with_ana_burning(gm, amount, hp=20, ap=8):
    gm.add_in_game("armor-points", "Drake", hp=9)
    gm.add_in_game("armor-points", "Ana", side="party", hp=hp, ap=ap)
    gm.begin()
    gm.apply_condition("Ana", "Burning", amount)


@pytest.mark.parametrize(
    ("hp", "ap", "typed", "left"),
    [
        (20, 8, "", (20, 3)),
        (20, 8, "2", (17, 6)),
        (20, 8, "99", (20, 3)),
        (20, 1, "", (16, 0)),
        (2, 8, "", (2, 3)),
        (2, 8, "4", (1, 4)),
        (2, 8, "3", (0, 5)),
    ],
)
def test_a_tick_can_be_moved_to_ap_as_if_it_had_been_shared(gm, hp, ap, typed, left):
    start_fight_with_ana_burning(gm, 5, hp, ap)
    gm.press("N")
    assert "Ana may take the tick of 5 on AP" in gm.shown_text(gm.turn_bar)
    gm.press("O", *typed, "Return")
    assert (hp_and_ap(gm, "Ana"), gm.turn_bar.offers) == ([left], [])


def test_each_tick_has_its_own_offer(gm):
    start_fight_with_ana_burning(gm, 2)
    gm.apply_condition("Ana", "Bleeding", 2)
    gm.press("N", "O", "Return")
    assert hp_and_ap(gm, "Ana") == [(18, 6)]
    gm.press("O", "Return")
    assert (hp_and_ap(gm, "Ana"), gm.turn_bar.offers) == ([(20, 4)], [])


def test_a_tick_on_a_combatant_with_no_ap_offers_nothing(gm):
    start_fight_with_ana_burning(gm, 2, ap=0)
    gm.press("N")
    assert gm.turn_bar.offers == []


def breathe_on_three_targets(gm, **attack):
    breath = {"name": "Breath", "damage": "6", "save": "DEX", "dc": 13} | attack
    gm.add_in_game("armor-points", "Drake", hp=30, attacks=[breath])
    gm.add_in_game("armor-points", "Ana", "Bo", side="party", hp=20, ap=8)
    gm.add_in_game("armor-points", "Imp", hp=20, ap=8, dex_save=-50)
    gm.begin()
    gm.enter("/bre@ana,bo,imp")


def test_after_an_areas_saves_enter_offers_each_player_the_choice(gm):
    breathe_on_three_targets(gm)
    gm.press("2", "Return", "3", "Return")
    assert "Ana chooses “To AP”" in gm.shown_text(gm.prompt)
    gm.press("Return")
    assert "Bo chooses “To AP”" in gm.shown_text(gm.prompt)
    gm.press("1", "Return")
    assert hp_and_ap(gm, "Ana", "Bo", "Imp") == [(20, 2), (15, 7), (20, 2)]


def test_a_player_whose_save_negates_it_has_nothing_to_choose(gm):
    breathe_on_three_targets(gm, success="none")
    gm.press("1", "9", "Return", "3", "Return", "1", "Return")
    assert (gm.prompt, hp_and_ap(gm, "Ana", "Bo")) == (None, [(20, 8), (15, 7)])


def test_the_choice_is_offered_when_the_app_rolls_the_saves_and_apply_deals_at_once(gm):
    breathe_on_three_targets(gm, dc=99)
    gm.let_the_app_roll()
    assert "Ana chooses" in gm.shown_text(gm.prompt)
    gm.click_button("Apply", gm.prompt)
    assert hp_and_ap(gm, "Ana", "Bo") == [(20, 2), (20, 2)]


def test_a_net_with_aspect_dice_need_only_beat_evasion(gm):
    gm.add_in_game(
        "armor-thresholds", "Imp", light=1, heavy=1, attacks=[{"name": "Net", "aspect": "3d1", "condition": "Prone"}]
    )
    gm.add_in_game("armor-thresholds", "Kara", side="party", evasion=2, light=5, heavy=9)
    gm.add_in_game("armor-thresholds", "Wren", side="party", evasion=3, light=5, heavy=9)
    gm.attack("Imp", "Kara")
    gm.attack("Imp", "Wren")
    assert (gm.conditions("Kara"), gm.conditions("Wren")) == (["Prone"], [])


@pytest.mark.parametrize(
    ("old_target", "new_target", "conditions"), [("Kara", "Drone", ["Burning"]), ("Drone", "Kara", [])]
)
def test_a_hit_that_is_moved_to_another_games_target_inflicts_by_that_games_rule(
    gm, old_target, new_target, conditions
):
    gm.add_in_game("armor-thresholds", "Imp", light=1, heavy=1, attacks=[TORCH])
    gm.add_in_game("armor-thresholds", "Kara", side="party", light=5, heavy=9)
    gm.add("Drone")
    gm.attack("Imp", old_target)
    gm.move_last_hit_to(new_target)
    assert (gm.dialog, gm.conditions(old_target), gm.conditions(new_target)) == (None, [], conditions)


def test_a_hit_that_is_corrected_to_reach_light_brings_its_condition(gm):
    gm.add_in_game("armor-thresholds", "Imp", light=1, heavy=1, attacks=[TORCH])
    gm.add_in_game("armor-thresholds", "Kara", side="party", light=5, heavy=9)
    gm.attack("Imp", "Kara")
    gm.press("Z", "5", "Return")
    assert (gm.pools("Kara").hp, gm.conditions("Kara")) == (4, ["Burning"])


def test_a_check_cannot_be_corrected_to_have_no_result(gm, death_check_form):
    gm.fill(passed=False)
    gm.press("Return")
    gm.go_back_to_entry(gm.encounter.done)
    gm.press("E")
    gm.correction_field("passed").write(None)
    gm.press("Return")
    assert "Choose “Result” or “They are now”." in gm.shown_text(gm.dialog)


def test_the_offer_is_back_after_an_undo_and_after_a_restart(gm):
    start_fight_with_ana_burning(gm, 5)
    gm.press("N", "O", "Return", "Ctrl+Z", "O", "1", "Return")
    assert hp_and_ap(gm, "Ana") == [(16, 7)]
    gm.press("Ctrl+Z")
    gm.restart()
    gm.press("O", "Return")
    assert hp_and_ap(gm, "Ana") == [(20, 3)]


@pytest.mark.parametrize(("amount", "left"), [(2, (11, 6)), (7, (11, 1)), (None, (11, 8))])
def test_a_tick_that_was_moved_to_ap_changes_when_its_condition_is_corrected(gm, amount, left):
    gm.add_in_game("armor-points", "Drake", hp=9)
    gm.add_in_game("armor-points", "Ana", side="party", hp=20, ap=8)
    gm.begin()
    gm.hit("Ana", 9, to_ap=0)
    burning = gm.apply_condition("Ana", "Burning", 5)
    gm.press("N", "O", "Return")
    replacement = ApplyCondition(targets=(gm.who("Ana"),), name="Burning", amount=amount) if amount else None
    preview = gm.correct(burning, replacement)
    assert (hp_and_ap(gm, "Ana"), any("no longer fits" in line for line in preview)) == ([left], amount is None)


def test_of_two_ticks_that_were_moved_only_the_deleted_one_is_left_out(gm):
    gm.add_in_game("armor-points", "Drake", hp=9)
    gm.add_in_game("armor-points", "Ana", side="party", hp=20, ap=8)
    gm.begin()
    burning = gm.apply_condition("Ana", "Burning", 5)
    gm.apply_condition("Ana", "Bleeding", 2)
    gm.press("N", "O", "Return", "O", "1", "Return")
    gm.correct(burning)
    assert hp_and_ap(gm, "Ana") == [(19, 7)]


def test_a_later_hit_ends_the_offer_so_that_it_cannot_bring_anyone_back_up(gm):
    start_fight_with_ana_burning(gm, 5)
    gm.press("N")
    gm.hit("Ana", 99, to_ap=0)
    assert gm.turn_bar.offers == []
