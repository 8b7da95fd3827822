"""What one combatant did and suffered, in one fight or in many."""

from dataclasses import dataclass, fields
from typing import NamedTuple


class BiggestHit(NamedTuple):
    damage: int
    target: str
    summary: str  # of its line in the log
    encounter: int
    entry: int
    line: int  # the index among the entry's lines


@dataclass(slots=True)
class Figures:
    """Damage and breakthroughs are counted as in a fight's summary."""

    dealt: int = 0
    taken: int = 0
    healed: int = 0  # the health that it regained
    healing_given: int = 0
    breakthroughs: int = 0
    foes_down: int = 0
    times_down: int = 0
    biggest_hit: BiggestHit | None = None

    def add(self, other: "Figures") -> None:
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        if other.biggest_hit:
            self.note_hit(other.biggest_hit)

    def note_hit(self, hit: BiggestHit) -> None:
        """Of equal hits, the one that is noted last is kept."""
        if hit.damage and (self.biggest_hit is None or hit.damage >= self.biggest_hit.damage):
            self.biggest_hit = hit


_COUNTS = [field.name for field in fields(Figures) if field.type is int]
