"""The list of encounters with its menus. It makes the changes to chapters, to the order and to the archive."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu

from gritkeeper.campaign.journal.dates import long_date, short_date
from gritkeeper.campaign.journal.encounter_list import ListedEncounter
from gritkeeper.campaign.journal.records import SortOrder
from gritkeeper.domain.views.summary import describe_progress
from gritkeeper.ui.encounters.forecast_preview import badge_drawer, describe_answer
from gritkeeper.ui.encounters.listing.rows import (
    ARCHIVE,
    Heading,
    Row,
    is_collapsed,
    list_rows,
    section_of,
    set_collapsed,
)
from gritkeeper.ui.encounters.listing.view import Drop, EncounterListView
from gritkeeper.ui.encounters.outlooks import Outlooks
from gritkeeper.ui.forms.dialog import ask_name
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.widgets.controls import MenuButton, action_button, add_checkable, button_text, temporary_menu
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.two_line_list import TwoLineText, text_badge

_ORDERS: dict[SortOrder, str] = {
    "state": "Running first, then prepared",
    "date": "By date, newest first",
    "name": "By name",
    "own": "In my own order",
}


class EncounterListPane(QFrame):
    chosen = Signal(int)  # the GM has selected this encounter
    activated = Signal()

    def __init__(
        self, screen: EncounterScreen, outlooks: Outlooks, arrange: Callable[[Callable[[], object]], None]
    ) -> None:
        """`arrange` makes a campaign edit in such a way that the screen's Undo takes it back."""
        super().__init__()
        self.setObjectName("left_pane")
        self._screen, self._outlooks, self._arrange = screen, outlooks, arrange
        self._campaign, self._list = screen.campaign, screen.campaign.encounter_list
        self._actions, self._is_filling = screen.context.actions, False
        self._today = self._campaign.journal.today()
        self._was_archived: dict[int, bool] = {}  # of every encounter, when the list was last filled
        self.view = EncounterListView(self._lines)
        self.arrange_button = MenuButton(self._fill_arrange_menu, "Chapters, sorting and the archive", "quiet_menu")
        self.arrange_button.setText("Arrange")
        pack_button = action_button(self._actions["print_pack"], "Print a pack…", "small")
        self.setLayout(vbox(self.view, hbox(self.arrange_button, None, pack_button, gap=0), gap=4, margins=(10, 10)))
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._open_context_menu)
        self.view.selectionModel().selectionChanged.connect(self._on_selection_changed)
        self.view.selectionModel().currentChanged.connect(self._on_current_changed)
        self.view.activated.connect(self.activated)
        self.view.toggled.connect(lambda heading: self._collapse(heading.id, not heading.is_collapsed))
        self.view.dropped.connect(self._on_dropped)

    def fill(self, id_: int, prefers_returned: bool = False) -> int:
        """List the encounters, and return the one to show. If `id_` has gone, that is the one that takes its place.

        With `prefers_returned`, it is any that has come back since the last time, from deletion or from the archive.
        """
        archived = {each.id: each.is_archived for each in self._list.encounters(with_archived=True)}
        if prefers_returned:
            was_archived = self._was_archived
            returned = (each for each in archived if each not in was_archived or was_archived[each] > archived[each])
            id_ = max(returned, default=id_)
        is_put_away = archived.get(id_) and self._was_archived.get(id_) is False and is_collapsed(self._list, ARCHIVE)
        rows, self._was_archived = list_rows(self._list), archived
        if id_ not in archived or is_put_away:
            id_ = self._nearest(rows) or (id_ if id_ in archived else next(iter(archived), id_))
        self._today, self.view.is_in_own_order = self._campaign.journal.today(), self._list.order == "own"
        if rows != self.view.rows.items or self.view.selected_id != id_:
            self._is_filling = True
            self.view.show_rows(rows, id_)
            self._is_filling = False
        self.view.viewport().update()
        return id_

    def _nearest(self, rows: Sequence[Row]) -> int | None:
        """Return the encounter in the current row of the new rows, or else the next below it, or else above it."""
        current = max(0, self.view.currentIndex().row())
        nearby = (*rows[current:], *reversed(rows[:current]))
        return next((row.id for row in nearby if not isinstance(row, Heading)), None)

    def reveal(self, id_: int) -> None:
        """Open the chapter or the archive that the encounter is in."""
        each = self._list.get(id_)
        if each and (section := section_of(each)) is not None:
            self._screen.attempt(partial(set_collapsed, self._list, section, False))

    def prepared_ids(self) -> tuple[list[int], list[int]]:
        """Return the prepared encounters that are in view, and then those that scrolling would show."""
        view, rows = self.view, self.view.rows.items
        top, bottom = max(0, view.rowAt(0)), view.rowAt(view.viewport().height() - 1)
        end = bottom + 1 if bottom >= 0 else len(rows)

        def prepared(some: Sequence[Row]) -> list[int]:
            return [row.id for row in some if not isinstance(row, Heading) and row.turn.is_prepared]

        return prepared(rows[top:end]), prepared(rows[end:]) + prepared(rows[:top])

    def _lines(self, each: ListedEncounter) -> TwoLineText:
        note = "open now" if each.id == self._campaign.encounter.id else ""
        if each.date:
            draw_date, played = text_badge(short_date(each.date, self._today)), long_date(each.date)
            return TwoLineText(each.name, describe_progress(each.turn), note, "guard", draw_date, f"Played on {played}")
        answer = self._outlooks.answer_for(each.id) if each.turn.is_prepared else None
        badge, details = badge_drawer(answer), describe_answer(answer)
        return TwoLineText(each.name, describe_progress(each.turn), note, "guard", badge, details)

    def _on_selection_changed(self) -> None:
        if not self._is_filling and (id_ := self.view.selected_id):
            self.chosen.emit(id_)

    def _on_current_changed(self) -> None:
        if not self._is_filling:
            self._screen.changed.emit()  # the chapter that the menu's actions work on may be another

    def _collapse(self, section: int, collapsed: bool) -> None:
        self._screen.attempt(partial(set_collapsed, self._list, section, collapsed))
        self.fill(self._screen.encounter.id)
        self._outlooks.refresh()

    # What the menu actions work on

    @property
    def shown(self) -> ListedEncounter | None:
        return self._list.get(self._screen.encounter.id)

    @property
    def chapter(self) -> int | None:
        """Return the chapter whose heading has the list's focus, or else that of the encounter that is shown."""
        row = self.view.current_row or self.shown
        return (section_of(row) or None) if row else None

    def _attempt(self, change: Callable[[], object]) -> bool:
        return self._screen.attempt(partial(self._arrange, change))

    def new_chapter(self, with_encounter: int | None = None) -> None:
        def create(name: str) -> None:
            self._arrange(partial(self._list.add_chapter, name, with_encounter))
            if with_encounter is None:
                self.view.focus_heading(self._list.chapters()[-1].id)

        ask_name(self._screen, "New chapter", f"Chapter {len(self._list.chapters()) + 1}", create, "Create")

    def rename_chapter(self) -> None:
        if id_ := self.chapter:
            old_name, rename = dict(self._list.chapters())[id_], partial(self._list.rename_chapter, id_)
            ask_name(
                self._screen, "Rename chapter", old_name, lambda name: self._arrange(partial(rename, name)), "Rename"
            )

    def remove_chapter(self) -> None:
        if (id_ := self.chapter) and self._attempt(partial(self._list.delete_chapter, id_)):
            self._screen.notify("The chapter is removed. Its encounters are still in the list.")

    def toggle_archived(self) -> None:
        if each := self.shown:
            self._set_archived([each], not each.is_archived)

    def archive_finished(self) -> None:
        self._set_archived(self.finished(), True)

    def finished(self) -> list[ListedEncounter]:
        return [each for each in self._list.encounters() if each.turn.ended]

    def _set_archived(self, encounters: Sequence[ListedEncounter], is_archived: bool) -> None:
        if self._attempt(partial(self._list.set_archived, [each.id for each in encounters], is_archived)):
            subject = f"{encounters[0].name} is" if len(encounters) == 1 else f"{len(encounters)} encounters are"
            place = "under Archived, at the end of the list" if is_archived else "back in the list"
            self._screen.notify(f"{subject} {place}.")

    def move_by(self, step: int) -> None:
        """Move the focused chapter or the selected encounter up or down. An encounter goes on into the next chapter."""
        row, chapters = self.view.current_row, [chapter.id for chapter in self._list.chapters()]
        if row is None or (section := section_of(row)) == ARCHIVE:
            return
        ids = chapters if isinstance(row, Heading) else self._list.ids_in(section)
        index = ids.index(row.id) + step
        before = next(iter([id_ for id_ in ids if id_ != row.id][max(0, index) :]), None)
        if isinstance(row, Heading):
            self._attempt(partial(self._list.move_chapter, row.id, before))
        elif 0 <= index < len(ids):
            self._place(row.id, section, before)
        else:
            sections = [None, *chapters]
            if 0 <= (next_index := sections.index(section) + step) < len(sections):
                first = next(iter(self._list.ids_in(sections[next_index])), None)
                self._place(row.id, sections[next_index], first if step > 0 else None)
                self._show_shown()

    def _place(self, id_: int, chapter: int | None, before: int | None) -> None:
        old_order = self._list.order
        if self._attempt(partial(self._list.place, id_, chapter, before)) and self._list.order != old_order:
            self._screen.notify("The list is now in your own order. Arrange has the other orders.")

    def _show_shown(self) -> None:
        self.reveal(self._screen.encounter.id)
        self.fill(self._screen.encounter.id)

    def _on_dropped(self, row: Row, drop: Drop) -> None:
        if isinstance(row, Heading):
            self._attempt(partial(self._list.move_chapter, row.id, drop.before))
        elif drop.section == ARCHIVE:
            self._set_archived([row], True)
        elif drop.is_placed:
            self._place(row.id, drop.section, drop.before)
        else:
            self._attempt(partial(self._list.move_to_chapter, row.id, drop.section))

    # Menus

    def choose_chapter(self) -> None:
        self._pop_up(self._list_chapters)

    def choose_order(self) -> None:
        self._pop_up(self._list_orders)

    def _pop_up(self, fill_menu: Callable[[QMenu], None], at: QPoint | None = None) -> None:
        menu = temporary_menu(self)
        fill_menu(menu)
        rect = self.view.visualRect(self.view.currentIndex()).intersected(self.view.viewport().rect())
        menu.popup(self.view.viewport().mapToGlobal(rect.center() if at is None else at))

    def _list_chapters(self, menu: QMenu) -> None:
        if (each := self.shown) is None:
            return
        chapters: list[tuple[int | None, str]] = [*self._list.chapters()]
        for id_, name in [*chapters, (None, "No chapter")] if chapters else ():
            move = partial(self._attempt, partial(self._list.move_to_chapter, each.id, id_))
            add_checkable(menu, button_text(name), move, section_of(each) == id_)
        menu.addSeparator()
        menu.addAction("New chapter…", partial(self.new_chapter, each.id))

    def _list_orders(self, menu: QMenu) -> None:
        for order, text in _ORDERS.items():
            sort = partial(self._attempt, partial(self._list.sort_by, order))
            add_checkable(menu, text, sort, order == self._list.order)

    def _add_actions(self, menu: QMenu, *ids: str) -> None:
        menu.addActions([self._actions[id_] for id_ in ids])
        menu.addSeparator()

    def _add_chapter_menu(self, menu: QMenu) -> None:
        self._list_chapters(submenu := menu.addMenu("Move to chapter"))
        submenu.setEnabled(not submenu.isEmpty())

    def _fill_arrange_menu(self, menu: QMenu) -> None:
        for submenu in menu.findChildren(QMenu):  # clearing a menu leaves them
            submenu.deleteLater()
        self._list_orders(menu)
        menu.addSeparator()
        self._add_chapter_menu(menu)
        self._add_actions(menu, "new_chapter", "rename_chapter", "remove_chapter")
        self._add_actions(menu, "archive_encounter", "archive_finished")

    def _open_context_menu(self, at: QPoint) -> None:
        self._pop_up(self._fill_context_menu, at)

    def _fill_context_menu(self, menu: QMenu) -> None:
        if isinstance(self.view.current_row, Heading):
            self._add_actions(menu, "new_encounter", "new_chapter", "rename_chapter", "remove_chapter")
        else:
            self._add_actions(menu, "run", "rename_encounter", "duplicate_encounter", "reset_encounter")
            self._add_actions(menu, "player_log_markdown", "player_log_csv", "log_markdown", "log_csv")
            self._add_actions(menu, "new_encounter", "archive_encounter", "delete_encounter")
            self._add_chapter_menu(menu)
        self._add_actions(menu, "move_row_up", "move_row_down")
        self._list_orders(menu.addMenu("Sort"))
