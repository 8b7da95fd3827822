"""The Stress & Wounds prompt: the skill, the GM's dice and the tag."""

import pytest

from gritkeeper.rulesets import built_in_rulesets

RULESET_ID = "stress-wounds"
SKILLS = [{"name": "Acrobatics", "dice": 2}, {"name": "Swords", "dice": 3}]


@pytest.fixture
def stress_wounds_fight(gm):
    """It is the Ogre's turn. Vex is a player, and the app rolls for the Squire."""
    gm.add_in_game(
        RULESET_ID, "Ogre", attacks=[{"name": "Club", "damage": "6 blunt", "tn": 2}], vitality=9, defense_tn=2
    )
    sword = {"name": "Sword", "damage": "4 blunt", "skill": "Swords"}
    gm.add_in_game(
        RULESET_ID, "Vex", side="party", attacks=[sword], vitality=3, might=2, agility=3, armor=2, skills=SKILLS
    )
    gm.add_in_game(RULESET_ID, "Squire", side="ally", vitality=3, agility=1, skills=SKILLS)
    gm.begin()


def test_the_pool_counts_the_skill_and_the_gms_dice_and_the_skill_is_remembered(gm, stress_wounds_fight):
    gm.attack("Ogre", "Vex")
    gm.press("1", "Tab", "A", "Tab", "-", "1")
    assert "4 dice: Agility 3 + Acrobatics 2 − GM 1" in gm.shown_text(gm.prompt)
    gm.let_the_app_roll()
    assert gm.prompt_field("Successes").faces.startswith("4d6: ")
    gm.press("Return")
    assert gm.prompt is None
    gm.attack("Ogre", "Vex")
    gm.press("1")
    assert gm.prompt_field("Skill").value == "Acrobatics"
    assert "5 dice: Agility 3 + Acrobatics 2" in gm.shown_text(gm.prompt)


def test_a_pool_that_the_app_rolled_is_rolled_again_when_it_changes_and_a_typed_result_stays(gm, stress_wounds_fight):
    gm.attack("Ogre", "Squire")
    gm.press("1")
    successes = gm.prompt_field("Successes")
    assert successes.faces.startswith("1d6: ")
    gm.widget("Skill", gm.prompt).setCurrentText("Swords 3")
    assert successes.faces.startswith("4d6: ")
    gm.widget("Successes", gm.prompt).setText("9")
    gm.widget("Skill", gm.prompt).setCurrentText("Acrobatics 2")
    assert (successes.value, successes.faces) == (9, "")


def test_the_tag_is_changed_in_the_prompt(gm, stress_wounds_fight):
    gm.attack("Vex", "Ogre")
    gm.press("2")
    assert gm.prompt_field("Bleeding").isHidden()
    gm.widget("Tag", gm.prompt).setCurrentText("penetrating")
    assert not gm.prompt_field("Bleeding").isHidden()
    gm.press("Return")
    assert gm.conditions("Ogre") == ["Bleeding"]
    assert any("as penetrating" in line for line in gm.log())


def test_a_number_typed_on_an_enemys_turn_asks_for_the_defence(gm, stress_wounds_fight):
    gm.enter("/6 magical fire@vex")
    assert "Tank: 3 dice: Vitality 3; no Armor dice" in gm.prompt_answers()[3]
    gm.press("1", "1", "Return")
    assert gm.pools("Vex").stress == 10


def test_the_rules_screen_says_which_rows_are_still_our_guesses(gm):
    gm.press("Ctrl+6")
    rules_screen = gm.app.current_screen
    rules_screen.contents.setCurrentRow(list(built_in_rulesets()).index(RULESET_ID) + 1)
    gm.settle()
    page = rules_screen.page
    assert "our guesses: the TN of Threat 1, 2, 3, 4, 5; the condition for blunt" in gm.shown_text(page)
    page.live.form.write({"threats": [{"threat": 1, "tn": 2}], "tags": []})
    page.live.flush()
    assert "our guesses" not in gm.shown_text(page)


def test_a_correction_keeps_the_prompts_choices_and_can_change_the_skill(gm, stress_wounds_fight):
    gm.attack("Ogre", "Vex")
    gm.press("1", "1", "Tab", "A", "Tab", "2", "Return")
    gm.press("Z")
    assert (gm.correction_field("skill").read(), gm.correction_field("extra_dice").read()) == ("Acrobatics", 2)
    gm.correction_field("skill").write("Swords")
    gm.press("Return")
    assert gm.pools("Vex").defence_skills == (("dodge", "Swords"),)
