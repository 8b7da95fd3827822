"""Judges how hard a fight is: easy, fair, hard or deadly."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gritkeeper.forecast.results import Estimate, SimulationResult, counts_harm

Level = Literal["easy", "fair", "hard", "deadly"]
Measure = Literal["loss", "death", "fall", "health", "wound"]

LEVELS: tuple[Level, ...] = ("easy", "fair", "hard", "deadly")
FULL_FORECAST_FIGHTS = 50_000  # the verdict of this many fights is the last word
_SETTLED_INTERVALS = 2  # a figure that is this many 95% margins from a threshold is taken never to cross it


class Verdict(NamedTuple):
    level: Level
    meaning: str  # a sentence with no figures in it, so that more fights do not reword it

    @property
    def title(self) -> str:
        return self.level.capitalize()

    def __str__(self) -> str:
        return f"{self.title}. {self.meaning}"


class _Threshold(NamedTuple):
    level: Level
    measure: Measure
    at_least: float
    meaning: str


# The first that a fight reaches gives its verdict.
_THRESHOLDS = (
    _Threshold("deadly", "loss", 0.50, "The party will probably lose."),
    _Threshold("deadly", "loss", 0.25, "The party could well lose."),
    _Threshold("deadly", "death", 0.25, "A character could well die."),
    _Threshold("hard", "loss", 0.05, "The party should win, but it can lose."),
    _Threshold("hard", "death", 0.05, "The party should win, but a character may die."),
    _Threshold("hard", "fall", 0.50, "The party should win, but someone will probably go down."),
    _Threshold("hard", "health", 0.50, "The party should win, but it will lose most of its health."),
    _Threshold("fair", "fall", 0.10, "The party should win, though someone may go down."),
    _Threshold("fair", "health", 0.20, "The party should win, but it will get hurt."),
    _Threshold("fair", "wound", 0.25, "The party should win, but it will often leave with a wound."),
    _Threshold("fair", "loss", 0.01, "The party should win, unless its luck is very bad."),
    _Threshold("fair", "death", 0.01, "The party should win, though very bad luck could kill someone."),
)
_EASY = Verdict("easy", "The party should win at little cost.")
_MEASURE_WORDS: dict[Measure, str] = {
    "loss": "the party loses {:.0%} of fights",
    "death": "a character dies in {:.0%} of fights",
    "fall": "a character goes down in {:.0%} of fights",
    "health": "the characters lose {:.0%} of their health on average",
    "wound": "in a game that counts wounds besides health, a character takes one in {:.0%} of fights",
}


def verdict_of(result: SimulationResult) -> Verdict | None:
    """Return None for a fight that is decided or cannot end, and for one that seldom ends unless it is deadly."""
    return _judge(result, lambda estimate: estimate.value)


def possible_levels(result: SimulationResult) -> tuple[Level, ...]:
    """Return each level that more fights could yet give, from the easiest. There is one once the verdict is settled."""
    best = _judge(result, lambda each: each.value - _SETTLED_INTERVALS * (each.value - each.low))
    worst = _judge(result, lambda each: each.value + _SETTLED_INTERVALS * (each.high - each.value))
    ranks = [LEVELS.index(verdict.level) for verdict in (best, worst) if verdict]
    return LEVELS[min(ranks) : max(ranks) + 1] if ranks else ()


def is_settled(result: SimulationResult) -> bool:
    """Return whether a full forecast of the same fight gives this level too."""
    return result.fights >= FULL_FORECAST_FIGHTS or len(possible_levels(result)) <= 1


def measures_of(result: SimulationResult) -> dict[Measure, Estimate]:
    wounds = (result.with_a_reduced[label] for label, gauge in result.kinds_of_health.items() if counts_harm(gauge))
    return {
        "wound": result.chance_of(max(wounds, default=0)),
        "loss": result.chance_of(result.lost_in.total()),
        "death": result.chance_of(result.with_a_death),
        "fall": result.chance_of(result.with_a_fall),
        "health": result.party_health_lost.mean,
    }


def describe_thresholds() -> list[str]:
    """Return a sentence for each level, from the hardest, that says when a fight has it."""
    sentences = []
    for level in reversed(LEVELS[1:]):
        lowest = {each.measure: each.at_least for each in _THRESHOLDS if each.level == level}
        conditions = (words.format(lowest[measure]) for measure, words in _MEASURE_WORDS.items() if measure in lowest)
        sentences.append(f"{level.capitalize()}: {', or '.join(conditions)}.")
    return [*sentences, "Easy: none of those."]


def _judge(result: SimulationResult, read: Callable[[Estimate], float]) -> Verdict | None:
    if result.is_decided or result.cannot_end:
        return None
    figures = {measure: read(estimate) for measure, estimate in measures_of(result).items()}
    reached = (Verdict(each.level, each.meaning) for each in _THRESHOLDS if figures[each.measure] >= each.at_least)
    verdict = next(reached, _EASY)
    return verdict if verdict.level == "deadly" or result.unfinished * 2 < result.fights else None
