"""Finds the condition that an action plainly inflicts, and a save that follows a hit."""

import re

from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.parsing.prose import Save, find_damage, find_save, is_half_on_save, sentences_of

_NAMES = (
    "blinded|charmed|deafened|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned"
    "|unconscious"
)
_INFLICTS = re.compile(  # `is grappled`, `be knocked prone`, `has the Poisoned condition`
    rf"\b(?:is|be|becomes?|falls?|has the) (?:also |knocked |magically )?({_NAMES})\b", re.IGNORECASE
)
_PREMISE = re.compile(r"^If [^,]*,|\b(?:if|while|that|already) .*", re.IGNORECASE)  # `If the target is prone,`
# A sentence that starts so is about something later, or about a result other than a plain hit or failure.
_IS_ABOUT_MORE = re.compile(
    r"While|Until|When|Second|Success|On a success|Failure by|The \w+ can\b|If (?!the target is|it is|the creature is)"
)
_HELD = re.compile(r"(?i)(until th\w+ grapple ends|while grappled)[^.]* restrained|restrained[^.]* until the grapple")
_SAVE_ENDS = re.compile(r"repeats? the sav(?:e|ing throw) at the end of each", re.IGNORECASE)
_DURATIONS = {r"until the end of (?:its|the target's|the creature's) next turn": "1 turn", "for 1 minute": "10 rounds"}


def _first_condition(sentences: list[str]) -> tuple[str, str]:
    """Return the condition's name, and the rest of its sentence."""
    for sentence in sentences:
        if not _IS_ABOUT_MORE.match(sentence) and (match := _INFLICTS.search(_PREMISE.sub("", sentence))):
            return match[1].capitalize(), sentence.partition(match[0])[2]
    return "", ""


def _duration_in(text: str) -> str:
    return next((duration for pattern, duration in _DURATIONS.items() if re.search(pattern, text)), "")


def condition_on_hit(text: str) -> str:
    """Return what a hit inflicts with no save, as an attack's `condition`. A grapple that restrains is Restrained."""
    save = find_save(text)
    name, rest = _first_condition(sentences_of(text[: save.start] if save else text)[:5])
    if name == "Grappled" and _HELD.search(text):
        return "Restrained"
    return join_nonempty(": ", name, _duration_in(rest))


def _results_of(save: Save, text: str) -> list[str]:
    """Return the sentences that say what failing the save does: its own, and the next if that goes on with it."""
    first, *later = sentences_of(text[save.end :])
    if later and re.match(r"(First )?Failure:|On a fail", later[0]):
        return [first, *later[:2]]
    return [first]


def condition_on_failure(text: str) -> str:
    """Return what failing the text's first save inflicts, as an attack's `condition`."""
    if not (save := find_save(text)):
        return ""
    name, rest = _first_condition(_results_of(save, text))
    ending = f"DC {save.dc} {save.ability} save ends" if _SAVE_ENDS.search(text) else ""
    return name and join_nonempty(": ", name, join_nonempty(", ", ending, _duration_in(rest)))


def save_as_attack(name: str, text: str) -> NeutralAttack | None:
    """Return the text's first save as an attack of its own, if failing it deals damage or inflicts a condition."""
    if not (save := find_save(text)):
        return None
    damage, condition = find_damage(" ".join(_results_of(save, text)[:2])), condition_on_failure(text)
    if not (damage or condition):
        return None
    half = bool(damage) and is_half_on_save(text)
    return NeutralAttack(name, damage or "0", None, save.ability, save.dc, half, {"condition": condition})
