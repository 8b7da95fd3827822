"""Says what each line of a text is, and joins the lines that were only wrapped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS
from gritkeeper.exchange.actions.attack_lists import split_attack_list
from gritkeeper.exchange.fields.entry_text import (
    ends_mid_sentence,
    entry_start,
    is_finished,
    is_title,
    opens_a_sentence,
)
from gritkeeper.exchange.fields.stat_line import Field, StatLines, join_lists, starts_with_unknown_stat
from gritkeeper.exchange.fields.type_line import read_type_line
from gritkeeper.exchange.parsing.labels import SECTIONS, UNMAPPED, label_key, neutral_meaning
from gritkeeper.exchange.parsing.text import word_set
from gritkeeper.exchange.readers.text.lines import Line
from gritkeeper.exchange.readers.text.scores import is_score_line, score_fields

Kind = Literal["title", "section", "type", "fields", "entry", "text", "unread scores"]
NOTES = "notes"  # the name of a section that has no entries
_OTHER_SECTIONS = dict.fromkeys(word_set("defense defence offense offence statistics stats abilities"), "trait")
_OTHER_SECTIONS |= dict.fromkeys(word_set("ecology tactics lore regionaleffects"), NOTES) | {"villainactions": "action"}
_NEVER_IN_A_NAME = {*DAMAGE_TRAITS, "condition_immunities", "saves"}
_NEVER_IN_A_NAME_KEYS = {"languages", "senses", "skills", "items", "gear", "langues", "sprachen", "idiomas", "source"}
_AFTER_ENTRIES = {"melee", "ranged", "speed"}  # Pathfinder has these fields among the entries
_ENDS_IN_A_LIST = re.compile(r"(?:day|each|will|\)):[^.]*$", re.IGNORECASE)  # of spells, with no full stop
_STARTS_AN_ATTACK = re.compile(r"[^.:]{2,60}\. (?:Melee|Ranged)\b")
_TERSE = re.compile(r"\(?(?:[-+]\d|\d*[dw]\d)")
_HYPHENATED = re.compile(r"(?<![\w-])[^\W\d]{2,}-$")
_WRAPPED_LENGTH, _MAX_SCORE_LINES = 32, 60


@dataclass
class Item:
    kind: Kind
    line: Line  # its first
    last: int  # the number of its last line
    texts: list[str]  # of an entry, without its name
    name: str = ""  # of an entry or a section, or of the creature whose fields follow it on the line
    fields: Sequence[Field] = field(default_factory=list)
    is_prose: bool = False  # it is written in sentences, so it goes on until a full stop

    @property
    def text(self) -> str:
        return "".join(self.texts).strip()

    def add_line(self, line: Line) -> None:
        if _HYPHENATED.search(self.texts[-1][-30:]) and line.text[0].islower():
            self.texts[-1], joiner = self.texts[-1][:-1], ""
        elif self.texts[-1].endswith("-") and self.texts[-1][-2:-1].strip():
            joiner = ""
        else:
            joiner = (
                "\n"
                if self.texts[-1].endswith(":") and "Hit:" not in self.texts[-1] and is_title(line.text[:3])
                else " "
            )
        self.texts.append(joiner + line.text)
        self.last = line.number


def section_named(text: str) -> str:
    """Return the section that a heading starts, or NOTES, or "" if it is no such heading."""
    key = label_key(re.sub(r"\(.*", "", text)) if len(text) < 40 else ""
    meaning, _ = neutral_meaning(key)
    if meaning == "attack" and key not in ("melee", "ranged", "weapon", "arme", "arma", "waffe"):
        return "action"
    return SECTIONS.get(meaning) or _OTHER_SECTIONS.get(key) or {"trait": "trait", "notes": NOTES}.get(meaning, "")


class Classifier:
    def __init__(self, lines: Sequence[Line], stat_lines: StatLines, needs_health: bool) -> None:
        self._stat_lines, self._needs_health = stat_lines, needs_health
        self._lines, self._index = list(self._with_values_joined(lines)), 0
        self.items: list[Item] = []
        while self._index < len(self._lines):
            line = self._lines[self._index]
            self._index += 1
            self._add(line)

    def _meaning(self, label: str) -> str:
        return self._stat_lines.label_and_meaning(label)[1] if 0 < len(label) < 40 else ""

    def _with_values_joined(self, lines: Sequence[Line]) -> Iterator[Line]:
        """Put each value beside its label, where a page or a table has it below, and close any open bracket."""
        index = 0
        while index < len(lines):
            line, below = lines[index], lines[index + 1].text if index + 1 < len(lines) else ""
            labels, index = [cell.strip().rstrip(":") for cell in line.text.split("|")], index + 1
            are_labels = not line.level and all(map(self._meaning, labels)) and not is_score_line(line.text, True)
            if (
                are_labels
                and len(labels) == below.count("|") + 1
                and below
                and not self._meaning(below.rstrip(":"))
                and (
                    len(labels) > 1
                    or self._is_a_lone_label(line, lines[index - 2] if index > 1 else None, lines[index])
                )
            ):
                pairs = (f"{label}: {cell.strip()}" for label, cell in zip(labels, below.split("|"), strict=True))
                line, index = lines[index]._replace(text=" | ".join(pairs), starts_paragraph=True, lead=""), index + 1
            elif len(labels) == 2 and self._meaning(labels[0]) and not is_score_line(line.text, True):
                line = line._replace(text=f"{labels[0]}: {labels[1]}")
            yield line

    def _is_a_lone_label(self, line: Line, above: Line | None, below: Line) -> bool:
        is_wrapped = (
            above and not line.starts_paragraph and len(above.text) >= _WRAPPED_LENGTH and line.text[0].islower()
        )
        return not (section_named(line.text) or is_wrapped or below.level or read_type_line(below.text)) and (
            not any(map(self._stat_lines.is_core, self._stat_lines.split(below.text)[:1]))
        )

    def _start(self, kind: Kind, line: Line, name: str = "", fields: Sequence[Field] = ()) -> None:
        self.items.append(Item(kind, line, line.number, [line.text], name, fields))

    def _add(self, line: Line) -> None:
        previous = self.items[-1] if self.items and not line.starts_paragraph else None
        is_open = previous is not None and ends_mid_sentence(previous.texts[-1])
        if (
            (section := section_named(line.text))
            and not is_open
            and (line.text[0].isupper() or not previous)
            and not line.text.endswith(".")
        ):
            self._start("section", line, section)
        elif line.level or (not is_open and self._is_a_name(line)):
            self._add_title(line)
        elif previous and self._continues(previous, line):
            previous.add_line(line)
            previous.fields = (
                join_lists(self._stat_lines.split(previous.text))
                if previous.kind == "fields" and not previous.name
                else previous.fields
            )
        elif read_type_line(line.text):
            self._start("type", line)
        elif is_score_line(line.text, is_first=True):
            self._add_scores(line)
        else:
            self._add_fields_or_prose(self._with_brackets_closed(line), previous)

    def _add_title(self, line: Line) -> None:
        fields = self._stat_lines.split(line.text)
        if line.level and fields and self._stat_lines.is_core(fields[0]) and len(fields) > 1:
            self._start("fields", line, fields=join_lists(fields))
        elif line.level and read_type_line(line.text):
            self._start("type", line)
        else:
            self._start("title", line)

    def _is_a_name(self, line: Line) -> bool:
        """Return whether the line is short, and the next one can only be the start of a statblock."""
        below = self._lines[self._index].text if self._index < len(self._lines) else ""
        if len(line.text) > 70 or not below or is_finished(line.text.removesuffix(":")) or read_type_line(line.text):
            return False
        first = self._stat_lines.split(line.text)[:1]
        if first and first[0].label and (":" in first[0].text or re.search(r"\d", first[0].cell)):
            return False
        if read_type_line(below):
            return True
        if first and (first[0].meaning in _NEVER_IN_A_NAME or label_key(first[0].label) in _NEVER_IN_A_NAME_KEYS):
            return False
        starts_stats = any(map(self._stat_lines.is_core, self._stat_lines.split(below)[:1]))
        return (
            starts_stats
            and is_title(line.text)
            and not re.search(r"\d[dw]\d|[-+]\d|:.", line.text)
            and not is_score_line(line.text, False)
        )

    def _continues(self, previous: Item, line: Line) -> bool:
        """Return whether the line is the rest of the one above."""
        above = previous.texts[-1]
        if previous.kind == "fields":
            if (
                len(previous.texts) > 5
                or not previous.fields
                or not (ends_mid_sentence(above) or len(above) >= _WRAPPED_LENGTH)
            ):
                return False
            has_open_list = not previous.fields[-1].is_numeric and not is_finished(above.removesuffix("ft."))
            is_only_a_number = line.text.rstrip(".").isdecimal() and above[-1].isalpha()
            return (
                ends_mid_sentence(previous.text)
                or is_only_a_number
                or (has_open_list and not self._starts_something(line))
            )
        if previous.kind not in ("entry", "text", "title") or previous.line.level or is_finished(above):
            return False
        if previous.kind == "title":
            return False
        if ends_mid_sentence(above):
            return True
        if previous.is_prose:
            may_end = _ENDS_IN_A_LIST.search("".join(previous.texts[-4:])) or _STARTS_AN_ATTACK.match(line.text)
            return not (may_end and entry_start(line.text, is_paragraph=False))
        return not self._starts_something(line) and not is_title(line.text)

    def _starts_something(self, line: Line) -> bool:
        if (
            is_score_line(line.text, True)
            or entry_start(line.text, is_paragraph=":" in line.text[:40])
            or self._is_terse_attack(line.text)
        ):
            return True
        first = self._stat_lines.split(line.text)[:1]
        is_field = bool(first and first[0].label) and (
            first[0].is_numeric or line.text[0].isupper() or ":" in first[0].text
        )
        return is_field or self._named_fields(line) is not None

    def _with_brackets_closed(self, line: Line) -> Line:
        """Join the next line to one that breaks inside the brackets of an entry's name."""
        below = self._lines[self._index] if self._index < len(self._lines) else None
        if below and not below.starts_paragraph and re.fullmatch(r"[^.:()]+\([^().]*", line.text) and ")" in below.text:
            self._index += 1
            return line._replace(text=f"{line.text} {below.text}")
        return line

    def _add_scores(self, line: Line) -> None:
        self._start("fields", line)
        item = self.items[-1]
        while self._index < len(self._lines) and len(item.texts) < _MAX_SCORE_LINES:
            below = self._lines[self._index]
            is_complete = sum(len(each.meaning) == 3 for each in score_fields(item.text) or ()) == 6
            if not is_score_line(below.text, is_first=False) or (is_complete and below.text.isdecimal()):
                break
            item.texts.append(f" {below.text}")
            item.last, self._index = below.number, self._index + 1
        fields = score_fields(item.text)
        item.kind, item.fields = "unread scores" if fields is None else "fields", fields or ()

    def _named_fields(self, line: Line) -> tuple[str, list[Field]] | None:
        return (
            self._stat_lines.split_after_name(line.text, self._needs_health)
            if re.search(r"\d", line.text[:150])
            else None
        )

    def _is_terse_attack(self, text: str) -> bool:
        listed = split_attack_list(text) if len(text) < 300 and not opens_a_sentence(text) else []
        return bool(listed and listed[0].text) and len(listed[0].name.split()) <= 4 and "." not in listed[0].name

    def _add_fields_or_prose(self, line: Line, previous: Item | None) -> None:
        is_paragraph = previous is None or previous.kind not in ("entry", "text")
        start = entry_start(line.text, is_paragraph)
        if line.lead and line.text != line.lead and not (start and len(start[0]) >= len(line.lead.rstrip(".: "))):
            name, rest = line.lead.rstrip(".: "), line.text[len(line.lead) :].lstrip(".: ")
            start = (
                None
                if self._meaning(name) and rest[:1].isdigit()
                else entry_start(f"{name}: {rest}", True) or (name, rest)
                if entry_start(f"{name}: x", True) or len(name.split()) > 4
                else start
            )
        if fields := self._own_fields(line, start):
            kind: Kind = "title" if fields[0].meaning == "name" and len(fields) == 1 else "fields"
            self._start(kind, line._replace(text=fields[0].cell) if kind == "title" else line, fields=fields)
        elif named := self._named_fields(line):
            self._start("fields", line, named[0], join_lists(named[1]))
        elif (
            self._is_terse_attack(line.text)
            and (not start or _TERSE.match(start[1]))
            and (is_paragraph or not previous or not previous.is_prose or start)
        ):
            self._start("fields", line, fields=[Field(line.text, "Attack", "attack", line.text)])
        elif start:
            self.items.append(
                Item(
                    "entry",
                    line,
                    line.number,
                    [start[1]],
                    start[0],
                    is_prose=line.text[len(start[0]) : len(start[0]) + 1] == ".",
                )
            )
        elif (
            previous
            and previous.kind in ("entry", "text")
            and not (is_title(line.text) and not is_finished(line.text) and len(line.text) < _WRAPPED_LENGTH)
        ):
            previous.add_line(line)
        elif (
            len(line.text.split()) <= 6
            and not is_finished(line.text.removesuffix(":"))
            and not line.is_bullet
            and not ends_mid_sentence(line.text)
        ):
            self._start("title", line)
        else:
            self.items.append(Item("text", line, line.number, [line.text], is_prose=len(line.text) >= _WRAPPED_LENGTH))

    def _own_fields(self, line: Line, start: tuple[str, str] | None) -> list[Field]:
        """Return the line's fields, if it starts with a label and is not a sentence or an entry that only seems to."""
        text = line.text
        if start and (meaning := self._meaning(start[0])):
            is_field = (
                text[len(start[0]) :].lstrip()[:1] != "."
                or start[1][:1].isdigit()
                or meaning in _NEVER_IN_A_NAME
                or label_key(start[0]) in _NEVER_IN_A_NAME_KEYS
            )
            is_an_entry = (
                meaning not in _NEVER_IN_A_NAME
                and meaning not in ("attack", "notes", "trait", UNMAPPED)
                and len(start[1]) > 60
                and not start[1][0].isdigit()
            )
            if not is_field or is_an_entry:
                return []
            text = f"{start[0]}: {start[1]}"
        fields = self._stat_lines.split(text)
        if not fields or not fields[0].label:
            is_stats = starts_with_unknown_stat(text) and any(map(self._stat_lines.is_core, fields))
            return join_lists(fields) if is_stats else []
        first, key = fields[0], label_key(fields[0].label)
        if (
            start
            and not self._meaning(start[0])
            and not first.is_numeric
            and key not in (*_AFTER_ENTRIES, *_NEVER_IN_A_NAME_KEYS)
            and first.meaning not in _NEVER_IN_A_NAME
        ):
            return []
        if (
            start
            and not self._meaning(start[0])
            and is_title(start[0])
            and not first.is_numeric
            and len(start[1]) > 20
            and key not in _AFTER_ENTRIES
        ):
            return []
        is_among_fields = bool(self.items) and self.items[-1].kind in (
            "title",
            "type",
            "fields",
            "section",
            "unread scores",
        )
        has_mark = text[len(first.text) - len(first.cell) - 2 :][:2].startswith(":") or text[
            len(first.label) :
        ].lstrip().startswith(":")
        is_clean_number = first.is_numeric and (
            len(first.cell.partition("(")[0].split()) <= 3 or (is_among_fields and not is_finished(text))
        )
        is_a_value = re.match(r"[-+]?\d", first.cell) and len(first.cell) < 30
        is_listed = (is_among_fields or key in _AFTER_ENTRIES) and (
            first.meaning != "name"
            and not (
                is_finished(text.removesuffix("ft."))
                and len(text) > 60
                and first.meaning != "attack"
                and first.meaning not in _NEVER_IN_A_NAME
                and key not in _NEVER_IN_A_NAME_KEYS
            )
        )
        return join_lists(fields) if has_mark or is_clean_number or is_a_value or is_listed else []
