"""No undo or redo changes the party as it is today, unless its step was the last to change the party."""

import shutil
from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.campaign_history import _put_versions
from tests.table import ROOT, Table, grit_profile, integrity_faults_of, query_sql


def hits(table, name="Juno"):
    statblock = table.statblock(name)
    return statblock.state.pools["hits"] if statblock.state else statblock.profile.stats.hits


def set_in_fight(table, hits_left):
    return table.do(SetValues(who=table.who("Juno"), values={"HITS": hits_left}))


def set_in_party(table, hits_left):
    table.campaign.party.execute(SetValues(who=table.key("Juno"), values={"HITS": hits_left}))


def party_of(campaign):
    return campaign.statblocks.read((), and_party=True)


@pytest.fixture
def running(table):
    """Begin a fight, and set Juno to 2 of 8 HITS. The campaign's last edits added her, and then edited the Rat."""
    table.add_statblocks(grit_profile("Rat"))
    table.add_statblocks(grit_profile("Juno", hits=8, side="party"))
    table.edit_statblock("Rat", grit_profile("Rat", hits=3))
    table.begin()
    set_in_fight(table, 2)
    yield table
    assert integrity_faults_of(table.campaign.path) == []


@pytest.fixture
def ended(running):
    carry_over.end_fight(running.encounter)
    return running


def play_another_fight(table, hits_left=None):
    first = table.encounter.id
    table.open_new_encounter("B")
    table.begin()
    if hits_left:
        set_in_fight(table, hits_left)
    carry_over.end_fight(table.encounter)
    table.encounter.switch_to(first)


@pytest.mark.parametrize(
    ("in_party", "in_next_fight", "expected"),
    [([8], None, 8), ([8], 5, 5), ([8], 2, 2), ([8, 2], None, 2), ([], None, 2)],
    ids=["healed", "hurt otherwise", "hurt alike", "set alike", "unharmed since"],
)
def test_undo_and_redo_of_an_old_fight_leave_the_party_as_it_is_today(ended, in_party, in_next_fight, expected):
    for hits_left in in_party:
        set_in_party(ended, hits_left)
    play_another_fight(ended, in_next_fight)
    hits_after_each_step = []
    for method in ("undo", "undo", "undo", "redo", "redo", "redo"):
        getattr(ended.encounter, method)()
        ended.reopen()
        hits_after_each_step.append(hits(ended))
    assert (hits_after_each_step, ended.fight.turn.ended) == ([expected] * 6, True)


@pytest.mark.parametrize(("choose_party_version", "hits_left"), [(True, 8), (False, 2)])
def test_ending_an_old_fight_again_is_a_conflict_though_the_member_is_as_she_came_in(
    ended, choose_party_version, hits_left
):
    ended.campaign.party.execute(FullRestore(targets=(ended.key("Juno"),)))
    ended.encounter.undo()
    ended.add("Ogre")  # so that the End can no longer be redone
    for _ in range(2):
        with pytest.raises(Refusal, match="Juno has changed elsewhere"):
            carry_over.end_fight(ended.encounter)
        carry_over.resolve_conflicts(ended.encounter, [ended.who("Juno")] if choose_party_version else [])
        ended.encounter.undo()
    ended.encounter.redo()
    carry_over.end_fight(ended.encounter)
    assert hits(ended) == hits_left


def test_removing_a_member_from_an_old_fight_leaves_the_party_alone_and_says_so(ended):
    set_in_party(ended, 8)
    ended.encounter.undo()
    notices = []
    ended.campaign.notified.subscribe(notices.append)
    ended.remove("Juno")
    assert (hits(ended), notices) == (
        8,
        ["Juno had changed in the party, so the damage from this fight does not carry over."],
    )


def test_an_old_fight_played_again_from_its_start_ends_as_any_other(ended):
    set_in_party(ended, 8)
    while ended.encounter.undo_label:
        ended.encounter.undo()
    ended.begin()
    set_in_fight(ended, 4)
    carry_over.end_fight(ended.encounter)
    assert hits(ended) == 4


def test_the_campaigns_undo_does_not_undo_a_fights_write_back(ended):
    history = ended.campaign.history
    assert (history.undo().note, hits(ended, "Rat"), hits(ended)) == ("", 10, 2)
    assert history.undo().note == "Juno has changed since, and stays as they are today."
    history.undo()
    assert (ended.bestiary, hits(ended), ended.fight.turn.ended, history.undo_label) == ([], 2, True, None)
    for _ in range(3):
        history.redo()
    ended.encounter.undo()
    assert (hits(ended, "Rat"), hits(ended)) == (3, 8)
    history.undo()
    history.undo()
    assert ended.campaign.statblocks.party == {}


