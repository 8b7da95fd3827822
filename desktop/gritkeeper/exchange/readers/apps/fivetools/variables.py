"""Works out the names and bonuses that a change to a 5etools copy refers to."""

import re
from collections.abc import Callable

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.loose_record import as_text
from gritkeeper.exchange.readers.apps.fifth_edition import is_on, modifier, proficiency_bonus, whole_number

Count = Callable[[int], None]  # is told how many characters are about to be written, and refuses too many
_VARIABLE = re.compile(r"<\$([^$]{1,40})\$>")


class NotApplied(Exception):
    """The change is of a kind that is not known, or it does not fit the record."""


def ability_bonus(record: JsonObject, ability: str, proficiencies: object) -> int:
    challenge = record.get("cr")
    proficiency = proficiency_bonus(challenge.get("cr") if isinstance(challenge, dict) else challenge)
    score, times = whole_number(record.get(ability)), whole_number(proficiencies)
    if score is None or times is None or proficiency is None:
        raise NotApplied
    return modifier(score) + times * proficiency


def _short_name(record: JsonObject, starts_sentence: bool) -> str:
    """Return what its text calls the creature: `the miner`, or a person's first name."""
    name, short = as_text(record.get("name")).partition(",")[0], record.get("shortName")
    own = name if is_on(short) else as_text(short)
    if is_on(record.get("isNamedCreature")):
        return own or name.partition(" ")[0]
    return f"{'The' if starts_sentence else 'the'} {(own or name).lower()}"


def fill_variables(record: JsonObject, count: Count, text: str) -> str:
    """Fill in such as `<$short_name$>` and `<$dc__con$>`."""

    def value(match: re.Match[str]) -> str:
        variable, _, detail = match[1].partition("__")
        if variable in ("name", "short_name", "title_short_name"):
            count(len(as_text(record.get("name"))) + len(as_text(record.get("shortName"))))
            return as_text(record.get("name")) if variable == "name" else _short_name(record, variable[0] == "t")
        if variable in ("dc", "spell_dc"):
            return str(8 + ability_bonus(record, detail, 1))
        if variable == "to_hit":
            return f"{ability_bonus(record, detail, 1):+}"
        if variable == "damage_mod":
            return f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if (bonus := ability_bonus(record, detail, 0)) else ""
        if variable == "damage_avg" and (parts := re.fullmatch(r"(\d{1,4})(?:\.\d+)? ?\+ ?([a-z]{3})", detail)):
            return str(int(parts[1]) + ability_bonus(record, parts[2], 0))
        raise NotApplied

    return _VARIABLE.sub(value, text)
