"""Applies one of the changes (`_mod`) that a 5etools copy makes to its base. No record is changed in place."""

import json
import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.loose_record import as_list, as_text
from gritkeeper.exchange.readers.apps.fifth_edition import SIZES, as_dict, is_on, whole_number
from gritkeeper.exchange.readers.apps.fivetools.entries import SPELL_LISTS, SPELL_PERIODS, map_strings
from gritkeeper.exchange.readers.apps.fivetools.variables import Count, NotApplied, ability_bonus, fill_variables

_TEXT_FIELDS = (
    *("action", "bonus", "reaction", "trait", "legendary", "mythic", "variant", "spellcasting"),
    *("actionHeader", "bonusHeader", "reactionHeader", "legendaryHeader", "mythicHeader"),
)
_SKILLS = {
    "str": ("athletics",),
    "dex": ("acrobatics", "sleight of hand", "stealth"),
    "int": ("arcana", "history", "investigation", "nature", "religion"),
    "wis": ("animal handling", "insight", "medicine", "perception", "survival"),
    "cha": ("deception", "intimidation", "performance", "persuasion"),
}
_SKILL_ABILITIES = {skill: ability for ability, skills in _SKILLS.items() for skill in skills}
_TAG = re.compile(r"(\{@[^{}]*\})")
# Words, escapes such as \b, anchors, and groups of choices. Nothing in these repeats, so a search ends quickly.
_SIMPLE_PATTERN = re.compile(r"(?:[^\\*+?{\[]|\\[^0-9]|(?<=\()\?[:!=]){1,200}")
_MAX_CHOICES, _MAX_GROUPS = 8, 2


def apply_mod(record: JsonObject, field: str, mod: object, count: Count) -> JsonObject:
    count(len(json.dumps(record if field in ("*", "_") else record.get(field))) + len(record))
    if mod == "remove":
        return {key: value for key, value in record.items() if key != field}
    mod = as_dict(map_strings(mod, partial(fill_variables, record, count)))
    mode = as_text(mod.get("mode"))
    if mode in _RECORD_MODES:
        return record | _RECORD_MODES[mode](record, mod)
    if mode == "setProp":
        path = [*([] if field in ("*", "_") else field.split(".")), *as_text(mod.get("prop")).split(".")]
        return as_dict(_with_value(record, list(filter(None, path)), mod.get("value")))
    modes = _FIELD_MODES | {name: partial(_replace_text, count) for name in ("replaceTxt", "replaceName")}
    if mode not in modes or field == "_" or "." in field:
        raise NotApplied
    fields = [name for name in _TEXT_FIELDS if name in record] if field == "*" else [field]
    return record | {name: modes[mode](record.get(name), mod) for name in fields}


def _with_value(record: object, path: list[str], value: object) -> JsonObject:
    if not 0 < len(path) < 5 or not isinstance(record, dict | None):
        raise NotApplied
    fields = as_dict(record)
    return fields | {path[0]: _with_value(fields.get(path[0]), path[1:], value) if path[1:] else value}


def _pattern(source: object, flags: object) -> re.Pattern[str]:
    """Compile a pattern from the file, unless searching with it might take long."""
    if not isinstance(source, str) or not _SIMPLE_PATTERN.fullmatch(source):
        raise NotApplied
    if source.count("|") > _MAX_CHOICES or source.count("(") > _MAX_GROUPS:
        raise NotApplied
    try:
        return re.compile(source, re.IGNORECASE if "i" in as_text(flags) else 0)
    except re.error:
        raise NotApplied from None


def _replace_text(count: Count, entries: object, mod: JsonObject) -> object:
    pattern, replacement = _pattern(mod.get("replace"), mod.get("flags")), mod.get("with")
    if not isinstance(replacement, str):
        raise NotApplied

    def replace_match(match: re.Match[str]) -> str:
        count(len(replacement) + replacement.count("$") * len(match[0]) + 1)
        groups = {f"${number}": text or "" for number, text in enumerate(match.groups(), 1)} | {"$&": match[0]}
        return re.sub(r"\$[1-9&]", lambda reference: groups.get(reference[0], reference[0]), replacement)

    def replace(text: str) -> str:
        pieces = [text] if is_on(mod.get("tagInsensitive")) else _TAG.split(text)  # the tags are at odd places
        return "".join(piece if index % 2 else pattern.sub(replace_match, piece) for index, piece in enumerate(pieces))

    keys = as_list(mod.get("props")) or ["entries", "headerEntries", "footerEntries"]
    keys = ["name"] if mod["mode"] == "replaceName" else keys[:20]
    return [
        entry | {key: map_strings(entry[key], replace) for key in entry if key in keys}
        if isinstance(entry, dict)
        else map_strings(entry, replace)
        for entry in as_list(entries)
    ]


