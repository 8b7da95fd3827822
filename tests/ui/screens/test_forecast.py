"""The Forecast screen's pages, and the odds shown on other screens."""

import csv
import re

import pytest
from PySide6.QtWidgets import QPushButton

from gritkeeper.ui.widgets.theme import COLOUR, apply_theme
from tests.driver.screens import shared_forecast_worker
from tests.forecasts import one_attack
from tests.table import grit_profile, pdf_pages

WARDEN = "=Warden <b>"  # a spreadsheet could take this for a formula, and Qt for HTML


@pytest.fixture(scope="module", autouse=True)
def one_worker(qapp):
    with shared_forecast_worker():
        yield


@pytest.fixture
def warden(gm):
    gm.add(*"ABCD", side="party", attacks=one_attack("2d6"))
    gm.add(WARDEN, hits=30, grit=8, dr=5, attacks=one_attack("2d6"))
    gm.begin()
    return gm


def headline(gm):
    return gm.whole_fight_page.sentence.text()


def first_attacks_chance(gm):
    return gm.tray.attacks.chips[0].small_print


def export_figures(gm, path):
    """Export the page in view, and return the lines of the file."""
    gm.menu("export_forecast")
    gm.name_the_file(path)
    return path.read_text("utf-8-sig").splitlines()


def test_the_forecast_shows_2000_fights_first_can_be_stopped_and_otherwise_goes_on_to_50000(warden):
    page = warden.whole_fight_page
    stop = next(button for button in page.findChildren(QPushButton) if button.text() == "Stop")

    def stop_at_the_first_result():
        if headline(warden) and page.result.fights >= 2_000:  # a slow machine shows rough answers before that
            stop.click()

    page.changed.connect(stop_at_the_first_result)
    warden.press("Ctrl+5")
    warden.wait_for_forecast()
    assert warden.line_starting("From 2,000 fights")
    assert not stop.isVisible()
    assert re.fullmatch(
        r"Usually 2 to 3 rounds\. The party wins (over )?99%\. . goes down 1 time in \d+\.",
        headline(warden),
    )
    page.changed.disconnect(stop_at_the_first_result)
    warden.click_button("The whole fight")
    warden.wait_for_forecast()
    assert warden.line_starting("From 50,000 fights")
    assert WARDEN in [row[0] for row in warden.rows_of("The result for each combatant")]


def test_the_odds_against_one_target_follow_a_tried_stat_until_undo(warden, tmp_path):
    warden.press("Ctrl+5")
    warden.click_button("One target")
    warden.wait_for_forecast()
    assert warden.line_starting(f"{WARDEN} usually goes down in round 2 or 3 (98%)")
    assert list(csv.DictReader(export_figures(warden, tmp_path / "odds.csv")))[1]["Goes down"] == "0.339238"
    warden.control("Grit").setValue(49)
    warden.wait_until(lambda: "cannot break the Grit 49" in warden.text_in_view())
    warden.press("Ctrl+Z")
    warden.wait_for_forecast()
    assert (warden.target(WARDEN).stats.grit, warden.control("Grit").value()) == (8, 8)
    assert not warden.in_view.page.warnings.isVisible()


def test_a_stat_typed_slowly_applies_only_its_last_value_even_after_a_change_of_page(demo):
    before = demo.fight
    demo.press("Ctrl+5")
    demo.try_stat("HITS", 4)
    demo.control("HITS").setValue(45)
    demo.click_button("One target")
    demo.click_button("Apply")
    assert (demo.pools("Hive Queen").hits, demo.pools("Hive Queen").phase) == (38, 0)
    demo.pick_option("Whose stats", "Tamsin")
    assert demo.control("Target").currentText() == "Hive Queen"
    demo.press("Ctrl+Z")
    assert demo.fight == before


def test_a_stat_that_the_game_refuses_goes_back(gm):
    gm.add_in_game("armor-thresholds", "Troll", light=4, heavy=7)
    gm.press("Ctrl+5")
    gm.try_stat("Light", 9)
    assert (gm.notice, gm.control("Light").value()) == ("Heavy cannot be below Light (9).", 4)


def test_the_gms_guess_is_kept_with_the_rules_and_changes_the_forecast(warden):
    warden.press("Ctrl+5")
    warden.form.write({"deflect": 100, "solid": 0, "clean": 0, "punishing": 0})
    warden.autosave_now()
    warden.wait_for_forecast()
    assert "Hardly anyone goes down" in headline(warden)
    warden.press("Ctrl+Z")
    assert (warden.campaign.rulesets["grit"].house.odds.solid, warden.editor("solid").read()) == (40, 40)


def test_a_suggestion_for_the_fights_length_is_applied_with_one_click(warden):
    warden.press("Ctrl+5")
    warden.menu("make_it_last")
    warden.wait_for_forecast()
    suggestion = warden.line_starting(f"{WARDEN}: ")
    warden.click_button("Apply")
    warden.wait_until(lambda: "From 50,000 fights" in warden.text_in_view())
    assert suggestion == f"{WARDEN}: HITS 30 → {warden.pools(WARDEN).hits}"
    assert warden.whole_fight_page.result.winning_round == pytest.approx(4, abs=0.55)


