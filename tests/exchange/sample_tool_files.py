"""One invented creature, the Weir Hag, as entry of the other tools would store it."""

import json

SCORES = {"str": 16, "dex": 14, "con": 12, "int": 6, "wis": 10, "cha": 8}
SCORES_BY_FULL_NAME = dict(
    zip(("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"), SCORES.values(), strict=True)
)
CONDITIONAL_RESISTANCE = "bludgeoning, piercing, and slashing from nonmagical attacks"
HOOK = "Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 7 (1d8 + 3) piercing damage plus 2 (1d4) cold damage."
SPRAY = "All near must make a DC 11 Dexterity saving throw, taking 7 (2d6) cold damage, or half on a success."
ACTIONS = [{"name": "Hook", "desc": HOOK}, {"name": "Spray", "desc": SPRAY}]
TRAITS = [{"name": "Slippery", "desc": "It cannot be held."}]

IMPROVED_INITIATIVE = {
    "Name": "Weir Hag",
    "Type": "Large fey, neutral",
    "HP": {"Value": 45, "Notes": "(7d10+7)"},
    "AC": {"Value": 14},
    "Abilities": {name.title(): score for name, score in SCORES.items()},
    "DamageResistances": ["cold", *CONDITIONAL_RESISTANCE.split(", ")],
    "Saves": [{"Name": "Con", "Modifier": 3}],
    "Traits": [{"Name": entry["name"], "Content": entry["desc"]} for entry in TRAITS],
    "Actions": [{"Name": entry["name"], "Content": entry["desc"]} for entry in ACTIONS],
    "Moods": "sour",
}
FIVE_E_BITS = {
    "index": "weir-hag",
    "name": "Weir Hag",
    "size": "Large",
    "hit_points": 45,
    "armor_class": [{"type": "armor", "value": 14}, {"type": "spell", "value": 17}],
    **SCORES_BY_FULL_NAME,
    "proficiencies": [{"value": 3, "proficiency": {"name": "Saving Throw: CON"}}],
    "damage_resistances": ["cold", CONDITIONAL_RESISTANCE],
    "special_abilities": TRAITS,
    "actions": ACTIONS,
    "moods": "sour",
}
OPEN5E = {
    **{key: FIVE_E_BITS[key] for key in ("name", "size", "hit_points", "moods", *SCORES_BY_FULL_NAME)},
    "armor_class": 14,
    "constitution_save": 3,
    "damage_resistances": f"cold; {CONDITIONAL_RESISTANCE}",
}


def foundry_dice(number, sides, type_):
    return {"number": number, "denomination": sides, "types": [type_]}


def foundry_item(name, kind, text="", **system):
    return {"name": name, "type": kind, "system": {"description": {"value": text}, **system}}


FOUNDRY = {
    "name": "Weir Hag",
    "type": "npc",
    "system": {
        "abilities": {name: {"value": score, "proficient": int(name == "con")} for name, score in SCORES.items()},
        "attributes": {"hp": {"value": 9, "max": 45}, "ac": {"flat": None, "calc": "default"}},
        "details": {"cr": 2, "biography": {"value": "<p>Moods: sour</p>"}},
        "traits": {"size": "lg", "dr": {"value": ["cold", "piercing"], "bypasses": ["mgc"]}},
    },
    "items": [
        foundry_item("Eel Hide", "equipment", equipped=True, armor={"value": 12}, type={"value": "light"}),
        foundry_item("Slippery", "feat", "<p>[[lookup @name]]{It} cannot be &amp;Reference[held].</p>"),
        foundry_item(
            "Hook",
            "weapon",
            "<p>[[/attack extended]]. [[/damage extended]].</p>",
            damage={"base": foundry_dice(1, 8, "piercing")},
            activities={
                "a": {"type": "attack", "damage": {"includeBase": True, "parts": [foundry_dice(1, 4, "cold")]}}
            },
        ),
        foundry_item(
            "Spray",
            "feat",
            activities={
                "a": {
                    "type": "save",
                    "save": {"ability": ["dex"], "dc": {"calculation": "con"}},
                    "damage": {"parts": [foundry_dice(2, 6, "cold")]},
                }
            },
        ),
    ],
}
YAML = f"""name: Weir Hag
size: Large
ac: 14 (eel hide)
hp: 45
stats: {list(SCORES.values())}
saves:
  - constitution: 3
damage_resistances: cold; {CONDITIONAL_RESISTANCE}
traits:
  - [Slippery, It cannot be held.]
actions: {json.dumps(ACTIONS)}
moods: sour
"""
FENCE = "`" * 3
TOOL_FILES = {
    "library.json": [IMPROVED_INITIATIVE],
    "export.json": {
        "Creatures": ["a1"],
        "Creatures.a1": IMPROVED_INITIATIVE,
        "Spells.b2": {"Name": "Fog"},
        "User.Settings": {},
    },
    "bits.json": [FIVE_E_BITS],
    "api.json": {
        "count": 1,
        "results": [OPEN5E | {"actions": ACTIONS, "special_abilities": TRAITS, "reactions": None}],
    },
    "repository.json": [
        {
            "fields": OPEN5E
            | {
                "actions_json": json.dumps(ACTIONS),
                "special_abilities_json": json.dumps(TRAITS),
                "reactions_json": "null",
            }
        }
    ],
    "actor.json": FOUNDRY,
    "fence.md": f"# Lore\r\n\r\n{FENCE}statblock\n{YAML}{FENCE}\n\n{FENCE}statblock\nname:\nhp: Number\n{FENCE}\n",
    "Weir Hag.md": f"---\nstatblock: true\n{YAML.removeprefix('name: Weir Hag')}---\nLore.\n",
}


def statblock_note(yaml):
    """Return a note for a creature named Bomb, with these further lines of YAML."""
    return f"{FENCE}statblock\nname: Bomb\nhp: 3\n{yaml}\n{FENCE}\n"