def _names(entries: object) -> list[str]:
    return [as_text(entry.get("name", entry) if isinstance(entry, dict) else entry) for entry in as_list(entries)]


def _replace(entries: object, mod: JsonObject) -> list[Any]:
    old, names = mod.get("replace"), _names(entries)
    if "regex" in as_dict(old):
        pattern = _pattern(as_dict(old)["regex"], as_dict(old).get("flags"))
        index = next((index for index, name in enumerate(names) if pattern.search(name)), None)
    elif isinstance(old, dict):
        index = whole_number(old.get("index"))
    else:
        index = names.index(old) if isinstance(old, str) and old in names else None
    if index is not None and 0 <= index < len(names):
        return [*as_list(entries)[:index], *as_list(mod.get("items")), *as_list(entries)[index + 1 :]]
    if mod["mode"] == "replaceOrAppendArr":
        return _append(entries, mod)
    raise NotApplied


def _append(entries: object, mod: JsonObject) -> list[Any]:
    return [*as_list(entries), *as_list(mod.get("items"))]


def _append_new(entries: object, mod: JsonObject) -> list[Any]:
    present = set(map(as_text, as_list(entries)))
    return [*as_list(entries), *(item for item in as_list(mod.get("items")) if as_text(item) not in present)]


def _insert(entries: object, mod: JsonObject) -> list[Any]:
    if (index := 0 if mod["mode"] == "prependArr" else whole_number(mod.get("index"))) is None:
        raise NotApplied
    if index < 0:
        return _append(entries, mod)
    return [*as_list(entries)[:index], *as_list(mod.get("items")), *as_list(entries)[index:]]


def _remove(entries: object, mod: JsonObject) -> list[Any]:
    removed, names = set(_names(mod.get("names") or mod.get("items"))), _names(entries)
    if not removed.issubset(names) and not is_on(mod.get("force")):
        raise NotApplied
    return [entry for entry, name in zip(as_list(entries), names, strict=True) if name not in removed]


def _rename(entries: object, mod: JsonObject) -> list[Any]:
    renames = {as_text(each.get("rename")): each.get("with") for each in map(as_dict, as_list(mod.get("renames")))}
    if not renames.keys() <= set(names := _names(entries)):
        raise NotApplied
    pairs = zip(as_list(entries), names, strict=True)
    return [as_dict(entry) | {"name": renames[name]} if name in renames else entry for entry, name in pairs]


def _add_to_tag(tag: str, entries: object, mod: JsonObject) -> object:
    if (added := whole_number(mod.get("scalar"))) is None:
        raise NotApplied
    pattern = re.compile(rf"(?<=\{{@{tag} )[-+]?[0-9]{{1,3}}(?=[|}}])")
    return map_strings(entries, partial(pattern.sub, lambda match: str(int(match[0]) + added)))


def _scale(fields: object, mod: JsonObject) -> object:
    """Add to one number of a field such as `save` or `hp`, or to all of them, or multiply it."""
    scalar, changed = as_text(mod.get("scalar")), dict(as_dict(fields))
    if not re.fullmatch(r"-?[0-9]{1,4}(\.[0-9]+)?", scalar) or not isinstance(fields, dict | None):
        raise NotApplied
    for key in list(changed) if mod.get("prop") == "*" else [as_text(mod.get("prop"))]:
        if (number := whole_number(changed.get(key))) is None:
            raise NotApplied
        changed[key] = math.floor(number + float(scalar) if mod["mode"] == "scalarAddProp" else number * float(scalar))
    return changed


