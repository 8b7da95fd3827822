"""Effects in the condition dialog and in the catalogue."""

import pytest

from gritkeeper.domain.effects.effect import Effect
from gritkeeper.ui.board.dialogs.condition import ConditionForm


@pytest.fixture
def gm(gm):
    gm.add("Brick", "Juno", hits=14, dr=[3])
    gm.begin()
    gm.select("Brick")
    return gm


def only_condition(gm):
    [condition] = gm.target("Brick").conditions
    return condition


def write_effect(gm, **fields):
    gm.dialog.form.write({"effect": fields})


def test_the_effect_is_folded_until_wanted_and_is_built_from_plain_fields(gm):
    gm.press("C")
    gm.type("Hardlight")
    assert not gm.field("effect", "modifiers").widget.isVisible()
    gm.click(gm.button_starting("+ Effect"))
    gm.type("DR +2, res fi\t1d6 fire\t2")
    gm.toggle("Save ends")
    write_effect(gm, save="EF 3", sustained="concentrating")
    gm.fill(source=gm.who("Juno"))
    gm.press("Return")
    condition = only_condition(gm)
    assert condition.effect.describe() == (
        "dr +2, resist fire, 1d6 each turn, heals 2 each turn, EF 3 save ends, concentration"
    )
    assert (condition.tick.type, condition.sustainer) == ("fire", gm.who("Juno"))


@pytest.mark.parametrize(
    ("typed", "chip", "effect"),
    [
        ("Hardlight: DR +2, 2 rounds", "Hardlight · 2 rounds", "dr +2"),
        ("Burning 1d6", "Burning 1d6", "1d6 each turn"),
        ("DR +2, 1 turn", "DR +2 · 1 turn", "dr +2"),
        ("Cold, wet", "Cold, wet", ""),
    ],
)
def test_the_name_may_hold_the_whole_effect(gm, typed, chip, effect):
    gm.press("C")
    gm.type(typed)
    gm.press("Return")
    assert (only_condition(gm).chip_text(gm.round), only_condition(gm).effect.describe()) == (chip, effect)


def test_the_fields_add_to_the_name_and_their_duration_wins(gm):
    gm.press("C")
    gm.type("Ward: DR +2, 2 rounds, shown")
    assert gm.control("Lasts").currentText() == "Default: 2 rounds"
    write_effect(gm, modifiers="damage +1")
    gm.press("Shift+Return")
    condition = only_condition(gm)
    assert (condition.effect.describe(), condition.turns_left, condition.shown) == ("dr +2, damage +1", 1, True)


@pytest.mark.parametrize(
    ("name", "effect", "field", "message"),
    [
        ("Hex: Luck -1", {}, "Condition", "“Luck” is not a stat of this game."),
        ("Hex: soon", {}, "Condition", "“soon” is not an effect."),
        ("Hex", {"modifiers": "Luck -1"}, "Modifies", "“Luck” is not a stat of this game."),
        ("Hex", {"modifiers": "2 rounds"}, "Modifies", "Only modifiers belong here"),
        ("Hex", {"damage": "1 fire + 1 cold"}, "Damage each turn", "takes one amount"),
        ("Burning 3", {"damage": "1d6"}, "Amount", "not both"),
    ],
)
def test_a_mistake_is_shown_at_its_field(gm, name, effect, field, message):
    gm.press("C")
    gm.fill(name=name)
    write_effect(gm, **effect)
    gm.press("Return")
    assert message in gm.text_in_view()
    assert (gm.control(field).property("wrong"), gm.target("Brick").conditions) == (True, ())


def test_a_misspelled_type_in_a_resistance_is_asked_about(gm):
    gm.press("C")
    gm.fill(name="Ward: resist fier")
    gm.press("Return")
    gm.click_button("Use fire")
    assert only_condition(gm).effect.describe() == "resist fire"


def test_a_correction_keeps_the_effect_and_can_change_it(gm):
    effect = {"modifiers": [{"stat": "dr", "amount": -2}], "healing": "1d4", "save": "", "sustained": "standing"}
    targets = (gm.who("Brick"),)
    form = ConditionForm(gm.encounter, targets, None, {"name": "Mark: of Juno", "effect": effect})
    assert form.editor("effect", "modifiers").read() == "DR −2"
    command = form.to_command(form.validated(), targets)
    assert (command.name, command.effect) == ("Mark: of Juno", Effect.model_validate(effect))
    form.write({"effect": {"save_ends": False}})
    changed = form.to_command(form.validated(), targets).effect
    assert changed.describe() == "DR −2, heals 1d4 each turn, until its source falls"
    form.deleteLater()


def test_the_catalogue_checks_an_effect_and_gives_it_to_the_condition(gm):
    gm.show_screen("rules")
    pages = gm.control("Pages")
    pages.setCurrentRow(next(at for at in range(pages.count()) if pages.item(at).text().startswith("Grit")))
    gm.click_button("Add…")
    gm.fill(name="Shielded", details="AC +2")
    gm.click_button("Save")
    assert "Effect: “AC” is not a stat of this game." in gm.text_in_view()
    gm.control("Effect").actions()[0].trigger()
    write_effect(gm, modifiers="DR +2", save_ends=True)
    gm.click_button("Done")
    gm.click_button("Save")
    assert gm.rows_of("Conditions")[-1][:3] == ["Shielded", "", "DR +2, save ends"]
    gm.apply_condition("Brick", "Shielded")
    assert only_condition(gm).effect.describe() == "dr +2, save ends"
