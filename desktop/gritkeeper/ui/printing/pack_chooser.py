"""The part of the Print dialog in which the GM chooses the encounters of a pack, and puts them in order."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QListWidgetItem, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.journal.encounter_list import ListedEncounter
from gritkeeper.campaign.recaps import night_recap
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing.pack.candidates import candidates_of, describe, is_to_play
from gritkeeper.printing.pack.nights import night_to_recap, night_with_notes
from gritkeeper.printing.pack.printout import PackChoice
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.controls import DELETE_KEYS, button, key_name, list_widget
from gritkeeper.ui.widgets.labels import caption, label, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.text_table import ListSearchField
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText

_ID_ROLE = Qt.ItemDataRole.UserRole
_MAX_SUGGESTED = 6  # more encounters than this are not one evening's


class PackChooser(QWidget):
    changed = Signal()

    def __init__(self, campaign: Campaign, preferences: Preferences, id_in_view: int) -> None:
        super().__init__()
        self._campaign, self._preferences, self._id_in_view = campaign, preferences, id_in_view
        self._candidates: dict[int, ListedEncounter] = {}
        self._ids: list[int] = []
        self.chosen = list_widget("pack", "Tonight's encounters", [])
        self.chosen.setWordWrap(False)
        self.chosen.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.chosen.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.chosen.setUniformItemSizes(True)
        self.chosen.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.listed: TwoLineList[ListedEncounter] = TwoLineList("Encounters to choose from", self._lines)
        self.search = ListSearchField(self.listed, "Search by name or chapter")
        self.listed.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the search field passes it the arrow keys
        self._no_match = label("No encounter matches.", "muted")
        self._earlier = button("↑", partial(self._move, -1), "small", f"Earlier ({key_name('Alt+Up')})")
        self._later = button("↓", partial(self._move, 1), "small", f"Later ({key_name('Alt+Down')})")
        self._earlier.setAccessibleName("Earlier")
        self._later.setAccessibleName("Later")
        self._remove = button("Remove", self._remove_current, "small", f"The selected one ({key_name('Del')})")
        self._clear = button("Clear", partial(self._set_ids, ()), "small")
        self._add_all = button("Add all", self._add_listed, "small", "Every encounter that the search lists")
        self.party, self.rules = QCheckBox("The party's statblocks"), QCheckBox("The rules")
        self.party.setChecked(preferences.pack_has_party)
        self.rules.setChecked(preferences.pack_has_rules)
        self.notes, self.recap = (
            QCheckBox("Tonight's notes from the Journal"),
            QCheckBox("Last night's recap, for the players"),
        )
        self.setLayout(
            vbox(
                caption("Tonight, in order"),
                Stretch(self.chosen, 2),
                hbox(self._earlier, self._later, self._remove, None, self._clear, gap=6),
                hbox(Stretch(self.search), self._add_all, gap=6),
                self._no_match,
                Stretch(self.listed, 3),
                hbox(self.party, self.rules, None, gap=12),
                self.notes,
                self.recap,
            )
        )
        for view in (self.chosen, self.listed):
            view.setMinimumHeight(96)
        self._add_keys()
        self.search.textChanged.connect(self._filter)
        self.listed.clicked.connect(self._toggle_selected)
        self.chosen.currentRowChanged.connect(self._enable_buttons)
        self.chosen.model().rowsMoved.connect(self._on_dragged)
        self.party.toggled.connect(self._on_changed)
        self.rules.toggled.connect(self._on_changed)
        self.notes.toggled.connect(self._on_changed)
        self.recap.toggled.connect(self._on_changed)

    def load(self) -> None:
        """List the encounters, unless that has been done. The other layouts do not wait for it."""
        if not self._candidates:
            self._candidates = {candidate.id: candidate for candidate in candidates_of(self._campaign)}
            self._filter()
            self._show_ids(self._first_ids(), 0)

    def choice(self, blank: bool, disclosure: Disclosure) -> PackChoice:
        """If the recap takes long, the GM may cancel it, which raises Cancelled."""
        journal = self._campaign.journal
        notes_of = night_with_notes(journal) if self.notes.isChecked() else None
        recap = None
        if self.recap.isChecked() and (last := night_to_recap(journal, self._ids)):
            recap = night_recap(self._campaign, "", last.encounters, True, disclosure=disclosure, night_id=last.id)
        return PackChoice(tuple(self._ids), self.party.isChecked(), self.rules.isChecked(), blank, notes_of, recap)

    def _offer_nights(self) -> None:
        """Name each box's night in its tooltip. A box that has no night is unticked and disabled, and says why."""
        journal, preferences = self._campaign.journal, self._preferences
        for box, night, is_wanted, why_not in (
            (
                self.notes,
                night_with_notes(journal),
                preferences.pack_has_notes,
                "The Journal has no notes for tonight.",
            ),
            (
                self.recap,
                night_to_recap(journal, self._ids),
                preferences.pack_has_recap,
                "No earlier night has a fight.",
            ),
        ):
            with QSignalBlocker(box):
                box.setChecked(is_wanted and night is not None)
            box.setEnabled(night is not None)
            box.setToolTip(tooltip(night.title if night else why_not))

    def _add_keys(self) -> None:
        keys: list[tuple[QWidget, Qt.Key | str, Callable[[], None]]] = [
            (self, "Alt+Up", partial(self._move, -1)),
            (self, "Alt+Down", partial(self._move, 1)),
            *((self.chosen, key, self._remove_current) for key in DELETE_KEYS),
        ]
        for widget, key, run in keys:
            shortcut = QShortcut(QKeySequence(key), widget, run)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter adds an encounter or takes it out. It would otherwise reach the dialog, and print."""
        if self.search.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle_selected()
        else:
            super().keyPressEvent(event)

    def _first_ids(self) -> list[int]:
        """Return what is left to play of the last pack. Or else suggest a few, around the encounter that is in view."""
        to_play = [each for each in self._candidates.values() if is_to_play(each)]
        by_saved_text = {self._saved_text(each.id): each.id for each in to_play}
        if saved := [by_saved_text[text] for text in self._preferences.pack_encounters if text in by_saved_text]:
            return list(dict.fromkeys(saved))
        in_view = [each for each in to_play if each.id == self._id_in_view]
        of_its_chapter = [each for each in to_play if in_view and each.chapter == in_view[0].chapter]
        return next(
            [each.id for each in few] for few in (to_play, of_its_chapter, in_view) if len(few) <= _MAX_SUGGESTED
        )

    def _saved_text(self, id_: int) -> str:
        return f"{self._campaign.id}/{id_}"

    def _lines(self, candidate: ListedEncounter) -> TwoLineText:
        if candidate.id in self._ids:
            return TwoLineText(candidate.name, describe(candidate), "✓ In the pack", "health")
        return TwoLineText(candidate.name, describe(candidate), "+ Add")

    def _filter(self) -> None:
        """List the prepared encounters first. An archived one is listed only when it is searched for."""
        words = self.search.text().casefold().split()
        searched = (each for each in self._candidates.values() if words or not each.is_archived)
        texts = ((each, f"{each.name} {describe(each)}".casefold()) for each in searched)
        found = [candidate for candidate, text in texts if all(word in text for word in words)]
        found.sort(key=lambda each: not (each.turn.is_prepared and is_to_play(each)))
        self.listed.refill_selecting(found, [0] if found else [])
        self.listed.scrollToTop()
        self._no_match.setVisible(not found)
        self._add_all.setEnabled(bool(found))

    def _toggle_selected(self) -> None:
        for candidate in self.listed.selected_items():
            if candidate.id in self._ids:
                self._set_ids([id_ for id_ in self._ids if id_ != candidate.id], self.chosen.currentRow())
            else:
                self._set_ids([*self._ids, candidate.id], len(self._ids))
        self.search.setFocus()
        self.search.selectAll()  # so that typing starts a new search

    def _add_listed(self) -> None:
        ids = dict.fromkeys((*self._ids, *(candidate.id for candidate in self.listed.rows.items)))
        self._set_ids(list(ids), len(self._ids))

    def _remove_current(self) -> None:
        if (row := self.chosen.currentRow()) >= 0:
            self._set_ids(self._ids[:row] + self._ids[row + 1 :], row)

    def _move(self, step: int) -> None:
        row, ids = self.chosen.currentRow(), list(self._ids)
        if row >= 0 and 0 <= row + step < len(ids):
            ids.insert(row + step, ids.pop(row))
            self._set_ids(ids, row + step)

    def _on_dragged(self) -> None:
        ids = [self.chosen.item(row).data(_ID_ROLE) for row in range(self.chosen.count())]
        self._set_ids(ids, self.chosen.currentRow())

    def _set_ids(self, ids: Sequence[int], current_row: int = 0) -> None:
        self._show_ids(ids, current_row)
        self._preferences.pack_encounters = [self._saved_text(id_) for id_ in ids]
        self.changed.emit()

    def _show_ids(self, ids: Sequence[int], current_row: int) -> None:
        """The items are reused, since Qt may be in the middle of moving one."""
        self._ids = list(ids)
        while self.chosen.count() > len(ids):
            self.chosen.takeItem(self.chosen.count() - 1)
        for row, id_ in enumerate(ids):
            item, name = self.chosen.item(row) or QListWidgetItem(self.chosen), self._candidates[id_].name
            item.setText(f"{row + 1}.  {name}")
            item.setToolTip(tooltip(name))
            item.setData(_ID_ROLE, id_)
        self.chosen.setCurrentRow(min(max(0, current_row), len(ids) - 1))
        self.listed.viewport().update()
        self._offer_nights()
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        row = self.chosen.currentRow()
        self._earlier.setEnabled(row > 0)
        self._later.setEnabled(0 <= row < len(self._ids) - 1)
        self._remove.setEnabled(row >= 0)
        self._clear.setEnabled(bool(self._ids))

    def _on_changed(self) -> None:
        self._preferences.pack_has_party = self.party.isChecked()
        self._preferences.pack_has_rules = self.rules.isChecked()
        if self.notes.isEnabled():
            self._preferences.pack_has_notes = self.notes.isChecked()
        if self.recap.isEnabled():
            self._preferences.pack_has_recap = self.recap.isChecked()
        self.changed.emit()
