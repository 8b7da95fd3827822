"""Plays every roll of a matchup with the real rules, and adds the receipts up into a `Breakdown`.

The attacker and the target are alone in a fight. Their state is carried from each hit to the next, so armor erodes,
a meter fills, and a condition changes the next roll.
"""

from collections import defaultdict
from collections.abc import Generator
from typing import Any, NamedTuple

from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.receipt import BREAKTHROUGH
from gritkeeper.domain.fight.conditions import inflict_condition
from gritkeeper.domain.fight.consequences import apply_consequences
from gritkeeper.domain.fight.state import ConditionList
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import AttackMade, Outcome
from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.domain.values import Refusal, Value
from gritkeeper.forecast.attack.matchup import Matchup
from gritkeeper.forecast.attack.report import DIES, GOES_DOWN, NOTHING_THROUGH, Breakdown
from gritkeeper.forecast.attack.shares import Shares, shares_of
from gritkeeper.forecast.attack.sums import Paths, add_averages, add_shares, chances
from gritkeeper.forecast.rolls.attack_outcomes import AttackOutcome, refusal_with_cause
from gritkeeper.forecast.rolls.due_checks import DueChecks, check_odds, checks_in
from gritkeeper.forecast.rolls.enumeration import enumerate_outcomes
from gritkeeper.forecast.rolls.known_odds import OutcomeCache

MAX_PLAYS = 100_000  # hits and checks that one breakdown may resolve
_MAX_ADDITIONS = 5_000_000  # of one chance to another, as the spreads of several hits are joined
_PLAYS_BETWEEN_YIELDS = 500


class _State(NamedTuple):
    pools: BasePools
    conditions: ConditionList
    attacker_pools: BasePools
    attacker_conditions: ConditionList


class _Step(NamedTuple):
    """All that one hit leads to, as far as later hits and the totals are concerned."""

    state: _State
    dealt: int
    through: int
    effects: tuple[str, ...]


def break_down(matchup: Matchup) -> Generator[None, None, Breakdown]:
    """Yield None now and then, so that the work can be cancelled. Raise Refusal if it would be too much."""
    try:
        return (yield from _Player(matchup).run())
    except Refusal as refusal:
        raise refusal_with_cause(f"{matchup.name} cannot be worked out", refusal) from refusal


