"""Draws an attack's charts: the spread of its damage, and its figures along an axis."""

from collections.abc import Sequence
from itertools import cycle
from math import ceil, nan

from gritkeeper.domain.names import join_nonempty, shortened
from gritkeeper.forecast.attack import rows
from gritkeeper.forecast.attack.leads import first_crossing
from gritkeeper.forecast.attack.report import Curve, Report, Severity, Spread, highest_likely
from gritkeeper.forecast.attack.rows import Measure
from gritkeeper.ui.forecast.charts import Chart

DAMAGE, ROLL, EFFECTS = "Damage", "The roll", "What follows"  # what a chart along an axis can show
_COLOURS = ("health", "guard", "armor", "harm", "armor_2", "armor_3")
_MAX_BARS, _MAX_LEGEND_LENGTH = 16, 30


def draw_spread(chart: Chart, report: Report) -> None:
    """Draw the chance of each amount. Amounts are put in groups if there are many, and the last has all above it."""
    now, before = report.columns[0].present, report.columns[0].baseline
    if before:
        spreads = {"B": ("health", now.through), "A": ("muted", before.through)}
    else:
        spreads = {"Gets through": ("health", now.through), "Dealt": ("guard", now.dealt)}
    all_spreads = [spread for _, spread in spreads.values()]
    lowest = min((amount for spread in all_spreads for amount in spread if amount), default=1)
    highest = max(map(highest_likely, all_spreads))
    lowest = 1 if highest < _MAX_BARS else min(lowest, highest)
    width = max(1, ceil((highest - lowest + 1) / (_MAX_BARS - 1)))
    starts = [0, *range(lowest, highest + 1, width)]

    def grouped(spread: Spread) -> list[float]:
        chances = [0.0] * len(starts)
        for amount, chance in spread.items():
            chances[min(len(starts) - 1, 1 + max(0, amount - lowest) // width) if amount else 0] += chance
        return chances

    labels = [str(start) for start in starts]
    if max(max(spread) for spread in all_spreads) >= starts[-1] + width:
        labels[-1] += "+"
    chart.title.setText("What gets through" if before else "The spread of damage")
    x_title = "Damage" if width == 1 else f"Damage, in groups of {width:,} from"
    series = {name: (colour, grouped(spread)) for name, (colour, spread) in spreads.items()}
    chart.draw_grouped_bars(labels, x_title, series)


def draw_along_axis(chart: Chart, report: Report, shown: str) -> None:
    """Draw several figures of one attack, or else what gets through for each of the things that are compared."""
    assert report.axis is not None
    if len(report.columns) > 1:
        title, is_chance = "What gets through, on average", False
        lines = [(column.name, column, rows.GETS_THROUGH) for column in report.columns]
    else:
        title, is_chance = ("Average damage", False) if shown == DAMAGE else (f"{shown}: each chance", True)
        lines = [(measure.label, report.columns[0], measure) for measure in _measures(report, shown)]

    def points(curve: Curve, measure: Measure) -> list[float]:
        figures = (measure.of(each) if (each := curve.get(value)) else None for value in report.values)
        return [figure if isinstance(figure, int | float) else nan for figure in figures]

    series, baseline = {}, {}
    names = _legend_names([name for name, _, _ in lines])
    for name, (_, column, measure), colour in zip(names, lines, cycle(_COLOURS)):
        series[name] = colour, points(column.curve, measure)
        if column.baseline_curve:
            baseline[name] = colour, points(column.baseline_curve, measure)
    chart.title.setText(f"{title} (A is faint)" if baseline else title)
    chart.draw_lines(report.values, str(report.axis), series, is_chance, baseline, _marks(report))


def _legend_names(names: list[str]) -> list[str]:
    """Return the names shortened, and numbered if that makes any two the same."""
    short = [shortened(name, _MAX_LEGEND_LENGTH) for name in names]
    return short if len(set(short)) == len(short) else [f"{place}. {name}" for place, name in enumerate(short, 1)]


def _measures(report: Report, shown: str) -> Sequence[Measure]:
    breakdowns = rows.breakdowns_in(report, with_curves=True)
    if shown == ROLL:
        return [rows.chance_of(outcome) for outcome in rows.outcomes_in(breakdowns)]
    if shown == EFFECTS:
        possible = [each for each in rows.effect_measures(breakdowns) if any(map(each.of, breakdowns))]
        return [rows.HURTS, *possible][: len(_COLOURS)]
    measures = [rows.GETS_THROUGH._replace(label="Gets through"), rows.DEALT._replace(label="Dealt")]
    if stopping := list(dict.fromkeys(name for each in breakdowns for name in each.layers if each.layers[name] > 0)):
        label = f"Stopped by {stopping[0] if len(stopping) == 1 else 'all layers'}"
        measures.append(Measure(label, "amount", lambda each: each.stopped_by_layers))
    if bonus := next((each.roll_adds_name for each in breakdowns if each.roll_adds), ""):
        measures.append(Measure(bonus, "amount", lambda each: each.roll_adds))
    return measures


def _marks(report: Report) -> dict[float, str]:
    """Return the places on the axis to mark: the present value, and where the attack is cancelled or overtaken."""
    assert report.axis is not None
    values, texts = report.values, dict[float, str]()
    if len(report.stages) > 1 and report.stages[-1].severity == Severity.ALL:
        texts[report.stages[-1].first] = "cancelled"
    if (crossing := first_crossing(report)) is not None:
        texts[crossing] = "they cross"
    texts[report.axis.value] = join_nonempty(", ", "now", texts.get(report.axis.value, ""))
    return {
        (value - values[0]) / values.step: text for value, text in texts.items() if values[0] <= value <= values[-1]
    }
