"""Puts the Rules screen's pages together, and keeps them in step with the campaign."""

import json
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import Layer, Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.form_area import form_area
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.rules.campaign_page import CampaignPage
from gritkeeper.ui.rules.ruleset_page import RulesetPage
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.progress import paint_now_and_then
from gritkeeper.ui.widgets.controls import action_button, button, list_widget
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import hbox, pane, vbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.two_line_list import TwoLineDelegate, TwoLineText

_LAYERS: tuple[Layer, ...] = ("guard", "armor", "health")


def _part_of(rules: CampaignRules, id_: str) -> tuple[object, ...]:
    return rules.house.get(id_), rules.conditions.get(id_), json.dumps(rules.games.get(id_))


class RulesScreen(Screen):
    name = "rules"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        campaign, actions = context.campaign, context.actions
        pause = paint_now_and_then()
        for _ in campaign.rulesets.values():  # the list names every game, and each is imported on its first use
            pause()
        self._is_stale = False
        self._rules_before_undo = campaign.rules  # set by `leave`, which runs before each undo and redo
        note = label("Changes apply from now on, and leave the logs as they are.", "muted", font(12), wrap=True)
        new_game = button("New game…", self.ask_new_game, "primary", "Describe a game of your own, or add another")
        bar = self.make_top_bar(new_game, action_button(actions["print"], "Print"))
        self.contents = list_widget("cards", "Pages", [])
        self.contents.setItemDelegate(TwoLineDelegate(self._row_lines, self))
        left = pane(vbox(self.contents, note, margins=(10, 10)), "left")
        left.setFixedWidth(230)
        self._ids: list[str] = []  # of the ruleset in each row; the campaign's own page has ""
        self._keys: dict[str, int] = {}  # of each page in the slot, since rows change as games come and go
        self._shown_games = self._games()
        self._slot = PageSlot[CampaignPage | RulesetPage](margins=(24, 16))
        self.setLayout(vbox(bar, hbox(left, form_area(self._slot.layout), gap=0), gap=0))
        self.page: CampaignPage | RulesetPage
        self._show("")
        self.contents.currentRowChanged.connect(self._show_page)
        subscribe(self, campaign.history.changed, self._on_campaign_changed)

    def _row_lines(self, row: int) -> TwoLineText:
        if not (id_ := self._ids[row]):
            return TwoLineText("This campaign", "Turn order, damage types")
        ruleset = self.campaign.rulesets[id_]
        guard, armor, health = (ruleset.display.columns[layer] for layer in _LAYERS)
        stack = (armor, guard, health) if ruleset.display.armor_comes_first else (guard, armor, health)
        return TwoLineText(
            ruleset.name, join_nonempty(" → ", *stack), "default" if id_ == self.campaign.rules.ruleset else "", "guard"
        )

    def _games(self) -> tuple[str, str]:
        """Return what the list and the games' pages are made from: the definitions, and the default ruleset."""
        rules = self.campaign.rules
        return json.dumps(rules.games), rules.ruleset if rules.games else ""

    @property
    def _current_id(self) -> str:
        return self._ids[self.contents.currentRow()]

    def _show(self, id_: str) -> None:
        """Bring the list up to date, and show the page of this ruleset. If it has gone, show the campaign's."""
        rules, rulesets = self.campaign.rules, self.campaign.rulesets
        own_first = sorted(
            rulesets, key=lambda each: (each not in rules.games, each != rules.ruleset and bool(rules.games))
        )
        titles = {"": "This campaign"} | {each: rulesets[each].full_name for each in own_first}
        for gone in self._keys.keys() - titles.keys():
            self._slot.drop(self._keys[gone])
        self._ids, self._shown_games = list(titles), self._games()
        with QSignalBlocker(self.contents):
            self.contents.clear()
            self.contents.addItems(list(titles.values()))
            self.contents.setCurrentRow(self._ids.index(id_) if id_ in titles else 0)
        self._show_page()

    def show_game(self, id_: str) -> None:
        self._show(id_)
        self.contents.setFocus()

    def _show_page(self) -> None:
        """Build the selected page anew, unless it holds unsaved typing and its rules have not changed elsewhere."""
        self._is_stale, id_ = False, self._current_id
        key = self._keys.setdefault(id_, len(self._keys))
        existing = self._slot.pages.get(key)
        if existing and existing.live.is_unsaved and existing.live.has_saved(existing.saved_values()):
            self.page = existing
            existing.refresh()
        else:
            self._slot.drop(key)
            self.page = self._new_page(id_)
            self.page.setMaximumWidth(1040)
        self._slot.show(key, self.page, self.page.live)

    def _new_page(self, id_: str) -> CampaignPage | RulesetPage:
        if not id_:
            return CampaignPage(self.context.autosave, self._attempt_or_warn)
        top = None
        if id_ in self.campaign.rules.games:
            from gritkeeper.ui.rules.game_panel import GamePanel  # late, since it brings in the editor

            top = GamePanel(self, id_, self.show_game, self._make_default)
        return RulesetPage(self.context.autosave, id_, self._attempt_or_warn, top)

    def ask_new_game(self) -> None:
        from gritkeeper.ui.game_editor.new_game import NewGameDialog

        self.leave()
        NewGameDialog(self, self.campaign, self.show_game).open()

    def _make_default(self, id_: str) -> None:
        self._attempt_or_warn(partial(self.campaign.games.make_default, id_))

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._show(self._current_id)

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        if not change.rules_changed:
            return
        self.contents.viewport().update()
        definitions, default = self._games()
        is_outdated = definitions != self._shown_games[0] or (self._current_id and default != self._shown_games[1])
        if not self.isVisible():  # other screens change some rules too
            self._is_stale = True
        elif is_outdated:
            self._show(self._current_id)
        if self._current_id in ("", *self.campaign.rulesets):
            self.page.refresh()

    def enter(self) -> None:
        self.contents.setFocus()

    def leave(self) -> None:
        self.page.live.flush()
        self._rules_before_undo = self.campaign.rules

    def after_undo_redo(self) -> None:
        """Show the page whose rules were changed."""
        before, after = self._rules_before_undo, self.campaign.rules
        changed = (id_ for id_ in self.campaign.rulesets if _part_of(before, id_) != _part_of(after, id_))
        self.contents.setFocus()
        self._show(next(changed, ""))

    def _attempt_or_warn(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except (Refusal, StorageError) as error:
            show_message_box(self, f"{error}\n\nNothing was changed.")
            return False
        return True
