"""The charts and the tables of an evening: the chances in each encounter, and what the party has left going in."""

from math import isfinite, nan
from typing import NamedTuple

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QGridLayout, QTableView, QWidget

from gritkeeper.domain.names import shortened
from gritkeeper.forecast.evening import report
from gritkeeper.forecast.evening.results import EveningResult, MemberResult
from gritkeeper.forecast.report.summary import short_percent
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.timers import single_shot

CHANCES_TITLE, LEFT_TITLE = "The chances", "Left going in"
_MEMBER_COLOURS = ("health", "armor", "guard", "harm", "armor_2", "armor_3")
_MAX_WORDED_LABELS, _MAX_LEGEND_LENGTH = 3, 12
_MIN_CHART_HEIGHT, _MAX_TABLE_HEIGHT, _CELL_PADDING = 220, 400, 28
_NONE = "–"


class _ChanceRow(NamedTuple):
    name: str
    reached: str
    wins: str = ""
    fresh: str = ""
    is_where_it_runs_out: bool = False


class _MembersTable(TextTable[MemberResult]):
    """Each row is as tall as its wrapped text. Qt's own measure leaves out the style sheet's padding."""

    def __init__(self) -> None:
        super().__init__(ItemTableModel(("Who", ""), _member_cells), "What each member has left", {0: 120})
        self.setWordWrap(True)
        self.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.horizontalHeader().sectionResized.connect(self._fit_rows)

    def fill(self, heading: str, members: list[MemberResult]) -> None:
        self.rows.headers = "Who", heading
        self.rows.fill(members)
        self._fit_rows()

    def _fit_rows(self) -> None:
        for row, member in enumerate(self.rows.items):
            heights = (self._height_of(text, column) for column, text in enumerate(_member_cells(member)))
            self.setRowHeight(row, max(heights) + 10)
        _show_all_rows(self)

    def _height_of(self, text: str, column: int) -> int:
        room = QRect(0, 0, self.columnWidth(column) - _CELL_PADDING, 0)
        return self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()


def _show_all_rows(table: QTableView) -> None:
    height = table.horizontalHeader().sizeHint().height() + table.verticalHeader().length() + 2 * table.frameWidth()
    table.setFixedHeight(min(height, _MAX_TABLE_HEIGHT))


