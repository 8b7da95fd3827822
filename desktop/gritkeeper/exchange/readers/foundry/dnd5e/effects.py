"""Applies active effects: the actor's own, those that its items hand on to it, and the enchantments of its items."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from fractions import Fraction
from operator import add, mul, sub
from typing import Any, NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.readers.foundry.fields import (
    Document,
    as_number,
    get,
    is_set,
    members,
    spaced,
    table,
    text,
    whole,
    words,
)
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Lookup, evaluate
from gritkeeper.exchange.readers.foundry.notes import add_guess, report

MAX_CHANGES = 2000
MAX_ACTIVITIES = 50  # of one item
_MAX_VALUE_LENGTH = 1000
_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")  # by number, which is also their order
_ARITHMETIC = {"add": add, "subtract": sub, "multiply": mul, "upgrade": max, "downgrade": min}
_ACTIVITY_KEY = re.compile(r"(?:activities\[(?P<kind>\w+)\]|system\.activities\.(?P<id>\w+))\.(?P<path>.+)")
_DAMAGE_PAIR = re.compile(r'\[ *"([^"]*)", *"(\w*)" *\]')
# The fields that are read, by how a change applies to them. A path is below `system`, or below an activity.
_SETS = re.compile(r"traits\.(d[irvm]|ci|languages|weaponProf)\.(value|bypasses)|properties|damage\.base\.types")
_FORMULAS = re.compile(
    r"(.+\.)?bonuses\..+|attributes\.(ac\.(bonus|min|formula)|init\.bonus)|traits\.dm\.amount\.\w+|uses\.max"
    r"|attributes\.movement\.(walk|fly|swim|climb|burrow|bonus)"
    r"|damageBonus|damage\.(bonus|base\.(bonus|custom\.formula))|attack\.bonus|save\.dc\.(bonus|formula)"
)
_NUMBERS = re.compile(
    r"abilities\.\w+\.(value|proficient)|skills\.\w+\.value|details\.cr|resources\.leg(act|res)\.max|proficient"
    r"|attributes\.(prof|ac\.(flat|cover)|hp\.(max|dt|tempmax)|senses\.\w+(sight|vision|sense)|init\.roll\.mode)"
    r"|(armor\.)?magicalBonus|armor\.(value|dex)|damage\.base\.(number|denomination)"
)
_TEXTS = re.compile(
    r"attributes\.(ac\.calc|init\.ability|spellcasting|movement\.hover|senses\.special)|traits\.(size|\w+\.custom)"
    r"|details\.type\.value|ability|attunement|attack\.(ability|flat)|save\.dc\.calculation|damage\.onSave"
    r"|damage\.base\.custom\.enabled"
)
# A change to any other of these fields matters in a fight, so the GM is told that it was not made.
_MATTERS = re.compile(
    r"attributes\.(ac|hp|init|spell)(?!.*\.roll\.)|abilities\.\w+\.(mod|dc|save)$|traits\.(d[airvm]|ci)\b"
    r"|damage\.|attack\.(?!critical)|save\."
)


class _Change(NamedTuple):
    effect: str  # its name
    key: str
    mode: str
    value: str
    priority: int

    def __str__(self) -> str:
        field = " ".join(spaced(part) for part in self.key.split(".")[1:] if part not in ("attributes", "value"))
        return f"{field or self.key} ({self.mode} {self.value[:100]})"


def apply_effects(actor: Document, creature: ImportedCreature, look_up: Lookup) -> None:
    """Change the documents, but not the source's own objects. `look_up` gives the values from before any effect."""
    targets = [*((item, list(_enchantments_of(item))) for item in actor.items), (actor, list(_effects_on(actor)))]
    if sum(len(_changes_of(effect)) for _, effects in targets for effect in effects) > MAX_CHANGES:
        raise Unreadable(f"Its active effects make more than {MAX_CHANGES:,} changes.")
    for target, effects in targets:
        changes = sorted((each for effect in effects for each in _changes_of(effect)), key=lambda each: each.priority)
        if changes:
            target.system, target.flags = deepcopy(target.system), deepcopy(target.flags)
        for change in changes:
            if not _apply(change, target, look_up):
                report(creature, f"The effect {change.effect}", str(change))
    for effect in targets[-1][1]:
        changed = ", ".join(map(str, _changes_of(effect)))
        creature.add_unmapped_field("Effects", f"{_name_of(effect)}: {changed}".removesuffix(": "), "; ")
        if changed and any(is_set(effect, f"duration.{unit}") for unit in ("seconds", "rounds", "turns", "value")):
            add_guess(creature, f"the effect {_name_of(effect)} is counted, though it lasts only for a time")


