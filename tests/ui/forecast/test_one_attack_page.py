"""The One attack page answers a designer's questions about the demo's Stress & Wounds encounter."""

import pytest

from gritkeeper.bundled import resource
from tests.driver.screens import shared_forecast_worker
from tests.forecasts import one_attack

FIGURES = "The attack's figures"


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


def open_page(gm):
    gm.show_screen("forecast")
    gm.menu("one_attack")
    gm.wait_for_forecast()
    return gm.app.screens["forecast"].attack_page


def answer(gm, *buttons):
    for text in buttons:
        gm.click_button(text, within=gm.app.screens["forecast"].attack_page)
    gm.wait_for_forecast()
    return gm.app.screens["forecast"].attack_page.sentence.text()


def figures(gm):
    return {name: cells for name, *cells in gm.rows_of(FIGURES)}


def test_each_view_answers_its_question_as_the_manual_says(gm):
    gm.open_demo()
    gm.show_screen("forecast")
    screen, manual = gm.app.screens["forecast"], resource("manual", "one-attack.md").read_text(encoding="utf-8")
    summaries = gm.campaign.encounter_summaries()
    screen.show_encounter(next(id_ for id_, (name, _) in summaries.items() if "Chapel" in name))
    page = open_page(gm)
    assert answer(gm) == "Ila's Maul hurts The Bellringer 91% of the time, and does 2.9 damage on average."
    assert answer(gm) in manual
    assert figures(gm)["Partial"] == ["59%", "3.00"]

    assert answer(gm, "By armor or any stat") == "From DR 5, most hits of Maul do nothing, and DR 8 cancels it."
    assert answer(gm) in manual
    assert screen.export.charts == [page.chart]
    gm.pick_option("The number to chart against", "Maul: base damage")
    assert answer(gm).startswith("With base damage from 0 to")
    assert "over the Threshold: possible from 15" in page.notes.text()
    gm.pick_option("The number to chart against", "Ila: Might dice")
    assert answer(gm) in manual
    page.axis.last.setValue(3)
    gm.wait_until(lambda: page.report.values == range(4))
    assert [row[1] for row in page.export_tables["By Might dice"].rows] == [0, 1, 2, 3]

    assert answer(gm, "One big hit or several").startswith("The big hit does 30% more")
    assert answer(gm) in manual
    assert "Only one short of the TN" in answer(gm, "Side by side", "House rules")
    assert figures(gm)["Partial"][:2] == ["59%", "33%"]
    assert answer(gm, "Attackers").startswith("“Nessa: Harpoon (6 penetrating ap 1)” does the most to The Bellringer")
    assert figures(gm)["Gets through, on average"][:2] == ["2.86", "3.77"]
    assert answer(gm, "Defences") == "The Bellringer has no choice of defence against Maul."
    assert "Swap the attacker and the target" in page.notes.text()
    assert answer(gm, "Swap") == "Tank lets the least through: 5.2 damage on average, against 8.3 for Dodge."
    answer(gm, "Outcomes")
    gm.pick_option("Defence", "Dodge")
    assert "does 8.3 damage" in answer(gm)


def test_a_tried_stat_is_shown_beside_the_saved_one_and_the_choices_are_kept(gm):
    gm.add("<b>Ana</b>", side="party", attacks=[*one_attack("5"), {"name": "Axe", "damage": "9"}])
    gm.add("Ogre", hits=20, grit=0, dr=2)
    page = open_page(gm)
    gm.pick_option("Attack", "Axe (9)")
    gm.try_stat("DR", 6)
    assert answer(gm).startswith("B: <b>Ana</b>'s Axe hurts Ogre 100% of the time, and does 3.0 damage")
    assert figures(gm)["Hit"] == ["100%", "7.00 → 3.00"]
    assert page.export_tables["One attack"].headings == ["Figure", "Axe, A", "Axe, B"]


def test_a_fight_with_nothing_to_work_out_says_why(gm):
    page = open_page(gm)
    assert (answer(gm, "Side by side"), page.export_tables) == ("Nobody in this fight has an attack.", {})
    gm.add("Ana", side="party", attacks=one_attack("900d100"))
    assert answer(gm) == "There is nobody to attack."
    gm.add("Ogre")
    assert answer(gm) == "Ana's Blow cannot be worked out: its dice have too many results."
