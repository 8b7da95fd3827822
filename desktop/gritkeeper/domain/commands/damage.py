"""Commands that a ruleset resolves: hits, healing, the ruleset's own actions, and numbers set by hand."""

from dataclasses import replace
from typing import Annotated, ClassVar

from gritkeeper.domain.commands.abilities import log_payment, pay_for
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.arithmetic import gauge_step, halve_with_receipt, note_step
from gritkeeper.domain.damage.hit import Hit, describe_hit, hit_total
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.fight.conditions import end_conditions_on_rest, inflict_condition
from gritkeeper.domain.fight.consequences import apply_consequences
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import after_outcome, remind, remind_after_hit
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import ActionKind, AttackMade, SetByHand
from gritkeeper.domain.ruleset.defences import TEMP, modifier_steps, with_damage_modifiers
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.healing import with_percent
from gritkeeper.domain.ruleset.shared_actions import SHARED_ACTIONS
from gritkeeper.domain.statblock import target_from_state
from gritkeeper.domain.values import Inputs, Percent, Refusal, Value, omitted_while, stored_as

ENVIRONMENT = "Environment"


class DamageTarget(Value):
    """One target of a hit, with the answers that the GM gave for it."""

    who: int
    half: bool = False
    action: str = "damage"  # a key of the `actions` of the target's ruleset
    inputs: Inputs = {}  # that action's fields, except the hit itself
    inflicts: str = ""  # a condition to apply if the hit lands
    rolled: str = ""  # `describe_faces` of each input that the app rolled, joined by "; ". A correction parses this.


def _action_kind(tx: FightTransaction, who: int, action: str) -> ActionKind:
    kind = tx.ruleset_of(who).actions.get(action)
    if kind is None:
        raise Refusal(f"The ruleset of {tx.name_of(who)} has no {action}.")
    return kind


def _refuse_hazard(tx: FightTransaction, who: int) -> None:
    if tx.fight.profiles[who].side.is_hazard:
        raise Refusal(f"{tx.name_of(who)} is a hazard, and has no health.")


class DealDamage(Command, stored_as="Strike"):
    """Deal the same rolled hit to each target."""

    targets: Annotated[tuple[DamageTarget, ...], stored_as("aims")]
    hit: Hit
    by: int | None = None  # the attacker; None is the environment
    weapon: str = ""  # the name of one of the attacker's attacks
    rolled: str = ""  # the faces of the damage dice
    continues: bool = omitted_while(False)  # it is a later attack of one action: it costs nothing, and shares its undo

    def apply(self, tx: FightTransaction) -> str:
        names = tx.label_for([target.who for target in self.targets])
        attacker_name = ENVIRONMENT if self.by is None else tx.name_of(self.by)
        if self.by is not None and self.weapon:
            tx.update_participant(self.by, last_weapon=self.weapon)
        if self.by is not None and (self.weapon or any(target.action != "damage" for target in self.targets)):
            tx.resolve(self.by, AttackMade())
        hit, bonus_steps = self.hit, Receipt()
        if self.by is not None:
            hit, bonus_steps = with_damage_modifiers(tx.fight.target(self.by), self.hit)
        payment = None if self.continues else pay_for(tx, self.by, self.weapon)
        for target in self.targets:
            if target.who == self.by and not self.weapon:  # a number dropped on whoever is acting is not its attack
                self._deal_to(tx, target, attacker_name, self.hit, ())
            else:
                self._deal_to(tx, target, attacker_name, hit, bonus_steps)
        log_payment(tx, payment)
        return f"{describe_hit(self.hit)} to {names}"

    def _deal_to(
        self, tx: FightTransaction, target: DamageTarget, attacker_name: str, hit: Hit, steps: Receipt
    ) -> None:
        """Deal the hit, which has the attacker's modifiers in it. `steps` is the receipt for those."""
        kind, before = _action_kind(tx, target.who, target.action), tx.fight.target(target.who)
        _refuse_hazard(tx, target.who)
        inputs: dict[str, object] = {**target.inputs, "hit": hit}
        halving_steps: Receipt = ()
        if target.half and kind.hit_is_roll_total:
            inputs["half"] = True
        elif target.half:
            inputs["hit"], halving_steps = halve_with_receipt(hit)
        outcome = tx.resolve(target.who, kind.model.model_validate(inputs), self.by)
        outcome = replace(outcome, receipt=(*steps, *halving_steps, *outcome.receipt))
        if self.by is not None and target.action != "damage":
            outcome.receipt += modifier_steps(tx.fight.target(self.by), as_attacker=True)
        is_unrolled_miss = not outcome.landed and hit_total(self.hit) == 0
        summary = join_nonempty(", ", self.weapon, "" if is_unrolled_miss else describe_hit(self.hit)) or "attack"
        rolled = join_nonempty("; ", target.rolled, self.rolled)
        tx.log_outcome(target.who, summary, outcome, "hit", by=attacker_name, attacker=self.by, rolled=rolled)
        apply_consequences(tx, target.who, outcome.consequences, self.by)
        if target.inflicts and outcome.landed:
            inflict_condition(tx, target.who, target.inflicts, self.by)
        after_outcome(tx, before, outcome, self.by, is_hit=True)
        # A game whose action has `pass_with` has asked about such a trait in the prompt.
        if outcome.landed and target.inputs.get("save") and "pass_with" not in kind.model.model_fields:
            remind(tx, target.who, "failed_save", self.by)
        if outcome.landed and self.by is not None and self.weapon:
            remind_after_hit(tx, self.by, self.weapon, target.who)


