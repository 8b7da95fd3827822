"""Keeps format 1's formulas readable. It took any word for a damage type, and format 2 reserves some, such as `half`.

Such a word is put in quotes, which makes it a type again. Only notation that the GM must have meant as notation,
as in `2d20kh` or `2d6 x 2`, is left to take its meaning.
"""

import json
import re
from collections.abc import Container
from contextlib import suppress
from functools import cache
from typing import Any
from unicodedata import normalize

from sqlalchemy import Connection as Transaction

from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN, fold_case
from gritkeeper.domain.damage.notation import NotationError, parse_points, pierce_of
from gritkeeper.domain.damage.words import ADVANTAGE_WORDS, KEEP_WORDS, is_reserved
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.migrations.json_walk import rewrite

_FORMAT_1_DICE_OR_WORD = re.compile(
    rf"d(?:\d+|%)(?:!|e\d+)?(?:k[hl]?\d+)?|(?P<word>{TYPE_WORD_PATTERN})", re.IGNORECASE
)
_NEVER_MEANT_AS_TYPES = {*KEEP_WORDS, *ADVANTAGE_WORDS, "x", "times", "df", "ap"}


def upgrade_formulas(db: Transaction) -> None:
    types: set[str] = set()
    for (text,) in db.exec_driver_sql("SELECT data FROM rules_revision").all():
        with suppress(*MALFORMED_DATA_ERRORS):
            types.update(json.loads(text)["damage_types"])

    @cache
    def upgraded(text: str) -> str:
        return upgraded_formula(text, types)

    def upgrade_attacks(profile: Any) -> None:
        for attack in profile.get("attacks", ()):
            attack["damage"] = upgraded(attack["damage"])

    def upgrade_initiative(rules: Any) -> None:
        rules["initiative"] = upgraded(rules["initiative"])

    rewrite(db, "profile", upgrade_attacks, containing='"damage"')
    rewrite(db, "rules", upgrade_initiative)


def upgraded_formula(text: str, campaign_types: Container[str]) -> str:
    reserved = set()

    def quote(match: re.Match[str]) -> str:
        word = fold_case(match["word"] or "")
        if not (word and (is_reserved(word) or (word == "pierce" and pierce_of(text)))):
            return match[0]
        reserved.add(word)
        return f'"{match["word"]}"'

    quoted = _FORMAT_1_DICE_OR_WORD.sub(quote, normalize("NFC", text))
    if any(word in campaign_types for word in reserved - _NEVER_MEANT_AS_TYPES):
        return quoted
    try:
        parse_points(text)
    except NotationError:
        return quoted
    return text
