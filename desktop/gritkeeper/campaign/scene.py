"""Combatants that commands can be played on: an encounter, or the party between fights."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.events import Event
from gritkeeper.campaign.history import How
from gritkeeper.campaign.log.erosion import WearHistory
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal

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
        self.changed = Event[[Update]]()

    @property
    def rules(self) -> Rules:
        return self.campaign.rules

    @property
    def rulesets(self) -> RulesetRegistry:
        return self.campaign.rulesets

    def rulesets_in_play(self) -> list[AnyRuleset]:
        """With nobody here, the campaign's own."""
        present = {profile.ruleset for profile in self.fight.profiles.values()} or {self.rules.ruleset}
        return [self.rulesets[id_] for id_ in self.rulesets if id_ in present]

    def known_types(self, *more: AnyRuleset) -> list[str]:
        own = (type_ for game in (*self.rulesets_in_play(), *more) for type_ in game.damage_types)
        return list(dict.fromkeys((*self.rules.damage_types, *own)))

    def ruleset_of(self, who: int) -> AnyRuleset:
        return self.rulesets[self.fight.profiles[who].ruleset]

    def is_down(self, who: int) -> bool:
        return status.is_down(self.rulesets, self.fight, who)

    def is_standing(self, who: int) -> bool:
        return status.is_standing(self.rulesets, self.fight, who)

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
        tx = FightTransaction(self.fight, self.rulesets, place=self.place)
        return tx, command.apply(tx)

    @abstractmethod
    def execute(self, command: Command) -> Update: ...

    def _announce(self, update: Update) -> Update:
        self.changed.emit(update)
        return update
