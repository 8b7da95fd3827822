"""The base class of the commands."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from gritkeeper.domain.fight.records import RecordChange
from gritkeeper.domain.fight.state import EncounterInfo, Fight
from gritkeeper.domain.fight.transaction import FightTransaction, TickRoll
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Value, omitted_while


class Command(Value):
    """One change to a fight, which is one log entry and one undo step.

    It holds its dice rolls and new ids, so a replay gives the same result. `stored_as` is its name in campaign files.
    """

    stored_name: ClassVar[str]
    allowed_after_end: ClassVar[bool] = False  # it may be applied to a finished fight
    overwrites_values: ClassVar[bool] = False  # it ignores the old values, and so may cancel an earlier correction

    def __init_subclass__(cls, stored_as: str = "") -> None:
        super().__init_subclass__()
        cls.stored_name = stored_as

    @abstractmethod
    def apply(self, tx: FightTransaction) -> str:
        """Change `tx.fight`, log the change, and return the undo label. Raise Refusal if the rules forbid it."""

    def rebased(self, old_changes: Sequence[RecordChange], fight: Fight) -> Self:
        """Return the command to replay on a fight that a correction has changed. `old_changes` is what it first did."""
        return self


class PassesTurn(Command):
    """A command that may start a turn or a round, and so may need the dice of conditions that tick."""

    tick_rolls: tuple[TickRoll, ...] = omitted_while(())  # a scene rolls those that are missing, and stores them here

    def apply(self, tx: FightTransaction) -> str:
        tx.given_rolls += self.tick_rolls
        return self.pass_turn(tx)

    @abstractmethod
    def pass_turn(self, tx: FightTransaction) -> str:
        """Do what `apply` does for other commands."""


def build_fight(info: EncounterInfo, commands: Iterable[Command], rulesets: RulesetRegistry) -> Fight:
    """Return a new fight with the commands applied. They are not logged, and cannot be undone."""
    tx = FightTransaction(Fight(info), rulesets)
    for command in commands:
        command.apply(tx)
    return tx.fight
