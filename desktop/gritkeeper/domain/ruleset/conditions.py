"""Conditions, such as Prone or Burning: their definitions, their durations, and their instances on a combatant."""

from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from gritkeeper.domain.damage.hit import DamagePart, DamageType
from gritkeeper.domain.damage.notation import average_amount, parse_formula, without_types
from gritkeeper.domain.effects.effect import NO_EFFECT, Effect
from gritkeeper.domain.effects.modifiers import EffectError
from gritkeeper.domain.effects.text import MODIFIERS_EXAMPLE, Details, parse_details
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.domain.ruleset.granted_ability import DamageModifier, modifier_from_json
from gritkeeper.domain.values import (
    Flag,
    FormField,
    Label,
    Name,
    NonNegative,
    Positive,
    Value,
    copy_with,
    is_none,
    omitted_while,
    stored_as,
)

_NEEDS = ("Nothing", "An amount", "A tag")
_TICK_HELP = "The damage that it deals, again and again"
_TYPE_HELP = "With a type and no tick, it ticks if given an amount"
_EFFECT_HELP = f"Such as {MODIFIERS_EXAMPLE}, 1d6 fire each turn, heals 2 each turn, or save ends"
_ACTION_HELP = "In a forecast, whoever has it spends an action on that, if its tick is worth one"
_RULE_HELP = "The game's own condition whose effects it has. A new name keeps this."


class Duration(Value):
    """How long a condition lasts. With neither turns nor rounds, it lasts until it is cleared."""

    turns: Positive | None = None
    rounds: NonNegative | None = None  # 0 lasts to the end of the present round
    anchor: int | None = None  # the turn slot whose turns are counted; by default, the affected combatant's
    at_start: bool = False  # it ends at the start of the last counted turn, and not at that turn's end

    @model_validator(mode="after")
    def _turns_or_rounds(self) -> Self:
        if self.turns is not None and self.rounds is not None:
            raise ValueError("takes turns or rounds, not both")
        return self

    @classmethod
    def of(cls, details: Details) -> Self | None:
        """Return the duration that a condition's details give, if they give one."""
        is_given = details.turns is not None or details.rounds is not None
        return cls(turns=details.turns, rounds=details.rounds) if is_given else None


class ConditionKind(Value):
    """The definition of a condition in a campaign's catalogue, which the GM can edit."""

    name: Annotated[Name, FormField("Name", width=4)]
    turns: Annotated[Positive | None, FormField("Lasts, in turns", placeholder="until cleared", width=2)] = None
    effect: Annotated[Label, FormField("Reminder", "What it does, shown in the inspector", width=6)] = ""
    ends: Annotated[Label, FormField("Ends with", "What clears it", width=4)] = ""
    remedy: Annotated[Label, FormField("Button to end it", "Shown beside it in the inspector", "none", width=2)] = ""
    tick: Annotated[NonNegative | None, FormField("Tick", _TICK_HELP, "none", width=2)] = None
    type: Annotated[DamageType | None, FormField("Of type", _TYPE_HELP, "untyped", suggest="damage types")] = None
    needs: Annotated[Literal["nothing", "amount", "tag"], FormField("Asks for", choices=_NEEDS, width=2)] = "nothing"
    stacks: Annotated[Flag, FormField("It stacks: applying it again adds another")] = False
    ends_on_rest: Annotated[Flag, FormField("A rest ends it", "In a game that has rests")] = False
    action_ends: Annotated[Flag, FormField("An action ends it", _ACTION_HELP)] = omitted_while(False)
    shown: Annotated[Flag, FormField("Players see it")] = True
    rule: Annotated[Label, FormField("Counts as", _RULE_HELP, "its name", after_lists=True)] = ""
    details: Annotated[str, FormField("Effect", _EFFECT_HELP, "none", width=6)] = omitted_while("")

    @property
    def default_effect(self) -> Effect:
        return parse_details(self.details).effect

    @field_validator("details")
    @classmethod
    def _details_can_be_read(cls, text: str) -> str:
        try:
            details = parse_details(text)
        except EffectError as error:
            raise ValueError(f"cannot be read. {error}") from None
        if details != Details(effect=details.effect):
            raise ValueError("cannot say how long it lasts or who sees it: those have their own fields")
        return text

    def missing_input(self, amount: int | None, tag: str | None) -> str:
        """Return "amount" or "tag" if the condition needs that input and was not given it. Otherwise return ""."""
        tick_is_optional = self.tick is None and self.type is not None  # it is still of use as a reminder
        if self.needs == "amount" and amount is None and not tick_is_optional:
            return "amount"
        return "tag" if self.needs == "tag" and tag is None else ""

    def make_condition(self, amount: int | None) -> "Condition":
        ticks = self.tick is not None or bool(self.type and amount)
        tick = DamagePart(amount=self.tick or 0, type=self.type) if ticks else None
        return Condition(name=self.name, tick=tick, rule=self.rule).with_amount(amount)


