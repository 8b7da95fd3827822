"""Builds the CommandEditor for each kind of command."""

from typing import Annotated, Any

from pydantic import create_model

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition
from gritkeeper.domain.commands.damage import DealDamage, FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import HealAction
from gritkeeper.domain.ruleset.shared_actions import GiveTemp
from gritkeeper.domain.values import FormField, NonNegative, Percent, Refusal, copy_with
from gritkeeper.ui.board.dialogs.combatant_dialogs import SetValuesForm
from gritkeeper.ui.board.dialogs.condition import ConditionForm, change_form, duration_from, duration_values
from gritkeeper.ui.corrections.ability_editor import ability_editor
from gritkeeper.ui.corrections.command_editor import CommandEditor, with_one_target, with_targets
from gritkeeper.ui.corrections.hit_editor import hit_editor
from gritkeeper.ui.corrections.log_editors import log_editor_for
from gritkeeper.ui.corrections.turn_editors import turn_editor_for
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.profile_form import ProfileForm
from gritkeeper.ui.forms.vocabulary import Vocabulary


def command_editor_for(scene: Scene, command: Command | None) -> CommandEditor | None:
    """Return an editor, or None if the command can only be deleted. `scene` is just after it, or before a new one."""
    builders = (_combatant_editor_for, _action_editor_for, turn_editor_for, log_editor_for)
    return next((editor for build in builders if command and (editor := build(scene, command))), None)


def _combatant_editor_for(scene: Scene, command: Command) -> CommandEditor | None:
    match command:
        case SetValues():
            form = SetValuesForm(scene, command.who)
            return CommandEditor(form, lambda new, _: copy_with(command, values=command.values | form.changes(new)))
        case FullRestore() | SetPlacement():
            return with_targets(scene, None, command.targets, lambda _, targets: copy_with(command, targets=targets))
        case AddCombatants() | EditCombatant():
            return _profile_editor(scene, command)
        case GiveItem():
            return with_one_target(scene, None, command.to, lambda _, to: copy_with(command, to=to), "Given to")
    return None


def _action_editor_for(scene: Scene, command: Command) -> CommandEditor | None:
    match command:
        case DealDamage():
            return hit_editor(scene, command)
        case ApplyCondition():
            return _condition_editor(scene, command)
        case RunAction(action="heal" | "temp") if "percent" not in command.inputs:  # that is a game's own field
            return _healing_editor(scene, command)
        case RunAction():
            return _run_action_editor(scene, command)
        case ChangeCondition():
            return _condition_change_editor(scene, command)
        case UseAbility():
            return ability_editor(scene, command)
    return None


def _condition_editor(scene: Scene, command: ApplyCondition) -> CommandEditor:
    initial: JsonObject = {"name": command.name, "amount": command.amount, "tag": command.tag, "shown": command.shown}
    initial |= duration_values(scene, command.duration) | {"effect": command.effect.model_dump(mode="json")}
    form = ConditionForm(scene, command.targets, command.by, initial, others=tuple(scene.fight.lineup))
    return with_targets(scene, form, command.targets, form.to_command)


def _condition_change_editor(scene: Scene, command: ChangeCondition) -> CommandEditor:
    def build(values: Any, _: object) -> Command:
        shown = command.shown if values.shown == was_shown else values.shown
        return copy_with(command, amount=values.amount, duration=duration_from(values), shown=shown)

    stacks = [stack for stack in scene.fight.conditions[command.who].conditions if stack.name == command.name]
    was_shown = scene.ruleset_of(command.who).catalogue.is_shown(stacks[command.stack])
    initial = {"amount": command.amount, "shown": was_shown} | duration_values(scene, command.duration)
    return CommandEditor(change_form(scene, initial), build)


def _run_action_editor(scene: Scene, command: RunAction) -> CommandEditor:
    def build(values: Any, targets: tuple[int, ...]) -> RunAction:
        kind.check_required_inputs(values)
        for who in targets:
            other = scene.ruleset_of(who).actions.get(command.action, kind).model
            if other is not kind.model and values.model_fields_set and other.model_fields != kind.model.model_fields:
                raise Refusal(f"{scene.fight.profiles[who].name} has another game's rules for that.")
        inputs = values.model_dump(mode="json", exclude_defaults=True)
        rolled = command.rolled if inputs == command.inputs else ""
        return copy_with(command, targets=targets, inputs=inputs, rolled=rolled)

    ruleset = scene.ruleset_of(command.targets[0])
    kind = ruleset.actions[command.action]
    return with_targets(scene, Form(kind.model, command.inputs, Vocabulary(scene, ruleset)), command.targets, build)


def _healing_editor(scene: Scene, command: RunAction) -> CommandEditor:
    def build(values: Any, targets: tuple[int, ...]) -> RunAction:
        if values.amount is None and not values.percent:
            raise Refusal("Give an amount or a percentage.", "amount")
        inputs = values.model_dump(mode="json", exclude_defaults=True, exclude={"percent"})
        inputs["amount"] = values.amount or 0
        rolled = command.rolled if inputs["amount"] == command.inputs.get("amount") else ""
        return copy_with(command, targets=targets, inputs=inputs, percent=values.percent or 0, rolled=rolled)

    fields: dict[str, Any] = {
        "amount": (Annotated[NonNegative | None, FormField("Amount", layer="health", width=2)], None),
        "percent": (Annotated[Percent | None, FormField("Plus % of the maximum", placeholder="none", width=2)], None),
    }
    model = create_model("Healing", __base__=GiveTemp if command.action == "temp" else HealAction, **fields)
    form: Form[Any] = Form(model, command.inputs | {"percent": command.percent or None}, Vocabulary(scene))
    return with_targets(scene, form, command.targets, build)


def _profile_editor(scene: Scene, command: AddCombatants | EditCombatant) -> CommandEditor:
    def build(values: Profile, _: object) -> Command:
        if isinstance(command, AddCombatants) and command.origin and values != profile:
            return copy_with(command, profile=values, origin=copy_with(command.origin, is_synced=False))
        return copy_with(command, profile=values)

    ruleset = scene.rulesets[command.profile.ruleset]
    profile = ruleset.load_profile(command.profile.model_dump(mode="json"))  # as the game was at this entry
    vocabulary = Vocabulary(scene, ruleset)
    return CommandEditor(ProfileForm(type(profile), profile.model_dump(mode="json"), vocabulary), build)
