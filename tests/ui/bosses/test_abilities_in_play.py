"""Buffs, uses, reminders and plain rolls, as a GM drags and types them."""

import pytest
from PySide6.QtWidgets import QLabel, QPushButton

from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.rulesets import built_in_rulesets

SAINT = {
    "name": "Saint",
    "stats": {"hits": 48, "grit": 4, "phases": [{"name": "Meltdown", "below_percent": 50}]},
    "counters": [{"name": "Heat", "maximum": 6}],
    "attacks": [
        {"name": "Flail", "damage": "3 kinetic", "times": 2},
        {"name": "Slag Wave", "damage": "2 fire", "uses": 2, "aim": "area"},
        {"name": "Solar Flare", "damage": "1 fire", "recharge": 5},
        {"name": "Backdraft", "damage": "2 fire", "trigger": "breakthrough", "uses": 1, "per": "round"},
        {"name": "Lance", "damage": "9 kinetic ap 2"},
        {
            "name": "Overdrive",
            "condition": "Overdrive: damage +2, 1 round",
            "aim": "self",
            "counter": "Heat",
            "cost": 2,
        },
    ],
    "traits": [
        {"name": "Gloat", "text": "It laughs.", "trigger": "breakthrough"},
        {"name": "Unbowed", "text": "It shrugs off a curse.", "uses": 1},
    ],
}
WARD = {"name": "Hardlight", "condition": "Hardlight: DR +2, 2 rounds"}


def add(gm, ruleset="grit", **fields):
    profile = built_in_rulesets()[ruleset].profile_model.model_validate({"ruleset": ruleset, **fields})
    gm.do(AddCombatants(profile=profile, newcomers=(Newcomer(who=gm.fight.order.last_id + 1),)))


@pytest.fixture
def boss(gm):
    """It is the Saint's turn. Juno is next."""
    add(gm, **SAINT)
    gm.add("Juno", side="party", hits=20, dr=1, attacks=[WARD, {"name": "Patch", "damage": "+4 temp"}])
    gm.add("Brick", side="party", hits=20, dr=3)
    gm.add("Kestrel", "Mo", side="party", hits=20, dr=2)
    gm.begin()
    return gm


def hits_and_dr(gm, name):
    return gm.pools(name).hits, *gm.pools(name).dr


def bar_text(gm):
    gm.settle()
    widgets = [*gm.turn_bar.findChildren(QLabel), *gm.turn_bar.findChildren(QPushButton)]
    return [widget.text() for widget in widgets if widget.isVisible()]


def test_a_ward_is_cast_by_one_drag_and_ends_leaving_only_the_erosion(boss):
    boss.next_turns()
    statblock = boss.fight.profiles[boss.who("Brick")]
    boss.drag(boss.tray_attacks()[0], "Brick")
    assert (boss.prompt, boss.conditions("Brick")) == (None, ["Hardlight"])
    update = boss.hit("Brick", 7, defence="AF", outcome="solid")
    assert hits_and_dr(boss, "Brick") == (18, 2)
    assert "Hardlight: DR +2" in [str(step) for step in update.lines[0].receipt]
    boss.next_turns(14)
    boss.hit("Brick", 7)
    assert (hits_and_dr(boss, "Brick"), boss.fight.profiles[boss.who("Brick")]) == ((13, 2), statblock)


def test_a_ward_takes_eight_keys_and_seven_at_a_name_still_deals_seven(boss):
    boss.next_turns()
    boss.enter("/hard@b")
    boss.enter("7@s")
    assert (boss.conditions("Brick"), boss.pools("Saint").hits) == (["Hardlight"], 45)


@pytest.mark.parametrize(
    ("typed", "caption", "dr"),
    [("Shell: DR +2, 2 rounds", "Shell", 5), ("dr-1", "dr −1", 2), ("Prone, DR -2", "Prone", 1), ("B: dr +1", "B", 4)],
)
def test_an_effect_can_be_typed(boss, typed, caption, dr):
    boss.enter(f"/{typed}@brick")
    target = boss.target("Brick")
    assert ([condition.caption for condition in target.conditions], target.effective("dr", 3)) == ([caption], dr)


