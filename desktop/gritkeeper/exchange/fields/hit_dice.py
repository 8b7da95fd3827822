"""Works out the health of a creature that has only hit dice. A count of hit dice is never taken for hit points."""

import re

from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.numbers import parse_number
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.parsing.text import quoted

_UNIT = r"(?:HD|hit ?dic?e|DV|DG|TW)\b"
_STATED = re.compile(r"(?<![\d/d-])(\d{1,6})(?P<others>(?:/\d{1,6})*) ?(?:hp|hit ?points?|pv|pg|tp)\b", re.IGNORECASE)
_COUNT = re.compile(
    rf"(?P<count>½|1/2|\d{{1,3}})\**(?: ?(?P<bonus>[-+] ?\d{{1,3}}))?\** ?(?:{_UNIT})?(?P<rest>.*)", re.I
)
_DICE = re.compile(r"\d{0,3} ?[dw]\d{1,3}(?: ?[-+] ?\d{1,4}(?!d|\d))?", re.IGNORECASE)
_SIDES = {"Tiny": 4, "Small": 6, "Large": 10, "Huge": 12, "Gargantuan": 20}  # of a hit die, in 5e


def is_count_of_hit_dice(text: str) -> bool:
    return not text.isdecimal() and bool(re.match(rf"[\d+*½/ -]{{1,12}}{_UNIT}", text, re.IGNORECASE))


def health_from_hit_dice(creature: ImportedCreature) -> int:
    """Return the hit points that the hit dice state, as in `2 (9 hp)`, or else their average, which is a guess."""
    text = creature.hit_dice[:200].replace("−", "-").replace("–", "-")
    if stated := _STATED.search(text):
        creature.guesses += [f"HP {stated[1]}: the first of {quoted(stated[0])}"] if stated["others"] else []
        return int(stated[1])
    if match := _DICE.match(text):
        dice = match[0].lower().replace("w", "d")
    elif (match := _COUNT.fullmatch(text)) and match["count"] in ("½", "1/2"):
        dice = "1d4"
    elif match and int(match["count"]):
        has_scores = "CON" in creature.scores and not match["bonus"]
        count, sides = int(match["count"]), _SIDES.get(creature.size, 8) if has_scores else 8
        bonus = (
            count * (creature.ability_modifier("CON") or 0)
            if has_scores
            else int((match["bonus"] or "0").replace(" ", ""))
        )
        dice = f"{count}d{sides}{bonus:+}".removesuffix("+0")
    else:
        raise Unreadable(f"It has no hit points, and its hit dice, {quoted(text)}, are not understood.")
    health = max(1, parse_number(dice, "Hit dice").value)
    creature.guesses.append(f"HP {health}: the average of {dice}, since it has only hit dice")
    return health
