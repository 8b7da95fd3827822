"""Entries in the tray that have no target, and only write in the log: `/roll 1d20+3` and `/note They bar the door`."""

import random
import re
from typing import NamedTuple

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.dice.rolling import DEFAULT_RNG, roll
from gritkeeper.domain.commands.log_only import MAX_LOG_NOTE_LENGTH, RollDice, WriteLogNote
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.notation import NotationError, parse_formula
from gritkeeper.domain.values import MAX_NAME_LENGTH, MAX_NUMBER, Refusal

_ROLL = re.compile(r"/?r(?:oll)?(?:\s+|(?=\d))(?P<formula>[-+\d\s]*d[\d%].*)|/?roll\s*", re.IGNORECASE)
_NOTE = re.compile(r"/?note(?:\s+(?P<text>.*))?", re.IGNORECASE)
_LONE_D20 = re.compile(r"(?P<formula>(?:1?d20|2d20k[hl]?1)(?:\s*[-+−]\s*\d+)*)", re.IGNORECASE)  # it is never damage
_RECENT_ROLLS, _ENTRIES_SEARCHED = 6, 300


class PlainRoll(NamedTuple):
    formula: str

    @property
    def hint(self) -> str:
        return f"Enter rolls {self.formula}, and hurts nobody. Shift+Enter shows it to the players."

    def to_command(self, shown: bool = False, rng: random.Random = DEFAULT_RNG) -> RollDice:
        rolled = roll(parse_formula(self.formula), rng, lowest=-MAX_NUMBER)
        total = max(-MAX_NUMBER, min(MAX_NUMBER, hit_total(rolled.hit)))
        return RollDice(formula=self.formula, total=total, faces=rolled.faces, shown=shown)


class LogNote(NamedTuple):
    text: str

    @property
    def hint(self) -> str:
        return "Enter writes it in the log. Shift+Enter shows it to the players."

    def to_command(self, shown: bool = False) -> WriteLogNote:
        return WriteLogNote(text=self.text, shown=shown)


def parse_log_entry(text: str) -> PlainRoll | LogNote | None:
    """Return the roll or the note that the text is, or None if it is neither. Raise Refusal if it is incomplete."""
    text = text.strip()
    if note := _NOTE.fullmatch(text):
        if not note["text"] or len(note["text"]) > MAX_LOG_NOTE_LENGTH:
            raise Refusal(f"Type the note, of at most {MAX_LOG_NOTE_LENGTH:,} characters.")
        return LogNote(note["text"])
    match = _ROLL.fullmatch(text) or _LONE_D20.fullmatch(text)
    if match is None:
        return None
    formula = " ".join((match["formula"] or "").split())
    if not formula or len(formula) > MAX_NAME_LENGTH:
        raise Refusal(f"Type the dice, such as 1d20+3, in at most {MAX_NAME_LENGTH} characters.")
    try:
        parse_formula(formula)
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
