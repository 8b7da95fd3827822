"""Commands that apply, change and clear conditions."""

from typing import Self

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import ConditionApplied
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.values import Label, Name, NonNegative, Refusal, copy_with


def afflict(
    tx: FightTransaction,
    who: int,
    name: str,
    by: int | None,
    amount: int | None = None,
    duration: Duration | None = None,
    tag: str | None = None,
    shown: bool | None = None,
) -> None:
    kind = tx.ruleset_of(who).catalogue.kind_named(name)
    if shown is None and any(each.is_named(kind.name) and each.shown is False for each in tx.conditions(who)):
        shown = False  # applying a secret again does not give it away
    source = "" if by in (None, who) else tx.name(by)
    condition = copy_with(kind.instance(amount), source=source, by=by if source else None, tag=tag, shown=shown)
    if not (tx.ruleset_of(who).catalogue.is_shown(condition) or tx.rulesets.format_1_rulings):
        condition = copy_with(condition, shown=False)  # so that no later change to the catalogue gives it away
    condition = _timed(tx, who, condition, duration or Duration(turns=kind.turns))
    outcome = tx.resolve(who, ConditionApplied(condition=condition))
    if outcome.landed:
        kept = (other for other in tx.conditions(who) if kind.stacks or not other.is_named(kind.name))
        tx.set_conditions(who, [*kept, condition])
    tx.log_outcome(who, condition.chip(tx.fight.turn.round), outcome, by=source)


def inflict(tx: FightTransaction, who: int, written: str, by: int | None) -> None:
    """Apply an attack's condition. One that needs an amount, where the attack gives none, gets 1."""
    kind, amount, tag = tx.ruleset_of(who).catalogue.parse(written)
    if kind.missing_input(amount, tag) == "amount" and not tx.rulesets.format_1_rulings:
        amount = 1
    afflict(tx, who, kind.name, by, amount, tag=tag)


def end_with_rest(tx: FightTransaction, who: int) -> None:
    game, conditions = tx.ruleset_of(who), tx.conditions(who)
    ended = [each for each in conditions if not each.modifier and game.catalogue.kind_named(each.name).ends_on_rest]
    tx.set_conditions(who, (each for each in conditions if each not in ended))
    for condition in ended:
        tx.log(who, f"{condition.caption} ends")


def _timed(tx: FightTransaction, who: int, condition: Condition, duration: Duration) -> Condition:
    if duration.anchor is not None and duration.anchor not in tx.fight.participants:
        raise Refusal("The combatant whose turns would count is no longer in the fight.")
    return condition.with_duration(duration, who, tx.fight.turn.round)


class ApplyCondition(Command, stored_as="Afflict"):
    targets: tuple[int, ...]
    name: Name
    amount: NonNegative | None = None
    duration: Duration | None = None  # the catalogue's, if none
    by: int | None = None
    tag: DamageType | None = None
    shown: bool | None = None  # to the players; the catalogue's choice, if none

    def apply(self, tx: FightTransaction) -> str:
        targets = tx.names(self.targets)
        for who in self.targets:
            afflict(tx, who, self.name, self.by, self.amount, self.duration, self.tag, self.shown)
        return f"{self.name} on {targets}"


class _OnOneCondition(Command):
    """It goes by name: after a correction, another condition may have its place."""

    who: int
    name: str
    stack: int = 0  # among those of that name

    @classmethod
    def at(cls, fight: Fight, who: int, place: int, **rest: object) -> Self:
        names = [condition.name for condition in fight.conditions[who].conditions]
        return cls.model_validate(
            {"who": who, "name": names[place], "stack": names[:place].count(names[place]), **rest}
        )

    def _place(self, tx: FightTransaction) -> int:
        bearer = tx.name(self.who)
        places = [at for at, condition in enumerate(tx.conditions(self.who)) if condition.name == self.name]
        if not 0 <= self.stack < len(places):
            raise Refusal(f"{bearer} no longer has that condition.")
        return places[self.stack]


class ChangeCondition(_OnOneCondition, stored_as="ChangeCondition"):
    """Unlike applying it again, this keeps its place in the order of ticks."""

    amount: NonNegative | None = None
    duration: Duration | None = None  # as it is, if none
    shown: bool | None = None  # to the players; as it is, if none

    def apply(self, tx: FightTransaction) -> str:
        place, conditions = self._place(tx), list(tx.conditions(self.who))
        changed = conditions[place].with_amount(self.amount)
        if not changed.tick and not changed.modifier:  # an amount makes some kinds tick
            changed = copy_with(
                changed, tick=tx.ruleset_of(self.who).catalogue.kind_named(changed.name).instance(self.amount).tick
            )
        if self.duration:
            changed = _timed(tx, self.who, changed, self.duration)
        said = f"now {changed.chip(tx.fight.turn.round)}"
        if self.shown is not None:
            changed = copy_with(changed, shown=self.shown)
            said += ", shown to the players" if self.shown else ", secret"
        conditions[place] = changed
        receipt = tx.resolve(self.who, ConditionApplied(condition=changed, is_new=False)).receipt
        tx.set_conditions(self.who, conditions)
        tx.log(self.who, said, receipt)
        return f"change {changed.name} on {tx.name(self.who)}"


class ClearOneCondition(_OnOneCondition, stored_as="ClearOne"):
    """One stack of a condition, or a timed ability."""

    def apply(self, tx: FightTransaction) -> str:
        place = self._place(tx)
        tx.set_conditions(self.who, (each for at, each in enumerate(tx.conditions(self.who)) if at != place))
        tx.log(self.who, f"{self.name} cleared")
        return f"clear {self.name} from {tx.name(self.who)}"


class ClearCondition(Command, stored_as="Clear"):
    """Every stack."""

    who: int
    name: Name
    remedy: Label = ""  # what ended it, such as "Stand up"

    def apply(self, tx: FightTransaction) -> str:
        bearer = tx.name(self.who)
        conditions = tx.conditions(self.who)
        kept = [condition for condition in conditions if not condition.is_named(self.name)]
        tx.set_conditions(self.who, kept)
        cleared = f"{self.remedy}: {self.name} ends" if self.remedy else f"{self.name} cleared"
        tx.log(self.who, cleared if len(kept) < len(conditions) else f"was not {self.name}")
        return f"clear {self.name} from {bearer}"
