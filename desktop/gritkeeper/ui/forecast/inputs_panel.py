"""What a forecast takes as given: one combatant's stats and attack, the tactics, and the GM's guesses."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import name_of_group
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.values import Value, form_field_of
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tunable_stats import TunableStat, statblock_groups, tunable_stats_of, tuning_command
from gritkeeper.ui.forecast.stat_grid import Stats
from gritkeeper.ui.forms.editors import choice_of
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.widgets.basic import Choice, button, caption, empty, hbox, label, shrinkable, vbox
from gritkeeper.ui.widgets.theme import font

_TACTICS = {"Focus on the first opponent who is not down": "focus", "Spread attacks at random": "spread"}


def _choice(name: str) -> Choice:
    made = Choice()
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return made


class Side(QWidget):
    changed = Signal()  # an attack or a tactic
    chosen = Signal()  # another combatant

    def __init__(self, campaign: Campaign, attempt: Callable[[Callable[[], object]], bool]) -> None:
        super().__init__()
        self._campaign, self._attempt = campaign, attempt
        self.attacks: dict[int, int] = {}
        self._kinds: list[tuple[int, ...]] = []
        self.who, self.attack, self.stats = _choice("Whose stats"), _choice("The attack that it uses"), Stats()
        self.editor = button("Edit combatant…", look="link", tip="Saving there changes the encounter itself")
        self.party, self.enemies = choice_of(_TACTICS), choice_of(_TACTICS)
        self.enemies.write("spread")
        self.guesses: dict[str, LiveForm[Any]] = {}
        self._guesses = vbox(gap=2)
        page = vbox(hbox(caption("Try stats"), None, self.editor), self.who, self.attack, self.stats, gap=6)
        for name, tactic in (("The party", self.party), ("The enemies", self.enemies)):
            tactic.widget.setAccessibleName(f"{name}: tactic")
            tactic.changed.connect(self.changed)
            page.addSpacing(4)
            page.addLayout(vbox(caption(name), tactic.widget, gap=4))
        page.addLayout(self._guesses)
        self.setLayout(page)
        self.who.currentIndexChanged.connect(self.chosen)
        self.attack.currentIndexChanged.connect(self._arm)

    @property
    def those(self) -> tuple[int, ...]:
        return self._kinds[self.who.currentIndex()] if self._kinds else ()

    def forget(self) -> None:
        """For another encounter."""
        self.attacks, self._kinds = {}, []

    def flush(self) -> None:
        self.stats.flush()
        for form in self.guesses.values():
            form.flush()

    def fill(self, question: ForecastRequest, tried: dict[TunableStat, int]) -> None:
        fight, had, self._kinds = question.fight, self.those, statblock_groups(question.fight)
        with QSignalBlocker(self.who), QSignalBlocker(self.attack):
            self.who.clear()
            self.who.addItems([name_of_group([fight.profiles[who].name for who in those]) for those in self._kinds])
            kept = (at for at, those in enumerate(self._kinds) if set(those) & set(had))
            self.who.setCurrentIndex(next(kept, self._toughest(question)))
            attacks = question.usable_attacks[self.those[0]] if self.those else {}
            self.attack.clear()
            for place, attack in attacks.items():
                self.attack.addItem(f"{attack.name} {self._formula(fight, place, tried)}", place)
            if attacks:
                self.attack.setCurrentIndex(max(0, self.attack.findData(self.attacks.get(self.those[0], 0))))
        self.attack.setVisible(bool(attacks))
        self.stats.fill(tunable_stats_of(question, self.those) if self.those else [], tried)
        self._ask_guesses(question)

    def _formula(self, fight: Fight, place: int, tried: dict[TunableStat, int]) -> str:
        """Return the dice of the chosen combatant's attack, with any added damage that is being tried."""
        who = self.those[0]
        edited = {edit.who: edit.profile for edit in tuning_command(fight, tried).edits}
        attack: Attack = edited.get(who, fight.profiles[who]).attacks[place]
        return attack.formula

    def _toughest(self, question: ForecastRequest) -> int:
        rulesets = question.rulesets()

        def toughness(at: int) -> tuple[bool, int]:
            profile = question.fight.profiles[self._kinds[at][0]]
            return profile.side.is_enemy, getattr(profile.stats, rulesets[profile.ruleset].health_stat)

        return max(range(len(self._kinds)), key=toughness, default=-1)

    def _arm(self, at: int) -> None:
        self.attacks |= dict.fromkeys(self.those, self.attack.itemData(at))
        self.changed.emit()

    def _ask_guesses(self, question: ForecastRequest) -> None:
        rulesets, ids = (
            self._campaign.rulesets,
            dict.fromkeys(profile.ruleset for profile in question.fight.profiles.values()),
        )
        guessed = {
            id_: getattr(ruleset.house, ruleset.forecast.guessed_odds_field)
            for id_ in ids
            if (ruleset := rulesets[id_]).forecast.guessed_odds_field
        }
        if guessed.keys() != self.guesses.keys():
            empty(self._guesses)
            self.guesses = {
                id_: LiveForm(Form(type(value), {}), partial(self._guess, id_)) for id_, value in guessed.items()
            }
            for id_, form in self.guesses.items():
                ruleset = rulesets[id_]
                ask = form_field_of(ruleset.house_model.model_fields[ruleset.forecast.guessed_odds_field])
                self._guesses.addWidget(
                    shrinkable(label(f"Your saved guess. {ask.help if ask else ''}, in %:", "muted", font(13)))
                )
                self._guesses.addWidget(form)
        for id_, form in self.guesses.items():
            form.show_values(guessed[id_].model_dump(mode="json"))

    def _guess(self, id_: str, answer: Value) -> None:
        house, ruleset = self._campaign.rules.house, self._campaign.rulesets[id_]
        its = ruleset.house.model_dump(mode="json") | {
            ruleset.forecast.guessed_odds_field: answer.model_dump(mode="json")
        }
        self._attempt(partial(self._campaign.rulebook.revise, "your guess for forecasts", house=house | {id_: its}))
