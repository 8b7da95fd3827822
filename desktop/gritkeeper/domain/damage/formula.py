"""What a formula is once it has been read: parts, which are sums of numbers and dice. `str` writes each plainly."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.words import quoted_if_reserved

MAX_DICE = 1000
MAX_SIDES = 1000


@dataclass(frozen=True)
class Dice:
    """Each die is rerolled, then raised to its minimum, and then explodes. Last, some of the dice are kept."""

    count: int
    sides: int
    explode: bool = False  # a die that shows its top face is rolled again, and added
    keep: int = 0  # 2 keeps the two highest dice, -2 the two lowest, and 0 all of them
    reroll: frozenset[int] = frozenset()  # a die that shows one of these faces is rolled once more
    keeps_rerolling: bool = False  # it is rolled until it shows another face
    minimum: int = 0  # if it is set, a lower face counts as this
    is_fate: bool = False  # its three sides show −1, 0 and 1

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.is_fate else range(1, self.sides + 1)

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.count

    def ways_by_face(self) -> dict[int, int]:
        """Return how many equally likely ways one die has to end on each face, before it explodes."""
        ways: dict[int, int] = {}
        for face in self.faces:
            count = int(face not in self.reroll)
            if self.reroll and not self.keeps_rerolling:
                count = count * self.sides + len(self.reroll)
            if count:
                value = max(face, self.minimum or face)
                ways[value] = ways.get(value, 0) + count
        return ways

    def __str__(self) -> str:
        text = f"{self.count}d{'F' if self.is_fate else self.sides}"
        letters = "rr" if self.keeps_rerolling else "r"
        lowest_ones = next(face for face in range(1, self.sides + 2) if face not in self.reroll) - 1
        if lowest_ones:
            text += f"{letters}<={lowest_ones}" if lowest_ones > 1 else f"{letters}1"
        text += "".join(f"{letters}{face}" for face in sorted(self.reroll) if face > lowest_ones)
        text += f"min{self.minimum}" if self.minimum else ""
        text += "!" if self.explode else ""
        if self.keep:
            text += f"kh{self.keep}" if self.keep > 0 else f"kl{-self.keep}"
        return text


@dataclass(frozen=True)
class Scaled:
    """A sum with dice in it, which is multiplied, divided, and then rounded down: `(2d6+3)/2`."""

    terms: tuple["Term", ...]
    times: int = 1
    divisor: int = 1

    def apply(self, total: int) -> int:
        return total * self.times // self.divisor

    def __str__(self) -> str:
        first = self.terms[0]
        text = str(first.value) if len(self.terms) == 1 and first.sign > 0 else f"({format_terms(self.terms)})"
        text += f"*{self.times}" if self.times != 1 else ""
        return text + (f"/{self.divisor}" if self.divisor != 1 else "")


@dataclass(frozen=True)
class Term:
    sign: int  # 1 or -1
    value: int | Dice | Scaled


@dataclass(frozen=True)
class PartFormula:
    """The terms that add up to one part of a hit, with that part's type and tags: `2d6+3 fire`."""

    terms: tuple[Term, ...]
    type: str | None = None
    tags: tuple[str, ...] = ()
    percent: int = 0  # only healing has it: this much of the target's maximum health is added to the terms

    @property
    def type_and_tags(self) -> tuple[str, ...]:
        return (self.type, *self.tags) if self.type else self.tags

    def as_part(self, amount: int) -> DamagePart:
        return DamagePart(amount=amount, type=self.type, tags=self.tags)

    @property
    def dice(self) -> list[Dice]:
        return list(dice_in(self.terms))

    @property
    def has_dice(self) -> bool:
        return any(not isinstance(term.value, int) for term in self.terms)

    @property
    def amount_text(self) -> str:
        return "+".join(filter(None, (format_terms(self.terms), f"{self.percent}%" if self.percent else "")))

    def __str__(self) -> str:
        return " ".join((self.amount_text, *map(quoted_if_reserved, self.type_and_tags)))


Formula = tuple[PartFormula, ...]  # only the last part can be without a type


def dice_in(terms: Iterable[Term]) -> Iterator[Dice]:
    for term in terms:
        if isinstance(term.value, Dice):
            yield term.value
        elif isinstance(term.value, Scaled):
            yield from dice_in(term.value.terms)


def bounds_of(terms: Iterable[Term]) -> tuple[int, int]:
    """Return a number that the sum is never below, and one that only an explosion takes it above."""
    lowest = highest = 0
    for term in terms:
        if isinstance(value := term.value, Dice):
            low, high = value.kept * value.faces[0], value.kept * value.faces[-1]
        elif isinstance(value, Scaled):
            low, high = map(value.apply, bounds_of(value.terms))
        else:
            low = high = value
        lowest += low if term.sign > 0 else -high
        highest += high if term.sign > 0 else -low
    return lowest, highest


def format_terms(terms: Iterable[Term]) -> str:
    return "".join(f"{'+' if term.sign > 0 else '-'}{term.value}" for term in terms).removeprefix("+")


def format_formula(parts: Iterable[PartFormula]) -> str:
    return " + ".join(map(str, parts))
