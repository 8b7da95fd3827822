"""A game of toughness, Shaken and wounds, built in the editor with no formula, and then played."""

from PySide6.QtCore import Qt

from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.printing.combatant_rows import _split_gauges
from gritkeeper.ui.board.dialogs.combatant_dialogs import SetValuesForm
from gritkeeper.ui.campaigns.new_dialog import ask_new_campaign
from tests.games.awkward_games import join
from tests.ui.games.test_game_editor import new_game, pick, receipt, retype, show_tab


def build(gm):
    editor = new_game(gm, "Armor", "Toughness")
    retype(gm, "Reaching it gives", "Shaken")
    gm.widget("If it has that already, the hit costs at least 1").click()
    gm.click(gm.widget("HP card"))
    retype(gm, "Name", "Wounds")
    retype(gm, "With none left, it gets the condition", "Incapacitated")
    gm.widget("Shown as what is taken: 0 of 4, filling up").click()
    return editor


def hit(gm, name, text):
    gm.select(name)
    gm.enter(text)
    return str(gm.combatant_row(name).gauges[-1]), gm.chips(name)


def test_it_is_built_with_no_formula_and_plays_by_its_rules(gm):
    editor = build(gm)
    assert "Toughness 9 against Toughness 5 is 1" in receipt(gm, editor)
    assert editor.draft.advice == []
    assert [kind.name for kind in editor.draft.game.conditions[16:]] == ["Shaken", "Incapacitated"]
    gm.click_button("Save")
    assert gm.campaign.rules.ruleset == "my-game"
    gm.menu("undo")
    assert (gm.campaign.rules.ruleset, gm.campaign.rules.games) == ("grit", {})
    gm.menu("redo")
    join(gm, "my-game", "Hero", "party", wounds=4, armor=2, toughness=6)
    join(gm, "my-game", "Orc", wounds=1, armor=1, toughness=7)
    gm.do(SetTurnOrder(begin=True))
    gm.show_screen("fight")
    if not gm.screen.log.folded:
        gm.screen.log.toggle()
    assert list(map(str, gm.combatant_row("Hero").gauges)) == ["Armor 2", "Toughness 6", "Wounds 0 of 4"]

    assert hit(gm, "Orc", "7") == ("Wounds 0 of 1", [])
    assert hit(gm, "Orc", "6 ap 4") == ("Wounds 0 of 1", [])  # pierce stops at the armor
    assert hit(gm, "Orc", "11") == ("Wounds 0 of 1", ["Shaken"])
    assert gm.log()[1].endswith("Armor stops 1, 10 against Toughness 7 is 0; Shaken")
    assert hit(gm, "Orc", "7") == ("Wounds 0 of 1", ["Shaken"])
    assert hit(gm, "Orc", "9") == ("Wounds 1 of 1", ["Shaken", "Incapacitated"])
    assert "8 against Toughness 7 is 0, already Shaken: costs 1, Wounds 0 → 1 down" in gm.log()[2]
    assert not any(chip.is_secret for chip in gm.combatant_row("Orc").chips)
    assert hit(gm, "Orc", "+1") == ("Wounds 0 of 1", ["Shaken"])

    assert hit(gm, "Hero", "14 ap 2") == ("Wounds 2 of 4", ["Shaken"])
    assert hit(gm, "Hero", "12") == ("Wounds 3 of 4", ["Shaken"])  # the Wound for 4 over, and none besides
    gm.menu("display")
    assert str(gm.shown_to_players()["Hero"].gauges[-1]) == "Wounds 3 of 4"
    reference = {fact.name: fact.text for part in gm.ruleset("Hero").display.reference() for fact in part.facts}
    assert reference["Down"] == "While Wounds is at its maximum."
    assert reference["3. Wounds"].startswith("What is left is added to Wounds.")
    assert "rounded down" in reference["2. Toughness"]
    fixed, [track] = _split_gauges(gm.combatant_row("Hero").gauges)
    assert ("Toughness 6" in " ".join(fixed.split()), track.reading, track.boxes.count("■")) == (True, "3/4", 3)
    form = SetValuesForm(gm.screen.scene, gm.who("Hero"))
    assert form.editor("wounds").read() == 3
    form.editor("wounds").write(4)
    assert form.changes(form.validated()) == {"wounds": 0}


