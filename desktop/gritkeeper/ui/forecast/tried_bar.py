"""The bar that lists the stats being tried, with the buttons that apply or discard them."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gritkeeper.forecast.report import summary
from gritkeeper.forecast.tunable_stats import StatValues
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font

_MAX_CHARACTERS = 200


class TriedBar(QWidget):
    def __init__(self, apply: Callable[[], object], discard: Callable[[], object]) -> None:
        super().__init__()
        self.changes = shrinkable(label("", "guard", font(14, STRONG)))
        self.note = shrinkable(label("", "muted", font(13)))
        self.apply_button = button("Apply", apply, "primary")
        self.discard_button = button("Discard", discard)
        texts = vbox(self.changes, self.note, gap=2)
        row = hbox(Stretch(texts), self.apply_button, self.discard_button, margins=(12, 7))
        self.setLayout(hbox(container(row, "tried")))
        self.hide()

    def show_changes(self, changes: StatValues, has_begun: bool, has_ended: bool) -> None:
        self.setVisible(bool(changes))
        text = f"Only trying {summary.describe_changes(changes)}"
        is_long = len(text) > _MAX_CHARACTERS
        self.changes.setText(f"{text[:_MAX_CHARACTERS]}…" if is_long else text)
        self.changes.setToolTip(tooltip(summary.describe_changes(changes, "\n")) if is_long else "")
        self.apply_button.setEnabled(not has_ended)
        if has_ended:
            self.note.setText("This fight has ended, so its stats cannot be changed.")
        elif has_begun:
            self.note.setText("Nothing has changed yet. Apply changes the running fight.")
        else:
            self.note.setText("Nothing has changed yet. Apply changes this encounter, and not the bestiary.")
