"""Fights to forecast, and the same fights played out through the ordinary commands."""

from functools import reduce

from gritkeeper.campaign.default_rules import completed
from gritkeeper.dice.rolling import roll, throw
from gritkeeper.domain.commands.base import set_up
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turns import acting
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.rulesets import rulesets_under
from tests.table import profile


def attack(damage, **more):
    return [{"name": "Blow", "damage": damage, **more}]


def question(*profiles, then=(), house=(), **asked):
    """They have the ids 1, 2 and so on, and act in that order."""
    rules = completed({"house": dict(house)})
    setup = [AddCombatants(profile=each, newcomers=(Newcomer(who=who),)) for who, each in enumerate(profiles, 1)]
    return ForecastRequest(
        set_up(EncounterInfo(name="Test"), [*setup, SetTurnOrder(begin=True), *then], rulesets_under(rules)),
        rules,
        **asked,
    )


def example():
    party = (profile(name, side="party", attacks=attack("2d6")) for name in "ABCD")
    return question(*party, profile("Warden", hits=30, grit=8, dr=5))


def last(steps):
    *_, found = filter(None, steps)
    return found


def rolled_strike(tx, asked, by, who, dice):
    """As the window would make it, with the app rolling everything."""
    fight, weapon, inputs = tx.fight, asked.attack_of(by), {}
    thrown, ruleset = roll(parse(weapon.formula), dice), tx.ruleset_of(who)

    def plan():
        incoming = IncomingHit(thrown.hit, inputs, weapon, fight.target(by), direct=by in asked.sure)
        return ruleset.plan(fight.target(who), incoming)

    if answers := list(plan().answers.values()):
        inputs |= dice.choices(answers, [each.is_default or each.chance for each in answers])[0].inputs
    made = plan()
    inputs |= made.inputs | ({made.explosions: thrown.explosions} if made.explosions else {})
    for blank in made.fields:
        if (value := throw(blank.roll, dice)[0] if blank.roll else blank.start) is not None:
            reduce(lambda inner, key: inner.setdefault(key, {}), blank.path[:-1], inputs)[blank.path[-1]] = value
    aim = DamageTarget(who=who, action=made.action, inputs=inputs, inflicts=weapon.condition * made.inflicts)
    return DealDamage(targets=(aim,), hit=thrown.hit, by=by, weapon=weapon.name)


def played_out(asked, rulesets, dice, most_rounds=100, kind=FightTransaction):
    """The Play at its end, and whether the party won: None if nobody did."""
    tx = kind(asked.under_way(rulesets), rulesets)
    fight, first = tx.fight, tx.fight.turn.round

    def standing(enemies):
        return [
            who
            for who in fight.lineup
            if (fight.profiles[who].side == "enemy") == enemies and status.is_standing(rulesets, fight, who)
        ]

    while fight.turn.round < first + most_rounds:
        for by in [None, *(who for who in acting(tx) if who in fight.profiles)]:
            if by and asked.attack_of(by) and tx.ruleset_of(by).can_attack(fight.target(by)):
                is_enemy = fight.profiles[by].side == "enemy"
                if foes := list(filter(fight.has_arrived, standing(not is_enemy))):
                    spreads = (asked.enemies if is_enemy else asked.party) == "spread"
                    rolled_strike(tx, asked, by, dice.choice(foes) if spreads else foes[0], dice).apply(tx)
            if not (standing(True) and standing(False)):
                return tx, bool(standing(False))
        NextTurn().apply(tx)
    return tx, None