def test_a_roll_at_the_start_of_its_turn_ends_shaken(gm):
    editor = build(gm)
    show_tab(gm, "Rules")
    gm.click(gm.widget("Add Empty rule"))
    pick(gm, "When", "as its turn starts")
    pick(gm, "Only if", "it is Shaken")
    pick(gm, "Calls for", "a new check, set up under Checks")
    show_tab(gm, "Checks")
    gm.click(gm.widget("Check card"))
    retype(gm, "Against, as a formula", "1")  # so that any roll passes
    gm.click_button("+ What a pass does")
    retype(gm, "On a pass 1: Ends", "Shaken")
    gm.click_button("Hit")
    gm.click_button("Next turn")
    gm.click_button("Roll Check")
    assert "Shaken ends" in receipt(gm, editor)


def test_a_rule_can_compare_the_damage_that_gets_past_armor(gm):
    editor = new_game(gm, "Armor", "Toughness")
    show_tab(gm, "Rules")
    gm.click(gm.widget("Add Condition"))
    pick(gm, "Only if", "the damage dealt, before any layer…")
    pick(gm, "Only if: compared with", "Toughness")
    assert "This ignores Armor" in gm.shown_text(editor)
    pick(gm, "Only if", "the damage that gets past Armor…")
    assert (editor.draft.data["rules"][0]["if"], editor.draft.advice) == ("past_armor >= toughness", [])
    for damage, is_shaken in (("7", False), ("8", True)):  # the dummy has Armor 3 and Toughness 5
        retype(gm, "Damage to try", damage)
        assert ("Shaken" in receipt(gm, editor)) == is_shaken
    pick(gm, "Only if: comparison", "is above")
    assert editor.draft.data["rules"][0]["if"] == "past_armor > toughness"
    gm.click(gm.widget("Only if: add a clause"))
    pick(gm, "Only if, clause 2", "it is not Shaken")
    assert editor.draft.data["rules"][0]["if"] == "past_armor > toughness and not is_shaken"
    clauses = gm.widget("Only if")
    heading = clauses.findText("THE DAMAGE")
    assert [bool(clauses.model().index(row, 0).flags()) for row in (heading, heading + 1)] == [False, True]


def test_bands_and_a_threshold_give_a_condition_from_the_number_that_is_chosen(gm):
    editor = new_game(gm, "Threshold")
    retype(gm, "Reaching it gives", "Dented")
    gm.click(gm.widget("Add Bands"))
    retype(gm, "Reaching it gives", "Stunned")
    pick(gm, "If the hit costs", "2 or more")
    receipt(gm, editor)
    retype(gm, "The dummy's Threshold", "3")
    for damage, given in (("2", []), ("3", ["Dented"]), ("5", ["Dented", "Stunned"])):
        retype(gm, "Damage to try", damage)
        assert [name for name in ("Dented", "Stunned") if name in receipt(gm, editor)] == given


def test_choosing_a_game_of_ones_own_leaves_start_where_it_was(gm):
    ask_new_campaign(gm.window, "5e", lambda campaign, is_own: None)
    gm.settle()
    dialog = gm.dialog
    place = dialog.confirm.mapTo(dialog, dialog.confirm.rect().center())
    for game in ("Grit", "A game of my own…"):
        field = gm.field("ruleset").widget
        pick(gm, field.accessibleName(), field.itemText(field.findText(game, Qt.MatchFlag.MatchStartsWith)))
        assert dialog.confirm.mapTo(dialog, dialog.confirm.rect().center()) == place
    assert not gm.field("party").widget.isEnabled()
