"""Turns HTML into plain text, with a line for each paragraph."""

import re

from lxml import etree

from gritkeeper.exchange.parsing.read_result import TOO_DEEP, Unreadable

_BLOCKS = "address article aside blockquote body dd details div dl dt figure footer form header hr li main ol p pre"
_PARAGRAPHS = {*_BLOCKS.split(), "section", "summary", "table", "ul", "caption"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = {"head", "script", "style", "template", "svg", "nav", "button", "select", "noscript"}
_MAX_DEPTH = 250  # a saved page is nested far more deeply than a statblock's data
_MARKUP = re.compile(r"</[a-z][a-z\d]{0,9}>|<(?:br|hr|p|li) ?/?>|&(?:[a-z]{2,8}|#\d{1,7}|#x[\da-f]{1,6});", re.I)


def has_html(text: str) -> bool:
    return ("<" in text or "&" in text) and bool(_MARKUP.search(text))


class _TextCollector:
    """A target for lxml's parser, which then builds no tree."""

    def __init__(self, marks_headings: bool) -> None:
        self._marks_headings = marks_headings
        self._pieces: list[str] = []
        self._is_raised = False
        self._depth = self._unseen_depth = self._pre_depth = 0

    def _add_break(self, tag: str) -> None:
        if tag in _PARAGRAPHS or tag in _HEADINGS:
            self._pieces.append("\n\n")

    def _count(self, tag: str, step: int) -> None:
        self._depth += step
        self._unseen_depth += step * (tag in _UNSEEN)
        self._pre_depth += step * (tag == "pre")

    def start(self, tag: str, attributes: object) -> None:
        self._count(tag, 1)
        if self._depth > _MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        self._add_break(tag)
        self._is_raised = tag == "sup"
        if tag in ("br", "tr"):
            self._pieces.append("\n")
        elif tag in _HEADINGS and self._marks_headings:
            self._pieces.append("#" * _HEADINGS[tag] + " ")

    def end(self, tag: str) -> None:
        self._count(tag, -1)
        self._is_raised = False
        self._add_break(tag)
        if tag in ("td", "th"):
            self._pieces.append(" | ")

    def data(self, text: str) -> None:
        if self._is_raised and text.isdecimal():  # a footnote's number must not join the number before it
            text = f" ({text})"
        if not self._unseen_depth:
            self._pieces.append(text if self._pre_depth else text.replace("\n", " "))

    def close(self) -> str:
        return "".join(self._pieces)


def page_text(html: str, marks_headings: bool = True) -> str:
    """Return the text with an empty line between paragraphs, a | after each cell, and each heading as in Markdown."""
    parser = etree.HTMLParser(target=_TextCollector(marks_headings), no_network=True, huge_tree=True)  # type: ignore[call-overload,call-arg,arg-type,unused-ignore]
    parser.feed(html.replace("\0", "").encode(errors="replace").decode() or " ")
    lines = (" ".join(line.split()) for line in str(parser.close()).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def html_to_text(html: str) -> str:
    return page_text(html, marks_headings=False).replace("\n\n", "\n")
