"""The campaign's own words, which fields suggest, and what is asked when a typed damage type is not among them."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.rules import Game, likely_type
from gritkeeper.domain.values import Ask, Refusal
from gritkeeper.rulesets import RULESETS
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import across, button, label, literal, tell


class Vocabulary(NamedTuple):
    types: Callable[[], Sequence[str]]
    add_type: Callable[[str], None]
    conditions: Sequence[str]


def vocabulary_of(campaign: Campaign, *games: Game) -> Vocabulary:
    names = dict.fromkeys(kind.name for game in games for kind in game.catalogue)
    return Vocabulary(
        lambda: campaign.known_types(*games),
        lambda word: campaign.rulebook.add_types(f"the type {word}", [word]),
        list(names),
    )


def ruleset_field(label: str, width: int) -> Any:
    """For a model that is made when it is needed: the names of the rulesets load them all."""
    literal: Any = Literal
    names = tuple(ruleset.name for ruleset in RULESETS.values())
    return Annotated[literal[tuple(RULESETS)], Ask(label, choices=names, width=width)]


class TypeQuery(QWidget):
    """A typo must not slip past a resistance."""

    settled = Signal(str, str)  # the word as it was typed, and as it should be

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._word, self.likely = "", ""
        self.message = label("", "guard", font(13))
        self.take = button("", lambda: self.settled.emit(self._word, self.likely))
        self.add = button("", self._add)
        for each in (self.take, self.add):
            each.setAutoDefault(True)
        self.setLayout(across(self.message, self.take, self.add, None))

    def ask(self, word: str) -> None:
        self._word, self.likely = word, likely_type(word, self._vocabulary.types()) or ""
        guess = f" Did you mean {self.likely}?" * bool(self.likely)
        self.message.setText(f"“{word}” is no damage type here.{guess}")
        self.take.setText(literal(f"Use {self.likely}", 120))
        self.take.setVisible(bool(self.likely))
        self.add.setText(literal(f"Add “{word}”", 150))
        self.setFocusProxy(self.take if self.likely else self.add)

    def _add(self) -> None:
        try:
            self._vocabulary.add_type(self._word)
        except (Refusal, StorageError) as error:
            tell(self, str(error))
        else:
            self.settled.emit(self._word, self._word)
