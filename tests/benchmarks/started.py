"""One start, of the app or of the floor. Prints the peak memory in KiB once the window has painted its data."""

import gc
import os
import sys
from pathlib import Path


def floor(path):
    """A bare window that opens a SQLModel file."""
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


def amber(path):
    """The floor, in a colour that can be seen from outside. It stays until it is ended."""
    from PySide6.QtGui import QColor, QPalette
    from PySide6.QtWidgets import QApplication

    window, _ = floor(path)
    window.setPalette(QPalette(QColor("#f2b138")))
    sys.exit(QApplication.exec())


def app(path):
    from gritkeeper.cli import main  # noqa: F401 (the real command pays for it)

    gc.disable()  # as the real command does
    from gritkeeper.ui.app.launch import start

    app = start(path, demo=False)
    return app, app.screens.fight.table.viewport()


def report_when_painted(widget):
    from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer

    def report():
        # Not getrusage: that would count the parent's memory from before the exec.
        print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0], flush=True)
        os._exit(0)

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, report)
            return False

    widget.installEventFilter(Watch(widget))
    QCoreApplication.exec()


if __name__ == "__main__":
    kept, painted = {"floor": floor, "amber": amber, "app": app}[sys.argv[1]](
        Path(sys.argv[2]) if sys.argv[2:] else None
    )
    report_when_painted(painted)
