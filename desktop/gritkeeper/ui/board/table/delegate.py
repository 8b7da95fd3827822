"""Paints the combatant table's cells."""

from PySide6.QtCore import QObject, QPoint, QRect, QSize
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from gritkeeper.ui.board.table.gauge_painter import paint_gauges
from gritkeeper.ui.board.table.model import CONDITIONS, LAYERS, NAME, CombatantModel
from gritkeeper.ui.board.table.rows import Row
from gritkeeper.ui.widgets.item_models import Index
from gritkeeper.ui.widgets.painting import SMOOTH, CellOption, box, chip_width, condition_chip, pen, text_width, write
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

ROOMY, TIGHT, ARROW = 56, 38, 16
_SELECTED = QStyle.StateFlag.State_Selected


class CombatantDelegate(QStyledItemDelegate):
    def __init__(self, model: CombatantModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self.row_height = ROOMY

    def sizeHint(self, option: CellOption, index: Index) -> QSize:
        return QSize(60, self.row_height)

    def paint(self, painter: QPainter, option: CellOption, index: Index) -> None:
        model, column, rect = self._model, index.column(), option.rect
        key = model.lineup[index.row()]
        row, after = model.shown(key)
        ground = "target" if after else "selected" if option.state & _SELECTED else "active" if row.active else "ground"
        painter.fillRect(rect, COLOUR[ground])
        painter.save()
        painter.setRenderHint(SMOOTH)
        cell = rect.adjusted(12, 0, -10, 0)
        if column in LAYERS:
            layer = LAYERS[column]
            if row.gauges:
                paint_gauges(painter, cell, row, after or row, layer, model.headers[column])
        elif column == NAME:
            self._name(painter, cell, key, row)
        elif column == CONDITIONS:
            _chips(painter, cell, row, after or row)
        elif key not in model.group_keys:
            middle, colour = cell.center().y(), "guard" if row.active else "muted"
            end = write(painter, cell.left() + 2, middle, rect.right(), row.initiative, colour, 15)
            if row.acted:
                write(painter, end + 4, middle, rect.right() + 8, "✓", "muted", 10)
        painter.restore()

    def _name(self, painter: QPainter, cell: QRect, key: int, row: Row) -> None:
        middle, right = cell.center().y(), cell.right() + 8
        if key < 0:
            _arrow(painter, cell.left() + 4, middle, key in self._model.opened)
        if key < 0 or key in self._model.group_keys:
            cell = cell.adjusted(ARROW, 0, 0, 0)
        if row.who in self._model.halved:
            right -= 42
            box(painter, QRect(right + 4, middle - 10, 38, 20), COLOUR["target"], 5, pen("guard"))
            write(painter, right + 12, middle, right + 42, "half", "guard", 12, STRONG)
        ink = "muted" if row.down or row.away else "text"
        painter.save()
        if row.hidden:  # in italics
            painter.setTransform(QTransform(1, 0, -0.2, 1, 0.2 * (middle - 6), 0), combine=True)
        end = write(painter, cell.left(), middle - 8, right, row.name, ink, 15, STRONG)
        painter.restore()
        if row.down:
            painter.fillRect(cell.left(), middle - 8, end - cell.left(), 1, COLOUR[ink])
        fits = text_width(row.subtitle, 12) <= right - cell.left()
        write(painter, cell.left(), middle + 9, right, row.subtitle if fits else row.terse, "muted", 12)


def _arrow(painter: QPainter, x: int, y: int, is_open: bool) -> None:
    points = ((-4, -2), (0, 2), (4, -2)) if is_open else ((-2, -4), (2, 0), (-2, 4))
    painter.setPen(pen("muted", 1.8))
    painter.drawPolyline([QPoint(x + dx, y + dy) for dx, dy in points])


def _chips(painter: QPainter, cell: QRect, row: Row, after: Row) -> None:
    x, middle = cell.left(), cell.center().y()
    # What the drag would add goes first, so that it is seen.
    chips = sorted(after.chips, key=lambda chip: chip in row.chips)
    for at, (text, look) in enumerate(chips):
        right = cell.right() - (26 if at + 1 < len(chips) else 0)
        if at and x + min(chip_width(text), 70) > right:
            write(painter, x, middle, cell.right() + 10, f"+{len(chips) - at}", "muted", 12)
            break
        x = condition_chip(painter, x, middle, right, text, look, new=(text, look) not in row.chips) + 5
