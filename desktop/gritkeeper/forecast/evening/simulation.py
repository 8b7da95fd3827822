"""Simulates many evenings, a batch at a time. In a batch, each member is an array with a state for each evening.

Evenings whose fight is not won are dropped from those arrays.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from gritkeeper.dice.rolling import roll_for_field
from gritkeeper.domain.names import join_names
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.batch.carried import StatesByFight
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.evening.fights import EveningFight, EveningFights, EveningStep, MemberId
from gritkeeper.forecast.evening.member_states import UNHURT, MemberStates, Rolls
from gritkeeper.forecast.evening.participation import KEY_BITS, Participation, Work, map_distinct
from gritkeeper.forecast.evening.plan import EveningPlan, Recovery
from gritkeeper.forecast.evening.recovery_forms import HEAL
from gritkeeper.forecast.evening.results import EncounterResult, EveningForecast, EveningResult
from gritkeeper.forecast.evening.tally import MemberTally
from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.simulation import PlayedBatch, Simulation

_FIRST_BATCH_SIZE, _MAX_BATCH_SIZE = 100, 4_000
_MAX_IDLE_MEMORY = 0.5  # of what one fight may use, for all the fights that are not being played

_States = dict[MemberId, IntArray]


def simulate_evenings(
    plan: EveningPlan, evenings: int, baseline: EveningPlan | None = None
) -> Iterator[EveningForecast | None]:
    """Yield None while working, and the tally after each batch. The baseline's evenings have the same dice."""
    simulations = _Simulations()
    evening, baseline_evening = _Evening(plan, simulations), None
    baseline_result: EveningResult | str | None = None
    start, size = 0, _FIRST_BATCH_SIZE
    while start < evenings:
        numbers = np.arange(start, min(evenings, start + size))
        result = yield from evening.play(numbers)
        if baseline and not isinstance(baseline_result, str):
            if baseline_result is None:
                yield EveningForecast(result)
            try:
                baseline_evening = baseline_evening or _Evening(baseline, simulations)
                baseline_result = yield from baseline_evening.play(numbers)
            except Refusal as refusal:
                baseline_result = str(refusal)
        yield EveningForecast(result, baseline_result)
        start, size = start + size, min(4 * size, _MAX_BATCH_SIZE)


class _Simulations:
    """Keeps each fight's simulation for the next batch, as long as there is room for them all."""

    def __init__(self) -> None:
        self._kept: dict[int, Simulation] = {}  # by the `id` of the fight

    def of(self, fight: EveningFight) -> Simulation:
        simulation = self._kept.pop(id(fight), None)
        while sum(idle.model.memory_share for idle in self._kept.values()) > _MAX_IDLE_MEMORY:
            self._kept.popitem()
        self._kept[id(fight)] = simulation = simulation or Simulation(fight.request)
        return simulation


