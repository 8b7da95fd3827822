"""Works out the odds of `rolling.py`'s rolls, for the forecast. They are exact, except for long runs of explosions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from math import ceil, comb, log, prod
from typing import NamedTuple

from icepool import Die, d  # type: ignore[import-untyped]

from gritkeeper.domain.damage.formula import Scaled, Term
from gritkeeper.domain.damage.hit import DamagePart, Hit, merge_parts
from gritkeeper.domain.damage.notation import Dice, Formula, PartFormula
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.values import Refusal

MAX_RESULTS = 20_000
TOO_MANY_RESULTS = "its dice have too many results"
_MAX_TOTALS_OF_A_PART = 1_000
_MAX_DICE_TO_KEEP_FROM = 12
_MAX_PAIRS = 2_000_000  # of outcomes, in one addition
_NEGLIGIBLE_CHANCE = 1e-7  # a die stops exploding once going on is less likely than this
# An outcome packs two numbers as `total * _PACK + explosions`, so that outcomes add and sort as their totals do.
_PACK = 1 << 16

Amounts = tuple[tuple[int, str | None], ...]  # a hit that is cheap to hash: ((4, "fire magical"), (2, None))
_Chances = dict[int, float]  # by outcome


class RollResult(NamedTuple):
    chance: float
    amounts: Amounts
    explosions: int


def hit_from_amounts(amounts: Amounts) -> Hit:
    parts = []
    for amount, words in amounts:
        type_, *tags = words.split() if words else [None]
        parts.append(DamagePart.model_validate({"amount": amount, "type": type_, "tags": tags}))
    return tuple(parts)


@lru_cache(64)
def formula_odds(formula: Formula, with_explosions: bool = False) -> tuple[RollResult, ...]:
    """Return every result of the formula with its chance. Raise Refusal, without delay, if there are too many."""
    if estimate_result_count(formula) > MAX_RESULTS:
        raise Refusal(TOO_MANY_RESULTS)
    # Parts of one type merge when they are rolled, so each is labelled with the type and tags that it merges into.
    empty_parts = [part.as_part(0) for part in formula]
    label_by_key = {part.merge_key: " ".join(part.type_and_tags) or None for part in merge_parts(empty_parts)}
    labels = [label_by_key[part.merge_key] for part in empty_parts]
    outcomes_by_label: dict[str | None, list[_Chances]] = {}
    for label, part in zip(labels, formula, strict=True):
        outcomes_by_label.setdefault(label, []).append(_part_odds(part, with_explosions))
    merged = [sorted(_sum_odds(outcomes).items()) for outcomes in outcomes_by_label.values()]
    if prod(map(len, merged)) > MAX_RESULTS:
        raise Refusal(TOO_MANY_RESULTS)
    chances = defaultdict[tuple[Amounts, int], float](float)
    for outcomes in product(*merged):
        amounts = tuple(zip([outcome // _PACK for outcome, _ in outcomes], outcomes_by_label, strict=True))
        chances[amounts, sum(outcome % _PACK for outcome, _ in outcomes)] += prod(chance for _, chance in outcomes)
    return tuple(RollResult(chance, *result) for result, chance in chances.items())


def estimate_result_count(formula: Formula) -> int:
    if any(_is_too_slow(part.terms) for part in formula):
        return MAX_RESULTS + 1
    merged = defaultdict[object, list[Term]](list)  # parts that merge add up to one
    for part in formula:
        merged[part.as_part(0).merge_key] += part.terms
    return prod(_estimate_totals(terms).number for terms in merged.values())


@lru_cache(256)
def roll_spec_odds(spec: RollSpec) -> tuple[tuple[float, int], ...]:
    """Return a (chance, result) pair for each result, the lowest result first."""
    chances = _odds_without_wild(spec)
    if spec.wild:
        chances = _odds_of_higher(chances, _odds_without_wild(spec.wild))
    return tuple((chance, result + spec.bonus) for result, chance in sorted(chances.items()) if chance)


def _odds_without_wild(spec: RollSpec) -> _Chances:
    if spec.success_on and not (spec.explodes or spec.keep):  # a built-in game's pool may have a thousand dice
        good = min(spec.sides, max(0, spec.sides - spec.success_on + 1))  # how many of a die's faces are successes
        bad, ways, counts = spec.sides - good, spec.sides**spec.dice, range(spec.dice + 1)
        return {count: comb(spec.dice, count) * good**count * bad ** (spec.dice - count) / ways for count in counts}

    def value_of(total: int) -> int:
        explosions = (total - 1) // spec.sides
        return spec.value_of_die([*[spec.sides] * explosions, total - explosions * spec.sides])

    die = d(spec.sides).explode(depth=_max_explosions(Dice(1, spec.sides, spec.explodes))).map(value_of)
    if spec.keep:
        return _chances_of(die.highest(spec.dice) if spec.keep > 0 else die.lowest(spec.dice))
    return _sum_odds([_chances_of(die)] * spec.dice)


def _odds_of_higher(first: _Chances, second: _Chances) -> _Chances:
    chances, first_below, second_below = {}, 0.0, 0.0
    for result in sorted(first.keys() | second.keys()):
        one, other = first.get(result, 0), second.get(result, 0)
        chances[result] = one * (second_below + other) + first_below * other
        first_below, second_below = first_below + one, second_below + other
    return chances


def _max_explosions(dice: Dice) -> int:
    if not dice.explode:
        return 0
    is_loaded = bool(dice.reroll or dice.minimum)  # its first roll may be sure to explode
    return ceil(log(_NEGLIGIBLE_CHANCE, 1 / dice.sides)) - 1 + is_loaded


class _Totals(NamedTuple):
    number: int  # at most this many different ones
    span: int  # from the lowest to the highest


def _estimate_totals(terms: Iterable[Term]) -> _Totals:
    number, span = 1, 0
    for term in terms:
        if isinstance(value := term.value, Dice):
            own_span = value.count * (value.sides * (1 + _max_explosions(value)) - 1)
            number, span = number * (own_span + 1), span + own_span
        elif isinstance(value, Scaled):
            inner = _estimate_totals(value.terms)
            number, span = number * inner.number, span + ceil(inner.span * value.times / value.divisor)
        number = min(number, span + 1)
    return _Totals(number, span)


def _is_too_slow(terms: tuple[Term, ...]) -> bool:
    """Return whether the odds of the sum, or of one inside it, would take too long to work out."""
    return _estimate_totals(terms).number > _MAX_TOTALS_OF_A_PART or any(
        (isinstance(value, Dice) and value.keep and value.count > _MAX_DICE_TO_KEEP_FROM)
        or (isinstance(value, Scaled) and _is_too_slow(value.terms))
        for value in (term.value for term in terms)
    )


def _part_odds(part: PartFormula, with_explosions: bool) -> _Chances:
    """Return the odds of the part's amount, which is never below 0, packed with its explosions."""
    chances = defaultdict[int, float](float)
    for outcome, chance in _terms_odds(part.terms, with_explosions).items():
        chances[max(outcome, outcome % _PACK)] += chance
    return chances


