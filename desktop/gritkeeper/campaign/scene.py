"""Combatants that commands can be played on: an encounter, or the party between fights."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.history import How
from gritkeeper.campaign.log.erosion import WearHistory
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.campaign_rules import Game, Games, Rules
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import RULESETS

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign

OVER = "This fight is over. Undo reopens it, and the party rests on the Party screen."


@dataclass(frozen=True)
class Update:
    how: How | Literal["opened", "revised"]
    label: str = ""
    entry: int = 0
    lines: Sequence[LogLine] = ()
    touched: frozenset[int] = frozenset()  # combatants whose records changed
    is_correction: bool = False  # earlier entries have changed
    note: str = ""  # tells the GM whom an undo or a redo left as they are


class Scene(ABC):
    place = "the fight"
    id: int  # of the encounter; the party's is 0
    fight: Fight
    wear: WearHistory
    done: int  # the number of the last step of its history that stands

    def __init__(self, campaign: "Campaign") -> None:
        self.campaign = campaign
        self.listeners: list[Callable[[Update], None]] = []

    @property
    def rules(self) -> Rules:
        return self.campaign.rules

    @property
    def games(self) -> Games:
        return self.campaign.games

    def games_in_play(self) -> list[Game]:
        """With nobody here, the campaign's own."""
        present = {profile.ruleset for profile in self.fight.profiles.values()} or {self.rules.ruleset}
        return [self.games[id_] for id_ in RULESETS if id_ in present]

    def known_types(self, *more: Game) -> list[str]:
        own = (type_ for game in (*self.games_in_play(), *more) for type_ in game.own_types)
        return list(dict.fromkeys((*self.rules.damage_types, *own)))

    def game(self, who: int) -> Game:
        return self.games[self.fight.profiles[who].ruleset]

    def is_down(self, who: int) -> bool:
        return self.games.is_down(self.fight, who)

    def is_standing(self, who: int) -> bool:
        return self.games.is_standing(self.fight, who)

    def last_lines(self) -> Sequence[LogLine]:
        """Return the log's lines for the last step that stands, if there is a log."""
        return ()

    def preview(self, command: Command) -> FightTransaction:
        """What `execute` would do."""
        return self._play(command)[0]

    def _play(self, command: Command) -> tuple[FightTransaction, str]:
        """With the name of the step."""
        if self.fight.turn.ended and not command.after_the_end:
            raise Refusal(OVER)
        tx = FightTransaction(self.fight, self.games, place=self.place)
        return tx, command.apply(tx)

    @abstractmethod
    def execute(self, command: Command) -> Update: ...

    def _announce(self, update: Update) -> Update:
        for listener in self.listeners:
            listener(update)
        return update
