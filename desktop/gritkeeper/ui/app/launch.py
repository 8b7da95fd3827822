"""Starts the app. The window is shown first, and the slow imports come after it."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QProcess, Qt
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
from gritkeeper.ui.widgets.timers import call_later

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController

_LISTEN_DELAY_MS = 300  # so that QtNetwork is imported after the first paint


def run(file: Path | None, demo: bool) -> int:
    """Run the app until its window closes, and return the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends the app at once, since each step is saved as it is made
    controller = start(file, demo)
    status = QApplication.exec()
    controller.close()
    if controller.is_restarting:
        module = [] if getattr(sys, "frozen", False) else ["-m", "gritkeeper"]
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # or the new process would act as a worker of this one
        QProcess.startDetached(sys.executable, [*module, str(controller.campaign.path or "--demo")])
    return status


def start(file: Path | None, demo: bool) -> "AppController":
    """Show the window with a campaign. Except for a demo, if the app is running already, send it the file and exit."""
    app = Application.at_text_size(UserDirs.of_user().preferences.text_size)
    user_dirs = UserDirs.of_user()  # again, since making the application may have destroyed the first's Qt objects
    instance = None if demo else SingleInstance(user_dirs.settings_folder, app)
    if instance and instance.forward_to_running(file):
        sys.exit(0)
    requested_files: list[Path] = []
    app.file_requested.connect(requested_files.append)
    init_theme(app, user_dirs.preferences.theme)
    app.setWindowIcon(QIcon(str(resource("icons", "gritkeeper.svg"))))
    remember_in = None if demo else user_dirs  # a demo leaves no trace among the recent campaigns
    window = MainWindow(remember_in, user_dirs.preferences, app.text_size)
    window.show()
    app.processEvents()
    from gritkeeper.ui.app.controller import AppController

    controller = AppController(window, remember_in)
    sys.excepthook = hook = ExceptionHook(window, user_dirs.data_folder, controller.report_storage_error)
    hook.watch_for_crashes()
    controller.open_at_start(requested_files[-1] if requested_files else file)
    app.file_requested.connect(controller.bring_to_front)
    if instance:  # which a demo does not have
        instance.file_requested.connect(controller.bring_to_front)
        window.closed.connect(instance.release)
        call_later(instance, _LISTEN_DELAY_MS, instance.listen)
        controller.restore_layout()
    gc.freeze()  # what has been loaded stays, so no later collection need look at it
    gc.enable()  # cli/main.py turned it off for the imports
    return controller


def screenshot(file: Path | None, picture: Path, size: tuple[int, int]) -> int:
    """Save a picture of the window on a campaign or on the demo, and return the exit status."""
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
    controller = AppController(window, None)
    controller.is_interactive = False
    controller.show_campaign(campaign)
    window.show()
    app.processEvents()
    saved = window.grab().save(str(picture))
    controller.close()
    if not saved:
        print(f"Could not write {picture}: it needs a .png name in a folder that can be written.", file=sys.stderr)
    return 0 if saved else 2
