"""The bestiary's filters, the statblocks that the Encounters screen shows, and the focus in long forms."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.values import copy_with
from gritkeeper.ui.encounters.lineup import NAME
from gritkeeper.ui.rules.game_panel import GamePanel
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import COLOUR, apply_theme
from tests.campaign.boss_table import join
from tests.table import grit_profile
from tests.ui.screens.test_bestiary import listed_names, open_editor, statblock_text
from tests.ui.screens.test_encounters import LINEUP
from tests.ui.screens.test_many_targets import is_focus_in_view


def creature(name, role="", *tags):
    return copy_with(grit_profile(name), role=role, tags=tags)


def filter_menu(gm, facet):
    menu_button = gm.control(f"Filter by {facet}")
    gm.click(menu_button)
    items = {action.text(): action for action in menu_button.popup_menu.actions() if action.text()}
    menu_button.popup_menu.close()
    gm.window.activateWindow()
    return items


def set_filter(gm, facet, text):
    next(item for label, item in filter_menu(gm, facet).items() if label.partition("\t")[0] == text).trigger()
    gm.settle()


def test_filters_combine_with_each_other_and_with_the_search(gm):
    gm.add_statblocks(
        creature("Lich", "Boss", "undead"),
        creature("Ghoul", "Mook", "Undead", "crypt"),
        creature("Grave Rat", "mook", "undead rats"),
        creature("Ogre", "Boss"),
    )
    gm.show_screen("bestiary")
    assert list(filter_menu(gm, "role")) == ["Any role", "Boss\t2", "Mook\t2"]
    set_filter(gm, "role", "Mook")
    assert listed_names(gm) == ["Ghoul", "Grave Rat"]
    assert list(filter_menu(gm, "tag")) == ["Any tag", "crypt\t1", "Undead\t1", "undead rats\t1"]
    set_filter(gm, "tag", "Undead")
    assert listed_names(gm) == ["Ghoul"]
    set_filter(gm, "role", "Any role")
    assert listed_names(gm) == ["Ghoul", "Lich"]
    gm.in_view.search()
    gm.type("ogre")
    gm.in_view.open_selected()
    gm.click_button("Clear the filters")
    assert listed_names(gm) == ["Ogre"]


def test_a_filter_is_offered_only_if_it_could_narrow_the_list(gm):
    gm.add_statblocks(creature("Rat", "Mook"), creature("Bat", "Mook"))
    bar = gm.show_screen("bestiary").list_pane.filter_bar
    assert not bar.isVisible()
    gm.add_statblocks(creature("Ogre", "Boss"))
    assert [facet for facet, menu_button in bar.buttons.items() if menu_button.isVisible()] == ["role"]


def test_a_new_statblock_is_not_hidden_by_the_games_filter(demo):
    demo.show_screen("bestiary")
    set_filter(demo, "game", "Armor Points")
    assert {summary.ruleset for summary in demo.in_view.results.rows.items} == {"armor-points"}
    demo.menu("new_statblock")
    assert (demo.in_view.editor.statblock.profile.name, demo.control("Filter by game").text()) == (
        "New creature",
        "Game",
    )


def test_the_preview_follows_the_theme(demo):
    open_editor(demo, "hive queen")
    was_light = COLOUR["deep"].lightnessF() > 0.5
    try:
        for theme in ("light", "dark"):
            apply_theme(theme)
            demo.settle()
            assert (COLOUR["harm"].name() in demo.control("Statblock").toHtml()) == (theme == "dark")
    finally:
        apply_theme("light" if was_light else "dark")


def test_the_history_button_opens_the_creatures_page(demo):
    open_editor(demo, "hive queen")
    demo.click_button("History…")
    assert "Hive Queen" in demo.dialog.windowTitle()


def test_the_picker_shows_its_current_result_and_opens_it(demo):
    picker = demo.show_screen("encounters").picker
    demo.type("Imp, 7, Sting 1d4 fire")
    demo.wait_until(lambda: "Sting" in picker.preview.toPlainText() and "Imp" in picker.preview.toPlainText())
    assert not picker.open_button.isEnabled()
    demo.press("Escape")
    demo.type("ash drake")
    demo.wait_until(lambda: "Cinder breath" in picker.preview.toPlainText())
    demo.click(picker.open_button)
    assert (demo.in_view.name, demo.in_view.editor.statblock.profile.name) == ("bestiary", "Ash Drake")


def test_the_lineup_has_the_stats_and_enter_opens_the_statblock(gm):
    gm.add_statblocks(grit_profile("Rat", hits=7, grit=3, attacks=[{"name": "Bite", "damage": "1d4"}]))
    gm.add_from_statblock("Rat", 2)
    lineup = gm.show_screen("encounters").lineup
    described = lineup.rows.index(0, NAME).data(Qt.ItemDataRole.AccessibleTextRole)
    assert " ".join(described.split()) == "Rat Grit 3 HITS 7 Bite 1d4"
    gm.click_cell(LINEUP, 0, NAME)
    gm.press("Return")
    assert "Bite" in gm.dialog.preview.toPlainText()
    gm.click_button("Edit this one…")
    assert gm.dialog.windowTitle() == "Edit Rat 1"
    gm.dialog.reject()
    gm.click_button("Statblock…")
    gm.click_button("Open in the bestiary")
    assert statblock_text(gm).split()[0] == "Rat"


def test_the_inspector_shows_a_traits_emphasis(gm):
    join(gm, {"name": "Fox", "stats": {"hits": 4}, "traits": [{"name": "Sly", "text": "It **bites** *for* 2*3."}]})
    gm.settle()
    [sentence] = [each for each in gm.visible_widgets(RichLabel) if each.accessibleName().startswith("Sly")]
    assert sentence.accessibleName() == "Sly  It bites for 2*3."
    assert {("bites", "strong"), ("for", "italic")} <= set(sentence._phrase)


@pytest.mark.parametrize("screen", ["bestiary", "rules"])
def test_tabbing_backwards_into_a_long_form_keeps_the_focus_in_view(demo, screen):
    demo.window.resize(1100, 600)
    if screen == "bestiary":
        open_editor(demo, "ash drake")
        demo.in_view.editor.portrait.setFocus()
    else:
        demo.show_screen("rules").show_game("grit")
    scrolled = 0
    for _ in range(24):
        demo.press("Shift+Tab")
        assert is_focus_in_view()
        scrolled = max(scrolled, *(area.verticalScrollBar().value() for area in demo.visible_widgets(QScrollArea)))
    assert scrolled


def test_a_row_that_is_added_comes_into_view(demo):
    demo.window.resize(1100, 600)
    open_editor(demo, "ash drake")
    for _ in range(3):
        demo.editor("traits").widget.add_button.click()
        demo.settle()
        assert demo.editor("traits").widget.isAncestorOf(QApplication.focusWidget())
        assert is_focus_in_view()


def test_the_game_editor_keeps_the_focus_in_view(demo):
    demo.window.resize(1100, 600)
    demo.campaign.rulebook.revise("5e", **dict(rules_with_defaults({"ruleset": "5e"})))
    demo.show_screen("rules").show_game("5e")
    demo.settle()
    demo.click_button("Edit…", demo.visible_widgets(GamePanel)[0])
    demo.dialog.resize(1000, 520)
    for _ in range(40):
        demo.press("Shift+Tab")
        assert is_focus_in_view()
    assert any(area.verticalScrollBar().maximum() for area in demo.dialog.findChildren(QScrollArea))


def test_the_steps_of_a_hit_head_a_games_rules(demo):
    demo.show_screen("rules").show_game("grit")
    demo.settle()
    assert "Takes the rest. At 0, down." in demo.text_in_view()
