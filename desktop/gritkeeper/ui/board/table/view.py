"""The view of the combatant table: selecting and reordering rows, and the highlights that are painted over them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QStyledItemDelegate, QTreeView

from gritkeeper.domain.commands.turn_order import MoveInTurnOrder
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.ui.board.table.gauge_painter import RIGHT_PADDING
from gritkeeper.ui.board.table.member_bars import member_at
from gritkeeper.ui.board.table.model import ARMOR, CONDITIONS, GUARD, HEALTH, INITIATIVE, LAYERS, NAME, CombatantModel
from gritkeeper.ui.board.table.outline import RowSize
from gritkeeper.ui.board.table.row_painter import LEFT_PADDING, RowPainter
from gritkeeper.ui.widgets.flash import Flash
from gritkeeper.ui.widgets.item_models import Index, select_rows, selected_row_numbers
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, faded, fill_of

_INITIATIVE_WIDTH, _MIN_UNUSED_WIDTH, _MAX_NAME_WIDTH, _MAX_GAUGES_WIDTH = 46, 62, 320, 660
_NAME_SHARE, _GAUGES_SHARE = 0.235, 0.485  # of the table's width; conditions get the rest
_MAX_WIDTH_PER_SHARE = 23
_MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT = 38, 56  # of a full row
_CALL_OUT_MS, _PHASE_MS, _BANNER_HEIGHT, _BANNER_PADDING = 2200, 4500, 28, 14


def _row_heights(full: int) -> dict[RowSize, int]:
    return {"full": full, "companion": max(36, full * 3 // 4), "short": max(26, full * 5 // 8)}


class _HeightDelegate(QStyledItemDelegate):
    """Tells the view each row's height. The view paints whole rows itself, since some run across their columns."""

    def __init__(self, model: CombatantModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self.heights = _row_heights(_MAX_ROW_HEIGHT)

    def sizeHint(self, option: ViewItemOption, index: Index) -> QSize:
        return QSize(60, self.heights[self._model.outline.sizes[index.row()]])


class CombatantTable(QTreeView):
    moved = Signal(MoveInTurnOrder)
    row_drag_started = Signal()

    def __init__(self, model: CombatantModel) -> None:
        super().__init__()
        self.rows = model
        self._exposed = QRegion()  # the part of the viewport that is being painted
        self.call_outs: dict[int, str] = {}  # by combatant, the word that is flashing on its row
        self._new_phases: set[int] = set()  # the combatants whose call-outs announce a phase
        self._insertion_row: int | None = None  # the dragged rows would go above this one
        self._saved_position: tuple[tuple[int, ...], int, int] = ((), 0, 0)  # selected keys, current row, scroll
        self._delegate = _HeightDelegate(model, self)
        model.modelAboutToBeReset.connect(self._save_position)
        self.setModel(model)
        model.modelReset.connect(self._restore_position)  # after `setModel`, so that it follows the view's own reset
        model.layers_changed.connect(self._fit_columns)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName("Combatants, in turn order")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRootIsDecorated(False)
        self.setDragEnabled(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionsMovable(False)
        self.header().setMinimumSectionSize(0)  # for a layer that the game lacks
        self.header().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.flash = Flash(self, _CALL_OUT_MS)
        self.flash.advanced.connect(self._repaint_call_outs)
        self.flash.finished.connect(lambda: self._set_call_outs({}))
        self._fit_rows()

    def selected_keys(self) -> tuple[int, ...]:
        return tuple(self.rows.row_keys[number] for number in selected_row_numbers(self))

    def selected(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(who for key in self.selected_keys() for who in self.rows.members(key)))

    def selected_slots(self) -> tuple[int, ...]:
        """Return the turn slots of the selected rows."""
        slots = (self.rows.members(key) if is_group_key(key) else [key] for key in self.selected_keys())
        return tuple(dict.fromkeys(slot_id for each in slots for slot_id in each))

    def current_key(self) -> int | None:
        """Return the key of the selected row that was picked last, or None if no row is selected."""
        index, keys = self.currentIndex(), self.selected_keys()
        picked = self.rows.row_keys[index.row()] if index.isValid() else None
        return picked if picked in keys else next(iter(keys), None)

    def current(self) -> int | None:
        key = self.current_key()
        return None if key is None else self.rows.first_standing(key)

    def select(self, keys: Iterable[int]) -> None:
        """Select the rows of these combatants or groups. A member of a collapsed group selects the whole group."""
        numbers = dict.fromkeys(self.rows.row_numbers[key] for key in keys if key in self.rows.row_numbers)
        select_rows(self, self.rows, list(numbers), current_column=NAME)

    def select_adjacent(self, offset: int) -> None:
        """Select the row that is `offset` rows below the current one, wrapping round at the ends."""
        current, keys = self.current_key(), self.rows.row_keys
        self.select([keys[0] if current is None else keys[(self.rows.row_numbers[current] + offset) % len(keys)]])

    def expand_group(self, expand: bool | None = None) -> None:
        """Expand or collapse the current row's group. With no argument, toggle it."""
        if (current := self.current_key()) is not None:
            key = self.rows.group_keys.get(current, current)
            self.rows.set_expanded(key, key not in self.rows.expanded if expand is None else expand)

    def move_selected(self, direction: int) -> None:
        """Move the selected rows one turn earlier (-1) or later (1)."""
        targets = self.selected_slots()
        turns = [turn for turn, slots in enumerate(self.rows.outline.turns) if set(slots) & set(targets)]
        self._move_before_turn(targets, max(0, turns[0] - 1) if direction < 0 else turns[-1] + 2)
        self.scroll_to(targets[0])

    def move_before_row(self, targets: tuple[int, ...], row_number: int) -> None:
        self._move_before_turn(targets, bisect_left(self.rows.outline.turn_starts, row_number))

    def _move_before_turn(self, targets: tuple[int, ...], turn: int) -> None:
        order = self.rows.outline.turns
        moving = [slots for slots in order if set(slots) & set(targets)]
        above = [slots for slots in order[:turn] if slots not in moving]
        below = [slots for slots in order[turn:] if slots not in moving]
        if [*above, *moving, *below] != order:
            self.moved.emit(MoveInTurnOrder(targets=targets, before=below[0][0] if below else None))

    def show_insertion_line(self, row_number: int | None) -> None:
        if row_number != self._insertion_row:
            self._insertion_row = row_number
            self.viewport().update()

    def insertion_line_y(self) -> int | None:
        """Return where dragged rows would go. That is between two turns, and so never above a companion."""
        keys, starts = self.rows.row_keys, self.rows.outline.turn_starts
        if self._insertion_row is None or not keys:
            return None
        turn = bisect_left(starts, self._insertion_row)
        return self.row_rect(keys[starts[turn]]).top() if turn < len(starts) else self.row_rect(keys[-1]).bottom() + 1

    def scroll_to(self, who: int) -> None:
        self.scrollTo(self.rows.index(self.rows.row_numbers[who], NAME))

    def row_rect(self, who: int) -> QRect:
        cell = self.visualRect(self.rows.index(self.rows.row_numbers[who], NAME))
        return QRect(0, cell.top(), self.viewport().width(), cell.height())

    def cells(self, row: QRect) -> dict[int, QRect]:
        """Return the cells of the row with this rectangle, by visible column, without their padding."""
        cells, left, top, height = {}, 0, row.top(), row.height()
        for column in map(self.header().logicalIndex, range(CONDITIONS + 1)):
            if width := self.columnWidth(column):
                cells[column] = QRect(left + LEFT_PADDING, top, width - LEFT_PADDING - RIGHT_PADDING, height)
                left += width
        return cells

    def member_at(self, point: QPoint) -> int | None:
        """Return the member of a collapsed group whose health bar is at the point."""
        index = self.indexAt(point)
        if not index.isValid() or index.column() != HEALTH:
            return None
        key = self.rows.row_keys[index.row()]
        return member_at(self.cells(self.row_rect(key))[HEALTH], self.rows.row(key).members, point)

    def call_out(self, words: dict[int, str], animated: bool = False) -> None:
        """Flash a word on each of these combatants' rows. A phase that has just begun takes its word's place."""
        phases = {
            who: text for who, text in self.rows.new_phases.items() if who in words and not self.rows.row(who).down
        }
        self._new_phases = set(phases)
        self._set_call_outs(words | phases)
        if words:
            self.flash.start(animated, _PHASE_MS if phases else None)

    def _set_call_outs(self, words: dict[int, str]) -> None:
        self._repaint_call_outs()
        self.call_outs = words
        self.flash.stop()
        self._repaint_call_outs()

    def _repaint_call_outs(self) -> None:
        for who in self.call_outs.keys() & self.rows.row_numbers.keys():
            self.viewport().update(self.row_rect(who))

    def _save_position(self) -> None:
        self._saved_position = (self.selected_keys(), self.currentIndex().row(), self.verticalScrollBar().value())

    def _restore_position(self) -> None:
        """Select the same rows after a model reset or, if they have all gone, the row that took their place."""
        selected, current_row, scroll = self._saved_position
        self._fit_columns()
        self._fit_rows()
        self.executeDelayedItemsLayout()
        if selected and (keys := self.rows.row_keys):
            still_listed = [key for key in selected if key in self.rows.row_numbers]
            self.select(still_listed or [keys[min(current_row, len(keys) - 1)]])
        self.verticalScrollBar().setValue(scroll)

    def _fit_columns(self) -> None:
        """Share out the width. A gauge column that no row uses keeps only enough for its heading and a preview."""
        shares, width = self.rows.gauge_column_shares, self.width()
        if (self.header().visualIndex(ARMOR) < self.header().visualIndex(GUARD)) != self.rows.armor_comes_first:
            self.header().swapSections(GUARD, ARMOR)
        self.setColumnWidth(INITIATIVE, _INITIATIVE_WIDTH)
        self.setColumnWidth(NAME, min(_MAX_NAME_WIDTH, round(width * _NAME_SHARE)))
        for (column, layer), share in zip(LAYERS.items(), shares, strict=True):
            column_width = round(min(_MAX_GAUGES_WIDTH, width * _GAUGES_SHARE) * share / sum(shares))
            if 0 in shares:  # the columns that the game does have take no more than they can use
                column_width = min(column_width, share * _MAX_WIDTH_PER_SHARE)
            if layer not in self.rows.used_layers:
                column_width = min(column_width, max(_MIN_UNUSED_WIDTH, self.header().sectionSizeHint(column)))
            self.setColumnWidth(column, column_width)

    def _fit_rows(self) -> None:
        """Make the rows as tall as they can be with all of them in view, within their limits."""
        counts, room = Counter(self.rows.outline.sizes), self.viewport().height()
        for full in range(_MAX_ROW_HEIGHT, _MIN_ROW_HEIGHT - 1, -1):
            heights = _row_heights(full)
            if sum(heights[size] * count for size, count in counts.items()) <= room:
                break
        is_uniform = len(counts) <= 1  # then Qt measures only one row
        if (heights, is_uniform) != (self._delegate.heights, self.uniformRowHeights()):
            self._delegate.heights = heights
            self.setUniformRowHeights(is_uniform)
            self.scheduleDelayedItemsLayout()

    def dataChanged(self, topLeft: Index, bottomRight: Index, roles: Sequence[int] = ()) -> None:
        """Repaint the rows. QTreeView would also measure each again, though only a reset changes their heights."""
        QAbstractItemView.dataChanged(self, topLeft, bottomRight, roles)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        self._fit_rows()
        super().resizeEvent(event)

    def _is_on_expander(self, point: QPoint) -> bool:
        if not (index := self.indexAt(point)).isValid():
            return False
        return RowPainter(self.rows, index.row(), self.cells(self.visualRect(index))).is_on_expander(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_expander(event.position().toPoint()):
            self.expand_group()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.expand_group(event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing. Letters are shortcuts here, and a mistyped one must not change the target of the next hit."""

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        self.row_drag_started.emit()

    def drawRow(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        rect = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        contents, is_selected = (
            RowPainter(self.rows, index.row(), self.cells(rect)),
            self.selectionModel().isSelected(index),
        )
        background = "active" if contents.row.active else "ground"
        if contents.preview or is_selected:
            background = "target" if contents.preview else "selected"
        painter.fillRect(rect, COLOUR[background])
        painter.fillRect(0, rect.bottom(), rect.width(), 1, COLOUR["line"])
        painter.save()
        if contents.preview:
            draw_box(painter, rect, None, radius=0, outline=pen("guard", 2))
        elif is_selected:
            painter.fillRect(0, rect.top(), rect.width(), 1, faded("armor", 0.45))
            painter.fillRect(0, rect.bottom(), rect.width(), 1, faded("armor", 0.45))
        if contents.row.active:  # a stripe at the left
            painter.fillRect(0, rect.top(), 4, rect.height(), COLOUR["guard_fill"])
        painter.setRenderHint(ANTIALIASING)
        contents.paint(painter, self._exposed)
        if called := [who for who in self.call_outs if self.rows.row_numbers.get(who) == index.row()]:
            self._paint_call_out(painter, rect, next((who for who in called if who in self._new_phases), called[0]))
        painter.restore()

    def banner_text(self, who: int) -> str:
        word = self.call_outs[who]
        return f"{self.rows.row(who).name} {word}" if who in self._new_phases else word.upper()

    def _paint_call_out(self, painter: QPainter, rect: QRect, who: int) -> None:
        text, colour = self.banner_text(who), "guard" if who in self._new_phases else "alert"
        painter.fillRect(rect, faded(f"{colour}_fill", 0.42 * self.flash.remaining**2))
        painter.setOpacity(min(1, self.flash.remaining * 4))  # the banner fades only in the last quarter
        width = min(rect.width() - 20, text_width(text, size=15, weight=BOLD) + 2 * _BANNER_PADDING)
        middle = rect.center().y()
        banner = QRect(rect.right() - width - 10, middle - _BANNER_HEIGHT // 2, width, _BANNER_HEIGHT)
        draw_box(painter, banner, fill_of(colour), radius=6)
        draw_text(painter, banner.left() + _BANNER_PADDING, middle, banner.right(), text, "ink", size=15, weight=BOLD)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._exposed = QRegion(event.region())
        super().paintEvent(event)
        if (y := self.insertion_line_y()) is not None:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, max(0, y - 2), self.viewport().width(), 3, COLOUR["armor"])
