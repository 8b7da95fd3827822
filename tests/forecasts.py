"""Helpers that make fights to forecast, and that play the same fights through the ordinary commands."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, reduce
from itertools import product
from math import prod, sqrt
from random import Random
from statistics import fmean, median_low, pstdev
from typing import TypeVar

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.dice.rolling import dice_only, roll, roll_from_spec
from gritkeeper.domain.commands.base import build_fight
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turns import acting_slots
from gritkeeper.domain.fight.weapons import can_attack
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from tests.forecast.table_tactics import heal_a_friend, put_out_fire, ranked_attacks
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
    *profiles, then=(), house=(), always_hit=(), turn_order="initiative", begin=True, games=(), **options
) -> ForecastRequest:
    """Return a request for a fight whose combatants have the ids 1, 2 and so on, and act in that order.

    The commands in `then` have been played. The tactics are all off, unless `options` has others.
    """
    rules = rules_with_defaults({"house": dict(house), "turn_order": turn_order, "games": dict(games)})
    setup = [AddCombatants(profile=profile, newcomers=(Newcomer(who=who),)) for who, profile in enumerate(profiles, 1)]
    fight = build_fight(EncounterInfo(name="Test"), [*setup, SetTurnOrder(begin=begin), *then], rulesets_under(rules))
    options = {"tactics": Tactics.plain()} | options
    return ForecastRequest(fight, rules, always_hit=attacks_of(fight, always_hit), **options)


def attacks_of(fight, combatants):
    return frozenset((who, attack.name) for who in combatants for attack in fight.profiles[who].attacks)


def four_against_warden() -> ForecastRequest:
    party = (grit_profile(name, side="party", attacks=one_attack("2d6")) for name in "ABCD")
    return make_request(*party, grit_profile("Warden", hits=30, grit=8, dr=5))


def final_result(results: Iterable[ResultT | None]) -> ResultT:
    """Run a forecast to its end, and return its last result."""
    return [result for result in results if result is not None][-1]


def finished(steps):
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        return stop.value


def median_round(result):
    return median_low(result.ended_in.elements())


def roll_field(spec, rng):
    return rng.result_of(spec) if isinstance(rng, _ScriptedDice) else roll_from_spec(spec, rng)[0]


def rolled_attack(
    tx: FightTransaction, request: ForecastRequest, by, who, rng, weapon=None, continues=False, others=()
):
    """Return the command for one attack, as the window would make it with the app rolling every die.

    An area also catches the `others`.
    """
    weapon, shared = weapon or tx.fight.profiles[by].attacks[0], {}
    damage = roll(parse_formula(weapon.formula), rng)
    targets = tuple(rolled_target(tx, request, by, each, rng, weapon, damage, shared) for each in (who, *others))
    return DealDamage(targets=targets, hit=damage.hit, by=by, weapon=weapon.name, continues=continues)


def rolled_target(tx, request, by, who, rng, weapon, damage, shared):
    attacker, target, inputs = tx.fight.target(by), tx.fight.target(who), {}
    attacker.profile = copy_with(attacker.profile, rolls_own=False)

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
        value = roll_field(field.roll, rng) if field.roll else field.initial
        if field.roll and field.shared:
            value = shared.setdefault(field.path, value)
        if value is not None:
            *outer_keys, key = field.path
            reduce(lambda inner, outer_key: inner.setdefault(outer_key, {}), outer_keys, inputs)[key] = value
    if plan.extra_dice_input and (dice := dice_only(damage.formula)):
        action = tx.ruleset_of(who).actions[plan.action].model.model_validate(inputs | {"hit": ()})
        if tx.ruleset_of(who).resolve(target, action).is_critical:
            inputs[plan.extra_dice_input] = [part.model_dump(mode="json") for part in roll(dice, rng).hit]
    inflicts = weapon.condition if plan.applies_condition else ""
    return DamageTarget(who=who, action=plan.action, inputs=inputs, inflicts=inflicts)


def choose_attack(tx, request, by, ranked=()):
    """Follow the tactic as the manual states it, without the forecast's own code."""
    attacker, profile = tx.fight.target(by), tx.fight.profiles[by]
    usable = [each for each in profile.attacks if each.is_offensive and not each.trigger]
    usable = [
        each for each in usable if tx.ruleset_of(by).can_use(attacker, each) and not uses.shortage(attacker, each)
    ]
    if by in request.chosen_attacks and (chosen := profile.attacks[request.chosen_attacks[by]]) in usable:
        return chosen
    if ranked:
        return next((each for each in ranked if each in usable), None)

    def strength(attack):
        return sum(
            average_amount(part) for each in profile.attack_sequence(attack) for part in parse_formula(each.formula)
        )

    limited = [each for each in usable if each.is_limited and strength(each)]
    unlimited = [each for each in usable if not each.is_limited]
    ordinary = [each for each in unlimited if not each.phase][:1] + [each for each in unlimited if each.phase]
    return max(limited or ordinary or usable, key=strength, default=None)


