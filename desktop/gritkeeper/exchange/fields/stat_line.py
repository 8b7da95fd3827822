"""Splits a line such as `Grit 4 / DR 2 / HITS 16` or `6 HP, 1 Armor, bite (d8)` into labelled fields."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gritkeeper.exchange.fields.line_labels import NUMERIC, LineLabels, is_core
from gritkeeper.exchange.parsing.game_terms import KNOWN_TYPES
from gritkeeper.exchange.parsing.labels import UNMAPPED
from gritkeeper.exchange.parsing.text import split_outside_brackets

_MAX_LABEL_WORDS, _MAX_LENGTH = 5, 2000
_SEPARATOR = re.compile(
    r" ?(?:,(?!\d{3}\b)|[;|•·\t]) ?| / |(?<=[\d)])(?:/(?=[A-Z]|[a-z]+ ?\d)| [-–—] (?=[^\W\d]{2}))"
    r"|(?:(?<=[\d)])|(?<=[a-zA-Z]{3})|(?<=[A-Z]{2})(?<!NO))\. (?=[A-Z])"
)
_LABEL_WORD = re.compile(r"[^\W\d_]+(?:[-'’/][^\W\d_]+)*(?:0\b|\.(?= [^\W\d]))?|(?<= )\d{1,2}(?= ?:| \d)")
_DICE = r"\d{0,3}[dw]\d{1,4}!?(?: ?[-+] ?\d{1,6}(?![dw\d]))?"
_NUMBER = r"[-+−–]?(?:\d{1,3}(?:,\d{3})+|\d{1,9}(?:[./+-]\d{1,9})?|½)[*%]*"
_VALUE = re.compile(rf"(?:(?P<dice>{_DICE})|{_NUMBER})(?: ?(?:\([^()]*\)|\[[^\[\]]*\]))*", re.IGNORECASE)
_TYPE = "|".join(sorted({*KNOWN_TYPES, "dmg", "damage", "magical"}))
_ATTACK = re.compile(
    rf"(?:\d ?[×x]? )?[^\W\d].{{0,80}}?(?:\b\d*[dw]\d|[-+]\d+ \(\d|\d (?:{_TYPE})\b)|\d*[dw]\d", re.IGNORECASE
)
_INITIALS = re.compile(
    r",? ".join(rf"\b{letter}:? ([-+]\d+)" for letter in ("S", "D", "C", "I", "W", "Ch"))
)  # Shadowdark
_SLASHED = re.compile(r"\b(?P<labels>[^\W\d]{1,20}(?:/[^\W\d]{1,20}){1,6}):? (?P<values>\d+(?:/\d+)+)")  # `Grit/DR 5/2`
_FIRST_EDITION = re.compile(r"#AT (\d)[;,] D(?:mg)? ")
_ENDS_ANY_VALUE = ("health", "armor_class", "initiative", "hit_dice")  # as in `Speed 30 ft. Initiative +2`


class Field(NamedTuple):
    text: str  # as it was written
    label: str = ""  # empty if it has none
    meaning: str = ""  # UNMAPPED if the label is known to be only a note's
    cell: str = ""
    separator: str = ""  # what came before it

    @property
    def looks_like_an_attack(self) -> bool:
        return not self.label and bool(_ATTACK.match(self.text))

    @property
    def is_numeric(self) -> bool:
        return self.meaning in NUMERIC or (self.meaning.startswith("stats.") and bool(_VALUE.match(self.cell)))

    @property
    def is_core(self) -> bool:
        return is_core(self.meaning) and self.is_numeric


@lru_cache(64)  # a reader of text asks about each line several times
def split_fields(line: str, labels: LineLabels) -> tuple[Field, ...]:
    if len(line) > _MAX_LENGTH:
        return (Field(line),)
    fields = []
    for separator, piece in split_outside_brackets(_written_out(line), _SEPARATOR):
        piece = piece.strip()
        while piece:
            field, piece = first_field(piece, labels) or (Field(piece), "")
            fields.append(field._replace(separator=separator))
            separator = " "
    return tuple(fields)


def _written_out(line: str) -> str:
    """Give each number a label of its own, where a game's usual line has less."""

    def pair_up(match: re.Match[str]) -> str:
        labels, values = match["labels"].split("/"), match["values"].split("/")
        return ", ".join(map(" ".join, zip(labels, values, strict=False))) if len(labels) == len(values) else match[0]

    line = _INITIALS.sub(r"STR \1, DEX \2, CON \3, INT \4, WIS \5, CHA \6", line)
    return _SLASHED.sub(pair_up, _FIRST_EDITION.sub(r"No. of Attacks: \1; Damage: ", line))


