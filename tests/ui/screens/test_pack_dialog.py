"""Choosing a pack, and a recap, in the Print dialog."""

import pytest
from PySide6.QtCore import QModelIndex, QTimer
from PySide6.QtGui import QPageRanges
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QProgressDialog

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.encounter import RenameFight
from tests.printing.pack_reading import PackText
from tests.table import grit_profile, pdf_pages, run_sql

CHOSEN, LISTED = "Tonight's encounters", "Encounters to choose from"


def chosen(gm):
    view = gm.control(CHOSEN)
    return [" ".join(view.item(row).text().split()) for row in range(view.count())]


def listed(gm):
    return [row[0].splitlines()[0] for row in gm.rows_of(LISTED)]


@pytest.fixture
def ids(gm):
    """The first encounter is finished, Attic is archived, and Crypt and Tomb are in a chapter."""
    gm.add("Rat")
    gm.begin()
    carry_over.end_fight(gm.encounter)
    ids = {name: gm.campaign.new_encounter(name) for name in ("Attic", "Crypt", "Gate", "Tomb")}
    encounters = gm.campaign.encounter_list
    encounters.set_archived([ids["Attic"]], True)
    encounters.move_to_chapter(ids["Tomb"], encounters.add_chapter("Underground", ids["Crypt"]))
    return ids


def test_those_to_play_are_offered_first_and_a_chapter_is_added_at_once(gm, ids):
    gm.press("Ctrl+Shift+P")
    assert listed(gm) == ["Gate", "Crypt", "Tomb", "First encounter"]
    assert chosen(gm) == ["1. Gate", "2. Crypt", "3. Tomb"]
    gm.click_button("Clear")
    assert gm.line_starting("Choose tonight's encounters")
    assert not gm.button("Print…").isEnabled()
    gm.type("under")
    gm.click_button("Add all")
    gm.press("Ctrl+A")
    gm.type("attic")
    gm.click_cell(LISTED, 0)
    assert chosen(gm) == ["1. Crypt", "2. Tomb", "3. Attic"]
    gm.press("Return")
    assert chosen(gm) == ["1. Crypt", "2. Tomb"]


def test_the_palette_opens_it_and_a_running_fight_follows_the_prepared_ones(gm, ids):
    gm.encounter.switch_to(ids["Gate"])
    gm.add("Rat")
    gm.begin()
    gm.press("Ctrl+K")
    gm.type("pack")
    gm.press("Return")
    assert listed(gm) == ["Crypt", "Tomb", "Gate", "First encounter"]


def test_the_order_is_changed_and_remembered(gm, ids, tmp_path):
    gm.press("Ctrl+Shift+P")
    gm.control(CHOSEN).model().moveRow(QModelIndex(), 2, QModelIndex(), 0)  # as a drag does
    assert chosen(gm) == ["1. Tomb", "2. Gate", "3. Crypt"]
    gm.control(CHOSEN).setCurrentRow(1)
    gm.control(CHOSEN).setFocus()
    gm.press("Del")
    gm.toggle("The rules")
    gm.press("Escape", "Ctrl+Shift+P")
    gm.dialog.save_pdf(tmp_path / "out.pdf")
    assert PackText(tmp_path / "out.pdf").contents == {"Encounters": [("1. Tomb", 2), ("2. Crypt", 3)]}
    gm.wait_until(lambda: gm.dialog.preview.is_ready)
    assert gm.line_starting("Saved out.pdf")
    gm.press("Escape")
    gm.campaign.delete_encounter(ids["Tomb"])
    gm.press("Ctrl+Shift+P")
    assert chosen(gm) == ["1. Crypt"]


def test_of_many_encounters_only_the_chapter_in_view_is_suggested(gm, ids):
    for number in range(6):
        gm.campaign.new_encounter(f"Room {number}")
    gm.encounter.switch_to(ids["Tomb"])
    gm.press("Ctrl+Shift+P")
    assert chosen(gm) == ["1. Crypt", "2. Tomb"]


