"""Parses damage formulas as a GM writes them, such as `2d6+3 fire + 4`. The `dice` package rolls them.

This is the module to import. `tokens.py` and `parser.py` do the reading, and `formula.py` has what they make.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from gritkeeper.domain.damage.average import average_amount
from gritkeeper.domain.damage.formula import MAX_DICE, Dice, Formula, PartFormula, Term, bounds_of, format_formula
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.parser import parse_plain_text
from gritkeeper.domain.damage.tokens import NotationError, plain_text, tokenize, with_d_for_dice
from gritkeeper.domain.damage.words import HEALING_WORDS, RESERVED_WORDS, SCALE_WORDS, TEMP_WORD, is_reserved

__all__ = [
    "MAX_DICE",
    "RESERVED_WORDS",
    "TEMP_WORD",
    "Dice",
    "Formula",
    "NotationError",
    "PartFormula",
    "average_amount",
]

_MAX_FORMULA_LENGTH = 200
# `9 kinetic ap 2` or `9 kinetic (AP 2)`. "pierce" counts only at the end, since it may also be a damage type.
_PIERCE = re.compile(
    r"(?:[ ,]+|( ?\())(?:ap|pierce(?= ?\d+\)?\.?$)) ?(?P<amount>\d{1,6})(?(1)\))(?= |\.?$)", re.IGNORECASE
)
_DICE = re.compile(r"(?<![^\W\d])[dw][\d%]|\ddf\b", re.IGNORECASE)
_START_OF_AN_AMOUNT = re.compile(
    rf"[\W\d]|d?$|(?:floor|ceil) ?\(|(?:(?:{'|'.join(SCALE_WORDS)})(?: of)? )?(?:[\d(]|[dw][\d%])", re.IGNORECASE
)


@lru_cache(1024)
def parse_formula(text: str) -> Formula:
    """Read damage, or healing if the text starts with +. Only healing may have a percentage."""
    try:
        return _parse(text)
    except NotationError as error:
        # The examples are made from the GM's own text, so some of them may break a limit.
        examples = filter(_is_formula, (_in_place_of(text[:_MAX_FORMULA_LENGTH], each) for each in error.examples))
        raise NotationError(error.cause, error.advice, *dict.fromkeys(examples), word=error.word) from None


def _in_place_of(text: str, amounts: str) -> str:
    """Return the amounts with the text's pierce, and with its leading +, which says that it heals."""
    if plain_text(text).startswith("+") or amounts.startswith("+"):
        return f"+{amounts.removeprefix('+')}"
    return f"{amounts} ap {pierce}" if (pierce := pierce_of(text)) and not pierce_of(amounts) else amounts


def _parse(text: str) -> Formula:
    if len(text) - text.count('"') > _MAX_FORMULA_LENGTH or len(text) > 2 * _MAX_FORMULA_LENGTH:
        raise NotationError(f"That is too long: {_MAX_FORMULA_LENGTH} characters at most.")
    return parse_plain_text(_PIERCE.sub("", plain_text(text), count=1))


def _is_formula(text: str) -> bool:
    try:
        return bool(_parse(text))
    except NotationError:
        return False


def parse_healing(text: str) -> Formula:
    """Read an amount that is known to heal, so that it needs no +."""
    text = plain_text(text)
    return parse_formula(text if text.startswith("+") else f"+{text}")


def parse_points(text: str) -> Formula:
    """Read a formula in a place where nothing heals. It has no percentage, and no advice leads to one."""
    try:
        formula = parse_formula(text)
        heals = bool(formula[0].percent or HEALING_WORDS & set(text.lower().split()))
    except NotationError as error:
        heals = error.is_about_healing
        if not heals:
            raise
    if heals:
        raise NotationError("Percentages and healing do not belong here.", "Type a number or dice", "7", "2d6+3")
    return formula


def pierce_of(text: str) -> int:
    """Return how much less armor counts against the formula: 2 for `9 kinetic ap 2`."""
    match = _PIERCE.search(plain_text(text))
    return int(match["amount"]) if match else 0


def with_pierce(text: str, pierce: int) -> str:
    amounts = _PIERCE.sub("", plain_text(text), count=1).strip()
    return f"{amounts} ap {pierce}" if pierce else amounts


def gives_temp(text: str) -> bool:
    return parse_formula(text)[0].type == TEMP_WORD


