"""Helpers that make fights to forecast, and that play the same fights through the ordinary commands."""

from collections.abc import Iterable
from functools import reduce
from typing import TypeVar

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.dice.rolling import roll, roll_from_spec
from gritkeeper.domain.commands.base import build_fight
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turns import acting_slots
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.rulesets import rulesets_under
from tests.table import grit_profile

ResultT = TypeVar("ResultT")


def one_attack(damage, **fields):
    """Return a statblock's `attacks`, with one attack that is named Blow."""
    return [{"name": "Blow", "damage": damage, **fields}]


def make_request(*profiles, then=(), house=(), always_hit=(), **options) -> ForecastRequest:
    """Return a request for a fight that has begun. The combatants have the ids 1, 2 and so on, and act in that order.

    The commands in `then` have been played.
    """
    rules = rules_with_defaults({"house": dict(house)})
    setup = [AddCombatants(profile=profile, newcomers=(Newcomer(who=who),)) for who, profile in enumerate(profiles, 1)]
    fight = build_fight(EncounterInfo(name="Test"), [*setup, SetTurnOrder(begin=True), *then], rulesets_under(rules))
    return ForecastRequest(fight, rules, always_hit=frozenset(always_hit), **options)


def four_against_warden() -> ForecastRequest:
    party = (grit_profile(name, side="party", attacks=one_attack("2d6")) for name in "ABCD")
    return make_request(*party, grit_profile("Warden", hits=30, grit=8, dr=5))


def final_result(results: Iterable[ResultT | None]) -> ResultT:
    """Run a forecast to its end, and return its last result."""
    return [result for result in results if result is not None][-1]


def rolled_attack(tx: FightTransaction, request: ForecastRequest, by, who, rng):
    """Return the command for one attack, as the window would make it with the app rolling every die."""
    weapon, attacker, target, inputs = request.attack_of(by), tx.fight.target(by), tx.fight.target(who), {}
    damage = roll(parse_formula(weapon.formula), rng)

    def make_plan():
        incoming = IncomingHit(damage.hit, inputs, weapon, attacker, direct=by in request.always_hit)
        return tx.ruleset_of(who).plan(target, incoming)

    plan = make_plan()
    if answers := list(plan.answers.values()):
        [chosen] = rng.choices(answers, [answer.is_default or answer.weight for answer in answers])
        inputs |= chosen.inputs
        plan = make_plan()
    inputs |= plan.inputs | ({plan.explosions_input: damage.explosions} if plan.explosions_input else {})
    for field in plan.fields:
        value = roll_from_spec(field.roll, rng)[0] if field.roll else field.initial
        if value is not None:
            *outer_keys, key = field.path
            reduce(lambda inner, outer_key: inner.setdefault(outer_key, {}), outer_keys, inputs)[key] = value
    inflicts = weapon.condition if plan.applies_condition else ""
    damage_target = DamageTarget(who=who, action=plan.action, inputs=inputs, inflicts=inflicts)
    return DealDamage(targets=(damage_target,), hit=damage.hit, by=by, weapon=weapon.name)


def play_fight(request: ForecastRequest, rulesets, rng):
    """Play the fight through the ordinary commands, with the request's tactics.

    Return the transaction at its end, and whether the party won. That is None if nobody did.
    """
    tx = FightTransaction(request.started_fight(rulesets), rulesets)
    fight, first_round = tx.fight, tx.fight.turn.round
    enemies = [who for who in fight.lineup if fight.profiles[who].side.is_enemy]
    party = [who for who in fight.lineup if who not in enemies]

    def is_standing(who):
        return status.is_standing(rulesets, fight, who)

    def is_over():
        return not (any(map(is_standing, party)) and any(map(is_standing, enemies)))

    while fight.turn.round < first_round + MAX_ROUNDS:
        if is_over():
            return tx, any(map(is_standing, party))
        for by in acting_slots(tx):
            if by in fight.profiles and request.attack_of(by) and tx.ruleset_of(by).can_attack(fight.target(by)):
                all_foes, tactic = (party, request.enemy_tactic) if by in enemies else (enemies, request.party_tactic)
                if foes := [who for who in all_foes if fight.has_arrived(who) and is_standing(who)]:
                    rolled_attack(tx, request, by, rng.choice(foes) if tactic == "spread" else foes[0], rng).apply(tx)
                if is_over():
                    return tx, any(map(is_standing, party))
        NextTurn().apply(tx)
    return tx, None
