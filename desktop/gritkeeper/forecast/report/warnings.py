"""What a GM should know before the odds: who has no attack, and whose attacks can do nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from gritkeeper.dice.odds import odds as dice_odds
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.names import stem
from gritkeeper.domain.ruleset.gauges import Pips
from gritkeeper.forecast.engine.model import ForecastModel, Odds
from gritkeeper.forecast.engine.solo_combatant import Passing
from gritkeeper.forecast.engine.transitions import BROKE, STATE_SHIFT, Numbers, TransitionTable

_MAX_KINDS = 12  # on each side, to be tried against each other
_MAX_ROLLS = 500  # of one attack, to be tried besides its highest


def listed(ready: ForecastModel, several: Sequence[int]) -> str:
    stems = Counter(stem(ready.name(who)) for who in several)
    names = (
        f"{kind} × {stems[kind]}" if stems[kind := stem(ready.name(who))] > 1 else ready.name(who) for who in several
    )
    return ", ".join(dict.fromkeys(names))


def unarmed(ready: ForecastModel, several: Sequence[int]) -> Iterator[str]:
    idle = [who for who in several if not ready.question.attack_of(who) and _is_up(ready, who)]
    healers = [who for who in idle if any(attack.heals for attack in ready.fight.profiles[who].attacks)]
    if others := [who for who in idle if who not in healers]:
        yield f"{listed(ready, others)} {'has' if len(others) == 1 else 'have'} no attack."
    if healers:
        yield f"{listed(ready, healers)} can only heal, and healing is left out."


def futile(ready: ForecastModel, attackers: Sequence[int], targets: Sequence[int]) -> list[str]:
    """Return a sentence for each attack that can do nothing to a target as things stand, with the cause."""
    armed = [who for who in attackers if ready.question.attack_of(who) and _is_up(ready, who)]
    weapons = {(ready.question.attack_of(who), ready.tables[who], _footing(ready, who)): who for who in reversed(armed)}
    kinds = {ready.tables[who]: who for who in reversed(targets) if _is_up(ready, who)}
    found: list[str] = []
    for target in sorted(kinds.values(), key=targets.index)[:_MAX_KINDS] if armed else ():
        table, start = ready.tables[target], ready.start(target)
        meter = next((gauge for gauge in table.gauges(start) if isinstance(gauge, Pips) and gauge.next_full), None)
        if meter and not _can_break(ready, armed, target):
            side = "The enemies" if target in ready.party else "This party"
            found.append(
                f"{side} cannot break the {meter.label} {meter.next_full} of {ready.name(target)} on any roll."
            )
        for who in sorted(weapons.values(), key=armed.index)[:_MAX_KINDS]:
            if not _can_affect(ready, who, target):
                found.append(_cause(ready, who, target))
    return [sentence for sentence in dict.fromkeys(found) if sentence]


def _can_affect(ready: ForecastModel, who: int, target: int) -> bool:
    """The highest damage usually settles it, but a lower roll can do more where one part of the hit is absorbed."""
    table, start = ready.tables[target], ready.start(target)
    odds = _odds(ready, who, target, start)
    for columns in (odds.best, odds.columns[:_MAX_ROLLS]):
        after = table.cells(np.full(len(columns), start), columns) >> STATE_SHIFT
        if any(_differs(table, state, start) for state in set(after.tolist())):
            return True
    return False


def _cause(ready: ForecastModel, who: int, target: int) -> str:
    """Return why the attack does nothing to the target, or nothing if the cause is about to pass."""
    attack, odds = ready.question.attack_of(who), _odds(ready, who, target, ready.start(target))
    assert attack is not None
    whose, blows = f"{ready.name(who)}'s {attack.name}", odds.blows
    if blows.empty_pool:
        return f"{whose} cannot hit, since {ready.name(who)} rolls {blows.empty_pool}."
    if not any(amount for roll in dice_odds(parse(attack.formula)) for amount, _ in roll.amounts):
        return f"{whose} deals no damage."
    ruleset, pair = ready.tables[target].lone.ruleset, (ready.fight.target(target), ready.fight.target(who))
    best = set(odds.best.tolist())
    strongest = (blow for blow, column in zip(blows.chances, odds.columns.tolist(), strict=True) if column in best)
    if any(each.modifier for each in pair[0].conditions):  # a ward, which runs out
        return ""
    if blows.is_narrowed:
        return f"{whose} never hurts {ready.name(target)}, on your guess at {blows.guess}."
    if not any(ruleset.resolve(pair[0], blow.value(ruleset), pair[1]).landed for blow in strongest):
        return f"{whose} cannot hit {ready.name(target)} on any roll."
    return f"The defences of {ready.name(target)} stop every hit of {whose}."


def _differs(table: TransitionTable, state: int, other: int) -> bool:
    def seen(state: int) -> tuple[object, ...]:
        return table.gauges(state), table.states[state][1], table.down[state]

    return seen(state) != seen(other)


def _is_up(ready: ForecastModel, who: int) -> bool:
    start = ready.start(who)
    return not ready.tables[who].down[start]


def _footing(ready: ForecastModel, who: int) -> int:
    start = ready.start(who)
    return int(ready.tables[who].footing[start])


def _odds(ready: ForecastModel, who: int, target: int, state: int) -> Odds:
    footing = _footing(ready, who)
    return ready.odds(who, footing, target, int(ready.tables[target].footing[state]))


def _at_best(ready: ForecastModel, who: int, target: int, state: int) -> Numbers:
    """The cells of its highest damage, with each way that the other rolls can go."""
    best = _odds(ready, who, target, state).best
    return ready.tables[target].cells(np.full(len(best), state), best)


def _can_break(ready: ForecastModel, attackers: Sequence[int], target: int) -> bool:
    """As it stands, or between two of its turns: twice over, since a tick from the first time helps the second."""
    table, state = ready.tables[target], ready.start(target)
    for who in (*attackers, None, *attackers, None, *attackers):
        cells = _at_best(ready, who, target, state) if who else table.after(np.array([state]), Passing("turn starts"))
        meters = (gauge for gauge in table.gauges(state) if isinstance(gauge, Pips))
        if (cells & BROKE).any() or (who and not any(gauge.full for gauge in meters)):
            return True
        state = int(cells[-1]) >> STATE_SHIFT
    return False
