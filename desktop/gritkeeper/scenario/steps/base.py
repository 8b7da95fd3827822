"""What all steps share."""

from abc import abstractmethod
from collections.abc import Callable

from pydantic import StrictStr

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.values import Inputs, Refusal, Value
from gritkeeper.scenario.cast import Cast, CombatantName

RunStep = Callable[[Encounter], Update]


class StepModel(Value):
    """A step as it is written in the file. Validate it with the cast as pydantic's context."""

    do: str
    note: StrictStr = ""
    expect: Inputs = {}

    @abstractmethod
    def prepare(self, cast: Cast) -> RunStep:
        """Check the step against its targets' rulesets. Return the function that plays it."""


class SingleTargetStep(StepModel):
    target: CombatantName


def run_command(command: Command) -> RunStep:
    return lambda encounter: encounter.execute(command)


def named_or_active(encounter: Encounter, cast: Cast, name: str | None) -> int | None:
    return cast[name].who if name else encounter.fight.active


def require_present(encounter: Encounter, *ids: int) -> None:
    if not all(who in encounter.fight.profiles for who in ids):
        raise Refusal("That combatant is no longer in the fight.")
