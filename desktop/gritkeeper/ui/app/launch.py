"""Starts the app: the window first, and then the slow imports."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QProcess, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gritkeeper.bundled import resource
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.app.application import Application
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.app.single_instance import SingleInstance
from gritkeeper.ui.recovery.exception_hook import ExceptionHook
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.widgets.theme import init_theme

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController

_AFTER_PAINT_MS = 300


def run(file: Path | None, demo: bool) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # every change is saved already
    desk = start(file, demo)
    status = QApplication.exec()
    desk.close()
    if desk.is_restarting:
        module = [] if getattr(sys, "frozen", False) else ["-m", "gritkeeper"]
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # or it would take itself for a worker of this one
        QProcess.startDetached(sys.executable, [*module, str(desk.campaign.path or "--demo")])
    return status


def start(file: Path | None, demo: bool) -> "AppController":
    """Exits, if the app is running already and has taken the file."""
    app = Application.with_room(UserDirs.of_user().preferences.text_size)
    own = UserDirs.of_user()
    home, bell = None if demo else own, None if demo else SingleInstance(own.folder, app)
    if bell and bell.forward_to_running(file):
        sys.exit(0)
    early: list[Path] = []
    app.file_asked.connect(early.append)
    init_theme(app, own.preferences.theme)
    app.setWindowIcon(QIcon(str(resource("icons", "gritkeeper.svg"))))
    window = MainWindow(home, own.preferences, app.text_size)
    window.show()
    app.processEvents()
    from gritkeeper.ui.app.controller import AppController

    desk = AppController(window, home)
    sys.excepthook = mishaps = ExceptionHook(window, own.campaigns, desk.report)
    mishaps.watch_for_crashes()
    desk.files.open_at_start(early[-1] if early else file)
    app.file_asked.connect(desk.come_forward)
    if bell:
        bell.file_requested.connect(desk.come_forward)
        window.closed.connect(bell.leave)
        QTimer.singleShot(_AFTER_PAINT_MS, bell.listen)
        desk.restore_layout()
    gc.freeze()  # what has been loaded stays, so no later collection need look at it
    gc.enable()
    return desk


def screenshot(file: Path | None, picture: Path, size: tuple[int, int]) -> int:
    app = Application(["-platform", "offscreen"])
    init_theme(app)
    from gritkeeper.campaign.files.open import read_campaign
    from gritkeeper.scenario.demo import demo_campaign
    from gritkeeper.ui.app.controller import AppController

    try:
        campaign = read_campaign(file) if file else demo_campaign()
    except StorageError as error:
        print(error, file=sys.stderr)
        return 2
    window = MainWindow(None)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(*size)
    desk = AppController(window, None)
    desk.is_attended = False
    desk.show(campaign)
    window.show()
    app.processEvents()
    saved = window.grab().save(str(picture))
    desk.close()
    if not saved:
        print(f"Could not write {picture}: it needs a .png name in a folder that can be written.", file=sys.stderr)
    return 0 if saved else 2
