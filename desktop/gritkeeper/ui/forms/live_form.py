"""A form that saves its valid fields whenever the typing pauses, and shows errors beside the others."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.form import Form, ModelT
from gritkeeper.ui.forms.partial_save import edits_to_hold_back
from gritkeeper.ui.widgets.layouts import vbox
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS, _RETRY_MS = 700, 3000


class LiveForm(QWidget, Generic[ModelT]):
    """If `save` raises a StorageError, what was typed stays in the form, and saving is retried until it works."""

    state_changed = Signal()
    left_unsaved = Signal()  # it went out of view with something unsaved

    def __init__(self, form: Form[ModelT], save: Callable[[ModelT], object], title: str = "") -> None:
        super().__init__()
        self.form, self._save, self.title = form, save, title
        self.failure: StorageError | Refusal | None = None
        self.invalid_fields: list[str] = []  # the labels of the fields whose edits are held back
        self._saved_cells, values = form.cell_values(), form.valid_values()
        self._saved = None if values is None else values.model_dump(mode="json")
        self._is_abandoned = False
        self.setLayout(vbox(form))
        self._pause_timer = single_shot(self, _PAUSE_MS, self._try_to_save)
        self._retry_timer = single_shot(self, _RETRY_MS, self._try_to_save)
        form.spelling_chosen.connect(self._try_to_save)
        form.changed.connect(lambda: self._pause_timer.start())

    @property
    def is_unsaved(self) -> bool:
        return not self._is_abandoned and bool(self.failure or self.invalid_fields)

    @property
    def summary(self) -> str:
        """Return a sentence that says what is not saved, or "" if everything is."""
        if not self.is_unsaved:
            return ""
        if self.failure:
            return f"What you typed in {self.title} is not saved. {self.failure}"
        return f"Not saved in {self.title}, until corrected: {', '.join(self.invalid_fields)}."

    def flush(self) -> None:
        if self._pause_timer.isActive() or self.failure:
            self._try_to_save()

    def has_saved(self, values: JsonObject) -> bool:
        """Return whether these are the values that the form last saved, or else started with."""
        return values == self._saved

    def show_values(self, values: JsonObject) -> None:
        """Show values that were changed elsewhere, unless a save is due or has failed. Invalid edits are replaced."""
        if not (self._pause_timer.isActive() or self.failure or self.has_saved(values)):
            self.form.replace_values(values)
            self._pause_timer.stop()
            self._saved_cells, self._saved, self.invalid_fields = self.form.cell_values(), values, []
            self.state_changed.emit()

    def abandon(self) -> None:
        """Stop saving for good, because the form is going away."""
        self._is_abandoned = True
        self.state_changed.emit()

    def _try_to_save(self) -> None:
        self._pause_timer.stop()
        self._retry_timer.stop()
        if self._is_abandoned:
            return
        form = self.form
        is_valid = form.validated(take_focus=False) is not None
        held_back = {} if is_valid else edits_to_hold_back(form, self._saved_cells)
        self.invalid_fields = [] if held_back == {} else [cell.label for cell in form.invalid_cells()]
        if held_back is not None:  # None means that no part of the form can be saved
            values, before = form.model.model_validate(form.read(held_back)), self._saved
            self._saved = values.model_dump(mode="json")  # first, because saving may call `show_values`
            try:
                self._save(values)
            except (StorageError, Refusal) as error:
                self._saved, self.failure = before, error
                self._retry_timer.start()
            else:
                self._saved_cells |= form.cell_values(held_back)
                self.failure = None
        self.state_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.flush()
        if self.is_unsaved and not event.spontaneous():
            self.left_unsaved.emit()
