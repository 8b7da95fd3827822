"""Turns Foundry's descriptions, which are HTML with macros in it, into plain text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from gritkeeper.exchange.parsing.html_text import html_to_text

# A few letters of a macro can stand for any text in the file, so both are bounded.
_MAX_MACROS, _MAX_EXPANSION_LENGTH = 2000, 500
_INSIDE = r"(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,500}+"  # it may have brackets of its own, as in `2d6[fire]`
# A call (`[[/damage 2d6]]`) or a link (`@Check[will]`), either of which may be followed by a `{label}`.
_MACRO = re.compile(
    rf"(?:\[\[(?P<call>{_INSIDE})\]\]|[@&](?P<kind>\w{{1,20}})\[(?P<link>{_INSIDE})\])"
    r"(?:\{(?P<label>[^{}]{0,500})\})?"
)
_ID = re.compile(r"(?=.*(?:\d|[a-z][A-Z]))[A-Za-z0-9]{16}")
ROLL_VERBS = ("", "r", "roll", "gmr", "gmroll", "br", "broll", "blindroll", "pr", "publicroll", "sr", "selfroll")


class Macro(NamedTuple):
    verb: str  # in lower case: `damage` for `[[/damage 2d6]]`, `@check` for `@Check[will]`, and "" for `[[2d6]]`
    arguments: str
    label: str

    @property
    def formula(self) -> str:
        """What a roll rolls, without its comment: `1d4` for `[[/r {1d4} #rounds]]`."""
        return re.sub(r"(?<!@)\{([^{},]*)\}", r"\1", self.arguments.partition("#")[0]).strip()

    @property
    def link_text(self) -> str:
        """The label of a link, or else the name at the end of its address. An id is no name."""
        address = self.arguments.partition("#")[0]
        if self.verb == "@reference":
            return self.label or address.partition(" ")[0].rpartition("=")[2]
        name = address.rpartition(".")[2]
        return self.label or ("" if _ID.fullmatch(name.partition(" ")[0]) else name)


def plain_text(html: str, expand: Callable[[Macro], str]) -> str:
    """Return the text without its tags, and with each macro replaced by what `expand` makes of it."""

    def replace(match: re.Match[str]) -> str:
        if match["kind"]:
            verb, arguments = f"@{match['kind']}", match["link"]
        elif (call := match["call"].strip()).startswith(("/", "lookup ", "language ")):
            verb, _, arguments = call.removeprefix("/").partition(" ")
        else:
            verb, arguments = "", call
        return expand(Macro(verb.lower(), arguments.strip(), match["label"] or ""))[:_MAX_EXPANSION_LENGTH]

    lines = _MACRO.sub(replace, html_to_text(html), _MAX_MACROS).splitlines() if html else ()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
