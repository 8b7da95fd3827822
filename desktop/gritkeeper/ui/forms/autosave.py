"""Keeps track of the window's live forms, so that nothing typed is dropped without the GM's word."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError

if TYPE_CHECKING:
    from gritkeeper.ui.forms.form import Form, ModelT
    from gritkeeper.ui.forms.live_form import LiveForm


class Autosave(QObject):
    changed = Signal()
    failed = Signal(object)  # with the error, once for each run of failures
    left_unsaved = Signal(str)  # with the summary of a form that has gone out of view

    campaign: Campaign

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._forms: list[LiveForm[Any]] = []
        self._was_failing = self.may_discard = False

    def add(self, title: str, form: "Form[ModelT]", save: "Callable[[Campaign, ModelT], object]") -> "LiveForm[ModelT]":
        """Make a form live. `save` is given the open campaign, or the copy that the GM carries on in."""
        from gritkeeper.ui.forms.live_form import LiveForm  # not at start-up

        live = LiveForm(form, lambda answer: save(self.campaign, answer), title)
        self._forms.append(live)
        live.state_changed.connect(self._follow)
        live.left_unsaved.connect(lambda: self.left_unsaved.emit(live.summary))
        live.destroyed.connect(lambda: self._forms.remove(live))
        form.changed.connect(self._withdraw_consent)
        return live

    @property
    def unsaved(self) -> list[str]:
        """A sentence for each form that holds something unsaved."""
        return [live.summary for live in self._forms if live.is_unsaved]

    @property
    def failure(self) -> StorageError | Refusal | None:
        return next((live.failure for live in self._forms if live.is_unsaved and live.failure), None)

    def flush(self) -> None:
        for live in list(self._forms):
            live.flush()

    def save_into(self, copy: Campaign) -> None:
        """Write what the open campaign could not take into a copy of it, which is about to replace it."""
        self.campaign = copy
        self.flush()

    def abandon(self) -> None:
        for live in self._forms:
            live.abandon()

    def _withdraw_consent(self) -> None:
        self.may_discard = False

    def _follow(self) -> None:
        failure, was_failing = self.failure, self._was_failing
        self._was_failing = failure is not None
        self.changed.emit()
        if failure and not was_failing:
            self.failed.emit(failure)
