"""Whether a campaign file is sound: SQLite's checks, then ours. Nothing here writes."""

from collections.abc import Iterator
from itertools import pairwise

from gritkeeper.campaign.log import Entry, Log
from gritkeeper.campaign.salvage import sound_fight, sound_games
from gritkeeper.campaign.statblocks import hash_of, vetted
from gritkeeper.campaign.validating import Flaws, Unsound
from gritkeeper.domain.records import restored
from gritkeeper.domain.rules import Games
from gritkeeper.rulesets import RULESETS
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.connection import Progress
from gritkeeper.storage.errors import Damaged

_PAGE = 200


def faults(file: CampaignFile, progress: Progress = lambda share: None) -> list[str]:
    if found := file.connection.faults(lambda: progress(0)):
        return [f"SQLite finds that {fault}." for fault in found]
    flaws = Flaws()
    try:
        for share in _shares(file, flaws):
            progress(share)
    except Damaged as error:
        return [*flaws.found, str(error)]
    return flaws.found


def _shares(file: CampaignFile, flaws: Flaws) -> Iterator[float]:
    cover, rows = file.cover(), file.amendments
    for revision in rows.revisions():
        games = sound_games(rows.rules(revision), flaws)[1]
        _read = [games[id_] for id_ in RULESETS]
    for done in range(cover.done + 1):
        last = rows.around(done)[0]
    games, portraits = sound_games(rows.rules(last.rules_revision), flaws)[1], rows.portraits()
    for hash_ in portraits:
        with flaws.noting("A portrait"):
            _must(hash_of(rows.portrait(hash_) or b"") == hash_, "it is not the picture that was stored")
        yield 0.05
    after = 0
    while versions := rows.versions(after, _PAGE):
        after = versions[-1][0]
        for _id, name, data in versions:
            with flaws.noting(f"The statblock of {name}"):
                _must(vetted(data, games).profile.name == name, "it is listed under another name")
        yield 0.1
    encounters = file.encounters()
    for count, (id_, done) in enumerate(encounters.items()):
        with flaws.noting(f"Encounter {id_}"):
            for _ in _encounter(file, flaws, games, id_, done):
                yield 0.2 + 0.8 * count / len(encounters)


def _must(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Unsound(otherwise)


def _encounter(file: CampaignFile, flaws: Flaws, games: Games, id_: int, done: int) -> Iterator[None]:
    """Every entry must be readable, and the log must lead, change by change, to the records as they are."""
    fight, aside = sound_fight(file.records(id_), games, flaws)
    numbers = [0]
    while rows := file.entries.after(id_, numbers[-1], _PAGE):
        for row in rows:
            numbers.append(row.number)
            with flaws.noting(f"Entry {row.number} of the log of {fight.heading.name}"):
                Entry.of_row(row)
        yield
    if aside:  # its log could only say so again
        return
    with flaws.noting(f"The log of {fight.heading.name}"):
        _must(numbers[-1] >= done and all(b == a + 1 for a, b in pairwise(numbers)), "an entry is missing")
        for count, changed in enumerate(Log(file, flaws, id_, done).changes_backwards(), 1):
            is_so = restored(fight, [change.new for change in changed], RULESETS) == fight
            _must(is_so, "it does not lead to the fight as it is")
            fight = restored(fight, [change.old for change in changed], RULESETS)
            if not count % _PAGE:
                yield
