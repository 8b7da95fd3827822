"""What a correction would do, worked out in short steps so that a long fight never holds the window up."""

from collections.abc import Iterator
from functools import partial
from time import monotonic

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLabel, QProgressBar, QWidget

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.board.log_panel import in_a_line
from gritkeeper.ui.widgets.basic import caption, empty, label, shrinkable, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import STRONG, font

_SLICE, _MAX_TOLD, _MAX_CAUTIONS = 0.04, 6, 40
_LONG, _PAUSE_MS = 150, 250  # with that many entries to replay, it waits for the typing to pause


class Consequences(QWidget):
    changed = Signal()

    def __init__(self, encounter: Encounter) -> None:
        super().__init__()
        self._encounter = encounter
        self.replay: Replay | None = None  # once it is whole, and shown
        self._correction: Correction | None = None
        self._under_way: tuple[Replay, Iterator[int]] | None = None
        self._length = 0
        self._cancelling: dict[int, str] = {}
        self._dropped: set[int] = set()
        self._lines, self._progress = vbox(gap=6), QProgressBar()
        self._progress.setAccessibleName("Replaying")
        self.setLayout(vbox(self._progress, self._lines, None))
        self._progress.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._go_on)

    def work_out(self, correction: Correction) -> None:
        self._correction, self._under_way, self.replay = correction, None, None
        if self._length > _LONG:
            self._timer.start(_PAUSE_MS)
            self.changed.emit()
        else:
            self._go_on()

    def say(self, text: str, ink: str = "muted") -> None:
        """In place of any."""
        self._timer.stop()
        self._progress.hide()
        self._under_way = self.replay = None
        empty(self._lines)
        self._add(label(text, ink))
        self.changed.emit()

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def _go_on(self) -> None:
        assert self._correction is not None
        try:
            if self._under_way is None:
                replay = Replay(self._encounter, self._correction._replace(dropped=frozenset(self._dropped)))
                self._under_way, self._length = (replay, replay.steps()), replay.entry_count
            (replay, steps), until = self._under_way, monotonic() + _SLICE
            paused_at = next((done for done in steps if self._length > _LONG and monotonic() > until), None)
        except (Refusal, StorageError) as error:
            self.say(str(error), "harm")
            return
        self._progress.setVisible(paused_at is not None)
        if paused_at is None:
            self._show(replay)
        else:
            self._progress.setValue(100 * paused_at // self._length)
            self._timer.start(0)
        self.changed.emit()

    def _show(self, replay: Replay) -> None:
        self.replay = replay
        empty(self._lines)
        for line in replay.corrected_lines[:_MAX_TOLD]:
            self._add(RichLabel(in_a_line(copy_with(line, corrected=False))))
        self._add(caption("What will change"))
        said = "\n".join(replay.differences).replace(" → ", "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}")
        self._add(label(said or "Only the log changes.", face=font(14, STRONG)))
        if replay.cautions or self._dropped:
            self._add(caption("Warnings", "guard"))
        self._cancelling |= {each.cancelling_entry: each.text for each in replay.cautions if each.cancelling_entry}
        live = {each.cancelling_entry for each in replay.cautions} | self._dropped
        for number, text in sorted(item for item in self._cancelling.items() if item[0] in live)[:_MAX_CAUTIONS]:
            self._add(label(text, "muted" if number in self._dropped else "guard"))
            self._add(box := QCheckBox("Delete that entry too"))
            box.setChecked(number in self._dropped)
            box.toggled.connect(partial(self._drop, number))
        others = [each.text for each in replay.cautions if not each.cancelling_entry]
        more = [f"And {len(others) - _MAX_CAUTIONS:,} more."] * (len(others) > _MAX_CAUTIONS)
        for text in (*others[:_MAX_CAUTIONS], *more):
            self._add(label(text, "guard"))

    def _add(self, widget: QWidget) -> None:
        self._lines.addWidget(shrinkable(widget) if isinstance(widget, QLabel) else widget)
        widget.show()

    def _drop(self, number: int, dropped: bool) -> None:
        assert self._correction is not None
        self._dropped ^= {number}
        self.work_out(self._correction)
