"""The models that validate a scenario's steps, and turn each into a function that plays it."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictStr, ValidationInfo

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ApplyCondition, ClearCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.commands.turn_order import ActNow, Delay, NextTurn
from gritkeeper.domain.damage.hit import DamagePart, DamageType
from gritkeeper.domain.damage.notation import FormulaText, parse_formula
from gritkeeper.domain.effects.effect import Effect
from gritkeeper.domain.effects.modifiers import EffectError
from gritkeeper.domain.ruleset.actions import ActionKind, DamageAction
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.ruleset.stats import ModifiersText, modifiers_in
from gritkeeper.domain.values import Flag, Inputs, Label, Name, NonNegative, Positive, Signed, Value, copy_with
from gritkeeper.rulesets import built_in_rulesets


class CastMember(NamedTuple):
    who: int
    ruleset: AnyRuleset


Cast = dict[str, CastMember]  # the scenario's combatants, by name
RunStep = Callable[[Encounter], Update]


class InvalidField(ValueError):
    """A field of a step or of a combatant is wrong. The message starts with the field's name."""


def _check_name(name: str, info: ValidationInfo) -> str:
    if name not in (info.context or {}):
        raise ValueError(f"names “{name}”, who is not among the combatants")
    return name


def _check_names(names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        raise ValueError("names a combatant twice")
    return tuple(_check_name(name, info) for name in names)


CombatantName = Annotated[StrictStr, AfterValidator(_check_name)]
CombatantNames = Annotated[
    tuple[StrictStr, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(_check_names),
]


class StepModel(Value):
    """A step as it is written in the file. Validate it with the cast as pydantic's context."""

    do: str
    note: StrictStr = ""
    expect: Inputs = {}

    @abstractmethod
    def prepare(self, cast: Cast) -> RunStep:
        """Check the step against its targets' rulesets and roll its dice. Return the function that plays it."""


def _run_command(command: Command) -> RunStep:
    return lambda encounter: encounter.execute(command)


def _attacker(encounter: Encounter, cast: Cast, name: str | None) -> int | None:
    return cast[name].who if name else encounter.fight.active


class HistoryStep(StepModel):
    def prepare(self, cast: Cast) -> RunStep:
        return Encounter.undo if self.do == "undo" else Encounter.redo


class TurnStep(StepModel):
    def prepare(self, cast: Cast) -> RunStep:
        return _run_command(NextTurn() if self.do == "next_turn" else Delay())


class SingleTargetStep(StepModel):
    target: CombatantName

    def prepare(self, cast: Cast) -> RunStep:
        who = cast[self.target].who
        return _run_command(RemoveCombatants(targets=(who,)) if self.do == "remove" else ActNow(who=who))


class ClearStep(SingleTargetStep):
    name: Name

    def prepare(self, cast: Cast) -> RunStep:
        return _run_command(ClearCondition(who=cast[self.target].who, name=self.name))


class ConditionStep(SingleTargetStep):
    name: Name
    amount: NonNegative | None = None
    turns: Positive | None = None
    rounds: NonNegative | None = None
    tag: DamageType | None = None
    shown: Flag | None = None
    modifiers: ModifiersText = ""

    def prepare(self, cast: Cast) -> RunStep:
        if self.turns is not None and self.rounds is not None:
            raise InvalidField("rounds cannot be given with turns")
        is_timed = self.turns is not None or self.rounds is not None
        duration = Duration(turns=self.turns, rounds=self.rounds) if is_timed else None
        fields = self.model_dump(include={"name", "amount", "tag", "shown"})
        try:
            effect = Effect(modifiers=modifiers_in(cast[self.target].ruleset.stats_model, self.modifiers))
        except EffectError as error:
            raise InvalidField(f"modifiers: {error}") from None
        command = ApplyCondition(targets=(cast[self.target].who,), duration=duration, effect=effect, **fields)
        return lambda encounter: encounter.execute(copy_with(command, by=encounter.fight.active))


class DamageStep(StepModel):
    model_config = ConfigDict(extra="allow")  # the targets' rulesets check the other fields

    target: Annotated[CombatantNames, Field(min_length=1)]
    damage: FormulaText
    half: CombatantNames = ()
    attacker: CombatantName | None = None
    weapon: Label = ""

    def prepare(self, cast: Cast) -> RunStep:
        if not_targets := set(self.half) - set(self.target):
            raise InvalidField(f"half names “{min(not_targets)}”, who is not a target")
        extra_fields = self.model_extra or {}
        targets = tuple(self._damage_target(name, cast[name], extra_fields) for name in self.target)
        if unknown := set(extra_fields).difference(*(target.inputs for target in targets)):
            raise InvalidField(f"{min(unknown)} is not a known field for this target's ruleset")
        rolled = roll(parse_formula(self.damage))

        def run(encounter: Encounter) -> Update:
            by = _attacker(encounter, cast, self.attacker)
            command = DealDamage(targets=targets, hit=rolled.hit, by=by, weapon=self.weapon, rolled=rolled.faces)
            return encounter.execute(command)

        return run

    def _damage_target(self, name: str, member: CastMember, extra_fields: Inputs) -> DamageTarget:
        """Return the target with those of the extra fields that its own ruleset knows."""
        model = member.ruleset.actions["damage"].model
        inputs = {key: value for key, value in extra_fields.items() if key in model.model_fields and key != "hit"}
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
        inputs, rolled = damage.model_extra or {}, damage.to_roll()
        if "hit" in inputs:
            raise InvalidField("hit is not a known field")
        kind.model.model_validate({**inputs, "hit": ()})
        targets = (DamageTarget(who=cast[self.target].who, action=self.do, inputs=inputs),)

        def run(encounter: Encounter) -> Update:
            by = None if kind.affects_attacker and not self.attacker else _attacker(encounter, cast, self.attacker)
            command = DealDamage(targets=targets, hit=rolled.hit, by=by, weapon=self.weapon, rolled=rolled.faces)
            return encounter.execute(command)

        return run


class RulesetActionStep(SingleTargetStep):
    model_config = ConfigDict(extra="allow")  # the target's ruleset checks the other fields

    def prepare(self, cast: Cast) -> RunStep:
        member, inputs = cast[self.target], self.model_extra or {}
        _action_kind(member, self.do).model.model_validate(inputs)
        return _run_command(RunAction(action=self.do, targets=(member.who,), inputs=inputs))


_COMMON_STEPS: dict[str, type[StepModel]] = {
    "next_turn": TurnStep,
    "delay": TurnStep,
    "undo": HistoryStep,
    "redo": HistoryStep,
    "remove": SingleTargetStep,
    "act_now": SingleTargetStep,
    "clear": ClearStep,
    "condition": ConditionStep,
    "damage": DamageStep,
}


def step_model(verb: str) -> type[StepModel]:
    if verb in _COMMON_STEPS:
        return _COMMON_STEPS[verb]
    for ruleset in built_in_rulesets().values():
        if verb in ruleset.actions:  # rulesets that share a verb must agree on whether it deals damage
            return RulesetHitStep if issubclass(ruleset.actions[verb].model, DamageAction) else RulesetActionStep
    raise InvalidField(f"do is “{verb}”, which is not a known step")
