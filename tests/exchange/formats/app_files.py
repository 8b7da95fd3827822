"""Invented creatures in the shapes of other apps' files, and a short way to read them."""

import json
from pathlib import Path

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.exchange.readers.json_file import read_json

PICK = "{@atk mw} {@hit 4} to hit, reach 5 ft., one target. {@h}6 ({@damage 1d8 + 2}) piercing damage."
MINER = {
    "name": "Salt Miner",
    "source": "Mine",
    "size": ["M"],
    "type": {"type": "humanoid", "tags": ["dwarf"]},
    "ac": [{"ac": 14, "from": ["{@item hide armor|phb}"]}],
    "hp": {"average": 27, "formula": "5d8 + 5"},
    "str": 14,
    "dex": 14,
    "con": 12,
    "save": {"con": "+3"},
    "resist": ["cold"],
    "cr": "5",
    "trait": [{"name": "Brine", "entries": ["The miner ignores thirst."]}],
    "action": [{"name": "Pick", "entries": [PICK]}],
}
BUTT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 11 (2d6 + 4) bludgeoning damage."
RAM = {
    "key": "x_reef-ram",
    "name": "Reef Ram",
    "size": {"name": "Large", "key": "large"},
    "type": {"name": "Beast", "key": "beast"},
    "armor_class": 14,
    "hit_points": 45,
    "challenge_rating": 0.25,
    "initiative_bonus": 5,
    "ability_scores": {"strength": 18, "dexterity": 16, "constitution": 14},
    "saving_throws": {"strength": 6},
    "resistances_and_immunities": {"damage_resistances": [{"name": "Cold", "key": "cold"}]},
    "actions": [
        {
            "name": "Butt",
            "desc": BUTT,
            "action_type": "ACTION",
            "legendary_action_cost": 1,
            "attacks": [{"to_hit_mod": 5, "damage_die_count": 2, "damage_die_type": "D6", "damage_type": "thunder"}],
        }
    ],
}
GOLEM = {
    "name": "Chalk Golem",
    "shortName": "golem",
    "size": "medium",
    "hitDice": 5,
    "armorName": "natural armor",
    "shieldBonus": 0,
    "natArmorBonus": 3,
    "otherArmorDesc": "10",
    "customHP": False,
    "hpText": "4 (1d8)",
    "cr": "5",
    "strPoints": 16,
    "dexPoints": 18,
    "conPoints": 10,
    "wisPoints": 8,
    "sthrows": [{"name": "str", "order": 0}],
    "skills": [{"name": "stealth", "stat": "dex", "note": " (ex)"}],
    "damagetypes": [{"name": "fire", "type": "r"}, {"name": "acid", "type": "v"}, {"name": "poison", "type": "i"}],
    "actions": [
        {"name": "Fist", "desc": "_Melee Weapon Attack:_ [STR ATK] to hit. _Hit:_ [STR 2D6] bludgeoning damage."}
    ],
}
CRITTER = {
    "_id": "5f00",
    "name": "Tin Heron",
    "flavor": {"description": "It <b>rusts</b>.", "imageUrl": "heron.png"},
    "stats": {
        "size": "Large",
        "race": "Construct",
        "armorClass": 15,
        "numHitDie": 4,
        "proficiencyBonus": 2,
        "abilityScores": {"dexterity": 14, "constitution": 13},
        "savingThrows": [{"ability": "dexterity", "proficient": True}, {"ability": "wisdom", "value": 7}],
        "damageResistances": ["Cold"],
        "actions": [{"name": "Beak", "description": "<i>Melee Weapon Attack:</i> " + BUTT.partition(": ")[2]}],
    },
}


def creatures(document):
    """Return what the JSON reader makes of a document, before it is converted to any game."""
    return [result.read() for result in read_json(document if isinstance(document, str) else json.dumps(document))]


def creature(record):
    (only,) = creatures(record)
    return only


def rows(*sources, encoding=""):
    """Return the rows of the preview. A source is a path, pasted text, a `Source`, or data to paste as JSON."""
    sources = [json.dumps(source) if isinstance(source, dict | list) else source for source in sources]
    request = ImportRequest(sources, "armor-points", rules_with_defaults({"ruleset": "armor-points"}))
    return [row for batch in read_sources(request._replace(encoding=encoding)) for row in batch.rows]


def profile(row):
    assert not row.error
    return json.loads(row.record.data)


def attacks(row):
    return [(attack["name"], attack.get("to_hit"), attack["damage"]) for attack in profile(row)["attacks"]]


def outline(imported):
    return [(entry.section, entry.name) for entry in imported.entries]


def write(folder: Path, name, document):
    (path := folder / name).write_text(json.dumps(document), encoding="utf-8")
    return path
