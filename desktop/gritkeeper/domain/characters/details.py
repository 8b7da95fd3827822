"""A character's player, level and balances. Only the statblock has them, so no fight can write old ones back."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field, field_validator

from gritkeeper.domain.values import Label, Name, NonNegative, Refusal, Value, copy_with, omitted_while

MAX_BALANCES, MAX_AMOUNT = 20, 999_999_999
USUAL_BALANCES = ("XP", "Money")
_MINUS = "\N{MINUS SIGN}"
_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})"
_SUM = re.compile(rf"=?[-+{_MINUS}]?{_NUMBER}(?:[-+]{_NUMBER})*")


class Balance(Value):
    """A number that the GM names, such as XP or money. No rule reads it."""

    name: Name
    amount: Annotated[int, Field(strict=True, ge=-MAX_AMOUNT, le=MAX_AMOUNT)] = 0
    former_names: tuple[Name, ...] = omitted_while(())  # so that undoing a reward finds it after a rename

    def renamed(self, name: str) -> "Balance":
        former = tuple(each for each in dict.fromkeys((*self.former_names, self.name)) if each != name)
        return copy_with(self, name=name, former_names=former)

    def __str__(self) -> str:
        return f"{self.name} {format_amount(self.amount)}"


class CharacterDetails(Value):
    player: Label = omitted_while("")
    level: NonNegative | None = omitted_while(None)  # unused if the game has this stat; see `character_level.py`
    balances: Annotated[tuple[Balance, ...], Field(max_length=MAX_BALANCES)] = omitted_while(())

    @field_validator("balances")
    @classmethod
    def _each_once(cls, balances: tuple[Balance, ...]) -> tuple[Balance, ...]:
        if len(_by_name(balances)) < len(balances):
            raise ValueError("has a name twice")
        return balances

    @property
    def is_blank(self) -> bool:
        return not self.player and self.level is None and not self.balances

    def amount_of(self, name: str) -> int | None:
        """Return None if there is no such balance. Names are matched whatever their case."""
        balance = _by_name(self.balances).get(name.casefold())
        return balance.amount if balance else None

    def with_amount(self, name: str, amount: int) -> "CharacterDetails":
        """Return a copy with that balance set, or added. Raise Refusal if that would pass a limit."""
        if abs(amount) > MAX_AMOUNT:
            raise Refusal(f"{name} must stay between {format_amount(-MAX_AMOUNT)} and {MAX_AMOUNT:,}.")
        balances, key = _by_name(self.balances), name.casefold()
        balances[key] = copy_with(balances.get(key) or Balance(name=name), amount=amount)
        if len(balances) > MAX_BALANCES:
            raise Refusal(f"A character has {MAX_BALANCES} balances at most, so there is no room for {name}.")
        return copy_with(self, balances=tuple(balances.values()))

    def renamed(self, old: str, new: str) -> "CharacterDetails":
        if new.casefold() != old.casefold() and self.amount_of(new) is not None:
            raise Refusal(f"There is already a balance named {new}.", "name")
        balances = (each.renamed(new) if each.name.casefold() == old.casefold() else each for each in self.balances)
        return copy_with(self, balances=tuple(balances))

    def without(self, name: str) -> "CharacterDetails":
        return copy_with(self, balances=tuple(each for each in self.balances if each.name != name))

    def with_change(self, old: "CharacterDetails", new: "CharacterDetails") -> "CharacterDetails":
        """Return a copy with the change from `old` to `new`. An amount moves by the difference between them."""
        if self == old or old == new:
            return new if self == old else self
        for balance in self.balances:
            if old.amount_of(balance.name) is None and new.amount_of(balance.name) is None:
                former = (name for name in reversed(balance.former_names) if self.amount_of(name) is None)
                known = (name for name in former if (old.amount_of(name), new.amount_of(name)) != (None, None))
                if name := next(known, None):
                    old, new = old.renamed(name, balance.name), new.renamed(name, balance.name)
        own, before, after = _by_name(self.balances), _by_name(old.balances), _by_name(new.balances)
        balances = []
        for key in dict.fromkeys((*after, *own, *before)):
            amount = (self.amount_of(key) or 0) + (new.amount_of(key) or 0) - (old.amount_of(key) or 0)
            is_listed = key in own if (key in before) == (key in after) else key in after
            if amount or is_listed:
                balance = after.get(key) or own.get(key) or before[key]
                balances.append(copy_with(balance, amount=max(-MAX_AMOUNT, min(MAX_AMOUNT, amount))))
        return CharacterDetails(
            player=self.player if old.player == new.player else new.player,
            level=self.level if old.level == new.level else new.level,
            balances=tuple(balances[:MAX_BALANCES]),
        )


def _by_name(balances: Iterable[Balance]) -> dict[str, Balance]:
    return {balance.name.casefold(): balance for balance in balances}


def balance_names(party: Iterable[CharacterDetails]) -> list[str]:
    """Return the names to offer the GM: those that the party uses or, if it uses none, the usual ones."""
    in_use = _by_name(balance for details in party for balance in details.balances)
    return [balance.name for balance in in_use.values()] or list(USUAL_BALANCES)


def format_amount(amount: int) -> str:
    """Return "1,200". A debt has a true minus sign, which `typed_amount` does not take for a subtraction."""
    return f"{amount:,}".replace("-", _MINUS)


def typed_amount(text: str, current: int) -> int:
    """Return the amount after the GM has typed this. "+50" and "-20" change it. "300", "300+50" and "=-20" set it."""
    sum_ = "".join(text.split())
    if not _SUM.fullmatch(sum_):
        raise Refusal(f"“{text[:40]}” is not a whole number. Type one such as 300, or a change such as +50 or -20.")
    terms = re.findall(r"[-+]?[0-9]+", sum_.replace(",", "").replace(_MINUS, "-"))
    return sum(map(int, terms), current if sum_[0] in "+-" else 0)
