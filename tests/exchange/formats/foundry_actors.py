"""Builds invented actors in the shapes that Foundry exports, and reads them as the importer does."""

import json
from copy import deepcopy

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import shipped_definition
from gritkeeper.exchange.importer.convert import convert_creature
from gritkeeper.exchange.readers.json_file import read_json
from gritkeeper.rulesets import rulesets_under

GAMES = {id_: shipped_definition(id_) for id_ in ("5e", "flat-weaknesses")}
RULES = rules_with_defaults({"games": GAMES})
RULESETS = rulesets_under(RULES)


def nested(fields):
    """Return `{"a.b": 1}` as `{"a": {"b": 1}}`."""
    result = {}
    for path, value in fields.items():
        *parents, last = path.split(".")
        owner = result
        for key in parents:
            owner = owner.setdefault(key, {})
        owner[last] = deepcopy(value)
    return result


def item(name, kind, fields=None, text="", **outer):
    return {"name": name, "type": kind, "system": nested({"description.value": text, **(fields or {})}), **outer}


def dice(number, sides, type_, **more):
    return {"number": number, "denomination": sides, "types": [type_], **more}


def activity(kind, fields=None):
    return nested({"type": kind, "activation.type": "action", **(fields or {})})


def weapon(name="Hook", fields=None, attack=None, text="", **outer):
    system = {"type.value": "martialM", "equipped": True, "damage.base": dice(1, 8, "piercing")}
    system["activities.a"] = activity("attack", attack)
    return item(name, "weapon", system | (fields or {}), text, **outer)


def effect(*changes, name="Charm", **fields):
    return {
        "name": name,
        "changes": [dict(zip(("key", "mode", "value"), each, strict=True)) for each in changes],
    } | fields


def dnd5e_actor(fields=None, *items, kind="npc", **outer):
    """Its modifiers are STR +3, DEX +2, CON +1, INT -1, WIS +0 and CHA +4, and its proficiency bonus is +3."""
    scores = {"str": 16, "dex": 14, "con": 12, "int": 8, "wis": 10, "cha": 18}
    system = {f"abilities.{name}.value": score for name, score in scores.items()}
    system |= {"attributes.hp.max": 40, "attributes.ac.calc": "default", "details.cr": 5}
    return {"name": "Sluice Warden", "type": kind, "system": nested(system | (fields or {})), "items": items, **outer}


def strike(name="Gaff", *rolls, fields=None, **outer):
    stored = [dict(zip(("damage", "damageType", "category"), roll.split(), strict=False)) for roll in rolls]
    return item(name, "melee", {"bonus.value": 11, "damageRolls": dict(enumerate(stored)), **(fields or {})}, **outer)


def action(name, text, fields=None):
    return item(name, "action", {"actionType.value": "action", "actions.value": 2, **(fields or {})}, text)


def pf2e_actor(fields=None, *items, kind="npc"):
    system = {"attributes.hp.max": 50, "attributes.ac.value": 19, "details.level.value": 3, "perception.mod": 8}
    system |= {"saves.fortitude.value": 10, "saves.reflex.value": 7, "saves.will.value": 0, "abilities.dex.mod": 2}
    return {"name": "Silt Lurker", "type": kind, "system": nested(system | (fields or {})), "items": items}


class Imported:
    def __init__(self, actor, ruleset="5e"):
        result = next(read_json(json.dumps(actor)))
        converted = convert_creature(result.read(), RULESETS[ruleset])
        self.profile = profile = converted.statblock.profile
        self.stats, self.notes = profile.stats, profile.notes
        self.attacks = {attack.name: attack for attack in reversed(profile.attacks)}
        self.texts = {trait.name: trait.text for trait in profile.traits}
        self.guesses, self.unread = "; ".join(converted.guesses), "; ".join(map(str, converted.unread))

    def roll(self, name="Hook"):
        attack = self.attacks[name]
        return attack.dc or attack.to_hit, attack.damage
