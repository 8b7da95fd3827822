"""The one record that every reader fills in. It belongs to no game and to no format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gritkeeper.domain.ruleset.creature import Creature, NeutralAttack
from gritkeeper.exchange.parsing.text import quoted

Section = Literal["trait", "action", "bonus_action", "reaction", "legendary", "mythic", "lair"]


class Entry(NamedTuple):
    """A named paragraph of a statblock. Readers only collect these, and `exchange.actions` reads their text."""

    section: Section
    name: str  # with any limits in brackets, as a book prints them: `Breath (Recharge 5-6)`
    text: str  # with no markup
    stated: Sequence[NeutralAttack] = ()  # the attacks that the source gives in fields of their own
    trusts_stated: bool = False  # those win over the text. Otherwise they count only if the text has no attack
    fields: Mapping[str, Any] = {}  # of its attacks, in the ruleset's terms
    trait_fields: Mapping[str, Any] = {}  # those that it has if it is only a trait
    to_hit: int | None = None  # for an attack whose text has no roll
    is_ranged: bool = False


class Unread(NamedTuple):
    """Something that looks as if it matters in a fight, and was not understood."""

    what: str  # such as "AC" or "The attack Bite"
    text: str  # the source's words

    def __str__(self) -> str:
        return f"{self.what}: {quoted(self.text, 80)}" if self.text else self.what


@dataclass
class ImportedCreature(Creature):
    """An attack's limits are among its `ruleset_fields`, and the phases and items are among the creature's."""

    entries: list[Entry] = field(default_factory=list)
    profile_fields: dict[str, Any] = field(default_factory=dict)
    trait_fields: dict[int, dict[str, Any]] = field(default_factory=dict)  # by index in `traits`
    legendary_actions: int = 0  # a round, if the source gives the number in a field
    unread: list[Unread] = field(default_factory=list)  # the preview lists these on the creature's row
    understood: list[str] = field(default_factory=list)  # runs of the source's words, which the preview marks
    how_many: int = 1  # that join a fight, as in `3 Goblins`
    hit_dice: str = ""  # its health is worked out from these, if it has none
    to_hit: int | None = None  # for all its attacks, as a THAC0 gives it
    # Each has a label and a text. The first may be fields of the game that it is imported into. The second are not.
    other_fields: list[tuple[str, str]] = field(default_factory=list)
    unknown_fields: list[tuple[str, str]] = field(default_factory=list)
    has_unsorted_entries: bool = False  # no heading says which of its traits are actions
    has_own_types: bool = False  # its damage is written as in the tray, where any word may be a damage type

    def report_unread(self, what: str, text: str = "") -> None:
        """Tell the GM that this was not read. It does not keep the text, so the caller puts that in a note."""
        self.unread.append(Unread(what, text))
