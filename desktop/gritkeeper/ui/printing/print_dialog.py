"""The choice of what to print, its preview, and its way to a printer or a PDF."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import PAPERS, Page, PrintError, default_paper, page_layout, page_size, paint, write_pdf
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_folder, resolved
from gritkeeper.ui.printing.subjects import Subjects
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.basic import (
    Choice,
    button,
    caption,
    container,
    hbox,
    key_name,
    label,
    shrinkable,
    tell,
    vbox,
)
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.theme import BOLD, font

LAYOUTS = {
    "Statblocks": "In full, in two columns.",
    "Cards": "Nine to a page, with cut marks. At 100% they fit poker sleeves.",
    "Encounter sheet": "The turn order, with boxes to tick.",
    "Rules reference": "A game on one page, with its conditions and your house rules.",
    "Player handout": "Who is in the encounter, with boxes, and with no secrets.",
}
_MAX_PREVIEWED = 8
_STATES = ("Current state", "Blank")


class PrintDialog(QDialog):
    def __init__(self, parent: QWidget, subjects: Subjects, preferences: Preferences, layout: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Print")
        self.resize(1040, min(900, parent.height() - 40))
        self._subjects, self._preferences = subjects, preferences
        self._shown: list[Page] = []
        self.layouts = QListWidget()
        self.layouts.setObjectName("choices")
        self.layouts.ensurePolished()
        self.layouts.setAccessibleName("Layout")
        self.layouts.addItems(list(LAYOUTS))
        self.layouts.setFixedHeight(len(LAYOUTS) * (self.layouts.sizeHintForRow(0) + 1) + 4)
        layout = layout or preferences.print_layout
        self.layouts.setCurrentRow(list(LAYOUTS).index(layout) if layout in LAYOUTS else 0)
        self.which, self.paper = Choice(), Choice()
        self.which.setAccessibleName("Which")
        self.paper.setAccessibleName("Paper")
        self.paper.addItems(list(PAPERS))
        self.paper.setCurrentText(preferences.paper if preferences.paper in PAPERS else default_paper())
        self.about, self.status = shrinkable(label("", "muted", font(13))), shrinkable(label("", "muted"))
        # The preview's own, so that it shows the chosen paper whatever printers there are.
        self._sheet = QPrinter(QPrinter.PrinterMode.HighResolution)
        self._sheet.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        self._sheet.setFullPage(True)
        self.preview = QPrintPreviewWidget(self._sheet)
        self.preview.paintRequested.connect(lambda printer: list(paint(printer, self.printout.title, self._shown)))
        self.preview.fitToWidth()
        for part in self.preview.findChildren(QWidget):
            part.setAccessibleName("Preview")
        self.pdf, self.printer = (
            button("Save as PDF…", self.ask_pdf, tip=key_name("Ctrl+S")),
            button("Print…", self._ask_printer, "primary"),
        )
        QShortcut(QKeySequence.StandardKey.Save, self, self.pdf.click)
        choices = (self.layouts, self.about, self.which, caption("Paper"), self.paper)
        ways = (self.status, self.printer, self.pdf, button("Close", self.reject))
        side = container(vbox(label("Print", face=font(18, BOLD)), *choices, None, *ways))
        side.setFixedWidth(262)
        self.setLayout(hbox(side, self.preview, gap=16, margins=(16, 14)))
        self.printer.setDefault(True)
        self.layouts.setFocus()
        self.layouts.currentRowChanged.connect(self._offer)
        self.which.currentIndexChanged.connect(self._lay_out)
        self.paper.currentIndexChanged.connect(self._lay_out)
        self._offer()

    @property
    def _layout(self) -> str:
        return list(LAYOUTS)[self.layouts.currentRow()]

    def _offer(self) -> None:
        casts, _, rulesets = self._subjects
        by_layout: dict[str, Iterable[str]] = {
            "Encounter sheet": _STATES,
            "Rules reference": rulesets,
            "Player handout": (),
        }
        chosen = self.which.currentText()
        self.which.blockSignals(True)
        self.which.clear()
        self.which.addItems(list(by_layout.get(self._layout, casts)))
        self.which.setCurrentText(chosen)
        self.which.blockSignals(False)
        self.which.setVisible(self.which.count() > 0)
        self.about.setText(LAYOUTS[self._layout])
        self._lay_out()

    def _printout(self) -> printouts.Printout:
        (casts, scene, rulesets), which, preferences = self._subjects, self.which.currentText(), self._preferences
        match self._layout:
            case "Encounter sheet":
                return printouts.encounter_sheet(scene, blank=which == "Blank")
            case "Rules reference":
                return printouts.rules_reference(scene.campaign, rulesets[which])
            case "Player handout":
                return printouts.handout(scene, Disclosure(preferences.enemy_health, preferences.enemy_defences))
        make = printouts.cards if self._layout == "Cards" else printouts.statblocks
        return make(scene.campaign, casts.get(which) or printouts.select_combatants(scene, ()))

    def _pages(self) -> Iterator[Page]:
        return self.printout.pages(page_size(self.paper.currentText()))

    def _lay_out(self) -> None:
        """Only as far as the preview goes, so that it is quick however many there are."""
        self.printout = self._printout()
        pages = list(islice(self._pages(), _MAX_PREVIEWED + 1))
        self._shown = pages[:_MAX_PREVIEWED]
        said = f"The first {_MAX_PREVIEWED} pages are shown." if pages != self._shown else pluralize(len(pages), "page")
        self.status.setText(
            said if self.printout.block_count else "There is nobody to print. Add a combatant, or a statblock."
        )
        for output in (self.pdf, self.printer):
            output.setEnabled(self.printout.block_count > 0)
        self._sheet.setPageLayout(page_layout(self.paper.currentText()))
        self.preview.updatePreview()

    def ask_pdf(self) -> None:
        folder = Path(self._preferences.pdf_folder)
        start = free_path(
            folder if folder.is_absolute() and is_folder(folder) else Path.home(),
            f"{self._layout} – {self.printout.title}",
            ".pdf",
        )
        choose_file(self, "Save as PDF", start, "PDF (*.pdf)", self.save_pdf)

    def save_pdf(self, path: Path, pages: Iterable[Page] | None = None) -> None:
        writing = write_pdf(
            path, self.paper.currentText(), self.printout.title, self._pages() if pages is None else pages
        )
        if self._work("Writing the PDF…", writing, f"Saved {path.name[:60]} in {path.parent.name[:30]}"):
            self._preferences.pdf_folder = str(path.parent)

    def _ask_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(page_layout(self.paper.currentText()).pageSize())
        printer.setDocName(self.printout.title)
        dialog = QPrintDialog(printer, self)
        if dialog.exec():
            self.send_to(printer)
        dialog.deleteLater()

    def send_to(self, printer: QPrinter) -> None:
        ranges = printer.pageRanges()
        wanted = takewhile(lambda page: ranges.isEmpty() or page.number <= ranges.lastPage(), self._pages())
        pages = (page for page in wanted if ranges.isEmpty() or ranges.contains(page.number))
        path = _pdf_path(printer)
        if path is None:
            self._work("Printing…", _printing(printer, self.printout.title, pages), "Sent to the printer")
        elif _is_for_preview(path):
            writing = write_pdf(path, self.paper.currentText(), self.printout.title, pages)
            self._work("Writing the PDF…", writing, "Sent to Preview", at_once=True)
        else:  # Qt would write over the file as it went
            self.save_pdf(path, pages)

    def _work(self, doing: str, steps: Iterator[int], done: str, at_once: bool = False) -> bool:
        """Run the steps and say how it went. With `at_once`, no event is handled until the last step is done."""
        try:
            if at_once:
                deque(steps, maxlen=0)
            finished = at_once or run_with_progress(self, doing, steps, self.printout.block_count)
        except (PrintError, StorageError) as error:
            self.status.setText("Nothing was printed")
            tell(self, str(error))
            return False
        self.status.setText(done if finished else "Cancelled")
        self._preferences.paper, self._preferences.print_layout = self.paper.currentText(), self._layout
        return finished


def _pdf_path(printer: QPrinter) -> Path | None:
    """Return the PDF file that was chosen, if any. Windows gives a port such as `FILE:`, which is for its driver."""
    path = Path(printer.outputFileName())
    return path if printer.outputFormat() == QPrinter.OutputFormat.PdfFormat and path.is_absolute() else None


def _is_for_preview(path: Path) -> bool:
    """For "Open in Preview", Qt on macOS names a temporary file, and opens it on the next pass of the event loop."""
    return sys.platform == "darwin" and resolved(path).is_relative_to(resolved(Path(QDir.tempPath())))


def _printing(printer: QPrinter, title: str, pages: Iterable[Page]) -> Iterator[int]:
    printer.setFullPage(True)
    painting = paint(printer, title, pages)
    try:
        for done in painting:  # noqa: UP028 - `yield from` would end the job before it is aborted
            yield done
    except GeneratorExit:
        printer.abort()
        raise
    if printer.printerState() == QPrinter.PrinterState.Error:
        raise PrintError(f"{printer.printerName()} reported a fault. See its queue for the cause.")
