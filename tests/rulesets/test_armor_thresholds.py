import pytest
from pydantic import ValidationError

from tests.table import log_text, make_profile

OGRE = {"hp": 30, "evasion": 9, "light": 2, "heavy": 4, "resist": ["fire"], "vulnerable": ["cold"], "immune": ["acid"]}


@pytest.fixture
def ogre(table):
    table.add_in_game("armor-thresholds", "Ogre", **OGRE)
    return table


@pytest.mark.parametrize(
    ("house", "damage", "inputs", "lost"),
    [
        ("damage", "3", {"lower_by": 9}, 3),
        ("damage", "2", {"lower_by": 9}, 2),
        ("damage", "7", {"lower_by": 1}, 3),
        ("damage", "3 fire + 1 cold + 50 acid", {}, 1),
        ("damage", "17", {"action": "attack", "half": True}, 2),
        ("hp", "50 acid + 0 cold + 4 fire", {}, 1),
        ("hp", "2 slashing + 2 fire", {}, 2),
    ],
)
def test_a_hit_costs_the_hp_of_its_band(ogre, house, damage, inputs, lost):
    ogre.set_house_rules("armor-thresholds", resistance=house)
    ogre.hit("Ogre", damage, **inputs)
    assert ogre.pools("Ogre").hp == 30 - lost


def test_resistance_and_vulnerability_cancel(table):
    table.add_in_game("armor-thresholds", "Imp", light=2, heavy=4, resist=["fire"], vulnerable=["FIRE"])
    assert "they cancel" in log_text(table.hit("Imp", "3 fire"))
    assert table.pools("Imp").hp == 4


def test_a_miss_a_hit_for_0_an_immunity_and_a_crushing_blow_read_differently(ogre):
    assert "evaded" in log_text(ogre.hit("Ogre", 9, action="attack"))
    assert "under Light: costs 0 HP" in log_text(ogre.hit("Ogre", 10, action="attack"))
    assert "Immune (21 points): to acid" in log_text(ogre.hit("Ogre", "30 acid", action="attack"))
    assert "crushing blow" in log_text(ogre.hit("Ogre", 9))


def test_only_the_fall_to_0_offers_a_check(table):
    table.add_in_game("armor-thresholds", "Imp", hp=2, light=1, heavy=9)
    assert [bool(table.hit("Imp", 1).lines[0].offer) for _ in range(3)] == [False, True, False]


@pytest.mark.parametrize("aspect", ["2d6 fire", "1000d6"])
def test_aspect_dice_are_refused_with_a_type_or_too_many_dice(aspect):
    with pytest.raises(ValidationError, match="aspect"):
        make_profile(
            "armor-thresholds", "Imp", attacks=[{"name": "Jab", "damage": "1d4", "aspect": aspect}], light=1, heavy=1
        )


def test_damage_says_that_it_did_not_meet_evasion(table):
    table.add_in_game("armor-thresholds", "Elf", evasion=6, light=4, heavy=7)
    assert "Evasion (0 points): skipped, since this is no attack roll" in log_text(table.hit("Elf", 14))
