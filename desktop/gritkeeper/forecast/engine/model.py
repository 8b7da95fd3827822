"""A fight, made ready to forecast: a transition table for each combatant, the odds of each attack, and the schedule.

A table knows only one combatant, which keeps its states few. All that involves several combatants is kept outside
the tables: the turn order is here, and the choice of targets is in `exact.py` and `batch/`.
"""

from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import TurnSlot, schedule, slots_of
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.distribution import Distribution, IntArray
from gritkeeper.forecast.engine.events import HitEvent, TurnEvent
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant
from gritkeeper.forecast.engine.table_memory import MEMORY_CAP, TableMemory
from gritkeeper.forecast.engine.transitions import TransitionTable
from gritkeeper.forecast.engine.uses_table import UsesTable
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.rolls.attack_outcomes import AttackOutcomes, describe_missing_input, refusal_with_cause
from gritkeeper.forecast.rolls.due_checks import checks_in
from gritkeeper.forecast.rolls.enumeration import enumerate_outcomes
from gritkeeper.forecast.rolls.known_odds import KnownOdds, OutcomeCache

_MAX_OUTCOMES = 300_000  # of all the attacks together: about 120 MB

TableCache = dict[Hashable, TransitionTable]  # by ruleset, stats, side, rules and watched conditions


class Step(NamedTuple):
    """One step of a round: an event happens to a combatant or, if there is no event, the combatant attacks."""

    who: int
    event: TurnEvent | None
    starting: tuple[int, ...] = ()  # if the turn of these is starting, the combatant may act between turns instead


class AttackOdds(NamedTuple):
    outcomes: AttackOutcomes  # one object serves every pair of combatants that calls for the same rolls
    attacker: AnyTarget | None  # None unless the target's game reads it


class _ClassExample(NamedTuple):
    """A combatant in one of the states of a target class or an attacker class."""

    target: AnyTarget
    key: int  # the same for all the combatants of one game and side whose states have one `roll_state_key`
    names_someone: bool  # a condition matters by who caused it, so the odds hold for only one opponent
    reads_attacker: bool


class AttackDistribution(Distribution):
    """An attack's outcomes as columns of the target's table, with their chances, ready to be sampled."""

    def __init__(self, columns: list[int], outcomes: AttackOutcomes) -> None:
        super().__init__(columns, outcomes.chances.values())
        self.outcomes = outcomes  # in the order of the columns
        damage = np.array([sum(amount for amount, _ in outcome.amounts) for outcome in outcomes.chances])
        self.highest_damage_columns: IntArray = np.compress(damage == damage.max(), columns)


