"""Splits a line such as `Grit 4 / DR 2 / HITS 16` or `6 HP, 1 Armor, bite (d8)` into labelled fields."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.domain.values import form_field_of, unwrap_type
from gritkeeper.exchange.fields.entry_text import is_title
from gritkeeper.exchange.fields.neutral import SAVES
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import identify_columns, is_attack_field
from gritkeeper.exchange.parsing.labels import NOTE_KEYS, UNMAPPED, label_key, neutral_meaning
from gritkeeper.exchange.parsing.text import split_outside_brackets, word_set

_MAX_LABEL_WORDS, _MAX_NAME_WORDS, _MAX_LENGTH = 5, 8, 2000
_SEPARATOR = re.compile(r" ?(?:,(?!\d{3}\b)|[;|•·\t]) ?| / |(?<=[\d)])/(?=[A-Z]|[a-z]+ ?\d)|(?<=[\d)])\. (?=[A-Z])")
_LABEL_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*(?:0\b|\.(?= [^\W\d]))?|\d{1,2}(?= ?:| \d)")
_DICE = r"\d{0,3}[dw]\d{1,4}!?(?: ?[-+] ?\d{1,6}(?![dw\d]))?"
_NUMBER = r"[-+−–]?(?:\d{1,3}(?:,\d{3})+|\d{1,9}(?:[./+-]\d{1,9})?|½)[*%]*"
_VALUE = re.compile(rf"(?:(?P<dice>{_DICE})|{_NUMBER})(?: ?(?:\([^()]*\)|\[[^\[\]]*\]))*", re.IGNORECASE)
_LOOKS_LIKE_AN_ATTACK = re.compile(
    r"(?:\d ?[×x]? )?[^\W\d].{0,80}?(?:\b\d*[dw]\d|[-+]\d+ \(\d)|\d*[dw]\d", re.IGNORECASE
)
# Shadowdark writes `S +1, D +2, C +0, I -1, W +0, Ch -2`.
_INITIALS = re.compile(
    r"\bS:? ([-+]\d+),? D:? ([-+]\d+),? C:? ([-+]\d+),? I:? ([-+]\d+),? W:? ([-+]\d+),? Ch:? ([-+]\d+)"
)
_NUMERIC = {"health", "hit_dice", "armor_class", "initiative", "challenge", "thac0", "to_hit", *ABILITIES, *SAVES}
_NOT_IN_A_LINE = {"ruleset", "rolls_own", "absent", "state", "trait_text"}
_NAMES_BY_ITSELF = {"name", "nom", "nombre", "title"}  # `Creature 3` and `Monster` name nothing
_ENDS_NO_NAME = word_set("with and or of the a an to its their at than")
_VERBS = word_set("has have had is are was gains regains takes loses heals drops")  # these make it a sentence


class Field(NamedTuple):
    text: str  # as it was written
    label: str = ""  # empty if it has none
    meaning: str = ""  # UNMAPPED if the label is known to be only a note's
    cell: str = ""
    separator: str = ""  # what came before it

    @property
    def looks_like_an_attack(self) -> bool:
        return not self.label and bool(_LOOKS_LIKE_AN_ATTACK.match(self.text))

    @property
    def is_numeric(self) -> bool:
        return self.meaning in _NUMERIC or (self.meaning.startswith("stats.") and bool(_VALUE.match(self.cell)))


def starts_with_unknown_stat(text: str) -> bool:
    """Return whether the text starts as `Guts 4 / HP 9` does, where the first label may be another game's."""
    return bool(re.match(r"[^\W\d]{1,20}:? [-+]?\d+ ?[/|]", text))


def _is_core(meaning: str) -> bool:
    is_stat = meaning.startswith("stats.") and not meaning.endswith("_save")
    return is_stat or meaning in ("health", "hit_dice", "armor_class")


