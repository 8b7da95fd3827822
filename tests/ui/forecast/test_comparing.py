"""Trying rules, setting B beside A, sweeping any number, and exporting what is shown."""

import csv

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QGraphicsView

from gritkeeper.bundled import resource
from gritkeeper.definitions.reading import read_game_file
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.ui.widgets.theme import COLOUR
from tests.driver.screens import shared_forecast_worker
from tests.forecasts import one_attack

WARDEN = "=Warden <b>"  # a spreadsheet could take this for a formula, and Qt for HTML


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


@pytest.fixture
def warden(gm):
    """Ana needs 6 rounds for the Warden, who has no attack."""
    gm.add("Ana", side="party", attacks=one_attack("5"))
    gm.add(WARDEN, hits=30, grit=0)
    gm.press("Ctrl+5")
    return gm


@pytest.fixture
def duel(gm):
    gm.add_in_game("stress-wounds", "Ana", side="party", vitality=2, might=4, attacks=one_attack("3"))
    gm.add_in_game("stress-wounds", "Husk", vitality=2, threat=2, attacks=one_attack("4", tn=2))
    gm.press("Ctrl+5")
    return gm


@pytest.fixture
def ships(gm):
    """The Skiff needs 5 rounds for the Hulk, which halves its fire."""
    game = read_game_file(resource("rulesets", "hull-and-shield", "game.toml"))
    gm.campaign.games.save(game)
    model = gm.campaign.rulesets[game.id].profile_model
    skiff = {"name": "Skiff", "side": "party", "stats": {"hull": 9}, "attacks": one_attack("12 fire")}
    for who, fields in enumerate((skiff, {"name": "Hulk", "stats": {"hull": 30, "resist": ["fire"]}}), 1):
        profile = model.model_validate(fields | {"ruleset": game.id})
        gm.do(AddCombatants(profile=profile, newcomers=(Newcomer(who=who),)))
    gm.press("Ctrl+5")
    return gm


def compared(gm, what="The round that it ends in"):
    gm.wait_for_forecast()
    return next(row[1:] for row in gm.rows_of("A beside B") if row[0] == what)


def export(gm, item, path):
    gm.choose(gm.button("Export"), item)
    gm.name_the_file(path)
    return path


