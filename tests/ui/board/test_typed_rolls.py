"""A number that is typed into a prompt which the app has already rolled for replaces that roll."""

import pytest

FIRE = {"name": "Fire", "damage": "10 fire", "save": "DEX", "dc": 13}


def say(gm, text):
    gm.type(text)
    gm.press("Return")


def last_inputs(gm):
    return [aim.inputs for aim in gm.encounter.log.entry(gm.encounter.done).command.targets]


@pytest.fixture
def mage(gm):
    gm.campaign.rulebook.add_damage_types("fire", ["fire"])
    gm.add_in_game("armor-points", "Mage", side="party", hp=20, attacks=[FIRE])
    gm.add_in_game("armor-points", "Orc", "Rat", hp=40, ac=15)
    gm.begin()
    return gm


def test_a_typed_save_keeps_the_dc_and_the_log_names_it(mage):
    say(mage, "/fire @orc")
    say(mage, "4")
    assert mage.log()[0] == "Mage → Orc · Fire, 10 fire: 4 against DC 13 fails, HP 40 → 30"


def test_saves_typed_down_a_grid_keep_the_dc(mage):
    say(mage, "/fire @orc,rat")
    mage.press("4", "Down")
    say(mage, "17")
    assert [(each["save"]["total"], each["save"]["dc"]) for each in last_inputs(mage)] == [(4, 13), (17, 13)]
    assert (mage.pools("Orc").hp, mage.pools("Rat").hp) == (30, 35)


def test_typed_successes_keep_the_tn(gm):
    gm.add_in_game("stress-wounds", "Ogre", vitality=4, attacks=[{"name": "Club", "damage": "6", "tn": 3}])
    gm.add_in_game("stress-wounds", "Squire", side="ally", vitality=3, agility=2)
    gm.begin()
    say(gm, "6@squire")
    gm.press("1")
    say(gm, "1")
    assert [(each["successes"], each["tn"]) for each in last_inputs(gm)] == [(1, 3)]
    assert gm.pools("Squire").stress == 10


@pytest.mark.parametrize(
    ("game", "stats", "roll"),
    [
        ("armor-points", {"hp": 20, "ap": 3}, "roll"),
        ("typed-damage", {"hp": 20}, "d20"),
        ("stress-wounds", {"vitality": 4, "might": 2}, "successes"),
    ],
)
def test_a_typed_attack_roll_replaces_the_apps(gm, game, stats, roll):
    gm.add_in_game(game, "Squire", side="ally", attacks=[{"name": "Club", "damage": "6"}], **stats)
    gm.add_in_game(game, "Orc", **stats)
    gm.begin()
    say(gm, "/club @orc")
    say(gm, "7")
    assert last_inputs(gm)[0][roll] == 7
