"""The prompts of hits that need a roll or a choice from the people at the table."""

import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox

AXE = {"name": "Axe", "damage": "9", "to_hit": 3}
BREATH = {"name": "Breath", "damage": "12 fire", "save": "DEX", "dc": 13, "condition": "Burning"}


def hp_and_ap(gm, *names):
    return [(gm.pools(name).hp, gm.pools(name).ap) for name in names]


@pytest.fixture
def armor_points_fight(gm):
    """It is the Drake's turn against three players, each with 20 HP and 8 AP."""
    gm.add_in_game("armor-points", "Drake", hp=30, ac=15, attacks=[AXE, BREATH])
    gm.add_in_game(
        "armor-points", "Ana", "Bo", "Cy", side="party", hp=20, ac=12, ap=8, attacks=[AXE | {"damage": "1d8"}]
    )
    gm.begin()


@pytest.mark.parametrize(("typed", "left"), [("", (19, 0)), ("3", (14, 5)), ("0", (11, 8)), ("99", (19, 0))])
def test_a_prompt_asks_how_much_goes_to_ap_and_the_default_is_all_that_fits(gm, armor_points_fight, typed, left):
    gm.pick_up(gm.number(9))
    gm.hover("Ana")
    assert gm.previews()["Ana"][1:] == ["AP 0 of 8", "HP 19 of 20"]
    gm.drop()
    gm.type(typed)
    assert (gm.dialog, gm.previews()["Ana"][2]) == (None, f"HP {left[0]} of 20")
    gm.press("Return")
    assert (hp_and_ap(gm, "Ana"), gm.prompt) == ([left], None)


def test_with_no_ap_to_share_nothing_is_asked(gm, armor_points_fight):
    gm.drag(gm.number(9), "Drake")
    assert (gm.prompt, gm.pools("Drake").hp) == (None, 21)


def test_a_bad_answer_says_why_stays_and_changes_nothing(gm, armor_points_fight):
    gm.drag(gm.number(9), "Ana")
    gm.enter("-1")
    assert "To AP: a whole number from 0" in gm.shown_text(gm.prompt)
    assert (gm.widget("To AP").text(), hp_and_ap(gm, "Ana")) == ("-1", [(20, 8)])


def test_an_enemys_attack_is_rolled_already_and_can_be_typed_over(gm, armor_points_fight):
    gm.attack("Drake", "Ana")
    assert 4 <= gm.prompt.fields[0].value <= 23
    gm.enter("11")
    assert gm.log()[0] == "Drake → Ana · Axe, 9: 11 misses AC 12"


def test_a_player_who_misses_is_not_asked_for_damage_and_one_who_hits_is(gm, armor_points_fight):
    gm.attack("Ana", "Drake")
    gm.enter("14")
    assert gm.log()[0] == "Ana → Drake · Axe: 14 misses AC 15"
    gm.attack("Ana", "Drake")
    gm.type("15")
    gm.press("Return", "Return")
    assert gm.sentences(gm.prompt) == ["It hits. Now enter the damage."]
    gm.press("6", "Return")
    assert gm.pools("Drake").hp == 24


def test_an_area_effect_on_six_is_one_grid_and_one_undo_step(gm, armor_points_fight):
    gm.add_in_game("armor-points", "Quick", hp=20, dex_save=50)
    gm.add_in_game("armor-points", "Slow", "Slower", hp=20, ap=2, dex_save=-50)
    six = ("Ana", "Bo", "Cy", "Quick", "Slow", "Slower")
    before = gm.fight
    gm.select("Drake")
    gm.pick_up(gm.inspector_attacks()[1])
    gm.select(*six)
    gm.hover("Bo")
    gm.drop()
    saves = dict(zip(six, gm.prompt_roll_fields(), strict=True))
    assert [field.value is None for field in saves.values()] == [True] * 3 + [False] * 3
    gm.click(saves["Cy"].widget)
    gm.press("1", "3", "Return", "2", "Tab", "5", "Return", "2", "0")
    assert gm.sentences(gm.prompt)[:3] == [
        "2 fails, AP 8 → 3, HP 20 → 13; Burning 2",
        "20 saves for half, AP 8 → 2",
        "13 saves for half, AP 8 → 2",
    ]
    gm.press("Return", "Return", "Return")  # past the choices of Bo and Cy
    assert hp_and_ap(gm, *six) == [(13, 3), (20, 2), (20, 2), (14, 0), (10, 0), (10, 0)]
    gm.press("Ctrl+Z")
    assert gm.fight == before


