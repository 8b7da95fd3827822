"""Working by keyboard: the command palette, the codes for conditions, and rebinding keys."""

import pytest
from PySide6.QtWidgets import QPushButton

from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.app.command_palette import palette_entries


def run_from_palette(gm, typed):
    gm.press("Ctrl+K")
    gm.enter(typed)


def rebind(gm, command, *keys):
    gm.press("?")
    gm.type(command)
    gm.press("Return", *keys)


def test_the_palette_runs_commands_presses_buttons_selects_rows_and_changes_screens(demo):
    run_from_palette(demo, "next t")
    assert demo.active == "Slag Hound 1"
    run_from_palette(demo, "tams")
    run_from_palette(demo, "restore fuly")
    assert demo.pools("Tamsin").hits == 8
    run_from_palette(demo, "repair")
    assert demo.dialog.windowTitle().startswith("Repair and heal")
    demo.press("Escape")
    run_from_palette(demo, "new statb")
    assert (demo.app.current_screen.name, "New creature" in demo.bestiary) == ("bestiary", True)
    run_from_palette(demo, "toll gate")  # from within a text field
    assert (demo.app.current_screen.name, demo.fight.info.name) == ("fight", "The Toll Gate (Armor Points)")


def test_the_palette_does_nothing_when_nothing_matches(demo):
    done = demo.encounter.done
    run_from_palette(demo, "zzzz")
    assert ("No match." in demo.shown_text(demo.dialog), demo.encounter.done) == (True, done)


def test_the_palette_has_every_enabled_action_on_every_screen(demo):
    for screen in SCREENS:
        demo.show_screen(screen)
        offered = {entry.name for entry in palette_entries(demo.app)}
        actions = demo.app.actions.by_id
        enabled = {action.text() for id_, action in actions.items() if action.isEnabled() and id_ != "palette"}
        assert enabled <= offered, screen
        assert "" not in offered, screen


@pytest.mark.parametrize("ruleset_id", built_in_rulesets())
def test_any_condition_is_applied_for_one_turn_in_four_presses(demo, ruleset_id):
    demo.encounter.switch_to(list(built_in_rulesets()).index(ruleset_id) + 1)
    who = demo.who(demo.inspected_name())
    catalogue = demo.encounter.ruleset_of(who).catalogue
    demo.press("C")
    captions = [button.text() for button in demo.dialog.findChildren(QPushButton)]
    codes = dict(caption.split(" · ") for caption in captions if " · " in caption)
    demo.press("Escape")
    assert set(codes) == {kind.name for kind in catalogue}
    for name, code in codes.items():
        if catalogue.kind_named(name).missing_input(None, None):
            continue
        presses = ["C", *code, "Shift+Return"]
        assert len(presses) == 4
        demo.press(*presses)
        conditions = demo.fight.conditions[who].conditions
        assert (name, 1) in [(condition.name, condition.turns_left) for condition in conditions]
        demo.press("Ctrl+Z")


def test_the_list_of_keys_has_every_action(demo):
    demo.press("?")
    rows = demo.rows(demo.widget("Keys"))
    assert ["Next turn", "Fight", "N"] in rows
    assert {row[0] for row in rows} >= {action.label.rstrip("…") for action in demo.app.actions.declared}


def test_a_rebound_key_works_is_shown_and_survives_a_restart(start):
    gm = start()
    rebind(gm, "add cond", "Q", "Escape")
    assert "Add (Q)" in [button.text() for button in gm.screen.findChildren(QPushButton)]
    gm = start()
    gm.press("C")
    assert gm.dialog is None
    gm.press("Q")
    assert gm.dialog.windowTitle() == "Condition on Hive Queen"
    gm.press("Escape", "?")
    gm.click_button("Reset all keys")
    gm.press("Escape", "C")
    assert gm.dialog.windowTitle() == "Condition on Hive Queen"


def test_a_key_in_use_is_taken_only_on_enter_and_one_for_typing_is_refused(demo):
    rebind(demo, "next t", "7")
    assert demo.dialog.refusal.text() == "7 starts typing damage. Press another."
    demo.press("J")
    assert "“Select next”" in demo.dialog.refusal.text()
    demo.press("Escape")
    assert demo.window.preferences.keys == []
    demo.press("Return", "J", "Return", "Escape", "J")
    assert (demo.active, demo.inspected_name()) == ("Slag Hound 1", "Hive Queen")


def test_the_palettes_first_match_is_what_was_meant(demo):
    first_matches = {
        "burn": "Change Burning 2 on Hive Queen…",
        "rem burn": "Remove Burning 2 from Hive Queen",
        "prone": "Apply Prone…",
        "condition": "Add condition…",
        "pdf": "Print",
        "dark": "Theme",
    }
    demo.press("Ctrl+K")
    for typed, expected in first_matches.items():
        demo.press("Ctrl+A")
        demo.type(typed)
        first_row = demo.rows(demo.widget("Commands"))[0]
        assert first_row[0].startswith(expected), typed


def test_a_condition_is_removed_and_a_receipt_read_by_keys(demo):
    run_from_palette(demo, "rem burn")
    assert demo.conditions("Hive Queen") == ["Slowed"]
    demo.press("7", "Return", "N", "Shift+L", "Down", "Down")
    assert "breakthrough" in demo.screen.history_browser.pane.receipt.text()
    demo.press("Escape")
    assert demo.combatant_table.hasFocus()
