"""The part of the driver for the Fight screen: its rows, tray, inspector, drags, prompts and log."""

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from gritkeeper.ui.board.table.model import NAME
from tests.driver.window import WindowDriver


class BoardDriver(WindowDriver):
    # The parts of the screen

    @property
    def screen(self):
        return self.app.screens.fight

    @property
    def combatant_table(self):
        return self.screen.table

    @property
    def tray(self):
        return self.screen.tray

    @property
    def inspector(self):
        return self.screen.inspector

    @property
    def turn_bar(self):
        return self.screen.turn_bar

    @property
    def receipt_card(self):
        """The card that previews what a hit would do."""
        return self.screen.hit_controller.card

    def tool(self, text, within=None):
        self.click_button(text, within or self.inspector)

    def log(self):
        """Return the log's lines, newest first."""
        model = self.screen.log.model
        return [model.index(row).data() for row in range(model.rowCount())]

    # Rows

    def select(self, *names):
        for index, name in enumerate(names):
            modifier = Qt.KeyboardModifier.ControlModifier if index else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(self.combatant_table.viewport(), Qt.MouseButton.LeftButton, modifier, self.point_of(name))

    def point_of(self, name):
        """Return a point on the combatant's row, but not on the health bar of one of a group's members."""
        self.settle()
        table = self.combatant_table
        row = table.row_rect(self.who(name))
        return row.center() if table.member_at(row.center()) is None else QPoint(row.right() - 20, row.center().y())

    def combatant_row(self, name):
        return self.screen.model.row(self.who(name))

    def row_names(self, board=None):
        return [row[NAME] for row in self.rows((board or self.screen).table)]

    def chips(self, name):
        """Return the captions of the condition chips on the combatant's row."""
        return [chip.text for chip in self.combatant_row(name).chips]

    def previews(self):
        """Return the gauges of each row that is previewing a hit, as text, by the combatant's name."""
        return {row.name: [str(gauge) for gauge in row.gauges] for row in self.screen.model.previews.values()}

    def inspected_name(self):
        return self.inspector.name.text()

    # The tray, and the chips that can be dragged

    def enter(self, text):
        self.type(text)
        self.press("Return")

    def number(self, amount):
        return self.widget(str(amount), self.tray)

    def typed_chip(self):
        """Return the chip for what has been typed into the tray."""
        return self.tray.typed_chip

    def volley_chip(self):
        return self.tray.volley_chip

    def tray_attacks(self):
        """Return the chips for the attacks of whoever deals the next hit."""
        return self.tray.attacks.chips

    def inspector_attacks(self):
        """Return the chips for the attacks of the selected combatant."""
        return self.inspector.attacks.chips

    def toggle_mark(self, text):
        """Click "Half", "Heal", "Direct" or "Attack"."""
        self.click_button(text, self.tray)

    def choose_mark(self, key, text):
        """Choose a value for one of a ruleset's own marks, such as "EF" for "defence"."""
        own_button = self.tray.marks.inputs[key]
        if own_button.isVisible():
            self.choose(own_button, text)
            return
        marks_button = self.button("Marks", self.tray)  # a narrow window has one submenu for each mark
        self.click(marks_button)
        submenus = marks_button.popup_menu.findChildren(QMenu)
        submenu = next(each for each in reversed(submenus) if own_button.text().startswith(each.title()))
        next(item for item in submenu.actions() if item.text() == text).trigger()
        marks_button.popup_menu.close()

    def choose_attacker(self, name):
        self.choose(self.tray.marks.attacker_menu, name)

    # Dragging

    def pick_up(self, source):
        """Start to drag a chip, or a tuple of combatants' ids. Return what the drag carries."""
        self._drag_data = ActionMimeData(source if isinstance(source, tuple) else source.make_action())
        self._send_drag_event(QDragEnterEvent, QPoint(5, self.combatant_table.viewport().height() // 2))
        return self._drag_data.payload

    def hover(self, target):
        """Move the drag to a combatant's name, or to a point in the table."""
        self._drag_point = self.point_of(target) if isinstance(target, str) else target
        self._send_drag_event(QDragMoveEvent, self._drag_point)

    def drop(self, shift=False):
        self._send_drag_event(QDropEvent, self._drag_point, shift)

    def abandon(self):
        QApplication.sendEvent(self.combatant_table.viewport(), QDragLeaveEvent())

    def drag(self, source, target, shift=False):
        self.pick_up(source)
        self.hover(target)
        self.drop(shift)

    def attack(self, attacker, target, index=0):
        """Select the attacker, and drag one of its attacks onto the target."""
        self.select(attacker)
        self.drag(self.inspector_attacks()[index], target)

    def drop_files(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.drop_on(self.combatant_table.viewport() if self.screen.isVisible() else self.window, data)

    def _send_drag_event(self, event_class, point, shift=False):
        self._deliver(self.combatant_table.viewport(), event_class, point, self._drag_data, shift)

    # The prompt that asks for a hit's rolls and choices

    @property
    def prompt(self):
        """The open prompt, or None."""
        return self.screen.hit_controller.prompt

    def prompt_title(self):
        return self.prompt.title.text()

    def prompt_answers(self):
        return [answer.accessibleName() for answer in self.prompt.answers]

    def prompt_field(self, label):
        return next(field for field in self.prompt.fields if field.widget.accessibleName() == label)

    def prompt_roll_fields(self):
        """Return the prompt's fields that take the result of a roll."""
        return [field for field in self.prompt.fields if field.spec.roll]

    def let_the_app_roll(self):
        self.click(self.prompt.roll_button)

    # Corrections

    def go_back_to_entry(self, number):
        self.screen.history_browser.go_to(number)

    def correction_field(self, name):
        """Return the editor of a field in the open correction dialog."""
        return self.dialog.editor.editor(name)

    def move_last_hit_to(self, name):
        self.press("Z")
        self.widget("Target").setCurrentText(name)
        self.press("Return")