def test_a_typed_hazard_asks_for_its_dc_and_r_rolls_a_players_save(gm, armor_points_fight):
    gm.select("Ana")
    gm.choose_mark("saving", "CON")
    gm.press("8", "Return", "0", "Return", "R", "Return", "Return")
    assert hp_and_ap(gm, "Ana") == [(20, 4)]
    _entry, newest_line = gm.screen.log.model.lines[0]
    assert "(rolled 1d20: " in newest_line.headline


@pytest.fixture
def stress_wounds_fight(gm):
    """It is the turn of Ila, a player with 20 Stress, against three enemies."""
    maul = {"name": "Maul", "damage": "3 blunt", "skill": "Melee", "on_success": "Slowed", "on_critical": "Stunned"}
    skills = [{"name": "Melee", "dice": 2}, {"name": "Parry", "dice": 2}]
    gm.add_in_game(
        "stress-wounds", "Ila", side="party", vitality=4, might=3, agility=2, strain=4, skills=skills, attacks=[maul]
    )
    gm.add_in_game(
        "stress-wounds", "Husk", "Ghoul", "Wight", vitality=3, attacks=[{"name": "Claw", "damage": "5", "tn": 2}]
    )
    gm.begin()


@pytest.mark.parametrize("by_mouse", [True, False])
def test_three_enemies_attack_in_turn_and_one_consequence_counts_in_the_next_pool(gm, stress_wounds_fight, by_mouse):
    gm.select("Husk", "Ghoul", "Wight")
    if by_mouse:
        gm.drag(gm.volley_chip(), "Ila")
    else:
        gm.press("V", "i", "l", "Return")
    assert gm.prompt_answers()[1:3] == ["2: Parry: 5 dice: Might 3 + Parry 2", "3: Block: needs a shield"]
    gm.press("3", "Return")
    assert "5 dice: Might 3 + Parry 2" in gm.shown_text(gm.prompt)
    gm.press("0", "Return")
    assert "Ghoul: Claw" in gm.shown_text(gm.prompt)
    assert gm.prompt_answers()[1] == "2: Parry: 4 dice: Might 3 + Parry 2 − Grappled 1"
    gm.press("4", "0", "Return")
    assert gm.prompt_answers()[1] == "2: Parry: 2 dice: Might 3 + Parry 2 − Prone 2 − Grappled 1"
    gm.press("1", "1", "Return")
    assert (gm.prompt, gm.pools("Ila").stress, gm.conditions("Ila")) == (None, 6, ["Grappled", "Prone"])


def test_a_volley_waits_through_escape_an_undo_and_a_counter_attack(gm, stress_wounds_fight):
    gm.select("Husk", "Ghoul", "Wight")
    gm.press("V", "i", "l", "Return", "1", "1", "Return", "Escape")
    assert "2 attacks on Ila still to come." in gm.shown_text(gm.turn_bar)
    gm.press("Ctrl+Z", "O")
    assert "Husk: Claw · 5  (1 of 3)" in gm.shown_text(gm.prompt)
    gm.press("2", "4", "Return", "O", "1", "Return", "O")
    assert (gm.pools("Husk").stress, gm.pools("Ila").stress) == (12, 20)
    assert "Ghoul: Claw · 5  (2 of 3)" in gm.shown_text(gm.prompt)
    gm.press("Escape", "N")
    assert (gm.screen.hit_controller.volley, gm.turn_bar.volley_status) == (None, "")


def test_selecting_another_row_leaves_the_focus_in_the_prompt(gm, stress_wounds_fight):
    gm.attack("Husk", "Ila")
    gm.select("Wight")
    gm.press("1", "1", "Return")
    assert (gm.pools("Ila").stress, gm.pools("Wight").stress) == (16, 15)


@pytest.mark.parametrize("keys", [["Escape"], ["Ctrl+6", "Ctrl+1"], ["Ctrl+Z"]])
def test_a_cancelled_prompt_clears_the_tray_and_the_preview(gm, stress_wounds_fight, keys):
    gm.press("/", "m", "a", "@", "h", "u", "Return", *keys)
    assert (gm.prompt, gm.tray.field.text(), gm.previews()) == (None, "", {})


def test_a_plain_number_that_is_an_attack_has_the_pool_of_the_default_weapon(gm, stress_wounds_fight):
    gm.select("Husk")
    gm.press("R", "4", "Return")
    assert "5 dice: Might 3 + Melee 2" in gm.shown_text(gm.prompt)


def test_arrows_keep_to_the_saves_and_opening_the_grid_again_does_not_roll_again(gm, armor_points_fight):
    gm.add_in_game("armor-points", *(f"Imp {number}" for number in range(1, 7)), hp=5, ap=1)
    grids = []
    for _ in range(2):
        gm.press("Ctrl+A", "/", "b", "r", "Return", "Down", "Down", "7", "Up", "8")
        grids.append([field.value for field in gm.prompt_roll_fields()])
        gm.press("Escape")
    assert (grids[0], grids[0][1:4]) == (grids[1], [None, 8, 7])


