"""Sends a statblock that is pasted into a one-line field to the import's preview. Other text goes into the field."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget

from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.board.tray.entry_field import EntryField
from gritkeeper.ui.exchange.mime_data import read_pasted
from gritkeeper.ui.widgets.text_table import ListSearchField

_KEY_PRESS = QEvent.Type.KeyPress


class PasteFilter(QObject):
    """Watches each such field of the window and of the command palette, from when it first has the focus."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(app.window)
        self._app = app
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, _old: QWidget | None, field: QWidget | None) -> None:
        if isinstance(field, QLineEdit | QAbstractSpinBox):
            top, window = field.window(), self._app.window
            if top is window or (top.objectName() == "palette" and top.parentWidget() is window):
                field.installEventFilter(self)  # doing so again changes nothing

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != _KEY_PRESS or not isinstance(event, QKeyEvent) or not isinstance(watched, QWidget):
            return False
        if not event.matches(QKeySequence.StandardKey.Paste):
            return False
        action = self._app.actions.by_id["paste"]
        is_bound = any(key in action.shortcuts() for key in QKeySequence.keyBindings(QKeySequence.StandardKey.Paste))
        if not (is_bound and action.isEnabled() and self._is_for_preview(watched)):
            return False
        if watched.window() is not self._app.window:
            watched.window().close()
        action.trigger()
        return True

    def _is_for_preview(self, field: QWidget) -> bool:
        from gritkeeper.exchange.importer import paste_check
        from gritkeeper.ui.board.picker import Picker

        pasted, campaign = read_pasted(QApplication.clipboard().mimeData()), self._app.campaign
        text, rulesets = (
            pasted.text,
            [campaign.rulesets[campaign.rules.ruleset], *campaign.encounter.rulesets_in_play()],
        )
        if not isinstance(field, EntryField | ListSearchField):  # a form's field may take a paragraph from a book
            return not pasted.is_html and paste_check.has_line_of_health(text, rulesets)
        if pasted.files or pasted.is_html or paste_check.has_several_lines(text):
            return True
        if isinstance(field, EntryField) and text.lstrip().startswith("/"):  # a note for the log
            return False
        picker = field.parentWidget()
        is_typed_line = (
            isinstance(picker, Picker) and len(text) <= field.maxLength() and picker.can_create(text.strip())
        )
        return not is_typed_line and paste_check.is_one_line_statblock(text, rulesets)
