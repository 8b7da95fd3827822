"""The combatants, in turn order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.values import Layer
from gritkeeper.pending.pending_action import PendingAction, PendingHit
from gritkeeper.ui.board.table.rows import Row, group_row, row_of
from gritkeeper.ui.widgets.basic import tooltip
from gritkeeper.ui.widgets.item_models import TEXT_ROLES, TOOLTIP_ROLE, TOP, Index
from gritkeeper.ui.widgets.theme import caption_font

INITIATIVE, NAME, GUARD, ARMOR, HEALTH, CONDITIONS = range(6)
LAYERS: dict[int, Layer] = {GUARD: "guard", ARMOR: "armor", HEALTH: "health"}

_LAYER_NAMES, _MIXED_SHARES = ["Guard", "Armor", "Health"], (10, 9, 10)

_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_FLAGS |= Qt.ItemFlag.ItemNeverHasChildren


class CombatantModel(QAbstractTableModel):
    """A row's key is its combatant's id or, for a group's own row, minus the group's."""

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._scene = scene
        self._rows: dict[int, Row] = {}  # made when first shown
        self.previews: dict[int, Row] = {}  # the targets of a hit to come, as they would be
        self.halved: frozenset[int] = frozenset()
        self.opened: set[int] = set()  # the keys of groups whose members have rows
        self._line_up()

    def _line_up(self) -> None:
        scene, fight = self._scene, self._scene.fight
        self.turns, self._turn = fight.split_by_group(fight.lineup), fight.turn
        self.groups: dict[int, list[int]] = {}
        self.lineup: list[int] = []
        self.places: dict[int, int] = {}  # of keys, and of those in a closed group
        for members in self.turns:
            if len(members) > 1:
                key = fight.group_key(members[0])
                self.groups[key] = members
                self.places |= dict.fromkeys((key, *members), len(self.lineup))
                self.lineup.append(key)
            if len(members) == 1 or self.lineup[-1] in self.opened:
                self.places |= {who: place for place, who in enumerate(members, len(self.lineup))}
                self.lineup += members
        self.group_keys = {who: key for key, members in self.groups.items() for who in members}
        self.halved = self.halved.intersection(self.places)
        [game, *others] = scene.rulesets_in_play()
        # In a mixed fight each gauge carries its own name.
        words = _LAYER_NAMES if others else [game.display.columns[layer] for layer in LAYERS.values()]
        self.headers = ["Init", "Name", *words, "Conditions"]
        self.shares = _MIXED_SHARES if others else game.display.column_shares
        self._rows.clear()

    def follow(self, update: Update) -> None:
        fight = self._scene.fight
        is_afresh = update.how in ("opened", "revised") or update.is_correction
        if is_afresh or fight.split_by_group(fight.lineup) != self.turns or self._regrouped():
            self.beginResetModel()
            if update.how == "opened":
                self.halved, self.opened = frozenset(), set()
            self._line_up()
            self.endResetModel()
            return
        stale = update.touched if fight.turn == self._turn else fight.lineup
        self._turn = fight.turn
        for who in stale:
            self._rows.pop(who, None)
        self._announce(stale)

    def _regrouped(self) -> bool:
        return any(self._scene.fight.participants[members[0]].group != -key for key, members in self.groups.items())

    def set_open(self, key: int, is_open: bool) -> None:
        if key in self.groups and is_open != (key in self.opened):
            self.beginResetModel()
            self.opened ^= {key}
            self._line_up()
            self.endResetModel()

    def members(self, key: int) -> list[int]:
        return self.groups.get(key) or [key]

    def standing(self, key: int) -> list[int]:
        """All of them, if none is."""
        members = self.members(key)
        return [who for who in members if key > 0 or self._scene.is_standing(who)] or members

    def aimed_at(self, keys: Sequence[int], pending: PendingAction, whole: bool) -> tuple[int, ...]:
        """Return the targets of a hit on these rows.

        A group on its own takes it on its first standing member. An area, or a hit on the whole group, also reaches
        the members who are unconscious.
        """
        if len(keys) == 1 and not whole:
            first = self.standing(keys[0])[0]
            if keys[0] > 0 or not (isinstance(pending, PendingHit) and pending.plan_for(self._scene, first).is_area):
                return (first,)
        return tuple(dict.fromkeys(who for key in keys for who in self._not_down(key)))

    def _not_down(self, key: int) -> list[int]:
        members = self.members(key)
        return [who for who in members if key > 0 or not self._scene.is_down(who)] or members

    def shown(self, key: int) -> tuple[Row, Row | None]:
        """The row as it is, and as the hit in hand would leave it."""
        if key > 0:
            return self.row(key), self.previews.get(key)
        members = self.groups[key]
        standing = list(filter(self._scene.is_standing, members))
        face = next((who for who in (*standing, *members) if who in self.previews), (standing or members)[0])
        row = group_row(self._scene.fight, members, len(standing), self.row(face))
        if key in self.opened:
            return replace(row, gauges=(), chips=()), None
        return row, self.previews.get(face)

    def row(self, who: int) -> Row:
        if who not in self._rows:
            scene = self._scene
            self._rows[who] = row_of(scene.fight, scene.rulesets, who, scene.erosion.of(who))
        return self._rows[who]

    def set_previews(self, previews: dict[int, Row]) -> None:
        stale, self.previews = {*self.previews, *previews}, previews
        self._announce(stale)

    def set_halved(self, halved: frozenset[int]) -> None:
        stale, self.halved = self.halved ^ halved, halved
        self._announce(stale)

    def _announce(self, stale: Iterable[int]) -> None:
        keys = (key for who in stale for key in (who, self.group_keys.get(who)))
        if places := [self.places[key] for key in keys if key in self.places]:
            self.dataChanged.emit(self.index(min(places), 0), self.index(max(places), CONDITIONS))

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.lineup)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT_ROLES[0]) -> Any:
        if role == Qt.ItemDataRole.FontRole:
            return caption_font()
        return self.headers[section] if role in TEXT_ROLES and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = TEXT_ROLES[0]) -> Any:
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        row, column = self.shown(self.lineup[index.row()])[0], index.column()
        if column in LAYERS:
            text = "; ".join(map(str, row.of_layer(LAYERS[column])))
        elif column == CONDITIONS:
            text = "; ".join(text for text, _look in row.chips)
        elif column == NAME:
            text = f"{row.name}, {row.subtitle}"
        else:
            text = row.initiative + ", has acted this round" * row.acted
        return tooltip(text) if role == TOOLTIP_ROLE else text
