"""Typing damage, healing, attacks and conditions into the tray."""

import pytest


def test_a_digit_anywhere_previews_then_hits_the_selection_and_returns_the_focus(demo):
    demo.screen.top_bar.encounters.setFocus()
    demo.type("7")
    assert demo.previews()["Hive Queen"][2] == "HITS 31 of 40"
    demo.press("Return")
    assert (demo.pools("Hive Queen").hits, demo.previews(), demo.tray.field.text()) == (31, {}, "")
    assert demo.combatant_table.hasFocus()
    demo.enter("+4")
    assert demo.pools("Hive Queen").hits == 35


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("7 fire @que", "7 fire to Hive Queen"),
        ("7@s2", "7 kinetic to Slag Hound 2"),
        ("7@s1, ve st", "7 kinetic to Slag Hound 1 and Vent Stalker"),
        ("+2@vex", "heal Vex"),
        ("/stun@dro", "Stunned on Drone 1"),
        ("/bleeding 3", "Bleeding on Hive Queen"),
    ],
)
def test_what_is_typed_names_its_own_target(demo, text, label):
    demo.enter(text)
    assert demo.encounter.undo_label == label


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_name_that_matches_two_lists_them_and_waits(demo, by_mouse):
    before = demo.fight
    demo.enter("7@slag")
    assert [chip.text() for chip in demo.tray.name_picker.chips] == ["Slag Hound 1", "Slag Hound 2"]
    assert demo.fight == before
    if by_mouse:
        demo.click(demo.tray.name_picker.chips[1])
    else:
        demo.press("Down", "Down")
        assert list(demo.previews()) == ["Slag Hound 2"]
        demo.press("Return")
    assert demo.encounter.undo_label == "7 kinetic to Slag Hound 2"
    assert demo.number(1).isVisible()  # the numbers are back in place of the names


def test_a_plain_number_takes_the_last_weapons_type_and_tab_changes_it(demo):
    demo.type("14")
    assert demo.typed_chip().caption == "14 kinetic"
    demo.press("Tab")
    assert demo.typed_chip().caption == "14 fire"
    demo.press("Tab", "Return")
    assert demo.encounter.undo_label == "14 to Hive Queen"
    demo.press("A", "2", "Return", "3", "Return", "5")
    assert demo.typed_chip().caption == "5 fire"


def test_typing_more_does_not_roll_again(demo):
    demo.type("50d1000")
    amount = demo.typed_chip().caption.split()[0]
    demo.enter(" fire @que")
    assert demo.encounter.undo_label == f"{amount} fire to Hive Queen"


def test_exploded_dice_can_be_counted_as_crit_erosion(demo):
    demo.type("100d2!")
    counted = demo.tray.use_explosions.text()
    demo.click(demo.tray.use_explosions)
    demo.press("Return")
    assert counted == f"exploded {demo.pools('Hive Queen').erosion - 2}×"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2d", "number of sides"),
        ("-3", "cannot be negative"),
        ("1.5", "not a whole number"),
        ("99999d6", "Too many dice"),
        ("7@nobody", "Nobody in this fight fits “nobody”"),
        ("+4 fire", "Healing has no damage type"),
        ("7 <b>", "“<” does not belong"),
    ],
)
def test_bad_input_names_the_cause_stays_and_changes_nothing(demo, text, cause):
    before = demo.fight
    demo.enter(text)
    assert cause in demo.shown_text(demo.tray)
    assert (demo.tray.field.text(), demo.tray.field.hasFocus(), demo.fight) == (text, True, before)


def test_with_nobody_selected_the_tray_asks_for_a_row(demo):
    demo.combatant_table.clearSelection()
    demo.enter("7")
    assert "Select a row" in demo.shown_text(demo.tray)
    demo.press("Down", "Return")
    assert demo.encounter.undo_label == "7 kinetic to Vex"


def test_escape_clears_the_tray_and_the_preview(demo):
    demo.type("7")
    demo.press("Esc")
    assert (demo.previews(), demo.tray.field.text(), demo.combatant_table.hasFocus()) == ({}, "", True)


def test_a_clicked_attack_is_dealt_by_its_owner_whatever_its_name(gm):
    gm.add("Ana", side="party")
    gm.add("Gunner", attacks=[{"name": "9mm @ close", "damage": "3 kinetic"}])
    gm.add("Crate")
    gm.begin()
    gm.select("Gunner")
    gm.click(gm.inspector_attacks()[0])
    gm.enter("@cr")
    assert gm.log()[0].startswith("Gunner → Crate · 9mm @ close, 3 kinetic")


def test_a_damage_type_alone_is_not_a_condition(gm):
    gm.add_in_game("stress-wounds", "Husk", vitality=3)
    gm.select("Husk")
    gm.tray.begin_typing("fire")
    gm.press("Return")
    assert gm.conditions("Husk") == []
    assert "Put the amount first" in gm.shown_text(gm.tray)


def test_a_comma_after_the_last_target_is_accepted(gm):
    gm.add("Husk", "Ogre", grit=0)
    gm.enter("7 @ husk,")
    assert (gm.pools("Husk").hits, gm.pools("Ogre").hits) == (3, 10)


def test_the_list_of_attacks_names_the_attacker_and_not_the_selected_combatant(gm):
    gm.add("Warden", initiative=20, attacks=[{"name": "Maul", "damage": "1d8"}])
    gm.add("Rat", initiative=1)
    gm.begin()
    gm.select("Rat")
    gm.press("A")
    menu = gm.settle()
    assert (menu.actions()[0].text(), menu.activeAction().text()) == ("Warden attacks with", "&1  Maul, 1d8")
    gm.press("Esc")
