"""Puts a report on one attack into plain words: one sentence that answers the question, and a few that add to it."""

from itertools import pairwise

from gritkeeper.domain.names import join_names, join_nonempty, shortened
from gritkeeper.forecast.attack.leads import describe_leads
from gritkeeper.forecast.attack.report import (
    GOES_DOWN,
    NOTHING_THROUGH,
    AxisChoice,
    Breakdown,
    Column,
    Report,
    Severity,
    Stage,
)
from gritkeeper.forecast.report.summary import guess_caveat, percent

_ALIKE = 0.05  # averages that differ by less than this share are called about the same
_MAX_FORMULA_LENGTH, _MAX_NAME_LENGTH, _MAX_STATE_LENGTH = 40, 60, 100
_UNEVEN = 1.4  # a line whose steepest part is this many times its average slope is described by that part
_MAX_EFFECTS_NAMED = 3
_STAGE_WORDS = {
    Severity.NONE: "no hit is stopped completely",
    Severity.SOME: "some hits do nothing",
    Severity.MOST: "most hits do nothing",
    Severity.ALL: "nothing gets through",
}
_NOTHING_TO_COMPARE = {
    "attacks": "{attacker} has no other attack.",
    "attackers": "Nobody else on {attacker}'s side has an attack.",
    "defences": "{target} has no choice of defence against {attack}.",
    "targets": "Nobody else is on {target}'s side, except in the same state.",
    "rules": "This game has no house rule with options to compare.",
}


def amount(points: float) -> str:
    return f"{points:,.2f}" if 0 < abs(points) < 1 else f"{points:,.1f}"


def describe(report: Report) -> tuple[str, list[str]]:
    """Return the answer, and the sentences that go under it."""
    sentence, notes = _answer(report)
    if report.has_baseline:
        sentence = f"B: {sentence}"
    if report.baseline_stages and report.axis:
        is_same = report.baseline_stages == report.stages
        notes.append(
            "A stops hits at the same values."
            if is_same
            else f"A: {_describe_stages(report.axis, report.baseline_stages)}"
        )
    if report.target_state and report.question.comparison != "targets":
        notes.append(f"{report.target} starts with {shortened(report.target_state, _MAX_STATE_LENGTH)}.")
    return sentence, notes


def _answer(report: Report) -> tuple[str, list[str]]:
    comparison = report.question.comparison
    if comparison == "hits":
        return _big_or_small(report)
    if comparison and len(report.columns) == 1 and not report.has_left_out:
        names = {"attacker": report.attacker, "attack": report.attack, "target": report.target}
        advice = f"{report.attacker} has a choice of defence. Swap the attacker and the target to compare those."
        note = advice if report.attacker_has_defences else _one_attack(report)[0]
        return _NOTHING_TO_COMPARE[comparison].format_map(names), [note]
    if report.axis and report.leads:
        return _which_leads(report, report.axis)
    if len(report.columns) > 1:
        return _side_by_side(report)
    return _along_axis(report, report.axis) if report.axis and report.progress == 1 else _one_attack(report)


def describe_method(report: Report) -> str:
    guesses = list(dict.fromkeys(column.present.guess for column in report.columns if column.present.guess))
    dice = "" if report.question.comparison else report.columns[0].present.dice
    text = join_nonempty(" ", "Exact. Averages count misses too.", f"The roll is {dice}." if dice else "")
    if report.has_baseline:
        text = f"A is before your changes, and B is with them. {text}"
    if report.question.comparison == "hits":
        text += " Each small hit has its own rolls, and meets what the last one left."
    return text + guess_caveat(guesses)


def equation(breakdown: Breakdown) -> str:
    """Return words such as "5.00 damage + 0.12 Margin − 0.44 Misses − 1.82 DR = 2.86 gets through"."""
    terms = {breakdown.roll_adds_name: -breakdown.roll_adds, breakdown.roll_stops_name: breakdown.roll_stops}
    pairs = (*terms.items(), *breakdown.layers.items())
    changes = "".join(f" {'−' if points > 0 else '+'} {abs(points):,.2f} {name}" for name, points in pairs if points)
    return f"{breakdown.rolled:,.2f} damage{changes} = {breakdown.mean_through:,.2f} gets through"


