"""Changes an encounter. Each step is worked out, then committed to the file, and only then swapped in and announced."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from functools import cached_property, partial
from typing import TYPE_CHECKING

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.bestiary.write_back_undo import plan_for_entry
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.history import CampaignChanged, StepKind
from gritkeeper.campaign.log.entries import LogEntry, StatblockSync, WriteBack
from gritkeeper.campaign.log.erosion import ErosionHistory
from gritkeeper.campaign.log.play import play_of
from gritkeeper.campaign.log.undo_steps import continues, step_label
from gritkeeper.campaign.long_work import Work, is_long_log
from gritkeeper.campaign.scene import Update, combatants_in
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly
from gritkeeper.campaign.write_back import carry_over, party_reads
from gritkeeper.campaign.write_back.rewards import rewarded
from gritkeeper.domain.characters.rewards import Rewards
from gritkeeper.domain.commands.base import Command, PassesTurn
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.roster import AddCombatants
from gritkeeper.domain.fight.records import JsonObject, changes_between
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.reloading import fight_under
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.values import StatblockEffects, UndoRedoPlan

if TYPE_CHECKING:  # so that a start does not import the code for corrections
    from gritkeeper.campaign.corrections.replay import Replay

_GAME_CHANGED_NOTE = "The game was changed after that, and stays changed. The Rules screen can undo that."
_REWARDS_UNDONE_NOTE = "The rewards are taken back, and End will offer them again."


class Encounter(BaseEncounter):
    undo_label: str | None
    redo_label: str | None
    volley: JsonObject | None  # the attacks that the window still has to make
    undone_rewards: Rewards | None  # of the End that was last undone, for the next End to offer again

    def __init__(
        self,
        campaign: BaseCampaign,
        id_: int,
        on_changed: Callable[["Encounter", Update], None],
        rules_revision: int | None = None,
    ) -> None:
        """`on_changed` is called before the listeners of `changed`. With no revision, the campaign's rules apply."""
        super().__init__(campaign)
        self._file, self._on_changed, self._own_revision = campaign.file, on_changed, rules_revision
        self._is_announcing_write_backs = False
        self._load(id_)

    @property
    def rulesets(self) -> RulesetRegistry:
        return self.campaign.history.rulesets_at(self._own_revision) if self._own_revision else self.campaign.rulesets

    @cached_property
    def erosion(self) -> ErosionHistory:  # type: ignore[override]
        """It is read on first use, since that is most of the time that a long fight takes to load."""
        return self.log.erosion_history()

    def switch_to(self, id_: int) -> None:
        """Load another encounter into this object, which keeps its listeners."""
        self._load(id_, remember_as_open=not self._file.connection.is_read_only)
        self._announce(Update("opened"))

    def save_volley(self, volley: JsonObject | None) -> None:
        """Keep the volley across restarts. It is no undo step, and nothing is written if it is unchanged."""
        if volley != self.volley:
            self._file.set_volley(self.id, volley)
            self.volley = deepcopy(volley)

    def on_campaign_changed(self, change: CampaignChanged) -> None:
        if self._is_announcing_write_backs:  # the change is this encounter's own
            return
        if change.rules_changed:
            self.stored = fight_under(self.stored, self.rulesets)
        before, self.fight = self.fight, self.synced(self.stored)
        self._party_may_have_changed = True
        if change.rules_changed or self.fight != before:
            self._announce(Update("revised"))

    def execute(self, command: Command, to_store: Mapping[int, Statblock] = {}) -> Update:
        tx, label = self._apply(command)
        if isinstance(command, PassesTurn):
            command = copy_with(command, tick_rolls=tuple(tx.tick_rolls))
        leaving, not_written_back = carry_over.write_backs_for(self, tx.fight, command)
        to_store, rewards = {**leaving, **to_store}, command.rewards if isinstance(command, EndFight) else None
        with_rewards = rewarded(self, rewards, to_store) if rewards else {}
        only_rewarded, to_store = with_rewards.keys() - to_store, to_store | with_rewards
        current = self.campaign.statblocks.read(to_store)
        # An unchanged statblock is logged too, since a correction may change it.
        write_backs = [WriteBack(key, current.get(key), statblock) for key, statblock in to_store.items()]
        syncs = []
        if self.fight is not self.stored and self.fight != self.stored:
            syncs.append(StatblockSync(self.stored.order.last_id, self._linked_statblocks(self.stored)))
        changed = changes_between(self.stored, tx.fight)
        revision = self._own_revision or self.campaign.history.rules_revision
        entry = LogEntry(label, revision, command, tx.lines, changed, tx.turn_change, syncs, write_backs)
        also_read = party_reads.also_read(self, tx.fight, self._party_may_have_changed)
        effects = self._effects(tx.fight, write_backs, party_reads.taken_in(self.fight, tx.fight, command), also_read)
        if effects and only_rewarded:  # their state is not written, so no other fight has a conflict over them
            effects = effects._replace(stored_keys=[key for key in effects.stored_keys if key not in only_rewarded])
        records, play = [each.new_record for each in changed], play_of(command, self.stored.turn, tx.fight.turn)
        with self._dropping_redo():
            self._file.save_step(self.id, self.done, entry.as_row(), records, effects, play)
        self.erosion.add(self.done + 1, tx.lines)
        self.undo_label, self.redo_label = label, None
        if isinstance(command, AddCombatants) and command.continues:
            self.undo_label, _ = self._read_labels(self.id, self.done + 1)
        self._swap_in(tx.fight, self.done + 1, "done", label, _put_keys(effects))
        self._party_may_have_changed = False  # this step has just checked the party; an undo or a correction has not
        if not_written_back:
            names = " and ".join(not_written_back)
            outcome = "so the damage from this fight does not carry over"
            self.campaign.notify(f"{names} had changed in the party, {outcome}.")
        return self._announce(Update("done", label, self.done, tx.lines, combatants_in(changed)))

    def correct(self, replay: "Replay") -> Update:
        """Save a finished replay as one undo step. If it is long, the GM may cancel it, which raises Cancelled."""
        if replay.original is not self.stored:
            raise Refusal("The fight has moved on since that was worked out.")
        self._require_games(replay.fight, (write_back.after.profile.ruleset for write_back in replay.write_backs))
        changed, rules_revision = changes_between(self.stored, replay.fight), self.campaign.history.rules_revision
        summary = LogEntry(replay.label, rules_revision, None, (), changed, write_backs=replay.write_backs)
        # A member who was written back may be in the corrected fight again, and that is then no conflict.
        taken_in = self.last_written_keys() & party_reads.party_keys(replay.fight)
        unread = {replay.fight.origins[who].key for who in replay.log.lost_resolutions & replay.fight.origins.keys()}
        effects = self._effects(replay.fight, replay.write_backs, taken_in, unread=unread)
        records = [change.new_record for change in changed]
        play = play_of(None, self.stored.turn, replay.fight.turn)
        save = partial(self._file.save_step, self.id, self.done, summary.as_row(), records, effects, play)
        with self._dropping_redo(), self._long_work("Saving the correction…", replay.entry_count) as work:
            done = work.in_thread(partial(save, replay.log.revision))
        self.erosion, self.undo_label, self.redo_label = replay.log.erosion, replay.label, None
        self._swap_in(replay.fight, done, "done", replay.label, _put_keys(effects))
        everyone = frozenset(self.fight.profiles)
        return self._announce(Update("done", replay.label, self.done, touched=everyone, is_correction=True))

    def undo(self) -> Update:
        """Undo the last step, which may have several entries."""
        entries = self._file.entries
        while continues(entries, self.id, entries.get(self.id, self.done)):
            self._undo_or_redo(is_undo=True)
        return self._undo_or_redo(is_undo=True)

    def redo(self) -> Update:
        entries, update = self._file.entries, self._undo_or_redo(is_undo=False)
        while continues(entries, self.id, entries.next_to_redo(self.id, self.done)):
            update = self._undo_or_redo(is_undo=False)
        return update

    def _undo_or_redo(self, is_undo: bool) -> Update:
        """Put stored records back. No rule runs again, and no die is rolled again."""
        entries = self._file.entries
        row = entries.get(self.id, self.done) if is_undo else entries.next_to_redo(self.id, self.done)
        if row is None:
            raise Refusal(f"Nothing to {'undo' if is_undo else 'redo'}.")
        with raise_if_damaged(self.campaign.path):
            [decoded] = entries.by_number(self.id, LogEntry._fields, range(row.number, row.number + 1))
            entry = LogEntry.from_row(decoded, self.rulesets)
            records = [change.old_record if is_undo else change.new_record for change in entry.changes]
            fight = self.with_records(self.stored, records)
        plan = UndoRedoPlan()
        if entry.write_backs:
            statblock_changes = self._file.statblock_changes.of_step(self.id, row.number)
            plan = plan_for_entry(self.campaign.statblocks, statblock_changes, entry.write_backs, is_undo)
        if self._require_games(fight, (record.summary.ruleset for record in plan.put)):
            return self._undo_or_redo(is_undo)
        done = row.parent if is_undo else row.number
        labels, is_correction = self._read_labels(self.id, done), entry.command is None
        save = partial(self._file.undo_or_redo, row, is_undo, records, plan)
        if is_correction:
            with self._long_work("Undoing…" if is_undo else "Redoing…", row.number) as work:
                work.start_phase(0, 0.7)
                erosion = self.log.erosion_across(self.erosion, row, is_undo, work.pause)
                work.start_phase(0.7, 1)
                work.in_thread(save)
            self.erosion = erosion
        else:
            save()
            if is_undo:
                self.erosion.drop_from(row.number)
            else:
                self.erosion.add(row.number, entry.lines)
        self.undo_label, self.redo_label = labels
        how: StepKind = "undone" if is_undo else "redone"
        self._swap_in(fight, done, how, entry.label, [*_put_keys(plan), *plan.dropped])
        touched = frozenset(self.fight.profiles) if fight.is_prepared or is_correction else combatants_in(entry.changes)
        note = join_nonempty(" ", plan.note, _GAME_CHANGED_NOTE if is_undo and self._game_changed_since(entry) else "")
        if is_undo and isinstance(entry.command, EndFight):
            self.undone_rewards = entry.command.rewards
            note = join_nonempty(" ", note, _REWARDS_UNDONE_NOTE if self.undone_rewards else "")
        label = step_label(entries, self.id, row)
        return self._announce(Update(how, label, row.number, entry.lines, touched, is_correction, note))

    def _game_changed_since(self, entry: LogEntry) -> bool:
        """Return whether a game in this fight had another definition when the entry was played."""
        history, now = self.campaign.history, self.campaign.rules.games
        if self._own_revision or not now or entry.rules_revision == history.rules_revision:
            return False
        then = history.rulesets_at(entry.rules_revision)
        played = {profile.ruleset for profile in self.fight.profiles.values()} & now.keys()
        return any(id_ in then and then[id_].profile_model is not self.rulesets[id_].profile_model for id_ in played)

    def _require_games(self, fight: Fight, others: Iterable[str]) -> bool:
        """Make sure that the campaign has the games of a step that may bring someone back. See `require_games`."""
        if any(profile.ruleset not in self.campaign.rulesets for profile in fight.profiles.values()):
            others = [*others, *(profile.ruleset for profile in self.synced(fight).profiles.values())]
        return self.campaign.history.require_games(set(others))

    def _long_work(self, text: str, entries: int) -> AbstractContextManager[Work]:
        return self.campaign.long_work.running(text, is_long_log(entries, len(self.fight.profiles)))

    def _dropping_redo(self) -> AbstractContextManager[None]:
        steps = self._file.entries.count_undone_steps(self.id, self.done) if self.redo_label else 0
        return self.campaign.redo_guard.dropping(steps)

    def _effects(
        self,
        after: Fight,
        write_backs: Sequence[WriteBack],
        taken_in: Collection[int],
        also_read: Collection[int] = (),
        unread: Collection[int] = (),
    ) -> StatblockEffects | None:
        """Return what the step that leads to `after` does to the statblocks. `party_reads` chooses the keys."""
        if not (write_backs or taken_in or also_read or unread):
            return None
        put = [to_record(key, new, self.campaign.rulesets) for key, old, new in write_backs if new != old]
        self.campaign.statblocks.check_has_room(put)
        stored_keys = [write_back.key for write_back in write_backs]
        still_fighting = set() if after.turn.ended else party_reads.party_keys(after).intersection(stored_keys)
        mark_read: set[int] = set()
        if not after.is_prepared:  # a prepared fight stays in sync with the party, and needs no read markers
            mark_read = {*also_read, *still_fighting, *(() if self.fight.is_prepared else taken_in)}
        return StatblockEffects(stored_keys, put, {*taken_in, *still_fighting}, still_fighting, mark_read, unread)

    def _swap_in(self, fight: Fight, done: int, how: StepKind, label: str, changed_keys: Sequence[int]) -> None:
        """Take on the result of a saved step, and announce the statblocks that the step has changed."""
        self.stored, self.done, self._party_may_have_changed = fight, done, True
        if changed_keys:
            self._is_announcing_write_backs = True
            try:
                self.campaign.history.announce_write_backs(how, label, changed_keys)
            finally:
                self._is_announcing_write_backs = False
        self.fight = self.synced(fight)

    def _announce(self, update: Update) -> Update:
        self._on_changed(self, update)
        return super()._announce(update)

    def _load(self, id_: int, remember_as_open: bool = False) -> None:
        """Read everything first, so that a failure leaves this object as it was."""
        row = self._file.encounter(id_)
        with raise_if_damaged(self.campaign.path):
            records = self._file.records(id_)
            stored, damaged = load_fight_tolerantly(records, self.rulesets, self.campaign.damaged_records)
        fight = self.synced(stored)
        labels = self._read_labels(id_, row.done)
        if remember_as_open:
            self._file.update_meta(open_encounter=id_)
        self.id, self.done = id_, row.done
        vars(self).pop("erosion", None)
        self.stored, self.fight, self.damaged_combatants = stored, fight, damaged
        self.undo_label, self.redo_label = labels
        self._party_may_have_changed = True  # since this fight's last step
        self.undone_rewards = None
        self.volley = row.volley if isinstance(row.volley, dict) else None

    def _read_labels(self, id_: int, done: int) -> tuple[str | None, str | None]:
        entries = self._file.entries
        rows = entries.get(id_, done), entries.next_to_redo(id_, done)
        to_undo, to_redo = (step_label(entries, id_, row) if row else None for row in rows)
        return to_undo, to_redo


def _put_keys(step: StatblockEffects | UndoRedoPlan | None) -> list[int]:
    return [record.summary.key for record in step.put] if step else []
