"""Detects a miss that a correction turns into a hit. A player who missed was never asked to roll its damage."""

from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import MAX_NUMBER, copy_with


def may_be_unrolled(fight: Fight, command: DealDamage) -> bool:
    """Return whether the hit has a part of 0 that its attack does not explain, as a net's 0 damage would."""
    if all(part.amount for part in command.hit):
        return False
    attack = attack_named(fight, command.by, command.weapon)
    return attack is None or any(part.has_dice for part in parse_formula(attack.formula))


def needs_damage(rulesets: RulesetRegistry, fight: Fight, command: DealDamage) -> bool:
    """Return whether any target would take some of the hit, if it were large enough."""
    huge = tuple(copy_with(part, amount=MAX_NUMBER) for part in command.hit)
    tx = FightTransaction(fight, rulesets)
    targets = tuple(copy_with(target, half=False) for target in command.targets)
    copy_with(command, hit=huge, targets=targets).apply(tx)
    return any(not line.is_miss for line in tx.lines if line.event == "hit")
