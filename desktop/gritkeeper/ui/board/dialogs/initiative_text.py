"""A combatant's initiatives as the GM types them, such as "17, 7" or "end"."""

from typing import Annotated

from pydantic import BeforeValidator

from gritkeeper.dice.rolling import roll_if_dice
from gritkeeper.domain.fight.initiative import Initiatives
from gritkeeper.domain.profile import MAX_TURNS, Initiative
from gritkeeper.domain.values import MAX_NUMBER, FormField, Value
from gritkeeper.ui.forms.editors import typed_number

INITIATIVE_HELP = "Type 17, 7 for two turns a round, or start or end for the round's start or end."
_WORDS: dict[str, Initiative | None] = {"start": "start", "end": "end", "none": None}


def initiative_text(given: Initiatives) -> str:
    each = given if isinstance(given, tuple) else (given,)
    if all(initiative is None for initiative in each):
        return ""
    return ", ".join("none" if initiative is None else str(initiative) for initiative in each)


def parse_initiatives(text: str) -> Initiatives:
    """Return what the text means. The message of a ValueError follows the word "Initiative"."""
    each = tuple(_parse_one(part.strip().lower()) for part in text.split(",") if part.strip())
    if len(each) > MAX_TURNS:
        raise ValueError(f"can give {MAX_TURNS} turns a round at most")
    return each if len(each) > 1 else next(iter(each), None)


def initiatives_from_field(given: object) -> object:
    return parse_initiatives(str(given)) if isinstance(given, str | int) else given


def _parse_one(text: str) -> Initiative | None:
    if text in _WORDS:
        return _WORDS[text]
    rolled = roll_if_dice(text)
    number = rolled[0] if rolled else typed_number(text)
    if not isinstance(number, int):
        raise ValueError("must be a whole number, dice, start or end, with commas between several")
    if abs(number) > MAX_NUMBER:
        raise ValueError(f"must be within {MAX_NUMBER:,} of 0")
    return number


class InitiativeInput(Value):
    """The form for `SetInitiative`. Start it with `initiative_text`."""

    initiative: Annotated[
        Initiatives, BeforeValidator(initiatives_from_field), FormField("Initiative", INITIATIVE_HELP, "none", width=6)
    ] = None
