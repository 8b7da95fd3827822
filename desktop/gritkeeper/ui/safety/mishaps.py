"""An exception that nothing caught is logged, and shown once. The fight goes on."""

import logging
import platform
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QWidget

from gritkeeper import __version__
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets import tell

_MOST_BYTES = 1_000_000


class Mishaps:
    """For `sys.excepthook`. One in a paint routine comes back many times a second, so each place counts once."""

    def __init__(self, window: QWidget, folder: Path, report: Callable[[StorageError], None]) -> None:
        self._window, self.path, self._report = window, folder / "errors.log", report
        self._seen: set[object] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = (kind, *((frame.f_code, line) for frame, line in list(traceback.walk_tb(trace))[-1:]))
        if (key := str(error) if isinstance(error, StorageError) else place) in self._seen:
            return
        self._seen.add(key)
        traceback.print_exception(error)
        where = ""
        with suppress(OSError):
            self._log(error)
            where = f"\n\nThe details, for a bug report, are in {self.path}"
        if isinstance(error, StorageError):
            self._report(error)
        else:
            summary = f"{kind.__name__}: {error}"[:300]
            tell(self._window, f"Something went wrong. Every step in the log is saved: play on.\n\n{summary}{where}")

    def _log(self, error: BaseException) -> None:
        from logging.handlers import RotatingFileHandler

        self.path.parent.mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(self.path, maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8", errors="replace")
        file.setFormatter(
            logging.Formatter(f"%(asctime)s Gritkeeper {__version__} on {platform.platform()}\n%(message)s")
        )
        file.emit(logging.makeLogRecord({"msg": "".join(traceback.format_exception(error))}))
        file.close()
