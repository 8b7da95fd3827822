"""The dialog that adds or edits a combatant. Its fields come from the ruleset's profile model."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError, create_model
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.campaign.write_back.carry_over import add_to_fight_and_party
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.fight.initiative import Initiatives
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS, ArrivalRound, Placement
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import FormField, Label, Refusal, Value, form_field_of, unwrap_type
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.board.dialogs.initiative_text import initiatives_from_field
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.forms.form import Form, set_tab_order
from gritkeeper.ui.forms.profile_form import ProfileForm
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.controls import key_name
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import font

_OnAdded = Callable[[int], object]  # is given the id of the first new combatant
_INITIATIVE_HELP = "A number; 17, 7 for two turns; or start or end of the round. Left empty, it is rolled"
_INITIATIVE = FormField("Initiative", _INITIATIVE_HELP, "auto")
_ARRIVES = FormField("In round", "It has no turn before that round", "now", width=1)
_JOIN_PARTY = FormField("Keep them in the party, so that their damage carries over", only_if=("side", "party"))


class _Arrival(Value):
    count: Annotated[int, Field(strict=True, ge=1, le=MAX_COMBATANTS), FormField("How many")] = 1
    initiative: Annotated[Initiatives, BeforeValidator(initiatives_from_field), _INITIATIVE] = None
    grouped: Annotated[bool, FormField("As a group", "One row and one turn, each with its own pools", width=1)] = False
    alias: Annotated[Label, FormField("Alias", "What the players know it as", "its own name", width=2)] = ""
    arrives: Annotated[ArrivalRound | None, _ARRIVES] = None
    hidden: Annotated[bool, FormField("Hidden", "The players are not to know of it", width=1)] = False


class _JoinParty(Value):
    joins_party: Annotated[bool, _JOIN_PARTY] = True


def _side_dependent_stats(ruleset: AnyRuleset, side: Side) -> JsonObject:
    """Return the default stats that differ by side. Changing the side keeps the others, which the GM may have typed."""
    other = ruleset.forms.default_stats(Side.ENEMY if side.is_party else Side.PARTY)
    return {key: value for key, value in ruleset.forms.default_stats(side).items() if other.get(key) != value}


def _kept_for(values: JsonObject, old: AnyRuleset, new: AnyRuleset) -> JsonObject:
    """Return a form's values without the stats, and the fields of attacks, that mean nothing in the new game."""

    def meaning(ruleset: AnyRuleset, name: str) -> object:
        field = ruleset.stats_model.model_fields.get(name)
        form_field = form_field_of(field) if field else None
        return (form_field.label, unwrap_type(field.annotation)) if field and form_field else None

    typed = values.get("stats", {})
    stats = {name: typed[name] for name in typed if name == "phases" or meaning(old, name) == meaning(new, name)}
    attacks = [{name: row[name] for name in row if name in Attack.model_fields} for row in values["attacks"]]
    return values | {"stats": stats, "attacks": attacks}


def stat_advice_text(ruleset: AnyRuleset, form: Form[Any]) -> str:
    if form.meets("side", Side.HAZARD):
        return ""
    try:
        return " ".join(ruleset.forms.stat_advice(ruleset.stats_model.model_validate(form.read().get("stats", {}))))
    except ValidationError:
        return ""


