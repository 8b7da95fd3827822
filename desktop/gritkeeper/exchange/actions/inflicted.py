"""Finds the condition that a hit or a failed save plainly inflicts."""

import re
from collections.abc import Sequence

from gritkeeper.domain.names import join_nonempty
from gritkeeper.exchange.parsing.game_terms import INFLICTED_CONDITIONS
from gritkeeper.exchange.parsing.text import sentences_of

_INFLICTS = re.compile(  # `is grappled`, `be knocked prone`, `has the Poisoned condition`
    r"(?:^ ?,? ?or |(?<!n't )(?<!not )(?<!never )\b(?:is|be|are|becomes?|falls?|has the|have the|knocks (?:it"
    r"|the target)) (?:also |knocked |magically )?)"
    rf"({'|'.join(sorted(INFLICTED_CONDITIONS))})\b",
    re.IGNORECASE,
)
_PREMISE = re.compile(r"^If [^,]*,|\b(?:if|while|that|already) .*", re.IGNORECASE)  # `If the target is prone,`
# A sentence that starts so is about something later, or about a result other than a plain hit or failure.
_IS_ABOUT_MORE = re.compile(
    r"While|Until|When|Second|Success|On a success|On a crit|On a natural|Failure by|The \w+ can\b"
    r"|If (?!the target is|it is|the creature is)"
)
_MAY_DEPEND = re.compile(r"(?i)\b(?:dc|sav(?:es?|ing)|or|if|on|unless|fail\w*|crit\w*|chance)\b")
_HAS_A_SECOND_PREMISE = re.compile(r"If [^,]* and (?:the \w+|it) (?:moved|moves|ran|charged|flew|had|has adv)")
_IS_ABOUT_ANOTHER = re.compile(
    r"(?:^|, |and )[Tt]he (?!target|creature|victim|enemy|foe|humanoid)\w+ $"
)  # its attacker
_HELD = re.compile(r"(?i)(until th\w+ grapple ends|while grappled)[^.]* restrained|restrained[^.]* until the grapple")
_SAVE_ENDS = re.compile(r"repeats? the sav(?:e|ing throw) at the end of each", re.IGNORECASE)
_DURATIONS = {r"until the end of (?:its|the target's|the creature's) next turn": "1 turn", "for 1 minute": "10 rounds"}


def _first_condition(sentences: Sequence[str]) -> tuple[str, str]:
    """Return the condition's name, and the rest of its sentence."""
    for sentence in sentences:
        if _IS_ABOUT_MORE.match(sentence) or _HAS_A_SECOND_PREMISE.match(sentence):
            continue
        for match in _INFLICTS.finditer(claim := _PREMISE.sub("", sentence)):
            if not _IS_ABOUT_ANOTHER.search(claim[: match.start()][-40:]):
                return match[1].capitalize(), sentence.partition(match[0])[2]
    return "", ""


def _duration_in(text: str) -> str:
    return next((duration for pattern, duration in _DURATIONS.items() if re.search(pattern, text)), "")


def condition_on_hit(outcome: str, whole_text: str) -> str:
    """Return what a hit inflicts with no save, as an attack's `condition`. A grapple that restrains is Restrained."""
    name, rest = _first_condition(sentences_of(outcome)[:5])
    if name == "Grappled" and _HELD.search(whole_text):
        return "Restrained"
    return join_nonempty(": ", name, _duration_in(rest))


def condition_in_brief(text: str) -> str:
    """Return what a note such as `1d8, target is stunned` inflicts, unless that may depend on something."""
    return "" if _MAY_DEPEND.search(text) else condition_on_hit(text, text)


def condition_on_failure(results: Sequence[str], whole_text: str, save: str) -> str:
    """Return what failing a save inflicts. `results` are the sentences that say, and `save` is as in `DC 9 WIS`."""
    name, rest = _first_condition(results)
    ending = f"{save} save ends" if _SAVE_ENDS.search(whole_text) else ""
    return name and join_nonempty(": ", name, join_nonempty(", ", ending, _duration_in(rest)))
