"""Qt's application object, at the GM's text size."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QMessageLogContext, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gritkeeper.ui.app.main_window import sizes_with_room

_SCALE = "QT_SCALE_FACTOR"


class Application(QApplication):
    file_asked = Signal(object)  # macOS sends a double-clicked file as an event, and not as an argument

    def __init__(self, qt_arguments: list[str], text_size: int | None = None) -> None:
        if text_size:
            os.environ[_SCALE] = str(text_size / 100)
        qInstallMessageHandler(_explain_no_display)
        super().__init__(["gritkeeper", *qt_arguments])
        qInstallMessageHandler(None)
        if text_size:
            del os.environ[_SCALE]  # or a restart would inherit it
        self.text_size = text_size or 100
        self.setApplicationName("Gritkeeper")
        self.setDesktopFileName("gritkeeper")

    @classmethod
    def with_room(cls, text_size: int) -> "Application":
        """Qt must be given its scale before it can say how large the screen is. Starting over ends every Qt object."""
        app = cls([], None if text_size == 100 else text_size)
        if (most := sizes_with_room(app.primaryScreen(), text_size)[-1]) < text_size:
            app.shutdown()
            return cls([], most)
        return app

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_asked.emit(Path(event.file()))
            return True
        return super().event(event)


def _explain_no_display(kind: QtMsgType, _context: QMessageLogContext, _message: str) -> None:
    """Qt would abort, after a page about plugins."""
    if kind == QtMsgType.QtFatalMsg:
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        cause = f"display {display} does not answer, or Qt lacks a library for it" if display else "there is no display"
        print(f"Gritkeeper cannot open its window: {cause}.", file=sys.stderr, flush=True)
        os._exit(1)
