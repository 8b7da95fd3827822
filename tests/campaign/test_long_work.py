"""Edits of thousands of statblocks, which are saved in a thread while the window shows their progress."""

from contextlib import nullcontext

import pytest

from gritkeeper.campaign.bestiary.search import Search
from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.values import CampaignEdit
from tests.table import grit_profile


def many_rats(table, count=2500):
    rat, first = to_record(0, Statblock(grit_profile("Rat")), table.campaign.rulesets), table.campaign.history.last_key
    records = [rat.with_key(first + 1 + index) for index in range(count)]
    names = (f"Rat {index * 7 % count}" for index in range(count))
    named = [each._replace(summary=each.summary._replace(name=name)) for each, name in zip(records, names, strict=True)]
    return CampaignEdit("import", named)


def show_progress_to(table, listener):
    table.campaign.long_work.show = lambda text: nullcontext(listener)


def listed(table):
    return [summary.name for summary in Search(table.campaign.statblocks.index, table.campaign.rulesets).find("")]


def test_the_bestiary_is_in_order_after_a_long_edit_its_undo_its_redo_and_a_short_edit(table):
    table.add_statblocks(grit_profile("Wolf"), grit_profile("Bat"))
    history, fractions, rats = table.campaign.history, [], [f"Rat {number}" for number in range(2500)]
    show_progress_to(table, fractions.append)
    history.apply_edit(many_rats(table))
    assert listed(table) == ["Bat", *rats, "Wolf"]
    assert (fractions == sorted(fractions), fractions[-1]) == (True, 1)
    history.undo()
    assert listed(table) == table.bestiary == ["Bat", "Wolf"]
    history.redo()
    table.campaign.statblocks.write("rename", {table.key("Wolf"): Statblock(grit_profile("Cat"))})
    assert listed(table) == ["Bat", "Cat", *rats]
    table.reopen()
    assert listed(table) == ["Bat", "Cat", *rats]


def test_a_cancelled_or_failed_long_edit_changes_nothing_and_keeps_the_steps_to_redo(table):
    table.add_statblocks(grit_profile("Cat"))
    history, edit = table.campaign.history, many_rats(table, 20_000)
    history.undo()
    answers = iter([False])  # so that the writing has begun
    show_progress_to(table, lambda fraction: next(answers, True))
    with pytest.raises(Cancelled):
        history.apply_edit(edit)
    assert (history.redo_label, table.bestiary) == ("stock", [])
    show_progress_to(table, lambda fraction: False)
    sqlite = table.campaign.connection._sqlite
    sqlite.execute(f"PRAGMA max_page_count = {sqlite.execute('PRAGMA page_count').fetchone()[0] + 200}")
    with pytest.raises(StorageError, match="full"):
        history.apply_edit(edit)
    table.reopen()
    table.campaign.history.redo()
    assert table.bestiary == ["Cat"]


def test_a_cancel_that_comes_after_the_commit_does_not_lose_the_edit(table):
    show_progress_to(table, lambda fraction: fraction > 0.6)
    table.campaign.history.apply_edit(many_rats(table))
    assert (table.campaign.history.undo_label, len(table.bestiary)) == ("import", 2500)


def test_meanwhile_a_timer_reads_the_old_campaign_and_cannot_change_it(table):
    table.add_statblocks(grit_profile("Cat"))
    campaign, counts = table.campaign, set()

    def timer(fraction):
        counts.add(campaign.file.history.count_statblocks(campaign.history.done))
        for step in (campaign.history.undo, lambda: table.add_statblocks(grit_profile("Dog")), lambda: table.add("Ox")):
            with pytest.raises(Refusal, match="busy"):
                step()

    show_progress_to(table, timer)
    campaign.history.apply_edit(many_rats(table))
    assert (counts, len(table.bestiary)) == ({1}, 2501)
