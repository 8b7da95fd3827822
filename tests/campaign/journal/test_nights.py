import shutil
import time
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

import pytest

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.journal.dates import how_long_ago, parse_date
from gritkeeper.campaign.journal.fights import describe_fight
from gritkeeper.campaign.recaps import fight_recap
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.domain.commands.placement import SetPlacement, Withdraw
from gritkeeper.domain.values import Refusal
from gritkeeper.scenario.demo import demo_campaign
from tests.game_nights import Calendar
from tests.table import integrity_faults_of, run_sql

FORMAT_1 = Path(__file__).parents[2] / "storage" / "formats" / "1.gritkeeper"


@pytest.fixture
def calendar(table, monkeypatch):
    return Calendar(table, monkeypatch)


@pytest.fixture
def journal(table):
    return table.campaign.journal


def test_a_night_runs_past_midnight_and_past_dawn_while_play_goes_on(calendar):
    for name, when in {"A": "03-06 20:00", "B": "03-07 04:30", "C": "03-07 06:45", "D": "03-07 19:00"}.items():
        calendar.play(name, when)
    assert calendar.nights() == [("03-07", "D"), ("03-06", "A", "B", "C")]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
def test_the_day_is_local_and_stays_when_the_time_zone_changes(table, calendar, monkeypatch):
    try:
        with monkeypatch.context() as zone:
            zone.setenv("TZ", "NZST-12")
            time.tzset()
            calendar.play("A", "03-06 10:00")
    finally:
        time.tzset()
    table.reopen()
    assert calendar.nights() == [("03-06", "A")]


def test_preparing_is_not_playing(table, calendar):
    calendar.go_to("03-02 20:00")
    calendar.prepare("A")
    table.hit("Rat", 1)
    assert calendar.nights() == []
    calendar.go_to("03-06 20:00")
    table.begin()
    assert calendar.nights() == [("03-06", "A")]


def test_mending_an_old_fight_does_not_move_it(table, calendar):
    calendar.play("A", "03-06 20:00", ends=False)
    hit = table.hit("Rat", 4)
    carry_over.end_fight(table.encounter)
    calendar.go_to("03-20 20:00")
    table.encounter.undo()
    table.encounter.undo()
    for _ in range(3):
        hit = table.hit("Rat", 2)
    table.correct(hit, table.damage_command("Rat", 9))
    carry_over.end_fight(table.encounter)
    table.do(RenameFight(name="B"))
    assert calendar.nights() == [("03-06", "B")]


def test_a_resumed_fight_is_in_both_nights_but_only_once_it_is_played(table, calendar, journal):
    id_ = calendar.play("A", "03-06 20:00", ends=False)
    calendar.go_to("03-10 12:00")
    table.encounter.undo()
    table.hit("Rat", 4)
    table.add("Bat")
    assert calendar.nights() == [("03-06", "A")]
    calendar.go_to("03-13 20:00")
    table.next_turns(3)
    assert calendar.nights() == [("03-13", "A"), ("03-06", "A")]
    assert journal.date_of(id_) == date(2026, 3, 13)
    assert [describe_fight(table.campaign, journal, night, id_)[1:] for night in journal.nights()] == [
        ("Running", "round 2", "Continued from 6 Mar · Rat and Bat"),
        ("Paused", "round 1", "Continued on 13 Mar · Rat"),
    ]
    for _ in range(3):
        table.encounter.undo()
    assert calendar.nights() == [("03-06", "A")]
    carry_over.end_fight(table.encounter)
    assert calendar.nights() == [("03-06", "A")]


def test_a_fight_that_was_ended_by_mistake_and_played_on_can_be_resumed(table, calendar):
    calendar.play("A", "03-06 20:00")
    table.encounter.undo()
    table.hit("Rat", 1)
    calendar.go_to("03-13 20:00")
    table.hit("Rat", 1)
    assert calendar.nights() == [("03-13", "A"), ("03-06", "A")]


def test_a_rehearsal_that_is_undone_leaves_no_date(table, calendar):
    calendar.play("A", "03-02 20:00", ends=False)
    table.encounter.undo()
    table.encounter.undo()
    assert calendar.nights() == []
    calendar.go_to("03-06 20:00")
    table.encounter.redo()
    assert calendar.nights() == [("03-02", "A")]
    table.encounter.undo()
    table.begin()
    assert calendar.nights() == [("03-06", "A")]


