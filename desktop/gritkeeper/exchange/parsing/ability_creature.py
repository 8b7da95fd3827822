"""A creature with what only Gritkeeper's own sources can say: counters, turns, and the limits of its traits."""

from dataclasses import dataclass, field
from typing import Any

from gritkeeper.domain.ruleset.creature import Creature


@dataclass
class AbilityCreature(Creature):
    """An attack's limits are among its `ruleset_fields`, and the phases and items are among the creature's."""

    profile_fields: dict[str, Any] = field(default_factory=dict)
    trait_fields: dict[int, dict[str, Any]] = field(default_factory=dict)  # by index in `traits`