def offered_between_turns(tx, lines):
    """Yield each combatant that these lines offer an attack as another's turn ends, with those attacks."""
    for line in lines:
        names = (line.offer.ability, *line.offer.choices) if line.offer and line.who else ()
        attacks = tx.fight.profiles[line.who].attacks if names else ()
        if offered := [each for each in attacks if each.name in names and each.trigger == "other_turn_end"]:
            yield line.who, sorted(offered, key=lambda each: -sum(map(average_amount, parse_formula(each.formula))))


def take_action(tx, request, by, foes, tactic, rng, offered=()):
    def standing_foes():
        return [foe for foe in foes if tx.fight.has_arrived(foe) and status.is_standing(tx.rulesets, tx.fight, foe)]

    def pick(candidates, count=1):
        return rng.sample(candidates, min(count, len(candidates))) if tactic == "spread" else candidates[:count]

    if not (standing := standing_foes()):
        return
    [who] = pick(standing)
    ranked = ranked_attacks(request, by, who, foes, len(standing)) if request.tactics.best_ability else ()
    attack = next(each for each in (*ranked, *offered) if each in offered) if offered else None
    attack = attack or choose_attack(tx, request, by, ranked)
    for number, weapon in enumerate(tx.fight.profiles[by].attack_sequence(attack) if attack else ()):
        if (standing := standing_foes()) and can_attack(tx.rulesets, tx.fight, by):
            [who] = [who] if who in standing else pick(standing)
            more = request.tactics.area_targets - 1 if weapon.aim == "area" else 0
            others, first_line = pick([foe for foe in standing if foe != who], more), len(tx.lines)
            rolled_attack(tx, request, by, who, rng, weapon, number > 0, others).apply(tx)
            roll_checks(tx, rng, first_line)


def roll_checks(tx, rng, first_line=0):
    """Roll each check that is offered from this line of the log on, as the window's button does."""
    for line in tx.lines[first_line:]:
        offer = line.offer
        is_check = offer and offer.action.startswith("check_")
        if is_check and tx.ruleset_of(line.who).is_offer_open(tx.fight.target(line.who), offer):
            inputs = offer.inputs | {"roll": roll_field(parse_roll(offer.dice), rng)}
            RunAction(action=offer.action, targets=(line.who,), inputs=inputs).apply(tx)


def pass_turn(tx, rng):
    """Start the next turn, rolling the dice of its ticks and each recharge and check that it offers."""
    first_line = len(tx.lines)
    tx.roller = lambda formula: (hit_total(roll(parse_formula(formula), rng).hit), "")
    NextTurn().apply(tx)
    for line in tx.lines[first_line:]:
        if line.offer and line.offer.action == "recharge_ability":
            inputs = line.offer.inputs | {"roll": rng.randint(1, 6)}
            RunAction(action="recharge_ability", targets=(line.who,), inputs=inputs).apply(tx)
    roll_checks(tx, rng, first_line)


def play_fight(request: ForecastRequest, rulesets, rng, fallen=None):
    """Play the fight through the ordinary commands, with the request's tactics.

    Return the transaction at its end, and whether the party won. That is None if nobody did. All who are down
    after an action or at the start of a turn are added to the set `fallen`.
    """
    tx = request.started(rulesets)
    roll_checks(tx, rng)
    fight, first_round, first_line = tx.fight, tx.fight.turn.round, 0
    enemies = [who for who in fight.lineup if fight.profiles[who].side.is_enemy]
    party = [who for who in fight.lineup if fight.profiles[who].side.is_friendly]

    def is_standing(who):
        return status.is_standing(rulesets, fight, who)

    def is_over():
        if fallen is not None:
            fallen.update(who for who in fight.lineup if not is_standing(who))
        return not (any(map(is_standing, party)) and any(map(is_standing, enemies)))

    def helps(by):
        """Put out a fire or heal, if the tactics call for that. Return whether the action is spent."""
        tactics, first_line = request.tactics, len(tx.lines)
        if by not in party + enemies or not can_attack(rulesets, fight, by):
            return False
        put_out_last[by] = tactics.puts_out_fires and not put_out_last.get(by) and put_out_fire(tx, by)
        friends = party if by in party else enemies
        is_spent = put_out_last[by] or (tactics.heals and heal_a_friend(tx, by, friends, tactics.area_targets, rng))
        roll_checks(tx, rng, first_line)
        return is_spent

    put_out_last = {}
    while fight.turn.round < first_round + MAX_ROUNDS:
        acting = [*reversed(fight.turn.interrupting), *map(fight.owner_of, acting_slots(tx))]
        for by, offered in [*offered_between_turns(tx, tx.lines[first_line:]), *((who, ()) for who in acting)]:
            if by is not None and not is_over() and (offered or not helps(by)):
                foes, tactic = (enemies, request.tactics.party) if by in party else (party, request.tactics.enemies)
                take_action(tx, request, by, foes, tactic, rng, offered)
        if is_over():
            return tx, any(map(is_standing, party))
        first_line = len(tx.lines)
        pass_turn(tx, rng)
    return tx, None


