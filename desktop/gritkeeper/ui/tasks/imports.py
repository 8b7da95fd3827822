"""Imports a screen or a dialog on its first use, without stalling the window.

A thread would not do, because PySide sets up each Qt class when it is first named, and takes no lock for that.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt, QThread
from PySide6.QtGui import QGuiApplication

from gritkeeper.campaign.long_work import keep_from_collector
from gritkeeper.ui.tasks.progress import let_window_paint, paint_now_and_then

# The window paints between the modules of these. They are half loaded then, so painting must import none of them.
_SLOW_PACKAGES = (
    "numpy.",
    "pyqtgraph.",
    "jinja2.",
    "gritkeeper.exchange.",
    "gritkeeper.printing.",
    "gritkeeper.ui.encounters.",
    "gritkeeper.ui.forecast.",
)
_MANY_MODULES = 20


class _PausingFinder:
    """Finds no module. Python asks it before each import, which is the chance to let the window paint."""

    def __init__(self) -> None:
        self._pause = paint_now_and_then()
        self.has_set_cursor = False

    def find_spec(self, name: str, *_: object) -> None:
        if name.startswith(_SLOW_PACKAGES) and QThread.isMainThread():
            if not self.has_set_cursor:
                self.has_set_cursor = True
                QGuiApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
            self._pause()
            if name == "pyqtgraph.Qt":
                self._set_up_qt_classes()

    def _set_up_qt_classes(self) -> None:
        """Name each of Qt's classes, with pauses. That module of pyqtgraph would name all 750 in one go."""
        for module in (QtCore, QtGui, QtWidgets):
            for name in dir(module):
                getattr(module, name)
                self._pause()


@contextmanager
def slow_imports() -> Iterator[None]:
    """Let the window paint during the imports in this block, and after them. Keys and clicks wait for their turn."""
    finder, module_count, was_collecting = _PausingFinder(), len(sys.modules), gc.isenabled()
    gc.disable()  # importing makes many objects and no garbage
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        if len(sys.modules) > module_count + _MANY_MODULES:
            keep_from_collector()
        if was_collecting:
            gc.enable()
        if finder.has_set_cursor:
            QGuiApplication.restoreOverrideCursor()
    if len(sys.modules) > module_count:
        let_window_paint()
