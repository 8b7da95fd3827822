"""The bestiary's list, and the editor of whichever is selected."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import create_model
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QWidget

from gritkeeper.campaign.bestiary.search import ORDERS, Search
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.domain.ruleset.creature import Creature, Draft
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, Value
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.storage.rows import CampaignEdit, StatblockSummary
from gritkeeper.ui.bestiary.editor import StatblockEditor
from gritkeeper.ui.forms.dialog import ask
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.forms.vocabulary import ruleset_field
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.basic import Choice, action_button, empty, hbox, invitation, label, pane, vbox
from gritkeeper.ui.widgets.statblock_search import SearchField, card_lines
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.two_line_list import TwoLineList

_SETTLE_MS, _MAX_AT_ONCE = 160, 200


class BestiaryScreen(Screen):
    name = "bestiary"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        campaign, actions = context.campaign, context.actions
        self._search, self._stale = Search((), self.campaign.rulesets), True
        self._last_changed: frozenset[int] = frozenset()
        self.editor: StatblockEditor | None = None
        self.cards: TwoLineList[StatblockSummary] = TwoLineList("Bestiary", lambda card: card_lines(card, campaign))
        self.cards.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.cards.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.field = SearchField(self.cards, "Search names, tags, rulesets")
        self.order, self.count = Choice(), label("", "muted", font(12))
        self.order.addItems(list(ORDERS))
        self.order.setCurrentText(context.preferences.bestiary_order)
        self.order.currentTextChanged.connect(partial(setattr, context.preferences, "bestiary_order"))
        self.order.setAccessibleName("Sort by")
        sorting = hbox(self.count, None, label("Sort", "muted", font(12)), self.order)
        self._list = pane(vbox(self.field, sorting, self.cards, margins=(12, 12)), "left")
        self._editors, self._invitation = PageSlot[StatblockEditor](), vbox()
        texts = {"new_statblock": "+ New", "duplicate_statblock": "Duplicate", "delete_statblock": "Delete"}
        texts |= {"import": "Import…", "export": "Export…", "print": "Print"}
        bar = self.make_top_bar(*(action_button(actions[id_], text) for id_, text in texts.items()))
        self.setLayout(vbox(bar, hbox(self._list, vbox(self._editors.layout, self._invitation, gap=0), gap=0), gap=0))
        # A form is slow to make, so it waits until the typing or the arrows have paused.
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self.open_selected)
        self.field.textChanged.connect(self._find)
        self.field.returnPressed.connect(self.rename)
        self.order.currentIndexChanged.connect(lambda: self._restock(self.selected))
        self.cards.selectionModel().selectionChanged.connect(self._reselected)
        self.cards.clicked.connect(self.open_selected)
        self.cards.activated.connect(self.rename)
        self.cards.customContextMenuRequested.connect(
            lambda at: context.menus["bestiary"].popup(self.cards.mapToGlobal(at))
        )
        subscribe(self, campaign.history.changed, self._follow)

    @property
    def selected(self) -> list[int]:
        return [card.key for card in self.cards.chosen()]

    @property
    def has_selection(self) -> bool:
        return self.cards.selectionModel().hasSelection()

    @property
    def listed_statblocks(self) -> list[int]:
        return [card.key for card in self.cards.rows.items]

    def enter(self) -> None:
        if self._stale:
            self._restock(self.selected)
        self.open_selected()
        self.search()

    def leave(self) -> None:
        if self.editor:
            self.editor.live.flush()

    def search(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def after_undo_redo(self) -> None:
        if keys := self._last_changed & self.campaign.statblocks.bestiary.keys():
            self.point_out([min(keys)])

    def point_out(self, keys: Sequence[int]) -> None:
        if not set(keys) <= set(self.listed_statblocks):
            self.field.clear()
        wanted = set(keys)
        self.cards.refill(self.cards.rows.items, lambda card: card.key in wanted)
        self.cards.scrollTo(self.cards.currentIndex())
        self.open_selected()

    def _follow(self, amended: CampaignChanged) -> None:
        self._last_changed, self._stale = amended.keys, self._stale or bool(amended.keys)
        for editor in [editor for key, editor in self._editors.pages.items() if key in amended.keys]:
            now = self.campaign.statblocks.read([editor.key]).get(editor.key)
            if now and now.in_party:
                wrong = ", ".join(editor.live.wrong_fields)
                self.notify(f"{now.profile.name} is now in the party." + (f" Not saved: {wrong}." if wrong else ""))
            if now != editor.statblock or editor.statblock.in_party:
                editor.live.abandon()
                if editor is self.editor:
                    self._show(QWidget())
                self._editors.drop(editor.key)
        if self.isVisible() and self._stale:
            self._restock(self.selected)
        self.changed.emit()

    def _restock(self, keep: Sequence[int]) -> None:
        """Those being edited stay listed, though they no longer fit the search."""
        bestiary, kept = self.campaign.statblocks.bestiary, set(keep)
        self._search = Search(bestiary.values(), self.campaign.rulesets, self.order.currentText(), self._search)
        self._stale = False
        found = self._search.find(self.field.text())
        strayed = (kept & bestiary.keys()) - {card.key for card in found}
        self.cards.refill([*map(bestiary.__getitem__, strayed), *found], lambda card: card.key in kept)
        self._reselected()

    def _find(self) -> None:
        self.cards.rows.fill(found := self._search.find(self.field.text()))
        self.cards.choose([0] * bool(found))
        self._reselected()

    def _reselected(self) -> None:
        shown, held = len(self.cards.rows.items), len(self.campaign.statblocks.bestiary)
        self.count.setText(f"{shown:,} of {held:,}")
        self._settling.start()
        self.changed.emit()

    def open_selected(self) -> None:
        self._settling.stop()
        keys = self.selected
        if self.editor and keys == [self.editor.key]:
            return
        self.leave()
        if len(keys := self.selected) == 1:
            self.attempt(partial(self._edit, keys[0]))
        elif keys:
            ways = ("copy_statblocks", "export", "print", "delete_statblock")
            self._invite(f"{len(keys):,} statblocks are selected", "", ways)
        elif self.campaign.statblocks.bestiary:
            self._invite("No match", "Try fewer letters, or create it.", ("new_statblock",))
        else:
            advice = "Drop a spreadsheet, a JSON export or a folder of notes on this window."
            self._invite("The bestiary is empty", advice, ("import", "starters", "new_statblock"))

    def _edit(self, key: int) -> None:
        if key in self._editors.pages:
            self._show(self._editors.pages[key])
        elif self.campaign.statblocks.read([key]):
            self._show(StatblockEditor(self.context.autosave, key, self.attempt, self.context.menus["bestiary"]))
        else:
            advice = "It is kept in the file. A backup may have an undamaged copy."
            self._invite("This statblock is damaged", advice, ("flaws", "restore", "delete_statblock"))

    def _invite(self, title: str, advice: str, ways: Sequence[str]) -> None:
        buttons = (action_button(self.context.actions[id_], "Print…" if id_ == "print" else None) for id_ in ways)
        self._show(invitation(title, advice, *buttons))

    def _show(self, page: QWidget) -> None:
        had_keys = self.editor is not None and self.editor.isAncestorOf(self.focusWidget() or self)
        self.editor = page if isinstance(page, StatblockEditor) else None
        if had_keys:
            self.cards.setFocus()
        empty(self._invitation)
        if self.editor:
            self._editors.show(self.editor.key, self.editor, self.editor.live)
        else:
            self._editors.clear()
            self._invitation.addWidget(page)
            page.show()

    def rename(self) -> None:
        self.open_selected()
        if self.editor:
            self.editor.focus_name()

    def new(self, id_: str) -> None:
        ruleset = self.campaign.rulesets[id_]
        stats = Draft({ruleset.health_stat: 5}, [])
        ruleset.conversion.from_creature(Creature(""), stats)
        name = self.field.text().strip()[:MAX_NAME_LENGTH] if not self.listed_statblocks else ""
        profile = ruleset.profile_model(ruleset=id_, name=name or "New creature", stats=stats.fields)
        self._add("a new statblock", [Statblock(profile)])

    def new_in_another_game(self) -> None:
        def then(answer: Any) -> None:
            self.new(answer.ruleset)

        model = create_model("Game", __base__=Value, ruleset=ruleset_field(self.campaign.rulesets, "Game", 6))
        ask(self, "New statblock", model, {"ruleset": self.campaign.rules.ruleset}, then, "Create")

    def duplicate(self) -> None:
        self.leave()
        if len(keys := self.selected) > _MAX_AT_ONCE:
            self.notify(f"Duplicate {_MAX_AT_ONCE} at a time, or use Copy to.")
            return
        copies = [
            replace(each, profile=each.profile.with_name(f"{each.profile.name[: MAX_NAME_LENGTH - 7].rstrip()} (copy)"))
            for each in self.campaign.statblocks.iterate(keys)
        ]
        self._add(f"duplicate {self._names(keys)}", copies)

    def _add(self, label: str, statblocks: Sequence[Statblock]) -> None:
        self.leave()
        if self.attempt(lambda: self.point_out(self.campaign.statblocks.add(label, statblocks))):
            self.rename()

    def delete(self) -> None:
        self.leave()
        names = self._names(keys := self.selected)
        if self.attempt(partial(self.campaign.history.apply_edit, CampaignEdit(f"delete {names}", dropped=keys))):
            self.open_selected()
            self.notify(f"Deleted {names}. Undo brings {'it' if len(keys) == 1 else 'them'} back.")

    def send_to_fight(self) -> None:
        def send() -> None:
            if len(keys) > _MAX_AT_ONCE:
                raise Refusal(f"Add {_MAX_AT_ONCE} at a time at most.")
            for key, statblock in self.campaign.statblocks.read(keys).items():
                encounter.execute(
                    NewCombatants(statblock.profile, origin=Origin.of(key, statblock)).to_command(encounter)
                )

        self.leave()
        keys, encounter = self.selected, self.campaign.encounter
        if self.attempt(send):
            self.notify(f"Added {self._names(keys)} to {encounter.fight.info.name}.")

    def _names(self, keys: Sequence[int]) -> str:
        return self.campaign.statblocks.bestiary[keys[0]].name if len(keys) == 1 else f"{len(keys):,} statblocks"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._list.setFixedWidth(max(250, min(340, self.width() * 2 // 9)))