class CombatantDialog(FormDialog[Value]):
    """Edits the combatant `who`, or if `who` is None adds a new one, whose fields start with any values in `preset`."""

    def __init__(
        self, parent: QWidget, scene: Scene, who: int | None, on_added: _OnAdded, preset: JsonObject | None = None
    ) -> None:
        self._scene, self._who, self._on_added = scene, who, on_added
        profiles, in_fight = scene.fight.profiles, isinstance(scene, Encounter)
        if who is None:
            # A new combatant most likely has the ruleset of the last to join.
            ruleset_id = profiles[max(profiles)].ruleset if profiles else scene.rules.ruleset
            initial = self._defaults(ruleset_id, Side.ENEMY if in_fight else Side.PARTY) | (preset or {})
            title, confirm_text = "Add combatant" if in_fight else "Add a character", "Add"
            title = "Add a hazard" if initial.get("side") == Side.HAZARD else title
        else:
            # The game may have changed since the combatant joined.
            self._unedited = scene.ruleset_of(who).load_profile(profiles[who].model_dump(mode="json"))
            initial = self._unedited.model_dump(mode="json")
            title, confirm_text = f"Edit {profiles[who].name}", "Save"
        self._is_joining_fight, self._wants_another = who is None and in_fight, False
        self.advice = label("", "muted", font(13), wrap=True)
        super().__init__(parent, title, self._build_form(initial), self._save, confirm_text, 880, [self.advice])
        if who is None:
            self.ruleset = choice_editor("Game", scene.rulesets.ids_by_full_name())
            self.ruleset.write(ruleset_id)
            self.ruleset.changed.connect(self._change_ruleset)
            self.heading.addWidget(label("Game", "muted"))
            self.heading.addWidget(self.ruleset.widget)
            self._update_tab_order()
            tip = f"Adds this one, and clears the form for the next ({key_name('Ctrl+Enter')})"
            self.add_second_confirm("Add and start another", self._add_another, "Ctrl", tip)
        self._update_advice()

    def accept(self) -> None:
        self._wants_another = False
        super().accept()

    def resubmit(self) -> None:
        if self._wants_another:
            self._add_another()
        else:
            self.accept()

    def _add_another(self) -> None:
        self._wants_another = True
        if self.try_submit():
            kept = {key: value for key, value in self.form.read().items() if key in ("side", "hidden", "arrives")}
            self._reset_form(kept)
            self.form.editor("name").widget.setFocus()
            self.mark_as_untouched()

    def _change_ruleset(self) -> None:
        self._reset_form(_kept_for(self.form.read(), self._ruleset, self._scene.rulesets[self.ruleset.read()]))
        self.ruleset.widget.setFocus()
        self.fit()
        self.resize(self.width(), 0)  # shrink to the new form's height

    def _reset_form(self, kept: JsonObject) -> None:
        """Replace the form with a new one for the chosen ruleset, which starts with the kept values."""
        defaults = self._defaults(self.ruleset.read(), Side(kept["side"]))
        self.set_form(self._build_form(kept | defaults | {"stats": defaults["stats"] | kept.get("stats", {})}))
        self.form.show()
        self._update_tab_order()
        self._update_advice()

    def _defaults(self, ruleset_id: str, side: Side) -> JsonObject:
        stats = self._scene.rulesets[ruleset_id].forms.default_stats(side)
        return {"ruleset": ruleset_id, "side": side, "stats": stats}

    def _build_form(self, initial: JsonObject) -> Form[Value]:
        ruleset = self._ruleset = self._scene.rulesets[initial["ruleset"]]
        bases = (_JoinParty, _Arrival, ruleset.profile_model) if self._is_joining_fight else (ruleset.profile_model,)
        omit, fold = (["tags"], ["traits"]) if self._is_joining_fight else ([], [])  # to keep it short during play
        vocabulary = Vocabulary(self._scene, ruleset)
        form = ProfileForm(create_model("CombatantForm", __base__=bases), initial, vocabulary, omit, fold)
        form.changed.connect(lambda: self._update_advice())
        if self._who is None:
            side = form.editor("side")
            side.changed.connect(lambda: form.write({"stats": _side_dependent_stats(ruleset, Side(side.read()))}))
        return form

    def _update_tab_order(self) -> None:
        set_tab_order([self.ruleset.widget, *self.form.in_tab_order(), self.confirm])

    def _update_advice(self) -> None:
        self.advice.setText(stat_advice_text(self._ruleset, self.form))

    def _save(self, values: Any) -> None:
        scene, model = self._scene, self._ruleset.profile_model
        profile = model.model_validate(values.model_dump(include=set(model.model_fields)))
        if self._who is not None:
            if profile != self._unedited:
                scene.execute(EditCombatant(who=self._who, profile=profile))
            return
        arrival = values if self._is_joining_fight else _Arrival()
        placement = Placement(hidden=arrival.hidden, alias=arrival.alias, arrives=arrival.arrives or 0)
        new_combatants = NewCombatants(profile, arrival.count, None, placement, arrival.grouped, arrival.initiative)
        command = new_combatants.to_command(scene)
        if isinstance(scene, Encounter) and profile.side.is_party and values.joins_party:
            if arrival.count > 1:
                raise Refusal("Only one at a time can be kept in the party. Untick this, or add one.", "joins_party")
            add_to_fight_and_party(scene, command)
        else:
            scene.execute(command)
        self._on_added(command.newcomers[0].who)
