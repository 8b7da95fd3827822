"""Reads a field that holds only damage. It is taken as written if the tray can read it, and else by the grammar."""

import re
from typing import NamedTuple

from gritkeeper.domain.damage.hit import MAGICAL, fold_case
from gritkeeper.domain.damage.notation import NotationError, as_addend, parse_formula
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.parsing.game_terms import ABILITY_WORDS, KNOWN_TYPES, could_be_a_type

MAX_LENGTH = 300

_PIERCE = re.compile(r"(?P<before>.*\d.*?)[ ,]+(?:ap|pierce) ?(?P<amount>\d{1,6})\b(?P<after>.*)", re.IGNORECASE)
_AVERAGE_AND_DICE = re.compile(r"(?<![\w+-])\d+ ?\( ?(?P<dice>\d*d\d[^()]*)\)")  # `5 (1d6+2)`
_RANGE = re.compile(r"\d+( ?- ?\d+)+\b(?!d)")  # `2-8` and `2025-01-06` are not subtractions
_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20)
_NOT_A_TYPE = ABILITY_WORDS.keys() - KNOWN_TYPES
_FOR_THE_GRAMMAR = re.compile(  # the tray would give these another meaning than a statblock does
    r", ?\d*d\d\S*( |$)"  # a choice: `1d8, 1d10`
    r"|\b(puntos?|points?|punkte|daño|dégâts|schaden|por|per|par|pro)\b"
    r"|^1?(?P<die>d\d+)\+(?P=die)$"  # Cairn's `d8+d8`
    r"|[\d)] (plus|and) (\d+ \()?\d*d\d"  # `1d8+2 plus 1d6 cold`, of which only the last part is cold
)


class CellDamage(NamedTuple):
    formula: str = ""  # empty if the text cannot be read
    is_complete: bool = False  # the text says nothing more
    is_a_guess: bool = False  # the text and the formula have different numbers


def split_pierce(text: str) -> tuple[str, str]:
    """Return the text without its pierce, and the pierce as it ends a formula: " ap 2"."""
    match = _PIERCE.fullmatch(text) if len(text) < MAX_LENGTH else None
    return (match["before"] + match["after"], f" ap {match['amount']}") if match else (text, "")


def read_damage(text: str, type_: str, attack_name: str) -> CellDamage:
    """`type_` is from a field of its own."""
    text, pierce = split_pierce(re.sub(r"^\(([^()]*)\)$", r"\1", plain_text(text[:MAX_LENGTH]).removesuffix(".")))
    if not text or _RANGE.match(text):
        return _range_as_dice(text, pierce)
    before, _, word = text.rpartition(" ")
    if before.endswith(",") and word.lower() in KNOWN_TYPES:
        text = f"{before[:-1]} {word}"
    if before and word.isalpha() and word.lower() not in KNOWN_TYPES and word.lower() in attack_name.lower():
        text = before  # `2d6 bite`
    if formula := _whole_formula(text, type_):
        return CellDamage(formula + pierce, is_complete=True)
    own_type = [word for word in re.findall(r"[\d)] ([^\W\d]+)", text.lower())[:1] if could_be_a_type(word)]
    formula = _whole_formula(text, "") or read_action(f"+0 to hit. Damage: {text}", own_type).attacks[0].damage
    if formula == "0":
        return CellDamage()
    written, read = (re.findall(r"\d+", each) for each in (_AVERAGE_AND_DICE.sub(r"\g<dice>", text), formula))
    return CellDamage((_whole_formula(formula, type_) or formula) + pierce, False, sorted(written) != sorted(read))


def _range_as_dice(text: str, pierce: str) -> CellDamage:
    """Old games write `2-8` for 2d4, and `2-5` for 1d4+1."""
    if not (match := re.match(r"([1-9]) ?- ?(\d{1,2})(?![\d-]| ?-)", text)):
        return CellDamage()
    low, high = int(match[1]), int(match[2])
    if high % low == 0 and high // low in _USUAL_SIDES:
        return CellDamage(f"{low}d{high // low}{pierce}", is_a_guess=True)
    sides = high - low + 1
    return CellDamage(f"1d{sides}+{low - 1}{pierce}", is_a_guess=True) if sides in _USUAL_SIDES else CellDamage()


def _whole_formula(text: str, type_: str) -> str:
    """Return the damage if all the text is one formula and takes the type, if there is one. Otherwise return ""."""
    try:
        *_, last = parse_formula(text)
        if type_ and fold_case(type_) not in last.type_and_tags:
            text = "" if last.type not in (None, MAGICAL) else f"{text} {type_}"
        parts = parse_formula(text)
    except NotationError:
        return ""
    if _FOR_THE_GRAMMAR.search(text) or any(word in _NOT_A_TYPE for part in parts for word in part.type_and_tags):
        return ""
    is_wordy = _AVERAGE_AND_DICE.search(text) or re.search(r"\b(plus|and|damage|dmg)\b", text, re.IGNORECASE)
    return as_addend(text) if is_wordy else text
