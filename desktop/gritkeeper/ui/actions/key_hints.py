"""Tooltips and button texts that name an action's key, and change when that key is rebound."""

from typing import TypeVar

from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.labels import tooltip

WidgetT = TypeVar("WidgetT", bound=QWidget)

TRAY_KEYS = "0123456789+-("  # each starts typing in the tray, so no action may have one
KEY_HINTS: dict[str, str] = {}  # by action id, such as {"log": " (L)"}; the registry fills it


def with_key_hints(widget: WidgetT, tip: str = "", text: str = "") -> WidgetT:
    """Set a tooltip or text from a template: "Fold{log}" becomes "Fold (L)". Never pass text that the GM typed."""
    widget.setProperty("hints", [tip, text])
    if tip:
        widget.setToolTip(tooltip(tip.format_map(KEY_HINTS)))
    if text and isinstance(widget, QAbstractButton):
        widget.setText(button_text(text.format_map(KEY_HINTS)))
    return widget


def refresh_key_hints() -> None:
    for widget in QApplication.allWidgets():
        if templates := widget.property("hints"):
            with_key_hints(widget, *templates)
