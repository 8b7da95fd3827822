"""What a sweep of two numbers concludes."""

import pytest

from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.report.figures import Figure
from gritkeeper.forecast.report.sweeps import describe_dependence

ARMOR, DICE = Dial((1,), "Ogre", "DR", ("stats", "dr"), 2), Dial((2,), "Ana", "dice", ("attacks", 0), 2)


@pytest.mark.parametrize(
    ("with_one", "with_three", "verdict"),
    [
        ((0.9, 0.2), (0.9, 0.8), "DR matters most with dice 1."),
        ((0.2, 0.1), (0.9, 0.3), "DR matters most with dice 3."),
        ((0.5, 0.2), (0.9, 0.62), "DR changes this figure about as much, whatever the dice."),
        ((0.5, 0.49), (0.9, 0.91), "DR changes this figure little, whatever the dice."),
        ((0.5, 0.2), (0.6, 0.9), "DR works one way or the other, depending on dice."),
    ],
)
def test_the_conclusion_follows_the_change_along_each_line(with_one, with_three, verdict):
    shares = {1: with_one, 3: with_three}
    lines = {dice: [(0, Figure(a, "share")), (4, Figure(b, "share"))] for dice, (a, b) in shares.items()}
    text = describe_dependence(ARMOR, DICE, "The party wins", lines)
    assert text.startswith(f"{verdict} From 0 to 4, “The party wins” goes from ")
    assert all(f"from {a:.0%} to {b:.0%} with dice {dice}" in text for dice, (a, b) in shares.items())
