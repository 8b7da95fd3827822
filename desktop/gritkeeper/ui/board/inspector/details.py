"""The inspector's sections whose text comes from the ruleset, such as dice pools, saves and abilities."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.damage.receipt import Span
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import clear_layout, container, hbox, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel


class Details(QWidget):
    quick_action_clicked = Signal(object)  # the `action` of the fact whose button was clicked

    def __init__(self) -> None:
        super().__init__()
        self.sections: list[Section] = []
        self._layout = vbox(gap=11)
        self.setLayout(self._layout)
        self.hide()

    def fill(self, sections: tuple[Section, ...]) -> None:
        non_empty = [section for section in sections if section.facts]
        if non_empty != self.sections:
            self.sections = non_empty
            clear_layout(self._layout)
            for section in non_empty:
                facts = map(self._fact_widget, section.facts)
                self._layout.addWidget(container(vbox(caption(section.title), *facts, gap=4)))
            self.setVisible(bool(non_empty))

    def _fact_widget(self, fact: Fact) -> QWidget:
        sentence = RichLabel((Span(f"{fact.name}  " if fact.name else "", "strong"), Span(fact.text, "muted")))
        if fact.action is None:
            return sentence
        link = button(fact.action.label, partial(self.quick_action_clicked.emit, fact.action), "link")
        link.setAccessibleName(f"{fact.action.label} {fact.name}")
        link.setEnabled(fact.action.allowed)
        return container(hbox(sentence, link))
