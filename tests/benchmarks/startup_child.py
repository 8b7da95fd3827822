"""Starts the app or the floor, and prints the peak memory in KiB once the window has painted its data.

Usage: python -m tests.benchmarks.startup_child app|floor|amber_floor [CAMPAIGN]
"""

import gc
import os
import sys
from pathlib import Path


def start_floor(path):
    """Show a bare window with one value from a SQLModel file."""
    from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
    from sqlmodel import Field, Session, SQLModel, create_engine

    class Cover(SQLModel, table=True):
        id: int = Field(primary_key=True)
        name: str

    QApplication([])
    with Session(create_engine(f"sqlite:///{path}")) as session:
        label = QLabel(session.get(Cover, 1).name)
    window = QMainWindow()
    window.setCentralWidget(label)
    window.resize(1440, 900)
    window.show()
    return window, label


def run_amber_floor(path):
    """Show the floor in the colour that `frozen_app.py` watches for, until the process is ended."""
    from PySide6.QtGui import QColor, QPalette
    from PySide6.QtWidgets import QApplication

    window, _ = start_floor(path)
    window.setPalette(QPalette(QColor("#f2b138")))
    sys.exit(QApplication.exec())


def start_app(path):
    from gritkeeper.cli import main  # noqa: F401 (the real command imports it too)

    gc.disable()  # as the real command does
    from gritkeeper.ui.app.launch import start

    app = start(path, demo=False)
    return app, app.screens.fight.table.viewport()


def report_when_painted(widget):
    from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer

    def report():
        # `getrusage` would also count the parent's memory from before the exec.
        print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0], flush=True)
        os._exit(0)

    class PaintFilter(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, report)
            return False

    widget.installEventFilter(PaintFilter(widget))
    QCoreApplication.exec()


if __name__ == "__main__":
    start = {"floor": start_floor, "amber_floor": run_amber_floor, "app": start_app}[sys.argv[1]]
    owner, widget = start(Path(sys.argv[2]) if len(sys.argv) > 2 else None)  # `owner` keeps the widget alive
    report_when_painted(widget)
