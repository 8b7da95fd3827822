"""The Print dialog, which previews a layout and sends it to a printer or a PDF file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import QDir, QSignalBlocker
from PySide6.QtGui import QKeySequence, QPageRanges, QShortcut
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.files.open import free_path
from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.domain.recap.model import Recap
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.printing.pack.printout import pack_printout
from gritkeeper.printing.pages import PAPERS, Page, PrintError, default_paper, page_layout, page_size, paint, write_pdf
from gritkeeper.printing.recap import recap_printout
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_folder, resolved
from gritkeeper.ui.printing.pack_chooser import PackChooser
from gritkeeper.ui.printing.preview import Preview
from gritkeeper.ui.printing.subjects import PrintChoices, recap_choices
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.tasks.progress import paint_now_and_then, run_with_progress
from gritkeeper.ui.widgets.controls import ComboBox, button, key_name, list_widget
from gritkeeper.ui.widgets.dialogs import Dialog, show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import call_after_painting

PACK = "Game-night pack"
LAYOUTS = {  # each name is also an id, which this file and `actions.py` compare and the preferences store
    "Statblocks": "In full, in two columns.",
    "Cards": "Nine to a page, with cut marks. At 100% they fit poker sleeves.",
    "Encounter sheet": "The turn order, with boxes to tick.",
    "Rules reference": "A game on one page, with its conditions and your house rules.",
    "Player handout": "Who is in the encounter, with boxes, and with no secrets.",
    PACK: "A whole evening in one job: contents, notes, sheets, each statblock once, and the rules.",
    "Recap": "What happened in a fight or a night, in a few sentences and figures.",
}
_EMPTY_PRINTOUT = printouts.Printout("", 0, lambda size: iter(()))
_NOTHING_TO_PRINT = {
    PACK: "Choose tonight's encounters from the list.",
    "Recap": "There is nothing to recap until a fight has been played.",
}


class PrintDialog(Dialog):
    def __init__(self, parent: QWidget, subjects: PrintChoices, preferences: Preferences, layout: str = "") -> None:
        super().__init__(parent, "Print")
        self.resize(min(1240, parent.width() - 40), min(900, parent.height() - 40))
        self._subjects, self._preferences = subjects, preferences
        self.layouts = list_widget("choices", "Layout", list(LAYOUTS))
        self.layouts.setFixedHeight(len(LAYOUTS) * (self.layouts.sizeHintForRow(0) + 1) + 4)
        opens_on_pack, layout = layout == PACK, layout or preferences.print_layout
        self.layouts.setCurrentRow(list(LAYOUTS).index(layout) if layout in LAYOUTS else 0)
        self.which, self.paper = ComboBox("Which"), ComboBox("Paper", PAPERS)
        self.paper.setCurrentText(preferences.paper if preferences.paper in PAPERS else default_paper())
        self.about, self.status = shrinkable(label("", "muted", font(13))), shrinkable(label("", "muted"))
        self.preview = Preview()
        self.chooser = PackChooser(subjects.campaign, preferences, subjects.scene.id)
        self.chooser.setFixedWidth(300)
        self.pdf_button = button("Save as PDF…", self.ask_pdf, tip=key_name("Ctrl+S"))
        self.print_button = button("Print…", self._ask_printer, "primary")
        QShortcut(QKeySequence.StandardKey.Save, self, self.pdf_button.click)
        choices = (self.layouts, self.about, self.which, caption("Paper"), self.paper)
        side = container(vbox(label("Print", face=font(18, BOLD)), *choices, None))
        side.setFixedWidth(250)
        footer = hbox(Stretch(self.status), button("Close", self.reject), self.pdf_button, self.print_button)
        body = hbox(side, self.chooser, Stretch(self.preview), gap=16)
        self.setLayout(vbox(Stretch(body), footer, gap=10, margins=(16, 14)))
        self.print_button.setDefault(True)
        self.layouts.currentRowChanged.connect(self._on_layout_changed)
        self.which.currentIndexChanged.connect(self._update_preview)
        self.paper.currentIndexChanged.connect(self._update_preview)
        self.chooser.changed.connect(self._update_preview)
        self.preview.status_changed.connect(self._show_preview_status)
        self.finished.connect(self.preview.stop)
        self._on_layout_changed()
        first_widget = self.chooser.search if opens_on_pack else self.layouts
        first_widget.setFocus()

    @property
    def _layout(self) -> str:
        return list(LAYOUTS)[self.layouts.currentRow()]

    def _on_layout_changed(self) -> None:
        choices: dict[str, Iterable[str]] = {
            "Encounter sheet": ("Current state", "Blank"),
            "Rules reference": self._subjects.rulesets,
            "Player handout": (),
            PACK: ("Current state", "Blank"),
            "Recap": self._recaps if self._layout == "Recap" else (),
        }
        previous_choice = self.which.currentText()
        with QSignalBlocker(self.which):
            self.which.clear()
            self.which.addItems(list(choices.get(self._layout, self._subjects.selections)))
            self.which.setCurrentText(previous_choice)
        self.which.setVisible(self.which.count() > 0)
        if self._layout == PACK:
            self.chooser.load()
        self.chooser.setVisible(self._layout == PACK)
        self.about.setText(LAYOUTS[self._layout])
        self._update_preview()
        call_after_painting(self, self.preview.scroll_to_top)  # Qt centres the page when the preview's width changes

    @cached_property
    def _recaps(self) -> dict[str, Callable[[], Recap]]:
        return recap_choices(self._subjects, self._disclosure)

    @property
    def _disclosure(self) -> Disclosure:
        return Disclosure(self._preferences.enemy_health, self._preferences.enemy_defences)

    def _make_printout(self) -> printouts.Printout:
        scene, choice = self._subjects.scene, self.which.currentText()
        match self._layout:
            case "Encounter sheet":
                return printouts.encounter_sheet(scene, blank=choice == "Blank")
            case "Rules reference":
                return printouts.rules_reference(scene.campaign, self._subjects.rulesets[choice])
            case "Player handout":
                return printouts.handout(scene, self._disclosure)
            case "Game-night pack":
                return pack_printout(self._subjects.campaign, self.chooser.choice(choice == "Blank", self._disclosure))
            case "Recap":
                return recap_printout(self._recaps[choice]()) if choice else _EMPTY_PRINTOUT
        make = printouts.cards if self._layout == "Cards" else printouts.statblocks
        return make(scene.campaign, self._subjects.selections.get(choice) or printouts.select_combatants(scene, ()))

    def _pages(self) -> Iterator[Page]:
        return self.printout.pages(page_size(self.paper.currentText()))

    def _update_preview(self) -> None:
        self._outcome = ""  # of printing this printout. A preview that is ready only later must not hide it.
        self.preview.stop()
        try:
            self.printout = self._make_printout()
        except Cancelled:  # a long recap
            self.printout, self._outcome = _EMPTY_PRINTOUT, "Cancelled"
        self.pdf_button.setEnabled(self.printout.block_count > 0)
        self.print_button.setEnabled(self.printout.block_count > 0)
        self.preview.show_printout(self.printout, self.paper.currentText())

    def _show_preview_status(self, text: str) -> None:
        if not self.printout.block_count:
            text = _NOTHING_TO_PRINT.get(self._layout, "There is nobody to print. Add a combatant, or a statblock.")
        self.status.setText(self._outcome or text)

    def _show_outcome(self, text: str) -> None:
        self._outcome = text
        self.status.setText(text)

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
        path = _pdf_path(printer)
        is_at_once = path is not None and _is_for_macos_preview(path)
        pages = _in_ranges(self._pages(), printer.pageRanges(), (lambda: None) if is_at_once else paint_now_and_then())
        if path is None:
            self._run_output("Printing…", _print_pages(printer, self.printout.title, pages), "Sent to the printer")
        elif is_at_once:
            steps = write_pdf(path, self.paper.currentText(), self.printout.title, pages)
            self._run_output("Writing the PDF…", steps, "Sent to Preview", at_once=True)
        else:  # Qt's own printing would damage an existing file if it failed or was cancelled
            self.save_pdf(path, pages)

    def _run_output(self, busy_text: str, steps: Iterator[int], done_text: str, at_once: bool = False) -> bool:
        """Run the steps and say how it went. With `at_once`, no event is handled until the last step is done."""
        try:
            if at_once:
                list(steps)
            phases = {"Counting the pages…": self.preview.remaining_pagination()} if self.printout.paginate else {}
            phases[busy_text] = steps
            total = self.printout.block_count
            finished = at_once or all(run_with_progress(self, text, phase, total) for text, phase in phases.items())
        except (PrintError, StorageError) as error:
            self._show_outcome("Nothing was printed")
            show_message_box(self, str(error))
            return False
        self._show_outcome(done_text if finished else "Cancelled")
        self._preferences.paper, self._preferences.print_layout = self.paper.currentText(), self._layout
        return finished


def _in_ranges(pages: Iterable[Page], ranges: QPageRanges, pause: Callable[[], None]) -> Iterator[Page]:
    """Yield the pages that the printer's dialog asked for. The others must be laid out too, with a pause after each."""
    for page in takewhile(lambda page: ranges.isEmpty() or page.number <= ranges.lastPage(), pages):
        if ranges.isEmpty() or ranges.contains(page.number):
            yield page
        else:
            pause()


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
