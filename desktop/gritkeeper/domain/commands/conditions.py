"""Commands that apply, change and clear conditions."""

from itertools import product
from typing import Self

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.effects.effect import NO_EFFECT, Effect
from gritkeeper.domain.effects.modifiers import EffectError
from gritkeeper.domain.fight.conditions import apply_condition, with_duration
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import ConditionApplied
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.ruleset.stats import fitted_modifier
from gritkeeper.domain.values import Label, Name, NonNegative, Refusal, copy_with, omitted_while


class ApplyCondition(Command, stored_as="Afflict"):
    """Give each target a condition. Unless it stacks, it replaces one of the same name."""

    targets: tuple[int, ...]
    name: Name
    amount: NonNegative | None = None
    duration: Duration | None = None  # if None, the catalogue decides
    by: int | None = None
    tag: DamageType | None = None
    shown: bool | None = None  # whether the players see it; if None, a secret stays one, or else the catalogue decides
    effect: Effect = omitted_while(NO_EFFECT)

    def apply(self, tx: FightTransaction) -> str:
        names = tx.label_for(self.targets)
        self._refuse_unknown_stats(tx)
        for who in self.targets:
            apply_condition(tx, who, self.name, self.by, self.amount, self.duration, self.tag, self.shown, self.effect)
        return f"{self.name} on {names}"

    def _refuse_unknown_stats(self, tx: FightTransaction) -> None:
        for model, modifier in product({tx.ruleset_of(who).stats_model for who in self.targets}, self.effect.modifiers):
            try:
                fitted_modifier(model, modifier)
            except EffectError as error:
                raise Refusal(str(error), "modifiers") from None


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
        if not changed.tick and changed.is_ordinary:  # an amount makes some kinds tick
            kind = tx.ruleset_of(self.who).catalogue.kind_named(changed.name)
            changed = copy_with(changed, tick=kind.make_condition(self.amount).tick)
        if self.duration:
            changed = with_duration(tx, self.who, changed, self.duration)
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
