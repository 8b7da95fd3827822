"""Lays a report on one attack out as rows, for the screen and for a spreadsheet, and as JSON."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.parts.forecast_hints import RollOutcome
from gritkeeper.forecast.attack import sentences
from gritkeeper.forecast.attack.report import NOTHING_THROUGH, Breakdown, Column, Report
from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.report.tables import Cell, ResultTable

_DIGITS = 6


class Measure(NamedTuple):
    """One figure that any breakdown has, or None where it does not apply."""

    label: str
    kind: Literal["chance", "amount", "text"]
    of: Callable[[Breakdown], float | str | None]

    def text(self, breakdown: Breakdown) -> str:
        value = self.of(breakdown)
        if value is None or isinstance(value, str):
            return value or ""
        return percent(value) if self.kind == "chance" else f"{value:,.2f}"

    def text_in(self, column: Column) -> str:
        """Return the figure, or "A → B" if the two differ."""
        now = self.text(column.present)
        before = self.text(column.baseline) if column.baseline else now
        return now if before == now else f"{before or '–'} → {now or '–'}"

    def cell(self, breakdown: Breakdown | None) -> Cell:
        value = self.of(breakdown) if breakdown else None
        return "" if value is None else value if isinstance(value, str) else round(float(value), _DIGITS)


GETS_THROUGH = Measure("Gets through, on average", "amount", lambda each: each.mean_through)
HURTS = Measure("Does damage", "chance", lambda each: each.chance_through)
DEALT = Measure("Dealt, on average", "amount", lambda each: each.mean_dealt)


def breakdowns_in(report: Report, with_curves: bool = False) -> list[Breakdown]:
    found = [each for column in report.columns for each in (column.present, column.baseline)]
    for column in report.columns if with_curves else ():
        found += [*column.curve.values(), *column.baseline_curve.values()]
    return [each for each in found if each]


def outcomes_in(breakdowns: Iterable[Breakdown]) -> list[RollOutcome]:
    return sorted({outcome for each in breakdowns for outcome in each.outcomes})


def chance_of(outcome: RollOutcome) -> Measure:
    return Measure(outcome.name, "chance", lambda each: each.outcomes.get(outcome, 0))


def through_on(outcome: RollOutcome) -> Measure:
    return Measure(f"{outcome.name}, gets through", "amount", lambda each: each.through_by_outcome.get(outcome))


def effect_measures(breakdowns: Sequence[Breakdown]) -> list[Measure]:
    def chance(name: str, breakdown: Breakdown) -> float | None:
        return breakdown.effects.get(name, 0)

    names = dict.fromkeys(name for each in breakdowns for name in each.effects)
    if any(each.hits > 1 for each in breakdowns):
        names.pop(NOTHING_THROUGH, None)
    return [Measure(name, "chance", partial(chance, name)) for name in names]


def damage_measures(breakdowns: Sequence[Breakdown]) -> list[Measure]:
    """Return the average of the attack's damage, and of what each layer adds to it or stops, in their order."""

    def points(name: str, sign: int, breakdown: Breakdown) -> float:
        return sign * breakdown.layers.get(name, 0) or 0.0

    measures = [Measure("The attack's damage", "amount", lambda each: each.rolled)]
    if bonus := next((each.roll_adds_name for each in breakdowns if each.roll_adds), ""):
        measures.append(Measure(f"Added by {bonus}", "amount", lambda each: each.roll_adds))
        measures.append(Measure(f"{bonus}'s share of damage", "chance", lambda each: each.bonus_share))
    if any(each.roll_stops for each in breakdowns):
        measures.append(Measure("Stopped by the roll", "amount", lambda each: each.roll_stops))
    for name in dict.fromkeys(name for each in breakdowns for name in each.layers):
        adds = sum(each.layers.get(name, 0) for each in breakdowns) < 0
        label = f"Added by {name}" if adds else f"Stopped by {name}"
        measures.append(Measure(label, "amount", partial(points, name, -1 if adds else 1)))
    return measures


