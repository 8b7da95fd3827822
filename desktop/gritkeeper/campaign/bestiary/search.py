"""Finds statblocks by a few letters of their name, role, tags or ruleset, even if those are misspelt."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple
from unicodedata import normalize

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from gritkeeper.campaign.statblock_records import HAZARD_HEALTH
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.storage.values import StatblockSummary

_MAX_WORDS, _MAX_SPELLINGS = 8, 24
_ENOUGH_MATCHES = 5  # with fewer exact matches, misspellings are tried too
_DIGITS, _ACCENTS = re.compile("[0-9]+"), re.compile("[\u0300-\u036f]")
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
    all_text: str  # those and its ruleset
    sort_key: str  # puts Goblin 2 before Goblin 10


def _index(summary: StatblockSummary, ruleset_text: str) -> _Indexed:
    kind = " hazard" if summary.health == HAZARD_HEALTH else ""
    name, own_text = _fold(summary.name), _fold(f"{summary.name} {summary.role} {summary.tags}{kind}")
    padded_name = _DIGITS.sub(lambda digits: digits[0].zfill(9), name)
    return _Indexed(summary, name, own_text, f"{own_text} {ruleset_text}", f"{padded_name}\0{summary.key:09}")


def _rank(phrase: str, first_word: str, item: _Indexed) -> int:
    """Return how well the item matches. Lower is better."""
    if first_word not in item.name:
        return 3 if first_word in item.own_text else 4
    if item.name.startswith(phrase):
        return 0 if item.name == phrase else 1
    return 2


ORDERS: dict[str, Callable[[_Indexed], Any]] = {
    "Name": lambda item: 0,  # they are in the order of their names already
    "Weakest": lambda item: (item.summary.health == HAZARD_HEALTH, item.summary.health),  # hazards are last
    "Toughest": lambda item: -item.summary.health,
    "Ruleset": lambda item: item.summary.ruleset,
    "Newest": lambda item: -item.summary.key,
}


class Search:
    _items: list[_Indexed]
    _rulesets: RulesetRegistry

    def __init__(
        self,
        summaries: Iterable[StatblockSummary],
        rulesets: RulesetRegistry,
        order: str = "Name",
        earlier: "Search | None" = None,
    ) -> None:
        """Index the summaries, reusing what `earlier` has indexed."""
        ruleset_text = cache(lambda id_: f"{_fold(rulesets[id_].full_name)} {id_}")
        self._rulesets = rulesets  # under others, a game may have another name
        known = {item.summary: item for item in earlier._items} if earlier and earlier._rulesets is rulesets else {}
        items = (known.get(summary) or _index(summary, ruleset_text(summary.ruleset)) for summary in summaries)
        self._items = sorted(items, key=attrgetter("sort_key"))
        self._items.sort(key=ORDERS[order])
        self._is_ranked = order == "Name"

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(set(re.findall(r"[^\W\d]{3,}", " ".join({item.all_text for item in self._items}))))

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
            matches = [item for item in items if word in item.all_text]
            if len(matches) < _ENOUGH_MATCHES and (spellings := self._spellings(word)):
                has_spelling = re.compile("|".join(spellings)).search
                matches += [item for item in items if word not in item.all_text and has_spelling(item.all_text)]
            items = matches
        if words and self._is_ranked:
            items = sorted(items, key=partial(_rank, " ".join(words), words[0]))
        return [item.summary for item in items]
