"""The steps that give health or temporary health. Their amounts are written as in the window."""

from pydantic import ConfigDict

from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.notation import TEMP_WORD, HealingText, parse_healing
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Value
from gritkeeper.scenario.cast import Cast, InvalidField, with_own_inputs
from gritkeeper.scenario.steps.base import RunStep, SingleTargetStep, run_command


def healing_command(action: str, targets: tuple[int, ...], rolled: Roll, inputs: Inputs) -> RunAction:
    inputs = inputs | {"amount": min(hit_total(rolled.hit), MAX_NUMBER)}
    return RunAction(action=action, targets=targets, inputs=inputs, percent=rolled.percent, rolled=rolled.faces)


class _AmountAsText(Value):
    amount: HealingText


class HealingStep(SingleTargetStep):
    model_config = ConfigDict(extra="allow")  # the target's ruleset checks the other fields

    def prepare(self, cast: Cast) -> RunStep:
        member = cast[self.target]
        inputs = with_own_inputs(member.ruleset, self.model_extra or {})
        command = RunAction(action=self.do, targets=(member.who,), inputs=inputs)
        if isinstance(text := inputs.get("amount"), str):
            formula = parse_healing(_AmountAsText(amount=text).amount)
            if wrong := {part.type for part in formula} - {None, TEMP_WORD if self.do == "temp" else None}:
                raise InvalidField(f"amount takes no type: leave out “{min(map(str, wrong))}”")
            command = healing_command(self.do, command.targets, roll(formula), inputs)
        member.ruleset.actions[self.do].model.model_validate(command.inputs)
        return run_command(command)
