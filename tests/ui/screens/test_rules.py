"""The Rules screen, and damage types that the campaign does not know."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

CAMPAIGN, GRIT, ARMOR_THRESHOLDS, ARMOR_POINTS, STRESS_WOUNDS, TYPED_DAMAGE = PAGES = range(6)


def open_page(gm, page):
    gm.press("Ctrl+6")
    gm.control("Pages").setCurrentRow(page)


def undo_text(gm):
    return gm.app.actions.by_id["undo"].text()


def offered_conditions(gm):
    return gm.tray.builder.condition_kinds


def test_a_house_rule_saves_itself_and_undo_acts_on_the_screen_in_view(gm):
    gm.add_in_game("typed-damage", "Knight", hp=100, deflection=90)
    open_page(gm, TYPED_DAMAGE)
    gm.form.write({"cap": 50})
    gm.wait_until(lambda: gm.campaign.rules.house["typed-damage"]["cap"] == 50)
    gm.press("N", "7", "Del", "Ctrl+1")
    assert (gm.dialog, gm.rows_of("Combatants, in turn order")[0][3]) == (None, "Deflection 50%")
    assert undo_text(gm) == "Undo add Knight"
    open_page(gm, CAMPAIGN)
    assert undo_text(gm) == "Undo the house rules of Typed Damage"
    gm.press("Ctrl+Z")
    assert (gm.names, gm.editor("cap").read()) == (["Knight"], 75)
    gm.press("Ctrl+Y")
    assert gm.editor("cap").read() == 50


def test_leaving_saves_what_was_just_typed_and_a_bad_value_is_refused_at_its_field(gm):
    open_page(gm, STRESS_WOUNDS)
    gm.form.write({"threats": [{"threat": 1, "tn": 2}, {"threat": 1, "tn": 3}]})
    gm.autosave_now()
    assert "Threat table has a level twice." in gm.text_in_view()
    assert gm.campaign.rules.house["stress-wounds"]["threats"] == [{"threat": 1, "tn": 2}]
    gm.form.write({"threats": [{"threat": 1, "tn": 2}], "tags": [{"tag": "fire"}]})
    gm.press("Ctrl+1", "Ctrl+6")
    assert "Condition is needed." in gm.text_in_view()
    assert gm.campaign.rules.house["stress-wounds"]["threats"] == [{"threat": 1, "tn": 2}]


@pytest.mark.parametrize("page", PAGES)
def test_each_page_gives_back_the_rules_unchanged(demo, page):
    open_page(demo, page)
    demo.form.changed.emit()
    demo.autosave_now()
    assert (demo.form.validated() is not None, demo.campaign.history.undo_label) == (True, None)


def test_the_default_ruleset_is_the_one_that_the_form_opens_with(gm):
    open_page(gm, CAMPAIGN)
    gm.form.write({"ruleset": "armor-points"})
    gm.press("Ctrl+1", "Ins")
    assert gm.control("Game").currentText() == "Armor Points (Altered Realms)"
    assert gm.screen.model.headerData(2, Qt.Orientation.Horizontal) == "AC"


def test_damage_types_are_added_by_preset_or_by_hand_and_removed(gm):
    open_page(gm, CAMPAIGN)
    gm.click_button("+ Horror")
    gm.click(gm.control("A new damage type"))
    gm.type("ill will")
    gm.press("Return")
    assert gm.line_starting("A damage type must") == "A damage type must be one word, such as fire."
    gm.control("A new damage type").setText("Dread")
    gm.press("Return")
    gm.click_button("psychic  ×")
    assert gm.campaign.rules.damage_types[-4:] == ("physical", "spiritual", "corruption", "dread")


def test_the_catalogue_is_edited_and_its_conditions_tick(gm, qtmodeltester):
    gm.add("Hound", grit=0)
    gm.begin()
    open_page(gm, GRIT)
    qtmodeltester.check(gm.control("Conditions").model())
    gm.click_button("Remove")
    gm.click_button("Add…")
    gm.fill(name="burning", tick=3, type="plasma", turns=2)
    gm.press("Return")
    assert "The catalogue already has burning." in gm.text_in_view()
    gm.fill(name="Melting")
    gm.press("Return", "Ctrl+1", "J", "/", "m", "e", "Return", "N")
    assert ("Bleeding" in offered_conditions(gm), gm.pools("Hound").hits) == (False, 7)
    open_page(gm, GRIT)
    gm.click_button("Restore the defaults")
    assert ("Bleeding" in offered_conditions(gm), "Melting" in offered_conditions(gm)) == (True, False)


@pytest.fixture
def imp(gm):
    gm.add_in_game("armor-points", "Imp", hp=20, resist=["fire"])
    gm.select("Imp")
    return gm


@pytest.mark.parametrize("typo", ["fier", "FIR"])
def test_a_typo_does_not_slip_past_a_resistance(imp, typo):
    imp.type(f"8 {typo} @imp")
    assert (imp.tray.typed_chip.isVisible(), imp.previews()) == (False, {})
    imp.press("Return")
    assert ("Did you mean fire?" in imp.shown_text(imp.tray), imp.pools("Imp").hp) == (True, 20)
    imp.press("Return")
    assert imp.control("Damage, healing, an attack or a condition").text() == "8 fire @imp"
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
    assert "Did you mean plasma?" in imp.text_in_view()
    imp.press("Return")
    imp.click_button("Add “void”")
    profile = imp.fight.profiles[imp.who("Imp")]
    assert (imp.dialog, profile.stats.resist, profile.attacks[0].damage) == (None, ("plasma", "void"), "1d6 plasma + 2")


@pytest.mark.parametrize("action", ["new_campaign", "add", "starters"])
def test_a_choice_of_game_names_each_as_its_players_know_it(gm, action):
    gm.menu(action)
    choices = [box.itemText(row) for box in gm.visible_widgets(QComboBox) for row in range(box.count())]
    assert {"Grit", "Stress & Wounds (Threshold)", "Armor Points (Altered Realms)"} <= set(choices)
