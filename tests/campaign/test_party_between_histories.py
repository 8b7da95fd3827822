"""No undo or redo changes the party as it is today, unless its step was the last to change the party."""

import shutil
from contextlib import closing

import pytest

from gritkeeper.campaign.bestiary.statblocks import filed
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.rows import CampaignEdit
from tests.table import ROOT, Table, faults_of, profile, query


def hits(table, name="Juno"):
    statblock = table.statblock(name)
    return statblock.state.pools["hits"] if statblock.state else statblock.profile.stats.hits


def set_in_fight(table, left):
    return table.do(SetValues(who=table.who("Juno"), values={"HITS": left}))


def set_in_party(table, left):
    table.campaign.party.execute(SetValues(who=table.key("Juno"), values={"HITS": left}))


def party_of(campaign):
    return campaign.statblocks.read((), and_party=True)


@pytest.fixture
def fought(table):
    """Fight A is running, with Juno at 2 of 8. The campaign's last steps added her, and then edited the Rat."""
    table.stock(profile("Rat"))
    table.stock(profile("Juno", hits=8, side="party"))
    table.rewrite("Rat", profile("Rat", hits=3))
    table.begin()
    set_in_fight(table, 2)
    yield table
    assert faults_of(table.campaign.path) == []


@pytest.fixture
def ended(fought):
    carry_over.end(fought.encounter)
    return fought


def play_another(table, left=None):
    first = table.encounter.id
    table.turn_to_new("B")
    table.begin()
    if left:
        set_in_fight(table, left)
    carry_over.end(table.encounter)
    table.encounter.turn_to(first)


@pytest.mark.parametrize(
    ("in_party", "in_b", "today"),
    [([8], None, 8), ([8], 5, 5), ([8], 2, 2), ([8, 2], None, 2), ([], None, 2)],
    ids=["whole", "hurt otherwise", "hurt alike", "set alike", "unharmed since"],
)
def test_undo_and_redo_of_an_old_fight_leave_the_party_as_it_is_today(ended, in_party, in_b, today):
    for left in in_party:
        set_in_party(ended, left)
    play_another(ended, in_b)
    seen = []
    for wind in ["undo"] * 3 + ["redo"] * 3:
        getattr(ended.encounter, wind)()
        ended.reopen()
        seen.append(hits(ended))
    assert (seen, ended.fight.turn.ended) == ([today] * 6, True)


@pytest.mark.parametrize(("keep_the_partys", "left"), [(True, 8), (False, 2)])
def test_ending_an_old_fight_again_asks_though_she_is_as_she_came_in(ended, keep_the_partys, left):
    ended.campaign.party.execute(FullRestore(targets=(ended.key("Juno"),)))
    ended.encounter.undo()
    ended.add("Ogre")  # so that the End can no longer be redone
    for _ in range(2):
        with pytest.raises(Refusal, match="Juno has changed elsewhere"):
            carry_over.end(ended.encounter)
        carry_over.settle(ended.encounter, [ended.who("Juno")] if keep_the_partys else [])
        ended.encounter.undo()
    ended.encounter.redo()
    carry_over.end(ended.encounter)
    assert hits(ended) == left


def test_removing_her_from_an_old_fight_leaves_the_party_and_says_so(ended):
    set_in_party(ended, 8)
    ended.encounter.undo()
    ended.campaign.notified.subscribe((said := []).append)
    ended.remove("Juno")
    assert (hits(ended), said) == (8, ["Juno had changed in the party, and the hurts from here stay behind."])


def test_an_old_fight_played_again_from_its_start_ends_as_any_other(ended):
    set_in_party(ended, 8)
    while ended.encounter.undo_label:
        ended.encounter.undo()
    ended.begin()
    set_in_fight(ended, 4)
    carry_over.end(ended.encounter)
    assert hits(ended) == 4


def test_the_campaigns_undo_passes_the_end_by_and_leaves_its_hurts(ended):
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


def test_an_end_leaves_what_could_be_redone_in_the_bestiary(fought):
    fought.campaign.history.undo()
    carry_over.end(fought.encounter)
    fought.reopen()
    fought.campaign.history.redo()
    assert (hits(fought, "Rat"), hits(fought)) == (3, 2)


