import json
from contextlib import closing
from random import Random

import pytest

from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.campaign.files.open import open_campaign, save_as
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.values import copy_with
from gritkeeper.storage import long_values
from gritkeeper.storage.errors import DamagedFileError
from gritkeeper.storage.long_values import LongValues, NewLongValues
from gritkeeper.storage.migrations.json_walk import rewrite
from tests.storage.growth import NOTES, SMALL_CHANGES, adding_conditions, bytes_added
from tests.table import Table, grit_profile, integrity_faults_of, query_sql, run_sql


def state_of(table):
    return table.fight, table.campaign.rules, table.campaign.statblocks.read((), and_party=True)


def test_conditions_on_one_combatant_grow_the_file_in_proportion():
    table, add = adding_conditions()
    with closing(table.campaign):
        first = bytes_added(table.campaign, add, 100)
        second = bytes_added(table.campaign, lambda number: add(100 + number), 100)
    assert first < 120_000
    assert second < 1.2 * first


@pytest.mark.parametrize("name", SMALL_CHANGES)
def test_a_small_change_to_a_long_record_stores_little_and_is_undone_and_redone(name, tmp_path):
    table, change = SMALL_CHANGES[name]()
    with closing(table.campaign) as campaign:
        bytes_added(campaign, change, 6)  # the first versions are stored whole
        states = []

        def step(number):
            states.append(state_of(table))
            change(6 + number)

        done = campaign.encounter.done
        assert bytes_added(campaign, step, 15) / 15 < 2500
        states.append(state_of(table))
        is_of_the_fight = campaign.encounter.done > done
        save_as(tmp_path / "saved", campaign)
    with closing(open_campaign(tmp_path / "saved")) as campaign:
        table, history = Table(campaign), campaign.encounter if is_of_the_fight else campaign.history
        for move, expected in ((history.undo, reversed(states[:-1])), (history.redo, states[1:])):
            for state in expected:
                move()
                assert state_of(table) == state
        assert find_damage(campaign.file) == []


def test_random_versions_come_back_whatever_is_cached_abandoned_or_repeated(table, monkeypatch):
    monkeypatch.setattr(long_values, "_MAX_CHAIN_COST", 12)
    monkeypatch.setattr(long_values, "_CACHE_CHARACTERS", 3000)
    random, file = Random(20), table.campaign.file
    versions, saved = [list(range(200))], {}
    for _ in range(60):
        values, references = NewLongValues(file.long_values), {}
        for _ in range(random.randint(1, 6)):
            items = list(random.choice([versions[-1], random.choice(versions)]))
            values.refer_to(json.dumps(items))
            items.insert(random.randrange(200), random.choice([items.pop(random.randrange(200)), True, 1, 1.0, "竜"]))
            versions.append(items)
            references[values.refer_to(json.dumps(items))] = json.dumps(items)
        if random.random() < 0.8:
            with file.connection.writing() as db:
                values.save(db)
            saved |= references
    for reader in (file.long_values, LongValues(file.connection.fetch_plain)):
        assert {reference: reader.expand(reference) for reference in saved} == saved
    bases = dict(query_sql(table.campaign.path, "SELECT hash, base FROM long_value"))

    def depth(hash_):
        return 0 if bases[hash_] is None else 1 + depth(bases[hash_])

    assert 3 < max(map(depth, bases)) <= 12


def test_text_that_looks_like_a_reference_stays_text(table):
    table.add("Sage", notes=NOTES)
    [(hash_,)] = query_sql(table.campaign.path, "SELECT hash FROM long_value")
    table.add("Mimic", notes=f'{{"@":"{hash_}"}}')
    fight = table.fight
    table.encounter.undo()
    table.encounter.redo()
    assert table.fight == fight


def rename(table, name):
    return table.do(EditCombatant(who=1, profile=table.fight.profiles[1].with_name(name)))


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE long_value SET data = replace(data, 'Room 7 ', 'Room 8 ') WHERE base IS NULL",
        "UPDATE long_value SET data = '[{}]' WHERE base IS NOT NULL",
        "UPDATE long_value SET base = hash",
        "DELETE FROM long_value WHERE base IS NULL",
    ],
)
def test_a_damaged_long_value_is_reported_and_play_goes_on(table, damage):
    table.add("Sage", notes=NOTES)
    rename(table, "Seer")
    run_sql(table.campaign.path, damage)
    table.reopen()
    assert any(fault.startswith("Entry 2 of the log") for fault in integrity_faults_of(table.campaign.path))
    with pytest.raises(DamagedFileError):
        table.encounter.undo()
    rename(table, "Oracle")
    table.reopen()
    table.encounter.undo()
    assert (table.names, table.fight.profiles[1].notes) == (["Seer"], NOTES)


def test_a_damaged_long_value_is_replaced_even_after_a_preview_that_was_never_saved(table):
    table.add("Sage", notes=NOTES)
    [(text,)] = query_sql(table.campaign.path, "SELECT data FROM long_value")
    run_sql(table.campaign.path, "UPDATE long_value SET data = 'damaged'")
    table.reopen()
    NewLongValues(table.campaign.file.long_values).refer_to(text)
    rename(table, "Seer")
    table.reopen()
    table.encounter.undo()
    assert table.names == ["Sage"]


def test_the_latest_statblock_and_rules_stay_whole_for_other_programs(table):
    table.add_statblocks(grit_profile("Sage", notes=NOTES))
    for number in range(1, 5):
        table.edit_statblock("Sage", grit_profile("Sage", hits=number, notes=NOTES))
        table.set_house_rules("typed-damage", cap=number)
    for name, path in (("statblock", "$.stats.hits"), ("rules_revision", '$.house."typed-damage".cap')):
        found = query_sql(table.campaign.path, f"SELECT json_extract(data, '{path}') FROM {name} ORDER BY id")
        assert found == [(None,)] * 4 + [(4,)]


def test_a_migration_reaches_values_behind_references_and_deltas(table):
    table.add_statblocks(grit_profile("Sage", notes=NOTES))
    for hits in (11, 12):
        table.edit_statblock("Sage", grit_profile("Sage", hits=hits, notes=NOTES))
    table.add("Seer", notes=NOTES)
    edit = EditCombatant(who=1, profile=grit_profile("Oracle", notes=NOTES))
    table.correct(table.do(edit), copy_with(edit, profile=edit.profile.with_name("Witch")))
    assert query_sql(table.campaign.path, "SELECT 1 FROM entry WHERE base IS NOT NULL")
    with table.campaign.connection.writing() as db:
        rewrite(db, "profile", lambda profile: profile.update(notes="Moved"), containing="Room 7")
    table.reopen()
    assert [entry.command.profile.notes for entry in table.encounter.log.entries(1).values()] == ["Moved"] * 2
    table.encounter.undo()
    table.campaign.history.undo()
    assert (table.fight.profiles[1].name, table.fight.profiles[1].notes) == ("Oracle", "Moved")
    assert (table.statblock("Sage").profile.notes, integrity_faults_of(table.campaign.path)) == ("Moved", [])
