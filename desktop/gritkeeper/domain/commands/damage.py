"""Commands that a ruleset resolves: hits, healing, its own actions, and numbers set by hand."""

from dataclasses import replace
from typing import Annotated, ClassVar

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import end_with_rest, inflict
from gritkeeper.domain.commands.effects import enact
from gritkeeper.domain.damage import hit as hits
from gritkeeper.domain.damage.arithmetic import halve, moved, remark
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import ActionKind, Attacked, SetByHand
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.statblock import target_from_state
from gritkeeper.domain.values import Inputs, Refusal, Value, stored_as

ENVIRONMENT = "Environment"


class DamageTarget(Value):
    who: int
    half: bool = False
    action: str = "damage"
    inputs: Inputs = {}  # what else that action takes
    inflicts: str = ""
    rolled: str = ""  # the faces of any dice that the app threw for the inputs


def _kind(tx: FightTransaction, who: int, action: str) -> ActionKind:
    kind = tx.ruleset_of(who).actions.get(action)
    if kind is None:
        raise Refusal(f"The ruleset of {tx.name(who)} has no {action}.")
    return kind


class DealDamage(Command, stored_as="Strike"):
    """One roll, and a hit of it on each target."""

    targets: Annotated[tuple[DamageTarget, ...], stored_as("aims")]
    hit: Hit
    by: int | None = None
    weapon: str = ""
    rolled: str = ""

    def apply(self, tx: FightTransaction) -> str:
        targets = tx.names([aim.who for aim in self.targets])
        attacker = ENVIRONMENT if self.by is None else tx.name(self.by)
        if self.by is not None and self.weapon:
            tx.update_participant(self.by, last_weapon=self.weapon)
        if self.by is not None and (self.weapon or any(aim.action != "damage" for aim in self.targets)):
            tx.resolve(self.by, Attacked())
        for aim in self.targets:
            self._land(tx, aim, attacker)
        return f"{hits.in_words(self.hit)} to {targets}"

    def _land(self, tx: FightTransaction, aim: DamageTarget, attacker: str) -> None:
        kind = _kind(tx, aim.who, aim.action)
        inputs: dict[str, object] = {**aim.inputs, "hit": self.hit}
        halving: Receipt = ()
        if aim.half and kind.is_total:
            inputs["half"] = True
        elif aim.half:
            inputs["hit"], halving = halve(self.hit)
        outcome = tx.resolve(aim.who, kind.model.model_validate(inputs), self.by)
        unrolled = not (outcome.landed or hits.total(self.hit))  # a miss, whose damage nobody rolled
        what = ", ".join(filter(None, (self.weapon, "" if unrolled else hits.in_words(self.hit)))) or "attack"
        rolled = "; ".join(filter(None, (aim.rolled, self.rolled)))
        told = replace(outcome, receipt=(*halving, *outcome.receipt))
        tx.log_outcome(aim.who, what, told, "hit", by=attacker, attacker=self.by, rolled=rolled)
        enact(tx, aim.who, outcome.effects, self.by)
        if aim.inflicts and outcome.landed:
            inflict(tx, aim.who, aim.inflicts, self.by)


class RunAction(Command, stored_as="Act"):
    """Any action of the targets' rulesets that is no hit. It is refused only if it is for all of them."""

    action: str
    targets: tuple[int, ...]
    inputs: Inputs = {}
    rolled: str = ""
    by: int | None = None  # who did it, where it comes from a statblock's attack, such as a medkit
    weapon: str = ""
    inflicts: str = ""

    def apply(self, tx: FightTransaction) -> str:
        tx.names(self.targets)
        source = "" if self.by is None else tx.name(self.by)
        refusals: dict[int, Refusal] = {}
        for who in self.targets:
            kind = _kind(tx, who, self.action)
            label = kind.label[0].lower() + kind.label[1:]
            was_down = tx.is_down(who)
            try:
                outcome = tx.resolve(who, kind.model.model_validate(self.inputs))
            except Refusal as refusal:
                refusals[who] = refusal
                tx.log(who, label, (remark("Passed over", str(refusal)),))
                continue
            is_news = was_down and not tx.is_down(who) and not any(step.call_out for step in outcome.receipt)
            if is_news:
                outcome = replace(outcome, receipt=(*outcome.receipt, remark("Up", "up again")))
            what = f"{self.weapon}, {label}" if self.weapon else label
            tx.log_outcome(who, what, outcome, by=source, attacker=self.by, rolled=self.rolled)
            enact(tx, who, outcome.effects)
            if self.inflicts:
                inflict(tx, who, self.inflicts, self.by)
            if self.action == "rest":
                end_with_rest(tx, who)
        if not (done := [who for who in self.targets if who not in refusals]):
            raise refusals[self.targets[0]]
        targets = tx.names(done) + (f", but not {tx.names(list(refusals))}" if refusals else "")
        return f"{label}: {targets}" if kind.in_menu or self.action != "heal" else f"{label} {targets}"


class SetValues(Command, stored_as="SetDials"):
    by_hand: ClassVar[bool] = True

    who: int
    values: Annotated[dict[str, int], stored_as("dials")]  # those that the GM changed, by id

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name(self.who)
        before = dials_of(tx, self.who)
        for id_, value in self.values.items():
            if id_ not in before:
                raise Refusal(f"{name} has no {id_}.")
            if not 0 <= value <= before[id_].maximum:
                raise Refusal(f"{before[id_].label} must be from 0 to {before[id_].maximum:,}.", id_)
        wanted = {id_: editable.value for id_, editable in before.items()} | self.values
        receipt = tx.resolve(self.who, SetByHand(values=wanted)).receipt
        tx.log(self.who, "set by hand", (*dials_moved(before, dials_of(tx, self.who)), *receipt))
        return f"set {name} by hand"


class FullRestore(Command, stored_as="MakeWhole"):
    by_hand: ClassVar[bool] = True

    targets: tuple[int, ...]

    def apply(self, tx: FightTransaction) -> str:
        names = tx.names(self.targets)
        for who in self.targets:
            before = dials_of(tx, who)
            tx.set_state(target_from_state(tx.ruleset_of(who), tx.fight.profiles[who], None, who))
            tx.log(who, "is made whole", dials_moved(before, dials_of(tx, who)))
        return f"make {names} whole"


def dials_of(tx: FightTransaction, who: int) -> dict[str, EditableValue]:
    return {editable.id: editable for editable in tx.ruleset_of(who).editable_values(tx.fight.target(who))}


def dials_moved(before: dict[str, EditableValue], after: dict[str, EditableValue]) -> Receipt:
    return tuple(
        moved(id_, new.layer, old.value, new.value, None)
        for id_, new in after.items()
        if (old := before.get(id_)) and old.value != new.value
    )
