"""Checks a campaign file for damage, with SQLite's checks and then our own. Nothing here writes."""

import sys
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from gritkeeper.campaign.bestiary.statblocks import load_statblock, portrait_hash
from gritkeeper.campaign.corruption import CorruptRecord, DamagedRecords
from gritkeeper.campaign.log.entries import Log, LogEntry
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly, load_rules_tolerantly
from gritkeeper.domain.fight.records import with_records
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import DamagedFileError
from gritkeeper.storage.sqlite_backup import Progress, ignore_progress

_PAGE_SIZE = 200


class _EntryLink(NamedTuple):
    number: int
    parent: int
    is_summary: bool  # it sums up a correction


def find_damage(file: CampaignFile, progress: Progress = ignore_progress) -> list[str]:
    """Return a sentence for each thing that is wrong with the file."""
    if errors := file.connection.integrity_errors(lambda: progress(0)):
        return [f"SQLite finds that {error}." for error in errors]
    damaged = DamagedRecords()
    try:
        for fraction in _check_records(file, damaged):
            progress(fraction)
    except DamagedFileError as error:
        return [*damaged.messages, str(error)]
    bad_text = ["Some of its text is damaged."] if file.connection.has_read_bad_text else []
    return damaged.messages + bad_text


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise CorruptRecord(message)


def _check_records(file: CampaignFile, damaged: DamagedRecords) -> Iterator[float]:
    """Read everything, and flag what is damaged. Yield the fraction that is done now and then."""
    meta, history = file.meta(), file.history
    for revision in history.rules_revisions():
        _, rulesets = load_rules_tolerantly(history.rules(revision), damaged, history.rules_with_game)
        list(rulesets.values())  # making a ruleset checks its house rules or its definition
    edits = [history.edit(number) for number in range(max(0, meta.done) + 1)]  # raises if one is missing
    _, rulesets = load_rules_tolerantly(history.rules(edits[-1].rules_revision), damaged, history.rules_with_game)
    with damaged.flag_errors("The list of what the campaign holds"):
        keys = [summary.key for in_party in (True, False) for summary in history.summaries(meta.done, in_party)]
        _require(len(set(keys)) == len(keys), "a statblock is in it twice")
        _require(max(keys, default=0) <= meta.last_key, "a statblock's key was never given out")
        _require(bool(file.fight_records(meta.done)), "it has no encounter")
    for hash_ in history.portrait_hashes():
        with damaged.flag_errors("A portrait"):
            _require(portrait_hash(history.portrait(hash_) or b"") == hash_, "it is not the picture that was stored")
        yield 0.05
    _check_journal(file, meta.done, damaged)
    last_id = 0
    while versions := history.statblock_versions(last_id, _PAGE_SIZE):
        for row, data in versions:
            last_id = row.id
            with damaged.flag_errors(f"The statblock of {row.name}"):
                profile = load_statblock(data, rulesets).profile
                listed_as = row.name, row.ruleset, row.in_party
                _require((profile.name, profile.ruleset, profile.side.is_party) == listed_as, "it is listed as another")
        yield 0.1
    encounters = file.done_by_encounter()
    for count, (id_, done) in enumerate(encounters.items()):
        with damaged.flag_errors(f"Encounter {id_}"):
            for _step in _check_encounter(file, damaged, rulesets, id_, done):
                yield 0.2 + 0.8 * count / len(encounters)


def _check_journal(file: CampaignFile, done: int, damaged: DamagedRecords) -> None:
    from gritkeeper.campaign.journal.records import RECORD_MODELS  # late, to save start-up time

    for model in RECORD_MODELS:
        for data in file.journal.versions(model.kind):
            with damaged.flag_errors(model.subject):
                model.model_validate(data)
    for sitting in file.journal.sittings(done):
        with damaged.flag_errors(f"The date of encounter {sitting.encounter}"):
            date.fromisoformat(sitting.day)


def _check_encounter(
    file: CampaignFile, damaged: DamagedRecords, rulesets: RulesetRegistry, id_: int, done: int
) -> Iterator[None]:
    """Check that every entry can be read, and that the log leads, change by change, to the present records."""
    fight, damaged_combatants = load_fight_tolerantly(file.records(id_), rulesets, damaged)
    links: list[_EntryLink] = []
    for row in file.entries.by_number(id_, ("parent", *LogEntry._fields), range(1, sys.maxsize)):
        links.append(_EntryLink(row.number, row.parent, is_summary=not row.command))
        with damaged.flag_errors(f"Entry {row.number} of the log of {fight.info.name}"):
            LogEntry.from_row(row, rulesets)
        if len(links) % _PAGE_SIZE == 1:
            yield
    if damaged_combatants:  # the log could only report the same damage again
        return
    with damaged.flag_errors(f"The log of {fight.info.name}"):
        _require([link.number for link in links] == list(range(1, len(links) + 1)), "an entry is missing")
        step_ends = [0]
        # The entries of one undo step share a parent. Only a correction has several, and its summary comes last.
        for parent, (*replayed, last) in groupby(links, key=lambda link: link.parent):
            _require(parent == step_ends[-1] and (last.is_summary or not replayed), "an entry is out of its place")
            step_ends.append(last.number)
        _require(done in step_ends, "an entry is missing")
        log = Log(file, damaged, rulesets, id_, done)
        places = {row.place for row in file.entries.in_log(id_, done, (), range(1, done + 1))}
        _require(len(places) == log.count(-sys.maxsize), "an entry is out of its place")
        for count, changes in enumerate(log.changes_backwards(), 1):
            is_consistent = with_records(fight, [change.new_record for change in changes], rulesets) == fight
            _require(is_consistent, "it does not lead to the fight as it is")
            fight = with_records(fight, [change.old_record for change in changes], rulesets)
            if count % _PAGE_SIZE == 0:
                yield
