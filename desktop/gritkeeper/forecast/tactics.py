"""The choices that a forecast makes in the place of the GM and the players."""

from dataclasses import dataclass
from typing import Literal

Targeting = Literal["focus", "spread"]  # attack the first standing foe in the turn order, or one at random


@dataclass(frozen=True)
class Tactics:
    party: Targeting = "focus"
    enemies: Targeting = "spread"
