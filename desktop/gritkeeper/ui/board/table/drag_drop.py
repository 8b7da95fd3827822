"""Drags within the Fight screen: starting one, and following it over the table."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QDrag, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.pending.pending_action import PendingAction, for_target_rows
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.widgets.painting import text_width, write
from gritkeeper.ui.widgets.theme import BOLD, COLOUR

_EDGE, _SCROLL_MS = 28, 20

Rows = tuple[int, ...]
Load = PendingAction | Rows | NewCombatants


class ActionMimeData(QMimeData):
    """Carries the object itself, so nothing dragged from another program or window can pass for one."""

    def __init__(self, load: Load) -> None:
        super().__init__()
        self.load = load
        self.setData("application/x-gritkeeper", b"")


def picture_of(load: Load, caption: str, scale: float) -> tuple[QPixmap, QPoint]:
    """With where the pointer is: above and to the right, so that the row's figures and the receipt stay clear."""
    width = min(520, text_width(caption, 14, BOLD) + 24)
    picture = QPixmap(round(width * scale), round(30 * scale))
    picture.setDevicePixelRatio(scale)
    picture.fill(COLOUR["armor" if isinstance(load, tuple) else load.colour])
    with QPainter(picture) as painter:
        write(painter, 12, 15, width - 10, caption, "ground", 14, BOLD)
    return picture, QPoint(width + 4, -14)


def drag(source: QWidget, load: Load, caption: str) -> None:
    picture, pointer = picture_of(load, caption, source.devicePixelRatioF())
    parcel, moving = ActionMimeData(load), QDrag(source.window())
    moving.setMimeData(parcel)
    moving.setPixmap(picture)
    moving.setHotSpot(pointer)
    moving.exec(Qt.DropAction.CopyAction)


class DropZone(QObject):
    hovered = Signal(object, object, int)  # the cargo, its targets (the hovered one first), and the pointer's x
    left = Signal()
    dropped = Signal(object, object)
    recruited = Signal(object)

    def __init__(self, table: CombatantTable) -> None:
        super().__init__(table)
        self._table = table
        self._load: Load = ()
        self._whole = False
        self._at = QPoint()
        self._scroller = QTimer(self, interval=_SCROLL_MS)
        self._scroller.timeout.connect(self._scroll)
        self._handlers: dict[QEvent.Type, Callable[[QDropEvent], None]] = {
            QEvent.Type.DragEnter: self._enter,
            QEvent.Type.DragMove: self._move,
            QEvent.Type.Drop: self._drop,
        }
        table.viewport().setAcceptDrops(True)
        table.viewport().installEventFilter(self)
        table.dragged_rows.connect(self._drag_rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDropEvent):
            parcel = event.mimeData()
            event.ignore()
            if isinstance(parcel, ActionMimeData):
                self._load, self._at = parcel.load, event.position().toPoint()
                self._whole = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
                self._handlers[event.type()](event)
            return True
        if event.type() == QEvent.Type.DragLeave:
            self._stop()
            self.left.emit()
            return True
        return False

    def _drag_rows(self) -> None:
        rows = self._table.selected()
        drag(self._table, rows, ", ".join(self._table.rows.row(who).name for who in rows[:4]))

    def _enter(self, event: QDropEvent) -> None:
        self._scroller.start()
        self._follow()
        event.accept()

    def _move(self, event: QDropEvent) -> None:
        self._follow()
        event.accept()

    def _drop(self, event: QDropEvent) -> None:
        self._stop()
        if isinstance(self._load, tuple):
            self._table.move_to(self._load, self._insertion())
        elif isinstance(self._load, NewCombatants):
            self.recruited.emit(self._load)
        elif targets := self._targets(self._load):
            self.dropped.emit(for_target_rows(self._load, self._keys(), self._whole), targets)
        else:
            self.left.emit()
            return
        event.accept()

    def _stop(self) -> None:
        self._scroller.stop()
        self._mark_insertion(None)

    def _follow(self) -> None:
        if isinstance(self._load, tuple):
            self._mark_insertion(self._insertion())
        elif isinstance(self._load, NewCombatants):
            return
        elif targets := self._targets(self._load):
            self.hovered.emit(self._load, targets, self._at.x())
        else:
            self.left.emit()

    def _targets(self, pending: PendingAction) -> Rows:
        return self._table.rows.aimed_at(self._keys(), pending, self._whole)

    def _keys(self) -> Rows:
        """The row under the pointer; with it the whole selection, if it is part of that."""
        index = self._table.indexAt(self._at)
        if not index.isValid():
            return ()
        key, selected = self._table.rows.lineup[index.row()], self._table.keys()
        return (key, *(other for other in selected if other != key)) if key in selected else (key,)

    def _insertion(self) -> int:
        index = self._table.indexAt(self._at)
        if not index.isValid():
            return len(self._table.rows.lineup)
        return index.row() + (self._at.y() > self._table.visualRect(index).center().y())

    def _mark_insertion(self, place: int | None) -> None:
        if place != self._table.insertion:
            self._table.insertion = place
            self._table.viewport().update()

    def _scroll(self) -> None:
        area: QRect = self._table.viewport().rect()
        push = min(0, self._at.y() - _EDGE) + max(0, self._at.y() - area.bottom() + _EDGE)
        bar = self._table.verticalScrollBar()
        was = bar.value()
        bar.setValue(was + push // 2)
        if bar.value() != was:
            self._follow()
