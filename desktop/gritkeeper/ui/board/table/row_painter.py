"""Paints the contents of one row of the combatant table. `middle` is always the y of the row's centre."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPainter, QRegion, QTransform

from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.ui.board.avatar import draw_avatar
from gritkeeper.ui.board.table.gauge_painter import RIGHT_PADDING, paint_gauges
from gritkeeper.ui.board.table.member_bars import paint_members
from gritkeeper.ui.board.table.model import CONDITIONS, HEALTH, INITIATIVE, LAYERS, NAME, CombatantModel
from gritkeeper.ui.board.table.rows import Chip, Row
from gritkeeper.ui.widgets.condition_chip import CHIP_HEIGHT, chip_width, draw_condition_chip
from gritkeeper.ui.widgets.painting import draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

LEFT_PADDING = 12  # of a cell
_AVATAR_SIZE, _SMALL_AVATAR_SIZE, _NAME_GAP, _COMPANION_INDENT, _MEMBER_INDENT = 30, 20, 9, 18, 14
_ARROW_WIDTH, _HALF_MARK_WIDTH = 18, 42
_MIN_CHIP_WIDTH, _CHIP_GAP, _STACKED_CHIP_HEIGHT, _MIN_HEIGHT_TO_STACK = 70, 5, 18, 42
_MORE_WIDTH = 22  # kept free for the "+2" that counts the chips that do not fit
_ITALIC_SLANT, _DIMMED = 0.2, 0.45
_DOWN_ARROW, _RIGHT_ARROW = ((-4, -2), (0, 2), (4, -2)), ((-2, -4), (2, 0), (-2, 4))  # (x, y) from the arrow's centre


class RowPainter:
    """`cells` has the rectangle of each visible column's cell, without its padding."""

    def __init__(self, model: CombatantModel, number: int, cells: Mapping[int, QRect]) -> None:
        self._model, self._cells = model, cells
        self._key, self._size = model.row_keys[number], model.outline.sizes[number]
        self.row, self.preview = model.row_and_preview(self._key)
        cell, is_full = cells[NAME], self._size == "full"
        self._middle, self._name_size = cell.center().y(), 15 if is_full else 14
        self._name_y = self._middle - 8 if is_full else self._middle
        left = cell.left() + (_MEMBER_INDENT if self._key in model.group_keys else 0)
        left += _COMPANION_INDENT if self._size == "companion" else 0
        side = _AVATAR_SIZE if is_full else _SMALL_AVATAR_SIZE
        margin = (_AVATAR_SIZE - side) // 2
        self._avatar = QRect(left + margin, self._middle - side // 2 + 1, side, side)
        self._name_left = self._avatar.right() + 1 + _NAME_GAP + (margin if self._size == "short" else -margin // 2)
        self._name, self._right = self.row.name, cell.right() + RIGHT_PADDING
        if is_group_key(self._key):  # its avatar has the count
            self._name = self._name.removesuffix(f" × {len(model.members(self._key))}")
        if self._size == "short":  # its text runs on over the columns that it leaves empty
            self._right = cells[CONDITIONS].left() - LEFT_PADDING if self.row.chips else cells[CONDITIONS].right()
        self._is_halved = self.row.who in model.halved and self._size != "short"
        if self._is_halved:
            self._right -= _HALF_MARK_WIDTH

    @property
    def _name_end(self) -> int:
        right = self._right - (_ARROW_WIDTH if is_group_key(self._key) else 0)
        return min(right, self._name_left + text_width(self._name, self._name_size, STRONG))

    def is_on_expander(self, point: QPoint) -> bool:
        """Return whether the point is on a group's avatar, or on the arrow after its name."""
        arrow = QRect(self._name_end, self._name_y - 11, _ARROW_WIDTH + 4, 22)
        return is_group_key(self._key) and (self._avatar.contains(point) or arrow.contains(point))

    def paint(self, painter: QPainter, exposed: QRegion) -> None:
        """Paint the row. Skip what is not exposed: a receipt that closes uncovers a narrow part of many rows."""
        model, row, after = self._model, self.row, self.preview or self.row
        padding = (-LEFT_PADDING, 0, RIGHT_PADDING, 0)
        cells = {column: cell for column, cell in self._cells.items() if exposed.intersects(cell.adjusted(*padding))}
        if INITIATIVE in cells or NAME in cells or self._size == "short":
            self._paint_identity(painter)
        painter.setOpacity(_DIMMED if row.absent and not self.preview else 1)
        for column, layer in LAYERS.items():
            if column == HEALTH and column in cells and row.members:
                paint_members(painter, cells[column], row.members, model.previews)
            elif column in cells and row.gauges:
                paint_gauges(painter, cells[column], row, after, layer, model.headers[column])
        if CONDITIONS in cells:
            _paint_chips(painter, cells[CONDITIONS], row, after)
        painter.setOpacity(1)

    def _paint_identity(self, painter: QPainter) -> None:
        """Paint the initiative, the name and the avatar."""
        model, row = self._model, self.row
        if INITIATIVE in self._cells and self._key not in model.group_keys and self._size != "companion":
            self._paint_initiative(painter, self._cells[INITIATIVE])
        self._paint_name(painter)
        painter.setOpacity(_DIMMED if row.absent or row.down else 1)
        avatar = row.avatar._replace(is_boss=row.avatar.is_boss and self._size == "full")
        draw_avatar(painter, self._avatar, avatar, model.read_portrait)

    def _paint_initiative(self, painter: QPainter, cell: QRect) -> None:
        row, right = self.row, cell.right() + RIGHT_PADDING + LEFT_PADDING - 4
        size, colour = 15 if len(row.initiative) <= 2 else 13, "guard" if row.active else "muted"
        end = draw_text(painter, cell.left(), self._middle, right, row.initiative, colour, size)
        if row.acted and end + 12 <= right + 4:
            draw_text(painter, end + 3, self._middle, right + 8, "✓", "muted", size=10)

    def _paint_name(self, painter: QPainter) -> None:
        row, left, middle, name_y, right = self.row, self._name_left, self._middle, self._name_y, self._right
        end, colour = self._name_end, "muted" if row.down or row.absent else "text"
        if self._size == "companion":  # an elbow leads up to its leader
            x = self._avatar.left() - 13
            painter.setPen(pen("faint"))
            painter.drawPolyline([QPoint(x, middle - 8), QPoint(x, middle + 1), QPoint(x + 8, middle + 1)])
        if self._is_halved:
            mark = QRect(right + 2, middle - 10, _HALF_MARK_WIDTH - 4, 20)
            draw_box(painter, mark, COLOUR["target"], 5, pen("guard"))
            draw_text(painter, right + 10, middle, right + _HALF_MARK_WIDTH, "half", "guard", size=12, weight=STRONG)
        if row.hidden:  # shear the name into italics
            painter.save()
            painter.setTransform(QTransform(1, 0, -_ITALIC_SLANT, 1, _ITALIC_SLANT * (name_y + 2), 0), combine=True)
        draw_text(painter, left, name_y, end, self._name, colour, self._name_size, STRONG)
        if row.hidden:
            painter.restore()
        if row.down:  # strike the name through
            painter.fillRect(left, name_y, end - left, 1, COLOUR[colour])
        if is_group_key(self._key):
            arrow = _DOWN_ARROW if self._key in self._model.expanded else _RIGHT_ARROW
            painter.setPen(pen("muted", 1.8))
            painter.drawPolyline([QPoint(end + 10 + x, name_y + y) for x, y in arrow])
            end += _ARROW_WIDTH
        x, y = (left, middle + 9) if self._size == "full" else (end + 7, middle + 1)
        subtitle = row.subtitle if text_width(row.subtitle, size=12) <= right - x else row.short_subtitle
        draw_text(painter, x, y, right, subtitle, "guard" if row.active else "muted", size=12)


def wrap_chips(chips: Sequence[Chip], width: int, max_lines: int) -> list[list[Chip]]:
    """Return the chips that fit on each line. The last chip of all may fit only in part, and any others not at all."""
    lines: list[list[Chip]] = [[]]
    x = 0
    for index, chip in enumerate(chips):
        needed = chip_width(chip.caption, chip.look)
        if lines[-1] and x + needed > width and len(lines) < max_lines:
            lines.append([])
            x = 0
        room = width - (_MORE_WIDTH if len(lines) == max_lines and index < len(chips) - 1 else 0)
        if lines[-1] and len(lines) == max_lines and x + min(needed, _MIN_CHIP_WIDTH) > room:
            break
        lines[-1].append(chip)
        x += needed + _CHIP_GAP
    return lines


def _paint_chips(painter: QPainter, cell: QRect, row: Row, after: Row) -> None:
    if not after.chips:
        return
    chips = sorted(after.chips, key=lambda chip: chip in row.chips)  # those that the pending action adds come first
    max_lines, old_chips = 2 if cell.height() >= _MIN_HEIGHT_TO_STACK else 1, list(row.chips)
    lines = wrap_chips(chips, cell.width(), max_lines)
    if sum(map(len, lines)) < len(chips):
        old_chips = [chip.shortened() for chip in old_chips]
        lines = wrap_chips([chip.shortened() for chip in chips], cell.width(), max_lines)
    left_out = len(chips) - sum(map(len, lines))
    height = CHIP_HEIGHT if len(lines) == 1 else _STACKED_CHIP_HEIGHT
    for number, line in enumerate(lines):
        x, middle = cell.left(), cell.center().y() + (2 * number + 1 - len(lines)) * (height // 2 + 1)
        has_count = left_out and line is lines[-1]
        right = cell.right() + 1 - (_MORE_WIDTH if has_count else 0)
        for chip in line:
            is_new = chip not in old_chips
            x = draw_condition_chip(painter, x, middle, right, chip.caption, chip.look, is_new, chip.is_secret, height)
            x += _CHIP_GAP
        if has_count:
            draw_text(painter, x, middle, cell.right() + RIGHT_PADDING, f"+{left_out}", "muted", size=12)
