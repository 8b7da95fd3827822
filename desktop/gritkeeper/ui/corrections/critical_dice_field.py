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


class _Inputs(Value):
    dice: Annotated[FormulaText | None, FormField("A critical hit adds", _HELP, "nothing", width=3, is_damage=True)] = (
        None
    )


class CriticalDice:
    """The dice of one target. They are the logged ones until the GM types others in a `CriticalDiceField`."""

    def __init__(self, logged_hit: Hit, logged_inputs: Inputs) -> None:
        stored = logged_inputs.get(_INPUT)
        self.parts = tuple(map(DamagePart.model_validate, stored)) if isinstance(stored, list) else ()
        self._old_type = logged_hit[0].type_and_tags if len(logged_hit) == 1 else None
        self._had_dice = bool(self.parts)

    def count_for(self, model: type[Value]) -> bool:
        """They count for a roll to hit or a hit that had such dice, in a game that rolls them twice."""
        return getattr(model, "doubles_dice", False) and (self._had_dice or "roll" in model.model_fields)

    def applied_to(self, inputs: Inputs, hit: Hit, model: type[Value]) -> Inputs:
        """Return the inputs with these dice. Dice with no type, or with the hit's old one, take the hit's type."""
        if not self.count_for(model):
            return inputs
        others = {key: value for key, value in inputs.items() if key != _INPUT}
        if not self.parts:
            return others
        parts = (
            copy_with(hit[0], amount=part.amount)
            if part.type_and_tags in ((), self._old_type) and len(hit) == 1
            else part
            for part in self.parts
        )
        return others | {_INPUT: [part.model_dump(mode="json") for part in parts]}


class CriticalDiceField(Form[_Inputs]):
    def __init__(self, scene: Scene, dice: CriticalDice) -> None:
        super().__init__(_Inputs, {"dice": hit_as_formula(dice.parts) if dice.parts else None}, Vocabulary(scene))
        self._dice = dice
        self._roll_once = cache(lambda text: roll(parse_formula(text)).hit)  # so the preview's dice are those saved
        self.changed.connect(self._update_dice)

    def _update_dice(self) -> None:
        values = self.valid_values()
        self._dice.parts = self._roll_once(values.dice) if values and values.dice else ()
