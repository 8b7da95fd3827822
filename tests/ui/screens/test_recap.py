"""A recap in the window: reading, copying and printing it, and putting it on the player display."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QTableView

from gritkeeper.campaign.recaps import fight_recap, night_recap
from gritkeeper.domain.commands.encounter import EndFight, RenameFight
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.ui.player_display.recap import lay_out_text, pages_of, text_area
from tests.table import pdf_pages


@pytest.fixture
def ended(gm):
    """Ana has beaten Morvane, whom the players know as the Old man."""
    gm.do(RenameFight(name="The trap"))
    gm.add("Ana", side="party")
    gm.add("Morvane")
    gm.set_placement("Morvane", alias="Old man")
    gm.begin()
    gm.hit("Ana", 3, by="Morvane")
    gm.hit("Morvane", 30, by="Ana")
    gm.do(EndFight())
    gm.settle()
    return gm


def text_of(gm, view):
    gm.wait_until(lambda: view.recap)
    return gm.shown_text(view)


def open_recap(gm):
    gm.press("Ctrl+Shift+R")
    view = gm.dialog.view
    text_of(gm, view)
    return view


def display_recap(gm):
    open_recap(gm)
    gm.click_button("Show the players")
    gm.wait_until(lambda: gm.player_display.recap_page)
    gm.press("Escape")
    return gm.player_display


def test_a_finished_fight_offers_its_recap_in_two_versions_and_copies_the_one_shown(ended):
    ended.click_button("Recap")
    view = ended.dialog.view
    assert "Ana brought down Morvane" in text_of(ended, view)
    ended.click_button("Copy")
    assert QGuiApplication.clipboard().text().startswith("# The trap\n\nThe party fought Morvane.")
    view.show_fight(ended.encounter.id)
    ended.button("For the players").click()
    assert "Morvane" not in ended.shown_text(view)  # not even until the players' version is ready
    assert "Ana brought down the Old man" in text_of(ended, view)
    ended.click_button("Copy")
    assert QGuiApplication.clipboard().text().startswith("# The fight with the Old man\n")


def test_the_version_shown_is_printed(ended, tmp_path):
    view = open_recap(ended)
    ended.click_button("For the players")
    text_of(ended, view)
    ended.click_button("Print…")
    ended.dialog.save_pdf(tmp_path / "recap.pdf")
    [page] = pdf_pages(tmp_path / "recap.pdf")
    assert ("Ana brought down the Old man" in page, "Morvane" in page, "The trap" in page) == (True, False, False)


def test_the_encounters_screen_shows_it_and_follows_the_settings(ended):
    ended.show_screen("encounters")
    view = ended.in_view.recap
    ended.click_button("For the players")
    assert "felled the Old man outright" in text_of(ended, view)
    ended.window.preferences.enemy_health = "numbers"
    assert "cost the Old man 10 HITS" in text_of(ended, view)
    ended.menu("undo")
    assert not view.isVisible()


def test_the_display_gets_the_players_version_whichever_the_gm_was_reading(ended):
    display = display_recap(ended)
    assert display.isVisible()
    assert ("Old man" in display.accessibleDescription(), "Morvane" in display.accessibleDescription()) == (True, False)
    with_recap = ended.player_display_image()
    ended.click_button("Take the recap down")
    assert (display.recap_page, ended.menu_action("recap_down").isEnabled()) == (None, False)
    assert ended.player_display_image() != with_recap
    with pytest.raises(ValueError, match="players' version"):
        pages_of(fight_recap(ended.campaign, ended.encounter.id, for_players=False))


def test_it_stays_while_the_next_fight_is_prepared_and_goes_when_that_begins(ended):
    display = display_recap(ended)
    ended.open_new_encounter()
    ended.add("Cy", side="party")
    ended.add("Wolf")
    ended.settle()
    assert display.recap_page
    ended.begin()
    assert (display.recap_page, ended.menu_action("recap_down").isEnabled()) == (None, False)


def test_that_of_a_running_fight_goes_when_the_players_see_it_go_on(ended):
    ended.press("Ctrl+Z")
    display = display_recap(ended)
    ended.do(WriteLogNote(text="A secret"))
    ended.window.preferences.enemy_health = "numbers"
    ended.wait_until(lambda: "10 HITS" in str(display.recap_page))
    ended.hit("Ana", 1)
    assert display.recap_page is None


def test_it_goes_with_the_display_and_with_the_campaign(ended):
    display = display_recap(ended)
    ended.press("F5", "F5")
    assert display.recap_page is None
    display_recap(ended)
    ended.open_demo()
    assert display.recap_page is None


def test_a_night_has_pages_that_the_gm_turns_and_each_is_legible_on_a_small_screen(demo):
    night = max(demo.campaign.journal.nights(), key=lambda each: len(each.encounters))
    ids = night.encounters
    demo.show_screen("encounters")
    view = demo.in_view.recap
    view.show_night(night)
    view._toggle_display()
    demo.wait_until(lambda: demo.player_display.recap_page)
    pages = pages_of(night_recap(demo.campaign, "", ids, for_players=True))
    assert len(pages) > len(ids)
    for page in (*pages, pages[0]):
        assert demo.player_display.recap_page == page
        assert lay_out_text(page, text_area(QRect(0, 0, 1440, 1080), page))[0].size >= 40
        demo.press("F6")
    demo.press("Ctrl+F6")
    assert demo.player_display.recap_page == pages[0]
    demo.click_button("Back")
    assert demo.player_display.recap_page == pages[-1]


def test_the_players_see_a_nights_name_only_if_the_gm_chooses(ended):
    journal = ended.campaign.journal
    journal.rename(journal.tonight().id, "Betrayal")
    ended.show_screen("journal")
    view = ended.app.current_screen.recap
    text_of(ended, view)
    ended.click_button("Show the players")
    ended.wait_until(lambda: ended.player_display.recap_page)
    assert ended.player_display.recap_page.title == "The story so far"
    view.findChild(QCheckBox).click()
    ended.wait_until(lambda: "Betrayal" in str(ended.player_display.recap_page))
    assert "Betrayal" in text_of(ended, view)
    journal.rename(journal.tonight().id, "Bo lies")
    ended.wait_until(lambda: view.recap and view.recap.title == "The story so far")
    assert "Bo lies" not in str(ended.player_display.recap_page)


def test_a_narrow_pane_lists_the_attackers_and_a_wide_one_has_their_table(ended):
    ended.show_screen("encounters")
    view = ended.in_view.recap
    assert "Ana: 1 landed, 30 damage, 1 breakthrough, 10 HITS removed" in text_of(ended, view)
    assert not view.findChild(QTableView).isVisible()
    assert open_recap(ended).findChild(QTableView).isVisible()
