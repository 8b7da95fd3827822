"""Applying a condition with a duration of the GM's choosing, or changing one."""

from typing import Annotated, Any, Literal

from pydantic import create_model
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.commands.afflictions import Afflict, ChangeCondition
from gritkeeper.domain.conditions import Duration
from gritkeeper.domain.hit import DamageType
from gritkeeper.domain.records import Json
from gritkeeper.domain.values import Ask, Name, Positive, Refusal, Value, Whole
from gritkeeper.ui.forms.dialog import FormDialog, ask
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import vocabulary_of

_BY_TURNS = ("lasts", "turns")
_BEARER = 0


def _model(campaign: Campaign, unchosen: str, first: Json, last: Json) -> type[Value]:
    """Made afresh, because the anchors on offer are the fight's combatants."""
    fight = campaign.fight
    anchors = {_BEARER: "The bearer", **{who: fight.profiles[who].name for who in fight.lineup}}
    lasts = Ask("Lasts", choices=(unchosen, "Turns", "Rounds", "Until cleared"), width=4)
    anchor = Ask("Counting the turns of", choices=tuple(anchors.values()), only_if=_BY_TURNS, width=6)
    literal: Any = Literal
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
        "anchor": (Annotated[literal[tuple(anchors)], anchor], _BEARER),
        "at_start": (Annotated[bool, Ask("Ends as the last turn starts", only_if=_BY_TURNS)], False),
    }
    return create_model("ConditionForm", __base__=Value, **first, **fields, **last)


def _duration(answer: Any) -> Duration | None:
    return {
        "turns": Duration(turns=answer.turns, anchor=answer.anchor or None, at_start=answer.at_start),
        "rounds": Duration(rounds=answer.rounds),
        "cleared": Duration(),
    }.get(answer.lasts)


def ask_condition(parent: QWidget, campaign: Campaign, targets: tuple[int, ...], by: int | None, start: Json) -> None:
    games = [campaign.game(who) for who in targets]

    def then(answer: Any) -> None:
        tag = getattr(answer, "tag", None)
        if tag is None and any(game.condition_kind(answer.name).needs == "tag" for game in games):
            raise Refusal(f"{answer.name} needs a tag.", "tag")
        duration = _duration(answer)
        campaign.execute(
            Afflict(targets=targets, name=answer.name, amount=answer.amount, duration=duration, by=by, tag=tag)
        )

    first: dict[str, Any] = {
        "name": Annotated[Name, Ask("Condition", blank="Burning, Stunned, or your own", suggest="conditions", width=4)]
    }
    last: dict[str, Any] = {}
    if tagged := dict.fromkeys(kind.name for game in games for kind in game.catalogue if kind.needs == "tag"):
        ask_tag = Ask("Tag", blank=f"for {', '.join(tagged)}", suggest="damage types", width=6)
        last["tag"] = (Annotated[DamageType | None, ask_tag], None)
    form = Form(_model(campaign, "As usual", first, last), start, vocabulary_of(campaign, *games))
    FormDialog(parent, f"Condition on {campaign.fight.names(targets)}", form, then, "Apply").open()
    if start:
        form.editor("tag" if start["name"] in tagged else "amount").widget.setFocus()


def ask_condition_change(parent: QWidget, campaign: Campaign, who: int, place: int) -> None:
    fight = campaign.fight
    condition = fight.borne[who].conditions[place]
    start: Json = {"amount": condition.tick.amount if condition.tick else condition.amount}
    if condition.turns_left and condition.anchor in fight.profiles:
        anchor = _BEARER if condition.anchor == who else condition.anchor
        start |= {"lasts": "turns", "turns": condition.turns_left, "anchor": anchor, "at_start": condition.at_start}
    elif condition.last_round is not None:
        start |= {"lasts": "rounds", "rounds": max(0, condition.last_round - fight.turn.round)}

    def then(answer: Any) -> None:
        campaign.execute(ChangeCondition(who=who, place=place, amount=answer.amount, duration=_duration(answer)))

    ask(
        parent,
        f"{condition.name} on {fight.profiles[who].name}",
        _model(campaign, "As it is", {}, {}),
        start,
        then,
        "Change",
    )
