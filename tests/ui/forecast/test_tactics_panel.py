"""The tactics on the Forecast screen."""

import pytest

from tests.driver.screens import shared_forecast_worker
from tests.forecasts import one_attack


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


def open_panel(gm):
    gm.press("Ctrl+5")
    gm.wait_for_forecast()
    return gm.app.screens["forecast"].inputs.tactics


def test_a_duel_with_one_attack_each_shows_no_tactics(gm):
    gm.add("Ana", side="party", attacks=one_attack("4"))
    gm.add("Rat", grit=0, attacks=one_attack("1"))
    assert not open_panel(gm).isVisible()
    assert not gm.whole_fight_page.tactics.isVisible()


def test_each_tactic_is_on_at_first_and_can_be_turned_off(gm):
    blast = {"name": "Blast", "damage": "4", "aim": "area", "condition": "Burning"}
    gm.add("Ana", side="party", attacks=[*one_attack("1"), blast, {"name": "Cure", "damage": "+2", "uses": 1}])
    gm.add("X", "Y", "Z", hits=4, grit=0)
    panel, page = open_panel(gm), gm.whole_fight_page
    assert (list(page.result.won_in), panel.enemies.widget.isVisible()) == ([1], False)
    assert page.tactics.text() == (
        "The party focuses on one enemy. Each uses its best ability, heals a friend who is low and acts to end "
        "Burning. An area catches 3."
    )
    inputs = gm.app.screens["forecast"].inputs
    inputs.who.setCurrentText("Ana")
    assert inputs.attack.currentText() == "Its best attack at the time"
    panel.area.write(1)
    gm.wait_for_forecast()
    assert list(page.result.won_in) == [3]
    for box in (panel.best_ability, panel.heals, panel.fires):
        assert box.isVisible()
        box.click()
    gm.wait_for_forecast()
    assert list(page.result.won_in) == [12]
    assert page.tactics.text() == "The party focuses on one enemy. Each uses its first attack."
    assert "healing (Cure)" in page.result.left_out[0]
