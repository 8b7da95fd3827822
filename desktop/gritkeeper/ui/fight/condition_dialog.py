"""Applying a condition with a duration of the GM's choosing, or changing one."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import create_model
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.afflictions import Afflict, ChangeCondition
from gritkeeper.domain.conditions import Duration
from gritkeeper.domain.hit import DamageType
from gritkeeper.domain.records import Json
from gritkeeper.domain.values import Ask, Name, Positive, Refusal, Value, Whole
from gritkeeper.ui.forms.dialog import FormDialog, ask
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary

_BY_TURNS = ("lasts", "turns")
_NONE = 0  # no combatant has this id


def _anyone(scene: Scene, otherwise: str, asked: Ask) -> Any:
    fight = scene.fight
    names = {_NONE: otherwise, **{who: fight.profiles[who].name for who in fight.lineup}}
    literal: Any = Literal
    return Annotated[literal[tuple(names)], replace(asked, choices=tuple(names.values()))]


def _model(scene: Scene, unchosen: str, first: Json, last: Json) -> type[Value]:
    """Made afresh, because the anchors on offer are the fight's combatants."""
    lasts = Ask("Lasts", choices=(unchosen, "Turns", "Rounds", "Until cleared"), width=4)
    anchor = Ask("Counting the turns of", only_if=_BY_TURNS, width=6)
    fields: dict[str, Any] = {
        "amount": (
            Annotated[
                Whole | None, Ask("Amount", "The damage of each tick, or how much it takes away", "usual", width=2)
            ],
            None,
        ),
        "lasts": (Annotated[Literal["unchosen", "turns", "rounds", "cleared"], lasts], "unchosen"),
        "turns": (Annotated[Positive, Ask("Turns", only_if=_BY_TURNS, width=2)], 1),
        "rounds": (Annotated[Whole, Ask("Rounds", "After this one", only_if=("lasts", "rounds"), width=2)], 1),
        "anchor": (_anyone(scene, "The bearer", anchor), _NONE),
        "at_start": (Annotated[bool, Ask("Ends as the last turn starts", only_if=_BY_TURNS)], False),
    }
    return create_model("ConditionForm", __base__=Value, **first, **fields, **last)


def _duration(answer: Any) -> Duration | None:
    return {
        "turns": Duration(turns=answer.turns, anchor=answer.anchor or None, at_start=answer.at_start),
        "rounds": Duration(rounds=answer.rounds),
        "cleared": Duration(),
    }.get(answer.lasts)


def ask_condition(parent: QWidget, scene: Scene, targets: tuple[int, ...], by: int | None, start: Json) -> None:
    games = [scene.game(who) for who in targets]

    def then(answer: Any) -> None:
        kind, amount, tag = games[0].read_condition(answer.name)
        amount, tag = amount if answer.amount is None else answer.amount, getattr(answer, "tag", None) or tag
        for game in games:
            if lacking := game.condition_kind(kind.name).lacks(amount, tag):
                raise Refusal(f"{kind.name} needs its {lacking}.", lacking)
        duration, source = _duration(answer), answer.source or None
        scene.execute(Afflict(targets=targets, name=kind.name, amount=amount, duration=duration, by=source, tag=tag))

    first: dict[str, Any] = {
        "name": Annotated[Name, Ask("Condition", blank="Burning, Stunned, or your own", suggest="conditions", width=4)]
    }
    last: dict[str, Any] = {"source": (_anyone(scene, "Nobody", Ask("From", width=6)), by or _NONE)}
    if tagged := dict.fromkeys(kind.name for game in games for kind in game.catalogue if kind.needs == "tag"):
        ask_tag = Ask("Tag", blank=f"for {', '.join(tagged)}", suggest="damage types", width=6)
        last["tag"] = (Annotated[DamageType | None, ask_tag], None)
    form = Form(_model(scene, "As usual", first, last), start, Vocabulary(scene, *games))
    FormDialog(parent, f"Condition on {scene.fight.names(targets)}", form, then, "Apply").open()
    if start:
        form.editor("tag" if start["name"] in tagged else "amount").widget.setFocus()


def ask_condition_change(parent: QWidget, scene: Scene, who: int, place: int) -> None:
    fight = scene.fight
    condition = fight.borne[who].conditions[place]
    start: Json = {"amount": condition.tick.amount if condition.tick else condition.amount}
    if condition.turns_left and condition.anchor in fight.profiles:
        anchor = _NONE if condition.anchor == who else condition.anchor
        start |= {"lasts": "turns", "turns": condition.turns_left, "anchor": anchor, "at_start": condition.at_start}
    elif condition.last_round is not None:
        start |= {"lasts": "rounds", "rounds": max(0, condition.last_round - fight.turn.round)}

    def then(answer: Any) -> None:
        scene.execute(ChangeCondition(who=who, place=place, amount=answer.amount, duration=_duration(answer)))

    ask(
        parent,
        f"{condition.name} on {fight.profiles[who].name}",
        _model(scene, "As it is", {}, {}),
        start,
        then,
        "Change",
    )
