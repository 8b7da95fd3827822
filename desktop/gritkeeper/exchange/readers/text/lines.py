"""Splits plain text into lines, and puts right what copying from a page or a PDF does to them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gritkeeper.exchange.fields.entry_text import split_run_on
from gritkeeper.exchange.parsing.text import compose_accents

_TYPOGRAPHY = str.maketrans(
    {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"} | dict.fromkeys("\xad\u200b\ufeff")
)
_HEADING = re.compile(r"(#{1,6})(?: |(?=[^\W\d]))")
_BULLET = re.compile(r"[-*•◦▪●] +(?=[^\W\d]|\d+\W?[^\W\d])")
_IS_A_RULE = re.compile(r"[-_=*~@#|: ]+")
_RUN_ON = re.compile(
    r"(?:Armou?r Class|AC):? \d.{0,80}\b(?:Hit Points|HP):? \d.{0,200}\bSpeed:? \d.*\bSTR\b", re.IGNORECASE
)
_STARTS_A_LINE = re.compile(
    r" (?=(?:Tiny|Small|Medium|Large|Huge|Gargantuan) (?:or \w+ )?\w+(?: \([^()]*\))?, \w+"
    r"|Armou?r Class:? \d|(?<!\()AC:? \d+[^;]{0,40} (?:HP|Init)|Speed:? \d|STR (?:DEX|\d)|Saving Throws:? [A-Z]"
    r"|Skills:? [A-Z]"
    r"|(?:Damage|Condition) (?:Resistances|Immunities|Vulnerabilities)|Senses:? [a-zDBTP]|Languages|Challenge:? \d)"
    r"|(?<=XP\)) (?!Prof)|(?<=Bonus \+\d) "
)
_SECTION = re.compile(
    r"(?:^|(?<=[.)\d] ))"
    r"((?:Bonus |Legendary )?Actions|Reactions|Traits|(?:BONUS |LEGENDARY )?ACTIONS|REACTIONS) (?=[A-Z])"
)
_RUN_ON_ATTACKS = re.compile(r"Attack(?: Roll)?: .{0,600}?\. [A-Z][\w ]{2,40}\. (?:Melee|Ranged)")


class Line(NamedTuple):
    number: int  # in its file, from 1
    text: str
    starts_paragraph: bool = False
    level: int = 0  # of a heading
    lead: str = ""  # the words at its start that are in bold
    is_bullet: bool = False
    is_wrapped: bool = False  # the line above it is full
    last: int = 0  # the number of a later line that has been joined to it


def tidy(text: str) -> str:
    """Return the text with single spaces, and with a | between the cells of a table's row."""
    cells = (" ".join(cell.split()) for cell in compose_accents(text).translate(_TYPOGRAPHY).strip().split("\t"))
    return " | ".join(filter(None, cells)).strip("| ")


def plain_lines(text: str) -> Iterator[Line]:
    starts_paragraph = True
    for number, raw in enumerate(text.split("\n"), 1):
        line = tidy(raw)
        if not line or (_IS_A_RULE.fullmatch(line) and len(line) > 1):
            starts_paragraph = starts_paragraph or "|" not in line
            continue
        heading, bullet = _HEADING.match(line), _BULLET.match(line)
        mark = heading or bullet
        level = len(heading[1]) if heading else 0
        yield Line(number, line[mark.end() if mark else 0 :], starts_paragraph or bool(mark), level, "", bool(bullet))
        starts_paragraph = bool(heading)


def with_lost_breaks(lines: Iterable[Line]) -> Iterator[Line]:
    """Split each line that holds a whole statblock or several attacks, as one does whose line breaks were lost."""
    for line in lines:
        if len(line.text) < 150 or not (_RUN_ON.search(line.text[:1000]) or _RUN_ON_ATTACKS.search(line.text[:2000])):
            yield line
            continue
        pieces = _SECTION.sub(r"\n\1\n", line.text).split("\n")
        pieces[:1] = _STARTS_A_LINE.split(pieces[0]) if _RUN_ON.search(line.text[:1000]) else pieces[:1]
        for index, text in enumerate(part.strip() for piece in pieces for part in split_run_on(piece) if part.strip()):
            yield line._replace(text=text, lead="", starts_paragraph=bool(index) or line.starts_paragraph)
