"""Answers what the window would ask before an attack lands, from a step's fields and with dice for the rest."""

from copy import deepcopy
from typing import Any

from pydantic import ValidationError

from gritkeeper.dice.rolling import Roll, dice_only, roll, roll_from_spec
from gritkeeper.domain.commands.damage import DamageTarget
from gritkeeper.domain.damage.hit import halved_hit
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Inputs, Refusal


class PromptAnswers:
    """Makes the targets of one attack. A roll that they share is made once."""

    def __init__(self, tx: FightTransaction, incoming: IncomingHit, rolled: Roll) -> None:
        self._tx, self._incoming, self._explosions = tx, incoming, rolled.explosions
        self._extra_dice = roll(dice_only(rolled.formula)).hit
        self._shared_rolls: dict[tuple[str, ...], tuple[int, str]] = {}

    def target(self, who: int, given: Inputs, half: bool) -> DamageTarget:
        inputs, attack = deepcopy(given), self._incoming.attack
        assert attack is not None
        plan = self._plan(who, inputs, half)
        if default := next((answer for answer in plan.answers.values() if answer.is_default), None):
            inputs = deepcopy(default.inputs) | inputs
            plan = self._plan(who, inputs, half)
        inputs = deepcopy(plan.inputs) | inputs
        if plan.explosions_input and self._explosions:
            inputs.setdefault(plan.explosions_input, self._explosions)
        if plan.extra_dice_input and self._extra_dice:
            inputs.setdefault(plan.extra_dice_input, [part.model_dump(mode="json") for part in self._extra_dice])
        faces = [self._fill(inputs, field) for field in plan.fields if not field.is_inactive]
        model = self._tx.ruleset_of(who).actions[plan.action].model
        inputs = {key: value for key, value in inputs.items() if key in model.model_fields}
        try:
            model.model_validate({**inputs, "hit": ()})
        except ValidationError as error:
            raise Refusal(f"For {attack.name} on {self._tx.name_of(who)}, {validation_messages(error)[0]}.") from None
        return DamageTarget(
            who=who,
            half=half,
            action=plan.action,
            inputs=inputs,
            inflicts=attack.condition if plan.applies_condition else "",
            rolled="; ".join(filter(None, faces)),
        )

    def _plan(self, who: int, inputs: Inputs, half: bool) -> Plan:
        hit = self._incoming.hit
        incoming = self._incoming._replace(hit=halved_hit(hit) if hit and half else hit, inputs=inputs)
        return self._tx.ruleset_of(who).plan(self._tx.fight.target(who), incoming)

    def _fill(self, inputs: Inputs, field: PromptField) -> str:
        """Give the field a roll or its initial value, if the step left it out. Return the faces of any dice."""
        *parents, name = field.path
        holder: Any = inputs
        for parent in parents:
            holder[parent] = holder.get(parent) or {}
            holder = holder[parent]
        if name in holder:
            return ""
        if field.initial is not None:
            if not field.omit_if_unchanged:
                holder[name] = field.initial
        elif field.roll:
            result = roll_from_spec(field.roll)
            holder[name], faces = self._shared_rolls.setdefault(field.path, result) if field.shared else result
            return str(faces)
        return ""