def _terms_odds(terms: Iterable[Term], with_explosions: bool) -> _Chances:
    addends: list[_Chances] = []
    for term in terms:
        if isinstance(term.value, Dice):
            addends += _dice_odds(term.value, term.sign, with_explosions)
        elif isinstance(term.value, Scaled):
            scaled = defaultdict[int, float](float)
            for outcome, chance in _terms_odds(term.value.terms, with_explosions).items():
                scaled[term.sign * term.value.apply(outcome // _PACK) * _PACK + outcome % _PACK] += chance
            addends.append(scaled)
        else:
            addends.append({term.sign * term.value * _PACK: 1})
    return _sum_odds(addends)


def _dice_odds(dice: Dice, sign: int, with_explosions: bool) -> list[_Chances]:
    """Return the odds of each die. If only some dice are kept, return the odds of their sum instead."""

    def pack(total: int) -> int:
        return total * _PACK + ((total - 1) // dice.sides if with_explosions and dice.explode else 0)

    def with_sign(die: "Die[int]") -> _Chances:
        chances = _chances_of(die)
        return {sign * (packed // _PACK) * _PACK + packed % _PACK: chance for packed, chance in chances.items()}

    one_die = Die(dice.ways_by_face())
    if dice.explode:  # only the first roll is rerolled, or raised to the minimum
        one_die = one_die.map({dice.sides: dice.sides + d(dice.sides).explode(depth=_max_explosions(dice) - 1)})
    one_die = one_die.map(pack)
    if dice.keep > 0:
        return [with_sign(one_die.highest(dice.count, dice.keep))]
    if dice.keep < 0:
        return [with_sign(one_die.lowest(dice.count, -dice.keep))]
    return [with_sign(one_die)] * dice.count


def _sum_odds(addends: list[_Chances]) -> _Chances:
    """Return the odds of the addends' sum. This is a loop because icepool's `@` recurses once for each die."""
    total: _Chances = {0: 1}
    for addend in addends:
        if len(total) * len(addend) > _MAX_PAIRS:
            raise Refusal(TOO_MANY_RESULTS)
        before, total = total, defaultdict(float)
        for outcome, chance in addend.items():
            for other, other_chance in before.items():
                total[outcome + other] += chance * other_chance
    return total


def _chances_of(die: "Die[int]") -> _Chances:
    ways = die.denominator()
    return {outcome: count / ways for outcome, count in die.items() if count}
