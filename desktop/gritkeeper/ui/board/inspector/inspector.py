"""The panel beside the table that shows everything about one combatant."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.notation import without_types
from gritkeeper.domain.fight.weapons import usable_attacks
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.domain.ruleset.gauges import ErodingGauge, Gauge
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.inspector.condition_list import ConditionList
from gritkeeper.ui.board.inspector.details import Details
from gritkeeper.ui.board.inspector.erosion_chart import ErosionChart
from gritkeeper.ui.board.inspector.gauge_cards import GaugeCards
from gritkeeper.ui.board.table.rows import Row
from gritkeeper.ui.board.tray.chips import ChipRow
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.widgets.controls import action_button, button
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.portraits import thumbnail
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import BOLD, font

_MAX_CAPTION_LENGTH, _PORTRAIT_SIZE = 30, 52


def _attack_caption(attack: Attack) -> str:
    text = f"{attack.name} {attack.formula}"
    return text if len(text) <= _MAX_CAPTION_LENGTH else f"{attack.name} {without_types(attack.formula)}"


class Inspector(QWidget):
    action_requested = Signal(str)  # the id of one of the ruleset's actions

    def __init__(
        self, scene: Scene, actions: Mapping[str, QAction], tray: Tray, execute: Callable[[Command], bool]
    ) -> None:
        super().__init__()
        self._scene, self._execute = scene, execute
        self._make_attack_chip = partial(tray.make_attack_chip, with_note=True)
        self.who: int | None = None
        # What the widgets were last filled from. They are filled again only when it changes.
        self._profile: Profile | None = None
        self._ruleset: object = None
        self._attack_chips_key: object = None
        self.name, self.subtitle = shrinkable(label(face=font(20, BOLD))), shrinkable(label("", "muted", font(13)))
        self.notes, self.fight_notes = shrinkable(label("", "muted")), shrinkable(label("", "muted"))
        self._fight_notes_section = container(vbox(caption("This encounter"), self.fight_notes, gap=6))
        self.portrait, self.cards = label(), GaugeCards()
        self.cards.clicked.connect(actions["by_hand"].trigger)
        self.next_hit_hint = RichLabel(size=14, boxed=True)
        self.chart, self.conditions, self.attacks = ErosionChart(), ConditionList(), ChipRow()
        self._chart_title = caption("")
        self._chart_section = container(vbox(self._chart_title, self.chart, gap=2))
        self._attacks_section = container(vbox(caption("Attacks"), self.attacks))
        self._notes_section = container(vbox(caption("Notes"), self.notes, gap=6))
        self.action_buttons, self.details = ChipRow(), Details()
        self._set_by_hand = actions["by_hand"]
        title = hbox(Stretch(self.name), action_button(actions["edit"], "Edit", "link"))
        add_condition = with_key_hints(button("", actions["condition"].trigger, "link"), text="Add{condition}")
        add_condition.setAccessibleName("Add condition…")
        sections = vbox(
            hbox(self.portrait, vbox(title, self.subtitle, gap=1), gap=10),
            vbox(self.cards, self.action_buttons, gap=3),
            self.next_hit_hint,
            self._chart_section,
            vbox(hbox(caption("Conditions"), None, add_condition), self.conditions, gap=2),
            self._attacks_section,
            tray.volley_chip,
            self.details,
            self._notes_section,
            gap=11,
        )
        self._page = container(sections)
        self._placeholder = label("Select a combatant to see it in full.", "muted", wrap=True)
        content = vbox(self._page, self._placeholder, self._fight_notes_section, None, gap=11, margins=(16, 13))
        self.setLayout(vbox(scroll_area(content, "inspector")))

    @property
    def inspected(self) -> int:
        """Return the combatant who is shown, and whom the Combatant menu acts on. There must be one."""
        assert self.who is not None
        return self.who

    def inspect(self, row: Row | None) -> None:
        self._page.setVisible(row is not None)
        self._placeholder.setVisible(row is None)
        self.fight_notes.setText(self._scene.fight.info.notes)
        self._fight_notes_section.setVisible(bool(self._scene.fight.info.notes))
        if row is None:
            self.who = None
            return
        scene, who = self._scene, row.who
        profile, ruleset = scene.fight.profiles[who], scene.ruleset_of(who)
        if (who, profile) != (self.who, self._profile):
            self.who, self._profile = who, profile
            self._show_profile(who, profile)
        attacks = usable_attacks(scene.rulesets, scene.fight, who)
        if (who, profile, attacks) != self._attack_chips_key:
            self._attack_chips_key = (who, profile, attacks)
            self.attacks.fill(self._make_attack_chip(who, attack, _attack_caption(attack)) for attack in attacks)
            self._attacks_section.setVisible(bool(attacks))
        self.cards.fill(row.gauges)
        self.action_buttons.setVisible(not scene.fight.turn.ended)
        target = scene.fight.target(who)
        hint = ruleset.display.next_hit_hint(target)
        self.next_hit_hint.fill(hint)
        self.next_hit_hint.setVisible(bool(hint))
        traits = Section("Traits", [Fact(trait.name, trait.text) for trait in profile.traits])
        self.details.fill((*ruleset.display.details_for(target, scene.fight.has_begun), traits))
        pools: list[Gauge] = [gauge for gauge in row.gauges if isinstance(gauge, ErodingGauge) and gauge.full]
        self.chart.fill(pools, row.erosion, scene.fight.turn.round)
        self._chart_section.setVisible(bool(pools) and isinstance(scene, Encounter))
        self.conditions.rows.fill(scene, who)

    def _show_profile(self, who: int, profile: Profile) -> None:
        ruleset = self._scene.ruleset_of(who)
        self.name.setText(profile.name)
        picture = self._scene.campaign.statblocks.portrait(profile.portrait)
        self.portrait.setVisible(bool(picture))
        self.portrait.setAccessibleName(f"Portrait of {profile.name}")
        if picture:
            self.portrait.setPixmap(thumbnail(picture, _PORTRAIT_SIZE, self.devicePixelRatioF()))
        extra_stats = ruleset.display.extra_stats(profile.stats)
        self.subtitle.setText(" · ".join((profile.role_or_side, ruleset.name, *extra_stats)))
        self._chart_title.setText(f"{ruleset.display.columns['armor']} erosion")
        if ruleset is not self._ruleset:
            self._ruleset = ruleset
            buttons = [button("Set by hand", self._set_by_hand.trigger, "link")]
            for id_, action in ruleset.actions.items():
                if action.in_menu:
                    buttons.append(button(action.label, partial(self.action_requested.emit, id_), "link"))
            self.action_buttons.fill(buttons)
        self.notes.setText(profile.notes)
        self._notes_section.setVisible(bool(profile.notes))
