"""Qt with no window, for printing from the command line."""

import sys

from PySide6.QtGui import QFontDatabase, QGuiApplication

from gritkeeper.bundled import fonts


def start_qt() -> QGuiApplication:
    # Windows and macOS always have a display, and their own platform knows their fonts.
    app = QGuiApplication(["gritkeeper", *["-platform", "offscreen"] * (sys.platform not in ("win32", "darwin"))])
    for file in fonts():
        QFontDatabase.addApplicationFont(file)
    return app
