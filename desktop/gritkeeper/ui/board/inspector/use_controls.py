"""The controls with which the GM spends and gives back an ability's uses, and changes a counter."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from gritkeeper.domain.abilities import Ability
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, tooltip
from gritkeeper.ui.widgets.layouts import hbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, NO_BRUSH, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, font

MAX_PIPS = 5
Change = Callable[[int], object]  # it is given 1 or -1


class _Pip(QAbstractButton):
    def __init__(self, ability_name: str, change: Change) -> None:
        super().__init__()
        self._ability_name = ability_name
        self.is_filled: bool | None = None
        self.setFixedSize(16, 22)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: change(-1 if self.is_filled else 1))

    def set_filled(self, is_filled: bool) -> None:
        if is_filled != self.is_filled:
            self.is_filled = is_filled
            text = f"{'Spend' if is_filled else 'Give back'} a use of {self._ability_name}"
            self.setAccessibleName(text)
            self.setToolTip(tooltip(text))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            is_lit = self.hasFocus() or self.underMouse()
            painter.setPen(pen("armor", 2) if is_lit else pen("text" if self.is_filled else "muted", 1.2))
            painter.setBrush(COLOUR["text"] if self.is_filled else NO_BRUSH)
            painter.drawEllipse(QPointF(self.width() / 2, self.height() / 2), 5, 5)


class Pips(QWidget):
    """A pip for each use. A click on a filled one spends a use, and a click on an empty one gives a use back."""

    def __init__(self, ability_name: str, maximum: int, change: Change) -> None:
        super().__init__()
        self._pips = [_Pip(ability_name, change) for _ in range(maximum)]
        self.setLayout(hbox(*self._pips, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_value(self, left: int) -> None:
        for index, pip in enumerate(self._pips):
            pip.set_filled(index < left)


class Stepper(QWidget):
    """A value and its maximum, between a − and a + button."""

    def __init__(self, name: str, maximum: int, change: Change, minimum: int = 0) -> None:
        super().__init__()
        self._minimum, self._maximum, self._change, self._value = minimum, maximum, change, 0
        self._text = label(face=font(13, STRONG))
        self._text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._text.setFixedWidth(
            text_width(f"{'0' * max(len(str(minimum)), len(str(maximum)))} of {maximum}", 13, STRONG) + 4
        )
        less, more = (button(text, partial(self._step, step), "step") for text, step in (("−", -1), ("+", 1)))
        less.setAccessibleName(f"Lower {name}")
        more.setAccessibleName(f"Raise {name}")
        self.setLayout(hbox(less, self._text, more, gap=4))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_value(self, value: int) -> None:
        self._value = value
        self._text.setText(f"{value} of {self._maximum}")

    def _step(self, step: int) -> None:
        # The buttons stay enabled at the limits. A disabled one would lose the focus, and pass clicks to its card.
        if self._minimum <= self._value + step <= self._maximum:
            self._change(step)


def uses_control(ability: Ability, change: Change) -> Pips | Stepper | None:
    if ability.max_uses is None:
        return None
    if ability.max_uses <= MAX_PIPS:
        return Pips(ability.name, ability.max_uses, change)
    return Stepper(f"the uses of {ability.name}", ability.max_uses, change)
