"""Hits that need a roll or a choice from the table."""

import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox

AXE = {"name": "Axe", "damage": "9", "to_hit": 3}
BREATH = {"name": "Breath", "damage": "12 fire", "save": "DEX", "dc": 13, "condition": "Burning"}


def hp_and_ap(gm, *names):
    return [(gm.pools(name).hp, gm.pools(name).ap) for name in names]


@pytest.fixture
def gate(gm):
    gm.add_in_game("armor-points", "Drake", hp=30, ac=15, attacks=[AXE, BREATH])
    gm.add_in_game(
        "armor-points", "Ana", "Bo", "Cy", side="party", hp=20, ac=12, ap=8, attacks=[AXE | {"damage": "1d8"}]
    )
    gm.begin()
    return gm


@pytest.mark.parametrize(("typed", "left"), [("", (19, 0)), ("3", (14, 5)), ("0", (11, 8)), ("99", (19, 0))])
def test_the_ap_split_is_asked_at_the_row_with_armor_first_on_enter(gate, typed, left):
    gate.pick_up(gate.number(9))
    gate.hover("Ana")
    assert gate.previews()["Ana"][1:] == ["AP 0 of 8", "HP 19 of 20"]
    gate.drop()
    gate.type(typed)
    assert (gate.dialog, gate.previews()["Ana"][2]) == (None, f"HP {left[0]} of 20")
    gate.press("Return")
    assert (hp_and_ap(gate, "Ana"), gate.prompt) == ([left], None)


def test_with_no_ap_to_share_nothing_is_asked(gate):
    gate.drag(gate.number(9), "Drake")
    assert (gate.prompt, gate.pools("Drake").hp) == (None, 21)


def test_a_bad_answer_says_why_stays_and_changes_nothing(gate):
    gate.drag(gate.number(9), "Ana")
    gate.type("-1")
    gate.press("Return")
    assert "To AP: a whole number from 0" in gate.prompt.message.text()
    assert (gate.prompt.fields[0].widget.text(), hp_and_ap(gate, "Ana")) == ("-1", [(20, 8)])


def test_an_enemys_attack_is_rolled_already_and_can_be_typed_over(gate):
    gate.attack("Drake", "Ana")
    assert 4 <= gate.prompt.fields[0].value <= 23
    gate.type("11")
    gate.press("Return")
    assert gate.log()[0] == "Drake → Ana · Axe, 9: 11 misses AC 12"


def test_a_player_who_misses_is_not_asked_for_damage_and_one_who_hits_is(gate):
    gate.attack("Ana", "Drake")
    gate.type("14")
    gate.press("Return")
    assert gate.log()[0] == "Ana → Drake · Axe: 14 misses AC 15"
    gate.attack("Ana", "Drake")
    gate.type("15")
    gate.press("Return", "Return")
    assert gate.sentences(gate.prompt) == ["It hits. Now enter the damage."]
    gate.press("6", "Return")
    assert gate.pools("Drake").hp == 24


def test_an_area_effect_on_six_is_one_grid_and_one_undo_step(gate):
    gate.add_in_game("armor-points", "Quick", hp=20, dex_save=50)
    gate.add_in_game("armor-points", "Slow", "Slower", hp=20, ap=2, dex_save=-50)
    six = ("Ana", "Bo", "Cy", "Quick", "Slow", "Slower")
    before = gate.fight
    gate.select("Drake")
    gate.pick_up(gate.screen.inspector.attacks.chips[1])
    gate.select(*six)
    gate.hover("Bo")
    gate.drop()
    saves = dict(zip(six, (field for field in gate.prompt.fields if field.blank.roll), strict=True))
    assert [field.value is None for field in saves.values()] == [True] * 3 + [False] * 3
    gate.click(saves["Cy"].widget)
    gate.press("1", "3", "Return", "2", "Tab", "5", "Return", "2", "0")
    assert gate.sentences(gate.prompt)[:3] == [
        "2 fails, AP 8 → 3, HP 20 → 13; Burning 2",
        "20 saves for half, AP 8 → 2",
        "13 saves for half, AP 8 → 2",
    ]
    gate.press("Return", "Return", "Return")  # past the choices of Bo and Cy
    assert hp_and_ap(gate, *six) == [(13, 3), (20, 2), (20, 2), (14, 0), (10, 0), (10, 0)]
    gate.press("Ctrl+Z")
    assert gate.fight == before


