"""The tray's marks and the roll prompt, for games that are data."""

import pytest

from gritkeeper.campaign.games.shipped import shipped_definition
from tests.games.awkward_games import INPUTS, add_games, game, join, levels

SWORD = {"name": "Sword", "damage": "2d6+3 slashing", "to_hit": 4}


@pytest.fixture
def fifth(gm):
    add_games(gm, "5e")
    join(gm, "5e", "Orc", attacks=[SWORD], hp=30)
    join(gm, "5e", "Ana", "party", [SWORD], hp=90, ac=12, dex_save=2)
    return gm


def last_inputs(gm):
    return gm.encounter.log.entry(gm.encounter.done).command.targets[0].inputs


def marks_menu(gm):
    gm.press("X")
    return gm.settle()


def test_a_switch_is_a_toggle_that_sets_the_same_input_of_two_games(gm):
    add_games(gm, "hull-and-shield", shipped_definition("hull-and-shield") | {"id": "other", "name": "Other"})
    join(gm, "hull-and-shield", "Ship", hull=10, shield=5)
    join(gm, "other", "Boat", hull=10, shield=5)
    gm.select("Ship", "Boat")
    gm.toggle_mark("EMP")
    gm.type("3")
    assert gm.receipt_card.title == "3 · EMP → Ship and 1 more"
    gm.press("Return")
    assert [(levels(gm, name)["shield"], levels(gm, name)["hull"]) for name in gm.names] == [(5, 7), (5, 7)]
    assert not gm.button("EMP", gm.tray).isChecked()


def test_the_marks_follow_a_changed_definition_and_are_reached_by_keys(gm):
    add_games(gm, "ablating-armor")
    join(gm, "ablating-armor", "Thug", hp=20)
    gm.select("Thug")
    gm.toggle_mark("Head shot")
    changed = shipped_definition("ablating-armor") | {"inputs": {"head": {"label": "Aimed & true", "kind": "switch"}}}
    add_games(gm, changed)
    assert [item.text() for item in marks_menu(gm).actions()] == ["Aimed && true", "Pierce"]
    gm.press("Return")
    gm.enter("4")
    assert levels(gm, "Thug")["hp"] == 12


def test_a_number_that_is_not_on_the_menu_can_be_marked(gm):
    add_games(gm, game("bonus", {}, [{"kind": "add", "by": "extra"}], inputs={"extra": {"label": "Extra"}}))
    join(gm, "bonus", "Rat", hp=50)
    gm.select("Rat")
    gm.choose_mark("bonus:extra", "Another number…")
    gm.enter("25")
    gm.drag(gm.number(1), "Rat")
    assert levels(gm, "Rat")["hp"] == 24


def test_a_marked_save_is_asked_only_of_those_whose_game_has_it(fifth):
    gm = fifth
    add_games(gm, "hit-points")
    join(gm, "hit-points", "Crate", hp=20)
    gm.add_in_game("armor-points", "Knight", hp=20)
    gm.select("Orc", "Crate", "Knight")
    gm.choose_mark("saving", "DEX save")
    gm.type("8")
    assert "8 · DEX save" in gm.receipt_card.title
    gm.press("Return")
    gm.prompt_field("DC").write(10)
    [total] = gm.prompt_roll_fields()
    total.write(15)
    gm.press("Return")
    assert (levels(gm, "Orc")["hp"], levels(gm, "Crate")["hp"]) == (26, 12)


def test_advantage_rolls_two_dice_and_can_be_turned_off(fifth):
    gm = fifth
    gm.apply_condition("Ana", "Restrained")
    gm.attack("Orc", "Ana")
    [roll] = gm.prompt_roll_fields()
    assert roll.faces.startswith("2d20kh1+4")
    gm.prompt_field("Roll").widget.setCurrentText("Disadvantage")
    assert roll.faces.startswith("2d20kl1+4")
    gm.prompt_field("Roll").widget.setCurrentText("Normal")
    assert roll.faces.startswith("1d20+4")
    faces = roll.faces
    gm.tray.marks.set_input("5e:critical", True)  # this reopens the prompt
    assert gm.prompt_roll_fields()[0].faces == faces
    gm.press("Return")
    assert last_inputs(gm)["edge"] == "normal"


def test_one_roll_against_targets_that_differ_in_advantage_is_not_rolled_again(fifth):
    gm = fifth
    join(gm, "5e", "Bo", "party", hp=90)
    gm.apply_condition("Ana", "Restrained")
    gm.choose_attacker("Orc")
    gm.select("Ana", "Bo")
    gm.click(gm.tray_attacks()[0])
    gm.press("Return")
    faces = gm.prompt_roll_fields()[0].faces
    gm.press("Return")
    assert [each.rolled for each in gm.encounter.log.entry(gm.encounter.done).command.targets] == [faces, faces]


def test_a_player_is_told_to_roll_the_dice_twice_on_a_natural_20(fifth):
    gm = fifth
    gm.attack("Ana", "Orc")
    gm.type("24")
    assert "dice are rolled twice" in gm.shown_text(gm.prompt)
    gm.press("Return")
    gm.enter("17")
    assert levels(gm, "Orc")["hp"] == 13


def test_the_second_dice_of_a_critical_hit_have_the_type_that_the_tray_gave(fifth):
    gm = fifth
    join(gm, "5e", "Ghost", hp=30, immune=["slashing"])
    gm.choose_attacker("Orc")
    gm.select("Ghost")
    gm.tray.marks.set_input("5e:critical", True)
    gm.enter("2d6")
    assert last_inputs(gm)["critical_dice"][0]["type"] == "slashing"
    assert levels(gm, "Ghost")["hp"] == 30


def test_the_preview_has_the_usual_answer_and_a_player_chooses_before_the_hit_lands(gm):
    add_games(gm, "armor-slots", INPUTS)
    join(gm, "armor-slots", "Ana", "party", hp=6, major=5, severe=9, slots=2)
    join(gm, "inputs", "Bo", "party", hp=40)
    gm.select("Ana")
    gm.type("9")
    assert gm.previews()["Ana"][-1] == "HP 4 of 6"
    assert "Asks first Spend a slot?" in gm.receipt_card.text()
    gm.press("Return", "Space", "Return")
    assert (levels(gm, "Ana")["hp"], levels(gm, "Ana")["slots"]) == (3, 2)

    gm.select("Bo")
    gm.enter("2")
    gm.prompt_field("Where").widget.setCurrentText("Head")
    gm.enter("3")  # over the die that the app rolled
    assert gm.prompt.hint.text() == "Bo chooses “Spend a slot”. Space changes it, and Enter goes on."
    gm.press("Return")
    assert (levels(gm, "Bo")["hp"], levels(gm, "Bo")["slots"]) == (26, 1)
