"""Checks, notes and legendary actions in the strip under the table."""

import re

import pytest

from gritkeeper.campaign.games.shipped import shipped_definition
from tests.fifth_edition import add, play_5e, state

LEGENDARY = {"counter": "Legendary actions", "trigger": "other_turn_end"}


@pytest.fixture
def fight(gm):
    play_5e(gm)
    add(gm, "Ogre", {"hp": 60}, 20)
    add(gm, "Mira", {"hp": 200, "con_save": 2}, 15, side="party")
    add(gm, "Tam", {"hp": 10}, 10, side="party")
    gm.begin()
    gm.select("Ogre")
    return gm


def offered(gm):
    return [line.offer.ability for line in gm.turn_bar.offers]


def hit_caster(gm, *amounts):
    gm.apply_condition("Mira", "Concentrating")
    for amount in amounts:
        gm.hit("Mira", amount)


def type_total(gm, total):
    gm.press("O")
    gm.enter(str(total))


def test_three_hits_are_three_saves_also_after_undo_and_restart(fight):
    hit_caster(fight, 4, 30, 4)
    assert offered(fight) == ["Concentration save: DC 10", "Concentration save: DC 15", "Concentration save: DC 10"]
    type_total(fight, 12)
    assert fight.log()[0] == "Mira · concentration save: 12 passes (DC 10)"
    fight.restart()
    assert offered(fight) == ["Concentration save: DC 15", "Concentration save: DC 10"]
    fight.press("Ctrl+Z")
    assert len(offered(fight)) == 3
    type_total(fight, 10)
    type_total(fight, 14)
    assert (fight.conditions("Mira"), offered(fight)) == ([], [])


def test_a_save_out_of_order_answers_its_own_offer(fight):
    hit_caster(fight, 4, 30)
    fight.click_button("1 more")
    type_total(fight, 15)
    fight.restart()
    assert offered(fight) == ["Concentration save: DC 10"]


def test_skipping_one_of_two_equal_saves_leaves_the_other_after_an_undo(fight):
    hit_caster(fight, 4, 4)
    fight.press("Shift+O")
    fight.hit("Ogre", 1)
    fight.press("Ctrl+Z")
    assert offered(fight) == ["Concentration save: DC 10"]


def test_the_log_says_when_the_app_rolled(fight):
    fight.apply_condition("Ogre", "Concentrating")
    fight.hit("Ogre", 3)
    assert fight.log()[0] == "Ogre · Concentration save: DC 10, on 1d20"
    fight.press("O")
    assert any(
        re.fullmatch(r"Ogre · concentration save: (\d+) \w+ \(DC 10\) \(rolled 1d20: \1\)", line)
        for line in fight.log()
    )


def test_text_that_is_no_number_changes_nothing_and_escape_leaves_the_field(fight):
    hit_caster(fight, 4)
    type_total(fight, "x")
    assert "whole number" in fight.notice
    fight.press("Escape", "N")
    assert fight.active == "Mira"


def test_a_forgotten_death_save_comes_back_and_healing_closes_it(fight):
    fight.hit("Mira", 200)
    fight.press("N", "N")
    fight.restart()
    assert offered(fight) == []
    fight.click_button("Not rolled: Mira's Death save")
    type_total(fight, 1)
    assert state(fight, "Mira", "failures") == 2
    assert not fight.turn_bar.isVisible()
    fight.press("N", "N", "Shift+O")
    fight.click_button("Not rolled: Mira's Death save")
    assert offered(fight) == ["Death save: DC 10"]
    fight.act("Mira", "heal", amount=1)
    assert offered(fight) == ["Awake, but still on the ground"]


def test_a_note_is_only_dismissed(fight):
    game = shipped_definition("5e") | {"rules": [{"on": "hit", "remind": "Morale: {dealt}"}]}
    fight.campaign.rulebook.revise("note", games={"5e": game})
    update = fight.hit("Ogre", 7)
    assert update.lines[-1].text_lines() == ["Ogre · Morale: 7"]
    fight.press("O")
    assert (offered(fight), fight.encounter.done) == ([], update.entry)


def test_legendary_actions_are_one_offer_after_the_turns_of_others(fight):
    counters = [{"name": "Legendary actions", "maximum": 3, "resets": "turn"}]
    traits = [{"name": "Sniff", **LEGENDARY}, {"name": "Soar", "cost": 3, **LEGENDARY}]
    add(fight, "Wyrm", {"hp": 99}, 12, counters=counters, traits=traits)
    fight.hit("Mira", 200)
    fight.press("N")
    assert offered(fight) == ["Death save: DC 10", "Legendary actions"]
    type_total(fight, 12)
    fight.press("O", "Return")
    assert fight.log()[0] == "Wyrm · uses Sniff: Legendary actions 3 → 2 of 3"
    assert offered(fight) == []
    for name in ("Wyrm", "Tam"):
        fight.press("N")
        assert (fight.active, offered(fight)) == (name, [])
    fight.apply_condition("Wyrm", "Stunned")
    fight.press("N")
    assert offered(fight) == []


def test_the_end_of_the_fight_ends_its_checks(fight):
    fight.hit("Mira", 200)
    fight.press("N", "N")
    assert fight.turn_bar.isVisible()
    fight.press("Shift+E", "Return")
    assert not fight.turn_bar.isVisible()