def test_a_typed_hazard_asks_for_its_dc_and_r_rolls_a_players_save(gate):
    gate.select("Ana")
    gate.choose(gate.tray.marks.inputs["saving"], "CON")
    gate.press("8", "Return", "0", "Return", "R", "Return", "Return")
    assert hp_and_ap(gate, "Ana") == [(20, 4)]
    assert "(rolled 1d20: " in gate.screen.log.model.lines[0][1].headline


@pytest.fixture
def chapel(gm):
    maul = {"name": "Maul", "damage": "3 blunt", "skill": "Melee", "on_success": "Slowed", "on_critical": "Stunned"}
    skills = [{"name": "Melee", "dice": 2}, {"name": "Parry", "dice": 2}]
    gm.add_in_game(
        "stress-wounds", "Ila", side="party", vitality=4, might=3, agility=2, strain=4, skills=skills, attacks=[maul]
    )
    gm.add_in_game(
        "stress-wounds", "Husk", "Ghoul", "Wight", vitality=3, attacks=[{"name": "Claw", "damage": "5", "tn": 2}]
    )
    gm.begin()
    return gm


def answers(gm):
    return [each.accessibleName() for each in gm.prompt.answers]


@pytest.mark.parametrize("by_mouse", [True, False])
def test_three_enemies_attack_in_turn_and_one_consequence_counts_in_the_next_pool(chapel, by_mouse):
    chapel.select("Husk", "Ghoul", "Wight")
    if by_mouse:
        chapel.drag(chapel.tray.volley, "Ila")
    else:
        chapel.press("V", "i", "l", "Return")
    assert answers(chapel)[1:3] == ["2: Parry: 5 dice: Might 3 + Parry 2", "3: Block: needs a shield"]
    chapel.press("3", "Return")
    assert "5 dice: Might 3 + Parry 2" in chapel.shown_text(chapel.prompt)
    chapel.press("0", "Return")
    assert "Ghoul: Claw" in chapel.shown_text(chapel.prompt)
    assert answers(chapel)[1] == "2: Parry: 4 dice: Might 3 + Parry 2 − Grappled 1"
    chapel.press("4", "0", "Return")
    assert answers(chapel)[1] == "2: Parry: 2 dice: Might 3 + Parry 2 − Prone 2 − Grappled 1"
    chapel.press("1", "1", "Return")
    assert (chapel.prompt, chapel.pools("Ila").stress, chapel.conditions("Ila")) == (None, 6, ["Grappled", "Prone"])


def test_a_volley_waits_through_escape_an_undo_and_a_counter_attack(chapel):
    chapel.select("Husk", "Ghoul", "Wight")
    chapel.press("V", "i", "l", "Return", "1", "1", "Return", "Escape")
    assert "2 attacks on Ila still to come." in chapel.shown_text(chapel.screen.turn_bar)
    chapel.press("Ctrl+Z", "O")
    assert "Husk: Claw · 5  (1 of 3)" in chapel.shown_text(chapel.prompt)
    chapel.press("2", "4", "Return", "O", "1", "Return", "O")
    assert (chapel.pools("Husk").stress, chapel.pools("Ila").stress) == (12, 20)
    assert "Ghoul: Claw · 5  (2 of 3)" in chapel.shown_text(chapel.prompt)
    chapel.press("Escape", "N")
    assert (chapel.screen.dealer.volley, chapel.screen.turn_bar.waiting) == (None, "")


def test_a_look_at_another_row_leaves_the_keys_with_the_prompt(chapel):
    chapel.attack("Husk", "Ila")
    chapel.select("Wight")
    chapel.press("1", "1", "Return")
    assert (chapel.pools("Ila").stress, chapel.pools("Wight").stress) == (16, 15)


@pytest.mark.parametrize("keys", [["Escape"], ["Ctrl+6", "Ctrl+1"], ["Ctrl+Z"]])
def test_a_prompt_that_is_given_up_leaves_nothing_armed(chapel, keys):
    chapel.press("/", "m", "a", "@", "h", "u", "Return", *keys)
    assert (chapel.prompt, chapel.tray.field.text(), chapel.previews()) == (None, "", {})


def test_a_bare_attack_has_the_pool_of_the_usual_weapon(chapel):
    chapel.select("Husk")
    chapel.press("R", "4", "Return")
    assert "5 dice: Might 3 + Melee 2" in chapel.shown_text(chapel.prompt)


