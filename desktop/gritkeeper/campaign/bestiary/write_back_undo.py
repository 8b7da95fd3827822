"""Plans what an undo or a redo does to a statblock that a fight has written back.

A step's change to the state (damage and conditions) is undone or redone only if nothing has written the state since
and, for a fight's step, no other fight has read it since. Otherwise the statblock is left alone, and the GM is told.
An edit that left the state alone is undone or redone whole, keeping the current state, or else not at all. So redoing
as many steps as were undone always gives the same statblock back.

A balance moves by the difference that the step made. A fight's rewards move even if the state is left alone, so they
are given exactly while its End is not undone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gritkeeper.campaign.bestiary.statblocks import Statblocks, load_statblock
from gritkeeper.campaign.log.entries import WriteBack
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.commands.roster import three_way_merge
from gritkeeper.domain.names import join_names
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.values import StatblockChange, UndoRedoPlan


class _Write(NamedTuple):
    key: int
    change: StatblockChange | None  # None if it can no longer be undone or redone
    before: Statblock | None
    after: Statblock | None


def plan_for_edit(statblocks: Statblocks, changes: Sequence[StatblockChange], is_undo: bool) -> UndoRedoPlan:
    writes = []
    for change in changes:
        with statblocks.damaged_records.flag_errors("An earlier version of a statblock"):
            before = None if change.before is None else load_statblock(change.before, statblocks.rulesets)
            after = None if change.after is None else load_statblock(change.after, statblocks.rulesets)
            writes.append(_Write(change.key, change, before, after))
    return _plan(statblocks, writes, is_undo)


def plan_for_entry(
    statblocks: Statblocks, changes: Iterable[StatblockChange], write_backs: Sequence[WriteBack], is_undo: bool
) -> UndoRedoPlan:
    by_key = {change.key: change for change in changes}
    writes = [_Write(key, by_key.get(key), before, after) for key, before, after in write_backs]
    # An entry that was redone without its write-back must not bring that at a later redo.
    abandoned = [change.id for change in by_key.values() if is_undo and change.can_redo]
    return _plan(statblocks, writes, is_undo, is_entry=True)._replace(abandoned=abandoned)


def _plan(statblocks: Statblocks, writes: Sequence[_Write], is_undo: bool, is_entry: bool = False) -> UndoRedoPlan:
    current_by_key, rulesets = statblocks.read([write.key for write in writes]), statblocks.rulesets
    results: dict[int, Statblock | None] = {}
    toggled, changed_since, fought_since = [], [], []
    for key, change, before, after in writes:
        expected, wanted = (after, before) if is_undo else (before, after)
        current = current_by_key.get(key)
        would_differ = expected != wanted
        if is_entry and current and would_differ:
            results[key] = _with_details_changed(current, current, expected, wanted)
            would_differ = not (expected and wanted) or replace(expected, character=wanted.character) != wanted
        is_allowed = change and (change.can_undo if is_undo else change.can_redo)
        is_done_already = change and (change.can_redo if is_undo else change.can_undo)
        if change and is_allowed:
            if change.has_later_fight:
                if current and would_differ:
                    fought_since.append(current.profile.name)
                continue
            result = wanted if current == expected else _merge(current, expected, wanted, change.edit_only, rulesets)
            if result or current == expected:  # `wanted` may be None, which deletes the statblock
                results[key] = result
                toggled.append(change.id)
                continue
        if current and would_differ and not is_done_already:
            changed_since.append(current.profile.name)
    changed = {key: result for key, result in results.items() if result != current_by_key.get(key)}
    put = [to_record(key, result, rulesets) for key, result in changed.items() if result]
    dropped = [key for key, result in changed.items() if result is None]
    return UndoRedoPlan(put, dropped, toggled, note=_note(changed_since, fought_since))


def _merge(
    current: Statblock | None, old: Statblock | None, new: Statblock | None, edit_only: bool, rulesets: RulesetRegistry
) -> Statblock | None:
    """Return `current` with the change from `old` to `new` applied, or None if that could not be reversed later."""
    if not (current and old and new and current.profile.ruleset == old.profile.ruleset == new.profile.ruleset):
        return None
    if replace(current, character=old.character) == old:
        return _with_details_changed(new, current, old, new)
    if old.absent not in (new.absent, current.absent):
        return None
    ruleset = rulesets[current.profile.ruleset]
    old_fields, fields, new_fields = (version.profile.model_dump(mode="json") for version in (old, current, new))
    try:
        merged_fields = three_way_merge(old_fields, new_fields, fields)
        if three_way_merge(new_fields, old_fields, merged_fields) != fields:
            return None  # a field that the step changes has changed since
        result = current.with_profile(ruleset, ruleset.load_profile(merged_fields))
    except MALFORMED_DATA_ERRORS:
        return None
    if edit_only:
        round_trip = result.with_profile(ruleset, current.profile)
    else:
        result = result.with_state_of(ruleset, new.target(ruleset))
        round_trip = replace(result, profile=current.profile).with_state_of(ruleset, old.target(ruleset))
    if round_trip.state != current.state:
        return None
    result = replace(result, absent=current.absent if old.absent == new.absent else new.absent)
    return _with_details_changed(result, current, old, new)


def _with_details_changed(
    statblock: Statblock, current: Statblock, old: Statblock | None, new: Statblock | None
) -> Statblock:
    """Return `statblock` with the details of `current`, changed as they were from `old` to `new`."""
    before, after = (version.details if version else CharacterDetails() for version in (old, new))
    return statblock.with_details(current.details.with_change(before, after))


def _note(changed_since: Sequence[str], fought_since: Sequence[str]) -> str:
    sentences = []
    if changed_since:
        verbs = "has changed since, and stays" if len(changed_since) == 1 else "have changed since, and stay"
        sentences.append(f"{join_names(changed_since)} {verbs} as they are today.")
    if fought_since:
        verb = "stays" if len(fought_since) == 1 else "stay"
        names = join_names(fought_since)
        sentences.append(f"Another fight has been played since, so {names} {verb} as they are today.")
    return " ".join(sentences)
