"""Qt's application object, scaled to the GM's text size."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QMessageLogContext, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gritkeeper.ui.settings.preferences import text_sizes_that_fit

_SCALE_VARIABLE = "QT_SCALE_FACTOR"


class Application(QApplication):
    file_requested = Signal(object)  # macOS sends a double-clicked file as an event, and not as an argument

    def __init__(self, qt_arguments: list[str], text_size: int | None = None) -> None:
        if text_size:
            os.environ[_SCALE_VARIABLE] = str(text_size / 100)
        qInstallMessageHandler(_explain_no_display)
        super().__init__(["gritkeeper", *qt_arguments])
        qInstallMessageHandler(None)
        if text_size:
            del os.environ[_SCALE_VARIABLE]  # or a restart would inherit it
        self.text_size = text_size or 100
        self.setApplicationName("Gritkeeper")
        self.setDesktopFileName("gritkeeper")

    @classmethod
    def at_text_size(cls, text_size: int) -> "Application":
        """Make the application at this text size, or at the largest size at which the window fits on the monitor.

        Qt must be given its scale before it can measure the monitor, so this may have to start over. That destroys
        every Qt object, so call this before making any that is to last.
        """
        app = cls([], None if text_size == 100 else text_size)
        largest = max(text_sizes_that_fit(app.primaryScreen(), text_size))
        if largest < text_size:
            app.shutdown()
            return cls([], largest)
        return app

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def _explain_no_display(kind: QtMsgType, _context: QMessageLogContext, _message: str) -> None:
    """Exit with one plain line if there is no display. Qt would print a page about plugins, and abort."""
    if kind == QtMsgType.QtFatalMsg:
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        cause = f"display {display} does not answer, or Qt lacks a library for it" if display else "there is no display"
        print(f"Gritkeeper cannot open its window: {cause}.", file=sys.stderr, flush=True)
        os._exit(1)
