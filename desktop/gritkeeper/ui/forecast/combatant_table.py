"""The table of what a fight costs each combatant. It has a row for each gauge that the fight can change."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate

from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.forecast.report.summary import describe_amount, percent
from gritkeeper.forecast.results import CombatantResult, SimulationResult, counts_harm
from gritkeeper.ui.widgets.item_models import Index
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption, draw_box, unfilled
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import fill_of

_HEADERS = ("Who", "Goes down", "Dies", "What", "Likely at the end", "Costs any", "Costs all", "Per round")
_WHO, _DOWN, _DIES, _GAUGE, _LEFT, _ANY, _ALL, _RATE = range(len(_HEADERS))
_WIDTHS = {_DOWN: 96, _DIES: 80, _GAUGE: 92, _LEFT: 136, _ANY: 104, _ALL: 104, _RATE: 88}
_AT_RISK = 0.1  # a friend's chance to go down or to die is marked from here


class _Row(NamedTuple):
    """A row holds all that it shows, because Qt may paint the old rows while the page is taking a new result."""

    name: str
    is_enemy: bool
    is_first: bool  # of the combatant's rows, which alone shows its name, and its chances to go down and to die
    goes_down: float | str  # or the words for one who is down already
    dies: float | None
    label: str = ""
    costs_any: float = 0
    costs_all: float = 0
    gauge: Gauge | None = None  # as it is at the start
    mean: float = 0
    per_round: float = 0
    is_harm: bool = False


class CombatantTable(TextTable[_Row]):
    def __init__(self) -> None:
        rows = ItemTableModel[_Row](_HEADERS, _cells, _colour, _describe)
        super().__init__(rows, "The result for each combatant", _WIDTHS, row_height=30)
        self.setItemDelegateForColumn(_LEFT, _BarDelegate(self))

    def show_result(self, result: SimulationResult) -> None:
        rounds = result.rounds.value - result.first_round + 1 if result.unfinished * 2 < result.fights else 0
        rows = list(_rows_of_anyone(result))
        for combatant in sorted(result.combatants.values(), key=lambda combatant: combatant.side.is_enemy):
            rows += _rows_of(combatant, result.fights, rounds)
        self.refill_selecting(rows, [])
        self.clearSelection()
        self.setColumnHidden(_DIES, all(row.dies is None for row in rows))


class _BarDelegate(QStyledItemDelegate):
    """Draws a thin bar under the text, as full as the gauge is likely to be."""

    def __init__(self, table: CombatantTable) -> None:
        super().__init__(table)
        self._rows = table.rows

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        super().paint(painter, option, index)
        row = self._rows.items[index.row()]
        if row.gauge:
            bar = QRectF(option.rect.left() + 12, option.rect.bottom() - 5, option.rect.width() - 28, 3)
            painter.setRenderHint(ANTIALIASING)
            draw_box(painter, bar, unfilled(), radius=1.5)
            bar.setWidth(bar.width() * min(1, max(0, row.mean / row.gauge.full)))
            draw_box(painter, bar, fill_of("harm" if counts_harm(row.gauge) else row.gauge.layer), radius=1.5)


def _rows_of_anyone(result: SimulationResult) -> Iterator[_Row]:
    """Yield the chances that a thing happens to at least one of several characters."""
    characters, fights = [each for each in result.combatants.values() if each.is_character], result.fights
    if len(characters) < 2 or result.is_decided:
        return
    dies = result.with_a_death / fights if any(each.times_dead is not None for each in characters) else None
    first = _Row("Any character", False, True, result.with_a_fall / fights, dies)
    gauges = {each.labels[id_]: gauge for each in characters for id_, gauge in each.gauges.items()}
    for number, label in enumerate(label for label in gauges if gauges[label].layer == "health"):
        costs_any, costs_all = result.with_a_reduced[label] / fights, result.with_an_emptied[label] / fights
        row = first._replace(is_first=not number, label=label, is_harm=counts_harm(gauges[label]))
        yield row._replace(costs_any=costs_any, costs_all=costs_all)


def _rows_of(combatant: CombatantResult, fights: int, rounds: float) -> list[_Row]:
    """Return a row for each kind of health, and then one for each other gauge that some fight costs."""
    deaths = combatant.deaths_to_show
    goes_down: float | str = "is down" if combatant.is_down_already else combatant.times_down / fights
    if combatant.is_dead_already:
        goes_down, deaths = "is dead", None
    head = (combatant.name, combatant.side.is_enemy)
    chances = (goes_down, None if deaths is None else deaths / fights)
    rows: list[_Row] = []
    for id_, gauge in sorted(combatant.gauges.items(), key=lambda item: item[1].layer != "health"):
        if gauge.layer == "health" or combatant.times_reduced[id_]:
            mean = combatant.left[id_].mean.value
            costs = (combatant.times_reduced[id_] / fights, combatant.times_emptied[id_] / fights)
            per_round = (mean - gauge.value) / rounds if rounds else 0
            row = _Row(*head, not rows, *chances, combatant.labels[id_], *costs, gauge, mean, per_round)
            rows.append(row._replace(is_harm=counts_harm(gauge)))
    return rows or [_Row(*head, True, *chances)]


def _chance_text(chance: float | str | None) -> str:
    if chance is None or isinstance(chance, str):
        return chance or ""
    return {0.0: "never", 1.0: "always"}.get(chance) or percent(chance)


def _rate_text(per_round: float) -> str:
    size = abs(per_round)
    if size < 0.005:
        return ""
    digits = f"{size:,.0f}" if size >= 10 else f"{size:.1f}" if size >= 0.1 else f"{size:.2f}"
    return ("+" if per_round > 0 else "\N{MINUS SIGN}") + digits


def _cells(row: _Row) -> list[str]:
    head = [row.name, _chance_text(row.goes_down), _chance_text(row.dies)] if row.is_first else ["", "", ""]
    left = describe_amount(row.gauge, row.mean) if row.gauge else ""
    costs = [_chance_text(row.costs_any), _chance_text(row.costs_all)] if row.label else ["", ""]
    if row.is_harm:  # one who has taken all its wounds may still be standing, so that figure would mislead
        costs[1] = ""
    return [*head, row.label, left, *costs, _rate_text(row.per_round)]


def _describe(row: _Row, column: int) -> str:
    """Return a cell in words that need no headings."""
    text = _cells(row)[column]
    meanings = {
        _DOWN: "how often it goes down, and so is out of the fight",
        _DIES: "how often it dies",
        _LEFT: f"{row.label} at the end, on average",
        _ANY: f"how often the fight leaves its {row.label} worse than at the start",
        _ALL: f"how often the fight leaves its {row.label} at the very worst",
        _RATE: f"the change in its {row.label} each round, on average",
    }
    if column == _WHO or not text:
        return row.name
    return f"{row.name}, {meanings[column]}: {text}" if column in meanings else f"{row.name}: {text}"


def _colour(row: _Row, column: int) -> str:
    chance = {_DOWN: row.goes_down, _DIES: row.dies}.get(column)
    if not row.is_enemy and isinstance(chance, float) and chance >= _AT_RISK:
        return "harm"
    return "muted" if row.is_enemy or column == _GAUGE else "text"
