"""What follows from an event in a fight: new phases, effects that end with their source, and reminders for the GM.

A reminder is a log line with an `Offer`. It changes nothing until the GM takes it.
"""

from collections.abc import Callable, Container, Sequence
from itertools import islice
from typing import Any

from gritkeeper.domain.abilities import RECHARGE_DIE, Ability, Attack, Trigger
from gritkeeper.domain.damage.receipt import Offer, ReceiptStep
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import schedule, slots_of
from gritkeeper.domain.fight.weapons import can_attack
from gritkeeper.domain.names import join_names, join_nonempty
from gritkeeper.domain.ruleset import phases, uses
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.shared_actions import CONCENTRATING, CONCENTRATION
from gritkeeper.domain.ruleset.stats import Phase
from gritkeeper.domain.values import Inputs, copy_with

_MAX_REMINDER_LENGTH = 300
_TRIGGERS_WITH_CHOICES = ("other_turn_end", "round_start", "round_end", "turn_start", "turn_end")


def after_outcome(
    tx: FightTransaction, before: AnyTarget, outcome: Outcome[Any], attacker: int | None = None, is_hit: bool = False
) -> None:
    """Follow up what has just happened to a combatant. `before` is how it was, and a tick is not `is_hit`."""
    who, after, ruleset = before.who, tx.fight.target(before.who), tx.ruleset_of(before.who)
    if not ruleset.is_standing(after):
        if ruleset.is_standing(before):
            end_sustained(tx, who, lambda condition: True)
            if ruleset.replaces_concentration_reminder:
                end_concentration(tx, who)
        if ruleset.is_down(after) and not ruleset.is_down(before):
            remind(tx, who, "down", attacker)
        return
    for phase in phases.reached_phases(after)[before.pools.phase :] if after.pools.phase else ():
        _announce_phase(tx, after, phase)
    if any(step.is_breakthrough for step in outcome.receipt):
        remind(tx, who, "breakthrough", attacker)
    if is_hit and outcome.landed:
        remind(tx, who, "hit", attacker)
    if any(map(_is_harm, outcome.receipt)) and not ruleset.replaces_concentration_reminder:
        _remind_of_concentration(tx, who)


def remind(tx: FightTransaction, who: int, trigger: Trigger, against: int | None = None, phase: str = "") -> None:
    """Offer each of the combatant's abilities that has this trigger, and that it can use and pay for."""
    if tx.fight.participants[who].withdrawn:
        return
    # Those that one counter pays for, such as legendary actions, are alternatives. They share one offer.
    alternatives: dict[object, list[Ability]] = {}
    for index, ability in enumerate(tx.fight.profiles[who].abilities):
        if ability.trigger != trigger or (trigger == "phase" and ability.phase.lower() not in ("", phase.lower())):
            continue
        target = tx.fight.target(who)
        if tx.ruleset_of(who).can_use(target, ability) and not uses.shortage(target, ability):
            is_alternative = ability.counter and trigger in _TRIGGERS_WITH_CHOICES
            alternatives.setdefault(ability.counter.lower() if is_alternative else index, []).append(ability)
    for first, *others in alternatives.values():
        if others:
            _offer_choice(tx, who, (first, *others))
        else:
            _offer_ability(tx, who, first, against)


def remind_at_turn_start(tx: FightTransaction, who: int) -> None:
    target = tx.fight.target(who)
    for ability in uses.by_uses_name(target.abilities).values():
        if uses.needs_recharge(target, ability):
            text = f"recharges {ability.uses_name} on {uses.recharge_range(ability)}."
            offer = _immediate(text, "It does", "recharge_ability", ability.uses_name, {"name": ability.uses_name})
            _log_offer(tx, who, f"{ability.uses_name} may recharge", copy_with(offer, dice=f"1d{RECHARGE_DIE}"))
    remind(tx, who, "turn_start")


def remind_at_turn_end(tx: FightTransaction, who: int) -> None:
    saves = {each.name: each.effect.save for each in tx.conditions(who) if each.effect.save is not None}
    for name, save in saves.items():
        text = f"saves to end {name} ({save})." if save else f"saves to end {name}."
        _log_offer(tx, who, f"may save to end {name}", _immediate(text, "It succeeds", "save", name, {"name": name}))
    remind(tx, who, "turn_end")


def remind_everyone(tx: FightTransaction, trigger: Trigger) -> None:
    fight = tx.fight
    for who in fight.lineup:
        has_trigger = any(ability.trigger == trigger for ability in fight.profiles[who].abilities)
        if has_trigger and fight.has_arrived(who) and status.is_standing(tx.rulesets, fight, who):
            remind(tx, who, trigger)


def remind_after_hit(tx: FightTransaction, who: int, weapon: str, target: int) -> None:
    """Offer what may follow the attacker's hit. An ability named "Bite: venom" follows only attacks called Bite."""
    following = [ability for ability in tx.fight.profiles[who].abilities if ability.trigger == "after_hit"]
    if any(ability.name == weapon for ability in following) or status.loses_turn(tx.rulesets, tx.fight, target):
        return
    attacker = tx.fight.target(who)
    for ability in following:
        attack, colon, _ = ability.name.partition(":")
        is_due = not colon or f"{weapon} ".lower().startswith(f"{attack.strip()} ".lower())
        if is_due and tx.ruleset_of(who).can_use(attacker, ability) and not uses.shortage(attacker, ability):
            _offer_ability(tx, who, ability, target)


