"""A player who misses is not asked for damage, so a correction that makes it a hit has none to deal."""

from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.damage.hit import total
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import MAX_NUMBER, copy_with


def may_be_unrolled(fight: Fight, strike: DealDamage) -> bool:
    """Return whether the hit has a part of 0 that its attack does not explain, as a net's would."""
    if all(part.amount for part in strike.hit):
        return False
    attack = attack_named(fight, strike.by, strike.weapon)
    return attack is None or any(part.has_dice for part in parse(attack.formula))


def needs_damage(rulesets: RulesetRegistry, fight: Fight, strike: DealDamage) -> bool:
    """Return whether any target would take some of the hit, if it were large enough."""
    huge = tuple(copy_with(part, amount=MAX_NUMBER) for part in strike.hit)
    tx = FightTransaction(fight, rulesets)
    copy_with(strike, hit=huge, targets=tuple(copy_with(aim, half=False) for aim in strike.targets)).apply(tx)
    return any(line.landed or line.receipt[0].points != total(huge) for line in tx.lines if line.event == "hit")
