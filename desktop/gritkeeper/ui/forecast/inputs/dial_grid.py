"""The controls for trying other values of some dials. A tried number has the saved one shown beside it."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.ui.forecast.controls import narrow_choice, number_box
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import clear_layout, hbox, vbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS = 350


class _Row:
    """One dial's label and control. A number's are side by side, and a choice's are one above the other."""

    def __init__(self, dial: Dial, grid: QGridLayout) -> None:
        row, name = grid.rowCount(), shrinkable(label(dial.label, dial.layer or "text", font(14)))
        self._saved: QLabel = label("", "guard", font(13))
        self.control = narrow_choice(dial.label) if dial.choices else number_box(dial.label)
        if isinstance(self.control, ComboBox):
            self.control.addItems([text for text, _ in dial.choices])
            self.changed = self.control.currentIndexChanged
            grid.addWidget(name, row, 0, 1, 3)
            grid.addWidget(self.control, row + 1, 0, 1, 3)
        else:
            self.changed = self.control.valueChanged
            grid.addWidget(name, row, 0)
            grid.addWidget(self._saved, row, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(self.control, row, 2)

    def read(self) -> int:
        if isinstance(self.control, ComboBox):
            return self.control.currentIndex()
        self.control.interpretText()
        return self.control.value()

    def show(self, dial: Dial, value: int, is_tried: bool) -> None:
        with QSignalBlocker(self.control):
            if isinstance(self.control, ComboBox):
                self.control.setCurrentIndex(value)
            else:
                self.control.setRange(min(dial.minimum, value), max(dial.maximum, value))
                if self.control.value() != value:
                    self.control.setValue(value)
                set_text_or_hide(self._saved, f"{dial.value} →" if is_tried and not dial.shifts else "")
        set_style_property(self.control, "tried", is_tried)


class DialGrid(QWidget):
    """Shows the main dials, and any that are being tried. A link shows the rest."""

    edited = Signal(object)  # the DialValues that the GM has changed, once the typing has paused

    def __init__(self, more_text: str) -> None:
        super().__init__()
        self._more_text, self._is_unfolded = more_text, False
        self._dials: list[Dial] = []
        self._tried: DialValues = {}
        self._rows: dict[Dial, _Row] = {}
        self._body = vbox()
        self._more = button("", self._toggle, "link")
        self.setLayout(vbox(self._body, hbox(self._more, None), gap=2))
        self._pause = single_shot(self, _PAUSE_MS, self._emit_edits)

    def fill(self, dials: list[Dial], tried: DialValues) -> None:
        """If the same dials are to be shown, their controls are kept, and so is the keyboard focus."""
        in_view = {dial.path for dial in self._rows} if _names(dials) == _names(self._dials) else set()
        self._dials, self._tried = dials, tried
        shown = [dial for dial in dials if self._is_unfolded or dial.is_main or dial in tried or dial.path in in_view]
        rows = list(self._rows.values()) if _names(shown) == _names(list(self._rows)) else self._make_rows(shown)
        self._rows = dict(zip(shown, rows, strict=True))
        for dial, row in self._rows.items():
            row.show(dial, tried.get(dial, dial.value), dial in tried)
        self._more.setText("− Fewer" if self._is_unfolded else f"+ {self._more_text}")
        self._more.setVisible(self._is_unfolded or len(shown) < len(dials))
        self._pause.stop()

    def flush(self) -> None:
        for row in self._rows.values():
            row.read()  # which makes a box take what is being typed in it
        if self._pause.isActive():
            self._emit_edits()

    def _make_rows(self, dials: list[Dial]) -> list[_Row]:
        clear_layout(self._body)
        self._body.addWidget(holder := QWidget())
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.setVerticalSpacing(4)
        rows, previous = [_Row(dial, grid) for dial in dials], self._more.previousInFocusChain() or self
        for row in rows:
            row.changed.connect(lambda: self._pause.start())
            QWidget.setTabOrder(previous, row.control)
            previous = row.control
        return rows

    def _toggle(self) -> None:
        self.flush()
        self._is_unfolded, dials, self._dials = not self._is_unfolded, self._dials, []
        self.fill(dials, self._tried)

    def _emit_edits(self) -> None:
        values = {dial: row.read() for dial, row in self._rows.items()}
        self._pause.stop()
        if edits := {dial: value for dial, value in values.items() if value != self._tried.get(dial, dial.value)}:
            self.edited.emit(edits)


def _names(dials: list[Dial]) -> list[object]:
    return [(dial.members, dial.path, dial.label, dial.choices) for dial in dials]
