"""The working copy of a fight that a command changes. The code calls it `tx`."""

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.damage.receipt import LogEvent, LogLine, Receipt
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import ConditionList, Fight
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import MAX_NUMBER, NonNegative, Refusal, Value, copy_with

_PLACES: dict[object, int] = {"start": -1, "end": 1}


class TurnChange(NamedTuple):
    """How a command passed the turn from one slot to another. Campaign files hold the fields in this order."""

    from_slot: int | None
    round: int
    to_slot: int


class RecordedTurns(NamedTuple):
    """How the turns went when a command first ran at the table. A replay of the command keeps to them."""

    turn_change: TurnChange | None
    later_turns: Container[tuple[int, int]]  # the round and the slot of each turn that was played after the command


class TickRoll(Value):
    """The result of a condition's dice, for one tick."""

    who: int
    name: str  # of the condition
    amount: NonNegative
    faces: str = ""
    formula: str = ""  # the dice that it is a result of; if this is empty, it stands for any

    def is_for(self, who: int, name: str, formula: str) -> bool:
        return (self.who, self.name) == (who, name) and self.formula in ("", formula)


TickRoller = Callable[[str], tuple[int, str]]  # takes a formula, and returns its total and its faces


class FightTransaction:
    """A copy of a fight, and the log lines written so far. A scene saves the result, and a preview discards it."""

    def __init__(
        self,
        fight: Fight,
        rulesets: RulesetRegistry,
        recorded: RecordedTurns | None = None,
        scene_name: str = "the fight",
    ) -> None:
        self.fight, self.rulesets = fight.copy(), rulesets
        self.recorded_turns = recorded  # None except in a replay
        self.scene_name = scene_name  # for the log: "joins the fight" or "joins the party"
        self.turn_change: TurnChange | None = None
        self.lines: list[LogLine] = []
        self.roller: TickRoller | None = None  # a scene sets it; without it, dice with no given roll deal their average
        self.given_rolls: list[TickRoll] = []  # from the command, until a tick uses them
        self.tick_rolls: list[TickRoll] = []  # those that ticks have used, for the stored command

    def name_of(self, who: int) -> str:
        """Return the combatant's name. Raise Refusal if it is not in the fight."""
        if who not in self.fight.profiles:
            raise Refusal("That combatant is no longer in the fight.")
        return self.fight.profiles[who].name

    def require(self, ids: Sequence[int]) -> None:
        """Raise Refusal unless there is at least one id, and each of them is in the fight."""
        if not ids:
            raise Refusal("Select a combatant first.")
        for who in ids:
            self.name_of(who)

    def require_begun(self) -> None:
        if not self.fight.has_begun:
            raise Refusal("The fight has not begun.")

    def label_for(self, ids: Sequence[int]) -> str:
        self.require(ids)
        return self.fight.label_for(ids)

    def ruleset_of(self, who: int) -> AnyRuleset:
        return self.rulesets[self.fight.profiles[who].ruleset]

    def is_down(self, who: int) -> bool:
        return status.is_down(self.rulesets, self.fight, who)

    def resolve(self, who: int, action: Value, by: int | None = None) -> Outcome[Any]:
        """Resolve the action and keep the new pools. It neither logs the outcome nor applies its consequences."""
        attacker = None if by is None else self.fight.target(by)
        outcome = self.ruleset_of(who).resolve(self.fight.target(who), action, attacker)
        had_temp, self.fight.pools[who] = self.fight.pools[who].temp, outcome.pools
        if had_temp and not outcome.pools.temp:
            self.set_conditions(who, (condition for condition in self.conditions(who) if not condition.times_temp))
        return outcome

    def roll_tick(self, who: int, name: str, formula: str) -> TickRoll:
        roll = next((roll for roll in self.given_rolls if roll.is_for(who, name, formula)), None)
        if roll:
            self.given_rolls.remove(roll)
        else:
            average = average_amount(parse_formula(formula)[0]), f"the average of {formula}"
            amount, faces = self.roller(formula) if self.roller else average
            roll = TickRoll(who=who, name=name, amount=min(MAX_NUMBER, amount), faces=faces, formula=formula)
        self.tick_rolls.append(roll)
        return roll

    def conditions(self, who: int) -> tuple[Condition, ...]:
        return self.fight.conditions[who].conditions

    def set_conditions(self, who: int, conditions: Iterable[Condition]) -> None:
        """Replace the conditions. Temporary health ends with its duration, and a lower maximum lowers its pool."""
        old, new = self.conditions(who), tuple(conditions)
        self.fight.conditions[who] = ConditionList(conditions=new)
        if any(condition.times_temp for condition in old) and not any(condition.times_temp for condition in new):
            self.fight.pools[who] = copy_with(self.fight.pools[who], temp=0)
        if self.ruleset_of(who).limits_read_conditions or any(each.effect.modifiers for each in (*old, *new)):
            self.fight.pools[who] = self.ruleset_of(who).within_limits(self.fight.target(who))

    def remove_conditions(self, who: int, removed: Container[Condition]) -> None:
        self.set_conditions(who, (condition for condition in self.conditions(who) if condition not in removed))

    def set_state(self, target: AnyTarget) -> None:
        self.fight.pools[target.who] = target.pools
        self.fight.conditions[target.who] = ConditionList(conditions=target.conditions)

    def update_turn(self, **changed: object) -> None:
        self.fight.turn = copy_with(self.fight.turn, **changed)

    def update_participant(self, who: int, **changed: object) -> None:
        self.fight.participants[who] = copy_with(self.fight.participants[who], **changed)

    def set_order(self, slot_ids: Iterable[int]) -> None:
        """Set the turn order. Those that share a turn go to the place of the first of them, with companions last.

        Whatever acts at the start or the end of the round stays there.
        """
        fight, participants = self.fight, self.fight.participants
        turns = fight.split_by_turn(slot_ids)
        turns.sort(key=lambda turn: _PLACES.get(participants[turn[0]].initiative, 0))
        for turn in (turn for turn in turns if len(turn) > 1):
            turn.sort(key=lambda id_: participants[id_].leader in participants)
            turn[:] = chain.from_iterable(fight.split_by_group(turn))
        fight.order = copy_with(fight.order, slot_ids=tuple(chain.from_iterable(turns)))

    def new_id(self) -> int:
        self.fight.order = copy_with(self.fight.order, last_id=self.fight.order.last_id + 1)
        return self.fight.order.last_id

    def log(self, who: int | None, text: str, receipt: Receipt = (), event: LogEvent = "other", **more: Any) -> None:
        """Add a line to the log. `more` holds other fields of `LogLine`."""
        name = "" if who is None else self.name_of(who)
        round_ = self.fight.turn.round
        self.lines.append(LogLine(round=round_, summary=text, event=event, who=who, name=name, receipt=receipt, **more))

    def log_outcome(self, who: int, text: str, outcome: Outcome[Any], event: LogEvent = "other", **more: Any) -> None:
        self.log(
            who,
            text,
            outcome.receipt,
            event,
            landed=outcome.landed,
            offer=outcome.offer,
            **{"ability": outcome.ability} | more,
        )

    def log_each(self, ids: Sequence[int], text: str) -> None:
        if len(ids) > 3:  # a line for each would push everything else out of the log's view
            self.log(ids[0], f"{text}, with {len(ids) - 1} more")
        else:
            for who in ids:
                self.log(who, text)

    def group_suffix(self, who: int) -> str:
        return ", with its group" if len(self.fight.group_of(who)) > 1 else ""
