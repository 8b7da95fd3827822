"""Puts a forecast's results into a few plain sentences."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import truediv

from gritkeeper.domain.names import join_names, pluralize
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.forecast.dials.dial import DialValues
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, MAX_ROUNDS
from gritkeeper.forecast.results import Estimate, OneTargetResult, SimulationResult, counts_harm

CERTAIN = 1 - 1e-9  # a sum of floats may fall just short of 1
RARE = 0.005  # this chance and smaller ones would round to 0%
_USUALLY = 2 / 3
_SIMPLE_FRACTIONS = ((1, 4), (1, 3), (2, 5), (1, 2), (3, 5), (2, 3), (3, 4), (4, 5), (5, 6), (9, 10))


def percent(chance: float) -> str:
    """Return the chance as a whole percentage. Only what is certain reads as 0% or 100%."""
    if 0 < chance <= RARE:
        return "under 1%"
    return "over 99%" if 1 - RARE <= chance < CERTAIN else f"{chance:.0%}"


def short_percent(chance: float) -> str:
    """Return the same with "<1%" and ">99%", for where there is little room."""
    return percent(chance).replace("under ", "<").replace("over ", ">")


def as_frequency(chance: float) -> str:
    """Return the chance in words such as "3 times in 4"."""
    if chance > 0.95:
        return "every time" if chance == 1 else "nearly always"
    if chance < 0.25:
        return f"1 time in {round(1 / chance)}"
    times, out_of = min(_SIMPLE_FRACTIONS, key=lambda fraction: abs(truediv(*fraction) - chance))
    return f"{pluralize(times, 'time')} in {out_of}"


def guess_caveat(guesses: Sequence[str]) -> str:
    """Return a sentence that names the GM's guesses, with a space before it, or nothing if there are none."""
    return f" This rests on a guess at {' and at '.join(guesses)}." if guesses else ""


def main_warnings(result: SimulationResult | OneTargetResult) -> list[str]:
    """Return the warnings that change how to read the answer. The others only say what a forecast leaves out."""
    return [warning for warning in result.warnings if warning not in result.left_out]


def is_rough(result: SimulationResult) -> bool:
    return result.fights < FIRST_BATCH_SIZE and not (result.is_decided or result.cannot_end)


def usual_rounds(weights: Mapping[int, float]) -> tuple[int, int]:
    """Return the first and the last of the shortest run of rounds that has two thirds of the weight."""
    rounds = range(min(weights), max(weights) + 1)
    sums = [0, *accumulate(weights.get(round_, 0) for round_ in rounds)]
    for length in range(1, len(rounds)):
        weight, start = max((sums[i + length] - sums[i], -i) for i in range(len(rounds) - length + 1))
        if weight >= _USUALLY * sums[-1]:
            return rounds[-start], rounds[length - 1 - start]
    return rounds[0], rounds[-1]


def _in_rounds(first: int, last: int) -> str:
    if first == last:
        return f"in round {first}"
    return f"in round {first} or {last}" if last == first + 1 else f"in rounds {first} to {last}"


def describe_length(result: SimulationResult) -> str:
    """Return "3 to 4 rounds", or for a fight that is under way "over in round 5 or 6". Some fight must have ended."""
    first, last = usual_rounds(result.ended_in)
    if result.first_round > 1:
        return f"over {_in_rounds(first, last)}"
    return pluralize(last, "round") if first == last else f"{first} to {last} rounds"


def describe_amount(gauge: Gauge, mean: float) -> str:
    """Return "14 of 20". A small pool keeps a decimal, and one that counts harm reads "0.3 of 4 taken"."""
    amount = round(mean, 1) if abs(mean) < 10 and gauge.full < 10 else round(mean)
    return f"{amount + 0:,.10g} of {gauge.full:,}{' taken' if counts_harm(gauge) else ''}"


def describe_costs(result: SimulationResult) -> str:
    """Return how often the fight costs any character a kind of health, where characters have more than one kind."""
    if result.is_decided or result.cannot_end:
        return ""
    sentences = []
    for label, gauge in result.kinds_of_health.items():
        counts = result.with_a_reduced if counts_harm(gauge) else result.with_an_emptied
        what, chance = f"{'takes' if counts_harm(gauge) else 'runs out of'} {label}", counts[label] / result.fights
        sentences.append(f"Someone {what} {as_frequency(chance)}." if chance >= RARE else f"Hardly anyone {what}.")
    return " ".join(sentences)