def first_field(text: str, labels: LineLabels, looks_ahead: bool = True) -> tuple[Field, str] | None:
    """Return the labelled field that the text starts with, and the text after it."""
    if value := _VALUE.match(text):
        return _value_then_label(text, value, labels)
    for label, meaning in _labels_at(text, labels):
        rest = text[len(label) :]
        cell = rest.lstrip(" :=")
        if (length := _cell_length(meaning, cell, rest.lstrip().startswith(":"), labels, looks_ahead)) is not None:
            cell, after = cell[:length].strip().removeprefix("to "), cell[length:].strip()
            cell = cell or ("yes" if labels.stat_type(meaning) is bool else "")
            return Field(text.removesuffix(after).strip(), labels.written_out(label), meaning, cell), after
    return None


def _labels_at(text: str, labels: LineLabels) -> Iterator[tuple[str, str]]:
    """Yield each known label that the text starts with, the longest first, with its meaning."""
    ends, position = list[int](), 0
    while len(ends) < _MAX_LABEL_WORDS and (word := _LABEL_WORD.match(text, position)):
        ends.append(word.end())
        if not text.startswith(" ", word.end()):
            break
        position = word.end() + 1
    for end in reversed(ends):
        if meaning := labels.meaning(text[:end]):
            yield text[:end], meaning


def _value_then_label(text: str, value: re.Match[str], labels: LineLabels) -> tuple[Field, str] | None:
    """Read `6 HP`."""
    rest = text[value.end() :].lstrip()
    for label, meaning in _labels_at(rest, labels):
        is_a_stat = (meaning in NUMERIC and meaning != "to_hit") or meaning.startswith("stats.") or meaning == UNMAPPED
        if is_a_stat and (not value["dice"] or labels.is_health(meaning)):
            remark = re.match(r" ?\([^()]*\)", rest[len(label) :])
            after = rest[len(label) + (remark.end() if remark else 0) :].strip(" .")
            cell = value[0] + (remark[0] if remark else "")
            return Field(text.rstrip(" .").removesuffix(after).strip(), labels.written_out(label), meaning, cell), after
    return None


def _cell_length(meaning: str, text: str, has_colon: bool, labels: LineLabels, looks_ahead: bool) -> int | None:
    """Return how much of the text after a label is its value, or None if the words were no label after all."""
    value = _VALUE.match(text)
    if value and value["dice"] and not (has_colon or labels.takes_dice(meaning, text)):
        return None
    if value and (meaning in NUMERIC or "." in meaning):
        after = text[value.end() :].strip()
        starts_another = not looks_ahead or first_field(after, labels, looks_ahead=False) or _ATTACK.match(after)
        return value.end() if starts_another and text.startswith(" ", value.end()) else len(text)
    if meaning in NUMERIC or labels.stat_type(meaning) is int:
        return len(text) if has_colon or text in ("-", "–", "—") else None
    if not text and not has_colon:
        return 0 if labels.stat_type(meaning) is bool else None
    is_prose = meaning in ("notes", "trait", "name")
    return _length_before_next_stat(text, labels) if looks_ahead and not is_prose else len(text)


def _length_before_next_stat(text: str, labels: LineLabels) -> int:
    for word in re.finditer(r"(?<= )(?<!vs )(?<!vs\. )(?<!against )[A-Z]", text[:300]):
        before = text[: word.start()]
        found = first_field(text[word.start() :], labels, looks_ahead=False)
        if found and before.count("(") == before.count(")"):
            field, _ = found
            if field.meaning in _ENDS_ANY_VALUE or field.label == "MV":
                return word.start()
    return len(text)
