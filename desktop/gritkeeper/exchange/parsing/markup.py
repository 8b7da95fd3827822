"""Takes out of a field's text what is only for another app: HTML, links, and the codes of Obsidian's Dice Roller."""

import re

from gritkeeper.exchange.parsing.html_text import has_html, html_to_text

_WIKI_LINK = re.compile(r"(?P<is_picture>!?)\[\[(?P<target>[^\[\]\n\"]{1,300})\]\]")
_LINK = re.compile(r"(?P<is_picture>!?)\[(?P<label>[^\[\]\n]{0,200})\]\([^()\s]{1,300}(?: \"[^\"\n]{0,200}\")?\)")
_ROLLER = re.compile(
    r"`?dice(?:-mod)?: ?(?P<dice>[\dd][\dd]{0,12}(?: ?[-+] ?[\dd]{1,12}){0,6})"
    r"(?P<options>(?:\\?\|\w{1,12}(?:\([^()\n]{0,60}\))?){0,8})`?(?P<repeated> ?\(`?\d*d\d)?"
)
_EMPHASIS = re.compile(r"(?<![\w)])(\*{1,3}|_{1,3}|`)(?=\S)([^*_`\n]{1,300}?)\1")


def _wiki_text(match: re.Match[str]) -> str:
    target, _, label = match["target"].replace("\\|", "|").partition("|")
    return "" if match["is_picture"] else label or re.split("[/#]", target)[-1]


def _roller_text(match: re.Match[str]) -> str:
    shown, repeated = re.search(r"text\((.*?)\)", match["options"]), match["repeated"] or ""
    if shown is None:
        return match["dice"] + repeated
    is_average = shown[1].isdecimal() and not repeated and not match["dice"].startswith(("1d20", "d20"))
    return f"{shown[1]} ({match['dice']})" if is_average else shown[1] + repeated


def without_wiki_links(text: str) -> str:
    return _WIKI_LINK.sub(_wiki_text, text) if "[[" in text else text


def without_codes(text: str) -> str:
    """Replace Obsidian's own markup, which no Markdown parser knows, by the words that it shows."""
    return without_wiki_links(_ROLLER.sub(_roller_text, text) if "dice" in text else text)


def readable_text(text: str) -> str:
    """Return the text as its own app shows it. Asterisks for emphasis stay."""
    if has_html(text):
        text = html_to_text(text.replace("\n", "<br>"))
    if "](" in text:
        text = _LINK.sub(lambda match: "" if match["is_picture"] else match["label"], text)
    return without_codes(text).strip()


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)) if "*" in text or "_" in text or "`" in text else text
