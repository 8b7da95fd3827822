"""How records are found in JSON, and what is said of JSON that has none."""

import copy
import json
import random

import pytest

from gritkeeper.exchange.parsing.read_result import NoStatblocks
from gritkeeper.exchange.readers.json_file import read_document
from tests.exchange.formats.app_files import CRITTER, GOLEM, MINER, RAM, creature, creatures, rows, write

RAT, BAT = {"name": "Rat", "hp": 3}, {"name": "Bat", "hp": 2}
SPELL = {"name": "Drip", "level": 1, "school": "V"}


@pytest.mark.parametrize(
    "document",
    [
        {"Rat": {"hp": 3}, "Bat": {"Hit Points": 2}},
        {"a1": RAT, "b2": BAT, "version": 3},
        {"monsters": {"Rat": {"hp": 3}, "b": BAT}},
        {"name": "Cellar", "floor": [RAT], "roof": {"beams": [BAT]}},
        {"monsters": [RAT], "npcs": [BAT], "spells": [SPELL]},
        f"{json.dumps(RAT)}\r\n\r\n{json.dumps(BAT)}\r\n",
    ],
)
def test_creatures_are_found(document):
    assert [(each.name, each.health) for each in creatures(document)] == [("Rat", 3), ("Bat", 2)]


def test_a_keyed_creature_with_no_health_is_reported():
    rat, bat = rows({"Rat": {"hp": 3}, "Bat": {"ac": 12}})
    assert (rat.error, bat.name, "HP" in bat.error) == ("", "Bat", True)


def test_a_database_gives_the_last_line_of_each_id_and_names_a_damaged_line():
    lines = [RAT | {"_id": "r"}, BAT | {"_id": "b"}, RAT | {"_id": "r", "hp": 9}, {"_id": "b", "$$deleted": True}]
    rat, damaged = rows("\n".join((*map(json.dumps, lines), '{"name": ')))
    assert (rat.location, rat.record.summary.health) == ("Pasted, line 3", 9)
    assert (damaged.error.startswith("Line 5, column"), damaged.source.text) == (True, '{"name": ')


def test_too_many_lines_are_refused():
    assert "more than 100,000 statblocks" in rows("{}\n" * 100_001)[0].error


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([SPELL, SPELL], "only spells"),
        ({"results": [{"name": "Rope", "rarity": "common"}]}, "only items"),
        ({"_meta": {}, "spell": [SPELL], "item": [{"name": "Rope"}]}, "only spells and items"),
        ([{"_id": "a", "name": "Rope", "type": "loot", "system": {"weight": 1}}] * 2, "from Foundry, but no actors"),
        ({"combatants": [RAT], "steps": []}, "Gritkeeper scenario"),
        ({"format": 1, "id": "tin", "name": "Tin", "stats": {}}, "Gritkeeper game"),
        ({"success": True, "data": {"name": "Ysa", "baseHitPoints": 9, "classes": []}}, "D&D Beyond character"),
        ({"theme": "dark", "zoom": 2}, "it has “theme” and “zoom”"),
        ({"name": "tool", "version": "1.0"}, "it has “name” and “version”"),
        ([1, 2], "holds no statblocks"),
    ],
)
def test_other_json_is_named(document, message):
    with pytest.raises(NoStatblocks, match=message):
        creatures(document)


def test_other_json_in_a_folder_is_skipped_in_silence(tmp_path):
    write(tmp_path, "rat.json", RAT)
    write(tmp_path, "rope.json", {"_id": "a", "name": "Rope", "type": "loot", "system": {"weight": 1}})
    spells = write(tmp_path, "spells.json", [SPELL])
    assert [row.name for row in rows(tmp_path)] == ["Rat"]
    assert rows(spells)[0].error == "It holds no statblocks, only spells."


def as_yaml_gives(value):
    if isinstance(value, dict):
        return {key: as_yaml_gives(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_yaml_gives(item) for item in value]
    return value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("record", [MINER, RAM, GOLEM, CRITTER])
def test_numbers_and_switches_may_be_text(record):
    (result,) = read_document(as_yaml_gives(record))
    assert vars(result.read()) | {"understood": []} == vars(creature(record)) | {"understood": []}


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_any_field_may_be_of_any_type():
    mods = {
        "action": [{"mode": "replaceArr", "replace": "Pick", "items": []}, {"mode": "renameArr", "renames": []}],
        "*": {"mode": "replaceTxt", "replace": "a", "with": "b", "props": ["entries"]},
        "_": [{"mode": "addSpells", "will": ["a"]}, {"mode": "setProp", "prop": "hp.average", "value": 3}],
    }
    foreman = {"name": "Foreman", "_copy": {"name": "Salt Miner", "source": "Mine", "_mod": mods}}
    caster = MINER | {"spellcasting": [{"name": "Spells", "daily": {"1": ["b"]}}], "initiative": {"proficiency": 1}}
    odd = [None, True, -1, 2.5, 10**30, "", "x", "{@", [], [[]], [None, 1], {}, {"a": {}}, [{"type": []}]]
    chooser = random.Random(19)
    for _ in range(100):
        document = copy.deepcopy({"monster": [foreman, caster, RAM, GOLEM, CRITTER]})
        for container, key in chooser.sample(list(places(document["monster"]))[1:], 12):
            container[key] = copy.deepcopy(chooser.choice(odd))
        found = rows(document)
        assert len(found) == 5
        assert not any("unexpected" in row.error for row in found)
