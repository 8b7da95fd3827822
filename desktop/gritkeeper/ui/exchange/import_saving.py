"""Saves an import that the GM has confirmed, after any backup, and any question about a game that it changes."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.exchange.importer.commit import DuplicatePolicy, ImportCommit
from gritkeeper.storage.values import CampaignEdit
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.progress import run_with_progress

_MAX_WITHOUT_BACKUP = 12


class ImportSaver(NamedTuple):
    parent: QWidget
    campaign: Campaign
    backup_scheduler: BackupScheduler | None

    def save(
        self, commit: ImportCommit, policy: DuplicatePolicy, is_in_play: bool, on_saved: Callable[[CampaignEdit], None]
    ) -> None:
        """Raise Refusal or StorageError if it cannot be saved. In play, a few new statblocks wait for no backup."""
        edit, change = commit.build_edit(policy), commit.game_change(policy)
        if change and not run_with_progress(self.parent, "Working out what changes…", change.steps(), change.total):
            raise Cancelled
        whole = change.joined_with(edit) if change else edit
        needs_backup = not is_in_play or bool(change) or policy == "replace" or len(edit.put) > _MAX_WITHOUT_BACKUP

        def apply(over: QWidget) -> bool:
            if needs_backup and self.backup_scheduler and not self.backup_scheduler.before_import(over):
                raise Cancelled
            if whole.put or whole.rules:
                self.campaign.history.apply_edit(whole, "Importing…")
            return True

        if change and change.is_in_use:
            from gritkeeper.ui.game_files.change_dialog import GameChangeDialog

            question: GameChangeDialog = GameChangeDialog(
                self.parent, change, lambda: apply(question), "Change the game and import"
            )
            question.accepted.connect(lambda: on_saved(edit))
            question.open()
        else:
            apply(self.parent)
            on_saved(edit)
