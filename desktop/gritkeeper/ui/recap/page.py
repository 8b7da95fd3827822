"""Lays a recap out in the window: its title, its sentences, its figures, and what each attacker did."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from gritkeeper.domain.recap.english import points_of
from gritkeeper.domain.recap.model import Figure, Recap
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import WrappingRow, container, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import BOLD, STRONG, caption_font, font, metrics

_ROW_HEIGHT, _HEADER_HEIGHT, _MAX_VISIBLE_ROWS = 30, 42, 9
_MIN_NAME_WIDTH, _MAX_NAME_WIDTH, _CELL_PADDING = 100, 240, 26
_MAX_PARAGRAPHS = 8  # a passage with more, as notes may have, is one label


class RecapPage(QWidget):
    def __init__(self, recap: Recap, has_title: bool = True, may_be_narrow: bool = False) -> None:
        """If it may be narrow, it has a line for each attacker whenever their table does not fit."""
        super().__init__()
        parts: list[QWidget] = [shrinkable(label(recap.title, face=font(18, BOLD)))] if has_title else []
        for heading, paragraphs in recap.passages:
            if heading:
                parts.append(shrinkable(label(heading, face=font(15, STRONG))))
                parts[-1].setContentsMargins(0, 6 if len(parts) > 1 else 0, 0, 0)
            parts += map(_paragraph, paragraphs if len(paragraphs) <= _MAX_PARAGRAPHS else ["\n\n".join(paragraphs)])
        if recap.figures:
            parts.append(WrappingRow(self, map(_tile, recap.figures), gap=6))
        self.table = _attacker_table(recap.attackers) if recap.attackers else None
        # Any narrower, the table scrolls sideways.
        self.preferred_width = self.table.horizontalHeader().length() + 16 if self.table else 0
        if self.table:
            self.table.horizontalHeader().setStretchLastSection(True)
        self._lines = (
            shrinkable(label(_attacker_lines(recap), "muted", font(13))) if self.table and may_be_narrow else None
        )
        self.setLayout(vbox(*parts, *filter(None, [self.table, self._lines]), gap=9))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.table and self._lines:
            fits = self.width() >= self.preferred_width
            self.table.setVisible(fits)
            self._lines.setVisible(not fits)


def _attacker_lines(recap: Recap) -> str:
    """Return lines such as "Ana: 2 landed, 14 damage, 1 breakthrough, 6 HITS removed"."""
    (_, *headings), *rows = recap.attackers
    nouns = [heading if " " in heading else heading.lower() for heading in headings]
    lines = []
    for name, *cells in rows:
        figures = (points_of(int(cell), noun) for cell, noun in zip(cells, nouns, strict=True) if cell != "0")
        lines.append(f"{name or 'Others'}: {', '.join(figures)}")
    return "\n".join(lines)


def _paragraph(text: str) -> QLabel:
    widget = shrinkable(label(text, face=font(15)))
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


def _tile(figure: Figure) -> QWidget:
    value = label(figure.value, face=font(18, BOLD))
    return container(vbox(caption(figure.label), value, gap=1, margins=(10, 6)), "figure")


def _attacker_table(attackers: Sequence[tuple[str, ...]]) -> TextTable[tuple[str, ...]]:
    headers, *rows = attackers
    model: ItemTableModel[tuple[str, ...]] = ItemTableModel(headers, list)
    model.fill(rows)
    widths = [QFontMetrics(caption_font()).horizontalAdvance(header) + _CELL_PADDING for header in headers]
    name_widths = (metrics().horizontalAdvance(name) + _CELL_PADDING for name, *_ in rows)
    widths[0] = min(_MAX_NAME_WIDTH, max([_MIN_NAME_WIDTH, *name_widths]))
    table = TextTable(model, "What each attacker did", dict(enumerate(widths)), _ROW_HEIGHT)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    table.setFixedHeight(_HEADER_HEIGHT + _ROW_HEIGHT * min(_MAX_VISIBLE_ROWS, len(rows)))
    return table