def swept(gm, tmp_path, column="The round that it ends in"):
    gm.in_view.page.flush()
    gm.wait_for_forecast()
    with export(gm, "Sweep, as CSV…", tmp_path / "sweep.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    (tmp_path / "sweep.csv").unlink()
    return [(*list(row.values())[: list(row).index("Verdict")], float(row[column])) for row in rows]


def test_b_is_beside_the_saved_fight_until_a_result_is_kept_as_a(warden):
    before = warden.fight
    warden.try_stat("HITS", 40)
    warden.click_button("See the difference")
    assert compared(warden) == ["6.0", "8.0", "+2.0"]
    assert warden.line_starting("B is") == "B is about as hard as A. On average it ends in round 8.0 instead of 6.0."
    warden.click_button("Keep as A")
    assert compared(warden) == ["8.0", "", ""]
    warden.try_stat("HITS", 10)
    assert compared(warden) == ["8.0", "2.0", "−6.0"]
    assert warden.control("What A is").text() == f"Kept: {WARDEN}: HITS 30 → 40"
    warden.click_button("Use the saved fight")
    assert (compared(warden), warden.fight) == (["6.0", "2.0", "−4.0"], before)


def test_a_kept_result_outlasts_apply(warden):
    warden.menu("compare")
    warden.click_button("Keep as A")
    warden.try_stat("HITS", 40)
    warden.click_button("Apply")
    assert (compared(warden), warden.target(WARDEN).stats.hits) == (["6.0", "8.0", "+2.0"], 40)


def test_a_change_that_does_not_matter_leaves_every_fight_as_it_was(duel):
    duel.menu("compare")
    duel.click_button("+ More: dice, attacks a turn…")
    duel.try_stat("Strain", 3)
    duel.wait_for_forecast()
    assert duel.line_starting("20,000").startswith(
        "20,000 fights each, on the same dice. The change decides who wins in 0%"
    )
    assert {row[3] for row in duel.rows_of("A beside B")} == {""}


def test_a_house_rule_is_only_tried_until_apply_and_one_undo_takes_back_it_and_the_stats(duel):
    def saved():
        return duel.campaign.rulesets["stress-wounds"].house.stress_multiplier, duel.target("Husk").stats.dr

    duel.menu("compare")
    duel.try_stat("Stress per Vitality", 20)
    duel.try_stat("DR", 1)
    a, b, _ = compared(duel)
    assert (float(b) > 2 * float(a), saved()) == (True, (5, 0))
    duel.click_button("Apply")
    assert (compared(duel), saved()) == ([b, "", ""], (20, 1))
    duel.press("Ctrl+Z")
    assert saved() == (5, 0)
    duel.menu("redo")
    assert saved() == (20, 1)


def test_the_dialog_of_house_rules_sets_dials_where_it_can_and_otherwise_names_what_it_changed(duel):
    rules = duel.campaign.rules
    duel.click_button("All house rules…")
    duel.form.write({"threshold_multiplier": 4})
    duel.click_button("Try it")
    assert duel.line_starting("Only trying") == "Only trying Stress & Wounds: Wound Threshold per Vitality 3 → 4"
    duel.click_button("All house rules…")
    duel.form.write({"threats": [{"threat": 2, "tn": 4}]})
    duel.click_button("Try it")
    assert duel.line_starting("Only trying").endswith("changes to Wound Threshold per Vitality, Threat table")
    assert (duel.control("Defense TN").value(), duel.campaign.rules) == (4, rules)
    duel.click_button("Apply")
    house = duel.campaign.rulesets["stress-wounds"].house
    assert (house.threshold_multiplier, len(house.threats), duel.line_starting("Only trying")) == (4, 1, None)
    duel.press("Ctrl+Z")
    assert duel.campaign.rules == rules


def test_a_change_to_a_definition_is_tried_in_the_editor_and_shown_before_it_is_applied(ships):
    rules = ships.campaign.rules
    ships.menu("compare")
    ships.try_stat("Resistant, by, 1/[2]", 4)
    assert compared(ships) == ["5.0", "10.0", "+5.0"]
    ships.click_button("Its definition…")
    draft = ships.dialog.draft
    index = next(index for index, layer in enumerate(draft.data["layers"]) if layer.get("types"))
    assert draft.data["layers"][index]["by"] == "1/4"
    with draft.edit():
        draft.data["layers"][index]["by"] = "1/3 + 1/2"
    ships.click_button("Try it")
    assert (compared(ships), ships.campaign.rules) == (["5.0", "3.0", "−2.0"], rules)
    ships.click_button("Apply")
    ships.click_button("Change the game")
    assert (compared(ships), ships.line_starting("Only trying")) == (["3.0", "", ""], None)
    ships.press("Ctrl+Z")
    assert (compared(ships), ships.campaign.rules) == (["5.0", "", ""], rules)


def test_a_larger_party_is_applied_as_one_step(warden):
    before = warden.fight
    warden.pick_option("Whose stats", "The whole party")
    warden.try_stat("Party size", 3)
    warden.click_button("Apply")
    assert sorted(profile.name for profile in warden.fight.profiles.values()) == [WARDEN, "Ana", "Ana 2", "Ana 3"]
    warden.press("Ctrl+Z")
    assert warden.fight == before


def test_a_sweep_over_a_number_of_the_rules_plays_each_value_under_its_own_rules(ships, tmp_path):
    ships.menu("sweep")
    ships.pick_option("Vary, whose", "Rules: Recharging Shields")
    ships.pick_option("Vary", "Resistant, by, 1/[2]")
    ships.control("Vary, from").setValue(1)
    ships.control("Vary, to").setValue(4)
    assert swept(ships, tmp_path) == [("1", 3), ("2", 5), ("3", 8), ("4", 10)]
    assert ships.line_starting("The round that it ends in:") == "The round that it ends in: 3.0 at 1, and 10.0 at 4."


def test_two_numbers_give_a_heat_map_whose_cells_can_be_applied(warden, tmp_path):
    warden.menu("sweep")
    warden.pick_option("Vary", "DR")
    warden.pick_option("And, whose", "Ana")
    warden.pick_option("And", "Blow, attacks a turn")
    warden.in_view.page.flush()
    warden.click(warden.in_view.page.as_heat_map)
    for name, value in {"Vary, from": 0, "Vary, to": 0, "And, from": 1, "And, to": 3}.items():
        warden.control(name).setValue(value)
    assert swept(warden, tmp_path) == [("0", "1", 6), ("0", "2", 3), ("0", "3", 2)]
    [plot] = warden.visible_widgets(QGraphicsView)
    assert plot.getAxis("bottom").label.toPlainText().strip() == f"{WARDEN}: DR"
    warden.click(plot.viewport(), plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(0, 2))))
    warden.click_button("Apply these values")
    assert warden.target("Ana").attacks[0].times == 3


