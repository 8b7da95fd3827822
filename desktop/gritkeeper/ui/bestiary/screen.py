"""The Bestiary screen: a searchable list of statblocks, beside an editor for the selected one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import create_model
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.long_work import LONG
from gritkeeper.domain.ruleset.creature import Creature, Draft
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import MAX_NAME_LENGTH, Value
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.storage.values import CampaignEdit
from gritkeeper.ui.bestiary.editor import StatblockEditor
from gritkeeper.ui.bestiary.list_pane import StatblockListPane
from gritkeeper.ui.forms.dialog import open_form
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.forms.vocabulary import ruleset_field
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.progress import let_window_paint, paint_now_and_then
from gritkeeper.ui.tasks.templates import STATBLOCK_TEMPLATES, load_templates
from gritkeeper.ui.widgets.controls import action_button, button
from gritkeeper.ui.widgets.layouts import clear_layout, empty_state, hbox, vbox
from gritkeeper.ui.widgets.timers import single_shot

_OPEN_DELAY_MS, _MAX_AT_ONCE = 160, 200


class BestiaryScreen(Screen):
    name = "bestiary"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        campaign, actions = context.campaign, context.actions
        self._last_changed: frozenset[int] = frozenset()
        self.editor: StatblockEditor | None = None
        self.list_pane = StatblockListPane(context)
        self.results, self.field = self.list_pane.results, self.list_pane.field
        self._editors, self._message_area = PageSlot[StatblockEditor](), vbox()
        texts = {"new_statblock": "+ New", "duplicate_statblock": "Duplicate", "delete_statblock": "Delete"}
        texts |= {"import": "Import…", "export": "Export…", "print": "Print"}
        bar = self.make_top_bar(*(action_button(actions[id_], text) for id_, text in texts.items()))
        right_side = vbox(self._editors.layout, self._message_area, gap=0)
        self.setLayout(vbox(bar, hbox(self.list_pane, right_side, gap=0), gap=0))
        # An editor is slow to build, so it opens only when the typing or the arrow keys have paused.
        self._open_timer = single_shot(self, _OPEN_DELAY_MS, self.open_selected)
        self.field.returnPressed.connect(self.rename)
        self.list_pane.selection_changed.connect(self._on_selection_changed)
        self.results.clicked.connect(self.open_selected)
        self.results.activated.connect(self.rename)
        subscribe(self, campaign.history.changed, self._on_campaign_changed)

    @property
    def selected(self) -> list[int]:
        return [summary.key for summary in self.results.selected_items()]

    @property
    def has_selection(self) -> bool:
        return self.results.selectionModel().hasSelection()

    @property
    def listed_statblocks(self) -> list[int]:
        return [summary.key for summary in self.results.rows.items]

    def enter(self) -> None:
        load_templates(*STATBLOCK_TEMPLATES)
        if self.list_pane.is_stale:
            self.list_pane.reload()
        self._open_selected_soon()
        self.search()

    def leave(self) -> None:
        if self.editor:
            self.editor.live.flush()

    def search(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def after_undo_redo(self) -> None:
        bestiary = self.campaign.statblocks.bestiary
        self._pause_if_large()
        if key := min(filter(bestiary.__contains__, self._last_changed), default=None):
            self.select_and_show([key])

    def select(self, keys: Sequence[int]) -> None:
        self.list_pane.select(keys)

    def select_and_show(self, keys: Sequence[int]) -> None:
        self.select(keys)
        self._open_selected_soon()

    def _pause_if_large(self) -> None:
        if len(self.results.rows.items) > LONG:
            let_window_paint()

    def _open_selected_soon(self) -> None:
        """Listing a large bestiary and building an editor would together stall the window."""
        if len(self.results.rows.items) > LONG:
            self._open_timer.start()
        else:
            self.open_selected()

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        """Update the list, and close any editor whose statblock was changed elsewhere or has joined the party."""
        self._last_changed = change.keys
        self.list_pane.is_stale |= bool(change.keys) or change.rules_changed
        for editor in [editor for key, editor in self._editors.pages.items() if key in change.keys]:
            stored = self.campaign.statblocks.read([editor.key]).get(editor.key)
            if stored and stored.in_party:
                unsaved = ", ".join(editor.live.invalid_fields)
                warning = f" Not saved: {unsaved}." if unsaved else ""
                self.notify(f"{stored.profile.name} is now in the party.{warning}")
            if stored != editor.statblock or editor.statblock.in_party:
                editor.live.abandon()
                if editor is self.editor:
                    self._show_page(QWidget())
                self._editors.drop(editor.key)
        if change.rules_changed:
            self._drop_editors_of_changed_games()
        if self.isVisible() and self.list_pane.is_stale:
            self.list_pane.reload()
        self.changed.emit()

    def _drop_editors_of_changed_games(self) -> None:
        """A form has the fields that its game had when it was built."""
        rulesets = self.campaign.rulesets
        for editor in list(self._editors.pages.values()):
            id_ = editor.statblock.profile.ruleset
            if id_ not in rulesets or rulesets[id_].profile_model is not editor.form.model:
                editor.live.abandon()
                if editor is self.editor:
                    self._show_page(QWidget())
                    self._open_timer.start()
                self._editors.drop(editor.key)

    def _on_selection_changed(self) -> None:
        self._open_timer.start()
        self.changed.emit()

    def open_selected(self) -> None:
        self._open_timer.stop()
        if self.editor and self.selected == [self.editor.key]:
            return
        self.leave()
        keys = self.selected
        if len(keys) == 1:
            self.attempt(partial(self._open_editor, keys[0]))
        elif keys:
            action_ids = ("copy_statblocks", "export", "print", "delete_statblock")
            self._show_message(f"{len(keys):,} statblocks are selected", "", action_ids)
        elif self.list_pane.filter_bar.filters:
            clear = button("Clear the filters", self.list_pane.filter_bar.clear)
            self._show_page(empty_state("No match", "The filters may be hiding it.", clear))
        elif self.campaign.statblocks.bestiary:
            self._show_message("No match", "Try fewer letters, or create it.", ("new_statblock",))
        else:
            advice = "Paste a statblock from a PDF, a page or your notes, or drop files on this window."
            self._show_message("The bestiary is empty", advice, ("paste", "import", "starters", "new_statblock"))

    def _open_editor(self, key: int) -> None:
        if key in self._editors.pages:
            self._show_page(self._editors.pages[key])
        elif self.campaign.statblocks.read([key]):
            pause = paint_now_and_then()
            editor = StatblockEditor(self.context, key, self.attempt, pause)
            pause()
            self._show_page(editor)
        else:
            advice = "It is kept in the file. A backup may have an undamaged copy."
            self._show_message("This statblock is damaged", advice, ("flaws", "restore", "delete_statblock"))

    def _show_message(self, title: str, advice: str, action_ids: Sequence[str]) -> None:
        buttons = (action_button(self.context.actions[id_], "Print…" if id_ == "print" else None) for id_ in action_ids)
        self._show_page(empty_state(title, advice, *buttons))

    def _show_page(self, page: QWidget) -> None:
        editor_had_focus = self.editor is not None and self.editor.isAncestorOf(self.focusWidget() or self)
        self.editor = page if isinstance(page, StatblockEditor) else None
        if editor_had_focus:
            self.results.setFocus()
        clear_layout(self._message_area)
        if self.editor:
            self._editors.show(self.editor.key, self.editor, self.editor.live)
        else:
            self._editors.clear()
            self._message_area.addWidget(page)
            page.show()

    def rename(self) -> None:
        self.open_selected()
        if self.editor:
            self.editor.focus_name()

    def new(self, ruleset_id: str) -> None:
        """Add a statblock with default stats. If the search found nothing, its text becomes the name."""
        ruleset = self.campaign.rulesets[ruleset_id]
        stats = Draft({ruleset.health_stat: 5} if ruleset.health_stat else {}, [])
        ruleset.conversion.from_creature(Creature(""), stats)
        name = "" if self.listed_statblocks else self.field.text().strip()[:MAX_NAME_LENGTH]
        profile = ruleset.profile_model(ruleset=ruleset_id, name=name or "New creature", stats=stats.fields)
        self._add("a new statblock", [Statblock(profile)])

    def new_in_another_game(self) -> None:
        def create(answer: Any) -> None:
            self.new(answer.ruleset)

        model = create_model("Game", __base__=Value, ruleset=ruleset_field(self.campaign.rulesets, "Game", 6))
        open_form(self, "New statblock", model, {"ruleset": self.campaign.rules.ruleset}, create, "Create")

    def duplicate(self) -> None:
        self.leave()
        keys = self.selected
        if len(keys) > _MAX_AT_ONCE:
            self.notify(f"Duplicate {_MAX_AT_ONCE} at a time, or use Copy to.")
            return
        copies = []
        for original in self.campaign.statblocks.iterate(keys):
            name = original.profile.name[: MAX_NAME_LENGTH - len(" (copy)")].rstrip()
            copies.append(replace(original, profile=original.profile.with_name(f"{name} (copy)")))
        self._add(f"duplicate {self._describe(keys)}", copies)

    def _add(self, undo_label: str, statblocks: Sequence[Statblock]) -> None:
        self.leave()
        if self.attempt(lambda: self.select_and_show(self.campaign.statblocks.add(undo_label, statblocks))):
            self.rename()

    def delete(self) -> None:
        self.leave()
        keys = self.selected
        what = self._describe(keys)
        if self.attempt(partial(self.campaign.history.apply_edit, CampaignEdit(f"delete {what}", dropped=keys))):
            self.open_selected()
            self.notify(f"Deleted {what}. Undo brings {'it' if len(keys) == 1 else 'them'} back.")

    def send_to_fight(self) -> None:
        self.leave()
        keys, encounter = self.selected, self.campaign.encounter

        def add_combatants() -> None:
            for index, (key, statblock) in enumerate(self.campaign.statblocks.read(keys).items()):
                combatants = NewCombatants(statblock.profile, origin=Origin.of(key, statblock), continues=index > 0)
                encounter.execute(combatants.to_command(encounter))

        if len(keys) > _MAX_AT_ONCE:
            self.notify(f"Add {_MAX_AT_ONCE} at a time at most.")
        elif self.attempt(add_combatants):
            self.notify(f"Added {self._describe(keys)} to {encounter.fight.info.name}.")

    def show_history(self) -> None:
        with slow_imports():
            from gritkeeper.ui.history.dialog import open_history

        self.leave()
        self.attempt(partial(open_history, self, self.context, self.selected[0]))

    def _describe(self, keys: Sequence[int]) -> str:
        return self.campaign.statblocks.bestiary[keys[0]].name if len(keys) == 1 else f"{len(keys):,} statblocks"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list_pane.setFixedWidth(max(250, min(340, self.width() * 2 // 9)))
