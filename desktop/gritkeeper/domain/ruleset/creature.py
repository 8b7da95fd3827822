"""A creature in terms that belong to no game. Importers produce one, and a ruleset's `conversion` makes stats of it."""

from dataclasses import dataclass, field
from typing import Any

from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import MAX_NOTES_LENGTH

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
DAMAGE_TRAITS = {"resist": "Resists", "vulnerable": "Vulnerable to", "immune": "Immune to"}


@dataclass
class NeutralAttack:
    name: str
    damage: str
    to_hit: int | None = None
    save: str | None = None  # the ability that the target saves with, one of ABILITIES
    dc: int | None = None
    half_on_save: bool = True  # if false, a successful save avoids all the damage
    ruleset_fields: dict[str, Any] = field(default_factory=dict)  # fields given in the ruleset's own terms
    ranged: bool = False

    @property
    def heals(self) -> bool:
        return self.damage.startswith("+")


@dataclass
class Creature:
    name: str
    health: int | None = None
    armor_class: int | None = None
    size: str = ""
    scores: dict[str, int] = field(default_factory=dict)  # by ability; 10 is average
    saves: dict[str, int] = field(default_factory=dict)  # by ability, where they differ from its modifier
    damage_traits: dict[str, list[str]] = field(default_factory=dict)  # damage types, by the keys of DAMAGE_TRAITS
    initiative: int | None = None
    side: Side = Side.ENEMY
    role: str = ""
    tags: list[str] = field(default_factory=list)
    attacks: list[NeutralAttack] = field(default_factory=list)
    traits: list[tuple[str, str]] = field(default_factory=list)  # each is a name and a text
    notes: list[str] = field(default_factory=list)
    ruleset_fields: dict[str, Any] = field(default_factory=dict)  # stats given in the ruleset's own terms
    guesses: list[str] = field(default_factory=list)  # notes on what the importer had to guess
    unmapped_fields: dict[str, str] = field(default_factory=dict)  # text for the notes, by the source's label
    # As `damage_traits`, with `all` and words such as `nonmagical-fire`. `unmapped_fields` says it for other games.
    qualified_traits: dict[str, list[str]] = field(default_factory=dict)
    qualified_notes: list[str] = field(default_factory=list)  # the labels of unmapped fields that say only that
    damage_percents: dict[tuple[str, str], int] = field(default_factory=dict)  # by trait and type, where one is given
    condition_immunities: list[str] = field(default_factory=list)
    damage_threshold: int | None = None
    labelled_stats: dict[str, Any] = field(default_factory=dict)  # all of a defined game's, by label in lower case
    has_unread_armor_class: bool = False  # its source seems to give one, which was not understood

    @property
    def why_no_armor_class(self) -> str:
        return "since its own is not understood" if self.has_unread_armor_class else "with none given"

    def ability_modifier(self, ability: str) -> int | None:
        return (self.scores[ability] - 10) // 2 if ability in self.scores else None

    def add_unmapped_field(self, label: str, text: str, separator: str = ", ") -> None:
        so_far = self.unmapped_fields.get(label, "")
        if len(so_far) <= MAX_NOTES_LENGTH:  # the notes cannot hold more, so joining more would only cost time
            self.unmapped_fields[label] = join_nonempty(separator, so_far, text)


@dataclass
class Draft:
    """The stats or an attack of a statblock, as they are filled in from a creature. No method overwrites a field."""

    fields: dict[str, Any]
    guesses: list[str]  # these go into the statblock's notes, so that the GM can check them

    def set_default(self, name: str, value: object) -> None:
        if value is not None:
            self.fields.setdefault(name, value)

    def set_guess(self, name: str, value: object, explanation: str) -> None:
        if name not in self.fields:
            self.fields[name] = value
            self.note_guess(explanation)

    def note_guess(self, explanation: str) -> None:
        if explanation not in self.guesses:
            self.guesses.append(explanation)
