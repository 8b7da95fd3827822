"""The Print dialog, and copying a statblock as an image."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QPageRanges
from PySide6.QtPrintSupport import QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QApplication, QProgressDialog

from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.tasks.progress import progress_dialog
from tests.table import grit_profile, pdf_pages, run_sql


def test_the_selected_statblocks_go_to_preview_pdf_and_printer(demo, tmp_path):
    demo.select("Hive Queen", "Drone 1")
    demo.press("Ctrl+P")
    dialog = demo.dialog
    preview = dialog.findChild(QPrintPreviewWidget)
    assert preview.pageCount() == 1
    demo.press("Ctrl+S")
    demo.name_the_file(tmp_path / "saved")
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog.send_to(printer)
    for name in ("saved.pdf", "printed.pdf"):
        [page] = pdf_pages(tmp_path / name)
        assert ("Hive Queen" in page, "Drone × 3 ENEMY · Mook" in page, "Tamsin" in page) == (True, True, False)
    demo.control("Which").setCurrentIndex(2)
    assert preview.pageCount() > 3
    printer.setPageRanges(QPageRanges.fromString("2-3"))
    dialog.send_to(printer)
    assert [page[-6:] for page in pdf_pages(tmp_path / "printed.pdf")] == ["Page 2", "Page 3"]


@pytest.mark.parametrize("screen", SCREENS)
def test_every_layout_prints_from_every_screen(demo, screen, tmp_path):
    demo.show_screen(screen)
    demo.press("Ctrl+P", "Home")
    for text in ("ATTACKS", "ATTACKS", "□□", "HOUSE RULES", "Who is here"):
        demo.dialog.save_pdf(tmp_path / "out.pdf")
        assert text in pdf_pages(tmp_path / "out.pdf")[0]
        demo.press("Down")


def test_with_nobody_to_print_the_dialog_says_so(gm):
    gm.press("Ctrl+P")
    assert gm.line_starting("There is nobody to print")
    assert not gm.button("Save as PDF…").isEnabled()


def test_a_folder_or_a_printer_that_fails_says_so(demo, tmp_path, qtlog):
    demo.press("Ctrl+P")
    dialog = demo.dialog
    dialog.save_pdf(tmp_path / "nowhere" / "out.pdf")
    assert demo.dialog.text().startswith(f"Could not write {tmp_path / 'nowhere'}")
    demo.press("Return")
    with qtlog.disabled():
        printer = QPrinter()
        printer.setOutputFormat(QPrinter.OutputFormat.PdfFormat)  # and no file: nowhere to print to
        dialog.send_to(printer)
    assert demo.dialog.text().startswith("The printer could not be started")


def test_a_long_pdf_shows_progress_and_cancelling_keeps_the_old_file(gm, tmp_path):
    gm.add_statblocks(*(grit_profile(f"Beast {number}", notes="Word " * 100) for number in range(900)))
    gm.press("Ctrl+P")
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


@pytest.mark.parametrize(("screen", "name"), [("Ctrl+1", "Hive Queen"), ("Ctrl+3", "Ash Drake")])
def test_a_statblock_is_copied_as_an_image(demo, screen, name):
    QGuiApplication.clipboard().clear()
    demo.press(screen, "Ctrl+Shift+C")
    image = QGuiApplication.clipboard().image()
    QGuiApplication.clipboard().clear()
    lightnesses = {
        image.pixelColor(x, y).lightness() for x in range(0, image.width(), 7) for y in range(0, image.height(), 7)
    }
    assert (demo.notice, min(lightnesses) < 40, max(lightnesses)) == (f"Copied {name} as an image.", True, 255)


def test_a_damaged_statblock_is_not_copied_as_an_image(gm):
    gm.add_statblocks(grit_profile("Rat"))
    run_sql(gm.campaign.path, "UPDATE statblock SET data = '[]'")
    gm.restart()
    gm.press("Ctrl+3")
    gm.menu("copy_statblock_image")
    assert gm.notice == "This statblock is damaged, so it cannot be copied."


@pytest.mark.parametrize("was_activated", [False, True])
def test_the_keyboard_comes_back_from_a_progress_dialog(demo, was_activated):
    demo.press("Ctrl+P")
    dialog = demo.dialog
    with progress_dialog(dialog, "Writing the PDF…"):
        dialog.findChild(QProgressDialog).show()
        if was_activated:
            QApplication.processEvents()
    QApplication.processEvents()
    assert QApplication.focusWidget() is dialog.layouts
