"""Commands that only write in the log: a roll that hurts nobody, and a note."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import Label, Signed, not_empty, one_line

MAX_LOG_NOTE_LENGTH = 1000


class RollDice(Command, stored_as="Roll"):
    """Record a plain roll, or a combatant's check."""

    allowed_after_end: ClassVar[bool] = True
    formula: Label  # the dice, or the name of the check: "1d20+3" or "DEX save"
    total: Signed
    faces: str = ""
    who: int | None = None  # the combatant that makes the check
    verdict: Label = ""  # what the game's rules make of the result, such as "Success"
    shown: bool = False  # whether the players see it

    def apply(self, tx: FightTransaction) -> str:
        text = join_nonempty(", ", f"{self.formula}: {self.total}", self.verdict)
        tx.log(self.who, text if self.who else f"Roll {text}", event="roll", rolled=self.faces, is_public=self.shown)
        return f"roll {self.formula}"


class WriteLogNote(Command, stored_as="LogNote"):
    allowed_after_end: ClassVar[bool] = True
    text: Annotated[str, Field(max_length=MAX_LOG_NOTE_LENGTH), AfterValidator(one_line), AfterValidator(not_empty)]
    shown: bool = False  # whether the players see it

    def apply(self, tx: FightTransaction) -> str:
        tx.log(None, f"Note · {self.text}", event="note", is_public=self.shown)
        return "the note"
