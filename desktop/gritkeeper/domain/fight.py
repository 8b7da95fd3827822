"""A fight as a set of small records, so that a change stores only those that it touched."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gritkeeper.domain.actions import Target
from gritkeeper.domain.conditions import Condition
from gritkeeper.domain.profile import Attack, Profile
from gritkeeper.domain.values import Value

MOST_COMBATANTS = 500


class Heading(Value):
    name: str


class Order(Value):
    seats: tuple[int, ...] = ()  # with those of the removed, while a duration still counts their turns
    last_id: int = 0  # ids are never used again, so the log's stay true


class Turn(Value):
    round: int = 0  # 0 until the fight begins
    active: int | None = None
    cutting_in: tuple[int, ...] = ()  # they go next, this round only
    delayed: tuple[int, ...] = ()  # their turns have begun, and resume at the round's end


class Seat(Value):
    initiative: int | None = None
    last_round: int = 0  # the round in which its turn last began: one turn a round, however it is moved
    weapon: str = ""  # the attack that it used last


class Borne(Value):
    conditions: tuple[Condition, ...] = ()  # in the order applied


@dataclass
class Fight:
    """Only a Play changes one, and only its own copy."""

    heading: Heading
    order: Order = field(default_factory=Order)
    turn: Turn = field(default_factory=Turn)
    profiles: dict[int, Profile] = field(default_factory=dict)
    pools: dict[int, Value] = field(default_factory=dict)
    borne: dict[int, Borne] = field(default_factory=dict)
    seats: dict[int, Seat] = field(default_factory=dict)

    def copy(self) -> "Fight":
        return replace(
            self, profiles={**self.profiles}, pools={**self.pools}, borne={**self.borne}, seats={**self.seats}
        )

    @property
    def lineup(self) -> list[int]:
        """Who is in the fight, in turn order."""
        return [who for who in self.order.seats if who in self.profiles]

    @property
    def begun(self) -> bool:
        return self.turn.round > 0

    def names(self, several: Sequence[int]) -> str:
        """Short enough for a title, or for the name of an undo step."""
        if len(several) > 2:
            return f"{len(several)} combatants"
        return " and ".join(self.profiles[who].name for who in several)

    def target(self, who: int) -> Target[Any, Any]:
        profile = self.profiles[who]
        return Target(profile.stats, self.pools[who], self.borne[who].conditions, profile.side, who)

    def usual_attack(self, who: int) -> Attack | None:
        """The one that it used last, else its first."""
        attacks = self.profiles[who].attacks
        return next((attack for attack in attacks if attack.name == self.seats[who].weapon), next(iter(attacks), None))

    def has_acted(self, who: int) -> bool:
        """Its turn this round is under way or over."""
        return self.begun and self.seats[who].last_round >= self.turn.round and who not in self.turn.delayed

    def waiting(self) -> list[int]:
        """The seats still to have their turn this round, in the order that they will."""
        due = [who for who in self.order.seats if self.seats[who].last_round < self.turn.round]
        return list(dict.fromkeys((*self.turn.cutting_in, *due, *self.turn.delayed)))
