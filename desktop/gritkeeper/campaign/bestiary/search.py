"""Finds statblocks by a few letters of their name, role, tags or ruleset, even if those are misspelt.

A filter narrows the search to one game, role or tag.
"""

import re
from bisect import insort
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property, partial
from heapq import merge
from itertools import compress, islice
from math import inf
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self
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


Facet = Literal["game", "role", "tag"]
FACETS: Mapping[Facet, str] = {"game": "ruleset", "role": "role", "tag": "tags"}  # each one's field of a summary


class Choice(NamedTuple):
    """A game, a role or a tag to filter by."""

    key: str  # in lower case, since "Boss" and "boss" are one choice
    label: str
    matches: int


def _values_in(field: str, facet: Facet) -> dict[str, str]:
    """Return the game, the role or the tags in a field of a summary, by their keys."""
    return {value.casefold(): value for value in (field.split(", ") if facet == "tag" else [field]) if value}


def _filtered(items: list[_Indexed], facet: Facet, key: str) -> list[_Indexed]:
    fields = list(map(attrgetter(f"summary.{FACETS[facet]}"), items))
    matching = {field for field in set(fields) if key in field.casefold() and key in _values_in(field, facet)}
    return list(compress(items, map(matching.__contains__, fields)))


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
        index = cls(items)
        _ = index.useful_facets  # it may read every item, which would add to the stall of listing them
        pause()
        return index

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
    def useful_facets(self) -> list[Facet]:
        """Those in which the statblocks differ."""

        def differs(field: str) -> bool:
            fields = map(attrgetter(f"summary.{field}"), self.items)
            return any(map(next(fields, "").__ne__, fields))

        return [facet for facet, field in FACETS.items() if differs(field)]

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(" ".join({item.own_text for item in self.items})))


class Search:
    def __init__(
        self, index: SearchIndex, rulesets: RulesetRegistry, order: str = "Name", filters: Mapping[Facet, str] = {}
    ) -> None:
        self._index, self._rulesets, key = index, rulesets, ORDERS[order]
        items = index.items
        for facet, wanted in filters.items():
            items = _filtered(items, facet, wanted)
        self._items, self._is_ranked = sorted(items, key=key) if key else items, key is None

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

    def choices(self, text: str, facet: Facet) -> list[Choice]:
        """Return the games, the roles or the tags of what matches the text, with the commonest first."""
        counts, labels = Counter[str](), dict[str, str]()
        for field, count in Counter(map(attrgetter(FACETS[facet]), self.find(text))).most_common():
            for key, value in _values_in(field, facet).items():
                counts[key] += count
                labels.setdefault(key, self._rulesets[value].name if facet == "game" else value)
        return [Choice(key, labels[key], count) for key, count in counts.most_common()]
