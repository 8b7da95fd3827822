"""Arranges the cards in a grid, as large as they fit. A leader's cell holds its companions too."""

from collections.abc import Collection, Sequence
from heapq import heapify, heappop, heappush
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRect

from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.ui.player_display.card import MIN_CARD_SIZE, Card, lay_out_card

MAX_CELLS, GAP, COMPANION_INDENT = 20, 12, 32
_COMPANION_GAP, _MAX_SCALE, _MAX_WIDTH = 6, 2.1, round(2.6 * MIN_CARD_SIZE.width())
_SHRINK_STEP = 0.95

Cell = list[VisibleCombatant]  # a combatant, and then its companions


class Grid(NamedTuple):
    scale: float
    cards: list[tuple[Card, QRect]]  # the rectangles are in the cards' own units, from the corner of the area


def cells_to_show(combatants: Sequence[VisibleCombatant]) -> list[Cell]:
    """Return as many as fit. Beaten enemies are left out first, then those who wait longest, and the party last."""
    cells: list[Cell] = []
    by_name: dict[str, Cell] = {}
    for combatant in combatants:
        if combatant.leader in by_name:
            by_name[combatant.leader].append(combatant)
        else:
            cells.append([combatant])
            by_name[combatant.name] = cells[-1]
    if len(cells) > MAX_CELLS:
        cells = [cell for cell in cells if not all(map(_is_beaten_enemy, cell))]
    if len(cells) <= MAX_CELLS:
        return cells
    acting = next((index for index, cell in enumerate(cells) if any(each.acting for each in cell)), 0)
    cells = cells[acting:] + cells[:acting]
    by_priority = sorted(range(len(cells)), key=lambda index: index > 1 and not cells[index][0].side.is_party)
    return [cells[index] for index in sorted(by_priority[:MAX_CELLS])]


def _is_beaten_enemy(combatant: VisibleCombatant) -> bool:
    return combatant.side.is_enemy and (combatant.down or combatant.has_withdrawn)


def card_grid(cells: Sequence[Cell], width: int, height: int, portraits: Collection[str] = ()) -> Grid:
    """Lay the cells out in an area of this size. `portraits` has the hashes of the pictures that can be painted."""

    def largest_scale(columns: int) -> float:
        """Return the scale that would fit if no card needed more than the least height."""
        by_width = width / (columns * (MIN_CARD_SIZE.width() + GAP) - GAP)
        by_height = height / (ceil(len(cells) / columns) * (MIN_CARD_SIZE.height() + GAP) - GAP)
        return min(_MAX_SCALE, by_width, by_height)

    # Try the largest scale first, and shrink whatever proves too tall. Each choice is (-scale, columns).
    choices = [(-largest_scale(columns), columns) for columns in range(1, len(cells) + 1)]
    heapify(choices)
    best: tuple[int, Grid] | None = None
    min_scale = 0.0
    while choices and -choices[0][0] >= min_scale:
        negative_scale, columns = heappop(choices)
        if best and columns >= best[0]:
            continue
        scale = -negative_scale
        cards = _arrange(cells, columns, int(width / scale), round(height / scale), portraits)
        if cards is None:
            heappush(choices, (negative_scale * _SHRINK_STEP, columns))
            continue
        if best is None:
            # Large text can shrink a little in return for fewer, wider cards, which have room for portraits.
            min_scale = min(scale, max(1.2, 0.8 * scale))
        best = columns, Grid(scale, cards)
    assert best is not None
    return best[1]


def _arrange(
    cells: Sequence[Cell], columns: int, width: int, height: int, portraits: Collection[str]
) -> list[tuple[Card, QRect]] | None:
    """Return the cards, centred in the area, or None if they are too tall for it."""
    card_width = min(_MAX_WIDTH, (width + GAP) // columns - GAP)

    def cards_of(cell: Cell) -> list[Card]:
        widths = (card_width - (COMPANION_INDENT if index else 0) for index in range(len(cell)))
        return [lay_out_card(each, width, each.portrait in portraits) for each, width in zip(cell, widths, strict=True)]

    rows = [list(map(cards_of, cells[start : start + columns])) for start in range(0, len(cells), columns)]
    heights = [max(map(_stack_height, row)) for row in rows]
    spare = height - (sum(heights) + GAP * (len(rows) - 1))
    if spare < 0:
        return None
    placed, left, top = [], (width + GAP - columns * (card_width + GAP)) // 2, spare // 2
    for row, row_height in zip(rows, heights, strict=True):
        for column, (first, *companions) in enumerate(row):
            x = left + column * (card_width + GAP)
            rect = QRect(x, top, card_width, first.height + row_height - _stack_height([first, *companions]))
            placed.append((first, rect))
            for card in companions:
                y = rect.bottom() + 1 + _COMPANION_GAP
                rect = QRect(x + COMPANION_INDENT, y, card_width - COMPANION_INDENT, card.height)
                placed.append((card, rect))
        top += row_height + GAP
    return placed


def _stack_height(cards: list[Card]) -> int:
    return sum(card.height for card in cards) + _COMPANION_GAP * (len(cards) - 1)
