"""Groups the fights that were played into game nights, and lets the GM change that grouping.

A night that the GM has changed has a record, which lists its sittings. Any other sitting joins, in this order: the
night of the sitting before it on the same game day; a night that the GM has given that date; a new night.
"""

import datetime
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.journal.dates import long_date
from gritkeeper.campaign.journal.records import NightRecord, UntilChanged, read_records
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import MAX_NOTES_LENGTH, Refusal
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.values import NIGHT_IDS_PER_DAY, CampaignEdit, JournalRecord, Sitting, night_ids


@dataclass(frozen=True)
class Night:
    id: int
    date: date
    name: str = ""
    notes: str = ""
    sittings: tuple[Sitting, ...] = ()  # in the order played. Those that an undo or a redo may bring back are included.

    @property
    def title(self) -> str:
        return self.name or long_date(self.date)

    @property
    def encounters(self) -> tuple[int, ...]:
        """Return the ids of its fights, in the order played."""
        return tuple(dict.fromkeys(sitting.encounter for sitting in self.sittings if sitting.is_current))

    @property
    def is_blank(self) -> bool:
        return not (self.name or self.notes or any(sitting.is_current for sitting in self.sittings))

    @property
    def sort_key(self) -> tuple[datetime.date, bool, int]:
        return self.date, not self.sittings, self.sittings[0].id if self.sittings else self.id


class LogPart(NamedTuple):
    """The entries of a fight's log that belong to one night, by their places. By default it is the whole log."""

    start: int = 0  # 0 if the fight began on that night
    stop: int | None = None  # the first place of a later night, if it went on


def _free_id(day: date, taken: Collection[int]) -> int:
    return next(id_ for id_ in night_ids(day) if id_ not in taken)


class _Grouping:
    """Holds the nights as they are at one moment."""

    def __init__(self, campaign: BaseCampaign) -> None:
        self.records = read_records(campaign, NightRecord)
        self._dates = {id_: record.date for id_, record in self.records.items()}
        self._id_by_date = {day: id_ for id_, day in sorted(self._dates.items())}
        listed_in = {sitting: id_ for id_, record in self.records.items() for sitting in record.sittings}
        grouped: dict[int, list[Sitting]] = {id_: [] for id_ in self.records}
        self.latest_id_by_encounter: dict[int, int] = {}
        for sitting in campaign.file.journal.sittings(campaign.history.done):
            try:
                day = date.fromisoformat(sitting.day)
            except MALFORMED_DATA_ERRORS as error:
                campaign.damaged_records.flag(f"The date of encounter {sitting.encounter}", error)
                continue
            id_ = self._id_by_date[day] = listed_in.get((sitting.encounter, sitting.day)) or self.id_for(day)
            self._dates.setdefault(id_, day)
            grouped.setdefault(id_, []).append(sitting)
            if sitting.is_current:
                self.latest_id_by_encounter[sitting.encounter] = id_
        self.by_id = {id_: self._night(id_, sittings) for id_, sittings in grouped.items()}
        listed = (night for night in self.by_id.values() if not night.is_blank)
        self.newest_first = sorted(listed, key=lambda night: night.sort_key, reverse=True)

    def id_for(self, day: date) -> int:
        """Return the night that the next fight of this day joins."""
        return self._id_by_date.get(day) or _free_id(day, self._dates)

    def _night(self, id_: int, sittings: Sequence[Sitting]) -> Night:
        record = self.records.get(id_)
        name, notes = (record.name, record.notes) if record else ("", "")
        return Night(id_, self._dates[id_], name, notes, tuple(sittings))


