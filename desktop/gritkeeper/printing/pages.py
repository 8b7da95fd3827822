"""Paints pages of rich text on a printer or into a PDF. Each is made as it is needed, and then let go."""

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
    """The message names the cause."""


class Piece(NamedTuple):
    document: QTextDocument
    at: QPointF
    part: int = 0  # of a document that has pages of its own


@dataclass
class Page:
    number: int
    size: QSizeF
    pieces: list[Piece] = field(default_factory=list)
    lines: list[QLineF] = field(default_factory=list)
    done: int = 0  # how many blocks have been laid out by its end
    has_foot: bool = True


def usual_paper() -> str:
    return "Letter" if QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "A4"


def size_of(paper: str) -> QSizeF:
    return QPageSize(PAPERS[paper]).size(QPageSize.Unit.Inch) * DPI


def page_layout(paper: str) -> QPageLayout:
    layout = QPageLayout(QPageSize(PAPERS[paper]), QPageLayout.Orientation.Portrait, QMarginsF())
    layout.setMode(QPageLayout.Mode.FullPageMode)
    return layout


def _face(pixels: int) -> QFont:
    face = QFont("Inter")
    face.setPixelSize(pixels)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter's contextual punctuation has no Unicode value, so it could not be searched or copied from the PDF.
    face.setFeature(QFont.Tag("calt"), 0)
    return face


def typeset(html: str, width: float, pixels: int) -> QTextDocument:
    document, option = QTextDocument(), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    document.setUndoRedoEnabled(False)
    document.setDefaultTextOption(option)
    document.setDefaultFont(_face(pixels))
    document.setDocumentMargin(1)
    document.setHtml(html)
    document.setTextWidth(width)
    return document


def _draw(painter: QPainter, piece: Piece) -> None:
    context: Any = QAbstractTextDocumentLayout.PaintContext()
    # Not quite black: the preview takes black for "unchanged", and would use the window's text colour.
    context.palette.setColor(QPalette.ColorRole.Text, QColor("#111"))
    painter.save()
    painter.translate(piece.at)
    if (size := piece.document.pageSize()).height() > 0:
        context.clip = QRectF(QPointF(0, piece.part * size.height()), size)
        painter.translate(0, -piece.part * size.height())
        painter.setClipRect(context.clip)
    piece.document.documentLayout().draw(painter, context)
    painter.restore()


def _paint_page(painter: QPainter, page: Page, title: str) -> None:
    for piece in page.pieces:
        _draw(painter, piece)
    painter.setPen(QPen(QColor("#555"), 0.6))
    painter.drawLines(page.lines)
    if page.has_foot:
        painter.setFont(_face(10))
        foot = QRectF(MARGIN, page.size.height() - MARGIN, page.size.width() - 2 * MARGIN, 20)
        bottom = Qt.AlignmentFlag.AlignBottom
        painter.drawText(
            foot, bottom, painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(foot.width()) - 80)
        )
        painter.drawText(foot, bottom | Qt.AlignmentFlag.AlignRight, f"Page {page.number}")


def paint(device: QPagedPaintDevice, title: str, pages: Iterable[Page]) -> Iterator[int]:
    """Yields after each page, so that the caller can show progress, or stop."""
    painter = QPainter()
    if not painter.begin(device):
        raise PrintError("The printer could not be started. Is it on, and connected?")
    try:
        room = device.pageLayout().fullRect(QPageLayout.Unit.Inch).size() * DPI
        for at, page in enumerate(pages):
            if at and not device.newPage():
                raise PrintError(f"The printer stopped before page {page.number}.")
            # Shrinks to fit, should the printer hold other paper than was previewed.
            fit = min(1, room.width() / page.size.width(), room.height() / page.size.height())
            painter.resetTransform()
            painter.scale(fit * device.logicalDpiX() / DPI, fit * device.logicalDpiY() / DPI)
            _paint_page(painter, page, title)
            yield page.done
    finally:
        painter.end()


def write_pdf(path: Path, paper: str, title: str, pages: Iterable[Page]) -> Iterator[int]:
    """Whatever is at the path is replaced only once the last page is written."""
    file = QSaveFile(str(path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        writer = QPdfWriter(file)
        writer.setPageLayout(page_layout(paper))
        writer.setTitle(title)
        writer.setCreator("Gritkeeper")
        yield from paint(writer, title, pages)
        if file.commit():
            return
        if is_name_too_long(path.with_name(f"{path.name}.XXXXXX")):  # Qt names its draft so, and gives no cause
            raise PrintError(f"Could not write {path}: its name is too long.")
        raise PrintError(f"Could not write all of {path}. Is the disk full?")
    raise PrintError(f"Could not write {path}: {file.errorString()}.")


def picture(html: str, pixels: int) -> QImage:
    """At twice the size, to stay sharp wherever it is pasted."""
    document, edge = typeset(html, 420, pixels), 14
    image = QImage(((document.size() + QSizeF(2 * edge, 2 * edge)) * 2).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(2, 2)
        _draw(painter, Piece(document, QPointF(edge, edge)))
    return image
