"""One creature of our own, as each of the other tools would store it."""

import json

import pytest

from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.exchange.parsing.prose import add_leanings, assault_in

SCORES = {"str": 16, "dex": 14, "con": 12, "int": 6, "wis": 10, "cha": 8}
SPELT = dict(
    zip(("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"), SCORES.values(), strict=True)
)
AT_TIMES = "bludgeoning, piercing, and slashing from nonmagical attacks"
HOOK = "Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 7 (1d8 + 3) piercing damage plus 2 (1d4) cold damage."
SPRAY = "All near must make a DC 11 Dexterity saving throw, taking 7 (2d6) cold damage, or half on a success."
ACTIONS = [{"name": "Hook", "desc": HOOK}, {"name": "Spray", "desc": SPRAY}]
TRAITS = [{"name": "Slippery", "desc": "It cannot be held."}]

INITIATIVE = {
    "Name": "Weir Hag",
    "Type": "Large fey, neutral",
    "HP": {"Value": 45, "Notes": "(7d10+7)"},
    "AC": {"Value": 14},
    "Abilities": {name.title(): score for name, score in SCORES.items()},
    "DamageResistances": ["cold", *AT_TIMES.split(", ")],
    "Saves": [{"Name": "Con", "Modifier": 3}],
    "Traits": [{"Name": each["name"], "Content": each["desc"]} for each in TRAITS],
    "Actions": [{"Name": each["name"], "Content": each["desc"]} for each in ACTIONS],
    "Moods": "sour",
}
BITS = {
    "index": "weir-hag",
    "name": "Weir Hag",
    "size": "Large",
    "hit_points": 45,
    "armor_class": [{"type": "armor", "value": 14}, {"type": "spell", "value": 17}],
    **SPELT,
    "proficiencies": [{"value": 3, "proficiency": {"name": "Saving Throw: CON"}}],
    "damage_resistances": ["cold", AT_TIMES],
    "special_abilities": TRAITS,
    "actions": ACTIONS,
    "moods": "sour",
}
OPEN5E = {
    **{key: BITS[key] for key in ("name", "size", "hit_points", "moods", *SPELT)},
    "armor_class": 14,
    "constitution_save": 3,
    "damage_resistances": f"cold; {AT_TIMES}",
}


def dice(number, sides, type_):
    return {"number": number, "denomination": sides, "types": [type_]}


