"""The campaign's own undo history: edits to its rules, statblocks and Journal, and to the list of encounters."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.corruption import DamagedRecords
from gritkeeper.campaign.events import Event
from gritkeeper.campaign.games.usage import changed_games, describe_users
from gritkeeper.campaign.long_work import LONG, LongWork, Work
from gritkeeper.campaign.redo_guard import RedoGuard
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.campaign.tolerant_load import last_sound_rules, load_rules_tolerantly
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.values import CampaignEdit, StatblockChange, UndoRedoPlan

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile
    from gritkeeper.storage.tables import CampaignMetaRow

StepKind = Literal["done", "undone", "redone"]


@dataclass(frozen=True)
class CampaignChanged:
    how: StepKind
    label: str
    number: int  # of the edit
    keys: frozenset[int]  # of the statblocks that changed
    rules_changed: bool
    note: str = ""  # tells the GM which statblocks an undo or a redo left alone


class History:
    done: int  # the number of the last edit that is not undone
    undo_label: str | None
    redo_label: str | None
    rules: CampaignRules
    rulesets: RulesetRegistry

    def __init__(
        self,
        file: "CampaignFile",
        meta: "CampaignMetaRow",
        damaged_records: DamagedRecords,
        redo_guard: RedoGuard,
        long_work: LongWork,
        notify: Callable[[str], None],
        plan_undo_redo: Callable[[Sequence[StatblockChange], bool], UndoRedoPlan],
    ) -> None:
        """`plan_undo_redo(changes, is_undo)` says what happens to the statblocks that fights have written back."""
        self._file, self._damaged_records, self._long_work = file, damaged_records, long_work
        self._plan_undo_redo, self._redo_guard, self._notify = plan_undo_redo, redo_guard, notify
        self.last_key = meta.last_key  # the highest that any statblock has had
        self.rules_revision = 0  # no revision has this id, so `_load` reads the rules
        self._other_rulesets: dict[int, RulesetRegistry] = {}  # by revision
        self.changed = Event[[CampaignChanged]]()
        self.caches_outdated = Event[[CampaignChanged]]()  # comes first, so that `changed` finds every cache fresh
        # A long step has been saved, and `done` is about to be this number. Caches can be rebuilt a page at a time.
        self.long_step_saved = Event[[int, Work]]()
        self._load(meta.done)

    def apply_edit(self, edit: CampaignEdit, progress_text: str = "Saving…") -> None:
        """Save the edit in one transaction. If it is long, the GM may cancel it, which raises Cancelled."""
        store, done = self._file.history, self.done
        undone_edits = store.count_undone_edits(done) if self.redo_label else 0
        is_long = len(edit.put) + len(edit.dropped) > LONG
        is_long = is_long or bool(undone_edits and store.changes_more_than(LONG, done + 1, done + undone_edits))
        with self._redo_guard.dropping(undone_edits), self._long_work.running(progress_text, is_long) as work:
            keys = frozenset([*(record.summary.key for record in edit.put), *edit.dropped])
            work.start_phase(0, 0.6)
            work.in_thread(partial(self._file.save_edit, done, edit))
            self.last_key = max(self.last_key, max(keys, default=0))
            self._rebuild_caches(done + 1, keys, work)
        self._move_to(done + 1, "done", edit.label, keys)

    def _rebuild_caches(self, done: int, keys: Collection[int], work: Work) -> None:
        if work.is_shown and len(keys) > LONG:
            self.long_step_saved.emit(done, work)

    def announce_write_backs(self, how: StepKind, label: str, keys: Collection[int]) -> None:
        """Announce the statblocks that a step of an encounter has written. That is no step of this history."""
        self.last_key = max(self.last_key, *keys)
        self._announce(CampaignChanged(how, label, self.done, frozenset(keys), rules_changed=False))

    def undo(self) -> CampaignChanged:
        if self.undo_label is None:
            raise Refusal("Nothing to undo.")
        return self._undo_or_redo("undone", self.done - 1, self.undo_label)

    def redo(self) -> CampaignChanged:
        if self.redo_label is None:
            raise Refusal("Nothing to redo.")
        return self._undo_or_redo("redone", self.done + 1, self.redo_label)

    def rulesets_at(self, revision: int) -> RulesetRegistry:
        if revision == self.rules_revision:
            return self.rulesets
        if revision not in self._other_rulesets:
            _, self._other_rulesets[revision] = self._read_rules(revision)
        return self._other_rulesets[revision]

    def _read_rules(self, revision: int) -> tuple[CampaignRules, RulesetRegistry]:
        store = self._file.history
        return load_rules_tolerantly(store.rules(revision), self._damaged_records, store.rules_with_game)

    def require_games(self, ids: Collection[str]) -> bool:
        """Put back any of these games that has been removed, as a step of its own. Return whether there was one."""
        missing, store = sorted(id_ for id_ in ids if id_ not in self.rulesets), self._file.history
        for id_ in missing:
            name = self.rulesets[id_].name
            if any(id_ in self.rulesets_at(revision) for revision in store.undone_revisions(self.done)):
                raise Refusal(f"That needs {name}, whose adding was undone. Redo that on the Rules screen first.")
            rules, old = self.rules, last_sound_rules(id_, store.rules_with_game)
            assert old is not None
            games, conditions = rules.games | {id_: old.games[id_]}, rules.conditions | {id_: old.conditions[id_]}
            rules = copy_with(rules, games=games, conditions=conditions, house=rules.house | {id_: {}})
            self.apply_edit(CampaignEdit(f"bring back {name}", rules=rules.model_dump(mode="json")))
            self._notify(f"{name} had been removed, and is in the campaign again.")
        return bool(missing)

    def _undo_or_redo(self, how: StepKind, done: int, label: str) -> CampaignChanged:
        edit_number = max(done, self.done)
        changes = self._file.statblock_changes.of_step(None, edit_number)
        plan = self._plan_undo_redo(changes, how == "undone")
        if (revision := self._file.history.edit(done).rules_revision) != self.rules_revision and self.rules.games:
            rules, rulesets = self._read_rules(revision)
            for id_ in self.rules.games.keys() - rules.games.keys():
                if users := describe_users(self._file, id_, done, plan):
                    raise Refusal(f"“{label}” cannot be {how}, since {self.rulesets[id_].name} is used by {users}.")
            plan = self._with_fresh_summaries(plan, changed_games(self.rules, rules), rulesets)
        store, text = self._file.history, "Undoing…" if how == "undone" else "Redoing…"
        with self._long_work.running(text, store.changes_more_than(LONG, edit_number, edit_number)) as work:
            tracked = {*(change.key for change in changes), *(record.summary.key for record in plan.put)}

            def save(progress: Callable[[float], None]) -> frozenset[int]:
                keys = store.keys_changed_by(edit_number) | tracked
                progress(1)
                store.move_to(done, plan)
                return keys

            work.start_phase(0, 0.6)
            keys = work.in_thread(save)
            self._rebuild_caches(done, keys, work)
        return self._move_to(done, how, label, keys, plan.note)

    def _with_fresh_summaries(
        self, plan: UndoRedoPlan, games: Collection[str], rulesets: RulesetRegistry
    ) -> UndoRedoPlan:
        """Return the plan with the tracked statblocks of these games as lists must show them under those rulesets."""
        put = {record.summary.key: record for record in plan.put}
        tracked = {record.summary.key: record for record in self._file.history.tracked_statblocks(self.done, games)}
        for key, record in (tracked | put).items():
            if record.summary.ruleset in games and key not in plan.dropped:
                with self._damaged_records.flag_errors(f"The statblock of {record.summary.name}"):
                    fresh = to_record(key, Statblock.from_json(json.loads(record.data), rulesets), rulesets)
                    if fresh.summary != record.summary:
                        put[key] = fresh
        return plan._replace(put=list(put.values()))

    def _move_to(self, done: int, how: StepKind, label: str, keys: Collection[int], note: str = "") -> CampaignChanged:
        edit_number, old_revision = max(done, self.done), self.rules_revision
        self._load(done)
        rules_changed = old_revision != self.rules_revision
        return self._announce(CampaignChanged(how, label, edit_number, frozenset(keys), rules_changed, note))

    def _announce(self, change: CampaignChanged) -> CampaignChanged:
        self.caches_outdated.emit(change)
        self.changed.emit(change)
        return change

    def _load(self, done: int) -> None:
        last_edit, redo_label = self._file.history.edit(done), self._file.history.redo_label(done)
        if last_edit.rules_revision != self.rules_revision:
            self.rules, self.rulesets = self._read_rules(last_edit.rules_revision)
            self.rules_revision = last_edit.rules_revision
        self.done, self.undo_label, self.redo_label = done, last_edit.label or None, redo_label
