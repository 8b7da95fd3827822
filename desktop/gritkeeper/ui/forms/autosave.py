"""Keeps track of the live forms that `add` makes, so that nothing typed in them is discarded unless the GM agrees."""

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
    failed = Signal(object)  # with the error, when saving starts to fail
    left_unsaved = Signal(str)  # with the summary of a form that has gone out of view

    campaign: Campaign  # the open one, which the app sets

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._forms: list[LiveForm[Any]] = []
        self._was_failing = False
        self.may_discard = False  # whether the GM has agreed to lose what is unsaved; any edit resets it

    def add(self, title: str, form: "Form[ModelT]", save: "Callable[[Campaign, ModelT], object]") -> "LiveForm[ModelT]":
        """Wrap a form so that it saves itself. `save` is given whichever campaign is open at the time."""
        from gritkeeper.ui.forms.live_form import LiveForm  # imported late, to save start-up time

        live = LiveForm(form, lambda values: save(self.campaign, values), title)
        self._forms.append(live)
        live.state_changed.connect(self._on_state_changed)
        live.left_unsaved.connect(lambda: self.left_unsaved.emit(live.summary))
        live.destroyed.connect(lambda: self._forms.remove(live))
        form.changed.connect(self._forbid_discarding)
        return live

    @property
    def unsaved(self) -> list[str]:
        """Return a sentence for each form that holds something unsaved."""
        return [live.summary for live in self._forms if live.is_unsaved]

    @property
    def failure(self) -> StorageError | Refusal | None:
        return next((live.failure for live in self._forms if live.is_unsaved and live.failure), None)

    def flush(self) -> None:
        for live in list(self._forms):
            live.flush()

    def save_into(self, copy: Campaign) -> None:
        """Save the unsaved edits into a copy of the open campaign, which is about to replace it."""
        self.campaign = copy
        self.flush()

    def abandon(self) -> None:
        for live in self._forms:
            live.abandon()

    def _forbid_discarding(self) -> None:
        self.may_discard = False

    def _on_state_changed(self) -> None:
        failure, was_failing = self.failure, self._was_failing
        self._was_failing = failure is not None
        self.changed.emit()
        if failure and not was_failing:
            self.failed.emit(failure)
