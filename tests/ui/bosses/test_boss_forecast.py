"""The Forecast screen with limited attacks and a hazard."""

import pytest

from tests.driver.screens import shared_forecast_worker

TACTIC = "Each uses its best ability"


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


def test_the_gm_can_replace_the_tactic_with_one_attack_and_a_hazard_shows_no_stats(gm):
    def choose(name, text):
        gm.pick_option(name, text)
        gm.wait_for_forecast()

    gm.add("Ana", side="party", attacks=[{"name": "Jab", "damage": "2"}, {"name": "Bomb", "damage": "8", "uses": 1}])
    gm.add("Ogre", hits=10, grit=0)
    gm.add("Vent", side="hazard")
    gm.begin()
    gm.press("Ctrl+5")
    gm.wait_for_forecast()
    sentence = gm.whole_fight_page.sentence
    assert sentence.text().startswith("Usually 2 rounds.")
    assert gm.line_starting(TACTIC)
    choose("Whose stats", "Ana")
    choose("The attack that it uses", "Jab 2")
    assert sentence.text().startswith("Usually 5 rounds.")
    choose("The attack that it uses", "Its best attack at the time")
    assert sentence.text().startswith("Usually 2 rounds.")
    assert gm.line_starting("HITS")
    choose("Whose stats", "Vent")
    assert not gm.line_starting("HITS")
