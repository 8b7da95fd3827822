"""The buttons that lead from screen to screen."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout

from gritkeeper.ui.widgets import across, action_button

_SCREENS = ("show_fight", "show_rules")


def tabs(actions: Mapping[str, QAction], here: str) -> QLayout:
    row = across(*(action_button(actions[id_], look="here" if id_ == here else "tab") for id_ in _SCREENS), gap=2)
    row.setContentsMargins(0, 0, 8, 0)
    return row
