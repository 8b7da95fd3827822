"""Entries in the tray that have no target, and only write in the log: `/roll 1d20+3` and `/note They bar the door`."""

import random
import re
from typing import NamedTuple

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.dice.rolling import DEFAULT_RNG, roll_number
from gritkeeper.domain.commands.log_only import MAX_LOG_NOTE_LENGTH, RollDice, WriteLogNote
from gritkeeper.domain.damage.notation import Dice, NotationError, parse_formula, parse_points, pierce_of
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.damage.words import DAMAGE_WORDS
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal

_ROLL = re.compile(
    r"/?r(?:oll)?(?:\s+|(?=[\d(]))(?P<formula>[-+*(\[\d\s]*(?:[dwkt][\d%]|df\b).*)|/?roll\s*", re.IGNORECASE
)
_NOTE = re.compile(r"/?note(?:\s+(?P<text>.*))?", re.IGNORECASE)
_RECENT_ROLLS, _ENTRIES_SEARCHED = 6, 300


class PlainRoll(NamedTuple):
    formula: str

    @property
    def hint(self) -> str:
        return f"Enter rolls {self.formula}, and hurts nobody. Shift+Enter shows it to the players."

    def to_command(self, shown: bool = False, rng: random.Random = DEFAULT_RNG) -> RollDice:
        total, faces = roll_number(self.formula, rng)
        return RollDice(formula=self.formula, total=total, faces=faces, shown=shown)


class LogNote(NamedTuple):
    text: str

    @property
    def hint(self) -> str:
        return "Enter writes it in the log. Shift+Enter shows it to the players."

    def to_command(self, shown: bool = False) -> WriteLogNote:
        return WriteLogNote(text=self.text, shown=shown)


def _is_lone_d20(text: str) -> bool:
    """Return whether it is one d20, perhaps with a bonus or with advantage. That is never damage, unless it says so."""
    try:
        part = parse_formula(text)[0]
    except NotationError:
        return False
    rolled = [term.value for term in part.terms if not isinstance(term.value, int)]
    says_more = part.type or text.startswith("+") or pierce_of(text) or DAMAGE_WORDS & set(text.lower().split())
    match rolled:
        case [Dice(sides=20, kept=1, explode=False)]:
            return not says_more
    return False


def parse_log_entry(text: str) -> PlainRoll | LogNote | None:
    """Return the roll or the note that the text is, or None if it is neither. Raise Refusal if it is incomplete."""
    text = text.strip()
    if note := _NOTE.fullmatch(text):
        if not note["text"] or len(note["text"]) > MAX_LOG_NOTE_LENGTH:
            raise Refusal(f"Type the note, of at most {MAX_LOG_NOTE_LENGTH:,} characters.")
        return LogNote(note["text"])
    text = plain_text(text)
    if match := _ROLL.fullmatch(text):
        formula = match["formula"]
    elif _is_lone_d20(text):
        formula = text
    else:
        return None
    if not formula or len(formula) > MAX_NAME_LENGTH:
        raise Refusal(f"Type the dice, such as 1d20+3, in at most {MAX_NAME_LENGTH} characters.")
    try:
        parse_points(formula)
    except NotationError as error:
        raise Refusal(str(error)) from None
    return PlainRoll(formula)


def recent_rolls(encounter: Encounter) -> list[PlainRoll]:
    """Return the last few different plain rolls in the encounter's log, the latest first."""
    formulas: dict[str, None] = {}
    for number, lines in encounter.log.page(encounter.done, _ENTRIES_SEARCHED):
        if len(formulas) < _RECENT_ROLLS and lines and lines[0].event == "roll" and lines[0].who is None:
            command = encounter.log.entry(number).command
            if isinstance(command, RollDice):
                formulas[command.formula] = None
    return list(map(PlainRoll, formulas))
