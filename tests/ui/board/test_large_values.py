"""A form accepts the values that it starts with, however large."""

from gritkeeper.domain.values import MAX_NUMBER


def test_set_by_hand_accepts_a_pool_over_a_million(gm):
    gm.add_in_game("armor-points", "Titan", hp=9, ap=MAX_NUMBER, shield_ap=MAX_NUMBER)
    gm.select("Titan")
    gm.press("S")
    gm.fill(HP=4)
    gm.press("Return", "S")
    gm.fill(AP=1_500_000)
    gm.press("Return")
    assert (gm.dialog, gm.pools("Titan").hp, gm.pools("Titan").ap) == (None, 4, 1_500_000)


def test_a_rest_starts_with_an_amount_that_it_accepts(gm):
    gm.add_in_game("stress-wounds", "Titan", vitality=MAX_NUMBER)
    gm.hit("Titan", f"{MAX_NUMBER}+{MAX_NUMBER}")
    gm.select("Titan")
    gm.click_button("Rest")
    gm.press("Return")
    assert (gm.dialog, gm.pools("Titan").stress) == (None, 4 * MAX_NUMBER)


def test_a_hit_of_over_a_million_can_be_corrected(gm):
    gm.add("Ant", "Bee")
    gm.hit("Ant", f"{MAX_NUMBER}+{MAX_NUMBER}")
    gm.move_last_hit_to("Bee")
    assert (gm.pools("Ant").hits, gm.pools("Bee").hits) == (10, 0)


def test_a_prompt_accepts_the_roll_that_it_made(gm):
    gm.add_in_game("armor-points", "Titan", hp=9, attacks=[{"name": "Fist", "damage": "3", "to_hit": MAX_NUMBER}])
    gm.add_in_game("armor-points", "Ant", hp=9)
    gm.attack("Titan", "Ant")
    gm.press("Return")
    assert gm.pools("Ant").hp == 6
