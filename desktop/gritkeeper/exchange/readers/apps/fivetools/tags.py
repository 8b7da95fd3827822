"""Turns the tags in 5etools' text, such as `{@hit 4}`, into the words that a book would print."""

import re
from collections.abc import Callable

from gritkeeper.exchange.parsing.read_result import MAX_DEPTH, TOO_DEEP, Unreadable
from gritkeeper.exchange.readers.apps.fifth_edition import ABILITY_NAMES

_BRACE = re.compile(r"(\{@|\})")
_LABELS = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success: ",
    "actSaveSuccessOrFail": "Failure or Success: ",
    "actTrigger": "Trigger: ",
    "actResponse": "Response: ",
}
_DEFAULTS = {  # for when the tag gives no words of its own
    "hitYourSpellAttack": "your spell attack modifier",
    "dcYourSpellSave": "your spell save DC",
    "coinflip": "flip a coin",
}
_ORDINALS = {"1": "First ", "2": "Second ", "3": "Third ", "4": "Fourth "}
_RANGES = {"m": "Melee", "r": "Ranged", "g": "Magical", "a": "Area"}
_METHODS = {"w": "Weapon", "s": "Spell", "p": "Power"}
# A tag's parts are separated by |. Most tags are links, whose third part is shown in place of their first.
_FIRST_PART_ONLY = (
    "b bold i italic s strike s2 strikeDouble u underline u2 underlineDouble sup sub kbd code style font note tip "
    "color highlight help footnote link loader filter book adventure area homebrew 5etools 5etoolsImg 5etoolsAudio"
)
_SHOWN_PARTS = {
    **dict.fromkeys(_FIRST_PART_ONLY.split(), 0),
    **dict.fromkeys(("dice", "damage", "autodice", "hit", "d20", "initiative", "dc", "chance"), 1),
    **dict.fromkeys(("ability", "savingThrow", "skillCheck"), 1),
    **dict.fromkeys(("card", "deity"), 3),
    **dict.fromkeys(("quickref", "subclass", "scaledice", "scaledamage"), 4),
    "classFeature": 5,
    "subclassFeature": 7,
}


def _signed(number: str) -> str:
    return f"+{number}" if number[:1].isdecimal() else number


def _attack(codes: str, ending: str) -> str:
    """Return `mw,rw` as `Melee or Ranged Weapon Attack:`."""
    ranges = " or ".join(word for code, word in _RANGES.items() if code in codes.lower())
    methods = " or ".join(word for code, word in _METHODS.items() if code in codes.lower())
    return " ".join(filter(None, (ranges, methods, ending)))


def _recharge(face: str) -> str:
    return f"(Recharge {face}-6)" if face not in ("", "6") else "(Recharge 6)"


_WORDINGS: dict[str, Callable[[str], str]] = {  # of the first part
    "atk": lambda codes: _attack(codes, "Attack: "),
    "atkr": lambda codes: _attack(codes, "Attack Roll: "),
    "actSave": lambda ability: f"{ABILITY_NAMES.get(ability.lower(), ability).title()} Saving Throw: ",
    "actSaveFail": lambda count: f"{_ORDINALS.get(count, '')}Failure: ",
    "actSaveFailBy": lambda amount: f"Failure by {amount} or More: ",
    "recharge": _recharge,
    "chance": lambda percent: f"{percent} percent",
    "hit": _signed,
    "d20": _signed,
    "initiative": _signed,
    "ability": lambda text: text.rpartition(" ")[2],
    "savingThrow": lambda text: _signed(text.rpartition(" ")[2]),
    "skillCheck": lambda text: _signed(text.rpartition(" ")[2]),
}


def _tag_text(content: str) -> str:
    tag, _, rest = content.partition(" ")
    if tag in _LABELS:
        return _LABELS[tag]
    parts = [part.strip() for part in rest.split("|")]
    if tag == "unit" and len(parts) > 1:  # `2|egg|eggs`
        return parts[1] if parts[0] == "1" else parts[-1]
    index = _SHOWN_PARTS.get(tag, 2)
    shown = parts[index] if 0 < index < len(parts) else ""
    if tag in ("scaledice", "scaledamage") and len(parts) > 2:  # `8d6|3-9|1d6` shows what each level adds
        shown = shown or parts[2]
    if tag == "dc":
        return f"DC {shown or parts[0]}"
    return shown or (_WORDINGS[tag](parts[0]) if tag in _WORDINGS else parts[0] or _DEFAULTS.get(tag, ""))


def without_tags(text: str) -> str:
    if "{@" not in text:
        return text.strip()
    open_tags: list[list[str]] = [[]]  # the pieces of the text, and then those of each tag that is still open
    for piece in _BRACE.split(text):
        if piece == "{@":
            open_tags.append([])
            if len(open_tags) > MAX_DEPTH:
                raise Unreadable(TOO_DEEP)
        elif piece == "}" and len(open_tags) > 1:
            content = "".join(open_tags.pop())
            open_tags[-1].append(_tag_text(content))
        else:
            open_tags[-1].append(piece)
    return re.sub(" {2,}", " ", "{@".join("".join(pieces) for pieces in open_tags)).strip()