def test_a_chart_follows_the_theme(warden):
    warden.press("Ctrl+5")
    warden.wait_until(lambda: headline(warden).startswith("Usually"))
    warden.app.forecast_task.cancel()  # the first result is enough
    try:
        apply_theme("light")
        warden.settle()
        picture = warden.whole_fight_page.chart.grab().toImage()
        assert COLOUR["health_fill"].rgb() in {picture.pixel(x, picture.height() - 90) for x in range(picture.width())}
    finally:
        apply_theme("dark")


def test_the_encounters_screen_sums_up_the_forecast_and_leads_to_the_full_one(warden):
    running = warden.encounter.id
    warden.open_new_encounter("Duel")
    warden.add("Ana", side="party", attacks=one_attack("5"))
    warden.add("Crate", hits=10, grit=0)
    warden.encounter.switch_to(running)
    warden.press("Ctrl+2")
    warden.click_cell("Encounters", 1)
    summary = "Usually 2 rounds. The party wins 100%. Hardly anyone goes down."
    warden.wait_until(lambda: warden.line_starting("Usually") == f"{summary} Crate has no attack.")
    warden.click_button("Forecast…")
    warden.wait_for_forecast()
    assert (headline(warden), warden.encounter.id) == (summary, running)


def test_a_worker_that_dies_is_reported_and_replaced(warden):
    warden.app.show_screen("forecast")  # handles no events, so the forecast cannot finish first
    warden.app.forecast_task.worker.process.kill()
    warden.wait_for_forecast()
    assert "stopped early" in headline(warden)
    warden.click_button("One target")
    warden.wait_for_forecast()
    assert warden.line_starting(f"{WARDEN} usually goes down")


def test_an_attack_in_the_tray_shows_its_chance_against_the_selected_combatant(warden):
    warden.select(WARDEN)
    warden.wait_until(lambda: first_attacks_chance(warden) == "break 42%")
    warden.press("3", "Return")
    warden.wait_until(lambda: first_attacks_chance(warden) == "break 83%")
    warden.select("B")
    warden.wait_until(lambda: first_attacks_chance(warden) == "")


def test_large_dice_have_a_chance_in_the_tray_or_are_refused_by_name(gm):
    gm.add("Ana", side="party", attacks=[*one_attack("1000d1"), {"name": "Storm", "damage": "1000d1000"}])
    gm.add("Crate", hits=10, grit=0)
    gm.begin()
    gm.select("Crate")
    gm.wait_until(lambda: first_attacks_chance(gm) == "drop 100%", seconds=5)
    gm.press("Ctrl+5")
    gm.pick_option("Whose stats", "Ana")
    gm.pick_option("The attack that it uses", "Storm 1000d1000")
    gm.wait_for_forecast()
    assert headline(gm) == "Ana's Storm cannot be forecast: its dice have too many results."


def test_an_attack_that_erodes_counts_its_own_explosions(gm):
    gm.add("Orla", side="party", rolls_own=False, attacks=one_attack("40d2!", erodes=True))
    gm.add("Queen", hits=999, grit=8)
    gm.attack("Orla", "Queen")
    assert gm.pools("Queen").erosion > 5


def test_saved_guesses_are_undone_and_redone_before_the_fights_steps(warden):
    def solid():
        return warden.campaign.rulesets["grit"].house.odds.solid

    warden.add_statblocks(grit_profile("Rat"))
    done = warden.encounter.done
    warden.press("Ctrl+5")
    for guess in (1, 2):
        warden.form.write({"solid": guess})
        warden.autosave_now()
    for action, expected in (("undo", 1), ("undo", 40), ("redo", 1), ("redo", 2), ("undo", 1), ("undo", 40)):
        warden.menu(action)
        assert (solid(), warden.editor("solid").read(), warden.encounter.done) == (expected, expected, done)
    warden.menu("undo")
    assert (warden.encounter.done, warden.bestiary) == (done - 1, ["Rat"])


def test_print_takes_the_encounter_that_is_forecast(warden, tmp_path):
    first = warden.encounter.id
    warden.open_new_encounter()
    warden.add("Imp")
    warden.show_screen("forecast").show_encounter(first)
    warden.press("Ctrl+P", "Ctrl+S")
    warden.name_the_file(tmp_path / "out.pdf")
    text = " ".join(pdf_pages(tmp_path / "out.pdf"))
    assert ("Warden" in text, "Imp" in text) == (True, False)


def test_the_palette_finds_the_sweep_by_a_keyword_from_another_screen(warden):
    warden.press("Ctrl+K")
    warden.enter("heat map")
    assert warden.app.current_screen.name == "forecast"
