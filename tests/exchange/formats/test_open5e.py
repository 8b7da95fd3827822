"""Version 2 of Open5e, from its API and from its repository."""

import pytest

from tests.exchange.formats.app_files import BUTT, RAM, attacks, creature, profile, rows, write

STORED = {"name": "Reef Ram", "size": "large", "hit_points": 45, "ability_score_strength": 18, "walk": 30}
STORED |= {"challenge_rating": "10.000", "saving_throw_wisdom": 0, "ability_score_wisdom": 6}


def model(name, fields, key="x_ram"):
    return [{"model": f"api_v2.{name}", "pk": key, "fields": fields}]


def test_the_api_record_is_read_with_the_damage_of_its_text():
    (row,) = rows({"count": 1, "results": [RAM]})
    stats = profile(row)["stats"]
    assert (stats["hp"], stats["ac"], stats["size"], stats["con"], stats["str_save"]) == (45, 14, "large", 2, 6)
    assert (profile(row)["initiative_bonus"], profile(row)["tags"], stats["resist"]) == (5, ["CR 1/4"], ["cold"])
    assert attacks(row) == [("Butt", 5, "2d6+4 bludgeoning")]
    assert "thunder" not in row.record.data


@pytest.mark.parametrize(
    ("fields", "limits"),
    [
        ({"usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}}, {"recharge": 5}),
        ({"uses_type": "PER_DAY", "uses_param": 2}, {"uses": 2, "per": "long_rest"}),
        ({"uses_type": "RECHARGE_AFTER_REST"}, {"uses": 1, "per": "rest"}),
        ({"action_type": "LEGENDARY_ACTION", "legendary_action_cost": 2}, {"cost": 2, "counter": "Legendary actions"}),
    ],
)
def test_limits_are_read_from_fields(fields, limits):
    (row,) = rows(RAM | {"actions": [{"name": "Butt", "desc": BUTT, **fields}]})
    assert profile(row)["attacks"][0].items() >= limits.items()


@pytest.mark.parametrize(
    "more",
    [
        {"damage_resistances_display": "cold; bludgeoning, piercing, and slashing from nonmagical attacks"},
        {"damage_resistances_display": "cold; damage from nonmagical weapons"},
        {"nonmagical_attack_resistance": True},
    ],
)
def test_a_resistance_to_nonmagical_attacks_is_not_flat(more):
    ram = creature(STORED | {"damage_resistances": ["bludgeoning", "cold", "piercing", "slashing"], **more})
    assert (ram.damage_traits["resist"], len(ram.qualified_traits["resist"])) == (["cold"], 3)


def test_an_attack_with_no_text_has_no_type_and_says_so():
    (row,) = rows(RAM | {"actions": [RAM["actions"][0] | {"desc": ""}]})
    assert attacks(row) == [("Butt", 5, "2d6")]
    assert any("has no text" in guess for guess in row.guesses)


@pytest.mark.parametrize("way", ["beside", "together", "elsewhere", "folder"])
def test_the_repositorys_files_are_joined(tmp_path, way):
    (other := tmp_path / "other").mkdir()
    folder = other if way == "elsewhere" else tmp_path
    main = write(tmp_path, "Creature.json", model("creature", STORED))
    actions = model("creatureaction", {"parent": "x_ram", "name": "Butt", "desc": BUTT})
    actions += model("creatureaction", {"parent": "x_eel", "name": "Nip", "desc": BUTT})
    traits = model("creaturetrait", {"parent": "x_ram", "name": "Gills", "desc": "It dives."})
    parts = [write(folder, "CreatureAction.json", actions), write(folder, "CreatureTrait.json", traits)]
    (row,) = rows(*{"beside": [main], "folder": [tmp_path]}.get(way, [*parts, main]))
    assert (attacks(row), row.unread) == ([("Butt", 5, "2d6+4 bludgeoning")], ())
    assert (profile(row)["traits"][0]["name"], profile(row)["tags"]) == ("Gills", ["CR 10"])
    assert profile(row)["stats"]["wis_save"] == 0
    assert rows(row.source)[0].record == row.record


def test_files_that_are_missing_or_damaged_are_named(tmp_path):
    main = write(tmp_path, "Creature.json", model("creature", STORED))
    assert "Its actions, which are in CreatureAction.json" in str(rows(main)[0].unread[0])
    actions = write(tmp_path, "CreatureAction.json", model("creatureaction", {"parent": "y_eel", "name": "Nip"}))
    assert "CreatureAction.json" in str(rows(main)[0].unread[0])
    assert "when you import the Creature.json" in rows(actions)[0].error
    actions.write_text("[{")
    assert rows(main)[0].error.startswith("It needs CreatureAction.json, which cannot be read. Line 1")
