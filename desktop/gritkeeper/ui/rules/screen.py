"""Puts the Rules screen's pages together, and keeps them in step with the campaign."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.rules.campaign_page import CampaignPage
from gritkeeper.ui.rules.ruleset_page import RulesetPage
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.controls import action_button, list_widget
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import hbox, scroll_area, vbox
from gritkeeper.ui.widgets.theme import font


class RulesScreen(Screen):
    name = "rules"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        campaign, actions = context.campaign, context.actions
        self._is_stale = False
        self._rules_before_undo = campaign.rules  # set by `leave`, which runs before each undo and redo
        note = label("Changes apply from now on, and leave the logs as they are.", "muted", font(13))
        bar = self.make_top_bar(action_button(actions["print"], "Print"), note)
        titles = ["This campaign", *(ruleset.full_name for ruleset in campaign.rulesets.values())]
        self.contents = list_widget("contents", "Pages", titles)
        self.contents.setFixedWidth(210)
        self.contents.setCurrentRow(0)
        self._slot = PageSlot[CampaignPage | RulesetPage](margins=(28, 20))
        self.setLayout(vbox(bar, hbox(self.contents, scroll_area(self._slot.layout), gap=0), gap=0))
        self.page: CampaignPage | RulesetPage
        self._show_page()
        self.contents.currentRowChanged.connect(self._show_page)
        subscribe(self, campaign.history.changed, self._on_campaign_changed)

    def _show_page(self) -> None:
        """Build the selected page anew, unless it holds unsaved typing and its rules have not changed elsewhere."""
        self._is_stale, row = False, self.contents.currentRow()
        existing = self._slot.pages.get(row)
        if existing and existing.live.is_unsaved and existing.live.has_saved(existing.saved_values()):
            self.page = existing
            existing.refresh()
        else:
            self._slot.drop(row)
            self.page = self._new_page(row)
            self.page.setMaximumWidth(1040)
        self._slot.show(row, self.page, self.page.live)

    def _new_page(self, row: int) -> CampaignPage | RulesetPage:
        if row == 0:
            return CampaignPage(self.context.autosave, self._attempt_or_warn)
        return RulesetPage(self.context.autosave, list(self.campaign.rulesets)[row - 1], self._attempt_or_warn)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._show_page()

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        if change.rules_changed:
            self.page.refresh()
            self._is_stale |= not self.isVisible()  # other screens change some rules too

    def enter(self) -> None:
        self.contents.setFocus()

    def leave(self) -> None:
        self.page.live.flush()
        self._rules_before_undo = self.campaign.rules

    def after_undo_redo(self) -> None:
        """Show the page whose rules were changed."""
        before, after = self._rules_before_undo, self.campaign.rules
        changed = [
            (before.house[id_], before.conditions[id_]) != (after.house[id_], after.conditions[id_])
            for id_ in self.campaign.rulesets
        ]
        self.contents.setFocus()
        self.contents.setCurrentRow(changed.index(True) + 1 if any(changed) else 0)
        self._show_page()

    def _attempt_or_warn(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except (Refusal, StorageError) as error:
            show_message_box(self, f"{error}\n\nNothing was changed.")
            return False
        return True
