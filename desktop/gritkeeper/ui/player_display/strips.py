"""Paints what surrounds the cards: the header and the clocks above them, and the rolls and notes below."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QPainter

from gritkeeper.domain.ruleset.gauges import BoxesGauge
from gritkeeper.domain.views.player_view import PlayerView, VisibleClock
from gritkeeper.ui.player_display.grid import GAP
from gritkeeper.ui.player_display.meter import meter_width, paint_meter
from gritkeeper.ui.player_display.text import fit_text, flow
from gritkeeper.ui.widgets.painting import draw_box, text_width
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, REGULAR, STRONG

HEADER_HEIGHT, MARGIN = 124, 18
_HEADER_TEXT_HEIGHT, _HEADER_GAP = HEADER_HEIGHT - 16, 44
_CLOCK_FONTS, _MAX_CLOCKS_HEIGHT = (36, 30, 24, 18, 14), 160
_MAX_MESSAGES_HEIGHT = 260


def paint_header(painter: QPainter, canvas: QRect, view: PlayerView, left_out: int) -> None:
    middle, right = HEADER_HEIGHT // 2, canvas.right() - 2 * MARGIN
    round_ = fit_text(f"Round {view.round}", canvas.width(), 48)
    round_.draw(painter, 2 * MARGIN, middle + 6, "muted")
    left = 2 * MARGIN + round_.width + _HEADER_GAP
    if left_out:
        more = fit_text(f"+{left_out} more", canvas.width(), 34, REGULAR)
        more.draw(painter, right - more.width, middle + 10, "muted")
        right -= more.width + _HEADER_GAP
    if next_name := next((combatant.name for combatant in view.combatants if combatant.is_next), ""):
        name = fit_text(next_name, (right - left) // 3, 48, STRONG, _HEADER_TEXT_HEIGHT)
        word = fit_text("Next", canvas.width(), min(48, max(32, name.size)), REGULAR)
        name.draw(painter, right - name.width, middle + 6, "text")
        right -= name.width + 14 + word.width
        word.draw(painter, right, middle + 6, "muted")
        right -= _HEADER_GAP
    if acting_name := next((combatant.name for combatant in view.combatants if combatant.acting), ""):
        note = fit_text(view.turn_note, canvas.width(), 34)
        room = right - left - (note.width + 20 if view.turn_note else 0)
        name = fit_text(f"▶\N{NO-BREAK SPACE}{acting_name}", room, 72, BOLD, _HEADER_TEXT_HEIGHT)
        name.draw(painter, left, middle, "guard")
        note.draw(painter, left + name.width + 20, middle + 10, "guard")


def paint_clocks(painter: QPainter, area: QRect, clocks: Sequence[VisibleClock]) -> int:
    """Paint the clocks at the top of the area, and return the height that they take."""
    room = area.width() - 2 * MARGIN
    for size in _CLOCK_FONTS:
        gauges = [BoxesGauge("guard", clock.name, clock.filled, clock.size) for clock in clocks]
        names = [fit_text(clock.name, room // 2, size) for clock in clocks]
        meters = [meter_width(gauge, min(size * 9, size * gauge.full)) for gauge in gauges]
        count_widths = [text_width(f"{clock.size} of {clock.size}", size, STRONG) for clock in clocks]
        widths = (
            name.width + meter + count + 28 for name, meter, count in zip(names, meters, count_widths, strict=True)
        )
        rows = flow(widths, room, size * 3 // 2)
        heights = [max(names[index].height for index, _ in row) + 8 for row in rows]
        if sum(heights) <= _MAX_CLOCKS_HEIGHT:
            break
    top = area.top()
    for row, height in zip(rows, heights, strict=True):
        middle, top = top + height // 2, top + height
        for index, x in row:
            clock, left = clocks[index], area.left() + MARGIN + x
            is_full = clock.filled >= clock.size
            names[index].draw(painter, left, middle, "alert" if is_full else "text")
            rect = QRect(left + names[index].width + 14, middle - size * 2 // 5, meters[index], size * 4 // 5)
            paint_meter(painter, rect, gauges[index], "alert" if is_full else "armor_2")
            count = fit_text("full" if is_full else f"{clock.filled} of {clock.size}", room, size)
            count.draw(painter, rect.right() + 14, middle, "alert" if is_full else "muted")
    return top - area.top() + GAP if clocks else 0


def paint_messages(
    painter: QPainter, area: QRect, texts: Sequence[str], size: int, weight: QFont.Weight, fill: str, colour: str
) -> int:
    """Paint the sentences in a box at the bottom of the area, and return the height that it takes."""
    if not texts:
        return 0
    room = area.width() - 2 * MARGIN
    # Many short sentences share rows. Long ones each get an equal part of the height.
    columns = 1 if len(texts) <= 4 else 2
    rows = [texts[start : start + columns] for start in range(0, len(texts), columns)]
    column_width, max_height = room // columns, _MAX_MESSAGES_HEIGHT // len(rows)
    blocks = [[fit_text(text, column_width - GAP, size, weight, max_height) for text in row] for row in rows]
    heights = [max(block.height for block in row) for row in blocks]
    height = sum(heights) + 2 * GAP
    box = QRect(area.left(), area.bottom() + 1 - height, area.width(), height)
    draw_box(painter, box, COLOUR[fill], 14)
    top = box.top() + GAP
    for row, row_height in zip(blocks, heights, strict=True):
        for column, block in enumerate(row):
            x = box.left() + MARGIN + column * column_width + column_width // 2
            block.draw(painter, x, top + row_height // 2, colour, centred=True)
        top += row_height
    return box.height() + GAP
