"""Chooses the edits to hold back, so that the rest of a form with a wrong field can be saved."""

from itertools import groupby
from typing import Any

from pydantic import ValidationError
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.forms.editors import Cell, Overrides
from gritkeeper.ui.forms.form import Form


def edits_to_hold_back(form: Form[Any], saved: Overrides) -> Overrides | None:
    """Return the saved values to use in place of wrong edits, or None if no choice of them makes the form valid.

    The form must just have been validated. An edit that it has not marked is held back only if it cannot stand with
    the saved values: the name of a new attack that has no damage yet, or a Light that is above the saved Heavy.
    """
    edited = [cell for cell in form.cells() if cell.editor.read() != saved.get(cell.editor.widget)]
    unmarked = _widgets(edited) - _widgets([cell for cell in form.wrong_cells() if not cell.is_list])
    held = _widgets(edited) - unmarked

    def overrides(widgets: set[QWidget]) -> Overrides:
        return {widget: saved.get(widget) for widget in widgets}

    while (path := _first_fault(form, overrides(held))) is not None:
        suspects = [cell for cell in form.cells(overrides(held)) if cell.editor.widget in unmarked - held]
        if not (nearest := _nearest(suspects, path)):
            return None
        held |= nearest

    # That may have held back too much. A new row is valid only as a whole, so rows are tried before single cells.
    rows = [_widgets(list(row)) for _, row in groupby(edited, lambda cell: cell.path[:-1])]
    groups = [*rows, *({cell.editor.widget} for cell in edited)]
    while True:
        candidates = (group & unmarked & held for group in groups)
        sound = next((each for each in candidates if each and _first_fault(form, overrides(held - each)) is None), None)
        if sound is None:
            return overrides(held)
        held -= sound


def _widgets(cells: list[Cell]) -> set[QWidget]:
    return {cell.editor.widget for cell in cells}


def _first_fault(form: Form[Any], overrides: Overrides) -> tuple[str | int, ...] | None:
    try:
        form.model.model_validate(form.read(overrides))
    except ValidationError as error:
        return error.errors()[0]["loc"]
    return None


def _nearest(cells: list[Cell], path: tuple[str | int, ...]) -> set[QWidget]:
    """Return the cells that share the longest start of the path. A whole list comes only after its own cells."""
    for length in range(len(path), -1, -1):
        if near := [cell for cell in cells if cell.path[:length] == path[:length]]:
            return _widgets([cell for cell in near if not cell.is_list] or near)
    return set()
