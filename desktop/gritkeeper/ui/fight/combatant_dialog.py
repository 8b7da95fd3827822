"""Adding or editing a combatant, through its ruleset's own model."""

from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field, ValidationError, create_model
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.roster import Add, Edit, Newcomer
from gritkeeper.domain.fight import MOST_COMBATANTS
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.records import Json
from gritkeeper.domain.values import LARGEST, Ask, Signed, Value
from gritkeeper.rulesets import RULESETS
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.editors import choice_of
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import label


class _Arrival(Value):
    count: Annotated[int, Field(strict=True, ge=1, le=MOST_COMBATANTS), Ask("How many")] = 1
    initiative: Annotated[Signed | None, Ask("Initiative", "Left empty, it is rolled as the others' were", "auto")] = (
        None
    )


def rolled_initiative(formula: str, profile: Profile) -> int:
    return min(LARGEST, roll_total(formula) + profile.initiative_bonus)


def _newcomers(scene: Scene, profile: Profile, arrival: _Arrival) -> tuple[Newcomer, ...]:
    fight = scene.fight
    by_numbers = fight.begun and any(seat.initiative is not None for seat in fight.seats.values())
    rolls = arrival.initiative is None and by_numbers and not profile.rolls_at_table
    return tuple(
        Newcomer(
            who=fight.order.last_id + number,
            initiative=rolled_initiative(scene.rules.initiative, profile) if rolls else arrival.initiative,
        )
        for number in range(1, arrival.count + 1)
    )


class CombatantDialog(FormDialog[Value]):
    """For a newcomer, if `who` is None."""

    def __init__(self, parent: QWidget, scene: Scene, who: int | None, then: Callable[[Add | Edit], object]) -> None:
        self._scene, self._who, self._do = scene, who, then
        profiles = scene.fight.profiles
        # A newcomer most likely plays the game of the last to join.
        likely = profiles[max(profiles)].ruleset if profiles else scene.rules.ruleset
        start = {"ruleset": likely} if who is None else profiles[who].model_dump(mode="json")
        self.advice = label("", "muted", font(13), wrap=True)
        title, confirm = ("Add combatant", "Add") if who is None else (f"Edit {start['name']}", "Save")
        super().__init__(parent, title, self._form(start), self._submit, confirm, 880, [self.advice])
        if who is None:
            self.ruleset = choice_of({ruleset.name: id_ for id_, ruleset in RULESETS.items()})
            self.ruleset.write(likely)
            self.ruleset.widget.setAccessibleName("Ruleset")
            self.ruleset.changed.connect(self._change_ruleset)
            self.heading.addWidget(label("Ruleset", "muted"))
            self.heading.addWidget(self.ruleset.widget)
            self._lead_the_tab_order()
        self._advise()

    def _form(self, start: Json) -> Form[Value]:
        game = self._scene.games[start["ruleset"]]
        ruleset = self._ruleset = game.ruleset
        bases = (_Arrival, ruleset.profile_model) if self._who is None else (ruleset.profile_model,)
        form: Form[Value] = Form(create_model("CombatantForm", __base__=bases), start, Vocabulary(self._scene, game))
        form.changed.connect(lambda: self._advise())
        if self._who is None:
            side = form.editor("side")
            side.changed.connect(lambda: form.write({"stats": ruleset.usual_stats(side.read())}))
        return form

    def _change_ruleset(self) -> None:
        kept = {key: value for key, value in self.form.read().items() if key not in ("stats", "attacks")}
        id_ = self.ruleset.read()
        usual = self._scene.games[id_].ruleset.usual_stats(kept["side"])
        self.put(self._form(kept | {"ruleset": id_, "stats": usual}))
        self.form.show()
        self._lead_the_tab_order()
        self.ruleset.widget.setFocus()
        self._advise()
        self.fit()
        self.resize(self.width(), 0)

    def _lead_the_tab_order(self) -> None:
        for first, second in pairwise([self.ruleset.widget, *self.form.in_tab_order(), self.confirm]):
            QWidget.setTabOrder(first, second)

    def _advise(self) -> None:
        model: Any = self._ruleset.profile_model.model_fields["stats"].annotation
        try:
            self.advice.setText(" ".join(self._ruleset.advice(model.model_validate(self.form.read()["stats"]))))
        except ValidationError:
            self.advice.clear()

    def _submit(self, answer: Value) -> None:
        profile = self._ruleset.profile_model.model_validate(answer.model_dump(exclude=set(_Arrival.model_fields)))
        if isinstance(answer, _Arrival):
            self._do(Add(profile=profile, newcomers=_newcomers(self._scene, profile, answer)))
        elif self._who is not None and profile != self._scene.fight.profiles[self._who]:
            self._do(Edit(who=self._who, profile=profile))
