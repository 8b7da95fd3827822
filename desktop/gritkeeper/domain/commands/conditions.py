"""Commands that apply, change and clear conditions."""

from itertools import product
from typing import Self

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.arithmetic import note_step
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.effects.effect import NO_EFFECT, Effect
from gritkeeper.domain.effects.modifiers import EffectError, describe_modifiers
from gritkeeper.domain.effects.text import NO_DETAILS, read_condition_text
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import end_sustained, is_concentration
from gritkeeper.domain.ruleset.actions import ConditionApplied
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.ruleset.stats import fitted_modifier
from gritkeeper.domain.values import Label, Name, NonNegative, Refusal, copy_with, omitted_while


def apply_condition(
    tx: FightTransaction,
    who: int,
    name: str,
    by: int | None,
    amount: int | None = None,
    duration: Duration | None = None,
    tag: str | None = None,
    shown: bool | None = None,
    effect: Effect = NO_EFFECT,
) -> None:
    """Give the combatant a condition. A modifier that its game has no place for is left out, and the log says so."""
    ruleset = tx.ruleset_of(who)
    catalogue, kind = ruleset.catalogue, ruleset.catalogue.kind_named(name)
    if shown is None and any(other.is_named(kind.name) and other.shown is False for other in tx.conditions(who)):
        shown = False  # applying a secret again does not give it away
    source = "" if by in (None, who) else tx.name_of(by)
    condition = copy_with(kind.make_condition(amount), source=source, by=by if source else None, tag=tag, shown=shown)
    steps: Receipt = ()
    if kind.details or effect != NO_EFFECT:
        effect, steps = _fitted_effect(ruleset, effect.with_defaults(kind.default_effect))
        condition = condition.with_effect(effect).with_amount(amount)
        condition = copy_with(condition, sustainer=(by or who) if effect.sustained else None)
    if not (catalogue.is_shown(condition) or tx.rulesets.format_1_rulings):
        condition = copy_with(condition, shown=False)  # so that no later change to the catalogue gives it away
    condition = with_duration(
        tx, who, condition, duration or Duration(turns=None if effect.has_own_ending else kind.turns)
    )
    outcome = tx.resolve(who, ConditionApplied(condition=condition))
    if outcome.landed:
        kept = (other for other in tx.conditions(who) if kind.stacks or not other.is_named(kind.name))
        tx.set_conditions(who, [*kept, condition])
        outcome.receipt += steps
    tx.log_outcome(who, condition.chip_text(tx.fight.turn.round), outcome, by=source)
    if outcome.landed and condition.sustainer and is_concentration(condition):  # it concentrates on one at a time
        end_sustained(tx, condition.sustainer, lambda other: is_concentration(other) and other.name != condition.name)


def _fitted_effect(ruleset: AnyRuleset, effect: Effect) -> tuple[Effect, Receipt]:
    """Return the effect with the ids of the game's stats, and a receipt that says what it does and what is left out."""
    modifiers, left_out = [], []
    for modifier in effect.modifiers:
        try:
            modifiers.append(fitted_modifier(ruleset.stats_model, modifier))
        except EffectError:
            left_out.append(note_step("Left out", f"{ruleset.name} has no place for {describe_modifiers([modifier])}"))
    effect = copy_with(effect, modifiers=tuple(modifiers))
    text = effect.describe(ruleset.stats_model.modifier_labels())
    return effect, (*([note_step("Effect", text)] if text else []), *left_out)


def inflict_condition(tx: FightTransaction, who: int, text: str, by: int | None) -> None:
    """Apply the condition that an attack names, such as "Bleeding 3". An amount that is needed but missing is 1."""
    catalogue = tx.ruleset_of(who).catalogue
    if tx.rulesets.format_1_rulings:  # conditions had no details then, so a colon is a part of the name
        kind, amount, tag = catalogue.parse_head(text)
        apply_condition(tx, who, kind.name, by, amount, tag=tag)
        return
    (kind, amount, tag), details = catalogue.parse(text), read_condition_text(text).details
    if kind.missing_input(amount, tag) == "amount" and not details.effect.damage:
        amount = 1
    shown = details.shown
    if shown is None and details != NO_DETAILS and by in tx.fight.profiles and tx.fight.profiles[by].side.is_party:
        shown = kind.shown or None  # the players know their own abilities
    apply_condition(tx, who, kind.name, by, amount, Duration.of(details), tag, shown, details.effect)


def end_conditions_on_rest(tx: FightTransaction, who: int) -> None:
    catalogue = tx.ruleset_of(who).catalogue
    from_catalogue = (condition for condition in tx.conditions(who) if condition.is_ordinary)
    ended = [condition for condition in from_catalogue if catalogue.kind_named(condition.name).ends_on_rest]
    tx.remove_conditions(who, ended)
    for condition in ended:
        tx.log(who, f"{condition.caption} ends")


def with_duration(tx: FightTransaction, who: int, condition: Condition, duration: Duration) -> Condition:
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
