"""Which inputs each kind of command has."""

from collections.abc import Callable, Sequence
from typing import Any

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition
from gritkeeper.domain.commands.damage import DealDamage, FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant
from gritkeeper.domain.commands.turn_order import ActNow, SetInitiative
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.values import copy_with
from gritkeeper.ui.board.dialogs.condition import ConditionForm, as_fields, change_form, duration_of
from gritkeeper.ui.board.dialogs.launcher import DialsForm, Initiative
from gritkeeper.ui.corrections.command_editor import CommandEditor, Target, untaken
from gritkeeper.ui.corrections.hit_editor import hit_slip
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary


def editor_for(scene: Scene, command: Command | None) -> CommandEditor | None:
    """None for one that can only be deleted. `scene` is the table just after it."""
    match command:
        case DealDamage():
            return hit_slip(scene, command)
        case ApplyCondition():
            return _condition(scene, command)
        case RunAction():
            return _act(scene, command)
        case ChangeCondition():
            return _condition_change(scene, command)
        case SetValues():
            dials = DialsForm(scene, command.who)
            return CommandEditor(
                dials, lambda answer, _: copy_with(command, values=command.values | dials.turned(answer))
            )
        case SetInitiative():
            form = Form(Initiative, {"initiative": command.initiative})
            return CommandEditor(
                form, lambda answer, on: copy_with(command, who=on[0].who, **dict(answer)), [Target(scene, command.who)]
            )
        case ActNow():
            return CommandEditor(None, lambda _, on: copy_with(command, who=on[0].who), [Target(scene, command.who)])
        case FullRestore() | SetPlacement():
            return _on_several(scene, None, command.targets, lambda _, targets: copy_with(command, targets=targets))
        case AddCombatants() | EditCombatant():
            return _statblock(scene, command)
    return None


def _on_several(
    scene: Scene, form: Form[Any] | None, targets: Sequence[int], make: Callable[[Any, tuple[int, ...]], Command]
) -> CommandEditor:
    return CommandEditor(
        form,
        lambda answer, on: make(answer, tuple(dict.fromkeys(target.who for target in on))),
        [Target(scene, who) for who in targets],
        lambda on: Target(scene, untaken(scene, on)),
    )


def _condition(scene: Scene, command: ApplyCondition) -> CommandEditor:
    start = {"name": command.name, "amount": command.amount, "tag": command.tag, "shown": command.shown}
    start |= as_fields(scene, command.duration)
    form = ConditionForm(scene, command.targets, command.by, start, others=tuple(scene.fight.lineup))
    return _on_several(scene, form, command.targets, form.command)


def _condition_change(scene: Scene, command: ChangeCondition) -> CommandEditor:
    def make(answer: Any, _: object) -> Command:
        shown = command.shown if answer.shown == was_shown else answer.shown
        return copy_with(command, amount=answer.amount, duration=duration_of(answer), shown=shown)

    stacks = [each for each in scene.fight.conditions[command.who].conditions if each.name == command.name]
    was_shown = scene.ruleset_of(command.who).catalogue.is_shown(stacks[command.stack])
    start = {"amount": command.amount, "shown": was_shown} | as_fields(scene, command.duration)
    return CommandEditor(change_form(scene, start), make)


def _act(scene: Scene, command: RunAction) -> CommandEditor:
    def make(answer: Any, targets: tuple[int, ...]) -> RunAction:
        kind.check_required_inputs(answer)
        inputs = answer.model_dump(mode="json", exclude_defaults=True)
        rolled = command.rolled * (inputs == command.inputs)
        return copy_with(command, targets=targets, inputs=inputs, rolled=rolled)

    game = scene.ruleset_of(command.targets[0])
    kind = game.actions[command.action]
    return _on_several(scene, Form(kind.model, command.inputs, Vocabulary(scene, game)), command.targets, make)


def _statblock(scene: Scene, command: AddCombatants | EditCombatant) -> CommandEditor:
    def make(answer: Profile, _: object) -> Command:
        if isinstance(command, AddCombatants) and command.origin and answer != profile:
            return copy_with(command, profile=answer, origin=copy_with(command.origin, is_synced=False))
        return copy_with(command, profile=answer)

    profile = command.profile
    vocabulary = Vocabulary(scene, scene.rulesets[profile.ruleset])
    return CommandEditor(Form(type(profile), profile.model_dump(mode="json"), vocabulary), make)
