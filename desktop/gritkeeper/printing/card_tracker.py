"""Fills a card's spare room with pips and boxes to tick, and then with lines to write on."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from gritkeeper.domain.names import shortened
from gritkeeper.domain.views.ability_facts import tick_boxes
from gritkeeper.domain.views.statblock_sheet import SheetTrack, StatblockSheet
from gritkeeper.printing.colours import PAPER_COLOURS
from gritkeeper.printing.templates import render

# The template fixes the height of each line, so the room can be shared out without typesetting it. These are pixels.
_CAPTION_HEIGHT, _LINE_HEIGHT, _RULED_HEIGHT, _ROW_PADDING = 22, 15, 19, 4
_BOX_WIDTH, _GAP_WIDTH, _LETTER_WIDTH, _NUMBER_WIDTH, _COLUMN_GAP = 11, 3.4, 5.6, 14, 6
_MAX_BOXES, _MAX_COPIES, _MAX_LABEL_LENGTH, _BLANK_WIDTH = 60, 6, 16, 42


class _Cell(NamedTuple):
    track: SheetTrack
    label: str
    lines: list[str]
    width: int


def _boxes_width(count: int) -> float:
    return count * _BOX_WIDTH + (count - 1) // 5 * _GAP_WIDTH


def _cell(track: SheetTrack, max_width: float) -> _Cell:
    """Return the track in lines of this width at most. One with too many points has blanks for what is left."""
    label = shortened(track.label, _MAX_LABEL_LENGTH)
    if track.total > _MAX_BOXES:
        blanks = " → ____" * max(1, int(max_width / _BLANK_WIDTH - 0.6))
        return _Cell(track, label, [f"{track.total - track.ticked}{blanks}"], int(max_width))
    symbols = ("●", "○") if track.resets else ("■", "□")
    fives = tick_boxes(track.ticked, track.total, *symbols).split()
    per_line = max(1, int((max_width + _GAP_WIDTH) // (_boxes_width(5) + _GAP_WIDTH)))
    if _boxes_width(track.total) <= max_width:
        per_line = len(fives)
    lines = [" ".join(fives[start : start + per_line]) for start in range(0, len(fives), per_line)]
    width = max(_boxes_width(min(track.total, 5 * per_line)), _LETTER_WIDTH * len(label))
    return _Cell(track, label, lines, ceil(width) + _COLUMN_GAP)


def _side_by_side(tracks: Sequence[SheetTrack], width: float) -> list[_Cell]:
    """Return a column for each track, wrapping the longest until all fit. Return none if they cannot."""
    if any(track.total > _MAX_BOXES for track in tracks):
        return []
    for max_boxes in (15, 10, 5):
        cells = [_cell(track, _boxes_width(max_boxes) + 1) for track in tracks]
        if sum(cell.width for cell in cells) <= width - _NUMBER_WIDTH:
            return cells
    return []


def _row_height(*cells: _Cell) -> int:
    return max(len(cell.lines) for cell in cells) * _LINE_HEIGHT + _ROW_PADDING


def _stacked(tracks: Sequence[SheetTrack], width: float, height: int) -> list[_Cell]:
    """Return a row for each track that fits. Health comes last, and has the first claim on the room."""
    cells = list[_Cell]()
    for track in reversed(tracks):
        if _row_height(cell := _cell(track, width)) <= height:
            cells.insert(0, cell)
            height -= _row_height(cell)
    return cells


def tracker_html(sheet: StatblockSheet, room: QSizeF) -> str:
    """Return as much as fits the room. An unhurt enemy that is no boss gets a numbered row for each of several."""
    height, profile = int(room.height()) - _CAPTION_HEIGHT, sheet.profile
    longest_label = min(_MAX_LABEL_LENGTH, max((len(track.label) for track in sheet.tracks), default=0))
    label_width = ceil(_LETTER_WIDTH * longest_label) + _COLUMN_GAP
    may_be_many = profile.side.is_enemy and not profile.is_boss and not any(gauge.now for gauge in sheet.gauges)
    columns = _side_by_side(sheet.tracks, room.width())
    copies = min(_MAX_COPIES if may_be_many else 1, height // _row_height(*columns)) if columns else 0
    rows = _stacked(sheet.tracks, room.width() - label_width - 2, height)
    if copies > 1 or (copies == 1 and len(rows) < len(columns)):
        cells = columns
        height -= copies * _row_height(*columns) + _CAPTION_HEIGHT
    else:
        cells, copies = rows, 0
        height -= sum(map(_row_height, rows)) + (_CAPTION_HEIGHT if rows else 0)
    ruled_lines = max(0, height // _RULED_HEIGHT)
    if not cells and not ruled_lines:
        return ""
    return render(
        "card_tracker",
        cells=cells,
        copies=copies,
        ruled_lines=ruled_lines,
        colours=PAPER_COLOURS,
        accent=PAPER_COLOURS.accents[profile.side],
        is_hazard=profile.side.is_hazard,
        line_height=_LINE_HEIGHT,
        ruled_height=_RULED_HEIGHT,
        label_width=label_width,
        number_width=_NUMBER_WIDTH,
    )
