"""The Encounters screen, and what carries over from one encounter to the next."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from gritkeeper.ui.encounters.lineup import ALIAS, COUNT, GROUP, HIDDEN, ROUND
from tests.table import grit_profile, make_profile

LINEUP = "Who is in it"


def listed_encounters(gm):
    """Return a line for each encounter, such as "Ford: Running · round 2"."""
    return [text.replace("\n", ": ").removesuffix(": open now") for [text] in gm.rows_of("Encounters")]


def heading(gm):
    return gm.in_view.title.text()


def type_in_cell(gm, row, column, text):
    gm.click_cell(LINEUP, row, column)
    gm.type(text)
    gm.press("Return")


def test_an_encounter_is_built_beside_the_running_one_and_then_run(demo):
    running = demo.fight
    demo.press("Ctrl+2", "Ctrl+N")
    demo.type("Ducts")
    demo.press("Return")
    demo.type("3 drone")
    demo.press("Return")
    demo.type("stalker")
    demo.drop_on(demo.control(LINEUP).viewport(), ActionMimeData(demo.in_view.picker.new_combatants()))
    type_in_cell(demo, 0, COUNT, "5")
    demo.click_cell(LINEUP, 0, GROUP)
    demo.click_cell(LINEUP, 1, HIDDEN)
    type_in_cell(demo, 1, ROUND, "2")
    type_in_cell(demo, 1, ALIAS, "A shape")
    type_in_cell(demo, 0, COUNT, "many")
    assert demo.notice == "How many must be a whole number, 500 at most."
    demo.click(demo.control("Notes"))
    demo.type("Dark.")
    assert demo.fight == running
    demo.press("Ctrl+R")
    assert demo.row_names()[3:] == [
        "Drone × 5, 5 standing",
        "Vent Stalker, Arrives in round 2 · Hidden · “A shape” · Ambusher",
    ]
    assert (demo.names[:3], demo.line_starting("Dark")) == (["Vex", "Orla", "Tamsin"], "Dark.")


def test_undo_acts_on_the_selected_encounter_or_on_a_delete_or_reset_just_done(demo):
    demo.press("Ctrl+2")
    before = listed_encounters(demo)
    for action in ("delete_encounter", "reset_encounter"):
        demo.menu(action)
        assert before[0] not in listed_encounters(demo)
        demo.press("Ctrl+Z")
        assert (heading(demo), len(listed_encounters(demo))) == ("The Brood Chamber (Grit)", 5)
    demo.click_cell("Encounters", 1)
    demo.press("Shift+F2")
    demo.type("Ford")
    demo.press("Return")
    assert listed_encounters(demo)[1].startswith("Ford: Running")
    demo.press("Ctrl+Z")
    assert (demo.notice, listed_encounters(demo)[1][:11]) == ("Undone: rename the encounter", "Goblin Ford")


def test_a_reset_can_still_be_undone_after_a_look_at_another_screen_or_encounter(demo):
    demo.press("Ctrl+2")
    before = listed_encounters(demo)
    demo.menu("reset_encounter")
    demo.press("Ctrl+7", "Ctrl+2")
    demo.click_cell("Encounters", 1)
    demo.press("Ctrl+Z")
    assert demo.notice == "Undone: reset The Brood Chamber (Grit)"
    assert [row.partition(":")[0] for row in listed_encounters(demo)] == [row.partition(":")[0] for row in before]


def test_undo_here_never_takes_back_another_screens_edit_that_replaced_a_reset(demo):
    demo.press("Ctrl+2")
    demo.menu("reset_encounter")
    demo.press("Ctrl+3", "Ctrl+Z")
    demo.menu("duplicate_statblock")
    count = len(demo.campaign.statblocks.bestiary)
    demo.press("Ctrl+2", "Ctrl+Z")
    assert len(demo.campaign.statblocks.bestiary) == count


def test_ending_shows_the_summary_lists_what_carries_over_and_keeps_the_log(demo, tmp_path):
    demo.press("Shift+E")
    assert demo.rows_of("What each attacker did")[0] == ["Vex", "4", "35", "2", "2", "2", "8"]
    assert {"3 rounds · 6 enemies left standing", "Vex: DR 2 of 3 · HITS 7 of 9", "Slowed"} <= set(
        demo.text_in_view().splitlines()
    )
    demo.toggle("Hive Queen:")
    demo.press("Return")
    assert (demo.button("Over").isVisible(), demo.conditions("Hive Queen")) == (True, ["Burning"])
    assert [
        statblock.summary for statblock in demo.campaign.statblocks.bestiary.values() if statblock.name == "Hive Queen"
    ] == [
        "Grit 8 · DR 6 · HITS 40",
        "Kept · Grit 8 · DR 3 of 6 · HITS 33 of 40",
    ]
    demo.press("N")
    assert listed_encounters(demo)[-1].startswith("The Brood Chamber (Grit): Finished · 3 rounds")
    demo.click_cell("Encounters", len(listed_encounters(demo)) - 1)
    demo.click_button("For the GM…")
    demo.name_the_file(tmp_path / "log")
    assert "Orla → Hive Queen" in (tmp_path / "log.md").read_text("utf-8")
    demo.press("Ctrl+1", "Ctrl+Z")
    assert demo.notice == "Undone: end the fight. This changes Vex and Tamsin in the party."
    assert (demo.active, demo.bestiary.count("Hive Queen")) == ("Orla", 1)


def test_the_gm_is_asked_which_to_keep_on_coming_back_to_a_paused_fight(demo):
    demo.press("Ctrl+4", "5", "Return", "Ctrl+1")
    demo.button("As in the party now: HITS 7 of 9").click()
    demo.press("Return")
    assert (demo.pools("Vex").hits, demo.pools("Vex").dr) == (7, (3,))
    demo.press("Ctrl+4", "Ctrl+1")
    assert demo.dialog is None


def test_typing_that_a_click_on_another_encounter_interrupts_is_saved_in_the_right_one(gm):
    gm.add_statblocks(grit_profile("Rat"))
    gm.add_from_statblock("Rat", 3)
    gm.open_new_encounter()
    gm.add_from_statblock("Rat", 3)
    gm.press("Ctrl+2")
    gm.click_cell(LINEUP, 0, ROUND)
    gm.press("2", "Tab")
    gm.type("The thing")
    gm.click_cell(LINEUP, 0, COUNT)
    gm.type("1")
    gm.click_cell("Encounters", 0)
    assert (gm.names, gm.fight.participants[1].alias, gm.fight.participants[1].arrives) == (["Rat 1"], "The thing", 2)
    gm.click(gm.control("Notes"))
    gm.type("Dark.")
    gm.click_cell("Encounters", 1)
    first = gm.campaign.get_encounter(1).fight
    assert (len(first.lineup), first.info.notes, gm.fight.info.notes) == (3, "Dark.", "")
    assert gm.selected_rows("Encounters")[0].splitlines()[0] == heading(gm) == "Next"
    type_in_cell(gm, 0, COUNT, "0")
    gm.settle()
    assert (gm.names, gm.rows_of(LINEUP)) == ([], [])


def test_a_lower_count_removes_the_fallen_first_and_undo_reaches_that_after_a_deletion(gm):
    gm.add_statblocks(grit_profile("Rat", hits=1, grit=0))
    gm.open_new_encounter()
    gm.add_from_statblock("Rat", 3, grouped=True)
    gm.hit("Rat 1", 5)
    gm.press("Ctrl+2")
    type_in_cell(gm, 0, COUNT, "2")
    assert gm.names == ["Rat 2", "Rat 3"]
    gm.menu("delete_encounter")
    gm.press("Ctrl+Z", "Ctrl+Z")
    assert (gm.notice, gm.bestiary) == ("Undone: remove Rat 1", ["Rat"])


@pytest.mark.parametrize(("kept", "left"), [(False, "AP 8 of 14"), (True, "AP 14 of 20")])
def test_ending_says_what_carries_over_and_offers_to_keep_new_armor(gm, kept, left):
    gm.add_statblocks(make_profile("armor-points", "Kara", side="party", hp=20, ap=14))
    gm.begin()
    gm.act("Kara", "equip", ap=20)
    gm.hit("Kara", 6)
    gm.press("Shift+E")
    if not kept:
        gm.toggle("Keep the stats that Kara got")
    assert f"Kara: {left}" in gm.text_in_view()
    gm.press("Return")
    gm.open_new_encounter()
    assert (gm.names, str(gm.screen.model.row(gm.who("Kara")).gauges[1])) == (["Kara"], left)


def test_a_lasting_condition_can_be_ended_with_the_fight(gm):
    gm.add_statblocks(grit_profile("Ana", side="party"))
    gm.begin()
    gm.apply_condition("Ana", "Grappled")
    gm.apply_condition("Ana", "Cursed")
    gm.press("Shift+E")
    gm.toggle("End Grappled, on the party")
    assert "Ana: Cursed" in gm.text_in_view()
    gm.press("Return")
    gm.open_new_encounter()
    assert gm.conditions("Ana") == ["Cursed"]


def test_a_member_can_leave_the_party_while_the_picker_is_in_view(gm):
    gm.add_statblocks(grit_profile("Ana", side="party"), grit_profile("Bo", side="party"))
    gm.restart()
    gm.press("Ctrl+2")
    gm.campaign.statblocks.write("delete Bo", {gm.key("Bo"): None})
    assert "Bo" not in [text.splitlines()[0] for [text] in gm.rows_of("Bestiary")]


def test_ctrl_and_a_click_leave_the_encounter_selected(gm):
    gm.press("Ctrl+2")
    view = gm.control("Encounters")
    point = view.visualRect(view.model().index(0, 0)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, point)
    gm.add("Goblin")
    assert (len(gm.selected_rows("Encounters")), len(gm.rows_of(LINEUP))) == (1, 1)


@pytest.mark.parametrize("action", ["delete_encounter", "reset_encounter"])
def test_after_a_failed_delete_or_reset_undo_still_acts_on_the_encounter(gm, action):
    gm.add_statblocks(grit_profile("Rat"))
    gm.add("Ogre", grit=0)
    gm.begin()
    gm.hit("Ogre", 4)
    gm.press("Ctrl+2")
    gm.campaign.connection._sqlite.execute("PRAGMA query_only = 1")
    gm.menu(action)
    assert "Nothing was changed." in gm.dialog.text()
    gm.dialog.reject()
    gm.campaign.connection._sqlite.execute("PRAGMA query_only = 0")
    gm.menu("undo")
    assert (gm.bestiary, gm.pools("Ogre").hits) == (["Rat"], 10)


def test_an_undone_delete_can_be_redone(demo):
    demo.press("Ctrl+2")
    for action in ("delete_encounter", "undo", "redo"):
        demo.menu(action)
    assert len(listed_encounters(demo)) == 4


def test_any_of_many_hurt_survivors_can_be_saved(gm):
    names = [f"Rat {number}" for number in range(1, 15)]
    gm.add(*names, grit=0)
    gm.begin()
    for name in names:
        gm.hit(name, 1)
    gm.press("Shift+E")
    gm.toggle("Rat 14")
    gm.click_button("End the fight")
    assert gm.bestiary == ["Rat 14"]
