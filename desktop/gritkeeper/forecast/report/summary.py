"""Puts a forecast's results into a few plain sentences."""

from operator import truediv

from gritkeeper.domain.names import pluralize
from gritkeeper.forecast.request import MAX_ROUNDS
from gritkeeper.forecast.results import Estimate, OneTargetResult, SimulationResult
from gritkeeper.forecast.tunable_stats import StatValues

CERTAIN = 1 - 1e-9  # a sum of floats may fall just short of 1
_RARE = 0.005  # this chance and smaller ones would round to 0%
_SIMPLE_FRACTIONS = ((1, 4), (1, 3), (2, 5), (1, 2), (3, 5), (2, 3), (3, 4), (4, 5), (9, 10))


def percent(chance: float) -> str:
    """Return the chance as a whole percentage. Only what is certain reads as 0% or 100%."""
    if 0 < chance <= _RARE:
        return "under 1%"
    return "over 99%" if 1 - _RARE <= chance < CERTAIN else f"{chance:.0%}"


def as_frequency(chance: float) -> str:
    """Return the chance in words such as "3 times in 4"."""
    if chance > 0.95:
        return "every time" if chance == 1 else "nearly always"
    if chance < 0.25:
        return f"1 time in {round(1 / chance)}"
    times, out_of = min(_SIMPLE_FRACTIONS, key=lambda fraction: abs(truediv(*fraction) - chance))
    return f"{pluralize(times, 'time')} in {out_of}"


def guess_caveat(guesses: list[str]) -> str:
    """Return a sentence that names the GM's guesses, with a space before it, or nothing if there are none."""
    return f" This rests on a guess at {' and at '.join(guesses)}." if guesses else ""


def describe_simulation(result: SimulationResult, with_guesses: bool = True) -> str:
    caveat = guess_caveat(result.guesses) if with_guesses else ""
    if result.is_decided:
        state = "down or out of the fight" if result.some_withdrew else "down"
        return f"This fight is decided: {'every enemy' if result.won_in.total() else 'the party'} is {state}."
    if result.cannot_end:
        return "This fight cannot end: nobody who is left can hurt anybody." + caveat
    sentences = []
    if result.unfinished * 2 < result.fights:
        median = result.median_round
        length = pluralize(median, "round") if result.first_round == 1 else f"over in round {median}"
        sentences.append(f"Usually {length}.")
    sentences.append(f"The party wins {percent(result.wins.value)}.")
    if result.unfinished >= _RARE * result.fights:
        mostly_stalemates = result.stalemates * 2 > result.unfinished
        ending = "come to a standstill" if mostly_stalemates else f"go on past {MAX_ROUNDS} rounds"
        sentences.append(f"Of the fights, {percent(result.unfinished / result.fights)} {ending}.")
    friends = (member for member in result.combatants.values() if member.side.is_friendly)
    party = [member for member in friends if not (member.is_down_already or member.is_companion)]
    if party:
        frailest = max(party, key=lambda member: member.times_down)
        chance = frailest.times_down / result.fights
        if chance >= _RARE:
            sentences.append(f"{frailest.name} goes down {as_frequency(chance)}.")
        else:
            sentences.append("Hardly anyone goes down.")
    if (chance := result.with_a_death / result.fights) >= _RARE:
        sentences.append(f"Someone in the party dies {as_frequency(chance)}.")
    return " ".join(sentences) + caveat


def describe_one_target(result: OneTargetResult) -> str:
    target, chances, caveat = result.target, result.down_in_round, guess_caveat(result.guesses)
    if result.is_down_already:
        return f"{target} is down already."
    if result.cannot_end and not any(chances):
        return f"The party cannot drop {target}.{caveat}"
    if result.still_standing > 0.5:
        how_long = "for good" if result.cannot_end else f"for {MAX_ROUNDS} rounds"
        return f"{target} stays standing {how_long}, {percent(result.still_standing)} of the time.{caveat}"
    likeliest = chances.index(max(chances))
    text = f"{target} most often goes down in round {result.first_round + likeliest} ({percent(chances[likeliest])})"
    if sum(chances[:likeliest]) >= _RARE:
        text += f", and by then {percent(sum(chances[: likeliest + 1]))} of the time"
    if result.breakthrough_in_round:
        text += f". A breakthrough in round {result.first_round}: {percent(result.breakthrough_in_round[0])}"
    return f"{text}.{caveat}"


def describe_changes(values: StatValues, separator: str = "; ") -> str:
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
