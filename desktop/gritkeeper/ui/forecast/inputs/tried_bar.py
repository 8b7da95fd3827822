"""The bar that lists what is being tried, with the buttons that compare, apply or discard it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gritkeeper.domain.names import join_nonempty, shortened
from gritkeeper.forecast.dials.tried import Changes
from gritkeeper.forecast.report import summary
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font

_MAX_CHARACTERS = 200
Handler = Callable[[], object]


def describe_tried(changes: Changes, separator: str = "; ") -> str:
    values = summary.describe_changes(changes.values, separator) if changes.values else ""
    return join_nonempty(separator, *(edit.description for edit in changes.edits.values()), values)


class TriedBar(QWidget):
    def __init__(self, apply: Handler, discard: Handler) -> None:
        super().__init__()
        self.changes = shrinkable(label("", "guard", font(14, STRONG)))
        self.note = shrinkable(label("", "muted", font(13)))
        self.compare_button = button("See the difference")
        self.apply_button = button("Apply", apply, "primary")
        texts = vbox(self.changes, self.note, gap=2)
        row = hbox(Stretch(texts), self.compare_button, self.apply_button, button("Discard", discard), margins=(12, 7))
        self.setLayout(hbox(container(row, "tried")))
        self.hide()

    def show_changes(self, changes: Changes, has_begun: bool, has_ended: bool) -> None:
        self.setVisible(bool(changes))
        text = f"Only trying {describe_tried(changes)}"
        is_long = len(text) > _MAX_CHARACTERS
        self.changes.setText(shortened(text, _MAX_CHARACTERS))
        self.changes.setToolTip(tooltip(describe_tried(changes, "\n")) if is_long else "")
        has_stats = any(dial.members for dial in changes.values)
        has_rules = bool(changes.edits) or not all(dial.members for dial in changes.values)
        self.apply_button.setEnabled(not (has_ended and has_stats))
        if has_ended and has_stats:
            self.note.setText("This fight has ended, so its stats cannot be changed.")
            return
        fight = "the running fight" if has_begun else "this encounter" + ("" if has_rules else ", and not the bestiary")
        changed = join_nonempty(" and ", fight if has_stats else "", "the campaign's rules" if has_rules else "")
        self.note.setText(f"Nothing has changed yet. Apply changes {changed}.")
