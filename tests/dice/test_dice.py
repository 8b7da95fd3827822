"""Parsing and rolling damage formulas."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import describe_hit
from gritkeeper.domain.damage.notation import NotationError, parse_formula


class LoadedDice(random.Random):
    """Rolls the given faces, in order."""

    def __init__(self, faces):
        self.faces = list(faces)

    def randint(self, low, high):
        assert low <= self.faces[0] <= high
        return self.faces.pop(0)


@pytest.mark.parametrize(
    ("text", "faces", "hit", "shown", "explosions"),
    [
        ("7", [], "7", "", 0),
        ("2d6+3 fire + 4", [2, 4], "9 fire + 4", "2 + 4 + 3 + 4", 0),
        ("3D4 Fire", [1, 2, 3], "6 fire", "1 + 2 + 3", 0),
        ("2 cold + 1 fire + 3 COLD", [], "5 cold + 1 fire", "", 0),
        ("7dark, 2 ætheric", [], "7 dark + 2 ætheric", "", 0),
        ("3 fire d6 cold", [5], "3 fire + 5 cold", "3 + 5", 0),
        ("4 Magical fire FIRE", [], "4 magical fire", "", 0),
        (
            "2d6 slashing silver + 1 cold + 2 slashing keen",
            [1, 2],
            "5 slashing silver keen + 1 cold",
            "1 + 2 + 1 + 2",
            0,
        ),
        ("4 fire magical + 3 fire", [], "4 fire magical + 3 fire", "", 0),
        ("1d4 − 3", [1], "0", "1 − 3", 0),
        ("1d6e6", [6, 6, 2], "14", "6! + 6! + 2", 2),
        ("2d6!", [6, 1, 3], "10", "6! + 1 + 3", 1),
        ("2d20kh1", [4, 17], "17", "17", 0),
        ("2d20kl1", [4, 17], "4", "4", 0),
        ("d%", [100], "100", "100", 0),
    ],
)
def test_a_formula_gives_its_hit_its_faces_and_its_explosions(text, faces, hit, shown, explosions):
    rolled = roll(parse_formula(text), LoadedDice(faces))
    assert (describe_hit(rolled.hit), rolled.faces, rolled.explosions) == (hit, shown, explosions)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type an amount"),
        ("2d", "number of sides"),
        ("2d fire", "number of sides"),
        ("2 d", "number of sides"),
        ("-3", "negative"),
        ("5 fire - 2 cold", "negative"),
        ("1.5", "whole number"),
        ("1,5", "whole number"),
        ("1d6.5", "whole number"),
        ("99999d6", "Too many dice"),
        ("600d6 + 600d6", "Too many dice"),
        ("1d0", "sides"),
        ("0d6", "at least one"),
        ("1d1!", "for ever"),
        ("1d6e5", "top face"),
        ("2d6kh3", "Keep 1 to 2"),
        ("6d6>=5", "“>” does not belong"),
        ("1e3", "“e3”"),
        ("3 +", "must follow"),
        ("3 4", r"Put \+"),
        ("fire", "needs its own amount"),
        ("3 fire + cold", "needs its own amount"),
        ("3 fire, cold", "needs its own amount"),
        ("3 b c e f g h i", "5 tags at most"),
        ("1000001", "too large"),
        ("1+" * 200, "too long"),
        ("3 " + "a" * 150, "too long"),
    ],
)
def test_the_error_for_a_bad_formula_names_the_cause(text, cause):
    with pytest.raises(NotationError, match=cause):
        parse_formula(text)


@settings(max_examples=1000)
@given(st.text("0123456789dDekhl!%+-., firé²٣İ", max_size=14))
def test_any_text_is_rolled_or_refused(text):
    try:
        formula = parse_formula(text)
    except NotationError:
        return
    assert all(part.amount >= 0 for part in roll(formula, random.Random(0)).hit)
