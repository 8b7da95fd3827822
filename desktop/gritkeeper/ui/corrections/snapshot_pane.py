"""The table as it stood after one entry of the log. Nothing here changes the fight."""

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
from gritkeeper.ui.widgets.basic import (
    OneLine,
    action_button,
    caption,
    container,
    hbox,
    label,
    scrolling,
    shrinkable,
    vbox,
)
from gritkeeper.ui.widgets.theme import BOLD, font

_MAX_RECEIPT = 60


class SnapshotPane(QFrame):
    """It takes the table's place, and `side` takes the inspector's."""

    entry_chosen = Signal(int)

    def __init__(self, past: Snapshot, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("past")
        self.past = past
        self.model = CombatantModel(past, self)
        self.table = CombatantTable(self.model)
        self.table.setAccessibleName("Combatants, as they were then")
        self.table.setDragEnabled(False)
        self.when, self.after = label("", face=font(15, BOLD)), OneLine("text", 13)
        steps = (
            action_button(actions[id_], text, "small") for id_, text in (("earlier", "Earlier"), ("later", "Later"))
        )
        top = hbox(
            self.when,
            self.after,
            *steps,
            action_button(actions["now"], "Back to now (Esc)", "primary"),
            margins=(14, 6),
        )
        top.setStretchFactor(self.after, 1)
        ways = (action_button(actions[id_]) for id_ in ("correct", "delete_entry", "insert_entry"))
        foot = hbox(*ways, None, margins=(14, 6))
        self.setLayout(vbox(container(top, "past_bar"), self.table, container(foot, "past_bar"), gap=0, margins=(2, 2)))
        self.side = self._side()
        self.table.selectionModel().selectionChanged.connect(self._inspect)
        subscribe(self, past.changed, self._follow)

    def _side(self) -> QWidget:
        self.name, self.conditions = shrinkable(label(face=font(20, BOLD))), shrinkable(label("", "muted"))
        self.cards, self.chart = GaugeCards(), ErosionChart()
        self.cards.setEnabled(False)
        self.cards.setToolTip("")
        self.chart.entry_chosen.connect(self.entry_chosen)
        self.receipt = shrinkable(label(face=font(13)))
        self.receipt.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._who = container(vbox(self.name, self.cards, self.conditions, self.chart))
        page = vbox(self._who, caption("This entry's receipt"), self.receipt, None, gap=11, margins=(16, 13))
        return scrolling(page, "inspector")

    def _follow(self, update: Update) -> None:
        self.model.follow(update)
        self.point_out(None)

    def point_out(self, who: int | None) -> None:
        """Else whomever the entry is about."""
        past, fight = self.past, self.past.fight
        self.when.setText(f"The past: round {fight.turn.round}" if fight.has_begun else "The past: before the fight")
        self.after.setText(f"read-only, as it was after {past.entry.headline}")
        told = [text for line in past.entry.lines for text in line.text_lines()] or [past.entry.headline]
        self.receipt.setText("\n".join(told[:_MAX_RECEIPT] + ["…"] * (len(told) > _MAX_RECEIPT)))
        about = (who, *(line.who for line in reversed(past.entry.lines) if line.event == "turn"))
        about += (*(line.who for line in past.entry.lines), self.table.current(), *fight.lineup[:1])
        if shown := next((each for each in about if each in fight.profiles), None):
            self.table.select([shown])
            self.table.reveal(shown)
        self._inspect()

    def _inspect(self) -> None:
        who, present = self.table.current(), self.past.encounter
        self._who.setVisible(who is not None)
        if who is None:
            return
        row = self.model.row(who)
        self.name.setText(row.name)
        self.cards.fill(row.gauges)
        self.conditions.setText(", ".join(text for text, _look in row.chips) or "No conditions")
        # The whole fight's chart, so that any of its points can be gone to.
        pools: list[Gauge] = [gauge for gauge in row.gauges if isinstance(gauge, ErodingGauge) and gauge.full]
        self.chart.fill(pools, present.erosion.of(who), present.fight.turn.round, self.past.done)
        self.chart.setVisible(bool(pools))
