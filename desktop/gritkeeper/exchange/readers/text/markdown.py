"""Turns Markdown into lines and tables. It may be in the dialect of Obsidian, Homebrewery or GM Binder."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from gritkeeper.exchange.parsing.markup import without_codes
from gritkeeper.exchange.readers.text.lines import Line, tidy

# An indent is no code in a statblock, and a rule under a line makes no heading of it. HTML is read tag by tag.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["code", "fence", "lheading", "html_block", "reference"])
_LOOKS_LIKE_MARKDOWN = re.compile(r"(?m)\*\*\S|__\w|^[> ]*#{1,6} |^\{\{|\]\(|\[\[|^```|^> ")
_TABLE_RULE = re.compile(r"(?m)^[> ]*(?:\| ?)?:?-+:? ?\|[-:| ]*\r?$")
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).){0,20000}?-->|<style\b(?:(?!<style).){0,50000}?</style>|%%[^%]{0,5000}%%"
    r"|~~[^~\n]{1,200}~~|<sup>\d{1,2}</sup>",
    re.DOTALL,
)
_FENCE = re.compile(r"[\s>]*(?:`{3,}|~{3,}) ?(?P<language>[\w-]*)\s*")
_READABLE_FENCES = ("", "text", "txt", "md", "markdown", "statblock")
_LAYOUT = re.compile(  # Homebrewery's blocks and breaks, Obsidian's callouts and block ids
    r"\{\{[\w,#:=%\"'.()-]{0,200} ?|\}\}|^[> ]*(?:\\(?:page|column)\w*|:+|\^[\w-]+)\s*$"
    r"|(?<=>) ?\[![\w|-]{1,40}\][-+]?|\{[\w,:#%-]{1,200}\}$"
)
_MULTIPLICATION = re.compile(r"(?<=[\d)])\*(?=\d)")
_LINE_BREAK_TAG = re.compile(r"</?(?:br|p|div|li|tr|hr|h\d|table)\b", re.IGNORECASE)
_MAX_LINE_LENGTH = 20_000  # a longer one is taken as it is, since some markup takes the parser quadratic time


class Table(NamedTuple):
    rows: list[Line]
    cells: list[list[str]]


def has_pipe_table(text: str) -> bool:
    return bool(_TABLE_RULE.search(text))


def looks_like_markdown(text: str) -> bool:
    return bool(_LOOKS_LIKE_MARKDOWN.search(text)) or has_pipe_table(text)


def _without_dialects(text: str) -> str:
    """Return plain Markdown with the same number of lines."""
    lines, fences = [], list[bool]()  # whether each open fence is hidden
    for line in _HIDDEN.sub(lambda match: "\n" * match[0].count("\n"), text).split("\n"):
        if fence := _FENCE.fullmatch(line):
            language = fence["language"].lower()
            if fences and not language:
                fences.pop()
            else:
                fences.append(
                    bool(fences and fences[-1]) or not (language in _READABLE_FENCES or language.startswith("ad-"))
                )
        line = "" if fence or (fences and fences[-1]) else line
        line = re.sub(r"^(#{2,6})(?=[^\W\d])", r"\1 ", line)  # Homebrewery needs no space there
        if len(line) > _MAX_LINE_LENGTH:
            line = re.sub(r"[*_\[\]<`]", "", line)
        lines.append(
            _MULTIPLICATION.sub("×", _LAYOUT.sub("", without_codes(line))).replace(" :: ", " ").replace("::", ":")
        )
    return "\n".join(lines)


def _inline_lines(token: Token) -> Iterator[tuple[int, str, str]]:
    """Yield each line of a paragraph: how far down it is, its text, and the bold words that it starts with."""
    offset, pieces, lead, depth = 0, list[str](), "", 0
    for child in token.children or ():
        is_tag = child.type == "html_inline"
        if child.type in ("softbreak", "hardbreak") or (is_tag and _LINE_BREAK_TAG.match(child.content)):
            yield offset, "".join(pieces), lead
            offset, pieces, lead = offset + (not is_tag), [], ""
        elif is_tag:
            pieces.append(" | " if child.content.lower() in ("</td>", "</th>") else "")
        elif child.type == "strong_open":
            depth = depth + 1 if depth or not (lead or any(map(str.strip, pieces[:9]))) else 0
        elif child.type == "strong_close" and depth:
            depth -= 1
            lead = "" if depth else "".join(pieces)
        elif child.type in ("text", "code_inline"):
            pieces.append(child.content)
    yield offset, "".join(pieces), lead


def _plain(text: str) -> str:
    """Take out the asterisks and underscores that were meant as emphasis, and are not by the standard."""
    return tidy(re.sub(r"\*{2,}|_{2,}|(?<![\w)])[*_]|(?<=[.:a-z])[*_](?!\w)", "", text))


def _table(tokens: Sequence[Token]) -> Table:
    numbers, cells = list[int](), list[list[str]]()
    for token in tokens:
        if token.type == "tr_open":
            numbers.append(token.map[0] + 1 if token.map else 0)
            cells.append([])
        elif token.type == "inline":
            cells[-1].append("\n".join(_plain(text) for _, text, _ in _inline_lines(token)).strip())
    texts = (tidy(" | ".join(row).replace("\n", " ")) for row in cells)
    return Table([Line(number, text, True) for number, text in zip(numbers, texts, strict=True)], cells)


def read_markdown(text: str) -> Iterator[Line | Table]:
    tokens, table_start, mark = _PARSER.parse(_without_dialects(text)), None, ""
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            table_start = index
        elif token.type == "table_close":
            yield _table(tokens[table_start:index])
            table_start = None
        elif token.type == "list_item_open":
            mark = f"{token.info}. " if token.info else " "
        elif token.type == "inline" and table_start is None and token.map:
            level = int(tokens[index - 1].tag[1]) if tokens[index - 1].type == "heading_open" else 0
            is_first = True
            for offset, line, lead in _inline_lines(token):
                if line := _plain(line):
                    number, starts = token.map[0] + offset + 1, is_first or bool(lead.strip())
                    numbered = mark.lstrip() if lead else ""
                    yield Line(number, numbered + line, starts, level, numbered + _plain(lead), bool(mark))
                    is_first, mark = False, ""
