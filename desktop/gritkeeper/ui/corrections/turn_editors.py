"""The editors for entries about turns, and about who takes them."""

from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command, PassesTurn
from gritkeeper.domain.commands.interrupts import Interrupt, Ready
from gritkeeper.domain.commands.placement import SetLeader, Withdraw
from gritkeeper.domain.commands.turn_order import ActNow, SetInitiative, SetRound
from gritkeeper.domain.fight.state import MAX_ROUND
from gritkeeper.domain.fight.transaction import TickRoll
from gritkeeper.domain.values import FormField, Label, NonNegative, Value, copy_with
from gritkeeper.ui.board.dialogs.condition import NOBODY, combatant_field
from gritkeeper.ui.board.dialogs.initiative_text import InitiativeInput, initiative_text
from gritkeeper.ui.corrections.command_editor import CommandEditor, with_one_target, with_targets
from gritkeeper.ui.forms.form import Form


class _RoundInputs(Value):
    round: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUND), FormField("The round becomes", width=3)]


class _ReadyInputs(Value):
    trigger: Annotated[Label, FormField("Waiting for", placeholder="anything", width=6)] = ""


class _WithdrawInputs(Value):
    how: Annotated[
        Literal["fled", "surrendered", "rejoined"],
        FormField("What it does", choices=("Flees", "Surrenders", "Rejoins the fight"), width=3),
    ]


def turn_editor_for(scene: Scene, command: Command) -> CommandEditor | None:
    match command:
        case SetInitiative():
            return _initiative_editor(scene, command)
        case ActNow() | Interrupt():
            return with_one_target(scene, None, command.who, lambda _, who: copy_with(command, who=who))
        case Ready():
            return _ready_editor(scene, command)
        case SetRound():
            return _round_editor(command)
        case Withdraw():
            return _withdraw_editor(scene, command)
        case SetLeader():
            return _leader_editor(scene, command)
        case PassesTurn() if command.tick_rolls:
            return _tick_rolls_editor(scene, command)
    return None


def _initiative_editor(scene: Scene, command: SetInitiative) -> CommandEditor:
    form = Form(InitiativeInput, {"initiative": initiative_text(command.initiative)})
    return with_one_target(
        scene, form, command.who, lambda values, who: SetInitiative(who=who, initiative=values.initiative)
    )


def _round_editor(command: SetRound) -> CommandEditor:
    return CommandEditor(Form(_RoundInputs, dict(command)), lambda values, _: SetRound(round=values.round))


def _ready_editor(scene: Scene, command: Ready) -> CommandEditor:
    form = None if command.trigger is None else Form(_ReadyInputs, {"trigger": command.trigger})
    return with_one_target(
        scene, form, command.who, lambda values, who: Ready(who=who, trigger=values and values.trigger)
    )


def _withdraw_editor(scene: Scene, command: Withdraw) -> CommandEditor:
    def build(values: Any, targets: tuple[int, ...]) -> Withdraw:
        return Withdraw(targets=targets, how=None if values.how == "rejoined" else values.how)

    return with_targets(scene, Form(_WithdrawInputs, {"how": command.how or "rejoined"}), command.targets, build, "Who")


def _leader_editor(scene: Scene, command: SetLeader) -> CommandEditor:
    def build(values: Any, targets: tuple[int, ...]) -> SetLeader:
        return SetLeader(targets=targets, leader=values.leader or None)

    leader = combatant_field(scene, "Nobody", FormField("Companion of", width=6))
    form: Form[Any] = Form(create_model("Leader", __base__=Value, leader=leader), {"leader": command.leader or NOBODY})
    return with_targets(scene, form, command.targets, build, "Who")


def _tick_rolls_editor(scene: Scene, command: PassesTurn) -> CommandEditor:
    """Return an editor with a field for each tick that was rolled as the turn passed."""

    def field_for(roll: TickRoll) -> Any:
        profile = scene.fight.profiles.get(roll.who)
        name = f"{roll.name} on {profile.name}" if profile else roll.name
        return Annotated[
            NonNegative, FormField(name, f"The result of {roll.formula or 'its dice'}", dice=roll.formula, width=3)
        ]

    def build(values: Any, _: object) -> Command:
        edited = (
            roll if amount == roll.amount else copy_with(roll, amount=amount, faces="")
            for roll, amount in zip(command.tick_rolls, dict(values).values(), strict=True)
        )
        return copy_with(command, tick_rolls=tuple(edited))

    rolls = {f"roll{index}": roll for index, roll in enumerate(command.tick_rolls)}
    fields: dict[str, Any] = {key: field_for(roll) for key, roll in rolls.items()}
    initial = {key: roll.amount for key, roll in rolls.items()}
    return CommandEditor(Form(create_model("Ticks", __base__=Value, **fields), initial), build)
