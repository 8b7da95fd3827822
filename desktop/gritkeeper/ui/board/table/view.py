"""The view of the combatant table: selecting and reordering rows, and the highlights that are painted over them."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTreeView

from gritkeeper.domain.commands.turn_order import MoveInTurnOrder
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.ui.board.table.delegate import ARROW_WIDTH, MAX_ROW_HEIGHT, MIN_ROW_HEIGHT, CombatantDelegate
from gritkeeper.ui.board.table.model import NAME, CombatantModel
from gritkeeper.ui.widgets.flash import Flash
from gritkeeper.ui.widgets.item_models import Index, select_rows, selected_row_numbers
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, faded

_INITIATIVE_SHARE, _NAME_SHARE, _GAUGES_SHARE = 0.05, 0.195, 0.53  # of the table's width; conditions get the rest
_CALL_OUT_MS, _BANNER_HEIGHT, _BANNER_PADDING = 2200, 28, 14


class CombatantTable(QTreeView):
    moved = Signal(MoveInTurnOrder)
    row_drag_started = Signal()

    def __init__(self, model: CombatantModel) -> None:
        super().__init__()
        self.rows = model
        self.call_outs: dict[int, str] = {}  # by combatant, the word that is flashing on its row
        self._insertion_row: int | None = None  # the dragged rows would go above this one
        self._saved_position: tuple[tuple[int, ...], int, int] = ((), 0, 0)  # selected keys, current row, scroll
        self._delegate = CombatantDelegate(model, self)
        model.modelAboutToBeReset.connect(self._save_position)
        self.setModel(model)
        model.modelReset.connect(self._restore_position)  # after `setModel`, so that it follows the view's own reset
        self.setItemDelegate(self._delegate)
        self.setAccessibleName("Combatants, in turn order")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setDragEnabled(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setSectionsMovable(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.flash = Flash(self, _CALL_OUT_MS)
        self.flash.advanced.connect(self._repaint_call_outs)
        self.flash.finished.connect(lambda: self.call_out({}))

    def selected_keys(self) -> tuple[int, ...]:
        return tuple(self.rows.row_keys[number] for number in selected_row_numbers(self))

    def selected(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(who for key in self.selected_keys() for who in self.rows.members(key)))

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
        """Move the selected combatants one turn earlier (-1) or later (1)."""
        targets = self.selected()
        turns = [turn for turn, members in enumerate(self.rows.turn_groups) if set(members) & set(targets)]
        self._move_before_turn(targets, max(0, turns[0] - 1) if direction < 0 else turns[-1] + 2)
        self.scroll_to(targets[0])

    def move_before_row(self, targets: tuple[int, ...], row_number: int) -> None:
        first_keys = (self.rows.group_keys.get(first, first) for first, *_ in self.rows.turn_groups)
        turns_above = sum(self.rows.row_numbers[key] < row_number for key in first_keys)
        self._move_before_turn(targets, turns_above)

    def _move_before_turn(self, targets: tuple[int, ...], turn: int) -> None:
        order = self.rows.turn_groups
        moving = [members for members in order if set(members) & set(targets)]
        above = [members for members in order[:turn] if members not in moving]
        below = [members for members in order[turn:] if members not in moving]
        if [*above, *moving, *below] != order:
            self.moved.emit(MoveInTurnOrder(targets=targets, before=below[0][0] if below else None))

    def show_insertion_line(self, row_number: int | None) -> None:
        if row_number != self._insertion_row:
            self._insertion_row = row_number
            self.viewport().update()

    def scroll_to(self, who: int) -> None:
        self.scrollTo(self.rows.index(self.rows.row_numbers[who], NAME))

    def row_rect(self, who: int) -> QRect:
        cell = self.visualRect(self.rows.index(self.rows.row_numbers[who], NAME))
        return QRect(0, cell.top(), self.viewport().width(), cell.height())

    def call_out(self, words: dict[int, str], animated: bool = False) -> None:
        self._repaint_call_outs()
        self.call_outs = words
        self.flash.stop()
        if words:
            self.flash.start(animated)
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
        shares = self.rows.gauge_column_shares
        gauge_shares = (_GAUGES_SHARE * share / sum(shares) for share in shares)
        for column, share in enumerate((_INITIATIVE_SHARE, _NAME_SHARE, *gauge_shares)):
            self.setColumnWidth(column, round(self.width() * share))

    def _fit_rows(self) -> None:
        height = max(MIN_ROW_HEIGHT, min(MAX_ROW_HEIGHT, self.viewport().height() // max(1, len(self.rows.row_keys))))
        if height != self._delegate.row_height:
            self._delegate.row_height = height
            self.scheduleDelayedItemsLayout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        self._fit_rows()
        super().resizeEvent(event)

    def _is_on_arrow(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        is_group = index.isValid() and is_group_key(self.rows.row_keys[index.row()])
        return is_group and 0 <= point.x() - self.columnViewportPosition(NAME) < ARROW_WIDTH + 14

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_arrow(event.position().toPoint()):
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
        super().drawRow(painter, option, index)
        row, preview = self.rows.row_and_preview(self.rows.row_keys[index.row()])
        rect = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        painter.fillRect(0, rect.bottom(), rect.width(), 1, COLOUR["line"])
        painter.save()
        if preview:
            draw_box(painter, rect, None, radius=0, outline=pen("guard", 2))
        elif self.selectionModel().isSelected(index):
            painter.fillRect(0, rect.top(), rect.width(), 1, faded("armor", 0.45))
            painter.fillRect(0, rect.bottom(), rect.width(), 1, faded("armor", 0.45))
        if row.active:  # a stripe at the left
            painter.fillRect(0, rect.top(), 4, rect.height(), COLOUR["guard_fill"])
        words = (word for who, word in self.call_outs.items() if self.rows.row_numbers.get(who) == index.row())
        if word := next(words, ""):
            self._paint_call_out(painter, rect, word.upper())
        painter.restore()

    def _paint_call_out(self, painter: QPainter, rect: QRect, word: str) -> None:
        painter.fillRect(rect, faded("alert_fill", 0.42 * self.flash.remaining**2))
        painter.setRenderHint(ANTIALIASING)
        painter.setOpacity(min(1, self.flash.remaining * 4))  # the banner fades only in the last quarter
        width, middle = text_width(word, size=15, weight=BOLD) + 2 * _BANNER_PADDING, rect.center().y()
        banner = QRect(rect.right() - width - 10, middle - _BANNER_HEIGHT // 2, width, _BANNER_HEIGHT)
        draw_box(painter, banner, COLOUR["alert_fill"], radius=6)
        draw_text(painter, banner.left() + _BANNER_PADDING, middle, banner.right(), word, "ink", size=15, weight=BOLD)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._insertion_row is not None:
            y = self._insertion_row * self._delegate.row_height - self.verticalScrollBar().value()
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, max(0, y - 2), self.viewport().width(), 3, COLOUR["armor"])