def test_an_end_leaves_what_could_be_redone_in_the_bestiary(running):
    running.campaign.history.undo()
    carry_over.end_fight(running.encounter)
    running.reopen()
    running.campaign.history.redo()
    assert (hits(running, "Rat"), hits(running)) == (3, 2)


def test_a_step_in_the_party_is_not_redone_over_a_later_end(running):
    set_in_party(running, 7)
    running.campaign.history.undo()
    carry_over.end_fight(running.encounter)
    assert (running.campaign.history.redo().note[:16], hits(running)) == ("Juno has changed", 2)
    running.campaign.history.undo()
    running.encounter.undo()
    running.campaign.history.redo()
    assert hits(running) == 7


def test_an_edit_from_before_the_end_is_undone_and_the_damage_stays(running):
    running.edit_statblock("Juno", grit_profile("Juno", hits=8, side="party", notes="Owes money"))
    running.campaign.party.execute(SetPlacement(targets=(running.key("Juno"),), absent=True))
    carry_over.end_fight(running.encounter)
    notes = [running.campaign.history.undo().note for _ in range(2)]
    juno = running.statblock("Juno")
    assert (juno.profile.notes, juno.absent, hits(running), notes) == ("", False, 2, ["", ""])


def test_an_edit_is_not_undone_if_that_would_change_how_much_the_member_has_lost(table):
    table.add_statblocks(grit_profile("Juno", hits=4, side="party"))
    table.edit_statblock("Juno", grit_profile("Juno", hits=8, side="party"))
    table.begin()
    set_in_fight(table, 2)
    carry_over.end_fight(table.encounter)
    expected = table.statblock("Juno")
    assert (bool(table.campaign.history.undo().note), table.statblock("Juno")) == (True, expected)
    table.campaign.history.redo()
    assert table.statblock("Juno") == expected


@pytest.mark.parametrize("maximums", [(8, 12, 4, 8), (4, 8, 4, 8), (8, 9, 10)])
def test_undoing_and_redoing_all_edits_restores_the_member_though_some_no_longer_fit(table, maximums):
    table.add_statblocks(grit_profile("Juno", hits=maximums[0], side="party"))
    for number, maximum in enumerate(maximums[1:]):
        table.edit_statblock("Juno", grit_profile("Juno", hits=maximum, side="party", notes=f"Edit {number}"))
    table.begin()
    set_in_fight(table, 2)
    carry_over.end_fight(table.encounter)
    expected = table.statblock("Juno")
    for method in (table.campaign.history.undo, table.campaign.history.redo):
        for _ in maximums:
            method()
    assert table.statblock("Juno") == expected


def test_an_end_that_was_redone_without_its_write_back_does_not_bring_it_later(ended):
    ended.encounter.undo()
    set_in_party(ended, 7)
    ended.encounter.redo()
    ended.campaign.history.undo()
    ended.encounter.undo()
    ended.encounter.redo()
    assert hits(ended) == 8


def test_undoing_the_end_undoes_its_write_back_and_keeps_a_later_edit(ended):
    ended.edit_statblock("Juno", grit_profile("Juno", hits=8, side="party", notes="Owes money"))
    ended.encounter.undo()
    assert (hits(ended), ended.statblock("Juno").profile.notes) == (8, "Owes money")
    ended.campaign.history.undo()
    ended.encounter.redo()
    assert (hits(ended), ended.statblock("Juno").profile.notes) == (2, "")


def test_a_removal_is_undone_and_redone_without_touching_a_party_that_has_moved_on(running):
    running.remove("Juno")
    set_in_party(running, 8)
    running.encounter.undo()
    assert list(carry_over.find_conflicts(running.encounter)) == [running.who("Juno")]
    running.encounter.redo()
    running.add_from_statblock("Juno")
    set_in_fight(running, 6)
    assert (hits(running), carry_over.find_conflicts(running.encounter)) == (8, {})


def test_a_correction_leaves_alone_a_member_who_has_been_rewritten_with_equal_values(running):
    hit = set_in_fight(running, 3)
    running.remove("Juno")
    set_in_party(running, 8)
    set_in_party(running, 3)
    notices = running.correct(hit, SetValues(who=1, values={"HITS": 5}))
    assert (hits(running), notices[-1]) == (3, "Juno has changed since leaving the fight, and stays so in the party.")


