"""The part of a ruleset that converts to and from `Creature`, which belongs to no game."""

from collections.abc import Mapping
from typing import Any, Generic

from gritkeeper.domain.ruleset.actions import StatsT
from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.values import Inputs


class Conversion(Generic[StatsT]):
    """By default only health, and the names and damage of attacks, are converted."""

    # Which of "armor_class", "size" and the keys of DAMAGE_TRAITS the stats have a place for. The rest become notes.
    supported_fields: tuple[str, ...] = ()
    stat_abbreviations: Mapping[str, str] = {}  # names of fields of the stats, by what a GM may type, in upper case

    def __init__(self, health_stat: str) -> None:
        self.health_stat = health_stat

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        """Fill in the stats of an imported creature. Record as a guess whatever is not the source's own figure."""
        stats.set_default(self.health_stat, creature.health)

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        """Fill in the fields that this ruleset adds to an attack. The draft has its name and damage already."""

    def split_attack(self, text: str) -> tuple[str, Inputs]:
        """Split a spreadsheet's attack cell into its ordinary text and the ruleset's own fields that end it."""
        return text, {}

    def to_creature(self, stats: StatsT) -> Creature:
        """Return as much of these stats as another game can use."""
        return Creature("", getattr(stats, self.health_stat))

    def to_neutral_attack(self, attack: Any) -> NeutralAttack:
        return NeutralAttack(attack.name, attack.damage)
