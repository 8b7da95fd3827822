"""The part of a ruleset that describes a combatant, for the table, the inspector, the players and paper."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Generic, NamedTuple, Self

from gritkeeper.domain.damage.receipt import Phrase
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import HouseT, PoolsT, StatsT, Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import CounterGauge, Gauge
from gritkeeper.domain.values import Inputs, Layer


class QuickAction(NamedTuple):
    """One of a ruleset's actions with its inputs filled in, which the window shows as a button."""

    label: str
    action: str
    inputs: Inputs
    allowed: bool = True
    help: str = ""


class Fact(NamedTuple):
    name: str
    text: str
    action: QuickAction | None = None
    only_in_fight: bool = False  # the Party screen leaves it out
    affects_hits: bool = False  # the encounter sheet includes it, if it is in `statblock_sections`
    scores: tuple[tuple[str, str], ...] = ()  # the text as labelled values, which a statblock sets side by side
    has_emphasis: bool = False  # the text is a trait's, so its marks for bold and italic are shown as such

    @classmethod
    def of_scores(cls, name: str, scores: Mapping[str, object]) -> "Fact":
        pairs = tuple((label, str(value)) for label, value in scores.items())
        return cls(name, " · ".join(f"{label}\N{NO-BREAK SPACE}{value}" for label, value in pairs), scores=pairs)


class Section(NamedTuple):
    """A titled part of a printed statblock, or of the inspector."""

    title: str
    facts: Sequence[Fact]


class Display(ABC, Generic[HouseT, StatsT, PoolsT]):
    columns: Mapping[Layer, str]  # the table's headings
    column_shares: tuple[int, int, int] = (1, 1, 1)  # the relative widths of those columns
    armor_comes_first = False  # a hit meets the armor before the guard, so those two columns change places
    down_label = "Down"
    secret_gauges: tuple[str, ...] = ()  # the ids of an enemy's defences that the players do not see by default
    gauges_beside_stack: tuple[str, ...] = ()  # the ids of those that no hit meets, such as a pool that is only spent

    def __init__(self, house: HouseT) -> None:
        self.house = house

    @abstractmethod
    def own_gauges(self, target: Target[StatsT, PoolsT]) -> tuple[Gauge, ...]:
        """Return the game's gauges. Their ids may depend only on the stats, the side and the modifiers."""

    def gauges(self, target: Target[StatsT, PoolsT]) -> tuple[Gauge, ...]:
        """Return the game's gauges, with any temporary health. A hazard has none."""
        gauges = () if target.side.is_hazard else self.own_gauges(target)
        if not target.pools.temp:
            return gauges
        health = next((gauge for gauge in gauges if gauge.layer == "health"), None)
        return tuple(replace(gauge, temp=target.pools.temp) if gauge is health else gauge for gauge in gauges)

    def public_gauges(self, target: Target[StatsT, PoolsT]) -> tuple[Gauge, ...]:
        """Return the gauges as the players may see them: without the GM's own words, or what is yet to apply."""
        return self.gauges(target)

    def as_disclosed(self, health: str, defences: str) -> Self:
        """Return the display for players who are told this much, in the words of a `Disclosure`.

        It leaves out any state, counter or health gauge that would give away what they are not told.
        """
        return self

    def counters(self, target: Target[StatsT, PoolsT]) -> tuple[CounterGauge, ...]:
        """Return the game's own counters. Each one's id is that of an editable value."""
        return ()

    def health_fraction(self, target: Target[StatsT, PoolsT]) -> Fraction:
        """Return how healthy the combatant is, from 0 to 1. Phases and the players' words follow this."""
        gauge = next(gauge for gauge in self.own_gauges(target) if gauge.layer == "health")
        return Fraction(gauge.value, max(1, gauge.full))

    def down_state(self, target: Target[StatsT, PoolsT]) -> str:
        """Return the word for a combatant that is down, such as "Dead"."""
        return self.down_label

    def states(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Return what is true of the combatant now and is neither a gauge nor a condition, such as "Unconscious"."""
        return ()

    def warnings(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Return the alerts for a row on screen: the states, and anything that is about to happen."""
        return self.states(target)

    def hidden_losses(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Return what the combatant has lost that no gauge shows, such as an item. Only the GM sees this."""
        return ()

    def extra_stats(self, stats: StatsT) -> tuple[str, ...]:
        """Return the stats that no gauge shows, in a few words each, for the inspector and the encounter sheet."""
        return ()

    def next_hit_hint(self, target: Target[StatsT, PoolsT]) -> Phrase:
        """Return a sentence for the GM on what the next hit must deal to have an effect."""
        return ()

    def player_reminder(self, target: Target[StatsT, PoolsT]) -> str:
        """Return what the players should know of the combatant's defences before their next hit."""
        return ""

    def turn_actions(self, target: Target[StatsT, PoolsT]) -> tuple[QuickAction, ...]:
        """Return the buttons to show during the combatant's turn."""
        return ()

    def condition_note(self, target: Target[StatsT, PoolsT], condition: Condition) -> str:
        """Return a few words on what the condition does to this combatant, where its name would not say."""
        return ""

    def attack_note(self, profile: Profile, attack: Any) -> str:
        """Return the fields that this ruleset adds to an attack, in words."""
        return ""

    def details(self, target: Target[StatsT, PoolsT]) -> tuple[Section, ...]:
        """Return the sections for the inspector."""
        return ()

    def details_for(self, target: Target[StatsT, PoolsT], in_a_fight: bool) -> list[Section]:
        """Return `details`, leaving out between fights those facts that need a fight."""
        return [
            Section(title, [fact for fact in facts if in_a_fight or not fact.only_in_fight])
            for title, facts in (() if target.side.is_hazard else self.details(target))
        ]

    def statblock_sections(self, target: Target[StatsT, PoolsT]) -> tuple[Section, ...]:
        """Return the sections for a printed statblock, as they stand now."""
        return ()

    def reference(self) -> tuple[Section, ...]:
        """Return the rules in brief, for a game that has no `reference.toml`."""
        return ()

    def house_rule_texts(self) -> dict[str, str]:
        """Return, by field, the printed wording of each house rule that its label and value would word badly."""
        return {}
