"""Steps that use an ability on a statblock, or give an item away."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationError

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import DealDamage, RunAction
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.notation import FormulaText, parse_formula, pierce_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import DamageAction
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.values import MAX_NUMBER, Flag, Inputs, Name, Refusal, Value, copy_with
from gritkeeper.scenario.cast import Cast, CombatantName, CombatantNames, InvalidField, with_own_inputs
from gritkeeper.scenario.steps.base import (
    RunStep,
    SingleTargetStep,
    StepModel,
    named_or_active,
    require_present,
    run_command,
)
from gritkeeper.scenario.steps.hits import unknown_fields
from gritkeeper.scenario.steps.prompt_answers import PromptAnswers

_MAX_ATTACKS = 500


class _AttackFields(Value):
    """What a `use` step says of its attacks: of all of them, or of one."""

    model_config = ConfigDict(extra="allow")  # the targets' rulesets check the other fields

    target: CombatantNames = ()
    damage: FormulaText | None = None  # what was rolled, in place of the attack's own dice
    half: CombatantNames = ()
    direct: Flag = False
    each: dict[str, Inputs] = {}  # the ruleset's fields for one target, by its name

    def inputs_for(self, name: str, ruleset: AnyRuleset) -> Inputs:
        pierce: Inputs = {"pierce": amount} if (amount := pierce_of(self.damage or "")) else {}
        common, own = (with_own_inputs(ruleset, each) for each in (self.model_extra or {}, self.each.get(name, {})))
        return pierce | common | own

    def check(self, cast: Cast) -> None:
        for field, names in (("half", self.half), ("each", self.each)):
            if not_targets := set(names) - set(self.target):
                raise InvalidField(f"{field} names “{min(not_targets)}”, who is not a target")
        rulesets = {name: cast[name].ruleset for name in self.target}
        for name, ruleset in rulesets.items():
            _check_inputs(ruleset, self.inputs_for(name, ruleset))
            if own_unknown := unknown_fields(self.each.get(name, {}), [ruleset]):
                raise InvalidField(f"each.{name}.{min(own_unknown)} is not a known field for this target's ruleset")
        if unknown := unknown_fields(self.model_extra or {}, rulesets.values()):
            raise InvalidField(f"{min(unknown)} is not a known field for this target's ruleset")

    def rolled(self, attack: Attack) -> Roll:
        """Roll the attack. A given amount that names no type has the type of the attack's first part."""
        own = parse_formula(attack.damage if attack.heals else attack.formula)
        if self.damage is None:
            return roll(own)
        first, *others = parse_formula(self.damage)
        return roll((first if first.type else replace(own[0], terms=first.terms), *others))


def _check_inputs(ruleset: AnyRuleset, inputs: Inputs) -> None:
    """Raise ValidationError if a field that the ruleset's hits take has a bad value."""
    models = [kind.model for kind in ruleset.actions.values() if issubclass(kind.model, DamageAction)]
    for model in models:
        try:
            model.model_validate({key: inputs[key] for key in inputs.keys() & model.model_fields.keys()} | {"hit": ()})
        except ValidationError as error:  # the attack or a roll may still supply what is missing
            wrong: list[Any] = [each for each in error.errors() if each["type"] != "missing" and each["loc"]]
            if wrong := [each for each in wrong if each["loc"][0] in inputs]:
                raise ValidationError.from_exception_data(error.title, wrong) from None


