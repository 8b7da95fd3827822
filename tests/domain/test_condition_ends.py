"""How conditions end, and whose turns are skipped."""

import pytest

from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets import built_in_rulesets
from tests.table import log_text

STATS_AND_REST_INPUTS = {
    "armor-points": ({"hp": 9}, {"hours": 1}),
    "armor-thresholds": ({"light": 1, "heavy": 2}, {"amount": 1}),
    "stress-wounds": ({"vitality": 2}, {"stress": 1}),
}


def edit_condition_kind(table, ruleset, old_name, **changed):
    catalogues = table.campaign.rules.conditions
    kinds = [copy_with(kind, **changed) if kind.name == old_name else kind for kind in catalogues[ruleset]]
    table.campaign.rulebook.revise("change", conditions=catalogues | {ruleset: kinds})


@pytest.mark.parametrize("ruleset", STATS_AND_REST_INPUTS)
def test_a_rest_ends_only_the_conditions_that_are_set_to_end_on_a_rest(table, ruleset):
    stats, inputs = STATS_AND_REST_INPUTS[ruleset]
    table.add_in_game(ruleset, "Ana", side="party", **stats)
    for name in ("Poisoned", "Prone", "Sickened"):
        table.apply_condition("Ana", name)
    assert "Ana · Poisoned ends" in log_text(table.act("Ana", "rest", **inputs))
    assert table.conditions("Ana") == ["Prone"]
    table.encounter.undo()
    assert table.conditions("Ana") == ["Poisoned", "Prone", "Sickened"]


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_way_to_end_a_condition_that_a_catalogue_names_exists_in_the_app(table, ruleset):
    has_rest = "rest" in built_in_rulesets()[ruleset].actions
    for kind in table.campaign.rulesets[ruleset].catalogue:
        if (ruleset, kind.name) != ("stress-wounds", "Withered"):  # the game itself counts its rests
            assert ("rest" in kind.ends, bool(kind.ends)) == (kind.ends_on_rest, bool(kind.remedy)), kind.name
            assert has_rest or not kind.ends_on_rest
        if ruleset != "stress-wounds":
            assert not any(word in kind.ends for word in ("Medicine", "Action", "Maneuver", "third rest"))


def test_a_remedy_ends_every_stack_and_is_named_in_the_log(table):
    table.add_in_game("typed-damage", "Ana", hp=40)
    for _ in range(2):
        table.apply_condition("Ana", "Burning", amount=2)
    update = table.do(ClearCondition(who=table.who("Ana"), name="Burning", remedy="Put out"))
    assert log_text(update) == "Ana · Put out: Burning ends"
    assert table.conditions("Ana") == []


def test_a_renamed_condition_keeps_its_rule_and_is_what_the_game_inflicts(table):
    edit_condition_kind(table, "stress-wounds", "Prone", name="Floored", rule="Prone")
    table.add_in_game("stress-wounds", "Ana", side="party", vitality=3)
    table.hit("Ana", 2, action="defend", approach="tank", tn=2, successes=0)
    assert table.conditions("Ana") == ["Floored"]
    assert table.target("Ana").find_condition("Prone").name == "Floored"


def test_a_dead_party_member_is_skipped_but_a_downed_one_keeps_its_turn(table):
    table.add_in_game("armor-points", "Ana", "Bo", "Cy", side="party", hp=5)
    table.begin()
    for name in ("Bo", "Cy"):
        table.hit(name, 9)
        table.act(name, "wound")
    table.act("Bo", "death_save", fate="dead")
    assert table.next_turns(2) == ["Cy", "Ana"]
    assert "Bo · is dead: the turn passes" in [line.headline for line in table.encounter.log.lines()]


def test_an_unconscious_enemy_is_skipped_and_not_standing_until_it_is_healed(table):
    table.add_in_game("typed-damage", "Ana", side="party", hp=100)
    table.add_in_game("typed-damage", "Ogre", hp=100)
    table.begin()
    table.hit("Ana", 96)
    table.hit("Ogre", 96)
    assert (table.next_turns(2), table.encounter.is_standing(table.who("Ogre"))) == (["Ana", "Ana"], False)
    table.act("Ogre", "heal", amount=10)
    assert (table.next_turns(), table.encounter.is_standing(table.who("Ogre"))) == (["Ogre"], True)


def test_an_attack_that_inflicts_a_ticking_condition_with_no_amount_gives_it_1(table):
    table.add("Hound")
    table.add_in_game("typed-damage", "Ana", hp=40)
    command = table.damage_command("Ana", 1, by="Hound")
    table.do(copy_with(command, targets=(copy_with(command.targets[0], inflicts="Burning"),)))
    assert [condition.caption for condition in table.target("Ana").conditions] == ["Burning 1"]
