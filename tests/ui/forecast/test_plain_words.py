"""What The whole fight and One target say first, what they keep under Details, and the Tune page."""

import re

import pytest
from PySide6.QtCore import Qt

from gritkeeper.forecast.simulation import simulate
from tests.driver.screens import shared_forecast_worker
from tests.forecasts import final_result, one_attack

LAB_OUTPUT = re.compile(r"±|\d\.\d%|interval|Left out")
TABLE = "The result for each combatant"


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


@pytest.fixture
def ogre(gm):
    parry = {"name": "Parry", "damage": "1", "trigger": "hit"}
    gm.add("Ana", "Bo", side="party", hits=20, attacks=[*one_attack("2d6"), parry])
    gm.add("Ogre", hits=40, grit=2, attacks=one_attack("2d6"))
    gm.add("Crate", hits=1, grit=0)
    gm.press("Ctrl+5")
    gm.wait_for_forecast()
    return gm


def test_the_first_view_is_in_plain_words_and_details_has_the_rest(ogre):
    page = ogre.whole_fight_page
    assert page.badge.isVisible()
    assert page.meaning.text().startswith("The party should win")
    assert re.match(r"Usually \d to \d rounds\. The party wins ", page.sentence.text())
    first_view = ogre.text_in_view() + str(ogre.rows_of(TABLE))
    assert "Crate has no attack." in first_view
    assert not LAB_OUTPUT.search(first_view)
    ogre.click_button("Details")
    text = ogre.control("The method and the assumptions").toPlainText()
    assert all(words in text for words in ("95% interval", "Parry", "Deadly: the party loses 25% of fights"))
    assert re.fullmatch(r"[\d.]+% \([\d.]+–[\d.]+\)", ogre.rows_of("Every figure")[0][2])


def test_the_table_says_what_is_left_of_how_much_and_how_often_it_costs_any(gm):
    gm.add_in_game("stress-wounds", "Ila", side="party", vitality=2, attacks=one_attack("30"), might=6)
    gm.add_in_game("stress-wounds", "Husk", vitality=1, attacks=one_attack("7", tn=2))
    gm.press("Ctrl+5")
    gm.wait_for_forecast()
    ila = gm.whole_fight_page.result.combatants[1]
    stress, wounds, *_ = gm.rows_of(TABLE)
    assert (stress[0], stress[3], wounds[0], wounds[3]) == ("Ila", "Stress", "", "Wounds")
    assert re.fullmatch(r"\d+ of 10", stress[4])
    assert re.fullmatch(r"[\d.]+ of 3 taken", wounds[4])
    assert wounds[5:7] == [f"{ila.times_reduced['Wounds'] / 50_000:.0%}", ""]
    spoken = gm.control(TABLE).model().index(1, 5).data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken.startswith("Ila, how often the fight leaves its Wounds worse")


def test_a_rough_answer_says_so(ogre):
    page = ogre.whole_fight_page
    assert "rough" not in ogre.text_in_view()
    page.show_result(final_result(simulate(ogre.in_view.trying.show().tried, 100)))
    assert "This is a rough first answer." in ogre.text_in_view()
    assert page.badge.accessibleName().endswith("?")


def test_one_target_keeps_its_method_under_details(ogre):
    ogre.click_button("One target")
    ogre.wait_for_forecast()
    assert re.match(r"Ogre usually goes down in round \d or \d", ogre.in_view.page.sentence.text())
    assert re.search(r"After round 1, it has on average HITS \d+ of 40\.", ogre.text_in_view())
    assert not LAB_OUTPUT.search(ogre.text_in_view())
    ogre.click_button("Details")
    assert "Exact odds." in ogre.control("The method and the assumptions").toPlainText()
    assert ogre.rows_of("Every figure")[0][0] == "1"


def test_tune_leaves_a_locked_stat_alone_and_applies_a_chance_to_win(ogre):
    ogre.click_button("Tune")
    ogre.control("Rounds").setValue(2)
    ogre.wait_for_forecast()
    assert ogre.line_starting("Ogre: HITS 40 → ")
    ogre.choose(ogre.button("Lock"), "Ogre: HITS")
    ogre.wait_for_forecast()
    assert not ogre.line_starting("Ogre: HITS 40 → ")
    assert ogre.line_starting("No reasonable change gets")
    ogre.click(ogre.button_starting("Ogre: HITS is locked"))
    ogre.toggle("A length of")
    ogre.wait_for_forecast()
    assert ogre.line_starting("Choose a length, a chance to win, or both.")
    ogre.control("Chance to win").setValue(70)
    ogre.wait_for_forecast()
    ogre.click_button("Apply")
    ogre.wait_for_forecast()
    assert ogre.whole_fight_page.result.wins.value == pytest.approx(0.7, abs=0.06)
