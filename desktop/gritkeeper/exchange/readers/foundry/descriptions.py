"""Turns Foundry's descriptions, which are HTML with macros in it, into plain text."""

import re
from collections.abc import Callable

from gritkeeper.exchange.parsing.html_text import html_to_text

# A few letters of a macro can stand for any text in the file, so both are bounded.
_MAX_MACROS, _MAX_EXPANSION_LENGTH = 2000, 500
# A call (`[[/damage 2d6]]`) or a link (`&Reference[prone]`), either of which may be followed by a `{label}`.
_MACRO = re.compile(r"(?:\[\[(?P<call>[^\[\]]*)\]\]|[@&]\w{1,20}\[(?P<link>[^\[\]]*)\])(?:\{(?P<label>[^{}]*)\})?")
# What is not for the reader in `2d6 type=fire average @mod`: everything but `2d6 fire`.
_OPTIONS = re.compile(r"\b(?:extended|average|format=\w+|activity=\w+)\b|\b\w{1,20}=|@[\w.]+")


def plain_text(html: str, evaluate: Callable[[str, str], str] = lambda verb, arguments: "") -> str:
    """Strip the tags and expand the macros. `evaluate` gives the text of a call, or nothing if it does not know it."""

    def expand(macro: re.Match[str]) -> str:
        if macro["link"] is not None:
            target = macro["link"].partition(" ")[0].rpartition("=")[2]
            return macro["label"] or ("" if "." in target else target)  # one with dots is an id, and not a word
        verb, _, arguments = macro["call"].strip().lstrip("/").partition(" ")
        value = evaluate(verb, arguments)[:_MAX_EXPANSION_LENGTH]
        if verb == "lookup":  # its label is only a fallback
            return value or macro["label"] or "?"
        literal = _OPTIONS.sub("", arguments if verb.isalpha() else macro["call"])  # `[[2d6]]` has no verb
        return macro["label"] or value or " ".join(literal.split())

    text = _MACRO.sub(expand, html_to_text(html), _MAX_MACROS)
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
