"""Rolls a formula into a hit."""

import random
from dataclasses import dataclass

from gritkeeper.domain.damage.hit import Hit, Part, merged, total
from gritkeeper.domain.damage.notation import Dice, Formula, parse
from gritkeeper.domain.ruleset.prompts import RollSpec

# The log keeps the faces, and a thousand of them would tell nobody anything.
_MAX_FACES_SHOWN = 24

DICE = random.Random()


@dataclass(frozen=True)
class Roll:
    hit: Hit
    faces: str  # "2 + 4 + 3"; empty when no die was thrown
    explosions: int


def roll(formula: Formula, dice: random.Random = DICE) -> Roll:
    parts: list[Part] = []
    shown: list[str] = []
    explosions = 0
    for part in formula:
        amount = 0
        for term in part.terms:
            throws = _throw(term.value, dice) if isinstance(term.value, Dice) else [[term.value]]
            for faces in throws:
                amount += term.sign * sum(faces)
                explosions += len(faces) - 1
                marks = [*(f"{face}!" for face in faces[:-1]), str(faces[-1])]
                shown += [f"{'+' if term.sign > 0 else '−'} {mark}" for mark in marks]
        parts.append(part.as_part(max(0, amount)))
    text = " ".join(shown[:_MAX_FACES_SHOWN]).removeprefix("+ ") + " …" * (len(shown) > _MAX_FACES_SHOWN)
    return Roll(merged(parts), text if any(part.has_dice for part in formula) else "", explosions)


def throw(asked: RollSpec, dice: random.Random = DICE) -> tuple[int, str]:
    """The result, and the faces for the log."""
    faces = [dice.randint(1, asked.sides) for _ in range(asked.dice)]
    result = sum(faces) + asked.bonus if asked.success is None else sum(face >= asked.success for face in faces)
    return result, faces_in_words(asked, faces)


def faces_in_words(asked: RollSpec, faces: list[int]) -> str:
    shown = " ".join(map(str, faces[:_MAX_FACES_SHOWN])) + " …" * (len(faces) > _MAX_FACES_SHOWN)
    return f"{asked}: {shown or 'no dice'}" + f" {asked.bonus:+}" * bool(asked.bonus)


def roll_total(text: str) -> int:
    return total(roll(parse(text)).hit)


def _throw(thrown: Dice, dice: random.Random) -> list[list[int]]:
    """The faces of each die that is kept: more than one, if it exploded."""
    throws = []
    for _ in range(thrown.count):
        faces = [dice.randint(1, thrown.sides)]
        while thrown.explode and faces[-1] == thrown.sides:
            faces.append(dice.randint(1, thrown.sides))
        throws.append(faces)
    if thrown.keep:
        return sorted(throws, key=sum, reverse=thrown.keep > 0)[: abs(thrown.keep)]
    return throws
