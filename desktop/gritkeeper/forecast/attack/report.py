"""The figures that answer a question about one attack. They are pickled, to be sent to the window."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from gritkeeper.domain.ruleset.parts.forecast_hints import RollOutcome
from gritkeeper.forecast.attack.question import Question

NOTHING_THROUGH, GOES_DOWN, DIES = "Lands, but does no damage", "Goes down", "Dies"
Spread = dict[int, float]  # the chance of each amount of damage
_NEGLIGIBLE_CHANCE, _SHORT_TAIL = 0.001, 5


def mean_of(spread: Spread) -> float:
    return sum(amount * chance for amount, chance in spread.items())


def highest_likely(spread: Spread) -> int:
    """Return the highest amount, leaving out a long tail of very rare ones, such as exploding dice have."""
    amounts, above = sorted(spread, reverse=True), 0.0
    for amount in amounts:
        above += spread[amount]
        if above > _NEGLIGIBLE_CHANCE:
            return amounts[0] if amounts[0] <= amount + _SHORT_TAIL else amount
    return 0


class Severity(IntEnum):
    """How many of the hits that land are stopped whole."""

    NONE = 0
    SOME = 1
    MOST = 2
    ALL = 3


@dataclass
class Breakdown:
    """The exact figures for one hit, or for several in a row. An amount is an average over all rolls, misses too.

    The damage *dealt* is what is left after the roll to hit, the save or the defence. What *gets through* is what is
    left of that after every other layer, though it may be more than the target's health.
    """

    hits: int = 1
    rolled: float = 0  # the attack's own damage, with the attacker's modifiers and a critical hit's dice
    roll_adds: float = 0
    roll_stops: float = 0
    layers: dict[str, float] = field(default_factory=dict)  # what each stops, by name; negative if it adds damage
    dealt: Spread = field(default_factory=dict)
    through: Spread = field(default_factory=dict)
    outcomes: dict[RollOutcome, float] = field(default_factory=dict)  # their chances; only for a single hit
    through_by_outcome: dict[RollOutcome, float] = field(default_factory=dict)  # the average, given that outcome
    effects: dict[str, float] = field(default_factory=dict)  # the chance that each happens at least once
    roll_adds_name: str = ""
    roll_stops_name: str = ""
    dice: str = ""  # those that are rolled to hit, to save or to defend
    guess: str = ""  # the GM's guess that the figures rest on
    missing_input: str = ""  # the label of a number that nothing gives, so that the attack is taken to hit

    @property
    def mean_dealt(self) -> float:
        return mean_of(self.dealt)

    @property
    def mean_through(self) -> float:
        return mean_of(self.through)

    @property
    def chance_through(self) -> float:
        return sum(chance for amount, chance in self.through.items() if amount)

    @property
    def stopped_by_layers(self) -> float:
        return sum(points for points in self.layers.values() if points > 0)

    @property
    def bonus_share(self) -> float:
        """The share of the damage dealt that the roll has added to the weapon's own."""
        return self.roll_adds / self.mean_dealt if self.roll_adds else 0

    @property
    def share_stopped_whole(self) -> float:
        """Of the single hits that land, the share that does no damage."""
        stopped = self.effects.get(NOTHING_THROUGH, 0)
        return stopped / (stopped + self.chance_through) if stopped else 0

    @property
    def severity(self) -> Severity:
        if not self.chance_through:
            return Severity.ALL
        share = self.share_stopped_whole
        return Severity.MOST if share > 0.5 + 1e-9 else Severity.SOME if share else Severity.NONE


Curve = dict[int, Breakdown | None]  # by the axis's value; None where the game does not allow that value


@dataclass
class Column:
    """One of the things that are put side by side. `baseline` is its A, where the GM is trying changes."""

    name: str
    present: Breakdown
    baseline: Breakdown | None = None
    curve: Curve = field(default_factory=dict)
    baseline_curve: Curve = field(default_factory=dict)


class AxisChoice(NamedTuple):
    key: str  # such as "target dr"; it names no combatant, so it lasts when the GM picks another
    owner: Literal["target", "attack", "attacker", "rules"]
    owner_name: str
    label: str
    value: int

    def __str__(self) -> str:
        return f"{self.owner_name}: {self.label}"


class Stage(NamedTuple):
    """A run of an axis's values with one severity. Its ends are exact, even if the chart goes in larger steps."""

    first: int
    last: int
    severity: Severity


class Lead(NamedTuple):
    """A run of an axis's values at which the same attacks do the most damage. Its ends are exact too."""

    first: int
    last: int
    columns: tuple[int, ...]  # their indexes; several if they tie, and none if nothing gets through


@dataclass
class Report:
    question: Question
    attacker: str
    attack: str
    target: str
    defences: list[str]  # the labels of what the target may choose
    defence: str  # the one that it takes
    target_state: str = ""  # how it differs from an unhurt one
    attacker_has_defences: bool = False  # the target has none to compare, but the attacker would
    columns: list[Column] = field(default_factory=list)
    has_left_out: bool = False  # something that would be compared has no column
    damage_texts: tuple[str, ...] = ()  # of the big hit, and of a small one
    warnings: list[str] = field(default_factory=list)
    axes: list[AxisChoice] = field(default_factory=list)
    axis: AxisChoice | None = None
    values: range = range(0)
    stages: list[Stage] = field(default_factory=list)
    baseline_stages: list[Stage] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)  # only where several attacks are charted
    progress: float = 1  # from 0 to 1

    @property
    def has_baseline(self) -> bool:
        return any(column.baseline for column in self.columns)
