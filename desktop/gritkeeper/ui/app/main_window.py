"""The main window, which is light enough to show before the campaign's code has been imported."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QWidget

from gritkeeper.ui.actions.number_row import digit_on_key
from gritkeeper.ui.exchange.mime_data import local_files, read_pasted
from gritkeeper.ui.settings.preferences import MIN_WINDOW_SIZE, Preferences
from gritkeeper.ui.settings.user_dirs import UserDirs
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import container, hbox
from gritkeeper.ui.widgets.theme import apply_theme
from gritkeeper.ui.widgets.timers import call_soon, is_job_paused

_PREFERRED_SIZE = QSize(1440, 900)


def _can_import(event: QDropEvent) -> bool:
    """Text that is dragged within the app, as from one field to another, is no import."""
    data = event.mimeData()
    return bool(local_files(data)) or (event.source() is None and (data.hasText() or data.hasHtml()))


class MainWindow(QMainWindow):
    dropped = Signal(object)  # with the Pasted
    closed = Signal()
    ctrl_digit_pressed = Signal(int)  # on a keyboard whose number row types other characters

    def __init__(
        self, user_dirs: UserDirs | None, preferences: Preferences | None = None, text_size: int = 100
    ) -> None:
        super().__init__()
        self._user_dirs = user_dirs
        self.may_close: Callable[[], bool] = lambda: True
        self.preferences = preferences or (user_dirs.preferences if user_dirs else Preferences())
        self.text_size = text_size  # it cannot change while the app runs
        self.preferences.changed.connect(self._on_preference_changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._on_system_theme_changed)
        self.setWindowTitle("Gritkeeper")
        self.setAcceptDrops(True)
        self.setMinimumSize(MIN_WINDOW_SIZE)
        if not (user_dirs and self.restoreGeometry(user_dirs.geometry())):
            self.resize(_PREFERRED_SIZE.boundedTo(self.screen().availableSize() * 0.92))
            if self.size() != _PREFERRED_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._menu_row = hbox(None, gap=0)
        self.setMenuWidget(container(self._menu_row, "menu_row"))
        self._menu_bar = QMenuBar(self.menuWidget())  # a native one attaches itself to the window that it is made in
        self._menu_row.insertWidget(0, self._menu_bar)
        placeholder = label("Opening…", "muted")
        placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(placeholder)

    def menuBar(self) -> QMenuBar:
        return self._menu_bar

    def add_beside_menus(self, widget: QWidget) -> None:
        """Put a widget at the top right. Qt's own corner is hidden where the system shows the menus, as macOS does."""
        self._menu_row.addWidget(widget)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.modifiers() == Qt.KeyboardModifier.ControlModifier and (digit := digit_on_key(event)) is not None:
            self.ctrl_digit_pressed.emit(digit)
        else:
            super().keyPressEvent(event)

    def _on_preference_changed(self, preference: str) -> None:
        if preference == "theme":
            apply_theme(self.preferences.theme)

    def _on_system_theme_changed(self) -> None:
        if self.preferences.theme == "system":
            if is_job_paused():  # a widget that is half built cannot take a new theme
                call_soon(self, self._on_system_theme_changed)
            else:
                apply_theme("system")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # or a file manager might delete what it has "moved"
        event.setAccepted(_can_import(event))

    def dropEvent(self, event: QDropEvent) -> None:
        if _can_import(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.dropped.emit(read_pasted(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        if self._user_dirs:
            self._user_dirs.remember_geometry(self.saveGeometry())
        self.closed.emit()
        super().closeEvent(event)
