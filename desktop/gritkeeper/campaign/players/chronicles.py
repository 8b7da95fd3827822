"""Reads an encounter's log into a chronicle. The players' one follows the fight only as they saw it."""

from collections.abc import Generator, Iterator

from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.journal.nights import LogPart
from gritkeeper.campaign.log.entries import EarliestRecords, LogEntry
from gritkeeper.campaign.players.visible_fight import VisibleFightTracker
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.recap.chronicle import Chronicle
from gritkeeper.domain.recap.recorder import Recorder
from gritkeeper.domain.recap.viewpoints import GmViewpoint, PlayersViewpoint
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.domain.views.summary import AttackerTally
from gritkeeper.storage.errors import DamagedFileError

_REWIND_SHARE = 0.15  # of the time; the rest is spent going forward again


def read_chronicle(
    encounter: Encounter, disclosure: Disclosure | None, part: LogPart
) -> Generator[float, None, Chronicle]:
    """Yield the fraction that is done after each entry. With no disclosure, the chronicle is the GM's."""
    name = "" if disclosure else encounter.fight.info.name
    if encounter.fight.is_prepared:
        return Chronicle(name)
    try:
        with raise_if_damaged(encounter.campaign.path):
            start = yield from _rewind(encounter)
            if disclosure:
                return (yield from _as_players_saw_it(encounter, start, disclosure, part))
            return (yield from _as_it_was(encounter, start, part))
    except DamagedFileError:
        return Chronicle(name, is_damaged=True)


def _rewind(encounter: Encounter) -> Generator[float, None, Fight]:
    """Return the fight as it was before its first entry."""
    earliest = EarliestRecords(encounter.log)
    for outline in encounter.log.outlines(1):
        earliest.add(outline.changes)
        yield _REWIND_SHARE * outline.number / encounter.done
    return encounter.with_records(encounter.stored, earliest.records())


def _progress(encounter: Encounter, number: int) -> float:
    return _REWIND_SHARE + (1 - _REWIND_SHARE) * number / encounter.done


def _entries(encounter: Encounter, part: LogPart, recorder: Recorder) -> Iterator[tuple[int, LogEntry]]:
    """Yield the entries up to the part's end, and tell the recorder when its start is reached."""
    is_before_start = part.start > 0
    for number, entry in encounter.log.each_entry(1):
        if is_before_start and number >= part.start:
            is_before_start = False
            recorder.resume()
        if part.stop is not None and number >= part.stop:
            return
        yield number, entry


def _as_players_saw_it(
    encounter: Encounter, start: Fight, disclosure: Disclosure, part: LogPart
) -> Generator[float, None, Chronicle]:
    tracker = VisibleFightTracker(encounter, start)
    recorder = Recorder(PlayersViewpoint(tracker.fight, encounter.rulesets, disclosure))
    for number, entry in _entries(encounter, part, recorder):
        lines = tracker.advance(entry)
        recorder.observe(tracker.fight, lines)
        yield _progress(encounter, number)
    return recorder.finish(is_paused=part.stop is not None)


def _as_it_was(encounter: Encounter, fight: Fight, part: LogPart) -> Generator[float, None, Chronicle]:
    recorder, tally = Recorder(GmViewpoint(fight, encounter.rulesets)), AttackerTally(encounter.rulesets_in_play())
    for number, entry in _entries(encounter, part, recorder):
        fight = encounter.with_records(fight, [change.new_record for change in entry.changes])
        recorder.observe(fight, entry.lines)
        if number >= part.start:
            tally.add(entry.lines)
        yield _progress(encounter, number)
    chronicle, table = recorder.finish(is_paused=part.stop is not None), tally.table()
    chronicle.name, chronicle.attackers = encounter.fight.info.name, tuple(table) if len(table) > 1 else ()
    return chronicle
