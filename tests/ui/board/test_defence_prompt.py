"""The Stress & Wounds prompt: the skill, the GM's dice and the tag."""

import pytest

from gritkeeper.rulesets import built_in_rulesets
from tests.ui.screens.test_past import preview

GAME = "stress-wounds"
SKILLS = [{"name": "Acrobatics", "dice": 2}, {"name": "Swords", "dice": 3}]


@pytest.fixture
def duel(gm):
    gm.add_in_game(GAME, "Ogre", attacks=[{"name": "Club", "damage": "6 blunt", "tn": 2}], vitality=9, defense_tn=2)
    sword = {"name": "Sword", "damage": "4 blunt", "skill": "Swords"}
    gm.add_in_game(GAME, "Vex", side="party", attacks=[sword], vitality=3, might=2, agility=3, armor=2, skills=SKILLS)
    gm.add_in_game(GAME, "Squire", side="ally", vitality=3, agility=1, skills=SKILLS)
    gm.begin()
    return gm


def field(gm, label):
    return next(each for each in gm.prompt.fields if each.blank.label == label)


def test_the_pool_follows_the_skill_and_the_gms_dice_and_the_skill_is_ready_next_time(duel):
    duel.attack("Ogre", "Vex")
    duel.press("1", "Tab", "A", "Tab", "-", "1")
    assert "4 dice: Agility 3 + Acrobatics 2 − GM 1" in duel.shown_text(duel.prompt)
    duel.click(duel.prompt.roller)
    assert field(duel, "Successes").faces.startswith("4d6: ")
    duel.press("Return")
    assert duel.prompt is None
    duel.attack("Ogre", "Vex")
    duel.press("1")
    assert field(duel, "Skill").value == "Acrobatics"
    assert "5 dice: Agility 3 + Acrobatics 2" in duel.shown_text(duel.prompt)


def test_a_pool_that_the_app_rolled_is_rolled_again_when_it_changes_and_a_typed_result_stays(duel):
    duel.attack("Ogre", "Squire")
    duel.press("1")
    successes = field(duel, "Successes")
    assert successes.faces.startswith("1d6: ")
    field(duel, "Skill").widget.setCurrentText("Swords 3")
    assert successes.faces.startswith("4d6: ")
    successes.widget.setText("9")
    field(duel, "Skill").widget.setCurrentText("Acrobatics 2")
    assert (successes.value, successes.faces) == (9, "")


def test_the_tag_is_changed_in_the_prompt(duel):
    duel.attack("Vex", "Ogre")
    duel.press("2")
    assert field(duel, "Bleeding").isHidden()
    field(duel, "Tag").widget.setCurrentText("penetrating")
    assert not field(duel, "Bleeding").isHidden()
    duel.press("Return")
    assert duel.conditions("Ogre") == ["Bleeding"]
    assert any("as penetrating" in line for line in duel.log())


def test_a_number_typed_on_an_enemys_turn_asks_for_the_defence(duel):
    duel.type("/6 magical fire@vex")
    duel.press("Return")
    assert "Tank: 3 dice: Vitality 3; no Armor dice" in duel.prompt.answers[3].accessibleName()
    duel.press("1", "1", "Return")
    assert duel.pools("Vex").stress == 10


def test_the_rules_screen_says_which_rows_are_still_our_guesses(gm):
    gm.press("Ctrl+6")
    gm.app.screens["rules"].contents.setCurrentRow(list(built_in_rulesets()).index(GAME) + 1)
    gm.settle()
    page = gm.app.screens["rules"].page
    assert "our guesses: the TN of Threat 1, 2, 3, 4, 5; the condition for blunt" in gm.shown_text(page)
    page.live.form.write({"threats": [{"threat": 1, "tn": 2}], "tags": []})
    page.live.flush()
    assert "our guesses" not in gm.shown_text(page)


def test_a_correction_keeps_the_prompts_choices_and_can_change_the_skill(duel):
    duel.attack("Ogre", "Vex")
    duel.press("1", "1", "Tab", "A", "Tab", "2", "Return")
    duel.press("Z")
    slip = duel.dialog.slip
    assert (slip.editor("skill").read(), slip.editor("extra_dice").read()) == ("Acrobatics", 2)
    slip.editor("skill").write("Swords")
    preview(duel)
    duel.press("Return")
    assert duel.pools("Vex").defence_skills == (("dodge", "Swords"),)