def measure_groups(breakdowns: Sequence[Breakdown]) -> dict[str, list[Measure]]:
    """Return every figure that these have, under headings. The first group has the two that matter most."""
    outcomes = outcomes_in(breakdowns) if all(each.hits == 1 for each in breakdowns) else []
    rolls = [Measure("Dice", "text", lambda each: each.dice)] if any(each.dice for each in breakdowns) else []
    harmful = [name for name in outcomes if any(each.through_by_outcome.get(name) for each in breakdowns)]
    if len(outcomes) > 1:
        rolls += [*map(chance_of, outcomes), *map(through_on, harmful)]
    groups = {
        "": [GETS_THROUGH, HURTS],
        "The roll": rolls if outcomes else [],
        "Damage, on average": damage_measures(breakdowns),
        "What follows": effect_measures(breakdowns),
    }
    return {title: measures for title, measures in groups.items() if measures}


def _all_measures(breakdowns: Sequence[Breakdown]) -> list[Measure]:
    first, *others = measure_groups(breakdowns).values()
    return [*first, DEALT, *(measure for measures in others for measure in measures)]


def _named_breakdowns(report: Report) -> list[tuple[str, Breakdown | None]]:
    if not report.has_baseline:
        return [(column.name, column.present) for column in report.columns]
    pairs = (((f"{each.name}, A", each.baseline), (f"{each.name}, B", each.present)) for each in report.columns)
    return [named for pair in pairs for named in pair]


def figures_table(report: Report) -> ResultTable:
    named = _named_breakdowns(report)
    rows = [[each.label, *(each.cell(one) for _, one in named)] for each in _all_measures(breakdowns_in(report))]
    return ResultTable(["Figure", *(name for name, _ in named)], rows)


def spread_table(report: Report) -> ResultTable:
    spreads = {
        f"{name}: chance that this {verb}": spread
        for name, each in _named_breakdowns(report)
        if each
        for verb, spread in (("is dealt", each.dealt), ("gets through", each.through))
    }
    amounts = sorted({amount for spread in spreads.values() for amount in spread})
    rows = [[amount, *(round(each.get(amount, 0.0), _DIGITS) for each in spreads.values())] for amount in amounts]
    return ResultTable(["Damage", *spreads], rows)


def curve_table(report: Report, is_brief: bool = False) -> ResultTable:
    measures = [GETS_THROUGH, HURTS, DEALT] if is_brief else _all_measures(breakdowns_in(report, with_curves=True))
    rows = []
    for column in report.columns:
        curves = {", A": column.baseline_curve, ", B": column.curve} if report.has_baseline else {"": column.curve}
        for suffix, curve in curves.items():
            for value, breakdown in curve.items():
                if breakdown:
                    rows.append([column.name + suffix, value, *(each.cell(breakdown) for each in measures)])
    return ResultTable(["Of", str(report.axis), *(each.label for each in measures)], rows)


def tables_of(report: Report) -> dict[str, ResultTable]:
    """Return every table by its title. The first is the one that answers the question."""
    tables = {"One attack": figures_table(report), "The spread of damage": spread_table(report)}
    return {f"By {report.axis.label}": curve_table(report)} | tables if report.axis else tables


def _breakdown_json(breakdown: Breakdown) -> JsonObject:
    return {
        "damage": breakdown.rolled,
        "added_by_roll": breakdown.roll_adds,
        "stopped_by_roll": breakdown.roll_stops,
        "dealt": breakdown.mean_dealt,
        "stopped_by": dict(breakdown.layers),
        "through": breakdown.mean_through,
        "does_damage": breakdown.chance_through,
        "outcomes": {
            outcome.name: {"chance": chance, "through": breakdown.through_by_outcome[outcome]}
            for outcome, chance in breakdown.outcomes.items()
        },
        "effects": dict(breakdown.effects),
        "dealt_spread": [list(pair) for pair in breakdown.dealt.items()],
        "through_spread": [list(pair) for pair in breakdown.through.items()],
    }


def report_json(report: Report) -> JsonObject:
    sentence, notes = sentences.describe(report)
    columns = []
    for column in report.columns:
        curve = [{"value": value, **_breakdown_json(each)} for value, each in column.curve.items() if each]
        columns.append({"name": column.name, **_breakdown_json(column.present), "curve": curve})
    stages = [{"from": first, "to": last, "stopped": level.name.lower()} for first, last, level in report.stages]
    return {
        "sentence": sentence,
        "notes": notes,
        "warnings": report.warnings,
        "guesses": list(dict.fromkeys(each.guess for each in breakdowns_in(report) if each.guess)),
        "attacker": report.attacker,
        "attack": report.attack,
        "target": report.target,
        "defence": report.defence or None,
        "by": report.axis.key if report.axis else None,
        "stages": stages,
        "columns": columns,
    }
