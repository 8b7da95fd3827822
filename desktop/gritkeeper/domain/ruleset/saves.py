"""A save for half damage or none, for the games that have one: its inputs, its prompt and its step."""

from typing import Annotated, Literal

from gritkeeper.domain.damage.hit import Hit, halved_hit, hit_total
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.prompts import IncomingHit, PromptField
from gritkeeper.domain.values import FormField, NonNegative, Signed, Value

Success = Literal["half", "none"]  # the damage that gets past a successful save
SUCCESS_FORM_FIELD = FormField("If saved", choices=("Half", "No damage"))
_SUCCESS_CHOICES = {"Half": "half", "No damage": "none"}


class Save(Value):
    total: Annotated[Signed, FormField("Save total", placeholder="no save")]
    dc: Annotated[NonNegative, FormField("DC")]
    success: Annotated[Success, SUCCESS_FORM_FIELD] = "half"

    @property
    def succeeds(self) -> bool:
        return self.total >= self.dc


def save_fields(incoming: IncomingHit, dc: int | None, success: str | None, roll: RollSpec) -> tuple[PromptField, ...]:
    """Return the fields that fill an action's `save`. `dc` and `success` are the attack's, if there is one."""
    chosen = incoming.inputs.get("save")
    success = success or (str(chosen.get("success", "half")) if isinstance(chosen, dict) else "half")
    is_plain = not (roll.explodes or roll.success_on or roll.wild)
    label = f"Total ({roll.short_notation}{'+0' if is_plain and not roll.bonus else ''})"
    return (
        PromptField(("save", "dc"), "DC", initial=dc, minimum=0, shared=True),
        PromptField(("save", "success"), "If saved", "choice", success, choices=_SUCCESS_CHOICES, shared=True),
        PromptField(("save", "total"), label, roll=roll, rolled_by="target", pass_or_fail=True),
    )


def apply_save(hit: Hit, save: Save, name: str) -> tuple[Hit, ReceiptStep]:
    """Return what is left of the hit, and a step under this name. A hit that is negated has no parts."""
    if not save.succeeds:
        left, result = hit, "fails"
    elif save.success == "half":
        left, result = halved_hit(hit), "saves for half"
    else:
        left, result = (), "saves: negated"
    text, points = f"{save.total} against DC {save.dc} {result}", hit_total(hit) - hit_total(left)
    return left, ReceiptStep(name, text, f"{save.total} {result}", points, "guard")
