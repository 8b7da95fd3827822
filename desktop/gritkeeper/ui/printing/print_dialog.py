"""The Print dialog, which previews a layout and sends it to a printer or a PDF file."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from PySide6.QtCore import QDir, QSignalBlocker
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import PAPERS, Page, PrintError, default_paper, page_layout, page_size, paint, write_pdf
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_folder, resolved
from gritkeeper.ui.printing.subjects import PrintChoices
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.tasks.progress import paint_now_and_then, run_with_progress
from gritkeeper.ui.widgets.controls import ComboBox, button, key_name, list_widget
from gritkeeper.ui.widgets.dialogs import Dialog, show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import container, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

LAYOUTS = {  # each name is also an id, which this file and `actions.py` compare and the preferences store
    "Statblocks": "In full, in two columns.",
    "Cards": "Nine to a page, with cut marks. At 100% they fit poker sleeves.",
    "Encounter sheet": "The turn order, with boxes to tick.",
    "Rules reference": "A game on one page, with its conditions and your house rules.",
    "Player handout": "Who is in the encounter, with boxes, and with no secrets.",
}
_MAX_PREVIEW_PAGES = 8


class PrintDialog(Dialog):
    def __init__(self, parent: QWidget, subjects: PrintChoices, preferences: Preferences, layout: str = "") -> None:
        super().__init__(parent, "Print")
        self.resize(1040, min(900, parent.height() - 40))
        self._subjects, self._preferences = subjects, preferences
        self._preview_pages: list[Page] = []
        self.layouts = list_widget("choices", "Layout", list(LAYOUTS))
        self.layouts.setFixedHeight(len(LAYOUTS) * (self.layouts.sizeHintForRow(0) + 1) + 4)
        layout = layout or preferences.print_layout
        self.layouts.setCurrentRow(list(LAYOUTS).index(layout) if layout in LAYOUTS else 0)
        self.which, self.paper = ComboBox("Which"), ComboBox("Paper", PAPERS)
        self.paper.setCurrentText(preferences.paper if preferences.paper in PAPERS else default_paper())
        self.about, self.status = shrinkable(label("", "muted", font(13))), shrinkable(label("", "muted"))
        # The preview has a PDF printer of its own, so that it shows the chosen paper whatever printers are installed.
        self._preview_printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        self._preview_printer.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        self._preview_printer.setFullPage(True)
        self.preview = QPrintPreviewWidget(self._preview_printer)
        self.preview.paintRequested.connect(self._paint_preview)
        self.preview.fitToWidth()
        for child in self.preview.findChildren(QWidget):
            child.setAccessibleName("Preview")
        self.pdf_button = button("Save as PDF…", self.ask_pdf, tip=key_name("Ctrl+S"))
        self.print_button = button("Print…", self._ask_printer, "primary")
        QShortcut(QKeySequence.StandardKey.Save, self, self.pdf_button.click)
        choices = (self.layouts, self.about, self.which, caption("Paper"), self.paper)
        footer = (self.status, self.print_button, self.pdf_button, button("Close", self.reject))
        side = container(vbox(label("Print", face=font(18, BOLD)), *choices, None, *footer))
        side.setFixedWidth(262)
        self.setLayout(hbox(side, self.preview, gap=16, margins=(16, 14)))
        self.print_button.setDefault(True)
        self.layouts.setFocus()
        self.layouts.currentRowChanged.connect(self._on_layout_changed)
        self.which.currentIndexChanged.connect(self._update_preview)
        self.paper.currentIndexChanged.connect(self._update_preview)
        self._on_layout_changed()

    @property
    def _layout(self) -> str:
        return list(LAYOUTS)[self.layouts.currentRow()]

    def _on_layout_changed(self) -> None:
        choices: dict[str, Iterable[str]] = {
            "Encounter sheet": ("Current state", "Blank"),
            "Rules reference": self._subjects.rulesets,
            "Player handout": (),
        }
        previous_choice = self.which.currentText()
        with QSignalBlocker(self.which):
            self.which.clear()
            self.which.addItems(list(choices.get(self._layout, self._subjects.selections)))
            self.which.setCurrentText(previous_choice)
        self.which.setVisible(self.which.count() > 0)
        self.about.setText(LAYOUTS[self._layout])
        self._update_preview()

    def _make_printout(self) -> printouts.Printout:
        scene, choice, preferences = self._subjects.scene, self.which.currentText(), self._preferences
        match self._layout:
            case "Encounter sheet":
                return printouts.encounter_sheet(scene, blank=choice == "Blank")
            case "Rules reference":
                return printouts.rules_reference(scene.campaign, self._subjects.rulesets[choice])
            case "Player handout":
                return printouts.handout(scene, Disclosure(preferences.enemy_health, preferences.enemy_defences))
        make = printouts.cards if self._layout == "Cards" else printouts.statblocks
        return make(scene.campaign, self._subjects.selections.get(choice) or printouts.select_combatants(scene, ()))

    def _pages(self) -> Iterator[Page]:
        return self.printout.pages(page_size(self.paper.currentText()))

    def _update_preview(self) -> None:
        """Lay out only the first few pages, so that the preview is quick however long the printout is."""
        self.printout = self._make_printout()
        pages, has_content, pause = [], self.printout.block_count > 0, paint_now_and_then()
        for page in islice(self._pages(), _MAX_PREVIEW_PAGES + 1):
            pages.append(page)
            pause()
        self._preview_pages = pages[:_MAX_PREVIEW_PAGES]
        is_cut = len(pages) > _MAX_PREVIEW_PAGES
        length = f"The first {_MAX_PREVIEW_PAGES} pages are shown." if is_cut else pluralize(len(pages), "page")
        self.status.setText(length if has_content else "There is nobody to print. Add a combatant, or a statblock.")
        self.pdf_button.setEnabled(has_content)
        self.print_button.setEnabled(has_content)
        self._preview_printer.setPageLayout(page_layout(self.paper.currentText()))
        self.preview.updatePreview()

    def _paint_preview(self, printer: QPrinter) -> None:
        list(paint(printer, self.printout.title, self._preview_pages))  # it paints as it is iterated

    def ask_pdf(self) -> None:
        last_folder = Path(self._preferences.pdf_folder)
        folder = last_folder if last_folder.is_absolute() and is_folder(last_folder) else Path.home()
        start = free_path(folder, f"{self._layout} – {self.printout.title}", ".pdf")
        choose_file(self, "Save as PDF", start, "PDF (*.pdf)", self.save_pdf)

    def save_pdf(self, path: Path, pages: Iterable[Page] | None = None) -> None:
        pages = self._pages() if pages is None else pages
        steps = write_pdf(path, self.paper.currentText(), self.printout.title, pages)
        if self._run_output("Writing the PDF…", steps, f"Saved {path.name[:60]} in {path.parent.name[:30]}"):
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
            self._run_output("Printing…", _print_pages(printer, self.printout.title, pages), "Sent to the printer")
        elif _is_for_macos_preview(path):
            steps = write_pdf(path, self.paper.currentText(), self.printout.title, pages)
            self._run_output("Writing the PDF…", steps, "Sent to Preview", at_once=True)
        else:  # Qt's own printing would damage an existing file if it failed or was cancelled
            self.save_pdf(path, pages)

    def _run_output(self, busy_text: str, steps: Iterator[int], done_text: str, at_once: bool = False) -> bool:
        """Run the steps and say how it went. With `at_once`, no event is handled until the last step is done."""
        try:
            if at_once:
                list(steps)
            finished = at_once or run_with_progress(self, busy_text, steps, self.printout.block_count)
        except (PrintError, StorageError) as error:
            self.status.setText("Nothing was printed")
            show_message_box(self, str(error))
            return False
        self.status.setText(done_text if finished else "Cancelled")
        self._preferences.paper, self._preferences.print_layout = self.paper.currentText(), self._layout
        return finished


def _pdf_path(printer: QPrinter) -> Path | None:
    """Return the PDF file that was chosen, if any. Windows gives a port such as `FILE:`, which is for its driver."""
    path = Path(printer.outputFileName())
    return path if printer.outputFormat() == QPrinter.OutputFormat.PdfFormat and path.is_absolute() else None


def _is_for_macos_preview(path: Path) -> bool:
    """Return whether this is the temporary file of "Open in Preview". Qt opens it when events are next handled."""
    return sys.platform == "darwin" and resolved(path).is_relative_to(resolved(Path(QDir.tempPath())))


def _print_pages(printer: QPrinter, title: str, pages: Iterable[Page]) -> Iterator[int]:
    printer.setFullPage(True)
    steps = paint(printer, title, pages)
    try:
        for done in steps:  # noqa: UP028 - `yield from` would end the job before it is aborted
            yield done
    except GeneratorExit:
        printer.abort()
        raise
    if printer.printerState() == QPrinter.PrinterState.Error:
        raise PrintError(f"{printer.printerName()} reported a fault. See its queue for the cause.")