def describe_simulation(result: SimulationResult, with_guesses: bool = True) -> str:
    caveat = guess_caveat(result.guesses) if with_guesses else ""
    if result.is_decided:
        state = "down or out of the fight" if result.some_withdrew else "down"
        return f"This fight is decided: {'every enemy' if result.won_in.total() else 'the party'} is {state}."
    if result.cannot_end:
        return "This fight cannot end: nobody who is left can hurt anybody." + caveat
    sentences = []
    if result.unfinished * 2 < result.fights:
        sentences.append(f"Usually {describe_length(result)}.")
    sentences.append(f"The party wins {percent(result.wins.value)}.")
    if result.unfinished >= RARE * result.fights:
        mostly_stalemates = result.stalemates * 2 > result.unfinished
        ending = "come to a standstill" if mostly_stalemates else f"go on past {MAX_ROUNDS} rounds"
        sentences.append(f"Of the fights, {percent(result.unfinished / result.fights)} {ending}.")
    friends = (member for member in result.combatants.values() if member.side.is_friendly)
    party = [member for member in friends if not (member.is_down_already or member.is_companion)]
    if party:
        frailest = max(party, key=lambda member: member.times_down)
        chance = frailest.times_down / result.fights
        if chance >= RARE:
            sentences.append(f"{frailest.name} goes down {as_frequency(chance)}.")
        else:
            sentences.append("Hardly anyone goes down.")
    if (chance := result.with_a_death / result.fights) >= RARE:
        sentences.append(f"Someone in the party dies {as_frequency(chance)}.")
    return " ".join(sentences) + caveat


def describe_one_target(result: OneTargetResult, with_guesses: bool = True) -> str:
    target, chances = result.target, result.down_in_round
    caveat = guess_caveat(result.guesses) if with_guesses else ""
    if result.is_down_already:
        return f"{target} is down already."
    if result.cannot_end and not any(chances):
        return f"The party cannot drop {target}.{caveat}"
    if result.still_standing > 0.5:
        how_long = "for good" if result.cannot_end else f"for {MAX_ROUNDS} rounds"
        return f"{target} stays standing {how_long}, {percent(result.still_standing)} of the time.{caveat}"
    first, last = usual_rounds(dict(enumerate(chances, result.first_round)))
    chance = sum(chances[first - result.first_round : last - result.first_round + 1])
    how_often = "always" if chance >= CERTAIN else "usually" if chance > 0.5 else "most often"
    share = "" if chance >= CERTAIN else f" ({percent(chance)})"
    return f"{target} {how_often} goes down {_in_rounds(first, last)}{share}.{caveat}"


def describe_first_round(result: OneTargetResult) -> str:
    """Return what the first round does to the target: its chance of a breakthrough, and what it leaves."""
    if result.is_down_already or not result.down_in_round:
        return ""
    sentences, round_ = [], result.first_round
    if result.breakthrough_in_round:
        sentences.append(f"A breakthrough in round {round_}: {percent(result.breakthrough_in_round[0])}.")
    left = [
        f"{result.labels[id_]} {describe_amount(gauge, result.left_after_round[id_][0])}"
        for id_, gauge in result.gauges.items()
        if gauge.layer == "health" or abs(result.left_after_round[id_][0] - gauge.value) >= 0.05
    ]
    if left:
        sentences.append(f"After round {round_}, it has on average {join_names(left)}.")
    return " ".join(sentences)


def describe_changes(values: DialValues, separator: str = "; ") -> str:
    """Return the changes in words such as "Ogre: HITS 30 → 20, DR 5 → 3"."""
    by_group: dict[tuple[str, tuple[int, ...]], list[str]] = {}
    for stat, value in values.items():
        by_group.setdefault((stat.group_name, stat.members), []).append(stat.describe_change(value))
    return separator.join(f"{name}: {', '.join(changes)}" for (name, _), changes in by_group.items()) or "As it is"


def with_interval(estimate: Estimate, is_chance: bool = False) -> str:
    """Return a mean as "4.2 ± 0.03", or a chance as "61.0% (58.8–63.1)"."""
    if is_chance:
        return f"{estimate.value:.1%} ({100 * estimate.low:.1f}–{100 * estimate.high:.1f})"
    margin = estimate.high - estimate.value
    return f"{estimate.value:.1f} ± {margin:.2f}" if margin >= 0.005 else f"{estimate.value:.1f}"


def describe_method(result: OneTargetResult) -> str:
    if result.fights:
        return f"Too many states to be exact, so from {result.fights:,} simulated fights."
    return "Exact odds."
