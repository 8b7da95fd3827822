"""Turns the bytes of a file into text."""

from typing import NamedTuple

from charset_normalizer import from_bytes

from gritkeeper.exchange.parsing.read_result import Unreadable

ENCODINGS = {  # those that the preview offers, by Python's name
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "mac_roman": "Western European (old Mac)",
    "cp850": "Western European (DOS)",
    "koi8_r": "Cyrillic (KOI8-R)",
}
_UNICODE = ("utf_8", "utf_16", "utf_32")
_GUESSED = ("cp1252", "cp1251")  # a short file gives too little evidence to choose among more
_MAX_CHAOS = 0.15  # the library's measure of how unlike writing a text is


class UnknownEncoding(Unreadable):
    """The GM may be able to name the file's encoding."""


class Decoded(NamedTuple):
    text: str
    encoding: str  # empty if the file is Unicode


def encoding_name(encoding: str) -> str:
    return ENCODINGS.get(encoding, encoding)


def decode(data: bytes, encoding: str = "") -> Decoded:
    """A file that is valid Unicode is read as that. Any other is read in `encoding`, or else in the likeliest."""
    allowed = [*_UNICODE, *([encoding] if encoding else _GUESSED)]
    matches = from_bytes(data, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    readings = [(name, match) for name in allowed for match in matches if name in match.could_be_from_charset]
    name, best = min(readings, key=lambda pair: 0 if pair[0] in _UNICODE else pair[1].chaos, default=("", None))
    is_garbled = best is not None and name in _GUESSED and not encoding and best.chaos > _MAX_CHAOS
    if best is None or is_garbled or str(best).count("\0") > len(data) // 5:  # as in UTF-16 with no byte-order mark
        expected = f"UTF-8 or {encoding_name(encoding)}" if encoding else "UTF-8, and its encoding cannot be told"
        raise UnknownEncoding(f"It is not text in {expected}. Choose its encoding, or save it as UTF-8.")
    return Decoded(str(best), "" if name in _UNICODE else name)
