"""Finds statblocks by a few letters of their name, role, tags or ruleset, even if those are misspelt."""

import re
from bisect import insort
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property, partial
from heapq import merge
from itertools import islice
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple, Self
from unicodedata import normalize

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from gritkeeper.campaign.statblock_records import HAZARD_HEALTH
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.storage.values import StatblockSummary

_MAX_WORDS, _MAX_SPELLINGS = 8, 24
_ENOUGH_MATCHES = 5  # with fewer exact matches, misspellings are tried too
_DIGITS, _ACCENTS = re.compile("[0-9]+"), re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d]{3,}")
_MERGE_PAGE_SIZE = 2000
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ð": "d", "đ": "d", "þ": "th", "ł": "l"})


def _fold(text: str) -> str:
    """Return the text in lower case, and without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", normalize("NFKD", text.casefold())).translate(_LIGATURES)


class _Indexed(NamedTuple):
    summary: StatblockSummary
    name: str
    own_text: str  # its name, role and tags
    sort_key: str  # puts Goblin 2 before Goblin 10


_SORT_KEY, _SUMMARY = attrgetter("sort_key"), attrgetter("summary")


def _index(summary: StatblockSummary) -> _Indexed:
    kind = " hazard" if summary.health == HAZARD_HEALTH else ""
    name, own_text = _fold(summary.name), _fold(f"{summary.name} {summary.role} {summary.tags}{kind}")
    padded_name = _DIGITS.sub(lambda digits: digits[0].zfill(9), name)
    return _Indexed(summary, name, own_text, f"{padded_name}\0{summary.key:09}")


def _rank(phrase: str, first_word: str, item: _Indexed) -> int:
    """Return how well the item matches. Lower is better."""
    if first_word not in item.name:
        return 3 if first_word in item.own_text else 4
    if item.name.startswith(phrase):
        return 0 if item.name == phrase else 1
    return 2


ORDERS: dict[str, Callable[[_Indexed], Any] | None] = {
    "Name": None,  # they are in the order of their names already
    "Weakest": lambda item: inf if item.summary.health == HAZARD_HEALTH else item.summary.health,
    "Toughest": lambda item: -item.summary.health,
    "Ruleset": attrgetter("summary.ruleset"),
    "Newest": lambda item: -item.summary.key,
}


class SearchIndex:
    """Holds summaries in the order of their names, ready to be searched. It never changes."""

    def __init__(self, items: list[_Indexed]) -> None:
        self.items = items

    @classmethod
    def of(cls, summaries: Iterable[StatblockSummary]) -> Self:
        return cls(sorted(map(_index, summaries), key=_SORT_KEY))

    @classmethod
    def joined(cls, parts: "Sequence[SearchIndex]", pause: Callable[[], None]) -> Self:
        """Return one index of all the parts. They are merged a little at a time, with pauses between."""
        merged, items = merge(*(part.items for part in parts), key=_SORT_KEY), list[_Indexed]()
        while page := list(islice(merged, _MERGE_PAGE_SIZE)):
            items += page
            pause()
        return cls(items)

    def updated(self, gone: Container[int], new: Iterable[StatblockSummary]) -> "SearchIndex":
        """Return an index without the statblocks that have those keys, and with the new ones."""
        items = [item for item in self.items if item.summary.key not in gone] if gone else list(self.items)
        for summary in new:
            insort(items, _index(summary), key=_SORT_KEY)
        return SearchIndex(items)

    @cached_property
    def ruleset_ids(self) -> set[str]:
        return {item.summary.ruleset for item in self.items}

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(" ".join({item.own_text for item in self.items})))


class Search:
    def __init__(self, index: SearchIndex, rulesets: RulesetRegistry, order: str = "Name") -> None:
        self._index, self._rulesets, key = index, rulesets, ORDERS[order]
        self._items, self._is_ranked = sorted(index.items, key=key) if key else index.items, key is None

    @cached_property
    def _ruleset_texts(self) -> dict[str, str]:
        return {id_: f"{_fold(self._rulesets[id_].full_name)} {id_}" for id_ in self._index.ruleset_ids}

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(self._index.words.union(_WORD.findall(" ".join(self._ruleset_texts.values()))))

    def _spellings(self, word: str) -> list[str]:
        """Return the known words that the typed word equals or begins, but for a typo or two."""
        if len(word) <= 3:
            return []
        max_typos, vocabulary = 2 if len(word) > 6 else 1, self._vocabulary
        similar = partial(extract, word, scorer=OSA.distance, score_cutoff=max_typos, limit=_MAX_SPELLINGS)
        matches = similar(vocabulary) + similar([known[: len(word)] for known in vocabulary])
        fewest_typos = min((typos for _, typos, _ in matches), default=0)
        return [vocabulary[index] for _, typos, index in matches if typos <= max(1, fewest_typos)]

    def find(self, text: str) -> list[StatblockSummary]:
        """Return what matches each of the first `_MAX_WORDS` words. In the order "Name", the best come first."""
        items, words = self._items, _fold(text).replace(",", " ").split()[:_MAX_WORDS]
        for word in words:
            games = {id_ for id_, text in self._ruleset_texts.items() if word in text}
            matches = [item for item in items if word in item.own_text or item.summary.ruleset in games]
            if len(matches) < _ENOUGH_MATCHES and (spellings := self._spellings(word)):
                has_spelling = re.compile("|".join(spellings)).search
                games = {id_ for id_, text in self._ruleset_texts.items() if has_spelling(text)}
                similar = (item for item in items if has_spelling(item.own_text) or item.summary.ruleset in games)
                matches += [item for item in similar if item not in matches]
            items = matches
        if words and self._is_ranked:
            items = sorted(items, key=partial(_rank, " ".join(words), words[0]))
        return list(map(_SUMMARY, items))
