"""Splits a text into tokens, and matches rules against them.

A rule is a regular expression over kinds of token: `<dc> <number> <ability>` matches "DC 13 Constitution".
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from gritkeeper.exchange.actions.vocabulary import KINDS, MEANINGS, Meaning

MAX_LENGTH = 6000  # of the text that is read

_SYMBOLS = {kind: chr(0x100 + index) for index, kind in enumerate(KINDS)}  # one character stands for each kind
_DIE = r"(?:\d{1,4}[ ]?[dw][ ]?|(?<![^\W\d_])[dw])\d{1,4}(?:!|k[hl]\d{0,2})?"
_TOKEN = re.compile(
    rf"""(?P<dice>{_DIE}
            (?:\ ?[×x]\ ?\d{{1,2}}(?!\d) | (?:\ ?(?:\+\ ?-|[-+])\ ?(?:{_DIE}|\d{{1,6}})){{0,6}}))
      | (?P<bonus>(?<!\w)[-+](?!\ \d+\ ?\(\d+[dw]\d)\ ?\d{{1,3}}(?!\d|\ ?[dw]\d))
      | (?P<number>\d{{1,6}})
      | (?P<stop>(?<!\bvs)[.!?](?=[ ]*$|[ ]+(?-i:[^a-z,;)])|(?-i:[A-Z][a-z])))
      | d'|[^\W\d_]+(?:['][^\W\d_]+)?|[-+&()\[\]:;,/—]""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN = str.maketrans({"−": "-", "–": "-", "\u2011": "-", "’": "'", "*": None, "_": None, "`": None, "\xad": None})
_MULTIPLICATION = re.compile(r"(?<=\d) ?\* ?(?=\d)")
_SCANNED_ONE = re.compile(r"\b[lI](?=d\d)")  # a scanned book has `ld6`
_BRACKETED_WORDS = re.compile(r"\[([^\W\d][^\[\]\d]{0,40})\]")


def _words_of(phrase: str) -> tuple[str, ...]:
    return tuple(match[0] for match in _TOKEN.finditer(phrase))


_BY_WORDS = {_words_of(phrase): meaning for phrase, meaning in MEANINGS.items()}
_LONGEST: dict[str, int] = {}  # how many words the longest phrase has, by its first word
for _words in _BY_WORDS:
    _LONGEST[_words[0]] = max(len(_words), _LONGEST.get(_words[0], 0))


def rule(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!P)<(\w+)>", lambda match: _SYMBOLS[match[1]], pattern), re.VERBOSE)


def plain(text: str) -> str:
    """Return the text on one line, without emphasis, and with one kind of minus sign."""
    text = _SCANNED_ONE.sub("1", _MULTIPLICATION.sub("×", text[:MAX_LENGTH])).translate(_PLAIN)
    return " ".join(_BRACKETED_WORDS.sub(r"\1", text).split())


class Token(NamedTuple):
    kind: str
    value: str
    start: int
    end: int


class Span(NamedTuple):
    """A run of tokens, by their indexes."""

    start: int
    end: int


_STOP = _SYMBOLS["stop"]


class Tokens:
    def __init__(self, text: str, own_types: Container[str] = ()) -> None:
        """`own_types` are the campaign's damage types."""
        self.text = plain(text)
        self.items = list(_tokenize(self.text, own_types))
        self.all = Span(0, len(self.items))
        self._symbols = "".join([_SYMBOLS[token.kind] for token in self.items])

    def search(self, rule: re.Pattern[str], span: Span) -> re.Match[str] | None:
        return rule.search(self._symbols, *span)

    def match(self, rule: re.Pattern[str], span: Span) -> re.Match[str] | None:
        return rule.match(self._symbols, *span)

    def find_all(self, rule: re.Pattern[str], span: Span) -> Iterator[re.Match[str]]:
        return rule.finditer(self._symbols, *span)

    def has(self, span: Span, *kinds: str) -> bool:
        symbols = self._symbols[span.start : span.end]
        return any(_SYMBOLS[kind] in symbols for kind in kinds)

    def kind_at(self, index: int) -> str:
        return self.items[index].kind if 0 <= index < len(self.items) else "stop"

    def first_value(self, span: tuple[int, int], *kinds: str) -> str:
        return next((token.value for token in self.items[span[0] : span[1]] if token.kind in kinds), "")

    def sentence_at(self, index: int) -> Span:
        end = self._symbols.find(_STOP, index)
        return Span(self._symbols.rfind(_STOP, 0, index) + 1, len(self.items) if end < 0 else end + 1)

    def sentences(self, span: Span) -> Iterator[Span]:
        """Yield the parts of the span that full stops divide it into."""
        start = span.start
        while start < span.end:
            end = min(span.end, self.sentence_at(start).end)
            yield Span(start, end)
            start = end

    def words(self, span: tuple[int, int]) -> str:
        """Return the text of the span."""
        start, end = span
        return self.text[self.items[start].start : self.items[end - 1].end] if start < end else ""


def _tokenize(text: str, own_types: Container[str]) -> Iterator[Token]:
    matches = list(_TOKEN.finditer(text))
    words, next_index = [match[0].lower() for match in matches], 0
    for index, match in enumerate(matches):
        if index < next_index:
            continue
        word = words[index]
        if kind := match.lastgroup:
            yield Token(kind, word, *match.span())
            continue
        length, meaning = _phrase_at(words, index) if word in _LONGEST else (1, ())
        next_index = index + length
        if length == 1 and word in own_types and word != "magical":
            meaning = (("type", word),)
        if not meaning and word != "-":
            meaning = (("capital" if match[0][0].isupper() else "word", word),)
        for kind, value in meaning:
            yield Token(kind, value, match.start(), matches[next_index - 1].end())


def _phrase_at(words: list[str], index: int) -> tuple[int, Meaning]:
    for length in range(min(_LONGEST[words[index]], len(words) - index), 0, -1):
        if meaning := _BY_WORDS.get(tuple(words[index : index + length])):
            return length, meaning
    return 1, ()
