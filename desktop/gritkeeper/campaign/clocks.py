"""Finds the clocks that an encounter shows, and builds the commands that change them.

A campaign's clock is stored as a copy in each encounter that has changed it, as `Clock` explains.
"""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.fight.clocks import MAX_CLOCKS, Clock, ClockList
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.values import Refusal, copy_with

# Each encounter gives out ids from a range of its own, so that a redo never brings back an id that another has taken.
_IDS_PER_ENCOUNTER = 1_000_000


class _StoredClocks(NamedTuple):
    records: Mapping[int, JsonObject]  # what the other fields were read from
    latest: dict[int, Clock]  # the present copy of each campaign's clock, by id, even if it is removed
    ids: set[int]  # of the clocks of both kinds


_STORED = WeakKeyDictionary[BaseCampaign, _StoredClocks]()


def _stored_clocks(campaign: BaseCampaign) -> _StoredClocks:
    records, known = campaign.file.clock_records(), _STORED.get(campaign)
    if known and known.records is records:
        return known
    clocks: list[Clock] = []
    for encounter_id, record in records.items():
        with campaign.damaged_records.flag_errors(f"A clock in encounter {encounter_id}"):
            clocks += ClockList.model_validate(record).clocks
    in_order = sorted(clocks, key=lambda clock: (clock.id, clock.version))
    latest = {clock.id: clock for clock in in_order if clock.of_campaign}
    _STORED[campaign] = _StoredClocks(records, latest, {clock.id for clock in clocks})
    return _STORED[campaign]


def current_clocks(encounter: Scene, fight: Fight | None = None) -> list[Clock]:
    """Return the encounter's own clocks, and then the campaign's. Secret ones are included.

    The own clocks are those of `fight`, if it is given. The file is read only after a clock has changed.
    """
    own = (clock for clock in (fight or encounter.fight).clocks.clocks if not clock.of_campaign)
    return [clock for clock in (*own, *_stored_clocks(encounter.campaign).latest.values()) if not clock.is_removed]


def add_clock(
    encounter: Scene,
    name: str,
    size: int,
    filled: int = 0,
    each_round: bool = False,
    secret: bool = False,
    of_campaign: bool = False,
) -> SetClock:
    if len(current_clocks(encounter)) >= MAX_CLOCKS:
        raise Refusal(f"An encounter has {MAX_CLOCKS} clocks at most, counting those of the campaign.")
    first = encounter.id * _IDS_PER_ENCOUNTER
    taken = (id_ for id_ in _stored_clocks(encounter.campaign).ids if first < id_ < first + _IDS_PER_ENCOUNTER)
    clock = Clock(
        id=max(taken, default=first) + 1,
        name=name,
        size=size,
        filled=filled,
        each_round=each_round,
        secret=secret,
        of_campaign=of_campaign,
    )
    return SetClock(clock=clock)


def edit_clock(encounter: Scene, id_: int, **changed: object) -> SetClock:
    """Return the command that changes these fields of the clock. Whether it is the campaign's cannot change."""
    clock = _find(encounter, id_)
    kept = {"id": id_, "of_campaign": clock.of_campaign, "version": _next_version(clock)}
    return SetClock(clock=Clock.model_validate(dict(clock) | changed | kept))


def remove_clock(encounter: Scene, id_: int) -> SetClock:
    clock = _find(encounter, id_)
    return SetClock(clock=copy_with(clock, is_removed=True, version=_next_version(clock)))


def move_clock(encounter: Scene, id_: int, steps: int) -> AdvanceClock:
    """Return the command that fills so many more segments, or that empties them if `steps` is negative."""
    clock = _find(encounter, id_)
    latest = None if clock == encounter.fight.clocks.find(id_) else clock
    return AdvanceClock(id=id_, steps=steps, version=_next_version(clock), latest=latest)


def _find(encounter: Scene, id_: int) -> Clock:
    clock = next((clock for clock in current_clocks(encounter) if clock.id == id_), None)
    if clock is None:
        raise Refusal("That clock is no longer there.")
    return clock


def _next_version(clock: Clock) -> int:
    return clock.version + 1 if clock.of_campaign else 0
