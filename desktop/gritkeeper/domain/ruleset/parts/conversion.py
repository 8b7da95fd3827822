"""The part of a ruleset that converts to and from `Creature`, which belongs to no game."""

from collections.abc import Mapping
from typing import Any, Generic

from gritkeeper.domain.ruleset.actions import StatsT
from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.values import Inputs


class Conversion(Generic[StatsT]):
    """By default only health, and the names and damage of attacks, are converted."""

    # Which of these the stats have a place for: "armor_class", "size", "condition_immunities", "damage_threshold",
    # "qualified_traits", "saves" and the keys of DAMAGE_TRAITS. The rest become notes.
    supported_fields: tuple[str, ...] = ()
    stat_abbreviations: Mapping[str, str] = {}  # names of fields of the stats, by what a GM may type, in upper case
    # The stats that a GM has named. A column with the label of one is that stat, whatever the word usually means.
    named_stats: tuple[str, ...] = ()
    empty_values: Mapping[str, object] = {}  # what "none" means for each stat that lists damage types or conditions
    health_headings: tuple[str, ...] = ()  # the game's own words for health, where that is no stat
    armor_class_stats: tuple[str, ...] = ()  # those that an AC sets, if the source does not give them
    needs_health = True  # a statblock must give `health_stat`
    derives_health = False  # the maximum health is not `health_stat` itself, but is worked out or fixed

    def __init__(self, health_stat: str) -> None:
        self.health_stat = health_stat

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        """Fill in the stats of an imported creature. Record as a guess whatever is not the source's own figure."""
        stats.set_default(self.health_stat, creature.health)

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        """Fill in the fields that this ruleset adds to an attack. The draft has its name and damage already."""

    def unused_roll(self, source: NeutralAttack) -> str:
        """Return the attack's bonus or save in words, if the game has no place for it and the GM may want it."""
        return ""

    def split_attack(self, text: str) -> tuple[str, Inputs]:
        """Split a spreadsheet's attack cell into its ordinary text and the ruleset's own fields that end it."""
        return text, {}

    def to_creature(self, stats: StatsT) -> Creature:
        """Return as much of these stats as another game can use."""
        return Creature("", getattr(stats, self.health_stat))

    def to_neutral_attack(self, attack: Any) -> NeutralAttack:
        return NeutralAttack(attack.name, attack.damage)
