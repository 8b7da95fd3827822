"""Finds where each named paragraph starts in a run of text: `Beak. Melee Weapon Attack: … Talon. Melee …`."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from gritkeeper.exchange.parsing.imported_creature import Entry, Section
from gritkeeper.exchange.parsing.markup import readable_text, without_emphasis
from gritkeeper.exchange.parsing.text import word_set

_ATTACK_LEAD = r"(?:Melee|Ranged)(?: or Ranged)?(?: \w+)? Attack\b"
_TITLE = r"(?:\d{1,2}[.:)] |\+\d )?[^\W\d_][^.:!?()\[\]⬻⬺⬽⬲⭓◆]{0,60}?!?(?: ?\([^()]{1,120}\)){0,2}"
_ACTION_MARK = r"[⬻⬺⬽⬲⭓◆]|\[\w+.actions?\]|\[reaction\]"  # Pathfinder's
_START = re.compile(
    rf"(?P<name>{_TITLE})"
    rf"(?:(?P<mark>\.| ?:|(?<=!)| [-–—])(?: +|$)| +(?={_ATTACK_LEAD}|{_ACTION_MARK}))"
)
_SMALL_WORDS = word_set("a an and as at by for from in into of on or the to with without vs per upon")
# These are followed by a colon in the middle of an entry.
_INNER_LABEL = re.compile(
    r"(?i)(?:(?:critical|first|second|third|subsequent) )?(?:hit|miss|failures?|success|trigger|response|effect)"
    r"(?: or \w+| by .*)?|.*(?:attack|attack roll|saving throw|angriff)|(?:attaque|ataque) (?:d|au|à|con|cue).*"
    r"|at will|cantrips?\b.*|requirements?|frequency|touché|treffer|impacto|natural .*|legendary action uses"
)
_SENTENCE_OPENING = re.compile(r"(?:It|Its|If|The|A|An|On|In|This|That|They|Each|While|When|Otherwise|Only)\b")
_SENTENCE_BREAK = re.compile(r"(?<=[.!)]) +(?=[^\W\d])")
_NEXT_IN_A_LIST = re.compile(r" ?[|;] (?=[A-Z][\w '-]{1,40}: [-+]\d)")  # `| Sling: +3 to hit`
_ENDS_MID_SENTENCE = re.compile(
    r"(?:[,(+/]|(?<![a-z:] )(?<![-–])[-−–]|\b(?:and|or|of|the|a|an|to|with|from|in|its|by|is|passive|DC|Damage))$"
)


class EntryStart(NamedTuple):
    name: str
    text: str
    has_full_stop: bool = False  # after its name, as in a book


def is_title(text: str) -> bool:
    """Return whether each word has a capital, except the small ones and those in brackets."""
    start, end = text.find("("), text.rfind(")")
    words = (text[:start] + text[end + 1 :] if 0 <= start < end else text).replace("/", " ").split()
    has_capitals = all(not word[0].islower() or word in _SMALL_WORDS for word in words)
    return bool(words) and has_capitals and not words[0][0].islower() and words[-1] not in _SMALL_WORDS


def opens_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_OPENING.match(text))


def ends_mid_sentence(line: str) -> bool:
    return bool(_ENDS_MID_SENTENCE.search(line[-20:])) or line.count("(") > line.count(")")


def is_finished(line: str) -> bool:
    return line.rstrip("”\"')’").endswith((".", "!", "?", ":")) and line.count("(") <= line.count(")")


def entry_start(line: str, is_paragraph: bool) -> EntryStart | None:
    """Return the name and the text, if the line starts an entry. In mid-paragraph, the name must have capitals."""
    if not (match := _START.match(line)):
        return None
    name, text = match["name"].strip(), line[match.end() :]
    if name in ("No", "NO", "Melee or"):  # `No. of Attacks`, `Melee or Ranged Attack`
        return None
    start = EntryStart(name, text, match["mark"] == ".")
    has_colon = (match["mark"] or "").endswith(":")
    if (has_colon or not match["mark"]) and _INNER_LABEL.fullmatch(name):
        return None
    words = name.partition("(")[0].split()
    if is_title(name) and len(words) <= 7 and (text or is_paragraph or "(" in name or len(words) <= 3):
        return start
    if not text or len(words) > 4 or _SENTENCE_OPENING.match(name) or re.search(r"\d", " ".join(words)):
        return None
    is_attack = re.match(rf"{_ATTACK_LEAD}|[-+]\d|Attaque|Nahkampf|Fernkampf|Ataque", text)
    return start if is_attack or (is_paragraph and (has_colon or name[0].isupper())) else None


def split_run_on(line: str) -> Iterator[str]:
    """Yield each entry of a line that holds several, as one does that has lost its line breaks."""
    start = previous = 0
    for gap in _SENTENCE_BREAK.finditer(line):
        follows_a_name = previous == start and entry_start(line[start : gap.start()], is_paragraph=True) is not None
        previous = gap.end()
        found = None if follows_a_name else entry_start(line[gap.end() : gap.end() + 200], is_paragraph=False)
        if found and found.text[:1].isupper() and found.has_full_stop and line[gap.start() - 1] == ".":
            yield line[start : gap.start()]
            start = gap.end()
    yield line[start:]


def _heading(line: str, below: str) -> EntryStart | None:
    """A name may be on a line of its own, above its text."""
    is_a_name = len(line.split()) <= 7 and is_title(line) and re.fullmatch(_TITLE, line)
    has_text = len(below.split()) > 4 and not entry_start(below, is_paragraph=False)
    return EntryStart(line, "") if is_a_name and has_text else None


def split_entries(section: Section, text: str) -> list[Entry]:
    """Return the entries of one cell or field. Text before the first name is an entry with no name."""
    found: list[tuple[str, list[str]]] = []
    lines = [line.strip() for line in without_emphasis(readable_text(text)).split("\n") if line.strip()]
    lines = (
        [each for piece in _NEXT_IN_A_LIST.split(lines[0]) for each in split_run_on(piece)]
        if len(lines) == 1
        else lines
    )
    for line, below in zip_longest(lines, lines[1:], fillvalue=""):
        is_open = bool(found) and ends_mid_sentence(found[-1][1][-1])
        start = None if is_open else entry_start(line, is_paragraph=True) or _heading(line, below)
        if start or not found:
            name, rest, _ = start or EntryStart("", line)
            found.append((name, [rest]))
        else:
            found[-1][1].append(line)
    return [Entry(section, name, "\n".join(texts).strip()) for name, texts in found]
