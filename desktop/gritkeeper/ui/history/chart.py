"""The erosion chart across a whole campaign. It has a band for each fight, and a narrow one for what came between."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter

from gritkeeper.campaign.careers.career import Appearance
from gritkeeper.campaign.careers.causes import ADJUSTMENTS, gain_of
from gritkeeper.campaign.journal.dates import long_date
from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.campaign.search.places import LogPlace
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.ui.board.inspector.erosion_chart import TEXT_SIZE, ErosionChart, PointLabel
from gritkeeper.ui.widgets.painting import draw_text, text_width
from gritkeeper.ui.widgets.theme import faded

_FIGHT_PADDING, _GAP_PADDING = 3, 0.5  # a band is as wide as its steps and this many more
_MIN_NAME_WIDTH, _MIN_BAND_WIDTH, _MAX_LABELLED_STEPS, _MAX_DOTS = 44, 3, 30, 100


class _Band(NamedTuple):
    appearance: Appearance
    is_fight: bool  # otherwise it is the time after that fight
    step_count: int

    @property
    def share(self) -> float:
        return self.step_count + (_FIGHT_PADDING if self.is_fight else _GAP_PADDING)


class CampaignChart(ErosionChart):
    """Each step's `entry` is its own number in this chart, counted from 1."""

    place_chosen = Signal(LogPlace)
    max_label_width = 160

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chart across the campaign")
        self._bands: list[_Band] = []
        self._sources: list[tuple[Appearance, int]] = []  # each step's fight, and its entry there, or 0 if it is later
        self._shown: tuple[Sequence[Gauge], Sequence[Appearance]] = (), ()
        self._marked = 0  # the id of an encounter
        self.entry_chosen.connect(self._on_step_chosen)

    def show_fights(self, gauges: Sequence[Gauge], appearances: Sequence[Appearance]) -> None:
        if (gauges, appearances) == self._shown:
            return
        self._shown = gauges, appearances
        ids, steps = {gauge.id for gauge in gauges}, list[ErosionStep]()
        self._bands, self._sources = [], []
        for appearance in appearances:
            for is_fight, all_steps in ((True, appearance.part.steps), (False, appearance.steps_after)):
                own = [step for step in all_steps if step.gauge in ids]
                self._bands.append(_Band(appearance, is_fight, len(own)))
                self._sources += [(appearance, step.entry) for step in own]
                steps += [ErosionStep(number, *step[1:]) for number, step in enumerate(own, len(steps) + 1)]
        values = {id_: gauge.value for each in appearances for id_, gauge in each.part.start.items()}
        values |= {step.gauge: step.after for step in steps}
        self.pools = [replace(gauge, value=values.get(gauge.id, gauge.value), modifier=0) for gauge in gauges]
        self.steps, self._is_dense = steps, len(steps) > _MAX_DOTS
        self._refresh()

    def mark(self, encounter: int) -> None:
        self._marked = encounter
        self.update()

    def _on_step_chosen(self, number: int) -> None:
        appearance, entry = self._sources[number - 1]
        self.place_chosen.emit(LogPlace(appearance.encounter, entry))

    def _when(self, step: ErosionStep) -> str:
        appearance, entry = self._sources[step.entry - 1]
        if not entry:
            return f"After {appearance.name}"
        return f"{appearance.name}, round {step.round}" if step.round else appearance.name

    def _leads_to_log(self, step: ErosionStep) -> bool:
        return bool(self._sources[step.entry - 1][1])

    def _pool_colour(self, index: int) -> str:
        layer = self.pools[index].layer
        return layer if index == 0 else super()._pool_colour(index)

    def _step_colours(self, step: ErosionStep, index: int) -> tuple[str, str]:
        if step.cause in ADJUSTMENTS:
            return "muted", "muted"
        is_recovery = gain_of(step, self.pools[index]) > 0
        return ("health", "health") if is_recovery else super()._step_colours(step, index)

    def _paint_labels(self, painter: QPainter, labels: list[PointLabel]) -> None:
        """Among many steps, only the pools are named. A step's tooltip has its cause."""
        if len(self.steps) > _MAX_LABELLED_STEPS:
            labels = [label for label in labels if any(label[1] == pool.label for pool in self.pools)]
        super()._paint_labels(painter, labels)

    def _paint_bands(self, painter: QPainter, plot: QRectF) -> tuple[list[float], float]:
        unit = plot.width() / max(1, sum(band.share for band in self._bands))
        x, step_xs = plot.left(), list[float]()
        for band in self._bands:
            width, is_marked = unit * band.share, band.appearance.encounter == self._marked
            if band.is_fight and (is_marked or width >= _MIN_BAND_WIDTH):
                shade = faded("text", 0.11 if is_marked else 0.045)
                painter.fillRect(QRectF(x, 8, max(1, width), plot.bottom() - 8), shade)
            if band.is_fight and width >= _MIN_NAME_WIDTH:
                name, colour = band.appearance.name, "text" if is_marked else "muted"
                left = round(x + max(0, (width - text_width(name, TEXT_SIZE)) / 2))
                draw_text(painter, left, self.height() - 9, round(x + width), name, colour, TEXT_SIZE)
            step_xs += [x + width * (step + 1) / (band.step_count + 1) for step in range(band.step_count)]
            x += width
        if self._bands and unit * max(band.share for band in self._bands if band.is_fight) < _MIN_NAME_WIDTH:
            self._paint_ends(painter, plot)
        return step_xs, plot.left()

    def _paint_ends(self, painter: QPainter, plot: QRectF) -> None:
        """Give the dates of the first and the last fight, since no band has room for a name."""
        ends = self._bands[0].appearance, self._bands[-1].appearance
        first, last = (long_date(each.date) if each.date else each.name for each in ends)
        middle, right, y = round(plot.center().x()), round(plot.right()), self.height() - 9
        draw_text(painter, round(plot.left()), y, middle, first, "muted", TEXT_SIZE)
        draw_text(painter, max(middle, right - text_width(last, TEXT_SIZE) - 1), y, right, last, "muted", TEXT_SIZE)
