"""The state of a fight. It is split into small records, so that a command saves only those that it changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import not_
from typing import Annotated, Any, Literal

from pydantic import Field

from gritkeeper.domain.fight.clocks import ClockList
from gritkeeper.domain.profile import MAX_TURNS, Initiative, Profile, Side
from gritkeeper.domain.ruleset.actions import AnyTarget, Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import Value, omitted_while, stored_as

MAX_COMBATANTS = 500
COMBATANT_ATTRIBUTES = ("profiles", "pools", "conditions", "participants", "origins")  # in the order of Fight's fields

MAX_ROUND = 9999
# A combatant's main turn slot has the combatant's id. Its second has that id plus this step, and so on.
EXTRA_SLOT_STEP = 100_000_000
Withdrawal = Literal["fled", "surrendered"]
ArrivalRound = Annotated[int, Field(strict=True, ge=0, le=99)]


class EncounterInfo(Value):
    name: str
    notes: str = ""
    with_party: bool = False  # until the fight begins, it includes whoever is in the party
    excluded_keys: Annotated[tuple[int, ...], stored_as("without")] = ()  # statblocks of members that the GM removed


class TurnOrder(Value):
    # A removed combatant's slot stays if a condition counts its turns. Once none does, the next removal drops it.
    slot_ids: Annotated[tuple[int, ...], stored_as("seats")] = ()
    last_id: int = 0  # the highest id of a combatant or a group; ids are never reused, since the log refers to them


class TurnState(Value):
    round: int = 0  # 0 until the fight begins
    active_slot: Annotated[int | None, stored_as("active")] = None
    goes_next: Annotated[tuple[int, ...], stored_as("cutting_in")] = ()  # slots that jump the queue in this round
    delayed: tuple[int, ...] = ()  # slots whose turns have begun, and resume at the end of the round
    interrupting: tuple[int, ...] = omitted_while(())  # combatants that act in the middle of the turn, the latest last
    ended: bool = False  # the whole fight is over

    @property
    def is_prepared(self) -> bool:
        return not (self.round or self.ended)


class Placement(Value):
    """The GM's settings for how a combatant takes part in one fight."""

    hidden: bool = False  # the players are told nothing of it
    alias: str = ""  # the name that the players see in place of its own
    arrives: ArrivalRound = 0  # before this round it has no turn, and the players do not see it
    group: int | None = None  # combatants with the same group id share one row and one turn
    absent: bool = False  # on the Party screen only: the member is left out of new encounters


class Participant(Placement):
    """A combatant's placement, and what the fight tracks of its turn slot and of its name (see `public_names.py`)."""

    initiative: Initiative | None = None
    last_round: int = 0  # the round in which its turn last began, so that reordering never gives it a second turn
    last_weapon: Annotated[str, stored_as("weapon")] = ""  # the name of the attack that it used last
    was_seen: bool = Field(False, exclude_if=not_)  # the players saw its own name before it was hidden or aliased
    typed_number: bool = Field(False, exclude_if=not_)  # the GM typed the number in its name, so that number stays
    alias_number: int = Field(0, exclude_if=not_)  # the number after its alias; 0 until the players have seen it
    leader: int | None = omitted_while(None)  # it is this combatant's companion, and acts on its turn
    readied: str | None = omitted_while(None)  # it has readied an action; the text, which may be empty, is the trigger
    withdrawn: Withdrawal | None = omitted_while(None)  # it stays in the table, but takes no more part
    first_side: Side | None = omitted_while(None)  # the side that it began on, if it has changed sides since


class ConditionList(Value):
    conditions: tuple[Condition, ...] = ()  # in the order applied


def combatant_of(slot_id: int) -> int:
    """Return the id of the combatant to whom a turn slot belongs, or belonged."""
    return slot_id % EXTRA_SLOT_STEP if is_extra_slot(slot_id) else slot_id


def is_extra_slot(slot_id: int) -> bool:
    return slot_id > EXTRA_SLOT_STEP


def is_group_key(row_key: int) -> bool:
    return row_key < 0  # see `Fight.group_key`


