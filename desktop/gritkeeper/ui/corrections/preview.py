"""Shows what a correction would change. A long replay runs in short slices, so that the window stays responsive."""

from collections.abc import Iterator
from functools import partial
from math import inf
from time import monotonic

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLabel, QProgressBar, QWidget

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.long_work import is_long_log
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.board.log_panel import line_phrase
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import clear_layout, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.timers import Timer

_MAX_LOG_LINES, _MAX_CAUTIONS = 6, 40
_PAUSE_MS, _SLICE_SECONDS = 250, 0.025  # a long replay waits for the typing to pause, and then runs in slices
_PROGRESS_STEPS = 1000


class CorrectionPreview(QWidget):
    changed = Signal()

    def __init__(self, encounter: Encounter, number: int) -> None:
        """`number` is that of the entry that is corrected."""
        super().__init__()
        self._encounter = encounter
        self.replay: Replay | None = None  # set once it has finished and is shown
        self._correction: Correction | None = None
        self._running: tuple[Replay, Iterator[float]] | None = None
        entry_count = encounter.log.count(number)
        self._is_long = is_long_log(entry_count, len(encounter.fight.profiles))
        self._waiting_text = f"Playing {entry_count:,} entries again, to see what will change…"
        self._cancelling_warnings: dict[int, str] = {}  # by the number of a later entry that cancels the correction
        self._dropped: set[int] = set()  # the numbers of the later entries that the GM has chosen to delete too
        self._lines, self._progress = vbox(gap=6), QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self._progress.setAccessibleName("Replaying")
        self.setLayout(vbox(self._lines, self._progress, None))
        self._progress.hide()
        self._timer = Timer(self, singleShot=True)
        self._timer.timeout.connect(self._run_slice)

    def show_correction(self, correction: Correction) -> None:
        self._correction, self._running, self.replay = correction, None, None
        if self._is_long:
            clear_layout(self._lines)  # what it showed is no longer true
            self._add(label(self._waiting_text, "muted"))
            self._progress.setValue(0)
            self._progress.show()
            self._timer.start(_PAUSE_MS)
            self.changed.emit()
        else:
            self._run_slice()

    def show_message(self, text: str, colour: str = "muted") -> None:
        """Stop any replay, and show this text in place of the consequences."""
        self._timer.stop()
        self._progress.hide()
        self._running = self.replay = None
        clear_layout(self._lines)
        self._add(label(text, colour))
        self.changed.emit()

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def _run_slice(self) -> None:
        assert self._correction is not None
        try:
            if self._running is None:
                replay = Replay(self._encounter, self._correction._replace(dropped=frozenset(self._dropped)))
                self._running = replay, replay.steps()
            replay, steps = self._running
            deadline = monotonic() + _SLICE_SECONDS if self._is_long else inf
            paused_at = next((done for done in steps if monotonic() > deadline), None)
        except (Refusal, StorageError) as error:
            self.show_message(str(error), "harm")
            return
        self._progress.setVisible(paused_at is not None)
        if paused_at is None:
            self._show_result(replay)
        else:
            self._progress.setValue(round(_PROGRESS_STEPS * paused_at))
            self._timer.start(0)
        self.changed.emit()

    def _show_result(self, replay: Replay) -> None:
        self.replay = replay
        clear_layout(self._lines)
        for line in replay.corrected_lines[:_MAX_LOG_LINES]:
            self._add(RichLabel(line_phrase(copy_with(line, corrected=False))))
        if len(replay.corrected_lines) > _MAX_LOG_LINES:
            self._add(label(f"And {len(replay.corrected_lines) - _MAX_LOG_LINES:,} more.", "muted"))
        self._add(caption("What will change"))
        differences = "\n".join(replay.differences).replace(" → ", "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}")
        self._add(label(differences or "Only the log changes.", face=font(14, STRONG)))
        if replay.cautions or self._dropped:
            self._add(caption("Warnings", "guard"))
        cancelling = {number: text for text, number in replay.cautions if number}
        self._cancelling_warnings |= cancelling  # a dropped entry gives no warning, but must stay listed
        for number in sorted(cancelling.keys() | self._dropped)[:_MAX_CAUTIONS]:
            self._add(label(self._cancelling_warnings[number], "muted" if number in self._dropped else "guard"))
            box = QCheckBox("Delete that entry too")
            self._add(box)
            box.setChecked(number in self._dropped)
            box.toggled.connect(partial(self._toggle_dropped, number))
        others = [caution.text for caution in replay.cautions if not caution.cancelling_entry]
        if len(others) > _MAX_CAUTIONS:
            others[_MAX_CAUTIONS:] = [f"And {len(others) - _MAX_CAUTIONS:,} more."]
        for text in others:
            self._add(label(text, "guard"))

    def _add(self, widget: QWidget) -> None:
        self._lines.addWidget(shrinkable(widget) if isinstance(widget, QLabel) else widget)
        widget.show()

    def _toggle_dropped(self, number: int, _checked: bool) -> None:
        assert self._correction is not None
        self._dropped ^= {number}
        self.show_correction(self._correction)
