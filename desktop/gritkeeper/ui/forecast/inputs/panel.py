"""The Forecast screen's left panel: the dials of a combatant or a side, those of the rules, and the tactics."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.forecast.attack_choice import AttackChoice
from gritkeeper.forecast.dials.dial import DialValues
from gritkeeper.forecast.dials.groups import dial_groups, dials_of, toughest_group
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.forecast.controls import GroupChoice, narrow_choice
from gritkeeper.ui.forecast.inputs.dial_grid import DialGrid
from gritkeeper.ui.forecast.inputs.guesses_panel import GuessesPanel
from gritkeeper.ui.forecast.inputs.tactics_panel import TacticsPanel
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import container, hbox, vbox

_USUAL_TACTIC = -1  # takes the place of an attack's index


class InputsPanel(QWidget):
    changed = Signal()  # another attack or tactic was chosen
    group_changed = Signal()  # it needs to be filled again
    edited = Signal(object)  # the DialValues that the GM has changed

    def __init__(self, campaign: Campaign, attempt: Callable[[Callable[[], object]], bool]) -> None:
        super().__init__()
        self.chosen_attacks: dict[int, int] = {}  # by combatant, the attack's index in its profile
        self.who, self.game = GroupChoice("Whose stats"), GroupChoice("Whose rules")
        self.attack = narrow_choice("The attack that it uses")
        self.stats, self.rules = DialGrid("More: dice, attacks a turn…"), DialGrid("More numbers")
        self.edit_button = button("Edit combatant…", look="link", tip="Saving there changes the encounter itself")
        self.rules_button = button("", look="link", tip="Try any change. Nothing is saved until you press Apply")
        self.tactics, self._guesses = TacticsPanel(), GuessesPanel(campaign, attempt)
        stats = vbox(hbox(caption("Try stats"), None, self.edit_button), self.who, self.attack, self.stats, gap=6)
        rules = vbox(hbox(caption("Try rules"), None, self.rules_button), self.game, self.rules, gap=6)
        self._rules_section = container(rules)
        self.setLayout(vbox(stats, self._rules_section, self.tactics, self._guesses, gap=10))
        self.attack.currentIndexChanged.connect(self._choose_attack)
        self.tactics.changed.connect(self.changed)
        for choice, grid in ((self.who, self.stats), (self.game, self.rules)):
            choice.currentIndexChanged.connect(self.group_changed)
            grid.edited.connect(self.edited)

    @property
    def members(self) -> tuple[int, ...]:
        """The combatants whose stats are shown, if they share a statblock."""
        return group.members if (group := self.who.group) and group.kind == "statblock" else ()

    @property
    def game_id(self) -> str:
        return self.game.group.game_id if self.game.group else ""

    def reset(self) -> None:
        self.chosen_attacks = {}
        self.who.forget()
        self.game.forget()

    def flush_dials(self) -> None:
        self.stats.flush()
        self.rules.flush()

    def flush(self) -> None:
        self.flush_dials()
        self._guesses.flush()

    def fill(self, request: ForecastRequest, tried: DialValues, tried_request: ForecastRequest) -> None:
        groups = dial_groups(request)
        games = [group for group in groups if group.kind == "rules"]
        self.who.fill([group for group in groups if group.kind != "rules"], toughest_group(request, groups))
        self.game.fill(games)
        self.game.setVisible(len(games) > 1)
        self._rules_section.setVisible(bool(games))
        for choice, grid in ((self.who, self.stats), (self.game, self.rules)):
            grid.fill(dials_of(request, choice.group) if choice.group else [], tried)
        is_defined = self.game_id in request.rules.games
        self.rules_button.setText("Its definition…" if is_defined else "All house rules…")
        self.rules_button.setVisible(is_defined or bool(games and request.rulesets()[self.game_id].house.__dict__))
        with QSignalBlocker(self.attack):
            self.attack.clear()
            if self.members:
                self._list_attacks(tried_request if self.members[0] in tried_request.fight.profiles else request)
        self.attack.setVisible(self.attack.count() > 0)
        self.tactics.fill(tried_request)
        self._guesses.fill([game.game_id for game in games])

    def _list_attacks(self, request: ForecastRequest) -> None:
        who = self.members[0]
        profile = request.fight.profiles[who]
        usual = AttackChoice(request.rulesets()[profile.ruleset], request.fight.target(who), None, request.tactics)
        if usual.varies and len(usual.options) > 1:
            which = "best" if request.tactics.best_ability else "strongest"
            self.attack.addItem(f"Its {which} attack at the time", _USUAL_TACTIC)
        for index, attack in usual.options.items():
            self.attack.addItem(f"{attack.name} {attack.formula}", index)
        self.attack.setCurrentIndex(max(0, self.attack.findData(self.chosen_attacks.get(who, _USUAL_TACTIC))))

    def _choose_attack(self, row: int) -> None:
        self.chosen_attacks |= dict.fromkeys(self.members, self.attack.itemData(row))
        self.changed.emit()
