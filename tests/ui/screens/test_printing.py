import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QPageRanges
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QProgressDialog

from gritkeeper.ui.actions.menu_action import SCREENS
from tests.table import grit_profile, pdf_pages


def test_the_selected_statblocks_go_to_preview_pdf_and_printer(demo, tmp_path):
    demo.select("Hive Queen", "Drone 1")
    demo.press("Ctrl+P")
    dialog = demo.dialog
    assert dialog.preview.pageCount() == 1
    demo.press("Ctrl+S")
    demo.name_the_file(tmp_path / "saved")
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog.send_to(printer)
    for name in ("saved.pdf", "printed.pdf"):
        [page] = pdf_pages(tmp_path / name)
        assert ("Hive Queen" in page, "Drone × 3 Mook" in page, "Tamsin" in page) == (True, True, False)
    dialog.which.setCurrentIndex(2)
    assert dialog.preview.pageCount() > 3
    printer.setPageRanges(QPageRanges.fromString("2-3"))
    dialog.send_to(printer)
    assert [page[-6:] for page in pdf_pages(tmp_path / "printed.pdf")] == ["Page 2", "Page 3"]


@pytest.mark.parametrize("screen", SCREENS)
def test_every_layout_prints_from_every_screen(demo, screen, tmp_path):
    demo.app.show_screen(screen)
    demo.press("Ctrl+P", "Home")
    for text in ("ATTACKS", "ATTACKS", "□□", "house rules", "Who is here"):
        demo.dialog.save_pdf(tmp_path / "out.pdf")
        assert text in pdf_pages(tmp_path / "out.pdf")[0]
        demo.press("Down")


def test_with_nobody_to_print_it_says_so(gm):
    gm.press("Ctrl+P")
    assert (gm.dialog.status.text()[:24], gm.dialog.pdf.isEnabled()) == ("There is nobody to print", False)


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
    dialog, (out) = gm.dialog, tmp_path / "out.pdf"
    out.write_text("good")
    watch = QTimer(
        interval=5, timeout=lambda: [each.cancel() for each in dialog.findChildren(QProgressDialog) if each.value() > 0]
    )
    watch.start()
    dialog.save_pdf(out)
    watch.stop()
    assert (dialog.status.text(), out.read_text()) == ("Cancelled", "good")


@pytest.mark.parametrize(("screen", "name"), [("Ctrl+1", "Hive Queen"), ("Ctrl+3", "Ash Drake")])
def test_a_statblock_is_copied_as_an_image(demo, screen, name):
    QGuiApplication.clipboard().clear()
    demo.press(screen, "Ctrl+Shift+C")
    image = QGuiApplication.clipboard().image()
    QGuiApplication.clipboard().clear()
    inks = {image.pixelColor(x, y).lightness() for x in range(0, image.width(), 7) for y in range(0, image.height(), 7)}
    assert (demo.notice, min(inks) < 40, max(inks)) == (f"Copied {name} as an image.", True, 255)