def _one_attack(report: Report) -> tuple[str, list[str]]:
    column = report.columns[0]
    now, before, attack = column.present, column.baseline, f"{report.attacker}'s {report.attack}"
    if now.chance_through:
        sentence = (
            f"{attack} hurts {report.target} {percent(now.chance_through)} of the time, "
            f"and does {amount(now.mean_through)} damage on average."
        )
    else:
        sentence = f"{attack} does no damage to {report.target}."
    if now.effects[GOES_DOWN]:
        sentence += f" They go down {percent(now.effects[GOES_DOWN])} of the time."
    if before:
        sentence += f" A: {percent(before.chance_through)}, and {amount(before.mean_through)}."
        notes = [f"A: {equation(before)}.", f"B: {equation(now)}."]
    else:
        notes = [f"On average, {equation(now)}."]
    unused = [name for name, points in now.layers.items() if not points]
    skipped = f"{join_names(unused)} {'stop' if unused[1:] else 'stops'} none of it." if unused else ""
    return sentence, [*notes, *filter(None, [join_nonempty(" ", _shares_of_damage(now), skipped)])]


def _shares_of_damage(breakdown: Breakdown) -> str:
    if not breakdown.roll_adds:
        return ""
    share, name = breakdown.bonus_share, breakdown.roll_adds_name.lower()
    return f"Of the damage dealt, {percent(1 - share)} is the weapon's base, and {percent(share)} is {name}."


def _are_alike(low: float, high: float) -> bool:
    return high - low <= _ALIKE * high


def _name_of(column: Column) -> str:
    text = shortened(column.name, _MAX_NAME_LENGTH)
    return f"“{text}”" if ":" in text else text


def _which_leads(report: Report, axis: AxisChoice) -> tuple[str, list[str]]:
    now = join_names([f"{amount(each.present.mean_through)} for {_name_of(each)}" for each in report.columns])
    sentence = describe_leads(axis, report.leads, list(map(_name_of, report.columns)))
    return sentence, [f"Now, at {axis.label} {axis.value}, the average damage is {now}."]


def _side_by_side(report: Report) -> tuple[str, list[str]]:
    def through(column: Column) -> str:
        return amount(column.present.mean_through)

    ranked = sorted(report.columns, key=lambda column: column.present.mean_through)
    least, most, first = ranked[0], ranked[-1], report.columns[0]
    if _are_alike(least.present.mean_through, most.present.mean_through):
        return f"These are alike in damage: about {through(most)} gets through on average.", []
    match report.question.comparison:
        case "attacks" | "attackers":
            sentence = f"{_name_of(most)} does the most to {report.target}: {through(most)} damage on average, "
            return f"{sentence}against {through(least)} for {_name_of(least)}.", []
        case "defences":
            sentence = f"{_name_of(least)} lets the least through: {through(least)} damage on average, "
            return f"{sentence}against {through(most)} for {_name_of(most)}.", []
        case "targets":
            sentence = f"{_name_of(least)} takes the least from {report.attack}: {through(least)} damage on average, "
            return f"{sentence}against {through(most)} for {_name_of(most)}.", []
    changed = max(least, most, key=lambda column: abs(column.present.mean_through - first.present.mean_through))
    sentence = f"With {_name_of(changed)}, {report.attack} does {through(changed)} damage on average, "
    return f"{sentence}against {through(first)} as the rules are.", []


def _big_or_small(report: Report) -> tuple[str, list[str]]:
    big, small = (column.present for column in report.columns)
    big_text, small_text = (shortened(text, _MAX_FORMULA_LENGTH) for text in report.damage_texts)
    low, high = sorted((big.mean_through, small.mean_through))
    if _are_alike(low, high):
        verdict = "Neither is ahead"
    else:
        winner = "The big hit does" if big.mean_through == high else "The small hits do"
        ratio = f"{high / low:,.1f} times as much" if high >= 2 * low > 0 else f"{high / (low or 1) - 1:.0%} more"
        verdict = f"{winner} {ratio}" if low else f"Only {winner.lower()} damage"
    sentence = (
        f"{verdict}: one hit of {big_text} gets {amount(big.mean_through)} through on average, "
        f"and {small.hits} hits of {small_text} get {amount(small.mean_through)}."
    )
    notes = [
        f"{name} stops {amount(big.layers.get(name, 0))} of the big hit, and {amount(points)} of the small ones."
        for name, points in small.layers.items()
        if points > 0
    ]
    if small.roll_adds:
        adds = f"{amount(big.roll_adds)} to the big hit, and {amount(small.roll_adds)} to the small ones"
        notes.append(f"{small.roll_adds_name} adds {adds}.")
    return sentence, [" ".join(notes)] if notes else []


def _along_axis(report: Report, axis: AxisChoice) -> tuple[str, list[str]]:
    column = report.columns[0]
    curve = {value: breakdown for value, breakdown in column.curve.items() if breakdown}
    trend, stages = _trend(report, axis, curve), _describe_stages(axis, report.stages)
    now = f"It is {axis.value} now."
    cancelling = _cancelling_point(report, axis) if axis.owner == "target" else ""
    if cancelling:
        return cancelling, [stages, now, trend]
    notes = (stages, now, _trend_of_bonus(axis, curve), _where_effects_are_possible(curve, report.values.step))
    return trend, list(filter(None, notes))


