"""Picks the reader for a source, by its content and its suffix. A file that no reader takes is named for what it is."""

import re
from collections.abc import Sequence
from pathlib import Path

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.exchange.parsing.html_text import page_text
from gritkeeper.exchange.parsing.markup import without_wiki_links
from gritkeeper.exchange.parsing.read_result import (
    MAX_BYTES,
    ROW,
    CarriedGame,
    NoStatblocks,
    ReadResult,
    Source,
    Unreadable,
)
from gritkeeper.exchange.parsing.yaml_text import load_yaml
from gritkeeper.exchange.readers import grids, workbook_checks
from gritkeeper.exchange.readers.apps import fight_club
from gritkeeper.exchange.readers.apps.related_files import LoadRelated
from gritkeeper.exchange.readers.decoding import UnknownEncoding, decode
from gritkeeper.exchange.readers.json_file import read_document, read_json
from gritkeeper.exchange.readers.obsidian import read_note
from gritkeeper.exchange.readers.row_source import source_as_grid
from gritkeeper.exchange.readers.text.document import read_text
from gritkeeper.exchange.readers.text.markdown import has_pipe_table

Parsed = Sequence[ReadResult | CarriedGame | grids.Grid]  # the records, and any tables that are still to be read

_MARKDOWN, _JSON, _YAML = (".md", ".markdown"), (".json", ".jsonl", ".db", ".monster"), (".yaml", ".yml")
FOLDER_SUFFIXES = (*_MARKDOWN, *_YAML, ".json", ".monster", ".xml", ".txt")
_WORKBOOK_SIGNATURES = (workbook_checks.ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")  # the second is the old XLS format's
_COPY_ITS_TEXT = "Open it, copy the statblocks, and paste them here with Ctrl+V."
_DOCUMENT, _PICTURE = (
    f"It is a word processor's document. {_COPY_ITS_TEXT}",
    "It is a picture, and has no text to read.",
)
_ARCHIVE = "It is an archive. Unpack it, and import what is in it."
_BY_SIGNATURE = {
    b"SQLite format": "It is a campaign or another database. Open the campaign, and copy from its bestiary.",
    b"%PDF": f"It is a PDF. {_COPY_ITS_TEXT}",
    b"{\\rtf": _DOCUMENT,
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF"), _PICTURE),
    **dict.fromkeys((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a"), _ARCHIVE),
}
_BY_SUFFIX = {
    ".toml": "It is a game, and holds no statblocks. Import it by itself, as a game.",
    ".zip": _ARCHIVE,
    ".numbers": "It is a Numbers spreadsheet. Export it from Numbers as XLSX or CSV.",
    ".ldb": "It is a part of a Foundry compendium. Export the actors from Foundry as JSON.",
    **dict.fromkeys((".doc", ".docx", ".odt", ".pages", ".epub"), _DOCUMENT),
}
_STARTS_AS_JSON = re.compile(r"\s*(?:\{(?!\{)|\[\s*\{)")
_STARTS_AS_HTML = re.compile(
    r"\s*<(?:!doctype|html|head|meta|body|div|p|h\d|table|section|article|span|!--Start)\b", re.I
)
_DATA_FENCE = re.compile(r"\s*```(json|ya?ml)\b", re.IGNORECASE)  # as when copied from a chat or a forum
_HAS_A_YAML_LIST = re.compile(r"(?m)^ *- name: .*\n +\w+: ")
_SNIFFED_LENGTH = 100_000


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"It cannot be read: {error.strerror}.") from None


class SourceParser:
    def __init__(self, source: Path | str | Source, ruleset: AnyRuleset, load_related: LoadRelated) -> None:
        self._source = Source(source) if isinstance(source, str) else source
        self._ruleset, self._load_related = ruleset, load_related
        self._suffix, self._title = self._source.suffix.lower(), source.stem if isinstance(source, Path) else ""
        self.encoding: str | None = None  # of a file that is not Unicode. It is empty if it cannot be told

    def parse(self, encoding: str) -> Parsed:
        try:
            return self._parse_bytes(encoding)
        except UnknownEncoding:
            self.encoding = ""
            raise

    def _parse_bytes(self, encoding: str) -> Parsed:
        source, suffix = self._source, self._suffix
        if isinstance(source, Source) and suffix == ROW:
            return [source_as_grid(source.text)]
        data = _read_bytes(source) if isinstance(source, Path) else source.text.encode(errors="replace")
        if len(data) > MAX_BYTES:
            raise Unreadable(f"It is over {MAX_BYTES // 10**6} MB, which is the most that one file may be.")
        if kind := next(
            (text for start, text in _BY_SIGNATURE.items() if data.startswith(start)), _BY_SUFFIX.get(suffix)
        ):
            raise Unreadable(kind)
        if data.startswith(_WORKBOOK_SIGNATURES):
            return [*workbook_checks.check_workbook(data), *grids.from_workbook(data, self._ruleset)]
        if not data.strip():
            return []
        if suffix == ".xml" and not encoding and re.match(rb"<\?xml[^>]*encoding=.(?!utf)", data[:100], re.IGNORECASE):
            return fight_club.read_xml(data)  # it declares its own encoding
        text, used = decode(data, encoding) if isinstance(source, Path) else (data.decode(), "")
        self.encoding = used or None
        return self._parse_text(text.removeprefix("\ufeff"))

    def _parse_text(self, text: str) -> Parsed:
        suffix = self._suffix
        if (fence := _DATA_FENCE.match(text)) and text.rstrip().endswith("```") and text.count("```") == 2:
            suffix, text = f".{fence[1].lower()}", text[fence.end() :].rstrip().removesuffix("```")
        start = text[:_SNIFFED_LENGTH]
        if suffix == ".xml" or (suffix in ("", ".txt") and start.lstrip().startswith(fight_club.XML_STARTS)):
            return fight_club.read_xml(text)
        if suffix in _JSON or _STARTS_AS_JSON.match(start):
            return list(read_json(text, self._load_related))
        is_markup = suffix in (".html", ".htm") or (
            suffix not in _MARKDOWN and _STARTS_AS_HTML.match(start) and "**" not in start
        )
        if is_markup:
            return self._parse_table_or_text(page_text(text))
        is_fenced = "statblock" in start or start.lstrip().startswith("---")
        if suffix in _YAML or (suffix in ("", ".txt") and not is_fenced and _HAS_A_YAML_LIST.search(start)):
            return list(
                read_document(load_yaml(without_wiki_links(text) if "[[/" not in text else text), self._load_related)
            )
        return self._parse_table_or_text(text)

    def _parse_table_or_text(self, text: str) -> Parsed:
        """A table of creatures has a heading for the name and for a stat. One with unknown headings is tried last."""
        ruleset, suffix = self._ruleset, self._suffix
        is_markdown = (
            suffix in _MARKDOWN or has_pipe_table(text) or bool(re.search(r"(?m)^[> ]*(?:```|~~~) ?statblock", text))
        )
        if not is_markdown and grids.starts_as_a_table(text, ruleset):
            return list(grids.from_text(text, ruleset))
        lines = text.replace("\r\n", "\n").replace("\r", "\n")
        is_a_sheet = suffix in (".csv", ".tsv")
        found = (
            read_text(lines, ruleset, self._title)
            if is_a_sheet
            else read_note(lines, self._title, ruleset, is_markdown)
        )
        if found and not (is_a_sheet and grids.has_columns(text)):
            return found
        if is_a_sheet or (not is_markdown and grids.has_columns(text)):
            return list(grids.from_text(text, ruleset))
        raise NoStatblocks("It holds no statblocks. Each needs a name and its health, as in: Rat, 4 HP, bite 1d4.")
