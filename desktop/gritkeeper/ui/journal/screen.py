"""The Journal screen: the game nights, the selected one's fights and notes, and its recap."""

from contextlib import suppress
from datetime import date
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.journal.dates import how_long_ago, long_date, short_date
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.campaign.search.places import EncounterPlace
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.journal import dialogs
from gritkeeper.ui.journal.night_page import NightPage
from gritkeeper.ui.recap.view import RecapView
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.search.results import SearchPanel
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.controls import action_button, button, temporary_menu
from gritkeeper.ui.widgets.labels import caption, set_style_property
from gritkeeper.ui.widgets.layouts import Stretch, container, empty_state, hbox, pane, vbox
from gritkeeper.ui.widgets.timers import single_shot
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText

_RECAP_DELAY_MS = 30  # so that the night is painted first, and no recap is made of those that an arrow key passes
_MAX_NAMED_FIGHTS = 4
_EMPTY_ADVICE = "Each night that you play shows here by itself, with its fights, your notes and a recap to read out."


class JournalScreen(Screen):
    name = "journal"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        actions, self._journal = context.actions, self.campaign.journal
        self.night: Night | None = None
        self._blank_id: int | None = None  # a night that is listed though it has nothing in it yet
        self._today, self._is_filling, self._recaps_fight = self._journal.today(), False, False
        self._encounter_names: dict[int, str] = {}  # by id, for the nights that have been painted
        self.search = SearchPanel(self, context)
        self.nights: TwoLineList[Night] = TwoLineList("Nights", self._night_lines)
        self._list_pane = pane(vbox(self.nights, margins=(10, 10)), "left")
        self.page, self.recap = NightPage(self, context), RecapView(self, context, has_title=False)
        self._night_tab = button("The night", partial(self._choose_recap, False), "here")
        self._fight_tab = button("This fight", partial(self._choose_recap, True), "tab")
        tabs = hbox(caption("Recap"), None, self._night_tab, self._fight_tab, gap=2)
        self._recap_pane = pane(vbox(tabs, Stretch(self.recap), margins=(14, 10)), "right")
        self._body = container(hbox(self._list_pane, Stretch(self.page), self._recap_pane, gap=0))
        self._empty_button = action_button(actions["tonight"], "Write tonight's notes", "primary")
        to_encounters = action_button(actions["show_encounters"], "Prepare an encounter")
        self._empty = empty_state("No game nights yet", _EMPTY_ADVICE, self._empty_button, to_encounters)
        self._search_row = container(vbox(self.search, margins=(14, 8)), "top_bar")
        bar = self.make_top_bar(action_button(actions["tonight"], "Tonight's notes"))
        self._rows = vbox(bar, self._search_row, Stretch(self._body), Stretch(self._empty), gap=0)
        self.setLayout(self._rows)
        self._recap_timer = single_shot(self, _RECAP_DELAY_MS, self._show_recap)
        self.search.active_changed.connect(self._show_parts)
        self.nights.selectionModel().selectionChanged.connect(self._on_night_selected)
        self.nights.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.nights.customContextMenuRequested.connect(self._open_context_menu)
        self.nights.activated.connect(self.ask_name)
        self.page.fight_selected.connect(partial(self._choose_recap, True))
        self.page.fights.clicked.connect(lambda: self._choose_recap(True))
        subscribe(self, self.campaign.history.changed, self._on_campaign_changed)
        subscribe(self, self.campaign.encounter_changed, lambda *_: self._refresh_if_shown())

    @property
    def shown_night(self) -> Night | None:
        return self.night

    def enter(self) -> None:
        """Stay on the same night, unless a fight has been played on a newer one since the last visit."""
        known = {(night.id, night.encounters) for night in self.nights.rows.items}
        self._blank_id = None

        def show() -> None:
            newest = next(iter(self._journal.nights()), None)
            self._refresh(newest.id if newest and (newest.id, newest.encounters) not in known else None)

        self.attempt(show)
        (self.search if self.search.is_active else self.nights if self.night else self._empty_button).setFocus()

    def leave(self) -> None:
        self.page.flush()

    def show_night(self, id_: int, fight_id: int | None = None) -> None:
        self.leave()
        self.search.field.clear()
        self._recaps_fight = fight_id is not None
        self.attempt(partial(self._refresh, id_, fight_id))
        (self.page.fights if fight_id else self.nights).setFocus()

    def show_encounter(self, id_: int) -> None:
        """Show the fight on the last night on which it was played."""
        if night := self._journal.night_of(id_):
            self.show_night(night.id, id_)

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        """After an undo or a redo, show the night that it has changed."""
        if self.isVisible():
            listed = set(self.nights.rows.items)
            changed = [night.id for night in self._journal.nights() if night not in listed]
            is_in_view = change.how == "done" or (self.night and self.night.id in changed)
            self._refresh(None if is_in_view else next(iter(changed), None))

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self, id_: int | None = None, fight_id: int | None = None) -> None:
        """List the nights, and show this one. With none, stay on the same night, or the one that takes its place."""
        id_ = id_ or (self.night.id if self.night else None)
        nights, self._today = self._journal.nights(), self._journal.today()
        self._encounter_names.clear()
        if self.night and not self.night.encounters and self.night.notes and self.page.notes_box.hasFocus():
            self._blank_id = self.night.id  # it must not vanish while its notes are being typed anew
        if self._blank_id and (blank := self._journal.night(self._blank_id)).is_blank:
            nights = sorted((*nights, blank), key=lambda night: night.sort_key, reverse=True)
        if nights != self.nights.rows.items or [id_] != [night.id for night in self.nights.selected_items()]:
            self._is_filling = True
            self.nights.refill(nights, lambda night: night.id == id_)
            self._is_filling = False
        self.nights.viewport().update()
        self._show_selected(fight_id)

    def _show_selected(self, fight_id: int | None = None) -> None:
        self.night = next(iter(self.nights.selected_items()), None)
        self.page.show_night(self.night, fight_id)
        self._show_parts()
        self._choose_recap(self._recaps_fight)

    def _on_night_selected(self) -> None:
        if not self._is_filling and (selected := self.nights.selected_items()):
            self._recaps_fight = False
            self.leave()  # saving the notes lists the nights again, with the old one selected
            self._refresh(selected[0].id)

    def _night_lines(self, night: Night) -> TwoLineText:
        count, title = len(night.encounters), f"{long_date(night.date)[:3]} {short_date(night.date, self._today)}"
        contents = pluralize(count, "fight") if count else "notes" if night.notes else ""
        ago = how_long_ago(night.date, self._today)
        if night.name:
            subtitle, details = join_nonempty(" · ", title, contents), f"{long_date(night.date)}, {ago}"
            return TwoLineText(night.name, subtitle, ago if ago == "today" else "", "guard", details=details)
        subtitle = self._fight_names(night) or ("Notes" if night.notes else "Nothing yet")
        return TwoLineText(title, subtitle, ago, "guard" if ago == "today" else "muted", details=long_date(night.date))

    def _fight_names(self, night: Night) -> str:
        ids = night.encounters[:_MAX_NAMED_FIGHTS]
        if unread := [id_ for id_ in ids if id_ not in self._encounter_names]:
            self._encounter_names |= dict.fromkeys(unread, "")
            with suppress(StorageError):  # this runs while the row is painted, and the night's page shows the fault
                self._encounter_names |= self.campaign.file.journal.encounter_names(unread)
        return join_nonempty(", ", *(self._encounter_names[id_] for id_ in ids))

    def _show_parts(self) -> None:
        is_searching = self.search.is_active
        self._body.setVisible(self.night is not None and not is_searching)
        self._empty.setVisible(self.night is None and not is_searching)
        self._rows.setStretchFactor(self._search_row, int(is_searching))

    def _choose_recap(self, of_fight: bool) -> None:
        has_fights = bool(self.night and self.night.encounters)
        self._recaps_fight = of_fight and has_fights
        self._recap_pane.setVisible(has_fights)
        for tab, is_chosen in ((self._night_tab, not self._recaps_fight), (self._fight_tab, self._recaps_fight)):
            set_style_property(tab, "look", "here" if is_chosen else "tab")
        self._recap_timer.start()
        self.changed.emit()

    def _show_recap(self) -> None:
        night, fight_id = self.night, self.page.fight_id
        if night and fight_id and self._recaps_fight:
            self.recap.show_fight(fight_id, night.id)
        elif night and fight_id:
            self.recap.show_night(night)

    # Actions

    def focus_search(self) -> None:
        self.search.field.setFocus()
        self.search.field.selectAll()

    def write_tonight(self) -> None:
        self.leave()
        self._blank_id = self._journal.tonight().id
        self.show_night(self._blank_id)
        if self.night:
            self.page.notes_box.setFocus()
            self.page.notes_box.moveCursor(QTextCursor.MoveOperation.End)

    def open_fight(self) -> None:
        if id_ := self.page.fight_id:
            self.context.open_place(EncounterPlace(id_))

    def ask_name(self) -> None:
        self.leave()
        if self.night:
            dialogs.ask_name(self, self.campaign, self.night)

    def ask_date(self) -> None:
        self.leave()
        if self.night:
            dialogs.ask_date(self, self.campaign, self.night)

    def ask_split(self) -> None:
        def split(id_: int, before: int, day: date | None) -> None:
            self.show_night(self._journal.split(id_, before, day))

        self.leave()
        if night := self.night:
            dialogs.SplitDialog(self, self.campaign, night, self.page.fight_id, partial(split, night.id)).open()

    def neighbour(self, is_earlier: bool) -> Night | None:
        return self._journal.neighbour(self.night.id, is_earlier) if self.night else None

    def merge(self, with_earlier: bool) -> None:
        def merge(id_: int) -> None:
            self.show_night(self._journal.merge(id_, with_earlier))
            self.notify("The two nights are now one. Undo separates them.")

        self.leave()
        if self.night:
            self._blank_id = None
            self.nights.setFocus()
            self.attempt(partial(merge, self.night.id))

    def _open_context_menu(self, at: QPoint) -> None:
        menu = temporary_menu(self)
        self.page.add_night_actions(menu)
        menu.popup(self.nights.viewport().mapToGlobal(at))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._list_pane.setFixedWidth(max(250, min(320, self.width() // 5)))
        self._recap_pane.setFixedWidth(max(400, min(560, self.width() * 36 // 100)))
