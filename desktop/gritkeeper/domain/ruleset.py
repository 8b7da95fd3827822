"""What a game must supply. All of it is pure: the same arguments give the same answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from pydantic import JsonValue

from gritkeeper.domain.conditions import Condition
from gritkeeper.domain.gauge import Dial, Gauge
from gritkeeper.domain.hit import Hit
from gritkeeper.domain.profile import Attack, Profile, Side
from gritkeeper.domain.receipt import Phrase, Receipt
from gritkeeper.domain.values import Layer, Value, Whole

StatsT = TypeVar("StatsT", bound=Value)
PoolsT = TypeVar("PoolsT", bound=Value)
HouseT = TypeVar("HouseT", bound=Value)

Inputs = dict[str, JsonValue]


class Damage(Value):
    """A ruleset subclasses this to add what else its hits need to know."""

    hit: Hit


class Heal(Value):
    amount: Whole


class Tick(Value):
    hit: Hit


class TurnStart(Value):
    pass


class SetByHand(Value):
    dials: dict[str, int]  # every dial, by label, each within its range


@dataclass(frozen=True)
class ActionKind:
    model: type[Value]
    label: str
    in_menu: bool = False


@dataclass(frozen=True)
class Target(Generic[StatsT, PoolsT]):
    stats: StatsT
    pools: PoolsT
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Outcome(Generic[PoolsT]):
    pools: PoolsT
    receipt: Receipt = ()
    landed: bool = True  # false when the hit was turned aside, so that nothing rides on it


@dataclass(frozen=True)
class Question:
    """A choice that the GM must make before a hit can resolve."""

    text: str
    answers: Mapping[str, Inputs]  # by label


@dataclass(frozen=True)
class Section:
    """A part of a printed statblock."""

    title: str
    rows: list[tuple[str, str]] = field(default_factory=list)


class Ruleset(Protocol[HouseT, StatsT, PoolsT]):
    id: str
    name: str
    columns: Mapping[Layer, str]
    profile_model: type[Profile]
    pools_model: type[PoolsT]
    house_model: type[HouseT]
    actions: Mapping[str, ActionKind]  # by scenario step; "damage" and "heal" at least

    def whole(self, stats: StatsT) -> PoolsT:
        """The pools of one who is unhurt."""

    def refit(self, target: Target[StatsT, PoolsT], stats: StatsT) -> PoolsT:
        """The pools after the stats are edited in mid-fight."""

    def resolve(
        self, house: HouseT, target: Target[StatsT, PoolsT], action: Value, other: Target[Any, Any] | None = None
    ) -> Outcome[PoolsT]:
        """One of `actions`, a Tick, a TurnStart or a SetByHand. `other` is the attacker. May raise Refusal."""

    def question(self, target: Target[StatsT, PoolsT], inputs: Inputs, attack: Attack | None) -> Question | None:
        """What the window must ask before this hit, if anything."""

    def is_down(self, target: Target[StatsT, PoolsT]) -> bool: ...

    def report(self, target: Target[StatsT, PoolsT]) -> Inputs:
        """The state as `gritkeeper resolve --json` gives it."""

    def gauges(self, target: Target[StatsT, PoolsT]) -> tuple[Gauge, ...]: ...

    def dials(self, target: Target[StatsT, PoolsT]) -> tuple[Dial, ...]: ...

    def traits(self, stats: StatsT) -> tuple[str, ...]:
        """Stats that no gauge shows, a few words each."""

    def outlook(self, target: Target[StatsT, PoolsT]) -> Phrase:
        """What the next hit needs to do."""

    def advice(self, stats: StatsT) -> tuple[str, ...]: ...

    def usual_stats(self, side: Side) -> Inputs:
        """What a form presets for a newcomer on this side."""

    def attack_note(self, stats: StatsT, attack: Any) -> str:
        """An attack's fields of this ruleset, in words."""

    def sections(self, stats: StatsT) -> tuple[Section, ...]: ...


AnyRuleset = Ruleset[Any, Any, Any]
