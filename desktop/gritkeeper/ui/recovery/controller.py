"""The ways on from a file that has gone wrong: a copy, opening it again, a backup. And checking one."""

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
from gritkeeper.ui.recovery.restore_dialog import RestoreDialog, when
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.tasks.thread_task import ThreadTask
from gritkeeper.ui.widgets.basic import tell
from gritkeeper.ui.widgets.file_dialogs import choose_file

Ways = dict[str, Callable[[], object]]
_MAX_LISTED = 12


class CampaignOpener(Protocol):
    """What recovery needs of `CampaignFiles`, which depends on this module."""

    file_filter: str

    @property
    def data_folder(self) -> Path: ...

    def use_user_dirs(self) -> UserDirs: ...

    def open(self, path: Path) -> bool: ...

    def ask_open(self) -> None: ...

    def carry_on_in(self, path: Path) -> None: ...


class RecoveryController:
    def __init__(self, window: QWidget, files: CampaignOpener) -> None:
        self._window, self._files = window, files

    def offer(self, text: str, error: StorageError, path: Path | None, campaign: Campaign | None) -> None:
        """`campaign` is given if the file is the open one."""
        ways: Ways = {}
        for way in error.remedies if path else ():
            assert path is not None
            if way == "copy" and campaign:
                ways["Continue in a copy…"] = partial(self.ask_carry_on, campaign)
            elif way == "reopen":
                ways["Open it again"] = partial(self._files.open, path)
            elif way == "restore":
                advice, restoring = self._ways_to_restore(path)
                text, ways = text + advice, ways | restoring
        if path and not campaign and is_missing(path):
            ways["Find it…"] = self._files.ask_open
        tell(self._window, text, ways)

    def _ways_to_restore(self, path: Path) -> tuple[str, Ways]:
        """Return what to say of that file's backups, and the buttons."""
        own, listing = self._backups_of(path), {"All backups…": partial(self.ask, path)}
        for backups in (own, *own.likely_others()):
            if last := next((each for each in backups.latest_first() if not read_contents(each).error), None):
                advice = "\n\n"
                if backups != own:
                    advice += f"This file has no backup of its own, but {backups.name} may be the same campaign. "
                advice += f"The last good backup is from {when(last)}, and lacks anything later. "
                advice += "It would become a new campaign, and this file would stay as it is."
                return advice, {"Restore that backup": partial(self.restore, last), **listing}
        return "", {**listing} if Backups.all_in(self._files.data_folder) else {}

    def _backups_of(self, path: Path) -> Backups:
        backups = Backups.of(path, self._files.data_folder)
        with suppress(StorageError):  # the others can be restored all the same
            ThreadTask(backups.recover_mirrors).wait_with_progress(self._window, "Looking for backups…")
        return backups

    def ask(self, path: Path | None) -> None:
        backups = self._backups_of(path) if path else None
        RestoreDialog(self._window, self._files.data_folder, backups, self.restore).open()

    def restore(self, backup: Backup) -> None:
        restoring = ThreadTask(partial(restore, backup, self._files.use_user_dirs().data_folder))
        self._open_what_comes(restoring, "Restoring…", self._files.open)

    def ask_carry_on(self, campaign: Campaign) -> None:
        def copy(path: Path, progress: Callable[[float], None]) -> Path:
            campaign.connection.copy_to(path, progress)
            return path

        def chosen(path: Path) -> None:
            self._open_what_comes(ThreadTask(partial(copy, path)), "Copying…", self._files.carry_on_in)

        was, folder = campaign.path, self._files.data_folder
        assert was is not None
        is_gone = is_missing(was) and is_folder(was.parent)
        start = was if is_gone else free_path(folder if is_folder(folder) else Path.home(), f"{was.stem} (continued)")
        choose_file(self._window, "Continue in a copy", start, self._files.file_filter, chosen)

    def _open_what_comes(self, task: ThreadTask[Path], doing: str, open_: Callable[[Path], object]) -> None:
        try:
            if task.wait_with_progress(self._window, doing):
                open_(task.future.result())
        except StorageError as error:
            tell(self._window, str(error))

    def check(self, campaign: Campaign) -> None:
        def run(progress: Callable[[float], None]) -> list[str]:
            with closing((file := CampaignFile.open(path)).connection):
                return find_damage(file, progress)

        assert campaign.path is not None
        path = campaign.path
        try:
            if not (task := ThreadTask(run)).wait_with_progress(self._window, "Checking…"):
                return
            found = task.future.result()
        except StorageError as error:
            self.offer(str(error), error, path, campaign)
            return
        if found:
            self.list_flaws(found, campaign)
        else:
            tell(self._window, f"No damage was found in {path}.", is_good_news=True)

    def list_flaws(self, flaws: list[str], campaign: Campaign) -> None:
        more = [f"And {len(flaws) - _MAX_LISTED:,} more."] * (len(flaws) > _MAX_LISTED)
        text = "\n".join((*flaws[:_MAX_LISTED], *more))
        text += "\n\nWhat is damaged is kept in the file, and left out of play. A backup may have an undamaged copy."
        tell(self._window, text, {"See the backups…": partial(self.ask, campaign.path)})
