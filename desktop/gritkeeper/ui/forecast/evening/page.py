"""The page that forecasts several encounters in a row, and shows where the party runs out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.forecast import jobs
from gritkeeper.forecast.evening import report
from gritkeeper.forecast.evening.fights import members_in
from gritkeeper.forecast.evening.plan import EVENINGS, EveningPlan
from gritkeeper.forecast.evening.recovery_forms import RecoveryForm, recovery_forms
from gritkeeper.forecast.evening.results import EveningForecast, EveningResult
from gritkeeper.forecast.report.assumptions import describe_games, describe_tactic
from gritkeeper.forecast.report.summary import guess_caveat
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forecast.details import Details
from gritkeeper.ui.forecast.evening.encounter_reader import EncounterReader
from gritkeeper.ui.forecast.evening.line_up import LineUp
from gritkeeper.ui.forecast.evening.line_up_bar import LineUpBar
from gritkeeper.ui.forecast.evening.result_view import CHANCES_TITLE, LEFT_TITLE, ResultView
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, steady_scroll_area, vbox
from gritkeeper.ui.widgets.theme import font

_ADD_ANOTHER = "Add the next encounter above, to see how the party holds up from one fight to the next."
_ASSUMPTIONS = (
    "Each fight is played as on The whole fight, with the same tactics. One that is not won ends the evening.",
    "Whoever is down or dying as a fight ends stays so, unless a rest or healing brings them back.",
    "What a member has left is the average of the evenings that get that far.",
)


class EveningPage(Page[EveningForecast]):
    name = "Evening"
    purpose = "Several encounters in a row, and where the party runs out"

    def __init__(self, task: ProcessTask, campaign: Campaign, shown_encounter: Callable[[], Encounter]) -> None:
        super().__init__(task)
        self._campaign, self._shown_encounter = campaign, shown_encounter
        self._reader, self.line_up = EncounterReader(self, campaign), LineUp()
        self._plan: EveningPlan | None = None
        self._tactics = ""
        self.result: EveningResult | None = None
        self.bar = LineUpBar(self.line_up, self._encounters_to_offer, self._recovery_forms)
        self.bar.changed.connect(lambda: self.set_request(self.request))
        self.baseline_sentence = shrinkable(label("", "muted", font(15)))
        self.costs = shrinkable(label(face=font(14)))
        self.notes = shrinkable(label("", "muted", font(12)))
        self.view = ResultView()
        self.details = Details[list[str]](self.view, lambda cells: cells)
        self.status_row.addWidget(self.details.button)
        sentences = self.sentence, self.baseline_sentence, self.costs, self.warnings
        answer = vbox(*sentences, self.status_row, Stretch(self.details), self.notes, gap=6)
        answer.addStretch(0)  # takes the room only while there is no result
        self.setLayout(vbox(self.bar, Stretch(steady_scroll_area(answer, "bare"))))
        self.clear()

    def set_request(self, request: ForecastRequest) -> None:
        self.request, self._tactics, shown = request, describe_tactic(request), self._shown_encounter()
        try:
            names = {id_: summary.name for id_, summary in self._campaign.encounter_summaries().items()}
            self.line_up.follow_campaign(names | {shown.id: shown.fight.info.name}, shown.id)
            self.bar.refresh()
            encounters = tuple(self._reader.read(entry, shown) for entry in self.line_up.entries)
            party = self._campaign.statblocks.read((), and_party=True)
        except StorageError as error:
            self.stop()
            self.show_message(str(error))
            return
        self._plan = plan = EveningPlan(encounters, party, request, shown.id, shown.fight)
        baseline = replace(plan, request=self.baseline) if self.baseline else None
        self.start_job(partial(jobs.evening, plan, baseline, EVENINGS), steps=EVENINGS)

    def show_result(self, forecast: EveningForecast) -> None:
        result, baseline = forecast
        self.result = result
        self._show_sentences(forecast)
        deleted = [f"{name} has been deleted, so it is left out." for name in self.line_up.deleted_names]
        self.show_warnings([*deleted, *result.warnings])
        self.progress.setValue(result.evenings)
        self.method.setText(f"From {result.evenings:,} evenings.{guess_caveat(result.guesses)}")
        self.view.show_result(result)
        self._show_details(result)
        self.export_tables = {CHANCES_TITLE: report.chances_table(result), LEFT_TITLE: report.members_table(result)}
        if isinstance(baseline, EveningResult):
            self.export_tables[f"{CHANCES_TITLE}, in A"] = report.chances_table(baseline)
            self.export_tables[f"{LEFT_TITLE}, in A"] = report.members_table(baseline)

    def _show_sentences(self, forecast: EveningForecast) -> None:
        result, baseline = forecast
        if isinstance(baseline, EveningResult):
            baseline = report.describe_evening(baseline)
        elif self.baseline and baseline is None:
            baseline = "No answer yet."
        self.sentence.setText(join_nonempty(" ", "B:" if baseline else "", report.describe_evening(result)))
        set_text_or_hide(self.baseline_sentence, f"A: {baseline}" if baseline else "")
        costs = join_nonempty(" ", report.describe_cost_of_earlier_fights(result), report.describe_worst_off(result))
        set_text_or_hide(self.costs, costs if len(result.encounters) > 1 else _ADD_ANOTHER)
        set_text_or_hide(self.notes, join_nonempty(" ", report.describe_unspent(result), self._tactics))

    def _show_details(self, result: EveningResult) -> None:
        method = f"{result.evenings:,} evenings were simulated. Each chance is given with its 95% interval."
        assumed = [*_ASSUMPTIONS, describe_games(self.request), guess_caveat(result.guesses).strip()]
        self.details.show_text({"Method": [method], "Assumed": assumed, "Not played": result.left_out})
        self.details.show_figures(("Encounter", "What", "Chance"), report.chances_with_intervals(result), {2: 180})
        self.details.show()
        self.details.button.show()

    def clear(self) -> None:
        super().clear()
        self.result = None
        self.view.clear()
        self.details.clear()
        for widget in (self.details, self.details.button, self.baseline_sentence, self.costs, self.notes):
            widget.hide()

    def _encounters_to_offer(self) -> dict[int, str]:
        """Return those that are neither finished nor archived, and any that is in the evening or is being forecast."""
        in_use = {self._shown_encounter().id, *(entry.id for entry in self.line_up.entries)}
        return {each.id: each.name for each in self._campaign.encounter_list.offered(in_use)}

    def _recovery_forms(self) -> list[RecoveryForm]:
        if self._plan is None:
            return []
        party, members = self._plan.party, list[Profile]()
        for encounter in self._plan.encounters:
            members += (encounter.fight.profiles[who] for who in members_in(encounter.fight, party).values())
        return list(recovery_forms(self._campaign.rulesets, members or [each.profile for each in party.values()]))
