"""A creature with more than stats and plain attacks: counters, turns, and the limits of its traits."""

from dataclasses import dataclass, field
from typing import Any

from gritkeeper.domain.ruleset.creature import Creature


@dataclass
class AbilityCreature(Creature):
    """An attack's limits are among its `ruleset_fields`, and the phases and items are among the creature's."""

    profile_fields: dict[str, Any] = field(default_factory=dict)
    trait_fields: dict[int, dict[str, Any]] = field(default_factory=dict)  # by index in `traits`
    is_described: bool = False  # its names and texts may say more, which `read_described_abilities` finds
    action_names: set[str] = field(default_factory=set)  # those of its traits that the source lists as actions
    legendary_actions: int = 0  # a round, if the source gives the number in a field