def test_typed_dice_after_a_condition_are_its_tick(boss):
    boss.enter("/burn 2d1@juno")
    boss.next_turns()
    assert (boss.target("Juno").conditions[0].caption, boss.pools("Juno").hits) == ("Burning 2d1", 18)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("/Shell: AC +2@brick", "“AC” is not a stat"), ("/Shell: tasty@brick", "“tasty”"), ("+5 temp, soon", "“soon”")],
)
def test_a_bad_effect_is_refused_in_the_tray_by_name(boss, typed, message):
    done = boss.encounter.done
    boss.enter(typed)
    assert (message in boss.tray.message.text(), boss.encounter.done) == (True, done)


@pytest.mark.parametrize("typed", ["+5 temp@kes", "5 temp@kes", "+5 temp, 2 rounds@kes"])
def test_temporary_health_goes_first(boss, typed):
    boss.enter(typed)
    boss.hit("Kestrel", 9)
    assert (boss.pools("Kestrel").temp, boss.pools("Kestrel").hits) == (0, 18)


def test_temporary_health_comes_from_its_mark_or_an_ability_and_can_be_timed(boss):
    boss.next_turns()
    boss.toggle_mark("Temp")
    boss.drag(boss.number(3), "Brick")
    boss.drag(boss.tray_attacks()[1], "Kestrel")
    boss.enter("+6 temp, this round@mo")
    assert [boss.pools(name).temp for name in ("Brick", "Kestrel", "Mo")] == [3, 4, 6]
    boss.next_turns(4)
    assert [boss.pools(name).temp for name in ("Brick", "Kestrel", "Mo")] == [3, 4, 0]


@pytest.mark.parametrize(("typed", "mark", "lost"), [("9 kinetic ap 2", "", 8), ("/lance", "", 8), ("/lance", "1", 7)])
def test_pierce_is_typed_stored_or_marked(boss, typed, mark, lost):
    if mark:
        boss.choose_mark("pierce", mark)
    boss.enter(f"{typed}@brick")
    if "defence" in boss.prompt_title():
        boss.press("1")
    boss.press("2")
    assert boss.pools("Brick").hits == 20 - lost


def test_the_third_use_of_two_asks_and_undo_gives_a_use_back(boss):
    for _ in range(2):
        boss.enter("/slag@mo")
        boss.press("4")
    boss.enter("/slag@mo")
    assert boss.prompt_title() == "Slag Wave has no uses left."
    boss.press("Esc")
    assert boss.pools("Mo").hits == 16
    boss.enter("/slag@mo")
    boss.press("Return", "4")
    assert (boss.pools("Mo").hits, "allowed by the GM" in boss.log()[0]) == (14, True)
    boss.press("Ctrl+Z", "Ctrl+Z")
    assert boss.pools("Saint").uses_spent == (("slag wave", 1),)


def test_an_ability_on_itself_needs_no_target_pays_its_counter_and_adds_to_damage(boss):
    boss.select("Mo")
    boss.enter("/over")
    boss.enter("/solar")
    boss.press("4")
    assert (boss.conditions("Saint"), boss.pools("Saint").counters) == (["Overdrive"], (("heat", 4),))
    assert (boss.conditions("Mo"), boss.pools("Mo").hits) == ([], 17)


def test_a_trait_with_uses_is_spent_by_its_name(boss):
    boss.enter("/unb")
    assert boss.pools("Saint").uses_spent == (("unbowed", 1),)


def test_two_attacks_in_one_action_are_one_undo_step(boss):
    done = boss.encounter.done
    boss.enter("/flail@mo")
    for _ in range(2):
        boss.wait_until(lambda: boss.prompt)
        boss.press("4")
    assert boss.pools("Mo").hits == 14
    boss.press("Ctrl+Z")
    assert (boss.pools("Mo").hits, boss.encounter.done) == (20, done)
    boss.press("Ctrl+Y")
    assert boss.pools("Mo").hits == 14


def test_two_attacks_on_two_rows_go_one_to_each(boss):
    boss.enter("/flail@kes,mo")
    for _ in range(2):
        boss.wait_until(lambda: boss.prompt)
        boss.press("4")
    assert [boss.pools(name).hits for name in ("Kestrel", "Mo")] == [17, 17]