def test_a_step_in_the_party_is_not_redone_over_a_later_end(fought):
    set_in_party(fought, 7)
    fought.campaign.history.undo()
    carry_over.end(fought.encounter)
    assert (fought.campaign.history.redo().note[:16], hits(fought)) == ("Juno has changed", 2)
    fought.campaign.history.undo()
    fought.encounter.undo()
    fought.campaign.history.redo()
    assert hits(fought) == 7


def test_an_edit_from_before_the_end_is_undone_and_the_hurts_stay(fought):
    fought.rewrite("Juno", profile("Juno", hits=8, side="party", notes="Owes money"))
    fought.campaign.party.execute(SetPlacement(targets=(fought.key("Juno"),), absent=True))
    carry_over.end(fought.encounter)
    notes = [fought.campaign.history.undo().note for _ in range(2)]
    juno = fought.statblock("Juno")
    assert (juno.profile.notes, juno.absent, hits(fought), notes) == ("", False, 2, ["", ""])


def test_an_edit_is_not_undone_where_that_would_change_what_she_has_lost(table):
    table.stock(profile("Juno", hits=4, side="party"))
    table.rewrite("Juno", profile("Juno", hits=8, side="party"))
    table.begin()
    set_in_fight(table, 2)
    carry_over.end(table.encounter)
    today = table.statblock("Juno")
    assert (bool(table.campaign.history.undo().note), table.statblock("Juno")) == (True, today)
    table.campaign.history.redo()
    assert table.statblock("Juno") == today


@pytest.mark.parametrize("maximums", [(8, 12, 4, 8), (4, 8, 4, 8), (8, 9, 10)])
def test_undoing_and_redoing_all_her_edits_gives_her_back_though_some_no_longer_fit(table, maximums):
    table.stock(profile("Juno", hits=maximums[0], side="party"))
    for number, most in enumerate(maximums[1:]):
        table.rewrite("Juno", profile("Juno", hits=most, side="party", notes=f"Edit {number}"))
    table.begin()
    set_in_fight(table, 2)
    carry_over.end(table.encounter)
    today = table.statblock("Juno")
    for wind in (table.campaign.history.undo, table.campaign.history.redo):
        for _ in maximums:
            wind()
    assert table.statblock("Juno") == today


def test_an_end_that_was_redone_without_its_hurts_does_not_bring_them_later(ended):
    ended.encounter.undo()
    set_in_party(ended, 7)
    ended.encounter.redo()
    ended.campaign.history.undo()
    ended.encounter.undo()
    ended.encounter.redo()
    assert hits(ended) == 8


def test_undoing_the_end_takes_its_hurts_back_and_keeps_a_later_edit(ended):
    ended.rewrite("Juno", profile("Juno", hits=8, side="party", notes="Owes money"))
    ended.encounter.undo()
    assert (hits(ended), ended.statblock("Juno").profile.notes) == (8, "Owes money")
    ended.campaign.history.undo()
    ended.encounter.redo()
    assert (hits(ended), ended.statblock("Juno").profile.notes) == (2, "")


def test_a_removal_is_undone_and_redone_without_touching_a_party_that_has_moved_on(fought):
    fought.remove("Juno")
    set_in_party(fought, 8)
    fought.encounter.undo()
    assert list(carry_over.disputed(fought.encounter)) == [fought.who("Juno")]
    fought.encounter.redo()
    fought.recruit("Juno")
    set_in_fight(fought, 6)
    assert (hits(fought), carry_over.disputed(fought.encounter)) == (8, {})


def test_a_correction_leaves_one_who_has_been_hurt_alike_since(fought):
    hit = set_in_fight(fought, 3)
    fought.remove("Juno")
    set_in_party(fought, 8)
    set_in_party(fought, 3)
    said = fought.correct(hit, SetValues(who=1, values={"HITS": 5}))
    assert (hits(fought), said[-1]) == (3, "Juno has changed since leaving the fight, and stays so in the party.")


