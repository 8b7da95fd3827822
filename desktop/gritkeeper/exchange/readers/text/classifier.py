"""Says what each line of a text is, and joins the lines that were only wrapped."""

import re
from collections.abc import Sequence

from gritkeeper.exchange.fields.entry_text import EntryStart, ends_mid_sentence, entry_start, is_finished, is_title
from gritkeeper.exchange.fields.line_labels import LineLabels
from gritkeeper.exchange.fields.line_lists import join_lists
from gritkeeper.exchange.fields.named_line import split_after_name
from gritkeeper.exchange.fields.stat_line import Field, split_fields
from gritkeeper.exchange.fields.type_line import read_type_line
from gritkeeper.exchange.parsing.columns import is_attack_field
from gritkeeper.exchange.readers.text.field_lines import attack_fields, is_a_list, is_short_attack, line_fields
from gritkeeper.exchange.readers.text.items import Item, Kind, section_named
from gritkeeper.exchange.readers.text.layout import with_pairs_joined, with_wraps_marked
from gritkeeper.exchange.readers.text.lines import Line
from gritkeeper.exchange.readers.text.scores import is_score_line, score_fields

_ENDS_IN_A_LIST = re.compile(r"(?:day|each|will|\)):[^.]*$", re.IGNORECASE)  # of spells, which has no full stop
_STARTS_WITH_ROLL = re.compile(r"(?:Melee|Ranged)\b|\(?(?:[-+]\d|\d*[dw]\d|\d+ [a-z]+(?:,|$))")
_MAX_NAME_LENGTH, _MAX_SCORE_LINES, _MAX_FIELD_LINES = 70, 60, 6
_PHASE = re.compile(r"(?i)(?:below|under|at) \d\d?% [^.]{0,40}$")  # `Below 50% HITS: Grit 6`
_PROSE: tuple[Kind, ...] = ("entry", "text")


def classify(lines: Sequence[Line], labels: LineLabels) -> list[Item]:
    return _Classifier(list(with_pairs_joined(list(with_wraps_marked(lines)), labels)), labels).items