def test_the_rest_of_an_action_goes_to_the_selected_row_once_its_target_is_down(boss):
    boss.hit("Mo", 20)
    boss.enter("/flail@mo")
    boss.press("4")
    boss.select("Brick")
    boss.press("O", "4")
    assert [boss.pools(name).hits for name in ("Mo", "Brick")] == [0, 17]


def test_a_spent_recharge_is_offered_as_its_turn_starts(boss):
    boss.enter("/solar@mo")
    boss.press("4")
    boss.next_turns(5)
    assert bar_text(boss) == ["Saint recharges Solar Flare on 5–6.", "Roll (O)", "It does", "Skip"]
    boss.press("O")
    assert (boss.turn_bar.offers, " on a " in boss.log()[0]) == ([], True)
    boss.press("Ctrl+Z")
    boss.click_button("It does", boss.turn_bar)
    assert (boss.pools("Saint").uses_spent, boss.turn_bar.offers) == ((), [])


def test_reactions_queue_without_blocking_and_survive_a_restart(boss):
    boss.next_turns()
    boss.enter("5@saint")
    boss.enter("1@saint")
    boss.restart()
    assert bar_text(boss) == ["Saint can use Backdraft on Juno.", "Use it (O)", "Skip", "1 more"]
    boss.press("O", "4")
    assert (boss.pools("Juno").hits, bar_text(boss)[0]) == (18, "Saint has Gloat: It laughs.")
    boss.press("Shift+O", "Ctrl+Z")
    assert [line.offer.ability for line in boss.turn_bar.offers] == ["Backdraft"]


def test_a_save_and_a_lapse_of_concentration_each_end_their_effect_with_one_key(boss):
    boss.enter("/Held: save ends@juno")
    boss.enter("/Hexed: concentration@brick")
    boss.next_turns(2)
    boss.press("O")
    boss.enter("9@saint")
    boss.press("Shift+O", "Shift+O", "O")
    assert (boss.conditions("Juno"), boss.conditions("Brick")) == ([], [])


@pytest.mark.parametrize("typed", ["/roll 1d20+3", "/r d20+3", "1d20+3", "//roll 1d20 + 3"])
def test_a_plain_roll_is_shown_and_logged_and_hurts_nobody(boss, typed):
    before = boss.fight
    boss.enter(typed)
    [line] = boss.encounter.last_lines()
    assert (boss.fight, line.event, line.is_public) == (before, "roll", False)
    assert 4 <= int(line.summary.split(": ")[1]) <= 23
    assert line.summary.removeprefix("Roll ") in boss.notice


def test_a_roll_can_be_shown_negative_and_repeated(boss):
    boss.type("/r 1d1-5")
    boss.press("Shift+Return")
    assert [(line.summary, line.is_public) for line in boss.encounter.last_lines()] == [("Roll 1d1-5: -4", True)]
    boss.enter("/r 2d1")
    boss.press("Shift+R")
    boss.choose(boss.tray.dice_menu, "Roll 1d1-5")
    assert [text.split(":")[0] for text in boss.log()[:3]] == ["Roll 1d1-5", "Roll 2d1", "Roll 2d1"]


def test_a_d20_with_a_type_or_a_target_is_still_damage(boss):
    boss.next_turns()
    boss.enter("1d20+4@saint")
    assert boss.pools("Saint").hits < 48


def test_a_note_goes_in_the_log_as_it_is_typed(boss):
    boss.enter("/note Kestrel cuts <b>the</b> line @ dawn")
    assert boss.log()[0].startswith("Note · Kestrel cuts <b>the</b> line @ dawn")


def test_an_area_attack_on_four_players_is_one_grid_answered_in_any_order(boss):
    requests, done = [], boss.encounter.done
    boss.campaign.rolls_requested.subscribe(requests.append)
    boss.enter("/slag@juno,brick,kes,mo")
    assert [request.text for request in requests[-1]] == ["roll AF"] * 4
    boss.click_button("4  Punishing", boss.prompt.fields[2])
    boss.press("Up", "Up", "2", "1", "4")
    assert boss.encounter.done == done
    boss.press("Return")
    assert [boss.pools(name).hits for name in ("Juno", "Brick", "Kestrel", "Mo")] == [19, 20, 18, 18]
    assert (boss.encounter.done, list(requests[-1])) == (done + 1, [])