def test_what_a_fight_saved_goes_only_with_the_fights_own_undo(running):
    running.add("Ogre")
    carry_over.store_combatant(running.encounter, running.who("Ogre"), with_state=False)
    running.campaign.history.undo()
    assert (running.bestiary, hits(running, "Rat")) == (["Ogre", "Rat"], 10)
    running.encounter.undo()
    assert running.bestiary == ["Rat"]
    running.encounter.redo()
    running.edit_statblock("Ogre", grit_profile("Ogre", hits=30))
    assert (running.encounter.undo().note[:16], hits(running, "Ogre")) == ("Ogre has changed", 30)


@pytest.mark.parametrize("retire", ["reset_encounter", "delete_encounter"])
def test_a_reset_or_a_delete_and_its_undo_leave_the_party(ended, retire):
    first = ended.encounter.id
    getattr(ended.campaign, retire)(first)
    assert hits(ended) == 2
    ended.campaign.history.undo()
    assert hits(ended) == 2
    ended.campaign.get_encounter(first).undo()
    assert hits(ended) == 8


def test_an_import_left_unfinished_does_not_come_back_with_an_end(running):
    other = to_record(
        running.key("Juno"), Statblock(grit_profile("Juno", hits=50, side="party")), running.campaign.rulesets
    )
    with running.campaign.connection.writing() as db:  # as an import in format 1 wrote each of its batches
        _put_versions(db, running.campaign.history.done, [other])
    carry_over.end_fight(running.encounter)
    running.add_statblocks(grit_profile("Bat"))
    assert (hits(running), running.statblock("Juno").profile.stats.hits) == (2, 8)


@pytest.fixture
def three_weeks(tmp_path):
    """Open a format 1 campaign. The last edit in its history is the write-back from the Dock ambush."""
    path = shutil.copy(ROOT / "tests/storage/campaigns/grit-three-weeks.gritkeeper", tmp_path / "Old.gritkeeper")
    path.chmod(0o644)
    with closing(open_campaign(path)) as campaign:
        yield campaign
    assert integrity_faults_of(path) == []


def test_in_a_format_1_campaign_a_write_back_is_undone_only_with_its_end(three_weeks):
    history, expected = three_weeks.history, party_of(three_weeks)
    states = {key: member.state for key, member in expected.items()}
    assert (history.undo_label, any(states.values())) == ("make 5 combatants whole", True)
    assert query_sql(three_weeks.path, "SELECT label FROM amendment WHERE label LIKE '% from %'") == []
    bestiary = three_weeks.statblocks.read(list(three_weeks.statblocks.bestiary))
    while history.undo_label:
        history.undo()
        assert {key: member.state for key, member in party_of(three_weeks).items() if states[key]} == {
            key: state for key, state in states.items() if state
        }
    while history.redo_label:
        history.redo()
    assert (party_of(three_weeks), three_weeks.statblocks.read(list(bestiary))) == (expected, bestiary)
    dock, chase = three_weeks.get_encounter(1), three_weeks.get_encounter(2)
    assert dock.undo().note.startswith("Another fight has been played since, so ")
    assert party_of(three_weeks) == expected
    dock.redo()
    while chase.undo_label:
        chase.undo()
    dock.undo()
    assert hits(Table(three_weeks)) == 8
    dock.redo()
    assert party_of(three_weeks) == expected


def test_in_a_format_1_campaign_an_old_fight_leaves_the_party_as_it_is_today(three_weeks):
    three_weeks.party.execute(FullRestore(targets=tuple(three_weeks.party.present)))
    expected = party_of(three_weeks)
    for encounter in map(three_weeks.get_encounter, three_weeks.encounter_summaries()):
        while encounter.undo_label:
            encounter.undo()
            assert party_of(three_weeks) == expected
        while encounter.redo_label:
            encounter.redo()
        assert party_of(three_weeks) == expected
    dock = three_weeks.get_encounter(1)
    dock.undo()
    with pytest.raises(Refusal, match="has changed elsewhere"):
        carry_over.end_fight(dock)


def test_in_a_format_1_campaign_a_paused_fight_asks_only_once_the_party_has_moved_on(three_weeks):
    table, chase = Table(three_weeks), three_weeks.encounter
    assert (chase.fight.is_running, carry_over.find_conflicts(chase)) == (True, {})
    original = table.statblock("Juno")
    set_in_fight(table, 1)
    play_another_fight(table, 5)
    three_weeks.statblocks.write("as she came in", {table.key("Juno"): original})
    assert table.who("Juno") in carry_over.find_conflicts(chase).keys() - carry_over.changed_only_by_gm(chase)
