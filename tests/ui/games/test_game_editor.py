import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QMessageBox

from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.definitions.reading import read_game
from gritkeeper.ui.game_editor.cards import CardHead
from gritkeeper.ui.game_editor.pages import CardsPage
from tests.table import child_environment


def new_game(gm, *pieces):
    gm.show_screen("rules")
    gm.click_button("New game…")
    gm.click_button("Open in the editor")
    editor = gm.dialog
    for piece in pieces:
        gm.click(gm.widget(f"Add {piece}"))
    return editor


def edit_shipped(gm, id_):
    gm.campaign.games.save(read_game(shipped_definition(id_)))
    gm.show_screen("rules").show_game(id_)
    gm.click_button("Edit…")
    return gm.dialog


def pick(gm, name, text):
    field = gm.widget(name)
    assert field.findText(text) >= 0, [field.itemText(index) for index in range(field.count())]
    field.setCurrentText(text)
    field.activated.emit(field.currentIndex())
    gm.settle()


def retype(gm, name, text):
    gm.click(gm.widget(name))
    gm.press("Ctrl+A", "Del")
    gm.type(text)


def show_tab(gm, title):
    tabs = gm.dialog.tabs
    gm.click(tabs, next(tabs.tabRect(i).center() for i in range(tabs.count()) if tabs.tabText(i) == title))


def cards(editor):
    return [card.head.accessibleName().removesuffix(" card") for card in editor.page.column.cards]


def receipt(gm, editor):
    gm.wait_until(lambda: not editor.bench.is_working)
    return editor.bench.receipt.text()


def listed(gm):
    contents = gm.app.current_screen.contents
    return [contents.item(row).text() for row in range(contents.count())]


def test_a_shield_then_wearing_armor_then_hp_takes_five_clicks_and_leads_to_a_creature(gm):
    new_game(gm, "Shield", "Ablating armor")
    assert gm.campaign.rules.games == {}
    gm.click_button("Save")
    game = gm.campaign.games.definition("my-game").to_json()
    assert game["layers"] == [
        {"kind": "pool", "pool": "shield"},
        {"kind": "reduce", "by": "armor - pierce", "wear": {"pool": "armor", "when": "exceeded"}},
        {"kind": "pool", "pool": "hp"},
    ]
    assert (game["stats"]["shield"]["refill"], game["stats"]["shield"]["refill_by"]) == ("turn", "2")
    assert "regains 2" in gm.shown_text(gm.app.current_screen.page)
    gm.click_button("New creature")
    assert gm.statblock("New creature").profile.ruleset == "my-game"


def test_the_list_follows_games_as_they_come_and_go(gm):
    screen = gm.show_screen("rules")
    before = listed(gm)
    gm.click_button("New game…")
    gm.press("Down")
    gm.dialog.is_default.click()
    gm.click_button("Add it as it is")
    assert listed(gm) == [before[0], "5E compatible", *before[1:]]
    assert screen.contents.currentItem().text() == "5E compatible"
    assert gm.campaign.rules.ruleset == "grit"
    gm.click_button("Remove the game")
    assert listed(gm) == before
    gm.menu("undo")
    assert screen.contents.currentItem().text() == "5E compatible"
    gm.click_button("Use for new combatants")
    assert (gm.campaign.rules.ruleset, "thunder" in gm.campaign.rules.damage_types) == ("5e", True)
    gm.menu("undo")
    gm.menu("undo")
    assert listed(gm) == before


def test_the_bench_previews_hits_passes_turns_and_follows_edits(gm):
    editor = new_game(gm, "Shield", "Ablating armor")
    assert "20 → 16" in receipt(gm, editor)  # of 12, the shield takes 5 and the armor 3
    assert {(5, 0), (8, 0), (9, 1), (28, 20)} <= set(editor.bench.chart.points)
    gm.click_button("Hit")
    gm.click_button("Next turn")
    assert "0 → 2" in receipt(gm, editor)
    retype(gm, "Damage to try", "4")
    gm.click_button("Heal")
    assert "16 → 20" in receipt(gm, editor)
    retype(gm, "Damage to try", "12 fire ap 2")
    retype(gm, "The dummy's Shield", "1")
    assert "20 → 10" in receipt(gm, editor)
    gm.click(gm.widget("Remove Armor"))
    assert "20 → 9" in receipt(gm, editor)


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [("Damage to try", "12 blorp", "not a known damage type"), ("The dummy's HP", "x", "The dummy's HP must be")],
)
def test_the_bench_says_what_is_wrong_with_its_fields(gm, field, text, message):
    editor = new_game(gm)
    retype(gm, field, text)
    assert message in editor.bench.message.text()


