"""Parses whole numbers as people write them in statblocks: `12`, `12.0`, `+3`, `12 (3d8)`, `3d8`."""

import re
from typing import NamedTuple
from unicodedata import normalize

from gritkeeper.domain.damage.notation import NotationError, average_amount, parse_formula
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted

_MAX_LENGTH = 500
_ROUNDING_ERROR = 1e-9  # a spreadsheet's formula may give 55.00000000000001, and show it as 55
_DICE = re.compile(r"\d*\s?[dw]\d+(\s*[-+]\s*\d+)?", re.IGNORECASE)  # `3d8 + 2`
_DICE_THEN_TOTAL = re.compile(rf"{_DICE.pattern} ?\((?P<total>\d{{1,9}})\)", re.IGNORECASE)  # `3d8 (12)`
_ITS_DICE = re.compile(r"\((?P<count>\d{1,3})d(?P<sides>\d{1,3})(?: ?(?P<bonus>[-+] ?\d{1,4}))?\)")
_CURRENT_OF_MAX = re.compile(r"\d+ ?/ ?(?P<max>\d{1,9})")  # `7/12`
_NUMBER = re.compile(
    r"""(?P<number>[-+]?\ ?(?:
            (?P<thousands>[1-9]\d{0,2}(?:[,.\ ']\d{3}){1,2})  # 1,200 or 1 200
          | \d{1,12}(?:[.,]\d{1,20})?(?:e[-+]?\d{1,2})?       # 12 or 12,0 or 1.2E+01
        ))\s*(?:%|hp)?                                     # perhaps a unit
        (?P<rest>\s*[(;].*|,(?:\s.*)?|\.|\s+(?!d\d)[^\W\d].*)?  # `(3d8)` or `when raging`""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Number(NamedTuple):
    value: int
    has_extra_text: bool = False  # the text says more than the number, so it is worth keeping in the notes
    guess: str = ""  # how the value was chosen, if the text leaves room for doubt


def parse_number(text: str, label: str) -> Number:
    if text.isascii() and text.isdecimal() and len(text) < 12:
        return Number(int(text))
    plain = normalize("NFKC", " ".join(text.split())[:_MAX_LENGTH]).replace("−", "-").replace("–", "-").lstrip("~≈")
    if match := _DICE_THEN_TOTAL.fullmatch(plain):
        return Number(int(match["total"]), has_extra_text=True)
    if match := _CURRENT_OF_MAX.fullmatch(plain):
        return Number(int(match["max"]), has_extra_text=True, guess=f"{label} {int(match['max'])}, from {quoted(text)}")
    if _DICE.fullmatch(plain):
        try:
            mean = average_amount(parse_formula(plain)[0])
        except NotationError as error:
            raise Unreadable(f"{label} is {quoted(text)}. {error}") from None
        return Number(mean, guess=f"{label} {mean}: the average of {plain}")
    if not (match := _NUMBER.fullmatch(plain)):
        raise Unreadable(f"{label} is {quoted(text)}, which is not a number.")
    return _written_number(match, text, label)


def _written_number(match: re.Match[str], text: str, label: str) -> Number:
    digits, thousands, rest = (
        match["number"].replace(" ", ""),
        match["thousands"] or "",
        (match["rest"] or "").strip(" .,;"),
    )
    if thousands.endswith(".000"):
        raise Unreadable(f"{label} is {quoted(text)}, which may or may not be thousands. Write it without the point.")
    value = float(re.sub("[,.']", "", digits) if thousands else digits.replace(",", "."))
    if abs(value - round(value)) < _ROUNDING_ERROR:
        value = float(round(value))
    if not value.is_integer():
        raise Unreadable(f"{label} is {quoted(text)}, which is not a whole number.")
    if (dice := _ITS_DICE.fullmatch(rest)) and not _can_roll(dice, int(value)):
        return Number(int(value), True, f"{label} {int(value)}, though {rest[1:-1]} cannot roll that")
    is_doubtful = re.search(r"\d", re.split("[(;]", match["rest"] or "")[0]) or "." in thousands  # `12 or 15`, `1.200`
    return Number(int(value), bool(rest), f"{label} {int(value)}, from {quoted(text)}" if is_doubtful else "")


def _can_roll(dice: re.Match[str], value: int) -> bool:
    count, bonus = int(dice["count"]), int((dice["bonus"] or "0").replace(" ", ""))
    return count + bonus <= value <= max(1, count * int(dice["sides"]) + bonus)
