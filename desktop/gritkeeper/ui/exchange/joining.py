"""Adds the creatures of an import's preview to the encounter that the GM pasted them into."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.fight.state import MAX_COMBATANTS
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ImportedRow
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.exchange.preview_rows import ListedRow, PreviewRows

_MAX_JOINING_UNASKED = 12  # more rows than this are a bestiary, and not one fight's enemies


class Destination(NamedTuple):
    encounter: Encounter
    noun: str  # "fight" or "encounter"
    add: Callable[[NewCombatants], bool]  # returns False if it is refused, having told the GM why


class Joiner(NamedTuple):
    row: ImportedRow
    how_many: int


def _all_join(rows: PreviewRows) -> bool:
    return len(rows.listed) <= _MAX_JOINING_UNASKED


def count_of(listed: ListedRow, rows: PreviewRows) -> int:
    """Return how many of this row's creature join."""
    record, mend = listed.row.record, listed.group.mend
    if record is None or listed.is_left_out:
        return 0
    written = min(listed.row.how_many, MAX_COMBATANTS) if _all_join(rows) else 0
    count = (mend.counts if mend else {}).get(listed.number, written)
    return min(count, 1) if record.in_party else count


def joiners_in(rows: PreviewRows) -> list[Joiner]:
    candidates = rows.listed if _all_join(rows) else rows.counted()
    return [Joiner(listed.row, count) for listed in candidates if (count := count_of(listed, rows))]


def check_has_room(destination: Destination, joiners: Sequence[Joiner]) -> None:
    if len(destination.encounter.fight.profiles) + sum(each.how_many for each in joiners) > MAX_COMBATANTS:
        raise Refusal(f"A fight holds {MAX_COMBATANTS} combatants at most.")


def _statblock_and_key(
    joiner: Joiner, saved_key: int | None, commit: ImportCommit, into: Encounter
) -> tuple[Statblock, int]:
    """Return what joins, and the key of the statblock that it is linked to, or 0.

    A creature that was not saved joins as it was pasted, and never as the bestiary's different one of the same name.
    A party member is always the party's own, whose damage carries over.
    """
    statblocks, record = into.campaign.statblocks, joiner.row.record
    assert record
    if saved_key:
        return statblocks.get(saved_key), saved_key
    pasted = Statblock.from_json(json.loads(record.data), into.campaign.rulesets)
    for key, existing in statblocks.read(commit.keys_of_namesakes(record)[:_MAX_JOINING_UNASKED]).items():
        if existing == pasted or existing.in_party:
            return existing, key
    if joiner.row.portrait:
        statblocks.add_portrait(joiner.row.portrait)
    return pasted, 0


def newcomers_for(
    joiners: Sequence[Joiner], saved_keys: Sequence[int | None], commit: ImportCommit, into: Encounter
) -> list[NewCombatants]:
    """Call this once the import is saved. A new party member may have joined a prepared encounter by then."""
    members = {origin.key for origin in into.fight.origins.values() if origin.in_party}
    newcomers: list[NewCombatants] = []
    for joiner, saved_key in zip(joiners, saved_keys, strict=True):
        statblock, key = _statblock_and_key(joiner, saved_key, commit, into)
        if key not in members:
            origin = Origin.of(key, statblock) if key else None
            newcomers.append(NewCombatants(statblock.profile, joiner.how_many, origin, continues=bool(newcomers)))
    return newcomers
