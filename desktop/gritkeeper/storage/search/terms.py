"""Turns text into the terms that are indexed, and a query into the starts of terms.

SQLite's own tokenizers drop emoji and punctuation, keep some accents, and take a sentence of Chinese for one word. So
text is folded here, one character at a time, and SQLite only splits the result at its spaces.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, islice

# Thai and Lao, Burmese, Khmer, Japanese kana and Chinese characters. Any character of these may start a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_MAX_UNSPACED_TERM = 8  # a longer phrase is looked for in pieces
_PLAIN_LETTERS = dict(zip("øłđðħıŧ", "olddhit", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
_IGNORED = re.compile("[\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]")  # these choose an emoji's style and skin tone
_TO_FULL_WIDTH, _KATAKANA_TO_HIRAGANA = 0xFEE0, -0x60


def _fold_decomposed(character: str) -> str:
    category = unicodedata.category(character)
    if unicodedata.combining(character) or category == "Cf" or _IGNORED.match(character):
        return ""
    if "ァ" <= character <= "ヶ":
        return chr(ord(character) + _KATAKANA_TO_HIRAGANA)
    if category[0] in "LMN":
        return _PLAIN_LETTERS.get(character, character)
    if category[0] == "Z" or category in ("Cc", "Cs"):
        return " "
    # A sign is a term by itself. In its full-width form, it is no separator and no operator to SQLite.
    return f" {chr(ord(character) + _TO_FULL_WIDTH) if character.isascii() else character} "


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        folded = self[code] = "".join(map(_fold_decomposed, decomposed))
        return folded


_FOLDING = _Folding()


def _each_start(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][start : start + _MAX_UNSPACED_TERM] for start in range(len(run[0])))} "


def _in_pieces(run: re.Match[str]) -> str:
    starts = range(0, len(run[0]), _MAX_UNSPACED_TERM)
    return f" {' '.join(run[0][start : start + _MAX_UNSPACED_TERM] for start in starts)} "


def index_terms(text: str) -> str:
    """Return the text's terms, with spaces between them."""
    return _UNSPACED_RUN.sub(_each_start, text.translate(_FOLDING))


def spaced_terms(terms: str) -> set[str]:
    """Return those of these terms that are in a script with spaces. Few of the others ever occur twice."""
    return set(_UNSPACED_RUN.sub("", terms).split())


def _is_punctuation(term: str) -> bool:
    category = unicodedata.category(term[0])
    return category[0] == "P" or category in ("Sm", "Sc", "Sk")


def query_terms(text: str) -> tuple[str, ...]:
    """Return the starts of terms that a match must have. Punctuation counts only if there is nothing else."""
    terms = _UNSPACED_RUN.sub(_in_pieces, text.translate(_FOLDING)).split()
    return tuple(dict.fromkeys([term for term in terms if not _is_punctuation(term)] or terms))


class TermFinder:
    """Finds a query's terms in a text, by the same rules as the index."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = frozenset(terms)
        self._patterns = {term: _pattern(term) for term in sorted(self.terms, key=len, reverse=True)}
        self._any = re.compile("|".join(self._patterns.values()))

    def terms_in(self, text: str) -> set[str]:
        folded = text.translate(_FOLDING)
        return {term for term, pattern in self._patterns.items() if term in folded and re.search(pattern, folded)}

    def ranges_in(self, text: str, limit: int) -> list[range]:
        """Return the positions in the text of its first matches, in order. An accent stays with its letter."""
        matches = list(islice(self._any.finditer(text.translate(_FOLDING)), limit))
        if not matches:
            return []
        ends = list(accumulate(map(len, map(_FOLDING.__getitem__, map(ord, text)))))
        return [
            range(bisect_right(ends, match.start()), bisect_right(ends, ends[bisect_left(ends, match.end())]))
            for match in matches
        ]


def _pattern(term: str) -> str:
    """The look-behind comes after the term, since a pattern that starts with plain text is searched much faster."""
    if _UNSPACED_RUN.match(term):
        return re.escape(term)
    return f"{re.escape(term)}(?<![^ {_UNSPACED}].{{{len(term)}}})"
