"""Steps that a ruleset resolves: damage, attack and defence rolls, and its other actions."""

from collections.abc import Iterable

from pydantic import ConfigDict

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import Roll, roll, roll_from_notation
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.damage.hit import DamagePart, DamageType
from gritkeeper.domain.damage.notation import DamageOrPercentText, FormulaText, gives_temp, parse_formula, pierce_of
from gritkeeper.domain.ruleset.actions import ActionKind, DamageAction
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import Inputs, Label, Signed, Value, form_field_of
from gritkeeper.scenario.cast import (
    Cast,
    CastMember,
    CombatantName,
    CombatantNames,
    InvalidField,
    TargetNames,
    with_own_inputs,
)
from gritkeeper.scenario.steps.base import (
    RunStep,
    SingleTargetStep,
    StepModel,
    named_or_active,
    require_present,
    run_command,
)
from gritkeeper.scenario.steps.healing import healing_command


def _with_pierce(inputs: Inputs, damage: str) -> Inputs:
    """Return the inputs with the pierce that ends the damage, as in `9 kinetic ap 2`."""
    if not (pierce := pierce_of(damage)):
        return inputs
    if "pierce" in inputs:
        raise InvalidField("pierce is given twice: in its own field, and at the end of damage")
    return inputs | {"pierce": pierce}


def unknown_fields(fields: Inputs, rulesets: Iterable[AnyRuleset], action: str | None = None) -> set[str]:
    """Return those of a step's fields and `inputs` that no ruleset takes, in this action or by default in any hit."""
    own = fields.get("inputs")
    unknown, unknown_inputs = fields.keys() - {"inputs"}, set(own if isinstance(own, dict) else ())
    for ruleset in rulesets:
        models = [kind.model for id_, kind in ruleset.actions.items() if action in (None, id_)]
        known = {name for model in models if issubclass(model, DamageAction) for name in model.model_fields} - {"hit"}
        unknown -= known
        unknown_inputs = {id_ for id_ in unknown_inputs if ruleset.input_field_name(id_) not in known}
    return unknown | {f"inputs.{id_}" for id_ in unknown_inputs}


class DamageStep(StepModel):
    model_config = ConfigDict(extra="allow")  # the targets' rulesets check the other fields

    target: TargetNames
    damage: DamageOrPercentText
    half: CombatantNames = ()
    attacker: CombatantName | None = None
    weapon: Label = ""

    def prepare(self, cast: Cast) -> RunStep:
        if not_targets := set(self.half) - set(self.target):
            raise InvalidField(f"half names “{min(not_targets)}”, who is not a target")
        if parse_formula(self.damage)[0].percent:
            return self._heal(cast)
        extra_fields = _with_pierce(self.model_extra or {}, self.damage)
        targets = tuple(self._damage_target(name, cast[name], extra_fields) for name in self.target)
        if unknown := unknown_fields(extra_fields, [cast[name].ruleset for name in self.target], "damage"):
            raise InvalidField(f"{min(unknown)} is not a known field for this target's ruleset")
        rolled = roll(parse_formula(self.damage))

        def run(encounter: Encounter) -> Update:
            by = named_or_active(encounter, cast, self.attacker)
            command = DealDamage(targets=targets, hit=rolled.hit, by=by, weapon=self.weapon, rolled=rolled.faces)
            return encounter.execute(command)

        return run

    def _heal(self, cast: Cast) -> RunStep:
        if others := self.model_fields_set - {"target", "damage"} - StepModel.model_fields.keys():
            raise InvalidField(f"{min(others)} does not go with a percentage, which heals")
        action = "temp" if gives_temp(self.damage) else "heal"
        return run_command(healing_command(action, cast.ids(self.target), roll(parse_formula(self.damage)), {}))

    def _damage_target(self, name: str, member: CastMember, extra_fields: Inputs) -> DamageTarget:
        """Return the target with those of the extra fields that its own ruleset knows."""
        model = member.ruleset.actions["damage"].model
        given = with_own_inputs(member.ruleset, extra_fields)
        inputs = {key: value for key, value in given.items() if key in model.model_fields and key != "hit"}
        model.model_validate({**inputs, "hit": ()})
        return DamageTarget(who=member.who, half=name in self.half, inputs=inputs)


