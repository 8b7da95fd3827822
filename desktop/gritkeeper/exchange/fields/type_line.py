"""Reads the line under a statblock's name, which gives its size and its type: `Medium fey, neutral`."""

import re
from typing import NamedTuple

from gritkeeper.exchange.parsing.labels import label_key

_SIZE_KEYS = {
    "Tiny": "tiny fine diminutive tp winzig diminuto diminuta",
    "Small": "small p petit petite klein pequeno pequena",
    "Medium": "medium m moyen moyenne mittelgross mediano mediana",
    "Large": "large g grand grande gross",
    "Huge": "huge tg riesig enorme",
    "Gargantuan": "gargantuan colossal gig gigantesque gigantisch gargantuesco gargantuesca",
}
_SIZES = {key: size for size, keys in _SIZE_KEYS.items() for key in keys.split()}
_TYPES = (
    "aberration|animal|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|magical beast|monstrosity"
    "|monstrous humanoid|ooze|outsider|plant|swarm|undead|vermin"
)
_ALIGNMENT = re.compile(
    r"(?i)[,;] ?(?:\w+ )?(?:un|non)?(?:align|any|law|chao|neutr|loyal|sans|rechtsch|gesinn|jede|leg|caót|sin|cual)"
)
_SIZE_FIRST = re.compile(
    r"(?P<prefix>(?:(?:[LNC][GNE]?|(?i:uncommon|rare|unique)) ){0,2})"
    r"(?P<size>[^\W\d]{4,14})(?: or \w+)? (?P<type>[^\W\d][^,;(.:\d]{2,40})(?P<rest>[,;(][^.:]*)?"
)
_TYPE_FIRST = re.compile(
    r"(?P<type>[^\W\d][^,(.:\d]{2,40}?)(?: \([^()]*\))? "
    r"(?P<of>de taille )?(?P<size>[^\W\d]{1,14})(?P<rest> ?[,(][^.:]*)"
)


class TypeLine(NamedTuple):
    size: str
    role: str


def size_named(word: str) -> str:
    """Return the English name of a size, or "". A German adjective may have an ending."""
    key = label_key(word)
    return _SIZES.get(key) or _SIZES.get(re.sub("(?<=.{4})e[rsn]?$", "", key), "")


def read_type_line(line: str) -> TypeLine | None:
    if len(line) > 160:
        return None
    line = line.rstrip(".")
    if (match := _SIZE_FIRST.fullmatch(line)) and (size := size_named(match["size"])):
        is_known = re.match(rf"(?:{_TYPES})\b", match["type"], re.IGNORECASE)
        is_a_name = match["type"].istitle() and not (match["rest"] or match["prefix"])  # `Small Earth Elemental`
        if match["prefix"] or _ALIGNMENT.search(match["rest"] or "") or (is_known and not is_a_name):
            return TypeLine(size, match["type"].strip().capitalize())
    if (match := _TYPE_FIRST.fullmatch(line)) and (size := size_named(match["size"])):
        is_sure = match["of"] or (len(match["size"]) > 3 and _ALIGNMENT.search(match["rest"]))
        return TypeLine(size, match["type"].capitalize()) if is_sure else None
    return None