def test_arrows_keep_to_the_saves_and_opening_the_grid_again_does_not_roll_again(gate):
    gate.add_in_game("armor-points", *(f"Imp {number}" for number in range(1, 7)), hp=5, ap=1)
    grids = []
    for _ in range(2):
        gate.press("Ctrl+A", "/", "b", "r", "Return", "Down", "Down", "7", "Up", "8")
        grids.append([field.value for field in gate.prompt.fields if field.blank.roll])
        gate.press("Escape")
    assert (grids[0], grids[0][1:4]) == (grids[1], [None, 8, 7])


def test_a_critical_parry_offers_the_counter_attack(chapel):
    chapel.attack("Ghoul", "Ila")
    chapel.press("2", "4", "Return")
    assert "Ila has a free counter-attack" in chapel.shown_text(chapel.screen.turn_bar)
    chapel.press("O", "1", "Return")
    assert chapel.pools("Ghoul").stress == 12


def test_the_tier_offers_its_conditions_to_untick_and_a_critical_its_effect(chapel):
    def ticks():
        return {box.text(): box for box in chapel.prompt.findChildren(QCheckBox) if box.isVisible()}

    chapel.attack("Ila", "Husk")
    assert "5 dice: Might 3 + Melee 2" in chapel.shown_text(chapel.prompt)
    chapel.type("1")
    assert list(ticks()) == ["Slowed"]
    chapel.press("Backspace", "3")
    ticks()["Slowed"].click()
    _tag, effect, which = chapel.prompt.findChildren(QComboBox)
    effect.setCurrentText("A condition")
    which.setCurrentText("Prone")
    chapel.press("Return")
    assert (chapel.pools("Husk").stress, chapel.conditions("Husk")) == (10, ["Stunned", "Prone"])


def test_the_app_rolls_a_pool_on_the_houses_die(chapel):
    chapel.set_house_rules("stress-wounds", die=10)
    chapel.attack("Ila", "Husk")
    chapel.click(chapel.prompt.roller)
    field = chapel.prompt.fields[0]
    dice, faces = field.faces.split(": ")
    assert (dice, field.value) == ("5d10", sum(int(face) >= 5 for face in faces.split()))


def test_attack_makes_bare_amounts_rolls_until_it_is_turned_off_and_the_gauge_marks_the_band(gm):
    gm.add_in_game("armor-thresholds", "Ogre", hp=9, evasion=9, light=3, heavy=6)
    gm.select("Ogre")
    gm.press("R")
    gm.choose(gm.tray.marks.inputs["lower_by"], "2")
    gm.type("13")
    bands = gm.screen.model.previews[gm.who("Ogre")].gauges[1]
    assert (bands.starts, bands.previewed_hit) == ((1, 4, 9), 4)
    gm.press("Return", "1", "3", "Return", "R", "1", "3", "Return")
    assert gm.pools("Ogre").hp == 9 - 2 - 1 - 3


def test_a_players_one_total_holds_the_aspect_dice_and_must_be_given(gm):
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
    assert gm.prompt.title.text() == "Sefa rolls Bow: 2d8+1d6"
    gm.press("1", "2", "Return")
    assert gm.pools("Goblin").hp == 4


def test_one_attack_on_every_ruleset_at_once_resolves_by_each_targets_own(gate):
    gate.add("Hound", hits=10, grit=2)
    gate.add_in_game("armor-thresholds", "Ogre", evasion=20, light=2, heavy=5)
    gate.add_in_game("stress-wounds", "Husk", vitality=4)
    gate.add_in_game("typed-damage", "Golem", hp=20, deflection=50)
    gate.select("Hound", "Ogre", "Husk", "Golem")
    gate.press("/", "a", "x", "Return")
    next(field for field in gate.prompt.fields if field.blank.label == "d20").widget.setText("15")
    gate.press("2", "Return")
    assert (gate.pools("Hound").hits, gate.pools("Ogre").hp, gate.pools("Husk").stress, gate.pools("Golem").hp) == (
        3,
        3,
        10,
        16,
    )


def test_enter_stops_at_the_split_for_a_player_who_is_hit(gm):
    gm.add_in_game("armor-points", "Drake", hp=30, attacks=[AXE | {"to_hit": 20}])
    gm.add_in_game("armor-points", "Ana", side="party", hp=20, ac=12, ap=8)
    gm.attack("Drake", "Ana")
    gm.press("Return", "3", "Return")
    assert hp_and_ap(gm, "Ana") == [(14, 5)]


