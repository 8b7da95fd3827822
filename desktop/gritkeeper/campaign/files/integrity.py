"""Whether a campaign file is sound: SQLite's checks, then ours. Nothing here writes."""

from collections.abc import Iterator
from itertools import groupby

from gritkeeper.campaign.bestiary.statblocks import hash_of, vetted
from gritkeeper.campaign.corruption import CorruptRecord, DamagedRecords
from gritkeeper.campaign.log.entries import Entry, Log
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly, load_rules_tolerantly
from gritkeeper.domain.fight.records import restored
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import Damaged
from gritkeeper.storage.sqlite_backup import Progress

_PAGE = 200


def faults(file: CampaignFile, progress: Progress = lambda share: None) -> list[str]:
    if found := file.connection.faults(lambda: progress(0)):
        return [f"SQLite finds that {fault}." for fault in found]
    flaws = DamagedRecords()
    try:
        for share in _shares(file, flaws):
            progress(share)
    except Damaged as error:
        return [*flaws.found, str(error)]
    return flaws.found + ["Some of its text is damaged."] * file.connection.has_met_bad_text


def _shares(file: CampaignFile, flaws: DamagedRecords) -> Iterator[float]:
    cover, rows = file.cover(), file.amendments
    for revision in rows.revisions():
        rulesets = load_rules_tolerantly(rows.rules(revision), flaws)[1]
        _read = list(rulesets.values())
    for done in range(max(0, cover.done) + 1):
        last = rows.around(done)[0]
    rulesets, portraits = load_rules_tolerantly(rows.rules(last.rules_revision), flaws)[1], rows.portraits()
    with flaws.noting("The list of what the campaign holds"):
        keys = [card.key for in_party in (True, False) for card in rows.cards(cover.done, in_party)]
        _must(len(set(keys)) == len(keys), "a statblock is in it twice")
        _must(max(keys, default=0) <= cover.last_key, "a statblock's key was never given out")
        _must(bool(file.outlines(cover.done)), "it has no encounter")
    for hash_ in portraits:
        with flaws.noting("A portrait"):
            _must(hash_of(rows.portrait(hash_) or b"") == hash_, "it is not the picture that was stored")
        yield 0.05
    after = 0
    while versions := rows.versions(after, _PAGE):
        after = versions[-1][0]
        for _id, listed, data in versions:
            with flaws.noting(f"The statblock of {listed[0]}"):
                profile = vetted(data, rulesets).profile
                _must((profile.name, profile.ruleset, profile.side.is_party) == listed, "it is listed as another")
        yield 0.1
    encounters = file.encounters()
    for count, (id_, done) in enumerate(encounters.items()):
        with flaws.noting(f"Encounter {id_}"):
            for _ in _encounter(file, flaws, rulesets, id_, done):
                yield 0.2 + 0.8 * count / len(encounters)


def _must(holds: bool, otherwise: str) -> None:
    if not holds:
        raise CorruptRecord(otherwise)


def _encounter(
    file: CampaignFile, flaws: DamagedRecords, rulesets: RulesetRegistry, id_: int, done: int
) -> Iterator[None]:
    """Every entry must be readable, and the log must lead, change by change, to the records as they are."""
    fight, aside = load_fight_tolerantly(file.records(id_), rulesets, flaws)
    links = [(0, 0, True)]  # each entry's number, what it follows, and whether it sums up a correction
    while rows := file.entries.after(id_, links[-1][0], _PAGE):
        for row in rows:
            links.append((row.number, row.follows, not row.command))
            with flaws.noting(f"Entry {row.number} of the log of {fight.info.name}"):
                Entry.of_row(row)
        yield
    if aside:  # its log could only say so again
        return
    with flaws.noting(f"The log of {fight.info.name}"):
        _must([number for number, *_ in links] == list(range(len(links))), "an entry is missing")
        ends = [0]
        for follows, step in groupby(links[1:], key=lambda link: link[1]):
            *replayed, (number, _, sums_up) = step
            _must(follows == ends[-1] and (sums_up or not replayed), "an entry is out of its place")
            ends.append(number)
        _must(done in ends, "an entry is missing")
        for count, changed in enumerate(Log(file, flaws, id_, done).changes_backwards(), 1):
            is_so = restored(fight, [change.new for change in changed], rulesets) == fight
            _must(is_so, "it does not lead to the fight as it is")
            fight = restored(fight, [change.old for change in changed], rulesets)
            if not count % _PAGE:
                yield
