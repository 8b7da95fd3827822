"""Tetra-cube and CritterDB, whose files hold what was typed into a form, and not the totals."""

import pytest

from tests.exchange.formats.app_files import CRITTER, GOLEM, attacks, creature, outline, profile, rows


def test_a_tetra_cube_monster():
    (row,) = rows(GOLEM)
    assert attacks(row) == [("Fist", 6, "2d6+3 bludgeoning")]
    assert "Stealth +10" in profile(row)["notes"]
    golem = creature(GOLEM)
    assert (golem.saves, golem.guesses, golem.unread) == ({"STR": 6}, [], [])
    assert golem.damage_traits == {"resist": ["fire"], "vulnerable": ["acid"], "immune": ["poison"]}


@pytest.mark.parametrize(
    ("fields", "health"),
    [
        ({}, 22),
        ({"hitDice": "3", "size": "huge", "conPoints": "15"}, 25),
        ({"hitDice": 1, "size": "tiny", "conPoints": 3}, 1),
        ({"customHP": True, "hpText": "60 (8d10 + 16)"}, 60),
        ({"customHP": "false"}, 22),
    ],
)
def test_health(fields, health):
    assert creature(GOLEM | fields).health == health


def test_health_that_cannot_be_worked_out_is_reported():
    assert "hit dice is “many”" in rows(GOLEM | {"hitDice": "many"})[0].error
    assert "its size is not known" in creature(GOLEM | {"size": None}).guesses[0]


@pytest.mark.parametrize(
    ("armor", "shield", "total"),
    [
        ("none", 2, 16),
        ("natural armor", 0, 17),
        ("mage armor", 0, 14),
        ("studded leather", 0, 16),
        ("half plate", 2, 19),
        ("plate", 0, 18),
        ("other", 2, 10),
    ],
)
def test_armor_class(armor, shield, total):
    assert creature(GOLEM | {"armorName": armor, "shieldBonus": shield}).armor_class == total


def test_an_armor_that_is_not_known_is_reported():
    golem = creature(GOLEM | {"armorName": "bark"})
    assert (golem.armor_class, [each.what for each in golem.unread]) == (None, ["AC"])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("The [MON] and [mons]", "The golem and Chalk Golem"),
        ("[STR ATK], [wis atk - 3], [WIS]", "+6, -1, -1"),
        ("DC [WIS SAVE] or [STR SAVE + 1]", "DC 10 or 15"),
        ("[DEX 2D6], [WIS D4], [3D6 + 2], [2d4-9]", "11 (2d6 + 4), 1 (1d4 - 1), 12 (3d6 + 2), 1 (2d4 - 9)"),
        ("[STR 1] **damage** [sic] [3]\n> _Or_ not", "4 damage [sic] [3]\nOr not"),
    ],
)
def test_placeholders(typed, shown):
    golem = creature(GOLEM | {"actions": [{"name": "Act", "desc": typed}]})
    assert (golem.entries[0].text, golem.unread) == (shown, [])


def test_a_custom_rating_has_its_own_proficiency_and_an_unfilled_placeholder_is_reported():
    action = {"name": "Act", "desc": "[STR ATK] [STR ???D???]"}
    golem = creature(GOLEM | {"cr": "*", "customCr": "40 (9 XP)", "customProf": 10, "actions": [action]})
    assert (golem.entries[0].text, golem.tags) == ("+13 [STR ???D???]", ["CR 40"])
    assert golem.unread == [("A placeholder in Act", "[STR ???D???]")]


def test_only_the_sections_that_are_switched_on_are_played():
    sections = {key: [{"name": key.title(), "desc": "Words."}] for key in ("legendaries", "mythics", "lairs")}
    header = {"legendariesDescription": "The [MON] can take 2 legendary actions."}
    boss = GOLEM | sections | header | {"isLegendary": True, "isMythic": False, "isLair": True}
    golem = creature(boss)
    assert (outline(golem)[1:], golem.legendary_actions) == ([("legendary", "Legendaries"), ("lair", "Lairs")], 2)
    assert golem.unmapped_fields["Switched off"] == "Mythics. Words."
    assert outline(creature(boss | {"isLegendary": False})) == [("action", "Fist")]


def test_a_critterdb_bestiary():
    (row,) = rows({"name": "Marsh", "creatures": [CRITTER]})
    stats = profile(row)["stats"]
    assert (stats["hp"], stats["ac"], stats["dex_save"], stats["wis_save"], stats["resist"]) == (26, 15, 4, 7, ["cold"])
    assert attacks(row) == [("Beak", 5, "2d6+4 bludgeoning")]
    assert profile(row)["notes"].startswith("It rusts.")