@pytest.fixture
def drill(gm):
    gm.add("Idris", side="party", attacks=[{"name": "Drill", "damage": "1d6+1d6!", "erodes": True}])
    gm.add("Queen", hits=40, grit=8)
    gm.begin()
    gm.attack("Idris", "Queen")
    return gm


def test_an_eroding_attack_asks_for_its_explosions_with_the_total(drill):
    drill.press("1", "9", "Tab", "2", "Return")
    assert (drill.pools("Queen").hits, drill.pools("Queen").erosion) == (29, 2)


def test_the_explosions_count_when_the_app_rolls_for_the_player(drill):
    total, explosions = drill.prompt.fields
    while not explosions.value:
        total.roll()
    rolled, counted = total.value, explosions.value
    drill.press("Return")
    assert (drill.pools("Queen").erosion, rolled > 6 * counted + 1) == (counted, True)


def test_a_mark_that_is_set_while_the_prompt_is_open_counts(drill):
    drill.press("6")
    drill.click(drill.tray.marks.half)
    drill.choose(drill.tray.marks.inputs["explosions"], "1")
    drill.press("Return")
    assert (drill.pools("Queen").filled, drill.pools("Queen").erosion, drill.prompt) == (3, 1, None)


def test_more_successes_than_dice_and_an_attacker_who_cannot_act_are_remarked_on_and_allowed(chapel):
    chapel.apply_condition("Ila", "Stunned")
    chapel.attack("Ila", "Husk")
    chapel.press("9")
    said = chapel.shown_text(chapel.prompt)
    assert ("Ila, who cannot act" in said, "more than the 5 in the pool" in said) == (True, True)
    chapel.press("Return")
    assert chapel.pools("Husk").wounds == 1


def test_a_reaction_is_spent_on_anothers_turn(chapel):
    chapel.press("N")
    chapel.select("Ila")
    chapel.tool("Spend")
    assert chapel.pools("Ila").reactions == 0


def test_a_condition_is_typed_with_its_tag(chapel):
    chapel.type("/weak blunt@husk")
    chapel.press("Return")
    assert chapel.chips("Husk") == ["Weakened blunt · 1 turn"]


def test_the_keys_stay_in_their_field_when_a_mark_is_set(gate):
    gate.attack("Ana", "Drake")
    gate.press("1", "6", "Return")
    gate.click(gate.tray.marks.half)
    gate.press("8", "Return")
    assert gate.log()[0] == "Ana → Drake · Axe, 8: halved to 4, 16 hits AC 15, HP 30 → 26"


def test_a_row_that_is_marked_for_half_while_its_prompt_is_open_takes_half(gate):
    gate.select("Ana")
    gate.drag(gate.number(8), "Ana")
    gate.menu("half")
    gate.press("Return")
    assert hp_and_ap(gate, "Ana") == [(20, 4)]


def test_a_prompt_leaves_the_marks_in_reach(gm):
    names = [f"Guard {letter}" for letter in "ABCDEFGHIJ"]
    gm.add_in_game("armor-points", *names, hp=20, ac=12, ap=8)
    gm.window.resize(1280, 720)
    for name in names:
        gm.select(name)
        gm.press("5", "Return")
        assert gm.prompt.geometry().bottom() < gm.tray.mapTo(gm.screen, gm.tray.rect().topLeft()).y()
        gm.press("Escape", "Escape")


def test_a_volley_keeps_its_marks_when_another_control_is_touched(chapel):
    chapel.select("Husk", "Ghoul")
    chapel.click(chapel.tray.marks.half)
    chapel.press("V", "i", "l", "Return", "1", "0", "Return")
    chapel.click(chapel.tray.marks.attack)
    chapel.press("1", "0", "Return")
    assert chapel.pools("Ila").stress == 20 - 2 - 2


@pytest.mark.parametrize(("keys", "erosion"), [((), 2), (("Tab", "1"), 1), (("Tab", "0"), 0)])
def test_the_explosions_start_at_the_trays_mark_and_what_the_field_shows_is_dealt(drill, keys, erosion):
    drill.press("Tab", "3", "Shift+Tab")
    drill.choose(drill.tray.marks.inputs["explosions"], "2")
    assert drill.prompt.fields[1].value == 2
    drill.press("9", *keys, "Return")
    assert drill.pools("Queen").erosion == erosion


def test_the_player_display_opens_while_a_prompt_waits(drill):
    prompt = drill.prompt
    drill.press("F5")
    assert (drill.app.player_display.display.isVisible(), drill.prompt) == (True, prompt)
