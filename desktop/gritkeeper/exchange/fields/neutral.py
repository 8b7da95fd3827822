"""Reads the fields that mean the same in any game, and reports those that it cannot read."""

import re
from collections.abc import Iterable
from typing import Any

from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS
from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.fields.armor_class import read_armor_class
from gritkeeper.exchange.fields.entry_text import split_entries
from gritkeeper.exchange.fields.hit_dice import is_count_of_hit_dice
from gritkeeper.exchange.fields.type_line import size_named
from gritkeeper.exchange.parsing.defences import add_condition_immunities, add_damage_traits
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.labels import SECTIONS, label_key, neutral_meaning
from gritkeeper.exchange.parsing.loose_record import as_text, read_bonus, read_number
from gritkeeper.exchange.parsing.text import is_blank, split_outside_brackets

MODIFIERS_GUESS = "its abilities are modifiers, and not scores"
SAVES = tuple(f"{ability} save" for ability in ABILITIES)
_SAVE = re.compile(r"(?P<name>[^\W\d]{3,16}):? ?(?P<bonus>[-+−–]? ?\d{1,3})(?: \(1?d20[-+]\d+\))?")  # `Dex +4`
_LIST_SEPARATOR = re.compile(r" ?[,;] ?|(?<=\d) (?=[^\W\d]{3,16}:? ?[-+−–]\d)")
_LIKE_ARMOR_CLASS = re.compile(r"(?i)(?:^|[^a-z])(?:[ek]?ac|armou?r|defen[cs]e|evasion)(?![a-z])")
_LIKE_AN_ATTACK = re.compile(r"(?i)attack|atk|weapon|strike|melee|ranged|damage|dmg|action")
_IN_A_NOTE = {
    "AC": re.compile(r"\b(?:AC|(?i:armou?r class))\W{1,3}\d+"),
    "Initiative": re.compile(r"(?i)\binit(?:iative)?\W{1,3}(?<=[-+])\d+"),
}
_MAY_BE_AN_ATTACK = re.compile(r"\dd\d|\(d\d|to hit")


def are_modifiers(values: Iterable[str]) -> bool:
    """Return whether one creature's abilities are written as modifiers. A score has no sign, and is seldom low."""
    numbers = [match for text in values if (match := re.match(r"([-+−–]?) ?(\d{1,3})", text))]
    if any(match[1] for match in numbers):
        return not any(int(match[2]) >= 8 and not match[1] for match in numbers) or any(m[1] == "+" for m in numbers)
    if len(numbers) == len(ABILITIES):  # a fungus may have six low scores, but has no 0
        return all(int(match[2]) <= 7 for match in numbers) and any(int(match[2]) == 0 for match in numbers)
    return bool(numbers) and all(int(match[2]) <= 5 for match in numbers)


def read_neutral_field(creature: ImportedCreature, meaning: str, label: str, text: str, is_modifier: bool) -> bool:
    """Return False if the meaning is not one that all games share. `is_modifier` says how an ability is written."""
    unread_count = len(creature.unread)
    if meaning == "health" and not is_count_of_hit_dice(text):
        creature.health = read_number(creature, label, text, required=True)
    elif meaning in ("health", "hit_dice"):
        creature.hit_dice = creature.hit_dice or text
        creature.add_unmapped_field(label, text)
    elif meaning in ("armor_class", "initiative", "thac0"):
        _read_combat_number(creature, meaning, label, text)
    elif meaning in (*ABILITIES, *SAVES, "saves"):
        _read_ability(creature, meaning, label, text, is_modifier)
    elif meaning in DAMAGE_TRAITS:
        add_damage_traits(creature, meaning, [text])
    elif meaning == "condition_immunities":
        add_condition_immunities(creature, text)
    elif not _read_description(creature, meaning, label, text):
        return False
    if len(creature.unread) == unread_count and meaning not in ("notes", *SECTIONS):
        creature.understood.append(f"{label} {text[:200]}")
    return True


def _read_combat_number(creature: ImportedCreature, meaning: str, label: str, text: str) -> None:
    if meaning == "armor_class":
        read_armor_class(creature, label, text)
    elif meaning == "initiative":
        creature.initiative = read_bonus(creature, label, text)
        if creature.initiative is None:
            creature.report_unread("Initiative", text)
    else:  # `19 [0]` gives the bonus in brackets
        creature.add_unmapped_field(label, text)
        if match := re.match(r"(\d{1,2})(?: ?\[([-+]?\d{1,2})\])?", text.replace("–", "-").replace("−", "-")):
            creature.to_hit = int(match[2] or 19 - int(match[1]))
            creature.guesses += [] if match[2] else [f"{creature.to_hit:+} to hit: 19 less {label} {match[1]}"]