class Journal:
    """Each method that changes a night makes one campaign edit, or none if the night is already so."""

    def __init__(self, campaign: BaseCampaign) -> None:
        self._campaign = campaign
        self._grouping = UntilChanged(campaign, lambda: _Grouping(campaign))

    def nights(self) -> list[Night]:
        """Return the nights that have a fight, a name or notes, the newest first."""
        return list(self._grouping().newest_first)

    def night(self, id_: int) -> Night:
        """Return that night, which is blank if it has nothing in it, or no longer has."""
        return self._grouping().by_id.get(id_) or Night(id_, date.fromordinal(id_ // NIGHT_IDS_PER_DAY))

    def today(self) -> date:
        """Return the game day, which is still the evening's date after midnight."""
        try:
            return date.fromisoformat(self._campaign.file.journal.game_day(int(time.time())))
        except ValueError:  # the last sitting is damaged, and is flagged when it is read
            return date.today()

    def tonight(self) -> Night:
        """Return the night that a fight would join if it began now. It may be blank."""
        return self.night(self._grouping().id_for(self.today()))

    def night_of(self, encounter_id: int) -> Night | None:
        """Return the last night on which the encounter was played."""
        grouping = self._grouping()
        id_ = grouping.latest_id_by_encounter.get(encounter_id)
        return None if id_ is None else grouping.by_id[id_]

    def date_of(self, encounter_id: int) -> date | None:
        night = self.night_of(encounter_id)
        return night.date if night else None

    def sittings_of(self, encounter_id: int) -> list[tuple[Night, Sitting]]:
        """Return each sitting of the encounter with its night, in the order played."""
        found = (
            (night, sitting)
            for night in self._grouping().newest_first
            for sitting in night.sittings
            if sitting.encounter == encounter_id and sitting.is_current
        )
        return sorted(found, key=lambda pair: pair[1].id)

    def part_of(self, encounter_id: int, night_id: int | None) -> LogPart:
        """What the GM prepares between two sittings belongs to the later. With no night, return the whole log."""
        sittings = [] if night_id is None else self.sittings_of(encounter_id)
        own = [index for index, (night, _) in enumerate(sittings) if night.id == night_id]
        if len(own) in (0, len(sittings)):
            return LogPart()
        places = self._campaign.file.journal.places_of_sittings(encounter_id)

        def start_of(index: int) -> int:
            (_, next_step), (first, _) = places[sittings[index - 1][1].id], places[sittings[index][1].id]
            return min(first, next_step or first)

        following = own[-1] + 1
        return LogPart(start_of(own[0]) if own[0] else 0, start_of(following) if following < len(sittings) else None)

    def neighbour(self, id_: int, is_earlier: bool) -> Night | None:
        key, nights = self.night(id_).sort_key, self._grouping().newest_first
        if is_earlier:
            return next((night for night in nights if night.sort_key < key), None)
        return next((night for night in reversed(nights) if night.sort_key > key), None)

    def rename(self, id_: int, name: str) -> None:
        """With no name, the night is known by its date again."""
        night = self.night(id_)
        self._change(f"name {name or night.title}", Night(id_, night.date, name, night.notes, night.sittings))

    def write_notes(self, id_: int, notes: str) -> None:
        night = self.night(id_)
        self._change(f"the notes of {night.title}", Night(id_, night.date, night.name, notes, night.sittings))

    def set_date(self, id_: int, day: date) -> None:
        night = self.night(id_)
        self._change(f"the date of {night.title}", Night(id_, day, night.name, night.notes, night.sittings))

    def merge(self, id_: int, with_earlier: bool) -> int:
        """Merge a night with its neighbour, and return the id of the result, which has the earlier one's date."""
        other = self.neighbour(id_, with_earlier)
        if other is None:
            raise Refusal(f"There is no {'earlier' if with_earlier else 'later'} night to merge it with.")
        first, second = (other, self.night(id_)) if with_earlier else (self.night(id_), other)
        spare_name = second.name if first.name and second.name != first.name else ""
        notes = join_nonempty("\n\n", first.notes, join_nonempty("\n", spare_name, second.notes))
        if len(notes) > MAX_NOTES_LENGTH:
            raise Refusal(f"Together, their notes would be over {MAX_NOTES_LENGTH:,} characters. Shorten them first.")
        sittings = tuple(sorted((*first.sittings, *second.sittings), key=lambda sitting: sitting.id))
        merged = Night(first.id, first.date, first.name or second.name, notes, sittings)
        self._save(f"merge {first.title} and {second.title}", [merged], dropped=[second.id])
        return merged.id

    def split(self, id_: int, before_encounter: int, day: date | None = None) -> int:
        """Move a fight and those after it to a new night, and return its id. The name and the notes stay behind."""
        night = self.night(id_)
        if before_encounter not in night.encounters[1:]:
            raise Refusal("Choose a fight that is not the night's first. It will be the first of the new night.")
        starts = (sitting.encounter == before_encounter and sitting.is_current for sitting in night.sittings)
        index = list(starts).index(True)
        kept, moved = night.sittings[:index], night.sittings[index:]
        day = day or (night.date if moved[0].day == kept[0].day else date.fromisoformat(moved[0].day))
        new = Night(_free_id(day, self._grouping().by_id), day, sittings=moved)
        self._save(f"split {night.title}", [Night(id_, night.date, night.name, night.notes, kept), new])
        return new.id

    def _change(self, label: str, night: Night) -> None:
        if night != self.night(night.id):
            self._save(label, [night])

    def _save(self, label: str, nights: Sequence[Night], dropped: Sequence[int] = ()) -> None:
        """The other nights of the same dates are saved too, or these would take their fights."""
        grouping, dates = self._grouping(), {night.date for night in nights}
        to_save = {id_: night for id_, night in grouping.by_id.items() if night.date in dates and id_ not in dropped}
        to_save |= {night.id: night for night in nights}
        records = _changed_records(to_save, grouping.records)
        records += [JournalRecord(NightRecord.kind, id_, None) for id_ in dropped]
        self._campaign.history.apply_edit(CampaignEdit(label, journal=records))


def _changed_records(nights: Mapping[int, Night], stored: Mapping[int, NightRecord]) -> list[JournalRecord]:
    records = []
    for id_, night in nights.items():
        sittings = tuple((sitting.encounter, sitting.day) for sitting in night.sittings)
        record = NightRecord(date=night.date, name=night.name, notes=night.notes, sittings=sittings)
        if record != stored.get(id_):
            records.append(record.stored(id_))
    return records
