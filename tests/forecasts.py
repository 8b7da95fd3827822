"""Helpers that make fights to forecast, and that play the same fights through the ordinary commands."""

from collections.abc import Iterable
from functools import reduce
from math import sqrt
from random import Random
from statistics import fmean, pstdev
from typing import TypeVar

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.dice.rolling import roll, roll_from_spec
from gritkeeper.domain.commands.base import build_fight
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turns import acting_slots
from gritkeeper.domain.fight.weapons import can_attack
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from tests.table import grit_profile

ResultT = TypeVar("ResultT")
SIMULATED_FIGHTS = 4_000


def one_attack(damage, **fields):
    """Return a statblock's `attacks`, with one attack that is named Blow."""
    return [{"name": "Blow", "damage": damage, **fields}]


def profile_with(ruleset, name, stats, **fields):
    fields = {"ruleset": ruleset, "name": name, "stats": stats, **fields}
    return built_in_rulesets()[ruleset].profile_model.model_validate(fields)


def make_request(
    *profiles, then=(), house=(), always_hit=(), turn_order="initiative", begin=True, **options
) -> ForecastRequest:
    """Return a request for a fight whose combatants have the ids 1, 2 and so on, and act in that order.

    The commands in `then` have been played.
    """
    rules = rules_with_defaults({"house": dict(house), "turn_order": turn_order})
    setup = [AddCombatants(profile=profile, newcomers=(Newcomer(who=who),)) for who, profile in enumerate(profiles, 1)]
    fight = build_fight(EncounterInfo(name="Test"), [*setup, SetTurnOrder(begin=begin), *then], rulesets_under(rules))
    return ForecastRequest(fight, rules, always_hit=attacks_of(fight, always_hit), **options)


def attacks_of(fight, combatants):
    return frozenset((who, attack.name) for who in combatants for attack in fight.profiles[who].attacks)


def four_against_warden() -> ForecastRequest:
    party = (grit_profile(name, side="party", attacks=one_attack("2d6")) for name in "ABCD")
    return make_request(*party, grit_profile("Warden", hits=30, grit=8, dr=5))


def final_result(results: Iterable[ResultT | None]) -> ResultT:
    """Run a forecast to its end, and return its last result."""
    return [result for result in results if result is not None][-1]


def rolled_attack(tx: FightTransaction, request: ForecastRequest, by, who, rng, weapon=None, continues=False):
    """Return the command for one attack, as the window would make it with the app rolling every die."""
    attacker, target, inputs = tx.fight.target(by), tx.fight.target(who), {}
    weapon = weapon or attacker.attacks[0]
    damage = roll(parse_formula(weapon.formula), rng)

    def make_plan():
        incoming = IncomingHit(damage.hit, inputs, weapon, attacker, direct=(by, weapon.name) in request.always_hit)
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
    return DealDamage(targets=(damage_target,), hit=damage.hit, by=by, weapon=weapon.name, continues=continues)


def choose_attack(tx, request, by):
    """Follow the tactic as the manual states it, without the forecast's own code."""
    attacker, profile = tx.fight.target(by), tx.fight.profiles[by]
    usable = [each for each in profile.attacks if each.is_offensive and not each.trigger]
    usable = [
        each for each in usable if tx.ruleset_of(by).can_use(attacker, each) and not uses.shortage(attacker, each)
    ]
    if by in request.chosen_attacks and (chosen := profile.attacks[request.chosen_attacks[by]]) in usable:
        return chosen

    def strength(attack):
        return sum(
            average_amount(part) for each in profile.attack_sequence(attack) for part in parse_formula(each.formula)
        )

    limited = [each for each in usable if each.is_limited and strength(each)]
    unlimited = [each for each in usable if not each.is_limited]
    ordinary = [each for each in unlimited if not each.phase][:1] + [each for each in unlimited if each.phase]
    return max(limited or ordinary or usable, key=strength, default=None)


