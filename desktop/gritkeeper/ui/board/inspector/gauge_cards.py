"""The inspector's grid of cards, one for each gauge. A click on it opens the "Set by hand" dialog."""

from math import ceil

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from gritkeeper.domain.ruleset.gauges import Gauge, PipsGauge
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG

_MAX_COLUMNS, _CARD_HEIGHT, _GAP = 3, 56, 7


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
            self.setFixedHeight(ceil(len(gauges) / self._column_count()) * (_CARD_HEIGHT + _GAP) - _GAP)
            self.update()

    def _column_count(self) -> int:
        return 2 if len(self.gauges) == 4 else min(_MAX_COLUMNS, len(self.gauges))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            for index, gauge in enumerate(self.gauges):
                row, column = divmod(index, self._column_count())
                pitch = (self.width() + _GAP) // self._column_count()
                card = QRect(column * pitch, row * (_CARD_HEIGHT + _GAP), pitch - _GAP, _CARD_HEIGHT)
                draw_box(painter, card, COLOUR["ground"], radius=7, outline=pen("armor") if self.hasFocus() else None)
                left, right, label_y, value_y = card.left() + 10, card.right() - 3, card.top() + 16, card.top() + 36
                erosion = gauge.erosion_text if isinstance(gauge, PipsGauge) else ""
                value, suffix = (erosion, "") if erosion else gauge.value_and_suffix
                capitals = gauge.label.upper()
                label = capitals if text_width(capitals, 11, STRONG) <= right - left else gauge.label
                draw_text(painter, left, label_y, right, label, gauge.layer, size=11, weight=STRONG)
                size = 20 if text_width(value, 20, BOLD) + text_width(suffix, 12, STRONG) + 5 <= right - left else 14
                end = draw_text(painter, left, value_y, right, value, size=size, weight=BOLD)
                draw_text(painter, end + 5, value_y + size // 7, right, suffix, "muted", size=12, weight=STRONG)
