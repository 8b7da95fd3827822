"""Keeps the log for bug reports, which holds the exceptions and native crashes of the window and its workers."""

import atexit
import faulthandler
import os
import platform
import re
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from gritkeeper import __version__

_MAX_BYTES = 1_000_000
_ENTRY_START = re.compile(rb"^\d{4}-\d\d-\d\d \S+ Gritkeeper ", re.MULTILINE)  # `2025-01-06 20:15:00 Gritkeeper `
_CRASH_START = re.compile(rb"^(Fatal Python error|Windows fatal exception)", re.MULTILINE)  # as faulthandler begins one


class ErrorLog:
    """A crashing process can write only its bare trace, so a trace with no dated entry after it is not yet reported."""

    active: ClassVar["ErrorLog | None"] = None  # the one that this process writes its crashes to

    def __init__(self, path: Path) -> None:
        self.path = path

    def start(self) -> bool:
        """Begin a run of the app, and return whether the last run ended in a crash."""
        has_crashed = False
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            has_crashed = self._explain_new_trace("The last run ended in the crash above.")
            if not has_crashed and self.path.stat().st_size > _MAX_BYTES:
                self.path.replace(self.path.with_name(f"{self.path.name}.1"))
        self.trace_crashes()
        atexit.register(self._on_exit)
        return has_crashed

    def trace_crashes(self) -> None:
        """Have a native crash of this process write the Python stack of each thread to the file."""
        with suppress(OSError):
            faulthandler.enable(os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666))
            ErrorLog.active = self

    def record(self, error: BaseException) -> bool:
        """Write the error with its traceback, and return whether that succeeded."""
        try:
            self._write("".join(traceback.format_exception(error)))
        except OSError:
            return False
        return True

    def _on_exit(self) -> None:
        with suppress(OSError):
            self._explain_new_trace("The window outlived the fault above, and was closed normally.")

    def _explain_new_trace(self, explanation: str) -> bool:
        """If a crash follows the last dated entry, write the explanation under it. Return whether one did."""
        is_new = bool(_CRASH_START.search(_ENTRY_START.split(self.path.read_bytes())[-1]))
        if is_new:
            self._write(f"{explanation}\n")
        return is_new

    def _write(self, text: str) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        heading = f"{datetime.now():%Y-%m-%d %H:%M:%S} Gritkeeper {__version__} on {platform.platform()}"
        with self.path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"\n{heading}\n{text}")
