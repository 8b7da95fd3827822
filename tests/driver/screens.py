"""The part of the driver for the screens and dialogs other than the fight.

Widgets are found by what a GM sees or a screen reader says, in the open dialog or else on the screen in view.
"""

from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import ActionButton
from tests.driver.window import WindowDriver


@contextmanager
def _shared_worker(module):
    """Make every task of that module use the same process, since starting one takes longer than most jobs."""
    task = ProcessTask(None)
    with patch(f"{module}.ProcessTask", return_value=task), patch.object(task, "close", task.cancel):
        yield
    task.close()


def shared_forecast_worker():
    return _shared_worker("gritkeeper.ui.app.controller")


def shared_import_worker():
    return _shared_worker("gritkeeper.ui.exchange.preview_reader")


class ScreensDriver(WindowDriver):
    @property
    def in_view(self):
        """The open dialog, or else the current screen."""
        return self.dialog or self.app.current_screen

    def visible_widgets(self, kind):
        self.settle()
        return [widget for widget in self.in_view.findChildren(kind) if widget.isVisible()]

    def control(self, name):
        """Return the widget in view that has this accessible name. A tab, which may have it too, does not count."""
        widgets = (widget for widget in self.visible_widgets(QWidget) if not isinstance(widget, ActionButton))
        return next(widget for widget in widgets if widget.accessibleName() == name)

    def text_in_view(self):
        self.settle()
        return self.shown_text(self.in_view)

    def line_starting(self, start):
        """Return the first line of text in view that starts so, or None."""
        return next((line for line in self.text_in_view().splitlines() if line.startswith(start)), None)

    def button_starting(self, start):
        """Return the first button or check box in view whose text starts so, or None."""
        buttons = self.visible_widgets(QAbstractButton)
        return next((button for button in buttons if button.text().startswith(start)), None)

    def toggle(self, start):
        """Click the check box or radio button whose text starts so."""
        self.button_starting(start).click()

    def pick_option(self, name, text):
        """Choose an item of the drop-down list that has this accessible name."""
        box = self.control(name)
        index = box.findText(text)
        assert index >= 0, f"{name} does not offer {text}"
        box.setCurrentIndex(index)
        box.activated.emit(index)

    def rows_of(self, name):
        return self.rows(self.control(name))

    def selected_rows(self, name):
        """Return the first cell of each selected row in the list that has this accessible name."""
        return [index.data() for index in self.control(name).selectionModel().selectedRows()]

    def click_cell(self, name, row, column=0):
        """Click near the left edge of a cell, which is where its check box is if it has one."""
        view = self.control(name)
        index = view.model().index(row, column)
        view.scrollTo(index)
        cell = view.visualRect(index)
        self.click(view.viewport(), QPoint(cell.left() + 17, cell.center().y()))

    def forms(self):
        return self.visible_widgets(Form)

    @property
    def form(self):
        return self.forms()[0]

    def editor(self, *path):
        """Return the editor of a field, from the first form in view that has the field."""
        return next(form.editor(*path) for form in self.forms() if form.has(*path))

    def autosave_now(self):
        """Skip the pause after which a form saves itself."""
        for form in self.visible_widgets(LiveForm):
            form.flush()

    def preview(self):
        """Wait until the Import dialog has read everything, and return it."""
        self.settle()
        reader = self.dialog.reader
        self.wait_until(lambda: reader.is_settled and not reader.task.is_busy)
        return self.dialog

    def paste(self, text):
        """Put the text on the clipboard, and press Ctrl+V."""
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def view_past(self, entry_number):
        self.app.screens.fight.history_browser.go_to(entry_number)

    def correction_preview(self):
        """Return the text that says what the open correction would change."""
        self.settle()
        return self.shown_text(self.dialog.preview).replace("\N{NO-BREAK SPACE}", " ")

    def try_stat(self, label, value):
        """Set a stat on the Forecast screen, and skip the pause after which it is tried."""
        self.control(label).setValue(value)
        self.app.current_screen.inputs.flush()

    def wait_for_forecast(self):
        self.settle()
        self.wait_until(lambda: not self.app.forecast_task.is_busy)

    @property
    def whole_fight_page(self):
        return self.app.screens["forecast"].simulation_page

    @property
    def player_display(self):
        return self.app.player_display.display

    def player_display_image(self):
        self.settle()
        return self.player_display.grab().toImage()

    def shown_to_players(self):
        """Return the combatants on the player display, by the names that the players see."""
        self.settle()
        return {combatant.name: combatant for combatant in self.player_display.view.combatants}
