"""The list of search results: commands, and then each group under its heading."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from PySide6.QtCore import QModelIndex, QObject, QPointF, QRect, Qt
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate

from gritkeeper.campaign.journal.dates import how_long_ago, short_date
from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.widgets.item_models import FOCUSED, SELECTED, Index
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import COLOUR, REGULAR, STRONG, caption_font, faded, font, metrics, per_theme

if TYPE_CHECKING:  # the palette's commands need none of this
    from gritkeeper.campaign.search.results import Result
    from gritkeeper.campaign.search.snippets import Snippet

_LINE_HEIGHT, _RESULT_HEIGHT = 32, 46
_KIND_WIDTH, _KEYS_WIDTH = 130, 165
_PAGE_ROWS = 6
_TITLE_FONTS = {False: (14, STRONG), True: (13, REGULAR)}  # by whether it is a log line
_MIN_WIDTH_FOR_AGE = 520  # a narrower list has room only for the date


class PaletteEntry(NamedTuple):
    name: str
    kind: str
    keys: str
    run: Callable[[], object]
    keywords: str = ""  # other words that it is found by


class Heading(NamedTuple):
    title: str
    total: str


class ShowMore(NamedTuple):
    text: str
    run: Callable[[], object]


Row = Union[PaletteEntry, Heading, ShowMore, "Result"]


def _note(result: "Result", with_age: bool = True) -> str:
    if not result.date:
        return result.game
    today = date.today()
    return join_nonempty(" · ", short_date(result.date, today), how_long_ago(result.date, today) if with_age else "")


def _row_text(row: Row) -> str:
    if isinstance(row, PaletteEntry):
        return join_nonempty("\n", row.name, row.kind, row.keys)
    if isinstance(row, Heading):
        return f"{row.title}: {row.total}"
    if isinstance(row, ShowMore):
        return row.text
    return join_nonempty("\n", row.title.text, row.detail.text, _note(row))


@per_theme
def _mark_format() -> QTextCharFormat:
    marked = QTextCharFormat()
    marked.setForeground(COLOUR["guard"])
    marked.setBackground(faded("guard_fill", 0.18))
    marked.setFontWeight(STRONG)
    return marked


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _draw_snippet(
    painter: QPainter, x: int, middle: int, right: int, snippet: "Snippet", colour: str, size: int, weight: QFont.Weight
) -> None:
    """Draw it as one run of text, so that a mark does not reorder Hebrew or break the joins of Arabic."""
    if not snippet.marks:
        draw_text(painter, x, middle, right, snippet.text, colour, size, weight)
        return
    room = right - x - sum(map(len, snippet.marks)) * (weight == REGULAR) // 2  # marked letters are a little wider
    text, formats = metrics(size, weight).elidedText(snippet.text, Qt.TextElideMode.ElideRight, room), []
    for mark in snippet.marks:
        marked: Any = QTextLayout.FormatRange()  # the stubs of PySide6 6.9 leave out its fields
        marked.start, marked.length = _utf16_length(text[: mark.start]), _utf16_length(text[mark.start : mark.stop])
        marked.format = _mark_format()
        formats.append(marked)
    layout, option = QTextLayout(text, font(size, weight)), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    painter.setPen(COLOUR[colour])
    layout.draw(painter, QPointF(x, round(middle + 0.36 * size - line.ascent())))


def _draw_heading(painter: QPainter, rect: QRect, heading: Heading) -> None:
    painter.setFont(caption_font())
    painter.setPen(COLOUR["muted"])
    text = f"{heading.title}  ·  {heading.total}"
    painter.drawText(rect.adjusted(0, 0, 0, -4), Qt.AlignmentFlag.AlignBottom, text)


def _draw_command(painter: QPainter, rect: QRect, entry: PaletteEntry) -> None:
    middle, keys_x = rect.center().y(), rect.right() - _KEYS_WIDTH
    draw_text(painter, rect.left(), middle, keys_x - _KIND_WIDTH - 12, entry.name)
    draw_text(painter, keys_x - _KIND_WIDTH, middle, keys_x - 12, entry.kind, "muted")
    draw_text(painter, keys_x, middle, rect.right(), entry.keys, "guard")


def _draw_result(painter: QPainter, rect: QRect, result: "Result") -> None:
    top, note = rect.center().y() - 8, _note(result, with_age=rect.width() >= _MIN_WIDTH_FOR_AGE)
    note_x = rect.right() - min(text_width(note, size=12), rect.width() * 2 // 5)
    draw_text(painter, note_x, top + 18 if result.is_log_line else top, rect.right(), note, "muted", size=12)
    title_right, detail_right = (rect.right(), note_x - 8) if result.is_log_line else (note_x - 8, rect.right())
    _draw_snippet(painter, rect.left(), top, title_right, result.title, "text", *_TITLE_FONTS[result.is_log_line])
    _draw_snippet(painter, rect.left(), top + 18, detail_right, result.detail, "muted", 12, REGULAR)


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: ItemTableModel[Row], parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        row, rect = self._model.items[index.row()], option.rect.adjusted(10, 0, -10, 0)
        if option.state & SELECTED:
            painter.fillRect(option.rect, COLOUR["panel"])  # over the square highlight that the view has drawn
            painter.setRenderHint(ANTIALIASING)
            outline = pen("armor") if option.state & FOCUSED else None
            draw_box(painter, option.rect.adjusted(0, 1, 0, -1), COLOUR["selected"], radius=7, outline=outline)
        if isinstance(row, PaletteEntry):
            _draw_command(painter, rect, row)
        elif isinstance(row, Heading):
            _draw_heading(painter, rect, row)
        elif isinstance(row, ShowMore):
            draw_text(painter, rect.left(), rect.center().y(), rect.right(), row.text, "armor", size=13)
        else:
            _draw_result(painter, rect, row)


class _Model(ItemTableModel[Row]):
    def flags(self, index: Index) -> Qt.ItemFlag:
        is_heading = index.isValid() and isinstance(self.items[index.row()], Heading)
        return Qt.ItemFlag.NoItemFlags if is_heading else super().flags(index)


class ResultList(TextTable[Row]):
    def __init__(self, name: str) -> None:
        super().__init__(_Model([name], lambda row: [_row_text(row)]), name, row_height=_LINE_HEIGHT)
        self.setObjectName("cards")
        self.horizontalHeader().hide()
        self.setItemDelegate(_Delegate(self.rows, self))

    def show_rows(self, rows: Sequence[Row], selected: int | None) -> None:
        """Select that row, or the next that can be selected, and keep the scroll position. None goes to the top."""
        scroll = 0 if selected is None else self.verticalScrollBar().value()
        self.rows.fill(rows)
        for number, row in enumerate(rows):
            is_one_line = isinstance(row, PaletteEntry | Heading | ShowMore)
            self.setRowHeight(number, _LINE_HEIGHT if is_one_line else _RESULT_HEIGHT)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scroll)
        self.select([self._selectable(selected or 0)] if rows else [])

    def _selectable(self, number: int) -> int:
        number = max(0, min(number, len(self.rows.items) - 1))
        return number + 1 if isinstance(self.rows.items[number], Heading) else number

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Qt's own Page Up and Page Down do nothing if they land on a heading."""
        actions = QAbstractItemView.CursorAction
        distance = {actions.MovePageUp: -_PAGE_ROWS, actions.MovePageDown: _PAGE_ROWS}.get(action)
        if distance and self.rows.items:
            return self.rows.index(self._selectable(self.currentIndex().row() + distance), 0)
        return super().moveCursor(action, modifiers)

    def currentChanged(self, current: Index, previous: Index) -> None:
        if current.row() > 0 and isinstance(self.rows.items[current.row() - 1], Heading):
            self.scrollTo(self.rows.index(current.row() - 1, 0))
        super().currentChanged(current, previous)
