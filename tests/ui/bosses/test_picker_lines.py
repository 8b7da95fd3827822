"""Adding creatures that roll their health, and hazards, with the picker."""

from gritkeeper.dice.rolling import DEFAULT_RNG


def test_each_typed_creature_rolls_its_own_health(gm):
    DEFAULT_RNG.seed(1)
    gm.press("B")
    gm.type("5 Gloam, 2d6+2 HP")
    assert "Each rolls 2d6+2 HITS." in gm.screen.picker.message.text()
    gm.press("Return", "Escape")
    maximums = [profile.stats.hits for profile in gm.fight.profiles.values()]
    assert (len(maximums), len(set(maximums)) > 1, set(maximums) <= set(range(4, 15))) == (5, True, True)
    assert [pools.hits for pools in gm.fight.pools.values()] == maximums
    gm.press("Ctrl+Z")
    assert gm.names == []


def test_the_ally_box_leaves_a_hazard_a_hazard(gm):
    gm.press("B")
    gm.type("Steam vent, hazard, at end, 1d6 fire")
    gm.button("Ally", gm.screen.picker).click()
    gm.screen.picker.add_button.click()
    assert [profile.side for profile in gm.fight.profiles.values()] == ["hazard"]