class _Player:
    def __init__(self, matchup: Matchup) -> None:
        self._matchup, self._attack = matchup, matchup.attack
        self._by, self._who, self._always_hits = matchup.attacker, matchup.target, matchup.always_hits
        self._tx = FightTransaction(matchup.request.fight, matchup.request.rulesets())
        self._ruleset = self._tx.ruleset_of(self._who)
        self._hints = self._ruleset.forecast
        self._choice = matchup.defences().get(matchup.defence)
        self._outcome_cache = OutcomeCache()
        self._actions: dict[AttackOutcome, Value] = {}
        self._checked: dict[tuple[_State, DueChecks], dict[_State, float]] = {}
        self._plays = self._additions = 0
        self._start = self._read_state()
        self._result = Breakdown(matchup.hits, roll_adds_name=self._hints.roll_bonus_name)
        self._result.dice = matchup.dice(self._choice)

    def run(self) -> Generator[None, None, Breakdown]:
        reached = {self._start: Paths(1, {0: 1}, {0: 1})}
        played: dict[_State, tuple[dict[_Step, float], Breakdown]] = {}
        for _ in range(self._matchup.hits):
            after = defaultdict[_State, Paths](Paths)
            new_states = [state for state in reached if state not in played]
            for done, state in enumerate(new_states):
                outcomes = self._outcomes_in(state)
                self._check_limits(len(outcomes) * (len(new_states) - done))
                played[state] = yield from self._play_all(state, outcomes)
            sizes = (len(played[state][0]) * (len(each.dealt) + len(each.through)) for state, each in reached.items())
            self._additions += sum(sizes)
            self._check_limits(0)
            for state, paths in reached.items():
                yield None
                steps, averages = played[state]
                add_averages(self._result, averages, paths.chance)
                for step, chance in steps.items():
                    after[step.state].add(paths, chance, step.dealt, step.through, step.effects)
            reached = after
        total, at_start = Paths(), self._falls_in(self._start)
        for state, paths in reached.items():
            total.add(paths, 1, new=[fall for fall in self._falls_in(state) if fall not in at_start])
        return self._finished(total)

    def _check_limits(self, plays_to_come: int) -> None:
        if self._plays + plays_to_come > MAX_PLAYS or self._additions > _MAX_ADDITIONS:
            advice = " Try fewer hits." if self._matchup.hits > 2 else ""
            raise Refusal(f"Its dice can fall in too many ways: the limit is {MAX_PLAYS:,} hits to calculate.{advice}")

    def _read_state(self) -> _State:
        pools, conditions = self._tx.fight.pools, self._tx.fight.conditions
        return _State(pools[self._who], conditions[self._who], pools[self._by], conditions[self._by])

    def _load(self, state: _State) -> None:
        pools, conditions = self._tx.fight.pools, self._tx.fight.conditions
        pools[self._who], conditions[self._who], pools[self._by], conditions[self._by] = state
        self._tx.lines.clear()

    def _outcomes_in(self, state: _State) -> dict[AttackOutcome, float]:
        self._load(state)
        target, attacker = self._tx.fight.target(self._who), self._tx.fight.target(self._by)
        outcomes = enumerate_outcomes(
            self._ruleset,
            target,
            self._attack,
            attacker,
            self._always_hits,
            self._outcome_cache,
            limit=MAX_PLAYS,
            choice=self._choice,
            keeps_rolls=True,
        )
        self._result.guess, self._result.missing_input = outcomes.guess, outcomes.missing_input
        return outcomes.chances

    def _play_all(
        self, state: _State, outcomes: dict[AttackOutcome, float]
    ) -> Generator[None, None, tuple[dict[_Step, float], Breakdown]]:
        """Play each outcome from the state. Return where they lead, and the averages of what each rule takes."""
        self._load(state)
        self._tx.resolve(self._by, AttackMade())
        state, steps, averages = self._read_state(), chances(), Breakdown()
        for rolls, chance in outcomes.items():
            if not chance:
                continue
            self._plays += 1
            if self._plays % _PLAYS_BETWEEN_YIELDS == 0:
                yield None
            step, checks = self._play(state, rolls, chance, averages)
            if not checks:
                steps[step] += chance
                continue
            for checked, check_chance in self._after_checks(step.state, checks).items():
                gained = self._conditions_gained(step.state, checked, is_by_value=True)
                steps[step._replace(state=checked, effects=(*step.effects, *gained))] += chance * check_chance
        return steps, averages

    def _play(self, state: _State, rolls: AttackOutcome, chance: float, averages: Breakdown) -> tuple[_Step, DueChecks]:
        tx, who, by = self._tx, self._who, self._by
        self._load(state)
        if rolls not in self._actions:
            self._actions[rolls] = rolls.to_action(self._ruleset)
        action, target = self._actions[rolls], tx.fight.target(who)
        outcome = tx.resolve(who, action, by)
        apply_consequences(tx, who, outcome.consequences, by)
        if rolls.inflicts and outcome.landed:
            inflict_condition(tx, who, rolls.inflicts, by)
        rolled = sum(amount for amount, _ in rolls.amounts)
        shares, after = shares_of(rolled, outcome), self._read_state()
        add_shares(averages, rolled, shares, chance)
        if self._matchup.hits == 1:
            result, name = self._result, self._hints.roll_outcome(target, action, outcome)
            result.outcomes[name] = result.outcomes.get(name, 0) + chance
            result.through_by_outcome[name] = result.through_by_outcome.get(name, 0) + chance * shares.through
        effects = (*self._effects_of(outcome, shares), *self._conditions_gained(state, after))
        checks = tuple(check for line in tx.lines if line.who == who for check in checks_in(line.offer))
        return _Step(after, shares.dealt, shares.through, effects), checks

    def _effects_of(self, outcome: Outcome[Any], shares: Shares) -> list[str]:
        effects = [NOTHING_THROUGH] if shares.dealt and not shares.through and self._matchup.hits == 1 else []
        for step in outcome.receipt:
            if step.is_breakthrough:
                effects.append("Breakthrough" if step.call_out == BREAKTHROUGH else f"{step.rule} {step.call_out}")
        return effects + self._hints.hit_effects(outcome)

    def _conditions_gained(self, before: _State, after: _State, is_by_value: bool = False) -> list[str]:
        """Name each new condition. One that has replaced its equal counts too, unless `is_by_value` is set."""
        names = []
        for text, old, new in (
            ("Inflicts {}", before.conditions, after.conditions),
            ("The attacker is {}", before.attacker_conditions, after.attacker_conditions),
        ):
            for condition in () if new is old else new.conditions:
                if not any(condition == each if is_by_value else condition is each for each in old.conditions):
                    names.append(text.format(condition.name))
        return names

    def _after_checks(self, state: _State, checks: DueChecks) -> dict[_State, float]:
        """Return the states that follow once the checks that a hit calls for are rolled, with their chances."""
        if not checks:
            return {state: 1}
        if (state, checks) not in self._checked:
            offer, results = checks[0].to_offer(), chances()
            for event, chance in check_odds(checks[0]).items():
                self._plays += 1
                self._load(state)
                if self._ruleset.is_offer_open(self._tx.fight.target(self._who), offer):
                    inputs = offer.inputs | {"roll": event.roll}
                    RunAction(action=offer.action, targets=(self._who,), inputs=inputs).apply(self._tx)
                for later, later_chance in self._after_checks(self._read_state(), checks[1:]).items():
                    results[later] += chance * later_chance
            self._check_limits(0)
            self._checked[state, checks] = results
        return self._checked[state, checks]

    def _falls_in(self, state: _State) -> list[str]:
        self._load(state)
        target = self._tx.fight.target(self._who)
        falls = [] if self._ruleset.is_standing(target) else [GOES_DOWN]
        return [*falls, DIES] if self._hints.tracks_deaths and self._ruleset.is_dead(target) else falls

    def _finished(self, total: Paths) -> Breakdown:
        result = self._result
        result.dealt, result.through = dict(sorted(total.dealt.items())), dict(sorted(total.through.items()))
        result.outcomes = dict(sorted(result.outcomes.items()))
        result.through_by_outcome = {
            name: result.through_by_outcome[name] / chance for name, chance in result.outcomes.items()
        }
        first = [NOTHING_THROUGH] if self._matchup.hits == 1 else []
        result.effects = dict.fromkeys((*first, *self._hints.usual_effects, GOES_DOWN), 0.0) | dict(total.effects)
        return result
