"""A read-only view of the combatants as they were after one log entry."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.ruleset.gauges import ErodingGauge, Gauge
from gritkeeper.ui.board.inspector.erosion_chart import ErosionChart
from gritkeeper.ui.board.inspector.gauge_cards import GaugeCards
from gritkeeper.ui.board.table.model import CombatantModel
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.controls import action_button
from gritkeeper.ui.widgets.labels import ElidedLabel, caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, steady_scroll_area, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

_MAX_RECEIPT_LINES = 60


class SnapshotPane(QFrame):
    """The pane replaces the board's table, and its `side_panel` replaces the inspector."""

    entry_chosen = Signal(int)

    def __init__(self, snapshot: Snapshot, actions: Mapping[str, QAction], is_on_fight_screen: bool = True) -> None:
        """Anywhere but on the Fight screen, it offers no correction, and needs only "earlier" and "later"."""
        super().__init__()
        self.setObjectName("past")
        self.snapshot = snapshot
        self.model = CombatantModel(snapshot, self)
        self.table = CombatantTable(self.model)
        self.table.setAccessibleName("Combatants, as they were then")
        self.table.setDragEnabled(False)
        self.when, self.after = label("", face=font(15, BOLD)), ElidedLabel("text", 13)
        earlier = action_button(actions["earlier"], "Earlier", "small")
        later = action_button(actions["later"], "Later", "small")
        top = hbox(self.when, Stretch(self.after), earlier, later, margins=(14, 6))
        layout = vbox(container(top, "past_bar"), self.table, gap=0, margins=(2, 2))
        if is_on_fight_screen:
            top.addWidget(action_button(actions["now"], "Back to now (Esc)", "primary"))
            correction_buttons = [action_button(actions[id_]) for id_ in ("correct", "delete_entry", "insert_entry")]
            layout.addWidget(container(hbox(*correction_buttons, None, margins=(14, 6)), "past_bar"))
        self.setLayout(layout)
        self.side_panel = self._build_side_panel()
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        subscribe(self, snapshot.changed, self._on_snapshot_changed)

    def _build_side_panel(self) -> QWidget:
        self.name, self.conditions = shrinkable(label(face=font(20, BOLD))), shrinkable(label("", "muted"))
        self.cards, self.chart = GaugeCards(), ErosionChart()
        self.cards.setEnabled(False)
        self.cards.setToolTip("")
        self.chart.entry_chosen.connect(self.entry_chosen)
        self.receipt = shrinkable(label(face=font(13)))
        self.receipt.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._details = container(vbox(self.name, self.cards, self.conditions, self.chart))
        page = vbox(self._details, caption("This entry's receipt"), self.receipt, None, gap=11, margins=(16, 13))
        return steady_scroll_area(page, "inspector")

    def _on_snapshot_changed(self, update: Update) -> None:
        self.model.on_scene_changed(update)
        self.show_entry(None)

    def show_entry(self, who: int | None) -> None:
        """Describe the snapshot's entry and select `who`. With None, select the combatant that the entry is about."""
        entry, fight = self.snapshot.entry, self.snapshot.fight
        self.when.setText(f"The past: round {fight.turn.round}" if fight.has_begun else "The past: before the fight")
        self.after.setText(f"read-only, as it was after {entry.headline}")
        receipt = [text for line in entry.lines for text in line.text_lines()] or [entry.headline]
        if len(receipt) > _MAX_RECEIPT_LINES:
            receipt[_MAX_RECEIPT_LINES:] = ["…"]
        self.receipt.setText("\n".join(receipt))
        turns_begun = [line.who for line in reversed(entry.lines) if line.event == "turn"]
        candidates = [who, *turns_begun, *(line.who for line in entry.lines), self.table.current(), *fight.lineup[:1]]
        if chosen := next((candidate for candidate in candidates if candidate in fight.profiles), None):
            self.table.select([chosen])
            self.table.scroll_to(chosen)
        self._show_selected()

    def _show_selected(self) -> None:
        who, encounter = self.table.current(), self.snapshot.encounter
        self._details.setVisible(who is not None)
        if who is None:
            return
        row = self.model.row(who)
        self.name.setText(row.name)
        self.cards.fill(row.gauges)
        self.conditions.setText(", ".join(chip.caption for chip in row.chips) or "No conditions")
        # The chart covers the whole fight, so that the GM can also click a point after this entry.
        pools: list[Gauge] = [gauge for gauge in row.gauges if isinstance(gauge, ErodingGauge) and gauge.full]
        self.chart.fill(pools, encounter.erosion.of(who), encounter.fight.turn.round, self.snapshot.done)
        self.chart.setVisible(bool(pools))
