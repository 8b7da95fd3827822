"""The hit editor's field for the second roll of a hit's dice, which counts only if the hit is a critical one."""

from functools import cache
from typing import Annotated

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import DamagePart, Hit
from gritkeeper.domain.damage.notation import FormulaText, hit_as_formula, parse_formula
from gritkeeper.domain.values import FormField, Inputs, Value, copy_with
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary

_INPUT = "critical_dice"
_HELP = "The damage dice, rolled a second time. Leave it empty if the damage above already has them"


class _CriticalDice(Value):
    dice: Annotated[FormulaText | None, FormField("A critical hit adds", _HELP, "nothing", width=3, is_damage=True)] = (
        None
    )


class CriticalDiceField(Form[_CriticalDice]):
    def __init__(self, scene: Scene, logged_hit: Hit, logged_inputs: Inputs) -> None:
        stored = logged_inputs.get(_INPUT)
        logged = tuple(map(DamagePart.model_validate, stored)) if isinstance(stored, list) else ()
        super().__init__(_CriticalDice, {"dice": hit_as_formula(logged) if logged else None}, Vocabulary(scene))
        self._old_type = logged_hit[0].type_and_tags if len(logged_hit) == 1 else None
        self._had_dice, self._is_used = bool(logged), False
        self._roll_once = cache(lambda text: roll(parse_formula(text)).hit)  # so the preview's dice are those saved

    def show_for(self, model: type[Value]) -> None:
        """Show it for a roll to hit or a hit that had such dice, in a game that rolls them twice."""
        self._is_used = getattr(model, "doubles_dice", False) and (self._had_dice or "roll" in model.model_fields)
        self.setVisible(self._is_used)

    def applied_to(self, inputs: Inputs, hit: Hit) -> Inputs:
        """Return the inputs with these dice. Dice with no type, or with the hit's old one, take the hit's type."""
        if not self._is_used:
            return inputs
        others, values = {key: value for key, value in inputs.items() if key != _INPUT}, self.valid_values()
        if not (values and values.dice):
            return others
        parts = (
            copy_with(hit[0], amount=part.amount)
            if part.type_and_tags in ((), self._old_type) and len(hit) == 1
            else part
            for part in self._roll_once(values.dice)
        )
        return others | {_INPUT: [part.model_dump(mode="json") for part in parts]}
