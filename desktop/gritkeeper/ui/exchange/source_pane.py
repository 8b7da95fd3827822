"""The part of the import's preview that shows a row's source, with what was understood marked. The GM can edit it."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTextCharFormat, QTextCursor, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from gritkeeper.exchange.importer.source_marks import Mark
from gritkeeper.exchange.importer.source_text import MAX_EDITABLE
from gritkeeper.ui.exchange.preview_rows import RowGroup
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import ElidedLabel, caption, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import COLOUR, font, metrics
from gritkeeper.ui.widgets.timers import single_shot

HEADER_HEIGHT = 28
_LOAD_CHARACTERS = 20_000  # at a time, so that a long source does not stall the window
_MAX_MARKS_IN_VIEW = 600
_START, _END = attrgetter("start"), attrgetter("end")


def _mark_format(is_understood: bool) -> QTextCharFormat:
    """What was not read is in reverse, so that it stands out to a GM who cannot tell red from green."""
    style, styles = QTextCharFormat(), QTextCharFormat.UnderlineStyle
    style.setBackground(COLOUR["boon_chip" if is_understood else "harm"])
    style.setForeground(COLOUR["text" if is_understood else "ground"])
    style.setUnderlineColor(COLOUR["health" if is_understood else "ground"])
    style.setUnderlineStyle(styles.SingleUnderline if is_understood else styles.WaveUnderline)
    return style


class _LegendItem(QWidget):
    """Shows its own words with the mark that they name."""

    def __init__(self, text: str, is_understood: bool) -> None:
        super().__init__()
        self._text, self._is_understood = text, is_understood
        self.setAccessibleName(f"{text}: {'underlined' if is_understood else 'in reverse'}")
        self.setFixedSize(QSize(metrics(12).horizontalAdvance(text) + 2, metrics(12).height() + 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        layout, span = QTextLayout(self._text, font(12)), QTextLayout.FormatRange()
        span.start, span.length, span.format = 0, len(self._text), _mark_format(self._is_understood)  # type: ignore[attr-defined]
        layout.setFormats([span])
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        with QPainter(self) as painter:
            layout.draw(painter, QPointF(0, 2))


class SourceEditor(QPlainTextEdit):
    """Only the marks that are in view are given to Qt, so there may be any number of them."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Source")
        self.setPlaceholderText("There is no text for this row. You can type or paste a statblock here.")
        self.setFont(font(13))
        self.setTabChangesFocus(True)
        self.setTabStopDistance(28)
        self.marks: Sequence[Mark] = ()
        self._text, self._loaded, self._is_editable, self._is_loading = "", 0, False, False
        self._load_timer = single_shot(self, 0, self._load_more)
        self.textChanged.connect(self._on_text_changed)
        self.verticalScrollBar().valueChanged.connect(self._show_marks)

    def text(self) -> str:
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")  # it keeps no-break spaces

    def load(self, text: str, is_editable: bool) -> None:
        self._text, self._loaded, self._is_editable, self._is_loading = text, 0, is_editable, True
        self.marks = ()
        self.setExtraSelections([])
        self.setUndoRedoEnabled(False)
        self.setReadOnly(True)
        self.clear()
        self._load_more()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _load_more(self) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(self._text[self._loaded : self._loaded + _LOAD_CHARACTERS])
        self._loaded += _LOAD_CHARACTERS
        if self._loaded < len(self._text):
            self._load_timer.start()
            return
        self._load_timer.stop()
        self._text, self._is_loading = "", False
        self.setUndoRedoEnabled(True)
        self.set_editable(self._is_editable)
        self.set_marks(self.marks)

    def set_editable(self, is_editable: bool) -> None:
        self._is_editable = is_editable
        self.setReadOnly(self._is_loading or not is_editable)

    def _on_text_changed(self) -> None:
        if not self._is_loading:
            self.marks = ()  # those that are shown move with the text, until it has been read again
            self.edited.emit()

    def set_marks(self, marks: Sequence[Mark]) -> None:
        """Show the marks. Unless the GM is in the editor, scroll to the first that was not read."""
        self.marks = marks
        self.setExtraSelections([])
        unread = next((mark for mark in marks if not mark.is_understood), None)
        if unread and not (self.hasFocus() or self._is_loading):
            cursor = QTextCursor(self.document())
            cursor.setPosition(unread.start)
            self.setTextCursor(cursor)
            if not self.viewport().rect().adjusted(0, 0, 0, -40).contains(self.cursorRect()):
                self.centerCursor()
        self._show_marks()

    def _show_marks(self) -> None:
        if not self.marks or self._is_loading:
            return
        first = self.cursorForPosition(QPoint(0, 0)).block().position()
        last_block = self.cursorForPosition(self.viewport().rect().bottomRight()).block()
        start = bisect_left(self.marks, first, key=_END)
        end = bisect_left(self.marks, last_block.position() + last_block.length(), key=_START)
        formats, selections = {kind: _mark_format(kind) for kind in (True, False)}, []
        for mark in self.marks[start : min(end, start + _MAX_MARKS_IN_VIEW)]:
            selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
            cursor.setPosition(mark.start)
            cursor.setPosition(mark.end, QTextCursor.MoveMode.KeepAnchor)
            selection.cursor, selection.format = cursor, formats[mark.is_understood]  # type: ignore[attr-defined]
            selections.append(selection)
        self.setExtraSelections(selections)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_marks()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._show_marks()


class SourcePane(QWidget):
    reverted = Signal()
    whole_text_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.group: RowGroup | None = None
        self.editor, self._location, self._hint = SourceEditor(), ElidedLabel("muted", 12), ElidedLabel("muted", 12)
        self.revert = button("Revert", self.reverted.emit, "small", "Drop your changes to this row")
        self.whole_text = button("Edit all the pasted text", self.whole_text_wanted.emit, "small")
        header = container(hbox(caption("Source"), Stretch(self._location), self.whole_text, self.revert))
        header.setFixedHeight(HEADER_HEIGHT)
        legend = hbox(_LegendItem("understood", True), _LegendItem("not read", False), Stretch(self._hint), gap=10)
        self.setLayout(vbox(header, self.editor, legend, gap=6))
        self.revert.hide()
        self.whole_text.hide()

    def show_group(self, group: RowGroup | None, reloads: bool = False) -> None:
        """Show the group's text. If it is shown already, the editor is left alone unless `reloads`."""
        is_too_long = group is not None and len(group.original.source.text) > MAX_EDITABLE
        has_edits = bool(group and group.mend and group.mend.edits)
        is_editable = group is not None and not (is_too_long or has_edits)
        if group is not self.group or reloads:
            self.group = group
            self.editor.load(group.text if group else "", is_editable)
            self.editor.set_marks(group.marks or () if group else ())
        self.editor.set_editable(is_editable)
        self._location.setText(group.original.location if group else "")
        self.revert.setVisible(group is not None and group.is_rewritten)
        hint = "Type here to mend it." if is_editable else ""
        if is_too_long:
            hint = "This is only the start. It is too long to edit."
        elif has_edits:
            hint = "Edited in the form. Revert to type here."
        self._hint.setText(hint)
        self._hint.setToolTip(tooltip(hint))