class ResultView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: EveningResult | None = None
        self._picked_row: int | None = None  # None until the GM picks one
        self.chances_chart, self.left_chart = Chart(CHANCES_TITLE), Chart(LEFT_TITLE)
        self.supply = ComboBox("What to chart")
        self.supply.setProperty("look", "small")
        self.supply.setMaximumWidth(170)
        self.supply.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        headings = ("Encounter", "Gets there", "Wins it", "If fresh")
        rows = ItemTableModel[_ChanceRow](headings, lambda row: row[:4], _chance_colour)
        self.chances = TextTable(rows, "The chances in each encounter", {1: 92, 2: 76, 3: 76}, 30)
        self.members = _MembersTable()
        self.chances.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(18)
        columns: dict[QTableView, Chart] = {self.chances: self.chances_chart, self.members: self.left_chart}
        for column, (table, chart) in enumerate(columns.items()):
            chart.setMinimumHeight(_MIN_CHART_HEIGHT)
            chart.title.setMinimumHeight(self.supply.sizeHint().height())
            grid.addWidget(table, 0, column, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(chart, 1, column)
            grid.setColumnStretch(column, 1)
        grid.addWidget(self.supply, 1, 1, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        grid.setRowStretch(1, 1)
        # To draw both charts at once would hold up the window.
        self._left_chart_timer = single_shot(self, 20, self._draw_what_is_left)
        self.supply.currentIndexChanged.connect(self._draw_what_is_left)
        self.chances.selectionModel().selectionChanged.connect(self._on_row_picked)
        self.chances_chart.clicked.connect(self._pick_row)
        self.left_chart.clicked.connect(self._pick_row)

    def sizeHint(self) -> QSize:
        """The page scrolls only if even this does not fit. Any spare room goes to the charts."""
        return self.minimumSizeHint()

    def show_result(self, result: EveningResult) -> None:
        if self._result is None or report.encounter_names(self._result) != report.encounter_names(result):
            self._picked_row = None
        self._result, picked = result, self._picked_row
        self.chances.refill_selecting(_chance_rows(result), [_usual_row(result) if picked is None else picked])
        self._picked_row = picked
        _show_all_rows(self.chances)
        self._list_supplies(result)
        self._draw_chances(result)
        self._left_chart_timer.start()

    def clear(self) -> None:
        self._result = None
        self.chances.rows.fill(())
        self.members.rows.fill(())
        self.chances_chart.clear()
        self.left_chart.clear()

    def _pick_row(self, row: int) -> None:
        if 0 <= row < len(self.chances.rows.items):
            self.chances.select([row])

    def _on_row_picked(self) -> None:
        if self._result and self.chances.selected_items():
            self._picked_row = row = self.chances.currentIndex().row()
            moment, members = report.members_by_moment(self._result)[row]
            heading = f"Going into fight {row + 1}" if row < len(self._result.encounters) else moment
            self.members.fill(f"{heading}, on average" if members else "The party never gets here", members)

    def _list_supplies(self, result: EveningResult) -> None:
        labels = report.supply_labels(result)
        if [self.supply.itemData(row) for row in range(self.supply.count())] != [None, *labels]:
            chosen = self.supply.currentData()
            with QSignalBlocker(self.supply):
                self.supply.clear()
                self.supply.addItem("Overall health")
                for label in labels:
                    self.supply.addItem(label, label)
                self.supply.setCurrentIndex(labels.index(chosen) + 1 if chosen in labels else 0)

    def _draw_chances(self, result: EveningResult) -> None:
        encounters, evenings = result.encounters, result.evenings
        series = {
            "Gets there": ("armor", [each.reached / evenings for each in encounters]),
            "Wins it": ("health", [each.wins.value if each.wins else nan for each in encounters]),
            "If fresh": ("muted", [each.won_fresh / evenings for each in encounters]),
        }
        self.chances_chart.draw_lines(_axis_labels(result, []), "", series, as_percent=True)

    def _draw_what_is_left(self) -> None:
        if self._result:
            label = self.supply.currentData()
            values = report.left_by_member(self._result, label)
            title = f"{self.supply.currentText()} going in"
            if len(values) > len(_MEMBER_COLOURS):
                title = f"{self.supply.currentText()}: the {len(_MEMBER_COLOURS)} who lose most"
                by_change = sorted(values, key=lambda name: _spread(values[name]), reverse=True)
                values = {name: values[name] for name in by_change[: len(_MEMBER_COLOURS)]}
            names = [shortened(name, _MAX_LEGEND_LENGTH) for name in values]
            names = names if len(set(names)) == len(names) else list(values)
            lines = zip(_MEMBER_COLOURS, values.values(), strict=False)
            series = dict(zip(names, lines, strict=True))
            self.left_chart.title.setText(title)
            self.left_chart.draw_lines(_axis_labels(self._result, ["End"]), "", series, as_percent=label is None)


def _spread(values: list[float]) -> float:
    known = list(filter(isfinite, values))
    return max(known) - min(known)


def _axis_labels(result: EveningResult, last: list[str]) -> list[str]:
    prefix = "Fight " if len(result.encounters) <= _MAX_WORDED_LABELS else ""
    return [*(f"{prefix}{place}" for place in range(1, len(result.encounters) + 1)), *last]


def _usual_row(result: EveningResult) -> int:
    """Return the encounter where the party runs out, or else the end. Going into the first, nothing has happened."""
    return result.runs_out_in or len(result.encounters)


def _chance_rows(result: EveningResult) -> list[_ChanceRow]:
    rows = [
        _ChanceRow(
            f"{index + 1}. {each.name}{', from now' if each.is_under_way else ''}",
            short_percent(each.reached / result.evenings),
            short_percent(each.wins.value) if each.wins else _NONE,
            short_percent(each.won_fresh / result.evenings),
            index == result.runs_out_in and len(result.encounters) > 1 and not report.is_nearly_certain(result),
        )
        for index, each in enumerate(result.encounters)
    ]
    return [*rows, _ChanceRow(report.AT_THE_END, short_percent(result.gets_through.value))]


def _chance_colour(row: _ChanceRow, column: int) -> str:
    if column == 3:
        return "muted"
    return "harm" if row.is_where_it_runs_out and column == 2 else "text"


def _member_cells(member: MemberResult) -> list[str]:
    texts = (*report.describe_supplies(member), *report.describe_troubles(member))
    return [member.name, " · ".join(text.replace(" ", "\N{NO-BREAK SPACE}") for text in texts)]
