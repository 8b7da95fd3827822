"""Restates an item of dnd5e version 3 or earlier in the fields of version 4, which brought in activities."""

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.loose_record import as_list
from gritkeeper.exchange.readers.foundry.fields import Document, get, is_set, table, text

_ACTIVITY_KINDS = {"mwak": "attack", "rwak": "attack", "msak": "attack", "rsak": "attack", "save": "save"}
_ACTIVITY_KINDS |= {"heal": "heal", "other": "damage", "util": "damage"}
_AREAS = ("cone", "cube", "cylinder", "line", "radius", "sphere", "square", "wall")


def modernize(item: Document) -> None:
    """Replace the item's `system`. The source's own objects are not changed."""
    old = item.system
    new = item.system = dict(old)
    if properties := table(old, "properties"):
        new["properties"] = [name for name in properties if is_set(properties, name)]
    if not text(old, "type.value"):
        new["type"] = {"value": text(old, "weaponType") or text(old, "armor.type"), "baseItem": text(old, "baseItem")}
    if (attunement := text(old, "attunement")) in ("1", "2"):
        new |= {"attunement": "required", "attuned": attunement == "2"}
    if is_set(old, "recharge.value"):
        new["uses"] = {"max": 1, "recovery": [{"period": "recharge", "formula": text(old, "recharge.value")}]}
    elif period := text(old, "uses.per"):
        new["uses"] = table(old, "uses") | {"recovery": [{"period": period}]}
    if not table(old, "activities") and (text(old, "actionType") or text(old, "activation.type")):
        new["activities"] = _activities(item.kind, old)


def _damage_part(formula: object, type_: object, old: JsonObject) -> JsonObject:
    scaling = {"mode": "whole", "formula": text(old, "scaling.formula") or formula}
    is_scaled = text(old, "scaling.mode") == "cantrip"
    return {"custom": {"enabled": True, "formula": formula}, "types": type_, "scaling": scaling if is_scaled else {}}


def _activities(item_kind: str, old: JsonObject) -> JsonObject:
    action_type, scaling = text(old, "actionType"), text(old, "save.scaling")
    pairs = [pair for pair in as_list(get(old, "damage.parts")) if isinstance(pair, list) and pair]
    parts = [_damage_part(formula, types[:1], old) for formula, *types in pairs]
    kind, saves = _ACTIVITY_KINDS.get(action_type, "utility"), text(old, "save.ability")
    if kind == "damage" and saves:
        kind = "save"
    calculation = {"flat": "", "spell": "spellcasting"}.get(scaling, scaling)
    activity: JsonObject = {
        "type": kind,
        "is_legacy": True,
        "activation": {"type": text(old, "activation.type"), "value": text(old, "activation.cost")},
        "attack": {
            "ability": text(old, "ability"),
            "bonus": text(old, "attack.bonus") or text(old, "attackBonus"),
            "flat": is_set(old, "attack.flat"),
            "type": {
                "value": "ranged" if action_type.startswith("r") else "melee",
                "classification": "spell" if action_type.endswith("sak") or item_kind == "spell" else "weapon",
            },
        },
        "save": {"ability": saves, "dc": {"formula": text(old, "save.dc"), "calculation": calculation}},
        "damage": {
            "parts": parts,
            "includeBase": False,
            "onSave": "none" if item_kind == "spell" and text(old, "level") == "0" else "half",
        },
        "healing": parts[0] if parts else {},
        "target": {"affects": {"type": text(old, "target.type")}},
    }
    if text(old, "target.type") in _AREAS:
        activity["target"]["template"] = {"type": text(old, "target.type")}
    if text(old, "consume.type") == "charges":
        activity["consumption"] = {"targets": [{"type": "itemUses", "target": text(old, "consume.target")}]}
    if kind != "attack" or not saves:
        return {"first": activity}
    # The damage of a save that follows a hit is the item's "other formula", which has no type but in the description.
    other = "" if text(old, "description.value") else text(old, "formula")
    damage = {"parts": [_damage_part(other, [], old)] if other else []}
    return {"first": activity, "second": activity | {"type": "save", "damage": damage}}
