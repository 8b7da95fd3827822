"""Adding or editing a combatant, through its ruleset's own model."""

from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field, ValidationError, create_model
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.campaign.write_back.carry_over import add_to_fight_and_party
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS, ArrivalRound, Placement
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import FormField, Label, Signed, Value
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.editors import choice_of
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import button, key_name, label
from gritkeeper.ui.widgets.theme import font


class _Arrival(Value):
    count: Annotated[int, Field(strict=True, ge=1, le=MAX_COMBATANTS), FormField("How many")] = 1
    initiative: Annotated[
        Signed | None, FormField("Initiative", "Left empty, it is rolled as the others' were", "auto")
    ] = None
    grouped: Annotated[bool, FormField("As a group", "One row and one turn, each with its own pools", width=1)] = False
    alias: Annotated[Label, FormField("Alias", "What the players know it as", "its own name", width=2)] = ""
    arrives: Annotated[
        ArrivalRound | None, FormField("In round", "It has no turn before that round", "now", width=1)
    ] = None
    hidden: Annotated[bool, FormField("Hidden", "The players are not to know of it", width=1)] = False


class _Enlisting(Value):
    enlist: Annotated[
        bool, FormField("Keep them in the party, so that their damage carries over", only_if=("side", "party"))
    ] = True


def _by_side(ruleset: AnyRuleset, side: Side) -> JsonObject:
    """Only the usual stats that depend on the side: the rest may have been typed over."""
    other = ruleset.forms.default_stats(Side.ENEMY if side.is_party else Side.PARTY)
    return {key: value for key, value in ruleset.forms.default_stats(side).items() if other.get(key) != value}


def advice_on(ruleset: AnyRuleset, form: Form[Any]) -> str:
    try:
        return " ".join(ruleset.forms.stat_advice(ruleset.stats_model.model_validate(form.read().get("stats", {}))))
    except ValidationError:
        return ""


class CombatantDialog(FormDialog[Value]):
    """Edits the combatant `who`, or with None adds a newcomer, whose fields start with any values in `preset`."""

    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        who: int | None,
        added: Callable[[int], object],
        preset: JsonObject | None = None,
    ) -> None:
        self._scene, self._who, self._added = scene, who, added
        profiles, in_fight = scene.fight.profiles, isinstance(scene, Encounter)
        # A newcomer most likely plays the game of the last to join.
        likely = profiles[max(profiles)].ruleset if profiles else scene.rules.ruleset
        side = Side.ENEMY if in_fight else Side.PARTY
        start = {"ruleset": likely, "side": side, "stats": scene.rulesets[likely].forms.default_stats(side)}
        start = start | (preset or {}) if who is None else profiles[who].model_dump(mode="json")
        self._in_a_hurry, self._wants_another = who is None and in_fight, False
        self.advice = label("", "muted", font(13), wrap=True)
        title, confirm = (
            ("Add combatant" if in_fight else "Add a character", "Add")
            if who is None
            else (f"Edit {start['name']}", "Save")
        )
        super().__init__(parent, title, self._form(start), self._submit, confirm, 880, [self.advice])
        if who is None:
            self.ruleset = choice_of({ruleset.full_name: id_ for id_, ruleset in scene.rulesets.items()})
            self.ruleset.write(likely)
            self.ruleset.widget.setAccessibleName("Ruleset")
            self.ruleset.changed.connect(self._change_ruleset)
            self.heading.addWidget(label("Ruleset", "muted"))
            self.heading.addWidget(self.ruleset.widget)
            self._lead_the_tab_order()
            tip = f"Adds this one, and clears the form for the next ({key_name('Ctrl+Enter')})"
            self.another = button("Add and start another", self._add_another, tip=tip)
            self.buttons.addButton(self.another, QDialogButtonBox.ButtonRole.ActionRole)
            for key in ("Ctrl+Return", "Ctrl+Enter"):
                QShortcut(QKeySequence(key), self, self._add_another)
        self._advise()

    def accept(self) -> None:
        self._wants_another = False
        super().accept()

    def try_again(self) -> None:
        self._add_another() if self._wants_another else self.accept()

    def _add_another(self) -> None:
        self._wants_another = True
        if self.tried():
            kept = {key: value for key, value in self.form.read().items() if key in ("side", "hidden", "arrives")}
            self.put(
                self._form(
                    kept
                    | {"ruleset": self.ruleset.read(), "stats": self._ruleset.forms.default_stats(Side(kept["side"]))}
                )
            )
            self.form.show()
            self.form.editor("name").widget.setFocus()
            self._lead_the_tab_order()
            self._advise()
            self.mark_as_untouched()

    def _form(self, start: JsonObject) -> Form[Value]:
        game = self._scene.rulesets[start["ruleset"]]
        ruleset = self._ruleset = game
        bases = (_Enlisting, _Arrival, ruleset.profile_model) if self._in_a_hurry else (ruleset.profile_model,)
        unasked = ("tags", "traits") if self._in_a_hurry else ()
        form: Form[Value] = Form(
            create_model("CombatantForm", __base__=bases), start, Vocabulary(self._scene, game), unasked
        )
        form.changed.connect(lambda: self._advise())
        if self._who is None:
            side = form.editor("side")
            side.changed.connect(lambda: form.write({"stats": _by_side(ruleset, Side(side.read()))}))
        return form

    def _change_ruleset(self) -> None:
        kept = {key: value for key, value in self.form.read().items() if key not in ("stats", "attacks")}
        id_ = self.ruleset.read()
        usual = self._scene.rulesets[id_].forms.default_stats(Side(kept["side"]))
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
        self.advice.setText(advice_on(self._ruleset, self.form))

    def _submit(self, answer: Any) -> None:
        scene, model = self._scene, self._ruleset.profile_model
        profile = model.model_validate(answer.model_dump(include=set(model.model_fields)))
        if self._who is not None:
            if profile != scene.fight.profiles[self._who]:
                scene.execute(EditCombatant(who=self._who, profile=profile))
            return
        arrival = answer if self._in_a_hurry else _Arrival()
        placing = Placement(hidden=arrival.hidden, alias=arrival.alias, arrives=arrival.arrives or 0)
        add = NewCombatants(profile, arrival.count, None, placing, arrival.grouped, arrival.initiative).to_command(
            scene
        )
        if isinstance(scene, Encounter) and profile.side.is_party and answer.enlist and arrival.count == 1:
            add_to_fight_and_party(scene, add)
        else:
            scene.execute(add)
        self._added(add.newcomers[0].who)
