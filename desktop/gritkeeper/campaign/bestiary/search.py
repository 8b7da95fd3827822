"""Finding statblocks by a few letters of their name, role, tags or ruleset, misspelt or not."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple
from unicodedata import normalize

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.storage.rows import StatblockSummary

_MAX_WORDS, _MAX_SPELLINGS, _FEW = 8, 24, 5
_DIGITS = re.compile("[0-9]+")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ð": "d", "đ": "d", "þ": "th", "ł": "l"})


def _plain(text: str) -> str:
    return (
        text.lower()
        if text.isascii()
        else re.sub("[\u0300-\u036f]", "", normalize("NFKD", text.casefold())).translate(_LIGATURES)
    )


class _Entry(NamedTuple):
    card: StatblockSummary
    name: str
    own: str  # all that is said of it but its ruleset, which is said of many
    everything: str
    place: str  # in the order of names, where Goblin 2 comes before Goblin 10


@cache
def _of_ruleset(id_: str) -> str:
    return f"{_plain(built_in_rulesets()[id_].name)} {id_}"


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(9)


def _entry(card: StatblockSummary) -> _Entry:
    name, own = _plain(card.name), _plain(f"{card.name} {card.role} {card.tags}")
    place = f"{_DIGITS.sub(_padded, name)}\0{card.key:09}"
    return _Entry(card, name, own, f"{own} {_of_ruleset(card.ruleset)}", place)


def _rank(phrase: str, first: str, entry: _Entry) -> int:
    if first in entry.name:
        return -2 if entry.name == phrase else -1 if entry.name.startswith(phrase) else 0
    return 1 if first in entry.own else 2


ORDERS: dict[str, Callable[[_Entry], Any]] = {
    "Name": lambda entry: 0,
    "Weakest": lambda entry: entry.card.health,
    "Toughest": lambda entry: -entry.card.health,
    "Ruleset": lambda entry: entry.card.ruleset,
    "Newest": lambda entry: -entry.card.key,
}


class Search:
    _entries: list[_Entry]

    def __init__(self, cards: Iterable[StatblockSummary], order: str = "Name", earlier: "Search | None" = None) -> None:
        """What `earlier` has worked out is not worked out again."""
        known = {entry.card: entry for entry in earlier._entries} if earlier else {}
        self._entries = sorted((known.get(card) or _entry(card) for card in cards), key=attrgetter("place"))
        self._entries.sort(key=ORDERS[order])
        self._ranks = order == "Name"

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(set(re.findall(r"[^\W\d]{3,}", " ".join({entry.everything for entry in self._entries}))))

    def _spellings(self, word: str) -> list[str]:
        """The words that it is, or begins, but for a slip or two."""
        slips, vocabulary = 1 + (len(word) > 6), self._vocabulary if len(word) > 3 else []
        near = [
            (distance, at)
            for choices in (vocabulary, [each[: len(word)] for each in vocabulary])
            for _, distance, at in extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=_MAX_SPELLINGS)
        ]
        return [vocabulary[at] for distance, at in near if distance <= max(1, min(near)[0])]

    def find(self, text: str) -> list[StatblockSummary]:
        """Those that fit every word. In the order of names, those whose names fit best come first."""
        found, words = self._entries, _plain(text).replace(",", " ").split()[:_MAX_WORDS]
        for word in words:
            exact = [entry for entry in found if word in entry.everything]
            if len(exact) < _FEW and (spellings := self._spellings(word)):
                fits = re.compile("|".join(spellings)).search
                exact += [entry for entry in found if word not in entry.everything and fits(entry.everything)]
            found = exact
        if words and self._ranks:
            found = sorted(found, key=partial(_rank, " ".join(words), words[0]))
        return [entry.card for entry in found]
