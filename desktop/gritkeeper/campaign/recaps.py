"""Makes the recap of a fight or of a night, for the GM or for the players."""

from collections.abc import Generator, Sequence
from time import monotonic
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.journal.nights import LogPart
from gritkeeper.campaign.long_work import Work
from gritkeeper.campaign.players.chronicles import read_chronicle
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.recap.chronicle import Chronicle
from gritkeeper.domain.recap.model import Passage, Recap
from gritkeeper.domain.recap.wording import MAX_FIGHTS, word_fight, word_night
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.domain.views.summary import attacker_summary, describe_departures
from gritkeeper.storage.errors import DamagedFileError

_USUAL_DISCLOSURE = Disclosure()
_MAX_KEPT, _QUICK_SECONDS = 64, 0.04
_kept_chronicles = WeakKeyDictionary[Campaign, dict[object, Chronicle]]()  # the most recently used is the last


class RecapSubject(NamedTuple):
    """One fight or, if it has a title, a night."""

    encounter_ids: tuple[int, ...]  # in the order played
    title: str | None = None
    notes: str = ""
    night_id: int | None = None  # of a fight that spans several nights, only this night's part is told
    shares_title: bool = False  # the GM lets the players see the title


def fight_recap(
    campaign: Campaign, encounter_id: int, for_players: bool, disclosure: Disclosure = _USUAL_DISCLOSURE
) -> Recap:
    """The players' version obeys `disclosure`. If it takes long, the GM may cancel it, which raises Cancelled."""
    return _finish(campaign, recap_steps(campaign, RecapSubject((encounter_id,)), for_players, disclosure))


def night_recap(
    campaign: Campaign,
    title: str,
    encounter_ids: Sequence[int],
    for_players: bool,
    notes: str = "",
    disclosure: Disclosure = _USUAL_DISCLOSURE,
    night_id: int | None = None,
) -> Recap:
    """This is like `fight_recap`. The players' version has neither the title nor the notes.

    With no `night_id`, each fight is told whole.
    """
    subject = RecapSubject(tuple(encounter_ids), title, notes, night_id)
    return _finish(campaign, recap_steps(campaign, subject, for_players, disclosure))


def closing_recap(encounter: Encounter) -> Recap:
    """Return the little that the GM needs while ending a fight. It does not follow the fight, and so is quick."""
    fight = encounter.fight
    standing = sum(encounter.is_standing(who) for who in fight.lineup if fight.profiles[who].side.is_enemy)
    enemies = f"{standing or 'no'} {'enemy' if standing == 1 else 'enemies'} left standing"
    departures = " ".join(describe_departures(fight))
    passage = Passage(f"{pluralize(fight.turn.round, 'round')} · {enemies}", (departures,) if departures else ())
    attackers = attacker_summary(encounter.log.lines(), encounter.rulesets_in_play())
    return Recap(fight.info.name, False, (passage,), attackers=tuple(attackers) if len(attackers) > 1 else ())


def recap_steps(
    campaign: Campaign, subject: RecapSubject, for_players: bool, disclosure: Disclosure
) -> Generator[float, None, Recap]:
    """Yield the fraction that is done, often. Drop the generator if the campaign changes between two steps."""
    versions = campaign.file.encounter_versions(campaign.history.done)
    ids = [id_ for id_ in subject.encounter_ids if id_ in versions]
    chronicles: list[Chronicle] = []
    for done, id_ in enumerate(reversed(ids)):
        part = campaign.journal.part_of(id_, subject.night_id)
        steps = _chronicle(campaign, id_, versions[id_], disclosure if for_players else None, part)
        try:
            while True:
                yield min(1, (done + next(steps)) / min(len(ids), MAX_FIGHTS + 1))
        except StopIteration as finished:
            chronicles.insert(0, finished.value)
        if sum(bool(chronicle.cast) for chronicle in chronicles) > MAX_FIGHTS:
            break
    if subject.title is None:
        return word_fight(chronicles[0] if chronicles else Chronicle(), for_players)
    if for_players:
        return word_night(chronicles, for_players, subject.title if subject.shares_title else "")
    return word_night(chronicles, for_players, subject.title, subject.notes)


def _chronicle(
    campaign: Campaign, id_: int, version: int, disclosure: Disclosure | None, part: LogPart
) -> Generator[float, None, Chronicle]:
    kept = _kept_chronicles.setdefault(campaign, {})
    key = id_, version, campaign.history.rules_revision, disclosure, part
    if (chronicle := kept.pop(key, None)) is None:
        yield 0
        try:
            chronicle = yield from read_chronicle(campaign.get_encounter(id_), disclosure, part)
        except DamagedFileError:
            return Chronicle(is_damaged=True)
    kept[key] = chronicle
    if len(kept) > _MAX_KEPT:
        del kept[next(iter(kept))]
    return chronicle


def _finish(campaign: Campaign, steps: Generator[float, None, Recap]) -> Recap:
    """Run the steps. If they are not done in a moment, the rest is long work."""

    def run(work: Work, deadline: float) -> Recap | None:
        try:
            while monotonic() < deadline:
                work.pause(next(steps))
        except StopIteration as finished:
            recap: Recap = finished.value
            return recap
        return None

    recap = run(Work(), monotonic() + _QUICK_SECONDS)
    while recap is None:
        with campaign.long_work.running("Writing the recap…", is_long=True) as work:
            recap = run(work, float("inf"))
    return recap
