"""Flattens a record into fields, each a key and a value, without those that are only an app's bookkeeping."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.parsing.json_text import replace_lone_surrogates
from gritkeeper.exchange.parsing.labels import UNMAPPED, label_key, neutral_meaning
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_list, as_text
from gritkeeper.exchange.parsing.text import word_set

IGNORED_KEYS = word_set(
    "index url slug id key pk model route image img imgmain imgurl token portrait layout statblock updatedat "
    "createdat document documentslug documenturl documentlicenseurl v2convertedpath columns forcecolumns dice render "
    "bestiary obsidianuimode cssclass cssclasses notetype publish"
)
_SCORE_LISTS = {"stats", "abilityscores", "scores", "abilities", "attributes", "pf1estats", "abilitymods", "modifiers"}
STAT_GROUPS = word_set("stats statistics defenses defences defense defence combat attributes vitals")
_MAIN_KEYS = ("max", "maximum", "average", "value", "score", "total", "ac", "base", "bonus", "formula")
_Field = tuple[str, Any]


def flat_fields(data: JsonObject) -> Iterator[_Field]:
    """Yield the fields that are worth reading, with those of a group such as `defenses` among them."""
    for name, value in ((str(name), value) for name, value in data.items()):
        if name.endswith("_json") and isinstance(value, str):  # Open5e's repository stores lists so
            with suppress(ValueError):
                name, value = name.removesuffix("_json"), json.loads(replace_lone_surrogates(value))
        key = label_key(name)
        if key in IGNORED_KEYS or value in (None, "", [], {}):
            continue
        if name.endswith("-"):  # Fantasy Statblocks takes these from the creature that this one extends
            yield f"without {name[:-1]}", value
        elif key in _SCORE_LISTS and (scores := _scores_in(value, is_modifier="mod" in key)):
            yield from scores
        elif isinstance(value, dict) and neutral_meaning(name)[0] == UNMAPPED and _has_stats(value):
            yield from flat_fields(value)
        else:
            yield name.removesuffix("+"), value


def _has_stats(group: JsonObject) -> bool:
    return any(neutral_meaning(str(name))[0] in ("health", "armor_class", "resist", "immune") for name in group)


def _scores_in(value: Any, is_modifier: bool) -> list[_Field]:
    """Return the fields of six scores in a list, or of a mapping that has only abilities."""
    items = as_list(value)
    pairs = [(str(name), score) for item in items if isinstance(item, dict) for name, score in item.items()]
    if len(items) == len(ABILITIES) and not any(isinstance(item, dict | list) for item in items):
        pairs = list(zip(ABILITIES, items, strict=True))
        if not all(re.match(r"[-+−–—]|\d|$", as_text(item)) for item in items):
            return []
    if not all(neutral_meaning(name)[0] in ABILITIES for name, _ in pairs):
        return []
    texts = [(name, as_text(main_value(score))) for name, score in pairs]
    return [(name, f"+{text}" if is_modifier and text.isdecimal() else text) for name, text in texts]


def main_value(value: Any) -> Any:
    """Return the number of a field such as `{"max": 22, "formula": "4d8"}`, or else the field as it is."""
    if not isinstance(value, dict):
        return value
    number = LooseRecord(value).take(*_MAIN_KEYS)
    return value if number is None else number
