"""Rolls damage formulas, and the rolls that a prompt asks for."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gritkeeper.domain.damage.formula import Scaled, Term
from gritkeeper.domain.damage.hit import DamagePart, Hit, hit_total, merge_parts
from gritkeeper.domain.damage.notation import Dice, Formula, NotationError, parse_formula, parse_points
from gritkeeper.domain.damage.roll_spec import RollSpec, parse_roll
from gritkeeper.domain.values import MAX_NUMBER

# The log keeps the faces, and a thousand of them would tell nobody anything.
_MAX_FACES_SHOWN = 24

DEFAULT_RNG = random.Random()


@dataclass(frozen=True)
class Roll:
    hit: Hit
    faces: str  # "2 + 4 + 3"; empty if the formula has no dice
    explosions: int  # how many times a die showed its top face and was rolled again
    formula: Formula = field(default=(), compare=False)  # the parts that the app rolled

    @property
    def percent(self) -> int:
        """How much of each target's maximum health it heals, besides its total."""
        return self.formula[0].percent if self.formula else 0


class _Die(NamedTuple):
    faces: list[int]  # those that count; a die that exploded has more than one
    replaced: int | None = None  # the face that it showed before it was rerolled, or raised to its minimum


class _Sum(NamedTuple):
    total: int
    shown: list[str]  # each starts with its sign: "+ 4"
    explosions: int


def roll(formula: Formula, rng: random.Random = DEFAULT_RNG, lowest: int = 0) -> Roll:
    """Roll the formula. No part is below `lowest`."""
    parts: list[DamagePart] = []
    shown: list[str] = []
    explosions = 0
    for part in formula:
        rolled = _roll_terms(part.terms, rng)
        shown += rolled.shown
        explosions += rolled.explosions
        parts.append(part.as_part(max(lowest, rolled.total)))
    faces = _join_faces(shown).removeprefix("+ ") if any(part.has_dice for part in formula) else ""
    return Roll(merge_parts(parts), faces, explosions, formula)


def _roll_terms(terms: Iterable[Term], rng: random.Random) -> _Sum:
    total, shown, explosions = 0, [], 0
    for term in terms:
        sign, opposite = "+−" if term.sign > 0 else "−+"
        if isinstance(term.value, Scaled):
            inner = _roll_terms(term.value.terms, rng)
            total += term.sign * term.value.apply(inner.total)
            explosions += inner.explosions
            shown.append(f"{sign} {_describe_scaled(term.value, inner.shown)}")
            continue
        for die in _roll_dice(term.value, rng) if isinstance(term.value, Dice) else [_Die([term.value])]:
            total += term.sign * sum(die.faces)
            explosions += len(die.faces) - 1
            texts = [*(f"{face}!" for face in die.faces[:-1]), str(abs(die.faces[-1]))]
            if die.replaced is not None:
                texts[0] = f"{die.replaced}→{texts[0]}"
            shown += (f"{opposite if die.faces[0] < 0 else sign} {text}" for text in texts)
    return _Sum(total, shown, explosions)


def _describe_scaled(scaled: Scaled, shown: list[str]) -> str:
    text = _join_faces(shown).removeprefix("+ ")
    if len(shown) > 1 or shown[0].startswith("−"):
        text = f"({text})"
    text += f" × {scaled.times}" if scaled.times != 1 else ""
    return text + (f" ÷ {scaled.divisor}" if scaled.divisor != 1 else "")


def dice_only(formula: Formula) -> Formula:
    """Return the formula without its flat numbers. A critical hit rolls this a second time."""
    return tuple(replace(part, terms=_dice_terms(part.terms)) for part in formula if part.has_dice)


def _dice_terms(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Return the terms that have dice. What multiplies or divides the dice stays: `(2d6+3)*2` gives `2d6*2`."""
    kept = []
    for term in terms:
        if isinstance(term.value, Scaled):
            kept.append(Term(term.sign, replace(term.value, terms=_dice_terms(term.value.terms))))
        elif isinstance(term.value, Dice):
            kept.append(term)
    return tuple(kept)


def roll_from_spec(spec: RollSpec, rng: random.Random = DEFAULT_RNG) -> tuple[int, str]:
    """Return the result, and the faces as text for the log."""
    dice = (Dice(part.dice, part.sides, part.explodes) for part in spec.parts)
    faces = [face for each in dice for die in _roll_dice(each, rng) for face in die.faces]
    return spec.result(faces), describe_faces(spec, faces)


def roll_from_notation(text: str, rng: random.Random = DEFAULT_RNG) -> tuple[int, str]:
    """Roll the dice of a check or an input, as a game's definition writes them."""
    return roll_from_spec(parse_roll(text), rng)


def describe_faces(spec: RollSpec, faces: list[int]) -> str:
    texts = [
        _join_faces([f"{face}!" if part.rolls_again(face) else str(face) for die in dice for face in die])
        for part, dice in zip(spec.parts, spec.split_faces(faces), strict=True)
    ]
    text = f"{spec}: {' or '.join(texts) or 'no dice'}"
    return f"{text} {spec.bonus:+}" if spec.bonus else text


def shows_explosion(faces: str) -> bool:
    """Return whether a die exploded in the roll that this text describes."""
    return bool(re.search(r"\b[0-9]+!", faces))


def roll_number(text: str, rng: random.Random = DEFAULT_RNG) -> tuple[int, str]:
    """Return the total and the faces of a roll that is not damage, and so may be below 0."""
    rolled = roll(parse_points(text), rng, lowest=-MAX_NUMBER)
    return max(-MAX_NUMBER, min(MAX_NUMBER, hit_total(rolled.hit))), rolled.faces


def roll_total(text: str) -> int:
    return roll_number(text)[0]


def roll_if_dice(text: str) -> tuple[int, str] | None:
    """Roll what was typed in a field for a number, if it is dice with no type. The faces start with the text."""
    try:
        [part, *_] = parse_points(text)
    except NotationError:
        return None
    if part.type or not part.has_dice:
        return None
    total, faces = roll_number(text)
    return total, f"{text.strip()}: {faces}"


def roll_for_field(text: str, rng: random.Random = DEFAULT_RNG) -> int:
    """Roll a form's dice, which are a game's or else a damage formula. Where a text is both, they agree."""
    try:
        return roll_from_notation(text, rng)[0]
    except ValueError:
        return roll_number(text, rng)[0]


def _join_faces(faces: list[str]) -> str:
    return " ".join(faces if len(faces) <= _MAX_FACES_SHOWN else [*faces[:_MAX_FACES_SHOWN], "…"])


def _roll_dice(dice: Dice, rng: random.Random) -> list[_Die]:
    """Return the dice that are kept."""
    low, high = dice.faces[0], dice.faces[-1]
    others = [face for face in dice.faces if face not in dice.reroll] if dice.keeps_rerolling else dice.faces
    rolled = []
    for _ in range(dice.count):
        face = first = rng.randint(low, high)
        if first in dice.reroll:
            face = others[rng.randint(1, len(others)) - 1]
        faces = [max(face, dice.minimum or face)]
        while dice.explode and faces[-1] == high:
            faces.append(rng.randint(low, high))
        rolled.append(_Die(faces, first if first in dice.reroll or faces[0] != first else None))
    if dice.keep:
        return sorted(rolled, key=lambda die: sum(die.faces), reverse=dice.keep > 0)[: dice.kept]
    return rolled


def roll_with_faces(text: str) -> tuple[int, str]:
    rolled = roll(parse_formula(text))
    return hit_total(rolled.hit), rolled.faces
