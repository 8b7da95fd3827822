"""Who a combatant is: all that a hit does not change."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from gritkeeper.domain.damage.notation import Notation
from gritkeeper.domain.values import FormField, Label, Name, Notes, Signed, Value


class Side(StrEnum):
    """Whom a combatant fights for. Ask one of these questions, and never assume that a side is one of two."""

    ENEMY = "enemy"
    PARTY = "party"
    ALLY = "ally"

    @property
    def is_enemy(self) -> bool:
        return self is Side.ENEMY

    @property
    def is_party(self) -> bool:
        """Whether it is a player's character, whose damage carries over between fights."""
        return self is Side.PARTY

    @property
    def is_friendly(self) -> bool:
        """Whether it is in the party, or fights beside it."""
        return self in (Side.PARTY, Side.ALLY)

    def opposes(self, other: "Side") -> bool:
        return (self.is_enemy and other.is_friendly) or (self.is_friendly and other.is_enemy)


ASK_ATTACKS = FormField("Attacks", item="attack")
GUESSED = "Guessed on import: "  # opens a line of the notes
MAX_LISTED, MAX_TAGS = 100, 30
MAX_ATTACKS = Field(max_length=MAX_LISTED)


class Attack(Value):
    name: Annotated[Name, FormField("Name", width=2)]
    damage: Annotated[
        Notation,
        FormField(
            "Damage", "A number or dice, and a type. Start with + to heal", "2d6+3 fire", width=2, is_damage=True
        ),
    ]
    condition: Annotated[
        Label,
        FormField(
            "Inflicts", "A condition that comes with the hit: Prone, or Bleeding 3", "nothing", suggest="conditions"
        ),
    ] = ""

    @model_validator(mode="before")
    @classmethod
    def _may_only_inflict(cls, given: Any) -> Any:
        inflicts = isinstance(given, dict) and isinstance(named := given.get("condition"), str) and named.strip()
        return {"damage": "0"} | given if inflicts else given

    @property
    def formula(self) -> str:
        """All that is rolled when it is picked up."""
        return self.damage

    @property
    def is_harmless(self) -> bool:
        return self.formula == "0"

    @property
    def heals(self) -> bool:
        """Whether its amount is healing, which a leading + says, as it does in the tray."""
        return self.damage.startswith("+")


class Trait(Value):
    name: Annotated[Name, FormField("Name", width=2)]
    text: Annotated[Notes, FormField("What it does", width=5, lines=2)] = ""


def _without_commas(tag: str) -> str:
    if "," in tag:
        raise ValueError("cannot hold a comma")
    return tag


Tags = Annotated[tuple[Annotated[Name, AfterValidator(_without_commas)], ...], Field(max_length=MAX_TAGS)]


class Profile(Value):
    """Each ruleset subclasses this, narrowing `stats` and `attacks` to its own models."""

    ruleset: str
    name: Annotated[Name, FormField("Name", width=3)]
    side: Annotated[Side, FormField("Side", choices=("Enemy", "Party", "Ally"), width=1)] = Side.ENEMY
    role: Annotated[Label, FormField("Role", "A word or two, shown under the name", "Boss, medic…", width=2)] = ""
    stats: Any
    initiative_bonus: Annotated[Signed, FormField("Init. bonus", "Added when the app rolls initiative", "0")] = 0
    tags: Annotated[
        Tags, FormField("Tags", "To search by, with commas between", "undead, chapter 2", width=3, late=True)
    ] = ()
    attacks: tuple[Any, ...] = ()
    traits: Annotated[tuple[Trait, ...], Field(max_length=MAX_LISTED), FormField("Traits", item="trait")] = ()
    rolls_own: Annotated[
        bool, FormField("The player rolls their own dice: ask me for the total", only_if=("side", "party"), late=True)
    ] = True
    notes: Annotated[Notes, FormField("Notes", lines=3)] = ""
    portrait: str = ""  # the hash of a picture in the campaign's file

    @property
    def rolls_at_table(self) -> bool:
        return self.side.is_party and self.rolls_own

    @property
    def standing(self) -> str:
        return self.role or self.side.capitalize()

    def named(self, name: str) -> "Profile":
        return self.model_copy(update={"name": name})
