"""The Forecast screen: the odds of any encounter, as it is or with changes that the GM is trying."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QPushButton, QStackedWidget, QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.statblock_sync import restarted_fight
from gritkeeper.forecast.dials.dial import DialValues
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.encounter_menu import add_encounters
from gritkeeper.ui.encounter_viewer import EncounterViewer
from gritkeeper.ui.forecast.attack.page import AttackPage
from gritkeeper.ui.forecast.compare_page import ComparePage, Versions
from gritkeeper.ui.forecast.evening.page import EveningPage
from gritkeeper.ui.forecast.export_menu import ExportMenu
from gritkeeper.ui.forecast.inputs.tried_bar import describe_tried
from gritkeeper.ui.forecast.inputs.trying import STEP_LABEL, Trying
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.simulation_page import SimulationPage
from gritkeeper.ui.forecast.sweep_page import SweepPage
from gritkeeper.ui.forecast.target_page import TargetPage
from gritkeeper.ui.forecast.tune.page import TunePage
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button, button_text
from gritkeeper.ui.widgets.layouts import Stretch, hbox, one_layout_pass, pane, scroll_area, vbox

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


class ForecastScreen(EncounterViewer):
    """Each page is made when it is first shown, since charts are slow to make."""

    name = "forecast"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        self._is_entered = self._from_the_start = False
        self.trying, self._versions = Trying(self, self._at_starting_point), Versions()
        self.inputs = self.trying.panel
        self._stack, tab_group, self.tabs = QStackedWidget(), QButtonGroup(self), dict[str, QPushButton]()
        self._pages: list[Page[Any]] = []  # those that have been made
        self._outdated_pages: set[Page[Any]] = set()  # each is cleared when it next comes into view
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
        tab_row = hbox(*self.tabs.values(), None, self.export)
        main = vbox(tab_row, self.trying.bar, Stretch(self._stack), gap=12, margins=(18, 12))
        self.setLayout(vbox(self.make_top_bar(self.encounters, self.start_menu), hbox(left, main, gap=0), gap=0))
        self.trying.changed.connect(self._refresh)
        self.trying.bar.compare_button.clicked.connect(lambda: self.show_page(self.compare_page))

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
        return STEP_LABEL if self.trying.tried.can_undo else super().undo_label

    @property
    def redo_label(self) -> str | None:
        return STEP_LABEL if self.trying.tried.can_redo else super().redo_label

    def _is_in_view(self) -> bool:
        return self._is_entered

    def enter(self) -> None:
        self._is_entered, self._own_edits = True, range(0)
        self._reload()
        self.trying.on_enter()
        self.tabs[self.page.name].setFocus()

    def leave(self) -> None:
        self.inputs.flush()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.page.stop()
            self._is_entered = False

    def after_undo_redo(self) -> None:
        self.trying.tried.collapse_history()
        self.changed.emit()

    def undo(self) -> None:
        """Undo what is being tried first, so that taking it back never changes the fight."""
        if not self.trying.undo():
            super().undo()

    def redo(self) -> None:
        if not self.trying.redo():
            super().redo()

    def show_encounter(self, id_: int) -> None:
        if id_ != self._id:
            self.inputs.flush()
            self._id, self._from_the_start, self._versions.kept = id_, False, None
            self.trying.reset()
            self._outdated_pages = set(self._pages)
        if self._is_entered:
            self._reload()

    def prepare(self, id_: int) -> None:
        """Fill the left panel before the screen is first shown. Its controls are slow to make."""
        self.show_encounter(id_)
        self._reload()

    def show_page(self, page: Page[Any]) -> None:
        self.page.stop()
        self._stack.setCurrentWidget(page)
        tab = self.tabs[page.name]
        tab.setChecked(True)
        if self.focusWidget() in self.tabs.values():
            tab.setFocus()
        self._refresh()

    def _apply_proposal(self, proposal: DialValues) -> None:
        self.trying.apply(proposal, lambda: self.show_page(self.simulation_page))

    def _is_restarted(self) -> bool:
        fight = self.encounter.fight
        return fight.turn.ended or (fight.has_begun and self._from_the_start)

    def _at_starting_point(self, request: ForecastRequest) -> ForecastRequest:
        """Return the request at the moment that the forecast starts from. Other items may be equipped then."""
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
        saved, request = self.trying.show()
        fight = self.encounter.fight
        is_from_now = fight.has_begun and not self._is_restarted()
        self.encounters.setText(button_text(fight.info.name, 220))
        self.start_menu.setText(f"From now, round {fight.turn.round}" if is_from_now else "From the start")
        self.start_menu.setEnabled(fight.has_begun and not fight.turn.ended)
        self.trying.bar.compare_button.setVisible(not isinstance(self.page, ComparePage))
        if self._is_entered:
            if self.page in self._outdated_pages:
                self._outdated_pages.remove(self.page)
                self.page.show_message("")
            self._versions.tried_text = describe_tried(self.trying.tried.changes)
            baseline = self._versions.kept or saved
            self.page.baseline = None if baseline == request else baseline
            with one_layout_pass(self.page):
                self.page.set_request(request)
        self.changed.emit()

    def _list_encounters(self, menu: QMenu) -> None:
        add_encounters(menu, self.campaign, self._id, self.show_encounter)

    def _list_starting_points(self, menu: QMenu) -> None:
        for text, from_the_start in (("From the current turn", False), ("From the start", True)):
            is_chosen = from_the_start == self._from_the_start
            add_checkable(menu, text, partial(self._set_starting_point, from_the_start), is_chosen)

    def _set_starting_point(self, from_the_start: bool) -> None:
        self._from_the_start = from_the_start
        self._refresh()
