"""Small helpers for text that comes from a user's file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

_CHUNK_LENGTH = 500
_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")


def is_blank(text: str) -> bool:
    return text.strip().casefold() in {"", "-", "–", "—", "none", "null", "n/a", "na"}


@lru_cache(4096)
def lookup_key(heading: str) -> str:
    """Return only the letters and digits, in lower case: `Hit Points` and `hit_points` both give `hitpoints`."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def compose_accents(text: str) -> str:
    """Return the text in NFC. Long text is done in chunks, because a run of accents takes quadratic time."""
    if len(text) <= _CHUNK_LENGTH:
        return normalize("NFC", text)
    chunks = re.findall(rf"(?s).{{1,{_CHUNK_LENGTH}}}\S{{0,100}}", text)  # each runs on to the end of its last word
    return "".join(normalize("NFC", chunk) for chunk in chunks)


def quoted(text: str, length: int = 40) -> str:
    """Return the start of the text in quotation marks, for use in a message."""
    text = " ".join(text.split())
    return f"“{text[:length]}…”" if len(text) > length else f"“{text}”"


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z])", text)


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield each piece of the text, after the separator that came before it."""
    masked = text
    for _ in range(2 if "(" in text or "[" in text else 0):  # brackets may hold brackets
        masked = _BRACKETS.sub(lambda match: "\0" * len(match[0]), masked)
    start, before = 0, ""
    for match in separator.finditer(masked):
        yield before, text[start : match.start()]
        start, before = match.end(), match[0]
    yield before, text[start:]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
