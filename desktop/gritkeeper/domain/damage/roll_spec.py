"""A roll that gives one number, such as a roll to hit, and the way that a game's definition writes it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gritkeeper.domain.damage.tokens import plain_text

MAX_ROLLED_DICE, MAX_DIE_SIDES = 20, 100

_DICE = re.compile(r"([0-9]{0,3}) ?[dw]([0-9]{1,4}|%)( ?!|e\2| exploding|)(?: ?(?:>=|≥) ?([0-9]{1,4}))?")
_EXAMPLES = "must be like 1d20, 2d6, d8! to explode, or 5d6>=5 to count successes"


class RollSpec(NamedTuple):
    """Its result is the sum of the dice, or else a count of successes, with the bonus added."""

    dice: int
    sides: int
    bonus: int = 0
    success_on: int | None = None  # if this is set, the result is how many faces show it or more
    keep: int = 0  # with 1, only the highest die counts, and with -1 only the lowest
    explodes: bool = False  # a die that shows its top face is rolled again, and both faces count
    wild: "RollSpec | None" = None  # other dice, with no bonus, whose result counts instead if it is higher

    def __str__(self) -> str:
        """Return the dice that a player picks up, which does not say what counts as a success."""
        return self._text(has_goal=False)

    @property
    def notation(self) -> str:
        """The whole roll. `parse_roll` reads it back, unless it has a bonus or keeps one die."""
        return self._text(has_goal=True)

    @property
    def short_notation(self) -> str:
        """The same, with d20 for 1d20."""
        return re.sub(r"\b1d", "d", self.notation)

    def _text(self, has_goal: bool) -> str:
        text = f"{self.dice}d{self.sides}{'!' * self.explodes}{('', 'kh1', 'kl1')[self.keep]}"
        text += f">={self.success_on}" if has_goal and self.success_on else ""
        text += f" or {self.wild._text(has_goal)}" if self.wild else ""
        separator = ", " if self.wild or ">=" in text else ""
        return f"{text}{separator}{self.bonus:+}" if self.bonus else text

    @property
    def parts(self) -> tuple["RollSpec", ...]:
        return (self, self.wild) if self.wild else (self,)

    @property
    def lowest(self) -> int:
        """The least that the dice can give, without the bonus."""
        return max(0 if part.success_on else 1 if part.keep else part.dice for part in self.parts)

    @property
    def highest(self) -> int | None:
        """The most that the dice can give, without the bonus. It is None if they explode."""
        if any(part.explodes for part in self.parts):
            return None
        return max((1 if part.keep else part.dice) * (1 if part.success_on else part.sides) for part in self.parts)

    def can_show(self, natural: int) -> bool:
        return self.lowest <= natural and (self.highest is None or natural <= self.highest)

    def rolls_again(self, face: int) -> bool:
        return self.explodes and face == self.sides

    def split_faces(self, faces: Sequence[int]) -> list[list[list[int]]]:
        """Return the faces of each die of each part. They are given in the order that they were rolled."""
        left = iter(faces)
        return [[part._faces_of_one_die(left) for _ in range(part.dice)] for part in self.parts]

    def _faces_of_one_die(self, left: Iterator[int]) -> list[int]:
        faces = []
        for face in left:
            faces.append(face)
            if not self.rolls_again(face):
                break
        return faces

    def value_of_die(self, faces: Sequence[int]) -> int:
        return sum(faces) if self.success_on is None else sum(face >= self.success_on for face in faces)

    def result(self, faces: Sequence[int]) -> int:
        totals = []
        for part, dice in zip(self.parts, self.split_faces(faces), strict=True):
            values = list(map(part.value_of_die, dice))
            totals.append(max(values) if part.keep > 0 else min(values) if part.keep else sum(values))
        return max(totals) + self.bonus


@lru_cache(512)
def parse_roll(text: str) -> RollSpec:
    """Read `2d6`, `2W6`, `d8!`, `5d6>=5` or `d8! or d6!`. The message of a ValueError follows the name of a field."""
    first, *others = map(_parse_dice, plain_text(text).lower().split(" or ", 1))
    return first._replace(wild=others[0]) if others else first


def _parse_dice(text: str) -> RollSpec:
    if not (match := _DICE.fullmatch(text)):
        raise ValueError(_EXAMPLES)
    count, sides = int(match[1] or 1), 100 if match[2] == "%" else int(match[2])
    if not (1 <= count <= MAX_ROLLED_DICE and 2 <= sides <= MAX_DIE_SIDES):
        raise ValueError(f"must be like 1d20 or 2d6, with 1 to {MAX_ROLLED_DICE} dice of 2 to {MAX_DIE_SIDES} sides")
    if match[4] and not 2 <= int(match[4]) <= MAX_DIE_SIDES:
        raise ValueError(f"must count successes on a number from 2 to {MAX_DIE_SIDES}")
    return RollSpec(count, sides, success_on=int(match[4]) if match[4] else None, explodes=bool(match[3]))
