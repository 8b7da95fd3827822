"""Adds up the chances and the averages of hits, as they are played one after another."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gritkeeper.domain.damage.receipt import ATTACK_RULE
from gritkeeper.forecast.attack.report import Breakdown, Spread
from gritkeeper.forecast.attack.shares import Shares


def chances() -> defaultdict[Any, float]:
    return defaultdict(float)


@dataclass
class Paths:
    """The ways to reach one state. Each chance in them is that of both reaching it and having that total or effect."""

    chance: float = 0
    dealt: Spread = field(default_factory=chances)
    through: Spread = field(default_factory=chances)
    effects: dict[str, float] = field(default_factory=chances)

    def add(self, before: "Paths", chance: float, dealt: int = 0, through: int = 0, new: Iterable[str] = ()) -> None:
        self.chance += before.chance * chance
        for total, so_far in before.dealt.items():
            self.dealt[total + dealt] += so_far * chance
        for total, so_far in before.through.items():
            self.through[total + through] += so_far * chance
        for effect, so_far in (before.effects | dict.fromkeys(new, before.chance)).items():
            self.effects[effect] += so_far * chance


def add_shares(averages: Breakdown, rolled: int, shares: Shares, chance: float) -> None:
    """Add one hit, which has this chance, to the averages of what each rule takes."""
    averages.rolled += chance * rolled
    averages.roll_adds += chance * max(0, shares.dealt - rolled)
    if shares.roll_step and shares.dealt < rolled:
        averages.roll_stops += chance * (rolled - shares.dealt)
        averages.roll_stops_name = "Misses" if shares.roll_step.rule == ATTACK_RULE else shares.roll_step.rule
    for name, points in shares.layers:
        averages.layers[name] = averages.layers.get(name, 0) + chance * points


def add_averages(total: Breakdown, averages: Breakdown, chance: float) -> None:
    """Add the averages of a hit from one state, which is reached with this chance."""
    total.rolled += chance * averages.rolled
    total.roll_adds += chance * averages.roll_adds
    total.roll_stops += chance * averages.roll_stops
    total.roll_stops_name = total.roll_stops_name or averages.roll_stops_name
    for name, points in averages.layers.items():
        total.layers[name] = total.layers.get(name, 0) + chance * points
