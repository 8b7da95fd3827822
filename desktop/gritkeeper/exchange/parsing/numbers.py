"""Whole numbers as people write them in statblocks: `12`, `12.0`, `+3`, `12 (3d8)`, `3d8`."""

import re
from typing import NamedTuple
from unicodedata import normalize

from gritkeeper.domain.damage.notation import NotationError, average, parse
from gritkeeper.exchange.parsing.read_result import Unreadable, quoted

_NOTHING = {"", "-", "–", "—", "none", "null", "n/a", "na"}
_LONGEST = 500
_DICE = re.compile(r"\d*\s?d\d+(\s*[-+]\s*\d+)?", re.IGNORECASE)
_THE_SECOND = re.compile(rf"{_DICE.pattern} ?\((?P<rolled>\d{{1,9}})\)|\d+ ?/ ?(?P<most>\d{{1,9}})", re.IGNORECASE)
_NUMBER = re.compile(
    r"""(?P<number>[-+]?\ ?(?:
            (?P<thousands>[1-9]\d{0,2}(?:[,.\ ']\d{3}){1,2})
          | \d{1,12}(?:[.,]\d{1,20})?(?:e[-+]?\d{1,2})?
        ))\s*(?:%|hp)?(?P<rest>\s*\(.*|\s+(?!d\d)[^\W\d].*)?""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Number(NamedTuple):
    value: int
    has_more: bool = False  # words beside it, which are worth keeping
    guess: str = ""


def is_blank(text: str) -> bool:
    return text.strip().casefold() in _NOTHING


def number_in(text: str, label: str) -> Number:
    if text.isascii() and text.isdecimal() and len(text) < 12:
        return Number(int(text))
    plain = normalize("NFKC", " ".join(text.split())[:_LONGEST]).replace("−", "-").replace("–", "-")
    if second := _THE_SECOND.fullmatch(plain):
        whole = int(second["rolled"] or second["most"])
        return Number(whole, True, f"{label} {whole}, from {quoted(text)}" * bool(second["most"]))
    if _DICE.fullmatch(plain):
        try:
            mean = average(parse(plain)[0])
        except NotationError as error:
            raise Unreadable(f"{label} is {quoted(text)}. {error}") from None
        return Number(mean, guess=f"{label} {mean}: the average of {plain}")
    if not (found := _NUMBER.fullmatch(plain)):
        raise Unreadable(f"{label} is {quoted(text)}, which is not a number.")
    if (found["thousands"] or "").endswith(".000"):
        raise Unreadable(f"{label} is {quoted(text)}, which may or may not be thousands. Write it without the point.")
    written = found["number"].replace(" ", "")
    value = float(re.sub("[,.']", "", written) if found["thousands"] else written.replace(",", "."))
    if not value.is_integer():
        raise Unreadable(f"{label} is {quoted(text)}, which is not a whole number.")
    rest = (found["rest"] or "").strip()
    doubtful = re.search(r"\d", rest.partition("(")[0]) or "." in (found["thousands"] or "")
    return Number(int(value), bool(rest), f"{label} {int(value)}, from {quoted(text)}" if doubtful else "")
