"""Finds what matches a text, in groups, with the best first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import monotonic

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.search.documents import Kind, log_of
from gritkeeper.campaign.search.indexer import Indexer
from gritkeeper.campaign.search.results import Group, Result
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.search.index import Match
from gritkeeper.storage.search.terms import TermFinder, query_terms

_FIRST_RESULTS, _FIRST_LINES_OF_ONE_LOG = 5, 3
_COUNTED = 200  # counting every match would take as long as there are matches


class Search:
    """The index is made by the first call of `catch_up` or `find`. After a StorageError, the next starts it again."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._indexer: Indexer | None = None

    @property
    def is_complete(self) -> bool:
        return bool(self._indexer and self._indexer.is_complete)

    @property
    def has_all_names(self) -> bool:
        """Return whether the last `find` lacked nothing but log lines, which are listed last."""
        return bool(self._indexer and self._indexer.has_all_names)

    @property
    def has_skipped_damage(self) -> bool:
        return bool(self._indexer and self._indexer.has_skipped_damage)

    @property
    def progress(self) -> float:
        return self._indexer.progress if self._indexer else 0

    @contextmanager
    def _using_indexer(self) -> Iterator[Indexer]:
        try:
            self._indexer = self._indexer or Indexer(self._campaign)
            self._indexer.plan()
            yield self._indexer
        except StorageError:
            self.close()
            raise

    def catch_up(self, seconds: float = float("inf")) -> None:
        """Index what is missing, for about that long. It takes at least one step."""
        deadline = monotonic() + seconds
        with self._using_indexer() as indexer:
            indexer.step()
            while not indexer.is_complete and monotonic() < deadline:
                indexer.step()

    def find(self, text: str, limits: Mapping[Kind, int] = {}) -> list[Group]:
        """Return the groups that have a match. One with no entry in `limits` has only its first few results.

        Until the index is complete some results are missing, but none is ever outdated. If nothing matches, each word
        is tried without a last "s".
        """
        terms = query_terms(text)
        singular = tuple(term.removesuffix("s") if len(term) > 3 else term for term in terms)
        groups = self._find(terms, limits) if terms else []
        return groups if groups or singular == terms else self._find(singular, limits)

    def _find(self, terms: tuple[str, ...], limits: Mapping[Kind, int]) -> list[Group]:
        finder, ranked = TermFinder(terms), []
        with self._using_indexer() as indexer:
            for kind in filter(indexer.can_search, Kind):
                counted = max(_COUNTED, limits.get(kind, 0) + _COUNTED)
                if matches := indexer.index.find(kind, terms, counted + 1):
                    shown = matches[: limits[kind]] if kind in limits else _first_few(kind, matches)
                    documents = [indexer.index.document(match) for match in shown]
                    results = [Result(self._campaign, kind, document, finder) for document in documents]
                    group = Group(kind, results, min(len(matches), counted), len(matches) <= counted)
                    is_whole_name = query_terms(documents[0].name) == terms
                    ranked.append((0 if is_whole_name else 1 if matches[0].is_in_name else 2, group))
        return [group for _, group in sorted(ranked, key=lambda each: each[0])]

    def close(self) -> None:
        if self._indexer:
            self._indexer.close()
        self._indexer = None


def _first_few(kind: Kind, matches: Sequence[Match]) -> Sequence[Match]:
    """Return the best matches. One fight's lines do not crowd out those of the others."""
    if kind is not Kind.LOG_LINE or len(matches) <= _FIRST_RESULTS:
        return matches[:_FIRST_RESULTS]
    taken, counts = [], Counter[int]()
    for match in matches:
        counts[log_of(match.rank)] += 1
        if counts[log_of(match.rank)] <= _FIRST_LINES_OF_ONE_LOG:
            taken.append(match)
            if len(taken) == _FIRST_RESULTS:
                break
    return taken
