from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from gritkeeper.domain.fight.records import Change
from gritkeeper.domain.fight.state import EncounterInfo, Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Value


class Command(Value):
    """One undo step. Campaign files hold its fields under the name that its class gives as `stored_as`."""

    stored_name: ClassVar[str]
    after_the_end: ClassVar[bool] = False  # it may be done to a finished fight
    by_hand: ClassVar[bool] = False  # it sets numbers whatever they were, and so may cancel a correction

    def __init_subclass__(cls, stored_as: str = "") -> None:
        super().__init_subclass__()
        cls.stored_name = stored_as

    @abstractmethod
    def apply(self, tx: FightTransaction) -> str:
        """Changes `play.fight`, and returns the name of the undo step. May raise Refusal."""

    def rebased(self, changed: Sequence[Change], fight: Fight) -> Self:
        """As it would have been given on this fight, which a correction has changed. `changed` is what it did then."""
        return self


def set_up(heading: EncounterInfo, commands: Iterable[Command], rulesets: RulesetRegistry) -> Fight:
    """A fight as its history starts: these commands are not logged, and cannot be undone."""
    tx = FightTransaction(Fight(heading), rulesets)
    for command in commands:
        command.apply(tx)
    return tx.fight
