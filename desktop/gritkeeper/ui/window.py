"""The frame, light enough to show before anything else is loaded."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from gritkeeper.ui.home import Home
from gritkeeper.ui.widgets import label

_ROOMY = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self, home: Home | None) -> None:
        super().__init__()
        self._home = home
        self.setWindowTitle("Gritkeeper")
        self.setMinimumSize(1100, 600)
        if not (home and self.restoreGeometry(home.geometry())):
            room = self.screen().availableSize()
            self.resize(_ROOMY.boundedTo(room * 0.92))
            if self.size() != _ROOMY:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        opening = label("Opening…", "muted")
        opening.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(opening)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._home:
            self._home.remember_geometry(self.saveGeometry())
        super().closeEvent(event)
