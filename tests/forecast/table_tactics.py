"""Heals and puts out fires as the manual says that a forecast does, but through the ordinary commands."""

from gritkeeper.dice.rolling import roll
from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.fight import status, turns
from gritkeeper.domain.fight.ticks import deal_ticks
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import TurnStart
from gritkeeper.domain.ruleset.gauges import BarGauge
from gritkeeper.forecast.engine.attack_ranking import AttackRanker
from gritkeeper.forecast.engine.model import ForecastModel

_rankers = {}


def ranked_attacks(request, by, target, foes, foes_standing):
    """Return the combatant's attacks from the best. This is the forecast's own ranking, which has tests of its own."""
    if _rankers.get("request") is not request:
        _rankers.clear()
        _rankers.update(request=request, model=ForecastModel(request))
    model = _rankers["model"]
    foes = [who for who in foes if who in model.tables]  # one that has fled takes no part
    friends = model.party if by in model.party else model.enemies
    targeting = request.tactics.party if by in model.party else request.tactics.enemies
    if tuple(foes) not in _rankers:
        per_foe = len(friends) if targeting == "focus" else len(friends) // len(foes)
        _rankers[tuple(foes)] = AttackRanker(model, foes, per_foe)
    caught = min(request.tactics.area_targets, foes_standing)
    ranking = _rankers[tuple(foes)].ranking(by, model.tables[target], caught)
    return [model.fight.profiles[by].attacks[sequence[0]] for sequence in ranking]


def is_standing(tx, who):
    return status.is_standing(tx.rulesets, tx.fight, who)


def health(tx, who):
    return tx.ruleset_of(who).display.health_fraction(tx.fight.target(who)) if is_standing(tx, who) else 0


def after(tx, command):
    copy = FightTransaction(tx.fight, tx.rulesets)
    command.apply(copy)
    return copy


def has_attack(tx, who):
    return any(
        each.is_offensive and each.trigger in (None, "other_turn_end") for each in tx.fight.profiles[who].attacks
    )


def health_after_three_ticks(tx, who):
    copy = FightTransaction(tx.fight, tx.rulesets)
    for _ in range(3):
        if is_standing(copy, who):
            turns.count_down_durations(copy, who)
            copy.resolve(who, TurnStart())
            deal_ticks(copy, who, copy.ruleset_of(who).ticks_at)
            turns.end_turn_of(copy, (who,))
    return health(copy, who)


def put_out_fire(tx, who):
    """Return whether the combatant has spent its action on that."""
    catalogue = tx.ruleset_of(who).catalogue
    for condition in tx.conditions(who):
        if condition.tick and catalogue.kind_named(condition.name).action_ends:
            command, burning = ClearCondition(who=who, name=condition.name), health_after_three_ticks(tx, who)
            gain = health_after_three_ticks(after(tx, command), who) - burning
            if gain > 0 and (not burning or not has_attack(tx, who) or gain * 3 >= health(tx, who)):
                command.apply(tx)
                return True
    return False


def average_of(heal):
    return sum(map(average_amount, parse_formula(heal.damage)))


def needs(tx, who, heal):
    def healed(divisor):
        inputs = {"amount": average_of(heal) // divisor}
        return after(tx, RunAction(action="heal", targets=(who,), inputs=inputs, percent=heal.percent // divisor))

    ruleset, target = tx.ruleset_of(who), tx.fight.target(who)
    if not is_standing(tx, who):
        return not (target.side.is_enemy or ruleset.is_dead(target)) and is_standing(healed(1), who)
    bars = [each for each in ruleset.display.gauges(target) if isinstance(each, BarGauge) and each.layer == "health"]
    is_low = health(tx, who) <= 0.5 or any(bar.value * 2 <= bar.full for bar in bars)
    return is_low and health(healed(1), who) > health(healed(2), who)


def heal_a_friend(tx, by, friends, area_targets, rng):
    """Return whether the combatant has spent its action on that."""
    healer, ruleset = tx.fight.target(by), tx.ruleset_of(by)
    heals = [each for each in healer.attacks if each.heals and not (each.trigger or each.gives_temp)]
    heals.sort(
        key=lambda each: (each.aim == "self", -average_of(each) - each.percent * ruleset.max_health(healer) / 100)
    )
    for heal in (each for each in heals if ruleset.can_use(healer, each) and not uses.shortage(healer, each)):
        near = [by] if heal.aim == "self" else [who for who in friends if tx.fight.has_arrived(who)]
        near = [who for who in near if who != by or heal.is_limited or not has_attack(tx, by)]
        in_need = [who for who in near if not tx.fight.participants[who].withdrawn and needs(tx, who, heal)]
        if in_need:
            in_need.sort(key=lambda who: (is_standing(tx, who), health(tx, who)))
            RunAction(
                action="heal",
                targets=tuple(in_need[: area_targets if heal.aim == "area" else 1]),
                inputs={"amount": hit_total(roll(parse_formula(heal.damage), rng).hit)},
                percent=heal.percent,
                by=by,
                weapon=heal.name,
                inflicts=heal.condition,
            ).apply(tx)
            return True
    return False
