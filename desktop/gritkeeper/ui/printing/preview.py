"""The Print dialog's preview, which shows the first pages of a printout."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtPrintSupport import QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QAbstractScrollArea, QScrollBar, QWidget

from gritkeeper.domain.names import pluralize
from gritkeeper.printing.pages import Page, page_layout, page_size, paint
from gritkeeper.printing.printouts import Printout
from gritkeeper.ui.tasks.progress import paint_now_and_then
from gritkeeper.ui.tasks.sliced_job import SlicedJob

_MAX_PAGES, _MAX_PAGINATED_PAGES = 8, 16


class Preview(QPrintPreviewWidget):
    """A printout that must first count its pages does so from the event loop, so the GM can go on choosing."""

    status_changed = Signal(str)

    def __init__(self) -> None:
        # It has a PDF printer of its own, so that it shows the chosen paper whatever printers are installed.
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        printer.setFullPage(True)
        super().__init__(printer)
        self._printer, self._title, self._pages = printer, "", list[Page]()
        self._pagination: Iterator[int] = iter(())
        self._job = SlicedJob(self)
        self._job.failed.connect(self._on_failed)
        self.is_ready = True
        self.paintRequested.connect(self._paint)
        self.fitToWidth()
        for child in self.findChildren(QWidget):
            child.setAccessibleName("Preview")

    def show_printout(self, printout: Printout, paper: str) -> None:
        self.stop()
        steps, self.is_ready = self._lay_out(printout, paper), False
        if printout.paginate and printout.block_count:
            self._pagination = printout.paginate(page_size(paper))
            self.status_changed.emit("Counting the pages…")
            self._job.start(steps)
        else:
            pause = paint_now_and_then()
            for _ in steps:
                pause()

    def scroll_to_top(self) -> None:
        for view in self.findChildren(QAbstractScrollArea):
            view.verticalScrollBar().triggerAction(QScrollBar.SliderAction.SliderToMinimum)

    def stop(self) -> None:
        self._job.stop()
        self._pagination = iter(())

    def remaining_pagination(self) -> Iterator[int]:
        """Take over the counting of the pages. If this is closed early, the preview carries on from there."""
        for done in self._pagination:  # noqa: UP028 - `yield from` would close the pagination too
            yield done

    def _on_failed(self, message: str) -> None:
        self._show_pages([])
        self.status_changed.emit(message)

    def _lay_out(self, printout: Printout, paper: str) -> Iterator[None]:
        """Lay out only the first few pages, so that the preview is quick however long the printout is."""
        for done in self._pagination:
            self.status_changed.emit(f"Counting the pages… {done / printout.block_count:.0%}")
            yield
        pages, limit = [], _MAX_PAGINATED_PAGES if printout.paginate else _MAX_PAGES
        for page in islice(printout.pages(page_size(paper)), limit + 1):
            pages.append(page)
            yield
        self._title = printout.title
        self._printer.setPageLayout(page_layout(paper))
        self._show_pages(pages[:limit])
        if len(pages) <= limit:
            self.status_changed.emit(pluralize(len(pages), "page"))
        else:
            total = f" of {pages[0].last_number:,}" if pages[0].last_number else ""
            self.status_changed.emit(f"The first {limit}{total} pages are shown.")

    def _show_pages(self, pages: list[Page]) -> None:
        self._pages, self.is_ready = pages, True
        self.updatePreview()

    def _paint(self, printer: QPrinter) -> None:
        list(paint(printer, self._title, self._pages))  # it paints as it is iterated
