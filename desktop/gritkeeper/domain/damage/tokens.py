"""Splits a formula's text into tokens, and reads the token that describes dice."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from gritkeeper.domain.damage.formula import MAX_SIDES, Dice
from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN, fold_case
from gritkeeper.domain.damage.words import HEALING_WORDS, PLUS_WORDS

_LETTER = r"[^\W\d_]"
_WORD_END = rf"(?![-_']?{_LETTER})"
_OPTION_END = rf"(?!{_LETTER}|[-_'](?!d\d){_LETTER})"  # 2d20kh-d4 subtracts a die
_HIGH, _LOW = "high(?:est|er)?|best", "low(?:est|er)?|worst"
_OPTION = re.compile(
    rf"""(?P<explode>\ ?!|e(?P<top>\d+)|\ ?explod(?:ing|es?){_OPTION_END})
      | \ ?(?P<pick>k[hl]?|d[hl]|(?<!\ )d(?=\d))(?:\ ?(?P<picked>\d+)(?!\d|[dw]\d)|{_OPTION_END})
      | ,?\ (?P<verb>keep|drop)(?:\ the)?(?:\ (?P<before>\d+))?(?:\ (?P<end>{_HIGH}|{_LOW})(?:\ (?P<after>\d+))?)?
          (?<!keep)(?<!drop)(?<!the){_OPTION_END}
      | \ ?(?P<reroll>r[ro]?)(?P<compare><=?|≤|=)?(?P<face>\d+)
      | ,?\ re-?roll(?:ing)?\ (?P<faces>\d+'?s?(?:\ (?:and|or|&)\ \d+'?s)*)(?:\ once)?{_OPTION_END}
      | min?(?P<minimum>\d+)""",
    re.VERBOSE | re.IGNORECASE,
)
_DICE = re.compile(rf"(?P<count>\d*)\ ?(?:[dw](?P<sides>\d+|%)|df(?:(?=[kd][hl\d])|{_OPTION_END}))", re.IGNORECASE)

# The Polish and Czech k, and the Swedish T. Only the usual sizes count, and never after dice, where k means keep.
_OTHER_DIE_LETTER = re.compile(
    r"((?:^|(?<=[-+*(\[])) ?|(?<![\w<=≤])\d{1,7})[kt](?=(?:[468]|1[02]|20|100)(?!\d)|%)", re.IGNORECASE
)


def _without_names(pattern: re.Pattern[str]) -> str:
    return re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern)


_TOKEN = re.compile(
    rf"""\ ?(?:
        (?P<fraction>\d*[.,]\d+)
      | (?P<dice>{_without_names(_DICE)}(?:{_without_names(_OPTION)})*)
      | (?P<no_sides>\d*[dw]{_WORD_END})
      | (?P<percent>\d+\ ?(?:%|percent\b)(?:(?:\ of)?(?:\ its)?\ max(?:imum)?(?:\ health)?\b)?)
      | (?P<number>\d+)
      | (?P<plus>[+&,])
      | (?P<minus>-|minus{_WORD_END})
      | (?P<threat_range>/\ ?(?:1\d\ ?-\ ?20\b|[x×]\d))
      | (?P<times>[*×]|(?:x|times|multiplied\ by){_WORD_END})
      | (?P<divide>[/÷]|divided\ by{_WORD_END})
      | (?P<open>[(\[])
      | (?P<close>[)\]])
      | (?P<quoted>"{TYPE_WORD_PATTERN}")
      | (?P<idle>(?:hit\ points?|round(?:ed)?\ down|with(?=\ (?:dis)?adv)){_WORD_END}|\.$)
      | (?P<other>{_LETTER}+\d+|(?!{_LETTER})\S)
      | (?P<word>{TYPE_WORD_PATTERN})
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_CHARACTERS: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # the full-width forms of ASCII
    **dict.fromkeys(map(ord, "−–—\u2010\u2011\u2012"), "-"),
    **dict.fromkeys(map(ord, "✕✖⋅·\u2217"), "×"),
    **dict.fromkeys(map(ord, "\u2215\u2044"), "/"),
    **dict.fromkeys(map(ord, "“”„"), '"'),
    **dict.fromkeys(map(ord, "\u2019"), "'"),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff\ufe0f"), ""),  # these are invisible
}


class NotationError(ValueError):
    """The text is not a formula. The message tells the GM why, and may end with formulas to type instead.

    `examples` only show the notation. Each of `rewrites` is all of the GM's text with the fault mended, and becomes an
    example if it can be read. `word` is the token that was refused, which may be the start of a damage type.
    """

    def __init__(
        self, cause: str, advice: str = "", *examples: str, rewrites: Iterable[str] = (), word: str = ""
    ) -> None:
        super().__init__(f"{cause} {advice}, as in {' or '.join(examples)}.".lstrip() if examples else cause)
        self.cause, self.advice, self.examples = cause, advice, examples
        self.rewrites, self.word = tuple(rewrites), word

    @property
    def is_about_healing(self) -> bool:
        return self.word in HEALING_WORDS or self.word == "%"


