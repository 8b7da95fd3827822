"""Conditions: the catalogue's kinds, their durations, and one as a combatant bears it."""

from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gritkeeper.domain.damage.hit import DamageType, Part
from gritkeeper.domain.names import counted
from gritkeeper.domain.ruleset.modifiers import Modifier, modifier_from_json, modifier_to_json
from gritkeeper.domain.values import Flag, FormField, Label, Name, NonNegative, Positive, Value, is_none, stored_as


class Duration(Value):
    """With neither turns nor rounds, until cleared."""

    turns: Positive | None = None
    rounds: NonNegative | None = None
    anchor: int | None = None  # whose turns count; the bearer's, if none
    at_start: bool = False  # ends as the last turn starts

    @model_validator(mode="after")
    def _one_clock(self) -> Self:
        if self.turns is not None and self.rounds is not None:
            raise ValueError("takes turns or rounds, not both")
        return self


class ConditionKind(Value):
    name: Annotated[Name, FormField("Name", width=4)]
    turns: Annotated[Positive | None, FormField("Lasts, in turns", blank="until cleared", width=2)] = None
    effect: Annotated[Label, FormField("Reminder", "What it does, shown in the inspector", width=6)] = ""
    ends: Annotated[Label, FormField("Ends with", "What clears it", width=4)] = ""
    remedy: Annotated[Label, FormField("Button to end it", "Shown beside it in the inspector", "none", width=2)] = ""
    tick: Annotated[
        NonNegative | None, FormField("Tick", "The damage that it deals, again and again", "none", width=2)
    ] = None
    type: Annotated[
        DamageType | None,
        FormField("Of type", "With a type and no tick, it ticks if given an amount", "untyped", suggest="damage types"),
    ] = None
    needs: Annotated[
        Literal["nothing", "amount", "tag"], FormField("Asks for", choices=("Nothing", "An amount", "A tag"), width=2)
    ] = "nothing"
    stacks: Annotated[Flag, FormField("It stacks: applying it again adds another")] = False
    ends_on_rest: Annotated[Flag, FormField("A rest ends it", "In a game that has rests")] = False
    shown: Annotated[Flag, FormField("Players see it")] = True
    rule: Annotated[
        Label,
        FormField(
            "Counts as", "The game's own condition whose effects it has. A new name keeps this.", "its name", late=True
        ),
    ] = ""

    def missing_input(self, amount: int | None, tag: str | None) -> str:
        """Its amount or its tag, if it would do nothing without one. One that only may tick is a reminder too."""
        may_tick = self.tick is None and self.type is not None
        if self.needs == "amount" and amount is None and not may_tick:
            return "amount"
        return "tag" if self.needs == "tag" and tag is None else ""

    def instance(self, amount: int | None) -> "Condition":
        ticks = self.tick is not None or bool(self.type and amount)
        tick = Part(amount=self.tick or 0, type=self.type) if ticks else None
        return Condition(name=self.name, tick=tick, rule=self.rule).with_amount(amount)


class Condition(Value):
    name: str
    tick: Part | None = None
    amount: int | None = None  # of a condition that does not tick
    tag: DamageType | None = None
    modifier_json: Annotated[str, stored_as("payload")] = ""  # read it through `modifier`
    source: str = ""
    by: int | None = None
    turns_left: int | None = None  # of the anchor's, still to begin
    anchor: int | None = None
    at_start: bool = False
    last_round: int | None = None
    rule: str = Field("", exclude_if=not_)  # the id of the game's own condition, if the GM has renamed it
    shown: bool | None = Field(None, exclude_if=is_none)  # to the players; None leaves that to the catalogue

    @classmethod
    def with_modifier(cls, name: str, modifier: Modifier) -> Self:
        return cls(name=name, modifier_json=modifier_to_json(modifier))

    @property
    def modifier(self) -> Modifier | None:
        return modifier_from_json(self.modifier_json) if self.modifier_json else None

    @property
    def is_timed(self) -> bool:
        return self.turns_left is not None or self.last_round is not None

    def is_named(self, name: str) -> bool:
        """A timed ability is no condition of that name."""
        return not self.modifier_json and self.name.lower() == name.lower()

    def counts_as(self, id_: str) -> bool:
        """Return whether it has the effects of the game's own condition with this id, whatever the GM calls it."""
        return not self.modifier_json and (self.rule or self.name).lower() == id_.lower()

    def with_duration(self, duration: Duration, bearer: int, round_: int) -> "Condition":
        by_turns = duration.turns is not None
        return self.model_copy(
            update={
                "turns_left": duration.turns,
                "anchor": (duration.anchor or bearer) if by_turns else None,
                "at_start": duration.at_start and by_turns,
                "last_round": None if duration.rounds is None else round_ + duration.rounds,
            }
        )

    def with_amount(self, amount: int | None) -> "Condition":
        if amount is None or self.modifier_json:
            return self
        if self.tick:
            return self.model_copy(update={"tick": Part(amount=amount, type=self.tick.type)})
        return self.model_copy(update={"amount": amount})

    @property
    def caption(self) -> str:
        amount = self.tick.amount if self.tick else self.amount
        return " ".join(str(word) for word in (self.name, amount, self.tag) if word is not None)

    def time_left(self, round_: int) -> str:
        if self.turns_left is not None:
            return counted(self.turns_left, "turn") if self.turns_left else "this turn"
        if self.last_round is not None:
            return counted(self.last_round - round_, "round") if self.last_round > round_ else "this round"
        return ""

    def chip(self, round_: int) -> str:
        return " · ".join(filter(None, (self.caption, self.time_left(round_))))
