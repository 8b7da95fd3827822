"""The combatant table: selection, row marks, and the flash of a breakthrough."""

from collections.abc import Iterable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTreeView

from gritkeeper.domain.commands.turn_order import MoveInTurnOrder
from gritkeeper.ui.board.table.delegate import ARROW, ROOMY, TIGHT, CombatantDelegate
from gritkeeper.ui.board.table.model import CONDITIONS, NAME, CombatantModel
from gritkeeper.ui.widgets.flash import Flash
from gritkeeper.ui.widgets.item_models import Index
from gritkeeper.ui.widgets.painting import SMOOTH, CellOption, box, pen, text_width, write
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, faded

_LEADING_SHARES, _GAUGES_SHARE = (0.05, 0.195), 0.53
_CALL_OUT_MS = 2200


class CombatantTable(QTreeView):
    moved = Signal(MoveInTurnOrder)
    dragged_rows = Signal()

    def __init__(self, model: CombatantModel) -> None:
        super().__init__()
        self.rows = model
        self.call_outs: dict[int, str] = {}
        self.insertion: int | None = None  # where dragged rows would go
        self._kept: tuple[tuple[int, ...], int, int] = ((), 0, 0)
        self._delegate = CombatantDelegate(model, self)
        model.modelAboutToBeReset.connect(self._keep_place)
        self.setModel(model)
        model.modelReset.connect(self._restore_place)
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
        self.flash.moved.connect(self._repaint_call_outs)
        self.flash.over.connect(lambda: self.call_out({}))

    def keys(self) -> tuple[int, ...]:
        """Of the selected rows."""
        # By ranges: selectedRows() would call into the model for every cell.
        ranges = self.selectionModel().selection().toList()
        places = {place for span in ranges for place in range(span.top(), span.bottom() + 1)}
        return tuple(self.rows.lineup[place] for place in sorted(places))

    def selected(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(who for key in self.keys() for who in self.rows.members(key)))

    def current_key(self) -> int | None:
        """Of the selected row that was picked last."""
        index, keys = self.currentIndex(), self.keys()
        picked = self.rows.lineup[index.row()] if index.isValid() else None
        return picked if picked in keys else next(iter(keys), None)

    def current(self) -> int | None:
        key = self.current_key()
        return key and self.rows.standing(key)[0]

    def select(self, several: Iterable[int]) -> None:
        places = list(dict.fromkeys(self.rows.places[key] for key in several if key in self.rows.places))
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for place in places:
            selection.select(self.rows.index(place, 0), self.rows.index(place, CONDITIONS))
        if places:
            self.selectionModel().setCurrentIndex(self.rows.index(places[0], NAME), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def step(self, by: int) -> None:
        current, lineup = self.current_key(), self.rows.lineup
        self.select([lineup[0] if current is None else lineup[(self.rows.places[current] + by) % len(lineup)]])

    def fold(self, is_open: bool | None = None) -> None:
        """The current row's group. With no argument, the other way."""
        current = self.current_key() or 0
        key = self.rows.group_keys.get(current, current)
        self.rows.set_open(key, key not in self.rows.opened if is_open is None else is_open)

    def nudge(self, by: int) -> None:
        targets, turns = self.selected(), self.rows.turns
        taken = [at for at, members in enumerate(turns) if set(members) & set(targets)]
        self._move(targets, max(0, taken[0] - 1) if by < 0 else taken[-1] + 2)
        self.reveal(targets[0])

    def move_to(self, targets: tuple[int, ...], place: int) -> None:
        rows = self.rows
        self._move(targets, sum(rows.places[rows.group_keys.get(who, who)] < place for who, *_ in rows.turns))

    def _move(self, targets: tuple[int, ...], before_turn: int) -> None:
        turns = self.rows.turns
        moving = [members for members in turns if set(members) & set(targets)]
        above, below = (
            [each for each in part if each not in moving] for part in (turns[:before_turn], turns[before_turn:])
        )
        if [*above, *moving, *below] != turns:
            self.moved.emit(MoveInTurnOrder(targets=targets, before=below[0][0] if below else None))

    def reveal(self, who: int) -> None:
        self.scrollTo(self.rows.index(self.rows.places[who], NAME))

    def row_rect(self, who: int) -> QRect:
        cell = self.visualRect(self.rows.index(self.rows.places[who], NAME))
        return QRect(0, cell.top(), self.viewport().width(), cell.height())

    def call_out(self, words: dict[int, str], animated: bool = False) -> None:
        self._repaint_call_outs()
        self.call_outs = words
        self.flash.stop()
        if words:
            self.flash.start(animated)
            self._repaint_call_outs()

    def _repaint_call_outs(self) -> None:
        for who in self.call_outs.keys() & self.rows.places.keys():
            self.viewport().update(self.row_rect(who))

    def _keep_place(self) -> None:
        self._kept = (self.keys(), self.currentIndex().row(), self.verticalScrollBar().value())

    def _restore_place(self) -> None:
        selected, place, scrolled = self._kept
        lineup = self.rows.lineup
        self._fit_columns()
        self._fit_rows()
        self.executeDelayedItemsLayout()
        if selected and lineup:
            self.select([who for who in selected if who in self.rows.places] or [lineup[min(place, len(lineup) - 1)]])
        self.verticalScrollBar().setValue(scrolled)

    def _fit_columns(self) -> None:
        gauges = (_GAUGES_SHARE * share / sum(self.rows.shares) for share in self.rows.shares)
        for column, share in enumerate((*_LEADING_SHARES, *gauges)):
            self.setColumnWidth(column, round(self.width() * share))

    def _fit_rows(self) -> None:
        height = max(TIGHT, min(ROOMY, self.viewport().height() // max(1, len(self.rows.lineup))))
        if height != self._delegate.row_height:
            self._delegate.row_height = height
            self.scheduleDelayedItemsLayout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        self._fit_rows()
        super().resizeEvent(event)

    def is_on_arrow(self, at: QPoint) -> bool:
        index = self.indexAt(at)
        is_group = index.isValid() and self.rows.lineup[index.row()] < 0
        return is_group and 0 <= at.x() - self.columnViewportPosition(NAME) < ARROW + 14

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.is_on_arrow(event.position().toPoint()):
            self.fold()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.fold(event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here. A slip must not move the selection that the next hit lands on."""

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        self.dragged_rows.emit()

    def drawRow(self, painter: QPainter, option: CellOption, index: Index) -> None:
        super().drawRow(painter, option, index)
        key = self.rows.lineup[index.row()]
        row, after = self.rows.shown(key)
        rect = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        painter.fillRect(0, rect.bottom(), rect.width(), 1, COLOUR["line"])
        painter.save()
        if after:
            box(painter, rect, None, 0, pen("guard", 2))
        elif self.selectionModel().isSelected(index):
            painter.fillRect(0, rect.top(), rect.width(), 1, faded("armor", 0.45))
            painter.fillRect(0, rect.bottom(), rect.width(), 1, faded("armor", 0.45))
        if row.active:
            painter.fillRect(0, rect.top(), 4, rect.height(), COLOUR["guard_fill"])
        if word := next((word for who, word in self.call_outs.items() if self.rows.places.get(who) == index.row()), ""):
            self._paint_call_out(painter, rect, word.upper())
        painter.restore()

    def _paint_call_out(self, painter: QPainter, rect: QRect, word: str) -> None:
        left = self.flash.left
        painter.fillRect(rect, faded("alert_fill", 0.42 * left**2))
        painter.setRenderHint(SMOOTH)
        painter.setOpacity(min(1, left * 4))
        width, middle = text_width(word, 15, BOLD) + 28, rect.center().y()
        banner = QRect(rect.right() - width - 10, middle - 14, width, 28)
        box(painter, banner, COLOUR["alert_fill"], 6)
        write(painter, banner.left() + 14, middle, banner.right(), word, "ink", 15, BOLD)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.insertion is not None:
            y = self.insertion * self._delegate.row_height - self.verticalScrollBar().value()
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, max(0, y - 2), self.viewport().width(), 3, COLOUR["armor"])