def test_a_critical_parry_offers_the_counter_attack(gm, stress_wounds_fight):
    gm.attack("Ghoul", "Ila")
    gm.press("2", "4", "Return")
    assert "Ila has a free counter-attack" in gm.shown_text(gm.turn_bar)
    gm.press("O", "1", "Return")
    assert gm.pools("Ghoul").stress == 12


def test_the_tier_offers_its_conditions_to_untick_and_a_critical_its_effect(gm, stress_wounds_fight):
    def checkboxes():
        return {box.text(): box for box in gm.prompt.findChildren(QCheckBox) if box.isVisible()}

    gm.attack("Ila", "Husk")
    assert "5 dice: Might 3 + Melee 2" in gm.shown_text(gm.prompt)
    gm.type("1")
    assert list(checkboxes()) == ["Slowed"]
    gm.press("Backspace", "3")
    checkboxes()["Slowed"].click()
    _tag, effect, which = gm.prompt.findChildren(QComboBox)
    effect.setCurrentText("A condition")
    which.setCurrentText("Prone")
    gm.press("Return")
    assert (gm.pools("Husk").stress, gm.conditions("Husk")) == (10, ["Stunned", "Prone"])


def test_the_app_rolls_a_pool_with_the_house_rules_die(gm, stress_wounds_fight):
    gm.set_house_rules("stress-wounds", die=10)
    gm.attack("Ila", "Husk")
    gm.let_the_app_roll()
    field = gm.prompt.fields[0]
    dice, faces = field.faces.split(": ")
    assert (dice, field.value) == ("5d10", sum(int(face) >= 5 for face in faces.split()))


def test_plain_numbers_are_attacks_until_the_mark_is_off_and_the_gauge_shows_the_band(gm):
    gm.add_in_game("armor-thresholds", "Ogre", hp=9, evasion=9, light=3, heavy=6)
    gm.select("Ogre")
    gm.press("R")
    gm.choose_mark("lower_by", "2")
    gm.type("13")
    bands = gm.screen.model.previews[gm.who("Ogre")].gauges[1]  # Light and Heavy
    assert (bands.starts, bands.previewed_hit) == ((1, 4, 9), 4)
    gm.press("Return", "1", "3", "Return", "R", "1", "3", "Return")
    assert gm.pools("Ogre").hp == 9 - 2 - 1 - 3


def test_a_players_total_includes_the_aspect_dice_and_must_be_given(gm):
    gm.add_in_game(
        "armor-thresholds",
        "Sefa",
        side="party",
        light=1,
        heavy=1,
        attacks=[{"name": "Bow", "damage": "1d6", "aspect": "2d8"}],
    )
    gm.add_in_game("armor-thresholds", "Goblin", evasion=9, light=2, heavy=4)
    gm.attack("Sefa", "Goblin")
    gm.press("Return")
    assert gm.prompt_title() == "Sefa rolls Bow: 2d8+1d6"
    gm.press("1", "2", "Return")
    assert gm.pools("Goblin").hp == 4


def test_one_attack_on_every_ruleset_at_once_resolves_by_each_targets_own(gm, armor_points_fight):
    gm.add("Hound", hits=10, grit=2)
    gm.add_in_game("armor-thresholds", "Ogre", evasion=20, light=2, heavy=5)
    gm.add_in_game("stress-wounds", "Husk", vitality=4)
    gm.add_in_game("typed-damage", "Golem", hp=20, deflection=50)
    gm.select("Hound", "Ogre", "Husk", "Golem")
    gm.press("/", "a", "x", "Return")
    gm.widget("d20", gm.prompt).setText("15")
    gm.press("2", "Return")
    assert (gm.pools("Hound").hits, gm.pools("Ogre").hp) == (3, 3)
    assert (gm.pools("Husk").stress, gm.pools("Golem").hp) == (10, 16)


def test_enter_stops_at_the_split_for_a_player_who_is_hit(gm):
    gm.add_in_game("armor-points", "Drake", hp=30, attacks=[AXE | {"to_hit": 20}])
    gm.add_in_game("armor-points", "Ana", side="party", hp=20, ac=12, ap=8)
    gm.attack("Drake", "Ana")
    gm.press("Return", "3", "Return")
    assert hp_and_ap(gm, "Ana") == [(14, 5)]


