"""An exception that nothing caught is logged, and shown once. A native crash is reported at the next start."""

import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QWidget

from gritkeeper.error_log import ErrorLog
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.timers import call_soon


class ExceptionHook:
    """A `sys.excepthook` that reports each failing line only once, since painting can fail many times a second."""

    def __init__(self, window: QWidget, folder: Path, report: Callable[[StorageError], None]) -> None:
        self._window, self._log, self._report = window, ErrorLog(folder / "errors.log"), report
        self._seen: set[object] = set()

    def watch_for_crashes(self) -> None:
        """Log native crashes from now on, and tell the GM if the last run ended in one."""
        if self._log.start():
            text = f"Gritkeeper crashed the last time it ran. Every step in the log was saved.{self._log_note()}"
            call_soon(self._window, lambda: show_message_box(self._window, text))

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        innermost_line = [(frame.f_code, line) for frame, line in traceback.walk_tb(trace)][-1:]
        key = str(error) if isinstance(error, StorageError) else (kind, *innermost_line)
        if key in self._seen:
            return
        self._seen.add(key)
        traceback.print_exception(error)
        log_note = self._log_note() if self._log.record(error) else ""
        if isinstance(error, StorageError):
            self._report(error)
        else:
            summary = f"{kind.__name__}: {error}"[:300]
            text = "Something went wrong. Every step in the log is saved, so you can keep playing."
            show_message_box(self._window, f"{text}\n\n{summary}{log_note}")

    def _log_note(self) -> str:
        return f"\n\nThe details, for a bug report, are in {self._log.path}"
