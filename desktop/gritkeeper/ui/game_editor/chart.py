"""The test bench's chart of health lost against damage dealt."""

from collections.abc import Iterator
from itertools import pairwise
from time import perf_counter

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.values import Refusal
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_area_chart, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, fill_of
from gritkeeper.ui.widgets.timers import single_shot

_SLICE_SECONDS, _MIN_HEIGHT = 0.012, 132
Point = tuple[int, int]  # the damage dealt, and the health lost


def _without_long_tail(points: list[Point], typed: int) -> list[Point]:
    """Drop most of the level stretch at the end, which would squeeze the part that matters."""
    last_change = max((point[0] for earlier, point in pairwise(points) if point[1] != earlier[1]), default=None)
    return points if last_change is None else [each for each in points if each[0] <= max(last_change * 1.5 + 2, typed)]


class LossChart(QWidget):
    """Works its points out a few at a time, between events, so that a slow game cannot hold up typing."""

    def __init__(self) -> None:
        super().__init__()
        self.points: list[Point] = []
        self._found: list[Point] = []
        self._source: Iterator[Point] = iter(())
        self._typed: int | None = None
        self._pointed: int | None = None  # the damage under the pointer
        self._note = ""
        self._timer = single_shot(self, 0, self._work)
        self.setMinimumHeight(_MIN_HEIGHT)
        self.setMouseTracking(True)
        self.setAccessibleName("Chart of health lost against damage dealt")

    @property
    def is_working(self) -> bool:
        return self._timer.isActive()

    def plot(self, source: Iterator[Point], typed: int | None) -> None:
        """The old line stays until the new one is ready. The point for the typed damage is marked."""
        self._source, self._found, self._typed = source, [], typed
        self._timer.start()

    def _work(self) -> None:
        deadline, self._note = perf_counter() + _SLICE_SECONDS, ""
        try:
            for point in self._source:
                self._found.append(point)
                if perf_counter() > deadline:
                    self._timer.start()
                    return
        except Refusal as refusal:
            self._note = str(refusal)
        self.points = _without_long_tail(self._found, self._typed or 0)
        self.setAccessibleDescription("; ".join(f"{dealt} costs {lost}" for dealt, lost in self.points[::4]))
        self.update()

    def _area(self) -> QRectF:
        left = 14 + max((text_width(str(lost), 11) for _, lost in self.points), default=0)
        return QRectF(self.rect()).adjusted(left, 30, -14, -22)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.points:
            area = self._area()
            self._pointed = round((event.position().x() - area.left()) / area.width() * self.points[-1][0])
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            draw_box(painter, self.rect(), COLOUR["ground"], 9, pen("line"))
            draw_text(painter, 10, 15, self.width(), "Health lost", "muted", 12, STRONG)
            if len(self.points) > 1:
                self._paint_line(painter)
            else:
                draw_text(painter, 10, self.height() // 2, self.width() - 10, self._note, "muted", 12)

    def _paint_line(self, painter: QPainter) -> None:
        area, most = self._area(), self.points[-1][0]
        low, high = min(0, *(lost for _, lost in self.points)), max(1, *(lost for _, lost in self.points))

        def place(dealt: int, lost: int) -> QPointF:
            x, y = dealt / most, (lost - low) / (high - low)
            return QPointF(area.left() + area.width() * x, area.bottom() - area.height() * y)

        for lost in {low, (low + high) // 2, high}:
            y = place(0, lost).y()
            painter.setPen(pen("line"))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            draw_text(painter, 8, round(y), self.width(), str(lost), "faint", 11)
        below, right = round(area.bottom()) + 12, round(area.right())
        draw_text(painter, round(area.left()), below, right, "0", "faint", 11)
        draw_text(painter, right - text_width(str(most), 11), below, self.width(), str(most), "faint", 11)
        draw_text(painter, round(area.center().x()) - 36, below, right, "Damage dealt", "muted", 11)
        painter.setPen(pen("faint", 1, dashed=True))  # what it would lose with no layers
        painter.drawLine(place(0, 0), place(min(most, high), min(most, high)))
        draw_area_chart(painter, area, [place(*point) for point in self.points], "health", 0.16)
        if (wanted := self._typed if self._pointed is None else self._pointed) is not None:
            dealt, lost = min(self.points, key=lambda point: abs(point[0] - wanted))
            painter.setPen(pen("ground", 1.5))
            painter.setBrush(fill_of("guard"))
            painter.drawEllipse(place(dealt, lost), 4.5, 4.5)
            text = f"{dealt} damage costs {lost}"
            draw_text(painter, right - text_width(text, 12, STRONG), 15, self.width(), text, "guard", 12, STRONG)
