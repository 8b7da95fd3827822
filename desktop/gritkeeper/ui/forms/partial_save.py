"""Chooses the edits to hold back, so that the rest of a form with an invalid field can be saved."""

from itertools import groupby
from typing import Any

from pydantic import ValidationError
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.forms.editors import Cell, Overrides
from gritkeeper.ui.forms.form import Form


def edits_to_hold_back(form: Form[Any], saved: Overrides) -> Overrides | None:
    """Return the saved values to use in place of invalid edits, or None if no choice of them makes the form valid.

    The form must just have been validated. An edit that it has not marked is held back only if it conflicts with
    the saved values: the name of a new attack that has no damage yet, or a minimum that is above the saved maximum.
    """
    saved = {**{cell.editor.widget: cell.opened_with for cell in form.cells()}, **saved}
    edited = [cell for cell in form.cells() if cell.editor.read() != saved.get(cell.editor.widget)]
    unmarked = _widgets(edited) - _widgets([cell for cell in form.invalid_cells() if not cell.is_list])
    held = _widgets(edited) - unmarked

    def saved_values(widgets: set[QWidget]) -> Overrides:
        return {widget: saved.get(widget) for widget in widgets}

    while (path := _first_error_path(form, saved_values(held))) is not None:
        suspects = [cell for cell in form.cells(saved_values(held)) if cell.editor.widget in unmarked - held]
        if not (nearest := _nearest(suspects, path)):
            return None
        held |= nearest

    # That may have held back too much. A new row is valid only as a whole, so rows are tried before single cells.
    rows = [_widgets(list(row)) for _, row in groupby(edited, lambda cell: cell.path[:-1])]
    groups = [*rows, *({cell.editor.widget} for cell in edited)]
    while True:
        for candidate in (group & unmarked & held for group in groups):
            if candidate and _first_error_path(form, saved_values(held - candidate)) is None:
                held -= candidate
                break
        else:
            return saved_values(held)


def _widgets(cells: list[Cell]) -> set[QWidget]:
    return {cell.editor.widget for cell in cells}


def _first_error_path(form: Form[Any], overrides: Overrides) -> tuple[str | int, ...] | None:
    try:
        form.model.model_validate(form.read(overrides))
    except ValidationError as error:
        return error.errors()[0]["loc"]
    return None


def _nearest(cells: list[Cell], path: tuple[str | int, ...]) -> set[QWidget]:
    """Return the widgets of the cells that share the longest prefix with the path, preferring cells to whole lists."""
    for length in range(len(path), -1, -1):
        if near := [cell for cell in cells if cell.path[:length] == path[:length]]:
            return _widgets([cell for cell in near if not cell.is_list] or near)
    return set()
