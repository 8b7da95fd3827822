"""Says what a JSON file is, when it holds no statblocks."""

from collections.abc import Callable
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_names
from gritkeeper.exchange.parsing.loose_record import as_text
from gritkeeper.exchange.parsing.text import lookup_key, quoted
from gritkeeper.exchange.readers.apps.fifth_edition import as_dict

_MAX_KEYS = 6
_CONTENTS = {  # what a list with this key holds
    **dict.fromkeys(("spell", "spells"), "spells"),
    **dict.fromkeys(("item", "items", "baseitem", "magicitems", "equipment", "weapons"), "items"),
    **dict.fromkeys(("class", "classes", "subclass"), "classes"),
    **dict.fromkeys(("race", "races", "species"), "species"),
    **dict.fromkeys(("feat", "feats"), "feats"),
    **dict.fromkeys(("background", "backgrounds"), "backgrounds"),
    "monsterFluff": "descriptions of monsters",
    "legendaryGroup": "the lairs of 5etools monsters",
    "monsterTemplate": "templates for 5etools monsters",
}
_SPELL_KEYS = {"school", "castingtime", "components", "ritual", "concentration"}
_ITEM_KEYS = {"rarity", "equipmentcategory", "requiresattunement", "reqattune", "gearcategory", "weaponcategory"}
_CREATURE_KEYS = {"ac", "armorclass", "actions", "attacks", "size", "stats", "str", "strength", "cr", "system"}
_OPEN5E_PARTS = ("api_v2.creatureaction", "api_v2.creatureactionattack", "api_v2.creaturetrait")
_DOCUMENTS: dict[str, Callable[[JsonObject], bool]] = {
    "It is a Gritkeeper scenario, for the command “gritkeeper resolve”.": lambda data: (
        {"combatants", "steps"} <= data.keys()
    ),
    "It is a Gritkeeper game. Import its .toml file by itself, as a game.": lambda data: (
        {"format", "name"} <= data.keys()
        and not data.keys().isdisjoint(("layers", "stats"))
        and as_text(data["format"]).isdecimal()
    ),
    "It is a D&D Beyond character, which cannot be imported. Paste its statblock as text.": lambda data: any(
        {"baseHitPoints", "classes"} <= each.keys()
        for each in (data, as_dict(data.get("data")), as_dict(data.get("character")))
    ),
}


def known_document(document: object) -> str:
    """Return what this is, if it is a kind of file that might be mistaken for statblocks."""
    return next((message for message, matches in _DOCUMENTS.items() if matches(as_dict(document))), "")


def record_kind(record: object) -> str:
    """Return what records like this one are, in the plural, or nothing if they may be creatures."""
    fields = as_dict(record)
    if (model := fields.get("model")) in _OPEN5E_PARTS:
        return "parts of Open5e creatures, which are read when you import the Creature.json beside it"
    if isinstance(model, str) and model.startswith("api_v2.") and "fields" in fields:
        return "" if model == "api_v2.creature" else f"Open5e records of the kind {quoted(model.partition('.')[2])}"
    keys = {lookup_key(str(key)) for key in as_dict(fields.get("fields")) or fields}
    if len(keys & _SPELL_KEYS) > 1 or {"school", "level"} <= keys:
        return "spells"
    return "items" if keys & _ITEM_KEYS else ""


def is_package(data: JsonObject) -> bool:
    """Return whether the name is that of a program or a collection, and not of a creature."""
    if not _CREATURE_KEYS.isdisjoint(lookup_key(str(key)) for key in data):
        return False
    return "version" in data or any(key in _CONTENTS for key in data)


def describe_contents(document: Any) -> str:
    if not isinstance(document, dict) or not document:
        return "It holds no statblocks."
    if kinds := dict.fromkeys(_CONTENTS[key] for key in document if key in _CONTENTS and document[key]):
        return f"It holds no statblocks, only {join_names(list(kinds))}."
    keys = [quoted(str(key), 30) for key in list(document)[:_MAX_KEYS]]
    more = [f"{len(document) - _MAX_KEYS:,} more"] if len(document) > _MAX_KEYS else []
    return f"It holds no statblocks. At its top, it has {join_names(keys + more)}."
