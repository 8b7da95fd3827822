"""The page with the exact odds of one attack on one target."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Generic, Literal, TypeVar

from PySide6.QtWidgets import QButtonGroup, QWidget

from gritkeeper.forecast import jobs
from gritkeeper.forecast.attack import rows, sentences
from gritkeeper.forecast.attack.matchup import swapped_for_defences
from gritkeeper.forecast.attack.question import MAX_HITS, ComparisonKind, Question
from gritkeeper.forecast.attack.report import Report
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.forecast.attack import drawing
from gritkeeper.ui.forecast.attack.axis_row import AxisRow
from gritkeeper.ui.forecast.attack.figures import FiguresTable
from gritkeeper.ui.forecast.attack.other_attacks import OtherAttacks
from gritkeeper.ui.forecast.attack.picker import Picker
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.controls import number_box
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font

KeyT = TypeVar("KeyT")
View = Literal["outcomes", "axis", "side by side", "hits"]
_VIEWS: dict[View, tuple[str, str]] = {
    "outcomes": ("Outcomes", "The chance of each outcome, and where the damage goes"),
    "axis": ("By armor or any stat", "Chart one attack or several against armor, damage, dice or any other number"),
    "side by side": ("Side by side", "Compare attacks, defences, targets or house rules"),
    "hits": ("One big hit or several", "Compare one big hit with several small ones of the same total"),
}
_COMPARISONS: dict[ComparisonKind, tuple[str, str]] = {
    "attacks": ("Attacks", "Each of the attacker's attacks, on this target"),
    "attackers": ("Attackers", "The first attack of everyone on the attacker's side, on this target"),
    "defences": ("Defences", "Each defence that the target may choose"),
    "targets": ("Targets", "This attack on everyone on the target's side"),
    "rules": ("House rules", "This attack under each other option of the house rules"),
}
_PROGRESS_STEPS = 100


class _Switch(QWidget, Generic[KeyT]):
    """A row of small buttons, of which one is down. `options` has each one's text and tooltip."""

    def __init__(self, options: Mapping[KeyT, tuple[str, str]], changed: Callable[[], None]) -> None:
        super().__init__()
        self.buttons = {key: button(text, changed, "small", tip) for key, (text, tip) in options.items()}
        group = QButtonGroup(self)
        for index, each in enumerate(self.buttons.values()):
            each.setCheckable(True)
            each.setChecked(index == 0)
            group.addButton(each)
        self.setLayout(hbox(*self.buttons.values(), None, gap=6))

    @property
    def chosen(self) -> KeyT:
        return next(key for key, each in self.buttons.items() if each.isChecked())


