"""A game in which each creature rolls its own dice, from the editor to the fight."""

import re

import pytest
from PySide6.QtWidgets import QLineEdit, QPushButton

from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.values import copy_with
from gritkeeper.ui.forms.editors import RollLineEdit
from tests.fifth_edition import add, play_5e
from tests.games.awkward_games import join, levels, profile_in
from tests.games.test_own_dice import STEPS, UNDER
from tests.ui.games.test_game_editor import new_game, pick, receipt, retype, show_tab

NEW_STAT = "a new stat, which each statblock gives as dice"
AXE = {"name": "Axe", "damage": "3"}


@pytest.fixture
def fight(gm):
    gm.campaign.games.save(read_game(STEPS))
    gm.orc_joined = join(gm, "trial", "Orc", attacks=[AXE], fighting="d8", wild="d6", spirit="d12")
    join(gm, "trial", "Hero", "party", spirit="d10")
    return gm


def test_the_editor_makes_step_dice_with_a_wild_die(gm):
    editor = new_game(gm)
    show_tab(gm, "Rolls")
    gm.toggle("An attack must roll")
    pick(gm, "Dice to hit, from", NEW_STAT)
    gm.toggle("Explode")
    retype(gm, "Dice to hit", "d4")
    pick(gm, "To hit: Wild die", NEW_STAT)
    show_tab(gm, "Checks")
    gm.click(gm.widget("Add Check"))
    pick(gm, "Dice, from", "its Fighting")
    retype(gm, "A success is", "15")
    assert "HP" in receipt(gm, editor)
    gm.click_button("Save")
    game = gm.campaign.games.definition("my-game").to_json()
    assert game["attack"] == {"dice": "1d4!", "stat": "fighting", "wild_die": "wild_die", "against": "ac"}
    assert (game["checks"]["check"]["stat"], game["checks"]["check"]["dice"]) == ("fighting", "1d20>=15")


def test_the_editor_and_its_bench_roll_under(gm):
    editor = new_game(gm)
    show_tab(gm, "Rolls")
    gm.toggle("An attack must roll")
    pick(gm, "It hits if", "the roll is at most the attack's number, less")
    receipt(gm, editor)
    retype(gm, "Attack total", "11")
    assert "11 misses (10 or less)" in receipt(gm, editor)


def test_the_prompt_rolls_the_attackers_dice_and_the_offer_the_targets(fight):
    fight.attack("Orc", "Hero")
    field = fight.prompt_field("Attack total (d8! or d6!)")
    assert re.fullmatch(r"1d8! or 1d6!: [\d! ]+ or [\d! ]+", field.faces)
    field.write(9)
    fight.click_button("Apply")
    fight.click_button("Roll", fight.turn_bar)
    assert re.search(r"recover: \d+ \w+ \(DC 4\) \(rolled 1d10!: ", fight.log()[0])


def test_the_prompt_has_the_number_to_roll_under(gm):
    gm.campaign.games.save(read_game(UNDER))
    join(gm, "trial", "Orc", attacks=[AXE | {"hits_on": 55}])
    join(gm, "trial", "Hero", "party", dodge=10)
    gm.attack("Orc", "Hero")
    gm.prompt_field("Attack roll (d100)").write(45)
    gm.click_button("Apply")
    assert "45 hits (45 or less)" in gm.log()[0]


def test_the_checks_form_rolls_the_combatants_dice(fight):
    fight.select("Orc")
    fight.click_button("Recover")
    [die] = fight.dialog.findChild(RollLineEdit).actions()
    assert "1d12! or 1d6!" in die.toolTip()
    die.trigger()
    fight.click_button("Apply")
    assert "recover: " in fight.log()[0]


def test_a_corrected_bonus_reaches_dice_that_exploded_and_the_log_shows_them(fight):
    inputs, rolled = {"roll": 8, "bonus": 0, "dice": "1d8! or 1d6!"}, "1d8! or 1d6!: 3 or 6! 2"
    target = DamageTarget(who=fight.who("Hero"), action="attack", inputs=inputs, rolled=rolled)
    fight.do(DealDamage(targets=(target,), hit=(DamagePart(amount=3),), by=fight.who("Orc"), weapon="Axe"))
    fight.settle()
    assert any(f"(rolled {rolled})" in line for line in fight.log())
    weaker = profile_in(fight, "trial", "Orc", attacks=[AXE | {"to_hit": -4}], fighting="d8", wild="d6")
    joined = fight.encounter.log.entry(fight.orc_joined.entry).command
    fight.correct(fight.orc_joined, copy_with(joined, profile=weaker))
    assert levels(fight, "Hero")["hp"] == 20


def test_a_checks_controls_are_in_the_same_places_for_an_enemy_and_a_player(fight):
    places = []
    for name in ("Orc", "Hero"):
        fight.hit(name, 1)
        fight.settle()
        controls = (*fight.turn_bar.findChildren(QLineEdit), *fight.turn_bar.findChildren(QPushButton))
        places.append([each.geometry() for each in controls if each.isVisible()][:3])
        fight.click_button("Skip", fight.turn_bar)
    assert len(places[0]) == 3
    assert places[0] == places[1]


def test_death_saves_are_in_the_inspector_only_at_0_hp(gm):
    add(play_5e(gm), "Tam", {"hp": 10}, side="party")
    gm.select("Tam")
    assert "Failures" not in gm.shown_text(gm.inspector)
    gm.hit("Tam", 10)
    gm.settle()
    assert "Failures" in gm.shown_text(gm.inspector)
