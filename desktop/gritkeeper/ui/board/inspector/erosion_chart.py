"""A combatant's armor through the fight: a line for each pool, a step for each change."""

from collections import Counter

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QToolTip, QWidget

from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.ui.widgets.basic import tooltip
from gritkeeper.ui.widgets.painting import NO_PEN, SMOOTH, pen, text_width, write
from gritkeeper.ui.widgets.theme import COLOUR, armor_colour, faded

_EVERY_ROUND_UP_TO, _REACH = 6, 14


def _in_words(step: ErosionStep) -> str:
    when = f"Round {step.round}" if step.round else "Before the fight"
    return f"{when} · {step.cause}: {step.gauge} {step.before} → {step.after}"


class ErosionChart(QWidget):
    entry_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(140)
        self.setAccessibleName("Erosion chart")
        self.pools: list[Gauge] = []
        self.steps: list[ErosionStep] = []
        self._round = self._shown = 0
        self.points: list[tuple[QPointF, ErosionStep]] = []  # as last painted
        self.setMouseTracking(True)

    def fill(self, pools: list[Gauge], wear: tuple[ErosionStep, ...], round_: int, shown: int = 0) -> None:
        """`shown` is the entry whose points are ringed."""
        steps = [step for step in wear if any(pool.id == step.gauge for pool in pools)]
        if (pools, steps, round_, shown) != (self.pools, self.steps, self._round, self._shown):
            self.pools, self.steps, self._round, self._shown = pools, steps, round_, shown
            self.setAccessibleDescription("\n".join(map(_in_words, steps)) or "No erosion yet")
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            step = self._step_at(QPointF(event.pos()))
            text = (
                f"{_in_words(step)}\nClick to see the fight at that moment." if step else self.accessibleDescription()
            )
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def _step_at(self, at: QPointF) -> ErosionStep | None:
        near = (((point - at).manhattanLength(), step) for point, step in self.points)
        distance, step = min(near, default=(0, None))
        return step if distance <= _REACH else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor) if self._step_at(event.position()) else self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (step := self._step_at(event.position())):
            self.entry_chosen.emit(step.entry)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.points = []
        if not self.pools:
            return
        top = max(1, *(pool.full for pool in self.pools), *(max(step.before, step.after) for step in self.steps))
        left = text_width(str(top), 11) + 12
        plot = QRectF(left, 18, self.width() - left, self.height() - 38)
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            xs = self._paint_rounds(painter, plot)
            for value in {0, top, *([top // 2] if top > 3 else range(top))}:
                write(painter, 2, round(plot.bottom() - plot.height() * value / top), left, str(value), "muted", 11)
            labels = [
                label
                for at, pool in enumerate(self.pools)
                for label in self._paint_pool(painter, plot, top, xs, at, pool)
            ]
            self._paint_labels(painter, labels)

    def _paint_rounds(self, painter: QPainter, plot: QRectF) -> list[float]:
        """A band for each round, wider for more steps. Returns each step's x."""
        counts = Counter(step.round for step in self.steps)
        # A long fight shows only the rounds in which something happened, and this one.
        quiet = range(1, self._round + 1) if self._round <= _EVERY_ROUND_UP_TO else ()
        rounds = sorted({*counts, *quiet, self._round})
        unit = plot.width() / (len(self.steps) + 1.5 * len(rounds))
        x, free, xs = plot.left(), 0, []
        for at, round_ in enumerate(rounds):
            width = unit * (counts[round_] + 1.5)
            if at % 2:
                painter.fillRect(QRectF(x, 8, width, plot.bottom() - 8), faded("text", 0.045))
            name = (f"Round {round_}" if width > 54 else f"R{round_}") if round_ else "Before"
            start = round(x + (width - text_width(name, 11)) / 2)
            if start >= free:
                free = write(painter, start, self.height() - 9, self.width(), name, "muted", 11) + 3
            xs += [x + width * (step + 1) / (counts[round_] + 1) for step in range(counts[round_])]
            x += width
        return xs

    def _paint_pool(
        self, painter: QPainter, plot: QRectF, top: int, xs: list[float], at: int, pool: Gauge
    ) -> list[tuple[QPointF, str, str]]:
        def point(x: float, value: int) -> QPointF:
            return QPointF(round(x), round(plot.bottom() - plot.height() * value / top))

        colour = armor_colour(at)
        steps = [(x, step) for x, step in zip(xs, self.steps, strict=True) if step.gauge == pool.id]
        line = [point(plot.left(), steps[0][1].before if steps else pool.value)]
        line += [point(x, value) for x, step in steps for value in (step.before, step.after)]
        line.append(point(plot.right(), steps[-1][1].after if steps and self._shown else pool.value))
        painter.setPen(NO_PEN)
        painter.setBrush(faded(colour, 0.13))
        painter.drawPolygon(QPolygonF([*line, plot.bottomRight(), plot.bottomLeft()]))
        painter.setPen(pen(colour, 2, dashed=at % 2 == 1))
        painter.drawPolyline(QPolygonF(line))
        painter.setPen(NO_PEN)
        painter.setBrush(COLOUR[colour])
        for x, step in steps:
            painter.setPen(pen("text", 2) if step.entry == self._shown else NO_PEN)
            painter.drawEllipse(point(x, step.after), radius := 6 if step.entry == self._shown else 3.5, radius)
            self.points.append((point(x, step.after), step))
        labels = [(point(x, step.after), step.cause, "text") for x, step in steps]
        return [*labels, (line[0], pool.label, colour)] if len(self.pools) > 1 else labels

    def _paint_labels(self, painter: QPainter, labels: list[tuple[QPointF, str, str]]) -> None:
        """Above and right of its point, else below and left. Where both are taken, the tooltip still has it."""
        taken: list[QRect] = []
        for point, text, colour in reversed(labels):
            width = min(84, text_width(text, 11) + 1)
            x, y = round(point.x()), round(point.y())
            for spot in (QRect(x + 6, y - 15, width, 12), QRect(x - width - 4, y + 3, width, 12)):
                if self.rect().adjusted(0, 0, 0, -16).contains(spot) and not any(map(spot.intersects, taken)):
                    taken.append(spot)
                    write(painter, spot.left(), spot.center().y(), spot.right() + 1, text, colour, 11)
                    break