def item(name, kind, text="", **system):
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
        item("Eel Hide", "equipment", equipped=True, armor={"value": 12}, type={"value": "light"}),
        item("Slippery", "feat", "<p>[[lookup @name]]{It} cannot be &amp;Reference[held].</p>"),
        item(
            "Hook",
            "weapon",
            "<p>[[/attack extended]]. [[/damage extended]].</p>",
            damage={"base": dice(1, 8, "piercing")},
            activities={"a": {"type": "attack", "damage": {"includeBase": True, "parts": [dice(1, 4, "cold")]}}},
        ),
        item(
            "Spray",
            "feat",
            activities={
                "a": {
                    "type": "save",
                    "save": {"ability": ["dex"], "dc": {"calculation": "con"}},
                    "damage": {"parts": [dice(2, 6, "cold")]},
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
damage_resistances: cold; {AT_TIMES}
traits:
  - [Slippery, It cannot be held.]
actions: {json.dumps(ACTIONS)}
moods: sour
"""
FENCE = "`" * 3
FILES = {
    "library.json": [INITIATIVE],
    "export.json": {"Creatures": ["a1"], "Creatures.a1": INITIATIVE, "Spells.b2": {"Name": "Fog"}, "User.Settings": {}},
    "bits.json": [BITS],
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


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_creature(imported, name):
    [hag] = imported(FILES[name], name, "armor-points").statblocks
    stats = [hag["stats"][stat] for stat in ("hp", "ac", "size", "str_save", "con_save", "resist")]
    assert (hag["name"], hag["initiative_bonus"], stats) == ("Weir Hag", 2, [45, 14, "large", 3, 3, ["cold"]])
    assert [[each.get(field) for field in ("name", "damage", "to_hit", "save", "dc")] for each in hag["attacks"]] == [
        ["Hook", "1d8+3 piercing + 1d4 cold", 5, None, None],
        ["Spray", "2d6 cold", 0, "DEX", 11],
    ]
    assert hag["traits"][0]["text"].endswith("cannot be held.")
    assert "Resists, at times: " in hag["notes"]
    assert "Moods: sour" in hag["notes"]


@pytest.mark.parametrize(
    ("ruleset", "stats", "guess"),
    [
        ("grit", {"hits": 45}, "Grit 8"),
        (
            "armor-thresholds",
            {"hp": 7, "light": 3, "heavy": 6, "evasion": 8, "resist": ["cold"]},
            "HP 7: the square root",
        ),
        ("armor-points", {"hp": 45}, "AC 14: the first of 2"),
        ("stress-wounds", {"vitality": 3, "might": 3, "defense_tn": 2}, "Vitality 3: half the square root"),
        ("typed-damage", {"hp": 45, "con": 12, "defence": 3}, "Defence stat 3"),
    ],
)
def test_each_ruleset_converts_as_its_page_says_and_admits_its_guesses(imported, ruleset, stats, guess):
    result = imported([BITS], "bits.json", ruleset)
    hag = result("Weir Hag")
    assert (hag["ruleset"], {stat: hag["stats"][stat] for stat in stats}) == (ruleset, stats)
    assert guess in result.report
    assert guess in hag["notes"]


def test_a_persistent_character_joins_the_party_under_its_own_name(imported):
    character = {"Name": "Bryn", "CurrentHP": 2, "StatBlock": INITIATIVE | {"Player": "player"}}
    [bryn] = imported({"PersistentCharacters.x": character}, "export.json").statblocks
    assert (bryn["name"], bryn["side"], bryn["stats"]["kind"], bryn["stats"]["hits"]) == ("Bryn", "party", "player", 45)


def test_damage_that_is_only_in_fields_and_a_choice_of_it(imported):
    options = [{"damage_dice": dice, "damage_type": {"name": "Slashing"}} for dice in ("1d8+2", "1d10+2")]
    actions = [{"name": "Oar", "attack_bonus": 4, "damage": [{"choose": 1, "from": {"options": options}}]}]
    [attack] = imported([BITS | {"actions": actions}], "bits.json", "armor-points")("Weir Hag")["attacks"]
    assert (attack["damage"], attack["to_hit"]) == ("1d8+2 slashing", 4)


def test_a_note_is_read_as_it_is_written(imported):
    block = f"name: No\nhit_dice: 3d8\nac: 015\nactions+: {json.dumps(ACTIONS)}\nactions-: [Claw]"
    note = imported(f"{FENCE}statblock\n{block}\n{FENCE}", "a.md", "armor-points")("No")
    assert (note["stats"]["hp"], note["stats"]["ac"], len(note["attacks"])) == (13, 15, 2)
    assert "Without actions: Claw" in note["notes"]


def test_a_folder_of_notes_passes_over_those_about_other_things(imported):
    imported.file("vault/Diary.md", "---\ntags: [diary]\n---\nIt rained.")
    imported.file("vault/Hag.md", FILES["fence.md"])
    imported.file("vault/Elder.md", f"{FENCE}statblock\nname: Elder\nextends: Weir Hag\n{FENCE}")
    imported.file("vault/Typo.md", f"\n{FENCE}statblock\nname: Typo\nhp: 3: 4\n{FENCE}")
    result = imported.paths([imported.folder / "vault"])
    assert result.names == ["Weir Hag"]
    assert "Diary" not in result.report
    assert "(Elder): It takes its stats from “Weir Hag”" in result.report
    assert "Typo.md, line 2: Line 4 is not valid YAML" in result.report


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".json")])
@pytest.mark.parametrize("wrong", [None, True, -3.5, "lots", [[]], [None, 1], {"a": {"b": []}}])
def test_a_field_of_the_wrong_kind_is_never_a_crash(imported, name, wrong):
    def spoiled(data):
        places = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
        for at, value in places:
            for instead in (wrong, *spoiled(value)):
                yield {**data, at: instead} if isinstance(data, dict) else [*data[:at], instead, *data[at + 1 :]]

    files = [imported.file(f"{at}.json", data) for at, data in enumerate(spoiled(FILES[name]))]
    result = imported.paths(files, "armor-points")
    assert len(result.names) > len(files) / 2


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        (
            "+4 to hit. Hit: 6 (1d8 + 2) slashing damage, or 7 (1d10 + 2) slashing damage, plus 3 (1d6) fire damage.",
            "1d8+2 slashing + 1d6 fire",
        ),
        ("+0 to hit. Hit: 1 piercing damage. It takes 3 (1d6) acid damage each turn.", "1 piercing"),
        (
            "+3 to hit. Hit: 10 (4d4) piercing damage, or 5 (2d4) piercing damage if the swarm is halved.",
            "4d4 piercing",
        ),
        (
            "*Attack Roll:* +4. *Hit:* 2 (1d6 − 1) Cold damage plus 2 (1d4) Cold damage if it charged.",
            "1d6-1 cold",
        ),
        (
            "+5 to hit. Hit: 9 (`dice: 1d12 + 3`) magical fire damage plus 3 (1d6) cold or acid damage.",
            "1d12+3 fire + 1d6 cold",
        ),
        ("+5 to hit. Hit: 3 fire damage, and a DC 9 Wisdom saving throw or 2 cold damage and 2 acid damage.", "3 fire"),
        ("+5 to hit. Hit: The target is restrained by webbing.", None),
    ],
)
def test_the_damage_that_a_sentence_always_deals(text, damage):
    assault = assault_in("Blow", text)
    assert (assault and assault.damage) == damage


@pytest.mark.parametrize(
    ("written", "flat"),
    [
        (["fire", "cold"], ["fire", "cold"]),
        (["Fire, cold and acid"], ["fire", "cold", "acid"]),
        (["bludgeoning", "piercing", "slashing"], ["bludgeoning", "piercing", "slashing"]),
        (["fire", "bludgeoning", "piercing", "and slashing from nonmagical weapons"], ["fire"]),
        (["damage from spells; non magical bludgeoning", "piercing", "and slashing (from a ward)"], []),
        (["cold, fire, and acid while under water"], []),
        (["None"], []),
    ],
)
def test_only_a_resistance_that_always_holds_is_a_stat(written, flat):
    creature = Creature("Hag")
    add_leanings(creature, "resist", written)
    assert creature.damage_traits["resist"] == flat