def remind_between_turns(tx: FightTransaction, left_out: Container[int]) -> None:
    """Offer what is used as another's turn ends, to all but those whose turn has just ended or begun."""
    fight = tx.fight
    for who in fight.lineup:
        has_trigger = any(ability.trigger == "other_turn_end" for ability in fight.profiles[who].abilities)
        if has_trigger and who not in left_out and fight.has_arrived(who) and can_attack(tx.rulesets, fight, who):
            remind(tx, who, "other_turn_end")


def concentrated_on(fight: Fight, who: int) -> list[str]:
    """Return the names of the conditions that last only while this combatant concentrates."""
    sustained = [each for held in fight.conditions.values() for each in held.conditions if each.sustainer == who]
    return list(dict.fromkeys(each.name for each in sustained if is_concentration(each)))


def is_concentrating(fight: Fight, who: int) -> bool:
    return bool(fight.target(who).find_condition(CONCENTRATING) or concentrated_on(fight, who))


def end_concentration(tx: FightTransaction, who: int) -> None:
    if marker := tx.fight.target(who).find_condition(CONCENTRATING):
        tx.remove_conditions(who, (marker,))
        tx.log(who, f"{marker.name} ends")
    end_sustained(tx, who, is_concentration)


def is_concentration(condition: Condition) -> bool:
    return condition.effect.sustained == "concentrating"


def end_sustained(tx: FightTransaction, source: int, ends: Callable[[Condition], bool]) -> None:
    """End those of the conditions that this combatant sustains for which `ends` is true, whoever has them."""
    for who, held in list(tx.fight.conditions.items()):
        if ended := [each for each in held.conditions if each.sustainer == source and ends(each)]:
            tx.remove_conditions(who, ended)
            for condition in ended:
                tx.log(who, f"{condition.name} ends")


def _is_harm(step: ReceiptStep) -> bool:
    """Return whether the step lowers a health pool, or is called out as a wound is."""
    return step.layer == "health" and ((step.after or 0) < (step.before or 0) or bool(step.call_out))


def _announce_phase(tx: FightTransaction, target: AnyTarget, phase: Phase) -> None:
    if tx.rulesets.format_1_rulings:
        return
    modifiers = target.stats.describe_modifiers(phase.modifiers)
    gained = [each.name for each in target.abilities if phase.name and each.phase.lower() == phase.name.lower()]
    brings = join_names([*filter(None, [modifiers]), *gained])
    call_out = f"enters {phase.name or 'a new phase'}"
    step = ReceiptStep("Phase", join_nonempty(": ", f"below {phase.below_percent}%", brings), brings, call_out=call_out)
    tx.log(target.who, call_out, (step,), "phase")
    remind(tx, target.who, "phase", phase=phase.name)


def _remind_of_concentration(tx: FightTransaction, who: int) -> None:
    if names := join_names(concentrated_on(tx.fight, who)):
        text = f"is hurt while concentrating on {names}."
        offer = _immediate(text, "It stops", "stop_concentrating", CONCENTRATION, {})
        _log_offer(tx, who, f"may stop concentrating on {names}", offer)


def _offer_ability(tx: FightTransaction, who: int, ability: Ability, attacker: int | None) -> None:
    if isinstance(ability, Attack):
        against = who if ability.aim == "self" else attacker if ability.is_offensive and attacker != who else None
        on_target = f" on {tx.name_of(against)}" if against and against != who else ""
        offer = Offer(text=f"can use {ability.name}{on_target}.", label="Use it", against=against, ability=ability.name)
    else:
        reminder = " ".join(getattr(ability, "text", "").split())[:_MAX_REMINDER_LENGTH]
        label = "Use it" if ability.is_limited else "Done"
        offer = Offer(text=join_nonempty(": ", f"has {ability.name}", reminder), label=label, ability=ability.name)
    _log_offer(tx, who, f"{ability.name} is triggered", offer)


def _offer_choice(tx: FightTransaction, who: int, abilities: Sequence[Ability]) -> None:
    target = tx.fight.target(who)
    counter = uses.counter_named(target, abilities[0].counter)
    assert counter is not None
    text = f"{counter.name}: {uses.counter_value(target, counter)} of {counter.maximum}"
    names = tuple(dict.fromkeys(ability.name for ability in abilities))
    is_last_chance = abilities[0].trigger == "other_turn_end" and _acts_next(tx.fight, who)
    warning = ". It acts next, so choose before Next turn" if is_last_chance else ""
    _log_offer(tx, who, text, Offer(text=f"· {text}{warning}", label="Choose", ability=counter.name, choices=names))


def _acts_next(fight: Fight, who: int) -> bool:
    coming = (turn for round_ in islice(schedule(slots_of(fight), fight.turn), 2) for turn in round_.turns)
    return any(slot.id == who for slot in next(coming, ()))


def _immediate(text: str, label: str, action: str, ability: str, inputs: Inputs) -> Offer:
    return Offer(text=text, label=label, action=action, inputs=inputs, ability=ability, is_immediate=True)


def _log_offer(tx: FightTransaction, who: int, summary: str, offer: Offer) -> None:
    tx.log(who, summary, event="reminder", offer=offer)
