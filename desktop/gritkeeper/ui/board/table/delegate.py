"""Paints the cells of the combatant table. `middle` is always the y of the cell's centre."""

from PySide6.QtCore import QObject, QPoint, QRect, QSize
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QStyledItemDelegate

from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.ui.board.table.gauge_painter import RIGHT_PADDING, paint_gauges
from gritkeeper.ui.board.table.model import CONDITIONS, LAYERS, NAME, CombatantModel
from gritkeeper.ui.board.table.rows import Row
from gritkeeper.ui.widgets.condition_chip import chip_width, draw_condition_chip
from gritkeeper.ui.widgets.item_models import SELECTED, Index
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

MIN_ROW_HEIGHT, MAX_ROW_HEIGHT, ARROW_WIDTH = 38, 56, 16
_LEFT_PADDING, _HALF_MARK_WIDTH, _MIN_CHIP_WIDTH, _CHIP_GAP = 12, 42, 70, 5
_MORE_WIDTH = 26  # kept free for the "+2" that counts the chips that do not fit
_ITALIC_SLANT = 0.2
_DOWN_ARROW, _RIGHT_ARROW = ((-4, -2), (0, 2), (4, -2)), ((-2, -4), (2, 0), (-2, 4))  # (x, y) from the arrow's centre


class CombatantDelegate(QStyledItemDelegate):
    def __init__(self, model: CombatantModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self.row_height = MAX_ROW_HEIGHT

    def sizeHint(self, option: ViewItemOption, index: Index) -> QSize:
        return QSize(60, self.row_height)

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        model, column, rect = self._model, index.column(), option.rect
        key = model.row_keys[index.row()]
        row, preview = model.row_and_preview(key)
        background = "active" if row.active else "ground"
        if preview or option.state & SELECTED:
            background = "target" if preview else "selected"
        painter.fillRect(rect, COLOUR[background])
        painter.save()
        painter.setRenderHint(ANTIALIASING)
        cell = rect.adjusted(_LEFT_PADDING, 0, -RIGHT_PADDING, 0)
        if column in LAYERS:
            if row.gauges:
                paint_gauges(painter, cell, row, preview or row, LAYERS[column], model.headers[column])
        elif column == NAME:
            self._paint_name(painter, cell, key, row)
        elif column == CONDITIONS:
            _paint_chips(painter, cell, row, preview or row)
        elif key not in model.group_keys:  # a member's initiative is shown on its group's row
            middle, colour = cell.center().y(), "guard" if row.active else "muted"
            end = draw_text(painter, cell.left() + 2, middle, rect.right(), row.initiative, colour, size=15)
            if row.acted:
                draw_text(painter, end + 4, middle, rect.right() + 8, "✓", "muted", size=10)
        painter.restore()

    def _paint_name(self, painter: QPainter, cell: QRect, key: int, row: Row) -> None:
        left, middle, right, is_group = cell.left(), cell.center().y(), cell.right() + 8, is_group_key(key)
        if is_group:
            arrow = _DOWN_ARROW if key in self._model.expanded else _RIGHT_ARROW
            painter.setPen(pen("muted", 1.8))
            painter.drawPolyline([QPoint(left + 4 + x, middle + y) for x, y in arrow])
        if is_group or key in self._model.group_keys:
            left += ARROW_WIDTH
        if row.who in self._model.halved:
            right -= _HALF_MARK_WIDTH
            mark = QRect(right + 4, middle - 10, _HALF_MARK_WIDTH - 4, 20)
            draw_box(painter, mark, COLOUR["target"], 5, pen("guard"))
            draw_text(painter, right + 12, middle, right + _HALF_MARK_WIDTH, "half", "guard", size=12, weight=STRONG)
        name_y, subtitle_y, colour = middle - 8, middle + 9, "muted" if row.down or row.absent else "text"
        painter.save()
        if row.hidden:  # shear the name into italics
            painter.setTransform(QTransform(1, 0, -_ITALIC_SLANT, 1, _ITALIC_SLANT * (name_y + 2), 0), combine=True)
        end = draw_text(painter, left, name_y, right, row.name, colour, size=15, weight=STRONG)
        painter.restore()
        if row.down:  # strike the name through
            painter.fillRect(left, name_y, end - left, 1, COLOUR[colour])
        fits = text_width(row.subtitle, size=12) <= right - left
        draw_text(painter, left, subtitle_y, right, row.subtitle if fits else row.short_subtitle, "muted", size=12)


def _paint_chips(painter: QPainter, cell: QRect, row: Row, after: Row) -> None:
    x, middle = cell.left(), cell.center().y()
    chips = sorted(after.chips, key=lambda chip: chip in row.chips)  # those that the pending action adds come first
    for index, (text, look) in enumerate(chips):
        remaining = len(chips) - index
        right = cell.right() - (_MORE_WIDTH if remaining > 1 else 0)
        if index > 0 and x + min(chip_width(text), _MIN_CHIP_WIDTH) > right:
            draw_text(painter, x, middle, cell.right() + RIGHT_PADDING, f"+{remaining}", "muted", size=12)
            break
        x = draw_condition_chip(painter, x, middle, right, text, look, new=(text, look) not in row.chips) + _CHIP_GAP
