"""Foundry's descriptions, which are HTML with macros in it, as plain text."""

import re
from collections.abc import Callable
from html import unescape

# A few letters of a macro can stand for any text in the file, so both are bounded.
_MAX_MACROS, _LONGEST_ANSWER = 2000, 500
_MACRO = re.compile(r"(?:\[\[(?P<call>[^\[\]]*)\]\]|[@&]\w{1,20}\[(?P<link>[^\[\]]*)\])(?:\{(?P<label>[^{}]*)\})?")


def plain(html: str, answer: Callable[[str, str], str] = lambda verb, rest: "") -> str:
    """`answer` gives what a macro such as `[[/damage average]]` stands for, if it knows."""

    def expanded(macro: re.Match[str]) -> str:
        if macro["link"] is not None:
            named = macro["link"].partition(" ")[0].rpartition("=")[2]
            return macro["label"] or ("" if "." in named else named)
        verb, _, rest = macro["call"].strip().lstrip("/").partition(" ")
        said = rest if verb.isalpha() else macro["call"]
        bare = re.sub(r"\b(?:extended|average|format=\w+|activity=\w+)\b|\b\w{1,20}=|@[\w.]+", "", said)
        answered = answer(verb, rest)[:_LONGEST_ANSWER]
        if verb == "lookup":  # its label is only what stands in
            return answered or macro["label"] or "?"
        return macro["label"] or answered or " ".join(bare.split())

    broken = re.sub(r"</(?:p|li|h\d|tr|div|section)>|<br ?/?>", "\n", html)
    text = _MACRO.sub(expanded, unescape(re.sub(r"<[^<>]*>", "", broken)), _MAX_MACROS)
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
