"""Importing the JSON and Markdown files of other tools."""

import json

import pytest

from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.exchange.parsing.defences import add_damage_traits
from tests.exchange.sample_tool_files import ACTIONS, FENCE, FIVE_E_BITS, IMPROVED_INITIATIVE, TOOL_FILES


@pytest.mark.parametrize("name", TOOL_FILES)
def test_each_format_gives_the_same_creature(importer, name):
    [hag] = importer.run(TOOL_FILES[name], name, "armor-points").statblocks
    stats = [hag["stats"][stat] for stat in ("hp", "ac", "size", "str_save", "con_save", "resist")]
    assert (hag["name"], hag["initiative_bonus"], stats) == ("Weir Hag", 2, [45, 14, "large", 3, 3, ["cold"]])
    assert [
        [attack.get(field) for field in ("name", "damage", "to_hit", "save", "dc")] for attack in hag["attacks"]
    ] == [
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
def test_each_ruleset_converts_as_its_manual_page_says_and_reports_its_guesses(importer, ruleset, stats, guess):
    result = importer.run([FIVE_E_BITS], "bits.json", ruleset)
    hag = result.statblock("Weir Hag")
    assert (hag["ruleset"], {stat: hag["stats"][stat] for stat in stats}) == (ruleset, stats)
    assert guess in result.report
    assert guess in hag["notes"]


def test_a_persistent_character_joins_the_party_under_its_own_name(importer):
    character = {"Name": "Bryn", "CurrentHP": 2, "StatBlock": IMPROVED_INITIATIVE | {"Player": "player"}}
    [bryn] = importer.run({"PersistentCharacters.x": character}, "export.json").statblocks
    assert (bryn["name"], bryn["side"], bryn["stats"]["kind"], bryn["stats"]["hits"]) == ("Bryn", "party", "player", 45)


def test_damage_may_be_given_only_in_fields_and_the_first_choice_is_taken(importer):
    options = [{"damage_dice": dice, "damage_type": {"name": "Slashing"}} for dice in ("1d8+2", "1d10+2")]
    actions = [{"name": "Oar", "attack_bonus": 4, "damage": [{"choose": 1, "from": {"options": options}}]}]
    [attack] = importer.run([FIVE_E_BITS | {"actions": actions}], "bits.json", "armor-points").statblock("Weir Hag")[
        "attacks"
    ]
    assert (attack["damage"], attack["to_hit"]) == ("1d8+2 slashing", 4)


def test_yaml_does_not_turn_no_into_false_or_015_into_octal(importer):
    block = f"name: No\nhit_dice: 3d8\nac: 015\nactions+: {json.dumps(ACTIONS)}\nactions-: [Claw]"
    note = importer.run(f"{FENCE}statblock\n{block}\n{FENCE}", "a.md", "armor-points").statblock("No")
    assert (note["stats"]["hp"], note["stats"]["ac"], len(note["attacks"])) == (13, 15, 2)
    assert "Without actions: Claw" in note["notes"]


def test_notes_about_other_things_in_a_folder_are_skipped_silently(importer):
    importer.write_file("vault/Diary.md", "---\ntags: [diary]\n---\nIt rained.")
    importer.write_file("vault/Hag.md", TOOL_FILES["fence.md"])
    importer.write_file("vault/Elder.md", f"{FENCE}statblock\nname: Elder\nextends: Weir Hag\n{FENCE}")
    importer.write_file("vault/Typo.md", f"\n{FENCE}statblock\nname: Typo\n]hp: 3\n{FENCE}")
    result = importer.run_on_paths([importer.folder / "vault"])
    assert result.names == ["Weir Hag"]
    assert "Diary" not in result.report
    assert "(Elder): It takes its stats from “Weir Hag”" in result.report
    assert "Typo.md, line 2: Line 4 is not valid YAML" in result.report


def with_each_value_replaced(data, wrong):
    """Yield a copy of the data for each value in it, at any depth, with that one value replaced."""
    if isinstance(data, dict):
        for key, value in data.items():
            for replacement in (wrong, *with_each_value_replaced(value, wrong)):
                yield {**data, key: replacement}
    elif isinstance(data, list):
        for index, value in enumerate(data):
            for replacement in (wrong, *with_each_value_replaced(value, wrong)):
                yield [*data[:index], replacement, *data[index + 1 :]]


@pytest.mark.parametrize("name", [name for name in TOOL_FILES if name.endswith(".json")])
@pytest.mark.parametrize("wrong", [None, True, -3.5, "lots", [[]], [None, 1], {"a": {"b": []}}])
def test_a_field_of_the_wrong_kind_is_never_a_crash(importer, name, wrong):
    variants = with_each_value_replaced(TOOL_FILES[name], wrong)
    files = [importer.write_file(f"{number}.json", data) for number, data in enumerate(variants)]
    result = importer.run_on_paths(files, "armor-points")
    assert len(result.names) > len(files) / 2


@pytest.mark.parametrize(
    ("entries", "types"),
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
def test_only_a_resistance_that_always_holds_is_a_stat(entries, types):
    creature = Creature("Hag")
    add_damage_traits(creature, "resist", entries)
    assert creature.damage_traits["resist"] == types
