"""The combatants, in turn order."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.values import Layer
from gritkeeper.ui.fight.rows import Row, row_of
from gritkeeper.ui.theme import caption_font
from gritkeeper.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()

INITIATIVE, NAME, GUARD, ARMOR, HEALTH, CONDITIONS = range(6)
LAYERS: dict[int, Layer] = {GUARD: "guard", ARMOR: "armor", HEALTH: "health"}

_LAYER_NAMES, _MIXED_SHARES = ["Guard", "Armor", "Health"], (10, 9, 10)

TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
TOOLTIP_ROLE = Qt.ItemDataRole.ToolTipRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_FLAGS |= Qt.ItemFlag.ItemNeverHasChildren


class CombatantModel(QAbstractTableModel):
    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._scene = scene
        self._rows: dict[int, Row] = {}  # made when first shown
        self.previews: dict[int, Row] = {}  # the targets of a hit to come, as they would be
        self.halved: frozenset[int] = frozenset()
        self._line_up()

    def _line_up(self) -> None:
        scene = self._scene
        self.lineup, self._turn = scene.fight.lineup, scene.fight.turn
        self.places = {who: place for place, who in enumerate(self.lineup)}
        self.halved = self.halved.intersection(self.lineup)
        [game, *others] = scene.games_in_play()
        # In a mixed fight each gauge carries its own name.
        words = _LAYER_NAMES if others else [game.ruleset.columns[layer] for layer in LAYERS.values()]
        self.headers = ["Init", "Name", *words, "Conditions"]
        self.shares = _MIXED_SHARES if others else game.ruleset.column_shares
        self._rows.clear()

    def follow(self, update: Update) -> None:
        fight = self._scene.fight
        if update.how in ("opened", "revised") or fight.lineup != self.lineup:
            self.beginResetModel()
            if update.how == "opened":
                self.halved = frozenset()
            self._line_up()
            self.endResetModel()
            return
        stale = update.touched if fight.turn == self._turn else self.lineup
        self._turn = fight.turn
        for who in stale:
            self._rows.pop(who, None)
        self._announce(stale)

    def row(self, who: int) -> Row:
        if who not in self._rows:
            scene = self._scene
            self._rows[who] = row_of(scene.fight, scene.games, who, scene.wear.of(who))
        return self._rows[who]

    def set_previews(self, previews: dict[int, Row]) -> None:
        stale, self.previews = {*self.previews, *previews}, previews
        self._announce(stale)

    def set_halved(self, halved: frozenset[int]) -> None:
        stale, self.halved = self.halved ^ halved, halved
        self._announce(stale)

    def _announce(self, stale: Iterable[int]) -> None:
        if places := [self.places[who] for who in stale if who in self.places]:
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
        row, column = self.row(self.lineup[index.row()]), index.column()
        if column in LAYERS:
            text = "; ".join(map(str, row.of_layer(LAYERS[column])))
        elif column == CONDITIONS:
            text = "; ".join(text for text, _look in row.chips)
        elif column == NAME:
            text = f"{row.name}, {row.subtitle}"
        else:
            text = row.initiative + ", has acted this round" * row.acted
        return tooltip(text) if role == TOOLTIP_ROLE else text
