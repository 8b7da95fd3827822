"""Searching from Ctrl+K and from the Journal, and going to what was found."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gritkeeper.campaign.search.places import EncounterPlace, LogPlace, StatblockPlace
from gritkeeper.campaign.search.shared import has_been_searched, search_of
from gritkeeper.domain.commands.encounter import EndFight, RenameFight, WriteNotes
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.ui.search import results
from gritkeeper.ui.search.results import SearchPanel
from tests.table import grit_profile


@pytest.fixture
def played(gm):
    """The dock fight is over, and another is running."""
    gm.add_statblocks(grit_profile("Wharf Rat", hits=20, grit=0), grit_profile("Kestrel", side="party"))
    gm.do(RenameFight(name="Dock ambush"))
    gm.do(WriteNotes(notes="The <b>ledger</b> is in the crane."))
    gm.add_from_statblock("Wharf Rat")
    gm.begin()
    gm.hit("Wharf Rat", "7 fire")
    gm.hit("Wharf Rat", 5)
    gm.do(EndFight())
    gm.open_new_encounter("Chapel")
    gm.add("Saint")
    gm.begin()
    return gm


def listed(gm, panel):
    gm.wait_until(lambda: not panel.is_busy)
    return [text.partition("\n")[0] for [text] in gm.rows(panel.results)]


def search(gm, text):
    gm.press("Ctrl+K")
    gm.type(text)
    return listed(gm, gm.dialog.panel)


def test_a_fight_is_found_with_its_date_and_opens_in_the_journal(played):
    assert search(played, "dock")[:2] == ["Encounters: 1", "Dock ambush"]
    when = played.rows(played.dialog.panel.results)[1][0].rpartition("\n")[2]
    assert when.endswith(("today", "yesterday"))
    played.press("Return")
    assert (played.app.current_screen.name, played.fight.info.name) == ("journal", "Chapel")


def test_notes_a_creature_a_character_and_a_night_each_lead_to_their_place(played):
    def go(text):
        search(played, text)
        played.press("Return")
        return played.app.current_screen

    journal = played.campaign.journal
    journal.write_notes(journal.tonight().id, "Owed: pizza")
    assert go("ledger").encounter.fight.info.name == "Dock ambush"
    assert (go("wharf").name, played.app.current_screen.selected) == ("bestiary", [played.key("Wharf Rat")])
    assert (go("kestrel").name, played.app.current_screen.selected) == ("party", [played.key("Kestrel")])
    assert (go("pizza").name, played.fight.info.name) == ("journal", "Chapel")


def test_a_log_line_opens_its_fight_at_that_line_and_disturbs_nothing(played):
    def state():
        return played.fight, played.campaign.live_encounter, played.campaign.connection.commit_count

    def rat_hits():
        fight = viewer.pane.snapshot.fight
        return next(fight.pools[who].hits for who, each in fight.profiles.items() if each.name == "Wharf Rat")

    before = state()
    search(played, "7 fire")
    played.press("Return")
    viewer = played.dialog
    assert (viewer.windowTitle(), rat_hits()) == ("The log of Dock ambush", 13)
    assert "7 fire" in viewer.log.currentIndex().data()
    played.press("Up")
    assert rat_hits() == 8
    played.click_button("Earlier")
    played.click_button("Earlier")
    assert rat_hits() == 20
    played.press("N", "Delete", "Ctrl+Z", "Escape")
    assert (played.dialog, played.app.current_screen.name, state()) == (None, "fight", before)


def test_the_very_line_of_an_entry_is_shown_however_far_back_it_is(gm):
    gm.add("Ant", "Bee")
    gm.begin()
    entry = gm.encounter.done
    for number in range(45):
        gm.do(WriteLogNote(text=f"note {number}"))
    for line, text in enumerate(("The fight begins", "turn starts")):
        gm.app.open_place(LogPlace(gm.encounter.id, entry, line))
        log = gm.dialog.log
        assert text in log.currentIndex().data()
        assert log.viewport().rect().contains(log.visualRect(log.currentIndex()).center())
        gm.press("Escape")


def test_commands_come_first_and_running_one_makes_no_index(played, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(results, "_COMMAND_PAUSE_MS", 60_000)
        played.press("Ctrl+K")
        played.enter("next turn")
    assert not has_been_searched(played.campaign)
    rows = search(played, "end")
    assert rows[0].startswith("End")
    assert rows[-2:] == ["Log lines: 1", "The fight ends"]


def test_enter_waits_for_the_best_match(played):
    played.press("Ctrl+K")
    field = played.dialog.panel.field
    field.setText("wharf rat")  # the first to be indexed is the encounter that it was in
    QTest.keyClick(field, Qt.Key.Key_Return)
    played.wait_until(lambda: played.app.current_screen.name != "fight", 10)
    assert played.app.current_screen.name == "bestiary"


def test_the_keys_skip_headings_and_the_mouse_shows_more(gm):
    gm.add_statblocks(*(grit_profile(f"Zorn {number}") for number in range(8)), grit_profile("Zoe", side="party"))
    assert search(gm, "zor") == ["Creatures: 8", *(f"Zorn {n}" for n in range(5)), "Show more creatures"]
    view = gm.dialog.panel.results
    gm.press("Up", "PgDown", "PgUp")
    assert view.currentIndex().row() == 1
    gm.click(view.viewport(), view.visualRect(view.rows.index(6, 0)).center())
    assert (len(view.rows.items), view.selected_items()[0].title.text) == (9, "Zorn 5")
    gm.press("Backspace")
    heading = listed(gm, gm.dialog.panel).index("Creatures: 8")
    view.select([heading - 1])
    gm.press("Down")
    assert view.selected_items()[0].title.text == "Zorn 0"


def test_the_selection_stays_on_its_result_while_more_are_found(played, monkeypatch):
    monkeypatch.setattr("gritkeeper.ui.search.results._STEP_SECONDS", 0)  # as on a slow machine
    search(played, "wharf")
    played.press("Down")
    panel = played.dialog.panel
    [chosen] = panel.results.selected_items()
    played.add_statblocks(grit_profile("Wharf"))
    assert (listed(played, panel)[1], panel.results.selected_items()[0].place) == ("Wharf", chosen.place)


def test_the_journals_results_follow_undo_and_escape_clears_them(played):
    panel = played.show_screen("journal").findChild(SearchPanel)
    played.campaign.delete_encounter(1)
    panel.setFocus()
    played.type("crane")
    assert (listed(played, panel), panel.message.text()) == ([], "No match.")
    played.menu("undo")
    assert listed(played, panel) == ["Encounters: 1", "Dock ambush"]
    played.press("Escape")
    assert (panel.field.text(), panel.results.isVisible()) == ("", False)


def test_closing_the_palette_stops_the_indexing(played):
    played.press("Ctrl+K")
    palette = played.dialog
    palette.panel.field.setText("dock")
    palette.reject()
    QTest.qWait(30)
    assert search_of(played.campaign).progress == 0


@pytest.mark.parametrize("place", [EncounterPlace(9), LogPlace(9, 1), LogPlace(1, 1), StatblockPlace(9)])
def test_a_link_to_what_has_gone_says_so(gm, place):
    gm.app.open_place(place)
    assert gm.notice.endswith("is no longer in the campaign.")
