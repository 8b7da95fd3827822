"""Lays blocks of rich text out on pages, and paints them on a printer or into a PDF."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QIODevice, QRectF, QSaveFile, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPagedPaintDevice,
    QPageLayout,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
    QTextOption,
)

# Layout is in 96ths of an inch on every device, so that the preview, the PDF and the printer agree.
_DPI, _GAP, _FOOT = 96, 30, 24


class PrintError(Exception):
    """The message names the cause."""


class _Piece(NamedTuple):
    document: QTextDocument
    part: int  # which page of its own; 0 for a block that fits one
    top: float


def _face(pixels: int) -> QFont:
    face = QFont("Inter")
    face.setPixelSize(pixels)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter's contextual punctuation has no Unicode value, so it could not be searched or copied from the PDF.
    face.setFeature(QFont.Tag("calt"), 0)
    return face


class Pages:
    def __init__(self, title: str, layout: QPageLayout) -> None:
        self.title, self.layout = title, layout
        self._size = layout.paintRect(QPageLayout.Unit.Inch).size() * _DPI - QSizeF(0, _FOOT)
        self._pages: list[list[_Piece]] = []
        self._free = self._size.height()

    def __len__(self) -> int:
        return len(self._pages)

    def add(self, block: str) -> None:
        """A block that fits a page is never split."""
        document, height = QTextDocument(), self._size.height()
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        document.setDefaultTextOption(option)
        document.setDefaultFont(_face(13))
        document.setDocumentMargin(1)
        document.setHtml(block)
        document.setTextWidth(self._size.width())
        needed = document.size().height()
        if needed > height:
            document.setPageSize(self._size)
            self._pages += [[_Piece(document, part, 0)] for part in range(document.pageCount())]
            self._free = height
            return
        if self._free + needed > height:
            self._pages.append([])
            self._free = 0
        self._pages[-1].append(_Piece(document, 0, self._free))
        self._free += needed + _GAP

    def paint(self, device: QPagedPaintDevice, numbers: Iterable[int] | None = None) -> Iterator[int]:
        """Yields after each page, so that the caller can show progress, or stop."""
        painter = QPainter()
        if not painter.begin(device):
            raise PrintError("The printer could not be started.")
        try:
            room = device.pageLayout().paintRect(QPageLayout.Unit.Inch).size() * _DPI
            # Shrinks to fit, should the printer hold other paper than was previewed.
            fit = min(1, room.width() / self._size.width(), room.height() / (self._size.height() + _FOOT))
            painter.scale(fit * device.logicalDpiX() / _DPI, fit * device.logicalDpiY() / _DPI)
            for done, number in enumerate(range(len(self)) if numbers is None else numbers):
                if done:
                    device.newPage()
                self._paint_page(painter, number)
                yield done + 1
        finally:
            painter.end()

    def _paint_page(self, painter: QPainter, number: int) -> None:
        width, height = self._size.width(), self._size.height()
        context: Any = QAbstractTextDocumentLayout.PaintContext()
        # Not quite black: the preview takes black for "unchanged", and would use the window's text colour.
        context.palette.setColor(QPalette.ColorRole.Text, QColor("#111"))
        for piece in self._pages[number]:
            if piece.top:
                painter.fillRect(QRectF(0, piece.top - _GAP / 2, width, 1.5), QColor("black"))
            context.clip = QRectF(0, piece.part * height, width, height)
            painter.save()
            painter.translate(0, piece.top - piece.part * height)
            painter.setClipRect(context.clip)
            piece.document.documentLayout().draw(painter, context)
            painter.restore()
        painter.setFont(_face(10))
        painter.setPen(QColor("#555"))
        foot, bottom = QRectF(0, height, width, _FOOT), Qt.AlignmentFlag.AlignBottom
        title = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, int(width) - 80)
        painter.drawText(foot, bottom, title)
        painter.drawText(foot, bottom | Qt.AlignmentFlag.AlignRight, f"{number + 1} of {len(self)}")

    def write_pdf(self, path: Path) -> Iterator[int]:
        """Whatever is at the path is replaced only once the last page is written."""
        file = QSaveFile(str(path))
        if file.open(QIODevice.OpenModeFlag.WriteOnly):
            writer = QPdfWriter(file)
            writer.setPageLayout(self.layout)
            writer.setTitle(self.title)
            writer.setCreator("Gritkeeper")
            yield from self.paint(writer)
            if file.commit():
                return
        raise PrintError(f"Could not write {path}: {file.errorString()}.")
