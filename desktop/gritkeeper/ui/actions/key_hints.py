"""Words that name a key, kept true when it is rebound. In a template, `{log}` becomes ` (L)`."""

from typing import TypeVar

from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from gritkeeper.ui.widgets.basic import literal, tooltip

WidgetT = TypeVar("WidgetT", bound=QWidget)

TYPING = "0123456789+-"  # each starts an entry in the tray
HINTS: dict[str, str] = {}  # by action


def hinted(widget: WidgetT, tip: str = "", text: str = "") -> WidgetT:
    widget.setProperty("hints", [tip, text])
    if tip:
        widget.setToolTip(tooltip(tip.format_map(HINTS)))
    if text and isinstance(widget, QAbstractButton):
        widget.setText(literal(text.format_map(HINTS)))
    return widget


def hint_afresh() -> None:
    for widget in QApplication.allWidgets():
        if templates := widget.property("hints"):
            hinted(widget, *templates)
