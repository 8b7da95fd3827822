"""Puts a statblock's fights in order, with the repairs and rests between them."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.bestiary.statblocks import load_statblock
from gritkeeper.campaign.careers.causes import AFRESH, EDIT_NOT_KEPT, EDITED, OVERLAP, UNEXPLAINED, cause_of_edit
from gritkeeper.campaign.careers.fight_reader import FightReader, Part
from gritkeeper.campaign.careers.figures import Figures
from gritkeeper.campaign.careers.readings import Gauges, lasting_gauges
from gritkeeper.campaign.journal.nights import Journal
from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.values import FightSpan, StatblockEdit


class Appearance(NamedTuple):
    encounter: int
    name: str
    date: datetime.date | None
    part: Part
    steps_after: list[ErosionStep]  # until the next fight, or until now. Their entry and round are 0.


class Career(NamedTuple):
    appearances: list[Appearance]  # the earliest first
    total: Figures
    gauges: Gauges  # as the statblock has them now
    unreadable: int  # how many of the campaign's fights are damaged


class _GaugeEdit(NamedTuple):
    cause: str
    before: Gauges
    after: Gauges


class Careers:
    """Remembers each fight's parts until that fight changes, so that one reading serves every statblock."""

    def __init__(
        self, campaign: BaseCampaign, journal: Journal, summaries: Callable[[], Mapping[int, tuple[str, TurnState]]]
    ) -> None:
        self._campaign, self._journal, self._summaries = campaign, journal, summaries
        self._fights: dict[int, tuple[int, dict[int, Part] | None]] = {}  # with its version; None if it is damaged
        self._edits: dict[tuple[StatblockEdit, int], _GaugeEdit] = {}  # by the edit, and the revision of the rules

    def read(self, key: int) -> Generator[float, None, Career]:
        """Yield the fraction that is done, often. If the campaign changes meanwhile, drop this and start again."""
        campaign, summaries = self._campaign, self._summaries()
        statblock = campaign.statblocks.get(key)
        yield from (0.95 * fraction for fraction in self._read_changed_fights())
        fights = {id_: self._fights[id_][1] for id_ in summaries}
        parts = {id_: each[key] for id_, each in fights.items() if each and key in each}
        edits, spans = campaign.file.statblock_changes.edits_and_fights(key)
        yield 0.95
        nights = reversed(self._journal.nights())
        ranks = {id_: rank for rank, id_ in enumerate(id_ for night in nights for id_ in night.encounters)}
        dates = {id_: self._journal.date_of(id_) for id_ in parts}
        by_joining = {id_: span.joined for id_, span in spans.items()} if parts.keys() <= spans.keys() else {}
        ids = sorted(
            parts, key=lambda id_: (dates[id_] or datetime.date.max, by_joining.get(id_, 0), ranks.get(id_, 0))
        )
        appearances = [Appearance(id_, summaries[id_][0], dates[id_], parts[id_], []) for id_ in ids]
        gauges = self._gauges_of(statblock)
        for fraction in self._add_steps_between(appearances, edits, spans, gauges if statblock.in_party else None):
            yield 0.95 + 0.05 * fraction
        total = Figures()
        for appearance in reversed(appearances):
            total.add(appearance.part.figures)
        return Career(appearances, total, gauges, sum(each is None for each in fights.values()))

    def _read_changed_fights(self) -> Iterator[float]:
        file = self._campaign.file
        versions, sizes = file.encounter_versions(self._campaign.history.done), file.done_by_encounter()
        unread = [id_ for id_ in versions if id_ not in self._fights or self._fights[id_][0] != versions[id_]]
        done, total = 0, sum(sizes[id_] + 1 for id_ in unread)
        for id_ in unread:
            parts = None
            with self._campaign.damaged_records.flag_errors("An entry of a log"):
                reader = FightReader(self._campaign, id_)
                yield from ((done + fraction * sizes[id_]) / total for fraction in reader.read())
                parts = reader.parts_by_key()
            self._fights[id_] = versions[id_], parts
            done += sizes[id_] + 1
            yield done / total

    def _add_steps_between(
        self,
        appearances: Sequence[Appearance],
        edits: Sequence[StatblockEdit],
        spans: Mapping[int, FightSpan],
        now: Gauges | None,
    ) -> Iterator[float]:
        """Fill in `steps_after`, which lead from each fight's end to the next one's start, and at last to `now`.

        A creature of the bestiary has no `now`.
        """
        if not appearances:
            return
        edits_after, remaining = defaultdict[int, list[StatblockEdit]](list), list(reversed(edits))
        in_order = [spans.get(appearance.encounter, FightSpan()) for appearance in appearances]
        for index, span in enumerate(in_order):
            while remaining and remaining[-1].id <= span.joined:
                edits_after[index - 1].append(remaining.pop())
        edits_after[len(appearances) - 1] += reversed(remaining)
        goals = [*(each.part.start for each in appearances[1:]), now if appearances[-1].part.is_over else None]
        unused: list[_GaugeEdit] = []  # the edits before this fight, from the first that explained nothing there
        for index, (appearance, goal) in enumerate(zip(appearances, goals, strict=True)):
            part, steps = appearance.part, appearance.steps_after
            values = {id_: gauge.value for id_, gauge in part.start.items()}
            values |= {step.gauge: step.after for step in part.steps}
            is_last = index + 1 == len(in_order)
            overlaps = not is_last and (not part.is_over or 0 < in_order[index + 1].joined < in_order[index].written)
            gauge_edits = []
            for edit in edits_after[index] if goal else ():
                gauge_edits.append(self._gauge_edit(edit))
                yield index / len(appearances)
            if goal and now is not None and not overlaps:
                stored = gauge_edits[0].before if gauge_edits else goal
                steps += _steps_to(values, _with_edit_dropped(part, stored), EDIT_NOT_KEPT)
            earlier, unused = unused, []
            for gauge_edit in gauge_edits:
                steps += (own := _steps_of(gauge_edit, values))
                if unused or not own:
                    unused.append(gauge_edit)
            if goal and now is not None and not overlaps:
                steps += _steps_of_earlier_edits(earlier, values, goal)
            steps += _steps_to(values, goal or {}, AFRESH if now is None else OVERLAP if overlaps else UNEXPLAINED)
            yield index / len(appearances)

    def _gauge_edit(self, edit: StatblockEdit) -> _GaugeEdit:
        campaign = self._campaign
        key = edit, campaign.history.rules_revision
        if key not in self._edits:
            self._edits[key] = _GaugeEdit("", {}, {})
            with campaign.damaged_records.flag_errors("An earlier version of a statblock"):
                versions = map(campaign.file.statblock_changes.version, (edit.old_version, edit.new_version))
                before, after = (self._gauges_of(load_statblock(data, campaign.rulesets)) for data in versions)
                self._edits[key] = _GaugeEdit(cause_of_edit(edit.label), before, after)
        return self._edits[key]

    def _gauges_of(self, statblock: Statblock) -> Gauges:
        ruleset = self._campaign.rulesets[statblock.profile.ruleset]
        return lasting_gauges(ruleset, statblock.target(ruleset))