def test_a_new_mark_lets_a_hit_past_a_shield(gm):
    editor = new_game(gm, "Shield")
    pick(gm, "Applies", "the hit does not have a new mark…")
    retype(gm, "The mark's name", "EMP")
    assert editor.draft.data["layers"][0]["when"] == "not emp"
    assert gm.widget("Applies").currentText() == "the hit is not marked EMP"
    assert "20 → 13" in receipt(gm, editor)
    gm.widget("This hit: EMP").click()
    assert "20 → 8" in receipt(gm, editor)
    gm.click(gm.widget("Applies: add a clause"))
    pick(gm, "Applies, clause 2", "it is not a tick, such as Burning")
    assert editor.draft.data["layers"][0]["when"] == "not emp and not tick"


def test_cards_move_by_drag_and_by_key_and_undo_takes_each_step_back(gm):
    editor = new_game(gm, "Shield", "Armor", "Resistance")
    gm.click(gm.widget("Resistance card"))
    head = gm.widget("Armor card")
    start = head.mapTo(editor, QPoint(80, 20))
    window = editor.windowHandle()
    QTest.mousePress(window, Qt.MouseButton.LeftButton, pos=start)
    for rise in (20, 80, 140):
        QTest.mouseMove(window, start - QPoint(0, rise))
    QTest.mouseRelease(window, Qt.MouseButton.LeftButton, pos=start - QPoint(0, 140))
    assert cards(editor) == ["Armor", "Resistance", "Shield", "HP"]
    gm.press("Alt+Down")
    assert cards(editor) == ["Resistance", "Armor", "Shield", "HP"]
    gm.press("Del")
    assert (cards(editor), "armor" in editor.draft.data["stats"]) == (["Resistance", "Shield", "HP"], False)
    gm.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert cards(editor) == ["Resistance", "Shield", "Armor", "HP"]


def test_typing_a_name_is_one_undo_step_and_tab_goes_on_to_the_next_option(gm):
    editor = new_game(gm, "Shield")
    gm.type("Force field")
    assert list(editor.draft.data["stats"]) == ["force_field", "hp"]
    gm.press("Tab")
    assert editor.focusWidget().accessibleName() == "Recharges"
    gm.press("Tab", "Ctrl+Z")
    assert cards(editor) == ["Shield", "HP"]


def test_a_formula_is_completed_and_its_error_is_shown_in_place_and_stops_a_save(gm):
    editor = new_game(gm, "Custom layer")
    retype(gm, "By", "pie")
    gm.press("Enter")
    assert gm.widget("By").text() == "pierce"
    gm.type(" + hpp")
    assert "“hpp”, which is not a known name" in gm.shown_text(editor.page)
    show_tab(gm, "Rests")
    gm.click_button("Save")
    assert "the layer Custom layer" in gm.dialog.text()
    gm.answer_message("OK")
    assert (editor.focusWidget().accessibleName(), gm.campaign.rules.games) == ("By", {})


def test_closing_with_changes_asks(gm):
    editor = new_game(gm, "Armor")
    gm.press("Esc")
    gm.answer_message("Not now")
    assert gm.dialog is editor
    gm.click_button("Cancel")
    gm.answer_message("Discard the changes")
    assert (gm.dialog, gm.campaign.rules.games) == (None, {})


def test_a_stat_that_is_in_use_cannot_be_removed(gm):
    new_game(gm, "Armor")
    show_tab(gm, "Stats")
    gm.click(gm.widget("Remove Armor"))
    assert isinstance(gm.dialog, QMessageBox)
    assert "used by the layer Armor" in gm.dialog.text()


