"""An item is a run of lines that says one thing, such as a name, a line of stats, or a trait."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gritkeeper.exchange.fields.line_lists import STRIKE_KEYS
from gritkeeper.exchange.fields.stat_line import Field
from gritkeeper.exchange.parsing.labels import SECTIONS, label_key, neutral_meaning
from gritkeeper.exchange.parsing.text import word_set
from gritkeeper.exchange.readers.text.lines import Line

Kind = Literal["title", "section", "type", "fields", "entry", "text", "unread scores"]
NOTES = "notes"  # the name of a section that has no entries
_SECTION_NAMES = dict.fromkeys(word_set("defense defence offense offence statistics stats abilities"), "trait")
_SECTION_NAMES |= dict.fromkeys(word_set("ecology tactics lore regionaleffects"), NOTES) | {"villainactions": "action"}
_NAME_NO_SECTION = STRIKE_KEYS | word_set("weapon arme arma waffe")
_HYPHENATED = re.compile(r"(?<![\w-])[^\W\d]{2,}-$")


@dataclass
class Item:
    kind: Kind
    line: Line  # its first
    last: int  # the number of its last line
    texts: list[str]  # of an entry, without its name. Each later one starts with what joins it to the one before
    name: str = ""  # of an entry or a section, or of the creature whose fields follow it on the line
    fields: Sequence[Field] = ()
    is_prose: bool = False  # it is written in sentences, so it goes on until a full stop

    @property
    def text(self) -> str:
        return "".join(self.texts).strip()

    @property
    def whole_text(self) -> str:
        return f"{self.name}. {self.text}" if self.kind == "entry" else self.text

    def add_line(self, line: Line) -> None:
        above = self.texts[-1]
        if _HYPHENATED.search(above[-30:]) and line.text[0].islower():
            self.texts[-1], joiner = above[:-1], ""
        elif re.search(r"\S-$", above[-2:]):
            joiner = ""
        else:
            joiner = " " if line.is_wrapped else "\n"
        self.texts.append(joiner + line.text)
        self.last = line.number


def section_named(text: str) -> str:
    """Return the section that a heading starts, or NOTES, or "" if it is no such heading."""
    if len(text) > 40 or text.endswith("."):
        return ""
    key = label_key(text.partition("(")[0])
    meaning, _ = neutral_meaning(key)
    if meaning == "attack" and key not in _NAME_NO_SECTION:
        return "action"
    return SECTIONS.get(meaning) or _SECTION_NAMES.get(key) or {"trait": "trait", "notes": NOTES}.get(meaning, "")
