from contextlib import closing

import pytest
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QLineEdit

from gritkeeper.campaign.opening import open_campaign
from gritkeeper.ui.home import Home
from tests.gm import Gm
from tests.table import pdf_pages


@pytest.fixture
def start(dressed, qtbot, tmp_path):
    """Starts the app anew on one user's folders."""
    running = []

    def start(file=None):
        if running:
            running.pop().leave()
        gm = Gm(Home(tmp_path / "campaigns", tmp_path / "settings.ini"))
        gm.desk.files.open_at_start(file)
        gm.settle()
        running.append(gm)
        return gm

    yield start
    running.pop().leave()


def name_the_file(gm, path):
    gm.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    gm.dialog.accept()
    gm.settle()


def test_the_first_start_is_a_labelled_demo_that_leads_to_a_campaign_that_reopens(start, tmp_path):
    gm = start()
    assert (gm.dialog, gm.round, gm.window.windowTitle()) == (None, 3, "Derelict Nine (demo) – Gritkeeper")
    gm.click(gm.desk.start_own)
    gm.type("Star Trail")
    gm.press("Return")
    gm.add("Goblin")
    gm = start()
    assert (gm.campaign.path, gm.names) == (tmp_path / "campaigns" / "Star Trail.gritkeeper", ["Goblin"])
    gm.desk.actions.recent.aboutToShow.emit()
    assert [item.text() for item in gm.desk.actions.recent.actions()] == ["Star Trail", "Demo"]
    gm.desk.actions.recent.actions()[1].trigger()
    assert gm.campaign.is_demo


def test_save_a_copy_and_open_it(start, tmp_path):
    gm = start()
    gm.press("Ctrl+Shift+S")
    name_the_file(gm, tmp_path / "copy")
    gm.remove("Drone")
    gm.press("Ctrl+O")
    name_the_file(gm, tmp_path / "copy.gritkeeper")
    assert "Drone" in gm.names
    assert start().campaign.path == tmp_path / "copy.gritkeeper"


def test_a_file_that_cannot_be_opened_says_why_and_the_last_one_opens(start, tmp_path):
    start().remove("Drone")
    (tmp_path / "notes.txt").write_text("not a campaign " * 20)
    gm = start(tmp_path / "notes.txt")
    assert "not a Gritkeeper campaign" in gm.dialog.text()
    assert "Drone" not in gm.names


def test_a_hit_that_cannot_be_saved_says_so_and_keeps_what_was_typed(start):
    gm = start()
    with closing(open_campaign(gm.campaign.path)) as elsewhere:
        elsewhere.encounter.undo()
    gm.press("7", "Return")
    assert "another window has changed it" in gm.dialog.text()
    assert (gm.pools("Hive Queen").hits, gm.tray.field.text()) == (33, "7")


def test_the_selected_statblocks_go_to_preview_pdf_and_printer(demo, tmp_path):
    demo.select("Hive Queen", "Drone")
    demo.press("Ctrl+P")
    dialog = demo.dialog
    assert dialog.preview.pageCount() == 1
    dialog.ask_pdf()
    name_the_file(demo, tmp_path / "saved")
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog.send_to(printer)
    for name in ("saved.pdf", "printed.pdf"):
        [page] = pdf_pages(tmp_path / name)
        assert ("Hive Queen" in page, "Drone Mook" in page, "Tamsin" in page) == (True, True, False)
    dialog.whom.setCurrentIndex(1)
    assert dialog.preview.pageCount() > 1
