"""Checks a campaign's file, and offers remedies when it goes wrong: a copy, opening it again, or a backup."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.backups import Backup, Backups
from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.campaign.files.open import free_path
from gritkeeper.campaign.files.restore import read_contents, restore
from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_folder, is_missing
from gritkeeper.ui.recovery.restore_dialog import RestoreDialog, format_backup_time
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.tasks.thread_task import ThreadTask
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file

Buttons = dict[str, Callable[[], object]]  # what each button of a message box does, by its text
_MAX_LISTED = 12


class CampaignOpener(Protocol):
    """The part of `CampaignFiles` that recovery needs. Importing that class would make a cycle."""

    file_filter: str

    @property
    def data_folder(self) -> Path: ...

    def use_user_dirs(self) -> UserDirs: ...

    def open(self, path: Path) -> bool: ...

    def ask_open(self) -> None: ...

    def continue_in(self, path: Path) -> None: ...


class RecoveryController:
    def __init__(self, window: QWidget, files: CampaignOpener) -> None:
        self._window, self._files = window, files

    def offer_remedies(self, text: str, error: StorageError, path: Path | None, campaign: Campaign | None) -> None:
        """Show the text, with a button for each of the error's remedies. Pass `campaign` if the file is open."""
        buttons: Buttons = {}
        if path:
            for remedy in error.remedies:
                if remedy == "copy" and campaign:
                    buttons["Continue in a copy…"] = partial(self.ask_continue_in_copy, campaign)
                elif remedy == "reopen":
                    buttons["Open it again"] = partial(self._files.open, path)
                elif remedy == "restore":
                    advice, restore_buttons = self._restore_options(path)
                    text, buttons = text + advice, buttons | restore_buttons
            if not campaign and is_missing(path):
                buttons["Find it…"] = self._files.ask_open
        show_message_box(self._window, text, buttons)

    def _restore_options(self, path: Path) -> tuple[str, Buttons]:
        """Return advice about the file's latest readable backup, and the buttons that restore it or list them all."""
        own = self._backups_of(path)
        list_button: Buttons = {"All backups…": partial(self.ask_restore, path)}
        for backups in (own, *own.likely_others()):
            latest = next((backup for backup in backups.latest_first() if not read_contents(backup).error), None)
            if latest:
                advice = "\n\n"
                if backups != own:
                    advice += f"This file has no backup of its own, but {backups.name} may be the same campaign. "
                advice += f"The last good backup is from {format_backup_time(latest)}, and lacks anything later. "
                advice += "It would become a new campaign, and this file would stay as it is."
                return advice, {"Restore that backup": partial(self.restore, latest), **list_button}
        return "", list_button if Backups.all_in(self._files.data_folder) else {}

    def _backups_of(self, path: Path) -> Backups:
        backups = Backups.of(path, self._files.data_folder)
        with suppress(StorageError):  # the other backups can still be restored
            ThreadTask(backups.recover_mirrors).wait_with_progress(self._window, "Looking for backups…")
        return backups

    def ask_restore(self, path: Path | None) -> None:
        backups = self._backups_of(path) if path else None
        RestoreDialog(self._window, self._files.data_folder, backups, self.restore).open()

    def restore(self, backup: Backup) -> None:
        task = ThreadTask(partial(restore, backup, self._files.use_user_dirs().data_folder))
        self._wait_and_open(task, "Restoring…", self._files.open)

    def ask_continue_in_copy(self, campaign: Campaign) -> None:
        def copy(path: Path, progress: Callable[[float], None]) -> Path:
            campaign.connection.copy_to(path, progress)
            return path

        def copy_and_open(path: Path) -> None:
            self._wait_and_open(ThreadTask(partial(copy, path)), "Copying…", self._files.continue_in)

        assert campaign.path is not None
        start, folder = campaign.path, self._files.data_folder
        if not (is_missing(start) and is_folder(start.parent)):  # a file that has gone can take its old path again
            start = free_path(folder if is_folder(folder) else Path.home(), f"{start.stem} (continued)")
        choose_file(self._window, "Continue in a copy", start, self._files.file_filter, copy_and_open)

    def _wait_and_open(self, task: ThreadTask[Path], text: str, open_file: Callable[[Path], object]) -> None:
        try:
            if task.wait_with_progress(self._window, text):
                open_file(task.future.result())
        except StorageError as error:
            show_message_box(self._window, str(error))

    def check(self, campaign: Campaign) -> None:
        def check_file(progress: Callable[[float], None]) -> list[str]:
            file = CampaignFile.open(path)
            with closing(file.connection):
                return find_damage(file, progress)

        assert campaign.path is not None
        path = campaign.path
        task = ThreadTask(check_file)
        try:
            if not task.wait_with_progress(self._window, "Checking…"):
                return
        except StorageError as error:
            self.offer_remedies(str(error), error, path, campaign)
            return
        if damage := task.future.result():
            self.list_damage(damage, campaign)
        else:
            show_message_box(self._window, f"No damage was found in {path}.", is_good_news=True)

    def list_damage(self, messages: list[str], campaign: Campaign) -> None:
        text = "\n".join(messages[:_MAX_LISTED])
        if len(messages) > _MAX_LISTED:
            text += f"\nAnd {len(messages) - _MAX_LISTED:,} more."
        text += "\n\nWhat is damaged is kept in the file, and left out of play. A backup may have an undamaged copy."
        show_message_box(self._window, text, {"See the backups…": partial(self.ask_restore, campaign.path)})