class Token(NamedTuple):
    kind: str  # the name of a group of `_TOKEN`, or "end"
    text: str
    follows_space: bool = False
    start: int = 0  # where it is in the text

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def word(self) -> str:
        return fold_case(self.text)


def plain_text(text: str) -> str:
    """Return the text with single spaces, and with ASCII in place of full-width digits, dashes and curly quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN_CHARACTERS))
    return " ".join(text.split())


def with_d_for_dice(text: str) -> str:
    """Return `2d6` for `2k6` and `2T6`."""
    return _OTHER_DIE_LETTER.sub(r"\1d", text)


def tokenize(text: str) -> list[Token]:
    """Return the tokens of a `plain_text`, without those that mean nothing, such as a full stop at the end."""
    tokens = []
    for match in _TOKEN.finditer(with_d_for_dice(text)):
        kind, written = match.lastgroup or "", match[0].lstrip()
        if kind == "word" and written.lower() in PLUS_WORDS:
            kind = "plus"
        if kind != "idle":
            tokens.append(Token(kind, written, match[0][0] == " ", match.end() - len(written)))
    return tokens


def read_dice(text: str) -> Dice:
    """Read the text of a "dice" token, such as `4d6r1dl1`. An error's rewrites are of this text alone."""
    match = _DICE.match(text)
    assert match is not None
    count, is_fate = int(match["count"] or 1), match["sides"] is None
    sides = 3 if is_fate else 100 if match["sides"] == "%" else int(match["sides"])
    if count == 0:
        raise NotationError("Roll at least one die.")
    if not 1 <= sides <= MAX_SIDES:
        raise NotationError(f"A die has 1 to {MAX_SIDES:,} sides.")
    dice = Dice(count, sides, is_fate=is_fate)
    for option in _OPTION.finditer(text, match.end()):
        if option["pick"] or option["verb"]:
            dice = _with_keep(dice, option)
        elif is_fate:
            cause = f"Fate dice cannot take “{option[0].strip(', ')}”."
            raise NotationError(cause, "Leave it out", rewrites=_in_place_of(option, ""))
        elif option["explode"]:
            dice = _with_explosions(dice, option)
        elif option["minimum"]:
            dice = replace(dice, minimum=_face(dice, option["minimum"]))
        else:
            dice = _with_reroll(dice, option)
    return dice


def _in_place_of(option: re.Match[str], *others: str) -> list[str]:
    return [option.string[: option.start()] + other + option.string[option.end() :] for other in others]


def _face(dice: Dice, digits: str) -> int:
    if not 1 <= int(digits) <= dice.sides:
        raise NotationError(f"A d{dice.sides} never shows {digits}.")
    return int(digits)


def _with_explosions(dice: Dice, option: re.Match[str]) -> Dice:
    if dice.sides == 1:
        raise NotationError("A one-sided die would explode for ever.")
    if option["top"] and int(option["top"]) != dice.sides:
        raise NotationError("A die explodes on its top face.", "Use !", rewrites=_in_place_of(option, "!"))
    return replace(dice, explode=True)


def _with_keep(dice: Dice, option: re.Match[str]) -> Dice:
    if dice.keep:
        raise NotationError(f"Dice are kept or dropped only once: leave out “{option[0].strip(', ')}”.")
    letters, end = (option["pick"] or option["verb"][0]).lower(), (option["end"] or "").lower()
    if end:
        letters += "h" if re.fullmatch(_HIGH, end) else "l"
    number = int(option["picked"] or option["before"] or option["after"] or 1)
    if letters[0] == "k":
        if not 1 <= number <= dice.count:
            raise NotationError(f"Keep 1 to {dice.count} of {dice.count} dice.")
        return replace(dice, keep=-number if letters == "kl" else number)
    if not 1 <= number < dice.count:
        raise NotationError(f"{number} of {dice.count} dice cannot be dropped. Drop some and leave some.")
    return replace(dice, keep=number - dice.count if letters == "dh" else dice.count - number)


def _with_reroll(dice: Dice, option: re.Match[str]) -> Dice:
    letters = (option["reroll"] or "r").lower()
    if option["faces"]:
        faces = {_face(dice, digits) for digits in re.findall(r"\d+", option["faces"])}
    elif option["compare"] in (None, "="):
        faces = {_face(dice, option["face"])}
    else:
        faces = set(range(1, _face(dice, option["face"]) + (option["compare"] != "<")))
    if not faces or (letters, option["compare"], faces) == ("ro", "<", {1}):  # some rollers read ro<2 as 1s and 2s
        cause, choices = f"“{option[0].strip()}” is unclear.", _in_place_of(option, "r1", "r<=2")
        raise NotationError(cause, "Say whether 2s are rerolled too", rewrites=choices)
    if dice.reroll and dice.keeps_rerolling != (letters == "rr"):
        raise NotationError("Dice take either r or rr, and not both.")
    dice = replace(dice, reroll=dice.reroll | faces, keeps_rerolling=letters == "rr")
    if dice.keeps_rerolling and len(dice.reroll) == dice.sides:
        raise NotationError("A die would be rerolled for ever.")
    return dice
