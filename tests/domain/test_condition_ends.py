"""How conditions end, and who has no turn."""

import pytest

from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets import built_in_rulesets
from tests.table import told

RESTS = {
    "armor-points": ({"hp": 9}, {"hours": 1}),
    "armor-thresholds": ({"light": 1, "heavy": 2}, {"amount": 1}),
    "stress-wounds": ({"vitality": 2}, {"stress": 1}),
}


def change_kind(table, game, called, **changed):
    catalogues = table.campaign.rules.conditions
    kinds = [copy_with(kind, **changed) if kind.name == called else kind for kind in catalogues[game]]
    table.campaign.rulebook.revise("change", conditions=catalogues | {game: kinds})


@pytest.mark.parametrize("game", RESTS)
def test_a_rest_ends_what_ends_with_rest_and_nothing_else(table, game):
    stats, inputs = RESTS[game]
    table.enter(game, "Ana", side="party", **stats)
    for name in ("Poisoned", "Prone", "Sickened"):
        table.afflict("Ana", name)
    assert "Ana · Poisoned ends" in told(table.act("Ana", "rest", **inputs))
    assert table.conditions("Ana") == ["Prone"]
    table.encounter.undo()
    assert table.conditions("Ana") == ["Poisoned", "Prone", "Sickened"]


@pytest.mark.parametrize("game", built_in_rulesets())
def test_each_way_to_end_that_a_catalogue_names_can_be_taken(table, game):
    has_rest = "rest" in built_in_rulesets()[game].actions
    for kind in table.campaign.rulesets[game].catalogue:
        if (game, kind.name) != ("stress-wounds", "Withered"):  # the game itself counts its rests
            assert ("rest" in kind.ends, bool(kind.ends)) == (kind.ends_on_rest, bool(kind.remedy)), kind.name
            assert has_rest or not kind.ends_on_rest
        if game != "stress-wounds":
            assert not any(word in kind.ends for word in ("Medicine", "Action", "Maneuver", "third rest"))


def test_a_remedy_ends_every_stack_and_is_named_in_the_log(table):
    table.enter("typed-damage", "Ana", hp=40)
    for _ in range(2):
        table.afflict("Ana", "Burning", amount=2)
    assert (
        told(table.do(ClearCondition(who=table.who("Ana"), name="Burning", remedy="Put out")))
        == "Ana · Put out: Burning ends"
    )
    assert table.conditions("Ana") == []


def test_a_renamed_condition_keeps_its_rule_and_is_what_the_game_inflicts(table):
    change_kind(table, "stress-wounds", "Prone", name="Floored", rule="Prone")
    table.enter("stress-wounds", "Ana", side="party", vitality=3)
    table.hit("Ana", 2, action="defend", approach="tank", tn=2, successes=0)
    assert table.conditions("Ana") == ["Floored"]
    assert table.target("Ana").find_condition("Prone").name == "Floored"


def test_the_dead_of_the_party_are_skipped_but_the_fallen_keep_their_turns(table):
    table.enter("armor-points", "Ana", "Bo", "Cy", side="party", hp=5)
    table.begin()
    for name in ("Bo", "Cy"):
        table.hit(name, 9)
        table.act(name, "wound")
    table.act("Bo", "death_save", fate="dead")
    assert table.next_turns(2) == ["Cy", "Ana"]
    assert "Bo · is dead: the turn passes" in [line.headline for line in table.encounter.log.lines()]


def test_an_unconscious_enemy_is_skipped_and_not_standing_until_it_is_healed(table):
    table.enter("typed-damage", "Ana", side="party", hp=100)
    table.enter("typed-damage", "Ogre", hp=100)
    table.begin()
    table.hit("Ana", 96)
    table.hit("Ogre", 96)
    assert (table.next_turns(2), table.encounter.is_standing(table.who("Ogre"))) == (["Ana", "Ana"], False)
    table.act("Ogre", "heal", amount=10)
    assert (table.next_turns(), table.encounter.is_standing(table.who("Ogre"))) == (["Ogre"], True)


def test_an_attack_that_names_no_amount_never_brings_a_tick_of_nothing(table):
    table.add("Hound")
    table.enter("typed-damage", "Ana", hp=40)
    strike = table.strike("Ana", 1, by="Hound")
    table.do(copy_with(strike, targets=(copy_with(strike.targets[0], inflicts="Burning"),)))
    assert [each.caption for each in table.target("Ana").conditions] == ["Burning 1"]
