"""Lists the ways in which the dice of one combatant's ticks can fall."""

from collections.abc import Iterable

from gritkeeper.dice.odds import estimate_result_count, formula_odds
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import Refusal

TickDice = tuple[str, ...]  # a formula for each roll
TickRolls = tuple[tuple[str, int], ...]  # each of those with its total
MAX_TICK_RESULTS = 400


def tick_dice(conditions: Iterable[Condition]) -> TickDice:
    formulas = (formula for each in conditions for formula in (each.effect.damage, each.effect.healing_dice) if formula)
    return tuple(sorted(formula for formula in formulas if parse_formula(formula)[0].has_dice))


def tick_odds(dice: TickDice) -> dict[TickRolls, float]:
    """Return the chance of each set of totals. A formula that would bring too many results is left unrolled."""
    chances: dict[TickRolls, float] = {(): 1}
    for text in dice:
        formula = parse_formula(text)
        if len(chances) * estimate_result_count(formula) > MAX_TICK_RESULTS:
            continue
        try:
            totals = [(roll.chance, sum(amount for amount, _ in roll.amounts)) for roll in formula_odds(formula)]
        except Refusal:
            continue
        chances = {
            (*rolls, (text, total)): so_far * chance for rolls, so_far in chances.items() for chance, total in totals
        }
    return chances
