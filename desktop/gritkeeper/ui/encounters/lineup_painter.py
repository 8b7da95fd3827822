"""Paints the rows of the lineup. Each has its cells on one line, and under them the creature's stats."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QTableView, QWidget

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.statblock import gauge_texts
from gritkeeper.domain.views.ability_text import attack_title, describe_result
from gritkeeper.ui.board.avatar import Avatar, PortraitReader, draw_avatar
from gritkeeper.ui.widgets.item_models import FOCUSED, SELECTED, Index
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_phrase, draw_text, pen
from gritkeeper.ui.widgets.theme import COLOUR, REGULAR, STRONG

ROW_HEIGHT = 50
_CELL_HEIGHT, _INDENT, _AVATAR_SIDE, _BOX_SIDE, _MAX_ATTACKS = 28, 12, 30, 16, 3


class RowLook(NamedTuple):
    avatar: Avatar
    note: str  # after the name
    stats: Phrase
    is_hidden: bool


def stat_phrase(ruleset: AnyRuleset, profile: Profile, target: AnyTarget) -> Phrase:
    """Return the gauges in the order that a hit meets them, and then the first attacks."""
    spans = []
    for gauge, text in gauge_texts(ruleset, target):
        spans += [Span(gauge.label, gauge.layer), Span(f"{text.removeprefix(gauge.label)}   ")]
    attacks = (join_nonempty(" ", attack_title(each), describe_result(each)) for each in profile.attacks[:_MAX_ATTACKS])
    more = len(profile.attacks) - _MAX_ATTACKS
    return (*spans, Span(join_nonempty(" · ", *attacks, f"{more} more" if more > 0 else ""), "muted"))


def _cell_rect(rect: QRect) -> QRect:
    return QRect(rect.left() + 2, rect.top() + 2, rect.width() - 4, _CELL_HEIGHT)


def _draw_check_box(painter: QPainter, left: int, middle: int, is_checked: bool) -> None:
    box = QRect(left, middle - _BOX_SIDE // 2, _BOX_SIDE, _BOX_SIDE)
    draw_box(painter, box, COLOUR["guard_fill"] if is_checked else None, 4, None if is_checked else pen("faint"))
    if is_checked:
        draw_text(painter, left + 3, middle, box.right() + 4, "✓", "ink", 12, STRONG)


class LineupDelegate(QStyledItemDelegate):
    def __init__(
        self, view: QTableView, name_column: int, look_of: Callable[[int], RowLook], read_portrait: PortraitReader
    ) -> None:
        super().__init__(view)
        self._view, self._name_column, self._look_of, self._read_portrait = view, name_column, look_of, read_portrait

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        rect, look = option.rect, self._look_of(index.row())
        cell, name_left = _cell_rect(rect), self._view.columnViewportPosition(self._name_column) + _AVATAR_SIDE + 16
        left, middle, text = rect.left() + _INDENT, cell.center().y() + 1, index.data()
        painter.save()
        painter.setClipRect(rect)
        painter.fillRect(rect, COLOUR["selected" if option.state & SELECTED else "ground"])
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), COLOUR["line"])
        painter.setRenderHint(ANTIALIASING)
        if (checked := index.data(Qt.ItemDataRole.CheckStateRole)) is not None:
            _draw_check_box(painter, left, middle, Qt.CheckState(checked) == Qt.CheckState.Checked)
        elif index.column() == self._name_column:
            avatar = QRect(rect.left() + 5, rect.center().y() - _AVATAR_SIDE // 2, _AVATAR_SIDE, _AVATAR_SIDE)
            draw_avatar(painter, avatar, look.avatar, self._read_portrait)
            end = draw_text(painter, name_left, middle, cell.right(), text, weight=STRONG, italic=look.is_hidden)
            if cell.right() - end > 44:
                draw_text(painter, end + 7, middle, cell.right(), look.note, "muted", 12)
            cell.setLeft(name_left - 5)
        else:
            is_default = index.data(Qt.ItemDataRole.ForegroundRole) != COLOUR["text"]
            colour, weight = ("faint", REGULAR) if is_default else ("text", STRONG)
            draw_text(painter, left, middle, cell.right(), text, colour, 13, weight)
        # Each cell paints its own part of the line of stats, which runs under them all.
        draw_phrase(painter, name_left, rect.bottom() - 12, self._view.viewport().width() - 8, look.stats, 12)
        if option.state & FOCUSED:
            draw_box(painter, cell.adjusted(0, 1, 0, -1), None, 6, pen("armor", 1.5))
        painter.restore()

    def updateEditorGeometry(self, editor: QWidget, option: ViewItemOption, index: Index) -> None:
        editor.setGeometry(_cell_rect(option.rect))

    def editorEvent(self, event: QEvent, model: QAbstractItemModel, option: ViewItemOption, index: Index) -> bool:
        """A click anywhere in the cell of a check box toggles it."""
        if not (isinstance(event, QMouseEvent) and Qt.ItemFlag.ItemIsUserCheckable in index.flags()):
            return super().editorEvent(event, model, option, index)
        if event.type() == QEvent.Type.MouseButtonRelease and event.button() == Qt.MouseButton.LeftButton:
            model.setData(index, None, Qt.ItemDataRole.CheckStateRole)
            return True
        return event.type() == QEvent.Type.MouseButtonDblClick
