"""Clocks of an encounter and of the whole campaign, across encounters, undo and restarts."""

import pytest

from gritkeeper.campaign.clocks import add_clock, current_clocks, edit_clock, move_clock, remove_clock
from gritkeeper.domain.fight.clocks import MAX_CLOCKS
from gritkeeper.domain.values import Refusal
from tests.table import integrity_faults_of, run_sql


def add(table, name, size=6, **fields):
    command = add_clock(table.encounter, name, size, **fields)
    table.do(command)
    return command.clock.id


def move(table, id_, steps=1):
    return table.do(move_clock(table.encounter, id_, steps))


def shown(table):
    return {clock.name: clock.filled for clock in current_clocks(table.encounter)}


def test_a_campaigns_clock_is_in_every_encounter_and_each_undoes_its_own_change(table):
    first, war = table.encounter.id, add(table, "War", of_campaign=True)
    add(table, "Alarm")
    move(table, war)
    table.open_new_encounter()
    second = table.encounter.id
    assert shown(table) == {"War": 1}
    move(table, war, 2)
    table.encounter.switch_to(first)
    table.reopen()
    assert shown(table) == {"Alarm": 0, "War": 3}
    table.encounter.switch_to(second)
    table.encounter.undo()
    assert shown(table) == {"War": 1}
    table.encounter.redo()
    table.encounter.switch_to(first)
    move(table, war)
    assert shown(table)["War"] == 4
    assert not integrity_faults_of(table.campaign.path)


def test_a_campaigns_clock_outlasts_its_encounter_and_is_removed_everywhere(table):
    first, war = table.encounter.id, add(table, "War", of_campaign=True, filled=2)
    table.open_new_encounter()
    table.campaign.delete_encounter(first)
    table.do(edit_clock(table.encounter, war, name="Siege"))
    table.open_new_encounter()
    table.reopen()
    assert shown(table) == {"Siege": 2}
    table.do(remove_clock(table.encounter, war))
    assert shown(table) == {}
    with pytest.raises(Refusal, match="no longer there"):
        move(table, war)
    table.encounter.undo()
    assert shown(table) == {"Siege": 2}


def test_a_redo_brings_a_clock_back_beside_one_that_was_added_elsewhere(table):
    first = table.encounter.id
    add(table, "War", of_campaign=True)
    table.encounter.undo()
    table.open_new_encounter()
    add(table, "Plague", of_campaign=True)
    table.encounter.switch_to(first)
    table.encounter.redo()
    assert shown(table) == {"War": 0, "Plague": 0}


@pytest.mark.parametrize("how", ["copy", "reset"])
def test_a_copy_has_its_own_clocks_as_prepared_and_the_campaigns_as_they_are(table, how):
    table.add("Ogre")
    add(table, "Reactor", filled=1, each_round=True)
    war = add(table, "War", of_campaign=True)
    table.begin()
    table.next_turns(2)
    move(table, war)
    assert shown(table) == {"Reactor": 3, "War": 1}
    campaign, id_ = table.campaign, table.encounter.id
    table.encounter.switch_to(
        campaign.reset_encounter(id_) if how == "reset" else campaign.duplicate_encounter(id_, "B")
    )
    assert shown(table) == {"Reactor": 1, "War": 1}


def test_a_hit_does_not_read_the_clocks_again(table):
    table.add("Ogre")
    add(table, "War", of_campaign=True)
    records = table.campaign.file.clock_records()
    table.hit("Ogre", 3)
    assert table.campaign.file.clock_records() is records


@pytest.mark.parametrize("data", ['{"clocks": [{"id": 1}]}', "not JSON"])
def test_a_damaged_record_is_flagged_and_skipped(table, data):
    first = table.encounter.id
    add(table, "War", of_campaign=True)
    table.open_new_encounter()
    add(table, "Plague", of_campaign=True)
    table.campaign.close()
    run_sql(table.campaign.path, f"UPDATE record SET data = '{data}' WHERE kind = 'clocks' AND encounter = {first}")
    table.reopen()
    assert shown(table) == {"Plague": 0}
    assert table.campaign.damaged_records.messages[0].startswith(f"A clock in encounter {first} is damaged")


def test_the_limit_counts_the_campaigns_clocks(table):
    add(table, "War", of_campaign=True)
    table.open_new_encounter()
    for number in range(MAX_CLOCKS - 1):
        add(table, f"Clock {number}")
    with pytest.raises(Refusal, match="20 clocks at most"):
        add(table, "One more")
