"""The part of the import preview that shows what each column of a table means, and lets the GM change it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.exchange.importer.messages import ColumnPreview
from gritkeeper.exchange.parsing.columns import meaning_choices
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.labels import caption, label
from gritkeeper.ui.widgets.layouts import clear_layout, container, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.theme import STRONG, font, metrics

_MAX_COLUMNS = 60


def _elide(text: str, width: int) -> str:
    return metrics(13, STRONG).elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideRight, width)


class ColumnMapping(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.meanings: dict[str, str] = {}  # only those that the GM has chosen, by heading
        self.boxes: dict[str, QComboBox] = {}
        self._built_for: tuple[list[str], AnyRuleset] | None = None  # the headings and ruleset of `boxes`
        self._rows = vbox(gap=8)
        self.setLayout(vbox(caption("Columns"), scroll_area(vbox(self._rows, None))))
        self.setFixedWidth(210)

    def fill(self, columns: Mapping[str, ColumnPreview], ruleset: AnyRuleset) -> None:
        self.setVisible(bool(columns))
        shown = dict(list(columns.items())[:_MAX_COLUMNS])
        if self._built_for != (list(shown), ruleset):
            self._built_for = list(shown), ruleset
            clear_layout(self._rows)
            self.boxes = {heading: self._add_row(heading, column.sample, ruleset) for heading, column in shown.items()}
        for heading, box in self.boxes.items():
            box.setCurrentIndex(box.findData(shown[heading].meaning))

    def _add_row(self, heading: str, sample: str, ruleset: AnyRuleset) -> QComboBox:
        box = ComboBox(f"The column {heading}")
        box.setMaxVisibleItems(20)
        box.setFixedWidth(196)
        for meaning, text in meaning_choices(ruleset).items():
            box.addItem(text, meaning)
        box.activated.connect(partial(self._on_chosen, heading))
        title = label(_elide(heading, 100), face=font(13, STRONG))
        example = label(_elide(sample, 86), "muted", font(12))
        self._rows.addWidget(container(vbox(hbox(title, example, None), box, gap=3)))
        return box

    def _on_chosen(self, heading: str, index: int) -> None:
        self.meanings[heading] = self.boxes[heading].itemData(index)
        self.changed.emit()
