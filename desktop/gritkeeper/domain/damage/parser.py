"""The grammar of a formula.

sum     = [half] product suffixes {[sign] product suffixes}
product = amount {(* | x | /) amount}, where one side of each is a plain number
amount  = number | dice | ( sum ) | average ( sum )
suffix  = a type or a tag | half | adv | damage | x 2 | ( average ) | [ words ]
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from gritkeeper.domain.damage import words
from gritkeeper.domain.damage.advice import misplaced, misworded, repeated
from gritkeeper.domain.damage.average import average_amount
from gritkeeper.domain.damage.formula import MAX_DICE, Formula, PartFormula, Term, bounds_of, format_formula
from gritkeeper.domain.damage.part_list import TOO_LARGE, PartList, format_scaled, scale_parts
from gritkeeper.domain.damage.token_cursor import TokenCursor
from gritkeeper.domain.damage.tokens import NotationError, Token, read_dice
from gritkeeper.domain.values import MAX_NUMBER

_SMALL_FACTORS = range(2, 5)  # beside a bracket, one of these may be a multiplier and not an average
_QUARTER = 4  # the largest divisor that a word gives
_OPERATORS = ("times", "divide")
_NEGATIVE = "An amount cannot be negative."

_Parts = list[PartFormula]


def parse_plain_text(text: str) -> Formula:
    try:
        return _Parser(text).formula()
    except NotationError as first_error:
        error = misworded(text) or first_error
    examples = [*error.examples, *filter(None, map(_plain_spelling, error.rewrites))]
    raise NotationError(error.cause, error.advice, *examples, word=error.word)


def _plain_spelling(text: str) -> str:
    """Return "" if the text cannot be read, or if it heals and has a damage type."""
    with suppress(NotationError):
        formula, heals = _Parser(text).formula(), text.startswith("+")
        if not heals or all(part.type in (None, words.TEMP_WORD) for part in formula):
            return "+" * heals + format_formula(formula)
    return ""


def _is_average(number: int, parts: _Parts) -> bool:
    return 0 <= number - sum(map(average_amount, parts)) <= len(parts)


def _plain_number(parts: _Parts) -> int | None:
    """Return the value of an amount that has no dice and no type."""
    return None if parts[0].type or parts[0].has_dice else bounds_of(parts[0].terms)[0]


class _Parser(TokenCursor):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._percent = 0
        self._heals = text.startswith("+")
        self._whole = PartList()

    def formula(self) -> Formula:
        parts = self._sum(self._whole)
        if self._peek().kind != "end":
            raise misplaced(self._text, self._peek(), self._whole)
        if any(part.terms and part.terms[0].sign < 0 for part in parts):
            raise NotationError(_NEGATIVE)
        if sum(dice.count for part in parts for dice in part.dice) > MAX_DICE:
            raise NotationError(f"Too many dice: {MAX_DICE:,} at most.")
        if not self._percent:
            return tuple(parts)
        if len(parts) > 1 or parts[0].type not in (None, words.TEMP_WORD):
            untyped = "+".join(filter(None, (*(part.amount_text for part in parts), f"{self._percent}%")))
            cause = "A percentage heals, and takes no damage type."
            raise NotationError(cause, "Leave it out", rewrites=[f"+{untyped}"], word="%")
        return (replace(parts[0], percent=self._percent),)

    def _sum(self, found: PartList) -> _Parts:
        scale = None
        if self._peek().kind == "word" and self._peek().word in words.SCALE_WORDS:  # half of 8d6
            skipped = 2 if self._peek(1).word == "of" else 1
            if self._peek(skipped).kind in ("number", "dice", "open"):
                scale = words.SCALE_WORDS[self._peek().word]
                self._at += skipped
        found.start = self._peek().end if self._peek().kind == "plus" else self._peek().start
        while not found.parts or self._peek().kind not in ("end", "close"):
            sign = self._sign(found)
            if self._peek().kind == "percent":
                self._read_percent(found, sign)
            else:
                self._add(found, sign, self._product(found, sign))
            self._suffixes(found)
        if scale:
            self._check_scalable()
            return scale_parts(found.finished(), *scale)
        return found.finished()

    def _add(self, found: PartList, sign: int, amount: _Parts) -> None:
        """After a type, `- 2` belongs to that type. So does `+ 2` if the type is in brackets: `2d6[fire]+2`."""
        if sign < 0 and len(amount) > 1:
            raise NotationError(_NEGATIVE)
        if found.parts and not found.is_open:
            own_type = amount[0].type or self._type_ahead()
            if sign < 0 and own_type not in (None, found.parts[-1].type):
                raise NotationError(_NEGATIVE)
            if sign < 0 or (found.takes_numbers and not own_type and not amount[0].has_dice):
                found.join(sign, amount[0])
                return
        found.add(sign, amount)

    def _sign(self, found: PartList) -> int:
        """Read the sign before an amount. After a word that ends a part, there need be none: `3 fire 2 cold`."""
        token = self._peek()
        if token.kind not in ("plus", "minus"):
            if found.parts and token.kind == "open":
                cause = "An amount in brackets may be another choice, or more damage."
                choices = self._rewrites_after_bracket(token)
                raise NotationError(cause, "Leave it out, or put + before it", rewrites=choices)
            if found.is_open and (token.kind in ("number", "dice") or (token.kind == "percent" and self._heals)):
                cause = f"“{token.text}” has no sign."
                raise NotationError(cause, "Put + or − before it", rewrites=self._rewrites(token.start, "+"))
            return 1
        self._take()
        if token.kind == "plus" and found.parts and (self._peek().kind == "minus" or self._is_comma_and(token)):
            token = self._take()
        if self._peek().kind in ("end", "close", "plus", "minus"):
            raise NotationError(f"A number must follow “{token.text}”.", word=token.word)
        if token.kind == "minus" and found is self._whole and not found.parts:
            raise NotationError(_NEGATIVE)
        return -1 if token.kind == "minus" else 1

    def _rewrites_after_bracket(self, opening: Token) -> list[str]:
        return self._rewrites(opening.start, "", f"+({format_formula(self._bracket())})")

    def _read_percent(self, found: PartList, sign: int) -> None:
        percent = int("".join(filter(str.isdecimal, self._take().text)))
        if not 1 <= percent + self._percent <= 100 or not percent:
            raise NotationError("A percentage is from 1% to 100%.")
        if not self._heals or sign < 0:
            cause = "A percentage only heals: for damage, type the points."
            advice = "To heal that much of the maximum health, start with +"
            raise NotationError(cause, advice, rewrites=[f"+{self._text}"], word="%")
        if found is not self._whole:
            raise NotationError("A percentage cannot be in brackets. Leave them out.", word="%")
        self._percent += percent
        found.add(1, [PartFormula(())])

    def _check_scalable(self) -> None:
        self._count_step()
        if self._percent:
            raise NotationError("A percentage cannot be multiplied or divided. Type the result.", word="%")

    def _product(self, found: PartList, sign: int) -> _Parts:
        start, parts = self._at, self._amount(found)
        while self._peek().kind in _OPERATORS:
            self._count_step()
            operator, number = self._peek(), _plain_number(parts)
            if number is not None and operator.kind == "times" and self._peek(1).kind in ("dice", "open"):
                parts = self._number_times_dice(number, found)
                continue
            is_lone_number = self._at == start + 1 and number is not None
            times, divisor = self._factor(parts)
            may_join = found.is_open or (found.parts and (sign < 0 or (found.takes_numbers and is_lone_number)))
            if may_join and self._is_precedence_unclear(operator, start, is_lone_number):
                raise self._unclear_precedence(found, sign, parts, (times, divisor))
            parts = scale_parts(parts, times, divisor)
        return parts

    def _number_times_dice(self, number: int, found: PartList) -> _Parts:
        operator, first = self._take(), self._peek()
        if number <= 0:
            raise NotationError("Dice can be multiplied only by a number above 0.")
        parts = self._amount(found)
        if first.kind == "dice" and operator.text != "*":
            rest: Formula = ()
            if found is self._whole and not found.parts and found.start <= self._heals:
                with suppress(NotationError):
                    rest = _Parser(self._text[first.start :]).formula()
            raise repeated(number, operator, rest, self._heals)
        return scale_parts(parts, number, 1)

    def _is_precedence_unclear(self, operator: Token, start: int, is_lone_number: bool) -> bool:
        """Return whether the GM may mean the whole sum, as with `2d6+3 x 2` and `2d6+3/2`."""
        is_set_apart = operator.follows_space and not self._tokens[start].follows_space
        return is_set_apart or (is_lone_number and operator.text != "*")

    def _unclear_precedence(self, found: PartList, sign: int, last: _Parts, factor: tuple[int, int]) -> NotationError:
        examples = []
        for is_whole in (True, False):
            trial = PartList()
            trial.add(1, found.parts[-1:])
            trial.join(sign, (last if is_whole else scale_parts(last, *factor))[0])
            scaled = scale_parts(trial.parts, *factor) if is_whole else trial.parts
            examples.append(format_formula([*found.parts[:-1], *scaled]))
        is_plain = len(last) == 1 and not last[0].type and all(part.type for part in found.parts[:-1])
        choices = self._rewrites(found.start, *examples) if is_plain else ()
        return NotationError("That may mean the whole sum, or only its last term.", "Show which", rewrites=choices)

    def _factor(self, parts: _Parts) -> tuple[int, int]:
        """Read an operator and its number. Return what they multiply by, and what they divide by."""
        operator, token = self._take(), self._peek()
        factor: Fraction | int | None = None
        if token.kind in ("number", "fraction") and not (token.text[-4:-3] == "," and token.text[-3:].isdecimal()):
            factor = Fraction(self._take().text.replace(",", "."))
        elif token.kind == "open":
            factor = _plain_number(self._bracket())
        if factor is None or factor <= 0:
            raise NotationError(f"A number above 0 must follow “{operator.text}”.", word=operator.word)
        ratio = Fraction(factor) if operator.kind == "times" else 1 / Fraction(factor)
        if max(ratio.numerator, ratio.denominator) > MAX_NUMBER:
            raise NotationError(TOO_LARGE)
        if 0 < bounds_of(parts[0].terms)[1] * ratio < 1 and (_plain_number(parts) or ratio.denominator > _QUARTER):
            written = f"{parts[0].amount_text}{operator.text}{token.text}"  # a fraction, or a critical range: 1d8/20
            raise NotationError(f"“{written}” is not a whole number, and rounds to 0.")
        return ratio.numerator, ratio.denominator

    def _amount(self, found: PartList) -> _Parts:
        token = self._peek()
        if token.kind == "open":
            return self._bracket()
        if token.kind == "dice":
            try:
                return [PartFormula((Term(1, read_dice(self._take().text)),))]
            except NotationError as error:
                choices = self._rewrites(token.start, *error.rewrites)
                raise NotationError(error.cause, error.advice, rewrites=choices) from None
        if token.kind != "number":
            raise misplaced(self._text, token, found)
        if (number := int(self._take().text)) > MAX_NUMBER:
            raise NotationError(TOO_LARGE)
        if self._peek().kind == "open" and self._peek(1).kind in ("dice", "number") and not self._is_bracketed_number():
            return self._dice_after_average(number, found)
        return [PartFormula((Term(1, number),))]

    def _dice_after_average(self, number: int, found: PartList) -> _Parts:
        """Read the `(2d6)` of `7 (2d6)`. Statblocks have misprints, so only a doubtful number must be the average."""
        start, opening = self._tokens[self._at - 1].start, self._peek()
        is_tight, parts = not opening.follows_space, self._bracket()
        is_doubtful = found.is_open or not parts[0].has_dice or (is_tight and number in _SMALL_FACTORS)
        if not is_doubtful or _is_average(number, parts):
            return parts
        inside = format_formula(parts)
        cause = f"{number} is not the average of {inside}."
        if found.is_open:  # 1d8+3 (1d10+3)
            other = format_formula([*found.parts[:-1], *parts])
            choices = [*self._rewrites(opening.start, ""), *self._rewrites(found.start, other)]
            raise NotationError(cause, "Write only the one that counts", rewrites=choices)
        choices = self._rewrites(start, f"({inside})", f"({inside})*{number}")
        raise NotationError(cause, "Leave it out, or multiply", rewrites=choices)

    def _bracket(self) -> _Parts:
        self._count_step()
        opening, parts = self._take(), self._sum(PartList())
        self._close(opening)
        return parts

    def _suffixes(self, found: PartList) -> None:
        while True:
            token, following = self._peek(), self._peek(1)
            if token.kind in ("word", "quoted"):
                self._word(found)
            elif token.kind in _OPERATORS:
                self._scale_after_word(found)
            elif token.text == "," and following.word in words.SCALE_WORDS and self._peek(2).kind != "dice":
                self._take()
            elif token.kind == "open" and following.kind in ("word", "quoted"):
                self._bracketed_words(found)
            elif self._is_bracketed_number() and found.parts[-1].has_dice:
                self._skip_average(found)
            else:
                return

    def _bracketed_words(self, found: PartList) -> None:
        opening, lacked_type = self._take(), found.parts[-1].type is None
        while self._peek().kind not in ("close", "end"):
            if self._peek().text == ",":
                self._take()
            elif self._peek().kind in ("word", "quoted"):
                self._word(found)
            else:
                raise NotationError(f"“{self._peek().text}” does not belong in those brackets, which hold the type.")
        self._close(opening)
        found.takes_numbers |= lacked_type and found.parts[-1].type is not None

    def _skip_average(self, found: PartList) -> None:
        opening, number = self._take(), int(self._take().text)
        self._close(opening)
        if number in _SMALL_FACTORS and not (_is_average(number, found.parts[-1:]) or _is_average(number, found.parts)):
            so_far = format_formula(found.finished())
            cause = f"{number} is not the average of {so_far}."
            choices = self._rewrites(found.start, so_far, format_scaled(found.finished(), number))
            raise NotationError(cause, "Leave it out, or multiply", rewrites=choices)

    def _scale_after_word(self, found: PartList) -> None:
        """Read the `x 2` of `2d6 fire x 2`."""
        self._check_scalable()
        factor = self._factor(found.finished())
        if found.scales_several:
            choices = scale_parts(found.parts, *factor), found.with_only_the_latest_scaled(*factor)
            rewrites = self._rewrites(found.start, *map(format_formula, choices))
            raise NotationError("That may mean every part, or only the last.", "Show which", rewrites=rewrites)
        found.scale(*factor)

    def _refuse_conditional(self, found: PartList) -> None:
        """Refuse the words after `half` in `8d6 fire, half on a save`, so that the advice has the whole amount."""
        following = self._peek(1) if self._peek().word in words.DAMAGE_WORDS else self._peek()
        if following.word in words.CONDITIONAL_WORDS | words.SAVE_WORDS:
            cause = "An amount cannot depend on a save, or on anything else."
            is_all = found is self._whole and all(token.kind in ("word", "end") for token in self._tokens[self._at :])
            full = [self._text[: found.start] + format_formula(found.finished())] if is_all else []
            raise NotationError(cause, "Write the full amount", rewrites=full, word=following.word)

    def _word(self, found: PartList) -> None:
        token = self._take()
        word = token.word
        if token.kind == "quoted" or not words.is_reserved(word):
            found.add_word(word.strip('"'))
        elif word in words.SCALE_WORDS:
            self._check_scalable()
            self._refuse_conditional(found)
            found.scale(*words.SCALE_WORDS[word])
        elif word in words.ADVANTAGE_WORDS:
            found.give_advantage(word, words.ADVANTAGE_WORDS[word])
        elif word in words.DAMAGE_WORDS:
            if self._heals:
                raise NotationError(f"An amount that starts with + heals. Leave out either the + or “{token.text}”.")
            found.is_open = found.is_open and self._peek().kind == "minus"
        elif word == "temporary":
            found.add_word(words.TEMP_WORD)
        elif not (word in words.UNIT_WORDS or (word in words.HEALING_WORDS and self._heals)):
            raise misplaced(self._text, token, found)
