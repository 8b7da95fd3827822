"""The Rules screen, and damage types that the campaign does not know."""

import pytest


def turn_to(gm, row):
    gm.press("Ctrl+6")
    gm.app.screens["rules"].contents.setCurrentRow(row)
    gm.settle()
    return gm.app.screens["rules"].page


def test_a_house_rule_saves_itself_and_undo_acts_on_the_screen_in_view(gm, qtbot):
    gm.add_in_game("typed-damage", "Knight", hp=100, deflection=90)
    turn_to(gm, 5).live.form.write({"cap": 50})
    qtbot.waitUntil(lambda: gm.campaign.rules.house["typed-damage"]["cap"] == 50)
    gm.press("N", "7", "Del", "Ctrl+1")
    assert (gm.dialog, gm.screen.model.index(0, 3).data()) == (None, "Deflection 50%")
    assert gm.app.actions.by_id["undo"].text() == "Undo add Knight"
    turn_to(gm, 0)
    assert gm.app.actions.by_id["undo"].text() == "Undo the house rules of Typed Damage"
    gm.press("Ctrl+Z")
    assert (gm.names, gm.app.screens["rules"].page.live.form.read()["cap"]) == (["Knight"], 75)
    gm.press("Ctrl+Y")
    assert gm.app.screens["rules"].page.live.form.read()["cap"] == 50


def test_leaving_saves_what_was_just_typed_and_a_bad_value_is_refused_at_its_field(gm):
    live = turn_to(gm, 4).live
    live.form.write({"threats": [{"threat": 1, "tn": 2}, {"threat": 1, "tn": 3}]})
    live.flush()
    assert "Threat table has a level twice." in gm.shown_text(live)
    assert gm.campaign.rules.house["stress-wounds"]["threats"] == [{"threat": 1, "tn": 2}]
    live.form.write({"threats": [{"threat": 1, "tn": 2}], "tags": [{"tag": "fire"}]})
    gm.press("Ctrl+1", "Ctrl+6")
    assert "Condition is needed." in gm.shown_text(gm.app.screens["rules"])
    assert gm.campaign.rules.house["stress-wounds"]["threats"] == [{"threat": 1, "tn": 2}]


@pytest.mark.parametrize("row", range(6))
def test_each_page_gives_back_the_rules_unchanged(demo, row):
    live = turn_to(demo, row).live
    live.form.changed.emit()
    live.flush()
    assert (live.form.as_it_stands() is not None, demo.campaign.history.undo_label) == (True, None)


def test_the_default_ruleset_is_the_one_that_the_form_opens_with(gm):
    turn_to(gm, 0).live.form.write({"ruleset": "armor-points"})
    gm.press("Ctrl+1", "Ins")
    assert (gm.dialog.ruleset.read(), gm.screen.model.headers[2]) == ("armor-points", "AC")


def test_damage_types_are_added_by_preset_or_by_hand_and_removed(gm):
    page = turn_to(gm, 0)
    gm.click(page.presets["Horror"])
    gm.click(page.new_type)
    gm.type("ill will")
    gm.press("Return")
    assert page.message.text() == "A damage type must be one word, such as fire."
    page.new_type.setText("Dread")
    gm.press("Return")
    gm.tool("psychic  ×", page)
    assert gm.campaign.rules.damage_types[-4:] == ("physical", "spiritual", "corruption", "dread")


def test_the_catalogue_is_edited_and_its_conditions_tick(gm, qtmodeltester):
    gm.add("Hound", grit=0)
    gm.begin()
    catalogue = turn_to(gm, 1).catalogue
    qtmodeltester.check(catalogue.model)
    gm.click(catalogue.remove)
    gm.click(catalogue.add)
    gm.fill(name="burning", tick=3, type="plasma", turns=2)
    gm.press("Return")
    assert "The catalogue already has burning." in gm.shown_text(gm.dialog)
    gm.fill(name="Melting")
    gm.press("Return", "Ctrl+1", "J", "/", "m", "e", "Return", "N")
    assert ("Bleeding" in gm.tray.hand.condition_kinds, gm.pools("Hound").hits) == (False, 7)
    gm.click(turn_to(gm, 1).catalogue.restore)
    assert ("Bleeding" in gm.tray.hand.condition_kinds, "Melting" in gm.tray.hand.condition_kinds) == (True, False)


@pytest.fixture
def imp(gm):
    gm.add_in_game("armor-points", "Imp", hp=20, resist=["fire"])
    gm.select("Imp")
    return gm


@pytest.mark.parametrize("typo", ["fier", "FIR"])
def test_a_typo_does_not_slip_past_a_resistance(imp, typo):
    imp.type(f"8 {typo} @imp")
    assert (imp.tray.chip.isVisible(), imp.previews()) == (False, {})
    imp.press("Return")
    assert ("Did you mean fire?" in imp.shown_text(imp.tray), imp.pools("Imp").hp) == (True, 20)
    imp.press("Return")
    assert imp.tray.field.text() == "8 fire @imp"
    imp.press("Return")
    assert imp.pools("Imp").hp == 16


def test_an_unknown_type_can_be_added_from_the_tray(imp):
    imp.type("8 void")
    imp.press("Return", "Return")
    assert imp.pools("Imp").hp == 20
    imp.press("Tab", "Return")
    assert "void" in imp.campaign.rules.damage_types
    imp.press("Return")
    assert imp.pools("Imp").hp == 12


def test_a_typo_in_a_statblock_is_queried_too(imp):
    imp.press("E")
    imp.fill(stats_resist=["plsma", "void"], attacks=[{"name": "Jab", "damage": "1d6 Plsma + 2"}])
    imp.press("Return")
    assert "Did you mean plasma?" in imp.shown_text(imp.dialog)
    imp.press("Return")
    imp.tool("Add “void”", imp.dialog)
    profile = imp.fight.profiles[imp.who("Imp")]
    assert (imp.dialog, profile.stats.resist, profile.attacks[0].damage) == (None, ("plasma", "void"), "1d6 plasma + 2")
