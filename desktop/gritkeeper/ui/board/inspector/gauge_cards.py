"""The inspector's grid of cards, one for each gauge. A click on it opens the "Set by hand" dialog."""

from math import ceil

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from gritkeeper.domain.ruleset.gauges import Gauge, PipsGauge
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG

_MAX_COLUMNS, _CARD_HEIGHT, _GAP = 3, 46, 7


def _value_and_suffix(gauge: Gauge) -> tuple[str, str]:
    """Return the large text and the small one, such as "5" and "3 of 4, +2"."""
    value, suffix = gauge.value_and_suffix
    if isinstance(gauge, PipsGauge) and gauge.erosion_text and gauge.next_full == gauge.full:
        return value, f"{suffix}, was {gauge.uneroded}"
    return value, suffix.strip("()")


def _draw_card(painter: QPainter, card: QRect, gauge: Gauge) -> None:
    left, right, label_y, value_y = card.left() + 9, card.right() - 3, card.top() + 13, card.top() + 31
    value, suffix = _value_and_suffix(gauge)
    capitals = gauge.label.upper()
    label = capitals if text_width(capitals, 11, STRONG) <= right - left else gauge.label
    label_end = draw_text(painter, left, label_y, right, label, gauge.layer, size=11, weight=STRONG)
    tint = "harm" if gauge.modifier < 0 else "health" if gauge.modifier or gauge.temp else "muted"
    own, comma, extra = suffix.partition(", ")

    def fits(size: int, small_text: str) -> bool:
        return text_width(value, size, BOLD) + text_width(small_text, 12) + 5 <= right - left

    if extra and not fits(18, suffix) and label_end + text_width(extra, 11) + 5 <= right:
        draw_text(painter, label_end + 5, label_y, right, extra, tint, 11)
        comma = extra = ""
    size = 18 if fits(18, own + comma + extra) else 14
    end = draw_text(painter, left, value_y, right, value, size=size, weight=BOLD)
    is_only_modifier = bool(gauge.modifier) and ", " not in suffix
    end = draw_text(
        painter, end + 5, value_y + size // 7, right, own + comma, tint if is_only_modifier else "muted", 12
    )
    draw_text(painter, end, value_y + size // 7, right, extra, tint, 12)


class GaugeCards(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.gauges: tuple[Gauge, ...] = ()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        with_key_hints(self, "Set by hand{by_hand}")

    def fill(self, gauges: tuple[Gauge, ...]) -> None:
        self.setVisible(bool(gauges))
        if gauges != self.gauges:
            self.gauges = gauges
            self.setAccessibleName("; ".join(map(str, gauges)))
            self.setFixedHeight(max(1, ceil(len(gauges) / self._column_count())) * (_CARD_HEIGHT + _GAP) - _GAP)
            self.update()

    def _column_count(self) -> int:
        return 2 if len(self.gauges) == 4 else max(1, min(_MAX_COLUMNS, len(self.gauges)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            for index, gauge in enumerate(self.gauges):
                row, column = divmod(index, self._column_count())
                pitch = (self.width() + _GAP) // self._column_count()
                card = QRect(column * pitch, row * (_CARD_HEIGHT + _GAP), pitch - _GAP, _CARD_HEIGHT)
                draw_box(painter, card, COLOUR["ground"], radius=7, outline=pen("armor") if self.hasFocus() else None)
                _draw_card(painter, card, gauge)
