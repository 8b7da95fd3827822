"""Dialogs about many targets build widgets only for those that the GM comes to, and still act on them all."""

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.ui.board.hit.roll_field import RollField
from gritkeeper.ui.corrections.command_editor import TargetRow
from tests.table import make_profile

OTHERS = "The other targets"


def add_dragon(gm, name, dc):
    breath = {"name": "Breath", "damage": "10 fire", "aim": "area", "save": "DEX", "dc": dc}
    gm.add_in_game("armor-points", name, side="ally", hp=50, attacks=[breath])


def breathe_on_goblins(gm, count, side="enemy"):
    """Open the prompt for an area attack with DC 2, and return the goblins' ids."""
    add_dragon(gm, "Wyrmling", 2)
    add_dragon(gm, "Elder", 99)
    newcomers = tuple(Newcomer(who=who) for who in range(3, 3 + count))
    gm.do(AddCombatants(profile=make_profile("armor-points", "Goblin", side, hp=100, dex_save=5), newcomers=newcomers))
    gm.begin()
    goblins = tuple(each.who for each in newcomers)
    gm.screen.hit_controller.submit(gm.tray.builder.build_attack(1, gm.fight.profiles[1].attacks[0]), goblins)
    gm.settle()
    return goblins


def health(gm, goblins):
    return [gm.fight.pools[who].hp for who in goblins]


def open_target(gm, name):
    names = gm.control(OTHERS)
    names.setFocus()
    names.setCurrentRow([names.item(row).text() for row in range(names.count())].index(name))
    gm.press("Return")


def confirm(gm):
    gm.wait_until(lambda: gm.dialog.preview.replay, 10)
    gm.click(gm.dialog.confirm)
    gm.wait_until(lambda: not gm.dialog, 10)


@pytest.fixture
def burnt(gm):
    """Eight goblins have each saved against the Wyrmling's breath, and Z has been pressed."""
    goblins = breathe_on_goblins(gm, 8)
    gm.press("Return")
    assert health(gm, goblins) == [95] * 8
    gm.press("Z")
    return goblins


def test_new_damage_reaches_the_targets_that_are_only_listed_and_keeps_their_rolls(gm, burnt):
    logged = gm.encounter.log.entry(gm.encounter.done).command
    assert (len(gm.visible_widgets(TargetRow)), gm.control(OTHERS).count()) == (1, 7)
    gm.type("20")
    edited = gm.dialog.editor.command()
    assert [(each.who, each.rolled) for each in edited.targets] == [(each.who, each.rolled) for each in logged.targets]
    confirm(gm)
    assert health(gm, burnt) == [90] * 8


def test_a_new_attacker_changes_a_listed_target_as_it_does_an_open_one(gm, burnt):
    open_target(gm, "Goblin 3")
    gm.pick_option("From", "Elder")
    with_most_listed = gm.dialog.editor.command()
    for number in (2, 4, 5, 6, 7, 8):
        open_target(gm, f"Goblin {number}")
    assert len(gm.visible_widgets(TargetRow)) == 8
    assert "Click one to change" not in gm.text_in_view()
    assert gm.dialog.editor.command() == with_most_listed
    confirm(gm)
    assert health(gm, burnt) == [90] * 8  # nobody meets the Elder's DC


def test_a_listed_target_is_opened_by_a_click_and_removed(gm, burnt):
    names = gm.control(OTHERS)
    gm.click(names.viewport(), names.visualItemRect(names.item(3)).center())
    assert gm.line_starting("6 other targets")
    assert gm.line_starting("Change what is on the left")
    row = next(row for row in gm.visible_widgets(TargetRow) if row.choice.currentText() == "Goblin 5")
    gm.click(row.remove_button)
    confirm(gm)
    assert health(gm, burnt) == [95, 95, 95, 95, 100, 95, 95, 95]


def test_a_condition_on_many_is_corrected_on_them_all(gm):
    gm.add(*"ABCDEFGH")
    gm.do(ApplyCondition(targets=tuple(range(1, 9)), name="Sticky"))
    gm.press("Shift+L", "E")
    assert gm.control(OTHERS).count() == 7
    gm.editor("name").write("Slimy")
    confirm(gm)
    assert [gm.conditions(name) for name in "ABCDEFGH"] == [["Slimy"]] * 8


