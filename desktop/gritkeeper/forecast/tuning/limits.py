"""Defines a reasonable proposal: how far each stat may move, and what the fight must still be like."""

from bisect import bisect_left
from collections.abc import Callable

from gritkeeper.domain.damage.average import average_amount
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.forecast.report.outlook import Outlook
from gritkeeper.forecast.tuning.aim import Aim

Limits = tuple[int, int]  # the lowest and the highest value

REASONABLE = (
    "Health stays between half and double, and is never cut to 1.",
    "Damage changes by at most half.",
    "A defence changes by at most a third, or by 2 if it is small. None is added or taken away.",
    "A group at most doubles, and keeps at least one. A boss is never copied.",
    "Stats keep to the game's advice. One that the game works out from another follows it, unless locked.",
    "No attack becomes useless, and the fight still ends.",
    "If you aim only at a length, the party wins more often than not, and the fight does not become deadly.",
    "If you aim only at a chance to win, the fight lasts at most twice as long, or 6 rounds.",
)
_MAX_STEPS_FROM_ZERO = 20  # of a stat such as a level
_SHORT_FIGHT_ROUNDS = 6
_MAX_MORE_UNFINISHED = 0.02


def health_limits(health: int) -> Limits:
    return min(health, max(2, (health + 1) // 2)), 2 * health


def health_stat_limits(value: int, health_with: Callable[[int], int]) -> Limits:
    """Return the limits of the stat that decides the health, given the health that each of its values makes."""
    health = health_with(value)
    low, high = health_limits(health)
    if health == value and (health_with(low), health_with(high)) == (low, high):
        return low, high
    if health_with(value - 1) == health == health_with(value + 1):  # it acts in some other way, or only in large steps
        return defence_limits(value)

    def reach(sign: int) -> int:
        changes = range(1, 2 * abs(value) + _MAX_STEPS_FROM_ZERO)
        return bisect_left(changes, True, key=lambda change: not low <= health_with(value + sign * change) <= high)

    return value - reach(-1), value + reach(1)


def defence_limits(defence: int) -> Limits:
    if defence == 0:
        return 0, 0
    reach = max(2, abs(defence) // 3)
    return max(1, defence - reach) if defence > 0 else defence - reach, defence + reach


def bonus_limits(bonus: int, formula: str) -> Limits:
    """Return the limits of the flat bonus in the first part of this formula."""
    reach = average_amount(parse_formula(formula)[0]) // 2
    return bonus - reach, bonus + reach


def count_limits(count: int) -> Limits:
    return 1, 2 * count


def within_advice(limits: Limits, value: int, advice: range | None) -> Limits:
    """Narrow the limits to the game's advice. A value that is already outside it may stay, or move towards it."""
    if not advice:
        return limits
    return max(limits[0], min(value, advice[0])), min(limits[1], max(value, advice[-1]))


def spoils_the_fight(now: Outlook, proposed: Outlook) -> bool:
    """Return whether an attack has become useless, which the forecast warns of, or the fight no longer ends."""
    return len(proposed.warnings) > len(now.warnings) or proposed.unfinished > now.unfinished + _MAX_MORE_UNFINISHED


def is_too_tough(aim: Aim, now: Outlook, proposed: Outlook) -> bool:
    """Return whether the half of the aim that the GM left open has gone too far."""
    if aim.wins is None:
        return proposed.wins <= 0.5 or (proposed.is_deadly and not now.is_deadly)
    if aim.last_round is None and now.wins:
        rounds_now, rounds = (each.winning_round - aim.first_round + 1 for each in (now, proposed))
        return rounds > max(2 * rounds_now, _SHORT_FIGHT_ROUNDS)
    return False
