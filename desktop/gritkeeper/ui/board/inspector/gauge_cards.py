"""The inspector's large figures. A click sets them by hand."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from gritkeeper.domain.ruleset.gauges import Gauge, PipsGauge
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.widgets.painting import SMOOTH, box, pen, text_width, write
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG

_ACROSS, _HEIGHT, _GAP = 3, 56, 7


class GaugeCards(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.gauges: tuple[Gauge, ...] = ()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        with_key_hints(self, "Set by hand{by_hand}")

    def fill(self, gauges: tuple[Gauge, ...]) -> None:
        if gauges != self.gauges:
            self.gauges = gauges
            self.setAccessibleName("; ".join(map(str, gauges)))
            self.setFixedHeight(-(-len(gauges) // self._across()) * (_HEIGHT + _GAP) - _GAP)
            self.update()

    def _across(self) -> int:
        return 2 if len(self.gauges) == 4 else min(_ACROSS, len(self.gauges))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            for at, gauge in enumerate(self.gauges):
                row, column = divmod(at, self._across())
                pitch = (self.width() + _GAP) // self._across()
                card = QRect(column * pitch, row * (_HEIGHT + _GAP), pitch - _GAP, _HEIGHT)
                box(painter, card, COLOUR["ground"], 7, pen("armor") if self.hasFocus() else None)
                x, right = card.left() + 10, card.right() - 3
                worn = gauge.erosion_text if isinstance(gauge, PipsGauge) else ""
                figure, small = (worn, "") if worn else gauge.value_and_suffix
                name = gauge.label.upper() if text_width(gauge.label.upper(), 11, STRONG) <= right - x else gauge.label
                write(painter, x, card.top() + 16, right, name, gauge.layer, 11, STRONG)
                size = 20 if text_width(figure, 20, BOLD) + text_width(small, 12, STRONG) + 5 <= right - x else 14
                end = write(painter, x, card.top() + 36, right, figure, size=size, weight=BOLD)
                write(painter, end + 5, card.top() + 36 + size // 7, right, small, "muted", 12, STRONG)
