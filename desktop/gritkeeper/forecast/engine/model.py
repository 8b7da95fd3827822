"""A fight made ready to forecast: each combatant's table, its attack's odds, and the order in which things happen."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import TurnSlot, schedule, slots_of
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.attack_outcomes import AttackOutcomes, blows
from gritkeeper.forecast.engine.solo_combatant import ITSELF, Passing, SoloCombatant, Struck
from gritkeeper.forecast.engine.transitions import Numbers, TransitionTable, dwindling
from gritkeeper.forecast.request import ForecastRequest

# For all the tables together: about 130 MB of cells, and 200 MB of states.
_MAX_CELLS, _MAX_STATES = 32_000_000, 200_000
_SLOTS = 1024

Moment = tuple[int, Passing | None]  # whom it happens to; with None, they attack

Kept = dict[Hashable, TransitionTable]


class Odds(NamedTuple):
    columns: Numbers  # of the target's table
    chances: NDArray[np.float64]
    below: NDArray[np.float64]  # the running total of the chances, in slots
    slots: Numbers  # the column that each slot falls wholly within, or -1
    best: Numbers  # the columns of the highest damage
    blows: AttackOutcomes  # in the order of the columns

    @classmethod
    def of(cls, columns: list[int], blows: AttackOutcomes) -> "Odds":
        chances = np.array(list(blows.chances.values()))
        totals = np.array([sum(n for n, _ in blow.amounts) for blow in blows.chances])
        below = chances.cumsum()[:-1] * _SLOTS
        edges = below.searchsorted(np.arange(_SLOTS + 1), "right")
        slots = np.where(edges[:-1] == edges[1:], np.take(columns, edges[:-1]), -1)
        best = np.compress(totals == totals.max(), columns)
        return cls(np.array(columns, np.intp), chances, below, slots, best, blows)

    def draw(self, dice: np.random.Generator, count: int) -> Numbers:
        """A search for each would be a third of a simulation's time, so only those near an edge have one."""
        thrown = dice.random(count) * _SLOTS
        drawn = self.slots.take(thrown.astype(np.intp))
        unsure = np.flatnonzero(drawn < 0)
        drawn[unsure] = self.columns.take(self.below.searchsorted(thrown[unsure], "right"))
        return drawn