class _Evening:
    def __init__(self, plan: EveningPlan, simulations: _Simulations) -> None:
        self._fights, self._simulations, self._seed = EveningFights(plan), simulations, plan.request.seed
        self._steps, statblocks = self._fights.steps, self._fights.statblocks
        ids = dict.fromkeys(id_ for step in self._steps for id_ in step.fight.members)
        self._members = {id_: MemberStates(each, self._fights.rulesets) for id_, each in statblocks.items()}
        self._parts = [self._parts_in(step.fight) for step in self._steps]
        self._at_end = {
            id_: MemberTally(states.ruleset, states.between_fights, states.between_fights(UNHURT))
            for id_, states in ((id_, self._members[id_]) for id_ in ids)
        }
        self._counts = [
            EncounterResult(step.fight.name, [], step.fight.request.fight.has_begun) for step in self._steps
        ]
        self._evenings = 0
        self._refused = Counter[tuple[int, str, str, str]]()  # by step, member's name, recovery and reason
        self._guesses: dict[str, None] = {}
        self._warnings: dict[str, dict[str, None]] = {}  # for each, the names of the encounters that it is about
        self._left_out: set[str] = set()  # those of the warnings that only say what is not played

    def _parts_in(self, fight: EveningFight) -> dict[MemberId, Participation]:
        return {id_: Participation(self._members[id_], fight, who) for id_, who in fight.members.items()}

    def play(self, numbers: IntArray) -> Work[EveningResult]:
        """Play the evenings with these numbers, and return the tally of all so far."""
        self._evenings += len(numbers)
        party = (id_ for id_ in self._at_end if not self._fights.is_guest(id_))
        states = {id_: np.full(len(numbers), self._members[id_].first) for id_ in party}
        going_on, won_fresh = numbers, dict[int, int]()
        for index, step in enumerate(self._steps):
            for place, recovery in enumerate(step.recoveries if len(going_on) else ()):
                yield from self._recover(index, place, recovery, states, going_on)
            for id_ in step.fight.members.keys() - states.keys():  # a guest takes no rests until their first fight
                states[id_] = np.full(len(going_on), self._members[id_].first)
            try:
                if len(going_on):
                    was_fresh = not (index or step.fight.is_as_it_stands or any(each.any() for each in states.values()))
                    going_on = yield from self._fight(index, states, going_on)
                    if was_fresh:
                        won_fresh[id(step.from_the_start)] = len(going_on)
                if id(step.from_the_start) not in won_fresh:
                    won_fresh[id(step.from_the_start)] = yield from self._wins_if_fresh(index, step, numbers)
            except Refusal as refusal:
                raise Refusal(f"In {step.fight.name}: {refusal}") from refusal
            self._counts[index].won_fresh += won_fresh[id(step.from_the_start)]
        for id_, tally in self._at_end.items():
            yield from tally.add(states[id_])
        return self._result()

    def _recover(self, index: int, place: int, recovery: Recovery, states: _States, numbers: IntArray) -> Work[None]:
        rolls: dict[Rolls, int] = {}  # each set of results, and its index

        def roll(number: int) -> int:
            rng = Random(f"{self._seed} {number} {index} {place}")
            results = ((name, roll_for_field(dice, rng)) for name, dice in recovery.dice.items())
            limited = tuple((name, max(0, total) if recovery.action == HEAL else total) for name, total in results)
            return rolls.setdefault(limited, len(rolls))

        rolled = yield from map_distinct(numbers if recovery.dice else np.zeros_like(numbers), roll)
        results = list(rolls)
        for id_, before in states.items():
            member, refusals = self._members[id_], dict[int, str]()

            def recover(key: int, member: MemberStates = member, refusals: dict[int, str] = refusals) -> int:
                state, roll_index = divmod(key, 1 << KEY_BITS)
                after, refusal = member.after_recovery(state, recovery, results[roll_index])
                if refusal:
                    refusals[key] = refusal
                return after

            keys = before << KEY_BITS | rolled
            states[id_] = yield from map_distinct(keys, recover)
            for key in keys[np.isin(keys, list(refusals))].tolist():
                self._refused[index, id_.name, recovery.label, refusals[key]] += 1

    def _fight(self, index: int, states: _States, numbers: IntArray) -> Work[IntArray]:
        """Play one fight of these evenings. Leave in `states` those that are won, and return their numbers."""
        fight, parts, counts, starts = self._steps[index].fight, self._parts[index], self._counts[index], {}
        for id_, part in parts.items():
            yield from part.tally.add(states[id_])
            starts[part.who] = yield from part.starts(states[id_])
        played = yield from self._play(index, fight, numbers, starts)
        endings = np.array(played.result.endings)
        is_won = endings > 0
        counts.reached += len(numbers)
        counts.won += int(is_won.sum())
        counts.lost += int((endings < 0).sum())
        for id_ in states:
            states[id_] = states[id_][is_won]
        for id_, part in parts.items():
            ends = played.ends.get(part.who) or starts[part.who]  # one who has fled stays as they are
            states[id_] = yield from part.after_fight(states[id_], ends._replace(indexes=ends.indexes[is_won]))
        return numbers[is_won]

    def _wins_if_fresh(self, index: int, step: EveningStep, numbers: IntArray) -> Work[int]:
        fight, starts = step.from_the_start, {}
        for id_, who in fight.members.items():
            unhurt = self._members[id_].on_joining(UNHURT, fight.request.fight, who)
            starts[who] = StatesByFight([unhurt], np.zeros_like(numbers))
        played = yield from self._play(index, fight, numbers, starts)
        return played.result.won_in.total()

    def _play(
        self, index: int, fight: EveningFight, numbers: IntArray, starts: dict[int, StatesByFight]
    ) -> Work[PlayedBatch]:
        """Each fight of an evening has dice of its own. The first has those of the same fight forecast alone."""
        simulation = self._simulations.of(fight)
        taking_part = {who: start for who, start in starts.items() if who in simulation.model.tables}
        if fight.is_as_it_stands:
            played = yield from simulation.play(numbers, ends_of=taking_part)
        else:
            played = yield from simulation.play(index << KEY_BITS | numbers, taking_part)
        simulation.add_notes(played.result)
        self._guesses |= dict.fromkeys(played.result.guesses)
        self._left_out.update(played.result.left_out)
        for warning in played.result.warnings:
            self._warnings.setdefault(warning, {})[fight.name] = None
        return played

    def _result(self) -> EveningResult:
        encounters = [
            replace(counts, members=[part.tally.result() for part in parts.values()])
            for counts, parts in zip(self._counts, self._parts, strict=True)
        ]
        at_end = [tally.result() for tally in self._at_end.values()]
        result = EveningResult(encounters, at_end, self._evenings, list(self._guesses), never_spent=self._never_spent())
        result.warnings = [*self._fights.warnings(), *self._rest_warnings()]
        for warning, names in self._warnings.items():
            is_about_all = names.keys() == {counts.name for counts in self._counts}
            sentences = result.left_out if warning in self._left_out else result.warnings
            sentences.append(warning if is_about_all else f"In {join_names(list(names))}: {warning}")
        return result

    def _rest_warnings(self) -> Iterator[str]:
        """Yield a sentence for each rest that somebody cannot take, about the one who most often cannot."""
        told: set[tuple[int, str]] = set()
        for (index, name, label, reason), count in self._refused.most_common():
            if (index, label) not in told:
                told.add((index, label))
                how_often = percent(count / self._counts[index].reached)
                yield f"Before fight {index + 1}, {name} cannot take “{label}” {how_often} of the time. {reason}"

    def _never_spent(self) -> list[str]:
        is_spent: dict[str, bool] = {}
        for counts, parts in zip(self._counts, self._parts, strict=True):
            for part in parts.values() if counts.won else ():
                for at, supply in enumerate(part.tally.supplies.all):
                    if supply.is_spent_by_choice:
                        is_spent[supply.label] = is_spent.get(supply.label, False) or at in part.changed_supplies
        return [label for label, spent in is_spent.items() if not spent]
