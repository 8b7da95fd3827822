"""Reads the table of ability scores, which copying lays out in many ways: by rows, by columns, or a cell to a line."""

import re
from itertools import groupby

from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.fields.stat_line import Field
from gritkeeper.exchange.parsing.labels import label_key, neutral_meaning

_TOKEN = re.compile(r"\([^()]{0,12}\)|[^\W\d_]+|[-+−–]?\d{1,3}|[-–—]")
_INITIALS = re.compile(r"S\W+D\W+C\W+I\W+W\W+Ch")  # Shadowdark's
_TABLE_WORDS = {
    "mod",
    "mods",
    "modifier",
    "save",
    "saves",
    "score",
    "scores",
    "stat",
    "ability",
    "abilities",
    "jds",
    "rw",
    "salv",
}
_SAVE_WORDS = {"save", "saves", "jds", "rw", "salv"}


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(_INITIALS.sub(" ".join(ABILITIES), text)) if token[0] != "("]


def _is_ability(token: str) -> bool:
    return neutral_meaning(token)[0] in ABILITIES


def is_score_line(text: str, is_first: bool) -> bool:
    """Return whether the line has only abilities, numbers and a table's headings. The first has no number in front."""
    if len(text) > 200 or not (tokens := _tokens(text) or (["0"] if text.startswith("(") and len(text) < 8 else [])):
        return False
    words = [token for token in tokens if token[0].isalpha()]
    if not all(_is_ability(word) or label_key(word) in _TABLE_WORDS for word in words):
        return False
    return (
        not is_first
        or any(map(_is_ability, tokens[: 1 + tokens[0].isalpha()]))
        or (len(words) == len(tokens) and "mod" in text.lower())
    )


def score_fields(text: str) -> list[Field] | None:
    """Return a field for each score, and for each save that is given beside one. Return None if they do not line up."""
    fields: list[Field] = []
    abilities: list[str] = []
    for is_ability, tokens in groupby(_tokens(text), _is_ability):
        if is_ability:
            abilities = list(tokens)
        elif abilities:
            if (columns := _columns(len(abilities), list(tokens))) is None:
                return None
            for ability, (score, *others) in zip(abilities, columns, strict=True):
                fields.append(Field(f"{ability} {score}", ability, neutral_meaning(ability)[0], score))
                if len(others) == 2 and others[0] != others[1]:
                    meaning = f"{neutral_meaning(ability)[0]} save"
                    fields.append(Field(f"{ability} {score} {' '.join(others)}", meaning, meaning, others[1]))
            abilities = []
    return None if abilities else fields


def _columns(count: int, tokens: list[str]) -> list[list[str]] | None:
    """Return the score of each of `count` abilities, with its modifier and save if the table has them."""
    numbers = [token for token in tokens if not token[0].isalpha()]
    width, spare = divmod(len(numbers), count)
    if not 1 <= width <= 3 or spare:
        return None
    is_by_rows = (
        width > 1
        and count > 1
        and (numbers[1][0].isdigit() or not _SAVE_WORDS.isdisjoint(map(label_key, tokens[2:-2])))
    )
    return [
        numbers[index::count] if is_by_rows else numbers[index * width : (index + 1) * width] for index in range(count)
    ]
