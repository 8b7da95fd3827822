"""A form that saves itself, once what is in it is sound and the typing has paused."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.forms.form import Form, ModelT
from gritkeeper.ui.widgets import down

_PAUSE_MS = 700


class LiveForm(QWidget, Generic[ModelT]):
    def __init__(self, form: Form[ModelT], save: Callable[[ModelT], object]) -> None:
        super().__init__()
        self.form, self._save = form, save
        self.setLayout(down(form))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._try)
        form.changed.connect(lambda: self._pause.start())
        form.type_settled.connect(self._try)

    def flush(self) -> None:
        if self._pause.isActive():
            self._try()

    def _try(self) -> None:
        self._pause.stop()
        if (answer := self.form.validated(take_focus=False)) is not None:
            self._save(answer)

    def hideEvent(self, event: QHideEvent) -> None:
        self.flush()
