"""Compiles the templates of printouts ahead of their first use. Together they would stall the window."""

from functools import cache

from PySide6.QtCore import QObject

from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.progress import let_window_paint
from gritkeeper.ui.widgets.timers import call_later

STATBLOCK_TEMPLATES = ("statblock", "statblock_top", "statblock_attacks")
SHEET_TEMPLATES = ("row", "section", "card_tracker")
_PAUSE_MS = 100


@cache
def _load(name: str) -> None:
    with slow_imports():
        from gritkeeper.printing.templates import load_template  # Jinja is slow to import

    load_template(name)
    let_window_paint()


def load_templates(*names: str) -> None:
    for name in names:
        _load(name)


def load_statblock_templates_soon(parent: QObject) -> None:
    call_later(parent, _PAUSE_MS, lambda: load_templates(*STATBLOCK_TEMPLATES))
