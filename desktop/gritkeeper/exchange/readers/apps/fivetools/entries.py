"""Turns 5etools' nested entries (paragraphs, lists, tables and spell lists) into lines of plain text."""

from collections.abc import Callable, Iterator
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_nonempty
from gritkeeper.exchange.parsing.loose_record import as_list, as_text
from gritkeeper.exchange.readers.apps.fifth_edition import as_dict
from gritkeeper.exchange.readers.apps.fivetools.tags import without_tags

SPELL_LISTS = {"constant": "Constant", "will": "At will", "ritual": "Rituals"}
SPELL_PERIODS = {  # each holds lists by a number, such as `3`, or `3e` for "each"
    "daily": "{}/day",
    "rest": "{}/rest",
    "restLong": "{}/long rest",
    "weekly": "{}/week",
    "monthly": "{}/month",
    "yearly": "{}/year",
    "charges": "{} charges",
    "recharge": "Recharge {}",
    "legendary": "{} legendary actions",
}
_CONTENTS = ("headerEntries", "entries", "entry", "items", "text", "tables")
_NO_TEXT = ("image", "gallery", "hr")


def plain(value: object) -> str:
    return without_tags(as_text(value))


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: item if key == "type" else map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def name_and_text(entry: object) -> tuple[str, str]:
    if not isinstance(entry, dict):
        return "", entry_text(entry)
    name = plain(entry.get("name") or entry.get("caption")).rstrip(".:")
    return name, join_nonempty("\n", *_content_lines(entry))


def entry_text(entry: object) -> str:
    """Return a line for each paragraph. One that has a name begins with it, as in a book: `Frost Ray. The…`."""
    if isinstance(entry, list):
        return join_nonempty("\n", *map(entry_text, entry))
    return join_nonempty(". ", *name_and_text(entry)) if isinstance(entry, dict) else plain(entry)


def _content_lines(entry: JsonObject) -> Iterator[str]:
    kind = entry.get("type")
    if kind in _NO_TEXT:
        return
    if kind == "attack":
        reach = {"MW": "Melee Weapon", "RW": "Ranged Weapon"}.get(as_text(entry.get("attackType")), "")
        yield f"{reach} Attack: {entry_text(entry.get('attackEntries'))} Hit: {entry_text(entry.get('hitEntries'))}"
        return
    lines = [entry_text(entry.get(key)) for key in _CONTENTS if key in entry]
    if kind in ("inline", "inlineBlock"):
        lines = [line.replace("\n", " ") for line in lines]
    lines += map(_row_text, (entry.get("colLabels"), *as_list(entry.get("rows"))))
    lines += (*_spell_lines(entry), *(entry_text(entry.get(key)) for key in ("footerEntries", "footnotes", "by")))
    if not any(lines):  # a kind that is not known here keeps whatever it has
        lines = [plain({key: entry[key] for key in entry if key not in ("name", "caption", "type")})]
    yield from lines


def _row_text(row: object) -> str:
    cells = as_list(row.get("row") if isinstance(row, dict) else row)
    return " | ".join(_cell_text(cell).replace("\n", " ") for cell in cells)


def _cell_text(cell: object) -> str:
    if (roll := as_dict(as_dict(cell).get("roll"))) and "entry" not in as_dict(cell):
        return as_text(roll.get("exact")) or f"{as_text(roll.get('min'))}-{as_text(roll.get('max'))}"
    return entry_text(cell)


def _spell_lines(entry: JsonObject) -> Iterator[str]:
    lists = [(key, label, entry[key]) for key, label in SPELL_LISTS.items() if key in entry]
    for key, label in SPELL_PERIODS.items():
        for count, spells in as_dict(entry.get(key)).items():
            each = " each" if str(count).endswith("e") else ""
            lists.append((key, label.format(str(count).removesuffix("e")) + each, spells))
    for level, group in as_dict(entry.get("spells")).items():
        slots = as_text(as_dict(group).get("slots"))
        label = "Cantrips" if str(level) == "0" else f"Level {level}" + (f" ({slots} slots)" if slots else "")
        lists.append(("spells", label, group.get("spells") if isinstance(group, dict) else group))
    hidden = as_list(entry.get("hidden"))  # the text above them names these spells already
    for key, label, spells in lists:
        names = (entry_text(spell) for spell in as_list(spells) if not as_dict(spell).get("hidden"))
        if key not in hidden and (text := join_nonempty(", ", *names)):
            yield f"{label}: {text}"