class UseStep(StepModel, _AttackFields):
    model_config = ConfigDict(extra="allow")

    name: Name
    by: CombatantName | None = None
    allow: Flag = False
    attacks: Annotated[tuple[_AttackFields, ...], Field(max_length=_MAX_ATTACKS)] = ()

    def prepare(self, cast: Cast) -> RunStep:
        abilities = (ability for member in cast.values() for ability in member.profile.abilities)
        if all(ability.name.lower() != self.name.lower() for ability in abilities):  # an item may bring it to anyone
            raise InvalidField(f"name is “{self.name}”, which is no combatant's attack or trait")
        for index in range(len(self.attacks) + 1):
            if self.target or not self.attacks or index < len(self.attacks):
                self._fields_of(index).check(cast)

        def run(encounter: Encounter) -> Update:
            updates = [encounter.execute(command) for command in self._commands(encounter, cast)]
            return replace(updates[-1], lines=[line for update in updates for line in update.lines])

        return run

    def _fields_of(self, index: int) -> _AttackFields:
        """Return the step's own fields, overridden by those for this attack of the action."""
        fields = {name: getattr(self, name) for name in _AttackFields.model_fields} | (self.model_extra or {})
        for own in self.attacks[index : index + 1]:
            fields |= own.model_dump(exclude_unset=True)
        return _AttackFields.model_construct(**fields)

    def _commands(self, encounter: Encounter, cast: Cast) -> list[Command]:
        by = named_or_active(encounter, cast, self.by)
        if by is None:
            raise Refusal("Nobody is acting.")
        ability, fields = self._usable_ability(encounter, by), self._fields_of(0)
        if not isinstance(ability, Attack):
            return [UseAbility(by=by, name=ability.name, targets=cast.ids(fields.target))]
        if not (ability.heals or ability.only_grants):
            return self._hits(encounter, cast, by, ability)
        targets = cast.ids(self._targets(encounter, by, ability, fields))
        if ability.only_grants:
            return [UseAbility(by=by, name=ability.name, targets=targets)]
        rolled = fields.rolled(ability)
        command = RunAction(
            action="temp" if ability.gives_temp else "heal",
            targets=targets,
            inputs={"amount": min(hit_total(rolled.hit), MAX_NUMBER)},
            percent=ability.percent,
            rolled=rolled.faces,
            by=by,
            weapon=ability.name,
            inflicts=ability.condition,
        )
        return [command]

    def _usable_ability(self, encounter: Encounter, by: int) -> Ability:
        require_present(encounter, by)
        profile, user = encounter.fight.profiles[by], encounter.fight.target(by)
        ability = next((each for each in profile.abilities if each.name.lower() == self.name.lower()), None)
        if ability is None:
            raise Refusal(f"{profile.name} has no ability named {self.name}.")
        if not self.allow:
            if not encounter.ruleset_of(by).can_use(user, ability):
                raise Refusal(f"{ability.name} needs a phase that has not begun, or an item that is not equipped.")
            if reason := uses.shortage(user, ability):
                raise Refusal(reason)
        return ability

    @staticmethod
    def _targets(encounter: Encounter, by: int, attack: Attack, fields: _AttackFields) -> tuple[str, ...]:
        if not fields.target and attack.aim != "self":
            raise Refusal(f"{attack.name} needs a target.")
        return fields.target or (encounter.fight.profiles[by].name,)

    def _hits(self, encounter: Encounter, cast: Cast, by: int, ability: Attack) -> list[Command]:
        """Return a command for each attack of the action. All are tried first, so a refusal changes nothing."""
        sequence = encounter.fight.profiles[by].attack_sequence(ability)
        sequence = [attack for attack in sequence if not (attack.heals or attack.only_grants)]
        if len(self.attacks) > len(sequence):
            raise Refusal(f"attacks lists {len(self.attacks)}, and {ability.name} makes {len(sequence)}.")
        tx, commands = FightTransaction(encounter.fight, encounter.rulesets), list[Command]()
        for index, attack in enumerate(sequence):
            fields = self._fields_of(index)
            names, rolled = self._targets(encounter, by, attack, fields), fields.rolled(attack)
            tx.require(cast.ids(names))
            incoming = IncomingHit(rolled.hit, {}, attack, tx.fight.target(by), direct=fields.direct)
            answers = PromptAnswers(tx, incoming, rolled)
            targets = [
                answers.target(cast[name].who, fields.inputs_for(name, cast[name].ruleset), name in fields.half)
                for name in names
            ]
            command = DealDamage(targets=tuple(targets), hit=rolled.hit, by=by, weapon=attack.name, rolled=rolled.faces)
            commands.append(copy_with(command, continues=index > 0))
            commands[-1].apply(tx)
        return commands


class GiveStep(SingleTargetStep):
    name: Name
    to: CombatantName

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(GiveItem(who=cast[self.target].who, to=cast[self.to].who, name=self.name))
