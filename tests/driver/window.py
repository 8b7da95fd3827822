"""The part of the driver that suits any screen: keys, clicks, menus, dialogs and forms."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QLineEdit, QWidget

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
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def leave(self):
        self.app.close()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        path = self.campaign.path
        self.app.close()
        self.app.show_campaign(open_campaign(path))
        self.settle()

    def settle(self):
        """Gives the keys to the top window, as a window manager would."""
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
        self.click(button)
        next(item for item in button.popup_menu.actions() if item.text().partition("\t")[0] == text).trigger()
        button.popup_menu.close()

    def fill(self, **fields):
        """In the open form. `stats_hits` is the field `hits` within `stats`."""
        for path, value in fields.items():
            self.dialog.form.editor(*path.split("_", path.startswith("stats_"))).write(value)

    def shown_text(self, widget):
        return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())

    def sentences(self, widget):
        self.settle()
        return [each.accessibleName() for each in widget.findChildren(RichLabel) if each.isVisible()]

    def rows(self, listing):
        model = listing.model()
        return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]

    def menu(self, id_):
        self.settle()
        assert self.app.actions.by_id[id_].isEnabled()
        self.app.actions.by_id[id_].trigger()
        self.settle()

    @property
    def notice(self):
        self.settle()
        return self.app.current_screen.notice.text() * self.app.current_screen.notice.isVisible()

    def name_the_file(self, path):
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
