"""Finds the records in an XML file, within the import's limits. It expands no entity, and loads nothing else."""

import io
from collections import Counter
from collections.abc import Container
from typing import NamedTuple, cast

from lxml import etree

from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.read_result import MAX_DEPTH, TOO_DEEP, TOO_MANY, Unreadable
from gritkeeper.exchange.readers.decoding import UnknownEncoding

Element = etree._Element
MAX_ELEMENTS = 3_000_000
_MAX_RECORD_ELEMENTS = 50_000
_ENTITIES = "It defines XML entities, which are not read. Write their text out in full."


class XmlRecord(NamedTuple):
    line: int
    name: str
    text: str  # the whole element


class XmlFile(NamedTuple):
    root: str
    children: Counter[str]  # the tags of the root's children
    records: list[XmlRecord]


def tag_of(element: Element) -> str:
    """Return the tag in lower case, without its namespace. An entity has none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def find_records(source: bytes | str, tags: Container[str]) -> XmlFile:
    """Return the outermost elements that have one of these tags and any children."""
    data = source.encode(errors="replace") if isinstance(source, str) else source
    content = data.removeprefix(b"\xef\xbb\xbf").lstrip()  # XML allows nothing before its declaration
    if content.startswith(b"<monster") and content[8:9] in b"> \t\r\n":  # several may be pasted together
        data, content = (b"<compendium>" + part + b"</compendium>" for part in (data, content))
    skipped_lines = data.count(b"\n") - content.count(b"\n")
    events = etree.iterparse(
        io.BytesIO(content),
        ("start", "end"),
        encoding="utf-8" if isinstance(source, str) else None,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    collector = _Collector(tags, skipped_lines)
    try:
        for event, element in events:
            if event == "start":
                collector.start(element)
            else:
                collector.end(element)
    except etree.XMLSyntaxError as error:
        raise _as_unreadable(error, skipped_lines) from None
    return XmlFile(collector.root, collector.children, collector.records)


class _Collector:
    """Keeps each record as text and discards the rest, so that the whole tree is never in memory."""

    def __init__(self, tags: Container[str], skipped_lines: int) -> None:
        self.root, self.children, self.records = "", Counter[str](), list[XmlRecord]()
        self._tags, self._skipped_lines = tags, skipped_lines
        self._depth = self._count = 0
        self._record_depth = self._record_start = 0  # the depth and the count at which the open record began

    def start(self, element: Element) -> None:
        self._depth += 1
        self._count += 1
        _check_limits(self._depth, self._count, self._count - self._record_start if self._record_depth else 0)
        if self._record_depth:
            return
        tag = tag_of(element)
        if self._depth == 1:
            self.root = tag
            _refuse_entities(element)
        elif self._depth == 2:
            self.children[tag] += 1
        if tag in self._tags:
            self._record_depth, self._record_start = self._depth, self._count

    def end(self, element: Element) -> None:
        if self._depth == self._record_depth:
            self._record_depth = 0
            if len(element):
                text = etree.tostring(element, encoding="unicode", with_tail=False)
                line = cast(int, element.sourceline) + self._skipped_lines
                self.records.append(XmlRecord(line, _name_of(element), text))
            if len(self.records) > MAX_STATBLOCKS:
                raise Unreadable(TOO_MANY)
        if not self._record_depth and (parent := element.getparent()) is not None:
            element.clear()
            while element.getprevious() is not None:
                del parent[0]
        self._depth -= 1


def parse_record(record: XmlRecord) -> Element:
    try:
        return etree.fromstring(record.text, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:  # it uses an entity of a DTD, which was not loaded
        raise _as_unreadable(error, record.line - 1) from None


def _name_of(element: Element) -> str:
    return next((child.text or "" for child in element if tag_of(child) == "name"), "")


def _check_limits(depth: int, count: int, count_in_record: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(TOO_DEEP)
    if count > MAX_ELEMENTS:
        raise Unreadable(f"It has more than {MAX_ELEMENTS:,} XML elements.")
    if count_in_record > _MAX_RECORD_ELEMENTS:
        raise Unreadable(f"One of its creatures has more than {_MAX_RECORD_ELEMENTS:,} XML elements.")


def _refuse_entities(root: Element) -> None:
    if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():  # type: ignore[attr-defined]
        raise Unreadable(_ENTITIES)


def _as_unreadable(error: etree.XMLSyntaxError, skipped_lines: int) -> Unreadable:
    line, cause = max(1, error.lineno or 1) + skipped_lines, str(error.msg).partition(", line ")[0].strip().rstrip(".")
    if cause.startswith("Excessive depth"):  # the parser reads ahead, so it may meet a limit of its own first
        return Unreadable(TOO_DEEP)
    if "amplification" in cause:
        return Unreadable(_ENTITIES)
    if "encoding" in cause.lower():
        return UnknownEncoding(f"Line {line} is not in the encoding that the file names. Choose its encoding.")
    advice = " Write each & as &amp;." if "EntityRef" in cause else ""
    return Unreadable(f"Line {line} is not valid XML: {cause[:200]}.{advice}")
