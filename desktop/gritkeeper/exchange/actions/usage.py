"""Works out when an entry may be used, from its name and its section."""

import re
from collections.abc import Sequence

from gritkeeper.domain.values import MAX_NAME_LENGTH
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature
from gritkeeper.exchange.parsing.limits import Limits, base_name, limits_at_start, split_limits

_SUFFIXES = {
    section: f" ({section.replace('_', ' ')})"
    for section in ("bonus_action", "reaction", "legendary", "mythic", "lair")
}
_LEGENDARY_COUNTER, _LAIR_COUNTER = "Legendary actions", "Lair action"
_USUAL_LEGENDARY_ACTIONS = 3
_LEGENDARY_ACTIONS = re.compile(
    r"([1-9]) (?:legendary action|actions? légendaire|legendäre aktion|acciones legendarias)"
    r"|legendary action uses: ([1-9])|legendary actions \(([1-9])",
    re.IGNORECASE,
)
_RESISTANCE = ("legendary resistance", "résistance légendaire", "legendäre resistenz", "resistencia legendaria")
_ON_HIT = re.compile(r"would hit|is hit|\bhits (?:it|the)|takes damage|is subjected to")


def name_and_limits(entry: Entry) -> tuple[str, Limits]:
    """Return the name that the ability is shown under, and its fields such as `uses` and `trigger`."""
    name, limits = split_limits(entry.name)
    limits = limits or limits_at_start(entry.text)
    if entry.section == "legendary":
        limits |= {"counter": _LEGENDARY_COUNTER, "trigger": "other_turn_end"}
    elif entry.section == "lair":
        limits |= {"counter": _LAIR_COUNTER, "trigger": "round_start"}
    elif entry.section == "reaction":
        limits = limits or {"uses": 1, "per": "turn"}
        limits |= {"trigger": "hit"} if _ON_HIT.search(" ".join(entry.text[:500].split())) else {}
    elif base_name(name) in _RESISTANCE:
        limits["trigger"] = "failed_save"
    if "cost" in limits and "counter" not in limits:
        name, limits = entry.name, {key: value for key, value in limits.items() if key != "cost"}
    return name + _SUFFIXES.get(entry.section, ""), limits


def section_title(section: str) -> str:
    return f"{section.replace('_', ' ').capitalize()} actions" if section in ("legendary", "mythic", "lair") else ""


def shared_by_options(creature: ImportedCreature, name: str, limits: Limits) -> Limits:
    """Return the limits for each option of an action. Uses that they share become a counter of the action's name."""
    rows, name = creature.profile_fields.get("counters", []), name[:MAX_NAME_LENGTH].strip()
    is_free = name and all(str(row.get("name")).lower() != name.lower() for row in rows if isinstance(row, dict))
    if "uses" not in limits or "counter" in limits or "recharge" in limits or not is_free:
        return limits
    counter = {"name": name, "maximum": limits["uses"], "resets": limits.get("per", "fight")}
    creature.profile_fields["counters"] = [*rows, counter]
    return {key: value for key, value in limits.items() if key not in ("uses", "per")} | {"counter": name}


def add_counters(creature: ImportedCreature, texts: Sequence[str]) -> None:
    """Add the counters that pay for legendary and lair actions. One of the texts may say how many there are."""
    abilities = (*(attack.ruleset_fields for attack in creature.attacks), *creature.trait_fields.values())
    rows = creature.profile_fields.get("counters", [])
    needed = {fields.get("counter") for fields in abilities} - {
        row.get("name") for row in rows if isinstance(row, dict)
    }
    if _LEGENDARY_COUNTER in needed:
        stated = (int(match[match.lastindex or 0]) for text in texts if (match := _LEGENDARY_ACTIONS.search(text)))
        count = creature.legendary_actions or next(stated, _USUAL_LEGENDARY_ACTIONS)
        rows = [*rows, {"name": _LEGENDARY_COUNTER, "maximum": count, "resets": "turn"}]
    if _LAIR_COUNTER in needed:
        rows = [*rows, {"name": _LAIR_COUNTER, "maximum": 1, "resets": "round"}]
    creature.profile_fields |= {"counters": rows} if rows else {}
