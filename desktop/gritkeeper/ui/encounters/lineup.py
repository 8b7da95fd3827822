"""Who is in an encounter, a row for each batch of the same, edited in place."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Participant, Placement
from gritkeeper.domain.names import base_name
from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.statblock import describe_gauges, state_from_target
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.table.drag_drop import ActionMimeData
from gritkeeper.ui.widgets.basic import DELETE_KEYS, invitation, passing_menu, soon, vbox
from gritkeeper.ui.widgets.item_models import TEXT_ROLES, Index
from gritkeeper.ui.widgets.text_table import Items, TextTable

COUNT, NAME, STATS, GROUP, HIDDEN, ALLY, ROUND, ALIAS = range(8)
_HEADINGS = ("×", "Name", "Stats", "Group", "Hidden", "Ally", "Arrives", "Alias")
_WIDTHS = {COUNT: 46, GROUP: 60, HIDDEN: 64, ALLY: 48, ROUND: 82, ALIAS: 100}
_ON_THE_MENU = {
    COUNT: "How many…",
    GROUP: "Group",
    HIDDEN: "Hidden",
    ALLY: "Ally",
    ROUND: "Arrives in round…",
    ALIAS: "Alias…",
}
_TICKS, _TYPED = (GROUP, HIDDEN, ALLY), (COUNT, ROUND, ALIAS)


class Batch(NamedTuple):
    members: tuple[int, ...]
    profile: Profile
    seat: Participant
    figures: str

    @property
    def name(self) -> str:
        return base_name(self.profile.name) if len(self.members) > 1 else self.profile.name

    def is_ticked(self, column: int) -> bool:
        return {GROUP: self.seat.group is not None, HIDDEN: self.seat.hidden, ALLY: self.profile.side is Side.ALLY}[
            column
        ]


def batches(encounter: Encounter) -> list[Batch]:
    fight, alike = encounter.fight, dict[object, list[int]]()
    for who in sorted(fight.lineup):
        profile, placing = fight.profiles[who], fight.participants[who].model_dump(include=set(Placement.model_fields))
        hurt = (
            None if fight.participants[who].group else state_from_target(encounter.ruleset_of(who), fight.target(who))
        )
        kind = (profile.with_name(base_name(profile.name)), repr(hurt), *placing.values())
        alike.setdefault(who if profile.side.is_party else kind, []).append(who)
    found = []
    for members in alike.values():
        ruleset = encounter.ruleset_of(members[0])
        members.sort(key=encounter.is_standing, reverse=True)  # so that a lower count takes the fallen
        first = members[0]
        found.append(
            Batch(
                tuple(members),
                fight.profiles[first],
                fight.participants[first],
                describe_gauges(ruleset, fight.target(first)),
            )
        )
    return sorted(found, key=lambda batch: batch.profile.side.is_party)


def _arrival(batch: Batch) -> str:
    return f"round {batch.seat.arrives}" if batch.seat.arrives > 1 else "at once"


def _cells(batch: Batch) -> list[str]:
    if batch.profile.side.is_party:
        return ["", batch.name, f"Party · {batch.figures}", "", "", "", _arrival(batch), ""]
    return [str(len(batch.members)), batch.name, batch.figures, "", "", "", _arrival(batch), batch.seat.alias or "–"]


def _ink(batch: Batch, column: int) -> str:
    unset = (column == ROUND and batch.seat.arrives < 2) or (column == ALIAS and not batch.seat.alias)
    return "faint" if unset else "muted" if column == STATS or batch.profile.side.is_party else "text"


def _whole(text: str, most: int, what: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 9 and int(text) <= most):
        raise Refusal(f"{what} must be a whole number, {most} at most.")
    return int(text)


def _command(batch: Batch, column: int, value: Any, encounter: Encounter) -> Command | None:
    members = batch.members
    if column == COUNT:
        more = _whole(value, MAX_COMBATANTS, "How many") - len(members)
        if more < 0:
            return RemoveCombatants(targets=members[more:])
        return NewCombatants.copies_of(encounter.fight, members[-1], more).to_command(encounter) if more else None
    if column == ROUND:
        arrives = _whole(value.strip() or "0", 99, "The round")
        return (
            SetPlacement(targets=members, arrives=arrives * (arrives > 1))
            if max(1, arrives) != max(1, batch.seat.arrives)
            else None
        )
    if column == ALIAS:
        return (
            SetPlacement(targets=members, alias=value[:MAX_NAME_LENGTH]) if value.strip() != batch.seat.alias else None
        )
    on = not batch.is_ticked(column)
    changes: dict[int, Any] = {
        GROUP: {"grouped": on},
        HIDDEN: {"hidden": on},
        ALLY: {"side": "ally" if on else "enemy"},
    }
    return SetPlacement(targets=members, **changes[column])


class _Batches(Items[Batch]):
    asked = Signal(object)  # a function from the encounter to a command

    is_over = False

    def replace(self, items: list[Batch]) -> None:
        """With as many as it had. Unlike a reset, this leaves the cell that is being opened alone."""
        self.items = items
        self.dataChanged.emit(self.index(0, 0), self.index(len(items) - 1, ALIAS))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags, column = super().flags(index), index.column()
        if not index.isValid() or (self.items[index.row()].profile.side.is_party and column != ROUND):
            return flags
        if column in _TICKS:
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        return flags | Qt.ItemFlag.ItemIsEditable if column in _TYPED and not self.is_over else flags

    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and Qt.ItemFlag.ItemIsUserCheckable in self.flags(index):
            return (
                Qt.CheckState.Checked if self.items[index.row()].is_ticked(index.column()) else Qt.CheckState.Unchecked
            )
        if role == Qt.ItemDataRole.EditRole and index.isValid():
            seat = self.items[index.row()].seat
            return {ALIAS: seat.alias, ROUND: str(seat.arrives or 1)}.get(index.column(), super().data(index))
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if index.isValid() and index.column() in (*_TICKS, *_TYPED):
            self.asked.emit(partial(_command, self.items[index.row()], index.column(), value))
        return False


class Lineup(TextTable[Batch]):
    outgrown = Signal()  # its rows are no longer the encounter's
    recruited = Signal(object)

    def __init__(self, change: Callable[[Callable[[Encounter], Command | None]], object]) -> None:
        super().__init__(rows := _Batches(_HEADINGS, _cells, _ink), "Who is in it", _WIDTHS, 36)
        self._change, self._batches, self._answering = change, rows, False
        rows.asked.connect(self._answer)
        self.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
        self.clicked.connect(self._open_cell)
        self.activated.connect(self._open_cell)
        self.setProperty("cells", True)
        # At a fractional scale, the outline of the last cell would leave a trace.
        self.selectionModel().currentChanged.connect(lambda: self.viewport().update())
        self.setAcceptDrops(True)
        self._invitation = invitation("Nobody is in it yet", "Search the bestiary on the right, and press Enter.")
        self.viewport().setLayout(vbox(self._invitation))

    def _answer(self, command: Callable[[Encounter], Command | None]) -> None:
        self._answering = True
        try:
            self._change(command)
        finally:
            self._answering = False

    def _open_cell(self, index: Index) -> None:
        if Qt.ItemFlag.ItemIsEditable in index.flags() and self.state() != QAbstractItemView.State.EditingState:
            self.edit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS:
            self.remove()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.chosen() or self._batches.is_over:
            return
        menu, row = passing_menu(self), self.currentIndex().row()
        for column, text in _ON_THE_MENU.items():
            index = self.rows.index(row, column)
            if Qt.ItemFlag.ItemIsEditable in index.flags():
                menu.addAction(text, partial(self.edit, index))
            elif Qt.ItemFlag.ItemIsUserCheckable in index.flags():
                item = menu.addAction(text, partial(self.rows.setData, index, None))
                item.setCheckable(True)
                item.setChecked(self.chosen()[0].is_ticked(column))
        menu.addAction("Remove", self.remove)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setColumnHidden(STATS, self.width() < 720)
        super().resizeEvent(event)

    def show_those_of(self, encounter: Encounter) -> None:
        self._batches.is_over = encounter.fight.turn.ended
        self._invitation.setVisible(not encounter.fight.profiles)
        if not self._answering:
            self._refill(encounter)
        elif len(found := batches(encounter)) == len(self.rows.items):
            self._batches.replace(found)
        else:  # once the cell has closed
            soon(self, self.outgrown.emit)

    def _refill(self, encounter: Encounter) -> None:
        chosen, column = {who for batch in self.chosen() for who in batch.members}, self.currentIndex().column()
        had, found = {who for batch in self.rows.items for who in batch.members}, batches(encounter)
        newest = max(
            (who for batch in found for who in batch.members if who not in had and not batch.profile.side.is_party),
            default=0,
        )
        self.refill(found, lambda batch: newest in batch.members if newest else not chosen.isdisjoint(batch.members))
        self.setCurrentIndex(self.currentIndex().siblingAtColumn(max(0, column)))

    def remove(self) -> None:
        for batch in self.chosen():
            self._change(partial(_command, batch, COUNT, "0"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            isinstance(parcel := event.mimeData(), ActionMimeData) and isinstance(parcel.load, NewCombatants)
        )

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if isinstance(parcel := event.mimeData(), ActionMimeData) and isinstance(parcel.load, NewCombatants):
            self.recruited.emit(parcel.load)
            event.accept()
