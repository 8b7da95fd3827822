"""The Qt model of the combatant table: a row for each combatant or group, in turn order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.domain.values import Layer
from gritkeeper.pending.pending_action import PendingAction, PendingHit
from gritkeeper.ui.board.table.rows import Row, group_row, row_of
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, ROOT_INDEX, TEXT_ROLES, TOOLTIP_ROLE, FlatTableModel, Index
from gritkeeper.ui.widgets.labels import tooltip

INITIATIVE, NAME, GUARD, ARMOR, HEALTH, CONDITIONS = range(6)  # the columns
LAYERS: dict[int, Layer] = {GUARD: "guard", ARMOR: "armor", HEALTH: "health"}

# The gauge columns' headers and relative widths in a fight that mixes rulesets.
_MIXED_HEADERS, _MIXED_SHARES = ["Guard", "Armor", "Health"], (10, 9, 10)


class CombatantModel(FlatTableModel):
    """Each row has a key: its combatant's id or, for a group's own row, minus the group's id."""

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._scene = scene
        self._row_cache: dict[int, Row] = {}
        self.previews: dict[int, Row] = {}  # the targets of the pending action, as it would leave them
        self.halved: frozenset[int] = frozenset()  # the combatants who are marked to take half damage
        self.expanded: set[int] = set()  # the keys of the groups whose members have rows of their own
        self._rebuild()

    def _rebuild(self) -> None:
        fight = self._scene.fight
        self.turn_groups = fight.split_by_group(fight.lineup)  # each is a group's members, or one combatant
        self._turn = fight.turn
        self._group_members: dict[int, list[int]] = {}
        self.row_keys: list[int] = []
        self.row_numbers: dict[int, int] = {}  # by key; the members of a collapsed group have their group's row number
        for members in self.turn_groups:
            if len(members) > 1:
                key = fight.group_key(members[0])
                self._group_members[key] = members
                self.row_numbers |= dict.fromkeys((key, *members), len(self.row_keys))
                self.row_keys.append(key)
            if len(members) == 1 or key in self.expanded:
                self.row_numbers |= {who: number for number, who in enumerate(members, len(self.row_keys))}
                self.row_keys += members
        self.group_keys = {who: key for key, members in self._group_members.items() for who in members}
        self.halved = self.halved.intersection(self.row_numbers)
        [ruleset, *others] = self._scene.rulesets_in_play()
        gauge_headers = _MIXED_HEADERS if others else [ruleset.display.columns[layer] for layer in LAYERS.values()]
        self.headers = ["Init", "Name", *gauge_headers, "Conditions"]
        self.gauge_column_shares = _MIXED_SHARES if others else ruleset.display.column_shares
        self._row_cache.clear()

    def on_scene_changed(self, update: Update) -> None:
        fight = self._scene.fight
        if update.how in ("opened", "revised") or update.is_correction or self._has_order_or_grouping_changed():
            self.beginResetModel()
            if update.how == "opened":
                self.halved, self.expanded = frozenset(), set()
            self._rebuild()
            self.endResetModel()
            return
        stale = update.touched if fight.turn == self._turn else fight.lineup
        self._turn = fight.turn
        for who in stale:
            self._row_cache.pop(who, None)
        self._emit_changed(stale)

    def _has_order_or_grouping_changed(self) -> bool:
        fight = self._scene.fight
        if fight.split_by_group(fight.lineup) != self.turn_groups:
            return True
        return any(fight.group_key(members[0]) != key for key, members in self._group_members.items())

    def set_expanded(self, key: int, is_expanded: bool) -> None:
        if key in self._group_members and is_expanded != (key in self.expanded):
            self.beginResetModel()
            self.expanded ^= {key}
            self._rebuild()
            self.endResetModel()

    def members(self, key: int) -> list[int]:
        return self._group_members.get(key) or [key]

    def first_standing(self, key: int) -> int:
        """Return the row's first combatant who is still standing, or just the first if none is."""
        members = self.members(key)
        return next(filter(self._scene.is_standing, members), members[0])

    def targets_for(self, keys: Sequence[int], pending: PendingAction, whole_group: bool) -> tuple[int, ...]:
        """Return the combatants that the pending action reaches if it is dropped on these rows.

        On one group's row it reaches the first standing member. An area hit, or a drop on several rows or on the
        whole group, reaches every member who is not down, including those who are unconscious. If all of a row's
        combatants are down, it reaches them all.
        """
        keys = [key for key in keys if is_group_key(key) or not self._scene.fight.profiles[key].side.is_hazard]
        if len(keys) == 1 and not whole_group:
            first, is_group = self.first_standing(keys[0]), is_group_key(keys[0])
            if not (is_group and isinstance(pending, PendingHit) and pending.plan_for(self._scene, first).is_area):
                return (first,)
        return tuple(dict.fromkeys(who for key in keys for who in self._members_not_down(key)))

    def _members_not_down(self, key: int) -> list[int]:
        members = self.members(key)
        return [who for who in members if not self._scene.is_down(who)] or members

    def row_and_preview(self, key: int) -> tuple[Row, Row | None]:
        """Return the row as it is, and, if it is a target, as the pending action would leave it."""
        if not is_group_key(key):
            return self.row(key), self.previews.get(key)
        members = self._group_members[key]
        standing = list(filter(self._scene.is_standing, members))
        targeted = (who for who in (*standing, *members) if who in self.previews)
        shown_member = next(targeted, (standing or members)[0])
        row = group_row(self._scene.fight, members, len(standing), self.row(shown_member))
        if key in self.expanded:
            return replace(row, gauges=(), chips=()), None
        return row, self.previews.get(shown_member)

    def row(self, who: int) -> Row:
        if who not in self._row_cache:
            self._row_cache[who] = row_of(self._scene.fight, self._scene.rulesets, who, self._scene.erosion.of(who))
        return self._row_cache[who]

    def set_previews(self, previews: dict[int, Row]) -> None:
        stale, self.previews = {*self.previews, *previews}, previews
        self._emit_changed(stale)

    def set_halved(self, halved: frozenset[int]) -> None:
        stale, self.halved = self.halved ^ halved, halved
        self._emit_changed(stale)

    def _emit_changed(self, combatants: Iterable[int]) -> None:
        keys = (key for who in combatants for key in (who, self.group_keys.get(who)))
        if numbers := [self.row_numbers[key] for key in keys if key in self.row_numbers]:
            self.dataChanged.emit(self.index(min(numbers), INITIATIVE), self.index(max(numbers), CONDITIONS))

    def rowCount(self, parent: Index = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.row_keys)

    def data(self, index: Index, role: int = DISPLAY_ROLE) -> Any:
        """Return a cell as text, for tooltips and screen readers. The delegate paints from the `Row` instead."""
        if not index.isValid() or (role not in TEXT_ROLES and role != TOOLTIP_ROLE):
            return None
        row, _preview = self.row_and_preview(self.row_keys[index.row()])
        if (column := index.column()) in LAYERS:
            text = "; ".join(map(str, row.of_layer(LAYERS[column])))
        elif column == CONDITIONS:
            text = "; ".join(text for text, _look in row.chips)
        elif column == NAME:
            text = f"{row.name}, {row.subtitle}"
        else:
            text = f"{row.initiative}, has acted this round" if row.acted else row.initiative
        return tooltip(text) if role == TOOLTIP_ROLE else text
