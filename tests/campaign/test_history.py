"""Undo and redo, in an encounter and in the campaign's own history."""

import pytest

from gritkeeper.domain.commands.damage import RunAction, SetValues
from gritkeeper.domain.values import Refusal


def erosion(table, name):
    return [(step.round, step.cause, step.before, step.after) for step in table.encounter.erosion.of(table.who(name))]


def test_undo_restores_an_overkill_and_takes_its_erosion_out_of_the_history(table):
    table.add("Warden", hits=6, grit=0, dr=3)
    table.hit("Warden", 30)
    assert (table.pools("Warden").hits, erosion(table, "Warden")) == (0, [(0, "Environment", 3, 2)])
    table.encounter.undo()
    assert (table.pools("Warden").hits, erosion(table, "Warden")) == (6, [])


def test_each_step_of_erosion_names_its_round_and_cause(table):
    table.add("Orla", side="party")
    table.add("Queen", hits=40, grit=0, dr=6)
    table.begin()
    table.hit("Queen", 1, by="Orla")
    table.apply_condition("Queen", "Burning")
    table.next_turns(2)
    table.do(RunAction(action="repair", targets=(table.who("Queen"),), inputs={"amount": 1}))
    table.do(SetValues(who=table.who("Queen"), values={"DR": 2}))
    table.reopen()
    assert erosion(table, "Queen") == [
        (1, "Orla", 6, 5),
        (1, "Burning", 5, 4),
        (2, "repair and heal", 4, 5),
        (2, "set by hand", 5, 2),
    ]


def test_undo_and_redo_are_named_and_survive_a_restart(table):
    table.add("Warden", grit=0)
    table.hit("Warden", "3 fire")
    table.hit("Warden", "1d6")
    rolled = table.pools("Warden")
    table.encounter.undo()
    table.reopen()
    assert table.encounter.undo_label == "3 fire to Warden"
    table.encounter.redo()
    assert table.pools("Warden") == rolled


def test_a_new_step_drops_what_could_be_redone(table):
    table.add("Warden", grit=0)
    table.hit("Warden", 1)
    table.hit("Warden", 2)
    table.encounter.undo()
    table.encounter.undo()
    table.hit("Warden", 5)
    table.reopen()
    with pytest.raises(Refusal, match="Nothing to redo"):
        table.encounter.redo()


def test_each_encounter_keeps_its_own_history_and_the_last_one_reopens(table):
    table.add("Warden", grit=0)
    table.hit("Warden", 4)
    first = table.encounter.id
    table.encounter.switch_to(table.campaign.new_encounter("Ambush"))
    table.add("Goblin")
    table.reopen()
    assert (table.fight.info.name, table.encounter.undo_label) == ("Ambush", "add Goblin")
    table.encounter.switch_to(first)
    table.encounter.undo()
    assert (table.names, table.pools("Warden").hits) == (["Warden"], 10)


def test_the_rules_have_their_own_history_which_survives_a_restart(table):
    table.add("Warden")
    for dice in ("2d6", "3d6"):
        table.campaign.rulebook.revise(f"roll {dice}", initiative=dice)
    table.campaign.history.undo()
    table.reopen()
    history = table.campaign.history
    assert (history.rules.initiative, history.undo_label, history.redo_label) == ("2d6", "roll 2d6", "roll 3d6")
    assert table.encounter.undo_label == "add Warden"
    history.undo()
    table.campaign.rulebook.revise("roll 1d8", initiative="1d8")
    assert history.redo_label is None
    history.undo()
    with pytest.raises(Refusal, match="Nothing to undo"):
        history.undo()
    history.redo()
    assert history.rules.initiative == "1d8"


def test_a_changed_rule_applies_from_then_on_and_leaves_the_log_as_it_was(table):
    table.add_in_game("typed-damage", "Knight", hp=100, deflection=90)
    first = table.hit("Knight", 20).lines
    table.set_house_rules("typed-damage", cap=50)
    table.encounter.undo()
    table.encounter.redo()
    table.hit("Knight", 20)
    assert table.pools("Knight").hp == 100 - 5 - 10
    assert table.encounter.log.page(2, 1) == [(2, first)]