def test_the_prompt_lays_out_rows_as_the_gm_comes_to_them_and_hits_everyone(gm):
    fields_before = sum(isinstance(widget, RollField) for widget in QApplication.allWidgets())
    goblins = breathe_on_goblins(gm, 60)
    prompt, last_field = gm.prompt, gm.prompt.fields[-1]
    assert (len(prompt.results), last_field.isVisible()) == (16, False)
    bar = prompt._grid.verticalScrollBar()
    bar.setValue(bar.maximum())
    gm.settle()
    assert [bool(result.accessibleName()) for result in prompt.results.values()] == [True] * 32
    prompt.fields[-60].widget.setFocus()
    gm.press("Up")  # which wraps round to the last target
    assert last_field.widget.hasFocus()
    assert not last_field.visibleRegion().isEmpty()
    gm.enter("1")
    assert health(gm, goblins) == [95] * 59 + [90]
    gm.screen.hit_controller.submit(gm.tray.builder.build_attack(1, gm.fight.profiles[1].attacks[0]), goblins)
    gm.press("Return")
    assert health(gm, goblins) == [90] * 59 + [85]
    for _ in range(2):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert sum(isinstance(widget, RollField) for widget in QApplication.allWidgets()) <= fields_before


def add_goblins(gm, count, side="enemy"):
    first = gm.fight.order.last_id + 1
    newcomers = tuple(Newcomer(who=who) for who in range(first, first + count))
    gm.do(AddCombatants(profile=make_profile("armor-points", "Goblin", side, hp=100), newcomers=newcomers))
    return [each.who for each in newcomers]


def scroll_to_end(gm):
    bar = gm.dialog.body.verticalScrollBar()
    while bar.value() < bar.maximum():
        bar.setValue(bar.maximum())
        gm.settle()
        gm.settle()


def test_initiative_is_rolled_for_those_whose_rows_were_never_reached(gm):
    goblins = add_goblins(gm, 100)
    gm.press("N")
    assert len(gm.dialog.fields) < 100
    gm.click(gm.dialog.confirm)
    assert all(isinstance(gm.fight.participants[who].initiative, int) for who in goblins)


def test_scrolling_reaches_every_initiative_and_is_not_taken_for_typing(gm):
    goblins = add_goblins(gm, 100)
    gm.press("N")
    scroll_to_end(gm)
    gm.press("Esc")
    assert not gm.dialog
    gm.press("N")
    scroll_to_end(gm)
    gm.dialog.fields[goblins[-1]].setText("99")
    gm.click(gm.dialog.confirm)
    assert gm.fight.active == goblins[-1]


def test_enter_goes_through_the_initiatives_of_a_long_list_of_players(gm):
    players = add_goblins(gm, 35, "party")
    gm.press("N")
    for _ in players:
        gm.press("7", "Return")
    gm.press("Return")
    assert [gm.fight.participants[who].initiative for who in players] == [7] * 35


def test_the_end_of_a_fight_lists_more_survivors_on_request(gm):
    goblins = breathe_on_goblins(gm, 40)
    gm.click_button("Apply", gm.prompt)
    gm.press("Shift+E")
    assert goblins[-1] not in gm.dialog.save_boxes
    gm.click_button("Show more: 10 are not listed")
    gm.dialog.save_boxes[goblins[-1]].click()
    gm.click(gm.dialog.confirm)
    assert "Goblin 40" in [each.name for each in gm.campaign.statblocks.bestiary.values()]


def test_a_large_fight_shows_who_is_acting_once_it_has_begun(gm):
    add_dragon(gm, "Elder", 10)
    add_goblins(gm, 20)
    gm.press("N")
    gm.dialog.fields[1].setText("99")
    gm.click(gm.dialog.confirm)
    assert list(gm.screen.inspector.acting.lists) == [1]


def is_focus_in_view():
    return not QApplication.focusWidget().visibleRegion().isEmpty()


def test_tabbing_back_into_a_long_list_scrolls_to_the_focus(gm):
    breathe_on_goblins(gm, 40)
    gm.button("Apply", gm.prompt).setFocus()
    gm.press("Shift+Tab")
    assert is_focus_in_view()
    gm.press("Return", "Shift+E", "Shift+Tab")
    assert (QApplication.focusWidget().text(), is_focus_in_view()) == ("Show more: 10 are not listed", True)


def test_the_preview_stays_in_view_while_the_targets_scroll(gm):
    breathe_on_goblins(gm, 6)
    gm.press("Return", "Z", "7")
    assert "and 5 other targets" in gm.shown_text(gm.dialog)
    bar = gm.dialog.body.verticalScrollBar()
    bar.setValue(bar.maximum())
    assert (bar.value() > 0, gm.dialog.preview.visibleRegion().boundingRect().top()) == (True, 0)


def test_a_long_initiative_dialog_leaves_room_for_its_title_bar(gm):
    breathe_on_goblins(gm, 40)
    gm.press("Return", "Shift+I")
    assert gm.dialog.height() <= gm.dialog.screen().availableSize().height() - 40
