"""The frame, light enough to show before anything else is loaded."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QMainWindow, QMenuBar, QWidget

from gritkeeper.ui.actions.number_row import digit_of
from gritkeeper.ui.settings.preferences import TEXT_SIZES, Preferences
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.widgets.basic import container, hbox, label
from gritkeeper.ui.widgets.theme import apply_theme

SMALLEST, _ROOMY = QSize(1100, 600), QSize(1440, 900)


def sizes_with_room(screen: QScreen, in_force: int) -> list[int]:
    """The text sizes at which the window fits it."""
    room = screen.availableSize() * (in_force / 100)
    return [size for size in TEXT_SIZES if size <= 100 or room.expandedTo(SMALLEST * (size / 100)) == room]


def _files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


class MainWindow(QMainWindow):
    files_dropped = Signal(object)
    closed = Signal()
    ctrl_digit_pressed = Signal(int)  # on a keyboard whose number row types other characters

    def __init__(self, home: UserDirs | None, preferences: Preferences | None = None, text_size: int = 100) -> None:
        super().__init__()
        self._home = home
        self.may_close: Callable[[], bool] = lambda: True
        self.preferences = preferences or (home.preferences if home else Preferences())
        self.text_size = text_size  # it cannot change while the app runs
        self.preferences.changed.connect(self._follow)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_the_system)
        self.setWindowTitle("Gritkeeper")
        self.setAcceptDrops(True)
        self.setMinimumSize(SMALLEST)
        if not (home and self.restoreGeometry(home.geometry())):
            room = self.screen().availableSize()
            self.resize(_ROOMY.boundedTo(room * 0.92))
            if self.size() != _ROOMY:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._menu_row = hbox(None, gap=0)
        self.setMenuWidget(container(self._menu_row, "menu_row"))
        self._menu_bar = QMenuBar(self.menuWidget())  # a native one attaches itself to the window that it is made in
        self._menu_row.insertWidget(0, self._menu_bar)
        opening = label("Opening…", "muted")
        opening.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(opening)

    def menuBar(self) -> QMenuBar:
        return self._menu_bar

    def add_beside_menus(self, widget: QWidget) -> None:
        """Put a widget at the top right. Qt's own corner is hidden where the system shows the menus, as macOS does."""
        self._menu_row.addWidget(widget)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.modifiers() == Qt.KeyboardModifier.ControlModifier and (digit := digit_of(event)) is not None:
            self.ctrl_digit_pressed.emit(digit)
        else:
            super().keyPressEvent(event)

    def _follow(self, preference: str) -> None:
        if preference == "theme":
            apply_theme(self.preferences.theme)

    def _follow_the_system(self) -> None:
        if self.preferences.theme == "system":
            apply_theme("system")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # or a file manager might delete what it has "moved"
        event.setAccepted(bool(_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        if files := _files(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files_dropped.emit(files)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        if self._home:
            self._home.remember_geometry(self.saveGeometry())
        self.closed.emit()
        super().closeEvent(event)
