"""Puts a statblock's fights in order, with the repairs and rests between them."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.bestiary.statblocks import load_statblock
from gritkeeper.campaign.careers.fight_reader import FightReader, Part
from gritkeeper.campaign.careers.figures import Figures
from gritkeeper.campaign.careers.readings import Gauges, lasting_gauges
from gritkeeper.campaign.journal.nights import Journal
from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.values import FightSpan, StatblockEdit

_UNEXPLAINED = "Between fights"  # the cause of a change that no edit accounts for, such as one in a deleted fight
AFRESH = "Starts afresh"  # a creature comes to each fight as its statblock has it
OVERLAP = "Fights overlap"  # the next fight began before this one ended, and so without its damage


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
    label: str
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
        for index, (appearance, goal) in enumerate(zip(appearances, goals, strict=True)):
            part, steps = appearance.part, appearance.steps_after
            values = {id_: gauge.value for id_, gauge in part.start.items()}
            values |= {step.gauge: step.after for step in part.steps}
            for edit in edits_after[index] if goal else ():
                label, before, after = self._gauge_edit(edit)
                # An edit that starts from another value was made during a paused fight, which then overruled it.
                steps += _steps_to(values, {id_: after[id_] for id_ in _agreeing(values, before) & after.keys()}, label)
                yield index / len(appearances)
            is_last = index + 1 == len(in_order)
            overlaps = not is_last and (not part.is_over or 0 < in_order[index + 1].joined < in_order[index].written)
            steps += _steps_to(values, goal or {}, AFRESH if now is None else OVERLAP if overlaps else _UNEXPLAINED)
            yield index / len(appearances)

    def _gauge_edit(self, edit: StatblockEdit) -> _GaugeEdit:
        campaign = self._campaign
        key = edit, campaign.history.rules_revision
        if key not in self._edits:
            self._edits[key] = _GaugeEdit("", {}, {})
            with campaign.damaged_records.flag_errors("An earlier version of a statblock"):
                versions = map(campaign.file.statblock_changes.version, (edit.old_version, edit.new_version))
                before, after = (self._gauges_of(load_statblock(data, campaign.rulesets)) for data in versions)
                label = (edit.label or _UNEXPLAINED).partition(":")[0]  # the rest names the targets
                self._edits[key] = _GaugeEdit(label[:1].upper() + label[1:], before, after)
        return self._edits[key]

    def _gauges_of(self, statblock: Statblock) -> Gauges:
        ruleset = self._campaign.rulesets[statblock.profile.ruleset]
        return lasting_gauges(ruleset, statblock.target(ruleset))


def _agreeing(values: Mapping[str, int], gauges: Gauges) -> set[str]:
    return {id_ for id_, gauge in gauges.items() if values.get(id_) == gauge.value}


def _steps_to(values: dict[str, int], gauges: Gauges, cause: str) -> list[ErosionStep]:
    """Move the values to those of the gauges, and return a step for each that changes."""
    changed = {id_: gauges[id_].value for id_ in values if id_ in gauges and gauges[id_].value != values[id_]}
    steps = [ErosionStep(0, 0, cause, id_, values[id_], value) for id_, value in changed.items()]
    values |= changed
    return steps
