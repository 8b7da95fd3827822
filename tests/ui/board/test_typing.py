import pytest


def enter(gm, text):
    gm.type(text)
    gm.press("Return")


def test_a_digit_anywhere_previews_then_hits_the_selection_and_gives_the_keys_back(demo):
    demo.screen.top_bar.encounters.setFocus()
    demo.type("7")
    assert demo.previews()["Hive Queen"][2] == "HITS 31 of 40"
    demo.press("Return")
    assert (demo.pools("Hive Queen").hits, demo.previews(), demo.tray.field.text()) == (31, {}, "")
    assert demo.screen.table.hasFocus()
    enter(demo, "+4")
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
    enter(demo, text)
    assert demo.encounter.undo_label == label


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_name_that_fits_two_lists_them_and_waits(demo, by_mouse):
    before = demo.fight
    enter(demo, "7@slag")
    assert [each.text() for each in demo.tray.candidates.chips] == ["Slag Hound 1", "Slag Hound 2"]
    assert demo.fight == before
    if by_mouse:
        demo.click(demo.tray.candidates.chips[1])
    else:
        demo.press("Down", "Down")
        assert list(demo.previews()) == ["Slag Hound 2"]
        demo.press("Return")
    assert demo.encounter.undo_label == "7 kinetic to Slag Hound 2"
    assert demo.number(1).isVisible()


def test_a_bare_number_takes_the_last_weapons_type_and_tab_changes_it(demo):
    demo.type("14")
    assert demo.tray.chip.caption == "14 kinetic"
    demo.press("Tab")
    assert demo.tray.chip.caption == "14 fire"
    demo.press("Tab", "Return")
    assert demo.encounter.undo_label == "14 to Hive Queen"
    demo.press("A", "2", "Return", "3", "Return", "5")
    assert demo.tray.chip.caption == "5 fire"


def test_typing_on_does_not_roll_again(demo):
    demo.type("50d1000")
    amount = demo.tray.chip.caption.split()[0]
    enter(demo, " fire @que")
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
    enter(demo, text)
    assert cause in demo.shown_text(demo.tray)
    assert (demo.tray.field.text(), demo.tray.field.hasFocus(), demo.fight) == (text, True, before)


def test_with_nobody_selected_it_says_so(demo):
    demo.screen.table.clearSelection()
    enter(demo, "7")
    assert "Select a row" in demo.shown_text(demo.tray)
    demo.press("Down", "Return")
    assert demo.encounter.undo_label == "7 kinetic to Vex"


def test_escape_puts_it_down(demo):
    demo.type("7")
    demo.press("Esc")
    assert (demo.previews(), demo.tray.field.text(), demo.screen.table.hasFocus()) == ({}, "", True)


def test_a_clicked_attack_is_its_owners_whatever_its_name(gm):
    gm.add("Ana", side="party")
    gm.add("Gunner", attacks=[{"name": "9mm @ close", "damage": "3 kinetic"}])
    gm.add("Crate")
    gm.begin()
    gm.select("Gunner")
    gm.click(gm.screen.inspector.attacks.chips[0])
    enter(gm, "@cr")
    assert gm.log()[0].startswith("Gunner → Crate · 9mm @ close, 3 kinetic")
