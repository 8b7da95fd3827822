"""Paints pages of rich text on a printer or into a PDF. Each is painted as it comes, and is not kept."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QIODevice, QLineF, QLocale, QMarginsF, QPointF, QRectF, QSaveFile, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QPen,
    QTextDocument,
    QTextOption,
)

from gritkeeper.storage.paths import is_name_too_long

# Layout is in 96ths of an inch on every device, so that the preview, the PDF and the printer agree.
DPI = 96
MARGIN = 48
PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter}


class PrintError(Exception):
    """Printing or writing a PDF failed. The message tells the GM why."""


class PlacedText(NamedTuple):
    document: QTextDocument
    position: QPointF
    part: int = 0  # which page of the document to show, if it has been paginated
    clip: QRectF | None = None  # or else the part of it to show, if that is not all


@dataclass
class Page:
    number: int
    size: QSizeF
    texts: list[PlacedText] = field(default_factory=list)
    lines: list[QLineF] = field(default_factory=list)
    blocks_done: int = 0  # how many blocks are laid out by the end of this page
    blocks_begun: int = 0  # one more than that, if a block in columns runs on to the next page
    has_footer: bool = True
    running_head: str = ""
    footer_title: str = ""  # in place of the printout's title
    last_number: int = 0  # of the printout's last page, if that is known


def default_paper() -> str:
    return "Letter" if QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "A4"


def page_size(paper: str) -> QSizeF:
    return QPageSize(PAPERS[paper]).size(QPageSize.Unit.Inch) * DPI


def page_layout(paper: str) -> QPageLayout:
    layout = QPageLayout(QPageSize(PAPERS[paper]), QPageLayout.Orientation.Portrait, QMarginsF())
    layout.setMode(QPageLayout.Mode.FullPageMode)
    return layout


def _font(font_size: int) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(font_size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter's contextual punctuation has no Unicode value, so it could not be searched or copied from the PDF.
    font.setFeature(QFont.Tag("calt"), 0)
    return font


def typeset(html: str, width: float, font_size: int) -> QTextDocument:
    document, option = QTextDocument(), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    document.setUndoRedoEnabled(False)
    document.setDefaultTextOption(option)
    document.setDefaultFont(_font(font_size))
    document.setDocumentMargin(1)
    document.setHtml(html)
    document.setTextWidth(width)
    return document


def _draw(painter: QPainter, text: PlacedText) -> None:
    context: Any = QAbstractTextDocumentLayout.PaintContext()
    # Not quite black: the preview takes black for "unchanged", and would use the window's text colour.
    context.palette.setColor(QPalette.ColorRole.Text, QColor("#111"))
    painter.save()
    painter.translate(text.position)
    if (size := text.document.pageSize()).height() > 0:
        context.clip = QRectF(QPointF(0, text.part * size.height()), size)
        painter.translate(0, -text.part * size.height())
        painter.setClipRect(context.clip)
    elif text.clip:
        context.clip = text.clip.adjusted(0, 1.5, 0, -1.5)  # Qt draws the whole of any paragraph that this touches
        painter.translate(0, -text.clip.top())
        painter.setClipRect(text.clip)
    text.document.documentLayout().draw(painter, context)
    painter.restore()


def _paint_page(painter: QPainter, page: Page, title: str) -> None:
    for text in page.texts:
        _draw(painter, text)
    painter.setPen(QPen(QColor("#555"), 0.6))
    painter.drawLines(page.lines)
    if page.has_footer:
        painter.setFont(_font(10))
        footer = QRectF(MARGIN, page.size.height() - MARGIN, page.size.width() - 2 * MARGIN, 20)
        bottom = Qt.AlignmentFlag.AlignBottom
        title = page.footer_title or title
        short_title = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(footer.width()) - 110)
        number = f"Page {page.number} of {page.last_number}" if page.last_number else f"Page {page.number}"
        painter.drawText(footer, bottom, short_title)
        painter.drawText(footer, bottom | Qt.AlignmentFlag.AlignRight, number)
    if page.running_head:
        painter.setFont(_font(10))
        head = QRectF(MARGIN, MARGIN - 24, page.size.width() - 2 * MARGIN, 20)
        shown = painter.fontMetrics().elidedText(page.running_head, Qt.TextElideMode.ElideRight, int(head.width()))
        painter.drawText(head, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight, shown)


def paint(device: QPagedPaintDevice, title: str, pages: Iterable[Page]) -> Iterator[int]:
    """Paint the pages. Yield the number of blocks done after each, so that the caller can show progress, or stop."""
    painter = QPainter()
    if not painter.begin(device):
        raise PrintError("The printer could not be started. Is it on, and connected?")
    try:
        paper_size = device.pageLayout().fullRect(QPageLayout.Unit.Inch).size() * DPI
        for index, page in enumerate(pages):
            if index > 0 and not device.newPage():
                raise PrintError(f"The printer stopped before page {page.number}.")
            # Shrink to fit, in case the printer holds smaller paper than the preview showed.
            scale = min(1, paper_size.width() / page.size.width(), paper_size.height() / page.size.height())
            painter.resetTransform()
            painter.scale(scale * device.logicalDpiX() / DPI, scale * device.logicalDpiY() / DPI)
            _paint_page(painter, page, title)
            yield page.blocks_done
    finally:
        painter.end()


def write_pdf(path: Path, paper: str, title: str, pages: Iterable[Page]) -> Iterator[int]:
    """Write the pages, yielding as `paint` does. A file at the path is replaced only once the last is written."""
    file = QSaveFile(str(path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        writer = QPdfWriter(file)
        writer.setPageLayout(page_layout(paper))
        writer.setTitle(title)
        writer.setCreator("Gritkeeper")
        yield from paint(writer, title, pages)
        if file.commit():
            return
        if is_name_too_long(path.with_name(f"{path.name}.XXXXXX")):  # Qt's temporary file; it gives no cause
            raise PrintError(f"Could not write {path}: its name is too long.")
        raise PrintError(f"Could not write all of {path}. Is the disk full?")
    raise PrintError(f"Could not write {path}: {file.errorString()}.")


def html_to_image(html: str, font_size: int) -> QImage:
    """Return the HTML as an image, at twice the size so that it stays sharp wherever it is pasted."""
    document, margin = typeset(html, 420, font_size), 14
    image = QImage(((document.size() + QSizeF(2 * margin, 2 * margin)) * 2).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(2, 2)
        _draw(painter, PlacedText(document, QPointF(margin, margin)))
    return image
