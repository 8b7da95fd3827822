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


def open_chapel(gm):
    gm.open_demo()
    summaries = gm.campaign.encounter_summaries()
    gm.show_screen("forecast").show_encounter(next(id_ for id_, (name, _) in summaries.items() if "Chapel" in name))
    return open_page(gm)


def choose_other_attack(gm, page, text):
    gm.click(page.others)
    next(action for action in page.others.popup_menu.actions() if action.text() == text).trigger()
    page.others.popup_menu.close()
    return answer(gm)


def test_each_view_answers_its_question_as_the_manual_says(gm):
    page, screen = open_chapel(gm), gm.app.screens["forecast"]
    manual = resource("manual", "one-attack.md").read_text(encoding="utf-8")
    assert answer(gm) == "Ila's Maul hurts The Bellringer 91% of the time, and does 2.9 damage on average."
    assert answer(gm) in manual
    assert figures(gm)["Partial"] == ["59%", "3.00"]

    assert answer(gm, "By armor or any stat") == "From DR 5, most hits of Maul do nothing, and DR 8 cancels it."
    assert answer(gm) in manual
    assert screen.export.charts == [page.chart]
    assert choose_other_attack(gm, page, "Corvin: Witchfire (4 magical)") in manual
    assert {row[0] for row in page.export_tables["By DR"].rows} == {"Ila's Maul", "Corvin's Witchfire"}
    assert choose_other_attack(gm, page, "Chart only one attack").startswith("From DR 5")
    gm.pick_option("The number to chart against", "Maul: base damage")
    assert answer(gm).startswith("With base damage from 0 to")
    assert "over the Threshold: possible from 15" in page.notes.text()
    gm.pick_option("The number to chart against", "Ila: Might dice")
    assert answer(gm) in manual
    page.axis.last.setValue(3)
    gm.wait_until(lambda: page.report.values == range(4) and not page.is_busy)
    assert [row[1] for row in page.export_tables["By Might dice"].rows] == [0, 1, 2, 3]

    assert answer(gm, "One big hit or several").startswith("The big hit does 30% more")
    assert answer(gm) in manual
    assert "Only one short of the TN" in answer(gm, "Side by side", "House rules")
    assert figures(gm)["Partial"][:2] == ["59%", "33%"]
    assert answer(gm, "Attackers").startswith("“Nessa: Harpoon (6 penetrating ap 1)” does the most to The Bellringer")
    assert figures(gm)["Gets through, on average"][:2] == ["2.86", "3.77"]


def test_defences_swaps_to_the_one_who_has_some_until_the_gm_leaves_it_or_picks(gm):
    page = open_chapel(gm)
    best = "Tank lets the least through: 5.2 damage on average, against 8.3 for Dodge."
    assert answer(gm, "Side by side", "Defences") == best
    assert page.notes.text().startswith("The Bellringer has no choice of defence, so here it attacks Ila.")
    assert answer(gm, "Outcomes").startswith("Ila's Maul hurts The Bellringer")
    assert answer(gm, "Side by side", "Swap") == "The Bellringer has no choice of defence against Maul."
    assert "Swap the attacker and the target" in page.notes.text()
    assert answer(gm, "Swap") == best
    answer(gm, "Outcomes")
    gm.pick_option("Defence", "Dodge")
    assert "does 8.3 damage" in answer(gm)


def test_other_attacks_are_dropped_when_the_target_changes_sides(gm):
    gm.add("Ana", side="party", attacks=[*one_attack("5"), {"name": "Axe", "damage": "9"}])
    gm.add("Ogre", grit=0, attacks=one_attack("3"))
    page = open_page(gm)
    answer(gm, "By armor or any stat")
    assert choose_other_attack(gm, page, "Ana: Axe (9)").startswith("Ana's Axe does the most at DR 0 to 8")
    answer(gm, "Swap")
    assert (page.others.text(), len(page.report.columns)) == ("+ Add an attack", 1)


def test_the_labels_of_many_columns_are_whole_and_stay_in_view(gm):
    gm.add("Ana", side="party", attacks=[{"name": f"Long weapon {each}", "damage": str(each)} for each in range(1, 12)])
    gm.add("Ogre")
    table = open_page(gm).figures
    answer(gm, "Side by side")
    assert table.columnWidth(0) > max(map(table.fontMetrics().horizontalAdvance, figures(gm)))
    assert not table.frozen_labels.isVisible()
    table.horizontalScrollBar().setValue(table.horizontalScrollBar().maximum())
    assert table.frozen_labels.isVisible()
    assert table.frozen_labels.viewport().size().toTuple() == (table.columnWidth(0), table.viewport().height())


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
