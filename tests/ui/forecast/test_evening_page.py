"""The Evening page, worked as a GM does: lining up encounters, choosing rests, and reading where the party runs out."""

import pytest

from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.forecast.evening.plan import EVENINGS, MAX_ENCOUNTERS
from tests.driver.screens import shared_forecast_worker
from tests.forecast.evening.evenings import Campaigner
from tests.forecasts import one_attack

GAME = {
    "id": "plain",
    "name": "Plain",
    "health": "hp",
    "stats": {"hp": {"label": "HP", "kind": "pool", "column": "health"}},
    "layers": [{"kind": "pool", "pool": "hp"}],
    "rests": {"breather": {"inputs": {"mended": {"kind": "die", "dice": "1d4"}}}},
    "rules": [{"on": "rest", "set": {"hp": "hp + mended"}}],
}
# Opening a menu on the offscreen platform gives these warnings.
pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


def ogre(damage):
    """Ana needs two rounds for it, so it hits her once."""
    return {"name": "Ogre", "stats": {"hp": 10}, "attacks": one_attack(str(damage))}


@pytest.fixture
def page(gm):
    maker = Campaigner("plain", [{"name": "Ana", "stats": {"hp": 20}, "attacks": one_attack("5")}], {"plain": GAME})
    gm.ids = {name: maker.encounter(name, ogre(damage)) for name, damage in (("Gate", 8), ("The <b>Foundry", 13))}
    gm.weak_ogre = maker.profile(ogre(2))
    gm.app.show_campaign(maker.campaign)
    gm.encounter.switch_to(gm.ids["Gate"])
    screen = gm.show_screen("forecast")
    gm.menu("evening")
    return screen.evening_page


def sentence(gm, page):
    gm.wait_for_forecast()
    return page.sentence.text()


def line_up(page):
    places = (button for index, each in enumerate(page.bar.encounters) for button in (page.bar.rests.get(index), each))
    return [button.text() for button in places if button and button.isVisible()]


def going_in(gm, page):
    gm.wait_for_forecast()
    return [text.replace("\N{NO-BREAK SPACE}", " ") for _, text in gm.rows(page.view.members)]


def test_the_party_runs_out_until_it_is_given_a_rest(gm, page):
    assert sentence(gm, page) == "The party wins Gate every time."
    gm.choose(page.bar.add_button, "The <b>Foundry")
    assert sentence(gm, page) == "The party never gets through both. It most often runs out in The <b>Foundry."
    assert page.result.evenings == EVENINGS
    assert gm.rows(page.view.chances) == [
        ["1. Gate", "100%", "100%", "100%"],
        ["2. The <b>Foundry", "100%", "0%", "100%"],
        ["At the end", "0%", "", ""],
    ]
    assert going_in(gm, page) == ["HP 12 of 20"]
    gm.choose(page.bar.rests[1], "Rest…")
    gm.click_button("Choose")
    gm.wait_for_forecast()
    assert page.result.gets_through.value == pytest.approx(3 / 4, abs=0.02)  # she needs 2 or more
    assert page.costs.text().startswith("Fresh, the party would win The <b>Foundry 100% of the time. After")
    gm.choose(page.bar.rests[1], "Rest: Breather, Mended 1d4…")
    gm.field("plain:mended").write(5)
    gm.click_button("Choose")
    assert sentence(gm, page) == "The party gets through both every time."
    assert going_in(gm, page) == ["HP 4 of 20"]
    page.view.chances.selectRow(1)
    assert going_in(gm, page) == ["HP 17 of 20"]
    assert ["The <b>Foundry", "Ana", "HP", 20, 17, 17, 17] in page.export_tables["Left going in"].rows
    gm.click_button("Details")
    assert ["The <b>Foundry", "Wins it if fresh"] in [row[:2] for row in gm.rows(page.details.figures)]
    gm.choose(page.bar.rests[1], "Rest: Breather, Mended 5…")
    gm.click_button("Remove")
    assert line_up(page) == ["1. Gate", "No rest", "2. The <b>Foundry"]
    assert gm.statblock("Ana").state is None


def test_encounters_are_moved_repeated_replaced_and_removed_up_to_the_limit(gm, page):
    bar = page.bar
    gm.choose(bar.add_button, "The <b>Foundry")
    gm.choose(bar.rests[1], "Restore fully")
    gm.choose(bar.encounters[1], "Move earlier")
    gm.choose(bar.encounters[1], "Repeat")
    assert line_up(page) == ["1. The <b>Foundry", "Restore fully", "2. Gate", "No rest", "3. Gate"]
    gm.choose(bar.rests[1], "Do the same between all the fights")
    gm.choose(bar.encounters[2], "The <b>Foundry")
    gm.choose(bar.encounters[0], "Remove")
    assert line_up(page) == ["1. Gate", "Restore fully", "2. The <b>Foundry"]
    for _ in range(MAX_ENCOUNTERS):
        gm.choose(bar.encounters[0], "Repeat")
    assert len(page.line_up.entries) == MAX_ENCOUNTERS
    assert not bar.add_button.isEnabled()
    gm.click(page.stop_button)
    assert not gm.app.forecast_task.is_busy
    gm.choose(bar.encounters[0], "Clear the evening")
    assert line_up(page) == ["1. Gate"]


def test_the_line_up_stays_and_follows_an_edit_a_rename_a_reset_and_a_deletion(gm, page):
    gm.choose(page.bar.add_button, "The <b>Foundry")
    gm.show_screen("party")
    foundry = gm.campaign.get_encounter(gm.ids["The <b>Foundry"])
    foundry.execute(EditCombatant(who=1, profile=gm.weak_ogre))
    foundry.execute(RenameFight(name="Forge"))
    gm.show_screen("forecast")
    assert (line_up(page), going_in(gm, page)) == (["1. Gate", "No rest", "2. Forge"], ["HP 10 of 20"])
    reset_id = gm.campaign.reset_encounter(foundry.id)
    assert [entry.id for entry in page.line_up.entries] == [gm.ids["Gate"], reset_id]
    gm.campaign.delete_encounter(reset_id)
    assert sentence(gm, page) == "The party wins Gate every time."
    assert page.warnings.text() == "Forge has been deleted, so it is left out."
    gm.campaign.history.undo()
    assert sentence(gm, page) == "The party gets through both every time."


def test_a_tried_stat_of_the_party_holds_all_evening_beside_the_saved_one(gm, page):
    gm.choose(page.bar.add_button, "The <b>Foundry")
    who = gm.app.current_screen.inputs.who
    who.setCurrentIndex(who.findText("Ana"))
    gm.try_stat("HP", 30)
    assert sentence(gm, page) == "B: The party gets through both every time."
    assert page.baseline_sentence.text().startswith("A: The party never gets through both.")
    assert going_in(gm, page) == ["HP 9 of 30"]
    gm.click_button("Discard")
    assert sentence(gm, page).startswith("The party never")
    assert not page.baseline_sentence.isVisible()


def test_an_encounter_with_no_enemies_is_named(gm, page):
    gm.choose(page.bar.add_button, "First encounter")
    assert sentence(gm, page) == "First encounter has no enemies. Add some, or take it out of the evening."
    assert not page.view.isVisible()
    assert not page.export_tables
