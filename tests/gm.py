"""Works the real window as a GM does: keys, clicks and drag events."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QLineEdit, QPushButton

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.ui.app.controller import AppController
from gritkeeper.ui.app.main_window import MainWindow
from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from gritkeeper.ui.widgets.rich_label import RichLabel
from tests.table import Table


class Gm(Table):
    def __init__(self, user_dirs=None, size=(1440, 900)):
        self.window = MainWindow(user_dirs)
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.app = AppController(self.window, user_dirs)
        self.window.show()
        self._parcel = None

    @property
    def campaign(self):
        return self.app.campaign

    @property
    def screen(self):
        return self.app.screens.fight

    @property
    def tray(self):
        return self.screen.tray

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
        next(item for item in button.choices.actions() if item.text().partition("\t")[0] == text).trigger()
        button.choices.close()

    def tool(self, text, within=None):
        """Clicks a button of the inspector's, or of another part."""
        buttons = (within or self.screen.inspector).findChildren(QPushButton)
        self.settle()
        self.click(next(each for each in buttons if each.text() == text and each.isVisible()))

    def attack(self, attacker, target, number=0):
        self.select(attacker)
        self.drag(self.screen.inspector.attacks.chips[number], target)

    @property
    def prompt(self):
        return self.screen.dealer.prompt

    def sentences(self, widget):
        self.settle()
        return [each.accessibleName() for each in widget.findChildren(RichLabel) if each.isVisible()]

    def chips(self, name):
        return [text for text, _look in self.screen.model.row(self.who(name)).chips]

    def select(self, *names):
        for at, name in enumerate(names):
            modifier = Qt.KeyboardModifier.ControlModifier if at else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(self.screen.table.viewport(), Qt.MouseButton.LeftButton, modifier, self.point_of(name))

    def fill(self, **fields):
        """In the open form. `stats_hits` is the field `hits` within `stats`."""
        for path, value in fields.items():
            self.dialog.form.editor(*path.split("_", path.startswith("stats_"))).write(value)

    def shown_text(self, widget):
        return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())

    def point_of(self, name):
        self.settle()
        return self.screen.table.row_rect(self.who(name)).center()

    def number(self, amount):
        return self.tray.numbers[amount - 1]

    def pick_up(self, load):
        """A chip, or the ids of rows."""
        self._parcel = ActionMimeData(load if isinstance(load, tuple) else load.pick_up())
        self._send(QDragEnterEvent, QPoint(5, self.screen.table.viewport().height() // 2))
        return self._parcel.load

    def hover(self, where):
        self._at = self.point_of(where) if isinstance(where, str) else where
        self._send(QDragMoveEvent, self._at)

    def drop(self, shift=False):
        self._send(QDropEvent, self._at, shift)

    def abandon(self):
        QApplication.sendEvent(self.screen.table.viewport(), QDragLeaveEvent())

    def drag(self, load, where, shift=False):
        self.pick_up(load)
        self.hover(where)
        self.drop(shift)

    def _send(self, kind, at, shift=False):
        self._deliver(self.screen.table.viewport(), kind, at, self._parcel, shift)

    def _deliver(self, widget, kind, at, data, shift=False):
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier if shift else Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, kind(at, Qt.DropAction.CopyAction, data, *held))
        QApplication.processEvents()

    def drop_on(self, widget, data):
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            self._deliver(widget, kind, widget.rect().center(), data)
        self.settle()

    def drop_files(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.drop_on(self.screen.table.viewport() if self.screen.isVisible() else self.window, data)

    def preview(self):
        """The import's, once it has read everything."""
        self.settle()
        while self.dialog.read_task.is_busy:
            QTest.qWait(10)
        return self.dialog

    def name_the_file(self, path):
        self.settle()
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.settle()

    def menu(self, id_):
        self.settle()
        assert self.app.actions.by_id[id_].isEnabled()
        self.app.actions.by_id[id_].trigger()
        self.settle()

    def rows(self, listing):
        model = listing.model()
        return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]

    def row_names(self, board=None):
        return [row[1] for row in self.rows((board or self.screen).table)]

    @property
    def notice(self):
        self.settle()
        return self.app.current_screen.notice.text() * self.app.current_screen.notice.isVisible()

    def previews(self):
        return {row.name: [str(gauge) for gauge in row.gauges] for row in self.screen.model.previews.values()}

    def log(self):
        model = self.screen.log.model
        return [model.index(row).data() for row in range(model.rowCount())]
