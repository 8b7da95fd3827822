"""The part of the import preview that shows what each column of a table means, and lets the GM change it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QWidget

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.exchange.importer.messages import ColumnPreview
from gritkeeper.exchange.parsing.columns import meaning_choices
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.labels import ElidedLabel, caption, label
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.theme import STRONG, font, metrics
from gritkeeper.ui.widgets.timers import single_shot

_MAX_COLUMNS = 60
_WIDTH = 160
_BOXES_AT_ONCE = 3


def _elide(text: str, width: int) -> str:
    return metrics(13, STRONG).elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideRight, width)


class ColumnMapping(QWidget):
    changed = Signal()

    def __init__(self, tab_after: QWidget) -> None:
        super().__init__()
        self._tab_after, self._columns = tab_after, dict[str, ColumnPreview]()
        self._add_timer = single_shot(self, 0, self._add_some)
        self.meanings: dict[str, str] = {}  # only those that the GM has chosen, by heading
        self.boxes: dict[str, QComboBox] = {}
        self._samples: dict[str, ElidedLabel] = {}
        self._built_for: tuple[list[str], AnyRuleset] | None = None  # the headings and ruleset of `boxes`
        self._meanings = QStandardItemModel(self)  # all the boxes share it
        self._rows = hbox(gap=8)
        self._area = scroll_area(vbox(hbox(self._rows, None), None))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setFixedHeight(62)
        self.setLayout(hbox(caption("Columns"), self._area, gap=12))

    def focus_first(self) -> None:
        for box in list(self.boxes.values())[:1]:
            box.setFocus()

    def fill(self, columns: Mapping[str, ColumnPreview], ruleset: AnyRuleset) -> None:
        shown = self._columns = dict(list(columns.items())[:_MAX_COLUMNS])
        if self._built_for != (list(shown), ruleset):
            self._built_for = list(shown), ruleset
            clear_layout(self._rows)
            self._meanings.clear()
            for meaning, text in meaning_choices(ruleset).items():
                item = QStandardItem(text)
                item.setData(meaning, Qt.ItemDataRole.UserRole)
                self._meanings.appendRow(item)
            self.boxes, self._samples = {}, {}
            self._add_some()
        for heading in self.boxes:
            self._show_column(heading)

    def _show_column(self, heading: str) -> None:
        box, column = self.boxes[heading], self._columns[heading]
        box.setCurrentIndex(box.findData(column.meaning))
        self._samples[heading].setText(" ".join(column.sample[:200].split()))

    def _add_some(self) -> None:
        """A box is slow to make, so those of a wide table come a few at a time."""
        for heading in list(self._columns)[len(self.boxes) :][:_BOXES_AT_ONCE]:
            previous = next(reversed(self.boxes.values()), self._tab_after)
            box = self.boxes[heading] = self._add_row(heading)
            self._show_column(heading)
            QWidget.setTabOrder(previous, box)
        if len(self.boxes) < len(self._columns):
            self._add_timer.start()

    def _add_row(self, heading: str) -> QComboBox:
        box = ComboBox(f"The column {heading}")
        box.setMaxVisibleItems(20)
        box.setFixedWidth(_WIDTH)
        box.setProperty("look", "small")
        box.setModel(self._meanings)
        box.activated.connect(partial(self._on_chosen, heading))
        title = label(_elide(heading, 100), face=font(13, STRONG))
        example = self._samples[heading] = ElidedLabel("muted", 12)
        column = container(vbox(hbox(title, Stretch(example), gap=6), box, gap=3))
        column.setFixedWidth(_WIDTH)
        self._rows.addWidget(column)
        return box

    def _on_chosen(self, heading: str, index: int) -> None:
        self.meanings[heading] = self.boxes[heading].itemData(index)
        self.changed.emit()
