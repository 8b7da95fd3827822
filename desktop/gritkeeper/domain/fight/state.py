"""A fight as a set of small records, so that a change stores only those that it touched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import not_
from typing import Annotated, Any

from pydantic import Field

from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import Value, stored_as

MAX_COMBATANTS = 500
PER_COMBATANT = ("profiles", "pools", "conditions", "participants", "origins")

Round = Annotated[int, Field(strict=True, ge=0, le=99)]


class EncounterInfo(Value):
    name: str
    notes: str = ""
    with_party: bool = False  # until it begins, the party is in it, whoever they are by then
    excluded_keys: Annotated[
        tuple[int, ...], stored_as("without")
    ] = ()  # the keys of those of them whom the GM took out


class Order(Value):
    slot_ids: Annotated[
        tuple[int, ...], stored_as("seats")
    ] = ()  # with those of the removed, while a duration still counts their turns
    last_id: int = 0  # ids are never used again, so the log's stay true


class Turn(Value):
    round: int = 0  # 0 until the fight begins
    active_slot: Annotated[int | None, stored_as("active")] = None
    goes_next: Annotated[tuple[int, ...], stored_as("cutting_in")] = ()  # they go next, this round only
    delayed: tuple[int, ...] = ()  # their turns have begun, and resume at the round's end
    ended: bool = False


class Placement(Value):
    hidden: bool = False  # from the players
    alias: str = ""  # what the players know it as
    arrives: Round = 0  # it has no turn before this round
    group: int | None = None  # those who share this have one row and one turn
    absent: bool = False  # of a party member, between fights


class Participant(Placement):
    initiative: int | None = None
    last_round: int = 0  # the round in which its turn last began: one turn a round, however it is moved
    last_weapon: Annotated[str, stored_as("weapon")] = ""  # the attack that it used last
    was_seen: bool = Field(False, exclude_if=not_)  # under its own name, before it was hidden or given an alias
    typed_number: bool = Field(False, exclude_if=not_)  # the number in its name is the GM's, and not ours to change
    alias_number: int = Field(0, exclude_if=not_)  # among those known by its alias, once the players have seen it


class ConditionList(Value):
    conditions: tuple[Condition, ...] = ()  # in the order applied


@dataclass
class Fight:
    """Once a scene holds one, it is never changed: a Play works on a copy."""

    info: EncounterInfo
    order: Order = field(default_factory=Order)
    turn: Turn = field(default_factory=Turn)
    profiles: dict[int, Profile] = field(default_factory=dict)
    pools: dict[int, Value] = field(default_factory=dict)
    conditions: dict[int, ConditionList] = field(default_factory=dict)
    participants: dict[int, Participant] = field(default_factory=dict)
    origins: dict[int, Origin] = field(default_factory=dict)  # of those who have one

    def copy(self) -> "Fight":
        copies: list[Any] = [getattr(self, kind).copy() for kind in PER_COMBATANT]
        return Fight(self.info, self.order, self.turn, *copies)

    @property
    def lineup(self) -> list[int]:
        """Who is in the fight, in turn order."""
        return [who for who in self.order.slot_ids if who in self.profiles]

    @property
    def active(self) -> int | None:
        """The combatant whose turn it is."""
        return None if self.turn.active_slot is None else self.owner_of(self.turn.active_slot)

    def owner_of(self, slot_id: int) -> int | None:
        """Return the combatant that acts in a turn slot. A slot has none once its combatant has been removed."""
        return slot_id if slot_id in self.profiles else None

    @property
    def begun(self) -> bool:
        return self.turn.round > 0

    @property
    def running(self) -> bool:
        return self.begun and not self.turn.ended

    @property
    def prepared(self) -> bool:
        return not (self.begun or self.turn.ended)

    def group_of(self, who: int) -> list[int]:
        """The seats that share its turn, its own among them."""
        group = self.participants[who].group
        return (
            [who]
            if group is None
            else [other for other in self.order.slot_ids if self.participants[other].group == group]
        )

    def group_key(self, member: int) -> int:
        """Return the number that stands for the member's group in a list of ids. It is negative, or 0 for no group."""
        return -(self.participants[member].group or 0)

    def in_groups(self, several: Iterable[int]) -> list[list[int]]:
        """Each group where its first member stands."""
        groups: dict[int, list[int]] = {}
        for who in several:
            groups.setdefault(self.group_key(who) or who, []).append(who)
        return list(groups.values())

    def has_arrived(self, who: int) -> bool:
        return self.participants[who].arrives <= max(1, self.turn.round)

    def names(self, several: Sequence[int]) -> str:
        """Short enough for a title, or for the name of an undo step."""
        if len(several) > 2:
            return f"{len(several)} combatants"
        return " and ".join(self.profiles[who].name for who in several)

    def target(self, who: int) -> Target[Any, Any]:
        profile = self.profiles[who]
        return Target(
            profile.stats, self.pools[who], self.conditions[who].conditions, profile.side, who, profile.attacks
        )

    def has_acted(self, who: int) -> bool:
        """Its turn this round is under way or over."""
        return self.begun and self.participants[who].last_round >= self.turn.round and who not in self.turn.delayed

    def is_acting(self, who: int) -> bool:
        active, group = self.turn.active_slot, self.participants[who].group
        if active is None or group is None or who == active:
            return who == active
        return active in self.participants and self.participants[active].group == group and self.has_acted(who)

    def is_in_sight(self, who: int) -> bool:
        """Of the players."""
        return who in self.profiles and self.has_arrived(who) and not self.participants[who].hidden