def test_what_a_fight_saved_goes_only_with_the_fights_own_undo(fought):
    fought.add("Ogre")
    carry_over.store(fought.encounter, fought.who("Ogre"), as_it_is=False)
    fought.campaign.history.undo()
    assert (fought.bestiary, hits(fought, "Rat")) == (["Ogre", "Rat"], 10)
    fought.encounter.undo()
    assert fought.bestiary == ["Rat"]
    fought.encounter.redo()
    fought.rewrite("Ogre", profile("Ogre", hits=30))
    assert (fought.encounter.undo().note[:16], hits(fought, "Ogre")) == ("Ogre has changed", 30)


@pytest.mark.parametrize("retire", ["reset_encounter", "delete_encounter"])
def test_a_reset_or_a_delete_and_its_undo_leave_the_party(ended, retire):
    first = ended.encounter.id
    getattr(ended.campaign, retire)(first)
    assert hits(ended) == 2
    ended.campaign.history.undo()
    assert hits(ended) == 2
    ended.campaign.look_at(first).undo()
    assert hits(ended) == 8


def test_an_import_left_unfinished_does_not_come_back_with_an_end(fought):
    other = filed(fought.key("Juno"), Statblock(profile("Juno", hits=50, side="party")), fought.campaign.rulesets)
    next(fought.campaign.history.amend_slowly(CampaignEdit("import", [other])))
    carry_over.end(fought.encounter)
    fought.stock(profile("Bat"))
    assert (hits(fought), fought.statblock("Juno").profile.stats.hits) == (2, 8)


@pytest.fixture
def three_weeks(tmp_path):
    """A format 1 campaign. Its last step of history is the hurts that the Dock ambush brought."""
    path = shutil.copy(ROOT / "tests/storage/campaigns/grit-three-weeks.gritkeeper", tmp_path / "Old.gritkeeper")
    path.chmod(0o644)
    with closing(open_campaign(path)) as campaign:
        yield campaign
    assert faults_of(path) == []


def test_in_a_format_1_campaign_the_hurts_go_back_only_with_their_end(three_weeks):
    history, today = three_weeks.history, party_of(three_weeks)
    hurts = {key: each.state for key, each in today.items()}
    assert (history.undo_label, any(hurts.values())) == ("make 5 combatants whole", True)
    assert query(three_weeks.path, "SELECT label FROM amendment WHERE label LIKE '% from %'") == []
    bestiary = three_weeks.statblocks.read(list(three_weeks.statblocks.bestiary))
    while history.undo_label:
        history.undo()
        assert {key: each.state for key, each in party_of(three_weeks).items() if hurts[key]} == {
            key: state for key, state in hurts.items() if state
        }
    while history.redo_label:
        history.redo()
    assert (party_of(three_weeks), three_weeks.statblocks.read(list(bestiary))) == (today, bestiary)
    dock, chase = three_weeks.look_at(1), three_weeks.look_at(2)
    assert dock.undo().note.startswith("Another fight has been played since, so ")
    assert party_of(three_weeks) == today
    dock.redo()
    while chase.undo_label:
        chase.undo()
    dock.undo()
    assert hits(Table(three_weeks)) == 8
    dock.redo()
    assert party_of(three_weeks) == today


def test_in_a_format_1_campaign_an_old_fight_leaves_the_party_as_it_is_today(three_weeks):
    three_weeks.party.execute(FullRestore(targets=tuple(three_weeks.party.present)))
    today = party_of(three_weeks)
    for encounter in map(three_weeks.look_at, three_weeks.outlines()):
        while encounter.undo_label:
            encounter.undo()
            assert party_of(three_weeks) == today
        while encounter.redo_label:
            encounter.redo()
        assert party_of(three_weeks) == today
    (dock := three_weeks.look_at(1)).undo()
    with pytest.raises(Refusal, match="has changed elsewhere"):
        carry_over.end(dock)


def test_in_a_format_1_campaign_a_paused_fight_asks_only_once_the_party_has_moved_on(three_weeks):
    table, chase = Table(three_weeks), three_weeks.encounter
    assert (chase.fight.running, carry_over.disputed(chase)) == (True, {})
    came_in = table.statblock("Juno")
    set_in_fight(table, 1)
    play_another(table, 5)
    three_weeks.statblocks.write("as she came in", {table.key("Juno"): came_in})
    assert table.who("Juno") in carry_over.disputed(chase).keys() - carry_over.in_progress(chase)
