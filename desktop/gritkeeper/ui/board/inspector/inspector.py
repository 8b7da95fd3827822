"""The pane beside the table. It shows the selected combatant in full, under the abilities of whoever is acting."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import Offer
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import ErodingGauge, Gauge
from gritkeeper.domain.views.ability_text import describe_progress
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.inspector.ability_list import AbilityList
from gritkeeper.ui.board.inspector.acting_pane import ActingPane
from gritkeeper.ui.board.inspector.condition_list import ConditionList
from gritkeeper.ui.board.inspector.counter_list import CounterList
from gritkeeper.ui.board.inspector.details import Details
from gritkeeper.ui.board.inspector.erosion_chart import ErosionChart
from gritkeeper.ui.board.inspector.gauge_cards import GaugeCards
from gritkeeper.ui.board.inspector.items import sections_with_items
from gritkeeper.ui.board.inspector.modifier_line import FIGHT_START, latest_start, modifier_sources
from gritkeeper.ui.board.splitter import Splitter
from gritkeeper.ui.board.table.rows import Row
from gritkeeper.ui.board.tray.chips import ChipRow
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.widgets.controls import action_button, button
from gritkeeper.ui.widgets.labels import caption, label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, steady_scroll_area, vbox
from gritkeeper.ui.widgets.portraits import thumbnail
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import call_after_painting, single_shot

_PORTRAIT_SIZE, _MIN_PANE_HEIGHT = 44, 90
_MAX_ACTING_SHARE = 0.58  # of the height, until the GM drags the divider
_TALL_HEIGHT, _SHORT_CHART, _TALL_CHART = 800, 84, 130
_LARGE_FIGHT = 15  # combatants
_DELAY_MS = 200  # the search for the start of a modifier waits this long, so that it slows no hit


class Inspector(QWidget):
    action_requested = Signal(str)  # the id of one of the ruleset's actions

    def __init__(
        self, scene: Scene, actions: Mapping[str, QAction], tray: Tray, execute: Callable[[Command], bool]
    ) -> None:
        super().__init__()
        self._scene, self._tray, self._set_by_hand = scene, tray, actions["by_hand"]
        self.who: int | None = None
        self._row: Row | None = None
        # What the widgets were last filled from. They are filled again only when it changes.
        self._profile: Profile | None = None
        self._ruleset: object = None
        self._listed_actions: list[tuple[str, str]] | None = None
        self._turn: object = None
        self._prepared_id: int | None = None  # of the scene, until its fight begins
        self._charted: object = None
        self._modifier_sources: tuple[str, ...] = ()
        self._delayed = single_shot(self, _DELAY_MS, self._show_modifier_start)
        tray.hit_chances.changed.connect(self._show_chances)
        self.acting, self._abilities = (
            ActingPane(scene, tray, execute),
            AbilityList(scene, tray, execute, is_acting=False),
        )
        self.acting_area = steady_scroll_area(vbox(self.acting, None, gap=0), "inspector")
        self.selected_area = self._build_selected_area(actions, execute)
        areas = (self.acting_area, self.selected_area)
        for area in areas:
            area.setMinimumHeight(_MIN_PANE_HEIGHT)
        self.splitter = Splitter(Qt.Orientation.Vertical, areas, 0, self._default_acting_height)
        self.acting.height_changed.connect(self.splitter.fit, Qt.ConnectionType.QueuedConnection)
        self.acting_area.hide()
        self.setLayout(vbox(self.splitter))

    def _build_selected_area(self, actions: Mapping[str, QAction], execute: Callable[[Command], bool]) -> QWidget:
        self.name, self.subtitle = shrinkable(label(face=font(16, BOLD))), shrinkable(label("", "muted", font(12)))
        self.notes, self.fight_notes = shrinkable(label("", "muted")), shrinkable(label("", "muted"))
        self._fight_notes_section = container(vbox(caption("This encounter"), self.fight_notes, gap=6))
        self.portrait, self.cards = label(), GaugeCards()
        self.cards.clicked.connect(self._set_by_hand.trigger)
        self.counters, self.next_hit_hint = CounterList(execute), RichLabel()
        self.chart, self.conditions = ErosionChart(), ConditionList()
        self._caption, self._chart_title = caption("Selected"), shrinkable(caption(""))
        self._chart_section = container(vbox(self._chart_title, self.chart, gap=0))
        self._notes_section = container(vbox(caption("Notes"), self.notes, gap=6))
        self.action_buttons, self.details = ChipRow(), Details()
        self.details.give_clicked.connect(self.give_item)
        title = hbox(self._caption, Stretch(self.name, 1000), None, action_button(actions["edit"], "Edit", "link"))
        add_condition = with_key_hints(button("", actions["condition"].trigger, "link"), text="Add{condition}")
        add_condition.setAccessibleName("Add condition…")
        sections = vbox(
            hbox(self.portrait, vbox(title, self.subtitle, gap=0), gap=10),
            self.cards,
            self.counters,
            self.next_hit_hint,
            self._chart_section,
            vbox(hbox(caption("Conditions"), None, add_condition), self.conditions, gap=0),
            self._tray.volley_chip,
            self._abilities,
            self.action_buttons,
            self.details,
            self._notes_section,
            gap=7,
        )
        self._page = container(sections)
        self._placeholder = label("Select a combatant to see it in full.", "muted", wrap=True)
        content = vbox(self._page, self._placeholder, self._fight_notes_section, None, gap=11, margins=(14, 7))
        return steady_scroll_area(content, "inspector")

    @property
    def inspected(self) -> int:
        """Return the combatant who is shown, and whom the Combatant menu acts on. There must be one."""
        assert self.who is not None
        return self.who

    @property
    def attacks(self) -> AbilityList:
        """The list that has the selected combatant's attacks and other abilities, in whichever part it is."""
        return self.acting.lists.get(self.who or 0, self._abilities)

    def give_item(self, name: str = "") -> None:
        from gritkeeper.ui.board.inspector.give_dialog import GiveDialog  # late, for a quicker start

        GiveDialog(self, self._scene, self.inspected, self.details.item_names, name).open()

    def inspect(self, row: Row | None) -> None:
        fight, who, previous = self._scene.fight, row.who if row else None, self.who
        self.who, self._row = who, row
        is_beginning = fight.has_begun and self._prepared_id == self._scene.id
        self._prepared_id = None if fight.has_begun else self._scene.id
        waits = is_beginning and len(fight.profiles) > _LARGE_FIGHT
        if waits:  # the whole table changes too, and is painted before the abilities are built
            call_after_painting(self, self._inspect_again)
        else:
            self.acting.fill(who)
            self.acting_area.setVisible(bool(self.acting.lists))
        if (turn := (fight.turn.active_slot, fight.active)) != self._turn:
            self._turn = turn
            self.acting_area.verticalScrollBar().setValue(0)
        self._abilities.fill(None if waits or who in self.acting.lists else who)
        self._page.setVisible(row is not None)
        self._placeholder.setVisible(row is None)
        self.fight_notes.setText(fight.info.notes)
        self._fight_notes_section.setVisible(bool(fight.info.notes))
        if row:
            self._show_selected(row, is_new=who != previous)
        self._delayed.start()

    def _inspect_again(self) -> None:
        self.inspect(self._row)
        self._show_chances()

    def showEvent(self, event: QShowEvent) -> None:
        self._delayed.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chart.setFixedHeight(_TALL_CHART if self.height() > _TALL_HEIGHT else _SHORT_CHART)

    def _default_acting_height(self) -> int:
        return min(self.acting.sizeHint().height(), round(self.splitter.height() * _MAX_ACTING_SHARE))

    def _show_selected(self, row: Row, is_new: bool) -> None:
        scene, who = self._scene, row.who
        profile, ruleset, target = scene.fight.profiles[who], scene.ruleset_of(who), scene.fight.target(who)
        if is_new or profile != self._profile or ruleset is not self._ruleset:
            self._profile = profile
            self._show_profile(who, profile)
        is_hazard, is_shown_above = profile.side.is_hazard, who in self.acting.lists
        is_named_above = is_shown_above and len(self.acting.lists) == 1
        self.name.setVisible(not is_named_above)
        self._caption.setText("Selected, and acting" if is_named_above else "Selected")
        role = "" if is_shown_above and not profile.stats.phases else profile.role_or_side
        progress = "" if is_shown_above else describe_progress(profile.stats, target.pools.phase)
        stats = () if is_hazard else (ruleset.name, *ruleset.display.extra_stats(target.effective_stats))
        set_text_or_hide(self.subtitle, join_nonempty(" · ", role, progress, *stats))
        self.cards.fill(row.gauges)
        self.counters.fill(who, tuple(each for each in ruleset.display.counters(target) if not each.is_idle))
        self.counters.setEnabled(not scene.fight.turn.ended)
        self._show_actions(ruleset, target)
        self.action_buttons.setVisible(not (scene.fight.turn.ended or is_hazard))
        hint = () if is_hazard else ruleset.display.next_hit_hint(target)
        self.next_hit_hint.fill(hint)
        self.next_hit_hint.setVisible(bool(hint))
        self.details.fill(sections_with_items(scene, who))
        self._show_chart(row, target)
        self.conditions.rows.fill(scene, who)

    def _show_actions(self, ruleset: AnyRuleset, target: AnyTarget) -> None:
        """List the game's actions, without a check that cannot be made now, such as a death save at full health."""
        actions = [
            (id_, kind.label)
            for id_, kind in ruleset.actions.items()
            if kind.in_menu and ruleset.is_offer_open(target, Offer(text="", label="", action=id_))
        ]
        if actions != self._listed_actions:
            self._listed_actions = actions
            own = (button(text, partial(self.action_requested.emit, id_), "link") for id_, text in actions)
            self.action_buttons.fill([button("Set by hand", self._set_by_hand.trigger, "link"), *own])

    def _show_chart(self, row: Row, target: AnyTarget) -> None:
        eroding = (gauge for gauge in row.gauges if isinstance(gauge, ErodingGauge))
        pools: list[Gauge] = [gauge for gauge in eroding if gauge.full or gauge.modifier]
        self.chart.fill(pools, row.erosion, self._scene.fight.turn.round)
        self._chart_section.setVisible(bool(pools) and isinstance(self._scene, Encounter))
        sources = modifier_sources(target, pools)
        if (charted := (self._scene.id, row.who, sources)) != self._charted:
            self._charted, self._modifier_sources = charted, sources
            self.chart.set_modifier(", ".join(sources), None)

    def _show_modifier_start(self) -> None:
        scene = self._scene
        if self.who is None or self.who not in scene.fight.profiles or not self.isVisible():
            return
        if self._modifier_sources and self.chart.modifier_start is None and isinstance(scene, Encounter):
            with suppress(StorageError):  # the line then starts at the present, and the next change reports the error
                start = latest_start(scene, self.who, self._modifier_sources) or FIGHT_START
                self.chart.set_modifier(", ".join(self._modifier_sources), start)

    def _show_chances(self) -> None:
        for abilities in self.acting.lists.values():
            abilities.show_chances()

    def _show_profile(self, who: int, profile: Profile) -> None:
        ruleset = self._scene.ruleset_of(who)
        self.name.setText(profile.name)
        picture = self._scene.campaign.statblocks.portrait(profile.portrait)
        self.portrait.setVisible(bool(picture))
        self.portrait.setAccessibleName(f"Portrait of {profile.name}")
        if picture:
            self.portrait.setPixmap(thumbnail(picture, _PORTRAIT_SIZE, self.devicePixelRatioF()))
        self._chart_title.setText(f"{ruleset.display.columns['armor']} erosion")
        self._ruleset = ruleset
        self.notes.setText(profile.notes)
        self._notes_section.setVisible(bool(profile.notes))
