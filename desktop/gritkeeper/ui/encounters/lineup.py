"""The Encounters screen's table of combatants. Identical ones share a row, and its cells are edited in place."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.damage.receipt import Phrase
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Participant, Placement
from gritkeeper.domain.names import base_name, join_nonempty
from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.statblock import state_from_target
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.avatar import Avatar, PortraitReader
from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from gritkeeper.ui.encounters.lineup_painter import ROW_HEIGHT, LineupDelegate, RowLook, stat_phrase
from gritkeeper.ui.widgets.controls import DELETE_KEYS, add_checkable, temporary_menu
from gritkeeper.ui.widgets.item_models import TEXT_ROLES, Index
from gritkeeper.ui.widgets.layouts import empty_state, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.timers import call_soon

COUNT, NAME, GROUP, HIDDEN, ALLY, ROUND, ALIAS = range(7)
_HEADINGS = ("×", "Name", "Group", "Hidden", "Ally", "Arrives", "Alias")
_WIDTHS = {COUNT: 42, GROUP: 58, HIDDEN: 62, ALLY: 46, ROUND: 74, ALIAS: 84}
_MENU_TEXTS = {COUNT: "How many…", ROUND: "Arrives in round…", ALIAS: "Alias…"}  # the others use their headings
_CHECK_COLUMNS, _TEXT_COLUMNS = (GROUP, HIDDEN, ALLY), (COUNT, ROUND, ALIAS)

CommandFactory = Callable[[Encounter], Command | None]  # it returns None if there is nothing to change


class Batch(NamedTuple):
    """Identical combatants, which share a row. The other fields describe the first of the members."""

    members: tuple[int, ...]
    profile: Profile
    participant: Participant
    stats: Callable[[], Phrase]  # it is called only for the rows that come into view

    def is_checked(self, column: int) -> bool:
        if column == GROUP:
            return self.participant.group is not None
        return self.participant.hidden if column == HIDDEN else self.profile.side is Side.ALLY


def _batches_of(encounter: Encounter) -> list[Batch]:
    """Return the rows, with one for each party member last. Damage sets others apart, unless they are in a group."""
    fight, identical = encounter.fight, dict[object, list[int]]()
    for who in sorted(fight.lineup):
        profile, participant = fight.profiles[who], fight.participants[who]
        placement = participant.model_dump(include=set(Placement.model_fields))
        damage = None if participant.group else state_from_target(encounter.ruleset_of(who), fight.target(who))
        key = (profile.with_name(base_name(profile.name)), repr(damage), participant.withdrawn, *placement.values())
        identical.setdefault(who if profile.side.is_party else key, []).append(who)
    batches = []
    for members in identical.values():
        members.sort(key=encounter.is_standing, reverse=True)  # so that lowering the count removes the fallen first
        first = members[0]
        stats = cache(partial(stat_phrase, encounter.ruleset_of(first), fight.profiles[first], fight.target(first)))
        batches.append(Batch(tuple(members), fight.profiles[first], fight.participants[first], stats))
    return sorted(batches, key=lambda batch: batch.profile.side.is_party)


def _cells(batch: Batch) -> list[str]:
    members, profile, participant = batch.members, batch.profile, batch.participant
    name = base_name(profile.name) if len(members) > 1 else profile.name
    arrival = f"round {participant.arrives}" if participant.arrives > 1 else "at once"
    if profile.side.is_party:
        return ["", name, "", "", "", arrival, ""]
    return [str(len(members)), name, "", "", "", arrival, participant.alias or "–"]


def _look(batch: Batch) -> RowLook:
    profile = batch.profile
    companion = f"Companion of {profile.companion_of}" if profile.companion_of else ""
    role = profile.role if profile.side.is_enemy else profile.role_or_side
    note = join_nonempty(" · ", batch.participant.withdrawn or "", companion or role)
    return RowLook(Avatar.of(profile.with_name(_cells(batch)[NAME])), note, batch.stats(), batch.participant.hidden)


def _describe(batch: Batch, column: int) -> str:
    if column != NAME:
        return ""
    return join_nonempty("\n", _cells(batch)[NAME], _look(batch).note, "".join(span.text for span in batch.stats()))


def _colour(batch: Batch, column: int) -> str:
    is_default = (column == ROUND and batch.participant.arrives < 2) or (
        column == ALIAS and not batch.participant.alias
    )
    return "faint" if is_default else "text"


def _parse_number(text: str, maximum: int, field_name: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 9 and int(text) <= maximum):
        raise Refusal(f"{field_name} must be a whole number, {maximum} at most.")
    return int(text)


def _command_for_edit(batch: Batch, column: int, value: Any, encounter: Encounter) -> Command | None:
    members, participant = batch.members, batch.participant
    if column == COUNT:
        added = _parse_number(value, MAX_COMBATANTS, "How many") - len(members)
        if added < 0:
            return RemoveCombatants(targets=members[added:])
        return NewCombatants.copies_of(encounter.fight, members[-1], added).to_command(encounter) if added else None
    if column == ROUND:
        arrives = _parse_number(value.strip() or "0", 99, "The round")
        is_changed = max(1, arrives) != max(1, participant.arrives)  # 0 and 1 both mean "at once"
        return SetPlacement(targets=members, arrives=arrives if arrives > 1 else 0) if is_changed else None
    if column == ALIAS:
        is_changed = value.strip() != participant.alias
        return SetPlacement(targets=members, alias=value[:MAX_NAME_LENGTH]) if is_changed else None
    is_on = not batch.is_checked(column)
    if column == ALLY:
        return SetPlacement(targets=members, side="ally" if is_on else "enemy")
    field: dict[str, Any] = {"grouped" if column == GROUP else "hidden": is_on}
    return SetPlacement(targets=members, **field)


class _BatchModel(ItemTableModel[Batch]):
    edited = Signal(object)  # a CommandFactory

    has_fight_ended = False

    def update_in_place(self, items: list[Batch]) -> None:
        """Replace the rows with as many others. Unlike a reset, this leaves a cell that is being opened alone."""
        self.items = items
        self.dataChanged.emit(self.index(0, 0), self.index(len(items) - 1, ALIAS))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags, column = super().flags(index), index.column()
        if not index.isValid() or (self.items[index.row()].profile.side.is_party and column != ROUND):
            return flags
        if column == ALLY and self.items[index.row()].profile.side.is_hazard:
            return flags
        if column in _CHECK_COLUMNS:
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        return flags | Qt.ItemFlag.ItemIsEditable if column in _TEXT_COLUMNS and not self.has_fight_ended else flags

    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and Qt.ItemFlag.ItemIsUserCheckable in self.flags(index):
            is_checked = self.items[index.row()].is_checked(index.column())
            return Qt.CheckState.Checked if is_checked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.EditRole and index.isValid():
            participant = self.items[index.row()].participant
            texts = {ALIAS: participant.alias, ROUND: str(participant.arrives or 1)}
            return texts.get(index.column(), super().data(index))
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if index.isValid() and index.column() in (*_CHECK_COLUMNS, *_TEXT_COLUMNS):
            self.edited.emit(partial(_command_for_edit, self.items[index.row()], index.column(), value))
        return False  # the rows change only once the encounter has


class Lineup(TextTable[Batch]):
    refresh_needed = Signal()
    combatants_dropped = Signal(object)  # NewCombatants
    opened = Signal(int)  # the id of the combatant whose statblock is to be shown

    def __init__(self, execute: Callable[[CommandFactory], object], read_portrait: PortraitReader) -> None:
        model = _BatchModel(_HEADINGS, _cells, _colour, _describe)
        super().__init__(model, "Who is in it", _WIDTHS, ROW_HEIGHT)
        self.setItemDelegate(LineupDelegate(self, NAME, lambda row: _look(model.items[row]), read_portrait))
        self._execute, self._model, self._is_saving_cell = execute, model, False
        model.edited.connect(self._save_cell)
        self.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
        self.clicked.connect(self._open_cell)
        self.activated.connect(self._on_activated)
        self.setProperty("plain", True)
        # At a fractional scale, the outline of the last cell would leave a trace.
        self.selectionModel().currentChanged.connect(lambda: self.viewport().update())
        self.setAcceptDrops(True)
        self._placeholder = empty_state("Nobody is in it yet", "Search the bestiary on the right, and press Enter.")
        self.viewport().setLayout(vbox(self._placeholder))

    def _save_cell(self, make_command: CommandFactory) -> None:
        self._is_saving_cell = True
        try:
            self._execute(make_command)
        finally:
            self._is_saving_cell = False

    def _open_cell(self, index: Index) -> None:
        if Qt.ItemFlag.ItemIsEditable in index.flags() and self.state() != QAbstractItemView.State.EditingState:
            self.edit(index)

    def _on_activated(self, index: Index) -> None:
        if index.column() == NAME or (index.column() == COUNT and Qt.ItemFlag.ItemIsEditable not in index.flags()):
            self.open_selected()
        else:
            self._open_cell(index)

    def open_selected(self) -> None:
        for batch in self.selected_items():
            self.opened.emit(batch.members[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS:
            self.remove_selected()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.selected_items():
            return
        menu = temporary_menu(self)
        menu.addAction("Statblock…", self.open_selected)
        if not self._model.has_fight_ended:
            self._add_edits(menu, self.currentIndex().row())
        menu.popup(event.globalPos())

    def _add_edits(self, menu: QMenu, row: int) -> None:
        for column, heading in enumerate(_HEADINGS):
            index, text = self.rows.index(row, column), _MENU_TEXTS.get(column, heading)
            if Qt.ItemFlag.ItemIsEditable in index.flags():
                menu.addAction(text, partial(self.edit, index))
            elif Qt.ItemFlag.ItemIsUserCheckable in index.flags():
                is_checked = self.selected_items()[0].is_checked(column)
                add_checkable(menu, text, partial(self.rows.setData, index, None), is_checked)
        menu.addAction("Remove", self.remove_selected)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            call_soon(self, self._scroll_to_current)

    def _scroll_to_current(self) -> None:
        """Scroll no further than is needed. Qt may have scrolled before the table had its height."""
        self.scrollToTop()
        self.scrollTo(self.currentIndex())

    def show_encounter(self, encounter: Encounter) -> None:
        self._model.has_fight_ended, batches = encounter.fight.turn.ended, _batches_of(encounter)
        self._placeholder.setVisible(not encounter.fight.profiles)
        if not self._is_saving_cell:
            self._reset_rows(batches)
        elif len(batches) == len(self.rows.items):
            self._model.update_in_place(batches)
        else:  # the rows can be reset only once the cell's editor has closed
            call_soon(self, self.refresh_needed.emit)

    def _reset_rows(self, batches: list[Batch]) -> None:
        """Select the row of the latest newcomer outside the party or, if there is none, keep the selection."""
        selected, column = (
            {who for batch in self.selected_items() for who in batch.members},
            self.currentIndex().column(),
        )
        listed = {who for batch in self.rows.items for who in batch.members}
        if newcomers := {who for batch in batches if not batch.profile.side.is_party for who in batch.members} - listed:
            selected = {max(newcomers)}
        self.refill(batches, lambda batch: not selected.isdisjoint(batch.members))
        self.setCurrentIndex(self.currentIndex().siblingAtColumn(max(0, column)))

    def remove_selected(self) -> None:
        for batch in self.selected_items():
            self._execute(partial(_command_for_edit, batch, COUNT, "0"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        event.setAccepted(isinstance(data, ActionMimeData) and isinstance(data.payload, NewCombatants))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        if isinstance(data, ActionMimeData) and isinstance(data.payload, NewCombatants):
            self.combatants_dropped.emit(data.payload)
            event.accept()
