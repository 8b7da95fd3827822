"""Lays a record's source out for an editor, and takes the GM's version of it back."""

import re
from functools import lru_cache

from pydantic_core import from_json, to_json

from gritkeeper.exchange.parsing.read_result import Source

MAX_EDITABLE = 2_000_000  # characters
_MAX_LINE = 3000  # an editor lays a whole line out at once, which is slow for a picture in base64
_FOLD = "\N{ZERO WIDTH SPACE}\N{WORD JOINER}\n"
_LINE_END = re.compile("\r\n?|[\u2028\u2029]")


def _indented(text: str) -> str:
    try:
        indented = to_json(from_json(text), indent=2).decode()
    except (ValueError, TypeError):  # it is shown as it is, for the GM to mend
        return text
    return indented if len(indented) <= MAX_EDITABLE else text


def _folded(line: str) -> str:
    pieces, start = [], 0
    while len(line) - start > _MAX_LINE:
        end = line.rfind(" ", start + _MAX_LINE // 2, start + _MAX_LINE) + 1 or start + _MAX_LINE
        pieces.append(line[start:end])
        start = end
    return _FOLD.join((*pieces, line[start:]))


@lru_cache(1)
def text_to_edit(source: Source) -> str:
    """Return the text with JSON indented, and very long lines folded. Of one too long to edit, return the start."""
    text = source.text[: MAX_EDITABLE + 1].encode(errors="replace").decode()
    if source.suffix == ".json" and len(text) <= MAX_EDITABLE:
        text = _indented(text)
    lines = _LINE_END.sub("\n", text).split("\n")
    return "\n".join([line if len(line) <= _MAX_LINE else _folded(line) for line in lines])


def edited_source(source: Source, text: str) -> Source:
    """Return the source with the editor's text. Prose that replaces JSON or XML is read as if it were pasted."""
    has_changed_kind = source.suffix in (".json", ".xml") and text.lstrip()[:1].isalnum()
    return Source(text.replace(_FOLD, ""), "" if has_changed_kind else source.suffix)