class RunAction(Command, stored_as="Act"):
    """Run a ruleset's action that is not a hit, such as "heal". Targets that refuse it are skipped, unless all do."""

    action: str
    targets: tuple[int, ...]
    inputs: Inputs = {}
    rolled: str = ""
    by: int | None = None  # this and the next two are set if it comes from a statblock's attack, such as a medkit
    weapon: str = ""
    inflicts: str = ""
    percent: Percent = omitted_while(0)  # of each target's maximum health, which "heal" and "temp" add to their amount

    def _inputs_for(self, tx: FightTransaction, who: int) -> tuple[Inputs, Receipt]:
        if not (self.percent and isinstance(given := self.inputs.get("amount", 0), int)):
            return self.inputs, ()
        amount, steps = with_percent(tx.ruleset_of(who), tx.fight.target(who), given, self.percent)
        return self.inputs | {"amount": amount}, steps

    def apply(self, tx: FightTransaction) -> str:
        tx.require(self.targets)
        source = "" if self.by is None else tx.name_of(self.by)
        refusals: dict[int, Refusal] = {}
        payment = pay_for(tx, self.by, self.weapon)
        for who in self.targets:
            kind = _action_kind(tx, who, self.action)
            label = kind.label if kind.label[:2].isupper() else kind.label[0].lower() + kind.label[1:]
            before, was_down = tx.fight.target(who), tx.is_down(who)
            try:
                if self.action == "temp" or self.action not in SHARED_ACTIONS:
                    _refuse_hazard(tx, who)
                inputs, steps = self._inputs_for(tx, who)
                action = kind.model.model_validate(inputs)
                outcome = tx.resolve(who, action)
                outcome = replace(outcome, receipt=(*steps, *outcome.receipt))
            except Refusal as refusal:
                refusals[who] = refusal
                tx.log(who, label, (note_step("Passed over", str(refusal)),))
                continue
            if was_down and not tx.is_down(who) and not any(step.call_out for step in outcome.receipt):
                outcome = replace(outcome, receipt=(*outcome.receipt, note_step("Up", "up again")))
            is_long_rest = self.action == "rest" and tx.ruleset_of(who).is_long_rest(action)
            if self.action == "rest":
                outcome = replace(outcome, receipt=(*outcome.receipt, *_reset_uses_on_rest(tx, who, is_long_rest)))
            summary = join_nonempty(", ", self.weapon, label)
            tx.log_outcome(who, summary, outcome, by=source, attacker=self.by, rolled=self.rolled)
            apply_consequences(tx, who, outcome.consequences)
            if self.inflicts:
                inflict_condition(tx, who, self.inflicts, self.by)
            if is_long_rest:
                end_conditions_on_rest(tx, who)
            after_outcome(tx, before, outcome)
        log_payment(tx, payment)
        done = [who for who in self.targets if who not in refusals]
        if not done:
            raise refusals[self.targets[0]]
        names = tx.label_for(done) + (f", but not {tx.label_for(list(refusals))}" if refusals else "")
        return f"{label}: {names}" if kind.in_menu or self.action != "heal" else f"{label} {names}"


