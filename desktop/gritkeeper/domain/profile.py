"""A combatant's profile: its name, side, stats and attacks. What a hit changes is in its pools instead."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from gritkeeper.domain.damage.notation import FormulaText
from gritkeeper.domain.values import FormField, Label, Name, Notes, Signed, Value


class Side(StrEnum):
    """Whom a combatant fights for. Test it with the properties below, and never assume that there are two sides."""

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


ATTACKS_FORM_FIELD = FormField("Attacks", row_name="attack")
GUESSED_NOTE_PREFIX = "Guessed on import: "
MAX_LIST_LENGTH, MAX_TAGS = 100, 30
ATTACKS_CONSTRAINT = Field(max_length=MAX_LIST_LENGTH)
_DAMAGE_HELP = "A number or dice, and a type. Start with + to heal"
_CONDITION_HELP = "A condition that comes with the hit: Prone, or Bleeding 3"
_TAGS_HELP = "To search by, with commas between"
_ROLLS_OWN_LABEL = "The player rolls their own dice: ask me for the total"


class Attack(Value):
    """One attack of a statblock. A ruleset may subclass this to add fields, such as a bonus to hit."""

    name: Annotated[Name, FormField("Name", width=2)]
    damage: Annotated[FormulaText, FormField("Damage", _DAMAGE_HELP, "2d6+3 fire", width=2, is_damage=True)]
    condition: Annotated[Label, FormField("Inflicts", _CONDITION_HELP, "nothing", suggest="conditions")] = ""

    @model_validator(mode="before")
    @classmethod
    def _damage_is_optional_with_a_condition(cls, data: Any) -> Any:
        condition = data.get("condition") if isinstance(data, dict) else None
        return {"damage": "0"} | data if isinstance(condition, str) and condition.strip() else data

    @property
    def formula(self) -> str:
        """Everything that is rolled for the attack. A ruleset's subclass may add dice to the damage."""
        return self.damage

    @property
    def is_harmless(self) -> bool:
        return self.formula == "0"

    @property
    def heals(self) -> bool:
        return self.damage.startswith("+")


class Trait(Value):
    name: Annotated[Name, FormField("Name", width=2)]
    text: Annotated[Notes, FormField("What it does", width=5, lines=2)] = ""


def _refuse_commas(tag: str) -> str:
    if "," in tag:
        raise ValueError("cannot hold a comma")
    return tag


Tags = Annotated[tuple[Annotated[Name, AfterValidator(_refuse_commas)], ...], Field(max_length=MAX_TAGS)]


class Profile(Value):
    """Who a combatant is. Each ruleset subclasses this, narrowing `stats` and `attacks` to its own models."""

    ruleset: str  # an id
    name: Annotated[Name, FormField("Name", width=3)]
    side: Annotated[Side, FormField("Side", choices=("Enemy", "Party", "Ally"), width=1)] = Side.ENEMY
    role: Annotated[Label, FormField("Role", "A word or two, shown under the name", "Boss, medic…", width=2)] = ""
    stats: Any
    initiative_bonus: Annotated[Signed, FormField("Init. bonus", "Added when the app rolls initiative", "0")] = 0
    tags: Annotated[Tags, FormField("Tags", _TAGS_HELP, "undead, chapter 2", width=3, after_lists=True)] = ()
    attacks: tuple[Any, ...] = ()
    traits: Annotated[tuple[Trait, ...], Field(max_length=MAX_LIST_LENGTH), FormField("Traits", row_name="trait")] = ()
    rolls_own: Annotated[bool, FormField(_ROLLS_OWN_LABEL, only_if=("side", "party"), after_lists=True)] = True
    notes: Annotated[Notes, FormField("Notes", lines=3)] = ""
    portrait: str = ""  # the hash of a picture in the campaign's file

    @property
    def player_rolls_dice(self) -> bool:
        return self.side.is_party and self.rolls_own

    @property
    def role_or_side(self) -> str:
        return self.role or self.side.capitalize()

    def with_name(self, name: str) -> "Profile":
        return self.model_copy(update={"name": name})
