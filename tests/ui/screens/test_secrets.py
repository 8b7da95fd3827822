"""The GM can see which conditions are secret, change that, and give the players a log."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.players.feed import handout_view, player_log
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views.player_view import Disclosure
from tests.table import grit_profile


def badges(gm, name):
    return [badge.text for badge in gm.shown_to_players()[name].badges]


def names_shown(gm):
    return list(gm.shown_to_players())


def begin_with_a_disguised_enemy(gm):
    """Begin Vex's fight with Morvane, whom the players know as Old Man. Open the display and select Vex."""
    gm.add("Vex", side="party")
    gm.add("Morvane")
    gm.set_placement("Morvane", alias="Old Man")
    gm.begin()
    gm.press("F5")
    gm.select("Vex")


def first_condition(gm):
    """Return the index of the first row in the inspector's list of conditions."""
    return gm.control("Conditions").model().index(0)


def choose_from_condition_menu(gm, text):
    view = gm.control("Conditions")
    point = view.visualRect(first_condition(gm)).center()
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = QApplication.activePopupWidget()
    next(item for item in menu.actions() if item.text() == text).trigger()
    menu.close()


def test_a_typed_condition_is_marked_secret_until_the_gm_shows_it(gm):
    begin_with_a_disguised_enemy(gm)
    gm.apply_condition("Vex", "Cursed by Morvane")
    assert ("Secret" in first_condition(gm).data(), badges(gm, "Vex")) == (True, [])
    choose_from_condition_menu(gm, "Show to the players")
    assert ("Secret" in first_condition(gm).data(), badges(gm, "Vex")) == (False, ["Cursed by Morvane"])
    gm.press("Ctrl+Z")
    assert badges(gm, "Vex") == []


def test_the_shown_check_box_follows_the_name_until_the_gm_sets_it(gm):
    begin_with_a_disguised_enemy(gm)
    gm.menu("condition")
    name, shown = (gm.field(field).widget for field in ("name", "shown"))
    gm.type("Prone")
    assert shown.isChecked()
    name.selectAll()
    gm.type("Marked by Xu")
    assert not shown.isChecked()
    shown.click()
    gm.press("Return")
    assert badges(gm, "Vex") == ["Marked by Xu"]


def test_one_click_ends_a_condition_and_the_log_names_the_remedy(gm):
    begin_with_a_disguised_enemy(gm)
    gm.apply_condition("Vex", "Prone")
    view = gm.control("Conditions")
    row = view.visualRect(first_condition(gm))
    gm.click(view.viewport(), view.model().conditions[0].remedy_rect(row).center())
    assert (gm.conditions("Vex"), "Stand up" in gm.log()[0]) == ([], True)


def test_the_players_log_is_exported_under_a_name_that_tells_nothing(gm, tmp_path):
    begin_with_a_disguised_enemy(gm)
    gm.hit("Vex", 3, by="Morvane")
    carry_over.end_fight(gm.encounter)
    gm.menu("player_log_markdown")
    assert gm.dialog.selectedFiles()[0].endswith("Fight log.md")
    gm.name_the_file(tmp_path / "log.md")
    text = (tmp_path / "log.md").read_text("utf-8")
    assert ("Old Man → Vex · hit; HITS 7 of 10" in text, "Morvane" in text) == (True, False)


def test_the_display_stays_on_the_live_fight_while_the_gm_looks_at_a_finished_one(gm):
    begin_with_a_disguised_enemy(gm)
    carry_over.end_fight(gm.encounter)
    finished = gm.encounter.id
    gm.open_new_encounter()
    gm.add("Bat")
    gm.begin()
    before = gm.player_display_image()
    gm.encounter.switch_to(finished)
    assert gm.player_display_image() == before


def test_a_disguised_or_hidden_companion_stays_secret_after_the_end(gm):
    gm.add_statblocks(grit_profile("Vex", side="party"))
    gm.add("Morvane", "Assassin", side="party")
    gm.set_placement("Morvane", alias="Old Man")
    gm.set_placement("Assassin", hidden=True)
    gm.begin()
    gm.press("F5", "Shift+E", "Return")
    assert (gm.fight.turn.ended, names_shown(gm)) == (True, ["Vex"])


def test_a_members_disguise_holds_before_the_fight_and_after_it(gm):
    gm.add_statblocks(grit_profile("Vex", side="party"), grit_profile("Juno", side="party"))
    gm.press("F5")
    gm.set_placement("Vex", alias="The Stranger")
    gm.set_placement("Juno", hidden=True)
    assert names_shown(gm) == ["The Stranger"]
    gm.begin()
    carry_over.end_fight(gm.encounter)
    gm.open_new_encounter()
    handout = handout_view(gm.campaign.party, Disclosure())
    assert names_shown(gm) == [combatant.name for combatant in handout.combatants] == ["The Stranger"]
    gm.begin()
    assert names_shown(gm) == ["Vex", "Juno"]


def test_an_unticked_box_hides_a_condition_on_every_target_whatever_its_game(gm):
    gm.add_in_game("typed-damage", "Ana", side="party", hp=9)
    begin_with_a_disguised_enemy(gm)
    gm.select("Vex", "Ana")
    gm.menu("condition")
    gm.type("Charmed")
    assert not gm.field("shown").widget.isChecked()
    gm.press("Return")
    assert (gm.conditions("Ana"), badges(gm, "Ana"), badges(gm, "Vex")) == (["Charmed"], [], [])


def test_no_change_to_the_catalogue_shows_a_secret_that_is_already_applied(gm):
    begin_with_a_disguised_enemy(gm)
    defaults = gm.campaign.rules.conditions
    gm.campaign.rulebook.revise(
        "hide", conditions=defaults | {"grit": [copy_with(kind, shown=False) for kind in defaults["grit"]]}
    )
    gm.apply_condition("Vex", "Bleeding")
    gm.apply_condition("Vex", "Mark of Morvane")
    gm.campaign.rulebook.revise("add", conditions=defaults | {"grit": [*defaults["grit"], {"name": "Mark of Morvane"}]})
    log = [str(line) for lines in player_log(gm.encounter, Disclosure()) for line in lines]
    assert (badges(gm, "Vex"), [line for line in log if "now" in line]) == ([], [])


def test_the_add_panel_takes_an_alias(gm):
    gm.add_statblocks(grit_profile("Strahd"))
    begin_with_a_disguised_enemy(gm)
    gm.press("B")
    gm.type("strahd")
    gm.control("Alias").setText("The count")
    gm.press("Return")
    assert (names_shown(gm), gm.control("Alias").text()) == (["Vex", "Old Man", "The count"], "")


@pytest.mark.parametrize("key", ["B", "Ctrl+2"], ids=["fight", "encounters"])
def test_the_add_panels_choices_go_into_its_full_form(gm, key):
    begin_with_a_disguised_enemy(gm)
    gm.press(key)
    hidden = gm.button("Hidden")
    gm.click(hidden, QPoint(8, hidden.height() // 2))
    gm.control("Arrives in round").setText("3")
    gm.click_button("New…")
    gm.fill(name="Assassin", stats_hits=5)
    gm.press("Return")
    participant = gm.fight.participants[gm.who("Assassin")]
    assert (participant.hidden, participant.arrives, names_shown(gm)) == (True, 3, ["Vex", "Old Man"])
