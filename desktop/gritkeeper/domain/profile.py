"""A combatant's profile: its name, side, stats and abilities. What a hit changes is in its pools instead."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationError, ValidationInfo, field_validator, model_validator

from gritkeeper.domain.abilities import Ability, AbilityCounter, Attack, Trait, hurts_its_user
from gritkeeper.domain.values import FormField, Label, Name, Notes, Signed, Value, omitted_while, unwrap_type


class Side(StrEnum):
    """Whom a combatant fights for. Test it with the properties below, and never assume that there are two sides."""

    ENEMY = "enemy"
    PARTY = "party"
    ALLY = "ally"
    HAZARD = "hazard"  # a lair or a trap: it has turns and attacks, but no health, and is nobody's opponent

    @property
    def is_hazard(self) -> bool:
        return self is Side.HAZARD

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
STATS_FORM_FIELD = FormField("Stats", unless=("side", "hazard"))
MAX_LIST_LENGTH, MAX_TAGS, MAX_COUNTERS, MAX_TURNS = 100, 30, 20, 6
Initiative = Signed | Literal["start", "end"]  # a number, or the start or the end of each round
_TURNS = FormField("Turns a round", "Only the first resets and ticks", "1", width=2, advanced=True)
_ACTS_AT = FormField("Always acts at", "A number, or start or end of the round", "its roll", width=2, advanced=True)
_COMPANION_OF = FormField("Companion of", "It acts on the turn of the one with this name", "nobody", advanced=True)
_COUNTERS = FormField("Counters", row_name="counter", advanced=True)
ATTACKS_CONSTRAINT = Field(max_length=MAX_LIST_LENGTH)
_TAGS_HELP = "To search by, with commas between"
_ROLLS_OWN_LABEL = "The player rolls their own dice: ask me for the total"


def _refuse_commas(tag: str) -> str:
    if "," in tag:
        raise ValueError("cannot hold a comma")
    return tag


Tags = Annotated[tuple[Annotated[Name, AfterValidator(_refuse_commas)], ...], Field(max_length=MAX_TAGS)]


def _named(name: str, rows: Sequence[Any]) -> list[Any]:
    return [row for row in rows if row.name.lower() == name.lower()]


def _wrong_names(
    ability: Ability, counters: Sequence[AbilityCounter], phases: Sequence[Any], attacks: Sequence[Any]
) -> Iterator[tuple[str, str]]:
    """Yield each field of the ability that names something that it cannot, with the reason."""
    for field, name, rows in (("counter", ability.counter, counters), ("phase", ability.phase, phases)):
        if name and not _named(name, rows):
            yield field, f"the statblock has no {field} named “{name}”"
    for name in getattr(ability, "then", ()):
        named = _named(name, attacks)
        if all(attack.is_limited for attack in named):
            yield "then", f"the statblock has no attack {'without limits ' if named else ''}named “{name}”"
        elif ability.trigger == "hit" and hurts_its_user(named[0].aim, named[0].damage):
            yield "then", f"“{name}” would hit it, and so the trigger would set itself off again"


class Profile(Value):
    """Who a combatant is. Each ruleset subclasses this, narrowing `stats` and `attacks` to its own models."""

    ruleset: str  # an id
    name: Annotated[Name, FormField("Name", width=3)]
    side: Annotated[Side, FormField("Side", choices=("Enemy", "Party", "Ally", "Hazard"), width=1)] = Side.ENEMY
    role: Annotated[Label, FormField("Role", "A word or two, shown under the name", "Boss, medic…", width=2)] = ""
    stats: Any
    initiative_bonus: Annotated[Signed, FormField("Init. bonus", "Added when the app rolls initiative", "0")] = 0
    tags: Annotated[Tags, FormField("Tags", _TAGS_HELP, "undead, chapter 2", width=3, after_lists=True)] = ()
    turns: Annotated[int, Field(strict=True, ge=1, le=MAX_TURNS), _TURNS] = omitted_while(1)
    acts_at: Annotated[Initiative | None, _ACTS_AT] = omitted_while(None)
    companion_of: Annotated[Label, _COMPANION_OF] = omitted_while("")
    counters: Annotated[tuple[AbilityCounter, ...], Field(max_length=MAX_COUNTERS), _COUNTERS] = omitted_while(())
    attacks: tuple[Any, ...] = ()
    traits: Annotated[tuple[Trait, ...], Field(max_length=MAX_LIST_LENGTH), FormField("Traits", row_name="trait")] = ()
    rolls_own: Annotated[bool, FormField(_ROLLS_OWN_LABEL, only_if=("side", "party"), after_lists=True)] = True
    notes: Annotated[Notes, FormField("Notes", lines=3)] = ""
    portrait: str = ""  # the hash of a picture in the campaign's file

    @model_validator(mode="before")
    @classmethod
    def _hazard_needs_no_stats(cls, data: Any) -> Any:
        """Give a hazard a 1 for each stat that the game requires. Nothing shows those, and no hit reaches them."""
        if not (isinstance(data, dict) and data.get("side") == Side.HAZARD and isinstance(data.get("stats", {}), dict)):
            return data
        fields = unwrap_type(cls.model_fields["stats"].annotation).model_fields
        required = {name: 1 for name, field in fields.items() if field.is_required()}
        return data | {"stats": required | data.get("stats", {})}

    @field_validator("acts_at", mode="before")
    @classmethod
    def _number_or_word(cls, given: object) -> object:
        word = given.lower() if isinstance(given, str) else given
        if not (word in (None, "start", "end") or type(word) is int):
            raise ValueError("must be a whole number, start or end")
        return word

    @field_validator("counters")
    @classmethod
    def _each_counter_once(cls, counters: tuple[AbilityCounter, ...]) -> tuple[AbilityCounter, ...]:
        if len({counter.name.lower() for counter in counters}) < len(counters):
            raise ValueError("has a name twice")
        return counters

    @field_validator("attacks", "traits")
    @classmethod
    def _names_exist(cls, abilities: tuple[Any, ...], info: ValidationInfo) -> tuple[Any, ...]:
        """Refuse an ability that names a counter, a phase or another attack that the statblock lacks."""
        if not {"stats", "counters"} <= info.data.keys():  # they have errors of their own
            return abilities
        errors: list[Any] = [
            {"type": "value_error", "loc": (index, field), "ctx": {"error": f"is wrong in {ability.name}: {reason}"}}
            for index, ability in enumerate(abilities)
            for field, reason in _wrong_names(ability, info.data["counters"], info.data["stats"].phases, abilities)
        ]
        if errors:  # unlike a ValueError, this can give the row and the field
            raise ValidationError.from_exception_data(cls.__name__, errors)
        return abilities

    @property
    def abilities(self) -> tuple[Ability, ...]:
        return (*self.attacks, *self.traits)

    def attack_sequence(self, attack: Attack) -> list[Attack]:
        """Return the attacks that one action with this attack makes, in order."""
        by_name = {other.name.lower(): other for other in reversed(self.attacks)}
        return [each for each in (attack, *(by_name[name.lower()] for name in attack.then)) for _ in range(each.times)]

    @property
    def is_boss(self) -> bool:
        return self.side.is_enemy and bool(self.stats.phases or self.turns > 1 or "boss" in self.role.lower().split())

    @property
    def player_rolls_dice(self) -> bool:
        return self.side.is_party and self.rolls_own

    @property
    def role_or_side(self) -> str:
        return self.role or self.side.capitalize()

    def with_name(self, name: str) -> "Profile":
        return self.model_copy(update={"name": name})
