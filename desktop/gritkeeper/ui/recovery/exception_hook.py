"""An exception that nothing caught is logged, and shown once. A native crash is reported at the next start."""

import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QWidget

from gritkeeper.error_log import ErrorLog
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets.basic import soon, tell


class ExceptionHook:
    """For `sys.excepthook`. One in a paint routine comes back many times a second, so each place counts once."""

    def __init__(self, window: QWidget, folder: Path, report: Callable[[StorageError], None]) -> None:
        self._window, self._log, self._report = window, ErrorLog(folder / "errors.log"), report
        self._seen: set[object] = set()

    def watch_for_crashes(self) -> None:
        """Log native crashes from now on, and tell the GM if the last run ended in one."""
        if self._log.start():
            text = f"Gritkeeper crashed the last time it ran. Every step in the log was saved.{self._where()}"
            soon(self._window, lambda: tell(self._window, text))

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = (kind, *((frame.f_code, line) for frame, line in list(traceback.walk_tb(trace))[-1:]))
        if (key := str(error) if isinstance(error, StorageError) else place) in self._seen:
            return
        self._seen.add(key)
        traceback.print_exception(error)
        where = self._where() if self._log.record(error) else ""
        if isinstance(error, StorageError):
            self._report(error)
        else:
            summary = f"{kind.__name__}: {error}"[:300]
            tell(
                self._window,
                f"Something went wrong. Every step in the log is saved, so you can keep playing.\n\n{summary}{where}",
            )

    def _where(self) -> str:
        return f"\n\nThe details, for a bug report, are in {self._log.path}"