@dataclass
class Fight:
    """The whole state of one fight. Its dicts are keyed by combatant id, which the code calls `who`.

    A fight that a scene holds is never changed. A command changes a copy, in a `FightTransaction`.
    """

    info: EncounterInfo
    order: TurnOrder = field(default_factory=TurnOrder)
    turn: TurnState = field(default_factory=TurnState)
    profiles: dict[int, Profile] = field(default_factory=dict)
    pools: dict[int, BasePools] = field(default_factory=dict)
    conditions: dict[int, ConditionList] = field(default_factory=dict)
    participants: dict[int, Participant] = field(default_factory=dict)  # one for each slot in the order
    origins: dict[int, Origin] = field(default_factory=dict)  # only for combatants that have a statblock
    clocks: ClockList = field(default_factory=ClockList)

    def copy(self) -> "Fight":
        copies: list[Any] = [getattr(self, name).copy() for name in COMBATANT_ATTRIBUTES]
        copies.append(self.clocks)
        return Fight(self.info, self.order, self.turn, *copies)

    @property
    def lineup(self) -> list[int]:
        """The ids of the combatants, in turn order."""
        return [who for who in self.order.slot_ids if who in self.profiles]

    @property
    def active(self) -> int | None:
        """The combatant that is acting: the one whose turn it is, unless another has interrupted it."""
        if self.turn.interrupting:
            return self.turn.interrupting[-1]
        return None if self.turn.active_slot is None else self.owner_of(self.turn.active_slot)

    def owner_of(self, slot_id: int) -> int | None:
        """Return the combatant that acts in a turn slot. A slot has none once its combatant has been removed."""
        who = combatant_of(slot_id)
        return who if who in self.profiles else None

    def slots_of(self, who: int) -> list[int]:
        """Return the ids of the combatant's turn slots, the main one first."""
        candidates = (who + number * EXTRA_SLOT_STEP for number in range(MAX_TURNS))
        return [slot_id for slot_id in candidates if slot_id in self.participants]

    def turn_key(self, slot_id: int) -> int:
        """Return a key that is equal for the slots that share a turn: a group's, or a leader's and its companions'."""
        participant = self.participants[slot_id]
        if participant.leader in self.participants:
            slot_id = participant.leader
            participant = self.participants[slot_id]
        return -participant.group if participant.group else slot_id

    def sharing_turn(self, slot_id: int) -> list[int]:
        """Return the ids of the slots that take their turn together with this one, including its own."""
        key = self.turn_key(slot_id)
        return [other for other in self.order.slot_ids if self.turn_key(other) == key]

    def split_by_turn(self, slot_ids: Iterable[int]) -> list[list[int]]:
        """Return the ids as one list for each turn, at the place of its first slot."""
        turns: dict[int, list[int]] = {}
        for slot_id in slot_ids:
            turns.setdefault(self.turn_key(slot_id), []).append(slot_id)
        return list(turns.values())

    @property
    def has_begun(self) -> bool:
        return self.turn.round > 0

    @property
    def is_running(self) -> bool:
        return self.has_begun and not self.turn.ended

    @property
    def is_prepared(self) -> bool:
        return self.turn.is_prepared

    def group_of(self, who: int) -> list[int]:
        """Return the ids of the slots in the combatant's group, including its own."""
        group = self.participants[who].group
        if group is None:
            return [who]
        return [other for other in self.order.slot_ids if self.participants[other].group == group]

    def group_key(self, member: int) -> int:
        """Return minus the id of the member's group, or 0. A row's key is either this or a combatant's id."""
        return -(self.participants[member].group or 0)

    def split_by_group(self, ids: Iterable[int]) -> list[list[int]]:
        """Return the ids as one list for each group, at its first member's place. One with no group is alone."""
        groups: dict[int, list[int]] = {}
        for who in ids:
            groups.setdefault(self.group_key(who) or who, []).append(who)
        return list(groups.values())

    def has_arrived(self, who: int) -> bool:
        return self.participants[combatant_of(who)].arrives <= max(1, self.turn.round)

    def label_for(self, ids: Sequence[int]) -> str:
        """Return "Ana", "Ana and Bo" or "3 combatants", for a title or an undo label."""
        if len(ids) > 2:
            return f"{len(ids)} combatants"
        return " and ".join(self.profiles[who].name for who in ids)

    def target(self, who: int) -> AnyTarget:
        profile, conditions = self.profiles[who], self.conditions[who].conditions
        return Target(profile.stats, self.pools[who], conditions, profile.side, who, profile)

    def has_acted(self, who: int) -> bool:
        """Return whether the combatant's turn in this round is under way or over."""
        return self.has_begun and self.participants[who].last_round >= self.turn.round and who not in self.turn.delayed

    def is_acting(self, who: int) -> bool:
        """Return whether it has the turn, alone or with others, or is interrupting. An interrupted turn counts."""
        active = self.turn.active_slot
        if who in self.turn.interrupting or (active is not None and who == combatant_of(active)):
            return True
        return active in self.participants and self.turn_key(active) == self.turn_key(who) and self.has_acted(who)

    def is_character(self, who: int) -> bool:
        """Return whether it is a player's character, and not one's companion."""
        profile = self.profiles[who]
        return profile.side.is_party and not profile.companion_of

    def is_visible_to_players(self, who: int) -> bool:
        return who in self.profiles and self.has_arrived(who) and not self.participants[who].hidden