def test_a_roll_to_hit_and_death_at_0_need_no_formula(gm):
    editor = new_game(gm, "Health")
    pick(gm, "With none left", "it is dead")
    show_tab(gm, "Rolls")
    gm.widget("An attack must roll to hit, such as d20 against AC").click()
    retype(gm, "Critical hit on", "20")
    gm.widget("Doubles the damage").click()
    receipt(gm, editor)
    retype(gm, "Attack total", "9")
    assert "misses" in receipt(gm, editor)
    retype(gm, "Attack total", "20")
    assert "dead" in receipt(gm, editor)


def test_a_check_that_a_rule_calls_for_can_be_rolled_on_the_bench(gm):
    editor = new_game(gm)
    show_tab(gm, "Rules")
    gm.click(gm.widget("Add Save or fall"))
    gm.click_button("Hit")
    gm.click_button("Roll Save")
    assert "8 or less" in receipt(gm, editor)


def test_a_die_that_is_asked_for_can_be_the_armor(gm):
    editor = new_game(gm)
    show_tab(gm, "Marks")
    gm.click(gm.widget("Add Die"))
    gm.click_button("Take it off each hit")
    receipt(gm, editor)
    retype(gm, "This hit: Armor roll", "4")
    assert "20 → 12" in receipt(gm, editor)


def test_a_campaign_that_was_started_for_a_game_of_its_own_asks_for_it_once(gm):
    gm.menu("new_game")
    gm.wait_until(lambda: gm.dialog)
    gm.click_button("Cancel")
    gm.show_screen("party")
    gm.show_screen("rules")
    assert gm.dialog is None


def test_the_chart_of_bands_shows_each_step_and_the_typed_hit(gm):
    editor = new_game(gm, "Bands", "Health with wounds")
    retype(gm, "Damage to try", "19")
    receipt(gm, editor)
    assert [lost for _, lost in editor.bench.chart.points] == [0] + [1] * 4 + [2] * 5 + [3] * 10


def test_a_division_by_0_is_named_on_the_bench(gm):
    editor = new_game(gm, "Custom layer")
    retype(gm, "By", "1 / 0")
    receipt(gm, editor)
    assert "divides by 0" in editor.bench.message.text()


def test_the_rules_screen_does_not_import_the_editor():
    code = "import sys, gritkeeper.ui.rules.screen; print([name for name in sys.modules if 'game_editor' in name])"
    result = subprocess.run([sys.executable, "-c", code], env=child_environment(), capture_output=True, text=True)
    assert result.stdout.strip() == "[]"


def test_pasted_text_replaces_the_game_and_bad_text_stops_a_save(gm):
    editor = new_game(gm)
    show_tab(gm, "File")
    text = gm.widget("The game's file")
    good = text.toPlainText().replace('"HP"', '"Vigor"')
    text.setPlainText(good + "\n[[")
    gm.click_button("Save")
    assert "not valid TOML" in gm.dialog.text()
    gm.answer_message("OK")
    text.setPlainText(good)
    show_tab(gm, "Stack")
    assert cards(editor) == ["Vigor"]


@pytest.mark.parametrize("id_", SHIPPED_GAMES)
def test_looking_at_every_card_changes_nothing_and_a_rename_changes_only_a_label(gm, id_):
    editor = edit_shipped(gm, id_)
    expected = gm.campaign.games.definition(id_).to_json()
    assert receipt(gm, editor).startswith("If it takes 12")
    for tab in range(editor.tabs.count() if id_ == "5e" else 2):
        editor.tabs.setCurrentIndex(tab)
        heads = editor.page.findChildren(CardHead) if isinstance(editor.page, CardsPage) else []
        for head in heads[:16]:
            head.click()
            fields = (
                each for kind in (QLineEdit, QComboBox, QAbstractButton) for each in head.parent().findChildren(kind)
            )
            assert all(field.accessibleName() for field in fields if field.isVisible())
    assert not editor.draft.is_modified
    retype(gm, "The game's name", "Ours")
    gm.press("Ctrl+S")
    saved = gm.campaign.games.definition(id_).to_json()
    assert saved | {"formerly": None} == expected | {"name": "Ours", "formerly": None}
    assert "Ours" in listed(gm)