def gauge_values(tx, who):
    return {gauge.id: gauge.value for gauge in tx.ruleset_of(who).display.gauges(tx.fight.target(who))}


def assert_agrees_with_play(request: ForecastRequest, played_fights=250):
    """Check each simulated figure against fights played through the commands, and return the simulation's result.

    There are dozens of figures, so each may be off by 3.5 standard errors of the played fights.
    """
    result, rng, rulesets = final_result(simulate(request, SIMULATED_FIGHTS)), Random(1), request.rulesets()
    falls = [set() for _ in range(played_fights)]
    recover = any(rulesets[profile.ruleset].forecast.down_can_change for profile in request.fight.profiles.values())
    recover = recover or request.tactics.heals
    played = [play_fight(request, rulesets, rng, fallen if recover else None) for fallen in falls]
    figures = {
        "wins": (result.wins, [bool(won) for _, won in played]),
        "rounds": (result.rounds, [tx.fight.turn.round for tx, won in played if won is not None]),
    }
    for who, combatant in result.combatants.items():
        ends_down = [not status.is_standing(rulesets, tx.fight, who) for tx, _ in played]
        goes_down = [who in fallen for fallen in falls] if recover and not combatant.is_down_already else ends_down
        figures[f"{combatant.name} down"] = result.chance_of(combatant.times_down), goes_down
        if combatant.times_dead is not None:
            dies = [tx.ruleset_of(who).is_dead(tx.fight.target(who)) for tx, _ in played]
            figures[f"{combatant.name} dead"] = result.chance_of(combatant.times_dead), dies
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


class _ScriptedDice:
    """Dice that fall as a script says, and past its end in the first way that they can."""

    def __init__(self, script):
        self.script, self.sizes, self.chance = list(script), [], 1

    def _pick(self, ways_by_result):
        if len(self.sizes) == len(self.script):
            self.script.append(0)
        result, ways = list(ways_by_result.items())[self.script[len(self.sizes)]]
        self.sizes.append(len(ways_by_result))
        self.chance *= ways / sum(ways_by_result.values())
        return result

    def randint(self, low, high):
        return self._pick(dict.fromkeys(range(low, high + 1), 1))

    def result_of(self, spec):
        return self._pick(_ways_by_result(spec))


@cache
def _ways_by_result(spec):
    """Play each way that the dice can fall. A die explodes at most 12 times."""

    def ways_of_one_die(part):
        if not part.explodes:
            return [((face,), 1) for face in range(1, part.sides + 1)]
        ends = product(range(13), range(1, part.sides))
        weights = [(part.sides - 1) * part.sides ** (11 - again) for again in range(12)] + [1]
        return [((*[part.sides] * again, last), weights[again]) for again, last in ends]

    ways = Counter()
    for dice in product(*(ways_of_one_die(part) for part in spec.parts for _ in range(part.dice))):
        ways[spec.result([face for faces, _ in dice for face in faces])] += prod(weight for _, weight in dice)
    return ways


def every_way(fight, rulesets, play):
    """Call `play(tx, dice)` once for each way that its dice can fall, and yield each one's chance and `tx`."""
    scripts = [[]]
    while scripts:
        script = scripts.pop()
        tx, dice = FightTransaction(fight, rulesets), _ScriptedDice(script)
        play(tx, dice)
        for index in range(len(script), len(dice.script)):
            scripts += [[*dice.script[:index], other] for other in range(1, dice.sizes[index])]
        yield dice.chance, tx


def brute_force(request: ForecastRequest, target, rounds):
    """Return the chance that the target goes down in each round, from every roll played through the commands.

    Each party member attacks once in its turn.
    """
    rulesets, down_in = request.rulesets(), [0.0] * (rounds + 1)

    def attack(tx, dice):
        if tx.fight.profiles[tx.fight.active].side.is_party:
            take_action(tx, request, tx.fight.active, [target], "focus", dice)

    def after(ways):
        merged = {}
        for chance, tx in ways:
            fight, about_it = tx.fight, [line for line in tx.lines if line.who == target]
            falls = [line for line in about_it if {"down", "dead"} & {step.call_out for step in line.receipt}]
            if not status.is_standing(rulesets, fight, target):  # its turn may have been skipped, into the next round
                down_in[(falls[0].round if falls else fight.turn.round) - 1] += chance
            elif fight.turn.round <= rounds:
                key = fight.turn, *fight.pools.values(), *fight.conditions.values()
                merged[key] = merged.get(key, (0,))[0] + chance, fight
        return list(merged.values())

    def begin(tx, dice):
        started = request.started(rulesets)
        tx.fight, tx.lines = started.fight, started.lines
        roll_checks(tx, dice)

    fights = after(every_way(request.fight, rulesets, begin))
    while fights:
        for play in (attack, pass_turn):
            fights = after(
                (so_far * chance, result)
                for so_far, fight in fights
                for chance, result in every_way(fight, rulesets, play)
            )
    return down_in[:rounds]
