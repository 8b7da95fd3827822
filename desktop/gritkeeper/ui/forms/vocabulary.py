"""The campaign's own words, which fields suggest, and what is asked when a typed word is not among them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.names import base_name
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import closest_type
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import FormField, Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets.basic import button, hbox, label, literal, tell
from gritkeeper.ui.widgets.theme import font


class Vocabulary:
    def __init__(self, scene: Scene, *rulesets: AnyRuleset) -> None:
        self._scene, self._rulesets = scene, rulesets
        self.conditions = list(dict.fromkeys(kind.name for game in rulesets for kind in game.catalogue))

    def types(self) -> list[str]:
        return self._scene.damage_types(*self._rulesets)

    def add_type(self, word: str) -> None:
        self._scene.campaign.rulebook.add_damage_types(f"the type {word}", [word])

    def likely_condition(self, text: str) -> str | None:
        """One that this is nearly. Any other name is a plain reminder, and is not queried."""
        if any(game.catalogue.parse(text)[0] in game.catalogue for game in self._rulesets):
            return None
        name = base_name(text)
        return next(
            (near + text[len(name) :] for near in get_close_matches(name.title(), self.conditions, 1, 0.8)), None
        )

    def condition_fault(self, text: str) -> str:
        for kind, amount, tag in (game.catalogue.parse(text) for game in self._rulesets):
            if lacking := kind.missing_input(amount, tag):
                return f"{kind.name} needs its {lacking}, as in {kind.name} {'3' if lacking == 'amount' else 'fire'}."
        return ""


def ruleset_field(rulesets: RulesetRegistry, label: str, width: int) -> Any:
    """For a model that is made when it is needed: the names of the rulesets load them all."""
    literal: Any = Literal
    names = tuple(ruleset.full_name for ruleset in rulesets.values())
    return Annotated[literal[tuple(rulesets)], FormField(label, choices=names, width=width)]


def choice_field(label: str, choices: Iterable[str]) -> Any:
    literal: Any = Literal
    return Annotated[literal[tuple(choices)], FormField(label, width=6)]


class WordQuery(QWidget):
    """A typo must not slip past a resistance."""

    settled = Signal(str, str)  # the word as it was typed, and as it should be

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._word, self.likely, self._is_type = "", "", True
        self.message = label("", "guard", font(13), wrap=True)
        self.take = button("", lambda: self.settled.emit(self._word, self.likely))
        self.add = button("", self._add)
        for each in (self.take, self.add):
            each.setAutoDefault(True)
        self.setLayout(row := hbox(self.message, self.take, self.add))
        row.setStretchFactor(self.message, 1)

    def ask(self, word: str) -> None:
        self._is_type = True
        self._show(word, closest_type(word, self._vocabulary.types()) or "", "is not a known damage type", "Add")

    def ask_condition(self, name: str, likely: str) -> None:
        self._is_type = False
        self._show(name, likely, "is not in the catalogue", "Keep")

    def _show(self, word: str, likely: str, fault: str, keep: str) -> None:
        self._word, self.likely = word, likely
        self.message.setText(f"“{word}” {fault}." + f" Did you mean {likely}?" * bool(likely))
        self.take.setText(literal(f"Use {self.likely}", 120))
        self.take.setVisible(bool(self.likely))
        self.add.setText(literal(f"{keep} “{word}”", 150))
        self.setFocusProxy(self.take if self.likely else self.add)

    def _add(self) -> None:
        try:
            if self._is_type:
                self._vocabulary.add_type(self._word)
        except (Refusal, StorageError) as error:
            tell(self, str(error))
        else:
            self.settled.emit(self._word, self._word)
