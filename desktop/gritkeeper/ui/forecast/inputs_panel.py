"""The Forecast screen's left panel: one combatant's stats and attack, the tactics, and the GM's guesses."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.names import name_of_group
from gritkeeper.domain.values import Value, form_field_of
from gritkeeper.forecast.attack_choice import AttackChoice
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tunable_stats import StatValues, statblock_groups, tunable_stats_of, tuning_command
from gritkeeper.ui.forecast.stat_grid import StatGrid
from gritkeeper.ui.forecast.tactics_panel import TacticsPanel
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import clear_layout, hbox, vbox
from gritkeeper.ui.widgets.theme import font

_USUAL_TACTIC = -1  # takes the place of an attack's index


def narrow_choice(name: str) -> ComboBox:
    """Return a combo box that long items do not widen."""
    choice = ComboBox(name)
    choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice


class InputsPanel(QWidget):
    changed = Signal()  # another attack or tactic was chosen

    def __init__(self, campaign: Campaign, attempt: Callable[[Callable[[], object]], bool]) -> None:
        super().__init__()
        self._campaign, self._attempt = campaign, attempt
        self.chosen_attacks: dict[int, int] = {}  # by combatant, the attack's index in its profile
        self._groups: list[tuple[int, ...]] = []  # the combatants that share each statblock
        self.who, self.attack = narrow_choice("Whose stats"), narrow_choice("The attack that it uses")
        self.stats = StatGrid()
        self.edit_button = button("Edit combatant…", look="link", tip="Saving there changes the encounter itself")
        self.tactics = TacticsPanel()
        self.tactics.changed.connect(self.changed)
        self.guesses: dict[str, LiveForm[Any]] = {}  # by ruleset id
        self._guesses_layout = vbox(gap=2)
        layout = vbox(hbox(caption("Try stats"), None, self.edit_button), self.who, self.attack, self.stats, gap=6)
        layout.addSpacing(4)
        layout.addWidget(self.tactics)
        layout.addLayout(self._guesses_layout)
        self.setLayout(layout)
        self.attack.currentIndexChanged.connect(self._choose_attack)

    @property
    def members(self) -> tuple[int, ...]:
        """Return the combatants whose stats are shown."""
        return self._groups[self.who.currentIndex()] if self._groups else ()

    def reset(self) -> None:
        self.chosen_attacks, self._groups = {}, []

    def flush(self) -> None:
        self.stats.flush()
        for form in self.guesses.values():
            form.flush()

    def fill(self, request: ForecastRequest, tried: StatValues) -> None:
        profiles, shown_before = request.fight.profiles, set(self.members)
        self._groups = statblock_groups(request.fight)
        with QSignalBlocker(self.who), QSignalBlocker(self.attack):
            self.who.clear()
            self.who.addItems([name_of_group([profiles[who].name for who in group]) for group in self._groups])
            kept = (index for index, group in enumerate(self._groups) if shown_before.intersection(group))
            self.who.setCurrentIndex(next(kept, self._index_of_toughest(request)))
            self.attack.clear()
            if self.members:
                self._list_attacks(request, self.members[0], tried)
        self.attack.setVisible(self.attack.count() > 0)
        self.stats.fill(tunable_stats_of(request, self.members) if self.members else [], tried)
        self.tactics.fill(request)
        self._show_guesses(request)

    def _list_attacks(self, request: ForecastRequest, who: int, tried: StatValues) -> None:
        """List the combatant's attacks. Their dice include any bonus that is being tried."""
        tuned_profiles = {edit.who: edit.profile for edit in tuning_command(request.fight, tried).edits}
        profile = tuned_profiles.get(who, request.fight.profiles[who])
        usual = AttackChoice(request.rulesets()[profile.ruleset], request.fight.target(who))
        if usual.varies and len(usual.options) > 1:
            self.attack.addItem("Its strongest attack at the time", _USUAL_TACTIC)
        for index, attack in usual.options.items():
            self.attack.addItem(f"{attack.name} {profile.attacks[index].formula}", index)
        self.attack.setCurrentIndex(max(0, self.attack.findData(self.chosen_attacks.get(who, _USUAL_TACTIC))))

    def _index_of_toughest(self, request: ForecastRequest) -> int:
        rulesets, profiles = request.rulesets(), [request.fight.profiles[group[0]] for group in self._groups]
        healths = [rulesets[profile.ruleset].full_health(profile) for profile in profiles]
        ranks = [(profile.side.is_enemy, health) for profile, health in zip(profiles, healths, strict=True)]
        return ranks.index(max(ranks)) if ranks else -1

    def _choose_attack(self, row: int) -> None:
        self.chosen_attacks |= dict.fromkeys(self.members, self.attack.itemData(row))
        self.changed.emit()

    def _show_guesses(self, request: ForecastRequest) -> None:
        """Show a form for each ruleset whose forecast needs the GM to guess some odds. They are house rules."""
        rulesets = self._campaign.rulesets
        in_play = (rulesets[profile.ruleset] for profile in request.fight.profiles.values())
        field_names = {ruleset.id: name for ruleset in in_play if (name := ruleset.forecast.guessed_odds_field)}
        if field_names.keys() != self.guesses.keys():
            clear_layout(self._guesses_layout)
            self.guesses = {}
            for id_, name in field_names.items():
                form = Form(type(getattr(rulesets[id_].house, name)), {})
                self.guesses[id_] = LiveForm(form, partial(self._save_guess, id_))
                field = form_field_of(rulesets[id_].house_model.model_fields[name])
                prompt = f"Your saved guess. {field.help if field else ''}, in %:"
                self._guesses_layout.addWidget(shrinkable(label(prompt, "muted", font(13))))
                self._guesses_layout.addWidget(self.guesses[id_])
        for id_, name in field_names.items():
            self.guesses[id_].show_values(getattr(rulesets[id_].house, name).model_dump(mode="json"))

    def _save_guess(self, ruleset_id: str, guess: Value) -> None:
        ruleset = self._campaign.rulesets[ruleset_id]
        options = ruleset.house.model_dump(mode="json")
        options[ruleset.forecast.guessed_odds_field] = guess.model_dump(mode="json")
        house = self._campaign.rules.house | {ruleset_id: options}
        self._attempt(partial(self._campaign.rulebook.revise, "your guess for forecasts", house=house))