@pytest.mark.parametrize(("leaving", "outcome"), [("Rat", "Won"), ("Hero", "Lost"), ("Wolf 1", "Ended")])
def test_a_fight_says_how_it_went_and_who_was_met(table, calendar, journal, leaving, outcome):
    id_ = calendar.play("A", "03-06 20:00", ends=False)
    table.add("Wolf 1", "Wolf 2", "Late")
    table.set_placement("Late", arrives=9)
    names = ("Rat", "Wolf 1", "Wolf 2") if leaving == "Rat" else (leaving,)
    table.do(Withdraw(targets=tuple(map(table.who, names)), how="fled"))
    carry_over.end_fight(table.encounter)
    line = describe_fight(table.campaign, journal, journal.night_of(id_), id_)
    assert line == ("A", outcome, "1 round", "Rat and Wolf × 2")


@pytest.mark.parametrize(
    ("fallen", "turned", "outcome", "told"),
    [(["Ana"], [], "Lost", "Ana was down"), ([], ["Rat"], "Won", "The party won")],
)
def test_the_journal_and_the_recap_agree_on_how_it_went(table, journal, fallen, turned, outcome, told):
    table.add("Ana", side="party")
    table.add("Mule", side="ally")
    table.add("Rat")
    table.begin()
    for name in fallen:
        table.hit(name, 10)
    for name in turned:
        table.do(SetPlacement(targets=(table.who(name),), side="ally"))
    carry_over.end_fight(table.encounter)
    id_ = table.encounter.id
    assert told in str(fight_recap(table.campaign, id_, for_players=False))
    assert describe_fight(table.campaign, journal, journal.night_of(id_), id_).state == outcome


def test_every_change_is_one_step_that_can_be_undone_and_redone(table, calendar, journal):
    calendar.play("A", "03-06 20:00")
    second = calendar.play("B", "03-06 22:00")
    calendar.play("C", "03-13 20:00")
    later, earlier = (night.id for night in journal.nights())
    states = [journal.nights()]
    for change in (
        lambda: journal.rename(earlier, "Docks"),
        lambda: journal.rename(later, "Chapel"),
        lambda: journal.write_notes(earlier, "One"),
        lambda: journal.write_notes(later, "Two"),
        lambda: journal.merge(later, with_earlier=True),
        lambda: journal.split(earlier, second),
        lambda: journal.set_date(earlier, date(2026, 4, 1)),
    ):
        change()
        states.append(journal.nights())
    assert calendar.nights() == [("04-01", "A"), ("03-06", "B", "C")]
    assert (states[-1][0].name, states[-1][0].notes) == ("Docks", "One\n\nChapel\nTwo")
    for state in reversed(states[:-1]):
        table.campaign.history.undo()
        assert journal.nights() == state
    for _ in states[1:]:
        table.campaign.history.redo()
    table.reopen()
    assert table.campaign.journal.nights() == states[-1]


def test_splitting_merged_nights_gives_back_their_dates(calendar, journal):
    calendar.play("A", "03-06 20:00")
    second = calendar.play("B", "03-13 20:00")
    merged = journal.merge(journal.nights()[-1].id, with_earlier=False)
    calendar.play("C", "03-13 21:00")
    assert calendar.nights() == [("03-06", "A", "B", "C")]
    journal.split(merged, second)
    assert calendar.nights() == [("03-13", "B", "C"), ("03-06", "A")]


def test_later_fights_join_the_second_half_of_a_split_night(calendar, journal):
    calendar.play("A", "03-06 14:00")
    second = calendar.play("B", "03-06 20:00")
    journal.split(journal.tonight().id, second)
    calendar.play("C", "03-06 21:00")
    assert calendar.nights() == [("03-06", "B", "C"), ("03-06", "A")]


def test_a_night_that_is_given_the_date_of_another_does_not_take_its_fights(calendar, journal):
    first = calendar.play("A", "03-06 20:00")
    calendar.play("B", "03-13 20:00")
    journal.set_date(journal.night_of(first).id, date(2026, 3, 13))
    assert calendar.nights() == [("03-13", "B"), ("03-13", "A")]


def test_fights_join_the_notes_that_were_written_ahead_for_their_day(calendar, journal):
    calendar.go_to("03-02 20:00")
    id_ = journal.tonight().id
    journal.write_notes(id_, "Bring dice")
    journal.set_date(id_, date(2026, 3, 6))
    calendar.play("A", "03-02 21:00")
    calendar.play("B", "03-06 21:00")
    assert calendar.nights() == [("03-06", "B"), ("03-02", "A")]
    assert [night.notes for night in journal.nights()] == ["Bring dice", ""]


