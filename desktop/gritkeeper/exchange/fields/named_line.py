"""Finds where the name ends in a statblock of one line: `Scrap Thug: Grit 2 / HITS 6` or `Goblin 7 hp ac 15`."""

import re
from collections.abc import Iterator, Sequence

from gritkeeper.exchange.fields.entry_text import is_title, opens_a_sentence
from gritkeeper.exchange.fields.line_labels import LineLabels
from gritkeeper.exchange.fields.stat_line import Field, split_fields
from gritkeeper.exchange.parsing.text import word_set

_MAX_WORDS = 8
_GAP = re.compile(r"\s*(?:[:,.|\t—–] *|(?<= )- | )")
_IN_NO_NAME = re.compile(r" /|: |\w{4}\)?\. ")
_ENDS_NO_NAME = word_set("with and or of the a an to its their at than")
_VERBS = word_set("has have had is are was gains regains takes loses heals drops")  # these make it a sentence
_STATS_IN_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)[.:,]?(.*)")  # `Goblin (AC 15, HP 7)`
_UNKNOWN_STAT = re.compile(r"[^\W\d]{1,20}:? [-+]?\d+ ?[/|]")
_TWO_NUMBERS = re.compile(r"\d[^(\[]* [-+]?\d")


def starts_with_unknown_stat(text: str) -> bool:
    """Return whether the text starts as `Guts 4 / HP 9` does, where the first label may be another game's."""
    return bool(_UNKNOWN_STAT.match(text))


def split_after_name(line: str, labels: LineLabels) -> tuple[str, Sequence[Field]] | None:
    """Return the shortest name after which the line reads cleanly, with its fields. `Guard 2 hp 7` names Guard 2."""
    for name, has_mark, rest in _ways_to_split(line):
        if labels.meaning(f"{name} {rest.partition(':')[0]}"):  # `Temp HP: 5`
            return None
        first = split_fields(rest[:200], labels)[:1]
        starts_with_stat = any(each.is_numeric for each in first) or (has_mark and starts_with_unknown_stat(rest))
        fields = split_fields(rest, labels) if starts_with_stat or (has_mark and line[len(name)] == ":") else ()
        stats = [each for each in fields if each.is_core]
        if len(stats) == 1 and len(fields) == 1:  # `Flees after 2 hits.` and `Potion (2d4 HP)` are no statblocks
            is_sure = (has_mark or is_title(name) or " " not in name) and not (
                rest.endswith(";") and "d" in stats[0].cell
            )
        else:
            is_sure = starts_with_stat or (len(stats) > 1 and len(fields[0].text) < 20)
        if is_sure and _is_clean(fields) and _is_a_statblock(fields, labels):
            return name, fields
    return None


def _ways_to_split(line: str) -> Iterator[tuple[str, bool, str]]:
    """Yield each start of the line that may be a name, whether a mark such as a colon ends it, and the rest."""
    for gap in _GAP.finditer(line[:120]):
        name, rest, has_mark = line[: gap.start()], line[gap.end() :], bool(gap[0].strip())
        words = name.split()
        if len(words) > _MAX_WORDS or not _VERBS.isdisjoint(words) or _IN_NO_NAME.search(name):
            return
        is_whole = bool(words) and words[-1] not in _ENDS_NO_NAME and name.count("(") <= name.count(")")
        if is_whole and (is_title(name) or (not opens_a_sentence(name) and (len(words) <= 4 or has_mark))):
            match = _STATS_IN_BRACKETS.fullmatch(rest) if rest.startswith("(") else None
            yield name, has_mark or bool(match), f"{match[1]};{match[2]}" if match else rest


def _is_clean(fields: Sequence[Field]) -> bool:
    has_loose_words = any(not each.label and each.separator == " " and not each.looks_like_an_attack for each in fields)
    return not has_loose_words and not any(each.is_numeric and _TWO_NUMBERS.match(each.cell) for each in fields)


def _is_a_statblock(fields: Sequence[Field], labels: LineLabels) -> bool:
    has_health = any(labels.is_health(each.meaning) or each.meaning == "hit_dice" for each in fields)
    return has_health or (not labels.needs_health and any(each.is_core for each in fields))
