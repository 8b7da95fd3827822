"""The row in which the GM picks an attacker, its attack, a target and that target's defence."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.forecast.attack.question import Question, are_foes, attacks_of, possible_attackers, possible_targets
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import Stretch, hbox


class Choice(ComboBox):
    """A combo box whose items have keys. Long items do not widen it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        self._items: list[tuple[object, str]] = []

    def offer(self, texts: Mapping[int, str] | Mapping[str, str], chosen: object) -> None:
        """Show the texts, which are given by key. An unchanged list is left alone, since the GM may have it open."""
        items: list[tuple[object, str]] = list(texts.items())
        if items != self._items:
            self._items = items
            self.clear()
            for key, text in items:
                self.addItem(text, key)
        self.setCurrentIndex(max(0, self.findData(chosen)))


class Picker(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.attacker, self.attack = Choice("Attacker"), Choice("Attack")
        self.target, self.defence = Choice("Target"), Choice("Defence")
        self._defence_word, self._chosen_defence = label("who uses", "muted"), ""
        self._encounter_name = ""
        self.swap_button = button("Swap", self._swap, "link", "Let the target attack the attacker")
        self.attacker.activated.connect(self._on_attacker_picked)
        self.attack.activated.connect(self.changed)
        self.target.activated.connect(self._on_target_picked)
        self.defence.activated.connect(self._on_defence_picked)
        self.setLayout(
            hbox(
                Stretch(self.attacker, 4),
                label("with", "muted"),
                Stretch(self.attack, 5),
                label("on", "muted"),
                Stretch(self.target, 4),
                self._defence_word,
                Stretch(self.defence, 4),
                self.swap_button,
            )
        )
        self.show_defences([], "")

    @property
    def question(self) -> Question | None:
        """The question about what is picked, or None if the fight has no attacker or no target."""
        if not (self.attack.count() and self.target.count()):
            return None
        picked = (choice.currentData() for choice in (self.attacker, self.attack, self.target))
        attacker, attack, target = picked
        return Question(attacker, attack, target, self._chosen_defence)

    def set_request(self, request: ForecastRequest) -> None:
        """Offer the fight's combatants. What was picked is kept, unless this is another encounter."""
        self._request, fight = request, request.fight
        is_same, self._encounter_name = fight.info.name == self._encounter_name, fight.info.name
        attackers = {who: fight.profiles[who].name for who in possible_attackers(fight)}
        kept = self.attacker.currentData() if is_same else None
        self.attacker.offer(attackers, kept)
        if kept in attackers:
            self._offer_attacks_and_targets(self.attack.currentData(), self.target.currentData())
        else:
            self._offer_attacks_and_targets(None, None)

    def pick(self, question: Question) -> None:
        """Show the question's attacker, attack and target, without a signal."""
        self.attacker.setCurrentIndex(max(0, self.attacker.findData(question.attacker)))
        self._offer_attacks_and_targets(question.attack, question.target)

    def show_defences(self, labels: Sequence[str], chosen: str) -> None:
        usual = {"": f"its best ({labels[0]})"} if labels else {}
        self.defence.offer(usual | {text: text for text in labels}, chosen if self._chosen_defence else "")
        for widget in (self._defence_word, self.defence):
            widget.setVisible(len(labels) > 1)

    def _offer_attacks_and_targets(self, attack: int | None, target: int | None) -> None:
        """With no target to keep, pick the foe who is standing and has the most health."""
        fight, rulesets, attacker = self._request.fight, self._request.rulesets(), self.attacker.currentData()

        def priority(who: int) -> tuple[bool, bool, bool, int]:
            profile = fight.profiles[who]
            ruleset = rulesets[profile.ruleset]
            is_standing = ruleset.is_standing(fight.target(who))
            return who == target, are_foes(fight, attacker, who), is_standing, ruleset.full_health(profile)

        attacks = {} if attacker is None else attacks_of(fight, attacker)
        targets = [] if attacker is None else possible_targets(fight, attacker)
        self.attack.offer({index: f"{each.name} ({each.damage})" for index, each in attacks.items()}, attack)
        self.target.offer({who: fight.profiles[who].name for who in targets}, max(targets, key=priority, default=None))
        self._enable_swap()

    def _enable_swap(self) -> None:
        can_attack_back = self.target.count() > 0 and self.attacker.findData(self.target.currentData()) >= 0
        is_target = can_attack_back and not self._request.fight.profiles[self.attacker.currentData()].side.is_hazard
        self.swap_button.setEnabled(is_target)

    def _swap(self) -> None:
        attacker = self.attacker.currentData()
        self.attacker.setCurrentIndex(self.attacker.findData(self.target.currentData()))
        self._offer_attacks_and_targets(None, attacker)
        self.changed.emit()

    def _on_target_picked(self) -> None:
        self._enable_swap()
        self.changed.emit()

    def _on_attacker_picked(self) -> None:
        fight, target = self._request.fight, self.target.currentData()
        is_foe = target is not None and are_foes(fight, self.attacker.currentData(), target)
        self._offer_attacks_and_targets(None, target if is_foe else None)
        self.changed.emit()

    def _on_defence_picked(self) -> None:
        self._chosen_defence = self.defence.currentData()
        self.changed.emit()
