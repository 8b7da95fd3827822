"""Backs the open campaign up while it is played, and watches for its file being taken away."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.backups import Backups, Occasion
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import DamagedFileError, FileChangedError, StorageError
from gritkeeper.ui.tasks.thread_task import ThreadTask

ROUND_MS, BETWEEN_BACKUPS = 2000, 15 * 60


class BackupScheduler(QObject):
    def __init__(
        self, parent: QObject, campaign: Campaign, path: Path, data_folder: Path, report: Callable[[StorageError], None]
    ) -> None:
        super().__init__(parent)
        self._connection, self._report = campaign.connection, report
        self.backups = Backups.of(path, data_folder, campaign.id)
        self.task: ThreadTask[None] | None = None
        self._last: tuple[float, int] | None = None  # when a backup was last begun, and the file's time then
        self._rescue: ThreadTask[None] | None = None
        self._rescued_change = 0  # the file's time when that was begun
        self._path = path
        self._told: dict[str, StorageError] = {}  # by message
        self._timer = QTimer(self, interval=ROUND_MS)
        self._timer.timeout.connect(self.do_round)
        self._timer.start()

    def do_round(self) -> None:
        try:
            if self.task and self.task.future.done():
                finished, self.task = self.task, None
                finished.future.result()
            self._connection.check_file_unchanged()
        except StorageError as error:
            self.tell_once(error)
            if isinstance(error, FileChangedError) and self._connection.has_own_version and not self._current_rescue():
                self._rescue, self._rescued_change = self._begin("rescue"), self._connection.last_changed
            return
        # The file is in its place, so it is news if it goes again.
        self._told = {said: error for said, error in self._told.items() if not isinstance(error, FileChangedError)}
        if self._last is None:
            self._begin("opening")
        elif monotonic() - self._last[0] >= BETWEEN_BACKUPS and self._last[1] != self._connection.last_changed:
            self._begin("play")

    def _current_rescue(self) -> ThreadTask[None] | None:
        """A file that was moved can be put back and played on, which outdates its rescue."""
        return self._rescue if self._rescued_change == self._connection.last_changed else None

    def tell_once(self, error: StorageError) -> None:
        if str(error) not in self._told:
            self._told[str(error)] = error
            self._report(error)

    def _begin(self, occasion: Occasion) -> ThreadTask[None]:
        self._stop_task()
        self._last = monotonic(), self._connection.last_changed
        self.task = ThreadTask(partial(self._take, occasion))
        return self.task

    def _take(self, occasion: Occasion, progress: Callable[[float], None]) -> None:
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
        """False if the GM cancels. An import can be undone, so it goes on if no backup can be made."""
        try:
            return self._take_while_waiting("import", parent, "Backing up first…")
        except StorageError as error:
            self.tell_once(error)
            return True

    def before_dropping_redo(self, parent: QWidget) -> bool:
        """Return whether a backup was made. If the GM cancels it, the step is refused."""
        self._connection.check_file_unchanged()  # or the step itself would fail
        try:
            if not self._take_while_waiting("redo", parent, "Backing up the undone steps…"):
                raise Refusal("The backup was cancelled, so nothing was changed.")
        except StorageError as error:
            self.tell_once(error)
            return False
        return True

    def _take_while_waiting(self, occasion: Occasion, parent: QWidget, doing: str) -> bool:
        task, self.task = self._begin(occasion), None
        self._timer.stop()
        try:
            return task.wait_with_progress(parent, doing)
        finally:
            self._timer.start()

    def _stop_task(self) -> None:
        if self.task:
            self.task.cancel()
            self.task = None

    def close(self) -> None:
        """Backs up the end of the evening. If the file was taken away, only this window has it."""
        self._timer.stop()
        self._stop_task()
        if self._is_disturbed():
            rescue = self._current_rescue()
            is_rescued = rescue is not None and rescue.future.exception() is None
            if self._connection.has_own_version and not is_rescued:
                try:
                    self.backups.take(self._connection, "rescue")
                except StorageError:
                    self._rescue_beside_it()
        elif self._connection.has_written:
            with suppress(StorageError):  # it is said at the next opening, which tries again
                self.backups.recover_mirrors()  # first, since they are older
                self.backups.take(self._connection, "closing")
        self.deleteLater()

    def _is_disturbed(self) -> bool:
        try:
            self._connection.check_file_unchanged(is_thorough=True)
        except StorageError:  # on a disk that has gone, too
            return True
        return False

    def _rescue_beside_it(self) -> None:
        try:
            self._connection.copy_to(path := free_path(self._path.parent, f"{self._path.stem} (rescued)"))
            self._report(StorageError(f"No backup could be made, so the version that was open is now {path}."))
        except StorageError as error:
            self._report(StorageError(f"The version that was open could not be kept. {error}"))
