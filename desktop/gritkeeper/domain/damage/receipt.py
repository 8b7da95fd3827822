"""The reason for every point: what a ruleset reports, and what the log keeps."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from gritkeeper.domain.values import Inputs, Layer, Value, stored_as

BREAKTHROUGH = "breakthrough"


# No model, since validating a hit's several steps would be most of its cost. Those read from a file are validated.
@dataclass(slots=True, unsafe_hash=True)
class ReceiptStep:
    """What one rule did. A hit's steps share out its points, so they add up to the hit.

    A rule that adds to the hit has negative points.
    """

    rule: str  # the id of the gauge that the step moves, or else the name of the rule
    text: str
    brief: str = ""  # for the one-line log; empty when the rule did nothing worth a mention there
    points: int | None = None
    layer: Layer | None = None
    before: int | None = None
    after: int | None = None
    call_out: str = ""  # a moment for the table, such as a breakthrough
    ruling: bool = False  # rests on a ruling of ours, where the game's text is silent
    band_starts: Annotated[
        tuple[int, ...], stored_as("among")
    ] = ()  # for a gauge of bands: where each starts for this hit

    @property
    def share(self) -> str:
        return "" if self.points is None else f"+{-self.points}" if self.points < 0 else str(self.points)

    def __str__(self) -> str:
        unit = "point" if self.points in (1, -1) else "points"
        head = self.rule + f" ({self.share} {unit})" * bool(self.share)
        return f"{head}: {self.text}" + f", {self.call_out}" * bool(self.call_out) + " (our ruling)" * self.ruling


Receipt = tuple[ReceiptStep, ...]
Event = Literal["hit", "turn", "skip", "other"]


class Offer(Value):
    """Something that the rules now allow or call for, and that the GM may pass over."""

    text: str  # reads on from the combatant's name
    label: str
    action: str = ""  # of its ruleset; with none, an attack
    against: int | None = None
    inputs: Inputs = {}  # what the action's form starts with


class LogLine(Value):
    """One thing that happened to one combatant. Names are kept as they were then."""

    round: int
    summary: Annotated[str, stored_as("what")]
    event: Event = "other"
    who: int | None = None
    name: str = ""
    by: str = ""
    attacker: int | None = None  # who `by` is, if a combatant
    rolled: str = ""
    receipt: Receipt = ()
    landed: bool = True
    offer: Offer | None = None
    corrected: bool = False  # changed or put in afterwards
    overruled: bool = False  # a turn that went as it did at the table, though a correction says otherwise

    @property
    def headline(self) -> str:
        parties = " → ".join(filter(None, (self.by, self.name)))
        asides = f" (rolled {self.rolled})" * bool(self.rolled) + " (corrected)" * self.corrected
        return " · ".join(filter(None, (parties, self.summary))) + asides

    def in_full(self) -> list[str]:
        offered = [f"  {self.name} {self.offer.text}"] if self.offer else []
        return [self.headline, *(f"  {step}" for step in self.receipt), *offered]


class Span(NamedTuple):
    """A run of plain text, and how much it should stand out."""

    text: str
    tone: Layer | Literal["plain", "strong", "muted", "alert"] = "plain"


Phrase = tuple[Span, ...]
