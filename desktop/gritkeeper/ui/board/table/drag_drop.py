"""Starts a drag, and follows it over the combatant table until it is dropped."""

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.pending.pending_action import PendingAction, for_target_rows
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.widgets.painting import draw_text, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR
from gritkeeper.ui.widgets.timers import Timer

_SCROLL_MARGIN, _SCROLL_INTERVAL_MS = 28, 20  # a drag this near the top or the bottom scrolls the table
_MAX_PIXMAP_WIDTH, _PIXMAP_HEIGHT, _PIXMAP_PADDING = 520, 30, 12

DragPayload = PendingAction | NewCombatants | tuple[int, ...]  # a tuple holds the turn slots to move in the turn order


class ActionMimeData(QMimeData):
    """Holds the dragged object itself, so that nothing dragged from another program can be mistaken for it."""

    def __init__(self, payload: DragPayload) -> None:
        super().__init__()
        self.payload = payload
        self.setData("application/x-gritkeeper", b"")


def drag_picture(payload: DragPayload, caption: str, pixel_ratio: float) -> tuple[QPixmap, QPoint]:
    """Return a drag's picture and hot spot. It hangs below and left of the pointer, clear of the row and receipt."""
    width = min(_MAX_PIXMAP_WIDTH, text_width(caption, weight=BOLD) + 2 * _PIXMAP_PADDING)
    pixmap = QPixmap(round(width * pixel_ratio), round(_PIXMAP_HEIGHT * pixel_ratio))
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(COLOUR["armor" if isinstance(payload, tuple) else payload.colour])
    with QPainter(pixmap) as painter:
        draw_text(painter, _PIXMAP_PADDING, _PIXMAP_HEIGHT // 2, width - 10, caption, "ground", weight=BOLD)
    return pixmap, QPoint(width + 4, -14)


def start_drag(source: QWidget, payload: DragPayload, caption: str) -> None:
    pixmap, hot_spot = drag_picture(payload, caption, source.devicePixelRatioF())
    mime_data, operation = ActionMimeData(payload), QDrag(source.window())
    operation.setMimeData(mime_data)
    operation.setPixmap(pixmap)
    operation.setHotSpot(hot_spot)
    operation.exec(Qt.DropAction.CopyAction)  # this returns only when the drag has ended


class DropZone(QObject):
    """Turns the drag events over the table into signals. The board makes previews and commands from those."""

    hovered = Signal(object, object, int)  # the pending action, its targets (the hovered one first), the pointer's x
    left = Signal()  # the pending action is no longer over a target
    dropped = Signal(object, object)  # the pending action, and its targets
    combatants_dropped = Signal(object)  # the NewCombatants

    def __init__(self, table: CombatantTable) -> None:
        super().__init__(table)
        self._table = table
        self._payload: DragPayload = ()
        self._pointer, self._whole_group = QPoint(), False
        self._scroll_timer = Timer(self, interval=_SCROLL_INTERVAL_MS)
        self._scroll_timer.timeout.connect(self._scroll_near_edge)
        table.viewport().setAcceptDrops(True)
        table.viewport().installEventFilter(self)
        table.row_drag_started.connect(self._drag_selected_rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self._end_drag()
            self.left.emit()
            return True
        if not isinstance(event, QDropEvent):  # entering and moving are kinds of QDropEvent too
            return False
        event.ignore()
        if isinstance(mime_data := event.mimeData(), ActionMimeData):
            self._payload, self._pointer = mime_data.payload, event.position().toPoint()
            self._whole_group = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
            if event.type() == QEvent.Type.DragEnter:
                self._scroll_timer.start()
            if event.type() == QEvent.Type.Drop:
                self._drop(event)
            else:
                self._hover()
                event.accept()
        return True

    def _drag_selected_rows(self) -> None:
        names = (self._table.rows.row(key).name for key in self._table.selected_keys()[:4])
        start_drag(self._table, self._table.selected_slots(), ", ".join(dict.fromkeys(names)))

    def _hover(self) -> None:
        if isinstance(self._payload, tuple):
            self._table.show_insertion_line(self._insertion_row())
        elif isinstance(self._payload, NewCombatants):
            return
        elif targets := self._targets(self._payload):
            self.hovered.emit(self._payload, targets, self._pointer.x())
        else:
            self.left.emit()

    def _drop(self, event: QDropEvent) -> None:
        self._end_drag()
        if isinstance(self._payload, tuple):
            self._table.move_before_row(self._payload, self._insertion_row())
        elif isinstance(self._payload, NewCombatants):
            self.combatants_dropped.emit(self._payload)
        elif targets := self._targets(self._payload):
            self.dropped.emit(
                for_target_rows(self._payload, self._target_keys(self._payload), self._whole_group), targets
            )
        else:
            self.left.emit()
            return
        event.accept()

    def _end_drag(self) -> None:
        self._scroll_timer.stop()
        self._table.show_insertion_line(None)

    def _targets(self, pending: PendingAction) -> tuple[int, ...]:
        return self._table.rows.targets_for(self._target_keys(pending), pending, self._whole_group)

    def _target_keys(self, pending: PendingAction) -> tuple[int, ...]:
        """Return the key of the row under the pointer. If that row is selected, the other selected keys follow.

        Over one member's bar in a collapsed group, return that member, unless the action is for the whole group.
        """
        rows, index = self._table.rows, self._table.indexAt(self._pointer)
        if not index.isValid() or rows.is_hazard(key := rows.row_keys[index.row()]):
            return ()
        selected = self._table.selected_keys()
        if key in selected and len(selected) > 1:
            return (key, *(other for other in selected if other != key))
        member = None if self._whole_group else self._table.member_at(self._pointer)
        return (key,) if member is None or rows.is_area(pending, member) else (member,)

    def _insertion_row(self) -> int:
        index = self._table.indexAt(self._pointer)
        if not index.isValid():
            return len(self._table.rows.row_keys)
        is_in_lower_half = self._pointer.y() > self._table.visualRect(index).center().y()
        return index.row() + 1 if is_in_lower_half else index.row()

    def _scroll_near_edge(self) -> None:
        """Scroll the table if the pointer is in its top or bottom margin. The deeper it is, the faster."""
        y, bottom = self._pointer.y(), self._table.viewport().rect().bottom()
        depth = min(0, y - _SCROLL_MARGIN) + max(0, y - bottom + _SCROLL_MARGIN)  # negative at the top
        scroll_bar = self._table.verticalScrollBar()
        before = scroll_bar.value()
        scroll_bar.setValue(before + depth // 2)
        if scroll_bar.value() != before:
            self._hover()