def _cancelling_point(report: Report, axis: AxisChoice) -> str:
    """Say from which value most hits, and then all, are stopped, if a higher value is what stops them."""
    starts = {}
    for severity in (Severity.MOST, Severity.ALL):
        weaker = [stage for stage in report.stages if stage.severity < severity]
        if weaker and weaker[-1] is not report.stages[-1]:
            starts[severity] = report.stages[report.stages.index(weaker[-1]) + 1].first
    most, all_ = starts.get(Severity.MOST), starts.get(Severity.ALL)
    if most is not None and most != all_:
        sentence = f"From {axis.label} {most}, most hits of {report.attack} do nothing"
        return f"{sentence}." if all_ is None else f"{sentence}, and {axis.label} {all_} cancels it."
    return "" if all_ is None else f"{axis.label} {all_} cancels {report.attack}: nothing gets through."


def _describe_stages(axis: AxisChoice, stages: list[Stage]) -> str:
    if len(stages) == 1:
        return f"At each of these values, {_STAGE_WORDS[stages[0].severity]}."
    runs = (
        f"{first}{f' to {last}' if last > first else ''}, {_STAGE_WORDS[severity]}" for first, last, severity in stages
    )
    return f"At {axis.label} {'; at '.join(runs)}."


def _trend(report: Report, axis: AxisChoice, curve: dict[int, Breakdown]) -> str:
    means = {value: breakdown.mean_through for value, breakdown in curve.items()}
    first, last = min(means), max(means)
    if first == last:
        return f"At {axis.label} {first}, {report.attack} does {amount(means[first])} damage on average."
    if max(means.values()) - min(means.values()) < 1e-9:
        owner = "" if axis.owner == "rules" else f"{axis.owner_name}'s "
        sentence = f"{owner}{axis.label} does not change the damage: "
        return f"{sentence}{amount(means[first])} gets through on average.{_effect_that_varies(curve)}"
    # The values at which nothing gets through would only flatten the slope.
    first = max((value for value in means if not any(means[each] for each in means if each <= value)), default=first)
    last = min((value for value in means if not any(means[each] for each in means if each >= value)), default=last)
    slope = (means[last] - means[first]) / (last - first)
    steepest = max(abs(means[b] - means[a]) / (b - a) for a, b in pairwise(sorted(means)))
    rate = f"up to {amount(steepest)}" if steepest > _UNEVEN * abs(slope) else f"about {amount(abs(slope))}"
    return (
        f"With {axis.label} from {first} to {last}, the average damage goes from {amount(means[first])} "
        f"to {amount(means[last])}: {rate} {'more' if slope > 0 else 'less'} for each point."
    )


def _effect_that_varies(curve: dict[int, Breakdown]) -> str:
    """Name the effect whose chance differs most between the two ends of the axis."""
    (first, at_first), *_, (last, at_last) = curve.items()
    names = at_first.effects | at_last.effects
    chances = {name: (at_first.effects.get(name, 0), at_last.effects.get(name, 0)) for name in names}
    name = max(chances, key=lambda name: round(abs(chances[name][0] - chances[name][1]), 9))
    low, high = map(percent, chances[name])
    return "" if low == high else f" {name}: {low} at {first}, and {high} at {last}."


def _where_effects_are_possible(curve: dict[int, Breakdown], step: int) -> str:
    """Give the values for the first few effects that can happen on only a part of the axis."""
    sentences, about = [], "" if step == 1 else "about "
    landing = [value for value, breakdown in curve.items() if breakdown.mean_dealt]
    for name in dict.fromkeys(name for each in curve.values() for name in each.effects if name != NOTHING_THROUGH):
        values = [value for value in landing if curve[value].effects.get(name)]
        if values and values != landing and (values[0] == landing[0]) != (values[-1] == landing[-1]):
            where = f"up to {about}{values[-1]}" if values[0] == landing[0] else f"from {about}{values[0]}"
            sentences.append(f"{name}: possible {where}.")
    return " ".join(sentences[:_MAX_EFFECTS_NAMED])


def _trend_of_bonus(axis: AxisChoice, curve: dict[int, Breakdown]) -> str:
    shares = {value: breakdown.bonus_share for value, breakdown in curve.items() if breakdown.mean_dealt}
    if len(set(map(percent, shares.values()))) < 2:
        return ""
    first, last = min(shares), max(shares)
    return (
        f"{curve[first].roll_adds_name} is {percent(shares[first])} of the damage dealt at {axis.label} {first}, "
        f"and {percent(shares[last])} at {last}."
    )