@pytest.fixture
def eroding_attack_prompt(gm):
    """The prompt asks for the total and the explosions of a player's eroding attack."""
    gm.add("Idris", side="party", attacks=[{"name": "Drill", "damage": "1d6+1d6!", "erodes": True}])
    gm.add("Queen", hits=40, grit=8)
    gm.begin()
    gm.attack("Idris", "Queen")


def test_an_eroding_attack_asks_for_its_explosions_with_the_total(gm, eroding_attack_prompt):
    gm.press("1", "9", "Tab", "2", "Return")
    assert (gm.pools("Queen").hits, gm.pools("Queen").erosion) == (29, 2)


def test_the_explosions_count_when_the_app_rolls_for_the_player(gm, eroding_attack_prompt):
    total, explosions = gm.prompt.fields
    while not explosions.value:
        total.roll()
    rolled, counted = total.value, explosions.value
    gm.press("Return")
    assert (gm.pools("Queen").erosion, rolled > 6 * counted + 1) == (counted, True)


def test_a_mark_that_is_set_while_the_prompt_is_open_counts(gm, eroding_attack_prompt):
    gm.press("6")
    gm.toggle_mark("Half")
    gm.choose_mark("explosions", "1")
    gm.press("Return")
    assert (gm.pools("Queen").filled, gm.pools("Queen").erosion, gm.prompt) == (3, 1, None)


def test_more_successes_than_dice_and_an_attacker_who_cannot_act_are_allowed_with_a_warning(gm, stress_wounds_fight):
    gm.apply_condition("Ila", "Stunned")
    gm.attack("Ila", "Husk")
    gm.press("9")
    shown = gm.shown_text(gm.prompt)
    assert ("Ila, who cannot act" in shown, "more than the 5 in the pool" in shown) == (True, True)
    gm.press("Return")
    assert gm.pools("Husk").wounds == 1


def test_a_reaction_is_spent_on_anothers_turn(gm, stress_wounds_fight):
    gm.press("N")
    gm.select("Ila")
    gm.click_button("Spend")
    assert gm.pools("Ila").reactions == 0


def test_a_condition_is_typed_with_its_tag(gm, stress_wounds_fight):
    gm.enter("/weak blunt@husk")
    assert gm.chips("Husk") == ["Weakened blunt · 1 turn"]


def test_the_focus_stays_in_its_field_when_a_mark_is_set(gm, armor_points_fight):
    gm.attack("Ana", "Drake")
    gm.press("1", "6", "Return")
    gm.toggle_mark("Half")
    gm.press("8", "Return")
    assert gm.log()[0] == "Ana → Drake · Axe, 8: halved to 4, 16 hits AC 15, HP 30 → 26"


def test_a_row_that_is_marked_for_half_while_its_prompt_is_open_takes_half(gm, armor_points_fight):
    gm.select("Ana")
    gm.drag(gm.number(8), "Ana")
    gm.menu("half")
    gm.press("Return")
    assert hp_and_ap(gm, "Ana") == [(20, 4)]


def test_a_prompt_never_covers_the_tray(gm):
    names = [f"Guard {letter}" for letter in "ABCDEFGHIJ"]
    gm.add_in_game("armor-points", *names, hp=20, ac=12, ap=8)
    gm.window.resize(1280, 720)
    for name in names:
        gm.select(name)
        gm.press("5", "Return")
        assert gm.prompt.geometry().bottom() < gm.tray.mapTo(gm.screen, gm.tray.rect().topLeft()).y()
        gm.press("Escape", "Escape")


def test_a_volley_keeps_its_marks_when_another_control_is_touched(gm, stress_wounds_fight):
    gm.select("Husk", "Ghoul")
    gm.toggle_mark("Half")
    gm.press("V", "i", "l", "Return", "1", "0", "Return")
    gm.toggle_mark("Attack")
    gm.press("1", "0", "Return")
    assert gm.pools("Ila").stress == 20 - 2 - 2


@pytest.mark.parametrize(("keys", "erosion"), [((), 2), (("Tab", "1"), 1), (("Tab", "0"), 0)])
def test_the_explosions_start_at_the_trays_mark_and_what_the_field_shows_is_dealt(
    gm, eroding_attack_prompt, keys, erosion
):
    gm.press("Tab", "3", "Shift+Tab")
    gm.choose_mark("explosions", "2")
    assert gm.prompt.fields[1].value == 2
    gm.press("9", *keys, "Return")
    assert gm.pools("Queen").erosion == erosion


def test_the_player_display_opens_while_a_prompt_waits(gm, eroding_attack_prompt):
    prompt = gm.prompt
    gm.press("F5")
    assert (gm.app.player_display.display.isVisible(), gm.prompt) == (True, prompt)