def _read_ability(creature: ImportedCreature, meaning: str, label: str, text: str, is_modifier: bool) -> None:
    if meaning == "saves":
        read_saves(creature, [text], label)
        return
    value = read_number(creature, label, re.sub(r"^([-+]?\d+) ?\((?:1?d20)?[-+−–]?\d+\)$", r"\1", text))
    if value is not None and meaning in SAVES:
        creature.saves[meaning[:3]] = value
    elif value is not None:
        creature.scores[meaning] = 10 + 2 * value if is_modifier else value
        if is_modifier and value and text[0].isdigit() and MODIFIERS_GUESS not in creature.guesses:
            creature.guesses.append(MODIFIERS_GUESS)


def _read_description(creature: ImportedCreature, meaning: str, label: str, text: str) -> bool:
    if meaning == "role":
        creature.role = text
    elif meaning == "size":
        creature.size = size_named(text) or text
    elif meaning == "tags":
        creature.tags += [tag.strip() for tag in re.split("[,;]", text)]
    elif meaning == "notes":
        creature.notes.append(text)
    elif meaning == "challenge" and (match := re.match(r"\d{1,2}(?:/\d|\.\d{1,3})?(?!\d|[-./][^\W_])|[⅛¼½]", text)):
        creature.tags.append(challenge_tag(match[0]))
        creature.add_unmapped_field(label, text if match[0] != text else "")
    elif meaning in SECTIONS and re.search(r"[^\W\d]{2}.* ", text):
        creature.entries += split_entries(SECTIONS[meaning], text)
    else:
        return False
    return True


def challenge_tag(rating: str) -> str:
    fractions = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2", "⅛": "1/8", "¼": "1/4", "½": "1/2"}
    return "CR " + fractions.get(rating, re.sub(r"\.0+$", "", rating))


def read_saves(creature: ImportedCreature, entries: list[Any], label: str = "Saves") -> None:
    """Read entries such as `{"dex": 4}` or `Dex +4, Will +2`. What names no ability goes to the notes."""
    others: list[Any] = []
    for entry in entries:
        if isinstance(entry, dict):
            pairs = [(str(name), as_text(bonus), {name: bonus}) for name, bonus in entry.items()]
        else:
            texts = [text.strip() for _, text in split_outside_brackets(as_text(entry), _LIST_SEPARATOR)]
            found = ((_SAVE.fullmatch(text), text) for text in texts)
            pairs = [(match["name"], match["bonus"], text) if match else ("", "", text) for match, text in found]  # type: ignore[misc]
        for name, bonus, original in pairs:
            meaning, _ = neutral_meaning(name)
            if meaning not in (*ABILITIES, *SAVES):
                others.append(original)
            elif (value := read_number(creature, f"{meaning[:3]} save", bonus)) is not None:
                creature.saves[meaning[:3]] = value
    creature.add_unmapped_field(label, as_text(others))


def keep_in_notes(creature: ImportedCreature, label: str, text: str) -> None:
    """Keep a field that has no meaning here. If it looks as if it should have one, `report_doubts` will say so."""
    creature.add_unmapped_field(label, text)
    creature.unknown_fields.append((label, text))


def report_doubts(creature: ImportedCreature, has_armor_class: bool) -> None:
    """Report each unknown field or note that looks like an attack, or like an AC or an initiative that is missing."""
    missing = {"AC": not has_armor_class, "Initiative": creature.initiative is None}
    for label, text in (*creature.unknown_fields, *(("", note) for note in creature.notes)):
        if not re.search(r"\d", text[:2000]) or is_blank(text):
            continue
        words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", label)
        by_label = {"AC": _LIKE_ARMOR_CLASS.search(words), "Initiative": "init" in label_key(label)[:4]}
        for what in (what for what in missing if missing[what]):
            if by_label[what] or (match := _IN_A_NOTE[what].search(text)):
                creature.report_unread(what, f"{label} {text}" if by_label[what] or not match else match[0])
                missing[what] = False
        if _MAY_BE_AN_ATTACK.search(text) and _looks_like_an_attack(label, text):
            creature.report_unread("An attack", f"{label} {text}".strip())


def _looks_like_an_attack(label: str, text: str) -> bool:
    if _LIKE_AN_ATTACK.search(label) or re.search(r"\w [-+]\d{1,2},? \(?\d*d\d+\b(?<!d20)", text):
        return True
    return any(attack.to_hit is not None and attack.damage != "0" for attack in read_action(text).attacks)