def _surround(fields: object, mod: JsonObject) -> object:
    if not isinstance(text := as_dict(fields).get(key := as_text(mod.get("prop"))), str):
        raise NotApplied
    return as_dict(fields) | {key: f"{mod.get('prefix') or ''}{text}{mod.get('suffix') or ''}"}


def _limit_size(record: JsonObject, mod: JsonObject) -> JsonObject:
    if (largest := as_text(mod.get("max"))) not in SIZES:
        raise NotApplied
    allowed = list(SIZES)[: list(SIZES).index(largest) + 1]
    return {"size": [size for size in as_list(record.get("size")) if size in allowed] or [largest]}


def _add_proficiencies(field: str, key: str, record: JsonObject, mod: JsonObject) -> JsonObject:
    bonuses = dict(as_dict(record.get(field)))
    for name, times in as_dict(mod.get(key)).items():
        bonus, present = ability_bonus(record, _SKILL_ABILITIES.get(name, name), times), whole_number(bonuses.get(name))
        bonuses[name] = f"{bonus if present is None else max(bonus, present):+}"
    return {field: bonuses}


def _add_senses(record: JsonObject, mod: JsonObject) -> JsonObject:
    senses = map(as_dict, as_list(mod.get("senses")))
    added = (f"{as_text(sense.get('type'))} {as_text(sense.get('range'))} ft." for sense in senses)
    return {"senses": list(dict.fromkeys((*map(as_text, as_list(record.get("senses"))), *added)))}


def _change_spells(record: JsonObject, mod: JsonObject) -> JsonObject:
    traits, names = list(as_list(record.get("spellcasting"))), _names(record.get("spellcasting"))
    if not traits or ("name" in mod and mod["name"] not in names):
        raise NotApplied
    index = names.index(mod["name"]) if "name" in mod else 0
    changes = {key: mod[key] for key in (*SPELL_LISTS, *SPELL_PERIODS, "spells") if key in mod}
    traits[index] = _changed_spells(traits[index], changes, mod["mode"])
    return {"spellcasting": traits}


def _changed_spells(spells: Any, change: Any, mode: str) -> Any:
    """Follow the change down to the lists of spells, which are grouped by level or by uses."""
    if isinstance(change, dict):
        return as_dict(spells) | {key: _changed_spells(as_dict(spells).get(key), change[key], mode) for key in change}
    if not isinstance(change, list):  # a number of slots
        return change
    if isinstance(spells, dict):  # a level, which has its slots and its spells
        return spells | {"spells": _changed_spells(as_list(spells.get("spells")), change, mode)}
    if mode == "addSpells":
        return [*as_list(spells), *change]
    if mode == "removeSpells":
        return _remove(spells, {"items": change, "force": True})
    swaps = {as_text(each.get("replace")): as_text(each.get("with")) for each in map(as_dict, change)}
    if not swaps.keys() <= set(names := _names(spells)):
        raise NotApplied
    return [swaps.pop(name, spell) for spell, name in zip(as_list(spells), names, strict=True)]


_FIELD_MODES: dict[str, Callable[[object, JsonObject], object]] = {
    "appendArr": _append,
    "appendIfNotExistsArr": _append_new,
    "prependArr": _insert,
    "insertArr": _insert,
    "replaceArr": _replace,
    "replaceOrAppendArr": _replace,
    "removeArr": _remove,
    "renameArr": _rename,
    "scalarAddHit": partial(_add_to_tag, "hit"),
    "scalarAddDc": partial(_add_to_tag, "dc"),
    "scalarAddProp": _scale,
    "scalarMultProp": _scale,
    "prefixSuffixStringProp": _surround,
}
_RECORD_MODES: dict[str, Callable[[JsonObject, JsonObject], JsonObject]] = {  # each returns the fields that change
    "addSaves": partial(_add_proficiencies, "save", "saves"),
    "addSkills": partial(_add_proficiencies, "skill", "skills"),
    "addSenses": _add_senses,
    "maxSize": _limit_size,
    "scalarMultXp": lambda record, mod: {"experienceMultiplier": mod.get("scalar")},  # for the notes
    **dict.fromkeys(("addSpells", "removeSpells", "replaceSpells"), _change_spells),
}