def test_a_long_pack_is_cancelled_and_then_printed_in_part(gm, tmp_path):
    gm.add_statblocks(*(grit_profile(f"Hero {number}", side="party") for number in range(4)))
    for number in range(60):
        gm.campaign.new_encounter(f"Room {number}")
    gm.press("Ctrl+Shift+P")
    gm.click_button("Add all")
    dialog, out = gm.dialog, tmp_path / "out.pdf"
    out.write_text("good")

    def cancel_once_under_way():
        for progress in dialog.findChildren(QProgressDialog):
            if progress.value() > 0:
                progress.cancel()

    timer = QTimer(interval=5, timeout=cancel_once_under_way)
    timer.start()
    dialog.save_pdf(out)
    timer.stop()
    assert (gm.line_starting("Cancelled"), out.read_text()) == ("Cancelled", "good")
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(out))
    printer.setPageRanges(QPageRanges.fromString("1,5"))
    dialog.send_to(printer)
    contents, sheet = pdf_pages(out)
    assert f"{sheet.partition(' Tick')[0]} 5 " in contents


def test_a_damaged_encounter_is_not_offered(gm, ids):
    run_sql(gm.campaign.path, f"UPDATE record SET data = '7' WHERE encounter = {ids['Gate']} AND kind = 'heading'")
    gm.restart()
    gm.campaign.encounter_summaries()
    gm.press("Return", "Ctrl+Shift+P")  # the first key closes the warning
    assert chosen(gm) == ["1. Crypt", "2. Tomb"]


def test_the_journal_prints_the_night_in_view(gm, ids, tmp_path):
    gm.campaign.journal.write_notes(gm.campaign.journal.nights()[0].id, "They took the bribe.")
    gm.encounter.switch_to(ids["Gate"])
    gm.show_screen("journal")
    gm.press("Ctrl+P")
    gm.pick_option("Which", "This night, for the GM")
    gm.dialog.save_pdf(tmp_path / "out.pdf")
    assert "They took the bribe." in pdf_pages(tmp_path / "out.pdf")[0]


def test_a_recap_is_printed_for_the_players_or_for_the_gm(gm, tmp_path):
    gm.press("Ctrl+P", "End")
    assert gm.line_starting("There is nothing to recap")
    gm.press("Escape")
    gm.add("Strahd")
    gm.set_placement("Strahd", alias="The count")
    gm.do(RenameFight(name="Betrayal"))
    gm.begin()
    gm.press("Ctrl+P", "End")
    for choice in ("This fight, for the players", "This fight, for the GM", "Its night, for the players"):
        gm.pick_option("Which", choice)
        gm.dialog.save_pdf(tmp_path / "out.pdf")
        text = " ".join(pdf_pages(tmp_path / "out.pdf"))
        assert ["Betrayal" in text, "Strahd" in text] == [choice.endswith("GM")] * 2


@pytest.mark.parametrize("has_rules", [True, False])  # so that the GM's pages are odd once, and even once
def test_a_pack_may_have_the_nights_notes_and_a_recap_on_its_own_sheet(gm, ids, tmp_path, has_rules):
    journal = gm.campaign.journal
    journal.rename(journal.tonight().id, "The traitor")
    journal.write_notes(journal.tonight().id, "Harrow <b>lies</b>.")
    gm.press("Ctrl+Shift+P")
    chooser = gm.dialog.chooser
    assert (chooser.notes.isChecked(), chooser.recap.isChecked()) == (False, False)
    chooser.rules.setChecked(has_rules)
    gm.toggle("Tonight's notes")
    gm.toggle("Last night's recap")
    gm.dialog.save_pdf(tmp_path / "pack.pdf")
    pack = PackText(tmp_path / "pack.pdf")
    [(_, notes_page)], [(_, recap_page)] = pack.contents["Journal"], pack.contents["For the players"]
    assert "Harrow <b>lies</b>." in pack.page(notes_page)
    assert not pack.wrong_pages()
    assert (recap_page % 2, recap_page) == (1, len(pack.pages))
    recap = pack.page(recap_page)
    assert recap.endswith("For the players")
    assert not [secret for secret in ("traitor", "Harrow", "First encounter", gm.campaign.name) if secret in recap]


def test_notes_and_a_recap_are_not_offered_while_there_are_none(gm):
    gm.press("Ctrl+Shift+P")
    assert (gm.dialog.chooser.notes.isEnabled(), gm.dialog.chooser.recap.isEnabled()) == (False, False)
