"""One combatant in full."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.gauge import Eroding, Gauge
from gritkeeper.domain.profile import Attack, Profile
from gritkeeper.ui.fight.chips import Chip, Shelf
from gritkeeper.ui.fight.condition_list import ConditionList
from gritkeeper.ui.fight.erosion_chart import ErosionChart
from gritkeeper.ui.fight.gauge_cards import GaugeCards
from gritkeeper.ui.fight.outlook import Outlook
from gritkeeper.ui.fight.rows import Row
from gritkeeper.ui.theme import BOLD, font
from gritkeeper.ui.widgets import across, action_button, caption, down, holding, label, scrolling


class Inspector(QWidget):
    def __init__(
        self, campaign: Campaign, actions: Mapping[str, QAction], attack_chip: Callable[[int, Attack, str], Chip]
    ) -> None:
        super().__init__()
        self._campaign, self._attack_chip = campaign, attack_chip
        self.who: int | None = None
        self._profile: Profile | None = None
        self.name = label(face=font(20, BOLD), wrap=True)
        self.subtitle = label("", "muted", font(13), wrap=True)
        self.notes = label("", "muted", wrap=True)
        for text in (self.name, self.subtitle, self.notes):
            # A long word is cut, and does not widen the page.
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            text.setWordWrap(True)
        self.cards = GaugeCards()
        self.cards.clicked.connect(actions["by_hand"].trigger)
        self.outlook = Outlook()
        self.chart, self.conditions, self.attacks = ErosionChart(), ConditionList(), Shelf()
        self._chart_title = caption("")
        self._chart_part = holding(down(self._chart_title, self.chart, gap=2))
        self._attacks_part = holding(down(caption("Attacks"), self.attacks))
        self._notes_part = holding(down(caption("Notes"), self.notes, gap=6))
        self._tools = {
            id_: action_button(actions[id_], kind.label, "link")
            for game in campaign.games.values()
            for id_, kind in game.ruleset.actions.items()
            if kind.in_menu
        }
        title = across(self.name, action_button(actions["edit"], "Edit", "link"))
        title.setStretchFactor(self.name, 1)
        add = action_button(actions["condition"], "Add (C)", "link")
        self._page = holding(
            down(
                down(title, self.subtitle, gap=1),
                down(
                    self.cards,
                    across(action_button(actions["by_hand"], "Set by hand", "link"), None, *self._tools.values()),
                    gap=3,
                ),
                self.outlook,
                self._chart_part,
                down(across(caption("Conditions"), None, add), self.conditions, gap=2),
                self._attacks_part,
                self._notes_part,
                gap=11,
            )
        )
        self._nobody = label("Select a combatant to see it in full.", "muted", wrap=True)
        self.setLayout(down(scrolling(down(self._page, self._nobody, None, margins=(16, 13)), "inspector")))

    def inspect(self, row: Row | None) -> None:
        self._page.setVisible(row is not None)
        self._nobody.setVisible(row is None)
        if row is None:
            self.who = None
            return
        campaign, who = self._campaign, row.who
        profile, ruleset = campaign.fight.profiles[who], campaign.game(who).ruleset
        if (who, profile) != (self.who, self._profile):
            self.who, self._profile = who, profile
            self._introduce(who, profile)
        self.cards.fill(row.gauges)
        self.outlook.fill(ruleset.outlook(campaign.fight.target(who)))
        pools: list[Gauge] = [gauge for gauge in row.gauges if isinstance(gauge, Eroding) and gauge.full]
        self.chart.fill(pools, row.wear, campaign.fight.turn.round)
        self._chart_part.setVisible(bool(pools))
        self.conditions.rows.fill(campaign, who)

    def _introduce(self, who: int, profile: Profile) -> None:
        ruleset = self._campaign.game(who).ruleset
        self.name.setText(profile.name)
        self.subtitle.setText(" · ".join((profile.standing, f"{ruleset.name} ruleset", *ruleset.traits(profile.stats))))
        self._chart_title.setText(f"{ruleset.columns['armor']} erosion")
        for id_, tool in self._tools.items():
            tool.setVisible(id_ in ruleset.actions)
        self.attacks.fill(self._attack_chip(who, each, f"{each.name} {each.damage}") for each in profile.attacks)
        self._attacks_part.setVisible(bool(profile.attacks))
        self.notes.setText(profile.notes)
        self._notes_part.setVisible(bool(profile.notes))
