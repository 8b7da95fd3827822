"""The buttons that lead from screen to screen."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout

from gritkeeper.ui.widgets.basic import action_button, hbox

SCREENS = ("fight", "encounters", "bestiary", "party", "forecast", "rules")


def tabs(actions: Mapping[str, QAction], here: str) -> QLayout:
    buttons = (action_button(actions[f"show_{name}"], look="here" if name == here else "tab") for name in SCREENS)
    row = hbox(*buttons, gap=2)
    row.setContentsMargins(0, 0, 8, 0)
    return row
