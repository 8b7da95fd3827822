"""A form that saves its sound fields once the typing has paused. The others say what is wrong."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.records import Json
from gritkeeper.ui.forms.form import Form, ModelT
from gritkeeper.ui.widgets import down

_PAUSE_MS = 700


class LiveForm(QWidget, Generic[ModelT]):
    def __init__(self, form: Form[ModelT], save: Callable[[ModelT], object]) -> None:
        super().__init__()
        self.form, self._save = form, save
        self._saved = form.read()
        self.setLayout(down(form))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._try)
        form.changed.connect(lambda: self._pause.start())
        form.word_settled.connect(self._try)

    def flush(self) -> None:
        if self._pause.isActive():
            self._try()

    def show_values(self, values: Json) -> None:
        """Unless the GM is typing others."""
        now = self.form.as_it_stands()
        if not self._pause.isActive() and (now is None or now.model_dump(mode="json") != values):
            self.form.write(values)
            self._saved = values
            self._pause.stop()

    def abandon(self) -> None:
        """What it shows has been changed elsewhere."""
        self._pause.stop()

    def _try(self) -> None:
        self._pause.stop()
        answer = self.form.validated(take_focus=False)
        if answer is None:
            answer = self.form.sound_part(self._saved)
        self._saved = answer.model_dump(mode="json")
        self._save(answer)

    def hideEvent(self, event: QHideEvent) -> None:
        self.flush()
