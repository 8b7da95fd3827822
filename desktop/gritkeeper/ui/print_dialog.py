"""The preview of statblocks, from which they go to a printer or a PDF."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLocale, QMarginsF, Qt
from PySide6.QtGui import QPageLayout, QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.conditions import counted
from gritkeeper.printing.pages import Pages, PrintError
from gritkeeper.printing.statblock import combatant, stored
from gritkeeper.ui.choosing import choose_file
from gritkeeper.ui.progress import work
from gritkeeper.ui.widgets import across, button, down, label, tell

_PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter}
_MOST_PREVIEWED = 30


class Printable(NamedTuple):
    title: str
    selected: Sequence[int]
    everyone: Sequence[int]
    statblock: Callable[[int], str]


def of_scene(scene: Scene, selected: Sequence[int]) -> Printable:
    return Printable(
        f"{scene.campaign.name} · {scene.fight.heading.name}", selected, scene.fight.lineup, partial(combatant, scene)
    )


def of_bestiary(campaign: Campaign, selected: Sequence[int], listed: Sequence[int]) -> Printable:
    return Printable(campaign.name, selected, listed, lambda key: stored(campaign, campaign.statblocks.get(key)))


def print_statblocks(parent: QWidget, printable: Printable) -> None:
    dialog = PrintDialog(parent, printable)
    dialog.open()
    dialog.lay_out()


class PrintDialog(QDialog):
    def __init__(self, parent: QWidget, printable: Printable) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Print statblocks")
        self.resize(900, min(820, parent.height() - 40))
        self._printable = printable
        _, selected, everyone, _ = printable
        self._choices = {f"Selected ({len(selected)})": selected} if selected else {}
        self._choices[f"Everyone ({len(everyone)})"] = everyone
        self.whom, self.paper = QComboBox(), QComboBox()
        self.whom.addItems(list(self._choices))
        self.whom.setAccessibleName("Whose statblocks")
        self.paper.addItems(list(_PAPERS))
        self.paper.setAccessibleName("Paper")
        self.paper.setCurrentIndex(QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem)
        self.pages = Pages("", self._page_layout())
        self.status = label("", "muted")
        # The preview's own, so that it shows the chosen paper whatever printers there are.
        self._sheet = QPrinter(QPrinter.PrinterMode.HighResolution)
        self._sheet.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        self.preview = QPrintPreviewWidget(self._sheet)
        self.preview.paintRequested.connect(self._paint_preview)
        self.preview.fitToWidth()
        self._outputs = [button("Save as PDF…", self.ask_pdf), button("Print…", self._ask_printer, "primary")]
        controls = across(self.whom, self.paper, self.status, None, button("Close", self.reject), *self._outputs)
        self.setLayout(down(controls, self.preview, margins=(14, 12)))
        self._outputs[1].setDefault(True)
        self.whom.currentIndexChanged.connect(self.lay_out)
        self.paper.currentIndexChanged.connect(self.lay_out)

    def _page_layout(self) -> QPageLayout:
        paper, margins = QPageSize(_PAPERS[self.paper.currentText()]), QMarginsF(16, 16, 16, 12)
        return QPageLayout(paper, QPageLayout.Orientation.Portrait, margins, QPageLayout.Unit.Millimeter)

    def lay_out(self) -> None:
        chosen = self._choices[self.whom.currentText()]
        pages = Pages(self._printable.title, self._page_layout())

        def adding() -> Iterator[int]:
            for done, who in enumerate(chosen, 1):
                pages.add(self._printable.statblock(who))
                yield done

        finished = self._work("Laying out…", adding(), len(chosen))
        self.pages = pages if finished else Pages("", pages.layout)
        cut = f"; the first {_MOST_PREVIEWED} are shown" * (len(pages) > _MOST_PREVIEWED)
        self.status.setText(counted(len(pages), "page") + cut if finished else "Cancelled")
        for output in self._outputs:
            output.setEnabled(finished)
        self._sheet.setPageLayout(pages.layout)
        self.preview.updatePreview()

    def _paint_preview(self, printer: QPrinter) -> None:
        for _ in self.pages.paint(printer, range(min(len(self.pages), _MOST_PREVIEWED))):
            pass

    def ask_pdf(self) -> None:
        choose_file(self, "Save as PDF", Path.home() / "Statblocks.pdf", "PDF (*.pdf)", self.save_pdf)

    def save_pdf(self, path: Path) -> None:
        if self._work("Writing the PDF…", self.pages.write_pdf(path), len(self.pages)):
            self.status.setText(f"Saved {path.name[:40]}")

    def _ask_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageLayout(self.pages.layout)
        dialog = QPrintDialog(printer, self)
        dialog.setMinMax(1, len(self.pages))
        if dialog.exec():
            self.send_to(printer)
        dialog.deleteLater()

    def send_to(self, printer: QPrinter) -> None:
        ranges = printer.pageRanges()
        numbers = [number for number in range(len(self.pages)) if ranges.isEmpty() or ranges.contains(number + 1)]
        if self._work("Printing…", self.pages.paint(printer, numbers), len(numbers), printer):
            self.status.setText("Sent to the printer")

    def _work(self, doing: str, steps: Iterator[int], count: int, printer: QPrinter | None = None) -> bool:
        def aborting() -> Iterator[int]:
            try:
                for done in steps:  # noqa: UP028 - `yield from` would end the job before it is aborted
                    yield done
            except GeneratorExit:
                if printer:
                    printer.abort()
                raise

        try:
            return work(self, doing, aborting() if printer else steps, count)
        except PrintError as error:
            tell(self, str(error))
            return False
