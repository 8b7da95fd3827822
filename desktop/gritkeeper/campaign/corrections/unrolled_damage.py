"""A player who misses is not asked for damage, so a correction that makes it a hit has none to deal."""

from gritkeeper.domain.commands.damage import Strike
from gritkeeper.domain.damage.hit import total
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.fight.weapons import attack_named
from gritkeeper.domain.ruleset.campaign_rules import Games
from gritkeeper.domain.values import LARGEST, but


def may_be_unrolled(fight: Fight, strike: Strike) -> bool:
    """Return whether the hit has a part of 0 that its attack does not explain, as a net's would."""
    if all(part.amount for part in strike.hit):
        return False
    attack = attack_named(fight, strike.by, strike.weapon)
    return attack is None or any(part.has_dice for part in parse(attack.formula))


def needs_damage(games: Games, fight: Fight, strike: Strike) -> bool:
    """Return whether any target would take some of the hit, if it were large enough."""
    huge = tuple(but(part, amount=LARGEST) for part in strike.hit)
    play = Play(fight, games)
    but(strike, hit=huge, aims=tuple(but(aim, half=False) for aim in strike.aims)).play(play)
    return any(line.landed or line.receipt[0].points != total(huge) for line in play.lines if line.event == "hit")
