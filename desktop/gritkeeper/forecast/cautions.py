"""What a GM should know before the odds: who has no attack, and whose attacks can do nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from gritkeeper.domain.gauge import Pips
from gritkeeper.domain.naming import stem
from gritkeeper.forecast.field import Field
from gritkeeper.forecast.lone import Passing
from gritkeeper.forecast.table import BROKE, STATE_SHIFT, Numbers, Table

_MOST_KINDS = 12  # on each side, to be tried against each other


def listed(ready: Field, several: Sequence[int]) -> str:
    stems = Counter(stem(ready.name(who)) for who in several)
    names = (
        f"{kind} × {stems[kind]}" if stems[kind := stem(ready.name(who))] > 1 else ready.name(who) for who in several
    )
    return ", ".join(dict.fromkeys(names))


def unarmed(ready: Field, several: Sequence[int]) -> Iterator[str]:
    if idle := [who for who in several if not ready.question.attack_of(who) and _is_up(ready, who)]:
        yield f"{listed(ready, idle)} {'has' if len(idle) == 1 else 'have'} no attack."


def futile(ready: Field, attackers: Sequence[int], targets: Sequence[int]) -> Iterator[str]:
    armed = [who for who in attackers if ready.question.attack_of(who) and _is_up(ready, who)]
    kinds = {ready.tables[who]: who for who in reversed(targets) if _is_up(ready, who)}
    for target in list(reversed(kinds.values()))[:_MOST_KINDS] if armed else ():
        table, start = ready.tables[target], ready.start(target)
        meter = next((gauge for gauge in table.gauges(start) if isinstance(gauge, Pips) and gauge.next_full), None)
        if meter and not _can_break(ready, armed, target):
            side = "The enemies" if target in ready.party else "This party"
            yield f"{side} cannot break the {meter.label} {meter.next_full} of {ready.name(target)} on any roll."
        # Behind a ward that is running out, that would not stay true.
        is_warded = any(each.payload for each in table.states[start][1])
        weapons = {} if is_warded else {ready.question.attack_of(who): who for who in reversed(armed)}
        for attack, who in list(reversed(weapons.items()))[:_MOST_KINDS]:
            after = _at_best(ready, who, target, start) >> STATE_SHIFT
            if attack and not attack.is_harmless and not any(_differs(table, state, start) for state in after.tolist()):
                yield f"The defences of {ready.name(target)} stop every hit of {ready.name(who)}'s {attack.name}."


def _differs(table: Table, state: int, other: int) -> bool:
    return (table.gauges(state), table.states[state][1]) != (table.gauges(other), table.states[other][1])


def _is_up(ready: Field, who: int) -> bool:
    start = ready.start(who)
    return not ready.tables[who].down[start]


def _at_best(ready: Field, who: int, target: int, state: int) -> Numbers:
    """The cells of its highest damage, with each way that the other rolls can go."""
    ours, theirs, start = ready.tables[who], ready.tables[target], ready.start(who)
    best = ready.odds(who, int(ours.footing[start]), target, int(theirs.footing[state])).best
    return theirs.cells(np.full(len(best), state), best)


def _can_break(ready: Field, attackers: Sequence[int], target: int) -> bool:
    """As it stands, or between two of its turns: twice over, since a tick from the first time helps the second."""
    table, state = ready.tables[target], ready.start(target)
    for who in (*attackers, None, *attackers, None, *attackers):
        cells = _at_best(ready, who, target, state) if who else table.after(np.array([state]), Passing("turn starts"))
        meters = (gauge for gauge in table.gauges(state) if isinstance(gauge, Pips))
        if (cells & BROKE).any() or (who and not any(gauge.full for gauge in meters)):
            return True
        state = int(cells[-1]) >> STATE_SHIFT
    return False
