"""The combatant table: selection, row marks, and the flash of a breakthrough."""

from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTreeView

from gritkeeper.domain.commands.order import Move
from gritkeeper.ui.fight.paint import SMOOTH, CellOption, box, pen, text_width, write
from gritkeeper.ui.fight.table_delegate import ROOMY, TIGHT, CombatantDelegate
from gritkeeper.ui.fight.table_model import CONDITIONS, CombatantModel, Index
from gritkeeper.ui.theme import BOLD, COLOUR, faded

_LEADING_SHARES, _GAUGES_SHARE = (0.05, 0.18), 0.53
_CALL_OUT_MS = 2200


class CombatantTable(QTreeView):
    moved = Signal(Move)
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
        self._flash = QVariantAnimation(self, duration=_CALL_OUT_MS, startValue=1.0, endValue=0.0)
        self._flash.valueChanged.connect(self._repaint_call_outs)
        self._flash.finished.connect(lambda: self.call_out({}))

    def selected(self) -> tuple[int, ...]:
        # By ranges: selectedRows() would call into the model for every cell.
        ranges = self.selectionModel().selection().toList()
        places = {place for span in ranges for place in range(span.top(), span.bottom() + 1)}
        return tuple(self.rows.lineup[place] for place in sorted(places))

    def current(self) -> int | None:
        """The selected one that was picked last."""
        index, selected = self.currentIndex(), self.selected()
        picked = self.rows.lineup[index.row()] if index.isValid() else None
        return picked if picked in selected else next(iter(selected), None)

    def select(self, several: Iterable[int]) -> None:
        places = [self.rows.places[who] for who in several if who in self.rows.places]
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for place in places:
            selection.select(self.rows.index(place, 0), self.rows.index(place, CONDITIONS))
        if places:
            self.selectionModel().setCurrentIndex(self.rows.index(places[0], 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def step(self, by: int) -> None:
        current, lineup = self.current(), self.rows.lineup
        self.select([lineup[0] if current is None else lineup[(self.rows.places[current] + by) % len(lineup)]])

    def nudge(self, by: int) -> None:
        targets = self.selected()
        self.move_to(targets, self.rows.places[targets[0]] - 1 if by < 0 else self.rows.places[targets[-1]] + 2)
        self.reveal(targets[0])

    def move_to(self, targets: tuple[int, ...], place: int) -> None:
        lineup, place = self.rows.lineup, max(0, place)
        before = next((who for who in lineup[place:] if who not in targets), None)
        others = [who for who in lineup if who not in targets]
        cut = len(others) if before is None else others.index(before)
        if [*others[:cut], *targets, *others[cut:]] != lineup:
            self.moved.emit(Move(targets=targets, before=before))

    def reveal(self, who: int) -> None:
        self.scrollTo(self.rows.index(self.rows.places[who], 0))

    def row_rect(self, who: int) -> QRect:
        cell = self.visualRect(self.rows.index(self.rows.places[who], 0))
        return QRect(0, cell.top(), self.viewport().width(), cell.height())

    def call_out(self, words: dict[int, str]) -> None:
        self._repaint_call_outs()
        self.call_outs = words
        self._flash.stop()
        if words:
            self._flash.start()

    def _repaint_call_outs(self) -> None:
        for who in self.call_outs.keys() & self.rows.places.keys():
            self.viewport().update(self.row_rect(who))

    def _keep_place(self) -> None:
        self._kept = (self.selected(), self.currentIndex().row(), self.verticalScrollBar().value())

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

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here. A slip must not move the selection that the next hit lands on."""

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        self.dragged_rows.emit()

    def drawRow(self, painter: QPainter, option: CellOption, index: Index) -> None:
        super().drawRow(painter, option, index)
        who = self.rows.lineup[index.row()]
        rect = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        painter.fillRect(0, rect.bottom(), rect.width(), 1, COLOUR["line"])
        painter.save()
        if who in self.rows.previews:
            box(painter, rect, None, 0, pen("guard", 2))
        elif self.selectionModel().isSelected(index):
            painter.fillRect(0, rect.top(), rect.width(), 1, faded("armor", 0.45))
            painter.fillRect(0, rect.bottom(), rect.width(), 1, faded("armor", 0.45))
        if self.rows.row(who).active:
            painter.fillRect(0, rect.top(), 4, rect.height(), COLOUR["guard"])
        if who in self.call_outs:
            self._paint_call_out(painter, rect, self.call_outs[who].upper())
        painter.restore()

    def _paint_call_out(self, painter: QPainter, rect: QRect, word: str) -> None:
        left = cast(float, self._flash.currentValue())
        painter.fillRect(rect, faded("alert", 0.42 * left**2))
        painter.setRenderHint(SMOOTH)
        painter.setOpacity(min(1, left * 4))
        width, middle = text_width(word, 15, BOLD) + 28, rect.center().y()
        banner = QRect(rect.right() - width - 10, middle - 14, width, 28)
        box(painter, banner, COLOUR["alert"], 6)
        write(painter, banner.left() + 14, middle, banner.right(), word, "ink", 15, BOLD)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.insertion is not None:
            y = self.insertion * self._delegate.row_height - self.verticalScrollBar().value()
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, max(0, y - 2), self.viewport().width(), 3, COLOUR["armor"])