class StatLines:
    """Reads lines in the words of one game, or with no ruleset, in those that all games share."""

    def __init__(self, ruleset: AnyRuleset | None) -> None:
        self._ruleset = ruleset
        self.label_and_meaning = lru_cache(20_000)(self._label_and_meaning)

    def _label_and_meaning(self, label: str) -> tuple[str, str]:
        """Return the label, with a game's abbreviation written out, and its meaning, which is "" if it is no label."""
        ruleset = self._ruleset
        if ruleset and (stat := ruleset.conversion.stat_abbreviations.get(label.upper())):
            label = field_label(stat, ruleset.stats_model.model_fields[stat])
        meaning = identify_columns([label], ruleset)[0].meaning if ruleset else neutral_meaning(label)[0]
        if label_key(label) in _NAMES_BY_ITSELF:
            return label, "name"
        if meaning in (UNMAPPED, "name"):
            return label, UNMAPPED if label_key(label) in NOTE_KEYS else ""
        is_numbered = label[-1].isdigit() and not meaning.startswith("stats.") and meaning != "thac0"
        return label, "" if meaning in _NOT_IN_A_LINE or is_numbered else meaning

    def is_health(self, meaning: str) -> bool:
        return meaning == "health" or (self._ruleset is not None and meaning == f"stats.{self._ruleset.health_stat}")

    def is_core_label(self, label: str) -> bool:
        return _is_core(self.label_and_meaning(label)[1])

    def is_core(self, field: Field) -> bool:
        """Return whether the field is one that only a statblock has."""
        return field.is_numeric and _is_core(field.meaning)

    def split(self, line: str) -> list[Field]:
        line = _INITIALS.sub(r"STR \1, DEX \2, CON \3, INT \4, WIS \5, CHA \6", line)
        if len(line) > _MAX_LENGTH:
            return [Field(line)]
        return [
            field._replace(separator=" " if index else separator)
            for separator, piece in split_outside_brackets(line, _SEPARATOR)
            for index, field in enumerate(self._fields_in(piece.strip()))
        ]

    def split_after_name(self, line: str, needs_health: bool = True) -> tuple[str, list[Field]] | None:
        """Return the name and the fields of `Scrap Thug: Grit 2 / HITS 6` or `Goblin 7 hp ac 15 bite 1d6`."""
        for count, gap in enumerate(re.finditer(r"\s*(?:[:,.|\t—–] *| - | (?=\(\w)| )", line[:120])):
            name, rest = line[: gap.start()], line[gap.end() :]
            if count > _MAX_NAME_WORDS:
                break
            if (
                not name
                or re.search(r" /|: |\w{4}\)?\. ", name)
                or name.count("(") > name.count(")")
                or name.rpartition(" ")[2] in _ENDS_NO_NAME
            ):
                continue
            if not _VERBS.isdisjoint(words := name.split()) or (
                len(words) > 4 and not (gap[0].strip() or is_title(name))
            ):
                break
            if match := re.fullmatch(r"\(((?:[^()]|\([^()]*\))*)\)[.:,]?(.*)", rest):  # `Goblin (AC 15, HP 7)`
                rest = f"{match[1]};{match[2]}"
            if not (
                (first := self._first_field(rest[:200])) and (first[0].is_numeric or first[0].meaning == "side")
            ) and not (gap[0].strip() and starts_with_unknown_stat(rest)):
                continue
            fields = self.split(rest)
            is_clean = all(each.label or each.separator != " " or each.looks_like_an_attack for each in fields)
            is_clean &= not any(
                each.is_numeric and re.search(r"\d.* [-+]?\d", re.sub(r"[(\[].*", "", each.cell)) for each in fields
            )
            has_health = any(self.is_health(each.meaning) or each.meaning == "hit_dice" for each in fields)
            if is_clean and (has_health or (not needs_health and any(map(self.is_core, fields)))):
                return name, fields
        return None

    def _fields_in(self, piece: str) -> Iterator[Field]:
        while piece:
            field, piece = self._first_field(piece) or (Field(piece), "")
            yield field

    def _labels_at(self, text: str) -> Iterator[tuple[str, str, int]]:
        """Yield each known label that the text starts with, the longest first, with its meaning and its length."""
        ends, position = list[int](), 0
        while (
            len(ends) < _MAX_LABEL_WORDS
            and (word := _LABEL_WORD.match(text, position))
            and (ends or word[0][0].isalpha())
        ):
            ends.append(word.end())
            if text[word.end() : word.end() + 1] != " ":
                break
            position = word.end() + 1
        for end in reversed(ends):
            label, meaning = self.label_and_meaning(text[:end])
            if meaning:
                yield label, meaning, end

    def _first_field(self, text: str, depth: int = 0) -> tuple[Field, str] | None:
        """Return the labelled field that the text starts with, and the text after it."""
        if value := _VALUE.match(text):  # `6 HP`
            rest = text[value.end() :].lstrip()
            for label, meaning, end in self._labels_at(rest):
                is_numeric = meaning in _NUMERIC - {"to_hit"} or meaning.startswith("stats.") or meaning == UNMAPPED
                if is_numeric and (not value["dice"] or self.is_health(meaning)):
                    remark = re.match(r" ?\([^()]*\)|\.$|", rest[end:])
                    assert remark is not None
                    after = rest[end + remark.end() :].strip()
                    cell = value[0] + remark[0].removesuffix(".")
                    return Field(text.removesuffix(after).strip(), label, meaning, cell), after
            return None
        for label, meaning, end in self._labels_at(text):
            cell = text[end:].lstrip(" :=")
            if (length := self._cell_length(meaning, cell, text[end:].lstrip().startswith(":"), depth)) is not None:
                after = cell[length:].strip()
                cell = cell[:length].strip() or ("yes" if self._is_switch(meaning) else "")
                return Field(text.removesuffix(after).strip(), label, meaning, cell.removeprefix("to ")), after
        return None

    def _cell_length(self, meaning: str, text: str, has_colon: bool, depth: int) -> int | None:
        """Return how much of the text after a label is its value, or None if this is not that label after all."""
        value = _VALUE.match(text)
        takes_dice = (
            self.is_health(meaning) or meaning in ("hit_dice", UNMAPPED, "damage") or self._takes_dice(meaning, text)
        )
        if value and value["dice"] and not (takes_dice or has_colon or meaning == "attack"):
            return None  # `Shield 1d4` is an attack, though Shield may be a stat
        if value and (meaning in _NUMERIC or "." in meaning):
            after = text[value.end() :].strip()
            starts_another = depth > 0 or self._first_field(after, depth + 1) or _LOOKS_LIKE_AN_ATTACK.match(after)
            return value.end() if starts_another and text[value.end() : value.end() + 1] == " " else len(text)
        if meaning in _NUMERIC or self._is_number(meaning):
            return len(text) if has_colon or text in ("-", "–", "—") else None
        if not text and not has_colon:
            return 0 if self._is_switch(meaning) else None
        return len(text) if depth else self._length_before_next_stat(text, meaning)

    def _length_before_next_stat(self, text: str, meaning: str) -> int:
        """Find where `30 ft.` ends in `30 ft. Initiative +2`."""
        for word in re.finditer(r"(?<= )[A-Z]", text[:300]) if meaning not in ("notes", "trait", "name") else ():
            before = text[: word.start()]
            found = self._first_field(text[word.start() :], 1) if before.count("(") == before.count(")") else None
            if found and (
                found[0].meaning in ("health", "armor_class", "initiative", "hit_dice") or found[0].label == "MV"
            ):
                return len(text) if before.rstrip(". ").endswith(("vs", "against")) else word.start()
        return len(text)

    def _annotation(self, meaning: str) -> object:
        fields = self._ruleset.stats_model.model_fields if self._ruleset and meaning.startswith("stats.") else {}
        return unwrap_type(field.annotation) if (field := fields.get(meaning.removeprefix("stats."))) else None

    def _is_switch(self, meaning: str) -> bool:
        return self._annotation(meaning) is bool

    def _is_number(self, meaning: str) -> bool:
        return self._annotation(meaning) is int

    def _takes_dice(self, meaning: str, text: str) -> bool:
        """Return whether the dice are the value of an attack's field, or of a stat that is a die: `Die d8`."""
        if self._ruleset is None or not meaning.startswith("stats."):
            return meaning.startswith("attacks.")
        name = meaning.removeprefix("stats.")
        form_field = form_field_of(self._ruleset.stats_model.model_fields[name])
        return name in self._ruleset.conversion.empty_values or (form_field is not None and text in form_field.choices)


