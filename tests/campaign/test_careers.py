"""A statblock's record across fights."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from gritkeeper.campaign.careers import career as career_module
from gritkeeper.campaign.files.open import read_campaign
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore, RunAction, SetValues
from gritkeeper.domain.views.summary import attacker_summary
from gritkeeper.scenario.demo import demo_campaign
from tests.games.ships import add_ship, ship
from tests.table import grit_profile, run_sql

ERODING = {"defence": "AF", "outcome": "solid"}


def read(campaign, key):
    reading = campaign.careers.read(key)
    try:
        while True:
            assert 0 <= next(reading) <= 1
    except StopIteration as finished:
        return finished.value


def career(table, name):
    return read(table.campaign, table.key(name))


def steps(table, name, gauge="DR"):
    everything = (step for each in career(table, name).appearances for step in (*each.part.steps, *each.steps_after))
    return [(step.cause, step.before, step.after) for step in everything if step.gauge == gauge]


@pytest.fixture
def dock(table):
    table.add_statblocks(grit_profile("Ana", side="party", dr=3, hits=40), grit_profile("Bo", side="party", hits=4))
    table.add_statblocks(grit_profile("Rat", hits=5, grit=2))
    table.open_new_encounter("Dock")
    table.add_from_statblock("Rat", count=2)
    table.begin()
    return table


def test_the_figures_of_a_fight(dock):
    dock.hit("Rat 1", 9, by="Ana")
    dock.hit("Rat 1", 1, by="Bo")
    dock.hit("Bo", 4, by="Rat 2")
    dock.do(RunAction(action="heal", targets=(dock.who("Bo"),), inputs={"amount": 9}, by=dock.who("Ana")))
    dock.hit("Bo", 5, by="Ana")
    dock.do(SetValues(who=dock.who("Bo"), values={"HITS": 3}))
    dock.remove("Rat 1")
    ana, bo, rat = (career(dock, name).total for name in ("Ana", "Bo", "Rat"))
    assert (ana.dealt, ana.breakthroughs, ana.foes_down, ana.healing_given) == (14, 1, 1, 4)
    assert (bo.taken, bo.healed, bo.times_down, bo.foes_down) == (9, 4, 2, 0)
    assert (rat.dealt, rat.foes_down, rat.times_down) == (4, 1, 1)
    assert career(dock, "Rat").appearances[0].part.count == 2
    hit = ana.biggest_hit
    assert (hit.damage, hit.target) == (9, "Rat 1")
    assert dock.encounter.log.entry(hit.entry).lines[hit.line].summary == "9"


def test_it_follows_undo_corrections_resets_and_deletes(dock):
    wrong = dock.hit("Rat 1", 9, by="Ana")
    dock.hit("Rat 2", 1, by="Ana")
    assert career(dock, "Ana").total.dealt == 10
    dock.correct(wrong, dock.damage_command("Rat 1", 3, by="Bo"))
    assert [career(dock, name).total.dealt for name in ("Ana", "Bo")] == [1, 3]
    assert career(dock, "Ana").total.foes_down == 0
    dock.encounter.undo()
    assert career(dock, "Ana").total.foes_down == 1
    for remove in (dock.campaign.reset_encounter, dock.campaign.delete_encounter):
        id_ = career(dock, "Ana").appearances[0].encounter
        remove(id_)
        assert not career(dock, "Ana").appearances
        dock.campaign.history.undo()
        assert career(dock, "Ana").total.dealt == 10


def test_the_chart_has_the_repairs_between_fights(dock):
    ana = dock.key("Ana")
    dock.hit("Ana", 10, by="Rat 1", **ERODING)
    dock.hit("Ana", 10, by="Rat 2", **ERODING)
    prepared = dock.campaign.new_encounter("Chapel")
    other = dock.campaign.get_encounter(prepared)
    other.execute(SetValues(who=other.fight.lineup[1], values={"HITS": 3}))
    carry_over.end_fight(dock.encounter)
    dock.campaign.party.execute(RunAction(action="repair", targets=(ana,), inputs={"amount": 1}))
    dock.encounter.switch_to(prepared)
    dock.begin()
    dock.hit("Ana", 10, **ERODING)
    carry_over.end_fight(dock.encounter)
    dock.campaign.party.execute(FullRestore(targets=(ana,)))
    played = [("Hit by Rat 1", 3, 2), ("Hit by Rat 2", 2, 1), ("Repair and heal", 1, 2), ("Environment", 2, 1)]
    assert steps(dock, "Ana") == [*played, ("Restored fully", 1, 3)]
    dock.campaign.history.undo()
    assert steps(dock, "Ana") == played
    dock.campaign.delete_encounter(prepared)
    assert steps(dock, "Ana") == [*played[:3], ("Cause not recorded", 2, 1)]


def test_the_chart_has_the_repair_that_replaced_an_undone_one(dock):
    dock.hit("Ana", 10, **ERODING)
    dock.hit("Ana", 10, **ERODING)
    carry_over.end_fight(dock.encounter)
    for amount in (1, 2):
        dock.campaign.party.execute(RunAction(action="repair", targets=(dock.key("Ana"),), inputs={"amount": amount}))
        assert steps(dock, "Ana")[2:] == [("Repair and heal", 1, 1 + amount)]
        dock.campaign.history.undo()


def test_a_fight_that_began_before_the_last_one_ended_shows_no_repair(dock):
    first = dock.encounter.id
    dock.hit("Ana", 10, **ERODING)
    dock.open_new_encounter()
    dock.begin()
    carry_over.end_fight(dock.campaign.get_encounter(first))
    assert steps(dock, "Ana") == [("Environment", 3, 2), ("Fights overlap", 2, 3)]


def test_only_those_who_took_part_have_the_fight(dock):
    dock.open_new_encounter()
    dock.add_from_statblock("Rat", arrives=5)
    dock.add("Bat")
    dock.remove("Bo")
    assert len(career(dock, "Ana").appearances) == 1
    dock.begin()
    dock.remove("Ana")
    assert [len(career(dock, name).appearances) for name in ("Ana", "Bo", "Rat")] == [2, 1, 1]


def test_a_fight_counts_if_it_has_hits_and_was_never_begun(table):
    table.add_statblocks(grit_profile("Ana", side="party", dr=3, hits=2))
    table.open_new_encounter()
    table.hit("Ana", 10, **ERODING)
    assert steps(table, "Ana") == [("Environment", 3, 2)]
    assert career(table, "Ana").total.times_down == 1


def test_those_whom_end_saves_keep_the_fight_that_they_came_from(dock):
    dock.add("Snag", hits=9)
    dock.add("Guest", side="party")
    dock.hit("Snag", 2, by="Guest")
    carry_over.end_fight(dock.encounter, [dock.who("Snag"), dock.who("Guest")])
    assert (career(dock, "Snag").total.taken, career(dock, "Guest").total.dealt) == (2, 2)


def test_an_unchanged_fight_is_read_once(dock, monkeypatch):
    dock.open_new_encounter()
    dock.begin()
    career(dock, "Ana")
    read_ids, reader = [], career_module.FightReader
    monkeypatch.setattr(career_module, "FightReader", lambda owner, id_: read_ids.append(id_) or reader(owner, id_))
    career(dock, "Rat")
    dock.hit("Ana", 1)
    assert career(dock, "Ana").total.taken == 1
    assert read_ids == [dock.encounter.id]


def test_a_damaged_fight_is_left_out_and_counted(dock):
    dock.hit("Ana", 10, **ERODING)
    damaged = dock.encounter.id
    dock.open_new_encounter()
    dock.begin()
    dock.campaign.close()
    run_sql(dock.campaign.path, f"UPDATE entry SET changes = '7' WHERE encounter = {damaged} AND number = 2")
    dock.reopen()
    found = career(dock, "Ana")
    assert (len(found.appearances), found.unreadable) == (1, 1)


def test_a_defined_game(table):
    table.campaign.games.save(ship())
    add_ship(table, "Raider", hull=20, plating=3)
    carry_over.store_combatant(table.encounter, table.who("Raider"), with_state=False)
    table.begin()
    table.hit("Raider", 9)
    table.act("Raider", "heal", amount=2)
    table.hit("Raider", 90)
    total = career(table, "Raider").total
    assert (total.taken, total.healed, total.times_down) == (99, 2, 1)


def check_against_summaries(campaign):
    """Check each member's damage against the fights' summaries, and that each line of their chart is unbroken."""
    dealt_in_all = 0
    for key in campaign.statblocks.party:
        values = {}
        for appearance in read(campaign, key).appearances:
            encounter = campaign.get_encounter(appearance.encounter)
            _, *rows = attacker_summary(encounter.log.lines(), encounter.rulesets_in_play())
            dealt = sum(int(row[2]) for row in rows if row[0] == campaign.statblocks.party[key].name)
            assert appearance.part.figures.dealt == dealt
            dealt_in_all += dealt
            for id_, gauge in appearance.part.start.items():
                assert values.setdefault(id_, gauge.value) == gauge.value
            for step in (*appearance.part.steps, *appearance.steps_after):
                assert values[step.gauge] == step.before
                values[step.gauge] = step.after
    assert dealt_in_all
    assert not campaign.damaged_records.messages


def test_the_demo_of_every_game_agrees_with_its_summary():
    with closing(demo_campaign()) as campaign:
        check_against_summaries(campaign)


def test_a_format_1_campaign_agrees_with_its_summaries(tmp_path):
    path = shutil.copy(Path(__file__).parent.parent / "storage" / "formats" / "1.gritkeeper", tmp_path)
    with closing(read_campaign(Path(path))) as campaign:
        check_against_summaries(campaign)