def _action_kind(member: CastMember, verb: str) -> ActionKind:
    if verb not in member.ruleset.actions:
        raise InvalidField(f"do is “{verb}”, which the {member.ruleset.name} ruleset does not have")
    return member.ruleset.actions[verb]


class _DamageAsNotation(Value):
    model_config = ConfigDict(extra="allow")

    damage: FormulaText

    def to_roll(self) -> Roll:
        return roll(parse_formula(self.damage))


class _DamageAsTotal(Value):
    model_config = ConfigDict(extra="allow")

    total: Signed
    type: DamageType | None = None

    def to_roll(self) -> Roll:
        return Roll((DamagePart(amount=max(0, self.total), type=self.type),), "", 0)


class RulesetHitStep(SingleTargetStep):
    """One of a ruleset's own actions that deals damage, such as an attack roll or a defence roll."""

    model_config = ConfigDict(extra="allow")  # the target's ruleset checks the other fields

    attacker: CombatantName | None = None
    weapon: Label = ""

    def prepare(self, cast: Cast) -> RunStep:
        kind = _action_kind(cast[self.target], self.do)
        damage = (_DamageAsTotal if kind.hit_is_roll_total else _DamageAsNotation).model_validate(self.model_extra)
        inputs, rolled = _with_pierce(damage.model_extra or {}, getattr(damage, "damage", "")), damage.to_roll()
        inputs = with_own_inputs(cast[self.target].ruleset, inputs)
        if "hit" in inputs:
            raise InvalidField("hit is not a known field")
        kind.model.model_validate({**inputs, "hit": ()})
        targets = (DamageTarget(who=cast[self.target].who, action=self.do, inputs=inputs),)

        def run(encounter: Encounter) -> Update:
            by = (
                None if kind.affects_attacker and not self.attacker else named_or_active(encounter, cast, self.attacker)
            )
            command = DealDamage(targets=targets, hit=rolled.hit, by=by, weapon=self.weapon, rolled=rolled.faces)
            return encounter.execute(command)

        return run


class RulesetActionStep(SingleTargetStep):
    model_config = ConfigDict(extra="allow")  # the target's ruleset checks the other fields

    def prepare(self, cast: Cast) -> RunStep:
        member = cast[self.target]
        inputs = with_own_inputs(member.ruleset, self.model_extra or {})
        _action_kind(member, self.do).model.model_validate(inputs)
        return run_command(RunAction(action=self.do, targets=(member.who,), inputs=inputs))


class GameCheckStep(SingleTargetStep):
    """A check of a game that is data. By default the app rolls it, against the DC of its first open reminder."""

    roll: Signed | None = None
    total: Signed | None = None
    against: Signed | None = None

    def prepare(self, cast: Cast) -> RunStep:
        who, kind = cast[self.target].who, _action_kind(cast[self.target], self.do)

        def run(encounter: Encounter) -> Update:
            require_present(encounter, who)
            given, faces = self.model_dump(include={"roll", "total", "against"}, exclude_none=True), ""
            model = encounter.ruleset_of(who).forms.form_model([encounter.fight.target(who)], self.do) or kind.model
            if self.roll is None and self.total is None and (field := form_field_of(model.model_fields["roll"])):
                given["roll"], faces = roll_from_notation(field.dice)
            offered = next(
                (each.inputs for each in cast.reminders.offers(encounter, who) if each.action == self.do), {}
            )
            return encounter.execute(RunAction(action=self.do, targets=(who,), inputs=offered | given, rolled=faces))

        return run