class ForecastModel:
    def __init__(self, question: ForecastRequest, kept: Kept | None = None) -> None:
        """`kept` has the tables of the last question under these rules, and is left with this one's."""
        self.question, self.rulesets = question, question.rulesets()
        self.fight = fight = question.under_way(self.rulesets)
        self.party = [who for who in fight.lineup if fight.profiles[who].side.is_friendly]
        self.enemies = [who for who in fight.lineup if fight.profiles[who].side.is_enemy]
        self.guesses: dict[str, None] = {}
        self.remarks: dict[str, None] = {}
        kinds = {who: (each.ruleset, each.stats, each.side) for who, each in fight.profiles.items()}
        firsts = {kind: who for who, kind in reversed(kinds.items())}
        cells, states = _MAX_CELLS // len(firsts), _MAX_STATES // len(firsts)
        kept = {} if kept is None else kept
        tables = {
            kind: kept.get(kind) or TransitionTable(SoloCombatant(fight.profiles[who], self.rulesets), cells, states)
            for kind, who in firsts.items()
        }
        kept.clear()
        kept.update(tables.items())
        self.tables = {who: tables[kind] for who, kind in kinds.items()}
        self._odds: dict[object, Odds] = {}
        self._blows = defaultdict[tuple[int, int], dict[str, AttackOutcomes]](dict)
        borne = (each for who in fight.lineup for each in fight.conditions[who].conditions)
        lasts = (each.last_round or fight.turn.round + (each.turns_left or 0) for each in borne)
        # By this round all have arrived, and what was running out at the start has.
        self.settled = 1 + max(*lasts, *(seat.arrives for seat in fight.participants.values()), fight.turn.round)
        # Whose durations count somebody else's turns. A forecast adds none.
        self._watchers: dict[int, list[int]] = {}
        for who in fight.lineup:
            for anchor in {each.anchor for each in fight.conditions[who].conditions} - {None, who}:
                self._watchers.setdefault(anchor or 0, []).append(who)

    def name(self, who: int) -> str:
        return self.fight.profiles[who].name

    def start(self, who: int) -> int:
        table = self.tables[who]
        return table.number(table.lone.state_of(self.fight.target(who)))

    def labels(self, who: int) -> list[str]:
        """Of the gauges that the fight can use up."""
        return list(dwindling(self.tables[who].gauges(self.start(who))))

    def has_arrived(self, who: int, round_: int) -> bool:
        return self.fight.participants[who].arrives <= round_

    def odds(self, attacker: int, footing: int, target: int, their_footing: int) -> Odds:
        """Of its attack, by the footings of the two."""
        ours, theirs, attack = self.tables[attacker], self.tables[target], self.question.attack_of(attacker)
        key = attacker, footing, target, their_footing
        if key in self._odds:
            return self._odds[key]
        assert attack is not None
        ruleset, whose = theirs.lone.ruleset, f"{self.name(attacker)}'s {attack.name}"
        pair = (
            theirs.lone.target(theirs.examples[their_footing], target),
            ours.lone.target(ours.examples[footing], attacker),
        )
        try:
            found = blows(
                ruleset, pair[0], attack, pair[1], attacker in self.question.sure, self._blows[attacker, target]
            )
        except Refusal as refusal:
            raise Refusal(f"{whose} cannot be forecast: {refusal}.") from refusal
        if id(found) in self._odds:
            return self._odds.setdefault(key, self._odds[id(found)])
        self.guesses |= dict.fromkeys(filter(None, [found.guess]))
        if found.lacks:
            self.remarks[f"{whose} is taken always to hit, since nothing gives its {found.lacks}."] = None
        # Attackers share columns, but in a game whose dice depend on the state, which may also turn on who it is.
        by = None if ruleset.forecast.roll_state_key(pair[0]) is None else self.fight.target(attacker)
        columns = [theirs.column(Struck(blow, by)) for blow in found.chances]
        self._odds[key] = self._odds[id(found)] = Odds.of(columns, found)
        return self._odds[key]

    def rounds(self) -> Iterator[tuple[int, list[Moment]]]:
        """Yield each round from the present moment on, without end. Whoever is active has yet to attack."""
        fight, slots = self.fight, slots_of(self.fight)
        acting = turns.acting(FightTransaction(fight, self.rulesets))
        for round_, scheduled in schedule(slots, fight.turn):
            if is_present := round_ == fight.turn.round:
                moments = list(self._rest_of_turn([slot for slot in slots if slot.id in acting]))
            else:
                moments = [(who, Passing("round starts")) for group in scheduled for who in _owners(group)]
            for group in scheduled:
                starting = [slot for slot in group if not (is_present and slot.id in fight.turn.delayed)]
                moments += [*self._turn_starts(starting), *self._rest_of_turn(group)]
            yield round_, [*moments, *self._round_ends(round_)]

    def _turn_starts(self, slots: list[TurnSlot]) -> Iterator[Moment]:
        for slot in slots:
            yield from ((other, Passing("turn starts", slot.id)) for other in self._watchers.get(slot.id, ()))
            if slot.owner is not None:
                yield slot.owner, Passing("turn starts", ITSELF)

    def _rest_of_turn(self, slots: list[TurnSlot]) -> Iterator[Moment]:
        yield from ((who, None) for who in _owners(slots) if self.question.attack_of(who))
        yield from ((who, Passing("turn ends", ITSELF)) for who in _owners(slots))
        for slot in slots:
            yield from ((other, Passing("turn ends", slot.id)) for other in self._watchers.get(slot.id, ()))

    def _round_ends(self, round_: int) -> Iterator[Moment]:
        for who in self.fight.lineup:
            lasts = [each.last_round for each in self.fight.conditions[who].conditions if each.last_round is not None]
            if any(max(last, self.fight.turn.round) == round_ for last in lasts):
                yield who, Passing("round ends", round_)


def _owners(slots: list[TurnSlot]) -> list[int]:
    return [slot.owner for slot in slots if slot.owner is not None]
