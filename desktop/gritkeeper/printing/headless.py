"""Starts Qt with no window, for printing from the command line."""

import sys

from PySide6.QtGui import QFontDatabase, QGuiApplication

from gritkeeper.bundled import font_files


def start_qt() -> QGuiApplication:
    # Windows and macOS always have a display, and only their own platform plugin finds their fonts.
    options = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
    app = QGuiApplication(["gritkeeper", *options])
    for file in font_files():
        QFontDatabase.addApplicationFont(file)
    return app
