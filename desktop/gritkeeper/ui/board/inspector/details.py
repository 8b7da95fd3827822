"""The inspector's sections that a ruleset writes: dice pools, saves, interactions, abilities."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.damage.receipt import Span
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.ui.widgets.basic import button, caption, container, empty, hbox, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel


class Details(QWidget):
    deed_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.sections: list[Section] = []
        self._page = vbox(gap=11)
        self.setLayout(self._page)
        self.hide()

    def fill(self, sections: tuple[Section, ...]) -> None:
        filled = [section for section in sections if section.facts]
        if filled != self.sections:
            self.sections = filled
            empty(self._page)
            for section in filled:
                self._page.addWidget(container(vbox(caption(section.title), *map(self._line, section.facts), gap=4)))
            self.setVisible(bool(filled))

    def _line(self, fact: Fact) -> QWidget:
        sentence = RichLabel((Span(fact.name + "  " * bool(fact.name), "strong"), Span(fact.text, "muted")))
        if fact.action is None:
            return sentence
        doer = button(fact.action.label, partial(self.deed_asked.emit, fact.action), "link")
        doer.setAccessibleName(f"{fact.action.label} {fact.name}")
        doer.setEnabled(fact.action.allowed)
        return container(hbox(sentence, doer))
