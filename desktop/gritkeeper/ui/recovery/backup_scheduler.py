"""Backs up the open campaign during play, and watches for another program moving or replacing its file.

If that happens, the window may hold the only copy of its version, so that version is backed up as a "rescue".
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.backups import Backups, Occasion
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import DamagedFileError, FileChangedError, StorageError
from gritkeeper.ui.tasks.thread_task import ThreadTask
from gritkeeper.ui.widgets.timers import Timer

_POLL_MS, _SECONDS_BETWEEN_BACKUPS = 2000, 15 * 60


class BackupScheduler(QObject):
    def __init__(
        self, parent: QObject, campaign: Campaign, path: Path, data_folder: Path, report: Callable[[StorageError], None]
    ) -> None:
        super().__init__(parent)
        self._connection, self._path, self._report = campaign.connection, path, report
        self.backups = Backups.of(path, data_folder, campaign.id)
        self.task: ThreadTask[None] | None = None
        self._last_backup_time: float | None = None
        self._file_time_at_backup = self._file_time_at_rescue = 0  # `last_changed` when the latest of each began
        self._rescue: ThreadTask[None] | None = None
        self._reported: dict[str, StorageError] = {}  # by message
        self._timer = Timer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.poll)
        self._timer.start()

    def poll(self) -> None:
        try:
            if self.task and self.task.future.done():
                finished, self.task = self.task, None
                finished.future.result()
            self._connection.check_file_unchanged()
        except StorageError as error:
            self._report_once(error)
            if isinstance(error, FileChangedError) and self._connection.has_own_version and not self._current_rescue():
                self._rescue, self._file_time_at_rescue = self._start_backup("rescue"), self._connection.last_changed
            return
        # The file is back in its place, so it must be reported again if it goes again.
        self._reported = {
            text: error for text, error in self._reported.items() if not isinstance(error, FileChangedError)
        }
        has_changed = self._file_time_at_backup != self._connection.last_changed
        if self._last_backup_time is None:
            self._start_backup("opening")
        elif has_changed and monotonic() - self._last_backup_time >= _SECONDS_BETWEEN_BACKUPS:
            self._start_backup("play")

    def _current_rescue(self) -> ThreadTask[None] | None:
        """Return the rescue, unless it is out of date because the file was put back and has changed since."""
        return self._rescue if self._file_time_at_rescue == self._connection.last_changed else None

    def _report_once(self, error: StorageError) -> None:
        if str(error) not in self._reported:
            self._reported[str(error)] = error
            self._report(error)

    def _start_backup(self, occasion: Occasion) -> ThreadTask[None]:
        self._stop_task()
        self._last_backup_time, self._file_time_at_backup = monotonic(), self._connection.last_changed
        self.task = ThreadTask(partial(self._back_up, occasion))
        return self.task

    def _back_up(self, occasion: Occasion, progress: Callable[[float], None]) -> None:
        try:
            self.backups.recover_mirrors(progress)
            self.backups.take(self._connection, occasion, progress)
        except DamagedFileError:
            raise
        except StorageError as error:
            if occasion == "rescue":
                raise StorageError(f"No backup could be made of this window's version. {error}", "copy") from error
            raise StorageError(f"No backup was made, though the campaign itself is saved. {error}") from error

    def before_import(self, parent: QWidget) -> bool:
        """Back up, and return False if the GM cancels. An import can be undone, so a failed backup does not stop it."""
        try:
            return self._back_up_with_progress("import", parent, "Backing up first…")
        except StorageError as error:
            self._report_once(error)
            return True

    def before_dropping_redo(self, parent: QWidget) -> bool:
        """Back up before a change drops the undone steps. Return whether that worked, or raise Refusal if cancelled."""
        self._connection.check_file_unchanged()  # if this raises, the change itself would have failed
        try:
            if not self._back_up_with_progress("redo", parent, "Backing up the undone steps…"):
                raise Refusal("The backup was cancelled, so nothing was changed.")
        except StorageError as error:
            self._report_once(error)
            return False
        return True

    def _back_up_with_progress(self, occasion: Occasion, parent: QWidget, text: str) -> bool:
        task = self._start_backup(occasion)
        self.task = None  # its errors go to the caller, and not to the next poll
        return task.wait_with_progress(parent, text)

    def _stop_task(self) -> None:
        if self.task:
            self.task.cancel()
            self.task = None

    def close(self) -> None:
        """Take a last backup if anything was written, or any rescue that a moved or replaced file still needs."""
        self._timer.stop()
        self._stop_task()
        if self._file_was_changed_outside():
            rescue = self._current_rescue()
            is_rescued = rescue is not None and rescue.future.exception() is None
            if self._connection.has_own_version and not is_rescued:
                try:
                    self.backups.take(self._connection, "rescue")
                except StorageError:
                    self._rescue_beside_file()
        elif self._connection.has_written:
            with suppress(StorageError):  # the next opening tries again, and reports any error
                self.backups.recover_mirrors()  # first, since they are older
                self.backups.take(self._connection, "closing")
        self.deleteLater()

    def _file_was_changed_outside(self) -> bool:
        try:
            self._connection.check_file_unchanged(is_thorough=True)
        except StorageError:  # which includes a disk that has been unplugged
            return True
        return False

    def _rescue_beside_file(self) -> None:
        try:
            path = free_path(self._path.parent, f"{self._path.stem} (rescued)")
            self._connection.copy_to(path)
            self._report(StorageError(f"No backup could be made, so the version that was open is now {path}."))
        except StorageError as error:
            self._report(StorageError(f"The version that was open could not be kept. {error}"))
