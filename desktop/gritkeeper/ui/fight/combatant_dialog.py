"""Adding or editing a combatant, through its ruleset's own model."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field, ValidationError, create_model
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.roster import Add, Edit, Newcomer
from gritkeeper.domain.fight import MOST_COMBATANTS
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.values import LARGEST, Ask, Signed, Value
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import label


class _Arrival(Value):
    count: Annotated[int, Field(strict=True, ge=1, le=MOST_COMBATANTS), Ask("How many")] = 1
    initiative: Annotated[Signed | None, Ask("Initiative", "Left empty, it is rolled as the others' were", "auto")] = (
        None
    )


def rolled_initiative(formula: str, profile: Profile) -> int:
    return min(LARGEST, roll_total(formula) + profile.initiative_bonus)


def _newcomers(campaign: Campaign, profile: Profile, arrival: _Arrival) -> tuple[Newcomer, ...]:
    fight = campaign.fight
    by_numbers = fight.begun and any(seat.initiative is not None for seat in fight.seats.values())
    rolls = arrival.initiative is None and by_numbers and not profile.rolls_at_table
    return tuple(
        Newcomer(
            who=fight.order.last_id + number,
            initiative=rolled_initiative(campaign.rules.initiative, profile) if rolls else arrival.initiative,
        )
        for number in range(1, arrival.count + 1)
    )


def ask_combatant(parent: QWidget, campaign: Campaign, who: int | None, then: Callable[[Add | Edit], object]) -> None:
    """A newcomer, if `who` is None."""
    game = campaign.games[campaign.rules.ruleset] if who is None else campaign.game(who)
    ruleset = game.ruleset
    start = {"ruleset": ruleset.id} if who is None else campaign.fight.profiles[who].model_dump(mode="json")
    suggestions = {"damage types": campaign.rules.damage_types, "conditions": [kind.name for kind in game.catalogue]}
    bases = (_Arrival, ruleset.profile_model) if who is None else (ruleset.profile_model,)
    form: Form[Value] = Form(create_model("CombatantForm", __base__=bases), start, suggestions)
    advice = label("", "muted", font(13), wrap=True)

    def advise() -> None:
        model: Any = ruleset.profile_model.model_fields["stats"].annotation
        try:
            advice.setText(" ".join(ruleset.advice(model.model_validate(form.read()["stats"]))))
        except ValidationError:
            advice.clear()

    def submit(answer: Value) -> None:
        profile = ruleset.profile_model.model_validate(answer.model_dump(exclude=set(_Arrival.model_fields)))
        if isinstance(answer, _Arrival):
            then(Add(profile=profile, newcomers=_newcomers(campaign, profile, answer)))
        elif who is not None and profile != campaign.fight.profiles[who]:
            then(Edit(who=who, profile=profile))

    form.changed.connect(advise)
    advise()
    if who is None:
        side = form.editor("side")
        side.changed.connect(lambda: form.write({"stats": ruleset.usual_stats(side.read())}))
        FormDialog(parent, "Add combatant", form, submit, "Add", 720, [advice]).open()
    else:
        FormDialog(parent, f"Edit {start['name']}", form, submit, "Save", 720, [advice]).open()
