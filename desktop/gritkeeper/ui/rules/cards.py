"""The titled panels that the pages of the Rules screen are made of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import LayoutItem, Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, STRONG, font

_MAX_STEPS_ACROSS = 4


def card(title: str, *body: LayoutItem) -> QWidget:
    return container(vbox(label(title, face=font(16, STRONG)), *body, gap=8, margins=(16, 12)), "proposal")


def _step(fact: Fact) -> QWidget:
    """A fact that is named as in "1 Armor" shows its number in a circle."""
    number, _, name = fact.name.partition(" ")
    heading = hbox(Stretch(shrinkable(label(name if number.isdecimal() else fact.name, face=font(14, STRONG)))))
    if number.isdecimal():
        badge = label(number, face=font(12, BOLD))
        badge.setObjectName("step_number")
        badge.setFixedSize(22, 22)
        badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        heading.insertWidget(0, badge)
    text = shrinkable(label(fact.text, "muted", font(13)))
    return container(vbox(heading, text, None, gap=5, margins=(12, 10)), "proposal")


def steps(section: Section) -> QWidget:
    """Return the facts side by side, in their order."""
    count, grid = len(section.facts), QGridLayout()
    across = count if count <= _MAX_STEPS_ACROSS else _MAX_STEPS_ACROSS - 1
    grid.setSpacing(8)
    for index, fact in enumerate(section.facts):
        grid.addWidget(_step(fact), *divmod(index, across))
        grid.setColumnStretch(index % across, 1)
    return container(vbox(caption(section.title), grid, gap=6))
