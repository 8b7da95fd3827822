"""The editors for entries that change no combatant: rolls, notes and clocks."""

from typing import Annotated, Any

from pydantic import Field, create_model

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.log_only import MAX_LOG_NOTE_LENGTH, RollDice, WriteLogNote
from gritkeeper.domain.fight.clocks import MAX_SEGMENTS, Clock
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.values import FormField, Label, Name, NonNegative, Refusal, Signed, Value, copy_with
from gritkeeper.ui.corrections.command_editor import CommandEditor
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import choice_annotation

_Shown = Annotated[bool, FormField("Players see it")]


class _RollInputs(Value):
    total: Annotated[Signed, FormField("Result", width=2)]
    formula: Annotated[Name, FormField("Roll", placeholder="1d20+3", width=2)]
    verdict: Annotated[Label, FormField("Verdict", placeholder="none", width=2)] = ""
    shown: _Shown = False


class _NoteInputs(Value):
    text: Annotated[str, Field(max_length=MAX_LOG_NOTE_LENGTH), FormField("Note", width=6)]
    shown: _Shown = False


class _ClockInputs(Value):
    name: Annotated[Name, FormField("Clock", width=4)]
    filled: Annotated[NonNegative, FormField("Filled", width=1)] = 0
    size: Annotated[int, Field(strict=True, ge=1, le=MAX_SEGMENTS), FormField("Of", width=1)]
    each_round: Annotated[bool, FormField("It advances as each round ends")] = False
    secret: Annotated[bool, FormField("Secret from the players")] = False


def log_editor_for(scene: Scene, command: Command) -> CommandEditor | None:
    match command:
        case RollDice():
            return _roll_editor(command)
        case WriteLogNote():
            return _note_editor(command)
        case SetClock() if not command.clock.is_removed:
            return _clock_editor(command)
        case AdvanceClock():
            return _advance_editor(scene, command)
    return None


def _form_for(model: type[Value], source: Value, omit: tuple[str, ...] = ()) -> Form[Any]:
    return Form(model, {name: getattr(source, name) for name in model.model_fields}, omit=omit)


def _roll_editor(command: RollDice) -> CommandEditor:
    def build(values: _RollInputs, _: object) -> RollDice:
        faces = command.faces if values.total == command.total else ""
        return copy_with(command, faces=faces, **dict(values))

    return CommandEditor(_form_for(_RollInputs, command), build)


def _note_editor(command: WriteLogNote) -> CommandEditor:
    return CommandEditor(_form_for(_NoteInputs, command), lambda values, _: WriteLogNote(**dict(values)))


def _clock_editor(command: SetClock) -> CommandEditor:
    form = _form_for(_ClockInputs, command.clock, ("each_round",) if command.clock.of_campaign else ())
    return CommandEditor(form, lambda values, _: SetClock(clock=copy_with(command.clock, **dict(values))))


def own_clocks(fight: Fight) -> list[Clock]:
    """Return the encounter's own clocks. Other encounters may have changed a campaign's clock since."""
    return [clock for clock in fight.clocks.clocks if not clock.of_campaign]


def _advance_editor(scene: Scene, command: AdvanceClock) -> CommandEditor:
    def build(values: Any, _: object) -> AdvanceClock:
        if not values.steps:
            raise Refusal("Advance it by 1 or more, or turn it back with a negative number.", "steps")
        return copy_with(command, id=values.clock, steps=values.steps)

    clock = scene.fight.clocks.find(command.id)
    clocks = [clock] if clock and clock.of_campaign else own_clocks(scene.fight)
    fields: dict[str, Any] = {
        "steps": Annotated[Signed, FormField("Advance by", width=2)],
        "clock": choice_annotation({each.id: each.name for each in clocks}, FormField("Clock", width=4)),
    }
    model = create_model("Advance", __base__=Value, **fields)
    return CommandEditor(Form(model, {"clock": command.id, "steps": command.steps}), build)