class Condition(Value):
    """A condition that one combatant has now. A buff or a curse is a condition with an effect."""

    name: str
    tick: DamagePart | None = None  # the damage that it deals each turn or round
    amount: int | None = None  # the strength of a condition that does not tick
    tag: DamageType | None = None  # the "blunt" of "Weakened blunt"
    granted_json: Annotated[str, stored_as("payload")] = ""  # read it through `granted`
    source: str = ""  # the name of the combatant that caused it
    by: int | None = None  # that combatant's id
    turns_left: int | None = None  # how many more of the anchor's turns will start before it ends
    anchor: int | None = None  # the turn slot whose turns are counted
    at_start: bool = False  # it ends at the start of the last counted turn, and not at that turn's end
    last_round: int | None = None  # it ends when this round does
    rule: str = Field("", exclude_if=not_)  # the id of the game's own condition, if the GM has renamed it
    shown: bool | None = Field(None, exclude_if=is_none)  # whether players see it; if None, the catalogue decides
    effect: Effect = omitted_while(NO_EFFECT)  # if its damage is dice, `tick` holds their average
    sustainer: int | None = omitted_while(None)  # the combatant on whom a sustained effect depends
    times_temp: bool = omitted_while(False)  # it stands for temporary health, which ends when this does

    @classmethod
    def granting(cls, ability: DamageModifier) -> Self:
        return cls(name=ability.name, granted_json=ability.model_dump_json())

    @property
    def granted(self) -> DamageModifier | None:
        """The ability that a ruleset's own action has granted, if that is what this is."""
        return modifier_from_json(self.granted_json) if self.granted_json else None

    @property
    def is_timed(self) -> bool:
        """Whether it ends by itself, at the latest with the fight."""
        return self.turns_left is not None or self.last_round is not None or self.effect.sustained is not None

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a condition to the game too, and not a granted ability or the duration of temporary health."""
        return not (self.granted_json or self.times_temp)

    def is_named(self, name: str) -> bool:
        """Return whether this is the catalogue's condition of that name."""
        return self.is_ordinary and self.name.lower() == name.lower()

    @property
    def rule_id(self) -> str | None:
        """The lower-case id of the game's own condition whose effects it has, whatever the GM calls it."""
        return (self.rule or self.name).lower() if self.is_ordinary else None

    def counts_as(self, id_: str) -> bool:
        """Return whether it has the effects of the game's own condition with this id."""
        return self.rule_id == id_.lower()

    def with_duration(self, duration: Duration, who: int, round_: int) -> "Condition":
        by_turns = duration.turns is not None
        anchor = (duration.anchor or who) if by_turns else None
        last_round = None if duration.rounds is None else round_ + duration.rounds
        fields = {"turns_left": duration.turns, "anchor": anchor, "last_round": last_round}
        return self.model_copy(update=fields | {"at_start": duration.at_start and by_turns})

    def with_amount(self, amount: int | None) -> "Condition":
        if amount is None or not self.is_ordinary:
            return self
        if self.tick:
            tick = DamagePart(amount=amount, type=self.tick.type)
            return copy_with(self, tick=tick, effect=copy_with(self.effect, damage=None))
        return self.model_copy(update={"amount": amount})

    def with_effect(self, effect: Effect) -> "Condition":
        """Return the condition with the effect. Damage with no type takes the type of the tick that it replaces."""
        tick = self.tick
        if effect.damage:
            [part] = parse_formula(effect.damage)
            tick = part.as_part(average_amount(part))
            if self.tick and not tick.type:
                tick = copy_with(tick, type=self.tick.type)
            effect = copy_with(effect, damage=without_types(effect.damage) if part.has_dice else None)
        return copy_with(self, tick=tick, effect=effect)

    def without_ids(self) -> "Condition":
        """Return a copy that refers to no combatant of a fight, as a statblock keeps it."""
        return self.model_copy(update={"by": None, "anchor": None, "sustainer": None})

    @property
    def caption(self) -> str:
        amount = (self.effect.damage or self.tick.amount) if self.tick else self.amount
        return " ".join(str(word) for word in (self.name, amount, self.tag) if word is not None)

    def time_left(self, round_: int) -> str:
        if self.turns_left is not None:
            return pluralize(self.turns_left, "turn") if self.turns_left else "this turn"
        if self.last_round is not None:
            return pluralize(self.last_round - round_, "round") if self.last_round > round_ else "this round"
        return ""

    def chip_text(self, round_: int) -> str:
        return join_nonempty(" · ", self.caption, self.time_left(round_))
