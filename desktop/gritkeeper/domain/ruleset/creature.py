"""A creature in no game's terms. Every reader gives one, and each ruleset says what becomes of it."""

from dataclasses import dataclass, field
from typing import Any

from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import MAX_NOTES_LENGTH

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
DAMAGE_TRAITS = {"resist": "Resists", "vulnerable": "Vulnerable to", "immune": "Immune to"}


@dataclass
class NeutralAttack:
    """An attack."""

    name: str
    damage: str
    to_hit: int | None = None
    save: str | None = None  # one of ABILITIES
    dc: int | None = None
    halves: bool = True  # on a successful save
    own: dict[str, Any] = field(default_factory=dict)

    @property
    def heals(self) -> bool:
        return self.damage.startswith("+")


@dataclass
class Creature:
    name: str
    health: int | None = None
    armor_class: int | None = None
    size: str = ""
    scores: dict[str, int] = field(default_factory=dict)  # by ability, where 10 is ordinary
    saves: dict[str, int] = field(default_factory=dict)  # by ability, where they are more than its modifier
    damage_traits: dict[str, list[str]] = field(default_factory=dict)  # damage types, by the keys of LEANINGS
    initiative: int | None = None
    side: Side = Side.ENEMY
    role: str = ""
    tags: list[str] = field(default_factory=list)
    attacks: list[NeutralAttack] = field(default_factory=list)
    traits: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    own: dict[str, Any] = field(default_factory=dict)  # stats that the source gave in the ruleset's own terms
    guesses: list[str] = field(default_factory=list)  # the reader's
    unmapped_fields: dict[str, str] = field(
        default_factory=dict
    )  # what has no place but the notes, by the source's name for it

    def modifier(self, ability: str) -> int | None:
        return (self.scores[ability] - 10) // 2 if ability in self.scores else None

    def add_unmapped_field(self, label: str, text: str, between: str = ", ") -> None:
        """Once it is more than the notes can hold, copying it to add more would only cost time."""
        if len(held := self.unmapped_fields.get(label, "")) <= MAX_NOTES_LENGTH:
            self.unmapped_fields[label] = between.join(filter(None, (held, text)))


@dataclass
class Draft:
    """Stats or an attack, being filled in from a creature. What is there already stays."""

    fields: dict[str, Any]
    guesses: list[str]

    def give(self, name: str, value: object) -> None:
        if value is not None:
            self.fields.setdefault(name, value)

    def guess(self, name: str, value: object, words: str) -> None:
        if name not in self.fields:
            self.fields[name] = value
            self.admit(words)

    def admit(self, words: str) -> None:
        if words not in self.guesses:
            self.guesses.append(words)
