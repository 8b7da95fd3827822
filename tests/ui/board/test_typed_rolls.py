"""A number that the GM types into a prompt replaces the roll that the app made."""

import pytest

FIRE = {"name": "Fire", "damage": "10 fire", "save": "DEX", "dc": 13}


def last_inputs(gm):
    """Return the inputs that the last command stored for each of its targets."""
    return [target.inputs for target in gm.encounter.log.entry(gm.encounter.done).command.targets]


@pytest.fixture
def mage_fight(gm):
    """It is the turn of a Mage, whose Fire needs a DEX save."""
    gm.campaign.rulebook.add_damage_types("fire", ["fire"])
    gm.add_in_game("armor-points", "Mage", side="party", hp=20, attacks=[FIRE])
    gm.add_in_game("armor-points", "Orc", "Rat", hp=40, ac=15)
    gm.begin()


def test_a_typed_save_keeps_the_dc_and_the_log_names_it(gm, mage_fight):
    gm.enter("/fire @orc")
    gm.enter("4")
    assert gm.log()[0] == "Mage → Orc · Fire, 10 fire: 4 against DC 13 fails, HP 40 → 30"


def test_saves_typed_down_a_grid_keep_the_dc(gm, mage_fight):
    gm.enter("/fire @orc,rat")
    gm.press("4", "Down")
    gm.enter("17")
    assert [(inputs["save"]["total"], inputs["save"]["dc"]) for inputs in last_inputs(gm)] == [(4, 13), (17, 13)]
    assert (gm.pools("Orc").hp, gm.pools("Rat").hp) == (30, 35)


def test_typed_successes_keep_the_tn(gm):
    gm.add_in_game("stress-wounds", "Ogre", vitality=4, attacks=[{"name": "Club", "damage": "6", "tn": 3}])
    gm.add_in_game("stress-wounds", "Squire", side="ally", vitality=3, agility=2)
    gm.begin()
    gm.enter("6@squire")
    gm.press("1")
    gm.enter("1")
    assert [(inputs["successes"], inputs["tn"]) for inputs in last_inputs(gm)] == [(1, 3)]
    assert gm.pools("Squire").stress == 10


@pytest.mark.parametrize(
    ("ruleset_id", "stats", "roll"),
    [
        ("armor-points", {"hp": 20, "ap": 3}, "roll"),
        ("typed-damage", {"hp": 20}, "d20"),
        ("stress-wounds", {"vitality": 4, "might": 2}, "successes"),
    ],
)
def test_a_typed_attack_roll_replaces_the_apps(gm, ruleset_id, stats, roll):
    gm.add_in_game(ruleset_id, "Squire", side="ally", attacks=[{"name": "Club", "damage": "6"}], **stats)
    gm.add_in_game(ruleset_id, "Orc", **stats)
    gm.begin()
    gm.enter("/club @orc")
    gm.enter("7")
    assert last_inputs(gm)[0][roll] == 7
