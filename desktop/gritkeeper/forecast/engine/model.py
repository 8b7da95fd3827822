"""A fight, made ready to forecast: a transition table for each combatant, the odds of each attack, and the schedule.

A table knows only one combatant, which keeps its states few. All that involves several combatants is kept outside
the tables: the turn order is here, and the choice of targets is in `exact.py` and `simulation.py`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import TurnSlot, schedule, slots_of
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.attack_outcomes import AttackOutcomes, enumerate_outcomes
from gritkeeper.forecast.engine.distribution import Distribution, IntArray
from gritkeeper.forecast.engine.due_checks import checks_in
from gritkeeper.forecast.engine.solo_combatant import HitEvent, SoloCombatant, TurnEvent
from gritkeeper.forecast.engine.transitions import TransitionTable
from gritkeeper.forecast.engine.uses_table import UsesTable
from gritkeeper.forecast.request import ForecastRequest

# For all the tables together: about 130 MB of cells, and 200 MB of states.
_MAX_CELLS, _MAX_STATES = 32_000_000, 200_000

TableCache = dict[Hashable, TransitionTable]  # by ruleset, stats, side and watched conditions


class Step(NamedTuple):
    """One step of a round: an event happens to a combatant or, if there is no event, the combatant attacks."""

    who: int
    event: TurnEvent | None
    starting: tuple[int, ...] = ()  # if the turn of these is starting, the combatant may act between turns instead


class AttackDistribution(Distribution):
    """An attack's outcomes as columns of the target's table, with their chances, ready to be sampled."""

    def __init__(self, columns: list[int], outcomes: AttackOutcomes) -> None:
        super().__init__(columns, outcomes.chances.values())
        self.outcomes = outcomes  # in the order of the columns
        damage = np.array([sum(amount for amount, _ in outcome.amounts) for outcome in outcomes.chances])
        self.highest_damage_columns: IntArray = np.compress(damage == damage.max(), columns)


class ForecastModel:
    def __init__(self, request: ForecastRequest, table_cache: TableCache | None = None) -> None:
        """Pass one `table_cache` to a series of forecasts under the same rules, to reuse the last one's tables."""
        self.request, self.rulesets = request, request.rulesets()
        started = request.started(self.rulesets)
        self.fight = fight = started.fight
        self._opening_steps = [  # the checks that the start of the fight calls for
            Step(line.who, TurnEvent("checks are due", checks=checks))
            for line in started.lines
            if line.who is not None and (checks := checks_in(line.offer))
        ]
        self.lineup = [who for who in fight.lineup if not fight.participants[who].withdrawn]
        self.party = [who for who in self.lineup if fight.profiles[who].side.is_friendly]
        self.enemies = [who for who in self.lineup if fight.profiles[who].side.is_enemy]
        self.hazards = [who for who in self.lineup if fight.profiles[who].side.is_hazard]
        self.choices = choices = request.attack_choices
        # Only for those whose action varies. Each of the others has one action at most.
        self.uses = {who: UsesTable(fight.target(who), choices[who]) for who in self.lineup if choices[who].varies}
        self.between_turns = [who for who in self.lineup if choices[who].acts_between_turns]
        self.acting = [fight.owner_of(slot_id) for slot_id in turns.acting_slots(started)]
        self.tables = self._make_tables({} if table_cache is None else table_cache)
        # These two are ordered sets, which grow as the odds of attacks are worked out.
        self.guesses: dict[str, None] = {}
        self.warnings: dict[str, None] = {}
        self._distributions: dict[tuple[int, int, int, int, int], AttackDistribution] = {}
        self._distributions_by_outcomes: dict[int, AttackDistribution] = {}
        self._outcome_caches = defaultdict[tuple[int, int, int], dict[str, AttackOutcomes]](dict)
        # By a slot's id, the other combatants that have a duration in its turns. A forecast adds no such duration.
        self._anchored_to: dict[int | None, list[int]] = {}
        last_changes = [fight.turn.round, *(participant.arrives for participant in fight.participants.values())]
        for who in self.lineup:
            conditions = fight.conditions[who].conditions
            for anchor in {condition.anchor for condition in conditions} - {None, who}:
                self._anchored_to.setdefault(anchor, []).append(who)
            for condition in conditions:
                last_changes.append(condition.last_round or fight.turn.round + (condition.turns_left or 0))
        self.steady_round = max(last_changes) + 1  # by then all have arrived, and the present durations have run out
        # A stalemate must last longer than this, or somebody may yet come to an attack that breaks it.
        self.rounds_to_spend = max((table.rounds_to_spend for table in self.uses.values()), default=0)

    def _make_tables(self, cache: TableCache) -> dict[int, TransitionTable]:
        """Return each combatant's table. Equal stats on one side share one. The cache is left with only these."""
        profiles = {who: self.fight.profiles[who] for who in sorted(self.lineup)}
        hints = (self.rulesets[profile.ruleset].forecast for profile in profiles.values())
        watched = tuple(sorted({name for each in hints for name in each.attacker_conditions}))
        keys = {who: (profile.ruleset, profile.stats, profile.side, watched) for who, profile in profiles.items()}
        distinct = {key: profiles[who] for who, key in reversed(keys.items())}
        max_cells, max_states = (limit // max(1, len(distinct)) for limit in (_MAX_CELLS, _MAX_STATES))
        tables = {
            key: cache.get(key)
            or TransitionTable(SoloCombatant(profile, self.rulesets, watched), max_cells, max_states)
            for key, profile in distinct.items()
        }
        cache.clear()
        cache.update(tables.items())
        return {who: tables[key] for who, key in keys.items()}

    def name(self, who: int) -> str:
        return self.fight.profiles[who].name

    def start_state(self, who: int) -> int:
        table = self.tables[who]
        return table.number_of(table.solo.state_of(self.fight.target(who)))

    def starts_down(self, who: int) -> bool:
        state = self.start_state(who)
        return bool(self.tables[who].down[state])

    def is_companion(self, who: int) -> bool:
        has_leader = bool(self.fight.profiles[who].companion_of) or self.fight.participants[who].leader is not None
        return has_leader and not self.fight.is_character(who)

    def has_arrived(self, who: int, round_: int) -> bool:
        return self.fight.participants[who].arrives <= round_

    def distribution(
        self, attacker: int, attack_index: int, attacker_class: int, target: int, target_class: int
    ) -> AttackDistribution:
        """Return the odds of one of the attacker's attacks on the target, while the two are in these classes."""
        key = attacker, attack_index, attacker_class, target, target_class
        if key not in self._distributions:
            self._distributions[key] = self._make_distribution(*key)
        return self._distributions[key]

    def _make_distribution(
        self, by: int, index: int, attacker_class: int, who: int, target_class: int
    ) -> AttackDistribution:
        attack, table = self.choices[by].attacks[index], self.tables[who]
        ruleset, attack_name = table.solo.ruleset, f"{self.name(by)}'s {attack.name}"
        attacker = self.tables[by].solo.as_target(self.tables[by].attacker_classes.examples[attacker_class], by)
        target = table.solo.as_target(table.target_classes.examples[target_class], who)
        always_hits, cache = (by, attack.name) in self.request.always_hit, self._outcome_caches[by, index, who]
        try:
            outcomes = enumerate_outcomes(ruleset, target, attack, attacker, always_hits, cache)
        except Refusal as refusal:
            cause = f". {refusal}" if str(refusal).endswith(".") else f": {refusal}."
            raise Refusal(f"{attack_name} cannot be forecast{cause}") from refusal
        if id(outcomes) in self._distributions_by_outcomes:  # another pair of classes calls for the same rolls
            return self._distributions_by_outcomes[id(outcomes)]
        if outcomes.guess:
            self.guesses[outcomes.guess] = None
        if missing := outcomes.missing_input:
            self.warnings[f"{attack_name} is taken always to hit, since nothing gives its {missing}."] = None
        # Attackers share their columns, unless the game reads them.
        named_attacker = self.fight.target(by) if ruleset.forecast.reads_attacker(target) else None
        columns = [table.column_of(HitEvent(outcome, named_attacker)) for outcome in outcomes.chances]
        return self._distributions_by_outcomes.setdefault(id(outcomes), AttackDistribution(columns, outcomes))

    def rounds(self) -> Iterator[tuple[int, list[Step]]]:
        """Yield each round's number and steps, from now on and without end. Whoever is active has yet to attack."""
        fight, slots = self.fight, slots_of(self.fight)
        acting = turns.acting_slots(FightTransaction(fight, self.rulesets))
        for round_, scheduled in schedule(slots, fight.turn):
            is_present_round = round_ == fight.turn.round
            if is_present_round:
                steps = [*self._opening_steps, *(Step(who, None) for who in reversed(fight.turn.interrupting))]
                steps += self._rest_of_turn([slot for slot in slots if slot.id in acting])
            else:
                steps = [Step(who, TurnEvent("round starts")) for group in scheduled for who in _main_owners(group)]
            for group in scheduled:
                starting = [slot for slot in group if not (is_present_round and slot.id in fight.turn.delayed)]
                steps += [*self._start_of_turn(starting), *self._between_turns(group), *self._rest_of_turn(group)]
            yield round_, [step for step in (*steps, *self._end_of_round(round_)) if self._is_played(step)]

    def _is_played(self, step: Step) -> bool:
        return step.who in self.tables and bool(step.event or self.choices[step.who].sequences)

    def _start_of_turn(self, slots: list[TurnSlot]) -> Iterator[Step]:
        for slot in (slot for slot in slots if not slot.is_extra):
            yield from (Step(other, TurnEvent("turn starts", slot.id)) for other in self._anchored_to.get(slot.id, ()))
            if slot.owner is not None:
                yield Step(slot.owner, TurnEvent("turn starts"))

    def _between_turns(self, slots: list[TurnSlot]) -> list[Step]:
        starting = tuple(who for who in _owners(slots) if who in self.tables)
        return [Step(who, None, starting) for who in self.between_turns if starting]

    def _rest_of_turn(self, slots: list[TurnSlot]) -> Iterator[Step]:
        yield from (Step(who, None) for who in _owners(slots))
        yield from (Step(who, TurnEvent("turn ends")) for who in _main_owners(slots))
        for slot in slots:
            yield from (Step(other, TurnEvent("turn ends", slot.id)) for other in self._anchored_to.get(slot.id, ()))

    def _end_of_round(self, round_: int) -> Iterator[Step]:
        """Yield the steps that count down or end the durations in rounds."""
        for who in self.lineup:
            yield Step(who, TurnEvent("round passes"))
            last_rounds = (condition.last_round for condition in self.fight.conditions[who].conditions)
            if any(last is not None and max(last, self.fight.turn.round) == round_ for last in last_rounds):
                yield Step(who, TurnEvent("round ends", round_))


def _owners(slots: list[TurnSlot]) -> list[int]:
    return [slot.owner for slot in slots if slot.owner is not None]


def _main_owners(slots: list[TurnSlot]) -> list[int]:
    return _owners([slot for slot in slots if not slot.is_extra])
