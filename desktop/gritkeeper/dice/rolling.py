"""Rolls damage formulas, and the rolls that a prompt asks for."""

import random
import re
from dataclasses import dataclass, field, replace

from gritkeeper.domain.damage.hit import DamagePart, Hit, hit_total, merge_parts
from gritkeeper.domain.damage.notation import Dice, Formula, parse_formula
from gritkeeper.domain.damage.roll_spec import RollSpec, parse_roll

# The log keeps the faces, and a thousand of them would tell nobody anything.
_MAX_FACES_SHOWN = 24

DEFAULT_RNG = random.Random()


@dataclass(frozen=True)
class Roll:
    hit: Hit
    faces: str  # "2 + 4 + 3"; empty if the formula has no dice
    explosions: int  # how many times a die showed its top face and was rolled again
    formula: Formula = field(default=(), compare=False)  # the parts that the app rolled


def roll(formula: Formula, rng: random.Random = DEFAULT_RNG, lowest: int = 0) -> Roll:
    """Roll the formula. No part is below `lowest`."""
    parts: list[DamagePart] = []
    shown: list[str] = []
    explosions = 0
    for part in formula:
        amount = 0
        for term in part.terms:
            faces_by_die = _roll_dice(term.value, rng) if isinstance(term.value, Dice) else [[term.value]]
            sign = "+" if term.sign > 0 else "−"
            for *exploded, last in faces_by_die:
                amount += term.sign * (sum(exploded) + last)
                explosions += len(exploded)
                shown += [*(f"{sign} {face}!" for face in exploded), f"{sign} {last}"]
        parts.append(part.as_part(max(lowest, amount)))
    faces = _join_faces(shown).removeprefix("+ ") if any(part.has_dice for part in formula) else ""
    return Roll(merge_parts(parts), faces, explosions, formula)


def dice_only(formula: Formula) -> Formula:
    """Return the formula without its flat numbers. A critical hit rolls this a second time."""
    with_dice = (part for part in formula if part.has_dice)
    return tuple(
        replace(part, terms=tuple(term for term in part.terms if isinstance(term.value, Dice))) for part in with_dice
    )


def roll_from_spec(spec: RollSpec, rng: random.Random = DEFAULT_RNG) -> tuple[int, str]:
    """Return the result, and the faces as text for the log."""
    dice = (Dice(part.dice, part.sides, part.explodes) for part in spec.parts)
    faces = [face for each in dice for die in _roll_dice(each, rng) for face in die]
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


def roll_total(text: str) -> int:
    return hit_total(roll(parse_formula(text)).hit)


def roll_for_field(text: str) -> int:
    """Roll a form's dice, which are a game's or else a damage formula. Where a text is both, they agree."""
    try:
        return roll_from_notation(text)[0]
    except ValueError:
        return roll_total(text)


def _join_faces(faces: list[str]) -> str:
    return " ".join(faces if len(faces) <= _MAX_FACES_SHOWN else [*faces[:_MAX_FACES_SHOWN], "…"])


def _roll_dice(dice: Dice, rng: random.Random) -> list[list[int]]:
    """Return the faces of each die that is kept. A die that exploded has more than one."""
    faces_by_die = []
    for _ in range(dice.count):
        faces = [rng.randint(1, dice.sides)]
        while dice.explode and faces[-1] == dice.sides:
            faces.append(rng.randint(1, dice.sides))
        faces_by_die.append(faces)
    if dice.keep:
        return sorted(faces_by_die, key=sum, reverse=dice.keep > 0)[: abs(dice.keep)]
    return faces_by_die


def roll_with_faces(text: str) -> tuple[int, str]:
    rolled = roll(parse_formula(text))
    return hit_total(rolled.hit), rolled.faces
