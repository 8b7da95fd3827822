"""The part of the driver that suits any screen: keys, clicks, menus, dialogs and forms."""

import shutil
import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QLineEdit, QMenu, QWidget

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.ui.app.controller import AppController
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.widgets.rich_label import RichLabel
from tests.table import Table


class WindowDriver(Table):
    def __init__(self, user_dirs=None, size=(1440, 900)):
        self.window = MainWindow(user_dirs)
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.app = AppController(self.window, user_dirs)
        self.window.show()

    @property
    def campaign(self):
        return self.app.campaign

    @property
    def dialog(self):
        """The dialog that was opened last and is still showing, or None."""
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def leave(self):
        """Close the campaign and destroy the window."""
        self.app.close()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        """Close the campaign, and open its file again in the same window."""
        path = self.campaign.path
        self.app.close()
        self.app.show_campaign(open_campaign(path))
        self.settle()

    def settle(self):
        """Activate the top window, as a window manager would, and return the widget that gets the next key."""
        QApplication.processEvents()
        top = self.dialog or self.window
        if not top.isActiveWindow():
            top.activateWindow()
            assert QTest.qWaitForWindowActive(top)
        return QApplication.activePopupWidget() or QApplication.focusWidget() or top

    def press(self, *keys):
        for key in keys:
            if len(key) == 1:
                self.type(key.lower())
            else:
                chord = QKeySequence(key)[0]
                QTest.keyClick(self.settle(), chord.key(), chord.keyboardModifiers())
        self.settle()

    def type(self, text):
        for character in text:
            QTest.keyClicks(self.settle(), character)
        self.settle()

    def click(self, widget, at=None):
        self.settle()
        assert widget.isVisible()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())
        self.settle()

    def choose(self, button, text):
        """Choose an item from a button's menu."""
        self.click(button)
        next(item for item in button.popup_menu.actions() if item.text().partition("\t")[0] == text).trigger()
        button.popup_menu.close()

    def fill(self, **fields):
        """Fill in the open dialog's form. `stats_hits` means the field `hits` within `stats`."""
        for path, value in fields.items():
            parts = path.split("_", 1) if path.startswith("stats_") else [path]
            self.field(*parts).write(value)

    def shown_text(self, widget):
        return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())

    def sentences(self, widget):
        self.settle()
        return [each.accessibleName() for each in widget.findChildren(RichLabel) if each.isVisible()]

    def rows(self, listing):
        model = listing.model()
        return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]

    def menu_action(self, id_):
        return self.app.actions.by_id[id_]

    def menu(self, id_):
        """Choose the menu action that has this id."""
        self.settle()
        assert self.menu_action(id_).isEnabled()
        self.menu_action(id_).trigger()
        self.settle()

    @property
    def notice(self):
        """The text of the notice on the current screen, or "" if none is showing."""
        self.settle()
        notice = self.app.current_screen.notice
        return notice.text() if notice.isVisible() else ""

    def name_the_file(self, path):
        """Answer the open file dialog."""
        self.settle()
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.settle()

    def drop_on(self, widget, data):
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            self._deliver(widget, kind, widget.rect().center(), data)
        self.settle()

    def _deliver(self, widget, kind, at, data, shift=False):
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier if shift else Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, kind(at, Qt.DropAction.CopyAction, data, *held))
        QApplication.processEvents()

    def button(self, text, within=None):
        """Return the visible button with this text, in the open dialog or else in the window."""
        self.settle()
        buttons = (within or self.dialog or self.window).findChildren(QAbstractButton)
        return next(button for button in buttons if button.text() == text and button.isVisible())

    def click_button(self, text, within=None):
        self.click(self.button(text, within))

    def widget(self, name, within=None):
        """Return the visible widget that a screen reader calls by this name, in the open dialog or else the window."""
        self.settle()
        widgets = (within or self.dialog or self.window).findChildren(QWidget)
        return next(widget for widget in widgets if widget.accessibleName() == name and widget.isVisible())

    def field(self, *path):
        """Return the editor of a field of the open dialog's form."""
        return self.dialog.form.editor(*path)

    def show_screen(self, name):
        self.app.show_screen(name)
        self.settle()
        return self.app.current_screen

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            QTest.qWait(10)

    def answer_message(self, text):
        """Click a button of the open message box, and wait for its action, which runs after the box has closed."""
        self.button(text).click()
        QTest.qWait(20)
        if self.window.isVisible():
            self.settle()

    # The campaign's file and its backups

    def open_file(self, path):
        return self.app.files.open(path)

    def open_demo(self):
        self.app.files.open_demo()

    def open_copy_at(self, path):
        """Copy the open campaign's file to this path, open the copy, and return the path."""
        self.open_file(shutil.copy(self.campaign.path, path))
        return path

    def open_recent_menu(self):
        """Return the actions of File → Open recent."""
        menu = self.app.actions.menus["file"].findChild(QMenu)
        menu.aboutToShow.emit()
        return menu.actions()

    def save_status(self):
        """Return the text in the window's corner, such as "Test · saved"."""
        return self.shown_text(self.app.status_corner)

    def has_save_warning(self):
        return self.app.status_corner.save_warning.isVisible()

    def backups(self):
        """Return the open campaign's backups, the latest first."""
        return Backups.of(self.campaign.path, self.app.files.data_folder).latest_first()

    def poll_backups(self):
        """Do what the backup scheduler's timer does, and wait for any backup that it starts."""
        scheduler = self.app.backup_scheduler
        scheduler.poll()
        if scheduler.task:
            scheduler.task.future.exception()
            scheduler.poll()
        self.settle()

    def make_backups_fail(self):
        """Put a file where the folder of backups should be."""
        self.app.files.data_folder.mkdir(parents=True)
        (self.app.files.data_folder / "Backups").write_text("in the way")

    def open_restore_dialog(self):
        """Return the dialog's rows, once it has read every backup."""
        self.menu("restore")
        self.wait_until(lambda: not self.dialog.read_timer.isActive())
        return self.rows(self.dialog.list)