def test_notes_outlast_their_fights_and_are_in_a_copy(table, calendar, journal, tmp_path):
    ids = [calendar.play(name, "03-06 20:00") for name in "AB"]
    journal.write_notes(journal.tonight().id, "Kept")
    table.campaign.delete_encounter(ids[0])
    table.campaign.reset_encounter(ids[1])
    assert (calendar.nights(), journal.date_of(ids[0])) == ([("03-06",)], None)
    table.campaign.history.undo()
    table.campaign.history.undo()
    table.campaign.save_copy(tmp_path / "copy")
    with closing(open_campaign(tmp_path / "copy")) as copy:
        assert [(night.notes, night.encounters) for night in copy.journal.nights()] == [("Kept", tuple(ids))]


def test_what_cannot_be_done_is_refused_and_changes_nothing(calendar, journal):
    first = calendar.play("A", "03-06 20:00")
    calendar.play("B", "03-13 20:00")
    for night in journal.nights():
        journal.write_notes(night.id, "x" * 15_000)
    before = later, earlier = journal.nights()
    with pytest.raises(Refusal, match="no later night"):
        journal.merge(later.id, with_earlier=False)
    with pytest.raises(Refusal, match="20,000"):
        journal.merge(later.id, with_earlier=True)
    with pytest.raises(Refusal, match="not the night's first"):
        journal.split(earlier.id, first)
    assert journal.nights() == before


def test_damaged_rows_are_flagged_and_the_rest_is_listed(table, calendar, journal):
    calendar.play("A", "03-06 20:00")
    second = calendar.play("B", "03-13 20:00", ends=False)
    journal.rename(journal.nights()[-1].id, "Docks")
    path = table.campaign.path
    table.campaign.close()
    damage = "day = 'x', last_entry = 'x', last_played = 'x'"
    run_sql(path, f"UPDATE journal_record SET data = '{{'; UPDATE sitting SET {damage} WHERE encounter = {second}")
    table.campaign = open_campaign(path)
    assert calendar.nights() == [("03-06", "A")]
    assert len(table.campaign.damaged_records.messages) == 2
    assert integrity_faults_of(path) == table.campaign.damaged_records.messages
    table.hit("Rat", 1)
    assert calendar.nights() == [("03-13", "B"), ("03-06", "A")]


def test_a_format_1_campaign_gets_nights_from_its_dates_and_keeps_them(tmp_path):
    path = Path(shutil.copyfile(FORMAT_1, tmp_path / "old.gritkeeper"))
    friday = int(datetime(2026, 3, 6, 23).timestamp())
    run_sql(path, f"UPDATE encounter SET played = {friday} + CASE WHEN id < 3 THEN 7200 * (id - 1) ELSE 604800 END")
    with closing(open_campaign(path, backups_in=tmp_path)) as campaign:
        begun = [id_ for id_, summary in campaign.encounter_summaries().items() if not summary.turn.is_prepared]
        encounter = campaign.get_encounter(1)
        encounter.execute(RenameFight(name="Renamed"))
        nights = [(night.date.day, night.encounters) for night in campaign.journal.nights()]
        assert nights == [(13, tuple(begun[2:])), (6, (1, 2))]
        while not (encounter := campaign.get_encounter(begun[-1])).fight.is_prepared:
            assert campaign.journal.date_of(encounter.id) == date(2026, 3, 13)
            encounter.undo()
        assert campaign.journal.date_of(encounter.id) is None


def test_the_demo_has_three_nights_and_nothing_to_undo():
    with closing(demo_campaign()) as demo:
        assert [(len(night.encounters), bool(night.notes)) for night in demo.journal.nights()] == [
            (1, True),
            (2, True),
            (2, True),
        ]
        assert demo.journal.tonight().encounters == (demo.encounter.id,)
        assert demo.history.undo_label is None


@pytest.mark.parametrize(
    "text", ["2026-12-30", "30 Dec", "December 30th", "Wed 30 December 2026", "dec 30, 2026", "2026/12/30"]
)
def test_a_date_may_be_written_in_many_ways(text):
    assert parse_date(text, date(2027, 1, 3)) == date(2026, 12, 30)


@pytest.mark.parametrize("text", ["", "soon", "4/12", "4/12/2026", "31 Feb", "1 Jan 0", "²", "9" * 99, "2026-13-01"])
def test_an_unclear_date_is_refused(text):
    with pytest.raises(Refusal):
        parse_date(text, date(2027, 1, 3))


def test_how_long_ago():
    words = [how_long_ago(date(2026, 3, day), date(2026, 3, 22)) for day in (1, 15, 21, 22, 25)]
    assert words == ["3 weeks ago", "a week ago", "yesterday", "today", "in 3 days"]
