"""What a game must supply. All of it is pure: the same arguments give the same answer."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar, cast

from gritkeeper.domain.damage.receipt import Phrase
from gritkeeper.domain.profile import Attack, Profile, Side
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
    Attacked,
    ConditionApplied,
    EncounterEnd,
    Outcome,
    PoolsT,
    StatsT,
    Target,
    TurnStart,
)
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.gauges import EditableValue, Gauge
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Layer, Value, copy_with, form_field_of

HouseT = TypeVar("HouseT", bound=Value)


class QuickAction(NamedTuple):
    """One of a ruleset's actions, ready to be done with a click."""

    label: str
    action: str
    inputs: Inputs
    allowed: bool = True
    help: str = ""


class Fact(NamedTuple):
    name: str
    text: str
    deed: QuickAction | None = None
    in_turns: bool = False  # so it means nothing between fights
    bears_on_hits: bool = False  # so the encounter sheet has it


class Section(NamedTuple):
    """A part of a printed statblock, or of the inspector."""

    title: str
    facts: Sequence[Fact]


class Ruleset(ABC, Generic[HouseT, StatsT, PoolsT]):
    """An instance is the game under one campaign's house rules."""

    id: ClassVar[str]
    name: ClassVar[str]
    columns: ClassVar[Mapping[Layer, str]]
    profile_model: ClassVar[type[Profile]]
    pools_model: ClassVar[type[Value]]
    house_model: ClassVar[type[Value]] = Value
    starting_house: ClassVar[Inputs] = {}  # a new campaign's house rules, where they are not the model's defaults
    actions: ClassVar[Mapping[str, ActionKind]]  # by scenario step; "damage" and "heal" at least
    column_shares: ClassVar[tuple[int, int, int]] = (1, 1, 1)
    ticks_at: ClassVar[Literal["turn", "round"]] = "turn"
    setting: ClassVar[str] = "Fantasy"  # the preset of damage types that a campaign of it starts with
    own_types: ClassVar[tuple[str, ...]] = ()  # words that its rules give a meaning
    short_labels: ClassVar[Mapping[str, str]] = {}  # stats' labels, by the table's short ones in upper case
    slight_health: ClassVar[int] = 9  # of a minor enemy, for an example
    down_word: ClassVar[str] = "Down"
    unseen: ClassVar[tuple[str, ...]] = ()  # the labels of an enemy's defences that the players are not usually told
    guesses: ClassVar[str] = ""  # the house rule that holds the GM's guesses at odds that the game does not publish
    forecast_assumes: ClassVar[str] = ""  # of the choices that it leaves to the table, in a sentence
    takes: ClassVar[tuple[str, ...]] = ()  # what `adopt` has a place for, of armor_class, size and the leanings

    def __init__(self, house: HouseT) -> None:
        self.house = house

    @abstractmethod
    def whole(self, stats: StatsT) -> PoolsT:
        """The pools of one who is unhurt."""

    def unhurt(self, target: Target[StatsT, PoolsT]) -> PoolsT:
        """Return the combatant's pools with nothing lost or spent. What it has unequipped stays unequipped."""
        return self.whole(target.stats)

    @abstractmethod
    def refit(self, target: Target[StatsT, PoolsT], stats: StatsT) -> PoolsT:
        """The pools after the stats are edited in mid-fight."""

    @abstractmethod
    def resolve(
        self, target: Target[StatsT, PoolsT], action: Value, other: Target[Any, Any] | None = None
    ) -> Outcome[PoolsT]:
        """One of `actions`, a Tick or a SetByHand; the rest may be left to this. `other` is the attacker."""
        if isinstance(action, TurnStart | EncounterEnd | Attacked | ConditionApplied):
            return Outcome(target.pools)
        raise TypeError(f"{self.name} has no action {action!r}")

    @abstractmethod
    def is_down(self, target: Target[StatsT, PoolsT]) -> bool: ...

    @abstractmethod
    def report(self, target: Target[StatsT, PoolsT]) -> Inputs:
        """The state as `gritkeeper resolve --json` gives it."""

    @abstractmethod
    def gauges(self, target: Target[StatsT, PoolsT]) -> tuple[Gauge, ...]:
        """The same gauges, in the same order, for as long as the stats stay."""

    @abstractmethod
    def dials(self, target: Target[StatsT, PoolsT]) -> tuple[EditableValue, ...]: ...

    def public_gauges(self, target: Target[StatsT, PoolsT]) -> tuple[Gauge, ...]:
        """Return the gauges as the players may see them: without the GM's own words, or what is yet to apply."""
        return self.gauges(target)

    def plan(self, target: Target[StatsT, PoolsT], incoming: IncomingHit) -> Plan:
        """Which action a hit from the window is, and what must be asked before it lands."""
        return Plan()

    def down_as(self, target: Target[StatsT, PoolsT]) -> str:
        """The word for one who is down."""
        return self.down_word

    def is_dead(self, target: Target[StatsT, PoolsT]) -> bool:
        """Beyond what rest mends. Most games leave that to the table."""
        return False

    def is_standing(self, target: Target[StatsT, PoolsT]) -> bool:
        """Return false for one who is down, and for one who is unconscious without being down."""
        return not self.is_down(target)

    def can_attack(self, target: Target[StatsT, PoolsT]) -> bool:
        """For a forecast. At the table that is the GM's to say."""
        return self.is_standing(target)

    def can_use(self, target: Target[StatsT, PoolsT], attack: Attack) -> bool:
        """Return whether the combatant has this attack of its statblock now. An unequipped weapon gives False."""
        return True

    def heeded(self, condition: Condition) -> Condition | None:
        """Only what the rules read of it, so that a forecast takes states that play alike for one."""
        return copy_with(condition, source="", by=None) if condition.tick or condition.payload else None

    def footing(self, target: Target[StatsT, PoolsT]) -> Hashable:
        """All of its state that the dice of a plan depend on, whether it attacks or is attacked."""
        return None

    def advised(self, stats: StatsT) -> Mapping[str, range]:
        """By label, the values that tuning may propose, where the game gives advice."""
        return {}

    def particulars(self, stats: StatsT) -> tuple[str, ...]:
        """Stats that no gauge shows, a few words each."""
        return ()

    def outlook(self, target: Target[StatsT, PoolsT]) -> Phrase:
        """What the next hit needs to do."""
        return ()

    def reminder(self, target: Target[StatsT, PoolsT]) -> str:
        """What the players should know of its defences before their next hit."""
        return ""

    def health_left(self, target: Target[StatsT, PoolsT]) -> float:
        """From 1 when unhurt towards 0, for telling it in words."""
        gauge = next(gauge for gauge in self.gauges(target) if gauge.layer == "health")
        return gauge.value / max(1, gauge.full)

    def states(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Return what is true of the combatant now and is neither a gauge nor a condition, such as "Unconscious"."""
        return ()

    def warnings(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Return the alerts for a row on screen: the states, and anything that is about to happen."""
        return self.states(target)

    def details(self, target: Target[StatsT, PoolsT]) -> tuple[Section, ...]:
        """For the inspector."""
        return ()

    def details_for(self, target: Target[StatsT, PoolsT], in_a_fight: bool) -> list[Section]:
        return [
            Section(title, [fact for fact in facts if in_a_fight or not fact.in_turns])
            for title, facts in self.details(target)
        ]

    def turn(self, target: Target[StatsT, PoolsT]) -> tuple[QuickAction, ...]:
        """What it has to spend, while it is the active combatant."""
        return ()

    def condition_note(self, target: Target[StatsT, PoolsT], condition: Condition) -> str:
        """What a timed ability does, or a word on a tick that will not do as it says."""
        return ""

    def advice(self, stats: StatsT) -> tuple[str, ...]:
        return ()

    def house_words(self) -> dict[str, str]:
        """Return, by field, the printed wording of each house rule that its labels and values would word badly."""
        return {}

    def house_note(self) -> str:
        """Return a sentence to show beside the house rules, such as which of them are still our guesses."""
        return ""

    def goes_without(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """What it has lost that no gauge shows. It is for the GM alone."""
        return ()

    def usual_stats(self, side: Side) -> Inputs:
        """What a form presets for a newcomer on this side."""
        return {}

    def usual_inputs(self, target: Target[StatsT, PoolsT], action: str) -> Inputs:
        """What an action's form starts with."""
        return {}

    def idle_inputs(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Those of a hit that mean nothing on this target, so that a correction does not ask for them."""
        return ()

    def attack_note(self, profile: Profile, attack: Any) -> str:
        """An attack's fields of this ruleset, in words."""
        return ""

    def sections(self, stats: StatsT) -> tuple[Section, ...]:
        """For paper."""
        return ()

    def present_sections(self, target: Target[StatsT, PoolsT]) -> tuple[Section, ...]:
        """Return `sections` as they stand now, for a game in which play changes them."""
        return self.sections(target.stats)

    @classmethod
    def stats_model(cls) -> type[Value]:
        model: Any = cls.profile_model.model_fields["stats"].annotation
        return cast(type[Value], model)

    @classmethod
    @cache
    def health_stat(cls) -> str:
        fields = cls.stats_model().model_fields
        return next(name for name, field in fields.items() if (ask := form_field_of(field)) and ask.layer == "health")

    def adopt(self, creature: Creature, stats: Draft) -> None:
        """Fills in the stats of an imported creature. Whatever is not the source's own figure is a guess."""
        stats.give(self.health_stat(), creature.health)

    @staticmethod
    def split_attack(text: str) -> tuple[str, Inputs]:
        """A spreadsheet's cell without the game's own fields that end it, and those fields."""
        return text, {}

    def adopt_attack(self, creature: Creature, assault: NeutralAttack, attack: Draft) -> None:
        """It has its name and damage already."""

    def neutral(self, stats: StatsT) -> Creature:
        """What of these stats another game can use."""
        return Creature("", getattr(stats, self.health_stat()))

    def neutral_attack(self, attack: Any) -> NeutralAttack:
        return NeutralAttack(attack.name, attack.damage)


AnyRuleset = Ruleset[Any, Any, Any]
Rulesets = Mapping[str, type[AnyRuleset]]
