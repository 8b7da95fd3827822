"""A column of cards. One at a time is open, to show its options, and any can be dragged to another place."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QPushButton, QSizePolicy, QWidget

from gritkeeper.ui.game_editor.emblems import Emblem, EmblemView
from gritkeeper.ui.game_editor.panel import Panel
from gritkeeper.ui.widgets.controls import DELETE_KEYS, button, key_name
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, NO_PEN, draw_box, pen
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, font

_ARROW_GAP, _PLAIN_GAP, _ARROW_X = 16, 7, 41
_MAX_SENTENCE_LENGTH = 400
_ARROWS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Heading(NamedTuple):
    title: str
    kind: str
    sentence: str
    emblem: Emblem


class CardHead(QAbstractButton):
    """The part of a card that is always shown. A click opens the card, and a drag moves it."""

    dragged = Signal(QPoint, QPoint)  # where the pointer was pressed and where it is, on the screen
    dropped = Signal()
    stepped = Signal(int, bool)  # up or down by key, and whether the card itself is to move
    removed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._pressed_at, self._is_dragging = QPoint(), False
        self._emblem = EmblemView(Emblem("muted", ""), 34)
        self._title, self._kind = label(face=font(15, STRONG)), label("", "muted", font(12))
        self._title.setMaximumWidth(300)
        self._sentence, self._message = (
            shrinkable(label("", "muted", font(13))),
            shrinkable(label("", "harm", font(13))),
        )
        self._tools = {
            "Move {} up": self._tool("↑", f"Move up ({key_name('Alt+Up')})"),
            "Move {} down": self._tool("↓", f"Move down ({key_name('Alt+Down')})"),
            "Remove {}": self._tool("×", "Remove (Delete)"),
        }
        self.up, self.down, remove = self._tools.values()
        self.up.clicked.connect(lambda: self.stepped.emit(-1, True))
        self.down.clicked.connect(lambda: self.stepped.emit(1, True))
        remove.clicked.connect(self.removed)
        text = vbox(hbox(self._title, self._kind, None), self._sentence, self._message, gap=1)
        row = hbox(self._emblem, Stretch(text), hbox(*self._tools.values(), gap=0), gap=11)
        row.setContentsMargins(24, 9, 8, 9)
        self.setLayout(row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    @staticmethod
    def _tool(text: str, tip: str) -> QPushButton:
        tool = button(text, look="link", tip=tip)
        tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the head has a key for each
        tool.setCursor(Qt.CursorShape.ArrowCursor)
        return tool

    def fill(self, heading: Heading, message: str, is_error: bool) -> None:
        self._title.setText(heading.title)
        self._kind.setText("" if heading.kind.casefold() == heading.title.casefold() else heading.kind)
        is_long = len(heading.sentence) > _MAX_SENTENCE_LENGTH
        set_text_or_hide(self._sentence, f"{heading.sentence[:_MAX_SENTENCE_LENGTH]}…" if is_long else heading.sentence)
        set_text_or_hide(self._message, message)
        set_style_property(self._message, "tint", "harm" if is_error else "guard")
        self._emblem.emblem = heading.emblem
        self._emblem.update()
        self.setAccessibleName(f"{heading.title} card")
        self.setAccessibleDescription(f"{heading.sentence} {message}".strip())
        for name, tool in self._tools.items():
            tool.setAccessibleName(name.format(heading.title))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.globalPosition().toPoint()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.globalPosition().toPoint()
        if self.isDown() and (at - self._pressed_at).manhattanLength() >= QApplication.startDragDistance():
            self._is_dragging = True
            self.setDown(False)
        if self._is_dragging:
            self.dragged.emit(self._pressed_at, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_dragging:
            self._is_dragging = False
            self.dropped.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            chord = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier
            self.stepped.emit(_ARROWS[event.key()], bool(event.modifiers() & chord))
        elif event.key() in DELETE_KEYS:
            self.removed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            if self.hasFocus():
                draw_box(painter, self.rect().adjusted(1, 1, -1, -1), None, 8, pen("armor", 1.5))
            painter.setPen(NO_PEN)
            painter.setBrush(COLOUR["faint"])
            for x, y in ((x, y) for x in (10, 15) for y in (-5, 0, 5)):
                painter.drawEllipse(QPointF(x, self.height() / 2 + y), 1.2, 1.2)


class Card(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.head = CardHead()
        self.panel: Panel | None = None
        self.outline = "line"
        self._body = vbox()
        self.setLayout(vbox(self.head, self._body, gap=0))

    def set_panel(self, panel: Panel | None) -> None:
        clear_layout(self._body)
        self.panel = panel
        if panel:
            inset = vbox(panel)
            inset.setContentsMargins(24, 12, 14, 12)
            self._body.addWidget(holder := container(inset))
            panel.refresh()
            holder.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            draw_box(painter, self.rect(), COLOUR["panel"], 9, pen(self.outline))
            if self.panel:
                painter.fillRect(1, self.head.height(), self.width() - 2, 1, COLOUR["line"])


class CardColumn(QWidget):
    toggled = Signal(int)
    moved = Signal(int, int)  # from, to
    removed = Signal(int)
    dragged_to = Signal(QPoint)  # in its own coordinates

    def __init__(self, has_arrows: bool) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self._has_arrows, self._gap = has_arrows, _ARROW_GAP if has_arrows else _PLAIN_GAP
        self._grip: int | None = None  # during a drag, how far below its card's top the pointer is
        self._middles: list[int] = []  # of the cards, as the drag began
        self._drop_index = 0
        self._layout = vbox(gap=self._gap, margins=(0, self._gap if has_arrows else 0))
        self.setLayout(self._layout)

    def set_count(self, count: int) -> None:
        """Have this many cards, all closed."""
        while len(self.cards) > count:
            card = self.cards.pop()
            card.hide()
            card.deleteLater()
        while len(self.cards) < count:
            self._add_card(len(self.cards))
        for index, card in enumerate(self.cards):
            card.set_panel(None)
            card.head.up.setEnabled(index > 0)
            card.head.down.setEnabled(index < count - 1)

    def _add_card(self, index: int) -> None:
        card = Card()
        card.head.clicked.connect(lambda: self.toggled.emit(index))
        card.head.removed.connect(lambda: self.removed.emit(index))
        card.head.stepped.connect(lambda step, moves: self._step(index, index + step, moves))
        card.head.dragged.connect(lambda pressed_at, at: self._drag(index, pressed_at, at))
        card.head.dropped.connect(lambda: self._drop(index))
        self.cards.append(card)
        self._layout.addWidget(card)
        card.show()

    def _step(self, old: int, new: int, moves_card: bool) -> None:
        if 0 <= new < len(self.cards):
            if moves_card:
                self.moved.emit(old, new)
            self.cards[new].head.setFocus()
            self.dragged_to.emit(self.cards[new].pos())

    def _drag(self, index: int, pressed_at: QPoint, at: QPoint) -> None:
        """Move the card with the pointer, and the others out of its way."""
        held, pointer = self.cards[index], self.mapFromGlobal(at)
        if self._grip is None:
            self._grip = self.mapFromGlobal(pressed_at).y() - held.y()
            self._middles = [card.geometry().center().y() for card in self.cards]
            self._layout.setEnabled(False)
            held.raise_()
        top = pointer.y() - self._grip
        edges = [top if other < index else top + held.height() for other in range(len(self.cards))]
        self._drop_index = sum(edges[other] > y for other, y in enumerate(self._middles) if other != index)
        order = [card for card in self.cards if card is not held]
        order.insert(self._drop_index, held)
        y = self._layout.contentsMargins().top()
        for card in order:
            card.move(0, max(0, min(top, self.height() - held.height())) if card is held else y)
            y += card.height() + self._gap
        self.update()
        self.dragged_to.emit(pointer)

    def _drop(self, index: int) -> None:
        self._grip = None
        self._layout.setEnabled(True)
        self._layout.invalidate()
        if self._drop_index != index:
            self._step(index, self._drop_index, moves_card=True)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._has_arrows or self._grip is not None or not self.cards:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            painter.setPen(pen("faint", 1.5))
            for tip in (*(card.y() - 3 for card in self.cards), self.cards[-1].geometry().bottom() + self._gap - 2):
                painter.drawLine(QPointF(_ARROW_X, tip - self._gap + 5), QPointF(_ARROW_X, tip))
                painter.drawPolyline([QPointF(_ARROW_X + dx, tip - abs(dx)) for dx in (-4, 0, 4)])
