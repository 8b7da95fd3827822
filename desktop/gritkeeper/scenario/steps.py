"""A scenario's steps, and the commands that they stand for."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictStr, ValidationInfo

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ApplyCondition, ClearCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.commands.turn_order import ActNow, Delay, NextTurn
from gritkeeper.domain.damage.hit import DamageType, Part
from gritkeeper.domain.damage.notation import Notation, parse
from gritkeeper.domain.ruleset.actions import ActionKind, Damage
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import Flag, Inputs, Label, Name, NonNegative, Positive, Signed, Value
from gritkeeper.rulesets import built_in_rulesets


@dataclass(frozen=True)
class Member:
    who: int
    ruleset: AnyRuleset


Cast = dict[str, Member]
Move = Callable[[Encounter], Update]


class Unfit(ValueError):
    """A step does not fit its targets. The message starts with the field."""


def _in_cast(name: str, info: ValidationInfo) -> str:
    if name not in (info.context or {}):
        raise ValueError(f"names “{name}”, who is not among the combatants")
    return name


def _each_once(names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        raise ValueError("names a combatant twice")
    return tuple(_in_cast(name, info) for name in names)


Someone = Annotated[StrictStr, AfterValidator(_in_cast)]
Several = Annotated[
    tuple[StrictStr, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(_each_once),
]


class Step(Value):
    """Validated with the cast as the context."""

    do: str
    note: StrictStr = ""
    expect: Inputs = {}

    @abstractmethod
    def move(self, cast: Cast) -> Move: ...


def _executing(command: Command) -> Move:
    return lambda encounter: encounter.execute(command)


def _attacker(encounter: Encounter, cast: Cast, name: str | None) -> int | None:
    return cast[name].who if name else encounter.fight.active


class Untargeted(Step):
    def move(self, cast: Cast) -> Move:
        moves: dict[str, Move] = {"undo": Encounter.undo, "redo": Encounter.redo}
        return moves.get(self.do) or _executing(NextTurn() if self.do == "next_turn" else Delay())


class OnOne(Step):
    target: Someone

    def move(self, cast: Cast) -> Move:
        who = cast[self.target].who
        return _executing(RemoveCombatants(targets=(who,)) if self.do == "remove" else ActNow(who=who))


class ClearStep(OnOne):
    name: Name

    def move(self, cast: Cast) -> Move:
        return _executing(ClearCondition(who=cast[self.target].who, name=self.name))


class ConditionStep(OnOne):
    name: Name
    amount: NonNegative | None = None
    turns: Positive | None = None
    rounds: NonNegative | None = None
    tag: DamageType | None = None
    shown: Flag | None = None

    def move(self, cast: Cast) -> Move:
        if self.turns is not None and self.rounds is not None:
            raise Unfit("rounds cannot be given with turns")
        timed = self.turns is not None or self.rounds is not None
        duration = Duration(turns=self.turns, rounds=self.rounds) if timed else None
        targets = (cast[self.target].who,)
        return lambda encounter: encounter.execute(
            ApplyCondition(
                targets=targets,
                name=self.name,
                amount=self.amount,
                duration=duration,
                tag=self.tag,
                shown=self.shown,
                by=encounter.fight.active,
            )
        )


class DamageStep(Step):
    model_config = ConfigDict(extra="allow")  # the targets' rulesets check the rest

    target: Annotated[Several, Field(min_length=1)]
    damage: Notation
    half: Several = ()
    attacker: Someone | None = None
    weapon: Label = ""

    def move(self, cast: Cast) -> Move:
        if strays := set(self.half) - set(self.target):
            raise Unfit(f"half names “{min(strays)}”, who is not a target")
        extra: dict[str, Any] = self.model_extra or {}
        aims = tuple(self._aim(name, cast[name], extra) for name in self.target)
        if unknown := set(extra).difference(*(aim.inputs for aim in aims)):
            raise Unfit(f"{min(unknown)} is not a known field for this target's ruleset")
        rolled = roll(parse(self.damage))
        return lambda encounter: encounter.execute(
            DealDamage(
                targets=aims,
                hit=rolled.hit,
                by=_attacker(encounter, cast, self.attacker),
                weapon=self.weapon,
                rolled=rolled.faces,
            )
        )

    def _aim(self, name: str, member: Member, extra: Inputs) -> DamageTarget:
        model = member.ruleset.actions["damage"].model
        inputs = {key: value for key, value in extra.items() if key in model.model_fields and key != "hit"}
        model.model_validate({**inputs, "hit": ()})
        return DamageTarget(who=member.who, half=name in self.half, inputs=inputs)


def _kind(member: Member, action: str) -> ActionKind:
    if action not in member.ruleset.actions:
        raise Unfit(f"do is “{action}”, which the {member.ruleset.name} ruleset does not have")
    return member.ruleset.actions[action]


class _Written(Value):
    model_config = ConfigDict(extra="allow")

    damage: Notation

    def rolled(self) -> Roll:
        return roll(parse(self.damage))


class _Total(Value):
    model_config = ConfigDict(extra="allow")

    total: Signed
    type: DamageType | None = None

    def rolled(self) -> Roll:
        return Roll((Part(amount=max(0, self.total), type=self.type),), "", 0)


class ContestStep(OnOne):
    """A hit that comes with a roll: an attack, or a defence."""

    model_config = ConfigDict(extra="allow")  # the target's ruleset checks the rest

    attacker: Someone | None = None
    weapon: Label = ""

    def move(self, cast: Cast) -> Move:
        member = cast[self.target]
        kind = _kind(member, self.do)
        written = (_Total if kind.is_total else _Written).model_validate(self.model_extra)
        inputs, rolled = written.model_extra or {}, written.rolled()
        if "hit" in inputs:
            raise Unfit("hit is not a known field")
        kind.model.model_validate({**inputs, "hit": ()})
        aims = (DamageTarget(who=member.who, action=self.do, inputs=inputs),)

        def strike(encounter: Encounter) -> Update:
            by = None if kind.names_attacker and not self.attacker else _attacker(encounter, cast, self.attacker)
            return encounter.execute(
                DealDamage(targets=aims, hit=rolled.hit, by=by, weapon=self.weapon, rolled=rolled.faces)
            )

        return strike


class RulesetStep(OnOne):
    model_config = ConfigDict(extra="allow")  # the target's ruleset checks the rest

    def move(self, cast: Cast) -> Move:
        member, inputs = cast[self.target], self.model_extra or {}
        _kind(member, self.do).model.model_validate(inputs)
        return _executing(RunAction(action=self.do, targets=(member.who,), inputs=inputs))


_COMMON_STEPS: dict[str, type[Step]] = {
    "next_turn": Untargeted,
    "delay": Untargeted,
    "undo": Untargeted,
    "redo": Untargeted,
    "remove": OnOne,
    "act_now": OnOne,
    "clear": ClearStep,
    "condition": ConditionStep,
    "damage": DamageStep,
}


def step_model(verb: str) -> type[Step]:
    if verb in _COMMON_STEPS:
        return _COMMON_STEPS[verb]
    kind = next((ruleset.actions[verb] for ruleset in built_in_rulesets().values() if verb in ruleset.actions), None)
    if kind is None:
        raise Unfit(f"do is “{verb}”, which is not a known step")
    return ContestStep if issubclass(kind.model, Damage) else RulesetStep
