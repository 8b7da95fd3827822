"""Answers a question about one attack: it works out each variant, and then each value along the axis."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from time import monotonic

from gritkeeper.domain.statblock import describe_state
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack.axes import Axis, axes_of, values_in
from gritkeeper.forecast.attack.matchup import Matchup
from gritkeeper.forecast.attack.play import break_down
from gritkeeper.forecast.attack.question import Question, attacks_of, possible_targets
from gritkeeper.forecast.attack.report import Breakdown, Column, Curve, Report, Severity, Stage
from gritkeeper.forecast.attack.variants import Variant, variants_of
from gritkeeper.forecast.request import ForecastRequest

MAX_COLUMNS = 12
_MAX_VALUES, _MAX_VALUES_FOR_HITS = 26, 16  # along an axis
_SECONDS_BETWEEN_REPORTS = 0.3


def analyse(request: ForecastRequest, baseline: ForecastRequest | None, question: Question) -> Iterator[Report | None]:
    """Yield None between small steps, the report so far now and then, and last the whole of it."""
    matchup = Matchup(request, question.attacker, question.attack, question.target, question.defence)
    profiles, defences = request.fight.profiles, list(matchup.defences())
    defence = question.defence if question.defence in defences else next(iter(defences), "")
    names = profiles[matchup.attacker].name, matchup.attack.name, profiles[matchup.target].name
    report = Report(question, *names, defences, defence)
    ruleset = request.rulesets()[profiles[matchup.target].ruleset]
    report.target_state = describe_state(ruleset, request.fight.target(matchup.target))
    if question.comparison == "defences" and not defences:
        report.attacker_has_defences = _can_choose_when_attacked_back(matchup)
    variants = yield from _add_columns(report, variants_of(question, matchup, baseline))
    if question.comparison == "hits":
        report.damage_texts = tuple(variant.attack.damage for _, variant, _ in variants)
    if question.axis is not None:
        yield from _add_curves(report, matchup, variants)
    report.progress = 1
    yield report


def _can_choose_when_attacked_back(matchup: Matchup) -> bool:
    fight = matchup.request.fight
    if matchup.attacker not in possible_targets(fight, matchup.target):
        return False
    attacks = attacks_of(fight, matchup.target)
    return any(Matchup(matchup.request, matchup.target, index, matchup.attacker).defences() for index in attacks)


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
            continue
        try:
            column.baseline = (yield from break_down(before)) if before else None
        except Refusal as refusal:
            report.warnings.append(f"A is left out. {refusal}")
        if missing := column.present.missing_input:
            report.warnings.append(f"{matchup.attack.name} is taken always to hit, since nothing gives its {missing}.")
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
    span = span or axis.usual_span(matchup, report.columns[0].present)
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
    if question.comparison is None:
        for stages, line in zip((report.stages, report.baseline_stages), lines, strict=False):
            stages += yield from _stages(*line)


def _lines_of(columns: list[Column], variants: list[Variant], axis: Axis) -> Iterator[tuple[Curve, Matchup, Axis]]:
    """Yield each curve to fill. A baseline has its own axis, since its statblocks may be laid out differently."""
    for column, (_, variant, before) in zip(columns, variants, strict=True):
        yield column.curve, variant, axis
        if before and (axis_before := axes_of(before).get(axis.choice.key)):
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
    """Return the runs of one severity. Where it changes between two charted values, bisection finds the place."""
    severities: dict[int, Severity] = {value: each.severity for value, each in curve.items() if each}
    gaps = list(pairwise(severities))
    while gaps:
        low, high = gaps.pop()
        middle = (low + high) // 2
        if low < middle and severities[low] != severities[high] and (found := (yield from _at(axis, matchup, middle))):
            severities[middle] = found.severity
            gaps += [(low, middle), (middle, high)]
    stages: list[Stage] = []
    for value, severity in sorted(severities.items()):
        if stages and stages[-1].severity == severity:
            stages[-1] = stages[-1]._replace(last=value)
        else:
            stages.append(Stage(value, value, severity))
    return stages
