"""The sums and conventions of 5e that several apps leave to whoever reads their files."""

import re
from collections.abc import Iterable
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.loose_record import as_text, read_number
from gritkeeper.exchange.readers import records

ABILITY_NAMES = {
    word[:3]: word for word in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}
HIT_DICE = {"Tiny": 4, "Small": 6, "Medium": 8, "Large": 10, "Huge": 12, "Gargantuan": 20}  # their sides, by size
SIZES = {size[0]: size for size in HIT_DICE}  # by their initials, from the smallest
SECTION_KEYS: dict[str, Section] = {  # by the word that Fight Club and 5etools file them under
    "trait": "trait",
    "action": "action",
    "bonus": "bonus_action",
    "reaction": "reaction",
    "legendary": "legendary",
    "mythic": "mythic",
}
_LEGENDARY_COUNT = re.compile(r"(?i)takes? ([1-9]) legendary action|action uses: ([1-9])|\(([1-9])/(?:turn|round)\)")


def whole_number(value: object) -> int | None:
    """Return the number in `3` or `"+3"`, and None for anything else."""
    text = as_text(value)
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,9}", text) else None


def is_on(value: object) -> bool:
    """Read a switch, which is text in XML and YAML."""
    return as_text(value).lower() in ("yes", "true", "1")


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def modifier(score: int) -> int:
    return (score - 10) // 2


def proficiency_bonus(challenge: object) -> int | None:
    if (text := as_text(challenge)) in ("1/8", "1/4", "1/2", "0.125", "0.25", "0.5"):
        return 2
    return None if (rating := whole_number(text)) is None else max(2, (rating + 7) // 4)


def average_and_dice(count: int, sides: int, bonus: int) -> str:
    """Return a roll as a statblock prints it: `9 (2d6 + 2)`."""
    added = f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else ""
    return f"{max(1, count * (sides + 1) // 2 + bonus)} ({count}d{sides}{added})"


def read_common(mapped: JsonObject, scores: JsonObject, others: JsonObject | None = None) -> ImportedCreature:
    """Read the fields that a reader has mapped, and the `others` that it does not know, in case they are common ones.

    `scores` is by the first three letters of each ability. However low they are, they are not taken for modifiers.
    """
    creature = records.read((others or {}) | {key: value for key, value in mapped.items() if as_text(value)})
    for ability, value in scores.items():
        if (score := read_number(creature, ability.upper(), value)) is not None:
            creature.scores[ability.upper()] = score
    return creature


def add_legendary_header(creature: ImportedCreature, text: str) -> None:
    """Keep the paragraph above the legendary actions, and take their number from it."""
    if text:
        creature.add_unmapped_field("Legendary actions", text, " ")
    if match := _LEGENDARY_COUNT.search(text):
        creature.legendary_actions = int(match[1] or match[2] or match[3])


def add_lair_actions(creature: ImportedCreature, actions: Iterable[tuple[str, str]]) -> None:
    """Add each name and text. Books give most lair actions no name, so those are numbered."""
    for number, (name, text) in enumerate(actions, 1):
        creature.entries.append(Entry("lair", name or f"Lair action {number}", text))


def mark_fields(creature: ImportedCreature, fields: object, names: Iterable[str]) -> None:
    """Have the preview mark these fields of the source, each with the start of its value."""
    for name in names:
        if text := as_text(as_dict(fields).get(name)):
            creature.understood.append(f"{name} {' '.join(text[:200].split()[:12])}")
