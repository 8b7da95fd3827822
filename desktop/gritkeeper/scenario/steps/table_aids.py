"""Steps that change no combatant: clocks, plain rolls, checks and notes."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictStr

from gritkeeper.campaign import clocks
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import roll_from_spec, roll_number
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.damage.notation import FormulaText
from gritkeeper.domain.fight.clocks import MAX_SEGMENTS, Clock
from gritkeeper.domain.values import (
    MAX_NAME_LENGTH,
    MAX_NUMBER,
    Flag,
    Label,
    Name,
    NonNegative,
    Refusal,
    Signed,
)
from gritkeeper.scenario.cast import Cast
from gritkeeper.scenario.steps.base import RunStep, SingleTargetStep, StepModel, require_present, run_command


class _ClockStep(StepModel):
    name: Name

    def find(self, encounter: Encounter) -> Clock | None:
        return next((each for each in clocks.current_clocks(encounter) if each.name.lower() == self.name.lower()), None)

    def clock_id(self, encounter: Encounter) -> int:
        if clock := self.find(encounter):
            return clock.id
        raise Refusal(f"There is no clock named {self.name}.")


class SetClockStep(_ClockStep):
    size: Annotated[int, Field(strict=True, ge=1, le=MAX_SEGMENTS)] | None = None
    filled: NonNegative | None = None
    each_round: Flag | None = None
    secret: Flag | None = None
    of_campaign: Flag = False

    def prepare(self, cast: Cast) -> RunStep:
        fields = self.model_dump(include={"size", "filled", "each_round", "secret"}, exclude_none=True)

        def run(encounter: Encounter) -> Update:
            if old := self.find(encounter):
                return encounter.execute(clocks.edit_clock(encounter, old.id, **fields))
            if self.size is None:
                raise Refusal(f"{self.name} is a new clock, and needs a size.")
            return encounter.execute(clocks.add_clock(encounter, self.name, of_campaign=self.of_campaign, **fields))

        return run


def _not_zero(number: int) -> int:
    if not number:
        raise ValueError("cannot be 0")
    return number


class AdvanceClockStep(_ClockStep):
    amount: Annotated[Signed, AfterValidator(_not_zero)] = 1

    def prepare(self, cast: Cast) -> RunStep:
        return lambda encounter: encounter.execute(clocks.move_clock(encounter, self.clock_id(encounter), self.amount))


class RemoveClockStep(_ClockStep):
    def prepare(self, cast: Cast) -> RunStep:
        return lambda encounter: encounter.execute(clocks.remove_clock(encounter, self.clock_id(encounter)))


class RollStep(StepModel):
    dice: Annotated[FormulaText, Field(max_length=MAX_NAME_LENGTH)]
    total: Signed | None = None
    shown: Flag = False

    def prepare(self, cast: Cast) -> RunStep:
        total, faces = roll_number(self.dice) if self.total is None else (self.total, "")
        return run_command(RollDice(formula=self.dice, total=total, faces=faces, shown=self.shown))


class CheckStep(SingleTargetStep):
    name: Name
    skill: Label = ""
    total: Signed | None = None
    difficulty: Signed | None = None
    verdict: Label = ""
    shown: Flag = False

    def prepare(self, cast: Cast) -> RunStep:
        return lambda encounter: encounter.execute(self._command(encounter, cast[self.target].who))

    def _command(self, encounter: Encounter, who: int) -> RollDice:
        require_present(encounter, who)
        checks = encounter.ruleset_of(who).checks
        options = checks.options(encounter.fight.target(who), self.skill)
        check = next((each for each in options if each.name.lower() == self.name.lower()), None)
        if check is None:
            names = ", ".join(each.name for each in options)
            raise Refusal(f"{self.target} has no check named {self.name}. It has: {names}.")
        if self.total is not None:
            total, faces = self.total, ""
        elif check.roll:
            total, faces = roll_from_spec(check.roll)
        else:
            raise Refusal(f"The game publishes no dice for {check.name}, so give its total.")
        verdict = self.verdict or ("" if self.difficulty is None else checks.verdict(total, self.difficulty))
        total = max(-MAX_NUMBER, min(MAX_NUMBER, total))
        name = check.name[:MAX_NAME_LENGTH]
        return RollDice(formula=name, total=total, faces=faces, who=who, verdict=verdict, shown=self.shown)


class NoteStep(StepModel):
    text: StrictStr
    shown: Flag = False

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(WriteLogNote(text=self.text, shown=self.shown))
