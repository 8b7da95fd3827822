"""Works out one transition: the state that an event leaves a combatant in.

The combatant is put alone in a fight with no log, and the domain's own functions are run on that fight. So ticks,
durations and conditions work exactly as they do at the table.

A state does not hold the round, so the solo fight is always in round `_THIS_ROUND`. A condition that is inflicted for
2 rounds therefore ends in `_THIS_ROUND + 2`, and that number falls by one as each round passes. A condition that was
there at the start keeps its real last round, and so needs no new states as it waits for it.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, cast

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.fight import status, turns
from gritkeeper.domain.fight.conditions import inflict_condition
from gritkeeper.domain.fight.consequences import apply_consequences
from gritkeeper.domain.fight.notifications import has_rules_for, notify
from gritkeeper.domain.fight.state import ConditionList, EncounterInfo, Fight, Participant, TurnOrder, TurnState
from gritkeeper.domain.fight.ticks import deal_ticks
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import base_name
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import (
    AnyTarget,
    AttackMade,
    ConditionApplied,
    Consequence,
    InflictCondition,
    Outcome,
    RoundStart,
    Target,
    TurnEnd,
    TurnStart,
)
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Inputs, Refusal, Value, copy_with
from gritkeeper.forecast.engine.condition_keys import ConditionKeys
from gritkeeper.forecast.engine.events import (
    SOLO_ID,
    Event,
    HealEvent,
    HitEvent,
    RemedyEvent,
    RetaliationEvent,
    State,
    Transition,
    TurnEvent,
)
from gritkeeper.forecast.engine.shared_results import (
    ChangeResults,
    HitAction,
    HitResults,
    WatchedPools,
    has_breakthrough,
)
from gritkeeper.forecast.rolls.due_checks import CheckEvent, DueCheck, DueChecks, checks_in
from gritkeeper.forecast.rolls.tick_odds import TickDice, TickRolls, tick_dice

_NO_CONDITIONS = ConditionList()
_TURN_START = TurnStart()
_THIS_ROUND = 10**12  # later than any real round in which a condition can end
_NOTIFICATIONS: dict[str, type[Value]] = {"turn ends": TurnEnd, "round starts": RoundStart}


class _FightWithoutReceipts(Fight):
    def target(self, who: int) -> AnyTarget:
        profile, conditions = self.profiles[who], self.conditions[who].conditions
        return Target(profile.stats, self.pools[who], conditions, profile.side, who, profile, needs_receipt=False)


class SoloCombatant(FightTransaction):
    def __init__(self, profile: Profile, rulesets: RulesetRegistry, watched: tuple[str, ...] = ()) -> None:
        """`watched` has the conditions that any game in the fight reads of an attacker."""
        profile = copy_with(profile, attacks=(), traits=(), counters=())  # others with the same stats share the results
        info, order, turn = EncounterInfo(name=""), TurnOrder(slot_ids=(SOLO_ID,)), TurnState(round=_THIS_ROUND)
        fight = _FightWithoutReceipts(info, order, turn, {SOLO_ID: profile}, participants={SOLO_ID: Participant()})
        super().__init__(fight, rulesets)
        self.fight = fight  # and not the plain copy that a transaction makes
        self._pools = WatchedPools()
        fight.pools = cast(dict[int, Any], self._pools)
        self.ruleset, self._profile = rulesets[profile.ruleset], profile
        self.name, self._watched = base_name(profile.name), watched
        self._resolve_calls = 0
        self.actions: dict[Hashable, Value] = {}  # those of the hits so far; others under the same rules may share it
        self.condition_keys = ConditionKeys(self.ruleset.forecast, watched)
        self.own_endings = self.condition_keys.own_endings
        self.roller = self._take_roll
        self._rolls: list[tuple[str, int]] = []
        self._had_breakthrough = False
        self._due: DueChecks = ()
        self._offer_of = cache(DueCheck.to_offer)
        self._loaded = _NO_CONDITIONS
        self._count_down_turns = partial(turns.count_down_durations, self, SOLO_ID)
        self._changes = ChangeResults(self._run, self._pools, self.condition_keys)
        self._hits = HitResults(
            self.ruleset, self.condition_keys, partial(self.as_target, needs_receipt=False), self._after_consequences
        )

    def state_of(self, target: AnyTarget) -> State:
        conditions = tuple(
            copy_with(condition, anchor=SOLO_ID) if condition.anchor == target.who else condition
            for condition in target.conditions
        )
        return copy_with(target.pools, uses_spent=(), counters=()), self.condition_keys.of(conditions), ()

    def as_target(self, state: State, who: int = SOLO_ID, needs_receipt: bool = True) -> AnyTarget:
        (pools, conditions, _), profile = state, self._profile
        return Target(profile.stats, pools, conditions, profile.side, who, profile, needs_receipt)

    @property
    def resolve_calls(self) -> int:
        return self._resolve_calls + self._hits.taken

    @property
    def bytes_kept(self) -> int:
        return self.condition_keys.bytes_used + self._changes.bytes_used + self._hits.bytes_used

    def forget(self) -> None:
        """Free what has been kept about the states met so far."""
        self.condition_keys.forget()
        self.actions.clear()
        self._changes.forget()
        self._hits.forget()

    def watched_conditions(self, target: AnyTarget) -> tuple[str, ...]:
        return tuple(name for name in self._watched if target.find_condition(name)) if target.conditions else ()

    def loses_turn(self, state: State) -> bool:
        self._load(state)
        return status.loses_turn(self.rulesets, self.fight, SOLO_ID)

    def has_rules_at(self, event: TurnEvent) -> bool:
        """Return whether the game does anything of its own as this turn ends, a round starts or an attack is made."""
        if event.kind == "has attacked":
            return self.ruleset.forecast.attacks_change_attacker
        notification = _NOTIFICATIONS.get(event.kind)
        return event.number == SOLO_ID and notification in self.ruleset.notifications

    def kinds_that_affect(self, conditions: tuple[Condition, ...]) -> Iterator[str]:
        """Yield the kinds of `TurnEvent` that may act on these conditions. The start of a turn is always played."""
        for condition in conditions:
            if condition.anchor is not None:
                yield "turn ends"
            if condition.last_round is not None:
                yield "round passes" if condition.last_round >= _THIS_ROUND else "round ends"
            if self.ruleset.ticks_at == "round":
                yield "round starts"

    def tick_dice(self, state: State) -> TickDice:
        """Return the dice that the state's next ticks roll."""
        if self.ruleset.forecast.gives_conditions_before_ticks:
            with suppress(Refusal):  # the turn is refused too, if it comes to that
                state, _, _ = self._run(self._changes.run(self._count_down_turns, state)[0], self._notify_of_turn)
        return tick_dice(state[1]) if state[1] else ()

    def brings_ticks(self, event: TurnEvent) -> bool:
        return event.number == SOLO_ID and event.kind == f"{self.ruleset.ticks_at} starts"

    def transition_function(self, event: Event) -> Callable[[State], Transition]:
        """Return a function that applies the event to any state."""
        if isinstance(event, HitEvent):
            outcome, key = event.outcome, (self.ruleset.id, event.outcome)
            action = self.actions.get(key) or self.actions.setdefault(key, outcome.to_action(self.ruleset))
            inflicted = (InflictCondition(outcome.inflicts),) if outcome.inflicts else ()
            return partial(self._hits.take, HitAction(action, inflicted, event.attacker))
        if isinstance(event, RetaliationEvent):
            inflict = partial(inflict_condition, self, SOLO_ID, event.condition, event.defender)
            return partial(self._changes.run, inflict)
        if isinstance(event, CheckEvent):
            return partial(self._make_check, event.roll)
        if isinstance(event, HealEvent | RemedyEvent):
            return partial(self._after_command, _command_of(event))
        if (event.kind, event.number) == ("turn starts", SOLO_ID):
            return partial(self._start_turn, partial(self._start_turn_after_durations, event.rolls))
        if event.kind == "has attacked":
            return partial(self._changes.run_on_part, partial(self.resolve, SOLO_ID, AttackMade()))
        handlers = {
            "turn starts": lambda: turns.count_down_durations(self, event.number),
            "turn ends": lambda: self._end_turn(event),
            "round starts": lambda: self._start_round(event),
            "round ends": lambda: turns.end_round(self, event.number),
            "round passes": self._count_down_rounds,
            "checks are due": lambda: self._call_for(event.checks),
        }
        return partial(self._changes.run, handlers[event.kind])

    def _after_consequences(self, state: State, consequences: tuple[Consequence, ...], by: int | None) -> State:
        change = partial(apply_consequences, self, SOLO_ID, consequences, by)
        if all(isinstance(each, InflictCondition) for each in consequences):  # the others are slow to hash
            return self._changes.run_kept(change, state, (consequences, by))[0]
        return self._run(state, change)[0]

    def _after_command(self, command: Command, state: State) -> Transition:
        try:
            return self._run(state, partial(command.apply, self))
        except Refusal:  # as when the dead are healed
            return state, False, ()

    def _make_check(self, roll: int, state: State) -> Transition:
        pools, conditions, (check, *later) = state
        offer, state = self._offer_of(check), (pools, conditions, tuple(later))
        if not self.ruleset.is_offer_open(self.as_target(state), offer):
            return state, False, ()
        action = self.ruleset.actions[offer.action].model.model_validate(offer.inputs | {"roll": roll})
        return self._run(state, lambda: apply_consequences(self, SOLO_ID, self.resolve(SOLO_ID, action).consequences))

    def _call_for(self, checks: DueChecks) -> None:
        self._due += checks

    def _start_turn(self, after_durations: Callable[[], None], state: State) -> Transition:
        if state[1]:
            state, _, _ = self._changes.run(self._count_down_turns, state)
        return self._changes.run_on_part(after_durations, state)

    def _start_turn_after_durations(self, rolls: TickRolls) -> None:
        self._notify_of_turn()
        self._deal_ticks("turn", rolls)

    def _notify_of_turn(self) -> None:
        outcome = self.resolve(SOLO_ID, _TURN_START)
        if outcome.consequences and has_rules_for(self, SOLO_ID, TurnStart):
            apply_consequences(self, SOLO_ID, outcome.consequences)

    def _end_turn(self, event: TurnEvent) -> None:
        if self.has_rules_at(event):
            notify(self, SOLO_ID, TurnEnd(), "")
        turns.end_turn_of(self, (event.number,))

    def _start_round(self, event: TurnEvent) -> None:
        if self.has_rules_at(event):
            notify(self, SOLO_ID, RoundStart(), "")
        self._deal_ticks("round", event.rolls)

    def _deal_ticks(self, start_of: str, rolls: TickRolls) -> None:
        self._rolls = list(rolls)
        deal_ticks(self, SOLO_ID, start_of)
        self.tick_rolls.clear()

    def _take_roll(self, formula: str) -> tuple[int, str]:
        for index, (rolled, total) in enumerate(self._rolls):
            if rolled == formula:
                del self._rolls[index]
                return total, ""
        return average_amount(parse_formula(formula)[0]), ""

    def _count_down_rounds(self) -> None:
        conditions = (
            copy_with(each, last_round=each.last_round - 1)
            if each.last_round and each.last_round > _THIS_ROUND
            else each
            for each in self.conditions(SOLO_ID)
            if each.last_round != _THIS_ROUND
        )
        self.set_conditions(SOLO_ID, conditions)

    def _load(self, state: State) -> None:
        pools, conditions, self._due = state
        if conditions is not self._loaded.conditions:
            self._loaded = copy_with(_NO_CONDITIONS, conditions=conditions)
        self._pools.data[SOLO_ID], self.fight.conditions[SOLO_ID] = pools, self._loaded

    def _run(self, state: State, change_fight: Callable[[], object]) -> Transition:
        """Load the state into the fight, make the change, and read the next state back."""
        self._load(state)
        fight, loaded, conditions = self.fight, self._loaded, state[1]
        self._had_breakthrough = self._pools.were_used = False
        change_fight()
        if fight.conditions[SOLO_ID] is not loaded:
            conditions = self.condition_keys.of(fight.conditions[SOLO_ID].conditions)
        return (self._pools.data[SOLO_ID], conditions, self._due), self._had_breakthrough, ()

    # The rest override FightTransaction.

    def resolve(self, who: int, action: Value, by: int | None = None) -> Outcome[Any]:
        self._resolve_calls += 1
        if isinstance(action, ConditionApplied) and not self.ruleset.forecast.reacts_to(action.condition):
            return Outcome(self._pools.data[who])
        outcome = super().resolve(who, action)
        self._had_breakthrough |= has_breakthrough(outcome)
        return outcome

    def name_of(self, who: int) -> str:
        return "someone"

    def log_outcome(self, who: int, text: str, outcome: Outcome[Any], *_: Any, **more: Any) -> None:
        self._call_for(checks_in(outcome.offer))

    def log(self, *_: Any, **more: Any) -> None:
        if offer := more.get("offer"):
            self._call_for(checks_in(offer))


def _command_of(event: HealEvent | RemedyEvent) -> Command:
    if isinstance(event, RemedyEvent):
        return ClearCondition(who=SOLO_ID, name=event.condition)
    inputs: Inputs = {"amount": event.amount}
    return RunAction(action="heal", targets=(SOLO_ID,), inputs=inputs, percent=event.percent, inflicts=event.inflicts)
