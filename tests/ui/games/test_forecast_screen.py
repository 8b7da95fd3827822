"""The Forecast screen and the Encounters screen's forecast, for games that are data, with the real worker."""

import pytest
from PySide6.QtWidgets import QGraphicsView

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from tests.driver.screens import shared_forecast_worker
from tests.fifth_edition import add, play_5e
from tests.forecasts import one_attack

GOLEMS = {
    "id": "golems",
    "health": "hp",
    "dead": "hp == -5",
    "stats": {
        "hp": {"label": "<b>Clay</b>", "kind": "pool", "max": "6 + 2 * size", "floor": "-5"},
        "size": {"label": "Size"},
        "density": {"label": "Density", "default": 1},
    },
    "layers": [{"kind": "convert", "to": "damage / density"}, {"kind": "pool", "pool": "hp"}],
}


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


@pytest.fixture
def golems(gm):
    gm.campaign.rulebook.revise(
        "golems", **dict(rules_with_defaults({"ruleset": "golems", "games": {"golems": GOLEMS}}))
    )
    for who, name, side, attacks in ((1, "Ana", "party", one_attack("1d6+2")), (2, "Golem", "enemy", [])):
        fields = {"ruleset": "golems", "name": name, "side": side, "stats": {"size": -1}, "attacks": attacks}
        profile = gm.campaign.rulesets["golems"].profile_model.model_validate(fields)
        gm.do(AddCombatants(profile=profile, newcomers=(Newcomer(who=who),)))
    gm.press("Ctrl+5")
    gm.wait_for_forecast()
    return gm


def test_a_5e_fight_shows_who_dies_on_both_screens(gm):
    play_5e(gm)
    for name, hp in (("Mira", 4), ("Tam", 30)):
        add(gm, name, {"hp": hp}, side="party", attacks=one_attack("1d4", to_hit=5))
    add(gm, "Ogre", {"hp": 15}, attacks=one_attack("1d6+2", to_hit=5))
    gm.press("Ctrl+5")
    gm.wait_for_forecast()
    _, mira, _, ogre = gm.rows_of("The result for each combatant")
    falls, deaths = (int(cell.removesuffix("%")) for cell in mira[1:3])
    assert 0 < deaths < falls
    assert (mira[3], ogre[2]) == ("HP", "")
    gm.click_button("Details")
    assert "Death save" in gm.control("The method and the assumptions").toPlainText()
    gm.show_screen("encounters")
    gm.wait_until(lambda: "Someone in the party dies" in gm.text_in_view())


def test_a_health_that_is_a_formula_is_tuned_through_the_stat_that_it_reads(golems):
    assert golems.control("Size").value() == -1
    golems.menu("make_it_last")
    golems.control("Rounds").setValue(2)
    golems.wait_for_forecast()
    golems.choose(golems.button("Lock"), "Golem: how many")
    golems.wait_for_forecast()
    suggestion = golems.line_starting("Golem: Size")
    golems.click_button("Apply")
    golems.wait_until(lambda: "From 50,000 fights" in golems.text_in_view())
    assert suggestion == f"Golem: Size -1 → {golems.target('Golem').stats.size}"
    assert golems.whole_fight_page.result.winning_round == pytest.approx(2, abs=0.55)


def test_a_chart_has_the_pools_label_and_goes_below_0(golems):
    golems.click_button("One target")
    golems.wait_for_forecast()
    assert "<b>clay</b>, on average" in golems.text_in_view().lower()
    *_, health = golems.visible_widgets(QGraphicsView)
    assert health.getViewBox().viewRange()[1][0] < -1


def test_a_tried_stat_that_divides_by_0_is_named(golems):
    golems.try_stat("Density", 0)
    golems.wait_for_forecast()
    assert "Golem cannot be forecast. The formula “damage / density” divides by 0." in golems.text_in_view()
