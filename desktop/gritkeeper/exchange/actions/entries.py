"""Puts a creature's entries into one form, whichever game's layout they came in."""

import re
from collections.abc import Iterator, Sequence

from gritkeeper.exchange.actions.short_form import has_action_mark, split_attack_list, without_action_marks
from gritkeeper.exchange.parsing.imported_creature import Entry
from gritkeeper.exchange.parsing.limits import base_name

_NAMES_NO_ATTACK = re.compile(r"(?i)|melee|ranged|attacks?|strikes?")  # the attack's name is in the text
_ROLL_IN_NAME = re.compile(r"(?P<name>.{1,200}?) ?(?P<roll>[-+] ?\d{1,2} ?(?:vs\b|to hit).*)", re.DOTALL)
_RANGE_PREFIX = re.compile(r"(?:\[[^\]]{1,30}\] ?)?(?P<range>[RC]): ?")  # `R: Javelin`, in 13th Age
_STRIKE = re.compile(r"(?P<range>Melee|Ranged) (?P<name>\w.*)")  # `Melee ⬻ jaws`, in Pathfinder
_INTRODUCES_OPTIONS = re.compile(r"\b(?:following|these|order|suivants?)\b[^.]*[.:]\W*$|:\W*$|detailed below")
_NUMBERED = re.compile(r"\d{1,2}[.:)] ")


def listed_entries(entry: Entry) -> list[Entry]:
    """Return an entry for each attack of a text such as `2 claws +3 (1d6) and bite +5 (1d8)`, or else none."""
    listed, entries = split_attack_list(entry.text), list[Entry]()
    for index, attack in enumerate(listed):
        fields: dict[str, object] = {"times": attack.times} if attack.times > 1 and attack.text else {}
        if not attack.follows and attack.text:
            run = next((end for end in range(index + 1, len(listed)) if not listed[end].follows), len(listed))
            then = [each.name for each in listed[index + 1 : run] if each.text and each.name != attack.name]
            fields |= {"then": then} if then else {}
        entries.append(entry._replace(name=attack.name, text=attack.text, fields={**entry.fields, **fields}))
    return entries


def prepared_entries(entries: Sequence[Entry]) -> list[Entry]:
    prepared: list[Entry] = []
    takes_options = False
    for entry in (each for original in entries for each in _in_common_form(original)):
        if takes_options and entry.section == prepared[-1].section and _is_option_of(prepared[-1], entry):
            prepared[-1] = prepared[-1]._replace(text=f"{prepared[-1].text}\n{entry.name}. {entry.text}")
        else:
            prepared.append(entry)
            takes_options = bool(_INTRODUCES_OPTIONS.search(entry.text[-400:])) and not entry.stated
    names = {entry.name for entry in prepared if entry.text or entry.stated}
    return [entry for entry in prepared if entry.text or entry.stated or entry.name.title() not in names]


def _is_option_of(action: Entry, entry: Entry) -> bool:
    """Return whether the entry is one of the action's options, as Fire Breath is of Breath Weapons."""
    words = {word.removesuffix("s") for word in base_name(action.name).split() if len(word) > 3}
    shares_a_word = any(word.removesuffix("s") in words for word in entry.name.lower().split())
    return not entry.stated and "(" not in entry.name and (shares_a_word or bool(_NUMBERED.match(entry.name)))


def _in_common_form(entry: Entry) -> Iterator[Entry]:
    if entry.section == "trait" and (has_action_mark(entry.name) or has_action_mark(entry.text[:20])):
        entry = entry._replace(section="reaction" if "⬲" in entry.name + entry.text[:20] else "action")
    name = without_action_marks(re.sub(r"[*_]|\[\]", "", entry.name)).replace("[]", "").strip(" ,:")
    name = name if name.endswith(("..", "Mr.", "St.")) else name.removesuffix(".")
    if has_action_mark(entry.name) and (match := _STRIKE.fullmatch(name)):
        name, entry = match["name"], entry._replace(is_ranged=match["range"] == "Ranged")
    if match := _RANGE_PREFIX.match(name):
        name, entry = name[match.end() :], entry._replace(is_ranged=match["range"] == "R")
    if match := _ROLL_IN_NAME.fullmatch(name):
        name, entry = match["name"], entry._replace(text=f"{match['roll']}: {entry.text}")
    entry = entry._replace(name=name)
    if _NAMES_NO_ATTACK.fullmatch(name) and not entry.stated:
        is_ranged = entry.is_ranged or name.lower() == "ranged"
        if listed := listed_entries(entry._replace(section="action" if name else entry.section, is_ranged=is_ranged)):
            yield from listed
            return
    yield entry
