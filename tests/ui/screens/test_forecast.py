import csv
import re

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from gritkeeper.ui.widgets.theme import COLOUR, apply_theme
from tests.forecasts import one_attack


def wait(gm, until=lambda: False):
    gm.settle()
    while gm.app.forecast_task.is_busy and not until():
        QTest.qWait(5)


@pytest.fixture
def warden(gm):
    gm.add(*"ABCD", side="party", attacks=one_attack("2d6"))
    gm.add("=Warden <b>", hits=30, grit=8, dr=5, attacks=one_attack("2d6"))
    gm.begin()
    return gm


def box(gm, label):
    return next(box for knob, box in gm.app.screens["forecast"].side.stats.boxes.items() if knob.label == label)


def test_it_shows_2000_fights_first_refines_and_can_be_stopped(warden):
    warden.press("Ctrl+5")
    page = warden.app.screens["forecast"].whole
    page.changed.connect(page.stopper.click)
    wait(warden)
    assert (page.outlook.fights, page.is_busy, page.method.text()[:12]) == (2_000, False, "2,000 fights")
    assert re.fullmatch(
        r"Usually 3 rounds\. The party wins over 99%\. . goes down 1 time in \d+\. This rests on a guess .*",
        page.sentence.text(),
    )
    page.changed.disconnect(page.stopper.click)
    warden.click(warden.app.screens["forecast"].tabs[0])
    wait(warden)
    assert (page.outlook.fights, warden.rows(page.fates)[4][0]) == (50_000, "=Warden <b>")


def test_it_follows_a_stat_as_it_is_turned_and_undo_takes_that_back(warden, qtbot, tmp_path):
    warden.press("Ctrl+5")
    screen = warden.app.screens["forecast"]
    warden.click(screen.tabs[1])
    wait(warden)
    assert (screen.target.sentence.text()[:49], screen.target.method.text()) == (
        "=Warden <b> most often goes down in round 3 (64%)",
        "Exact odds.",
    )
    warden.menu("export_forecast")
    warden.name_the_file(tmp_path / "odds.csv")
    assert (
        list(csv.DictReader((tmp_path / "odds.csv").read_text("utf-8-sig").splitlines()))[1]["Goes down"] == "0.339238"
    )
    box(warden, "Grit").setValue(49)
    qtbot.waitUntil(lambda: "cannot break the Grit 49" in screen.target.warnings.text(), timeout=60_000)
    warden.press("Ctrl+Z")
    wait(warden)
    assert (
        warden.target("=Warden <b>").stats.grit,
        box(warden, "Grit").value(),
        screen.target.warnings.isVisible(),
    ) == (8, 8, False)


def test_a_stat_typed_slowly_leaves_no_mark_and_is_not_lost_by_turning_the_page(demo):
    before = demo.fight
    demo.press("Ctrl+5")
    screen = demo.app.screens["forecast"]
    box(demo, "HITS").setValue(4)
    screen.side.flush()
    box(demo, "HITS").setValue(45)
    demo.click(screen.tabs[1])
    demo.click(screen.tried_bar.apply_button)
    assert (demo.pools("Hive Queen").hits, demo.pools("Hive Queen").phase) == (38, 0)
    screen.side.who.setCurrentText("Tamsin")
    assert screen.target.choice.currentText() == "Hive Queen"
    demo.press("Ctrl+Z")
    assert demo.fight == before


def test_a_stat_that_the_game_refuses_goes_back(gm):
    gm.add_in_game("armor-thresholds", "Troll", light=4, heavy=7)
    gm.press("Ctrl+5")
    box(gm, "Light").setValue(9)
    gm.app.screens["forecast"].side.flush()
    assert (gm.notice, box(gm, "Light").value()) == ("Heavy cannot be below Light (9).", 4)


def test_the_gms_guess_is_kept_with_the_rules_and_changes_the_forecast(warden):
    warden.press("Ctrl+5")
    live = warden.app.screens["forecast"].side.guesses["grit"]
    live.form.write({"deflect": 100, "solid": 0, "clean": 0, "punishing": 0})
    live.flush()
    wait(warden)
    assert "Hardly anyone goes down" in warden.app.screens["forecast"].whole.sentence.text()
    warden.press("Ctrl+Z")
    assert (warden.campaign.rulesets["grit"].house.odds.solid, live.form.editor("solid").read()) == (40, 40)


def test_make_it_last_is_applied_with_one_click(warden):
    warden.press("Ctrl+5")
    warden.menu("make_it_last")
    wait(warden)
    screen = warden.app.screens["forecast"]
    [hits] = screen.length.proposals[0].turns.values()
    warden.tool("Apply", screen.length)
    wait(warden, lambda: screen.whole.outlook and screen.whole.sentence.property("tint") == "text")
    assert (warden.pools("=Warden <b>").hits, screen.whole.sentence.text()[:17]) == (hits, "Usually 4 rounds.")


