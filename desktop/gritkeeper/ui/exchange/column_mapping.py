"""What each column of a table is taken for, for the GM to change."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.exchange.importer.messages import ColumnPreview
from gritkeeper.exchange.parsing.columns import meaning_choices
from gritkeeper.ui.widgets.basic import Choice, caption, container, empty, hbox, label, scrolling, vbox
from gritkeeper.ui.widgets.theme import STRONG, font, metrics

_MAX_SHOWN = 60


def _short(text: str, width: int) -> str:
    return metrics(13, STRONG).elidedText(" ".join(text[:200].split()), Qt.TextElideMode.ElideRight, width)


class ColumnMapping(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.meanings: dict[str, str] = {}  # the GM's own
        self.boxes: dict[str, QComboBox] = {}
        self._shown: object = None
        self._column = vbox(gap=8)
        self.setLayout(vbox(caption("Columns"), scrolling(vbox(self._column, None))))
        self.setFixedWidth(210)

    def fill(self, headings: Mapping[str, ColumnPreview], ruleset: AnyRuleset) -> None:
        self.setVisible(bool(headings))
        shown = dict(list(headings.items())[:_MAX_SHOWN])
        if self._shown != (list(shown), ruleset):
            self._shown = list(shown), ruleset
            empty(self._column)
            self.boxes = {heading: self._row(heading, each.sample, ruleset) for heading, each in shown.items()}
        for heading, box in self.boxes.items():
            box.setCurrentIndex(box.findData(shown[heading].meaning))

    def _row(self, heading: str, sample: str, ruleset: AnyRuleset) -> QComboBox:
        box = Choice()
        box.setAccessibleName(f"The column {heading}")
        box.setMaxVisibleItems(20)
        box.setFixedWidth(196)
        for meaning, text in meaning_choices(ruleset).items():
            box.addItem(text, meaning)
        box.activated.connect(partial(self._choose, heading))
        names = hbox(
            label(_short(heading, 100), face=font(13, STRONG)), label(_short(sample, 86), "muted", font(12)), None
        )
        self._column.addWidget(container(vbox(names, box, gap=3)))
        return box

    def _choose(self, heading: str, at: int) -> None:
        self.meanings[heading] = self.boxes[heading].itemData(at)
        self.changed.emit()
