"""Conditions: the catalogue's kinds, their durations, and one as a combatant bears it."""

from typing import Self

from pydantic import model_validator

from gritkeeper.domain.hit import DamageType, Part
from gritkeeper.domain.values import Label, Name, Positive, Value, Whole


class Duration(Value):
    """With neither turns nor rounds, until cleared."""

    turns: Positive | None = None
    rounds: Whole | None = None
    anchor: int | None = None  # whose turns count; the bearer's, if none
    at_start: bool = False  # ends as the last turn starts

    @model_validator(mode="after")
    def _one_clock(self) -> Self:
        if self.turns is not None and self.rounds is not None:
            raise ValueError("takes turns or rounds, not both")
        return self


class ConditionKind(Value):
    name: Name
    ends: Label = ""  # what clears it, in words
    turns: Positive | None = None
    tick: Whole | None = None
    type: DamageType | None = None


class Condition(Value):
    name: str
    tick: Part | None = None
    amount: int | None = None  # of a condition that does not tick
    source: str = ""
    turns_left: int | None = None  # of the anchor's, still to begin
    anchor: int | None = None
    at_start: bool = False
    last_round: int | None = None

    def is_named(self, name: str) -> bool:
        return self.name.lower() == name.lower()

    def lasting(self, duration: Duration, bearer: int, round_: int) -> "Condition":
        by_turns = duration.turns is not None
        return self.model_copy(
            update={
                "turns_left": duration.turns,
                "anchor": (duration.anchor or bearer) if by_turns else None,
                "at_start": duration.at_start and by_turns,
                "last_round": None if duration.rounds is None else round_ + duration.rounds,
            }
        )

    def of_amount(self, amount: int | None) -> "Condition":
        if amount is None:
            return self
        if self.tick:
            return self.model_copy(update={"tick": Part(amount=amount, type=self.tick.type)})
        return self.model_copy(update={"amount": amount})

    @property
    def caption(self) -> str:
        amount = self.tick.amount if self.tick else self.amount
        return self.name if amount is None else f"{self.name} {amount}"

    def time_left(self, round_: int) -> str:
        if self.turns_left is not None:
            return counted(self.turns_left, "turn") if self.turns_left else "this turn"
        if self.last_round is not None:
            return counted(self.last_round - round_, "round") if self.last_round > round_ else "this round"
        return ""

    def chip(self, round_: int) -> str:
        return " · ".join(filter(None, (self.caption, self.time_left(round_))))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
