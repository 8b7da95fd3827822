"""A chart of a combatant's armor through the fight, with a line for each pool and a step for each change."""

import sys
from collections import Counter
from operator import attrgetter, itemgetter

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QToolTip, QWidget

from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.ui.board.inspector.modifier_line import Moment
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.painting import ANTIALIASING, NO_PEN, draw_area_chart, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, armor_colour, faded

_MAX_ROUNDS_IN_FULL = 6  # a longer fight shows only the current round and those in which the armor changed
_MAX_DESCRIBED = 40  # lines of the tooltip
_MIN_STEP_DISTANCE = 4  # in pixels; the dots are wider than this
_ROUND_PADDING = 1.5  # a round is as wide as its steps and this many more
_TOP_MARGIN, _BOTTOM_MARGIN, _CLICK_DISTANCE, TEXT_SIZE = 17, 19, 14, 11

PointLabel = tuple[QPointF, str, str]  # the point that it names, its text and its colour


def _y_of(value: int, highest: int, plot: QRectF) -> int:
    return round(plot.bottom() - plot.height() * max(0, value) / highest)


class ErosionChart(QWidget):
    entry_chosen = Signal(int)  # the number of the log entry whose point was clicked
    max_label_width = 84

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(140)
        self.setAccessibleName("Erosion chart")
        self.pools: list[Gauge] = []
        self.steps: list[ErosionStep] = []
        self._round = self._ringed_entry = 0
        self.points: list[tuple[QPointF, ErosionStep]] = []  # as last painted
        self._modifier_name = ""
        self.modifier_start: Moment | None = None
        self._is_dense = False  # it has too many steps for dots, and its lines are thin, which is far quicker to paint
        self.setMouseTracking(True)

    def fill(self, pools: list[Gauge], erosion: tuple[ErosionStep, ...], round_: int, ringed_entry: int = 0) -> None:
        """Show the erosion of these pools. The points of the log entry numbered `ringed_entry` get a ring."""
        ids = {pool.id for pool in pools}
        steps = [step for step in erosion if step.gauge in ids]
        if (pools, steps, round_, ringed_entry) != (self.pools, self.steps, self._round, self._ringed_entry):
            self.pools, self.steps, self._round, self._ringed_entry = pools, steps, round_, ringed_entry
            self._refresh()

    def set_modifier(self, name: str, start: Moment | None) -> None:
        """Name the dashed line of the pools that have a modifier. With no start, it is drawn only for the present."""
        if (name, start) != (self._modifier_name, self.modifier_start):
            self._modifier_name, self.modifier_start = name, start
            self._refresh()

    def _when(self, step: ErosionStep) -> str:
        return f"Round {step.round}" if step.round else "Before the fight"

    def _leads_to_log(self, step: ErosionStep) -> bool:
        return True

    def _pool_colour(self, index: int) -> str:
        return armor_colour(index)

    def _step_colours(self, step: ErosionStep, index: int) -> tuple[str, str]:
        """Return the colours of the dot and of the label, for a step of the pool at this index."""
        return self._pool_colour(index), "text"

    def _describe(self, step: ErosionStep) -> str:
        label = next(pool.label for pool in self.pools if pool.id == step.gauge)
        return f"{self._when(step)} · {step.cause}: {label} {step.before} → {step.after}"

    def _refresh(self) -> None:
        lines = [self._describe(step) for step in self.steps[-_MAX_DESCRIBED:]] or ["No erosion yet"]
        if len(self.steps) > _MAX_DESCRIBED:
            lines[0] = f"{len(self.steps) - _MAX_DESCRIBED + 1:,} earlier changes"
        name = self._modifier_name or "Modifiers"
        lines += [f"{name}: {pool.label} {signed(pool.modifier)}" for pool in self.pools if pool.modifier]
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            step = self._step_at(QPointF(event.pos()))
            text = self.accessibleDescription()
            if step:
                text = self._describe(step)
                text += "\nClick to see the fight at that moment." if self._leads_to_log(step) else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def _step_at(self, position: QPointF) -> ErosionStep | None:
        distances = (((point - position).manhattanLength(), step) for point, step in self.points)
        distance, step = min(distances, default=(0, None))
        return step if distance <= _CLICK_DISTANCE else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (step := self._step_at(event.position())) and self._leads_to_log(step):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        step = self._step_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and step and self._leads_to_log(step):
            self.entry_chosen.emit(step.entry)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.points = []
        if not self.pools:
            return
        step_values = (*map(attrgetter("before"), self.steps), *map(attrgetter("after"), self.steps))
        highest = max(1, *(pool.full for pool in self.pools), *step_values)
        own_highest = highest
        highest += max(0, *(pool.modifier for pool in self.pools))
        left = text_width(str(highest), TEXT_SIZE) + 12
        plot = QRectF(left, _TOP_MARGIN, self.width() - left, self.height() - _TOP_MARGIN - _BOTTOM_MARGIN)
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            step_xs, modifier_x = self._paint_bands(painter, plot)
            axis_values = {0, own_highest if any(pool.full for pool in self.pools) else highest}
            if plot.height() * own_highest / highest > 70 and own_highest % 2 == 0:
                axis_values.add(own_highest // 2)
            for value in axis_values:
                draw_text(painter, 2, _y_of(value, highest, plot), left, str(value), "muted", TEXT_SIZE)
            labels = []
            for index in range(len(self.pools)):
                labels += self._paint_pool(painter, plot, highest, step_xs, index)
            modified = [pool for pool in self.pools if pool.modifier]
            starts = [self._paint_modifier(painter, plot, highest, step_xs, modifier_x, pool) for pool in modified]
            self._paint_labels(painter, [*labels, *starts[:1]])

    def _paint_bands(self, painter: QPainter, plot: QRectF) -> tuple[list[float], float]:
        """Paint a band for each round, wider if it has more steps. Return the x of each step, and the modifier's."""
        step_counts = Counter(map(attrgetter("round"), self.steps))
        rounds = {*step_counts, self._round}
        start = self.modifier_start or Moment(sys.maxsize, self._round)
        modifier_x = plot.left()
        if start.round:
            rounds.add(start.round)
        if self._round <= _MAX_ROUNDS_IN_FULL:
            rounds.update(range(1, self._round))
        step_width = plot.width() / (len(self.steps) + _ROUND_PADDING * len(rounds))
        x, first_free_x, name_y, step_xs = plot.left(), 0, self.height() - 9, []
        for index, round_ in enumerate(sorted(rounds)):
            count = step_counts[round_]
            width = step_width * (count + _ROUND_PADDING)
            if index % 2:
                painter.fillRect(QRectF(x, 8, width, plot.bottom() - 8), faded("text", 0.045))
            prefix = "Round " if width > 54 else "R"
            name = f"{prefix}{round_}" if round_ else "Before"
            name_x = round(x + (width - text_width(name, TEXT_SIZE)) / 2)
            if name_x >= first_free_x:
                first_free_x = 3 + draw_text(painter, name_x, name_y, self.width(), name, "muted", TEXT_SIZE)
            step_xs += [x + width * (step + 1) / (count + 1) for step in range(count)]
            if round_ == start.round and start.entry:
                earlier = sum(step.round == round_ and step.entry <= start.entry for step in self.steps)
                modifier_x = x + width * (earlier + 0.5) / (count + 1)
            x += width
        return step_xs, modifier_x

    def _steps_to_paint(self, xs: list[float], pool: Gauge) -> list[tuple[float, ErosionStep]]:
        """Return the pool's steps, each with its x. Of any that are too close to tell apart, only the last is kept."""
        id_, ringed = pool.id, self._ringed_entry
        steps = (each for each in zip(xs, self.steps, strict=True) if each[1].gauge == id_)
        kept = {(each[0] // _MIN_STEP_DISTANCE, each[1].entry == ringed): each for each in steps}
        return sorted(kept.values(), key=itemgetter(0))

    def _paint_modifier(
        self, painter: QPainter, plot: QRectF, highest: int, xs: list[float], start_x: float, pool: Gauge
    ) -> PointLabel:
        """Paint what the pool counts as with its modifier, from `start_x` on."""

        def point(x: float, own_value: int, modifier: int = pool.modifier) -> QPointF:
            return QPointF(round(x), _y_of(max(0, own_value + modifier), highest, plot))

        steps = [(x, step) for x, step in self._steps_to_paint(xs, pool) if x > start_x]
        first = steps[0][1].before if steps else pool.value
        corners = [point(x, value) for x, step in steps for value in (step.before, step.after)]
        last = steps[-1][1].after if steps else pool.value
        colour = "health" if pool.modifier > 0 else "harm"
        painter.setPen(pen(colour, 1.5, dashed=True))
        line = [point(start_x, first, 0), point(start_x, first), *corners, point(plot.right(), last)]
        painter.drawPolyline(QPolygonF(line))
        return line[1], self._modifier_name or signed(pool.modifier), colour

    def _paint_pool(
        self, painter: QPainter, plot: QRectF, highest: int, xs: list[float], index: int
    ) -> list[PointLabel]:
        """Paint one pool's line, with a dot for each of its steps. `xs` has the x of the steps of every pool."""

        def point(x: float, value: int) -> QPointF:
            return QPointF(round(x), _y_of(value, highest, plot))

        pool, colour = self.pools[index], self._pool_colour(index)
        steps = self._steps_to_paint(xs, pool)
        corners = [point(x, value) for x, step in steps for value in (step.before, step.after)]
        start_y = end_y = float(_y_of(pool.value, highest, plot))
        if corners:  # while a past entry is ringed, `pool` has its past value, but the line still ends at the last step
            start_y, end_y = corners[0].y(), corners[-1].y() if self._ringed_entry else end_y
        line = [QPointF(round(plot.left()), start_y), *corners, QPointF(round(plot.right()), end_y)]
        draw_area_chart(
            painter, plot, line, colour, opacity=0.13, dashed=index % 2 == 1, width=1 if self._is_dense else 2
        )
        labels = []
        for x, step in steps:
            dot_colour, label_colour = self._step_colours(step, index)
            labels.append((point(x, step.after), step.cause, label_colour))
            painter.setBrush(COLOUR[dot_colour])
            outline, radius = (pen("text", 2), 6) if step.entry == self._ringed_entry else (NO_PEN, 3.5)
            painter.setPen(outline)
            if not self._is_dense:
                painter.drawEllipse(point(x, step.after), radius, radius)
            self.points.append((point(x, step.after), step))
        return [*labels, (line[0], pool.label, colour)] if len(self.pools) > 1 else labels

    def _paint_labels(self, painter: QPainter, labels: list[PointLabel]) -> None:
        """Put each label above and right of its point, or else below and left. With no room it is left out."""
        above_round_names = self.rect().adjusted(0, 0, 0, -16)
        taken: list[QRect] = []
        for point, text, colour in reversed(labels):
            x, y, width = round(point.x()), round(point.y()), min(self.max_label_width, text_width(text, TEXT_SIZE) + 1)
            for rect in (QRect(x + 6, y - 15, width, 12), QRect(x - width - 4, y + 3, width, 12)):
                if above_round_names.contains(rect) and not any(map(rect.intersects, taken)):
                    taken.append(rect)
                    draw_text(painter, rect.left(), rect.center().y(), rect.right() + 1, text, colour, TEXT_SIZE)
                    break
