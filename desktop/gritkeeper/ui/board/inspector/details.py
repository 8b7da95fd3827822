"""The inspector's sections whose text comes from the ruleset, such as dice pools, saves and items."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.damage.receipt import Span
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.ui.board.inspector.items import ITEMS_TITLE
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import clear_layout, container, hbox, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel


def _without_texts(sections: list[Section]) -> object:
    return [(title, [(fact.name, fact.action) for fact in facts]) for title, facts in sections]


class Details(QWidget):
    quick_action_clicked = Signal(object)  # the `action` of the fact whose button was clicked
    give_clicked = Signal(str)  # the name of the item

    def __init__(self) -> None:
        super().__init__()
        self.sections: list[Section] = []
        self._sentences: list[RichLabel] = []  # one for each fact
        self._layout = vbox(gap=9)
        self.setLayout(self._layout)
        self.hide()

    @property
    def item_names(self) -> list[str]:
        return [fact.name for title, facts in self.sections if title == ITEMS_TITLE for fact in facts]

    def fill(self, sections: Iterable[Section]) -> None:
        non_empty = [section for section in sections if section.facts]
        if non_empty == self.sections:
            return
        if _without_texts(non_empty) != _without_texts(self.sections):  # a hit often changes a text, but rarely more
            clear_layout(self._layout)
            self._sentences = []
            for title, facts in non_empty:
                rows = (self._add_row(fact, is_item=title == ITEMS_TITLE) for fact in facts)
                self._layout.addWidget(container(vbox(caption(title), *rows, gap=4)))
            self.setVisible(bool(non_empty))
        self.sections = non_empty
        for sentence, fact in zip(self._sentences, (fact for each in non_empty for fact in each.facts), strict=True):
            sentence.fill((Span(f"{fact.name}  " if fact.name else "", "strong"), Span(fact.text, "muted")))

    def _add_row(self, fact: Fact, is_item: bool) -> QWidget:
        self._sentences.append(sentence := RichLabel())
        if fact.action is None:
            return sentence
        link = button(fact.action.label, partial(self.quick_action_clicked.emit, fact.action), "link")
        link.setAccessibleName(f"{fact.action.label} {fact.name}")
        link.setEnabled(fact.action.allowed)
        row = hbox(sentence, link, gap=2)
        if is_item:
            give = button("Give…", partial(self.give_clicked.emit, fact.name), "link")
            give.setAccessibleName(f"Give {fact.name}…")
            row.addWidget(give)
        return container(row)
