"""Starts the app: the window first, and then the slow imports."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QMessageLogContext, QProcess, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gritkeeper.bundled import resource
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.home import Home
from gritkeeper.ui.theme import dress
from gritkeeper.ui.widgets import tell
from gritkeeper.ui.window import MainWindow, sizes_with_room

if TYPE_CHECKING:
    from gritkeeper.ui.desk import Desk

_ICON_MS = 150  # drawing it loads the SVG plugin, which can wait for the first paint


def run(file: Path | None, demo: bool) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # every change is saved already
    desk = start(file, demo)
    sys.excepthook = _Faults(desk.window)
    status = QApplication.exec()
    desk.close()
    if desk.is_restarting:
        module = [] if getattr(sys, "frozen", False) else ["-m", "gritkeeper"]
        QProcess.startDetached(sys.executable, [*module, str(desk.campaign.path or "--demo")])
    return status


def start(file: Path | None, demo: bool) -> "Desk":
    app, text_size = _at_a_size_with_room(Home.of_user().preferences.text_size)
    own = Home.of_user()  # anew, since a change of size ends every Qt object
    home, preferences = None if demo else own, own.preferences
    dress(app, preferences.theme)
    window = MainWindow(home, preferences, text_size)
    window.show()
    app.processEvents()
    from gritkeeper.ui.desk import Desk

    desk = Desk(window, home)
    desk.files.open_at_start(file)
    if home:
        desk.restore_layout()
    QTimer.singleShot(_ICON_MS, lambda: app.setWindowIcon(QIcon(str(resource("icons", "gritkeeper.svg")))))
    gc.freeze()  # what has been loaded stays, so no later collection need look at it
    gc.enable()
    return desk


def screenshot(file: Path | None, picture: Path, size: tuple[int, int]) -> int:
    app = _application(["-platform", "offscreen"])
    dress(app)
    from gritkeeper.campaign.opening import open_campaign
    from gritkeeper.scenario.demo import demo_campaign
    from gritkeeper.ui.desk import Desk

    try:
        campaign = open_campaign(file) if file else demo_campaign()
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    window = MainWindow(None)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(*size)
    desk = Desk(window, None)
    desk.show(campaign)
    window.show()
    app.processEvents()
    saved = window.grab().save(str(picture))
    desk.close()
    if not saved:
        print(f"Could not write {picture}: it needs a .png name in a folder that can be written.", file=sys.stderr)
    return 0 if saved else 2


def _application(qt_arguments: list[str], text_size: int = 100) -> QApplication:
    if text_size != 100:
        os.environ["QT_SCALE_FACTOR"] = str(text_size / 100)
    qInstallMessageHandler(_explain_no_display)
    app = QApplication(["gritkeeper", *qt_arguments])
    qInstallMessageHandler(None)
    if text_size != 100:
        del os.environ["QT_SCALE_FACTOR"]  # or a restart would inherit it
    app.setApplicationName("Gritkeeper")
    return app


def _at_a_size_with_room(wanted: int) -> tuple[QApplication, int]:
    """Qt must be given its scale before it can say how large the screen is."""
    app = _application([], wanted)
    size = min(wanted, sizes_with_room(app.primaryScreen(), wanted)[-1])
    if size != wanted:
        app.shutdown()
        os.environ["QT_SCALE_FACTOR"] = "1"  # Qt would keep the last
        app = _application([], size)
        os.environ.pop("QT_SCALE_FACTOR", None)
    return app, size


def _explain_no_display(kind: QtMsgType, _context: QMessageLogContext, _message: str) -> None:
    """Qt would abort, after a page about plugins."""
    if kind == QtMsgType.QtFatalMsg:
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        cause = f"display {display} does not answer, or Qt lacks a library for it" if display else "there is no display"
        print(f"Gritkeeper cannot open its window: {cause}.", file=sys.stderr, flush=True)
        os._exit(1)


class _Faults:
    """Shows each distinct fault once: one in a paint routine comes back many times a second."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._seen: set[str] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        summary = f"{kind.__name__}: {error}"
        if summary not in self._seen:
            self._seen.add(summary)
            traceback.print_exception(error)
            tell(self._window, f"Something went wrong. Every step in the log is saved.\n\n{summary}")
