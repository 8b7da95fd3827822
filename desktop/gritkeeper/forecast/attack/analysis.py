"""Answers a question about one attack: it works out each variant, and then each value along the axis."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from time import monotonic

from gritkeeper.domain.statblock import describe_state
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack.axes import Axis, axes_of, values_in
from gritkeeper.forecast.attack.matchup import Matchup, swapped_for_defences
from gritkeeper.forecast.attack.play import break_down
from gritkeeper.forecast.attack.question import Question
from gritkeeper.forecast.attack.report import Breakdown, Column, Curve, Lead, Report, Severity, Stage
from gritkeeper.forecast.attack.runs import find_runs
from gritkeeper.forecast.attack.variants import Variant, variants_of
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.rolls.attack_outcomes import describe_missing_input

MAX_COLUMNS = 12
_MAX_VALUES, _MAX_VALUES_FOR_HITS = 26, 16  # along an axis
_SECONDS_BETWEEN_REPORTS = 0.3
_TIE = 1e-9  # averages that differ by less than this share are equal


def analyse(request: ForecastRequest, baseline: ForecastRequest | None, question: Question) -> Iterator[Report | None]:
    """Yield None between small steps, the report so far now and then, and last the whole of it."""
    matchup = Matchup(request, question.attacker, question.attack, question.target, question.defence)
    profiles, defences = request.fight.profiles, list(matchup.defences())
    defence = question.defence if question.defence in defences else next(iter(defences), "")
    names = profiles[matchup.attacker].name, matchup.attack.name, profiles[matchup.target].name
    report = Report(question, *names, defences, defence)
    ruleset = request.rulesets()[profiles[matchup.target].ruleset]
    report.target_state = describe_state(ruleset, request.fight.target(matchup.target))
    if question.comparison == "defences":
        report.attacker_has_defences = swapped_for_defences(request, question) is not None
    variants = yield from _add_columns(report, variants_of(question, matchup, baseline))
    if question.comparison == "hits":
        report.damage_texts = tuple(variant.attack.damage for _, variant, _ in variants)
    if question.axis is not None:
        yield from _add_curves(report, matchup, variants)
    report.progress = 1
    yield report


def _add_columns(report: Report, all_variants: Iterator[Variant]) -> Generator[None, None, list[Variant]]:
    """Return the variants that have a column. One that is refused is named, unless the answer would need it."""
    variants: list[Variant] = []
    for name, matchup, before in islice(all_variants, MAX_COLUMNS):
        try:
            column = Column(name, (yield from break_down(matchup)))
        except Refusal as refusal:
            if not variants or report.question.comparison == "hits":
                raise
            report.warnings.append(f"{name} is left out. {refusal}")
            report.has_left_out = True
            continue
        try:
            column.baseline = (yield from break_down(before)) if before else None
        except Refusal as refusal:
            report.warnings.append(f"A is left out. {refusal}")
        if missing := column.present.missing_input:
            report.warnings.append(describe_missing_input(matchup.attack.name, missing))
        elif matchup.always_hits:
            report.warnings.append(f"{matchup.attack.name} has no roll of its own, so it is taken always to hit.")
        report.columns.append(column)
        variants.append((name, matchup, before if column.baseline else None))
        yield None
    if next(all_variants, None):
        report.warnings.append(f"Only the first {MAX_COLUMNS} are compared.")
    report.warnings = list(dict.fromkeys(report.warnings))
    return variants


def _add_curves(report: Report, matchup: Matchup, variants: list[Variant]) -> Iterator[Report | None]:
    question, axes = report.question, axes_of(matchup)
    if not axes:
        raise Refusal("There is no number to chart this attack against.")
    axis = axes.get(question.axis or "") or next(iter(axes.values()))
    span = question.span if axis.choice.key == question.axis else None
    report.axes, report.axis = [each.choice for each in axes.values()], axis.choice
    span = span or _usual_span(axis, report.columns, variants)
    values = values_in(span, _MAX_VALUES_FOR_HITS if question.comparison == "hits" else _MAX_VALUES)
    report.values = yield from _without_disallowed_ends(axis, matchup, values)
    lines, reported_at = list(_lines_of(report.columns, variants, axis)), monotonic()
    for done, value in enumerate(report.values):
        if monotonic() > reported_at + _SECONDS_BETWEEN_REPORTS:
            report.progress, reported_at = done / len(report.values), monotonic()
            yield report
        for curve, variant, own_axis in lines:
            curve[value] = yield from _at(own_axis, variant, value)
    if not any(report.columns[0].curve.values()):
        raise Refusal(f"No {axis.choice.label} from {values[0]} to {values[-1]} can be worked out.")
    if not all(all(column.curve.values()) for column in report.columns):
        report.warnings.append("Some values are left out: the game does not allow them, or they are too much work.")
    if len(variants) == 1:
        for stages, line in zip((report.stages, report.baseline_stages), lines, strict=False):
            stages += yield from _stages(*line)
    elif question.comparison in ("attacks", "attackers"):
        report.leads = yield from _leads(report, [variant for _, variant, _ in variants], axis)


def _usual_span(axis: Axis, columns: list[Column], variants: list[Variant]) -> tuple[int, int]:
    """Return a span that suits each single hit, so that armor goes far enough to stop the strongest."""
    pairs = zip(columns, variants, strict=True)
    spans = [axis.usual_span(matchup, column.present) for column, (_, matchup, _) in pairs if matchup.hits == 1]
    return min(first for first, _ in spans), max(last for _, last in spans)


def _lines_of(columns: list[Column], variants: list[Variant], axis: Axis) -> Iterator[tuple[Curve, Matchup, Axis]]:
    """Yield each curve to fill. The baseline has its own axis, since its statblocks may be laid out differently."""
    _, _, first_before = variants[0]
    axis_before = axes_of(first_before).get(axis.choice.key) if first_before else None
    for column, (_, variant, before) in zip(columns, variants, strict=True):
        yield column.curve, variant, axis
        if before and axis_before:
            yield column.baseline_curve, before, axis_before


def _without_disallowed_ends(axis: Axis, matchup: Matchup, values: range) -> Generator[None, None, range]:
    """Return the values from the first that the game allows to the last. If it allows none, return them all."""
    allowed = values
    for end, rest in ((0, slice(1, None)), (-1, slice(None, -1))):
        while allowed and not axis.applied_to(matchup, allowed[end]):
            allowed = allowed[rest]
            yield None
    return allowed or values


def _at(axis: Axis, matchup: Matchup, value: int) -> Generator[None, None, Breakdown | None]:
    yield None
    with suppress(Refusal):
        if changed := axis.applied_to(matchup, value):
            return (yield from break_down(changed))
    return None


def _stages(curve: Curve, matchup: Matchup, axis: Axis) -> Generator[None, None, list[Stage]]:
    def severity_at(value: int) -> Generator[None, None, Severity | None]:
        breakdown = yield from _at(axis, matchup, value)
        return breakdown.severity if breakdown else None

    runs = yield from find_runs({value: each.severity for value, each in curve.items() if each}, severity_at)
    return [Stage(*run) for run in runs]


def _leads(report: Report, matchups: list[Matchup], axis: Axis) -> Generator[None, None, list[Lead]]:
    def leaders_at(value: int) -> Generator[None, None, tuple[int, ...] | None]:
        breakdowns = []
        for matchup in matchups:
            breakdowns.append((yield from _at(axis, matchup, value)))
        return _leaders(breakdowns)

    charted = {value: _leaders([column.curve[value] for column in report.columns]) for value in report.values}
    runs = yield from find_runs({value: each for value, each in charted.items() if each is not None}, leaders_at)
    return [Lead(*run) for run in runs]


def _leaders(breakdowns: Sequence[Breakdown | None]) -> tuple[int, ...] | None:
    """Return the indexes of those that do the most damage, or None if any is missing."""
    means = [each.mean_through for each in breakdowns if each]
    if len(means) < len(breakdowns):
        return None
    return tuple(index for index, mean in enumerate(means) if mean > (1 - _TIE) * max(means))