def join_lists(fields: Sequence[Field]) -> list[Field]:
    """Join to each field the later items of its list, as in `Saves Dex +4, Con +2` or `AC 17, touch 11`."""
    joined: list[Field] = []
    for field in fields:
        if joined and _continues(joined[-1], field):
            more = field.separator + field.text
            cell = joined[-1].cell + more if joined[-1].cell else field.text
            joined[-1] = joined[-1]._replace(text=joined[-1].text + more, cell=cell)
        elif field.looks_like_an_attack:
            joined.append(field._replace(label="Attack", meaning="attack", cell=field.text))
        else:
            joined.append(field)
    return joined


def _continues(previous: Field, field: Field) -> bool:
    is_after_comma = "," in field.separator
    if previous.meaning == "attack" and is_attack_field(field.meaning) and field.meaning != "attack":
        return label_key(previous.label) in ("melee", "ranged")
    if not field.label:
        if previous.meaning in ("attack", "damage"):
            return is_after_comma or field.looks_like_an_attack or field.separator.strip() == "/"
        if previous.is_numeric:
            return (
                previous.meaning == "armor_class"
                and is_after_comma
                and not field.looks_like_an_attack
                and not field.text.isupper()
            )
        return bool(previous.label) and (
            previous.meaning in ("notes", "trait")
            or not field.looks_like_an_attack
            or (previous.meaning == UNMAPPED and not is_after_comma)
        )
    is_list_item = field.meaning in (*ABILITIES, *SAVES) or label_key(field.label) in (
        "perception",
        "passiveperception",
    )
    is_a_list = previous.meaning == "saves" or label_key(previous.label) in (
        "skills",
        "senses",
        "competences",
        "fertigkeiten",
        "habilidades",
    )
    if is_a_list and is_list_item:
        return is_after_comma
    # In `Gear sword, armor` and `bite (d8), reach`, the word is no label.
    is_a_word = (
        field.label.islower() and not previous.label.islower() and not field.is_numeric and ":" not in field.text
    )
    return is_a_word and is_after_comma and not previous.is_numeric


@lru_cache(16)
def stat_lines(ruleset: AnyRuleset | None) -> StatLines:
    return StatLines(ruleset)
