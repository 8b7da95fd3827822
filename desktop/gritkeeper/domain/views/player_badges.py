"""The badges on a combatant's card, as the players see them."""

from typing import NamedTuple

from gritkeeper.domain.effects.modifiers import describe_modifiers, is_helpful
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.conditions import Condition

_MARKS = {True: "▲", False: "▼", None: ""}


class Badge(NamedTuple):
    """A condition, a readied action or a warning."""

    caption: str
    time_left: str = ""
    deals_damage: bool = False
    is_warning: bool = False
    is_prediction: bool = False  # it warns of what is about to happen, so paper leaves it out
    helps: bool | None = None  # true of a buff, false of a curse, and None of any other badge
    effect: str = ""  # what it does: "DR +2"

    @property
    def is_condition(self) -> bool:
        return not self.is_warning and self is not READIED

    @property
    def title(self) -> str:
        return join_nonempty(": ", self.caption, self.effect)

    @property
    def text(self) -> str:
        """The whole badge. A mark tells a buff from a curse, so that no colour is needed."""
        return join_nonempty(" · ", join_nonempty(" ", _MARKS[self.helps], self.title), self.time_left)


READIED = Badge("Readied")


def condition_badge(condition: Condition, bearer: Profile, round_: int) -> Badge:
    """Return the badge of a condition that is no secret. Only on a friend does it say what the effect does."""
    effect = _describe_effect(condition, bearer) if bearer.side.is_friendly else ""
    time_left = condition.time_left(round_)
    return Badge(condition.caption, time_left, bool(condition.tick), helps=_helps(condition), effect=effect)


def _helps(condition: Condition) -> bool | None:
    if condition.granted:
        return condition.granted.effect != "vulnerable"
    if (helps := is_helpful(condition.effect.modifiers)) is not None:
        return helps and not condition.tick
    return True if condition.times_temp or (condition.effect.healing and not condition.tick) else None


def _describe_effect(condition: Condition, bearer: Profile) -> str:
    """Leave out the name of a save, which the GM typed, and that the effect has a source, which may be hidden."""
    effect = condition.effect
    return join_nonempty(
        ", ",
        str(condition.granted or ""),
        describe_modifiers(effect.modifiers, bearer.stats.modifier_labels()) if effect.modifiers else "",
        f"heals {effect.healing} each turn" if effect.healing else "",
        "" if effect.save is None else "save ends",
    )
