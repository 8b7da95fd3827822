"""The editor for the use of a trait, or of an attack that only gives a condition, such as a ward."""

from typing import Any

from pydantic import create_model

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.weapons import ability_named
from gritkeeper.domain.values import FormField, Value
from gritkeeper.ui.corrections.command_editor import CommandEditor, with_targets
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import choice_annotation


def abilities_to_use(fight: Fight) -> list[tuple[int, str]]:
    """Return the owner and the name of each ability that deals no damage, and whose use changes something."""
    return [
        (who, ability.name)
        for who in fight.lineup
        for ability in fight.profiles[who].abilities
        if (ability.only_grants if isinstance(ability, Attack) else ability.is_limited)
    ]


def ability_editor(scene: Scene, command: UseAbility) -> CommandEditor:
    def has_targets(index: int) -> bool:
        return isinstance(ability_named(fight, *choices[index]), Attack)

    def build(values: Any, targets: tuple[int, ...]) -> UseAbility:
        by, name = choices[values.ability]
        return UseAbility(by=by, name=name, targets=targets if has_targets(values.ability) else ())

    def show_targets() -> None:
        editor.targets_box.setVisible(has_targets(form.editor("ability").read()))

    fight = scene.fight
    choices = list(dict.fromkeys([(command.by, command.name), *abilities_to_use(fight)]))
    labels = {index: f"{fight.profiles[who].name}: {name}" for index, (who, name) in enumerate(choices)}
    model = create_model("Use", __base__=Value, ability=choice_annotation(labels, FormField("Ability", width=6)))
    form: Form[Any] = Form(model, {"ability": 0})
    editor = with_targets(scene, form, command.targets or (command.by,), build)
    form.changed.connect(show_targets)
    show_targets()
    return editor