def test_a_sweep_is_a_heat_map_whose_cells_can_be_used_and_exported(warden, tmp_path):
    warden.press("Ctrl+5")
    warden.menu("sweep")
    page = warden.app.screens["forecast"].sweep
    assert [axis.knob.label for axis in page.axes] == ["Grit", "DR"]
    for axis, (first, last) in zip(page.axes, ((2, 3), (0, 1)), strict=True):
        axis.first.setValue(first)
        axis.last.setValue(last)
    warden.click(page.starter)
    wait(warden)
    warden.menu("export_forecast")
    warden.name_the_file(tmp_path / "sweep.csv")
    rows = list(csv.reader((tmp_path / "sweep.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:2] for row in rows] == [
        ["'=Warden <b>: Grit", "'=Warden <b>: DR"],
        ["2", "0"],
        ["2", "1"],
        ["3", "0"],
        ["3", "1"],
    ]
    assert page.chart.plot.getAxis("bottom").label.toPlainText().strip() == "=Warden <b>: Grit"
    plot = page.chart.plot
    warden.click(plot.viewport(), plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(1, 0))))
    warden.click(page.user)
    stats = warden.target("=Warden <b>").stats
    assert (stats.grit, stats.dr[0].value) == (3, 0)


def test_a_chart_follows_the_theme(warden):
    warden.press("Ctrl+5")
    wait(warden, lambda: warden.app.screens["forecast"].whole.outlook)
    try:
        apply_theme("light")
        warden.settle()
        picture = warden.app.screens["forecast"].whole.chart.grab().toImage()
        assert COLOUR["health_fill"].rgb() in {picture.pixel(x, picture.height() - 90) for x in range(picture.width())}
    finally:
        apply_theme("dark")


def test_the_builder_shows_the_sentence_and_leads_to_that_encounters_forecast(warden, qtbot):
    running = warden.encounter.id
    warden.open_new_encounter("Duel")
    warden.add("Ana", side="party", attacks=one_attack("5"))
    warden.add("Crate", hits=10, grit=0)
    duel = warden.encounter.id
    warden.encounter.turn_to(running)
    warden.press("Ctrl+2")
    warden.app.screens["encounters"].show_encounter(duel)
    said = "Usually 2 rounds. The party wins 100%. Hardly anyone goes down. Crate has no attack."
    qtbot.waitUntil(lambda: warden.app.screens["encounters"].glance.sentence.text() == said, timeout=60_000)
    warden.tool("Forecast…", warden.app.screens["encounters"])
    wait(warden)
    assert (warden.app.screens["forecast"].whole.sentence.text() in said, warden.encounter.id) == (True, running)


def test_a_worker_that_dies_is_reported_and_replaced(warden):
    warden.press("Ctrl+5")
    warden.app.forecast_task.worker.process.kill()
    wait(warden)
    assert "stopped early" in warden.app.screens["forecast"].whole.sentence.text()
    warden.click(warden.app.screens["forecast"].tabs[1])
    wait(warden)
    assert warden.app.screens["forecast"].target.method.text() == "Exact odds."


def test_an_attack_in_the_tray_shows_its_chance_on_the_selected(warden, qtbot):
    warden.select("=Warden <b>")
    qtbot.waitUntil(lambda: warden.tray.attacks.chips[0].small_print == "break 42%")
    warden.press("3", "Return")
    qtbot.waitUntil(lambda: warden.tray.attacks.chips[0].small_print == "break 83%")
    warden.select("B")
    qtbot.waitUntil(lambda: warden.tray.attacks.chips[0].small_print == "")


def test_large_dice_have_a_chance_in_the_tray_or_are_refused_by_name(gm, qtbot):
    gm.add("Ana", side="party", attacks=[*one_attack("1000d1"), {"name": "Storm", "damage": "1000d1000"}])
    gm.add("Crate", hits=10, grit=0)
    gm.begin()
    gm.select("Crate")
    qtbot.waitUntil(lambda: gm.tray.attacks.chips[0].small_print == "drop 100%")
    gm.press("Ctrl+5")
    screen = gm.app.screens["forecast"]
    screen.side.who.setCurrentText("Ana")
    screen.side.attack.setCurrentIndex(1)
    wait(gm)
    assert screen.whole.sentence.text() == "Ana's Storm cannot be forecast: its dice have too many results."


def test_an_attack_that_erodes_counts_its_own_explosions(gm):
    gm.add("Orla", side="party", rolls_own=False, attacks=one_attack("40d2!", erodes=True))
    gm.add("Queen", hits=999, grit=8)
    gm.attack("Orla", "Queen")
    assert gm.pools("Queen").erosion > 5