def flat_bonus_of(text: str) -> int:
    """Return what the formula's first part adds to its dice: 3 for `2d6+3 fire + 4`, and 0 for `(2d6+3)*2`."""
    return sum(term.sign * term.value for term in parse_formula(text)[0].terms if isinstance(term.value, int))


def with_flat_bonus(text: str, bonus: int) -> str:
    """Return the formula with another flat bonus in its first part."""
    first, *others = parse_formula(text)
    terms = [term for term in first.terms if not isinstance(term.value, int)]
    if not terms:
        terms = [Term(1, max(0, bonus))]
    elif bonus or terms[0].sign < 0:  # a formula cannot start with a minus
        flat = Term(1 if bonus >= 0 else -1, abs(bonus))
        terms = [*terms, flat] if terms[0].sign > 0 else [flat, *terms] if bonus >= 0 else [Term(1, 0), *terms, flat]
    return _in_place_of(text, format_formula((replace(first, terms=tuple(terms)), *others)))


def hit_as_formula(hit: Hit) -> str:
    """Return the text that is read as this hit, though a part with no type comes last."""
    parts = (PartFormula((Term(1, part.amount),), part.type, part.tags) for part in hit)
    return format_formula(sorted(parts, key=lambda part: part.type is None)) or "0"


def types_and_tags_in(formula: Formula) -> tuple[str, ...]:
    """Return each damage type and tag of the formula once, in the order written. "temp" is neither."""
    return tuple(dict.fromkeys(word for part in formula for word in part.type_and_tags if word != TEMP_WORD))


def without_types(text: str) -> str:
    """Return only what is rolled, in plain notation: `2d6+3` for `10 (2W6 + 3) fire damage`."""
    amounts = "+".join(part.amount_text for part in parse_formula(text))
    if not re.search("1[dwkt]", plain_text(text), re.IGNORECASE):  # d6 stays d6
        amounts = re.sub(r"\b1d", "d", amounts)
    return f"+{amounts}" if text.startswith("+") else amounts


@lru_cache(256)
def as_addend(text: str) -> str:
    """Return the formula in a spelling that keeps its meaning beside another: `2d6+8d6 half` would halve both."""
    kinds = {"reserved" if each.kind == "word" and is_reserved(each.word) else each.kind for each in tokenize(text)}
    if kinds <= {"number", "dice", "plus", "minus", "word"}:
        return text
    return _in_place_of(text, format_formula(parse_formula(text)))


def starts_like_an_amount(text: str) -> bool:
    """Return whether the text is meant as an amount, though it may not be complete: `7`, `+3`, `d`, `half of 8d6`."""
    return bool(_START_OF_AN_AMOUNT.match(with_d_for_dice(plain_text(text))))


def has_dice_notation(text: str) -> bool:
    return bool(_DICE.search(with_d_for_dice(plain_text(text))))


def arithmetic_value(text: str) -> int | None:
    """Return the value of a text such as `(7+5)*2` or `15/2`, or None if it has more than numbers and signs."""
    text = plain_text(text)
    if re.fullmatch(r"[-+]? ?\d{1,30}( ?[-+] ?\d{1,30})*", text):
        return sum(int(term) for term in re.findall(r"[-+]?\d+", text.replace(" ", "")))
    is_part_of_whole = re.fullmatch(r"(\d+) ?/ ?\1", text)  # 12/12 is health that is full, and not 1
    if is_part_of_whole or not re.fullmatch(r"[-+*x×/÷()\d ]+", text, re.IGNORECASE):
        return None
    try:
        part = parse_formula(text)[0]
    except NotationError:
        return None
    return None if part.type else bounds_of(part.terms)[0]


def _validator(parse: Callable[[str], Formula]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            parse(text)
        except NotationError as error:
            raise ValueError(f"cannot be read. {error}") from None
        # Whether it heals is told by its first character.
        return text.strip() if text.isascii() or text[0] == "+" or plain_text(text)[0] != "+" else plain_text(text)

    return AfterValidator(validate)


FormulaText = Annotated[str, _validator(parse_points)]
HealingText = Annotated[str, _validator(parse_healing)]
DamageOrHealingText = Annotated[str, _validator(parse_formula)]
DamageOrPercentText = Annotated[str, _validator(lambda text: (parse_formula if "%" in text else parse_points)(text))]
