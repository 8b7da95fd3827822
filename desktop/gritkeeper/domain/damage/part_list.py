"""Collects the parts of a formula as it is read, and applies the words that change them, such as `half` and `adv`."""

from collections.abc import Sequence
from dataclasses import replace

from gritkeeper.domain.damage.formula import Dice, PartFormula, Scaled, Term, bounds_of, dice_in, format_formula
from gritkeeper.domain.damage.hit import MAX_PART_TAGS
from gritkeeper.domain.damage.tokens import NotationError
from gritkeeper.domain.values import MAX_NUMBER

TOO_LARGE = f"That number is too large: {MAX_NUMBER:,} at most."
_MAX_TYPE_LENGTH = 40


def scale_terms(terms: Sequence[Term], times: int, divisor: int) -> tuple[Term, ...]:
    """Return terms for the sum × `times` ÷ `divisor`, rounded down. A sum with no dice is worked out at once."""
    if times == divisor:
        return tuple(terms)
    match terms:
        case [Term(1, Scaled(divisor=1) as inner)]:  # nothing is rounded in between, so the two are one
            return scale_terms(inner.terms, inner.times * times, divisor)
    scaled = Scaled(tuple(terms), times, divisor)
    lowest, highest = map(scaled.apply, bounds_of(terms))
    if max(highest, -lowest) > MAX_NUMBER:
        raise NotationError(TOO_LARGE)
    if any(dice_in(terms)):
        return (Term(1, scaled),)
    return (Term(-1 if highest < 0 else 1, abs(highest)),)


def scale_parts(parts: Sequence[PartFormula], times: int, divisor: int) -> list[PartFormula]:
    return [replace(part, terms=scale_terms(part.terms, times, divisor)) for part in parts]


def format_scaled(parts: Sequence[PartFormula], times: int, divisor: int = 1) -> str:
    return format_formula(scale_parts(parts, times, divisor))


class PartList:
    """The parts of a whole formula, or of what is between two brackets."""

    def __init__(self, start: int = 0) -> None:
        self.start = start  # where its first amount is in the text
        self.takes_numbers = False  # the last part's type is in brackets, so a number with no type joins that part
        self.parts: list[PartFormula] = []
        self.is_open = False  # the next amount joins the last part, since no word has ended it
        self._latest = 0  # the index of the first part of the latest amount; one in brackets may have several
        self._scale_from = (0, 0)  # the indexes of the first part and term that `scale` applies to
        self._is_scaled = False

    def add(self, sign: int, amount: Sequence[PartFormula]) -> None:
        first, *others = amount
        earlier = self.parts.pop().terms if self.is_open else ()
        self._latest = len(self.parts)
        if self._is_scaled:
            self._scale_from, self._is_scaled = (self._latest, len(earlier)), False
        if earlier or sign < 0:
            terms = first.terms if sign > 0 else tuple(Term(-term.sign, term.value) for term in first.terms)
            first = PartFormula(earlier + terms, first.type, first.tags)
        self.parts += (first, *others)
        self.is_open, self.takes_numbers = self.parts[-1].type is None, False

    def join(self, sign: int, amount: PartFormula) -> None:
        """Add an amount with no type to the last part, even if a type has ended it."""
        last, takes_numbers, self.is_open = self.parts[-1], self.takes_numbers, True
        self.add(sign, [replace(last, terms=amount.terms)])
        self.takes_numbers = takes_numbers

    def add_word(self, word: str) -> None:
        """Give the latest amount this type, or this tag if it has a type."""
        if len(word) > _MAX_TYPE_LENGTH:
            raise NotationError(f"That damage type is too long: {_MAX_TYPE_LENGTH} letters at most.")
        for index in range(self._latest, len(self.parts)):
            part = self.parts[index]
            if part.type is None:
                self.parts[index] = PartFormula(part.terms, word)
            elif word not in part.type_and_tags:
                if len(part.tags) == MAX_PART_TAGS:
                    raise NotationError(f"Too many words after one amount: a type and {MAX_PART_TAGS} tags at most.")
                self.parts[index] = replace(part, tags=(*part.tags, word))
        self.is_open = False

    @property
    def scales_several(self) -> bool:
        """Whether `scale` would apply to more parts than those of the latest amount."""
        return self._scale_from[0] < self._latest

    def scale(self, times: int, divisor: int) -> None:
        """Multiply and divide each part, back to the amount that was last scaled in this way."""
        first, start = self._scale_from
        for index in range(first, len(self.parts)):
            terms = self.parts[index].terms
            self.parts[index] = replace(
                self.parts[index], terms=terms[:start] + scale_terms(terms[start:], times, divisor)
            )
            start = 0
        self._is_scaled = True

    def with_only_the_latest_scaled(self, times: int, divisor: int) -> list[PartFormula]:
        return [*self.parts[: self._latest], *scale_parts(self.parts[self._latest :], times, divisor)]

    def give_advantage(self, word: str, keep: int) -> None:
        """Roll the last part's d20 twice, or else its only die, and keep the higher (1) or the lower (-1)."""
        part, letters = self.parts[-1], "kh" if keep > 0 else "kl"
        all_dice = {index: term.value for index, term in enumerate(part.terms) if isinstance(term.value, Dice)}
        found = {index: dice for index, dice in all_dice.items() if dice.sides == 20} or all_dice
        if len(found) != 1:
            raise NotationError(f"“{word}” needs one die. Put it right after that die.")
        [(index, dice)] = found.items()
        if dice.keep and (dice.count, dice.keep) != (2, keep):
            raise NotationError(f"{dice} already says which dice are kept. Leave out “{word}”.")
        if dice.count > 1 and not dice.keep and (dice.count, dice.sides) != (2, 20):
            advice = f"For more dice, put {letters} after them, with how many to keep"
            raise NotationError(f"“{word}” rolls one die twice. {advice}.")
        term = Term(part.terms[index].sign, replace(dice, count=2, keep=keep))
        self.parts[-1] = replace(part, terms=(*part.terms[:index], term, *part.terms[index + 1 :]))

    def finished(self) -> list[PartFormula]:
        """Return the parts. Those with no type, as in `1d8 damage plus 1d6 fire`, become one, which comes last."""
        if all(part.type for part in self.parts[:-1]):
            return list(self.parts)
        untyped = tuple(term for part in self.parts if not part.type for term in part.terms)
        return [*(part for part in self.parts if part.type), PartFormula(untyped)]
