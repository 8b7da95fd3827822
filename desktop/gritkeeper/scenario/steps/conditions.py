"""Steps that apply, change and clear conditions."""

from typing import Annotated, Any, Self

from pydantic import Field, StrictStr, model_validator

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.effects.effect import Effect
from gritkeeper.domain.effects.modifiers import EffectError
from gritkeeper.domain.effects.text import MAX_TEXT_LENGTH, NO_DETAILS, Details, parse_condition_text
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.ruleset.stats import ModifiersText, modifiers_in
from gritkeeper.domain.values import Flag, Name, NonNegative, Positive, Refusal, copy_with
from gritkeeper.scenario.cast import Cast, CombatantName, InvalidField, TargetNames
from gritkeeper.scenario.steps.base import (
    RunStep,
    SingleTargetStep,
    StepModel,
    named_or_active,
    require_present,
    run_command,
)


class _TimedStep(StepModel):
    amount: NonNegative | None = None
    turns: Positive | None = None
    rounds: NonNegative | None = None
    turns_of: CombatantName | None = None
    at_start: Flag = False
    shown: Flag | None = None

    def duration(self, cast: Cast, details: Details = NO_DETAILS) -> Duration | None:
        """Return the step's own duration, or else that of the details."""
        if self.turns is not None and self.rounds is not None:
            raise InvalidField("rounds cannot be given with turns")
        is_timed = self.turns is not None or self.rounds is not None
        duration = Duration(turns=self.turns, rounds=self.rounds) if is_timed else Duration.of(details)
        if not (self.turns_of or self.at_start):
            return duration
        if duration is None or duration.turns is None:
            raise InvalidField(f"{'turns_of' if self.turns_of else 'at_start'} needs turns")
        return copy_with(duration, anchor=cast[self.turns_of].who if self.turns_of else None, at_start=self.at_start)


class ConditionStep(_TimedStep):
    target: TargetNames
    name: Name | None = None  # always only a name, even with a colon in it
    text: Annotated[StrictStr, Field(max_length=MAX_TEXT_LENGTH)] = ""  # a name and its details, as in the window
    tag: DamageType | None = None
    source: CombatantName | None = None
    modifiers: ModifiersText = ""
    damage: Any = None  # `Effect` checks these four
    healing: Any = None
    save: Any = None
    sustained: Any = None

    @model_validator(mode="after")
    def _name_or_text(self) -> Self:
        if bool(self.name) == bool(self.text.strip()):
            raise ValueError("text cannot be given with name" if self.name else "name is missing")
        return self

    def prepare(self, cast: Cast) -> RunStep:
        rulesets = [cast[name].ruleset for name in self.target]
        name, amount, tag, details = (self.name, None, None, NO_DETAILS) if self.name else self._read_text(rulesets)
        command = ApplyCondition(
            targets=cast.ids(self.target),
            name=name,
            amount=amount if self.amount is None else self.amount,
            tag=self.tag or tag,
            shown=details.shown if self.shown is None else self.shown,
            duration=self.duration(cast, details),
            effect=self._effect(rulesets).with_defaults(details.effect),
        )
        return lambda encounter: encounter.execute(copy_with(command, by=named_or_active(encounter, cast, self.source)))

    def _read_text(self, rulesets: list[AnyRuleset]) -> tuple[str, int | None, str | None, Details]:
        try:
            for ruleset in rulesets:
                ruleset.check_condition_text(self.text)
        except EffectError as error:
            raise InvalidField(f"text: {error}") from None
        kind, amount, tag = rulesets[0].catalogue.parse(self.text.strip())
        return kind.name, amount, tag, parse_condition_text(self.text).details

    def _effect(self, rulesets: list[AnyRuleset]) -> Effect:
        try:
            modifiers, *_ = [modifiers_in(ruleset.stats_model, self.modifiers) for ruleset in rulesets]
        except EffectError as error:
            raise InvalidField(f"modifiers: {error}") from None
        save = self.save
        if isinstance(save, bool):  # true is a save that has no name
            save = "" if save else None
        return Effect(
            modifiers=modifiers, damage=self.damage, healing=self.healing, save=save, sustained=self.sustained
        )


def _index_of(encounter: Encounter, who: int, name: str, stack: int) -> int:
    require_present(encounter, who)
    indexes = [index for index, each in enumerate(encounter.fight.conditions[who].conditions) if each.is_named(name)]
    if stack > len(indexes):
        raise Refusal(f"{encounter.fight.profiles[who].name} does not have that condition.")
    return indexes[stack - 1]


class ChangeConditionStep(_TimedStep):
    target: CombatantName
    name: Name
    stack: Positive = 1

    def prepare(self, cast: Cast) -> RunStep:
        who, fields = cast[self.target].who, self.model_dump(include={"amount", "shown"})
        duration = self.duration(cast)

        def run(encounter: Encounter) -> Update:
            index = _index_of(encounter, who, self.name, self.stack)
            return encounter.execute(
                ChangeCondition.for_index(encounter.fight, who, index, duration=duration, **fields)
            )

        return run


class ClearStep(SingleTargetStep):
    name: Name
    stack: Positive | None = None

    def prepare(self, cast: Cast) -> RunStep:
        who, stack = cast[self.target].who, self.stack
        if stack is None:
            return run_command(ClearCondition(who=who, name=self.name))
        return lambda encounter: encounter.execute(
            ClearOneCondition.for_index(encounter.fight, who, _index_of(encounter, who, self.name, stack))
        )
