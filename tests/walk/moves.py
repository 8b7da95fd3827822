"""The random moves that a walk makes. Input goes to the windows, so Qt routes it as it would a GM's."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QHelpEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from gritkeeper.ui.board.tray.chips import Chip

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_MODIFIER, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
_MODIFIERS = (*[NO_MODIFIER] * 8, SHIFT, Qt.KeyboardModifier.ControlModifier)
_KEYS = (
    *("Return", "Return", "Return", "Tab", "Tab", "Shift+Tab", "Space", "Esc", "Backspace", "Del"),
    *("Up", "Down", "Up", "Down", "Left", "Right", "Home", "End", "PgUp", "PgDown", "Shift+Down"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+A", "Ctrl+C", "Ctrl+V", "1", "2", "3", "4"),
)
_NUMBERS = ("0", "1", "2", "3", "5", "8", "12", "20", "45", "-1", "999", "1000000", "99999999")
_DAMAGE = (
    *("1", "3", "7", "12", "30", "+4", "+1d6+2", "2d6+3", "1d6!", "4d6kh3", "4 fire", "4 magical fire", "7+5"),
    *("2d6 slashing + 3 cold", "1000d1", "999d2", "1d6+", "0", "1000000"),
)
_WORDS = (
    "",
    " ",
    "Ogre",
    "Burning",
    "Prone",
    "fire",
    "a",
    "o",
    "<b>R&D</b>",
    "=1+1",
    "Ra'zi",
    "魔王",
    "x" * 70,
    "%s {0}",
)
_CONDITIONS = ("Burning", "Bleeding 3", "Prone", "Stunned", "Poisoned", "Cursed by Morvane")
_PASTED = ("x" * 300, "word " * 4001, "two\nlines\t", "a\0b", "\N{RIGHT-TO-LEFT OVERRIDE}🎲", "٣", "²", "9" * 5000)
# These leave the campaign or take long, so they are chosen less often.
_RARE_MENUS = ("file", "help")


def input_window(window):
    """Return the window that takes input now."""
    return QApplication.activePopupWidget() or QApplication.activeModalWidget() or window


def describe(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    named = widget.parentWidget() if widget.objectName() == "qt_scrollarea_viewport" else widget
    return f"{type(named).__name__} {(named.accessibleName() or text)[:40]!r}"


class Moves:
    """Each move takes `top`, the window that receives it. `walker.py` names the moves in its tables of weights."""

    def __init__(self, app, random, home, log_step):
        self._app, self._random, self._home, self._log_step = app, random, home, log_step
        self._files_saved = 0
        self.drops = 0

    def click(self, top):
        widget = self._random_widget(top, self._random.choice((QAbstractButton, _is_control, _is_control, QWidget)))
        at = self._random_point_in(widget)
        kind = self._random.choices(("click", "double click", "right click"), (10, 1, 1))[0]
        modifier = self._random.choice(_MODIFIERS)
        self._log_step(f"{kind} {describe(widget)} at {at.toTuple()} {modifier.name}")
        send_click = QTest.mouseDClick if kind == "double click" else QTest.mouseClick
        send_click(top.windowHandle(), RIGHT if kind == "right click" else LEFT, modifier, widget.mapTo(top, at))

    def hover(self, top):
        widget = self._random_widget(top, QWidget)
        at = self._random_point_in(widget)
        wheel = self._random.choice((0, -120, 120))
        self._log_step(f"hover over {describe(widget)} at {at.toTuple()}, wheel {wheel}")
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
        window, at = top.windowHandle(), widget.mapTo(top, at)
        QTest.mouseMove(window, at)
        if wheel:
            QTest.wheelEvent(window, at, QPoint(0, wheel))

    def key(self, top, name=None):
        name = name or self._random.choice(_KEYS)
        self._log_step(f"press {name} in {describe(QApplication.focusWidget() or top)}")
        self._press(top, name)

    def type(self, top):
        """Replace the text of a field."""
        field = self._random_widget(top, lambda each: isinstance(each, QLineEdit | QPlainTextEdit))
        is_number = isinstance(field.parentWidget(), QAbstractSpinBox) or field.accessibleName() in ("Count", "Roll")
        texts = _NUMBERS if is_number else self._random.choice((_NUMBERS, _NUMBERS, _DAMAGE, _WORDS))
        text, ending = self._random.choice(texts), self._random.choice(("Return", "Tab", "End"))
        self._log_step(f"type {text!r} and {ending} in {describe(field)}")
        field.setFocus(Qt.FocusReason.MouseFocusReason)
        if field is not top:
            field.selectAll()
        self._type(top, text, ending)

    def paste(self, top):
        field = self._random_widget(top, lambda each: isinstance(each, QLineEdit | QPlainTextEdit))
        text = self._random.choice(_PASTED)
        self._log_step(f"paste {text[:20]!r}, {len(text)} long, in {describe(field)}")
        QApplication.clipboard().setText(text)
        field.setFocus(Qt.FocusReason.MouseFocusReason)
        self._press(top, "Ctrl+V")

    def hit(self, top):
        """Type damage or a condition into the tray, at the selected combatant or at one by name."""
        text = self._random.choice(_CONDITIONS if self._random.random() < 0.15 else _DAMAGE)
        screen = self._app.current_screen
        names = [profile.name for profile in screen.scene.fight.profiles.values()]
        if names and self._random.random() < 0.5:
            text += f"@{self._random.choice(names)[:3].lower()}"
        self._log_step(f"type the hit {text!r}")
        self._app.actions.by_id["type"].trigger()
        self._type(top, text, "Return")

    def action(self, top):
        """Use an enabled command of the menus, by its key if it has one."""
        weights = {
            action: self._weight_of(action, menu_id)
            for menu_id, menu in self._app.actions.menus.items()
            for action in menu.actions()
            if action.isEnabled() and not action.isSeparator() and not action.menu()
        }
        [action] = self._random.choices(list(weights), list(weights.values()))
        if action.shortcut().isEmpty() or self._random.random() < 0.5:
            self._log_step(f"choose {action.text()!r} from the menu bar")
            action.trigger()
        else:
            self.key(top, action.shortcut().toString())

    def _weight_of(self, action, menu_id):
        if menu_id in _RARE_MENUS:
            return 0.15
        return 6 if action is self._app.actions.by_id["next_turn"] else 1

    def menu_bar(self, top):
        bar = self._app.window.menuBar()
        menu = self._random.choice(bar.actions())
        self._log_step(f"open the menu {menu.text()!r}")
        QTest.mouseClick(top.windowHandle(), LEFT, NO_MODIFIER, bar.mapTo(top, bar.actionGeometry(menu).center()))

    def menu_item(self, menu: QMenu):
        items = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and not each.isSeparator()]
        if not items:
            self.key(menu, "Esc")
            return
        item = self._random.choice(items)
        self._log_step(f"choose {item.text()!r}")
        menu.setActiveAction(item)
        if not item.menu():
            self._press(menu, "Return")

    def drag(self, top):
        """Press on a chip or a row, and move. If that starts a drag, `finish_drag` is called."""
        widget = self._random_widget(top, self._random.choice((Chip, Chip, _is_list_viewport, QWidget)))
        at = self._random_point_in(widget)
        self._log_step(f"drag {describe(widget)} from {at.toTuple()}")
        window, start = top.windowHandle(), widget.mapTo(top, at)
        QTest.mousePress(window, LEFT, NO_MODIFIER, start)
        for distance in (4, 15, 30):
            QTest.mouseMove(window, start + QPoint(distance, distance // 3))
        QTest.mouseRelease(window, LEFT, NO_MODIFIER, start + QPoint(30, 10))

    def finish_drag(self, data):
        """Stand in for the desktop's part of a drag, which the offscreen platform lacks."""
        top = input_window(self._app.window)
        target = self._random_widget(
            top, lambda each: each.acceptDrops() and (_is_list_viewport(each) or self._random.random() < 0.1)
        )
        modifier, is_dropped = self._random.choice((NO_MODIFIER, NO_MODIFIER, SHIFT)), self._random.random() < 0.9

        def send(kind, at):
            event = kind(at, Qt.DropAction.CopyAction, data, LEFT, modifier)
            QApplication.sendEvent(target, event)
            QApplication.processEvents()
            return event.isAccepted()

        first, last = self._random_point_in(target), self._random_point_in(target)
        self._log_step(f"{'drop on' if is_dropped else 'give up over'} {describe(target)} at {last.toTuple()}")
        if send(QDragEnterEvent, first):
            send(QDragMoveEvent, first)
            if send(QDragMoveEvent, last) and is_dropped:
                if send(QDropEvent, last):
                    self.drops += 1
            else:
                QApplication.sendEvent(target, QDragLeaveEvent())

    def drop_file(self, top):
        path = self._home / self._random.choice(("starters.json", "sheet.csv", "portrait.png", "notes"))
        self._log_step(f"drag the file {path.name}")
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        self.finish_drag(data)

    def resize(self, top):
        size = self._random.choice(((1100, 600), (1280, 720), (1440, 900)))
        self._log_step(f"resize to {size}")
        top.resize(*size)

    def choose_file(self, dialog: QFileDialog):
        """Name a file in the temporary home, or cancel. No random input goes here, since it could reach any folder."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self._files_saved += 1
            paths = [self._home / f"saved {self._files_saved}.{dialog.defaultSuffix()}"]
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            paths = [self._home / "notes"]
        else:
            wanted = dialog.selectedNameFilter()
            paths = sorted(path for path in self._home.glob("*.*") if f"*{path.suffix}" in wanted)
        if not paths or self._random.random() < 0.2:
            self._log_step(f"cancel {dialog.windowTitle()!r}")
            dialog.reject()
            return
        path: Path = self._random.choice(paths)
        self._log_step(f"give {dialog.windowTitle()!r} the file {path.name}")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def _press(self, top, name):
        chord = QKeySequence(name)[0]
        QTest.keyClick(top.windowHandle(), chord.key(), chord.keyboardModifiers())

    def _type(self, top, text, ending):
        """Type the text and press `ending`. Stop if another window opens, as it may when a letter is a shortcut."""
        window = self._app.window
        window_before = input_window(window)
        # A key that is sent through the window makes it repaint, which is slow. So most go straight to the widget.
        through_window = self._random.random() < 0.2
        for character in text:
            if input_window(window) is not window_before:
                return
            focus = QApplication.focusWidget()
            if character.isascii():
                QTest.keyClick(top.windowHandle() if through_window or not focus else focus, character)
            elif focus:
                QTest.sendKeyEvent(QTest.KeyAction.Click, focus, Qt.Key.Key_unknown, character, NO_MODIFIER)
        if input_window(window) is window_before:
            self._press(top, ending)

    def _random_widget(self, top, wanted):
        """Return a random usable widget of that class, or that passes that test, scrolled into view."""
        matches = (lambda each: isinstance(each, wanted)) if isinstance(wanted, type) else wanted
        shown = filter(QWidget.isEnabled, filter(QWidget.isVisible, top.findChildren(QWidget)))
        widget = self._random.choice([each for each in shown if matches(each) and each.window() is top] or [top])
        parent = widget
        while parent is not top:
            parent = parent.parentWidget()
            if isinstance(parent, QScrollArea):
                parent.ensureWidgetVisible(widget)
        return widget

    def _random_point_in(self, widget):
        """Return a random point, which in a list is usually on a row."""
        area = widget.rect()
        if _is_list_viewport(widget) and self._random.random() < 0.9:
            view = widget.parentWidget()
            if rows := view.model().rowCount():
                bottom = view.visualRect(view.model().index(rows - 1, 0)).bottom()
                area.setBottom(min(area.bottom(), bottom) if bottom > 0 else area.bottom())
        return QPoint(self._random.randrange(max(1, area.width())), self._random.randrange(max(1, area.height())))


def _is_viewport(widget):
    area = widget.parentWidget()
    return isinstance(area, QAbstractScrollArea) and area.viewport() is widget


def _is_list_viewport(widget):
    return isinstance(widget.parentWidget(), QAbstractItemView) and _is_viewport(widget)


def _is_control(widget):
    return isinstance(widget, QAbstractButton | QComboBox | QAbstractSpinBox) or _is_viewport(widget)
