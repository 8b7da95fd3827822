"""Commands that apply, change and clear conditions."""

from typing import Self

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import ConditionApplied
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.values import Label, Name, NonNegative, Refusal, copy_with


def apply_condition(
    tx: FightTransaction,
    who: int,
    name: str,
    by: int | None,
    amount: int | None = None,
    duration: Duration | None = None,
    tag: str | None = None,
    shown: bool | None = None,
) -> None:
    catalogue = tx.ruleset_of(who).catalogue
    kind = catalogue.kind_named(name)
    if shown is None and any(other.is_named(kind.name) and other.shown is False for other in tx.conditions(who)):
        shown = False  # applying a secret again does not give it away
    source = "" if by in (None, who) else tx.name_of(by)
    condition = copy_with(kind.make_condition(amount), source=source, by=by if source else None, tag=tag, shown=shown)
    if not (catalogue.is_shown(condition) or tx.rulesets.format_1_rulings):
        condition = copy_with(condition, shown=False)  # so that no later change to the catalogue gives it away
    condition = _with_duration(tx, who, condition, duration or Duration(turns=kind.turns))
    outcome = tx.resolve(who, ConditionApplied(condition=condition))
    if outcome.landed:
        kept = (other for other in tx.conditions(who) if kind.stacks or not other.is_named(kind.name))
        tx.set_conditions(who, [*kept, condition])
    tx.log_outcome(who, condition.chip_text(tx.fight.turn.round), outcome, by=source)


def inflict_condition(tx: FightTransaction, who: int, text: str, by: int | None) -> None:
    """Apply the condition that an attack names, such as "Bleeding 3". An amount that is needed but missing is 1."""
    kind, amount, tag = tx.ruleset_of(who).catalogue.parse(text)
    if kind.missing_input(amount, tag) == "amount" and not tx.rulesets.format_1_rulings:
        amount = 1
    apply_condition(tx, who, kind.name, by, amount, tag=tag)


def end_conditions_on_rest(tx: FightTransaction, who: int) -> None:
    catalogue = tx.ruleset_of(who).catalogue
    from_catalogue = (condition for condition in tx.conditions(who) if not condition.modifier)
    ended = [condition for condition in from_catalogue if catalogue.kind_named(condition.name).ends_on_rest]
    tx.remove_conditions(who, ended)
    for condition in ended:
        tx.log(who, f"{condition.caption} ends")


def _with_duration(tx: FightTransaction, who: int, condition: Condition, duration: Duration) -> Condition:
    if duration.anchor is not None and duration.anchor not in tx.fight.participants:
        raise Refusal("The combatant whose turns would count is no longer in the fight.")
    return condition.with_duration(duration, who, tx.fight.turn.round)


class ApplyCondition(Command, stored_as="Afflict"):
    """Give each target a condition. Unless it stacks, it replaces one of the same name."""

    targets: tuple[int, ...]
    name: Name
    amount: NonNegative | None = None
    duration: Duration | None = None  # if None, the catalogue decides
    by: int | None = None
    tag: DamageType | None = None
    shown: bool | None = None  # whether the players see it; if None, a secret stays one, or else the catalogue decides

    def apply(self, tx: FightTransaction) -> str:
        names = tx.label_for(self.targets)
        for who in self.targets:
            apply_condition(tx, who, self.name, self.by, self.amount, self.duration, self.tag, self.shown)
        return f"{self.name} on {names}"


class _OnOneCondition(Command):
    """A command that finds one condition by name, since a correction may shift the indexes of the conditions."""

    who: int
    name: str
    stack: int = 0  # its index among the conditions of that name

    @classmethod
    def for_index(cls, fight: Fight, who: int, index: int, **fields: object) -> Self:
        """Return the command for the condition that now has this index among all of the combatant's."""
        names = [condition.name for condition in fight.conditions[who].conditions]
        stack = names[:index].count(names[index])
        return cls.model_validate({"who": who, "name": names[index], "stack": stack, **fields})

    def _find_index(self, tx: FightTransaction) -> int:
        combatant = tx.name_of(self.who)
        indexes = [index for index, condition in enumerate(tx.conditions(self.who)) if condition.name == self.name]
        if not 0 <= self.stack < len(indexes):
            raise Refusal(f"{combatant} no longer has that condition.")
        return indexes[self.stack]


class ChangeCondition(_OnOneCondition, stored_as="ChangeCondition"):
    """Change a condition, leaving as it is each field that is None. It keeps its position in the order of ticks."""

    amount: NonNegative | None = None
    duration: Duration | None = None
    shown: bool | None = None

    def apply(self, tx: FightTransaction) -> str:
        index, conditions = self._find_index(tx), list(tx.conditions(self.who))
        changed = conditions[index].with_amount(self.amount)
        if not changed.tick and not changed.modifier:  # an amount makes some kinds tick
            kind = tx.ruleset_of(self.who).catalogue.kind_named(changed.name)
            changed = copy_with(changed, tick=kind.make_condition(self.amount).tick)
        if self.duration:
            changed = _with_duration(tx, self.who, changed, self.duration)
        summary = f"now {changed.chip_text(tx.fight.turn.round)}"
        if self.shown is not None:
            changed = copy_with(changed, shown=self.shown)
            summary += ", shown to the players" if self.shown else ", secret"
        conditions[index] = changed
        receipt = tx.resolve(self.who, ConditionApplied(condition=changed, is_new=False)).receipt
        tx.set_conditions(self.who, conditions)
        tx.log(self.who, summary, receipt)
        return f"change {changed.name} on {tx.name_of(self.who)}"


class ClearOneCondition(_OnOneCondition, stored_as="ClearOne"):
    """Remove one stack of a condition, or one temporary ability."""

    def apply(self, tx: FightTransaction) -> str:
        index, conditions = self._find_index(tx), tx.conditions(self.who)
        tx.set_conditions(self.who, conditions[:index] + conditions[index + 1 :])
        tx.log(self.who, f"{self.name} cleared")
        return f"clear {self.name} from {tx.name_of(self.who)}"


class ClearCondition(Command, stored_as="Clear"):
    """Remove every stack of a condition."""

    who: int
    name: Name
    remedy: Label = ""  # what ended it, such as "Stand up"

    def apply(self, tx: FightTransaction) -> str:
        combatant = tx.name_of(self.who)
        conditions = tx.conditions(self.who)
        kept = [condition for condition in conditions if not condition.is_named(self.name)]
        tx.set_conditions(self.who, kept)
        cleared = f"{self.remedy}: {self.name} ends" if self.remedy else f"{self.name} cleared"
        tx.log(self.who, cleared if len(kept) < len(conditions) else f"was not {self.name}")
        return f"clear {self.name} from {combatant}"
