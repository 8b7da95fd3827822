import pytest
from PySide6.QtWidgets import QPushButton

from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.app.command_palette import palette_entries


def run(gm, typed):
    gm.press("Ctrl+K")
    gm.type(typed)
    gm.press("Return")


def rebind(gm, command, *keys):
    gm.press("?")
    gm.type(command)
    gm.press("Return", *keys)


def test_the_palette_runs_commands_and_buttons_selects_and_travels(demo):
    run(demo, "next t")
    assert demo.active == "Slag Hound 1"
    run(demo, "tams")
    run(demo, "make whoel")
    assert demo.pools("Tamsin").hits == 8
    run(demo, "repair")
    assert demo.dialog.windowTitle().startswith("Repair and heal")
    demo.press("Escape")
    run(demo, "new statb")
    assert (demo.app.current_screen.name, "New creature" in demo.bestiary) == ("bestiary", True)
    run(demo, "toll gate")  # from within a text field
    assert (demo.app.current_screen.name, demo.fight.info.name) == ("fight", "The Toll Gate (Armor Points)")


def test_the_palette_does_nothing_when_nothing_fits(demo):
    done = demo.encounter.done
    run(demo, "zzzz")
    assert (demo.dialog.no_match.isVisible(), demo.encounter.done) == (True, done)


@pytest.mark.parametrize("screen", SCREENS)
def test_the_palette_has_every_action_that_can_be_done(demo, screen):
    demo.app.show_screen(screen)
    demo.settle()
    offered = {entry.name for entry in palette_entries(demo.app)}
    can = {each.text() for id_, each in demo.app.actions.by_id.items() if each.isEnabled() and id_ != "palette"}
    assert can <= offered
    assert "" not in offered


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_any_condition_is_applied_for_one_turn_in_four_presses(demo, ruleset):
    demo.encounter.turn_to(list(built_in_rulesets()).index(ruleset) + 1)
    who = demo.screen.subject
    demo.press("C")
    listed = [each.text().split(" · ") for each in demo.dialog.findChildren(QPushButton) if " · " in each.text()]
    demo.press("Escape")
    game = demo.encounter.ruleset_of(who)
    assert {name for name, _ in listed} == {kind.name for kind in game.catalogue}
    for name, code in listed:
        if not game.catalogue.kind_named(name).missing_input(None, None):
            demo.press(*(presses := ["C", *code, "Shift+Return"]))
            assert len(presses) == 4
            assert (name, 1) in [(each.name, each.turns_left) for each in demo.fight.conditions[who].conditions]
            demo.press("Ctrl+Z")


def test_the_list_has_every_action(demo):
    demo.press("?")
    rows = demo.rows(demo.dialog.listing)
    assert ["Next turn", "Fight", "N"] in rows
    assert {row[0] for row in rows} >= {action.label.rstrip("…") for action in demo.app.actions.declared}


def test_a_rebound_key_works_is_shown_and_survives_a_restart(start):
    gm = start()
    rebind(gm, "add cond", "Q", "Escape")
    assert "Add (Q)" in [each.text() for each in gm.screen.findChildren(QPushButton)]
    gm = start()
    gm.press("C")
    assert gm.dialog is None
    gm.press("Q")
    assert gm.dialog.windowTitle() == "Condition on Hive Queen"
    gm.press("Escape", "?")
    gm.tool("Reset all keys", gm.dialog)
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
    assert (demo.active, demo.screen.inspector.name.text()) == ("Slag Hound 1", "Hive Queen")


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("burn", "Change Burning 2 on Hive Queen…"),
        ("rem burn", "Remove Burning 2 from Hive Queen"),
        ("prone", "Apply Prone…"),
        ("condition", "Add condition…"),
        ("pdf", "Print"),
        ("dark", "Theme"),
    ],
)
def test_the_palettes_first_offer_is_what_was_meant(demo, typed, first):
    demo.press("Ctrl+K")
    demo.type(typed)
    assert demo.rows(demo.dialog.listing)[0][0].startswith(first)


def test_a_condition_is_removed_and_a_receipt_read_by_keys(demo):
    run(demo, "rem burn")
    assert demo.conditions("Hive Queen") == ["Slowed"]
    demo.press("7", "Return", "N", "Shift+L", "Down", "Down")
    assert "breakthrough" in demo.screen.history_browser.pane.receipt.text()
    demo.press("Escape")
    assert demo.screen.table.hasFocus()
