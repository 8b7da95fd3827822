"""The stats and the pools that every game has, besides its own: phases, items, temporary health and what is spent."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from gritkeeper.domain.effects.modifiers import (
    DAMAGE_DEALT,
    ActiveModifier,
    EffectError,
    Modifier,
    Modifiers,
    StatModifier,
    describe_modifiers,
    with_stat_id,
)
from gritkeeper.domain.effects.text import MAX_TEXT_LENGTH, MODIFIERS_EXAMPLE, parse_modifiers
from gritkeeper.domain.values import (
    FormField,
    Label,
    Name,
    Percent,
    Value,
    copy_with,
    form_field_of,
    omitted_while,
    unwrap_type,
)

MAX_PHASES, MAX_ITEMS = 20, 50
STORED = object()  # as the context of a validation, it allows a modifier to a stat that the game has since lost
PHASES_CONSTRAINT = Field(max_length=MAX_PHASES)


def modifiers_as_text(given: object) -> object:
    """Turn modifiers that JSON gives as `{"dr": 2}` into the text that a GM would write."""
    if isinstance(given, dict) and all(type(amount) is int for amount in given.values()):
        heals = ("heal", "heals")  # a game may have such a stat, but "heal +2" is healing
        return ", ".join(f"{n:+} {stat}" if stat.lower() in heals else f"{stat} {n:+}" for stat, n in given.items())
    return given


ModifiersText = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), BeforeValidator(modifiers_as_text)]
_MODIFIERS = FormField("Modifiers", f"Such as {MODIFIERS_EXAMPLE}", "none", width=3)


class Phase(Value):
    """A stage that a boss enters once its health falls below a percentage. What it brings lasts for the fight."""

    name: Annotated[Label, FormField("Name", "The players see it", "none", width=2)] = omitted_while("")
    below_percent: Annotated[Percent, FormField("Below % of health", width=1)]
    modifiers: Annotated[ModifiersText, _MODIFIERS] = omitted_while("")


class Item(Value):
    """Something that can be unequipped or given away, with its modifiers and the abilities that name it."""

    name: Annotated[Name, FormField("Name", "An attack or a trait belongs to the item that it names", width=2)]
    modifiers: Annotated[ModifiersText, _MODIFIERS] = omitted_while("")


class BaseStats(Value):
    """The base class of a ruleset's stats. Each of a subclass's whole-number fields can be modified."""

    other_modifiable: ClassVar[Mapping[str, str]] = {}  # the labels, by id, of what else the rules read modifiers to
    former_labels: ClassVar[Mapping[str, str]] = {}  # the ids of stats that have been renamed, by their old labels
    resists_by_percent: ClassVar[bool] = False
    has_type_wildcards: ClassVar[bool] = False  # it can resist "all", or "nonmagical-slashing"

    phases: Annotated[tuple[Phase, ...], PHASES_CONSTRAINT, FormField("Phases", row_name="phase", advanced=True)] = (
        omitted_while(())
    )
    items: Annotated[
        tuple[Item, ...], Field(max_length=MAX_ITEMS), FormField("Items", row_name="item", advanced=True, is_gear=True)
    ] = omitted_while(())

    @field_validator("phases", "items")
    @classmethod
    def _modifiers_fit_the_game(cls, rows: tuple[Any, ...], info: ValidationInfo) -> tuple[Any, ...]:
        names = [row.name.lower() for row in rows if row.name]
        if len(set(names)) < len(names):
            raise ValueError("has a name twice")
        for number, row in enumerate(() if info.context is STORED else rows, 1):
            try:
                modifiers_in(cls, row.modifiers)
            except EffectError as error:
                raise ValueError(f"has a mistake in {row.name or f'row {number}'}: {error}") from None
        return rows

    @property
    def ordered_phases(self) -> list[Any]:
        """The phases in the order that falling health reaches them. Of two at one percentage, the first is last."""
        if len(self.phases) < 2:
            return list(self.phases)
        return sorted(self.phases, key=lambda phase: phase.below_percent)[::-1]

    @classmethod
    def modifier_labels(cls) -> dict[str, str]:
        """Return the label of everything that a modifier can change in this game, by id."""
        return _modifier_labels(cls)

    @classmethod
    def describe_modifiers(cls, text: str) -> str:
        """Return an item's or a phase's modifiers with the game's own names for its stats."""
        return describe_modifiers(usable_modifiers_in(cls, text), cls.modifier_labels())

    def standing_modifiers(self, phases_reached: int = 0, set_aside: tuple[str, ...] = ()) -> list[ActiveModifier]:
        """Return the modifiers of the items that are equipped, and of the phases that have been reached."""
        sources = [item for item in self.items if item.name.lower() not in set_aside]
        if phases_reached and any(phase.modifiers for phase in self.phases):
            sources += self.ordered_phases[:phases_reached]
        return [
            ActiveModifier(source.name or "Phase", modifier)
            for source in sources
            for modifier in usable_modifiers_in(type(self), source.modifiers)
        ]

    def with_modifiers(self, active: Iterable[ActiveModifier]) -> Self:
        """Return a copy in which each stat that holds a number has its modifiers added."""
        totals: dict[str, int] = {}
        for _, modifier in active:
            if isinstance(modifier, StatModifier) and isinstance(vars(self).get(modifier.stat), int):
                totals[modifier.stat] = totals.get(modifier.stat, getattr(self, modifier.stat)) + modifier.amount
        limited = {stat: max(lowest_value(type(self), stat), total) for stat, total in totals.items()}
        return copy_with(self, **limited) if limited else self

    @property
    def equipped(self) -> Self:
        """The stats with the modifiers of all the items. A combatant's pools start at these."""
        return self.with_modifiers(self.standing_modifiers()) if self.items else self