def _agreeing(values: Mapping[str, int], gauges: Gauges) -> set[str]:
    return {id_ for id_, gauge in gauges.items() if values.get(id_) == gauge.value}


def _with_edit_dropped(part: Part, stored: Gauges) -> Gauges:
    """Return the statblock's gauges that were edited in the fight, and yet have the size that they had before it."""
    edited = {step.gauge for step in part.steps if step.cause == EDITED} & stored.keys() & part.start.keys()
    return {id_: stored[id_] for id_ in edited if stored[id_].full == part.start[id_].full}


def _steps_of(edit: _GaugeEdit, values: dict[str, int]) -> list[ErosionStep]:
    """An edit that starts from another value was made during a paused fight, which then overruled it."""
    ids = _agreeing(values, edit.before) & edit.after.keys()
    return _steps_to(values, {id_: edit.after[id_] for id_ in ids}, edit.cause)


def _steps_of_earlier_edits(edits: Sequence[_GaugeEdit], values: dict[str, int], goal: Gauges) -> list[ErosionStep]:
    """Return the steps of edits that are filed before a fight, if they lead exactly from its end to the goal.

    An upgrade from format 1 files a fight by when it was last touched, which may be after the rest that followed it.
    """
    first = next((index for index, edit in enumerate(edits) if _agreeing(values, edit.before) == values.keys()), None)
    if first is None or _agreeing(values, goal) == values.keys():
        return []
    moved = dict(values)
    steps = [step for edit in edits[first:] for step in _steps_of(edit, moved)]
    if _agreeing(moved, goal) != moved.keys():
        return []
    values |= moved
    return steps


def _steps_to(values: dict[str, int], gauges: Gauges, cause: str) -> list[ErosionStep]:
    """Move the values to those of the gauges, and return a step for each that changes."""
    changed = {id_: gauges[id_].value for id_ in values if id_ in gauges and gauges[id_].value != values[id_]}
    steps = [ErosionStep(0, 0, cause, id_, values[id_], value) for id_, value in changed.items()]
    values |= changed
    return steps
