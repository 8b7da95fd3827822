"""A forecast in one plain sentence."""

from gritkeeper.domain.names import counted
from gritkeeper.forecast.request import MAX_ROUNDS
from gritkeeper.forecast.results import Duel, Estimate, SimulationResult
from gritkeeper.forecast.tunable_stats import TunableStat

_RARE = 0.005
_PLAIN = ((1, 4), (1, 3), (2, 5), (1, 2), (3, 5), (2, 3), (3, 4), (4, 5), (9, 10))


def percent(share: float) -> str:
    """Only what is certain reads as 0 or 100."""
    if 0 < share < _RARE or 1 - _RARE <= share < 1 - 1e-9:
        return "under 1%" if share < _RARE else "over 99%"
    return f"{share:.0%}"


def times_in(share: float) -> str:
    if share > 0.95:
        return "every time" if share == 1 else "nearly always"
    times, among = (
        (1, round(1 / share)) if share < 0.25 else min(_PLAIN, key=lambda each: abs(each[0] / each[1] - share))
    )
    return f"{counted(times, 'time')} in {among}"


def resting_on(guesses: list[str]) -> str:
    return f" This rests on a guess at {' and at '.join(guesses)}." * bool(guesses)


def _usually(round_: int, first: int) -> str:
    return f"Usually {counted(round_, 'round')}." if first == 1 else f"Usually over in round {round_}."


def of_outlook(outlook: SimulationResult, with_guesses: bool = True) -> str:
    resting = resting_on(outlook.guesses) * with_guesses
    if outlook.is_decided:
        return f"This fight is decided: {'every enemy' if outlook.won_in.total() else 'the party'} is down."
    if outlook.cannot_end:
        return "This fight cannot end: nobody who is left can hurt anybody." + resting
    said = [_usually(outlook.usual_round, outlook.first_round)] * (outlook.unfinished * 2 < outlook.fights)
    said.append(f"The party wins {percent(outlook.wins.value)}.")
    if outlook.unfinished >= _RARE * outlook.fights:
        why = "come to a standstill" if outlook.stuck * 2 > outlook.unfinished else f"go on past {MAX_ROUNDS} rounds"
        said.append(f"Of the fights, {percent(outlook.unfinished / outlook.fights)} {why}.")
    if standing := [each for each in outlook.fates.values() if each.side.is_friendly and not each.is_down_already]:
        frailest = max(standing, key=lambda each: each.downs)
        share = frailest.downs / outlook.fights
        said.append(f"{frailest.name} goes down {times_in(share)}." if share >= _RARE else "Hardly anyone goes down.")
    return " ".join(said) + resting


def of_duel(duel: Duel) -> str:
    downs = duel.down_in_round
    if duel.is_down_already:
        return f"{duel.target} is down already."
    if duel.cannot_end and not any(downs):
        return f"The party cannot drop {duel.target}.{resting_on(duel.guesses)}"
    if duel.still_standing > 0.5:
        lasting = "for good" if duel.cannot_end else f"for {MAX_ROUNDS} rounds"
        said = f"{duel.target} stays standing {lasting}, {percent(duel.still_standing)} of the time."
        return said + resting_on(duel.guesses)
    likeliest = downs.index(max(downs))
    said = f"{duel.target} most often goes down in round {duel.first_round + likeliest} ({percent(downs[likeliest])})"
    said += (
        f", and by then {percent(sum(downs[: likeliest + 1]))} of the time." if sum(downs[:likeliest]) >= _RARE else "."
    )
    if duel.breakthrough_in_round:
        said += f" A breakthrough in round {duel.first_round}: {percent(duel.breakthrough_in_round[0])}."
    return said + resting_on(duel.guesses)


def of_turns(turns: dict[TunableStat, int], between: str = "; ") -> str:
    each: dict[tuple[str, tuple[int, ...]], list[str]] = {}
    for knob, value in turns.items():
        each.setdefault((knob.whose, knob.those), []).append(f"{knob.label} {knob.value} → {value}")
    return between.join(f"{whose}: {', '.join(changes)}" for (whose, _), changes in each.items()) or "As it is"


def ranged(estimate: Estimate, is_share: bool = False) -> str:
    if is_share:
        return f"{estimate.value:.1%} ({100 * estimate.low:.1f}–{100 * estimate.high:.1f})"
    half = estimate.high - estimate.value
    return f"{estimate.value:.1f}" + f" ± {half:.2f}" * (half >= 0.005)


def method_of(duel: Duel) -> str:
    return f"Too many states to be exact, so from {duel.fights:,} simulated fights." if duel.fights else "Exact odds."
