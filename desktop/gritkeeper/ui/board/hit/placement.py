"""Positions the receipt card or a prompt over the table."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.board.hit.choice_prompt import Prompt
from gritkeeper.ui.board.table.model import HEALTH
from gritkeeper.ui.board.table.view import CombatantTable

_GAP = 6


def show_near_rows(popup: QWidget, table: CombatantTable, targets: Sequence[int], pointer_x: int | None = None) -> None:
    """Show the widget near the first target's row. Only a prompt that has no other room covers a target's row."""
    if layout := popup.layout():
        layout.activate()
    screen, size, is_prompt = popup.parentWidget(), popup.sizeHint(), isinstance(popup, Prompt)
    assert screen is not None
    origin = table.viewport().mapTo(screen, QPoint())
    area = QRect(origin, table.viewport().size())
    rows = [table.row_rect(who).translated(origin) for who in targets]
    visible_rows = [row & area for row in rows if row.intersects(area)]
    preferred_left = table.columnViewportPosition(HEALTH) if pointer_x is None else pointer_x + 18
    left = max(_GAP, min(preferred_left, area.right() - size.width() - _GAP))
    tops = [top for row in visible_rows for top in (row.bottom() + _GAP, row.top() - _GAP - size.height()) if top >= 0]
    candidates = (QRect(QPoint(left, top), size) for top in tops)
    free = [rect for rect in candidates if not any(map(rect.intersects, visible_rows))]
    fitting = [rect for rect in free if rect.bottom() <= area.bottom()]
    if is_prompt and not fitting:  # covering the tray is a last resort, because its marks still apply to the prompt
        fitting = [rect for rect in free if rect.bottom() <= screen.height()]
    if fitting:  # the 20 pixels make the place below the row win over the place above it
        popup.setGeometry(min(fitting, key=lambda rect: abs(rect.center().y() - rows[0].center().y() - 20)))
    elif is_prompt:  # it may cover the rows, because it lists the targets and their results itself
        popup.setGeometry(QRect(QPoint(left, max(0, screen.height() - size.height() - _GAP)), size))
    else:  # the card goes to the right of the table
        left, top = area.right() + _GAP, max(0, min(rows[0].top(), screen.height() - size.height()))
        popup.setGeometry(left, top, min(size.width(), screen.width() - left - _GAP), size.height())
    popup.show()
    popup.raise_()