class ForecastModel:
    def __init__(
        self, request: ForecastRequest, table_cache: TableCache | None = None, known_odds: KnownOdds | None = None
    ) -> None:
        """Pass one `table_cache` and one `known_odds` to a series of forecasts, to reuse what the last worked out."""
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
        self.games = {fight.profiles[who].ruleset for who in self.lineup}
        self.party_has_healer = any(choices[who].heals for who in self.party)
        self._other_uses: dict[int, UsesTable] = {}
        self.some_arrive_later = not all(self.has_arrived(who, fight.turn.round) for who in self.lineup)
        self.memory = TableMemory()
        self.acting = [fight.owner_of(slot_id) for slot_id in turns.acting_slots(started)]
        self._rules_json = request.rules.model_dump_json()
        self.tables = self._make_tables({} if table_cache is None else table_cache)
        # These two are ordered sets, which grow as the odds of attacks are worked out.
        self.guesses: dict[str, None] = {}
        self.warnings: dict[str, None] = {}
        self._distributions: dict[tuple[int, int, int, int, int], AttackDistribution] = {}
        self._distributions_by_odds: dict[Hashable, AttackDistribution] = {}
        self._examples: dict[tuple[int, int, bool], _ClassExample] = {}
        self._attack_keys: dict[tuple[int, int], int] = {}
        self._known, self._outcome_count = known_odds or KnownOdds(), 0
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
        shared = self._rules_json, watched
        keys = {who: (profile.ruleset, profile.stats, profile.side, shared) for who, profile in profiles.items()}
        distinct = {key: profiles[who] for who, key in reversed(keys.items())}
        tables = {
            key: cache.get(key) or TransitionTable(SoloCombatant(profile, self.rulesets, watched))
            for key, profile in distinct.items()
        }
        for table in tables.values():
            table.share(self.memory)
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

    @property
    def memory_share(self) -> float:
        """Roughly how much of its limits it has used so far, where 1 is all."""
        return max(self.memory.share_used, self._outcome_count / _MAX_OUTCOMES)

    def uses_table(self, who: int) -> UsesTable:
        """Return the combatant's uses table, even if it spends nothing in a forecast."""
        if who not in self.uses and who not in self._other_uses:
            self._other_uses[who] = UsesTable(self.fight.target(who), self.choices[who])
        return self.uses.get(who) or self._other_uses[who]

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
        (outcomes, attacker), table = self.odds(by, index, attacker_class, who, target_class), self.tables[who]
        key = id(outcomes), table, attacker.who if attacker else 0
        if key not in self._distributions_by_odds:
            columns = [table.column_of(HitEvent(outcome, attacker)) for outcome in outcomes.chances]
            self._distributions_by_odds[key] = AttackDistribution(columns, outcomes)
        return self._distributions_by_odds[key]

    def odds(self, by: int, index: int, attacker_class: int, who: int, target_class: int) -> AttackOdds:
        """Return the outcomes of one of the attacker's attacks on the target, while the two are in these classes."""
        attack, table = self.choices[by].attacks[index], self.tables[who]
        attacker, target = self._example(by, attacker_class, True), self._example(who, target_class, False)
        hints = table.solo.ruleset.forecast
        stats_key = hints.roll_stats_key(target.target, attack)
        state_key = hints.attack_state_key(attacker.target, attack, target.target)
        pair = (
            self.attack_key(by, index),
            self.tables[by].token if state_key is None else None,
            table.token if stats_key is None else (table.solo.ruleset.id, target.target.side, stats_key),
        )
        names_someone = target.names_someone or (attacker.names_someone and state_key is None)
        key = pair, state_key, attacker_class if state_key is None else 0, target.key, names_someone and (by, who)
        known = self._known
        if key not in known.outcomes:
            known.outcomes[key] = self._enumerate(by, index, attacker.target, target.target, known.caches[pair])
        outcomes = known.outcomes[key]
        if outcomes.guess:
            self.guesses[outcomes.guess] = None
        if missing := outcomes.missing_input:
            self.warnings[describe_missing_input(f"{self.name(by)}'s {attack.name}", missing)] = None
        return AttackOdds(outcomes, self.fight.target(by) if target.reads_attacker else None)

    def attack_key(self, by: int, index: int) -> int:
        """Return a number that is the same for equal attacks under equal rules."""
        if (by, index) not in self._attack_keys:
            attack = self.choices[by].attacks[index]
            always_hits = (by, attack.name) in self.request.always_hit
            self._attack_keys[by, index] = self._known.number_of((self._rules_json, attack, always_hits))
        return self._attack_keys[by, index]

    def _example(self, who: int, class_: int, as_attacker: bool) -> _ClassExample:
        if (who, class_, as_attacker) not in self._examples:
            table = self.tables[who]
            classes, ruleset = table.attacker_classes if as_attacker else table.target_classes, table.solo.ruleset
            target = table.solo.as_target(classes.examples[class_], who)
            key = self._known.number_of((ruleset.id, target.side, ruleset.forecast.roll_state_key(target)))
            names_someone = any(condition.by is not None for condition in target.conditions)
            example = _ClassExample(target, key, names_someone, ruleset.forecast.reads_attacker(target))
            self._examples[who, class_, as_attacker] = example
        return self._examples[who, class_, as_attacker]

    def _enumerate(
        self, by: int, index: int, attacker: AnyTarget, target: AnyTarget, cache: OutcomeCache
    ) -> AttackOutcomes:
        attack, ruleset = self.choices[by].attacks[index], self.tables[target.who].solo.ruleset
        always_hits, known = (by, attack.name) in self.request.always_hit, len(cache.outcomes)
        try:
            outcomes = enumerate_outcomes(ruleset, target, attack, attacker, always_hits, cache)
        except Refusal as refusal:
            raise refusal_with_cause(f"{self.name(by)}'s {attack.name} cannot be forecast", refusal) from refusal
        added = 1 + (sum(map(len, outcomes.groups)) if len(cache.outcomes) > known else 0)
        self._outcome_count += added
        self._known.count += added
        if self._outcome_count > _MAX_OUTCOMES:
            raise Refusal(self.too_many_odds(by, index))
        return outcomes

    def too_many_odds(self, by: int, index: int) -> str:
        return (
            f"This fight cannot be forecast in {MEMORY_CAP}. Its attacks have too many results between them, "
            f"with {self.name(by)}'s {self.choices[by].attacks[index].name} among them."
        )

    def rounds(self, carried: Collection[int] = (), everyone_acts: bool = False) -> Iterator[tuple[int, list[Step]]]:
        """Yield each round's number and steps, from now on and without end. Whoever is active has yet to attack.

        Those in `carried` do not start as the request has them, so the opening of a fight is played for them again.
        Unless `everyone_acts`, one that has no attack has no step in which to act.
        """
        fight, slots = self.fight, slots_of(self.fight)
        acting = turns.acting_slots(FightTransaction(fight, self.rulesets))
        for round_, scheduled in schedule(slots, fight.turn):
            is_present_round = round_ == fight.turn.round
            if is_present_round:
                steps = [*self._opening(carried), *(Step(who, None) for who in reversed(fight.turn.interrupting))]
                steps += self._rest_of_turn([slot for slot in slots if slot.id in acting])
            else:
                steps = [Step(who, TurnEvent("round starts")) for group in scheduled for who in _main_owners(group)]
            for group in scheduled:
                starting = [slot for slot in group if not (is_present_round and slot.id in fight.turn.delayed)]
                steps += [*self._start_of_turn(starting), *self._between_turns(group), *self._rest_of_turn(group)]
            yield (
                round_,
                [step for step in (*steps, *self._end_of_round(round_)) if self._is_played(step, everyone_acts)],
            )

    def _opening(self, carried: Collection[int]) -> Iterator[Step]:
        yield from (step for step in self._opening_steps if step.who not in carried)
        if not self.request.fight.has_begun:
            arrived = [who for who in carried if self.has_arrived(who, self.fight.turn.round)]
            yield from (Step(who, TurnEvent("round starts")) for who in arrived)
            yield from (Step(who, TurnEvent("turn starts")) for who in arrived if self.fight.has_acted(who))

    def _is_played(self, step: Step, everyone_acts: bool) -> bool:
        return step.who in self.tables and bool(everyone_acts or step.event or self.choices[step.who].sequences)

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
