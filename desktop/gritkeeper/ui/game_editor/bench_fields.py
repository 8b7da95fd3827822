"""The test bench's fields, which follow the game: the dummy's stats, and the inputs of a hit. Also its gauges."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from gritkeeper.definitions.model import Game, label_of
from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.board.table.gauge_painter import paint_gauges
from gritkeeper.ui.board.table.rows import Row, is_worth_showing
from gritkeeper.ui.game_editor.dummy import sample_stats
from gritkeeper.ui.widgets.controls import ComboBox, button_text
from gritkeeper.ui.widgets.labels import ElidedLabel, tooltip
from gritkeeper.ui.widgets.layouts import clear_layout, container, fix_height, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

ATTACK_TOTAL, ATTACK_NUMBER = " attack", " needs"  # no input can have these ids
_COLUMNS, _GAUGE_HEIGHT, _MAX_GAUGES, _GAUGE_LEFT = 4, 26, 8, 104


def _number(text: str) -> Any:
    return int(text) if re.fullmatch("[-+]?[0-9]{1,9}", text.strip()) else text.strip() or None


def _words(text: str) -> list[str]:
    return [word for word in map(str.strip, text.split(",")) if word]


class _FieldGrid(QWidget):
    """Small fields by id. What the GM has entered in one is kept when the fields are made again."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._grid, self._cell = QGridLayout(self), 0
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, 1)
        self._entered: dict[tuple[str, str], Any] = {}  # by id and kind
        self._shape: object = None
        self.values: dict[str, Any] = {}

    def _start_over(self, shape: object) -> bool:
        """Remove the fields, unless they already have this shape. Return whether they were removed."""
        if shape == self._shape:
            return False
        clear_layout(self._grid)
        self._shape, self._cell, self.values = shape, 0, {}
        return True

    def _place(self, widget: QWidget, span: int) -> None:
        self._cell += -self._cell % _COLUMNS if self._cell % _COLUMNS + span > _COLUMNS else 0
        self._grid.addWidget(widget, *divmod(self._cell, _COLUMNS), 1, span)
        self._cell += span

    def _add(
        self, id_: str, kind: str, name: str, title: str, start: Any, choices: dict[str, int] | None = None
    ) -> None:
        value = self.values[id_] = self._entered.get((id_, kind), start)

        def enter(new: Any) -> None:
            self.values[id_] = self._entered[id_, kind] = new
            self.edited.emit()

        field: QWidget
        if kind == "switch":
            field = box = QCheckBox(button_text(title, 130))
            box.setChecked(bool(value))
            box.toggled.connect(enter)
        elif choices:
            numbers = list(choices.values())
            field = combo = ComboBox(name, choices)
            combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.values[id_] = value if value in numbers else start
            combo.setCurrentIndex(numbers.index(self.values[id_]))
            combo.activated.connect(lambda index: enter(numbers[index]))
        else:
            parsers: dict[str, Callable[[str], Any]] = {"types": _words, "table": str}
            text = ", ".join(value) if isinstance(value, list) else "" if value is None else value
            field = line = QLineEdit(
                ", ".join(f"{k} {n}" for k, n in text.items()) if isinstance(text, dict) else str(text)
            )
            line.setMinimumWidth(40)
            line.setCursorPosition(0)
            line.textEdited.connect(lambda text: enter(parsers.get(kind, _number)(text)))
        field.setAccessibleName(name)
        field.setProperty("look", "small")
        field.setToolTip(tooltip(title))
        if kind != "switch":
            heading = ElidedLabel("muted", 12)
            heading.setText(title)
            field = container(vbox(heading, field, gap=1))
        self._place(field, 2 if kind in ("switch", "choice", "types", "table") else 1)


class StatFields(_FieldGrid):
    def follow(self, game: Game) -> None:
        samples = sample_stats(game)
        shape = [(id_, game.stats[id_].kind, game.stat_label(id_), value) for id_, value in samples.items()]
        if self._start_over(shape):
            for id_, kind, title, value in shape:
                self._add(id_, "number" if kind == "pool" else kind, f"The dummy's {title}", title, value)


class InputFields(_FieldGrid):
    def follow(self, game: Game) -> None:
        is_under = game.attack is not None and game.attack.under
        if not self._start_over((list(game.inputs.items()), bool(game.attack), is_under)):
            return
        if game.attack:
            self._add(ATTACK_TOTAL, "number", "Attack total", "Attack total", None)
        if is_under:
            self._add(ATTACK_NUMBER, "number", "The attack hits on", "Hits on", 10)
        for id_, each in game.inputs.items():
            title, start = label_of(id_, each), each.default_number
            kind_start = bool(start) if each.kind == "switch" else start or int(each.kind == "die")
            self._add(id_, each.kind, f"This hit: {title}", title, kind_start, each.choices)


class DummyGauges(QWidget):
    """The dummy's gauges, one to a line, as the table paints them."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: tuple[Row, Row] | None = None
        self.setAccessibleName("The dummy's gauges")

    def fill(self, now: Row, after: Row) -> None:
        shown = tuple(gauge for gauge in now.gauges if is_worth_showing(gauge))
        # Health comes last, and is the one to keep if there are too many.
        self._rows = replace(now, gauges=shown[-_MAX_GAUGES:]), after
        self.setAccessibleDescription(join_nonempty("; ", *map(str, shown), self._status(now)))
        fix_height(self, (len(shown[-_MAX_GAUGES:]) + bool(self._status(now))) * _GAUGE_HEIGHT + 14)
        self.update()

    @staticmethod
    def _status(row: Row) -> str:
        state = row.subtitle.partition(" · ")[0] if row.down else ""
        return join_nonempty(" · ", state, *(chip.text for chip in row.chips))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._rows is None:
            return
        (now, after), top = self._rows, 7
        later = {gauge.id: gauge for gauge in after.gauges}
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            draw_box(painter, self.rect(), COLOUR["ground"], 9, pen("line"))
            for gauge in now.gauges:
                cell = QRect(_GAUGE_LEFT, top, self.width() - _GAUGE_LEFT - 14, _GAUGE_HEIGHT)
                draw_text(painter, 12, cell.center().y(), _GAUGE_LEFT - 6, gauge.label, gauge.layer, 13, STRONG)
                alone, then = replace(now, gauges=(gauge,)), replace(after, gauges=(later.get(gauge.id, gauge),))
                paint_gauges(painter, cell, alone, then, gauge.layer, gauge.label)
                top += _GAUGE_HEIGHT
            draw_text(painter, 12, top + _GAUGE_HEIGHT // 2, self.width() - 12, self._status(now), "alert", 13, STRONG)
