"""Finds the amount in a sentence such as `heals for 2d4+2`. Advice is made from it; it is never applied as it is."""

import re
from fractions import Fraction
from itertools import takewhile

from gritkeeper.domain.damage.words import FILLER_WORDS, HEALING_WORDS, TEMP_WORD, is_reserved

_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_NUMERATORS = {"a": 1, "one": 1, "two": 2, "three": 3}
_GLYPHS = str.maketrans({"½": "1/2", "⅓": "1/3", "¼": "1/4", "¾": "3/4"})
_SHARE = re.compile(
    rf"""\+?\ ?(?:(?P<top>\d{{1,2}})\ ?/\ ?(?P<bottom>[1-9]\d?)
              | (?:(?P<count>[1-3]|{"|".join(_NUMERATORS)})[ -])?(?P<name>{"|".join(_DENOMINATORS)})s?)
    (?:\ (?:of|its|his|her|their|max|maximum|hp|health|hits|hit\ points))*""",
    re.VERBOSE,
)


def healing_word_in(text: str) -> str:
    return next((word for word in re.findall(r'"?[^\W\d]+', text.lower()) if word in HEALING_WORDS), "")


def without_sentence_words(text: str) -> str:
    """Return `9 cold` for `takes 9 cold`, and `+1d8` for `cure wounds 1d8`. The result may still be no formula."""
    words = re.sub(r"\bhit points?\b", "hp", text.removeprefix("+"), flags=re.IGNORECASE).split()
    if healing_word_in(" ".join(re.findall(r"(?<=\d)\D+(?=\d)", text))):  # only a part of `7 and heal 3` heals
        return ""
    leading = [word.lower() for word in takewhile(lambda word: word.rstrip(":").isalpha(), words)]
    names_a_cure = bool(healing_word_in(" ".join(leading)))

    def is_kept(index: int, word: str) -> bool:
        word = word.lower().strip(":,()[]") if word.strip(":,()[]").isalpha() else ""
        if word in FILLER_WORDS | HEALING_WORDS:
            return False
        is_part_of_name = names_a_cure and (word == "of" or not (is_reserved(word) or word == TEMP_WORD))
        return index >= len(leading) or not (word in ("for", "by", "hit", "hits") or is_part_of_name)

    amount = " ".join(word for index, word in enumerate(words) if is_kept(index, word))
    return f"+{amount.removeprefix('+')}" if text.startswith("+") or healing_word_in(text) else amount


def share_in(text: str) -> Fraction | None:
    """Return the share, if all the text is one that is less than the whole: `1/4 hp`, `+half`, `heal a quarter`."""
    words = text.lower().translate(_GLYPHS).removeprefix("+").split()
    words = [word for word in words if word not in HEALING_WORDS and word not in ("take", "takes", "for")]
    if not (match := _SHARE.fullmatch(" ".join(words))):
        return None
    if match["name"]:
        count = match["count"] or "a"
        share = Fraction(_NUMERATORS.get(count) or int(count), _DENOMINATORS[match["name"]])
    else:
        share = Fraction(int(match["top"]), int(match["bottom"]))
    return share if 0 < share < 1 else None