def take_action(tx, request, by, foes, tactic, rng):
    attack, who = choose_attack(tx, request, by), None
    for number, weapon in enumerate(tx.fight.profiles[by].attack_sequence(attack) if attack else ()):
        standing = [foe for foe in foes if tx.fight.has_arrived(foe) and status.is_standing(tx.rulesets, tx.fight, foe)]
        if standing and can_attack(tx.rulesets, tx.fight, by):
            if who not in standing:
                who = rng.choice(standing) if tactic == "spread" else standing[0]
            rolled_attack(tx, request, by, who, rng, weapon, continues=number > 0).apply(tx)


def pass_turn(tx, rng):
    """Start the next turn, rolling the dice of its ticks and each recharge that it offers."""
    first_line = len(tx.lines)
    tx.roller = lambda formula: (hit_total(roll(parse_formula(formula), rng).hit), "")
    NextTurn().apply(tx)
    for line in tx.lines[first_line:]:
        if line.offer and line.offer.action == "recharge_ability":
            inputs = line.offer.inputs | {"roll": rng.randint(1, 6)}
            RunAction(action="recharge_ability", targets=(line.who,), inputs=inputs).apply(tx)


def play_fight(request: ForecastRequest, rulesets, rng):
    """Play the fight through the ordinary commands, with the request's tactics.

    Return the transaction at its end, and whether the party won. That is None if nobody did.
    """
    tx = FightTransaction(request.started_fight(rulesets), rulesets)
    fight, first_round = tx.fight, tx.fight.turn.round
    enemies = [who for who in fight.lineup if fight.profiles[who].side.is_enemy]
    party = [who for who in fight.lineup if fight.profiles[who].side.is_friendly]

    def is_standing(who):
        return status.is_standing(rulesets, fight, who)

    def is_over():
        return not (any(map(is_standing, party)) and any(map(is_standing, enemies)))

    while fight.turn.round < first_round + MAX_ROUNDS:
        for by in [*reversed(fight.turn.interrupting), *map(fight.owner_of, acting_slots(tx))]:
            if by is not None and not is_over():
                foes, tactic = (enemies, request.party_tactic) if by in party else (party, request.enemy_tactic)
                take_action(tx, request, by, foes, tactic, rng)
        if is_over():
            return tx, any(map(is_standing, party))
        pass_turn(tx, rng)
    return tx, None


def gauge_values(tx, who):
    return {gauge.id: gauge.value for gauge in tx.ruleset_of(who).display.gauges(tx.fight.target(who))}


def assert_agrees_with_play(request: ForecastRequest, played_fights=250):
    """Check each simulated figure against fights played through the commands, and return the simulation's result.

    There are dozens of figures, so each may be off by 3.5 standard errors of the played fights.
    """
    result, rng, rulesets = final_result(simulate(request, SIMULATED_FIGHTS)), Random(1), request.rulesets()
    played = [play_fight(request, rulesets, rng) for _ in range(played_fights)]
    figures = {
        "wins": (result.wins, [bool(won) for _, won in played]),
        "rounds": (result.rounds, [tx.fight.turn.round for tx, won in played if won is not None]),
    }
    for who, combatant in result.combatants.items():
        ends_down = [not status.is_standing(rulesets, tx.fight, who) for tx, _ in played]
        figures[f"{combatant.name} down"] = result.chance_of(combatant.times_down), ends_down
        final_values = [gauge_values(tx, who) for tx, _ in played]
        for id_, left in combatant.left.items():
            figures[f"{combatant.name} {id_}"] = left.mean, [values[id_] for values in final_values]
    disagreements = {}
    for name, (estimate, observed) in figures.items():
        simulated_deviation = (estimate.high - estimate.low) / 4 * sqrt(SIMULATED_FIGHTS)
        standard_error = max(pstdev(observed), simulated_deviation) / sqrt(played_fights)
        if abs(estimate.value - fmean(observed)) > 3.5 * standard_error + 1e-9:
            disagreements[name] = estimate.value, fmean(observed)
    assert disagreements == {}
    return result
