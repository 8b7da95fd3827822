"""One command being played out, on a copy of the fight."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from gritkeeper.domain.damage.receipt import Event, LogLine, Receipt
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import ConditionList, Fight
from gritkeeper.domain.ruleset.actions import Outcome, Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal, Value, copy_with


class TurnChange(NamedTuple):
    """The turn slot that a command left, and the one whose turn it began. A file holds the three in this order."""

    from_slot: int | None
    round: int
    to_slot: int


class RecordedTurns(NamedTuple):
    """How the turns went at the table, which a replay keeps to."""

    turn_change: TurnChange | None
    later: Container[tuple[int, int]]  # the rounds and slots of the turns that were played after it


class FightTransaction:
    def __init__(
        self, fight: Fight, rulesets: RulesetRegistry, script: RecordedTurns | None = None, place: str = "the fight"
    ) -> None:
        self.fight = fight.copy()
        self.rulesets, self.recorded_turns, self.place = rulesets, script, place
        self.turn_change: TurnChange | None = None
        self.lines: list[LogLine] = []

    def name(self, who: int) -> str:
        if who not in self.fight.profiles:
            raise Refusal("That combatant is no longer in the fight.")
        return self.fight.profiles[who].name

    def names(self, several: Sequence[int]) -> str:
        """Refuses if anyone is missing."""
        if not [self.name(who) for who in several]:
            raise Refusal("Select a combatant first.")
        return self.fight.names(several)

    def ruleset_of(self, who: int) -> AnyRuleset:
        return self.rulesets[self.fight.profiles[who].ruleset]

    def is_down(self, who: int) -> bool:
        return status.is_down(self.rulesets, self.fight, who)

    def resolve(self, who: int, action: Value, other: int | None = None) -> Outcome[Any]:
        attacker = None if other is None else self.fight.target(other)
        outcome = self.ruleset_of(who).resolve(self.fight.target(who), action, attacker)
        self.fight.pools[who] = outcome.pools
        return outcome

    def conditions(self, who: int) -> tuple[Condition, ...]:
        return self.fight.conditions[who].conditions

    def set_conditions(self, who: int, conditions: Iterable[Condition]) -> None:
        self.fight.conditions[who] = ConditionList(conditions=tuple(conditions))

    def set_state(self, target: Target[Any, Any]) -> None:
        self.fight.pools[target.who] = target.pools
        self.set_conditions(target.who, target.conditions)

    def update_turn(self, **changed: object) -> None:
        self.fight.turn = copy_with(self.fight.turn, **changed)

    def update_participant(self, who: int, **changed: object) -> None:
        self.fight.participants[who] = copy_with(self.fight.participants[who], **changed)

    def set_order(self, seats: Iterable[int]) -> None:
        """A group stays together."""
        gathered = tuple(who for group in self.fight.in_groups(seats) for who in group)
        self.fight.order = copy_with(self.fight.order, slot_ids=gathered)

    def new_id(self) -> int:
        self.fight.order = copy_with(self.fight.order, last_id=self.fight.order.last_id + 1)
        return self.fight.order.last_id

    def log(self, who: int | None, what: str, receipt: Receipt = (), event: Event = "other", **rest: Any) -> None:
        name = "" if who is None else self.name(who)
        round_ = self.fight.turn.round
        self.lines.append(LogLine(round=round_, summary=what, event=event, who=who, name=name, receipt=receipt, **rest))

    def group_suffix(self, who: int) -> str:
        return ", with its group" * (len(self.fight.group_of(who)) > 1)

    def log_several(self, several: Sequence[int], what: str) -> None:
        """A crowd gets one line, or it would push everything else out of sight."""
        if len(several) > 3:
            self.log(several[0], f"{what}, with {len(several) - 1} more")
        else:
            for who in several:
                self.log(who, what)

    def log_outcome(self, who: int, what: str, outcome: Outcome[Any], event: Event = "other", **rest: Any) -> None:
        self.log(who, what, outcome.receipt, event, landed=outcome.landed, offer=outcome.offer, **rest)
