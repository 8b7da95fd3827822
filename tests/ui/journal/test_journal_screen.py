import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from gritkeeper.campaign.search.places import FightPlace
from gritkeeper.ui.actions.menu_action import SCREENS
from tests.game_nights import Calendar


@pytest.fixture
def calendar(gm, monkeypatch):
    calendar = Calendar(gm, monkeypatch)
    calendar.play("Docks", "03-06 20:00")
    calendar.play("<b>Chapel", "03-13 20:00")
    calendar.play("Crypt", "03-13 22:00", ends=False)
    gm.press("Ctrl+7")
    return calendar


def titles(gm):
    return [text.partition("\n")[0] for [text] in gm.rows_of("Nights")]


def test_the_old_keys_keep_their_screens_and_every_bar_fits_the_smallest_window(demo):
    demo.window.resize(demo.window.minimumSize())
    keys = {"fight": 1, "encounters": 2, "bestiary": 3, "party": 4, "forecast": 5, "rules": 6, "journal": 7}
    for name in SCREENS:
        demo.press(f"Ctrl+{keys[name]}")
        assert demo.app.current_screen.name == name
        buttons = demo.button("Journal", demo.app.current_screen).parent().findChildren(QPushButton)
        assert [each.text() for each in buttons if each.isVisible() and each.width() < each.sizeHint().width()] == []


def test_notes_for_tonight_are_saved_and_the_first_fight_joins_them(gm):
    screen = gm.show_screen("journal")
    assert "No game nights yet" in gm.text_in_view()
    gm.click_button("Write tonight's notes")
    gm.type("Bring dice")
    gm.press("Ctrl+1")
    gm.add("Rat")
    gm.begin()
    gm.restart()
    screen = gm.show_screen("journal")
    assert screen.page.notes_box.toPlainText() == "Bring dice"
    assert gm.rows_of("Fights") == [["First encounter\nRat\nRunning"]]


def test_nights_are_listed_and_each_keeps_its_own_notes(gm, calendar):
    screen = gm.app.current_screen
    assert gm.rows_of("Nights") == [["Fri 13 Mar\n<b>Chapel, Crypt\ntoday"], ["Fri 6 Mar\nDocks\na week ago"]]
    assert gm.rows_of("Fights") == [["<b>Chapel\nRat\nEnded"], ["Crypt\nRat\nRunning"]]
    screen.page.notes_box.setFocus()
    gm.type("Later")
    gm.click_cell("Nights", 1)
    assert (screen.page.title.text(), screen.page.notes_box.toPlainText()) == ("Friday 6 March 2026", "")
    assert [night.notes for night in gm.campaign.journal.nights()] == ["Later", ""]
    gm.menu("undo")
    assert (screen.page.title.text(), screen.page.notes_box.toPlainText()) == ("Friday 13 March 2026", "")


def test_a_night_that_is_split_off_can_be_given_its_date_at_once(gm, calendar):
    gm.menu("split_night")
    gm.press("Tab")
    gm.type("20 Feb")
    gm.press("Return")
    assert calendar.nights()[-1] == ("02-20", "Crypt")


@pytest.mark.parametrize("then", ["merge", "split", "delete", "restart", "search"])
def test_notes_that_are_still_being_typed_are_kept(gm, calendar, then):
    screen = gm.app.current_screen
    screen.page.notes_box.setFocus()
    gm.type("Owes a favour")
    if then == "merge":
        gm.menu("merge_earlier")
        assert screen.page.notes_box.toPlainText() == "Owes a favour"
    elif then == "split":
        gm.menu("split_night")
        gm.press("Return")
    elif then == "delete":
        for id_ in screen.night.encounters:
            gm.campaign.delete_encounter(id_)
        screen.leave()
    elif then == "restart":
        gm.restart()
    else:
        screen.context.open_place(FightPlace(2))
    assert [night.notes for night in gm.campaign.journal.nights() if night.notes] == ["Owes a favour"]


def test_naming_splitting_dating_and_merging_by_keyboard(gm, calendar):
    gm.press("F2")
    gm.type("The end")
    gm.press("Return")
    gm.menu("split_night")
    gm.press("Return")
    assert (titles(gm), gm.rows_of("Fights")) == (["Fri 13 Mar", "The end", "Fri 6 Mar"], [["Crypt\nRat\nRunning"]])
    gm.menu("date_night")
    gm.type("30 Feb")
    gm.press("Return")
    assert "no such day" in gm.text_in_view()
    gm.fill(date="1 Mar")
    gm.press("Return")
    assert titles(gm) == ["The end", "Fri 6 Mar", "Sun 1 Mar"]
    assert not gm.menu_action("merge_earlier").isEnabled()
    gm.menu("merge_later")
    assert calendar.nights() == [("03-13", "<b>Chapel"), ("03-01", "Docks", "Crypt")]
    gm.press(*["Ctrl+Z"] * 4)
    assert titles(gm) == ["Fri 13 Mar", "Fri 6 Mar"]


def test_the_recap_is_of_the_night_or_of_the_chosen_fight_which_opens(gm, calendar, monkeypatch):
    screen, shown = gm.app.current_screen, []
    monkeypatch.setattr(screen.recap, "show_fight", lambda id_, night_id: shown.append(id_))
    monkeypatch.setattr(screen.recap, "show_night", lambda night: shown.append(night.encounters))
    ids = screen.night.encounters
    gm.click_cell("Fights", 0)
    gm.wait_until(lambda: shown[-1:] == [ids[0]])
    gm.click_button("The night")
    gm.wait_until(lambda: shown[-1] == ids)
    gm.press("Return")
    QTest.qWait(1)
    assert (gm.app.current_screen.name, gm.app.current_screen.encounter.id) == ("encounters", ids[0])
    assert gm.encounter.id == ids[1]


def test_searching_takes_the_screen_until_a_night_is_shown(gm, calendar):
    screen = gm.app.current_screen
    gm.press("Ctrl+F")
    gm.type("dock")
    assert not screen.nights.isVisible()
    screen.show_encounter(2)
    assert gm.selected_rows("Fights") == ["Docks\nRat\nEnded"]
