"""Starts Qt with no window, for printing from the command line."""

import sys

from PySide6.QtGui import QFontDatabase, QGuiApplication

from gritkeeper.bundled import fonts


def start_qt() -> QGuiApplication:
    # Windows and macOS always have a display, and only their own platform plugin finds their fonts.
    options = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
    app = QGuiApplication(["gritkeeper", *options])
    for file in fonts():
        QFontDatabase.addApplicationFont(file)
    return app
