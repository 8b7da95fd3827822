"""Gives a combatant a condition, from the GM, an attack or a rule, and ends those that a rest ends."""

from gritkeeper.domain.damage.arithmetic import note_step
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.effects.effect import NO_EFFECT, Effect
from gritkeeper.domain.effects.modifiers import EffectError, describe_modifiers
from gritkeeper.domain.effects.text import NO_DETAILS, read_condition_text
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import end_concentration, end_sustained, is_concentration
from gritkeeper.domain.ruleset.actions import ConditionApplied
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.ruleset.stats import fitted_modifier
from gritkeeper.domain.values import Refusal, copy_with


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
    if outcome.landed and ruleset.replaces_concentration_reminder and not ruleset.can_attack(tx.fight.target(who)):
        end_concentration(tx, who)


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