def _reset_uses_on_rest(tx: FightTransaction, who: int, is_long: bool) -> Receipt:
    outcome = uses.reset(tx.fight.target(who), "long_rest" if is_long else "rest")
    tx.fight.pools[who] = outcome.pools
    return outcome.receipt


class SetValues(Command, stored_as="SetDials"):
    """Set some of a combatant's editable values, such as its current HP, to numbers that the GM typed."""

    overwrites_values: ClassVar[bool] = True

    who: int
    values: Annotated[dict[str, int], stored_as("dials")]  # those that the GM changed, by id

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name_of(self.who)
        before = editable_values_of(tx, self.who)
        for id_, value in self.values.items():
            if id_ not in before:
                raise Refusal(f"{name} has no {id_}.")
            editable = before[id_]
            if not editable.minimum <= value <= editable.maximum:
                least, most = sorted(map(editable.shown, (editable.minimum, editable.maximum)))
                raise Refusal(f"{editable.label} must be from {least:,} to {most:,}.", id_)
        wanted = {id_: editable.value for id_, editable in before.items()} | self.values
        target = tx.fight.target(self.who)
        outcome = tx.resolve(self.who, SetByHand(values=wanted))
        tx.log(self.who, "set by hand", (*value_changes(tx, self.who, before), *outcome.receipt))
        apply_consequences(tx, self.who, outcome.consequences)
        after_outcome(tx, target, outcome)
        return f"set {name} by hand"


class FullRestore(Command, stored_as="MakeWhole"):
    """Give the targets their initial pools, and clear all their conditions."""

    overwrites_values: ClassVar[bool] = True

    targets: tuple[int, ...]

    def apply(self, tx: FightTransaction) -> str:
        names = tx.label_for(self.targets)
        summary = "is made whole" if tx.rulesets.format_1_rulings else "is fully restored"
        for who in self.targets:
            before = editable_values_of(tx, who)
            tx.set_state(target_from_state(tx.ruleset_of(who), tx.fight.profiles[who], None, who))
            tx.log(who, summary, value_changes(tx, who, before))
        return f"restore {names} fully"


def editable_values_of(tx: FightTransaction, who: int) -> dict[str, EditableValue]:
    return {editable.id: editable for editable in tx.ruleset_of(who).editable_values(tx.fight.target(who))}


def value_changes(tx: FightTransaction, who: int, before: dict[str, EditableValue]) -> Receipt:
    """Return a receipt step for each of the combatant's editable values that has changed since `before`."""
    after = editable_values_of(tx, who)
    if TEMP in before:  # it is no editable value once it is 0
        after.setdefault(TEMP, replace(before[TEMP], value=0))
    return tuple(
        _value_step(now, before[id_].value)
        for id_, now in after.items()
        if id_ in before and before[id_].value != now.value
    )


def _value_step(now: EditableValue, before: int) -> ReceiptStep:
    step = gauge_step(now.label, now.layer, now.shown(before), now.shown(now.value), None)
    step = replace(step, before=before, after=now.value)
    return step if now.label == now.id else replace(step, gauge=now.id)
