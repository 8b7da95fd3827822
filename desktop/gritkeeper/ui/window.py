"""The frame, light enough to show before anything else is loaded."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from gritkeeper.ui.home import Home
from gritkeeper.ui.widgets import label

_ROOMY = QSize(1440, 900)


def _files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class MainWindow(QMainWindow):
    files_dropped = Signal(object)

    def __init__(self, home: Home | None) -> None:
        super().__init__()
        self._home = home
        self.setWindowTitle("Gritkeeper")
        self.setAcceptDrops(True)
        self.setMinimumSize(1100, 600)
        if not (home and self.restoreGeometry(home.geometry())):
            room = self.screen().availableSize()
            self.resize(_ROOMY.boundedTo(room * 0.92))
            if self.size() != _ROOMY:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        opening = label("Opening…", "muted")
        opening.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(opening)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # or a file manager might delete what it has "moved"
        event.setAccepted(bool(_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        if files := _files(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files_dropped.emit(files)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._home:
            self._home.remember_geometry(self.saveGeometry())
        super().closeEvent(event)