class BasePools(Value):
    """The base class of a ruleset's pools. A ruleset must keep these fields whenever it changes its own."""

    temp: int = omitted_while(0)  # temporary health
    phase: int = omitted_while(0)  # how many of its phases it has reached
    # The names in these three are in lower case. The pairs are sorted, and only those that have changed are listed.
    set_aside: tuple[str, ...] = omitted_while(())  # the items that are unequipped, and the abilities that are revoked
    uses_spent: tuple[tuple[str, int], ...] = omitted_while(())
    counters: tuple[tuple[str, int], ...] = omitted_while(())


@lru_cache(256)
def _modifier_labels(model: type[BaseStats]) -> dict[str, str]:
    fields = {name: field for name, field in model.model_fields.items() if unwrap_type(field.annotation) is int}
    labels = {name: form.label.rstrip(" %") for name, field in fields.items() if (form := form_field_of(field))}
    return {**labels, **model.other_modifiable, DAMAGE_DEALT: "damage"}


def fitted_modifier(model: type[BaseStats], modifier: Modifier) -> Modifier:
    """Return the modifier with the id of its stat. Raise EffectError if the game has no place for it."""
    if isinstance(modifier, StatModifier):
        labels = model.modifier_labels()
        try:
            return with_stat_id(modifier, labels)
        except EffectError:
            former = {label.casefold(): id_ for label, id_ in model.former_labels.items() if id_ in labels}
            if modifier.stat.casefold() not in former:
                raise
            return copy_with(modifier, stat=former[modifier.stat.casefold()])
    if modifier.percent is not None and not model.resists_by_percent:
        raise EffectError(f"This game halves or doubles damage, so leave out “{modifier.percent}%”.")
    return modifier


@lru_cache(256)
def modifiers_in(model: type[BaseStats], text: str) -> Modifiers:
    return tuple(fitted_modifier(model, modifier) for modifier in parse_modifiers(text))


@lru_cache(256)
def usable_modifiers_in(model: type[BaseStats], text: str) -> Modifiers:
    """Return the modifiers of a stored text, without any to a stat that the game has since lost."""
    usable = []
    for modifier in parse_modifiers(text):
        with suppress(EffectError):
            usable.append(fitted_modifier(model, modifier))
    return tuple(usable)


@lru_cache(256)
def lowest_value(model: type[BaseStats], stat: str) -> int:
    """Return the lowest value that the stat's field allows, or 0 for one that is no number, such as a list."""
    schema = model.model_json_schema()["properties"][stat]
    minimums = (choice["minimum"] for choice in schema.get("anyOf", [schema]) if "minimum" in choice)
    return int(next(minimums, 0))
