"""All that one combatant can do: its attacks, counters and traits, and what its later phases will bring."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Ability, AbilityCounter, Attack, Trait
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction, SetValues
from gritkeeper.domain.damage.receipt import Span
from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.fight.triggers import concentrated_on
from gritkeeper.domain.names import join_names, join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.shared_values import uses_id
from gritkeeper.domain.ruleset.stats import Phase
from gritkeeper.domain.views import ability_text
from gritkeeper.domain.views.emphasis import Run, emphasised_runs, without_marks
from gritkeeper.ui.board.inspector.attack_card import AttackCard
from gritkeeper.ui.board.inspector.use_controls import Pips, Stepper, uses_control
from gritkeeper.ui.board.tray.hit_chance import NO_CHANCE
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.labels import caption, tooltip
from gritkeeper.ui.widgets.layouts import clear_layout, container, hbox, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel


def has_abilities(profile: Profile) -> bool:
    return bool(profile.attacks or profile.traits or profile.counters or profile.stats.phases)


def _span(run: Run) -> Span:
    if run.bold:
        return Span(run.text, "strong_italic" if run.italic else "strong")
    return Span(run.text, "italic" if run.italic else "muted")


def _coming_phase(profile: Profile, phase: Phase) -> RichLabel:
    brings = ability_text.describe_phase(profile, phase)
    text = join_nonempty(": ", ability_text.phase_name(profile.stats, phase), brings)
    line = RichLabel((Span(f"Below {phase.below_percent}%, {text}", "muted"),), size=12)
    key = phase.name.lower()
    attacks = (attack for attack in profile.attacks if key and attack.phase.lower() == key)
    tips = [f"{ability_text.attack_title(attack)}: {ability_text.describe_result(attack)}" for attack in attacks]
    tips += [
        join_nonempty(": ", each.name, without_marks(each.text))
        for each in profile.traits
        if key and each.phase.lower() == key
    ]
    line.setToolTip(tooltip("\n".join(tips)))
    return line


class AbilityList(QWidget):
    """Its widgets are built again only when the abilities change. What has been spent is updated in place."""

    def __init__(self, scene: Scene, tray: Tray, execute: Callable[[Command], bool], is_acting: bool) -> None:
        """A list in the acting pane has no title, and its cards have room for a chance."""
        super().__init__()
        self._is_acting = is_acting
        self._scene, self._tray, self._execute = scene, tray, execute
        self.who: int | None = None
        self.chips: list[AttackCard] = []
        self.concentration: list[str] = []  # the names of the conditions that it concentrates on
        self._uses: list[tuple[Ability, Pips | Stepper]] = []
        self._counters: list[tuple[AbilityCounter, Stepper]] = []
        self._built_from: object = None
        self._spent: object = None
        self._searched: object = None
        self._concentration_row: QWidget | None = None
        self._rows = vbox(gap=5)
        self._layout = vbox(self._rows, gap=5)
        if not is_acting:
            self._layout.insertWidget(0, caption("Abilities"))
        self.setLayout(self._layout)
        self.hide()

    def fill(self, who: int | None) -> None:
        self.who = who
        if who is None:
            self.hide()
            return
        fight = self._scene.fight
        target, pools = fight.target(who), fight.pools[who]
        ruleset, added_damage = self._scene.ruleset_of(who), target.modifier_to("damage")
        built_from = (who, fight.profiles[who], ruleset, pools.phase, pools.set_aside, added_damage)
        if built_from != self._built_from:
            self._built_from, self._spent = built_from, None
            self._build(who, target)
        if (spent := (pools.uses_spent, pools.counters)) != self._spent:
            self._spent = spent
            self._show_spent(target)
        if (searched := (who, fight.conditions)) != self._searched:  # the search reads everyone's conditions
            self._searched = searched
            if (concentration := concentrated_on(fight, who)) != self.concentration:
                self._show_concentration(concentration)
        self.setVisible(bool(self._rows.count() or self.concentration))

    def show_chances(self) -> None:
        """Show each attack's chance against the selected combatant, as far as that is known."""
        for card in self.chips:
            texts = None if card.attack.is_harmless else self._tray.hit_chances.texts_for(self.who, card.attack)
            card.set_chance(*texts or NO_CHANCE)

    def _attack_note(self, target: AnyTarget, attack: Attack) -> str:
        """Return what modifiers add to the attack's damage, and the game's own note on it."""
        note = self._scene.ruleset_of(target.who).display.attack_note(self._scene.fight.profiles[target.who], attack)
        added = 0 if attack.only_grants else target.modifier_to("damage")
        return join_nonempty(" · ", f"damage {signed(added)}" if added else "", note)

    def _build(self, who: int, target: AnyTarget) -> None:
        profile, ruleset = self._scene.fight.profiles[who], self._scene.ruleset_of(who)
        clear_layout(self._rows)
        self._uses, self._counters = [], []
        self.chips = [
            AttackCard(self._tray, who, attack, self._attack_note(target, attack), self._add_uses(who, attack))
            for attack in profile.attacks
            if ruleset.can_use(target, attack)
        ]
        for card in self.chips:
            card.has_room_for_chance = self._is_acting and card.attack.is_offensive
        counters = [self._counter_row(who, counter) for counter in profile.counters]
        traits = [self._trait_row(who, trait) for trait in profile.traits if ruleset.can_use(target, trait)]
        coming = [_coming_phase(profile, phase) for phase in profile.stats.ordered_phases[target.pools.phase :]]
        for widget in (*self.chips, *counters, *traits, *coming):
            self._rows.addWidget(widget)
            widget.show()  # now, or the list would be painted empty for a frame

    def _add_uses(self, who: int, ability: Ability) -> QWidget | None:
        control = uses_control(ability, partial(self._change_uses, who, ability))
        if control:
            self._uses.append((ability, control))
        return control

    def _counter_row(self, who: int, counter: AbilityCounter) -> QWidget:
        stepper = Stepper(counter.name, counter.maximum, partial(self._change_counter, who, counter))
        self._counters.append((counter, stepper))
        row = container(hbox(RichLabel((Span(counter.name, "strong"),)), stepper))
        row.setToolTip(tooltip(f"{counter.name}: {ability_text.describe_counter(counter)}"))
        return row

    def _trait_row(self, who: int, trait: Trait) -> QWidget:
        trigger, limits = ability_text.describe_trigger(trait), ability_text.describe_limits(trait)
        text = map(_span, emphasised_runs(join_nonempty(" ", trait.text, f"({limits})" if limits else "")))
        sentence = RichLabel(
            (Span(f"{trait.name}  ", "strong"), Span(f"{trigger}: " if trigger else "", "guard"), *text)
        )
        if not trait.is_limited:
            return sentence
        use = button("Use", partial(self._use, who, trait), "small")
        use.setAccessibleName(f"Use {trait.name}")
        row = hbox(sentence, gap=6)
        for control in filter(None, (self._add_uses(who, trait), use)):
            row.addWidget(control, alignment=Qt.AlignmentFlag.AlignTop)
        return container(row)

    def _show_spent(self, target: AnyTarget) -> None:
        for card in self.chips:
            card.set_shortage(uses.shortage(target, card.attack))
        for ability, control in self._uses:
            control.set_value(uses.uses_left(target, ability) or 0)
        for counter, stepper in self._counters:
            stepper.set_value(uses.counter_value(target, counter))

    def _show_concentration(self, names: list[str]) -> None:
        self.concentration = names
        if self._concentration_row is None:
            self._concentration_text, stop = RichLabel(), button("Stop", self._stop_concentrating, "link")
            stop.setAccessibleName("Stop concentrating")
            self._concentration_row = container(hbox(self._concentration_text, stop))
            self._layout.insertWidget(self._layout.count() - 1, self._concentration_row)
        if names:
            self._concentration_text.fill((Span("Concentrating on ", "muted"), Span(join_names(names), "strong")))
        self._concentration_row.setVisible(bool(names))

    def _stop_concentrating(self) -> None:
        if self.who is not None:
            self._execute(RunAction(action="stop_concentrating", targets=(self.who,)))

    def _change_uses(self, who: int, ability: Ability, change: int) -> None:
        left = uses.uses_left(self._scene.fight.target(who), ability) or 0
        self._execute(SetValues(who=who, values={uses_id(ability): left + change}))

    def _change_counter(self, who: int, counter: AbilityCounter, change: int) -> None:
        self._execute(RunAction(action="counter", targets=(who,), inputs={"name": counter.name, "change": change}))

    def _use(self, who: int, trait: Trait) -> None:
        use = partial(self._execute, UseAbility(by=who, name=trait.name))
        if shortage := uses.shortage(self._scene.fight.target(who), trait):
            show_message_box(self.window(), shortage, {"Use it anyway": use})
        else:
            use()
