"""The part of the driver for the Fight screen: rows, the tray, drags, prompts and the log."""

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from tests.driver.window import WindowDriver


class BoardDriver(WindowDriver):
    @property
    def screen(self):
        return self.app.screens.fight

    @property
    def tray(self):
        return self.screen.tray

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

    def chips(self, name):
        return [text for text, _look in self.screen.model.row(self.who(name)).chips]

    def select(self, *names):
        for at, name in enumerate(names):
            modifier = Qt.KeyboardModifier.ControlModifier if at else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(self.screen.table.viewport(), Qt.MouseButton.LeftButton, modifier, self.point_of(name))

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

    def drop_files(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.drop_on(self.screen.table.viewport() if self.screen.isVisible() else self.window, data)

    def row_names(self, board=None):
        return [row[1] for row in self.rows((board or self.screen).table)]

    def previews(self):
        return {row.name: [str(gauge) for gauge in row.gauges] for row in self.screen.model.previews.values()}

    def log(self):
        model = self.screen.log.model
        return [model.index(row).data() for row in range(model.rowCount())]
