"""Where a receipt or a prompt goes, over the table."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QWidget

from gritkeeper.ui.board.hit.choice_prompt import Prompt
from gritkeeper.ui.board.table.model import HEALTH
from gritkeeper.ui.board.table.view import CombatantTable

_GAP = 6


def float_near(floater: QWidget, table: CombatantTable, targets: Sequence[int], x: int | None = None) -> None:
    """As near the first target as it can be without covering any. Failing that, beside the table."""
    if layout := floater.layout():
        layout.activate()
    screen, size, is_prompt = floater.parentWidget(), floater.sizeHint(), isinstance(floater, Prompt)
    assert screen is not None
    origin = table.viewport().mapTo(screen, QPoint())
    area = QRect(origin, table.viewport().size())
    rows = [table.row_rect(who).translated(origin) for who in targets]
    covered = [row & area for row in rows if row.intersects(area)]
    wanted = table.columnViewportPosition(HEALTH) if x is None else x + 18
    left = max(_GAP, min(wanted, area.right() - size.width() - _GAP))
    spots = [
        spot
        for row in covered
        for top in (row.bottom() + _GAP, row.top() - _GAP - size.height())
        if (spot := QRect(QPoint(left, top), size)).top() >= 0
        and spot.bottom() <= (screen.height() if is_prompt else area.bottom())
        and not any(map(spot.intersects, covered))
    ]
    spots = [spot for spot in spots if spot.bottom() <= area.bottom()] or spots  # the tray's marks count in a prompt
    if spots:
        floater.setGeometry(min(spots, key=lambda spot: abs(spot.center().y() - rows[0].center().y() - 20)))
    elif is_prompt:  # a grid names its targets and their results itself
        floater.setGeometry(QRect(QPoint(left, max(0, screen.height() - size.height() - _GAP)), size))
    else:
        top = max(0, min(rows[0].top(), screen.height() - size.height()))
        left = area.right() + _GAP
        floater.setGeometry(left, top, min(size.width(), screen.width() - left - _GAP), size.height())
    floater.show()
    floater.raise_()
