"""The Forecast screen: the odds of any encounter, as it is or with changes that the GM is trying."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from pydantic import ValidationError
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QPushButton, QStackedWidget, QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.statblock_sync import restarted_fight
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.dials.applying import NOT_ALLOWED, derived_changes, tuned_rules, tuning_command, under_rules
from gritkeeper.forecast.dials.dial import DialValues
from gritkeeper.forecast.dials.tried import Tried
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.board.dialogs.add_or_edit import CombatantDialog
from gritkeeper.ui.encounter_viewer import EncounterViewer
from gritkeeper.ui.forecast.applying import Applier
from gritkeeper.ui.forecast.attack.page import AttackPage
from gritkeeper.ui.forecast.compare_page import ComparePage, Versions
from gritkeeper.ui.forecast.evening.page import EveningPage
from gritkeeper.ui.forecast.export_menu import ExportMenu
from gritkeeper.ui.forecast.inputs_panel import InputsPanel
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.rules_dialogs import open_rules
from gritkeeper.ui.forecast.simulation_page import SimulationPage
from gritkeeper.ui.forecast.sweep_page import SweepPage
from gritkeeper.ui.forecast.target_page import TargetPage
from gritkeeper.ui.forecast.tried_bar import TriedBar, describe_tried
from gritkeeper.ui.forecast.tune.page import TunePage
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button, button_text
from gritkeeper.ui.widgets.layouts import Stretch, hbox, pane, scroll_area, vbox

_TABS: dict[type[Page[Any]], str] = {  # in order, each page's class and the screen's attribute for it
    SimulationPage: "simulation_page",
    AttackPage: "attack_page",
    TargetPage: "target_page",
    ComparePage: "compare_page",
    SweepPage: "sweep_page",
    TunePage: "tune_page",
    EveningPage: "evening_page",
}
PageT = TypeVar("PageT", bound=Page[Any])
_TRYING_LABEL = "what you tried"  # of the step, in Undo and Redo


class ForecastScreen(EncounterViewer):
    """Each page is made when it is first shown, since charts are slow to make."""

    name = "forecast"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        self._is_entered = self._from_the_start = False
        self.tried, self._versions, self._applier = Tried(), Versions(), Applier(self)
        self.tried_bar = TriedBar(lambda: self.show_page(self.compare_page), partial(self._apply, {}), self._discard)
        self.inputs = InputsPanel(self.campaign, self.attempt)
        self._stack, tab_group, self.tabs = QStackedWidget(), QButtonGroup(self), dict[str, QPushButton]()
        self._pages: list[Page[Any]] = []  # those that have been made
        for kind, attribute in _TABS.items():
            self.tabs[kind.name] = tab = button(kind.name, partial(self._open_tab, attribute), tip=kind.purpose)
            tab.setCheckable(True)
            tab_group.addButton(tab)
        self.tabs[self.simulation_page.name].setChecked(True)
        self.encounters = MenuButton(self._list_encounters, "The encounter to forecast", "title")
        self.start_menu = MenuButton(self._list_starting_points, "Where the forecast starts")
        left = pane(vbox(scroll_area(vbox(self.inputs, None, margins=(14, 10)))), "left")
        left.setFixedWidth(290)
        self.export = ExportMenu(self, lambda: self.page)
        main = vbox(
            hbox(*self.tabs.values(), None, self.export), self.tried_bar, Stretch(self._stack), gap=12, margins=(18, 12)
        )
        self.setLayout(vbox(self.make_top_bar(self.encounters, self.start_menu), hbox(left, main, gap=0), gap=0))
        self.inputs.changed.connect(self._refresh)
        self.inputs.group_changed.connect(self._show_dials)
        self.inputs.rules_button.clicked.connect(self._edit_rules)
        self.inputs.edit_button.clicked.connect(self._edit_combatant)
        self.inputs.edited.connect(self._try_values)

    @cached_property
    def simulation_page(self) -> SimulationPage:
        return self._add_page(SimulationPage(self.context.forecast_task))

    @cached_property
    def attack_page(self) -> AttackPage:
        return self._add_page(AttackPage(self.context.forecast_task))

    @cached_property
    def target_page(self) -> TargetPage:
        return self._add_page(TargetPage(self.context.forecast_task))

    @cached_property
    def compare_page(self) -> ComparePage:
        return self._add_page(ComparePage(self.context.forecast_task, self._versions, self._refresh))

    @cached_property
    def sweep_page(self) -> SweepPage:
        return self._add_page(SweepPage(self.context.forecast_task))

    @cached_property
    def tune_page(self) -> TunePage:
        return self._add_page(TunePage(self.context.forecast_task))

    @cached_property
    def evening_page(self) -> EveningPage:
        return self._add_page(EveningPage(self.context.forecast_task, self.campaign, lambda: self.encounter))

    def _add_page(self, page: PageT) -> PageT:
        self._pages.append(page)
        self._stack.addWidget(page)
        page.changed.connect(self.changed)
        page.apply_requested.connect(self._apply_proposal)
        return page

    def _open_tab(self, attribute: str) -> None:
        self.show_page(getattr(self, attribute))

    @property
    def page(self) -> Page[Any]:
        return self._pages[self._stack.currentIndex()]

    @property
    def undo_label(self) -> str | None:
        return _TRYING_LABEL if self.tried.can_undo else super().undo_label

    @property
    def redo_label(self) -> str | None:
        return _TRYING_LABEL if self.tried.can_redo else super().redo_label

    def _is_in_view(self) -> bool:
        return self._is_entered

    def enter(self) -> None:
        self._is_entered, self._own_edits = True, range(0)
        self._applier.forget()
        self._reload()
        self.tried.collapse_history()
        self.tabs[self.page.name].setFocus()

    def leave(self) -> None:
        self.inputs.flush()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.page.stop()
            self._is_entered = False

    def after_undo_redo(self) -> None:
        self.tried.collapse_history()
        self.changed.emit()

    def undo(self) -> None:
        """Undo the stats that are being tried first, so that taking one back never changes the fight."""
        self.inputs.flush()
        if self.tried.can_undo:
            self.tried.undo()
            self._refresh()
            self.notify(f"Undone: {_TRYING_LABEL}")
        elif not self._applier.undo_both():
            super().undo()

    def redo(self) -> None:
        self.inputs.flush()
        if self.tried.can_redo:
            self.tried.redo()
            self._refresh()
            self.notify(f"Redone: {_TRYING_LABEL}")
        elif not self._applier.redo_both():
            super().redo()

    def show_encounter(self, id_: int) -> None:
        if id_ != self._id:
            self.inputs.flush()
            self._id, self._from_the_start, self.tried = id_, False, Tried()
            self.inputs.reset()
            self._versions.kept = None
            for page in self._pages:
                page.show_message("")
        if self._is_entered:
            self._reload()

    def show_page(self, page: Page[Any]) -> None:
        self.page.stop()
        self._stack.setCurrentWidget(page)
        tab = self.tabs[page.name]
        tab.setChecked(True)
        if self.focusWidget() in self.tabs.values():
            tab.setFocus()
        self._refresh()

    def _edit_combatant(self) -> None:
        CombatantDialog(self, self.encounter, self.inputs.members[0], lambda who: None).open()

    def _edit_rules(self) -> None:
        def try_rules(rules: CampaignRules, description: str) -> None:
            self.tried.try_rules(self._saved_request(), id_, rules, description)
            self._refresh()

        self.inputs.flush()
        id_ = self.inputs.game_id
        open_rules(self, id_, self.tried.changes.applied_to(self._saved_request()).rules, try_rules)

    def _apply_proposal(self, proposal: DialValues) -> None:
        self._apply(proposal, self.simulation_page)

    def _apply(self, proposal: DialValues, then_show: Page[Any] | None = None) -> None:
        """Save what is being tried, and a proposal that rests on it."""

        def on_applied() -> None:
            self.tried = Tried()
            self.show_page(then_show or self.page)
            where = "the rules" if command.is_empty else self.encounter.fight.info.name
            self.notify(f"Applied to {where}. Undo takes it back.")

        self.inputs.flush()
        changes = self.tried.changes
        try:
            request = changes.with_edits(self._request())
            for values in (changes.values, proposal):
                request = under_rules(request, tuned_rules(request, values))
            command = tuning_command(request.fight, changes.values, proposal)
        except NOT_ALLOWED as error:
            self._report_invalid(error)
            return
        if request.rules != self.encounter.rules or not command.is_empty:
            self._applier.apply(request.rules, command, on_applied)

    def _discard(self) -> None:
        self.inputs.flush()
        self.tried.discard()
        self._refresh()

    def _try_values(self, values: DialValues) -> None:
        try:
            self.tried.try_values(self._saved_request(), values)
        except NOT_ALLOWED as error:
            self._report_invalid(error)
            self._show_dials()
        else:
            self._refresh()

    def _report_invalid(self, error: ValidationError | Refusal) -> None:
        if isinstance(error, Refusal):
            self.notify(str(error))
        else:
            message = validation_messages(error)[0]
            self.notify(f"{str(message.path[-1]).capitalize()} {message.text}.")

    def _show_dials(self) -> tuple[ForecastRequest, ForecastRequest]:
        """Fill the left panel and the bar. Return the request as it is saved, and with what is being tried."""
        self.inputs.flush_dials()
        saved, fight = self._saved_request(), self.encounter.fight
        self.tried.drop_stale(saved)
        changes = self.tried.changes
        request, tried = changes.with_edits(saved), changes.applied_to(saved)
        values = changes.values | derived_changes(request, changes.values)
        self.inputs.fill(request, values, tried)
        self.inputs.edit_button.setEnabled(bool(self.inputs.members) and not fight.turn.ended)
        self.tried_bar.show_changes(changes._replace(values=values), fight.has_begun, fight.turn.ended)
        return saved, tried

    def _request(self) -> ForecastRequest:
        """Return the request for the encounter as it is now, without what is being tried."""
        tactics, attacks = self.inputs.tactics.tactics, dict(self.inputs.chosen_attacks)
        return ForecastRequest(self.encounter.fight, self.encounter.rules, tactics, chosen_attacks=attacks)

    def _is_restarted(self) -> bool:
        fight = self.encounter.fight
        return fight.turn.ended or (fight.has_begun and self._from_the_start)

    def _saved_request(self) -> ForecastRequest:
        """Return that request at the moment that the forecast starts from. Other items may be equipped then."""
        request = self._request()
        if not self._is_restarted():
            return request
        fight = restarted_fight(self.encounter.fight_before_start(), request.fight, self.encounter.rulesets)
        return replace(request, fight=fight)

    def _reload(self, change: CampaignChanged | None = None) -> None:
        def load() -> None:
            if self._id not in self.campaign.encounter_summaries():
                self._id = self.campaign.encounter.id
            self._load_encounter(change)

        if self.attempt(load):
            self._refresh()

    def _on_encounter_changed(self, update: Update) -> None:
        if self._is_entered and update.how != "revised":  # a revision is left to `_on_campaign_changed`
            self._own_edits = range(0)
            self._refresh()

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        if self._is_entered:
            if change.how == "done" and change.rules_changed:  # so that Undo takes back a guess that was just saved
                self._add_own_edit(change.number)
            self._reload(change)

    def _refresh(self) -> None:
        saved, request = self._show_dials()
        fight = self.encounter.fight
        is_from_now = fight.has_begun and not self._is_restarted()
        self.encounters.setText(button_text(fight.info.name, 220))
        self.start_menu.setText(f"From now, round {fight.turn.round}" if is_from_now else "From the start")
        self.start_menu.setEnabled(fight.has_begun and not fight.turn.ended)
        self.tried_bar.compare_button.setVisible(not isinstance(self.page, ComparePage))
        if self._is_entered:
            self._versions.tried_text = describe_tried(self.tried.changes)
            baseline = self._versions.kept or saved
            self.page.baseline = None if baseline == request else baseline
            self.page.set_request(request)
        self.changed.emit()

    def _list_encounters(self, menu: QMenu) -> None:
        for id_, (name, turn) in self.campaign.encounter_summaries().items():
            if id_ == self._id or not turn.ended:
                add_checkable(menu, button_text(name), partial(self.show_encounter, id_), id_ == self._id)

    def _list_starting_points(self, menu: QMenu) -> None:
        for text, from_the_start in (("From the current turn", False), ("From the start", True)):
            is_chosen = from_the_start == self._from_the_start
            add_checkable(menu, text, partial(self._set_starting_point, from_the_start), is_chosen)

    def _set_starting_point(self, from_the_start: bool) -> None:
        self._from_the_start = from_the_start
        self._refresh()
