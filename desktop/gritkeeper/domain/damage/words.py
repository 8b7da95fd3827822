"""The words of dice notation and of ordinary sentences. A formula takes none of them for a damage type or a tag."""

import re

TEMP_WORD = "temp"  # in place of a damage type, it makes healing give temporary health: +5 temp


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PLUS_WORDS = _words("plus and und et y más")
# Each has what it multiplies by, and what it divides by.
SCALE_WORDS = {
    **dict.fromkeys(("half", "halve", "halved"), (1, 2)),
    **dict.fromkeys(("quarter", "quartered"), (1, 4)),
    **dict.fromkeys(("double", "doubled"), (2, 1)),
    **dict.fromkeys(("triple", "tripled"), (3, 1)),
    **dict.fromkeys(("quadruple", "quadrupled"), (4, 1)),
}
# Each has the `keep` that it gives to two dice.
ADVANTAGE_WORDS = {
    **dict.fromkeys(("adv", "advantage"), 1),
    **dict.fromkeys(("dis", "disad", "disadv", "disadvantage"), -1),
}
DAMAGE_WORDS = _words("damage damages dmg dam schaden dégât dégâts degats daño")  # as in `7 fire damage`
UNIT_WORDS = _words("point points pt pts hp health of de puntos")  # as in `7 points of fire`
HEALING_WORDS = _words(
    "heal heals healed healing cure cures cured regain regains regained restore restores recover recovers"
)
# An amount means the same without these, as in `takes an extra 9 cold`.
FILLER_WORDS = _words("take takes taken deal deals dealt a an the extra additional more another total")
CRITICAL_WORDS = _words("crit crits critical")
CHOICE_WORDS = _words("or either versatile oder ou")
KEEP_WORDS = _words("k kh kl dh dl keep keeps drop drops highest lowest higher lower best worst")
REROLL_WORDS = _words("r ro rr reroll rerolls rerolled rerolling re-roll once")
EXPLODE_WORDS = _words("explode explodes exploding exploded")
SAVE_WORDS = _words("save saves saving saved dc success successful fail fails failed failure")
CONDITIONAL_WORDS = _words("if unless when whenever while on as with for to vs versus against")
_DURATION_WORDS = _words("round rounds turn turns minute minutes hour hours day days ongoing until")
_NOTATION_WORDS = _words(
    """d w df x times minus divided multiplied percent ap temporary die dice roll rolls rolled rounded up down
    min minimum max maximum maximized maximised avg average mean total twice thrice mod modifier bonus"""
)
_PROSE_WORDS = _words(
    """a an the this that these those it its it's is are was be has have not no none nor but also then than else
    where at by from in into onto off over per within without after before instead only each every any both
    extra additional more less another again
    hit hits miss misses attack attacks target targets creature creatures deal deals dealt take takes taken
    ft feet foot reach see one two three four"""
)
RESERVED_WORDS = frozenset[str]().union(
    *(PLUS_WORDS, SCALE_WORDS, ADVANTAGE_WORDS, DAMAGE_WORDS, UNIT_WORDS, HEALING_WORDS, CRITICAL_WORDS, CHOICE_WORDS),
    *(KEEP_WORDS, REROLL_WORDS, EXPLODE_WORDS, SAVE_WORDS, CONDITIONAL_WORDS),
    *(FILLER_WORDS, _DURATION_WORDS, _NOTATION_WORDS, _PROSE_WORDS),
)


def is_reserved(word: str) -> bool:
    """Return whether a formula takes the word for a type only in quotes. Signs such as ½ and ² are reserved too."""
    return word in RESERVED_WORDS or not (word.isalpha() or re.sub("[-_']", "", word).isalpha())


def quoted_if_reserved(word: str) -> str:
    return f'"{word}"' if is_reserved(word) else word
