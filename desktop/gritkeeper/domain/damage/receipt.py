"""Receipts, which account for every point of a hit, and the log lines that hold them."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import Inputs, Layer, Value, omitted_while, stored_as

BREAKTHROUGH = "breakthrough"  # the call-out for a hit that breaks through the target's guard
DEPLETED = "depleted"  # a defined game's word for that: the hit has emptied a guard pool, such as a shield
# The rules of the steps that every game names alike, since a forecast tells them from the layers that stop a hit.
ATTACK_RULE, DEAD_RULE, OVERKILL_RULE, LEFT_OVER_RULE = "Attack", "Dead", "Overkill", "Left over"
NOTE_ACTION = "note"  # the `action` of an offer that is only to be read
CHECK_PREFIX = "check_"  # an action whose id starts so is a check that a game's rules call for, such as a death save


# This is not a `Value`, since validation would be most of a hit's cost. Steps read from a file are still validated.
@dataclass(slots=True, unsafe_hash=True)
class ReceiptStep:
    """What one rule did. The points of a hit's steps add up to the hit."""

    rule: str  # the label of the gauge that the step changes, or else the name of the rule
    text: str
    brief: str = ""  # for the one-line log; empty when the rule did nothing worth a mention there
    points: int | None = None  # how much of the hit the rule took; negative if it added to the hit
    layer: Layer | None = None
    before: int | None = None  # the gauge's value
    after: int | None = None
    call_out: str = ""  # a word to announce, such as "down"; the players may see it, so it never holds the GM's text
    ruling: bool = False  # the game's text does not cover this case, so the result is our own ruling
    band_starts: Annotated[tuple[int, ...], stored_as("among")] = ()  # where a gauge's bands start for this hit
    gauge: str = ""  # the gauge's id, where that may differ from its label
    converts: bool = False  # it turns the hit into another number, so its points would mislead, and are not shown

    @property
    def gauge_id(self) -> str:
        return self.gauge or self.rule

    @property
    def is_breakthrough(self) -> bool:
        return self.call_out in (BREAKTHROUGH, DEPLETED)

    @property
    def points_text(self) -> str:
        if self.points is None or self.converts:
            return ""
        return f"+{-self.points}" if self.points < 0 else str(self.points)

    def __str__(self) -> str:
        unit = "point" if self.points in (1, -1) else "points"
        heading = f"{self.rule} ({self.points_text} {unit})" if self.points_text else self.rule
        text = f"{self.text}, {self.call_out}" if self.call_out else self.text
        return f"{heading}: {text} (our ruling)" if self.ruling else f"{heading}: {text}"


Receipt = tuple[ReceiptStep, ...]
LogEvent = Literal["hit", "turn", "skip", "phase", "reminder", "roll", "note", "clock", "reward", "other"]


class Offer(Value):
    """A follow-up that the rules now allow, such as a counter-attack. The GM gets a button, and may ignore it."""

    text: str  # follows the combatant's name: "has a free counter-attack."
    label: str  # on the button
    action: str = ""  # a key of the ruleset's `actions`; if empty, the follow-up is the `ability`, or any attack
    against: int | None = None  # that attack's target
    inputs: Inputs = {}  # what the action's form starts with
    ability: str = ""  # the name of what it is about; a later line with the same `ability` has answered it
    is_immediate: bool = False  # the button runs the action with these inputs, and opens no form
    dice: str = ""  # if this is set, a second button rolls it for the action's "roll" input
    choices: tuple[str, ...] = omitted_while(())  # the names of several abilities, of which one may be used
    needs_concentration: bool = omitted_while(False)  # it is open only while the combatant is concentrating

    @property
    def is_check(self) -> bool:
        return self.action.startswith(CHECK_PREFIX)


class LogLine(Value):
    """One thing that happened to one combatant, or to the fight. Names are kept as they were at the time."""

    round: int
    summary: Annotated[str, stored_as("what")]
    event: LogEvent = "other"
    who: int | None = None
    name: str = ""
    by: str = ""  # the name of the cause: a combatant, a condition or the environment
    attacker: int | None = None  # the id of the cause, if that is a combatant
    rolled: str = ""  # the faces of the dice
    receipt: Receipt = ()
    landed: bool = True
    offer: Offer | None = None
    ability: str = ""  # the `ability` of the offer that this line answers
    is_public: bool = False  # the players are shown its summary as it is
    corrected: bool = False  # a correction changed or inserted it
    overruled: bool = False  # a replay kept to the turn that was played at the table, though the rules now differ

    @property
    def is_miss(self) -> bool:
        """Whether none of the hit got past the first defence. Half of one may get past a save, which is no miss."""
        return not self.landed and all(
            step.layer in (None, "guard") and step.before == step.after for step in self.receipt
        )

    @property
    def headline(self) -> str:
        text = join_nonempty(" · ", join_nonempty(" → ", self.by, self.name), self.summary)
        if self.rolled:
            text += f" (rolled {self.rolled})"
        return f"{text} (corrected)" if self.corrected else text

    def text_lines(self) -> list[str]:
        """Return the headline, then an indented line for each step of the receipt and for any offer."""
        adds_to_summary = self.offer and self.offer.text != f"· {self.summary}"
        offer_lines = [f"  {self.name} {self.offer.text}"] if self.offer and adds_to_summary else []
        return [self.headline, *(f"  {step}" for step in self.receipt), *offer_lines]


class Span(NamedTuple):
    """A run of plain text, and the style to show it in."""

    text: str
    tone: Layer | Literal["plain", "strong", "muted", "alert", "italic", "strong_italic"] = "plain"


Phrase = tuple[Span, ...]