def test_the_grid_asks_each_stress_and_wounds_player_for_an_approach(gm):
    gm.add_in_game("stress-wounds", "Husk", vitality=2, attacks=[{"name": "Wail", "damage": "4", "tn": 2}])
    skills = [{"name": "Parry", "dice": 1}]
    gm.add_in_game("stress-wounds", "Vex", "Ila", side="party", vitality=2, agility=4, might=1, skills=skills)
    gm.begin()
    gm.enter("/wail@vex,ila")
    approaches = [field for field in gm.prompt.fields if field.spec.path == ("answer",)]
    approaches[1].widget.setCurrentText("Dodge")
    gm.enter("0")
    gm.enter("1")
    assert (gm.conditions("Vex"), gm.pools("Vex").stress, gm.pools("Ila").stress) == (["Grappled"], 6, 7)
    assert [line.receipt[0].rule for line in gm.encounter.last_lines() if line.event == "hit"] == ["Parry", "Dodge"]
    assert gm.pools("Ila").defence_skills == ()


@pytest.mark.parametrize(
    ("ruleset", "stats", "difficulty", "result", "logged"),
    [
        ("armor-points", {"hp": 9, "str_save": 30}, ("DC", "31"), "", "success against DC 31"),
        ("stress-wounds", {"vitality": 2}, ("TN", "2"), "4", "Might: 4, Critical against TN 2"),
        ("typed-damage", {"hp": 9}, ("Opposing stat", "5"), "12+3", "Check: 15, failure against Opposing stat 5"),
        ("armor-thresholds", {"light": 1, "heavy": 2}, ("Difficulty", "3"), "3d1", "Fortitude: 3, success"),
        ("grit", {"hits": 9, "kind": "player"}, ("TL", "3"), "7", "AF: 7, against TL 3"),
    ],
)
def test_a_check_follows_its_games_rules(gm, ruleset, stats, difficulty, result, logged):
    gm.add_in_game(ruleset, "Ana", **stats)
    gm.select("Ana")
    gm.press("Y")
    gm.widget(difficulty[0], gm.dialog).setText(difficulty[1])
    gm.widget("Result", gm.dialog).setText(result)
    gm.press("Return")
    assert logged in gm.log()[0]


def test_the_cards_show_what_an_effect_adds_to_damage(boss):
    def flail_card():
        return next(iter(boss.inspector.acting.lists.values())).chips[0].small_print

    assert flail_card() == "AF"
    boss.enter("/overdrive")
    assert flail_card() == "damage +2 · AF"
    boss.press("Ctrl+Z")
    assert flail_card() == "AF"


def test_a_change_that_closes_a_prompt_says_that_the_hit_was_not_dealt(boss):
    boss.enter("/lance@brick")
    boss.remove("Brick")
    assert (boss.prompt, boss.notice) == (None, "The hit on Brick was not dealt: its prompt was still open.")


def test_a_number_on_the_acting_boss_does_not_get_its_own_bonus_to_damage(boss):
    boss.enter("/overdrive")
    boss.enter("7 fire@saint")
    assert boss.pools("Saint").hits == 45


def test_an_area_attack_that_is_dropped_on_one_target_takes_more_in_its_prompt(gm):
    breath = {"name": "Breath", "damage": "8 fire", "aim": "area", "save": "DEX", "dc": 15, "recharge": 5}
    gm.add_in_game("armor-points", "Drake", hp=30, attacks=[breath])
    gm.add_in_game("armor-points", "Whelp", hp=30)
    gm.add_in_game("armor-points", "Ana", "Bo", "Cy", side="party", hp=20)
    gm.begin()
    gm.enter("/breath@bo")
    gm.type("18")
    gm.click_button("+ Ana")
    assert [field.value for field in gm.prompt.fields if field.spec.path == ("save", "total")] == [None, 18]
    assert "Whelp" not in gm.shown_text(gm.prompt)
    gm.enter("3")
    assert [gm.pools(name).hp for name in ("Ana", "Bo", "Cy")] == [12, 16, 20]
