"""Makes a small fight that resembles a very large one, for a first rough answer."""

from dataclasses import replace
from math import ceil

from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.request import ForecastRequest

_MIN_TO_SHRINK, _WANTED_SIZE = 40, 12  # combatants


def smaller_fight(request: ForecastRequest) -> ForecastRequest | None:
    """Return the fight with the same share of each side in it, or None if it is small already, or cannot shrink.

    Those who stay are picked evenly from the weakest of their side to the toughest, and at least one stays.
    """
    fight, rulesets = request.fight.copy(), request.rulesets()
    present = {who: profile for who, profile in fight.profiles.items() if not fight.participants[who].withdrawn}
    party = [who for who, profile in present.items() if profile.side.is_friendly]
    enemies = [who for who, profile in present.items() if profile.side.is_enemy]
    hazards = [who for who, profile in present.items() if profile.side.is_hazard]
    if len(present) < _MIN_TO_SHRINK or min(len(party), len(enemies)) < 2:
        return None
    share = max(_WANTED_SIZE / len(present), 1 / min(len(party), len(enemies)))
    for side in (party, enemies, hazards):
        side.sort(key=lambda who: rulesets[present[who].ruleset].full_health(present[who]))
        count = ceil(len(side) * share - 0.5)
        for who in set(side) - {side[(2 * step + 1) * len(side) // (2 * count)] for step in range(count)}:
            fight.participants[who] = copy_with(fight.participants[who], withdrawn="fled")
    return replace(request, fight=fight)
