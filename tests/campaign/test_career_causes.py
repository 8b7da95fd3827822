"""The causes of the steps in a career's chart, and their totals."""

import pytest

from gritkeeper.campaign.careers.causes import lost_and_regained
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.roster import EditCombatant
from tests.campaign.test_careers import ERODING, career, steps
from tests.table import grit_profile


def ana(dr):
    return grit_profile("Ana", side="party", dr=dr, hits=40)


@pytest.fixture
def dock(table):
    table.add_statblocks(ana(4))
    table.open_new_encounter("Dock")
    table.add("Rat")
    table.begin()
    return table


def repair(table):
    table.campaign.party.execute(RunAction(action="repair", targets=(table.key("Ana"),), inputs={"amount": 1}))


def test_an_edit_that_the_end_drops_is_named_and_not_counted(dock):
    dock.hit("Ana", 10, by="Rat", **ERODING)
    dock.do(EditCombatant(who=dock.who("Ana"), profile=ana(6)))
    carry_over.end_fight(dock.encounter)
    repair(dock)
    assert steps(dock, "Ana") == [
        *(("Hit by Rat", 4, 3), ("Stats edited", 3, 5)),
        *(("Fight ends, edit not kept", 5, 3), ("Repair and heal", 3, 4)),
    ]
    found = career(dock, "Ana")
    [fight] = found.appearances
    assert lost_and_regained([*fight.part.steps, *fight.steps_after], [found.gauges["DR"]]) == (1, 1)


def test_an_edit_that_is_kept_and_then_reversed_in_the_party(dock):
    dock.do(EditCombatant(who=dock.who("Ana"), profile=ana(6)))
    carry_over.end_fight(dock.encounter, [dock.who("Ana")])
    dock.campaign.party.execute(EditCombatant(who=dock.key("Ana"), profile=ana(4)))
    assert steps(dock, "Ana") == [("Stats edited", 4, 6), ("Stats edited", 6, 4)]


def test_what_the_gm_does_in_a_fight_is_named(dock):
    who = dock.who("Ana")
    dock.do(SetValues(who=who, values={"DR": 1}))
    dock.do(RunAction(action="repair", targets=(who,), inputs={"amount": 1}, by=dock.who("Rat")))
    dock.do(FullRestore(targets=(who,)))
    assert steps(dock, "Ana") == [("Set by hand", 4, 1), ("Repair and heal by Rat", 1, 2), ("Restored fully", 2, 4)]


def test_a_repair_that_an_upgrade_files_before_its_fight_is_found(dock, monkeypatch):
    carry_over.end_fight(dock.encounter)
    dock.open_new_encounter()
    dock.begin()
    dock.hit("Ana", 10, **ERODING)
    carry_over.end_fight(dock.encounter)
    repair(dock)
    changes = dock.campaign.file.statblock_changes
    edits, spans = changes.edits_and_fights(dock.key("Ana"))
    spans[dock.encounter.id] = spans[dock.encounter.id]._replace(joined=edits[-1].id)
    monkeypatch.setattr(type(changes), "edits_and_fights", lambda self, key: (edits, spans))
    assert steps(dock, "Ana") == [("Environment", 4, 3), ("Repair and heal", 3, 4)]


def test_an_edit_that_also_renames_is_an_edit_in_both_charts(dock):
    who = dock.who("Ana")
    dock.do(EditCombatant(who=who, profile=ana(6).with_name("Anna")))
    assert [step.cause for step in dock.encounter.erosion.of(who)] == ["edited"]
    assert steps(dock, "Ana") == [("Stats edited", 4, 6)]