class _Classifier:
    def __init__(self, lines: Sequence[Line], labels: LineLabels) -> None:
        self._lines, self._labels, self._next = lines, labels, 0
        self.items: list[Item] = []
        while self._next < len(lines):
            self._next += 1
            self._add(lines[self._next - 1])

    @property
    def _text_below(self) -> str:
        return self._lines[self._next].text if self._next < len(self._lines) else ""

    def _start(self, kind: Kind, line: Line, name: str = "", fields: Sequence[Field] = ()) -> Item:
        self.items.append(item := Item(kind, line, line.last or line.number, [line.text], name, fields))
        return item

    def _first_field(self, text: str) -> Field:
        return next(iter(split_fields(text, self._labels)), Field(text))

    def _add(self, line: Line) -> None:
        previous = self.items[-1] if self.items and not line.starts_paragraph else None
        is_open = previous is not None and ends_mid_sentence(previous.texts[-1])
        section = "" if is_open or (line.is_wrapped and line.text.islower()) else section_named(line.text)
        if section:
            self._start("section", line, section)
        elif line.level:
            self._add_heading(line)
        elif not is_open and self._is_a_name(line):
            self._start("title", line)
        elif previous and self._continues(previous, line):
            self._extend(previous, line)
        elif read_type_line(line.text):
            self._start("type", line)
        elif _PHASE.match(line.text):
            self._start("fields", line, fields=[Field(line.text, "Phases", "stats.phases", line.text)])
        elif is_score_line(line.text, is_first=True):
            self._add_scores(line)
        elif not self._add_fields(line, start := self._entry_start(line, previous), previous):
            self._add_prose(line, start, previous)

    def _add_heading(self, line: Line) -> None:
        fields = split_fields(line.text, self._labels)
        if len(fields) > 1 and fields[0].is_core:
            self._start("fields", line, fields=join_lists(fields))
        else:
            self._start("type" if read_type_line(line.text) else "title", line)

    def _is_a_name(self, line: Line) -> bool:
        """Return whether the line is short, and the next one can only be the start of a statblock."""
        text, below = line.text, self._text_below
        if len(text) > _MAX_NAME_LENGTH or line.is_bullet or not below or is_finished(text.removesuffix(":")):
            return False
        if not (is_above_type := read_type_line(below)) and not (is_title(text) and self._first_field(below).is_core):
            return False
        first = self._first_field(text)
        if read_type_line(text) or re.search(r"\w{4}\. ", text) or (first.label and re.search(r"[:\d]", first.text)):
            return False
        has_values = (
            is_a_list(first) or re.search(r"\d[dw]\d|[-+]\d|:.*\d", text) or is_score_line(text, is_first=False)
        )
        return bool(is_above_type) or not has_values

    def _continues(self, previous: Item, line: Line) -> bool:
        """Return whether the line is the rest of the one above."""
        above = previous.texts[-1]
        if previous.kind == "fields" and previous.fields and len(previous.texts) < _MAX_FIELD_LINES:
            if ends_mid_sentence(previous.text) or (line.text.rstrip(".").isdecimal() and above[-1].isalpha()):
                return True
            is_open = not previous.fields[-1].is_numeric and not is_finished(above.removesuffix("ft."))
            is_open &= previous.fields[0].meaning != "attack" or not line.text[0].isupper()
            return is_open and line.is_wrapped and not self._starts_something(line)
        if previous.kind not in _PROSE or is_finished(above):
            return False
        if ends_mid_sentence(above):
            return True
        if previous.is_prose and line.is_wrapped:
            return not self._interrupts(previous, line)
        return not self._starts_something(line) and not is_title(line.text)

    def _interrupts(self, previous: Item, line: Line) -> bool:
        """Return whether the line starts something new, though the sentence above it has no full stop."""
        if start := entry_start(line.text, is_paragraph=False):
            follows_a_list = _ENDS_IN_A_LIST.search("".join(previous.texts[-4:]))
            if follows_a_list or (_STARTS_WITH_ROLL.match(start.text) and not start.name.endswith("Damage")):
                return True
        if read_type_line(line.text) and self._first_field(self._text_below).is_core:
            return True
        return line.text[0].isupper() and split_after_name(line.text, self._labels) is not None

    def _starts_something(self, line: Line) -> bool:
        text, first = line.text, self._first_field(line.text)
        if first.label and (first.is_numeric or text[0].isupper() or ":" in first.text):
            return True
        is_an_entry = entry_start(text, is_paragraph=":" in text[:40]) or is_short_attack(text)
        return bool(is_an_entry or is_score_line(text, is_first=True) or split_after_name(text, self._labels))

    def _extend(self, item: Item, line: Line) -> None:
        item.add_line(line._replace(is_wrapped=True))
        if item.kind == "fields" and item.fields[0].label == "Attack" and not item.text.startswith("Attack"):
            item.fields = attack_fields(item.text, self._labels) or [Field(item.text, "Attack", "attack", item.text)]
        elif item.kind == "fields":
            named = split_after_name(item.text, self._labels) if item.name else None
            item.fields = join_lists(named[1] if named else split_fields(item.text, self._labels))

    def _add_scores(self, line: Line) -> None:
        item = self._start("fields", line)
        while len(item.texts) < _MAX_SCORE_LINES and is_score_line(below := self._text_below, is_first=False):
            if (
                below.isdecimal()
                and sum(len(each.meaning) == len("STR") for each in score_fields(item.text) or ()) == 6
            ):
                break  # it is the number of a page
            item.add_line(self._lines[self._next])
            self._next += 1
        fields = score_fields(item.text)
        item.kind, item.fields = "unread scores" if fields is None else "fields", fields or ()

    def _entry_start(self, line: Line, previous: Item | None) -> EntryStart | None:
        """Words in bold at the start of a line are a name, even with no mark after them, unless a sentence goes on."""
        start = entry_start(line.text, is_paragraph=previous is None or previous.kind not in _PROSE)
        if (
            start
            and self.items
            and self.items[-1].kind == "entry"
            and is_attack_field(self._labels.meaning(start.name))
        ):
            return start if self._labels.meaning(start.name) == "attack" or start.has_full_stop else None
        name = line.lead.rstrip(".: ")
        rest = line.text[len(line.lead) :].lstrip(".: ")
        if not (name and rest) or (start and len(start.name) >= len(name)):
            return start
        if self._labels.meaning(name):
            return None if rest[0].isdigit() else EntryStart(name, rest)
        has_mark = line.text[len(name)] in ".:"
        is_a_name = (has_mark or not rest[0].islower()) and (entry_start(f"{name}: x", True) or len(name.split()) > 4)
        return EntryStart(name, rest, has_full_stop=True) if is_a_name else start

    def _add_fields(self, line: Line, start: EntryStart | None, previous: Item | None) -> bool:
        is_among_fields = bool(self.items) and self.items[-1].kind not in _PROSE
        is_in_prose = previous is not None and previous.kind in _PROSE and previous.is_prose
        fields = line_fields(line.text, start, is_among_fields, self._labels)
        if fields and not is_among_fields and fields[0].meaning != "attack" and is_attack_field(fields[0].meaning):
            return False  # `Success: Half damage.` belongs to the entry above
        if [field.meaning for field in fields] == ["name"]:
            self._start("title", line._replace(text=fields[0].cell), fields=fields)
        elif fields:
            self._start("fields", line, fields=fields)
        elif re.search(r"\d", line.text[:150]) and (named := split_after_name(line.text, self._labels)):
            self._start("fields", line, named[0], join_lists(named[1]))
        elif (_STARTS_WITH_ROLL.match(start.text) if start else not is_in_prose) and (
            fields := attack_fields(line.text, self._labels)
        ):
            self._start("fields", line, fields=fields)
        else:
            return False
        return True

    def _add_prose(self, line: Line, start: EntryStart | None, previous: Item | None) -> None:
        is_short = len(line.text.split()) <= 6 and not is_finished(line.text.removesuffix(":"))
        if start:
            item = self._start("entry", line, start.name)
            item.texts, item.is_prose = [start.text], start.has_full_stop
        elif previous and previous.kind in _PROSE and not (is_short and is_title(line.text)):
            previous.add_line(line)
        elif (
            is_short
            and not line.is_bullet
            and not re.search(r"\d[dw]\d|: \d", line.text)
            and not ends_mid_sentence(line.text)
        ):
            self._start("title", line)
        else:
            self._start("text", line).is_prose = not is_short