def is_in_use(item: Document) -> bool:
    """Return whether the item's effects count: it is equipped if it can be, and attuned if it must be."""
    needs_equipping = item.kind != "consumable" or text(item.system, "type.value") in ("rod", "trinket", "wand")
    if needs_equipping and "equipped" in item.system and not is_set(item.system, "equipped"):
        return False
    return is_attuned_if_needed(item)


def is_attuned_if_needed(item: Document) -> bool:
    return text(item.system, "attunement") != "required" or is_set(item.system, "attuned")


def _name_of(effect: JsonObject) -> str:
    return (text(effect, "name") or text(effect, "label") or "with no name")[:100]


def _is_enchantment(effect: JsonObject) -> bool:
    return "enchantment" in (text(effect, "type"), text(effect, "flags.dnd5e.type"))


def _is_enabled(effect: JsonObject) -> bool:
    return not (is_set(effect, "disabled") or is_set(effect, "duration.expired"))


def _effects_on(actor: Document) -> Iterator[JsonObject]:
    """Before version 3, an item's effect was copied on to the actor. The copy then stands for both."""
    handed_on = []
    for item in actor.items:
        riders = set(words(item.flags, "dnd5e.riders.effect"))  # these only come with an enchantment
        for effect in item.effects:
            is_transferred = "transfer" not in effect or is_set(effect, "transfer")
            if is_transferred and not _is_enchantment(effect) and text(effect, "_id") not in riders:
                handed_on.append(((item.id, _name_of(effect)), effect, is_in_use(item)))
    suppressed, copied = {key for key, _, in_use in handed_on if not in_use}, set()
    for effect in actor.effects:
        item_id = text(effect, "origin").rpartition("Item.")[2]
        key = (item_id or "no item", _name_of(effect))
        copied.add(key)
        if _is_enabled(effect) and key not in suppressed:
            yield effect
    yield from (effect for key, effect, in_use in handed_on if in_use and key not in copied and _is_enabled(effect))


def _enchantments_of(item: Document) -> Iterator[JsonObject]:
    """Yield those that were put on the item, and not those that it has in order to put them on others."""
    activities = members(item.system, "activities")
    offered = {text(effect, "_id") for activity in activities for effect in members(activity, "effects")}
    for effect in filter(_is_enchantment, item.effects):
        origin = text(effect, "origin")
        is_applied = origin and origin.rpartition(".")[2] != item.id and text(effect, "_id") not in offered
        if is_applied and _is_enabled(effect):
            yield effect


def _changes_of(effect: JsonObject) -> list[_Change]:
    changes = []
    for change in members(effect, "changes") or members(effect, "system.changes"):
        number = whole(change, "mode")
        mode = text(change, "type") or ("add" if number is None else dict(enumerate(_MODES)).get(number, "custom"))
        priority = whole(change, "priority")
        if priority is None:
            priority = 10 * _MODES.index(mode if mode in _MODES else "add")
        value = get(change, "value")
        written = json.dumps(value) if isinstance(value, bool | dict) else as_text(value)
        key = re.sub(r"^data\.", "system.", text(change, "key"))[:200]
        if key := key.replace("senses.ranges.", "senses.").replace("movement.speed", "movement.walk"):
            changes.append(_Change(_name_of(effect), key, mode[:20], written, priority))
    return changes


