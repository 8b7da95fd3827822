"""The record on a statblock's page: its totals, its chart and its fights. The logs are read a little at a time."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QProgressBar, QTabBar, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.careers.career import Appearance, Career
from gritkeeper.campaign.careers.causes import ADJUSTMENTS, lost_and_regained
from gritkeeper.campaign.careers.figures import BiggestHit, Figures
from gritkeeper.campaign.journal.dates import short_date
from gritkeeper.campaign.search.places import FightPlace, LogPlace
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.values import Layer
from gritkeeper.ui.history.chart import CampaignChart
from gritkeeper.ui.history.figure_card import FigureCard
from gritkeeper.ui.tasks.sliced_job import SlicedJob
from gritkeeper.ui.widgets.controls import ComboBox, button_text
from gritkeeper.ui.widgets.labels import ElidedLabel, label, set_text_or_hide
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import font

_LAYERS: tuple[Layer, ...] = ("armor", "guard", "health")  # the first that a statblock has is charted at first
_SPANS = (8, 30, 100)  # how many fights the chart may show, besides all of them
_CARDS = {
    "Fights": "muted",
    "Damage dealt": "guard",
    "Damage taken": "harm",
    "Healing": "health",
    "Breakthroughs": "guard",
    "Foes taken down": "guard",
    "Times down": "harm",
    "Biggest hit": "guard",
}
_HEADERS = ("Date", "Fight", "Dealt", "Taken", "Healing", "Breaks", "Foes", "Down", "Biggest")
_WIDTHS = {0: 108, 2: 62, 3: 64, 4: 74, 5: 68, 6: 54, 7: 60, 8: 76}
_DATE, _FIGHT, _BIGGEST = 0, 1, 8
_MEANINGS = ("damage dealt", "damage taken", "health regained", "breakthroughs", "foes taken down", "times down")


def _counts(figures: Figures) -> tuple[int, ...]:
    return figures.dealt, figures.taken, figures.healed, figures.breakthroughs, figures.foes_down, figures.times_down


def _place_of(hit: BiggestHit) -> LogPlace:
    return LogPlace(hit.encounter, hit.entry, hit.line)


def _describe_cell(appearance: Appearance, column: int) -> str:
    figures = appearance.part.figures
    if column in (_DATE, _FIGHT):
        return ""
    if column == _BIGGEST:
        return f"{hit.summary}, on {hit.target}" if (hit := figures.biggest_hit) else "No hit"
    return f"{_MEANINGS[column - 2].capitalize()}: {_counts(figures)[column - 2]:,}"


def _describe_total(gauges: list[Gauge], appearances: list[Appearance]) -> str:
    ids = {gauge.id for gauge in gauges}
    steps = [step for each in appearances for step in (*each.part.steps, *each.steps_after) if step.gauge in ids]
    lost, regained = lost_and_regained(steps, gauges)
    verb = "repaired" if gauges[0].layer == "armor" else "regained"
    note = " Grey steps are not counted." if any(step.cause in ADJUSTMENTS for step in steps) else ""
    return f"In all: {lost:,} lost, {regained:,} {verb}.{note}"


class CareerPane(QWidget):
    place_chosen = Signal(object)  # a Place

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign, self._today = campaign, campaign.journal.today()
        self.career: Career | None = None
        self._key, self._charts = 0, dict[str, list[Gauge]]()  # the gauges of each tab, by its title
        self.progress, self.message = QProgressBar(), label("", "muted", wrap=True)
        self.progress.setAccessibleName("Reading the logs")
        self.progress.setRange(0, 1000)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.warning = label("", "harm", font(13), wrap=True)
        self._waiting = container(vbox(None, self.message, self.progress, None, margins=(80, 0)))
        self._content = container(vbox(self._build_cards(), self._build_chart(), *self._build_table(), gap=8))
        self.setLayout(vbox(self.warning, Stretch(self._content), Stretch(self._waiting)))
        self.warning.hide()
        self._job = SlicedJob(self)
        self._job.progressed.connect(lambda fraction: self.progress.setValue(round(1000 * fraction)))
        self._job.finished.connect(self._show_career)
        self._job.failed.connect(self._show_message)

    def _build_cards(self) -> QGridLayout:
        self.cards, grid = {title: FigureCard(title, colour) for title, colour in _CARDS.items()}, QGridLayout()
        grid.setSpacing(7)
        for index, card in enumerate(self.cards.values()):
            grid.addWidget(card, *divmod(index, 4))
        self.cards["Biggest hit"].clicked.connect(self._open_biggest_hit)
        return grid

    def _build_chart(self) -> QWidget:
        self.chart, self.tabs, self.span = CampaignChart(), QTabBar(), ComboBox("Fights in the chart")
        self.tabs.setObjectName("tabs")
        self.tabs.setAccessibleName("What the chart shows")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.span.setProperty("look", "small")
        self.span.setMinimumWidth(130)
        self._chart_note, self.chart_total = ElidedLabel("muted", 12), ElidedLabel("text", 13)
        self.tabs.currentChanged.connect(self._show_chart)
        self.span.activated.connect(self._show_chart)
        self.chart.place_chosen.connect(self.place_chosen)
        heading = hbox(self.tabs, Stretch(self._chart_note), self.span)
        self._chart_section = container(vbox(heading, self.chart, self.chart_total, gap=2))
        return self._chart_section

    def _build_table(self) -> tuple[Stretch, QWidget]:
        model = ItemTableModel(_HEADERS, self._cells, self._colour, _describe_cell)
        self.table = TextTable(model, "Fight by fight", _WIDTHS, row_height=30)
        self.table.activated.connect(self._open_row)
        self.table.selectionModel().selectionChanged.connect(self._show_chart)
        return Stretch(self.table), label("Double-click a fight, or press Enter, to go to it.", "muted", font(12))

    def _cells(self, appearance: Appearance) -> list[str]:
        part, day = appearance.part, appearance.date
        remarks = join_nonempty(
            ", ", f"{part.count} of them" if part.count > 1 else "", "" if part.is_over else "not over"
        )
        name = f"{appearance.name} ({remarks})" if remarks else appearance.name
        numbers = (*_counts(part.figures), part.figures.biggest_hit.damage if part.figures.biggest_hit else 0)
        return [short_date(day, self._today) if day else "", name, *(f"{each:,}" for each in numbers)]

    def _colour(self, appearance: Appearance, column: int) -> str:
        if column == _FIGHT:
            return "text"
        return "muted" if column == _DATE else "faint" if self._cells(appearance)[column] == "0" else "text"

    @property
    def is_reading(self) -> bool:
        return self._job.is_running

    def read(self, key: int) -> None:
        """Start reading this statblock's record. If it is shown already, it stays in view meanwhile."""
        if key != self._key:
            self._key, self.career = key, None
        self._job.start(self._campaign.careers.read(key))
        if self.career is None:
            self.progress.reset()
            self._show_message("Reading the logs…")

    def stop(self) -> None:
        self._job.stop()

    def _show_message(self, text: str) -> None:
        """Show the text in place of the record or, if it is empty, show the record."""
        self.message.setText(text)
        self.progress.setVisible(self.is_reading)
        self._content.setVisible(not text)
        self._waiting.setVisible(bool(text))

    def _show_career(self, career: Career) -> None:
        is_same, self.career = career == self.career, career
        damaged = f"The record leaves out {pluralize(career.unreadable, 'damaged fight')}."
        set_text_or_hide(self.warning, damaged if career.unreadable else "")
        self._show_message("" if career.appearances else "No fights yet. The record starts with the first one.")
        if career.appearances and not is_same:
            self._show_totals(career)
            self._list_charts(career)
            self.table.refill_selecting(career.appearances[::-1], [0])
            self._show_chart()

    def _show_totals(self, career: Career) -> None:
        total, fights, hit = career.total, len(career.appearances), career.total.biggest_hit
        first_day = next((each.date for each in career.appearances if each.date), None)
        met = sum(each.part.count for each in career.appearances)
        since = f"since {short_date(first_day, self._today)}" if first_day else ""
        values = (fights, *_counts(total), hit.damage if hit else 0)
        remarks = {
            "Fights": f"· {met:,} met in all" if met > fights else since,
            "Damage dealt": f"· {round(total.dealt / fights):,} a fight" if fights > 1 and total.dealt else "",
            "Damage taken": f"· {round(total.taken / fights):,} a fight" if fights > 1 and total.taken else "",
            "Healing": f"regained, {total.healing_given:,} given" if total.healing_given else "regained",
            "Biggest hit": f"on {hit.target}" if hit else "",
        }
        for (title, card), value in zip(self.cards.items(), values, strict=True):
            card.fill(f"{value:,}", remarks.get(title, ""))
        self.cards["Biggest hit"].set_link(
            f"{hit.summary}, on {hit.target}\nClick to see it in the log." if hit else ""
        )

    def _list_charts(self, career: Career) -> None:
        """Give a tab to each layer that has a lasting gauge. Each of health's has its own, as their scales differ."""
        gauges = [gauge for gauge in career.gauges.values() if gauge.full]
        columns = self._campaign.rulesets[self._campaign.statblocks.get(self._key).profile.ruleset].display.columns
        shown, self._charts = self.tabs.tabText(self.tabs.currentIndex()), {}
        for layer in _LAYERS:
            own = [gauge for gauge in gauges if gauge.layer == layer]
            if layer == "health":
                self._charts |= {gauge.label: [gauge] for gauge in own}
            elif own:
                name = own[0].label if len(own) == 1 else columns[layer]
                self._charts[f"{name} erosion and repair" if layer == "armor" else name] = own
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for title in self._charts:
            index = self.tabs.addTab(button_text(title, 240))
            if self.tabs.tabText(index) == shown:
                self.tabs.setCurrentIndex(index)
        self.tabs.blockSignals(False)
        self.tabs.updateGeometry()
        span, count = self.span.currentIndex(), len(career.appearances)
        self.span.clear()
        for size in (*(size for size in _SPANS if size < count), count):
            self.span.addItem(f"{size} fights" if size < count else f"All {count:,} fights", size)
        self.span.setCurrentIndex(min(max(0, span), self.span.count() - 1))
        self.span.setVisible(self.span.count() > 1)
        self._chart_section.setVisible(bool(self._charts))

    def _show_chart(self) -> None:
        """Chart the latest fights, or earlier ones if the selected fight is not among those."""
        if not (self.career and self.career.appearances and self._charts):
            return
        appearances, size = self.career.appearances, self.span.currentData()
        row = min(max(0, self.table.currentIndex().row()), len(appearances) - 1)
        end = max(size, len(appearances) - row // size * size)
        shown = appearances[end - size : end]
        gauges = list(self._charts.values())[self.tabs.currentIndex()]
        self.chart.show_fights(gauges, shown)
        self.chart_total.setText(_describe_total(gauges, appearances))
        self.chart.mark(appearances[-1 - row].encounter)
        is_many = any(each.part.count > 1 for each in shown)
        self._chart_note.setText("The one that took most damage in each fight" if is_many else "")

    def _open_row(self, index: QModelIndex) -> None:
        appearance = self.table.rows.items[index.row()]
        hit = appearance.part.figures.biggest_hit if index.column() == _BIGGEST else None
        self.place_chosen.emit(_place_of(hit) if hit else FightPlace(appearance.encounter))

    def _open_biggest_hit(self) -> None:
        if self.career and self.career.total.biggest_hit:
            self.place_chosen.emit(_place_of(self.career.total.biggest_hit))
