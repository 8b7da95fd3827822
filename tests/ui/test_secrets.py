"""The GM can see which conditions are secret, change that, and give the players a log."""

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign import carrying


def badges(gm, name):
    gm.settle()
    return next(
        [badge.text for badge in seen.badges] for seen in gm.desk.showing.display.view.seen if seen.name == name
    )


def started(gm):
    gm.add("Vex", side="party")
    gm.add("Morvane")
    gm.place("Morvane", alias="Old Man")
    gm.begin()
    gm.press("F5")
    gm.select("Vex")
    return gm.screen.inspector.conditions


def choose_from_menu(gm, conditions, text):
    at = conditions.visualRect(conditions.rows.index(0)).center()
    QApplication.sendEvent(conditions.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    menu = QApplication.activePopupWidget()
    next(item for item in menu.actions() if item.text() == text).trigger()
    menu.close()


def test_a_typed_condition_is_marked_secret_until_the_gm_shows_it(gm):
    conditions = started(gm)
    gm.afflict("Vex", "Cursed by Morvane")
    assert ("Secret" in conditions.rows.index(0).data(), badges(gm, "Vex")) == (True, [])
    choose_from_menu(gm, conditions, "Show to the players")
    assert ("Secret" in conditions.rows.index(0).data(), badges(gm, "Vex")) == (False, ["Cursed by Morvane"])
    gm.press("Ctrl+Z")
    assert badges(gm, "Vex") == []


def test_the_forms_tick_follows_the_name_until_the_gm_sets_it(gm):
    started(gm)
    gm.menu("condition")
    name, shown = (gm.dialog.form.editor(field).widget for field in ("name", "shown"))
    gm.type("Prone")
    assert shown.isChecked()
    name.selectAll()
    gm.type("Marked by Xu")
    assert not shown.isChecked()
    shown.click()
    gm.press("Return")
    assert badges(gm, "Vex") == ["Marked by Xu"]


def test_one_click_ends_a_condition_in_its_own_words(gm):
    conditions = started(gm)
    gm.afflict("Vex", "Prone")
    row = conditions.visualRect(conditions.rows.index(0))
    gm.click(conditions.viewport(), conditions.rows.conditions[0].remedy_rect(row).center())
    assert (gm.conditions("Vex"), "Stand up" in gm.log()[0]) == ([], True)


def test_the_players_log_is_exported_under_a_name_that_tells_nothing(gm, tmp_path):
    started(gm)
    gm.hit("Vex", 3, by="Morvane")
    carrying.end(gm.encounter)
    gm.menu("player_log_markdown")
    assert gm.dialog.selectedFiles()[0].endswith("Fight log.md")
    gm.name_the_file(tmp_path / "log.md")
    text = (tmp_path / "log.md").read_text("utf-8")
    assert ("Old Man → Vex · hit; HITS 7 of 10" in text, "Morvane" in text) == (True, False)


def test_the_display_stays_on_the_live_fight_while_the_gm_looks_at_a_finished_one(gm):
    started(gm)
    carrying.end(gm.encounter)
    finished = gm.encounter.id
    gm.turn_to_new()
    gm.add("Bat")
    gm.begin()
    gm.settle()
    before = gm.desk.showing.display.grab().toImage()
    gm.encounter.turn_to(finished)
    gm.settle()
    assert gm.desk.showing.display.grab().toImage() == before
