"""A hit's inputs: the damage and the attacker, and for each target whatever its ruleset asked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, create_model
from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.actions import Damage
from gritkeeper.domain.commands.pools import ENVIRONMENT, Aim, Strike
from gritkeeper.domain.hit import TYPE_WORD, Hit, in_words, total
from gritkeeper.domain.notation import Notation, NotationError, parse
from gritkeeper.domain.rules import likely_type
from gritkeeper.domain.values import Ask, Refusal, Value, but
from gritkeeper.ui.fight.condition_dialog import NOBODY, anyone
from gritkeeper.ui.fight.hand import Hand
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.past.slip import Slip, Target, untaken
from gritkeeper.ui.widgets import Choice, literal

_UNTYPED = "untyped"


class Aimed(Target):
    _model: type[Value]

    def __init__(self, scene: Scene, aim: Aim) -> None:
        super().__init__(scene, aim.who)
        self.given, self._actions = aim, list[str]()
        self.form: Form[Any] | None = None
        self.action, self.half = Choice(), QCheckBox("Half")
        self.action.setAccessibleName("Kind of hit")
        self.action.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.half.setChecked(aim.half)
        self.inflicts = QCheckBox(literal(aim.inflicts, 110))
        self.inflicts.setChecked(True)
        for at, widget in enumerate((self.action, self.half, self.inflicts), 1):
            self.row.insertWidget(at, widget)
        self.inflicts.setVisible(bool(aim.inflicts))
        self.retarget()
        self._as_rolled = self.form and self.form.as_it_stands()
        self.action.currentIndexChanged.connect(self._ask)
        self.half.toggled.connect(self.changed)
        self.inflicts.toggled.connect(self.changed)

    def stops(self) -> list[QWidget]:
        inputs = self.form.in_tab_order() if self.form else []
        return [self.choice, self.action, self.half, self.inflicts, *inputs, self.remover]

    def retarget(self) -> None:
        """What was given is kept, as far as the new target's game has a use for it."""
        kinds = self._scene.game(self.who).ruleset.actions
        wanted = self._actions[self.action.currentIndex()] if self._actions else self.given.action
        self._actions = [id_ for id_, kind in kinds.items() if issubclass(kind.model, Damage)]
        self.action.blockSignals(True)
        self.action.clear()
        self.action.addItems([kinds[id_].label for id_ in self._actions])
        self.action.setCurrentIndex(self._actions.index(wanted if wanted in self._actions else "damage"))
        self.action.blockSignals(False)
        self.action.setVisible(len(self._actions) > 1)
        self._ask()

    def _ask(self) -> None:
        game, given = self._scene.game(self.who), dict(self.given.inputs)
        if self.form:
            given = {
                key: value for key, value in given.items() if key not in self._model.model_fields
            } | self.form.read()
            self.given = but(self.given, inputs=given)
            self.form.setParent(None)
            self.form.deleteLater()
        self._model = game.ruleset.actions[self._actions[self.action.currentIndex()]].model
        idle = game.ruleset.idle_inputs(self._scene.fight.target(self.who))
        start = {key: value for key, value in given.items() if key in self._model.model_fields and key not in idle}
        self.form = Form(self._model, start | {"hit": ()}, Vocabulary(self._scene, game), idle)
        self.page.addWidget(self.form)
        self.form.show()
        self.form.changed.connect(self.changed)
        self.changed.emit()

    def aim(self) -> Aim:
        answer = self.form and self.form.as_it_stands()
        assert answer
        inputs = answer.model_dump(mode="json", exclude={"hit"}, exclude_defaults=True)
        return Aim(
            who=self.who,
            half=self.half.isChecked(),
            action=self._actions[self.action.currentIndex()],
            inputs=inputs,
            inflicts=self.given.inflicts * self.inflicts.isChecked(),
            rolled=self.given.rolled * (answer == self._as_rolled),
        )


def _retyped(typed: object, hit: Hit, usual: str | None) -> object:
    """A number alone keeps the type, and a type alone keeps the number."""
    if not isinstance(typed, str) or len(hit) > 1:
        return typed
    if typed.startswith("+"):
        raise ValueError("cannot heal: delete this entry, and insert healing")
    if hit and re.fullmatch(TYPE_WORD, typed):
        return f"{hit[0].amount} {typed}".removesuffix(f" {_UNTYPED}")
    if typed.endswith(f" {_UNTYPED}"):
        return typed.removesuffix(_UNTYPED)
    with suppress(NotationError):
        if (kept := hit[0].type if hit else usual) and [part.type for part in parse(typed)] == [None]:
            return f"{typed} {kept}"
    return typed


def hit_slip(scene: Scene, strike: Strike) -> Slip:
    """With no hit, it starts empty, and a bare number takes its type as in the tray."""
    written, fight = in_words(strike.hit) * bool(strike.hit), scene.fight
    rolled = cache(lambda text: roll(parse(text)))  # dice typed here are thrown once

    def make(answer: Any, targets: Sequence[Aimed]) -> Strike:
        if len({target.who for target in targets}) < len(targets):
            raise Refusal("A target is there twice.")
        known = scene.known_types() + [part.type or "" for part in strike.hit]
        for word in (part.type for part in parse(answer.damage) if part.type and part.type not in known):
            likely = likely_type(word, known)
            advice = f"Did you mean {likely}?" if likely else "The Rules screen can add it."
            raise Refusal(f"“{word}” is no damage type here. {advice}")
        by, hit, faces = answer.by or None, strike.hit, strike.rolled
        if answer.damage != written:
            hit = rolled(answer.damage).hit
            faces = rolled(answer.damage).faces or faces * (total(hit) == total(strike.hit))
        has_weapon = by == strike.by or (by and any(each.name == strike.weapon for each in fight.profiles[by].attacks))
        aims = tuple(target.aim() for target in targets)
        return Strike(aims=aims, hit=hit, by=by, weapon=strike.weapon * bool(has_weapon), rolled=faces)

    def another(targets: Sequence[Aimed]) -> Aimed:
        return Aimed(scene, but(targets[-1].given, who=untaken(scene, targets), rolled=""))

    fields: dict[str, Any] = {
        "damage": Annotated[
            Notation,
            BeforeValidator(lambda typed: _retyped(typed, strike.hit, Hand(scene).type)),
            Ask("Damage", "A number alone keeps the type, and a type alone keeps the number", "7 fire", width=3),
        ],
        "by": anyone(scene, ENVIRONMENT, Ask("From", width=3)),
    }
    start = {"damage": written or None, "by": strike.by or NOBODY}
    form = Form(create_model("Hit", __base__=Value, **fields), start, Vocabulary(scene))
    return Slip(form, make, [Aimed(scene, aim) for aim in strike.aims], another)
