"""Small helpers for text that comes from a user's file."""

import re
from functools import lru_cache
from unicodedata import normalize

_CHUNK_LENGTH = 500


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