def test_one_number_on_both_axes_is_refused(warden):
    warden.menu("sweep")
    warden.pick_option("And, whose", WARDEN)
    warden.in_view.page.flush()
    assert "That is the same number twice." in warden.text_in_view()


def test_a_chart_is_saved_as_an_image_and_a_name_is_no_formula_in_a_table(warden, tmp_path):
    warden.menu("sweep")
    warden.wait_for_forecast()
    image = QImage(str(export(warden, "The round that it ends in, as an image…", tmp_path / "chart.png")))
    column = {image.pixel(image.width() // 3, y) for y in range(image.height())}
    assert {COLOUR["ground"].rgb(), COLOUR["guard"].rgb()} <= column
    assert export(warden, "Sweep, as CSV…", tmp_path / "a.csv").read_text("utf-8-sig").startswith(f"'{WARDEN}: Grit,")


def test_a_change_that_makes_somebody_prefer_another_attack_says_so(gm):
    attacks = [{"name": "Stab", "damage": "3", "times": 3}, {"name": "Smash", "damage": "7"}]
    gm.add_in_game("armor-points", "Ana", side="party", hp=9, attacks=[each | {"to_hit": 30} for each in attacks])
    gm.add_in_game("armor-points", "Ogre", hp=60)
    gm.press("Ctrl+5")
    gm.menu("compare")
    gm.try_stat("DR", 2)
    assert compared(gm, "The party wins")[:2] == ["100%", "100%"]
    assert gm.line_starting("In B").startswith("In B, Ana uses Smash on 100% of its turns, up from 0%.")
    assert compared(gm, "Ana uses Smash") == ["0%", "100%", "+100 points"]
    gm.pick_option("Whose stats", "Ana")
    gm.pick_option("The attack that it uses", "Stab 3")
    gm.wait_for_forecast()
    assert gm.line_starting("In B") is None


def test_a_sweep_draws_no_conclusion_until_it_has_every_value(duel):
    sentences = []
    duel.menu("sweep")
    page = duel.in_view.page
    duel.wait_for_forecast()
    trials = [point.trial for point in page._points.values()]
    page.clear()
    for trial in trials:
        page.show_result(trial)
        page.on_job_completed()
        sentences.append(page.sentence.text())
    assert sentences[0] == "Working it out: 1 of 7 so far."
    assert sentences[-1].startswith("The round that it ends in: ")


def test_a_question_draws_a_line_for_each_damage_and_says_where_the_defence_matters_most(warden, tmp_path):
    warden.menu("sweep")
    warden.choose(warden.in_view.page.questions, "How do damage and the enemies' DR depend on each other?")
    warden.control("Vary, to").setValue(1)
    # The blow deals 2, 5 or 8 to 30 HITS.
    rounds = {(dr, damage): length for dr, damage, length in swept(warden, tmp_path)}
    assert [rounds["0", damage] for damage in ("-3", "0", "3")] == [15, 6, 4]
    assert warden.line_starting("DR matters most with damage −3.").endswith("from 4.0 to 4.0 with damage +3.")
    [plot] = warden.visible_widgets(QGraphicsView)
    warden.click(plot.viewport(), plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(0, 6.5))))
    assert "usually 6 rounds" in warden.in_view.page.selection.text().lower()


def test_a_sweep_can_keep_everyone_to_the_attack_that_it_prefers_now(gm, tmp_path):
    attacks = [{"name": "Stab", "damage": "3", "times": 3}, {"name": "Smash", "damage": "7"}]
    gm.add_in_game("armor-points", "Ana", side="party", hp=9, attacks=[each | {"to_hit": 30} for each in attacks])
    gm.add_in_game("armor-points", "Ogre", hp=60)
    gm.press("Ctrl+5")
    gm.menu("sweep")
    gm.pick_option("Vary", "DR")
    gm.control("Vary, to").setValue(2)
    adapting = dict(swept(gm, tmp_path))
    assert "To rule that out, tick “Nobody changes attack”." in gm.text_in_view()
    gm.click(gm.in_view.page.keeps_attacks)
    keeping = dict(swept(gm, tmp_path))
    assert keeping["0"] == adapting["0"]
    assert 16 < keeping["2"] <= 21  # three stabs of 1, with a few criticals
    assert adapting["2"] <= 13  # a smash of 5
    assert "To rule that out" not in gm.text_in_view()