def _apply(change: _Change, target: Document, look_up: Lookup) -> bool:
    """Make the change if its field is read. Return false if it matters and could not be made."""
    if not change.key.startswith(("system.", "activities[")):
        _change_name_or_flag(change, target)
        return True
    if change.key == "system.damage.parts" and change.mode == "add":
        return _add_damage_parts(change.value, target)
    path, objects = change.key.removeprefix("system."), [target.system]
    if match := _ACTIVITY_KEY.fullmatch(change.key):
        activities = list(table(target.system, "activities").items())[:MAX_ACTIVITIES]
        chosen = (each for id_, each in activities if id_ == match["id"] or text(each, "type") == match["kind"])
        path, objects = match["path"], [activity for activity in chosen if isinstance(activity, dict)]
    if not any(pattern.fullmatch(path) for pattern in (_SETS, _FORMULAS, _NUMBERS, _TEXTS)):
        return not _MATTERS.match(path)
    try:
        for data in objects:
            _put(data, path, _changed_value(data, path, change, look_up))
    except FormulaError:
        return False
    return True


def _change_name_or_flag(change: _Change, target: Document) -> None:
    if change.key.startswith("flags.dnd5e."):
        _put(target.flags, change.key.removeprefix("flags."), change.value)
    elif change.key == "name":
        name = change.value.replace("{}", target.name, 1) if change.mode == "override" else target.name + change.value
        target.name = name[:_MAX_VALUE_LENGTH]


def _add_damage_parts(pairs_as_json: str, item: Document) -> bool:
    """Add parts such as `[["1d6", "fire"]]` to each of the item's activities. Return false if they are unreadable."""
    pairs = _DAMAGE_PAIR.findall(pairs_as_json[:_MAX_VALUE_LENGTH])
    parts = [{"custom": {"enabled": True, "formula": formula}, "types": [type_]} for formula, type_ in pairs]
    for activity in members(item.system, "activities")[:MAX_ACTIVITIES]:
        if text(activity, "type") in ("attack", "damage", "save"):
            _put(activity, "damage.parts", [*members(activity, "damage.parts")[:MAX_ACTIVITIES], *parts])
    return bool(parts)


def _put(data: JsonObject, path: str, value: object) -> None:
    *parents, last = path.split(".")
    for key in parents:
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    data[last] = value


def _changed_value(data: JsonObject, path: str, change: _Change, look_up: Lookup) -> Any:
    mode, value, current = change.mode, change.value, text(data, path)
    if mode not in ("override", *_ARITHMETIC) or len(value) + len(current) > _MAX_VALUE_LENGTH:
        raise FormulaError  # only the module that made a custom change knows what it does
    if _SETS.fullmatch(path):
        return _changed_set(words(data, path), mode, value)
    if _FORMULAS.fullmatch(path):
        return _changed_formula(current, mode, value)
    if _NUMBERS.fullmatch(path):
        roll, number = evaluate(value, look_up), as_number(current or look_up(path))
        if roll.dice or (current and number is None):
            raise FormulaError
        if mode == "override" or (number is None and mode in ("upgrade", "downgrade")):
            return f"{float(roll.constant):.9g}"
        return f"{float(_ARITHMETIC[mode](number or Fraction(), roll.constant)):.9g}"  # type: ignore[operator]
    if mode == "add" and current and path.endswith(("custom", "special")):
        return f"{current}; {value.lstrip('; ')}"
    return value


def _changed_set(current: list[str], mode: str, value: str) -> list[str]:
    given = re.findall(r"-? ?\w[\w-]*", value)
    if mode not in ("override", "add", "subtract") or len(current) > _MAX_VALUE_LENGTH:
        raise FormulaError
    removed = {word.strip("- ") for word in given if word.startswith("-") or mode == "subtract"}
    kept = [] if mode == "override" else current
    return [word for word in dict.fromkeys((*kept, *(word.strip("- ") for word in given))) if word not in removed]


def _changed_formula(current: str, mode: str, value: str) -> str:
    if mode == "override" or (not current and mode in ("add", "upgrade", "downgrade")):
        return value
    forms = {"add": "{} + {}", "subtract": "{} - ({})", "multiply": "({}) * ({})"}
    forms |= {"upgrade": "max({}, {})", "downgrade": "min({}, {})"}
    return forms[mode].format(current or "0", value or "0")