class AttackPage(Page[Report]):
    name = "One attack"
    purpose = "The exact odds of one attack on one target, and what armor does to it"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.report: Report | None = None
        self._before_swap: Question | None = None  # what was picked, if the page has swapped it to compare defences
        self.sentence.setFont(font(17, STRONG))
        self.picker, self.axis, self.others = Picker(), AxisRow(), OtherAttacks()
        self.views = _Switch(_VIEWS, self._on_view_chosen)
        self.comparisons = _Switch(_COMPARISONS, self._on_view_chosen)
        self.hits = number_box("How many small hits", 2, MAX_HITS)
        self.hits.setKeyboardTracking(False)
        self.shown = ComboBox("What the chart shows", (drawing.DAMAGE, drawing.ROLL, drawing.EFFECTS))
        self.notes = shrinkable(label("", "muted", font(13)))
        self.figures, self.chart = FiguresTable(), Chart("")
        hits_row = container(hbox(label("Small hits", "muted"), self.hits))
        self._shown_row = container(hbox(label("Show", "muted"), self.shown))
        comparisons_row = container(hbox(label("Compare", "muted"), Stretch(self.comparisons)))
        self._views_by_widget: dict[QWidget, tuple[View, ...]] = {
            hits_row: ("hits",),
            self.others: ("axis",),
            comparisons_row: ("side by side",),
            self.axis: ("axis", "hits"),
            self.figures: ("outcomes", "side by side", "hits"),
            self.chart: ("outcomes", "axis", "hits"),
        }
        options = hbox(hits_row, Stretch(self.axis), self._shown_row, self.others, Stretch(comparisons_row), gap=14)
        body = hbox(Stretch(self.figures, 3), Stretch(self.chart, 2), gap=16)
        text = vbox(self.sentence, self.notes, self.warnings, gap=4)
        self.setLayout(vbox(self.picker, self.views, options, text, Stretch(body), self.status_row))
        self.picker.changed.connect(self._on_picked)
        self.axis.changed.connect(self._start)
        self.others.changed.connect(self._start)
        self.hits.valueChanged.connect(lambda: self._start())
        self.shown.currentIndexChanged.connect(lambda: self._draw())
        self._show_widgets_of_view()

    def set_request(self, request: ForecastRequest) -> None:
        self.request, picked = request, self.picker.question
        self.picker.set_request(request)
        if self.picker.question != picked:
            self._before_swap = None
            self._swap_if_needed()
        self._start()

    def _on_picked(self) -> None:
        self._before_swap = None
        self.axis.forget_span()
        self._start()

    def _on_view_chosen(self) -> None:
        self.clear()
        if self._before_swap:
            self.picker.pick(self._before_swap)
            self._before_swap = None
        self._swap_if_needed()
        self._start()

    def _swap_if_needed(self) -> None:
        question = self.picker.question
        compares_defences = (self.views.chosen, self.comparisons.chosen) == ("side by side", "defences")
        if question and compares_defences and (swapped := swapped_for_defences(self.request, question)):
            self.picker.pick(swapped)
            self._before_swap = question

    def _show_widgets_of_view(self) -> None:
        for widget, views in self._views_by_widget.items():
            widget.setVisible(self.views.chosen in views)
        self._shown_row.setVisible(self.views.chosen == "axis" and not self.others.chosen)

    def _question(self) -> Question | None:
        question, view = self.picker.question, self.views.chosen
        if question is None or view == "outcomes":
            return question
        if view == "side by side":
            return replace(question, comparison=self.comparisons.chosen)
        question = replace(question, axis=self.axis.key, span=self.axis.span)
        if view == "hits":
            return replace(question, comparison="hits", hits=self.hits.value())
        return replace(question, comparison="attackers", others=self.others.chosen) if self.others.chosen else question

    def _start(self) -> None:
        if self.picker.question and self.views.chosen == "axis":
            self.others.follow(self.request, self.picker.question)
        self._show_widgets_of_view()
        if question := self._question():
            self.start_job(partial(jobs.analyse_attack, self.request, self.baseline, question))
        else:
            self.stop()
            self.picker.show_defences([], "")
            has_attacker = self.picker.attacker.count()
            self.show_message("There is nobody to attack." if has_attacker else "Nobody in this fight has an attack.")

    def show_result(self, report: Report) -> None:
        self.report, self.export_tables = report, rows.tables_of(report)
        self.picker.show_defences([] if report.question.comparison == "defences" else report.defences, report.defence)
        self.axis.show_axis(report)
        sentence, notes = sentences.describe(report)
        if self._before_swap:
            notes.insert(0, f"{report.attacker} has no choice of defence, so here it attacks {report.target}.")
        self.sentence.setText(sentence)
        set_text_or_hide(
            self.notes, ("\n" if report.has_baseline and self.views.chosen == "outcomes" else " ").join(notes)
        )
        self.method.setText(sentences.describe_method(report))
        self.method.setToolTip(tooltip(self.method.text()))
        self.show_warnings(report.warnings)
        self.progress.setRange(0, _PROGRESS_STEPS)
        self.progress.setValue(round(_PROGRESS_STEPS * report.progress))
        if report.question.comparison:
            self.figures.show_side_by_side(report)
        elif report.axis is None:
            self.figures.show_outcomes(report)
        self._draw()

    def _draw(self) -> None:
        if self.report and self.report.axis:
            drawing.draw_along_axis(self.chart, self.report, self.shown.currentText())
        elif self.report and not self.report.question.comparison:
            drawing.draw_spread(self.chart, self.report)

    def clear(self) -> None:
        super().clear()
        self.report = None
        self.notes.hide()
        self.figures.clear()
        self.chart.clear()
        self.chart.title.setText("")
