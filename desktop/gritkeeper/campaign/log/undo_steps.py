"""Finds the entries that are undone together: the attacks of one action, or combatants that were added at once."""

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.commands.roster import AddCombatants
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_names
from gritkeeper.storage.entries import EntryStore
from gritkeeper.storage.tables import EntryRow

_ADD = "add "  # how the label of an `AddCombatants` starts


def _fields(row: EntryRow | None, command: type[Command]) -> JsonObject:
    """Return the stored fields of the entry's command if it is of that class, and otherwise nothing."""
    fields = row.command.get(command.stored_name) if row and isinstance(row.command, dict) else None
    return fields if isinstance(fields, dict) else {}


def _newcomer_ids(row: EntryRow | None) -> list[int]:
    newcomers = _fields(row, AddCombatants).get("newcomers")
    ids = [each.get("who") for each in newcomers if isinstance(each, dict)] if isinstance(newcomers, list) else []
    return [who for who in ids if isinstance(who, int)]


def continues(entries: EntryStore, encounter: int, row: EntryRow | None) -> bool:
    """Return whether the entry is undone with the one before it. A correction may have parted the two."""
    attack, addition = _fields(row, DealDamage), _fields(row, AddCombatants)
    if not (row and (attack or addition).get("continues")):
        return False
    previous = entries.get(encounter, row.parent)
    if addition:
        return any(who - 1 in _newcomer_ids(previous) for who in _newcomer_ids(row)[:1])
    previous_attack = _fields(previous, DealDamage)
    return bool(previous_attack) and previous_attack.get("by") == attack.get("by")


def step_label(entries: EntryStore, encounter: int, row: EntryRow) -> str:
    """Return the label of the entry's undo step, which names all who were added at once."""
    if not _fields(row, AddCombatants):
        return row.label
    step = [row]
    while continues(entries, encounter, step[0]) and (earlier := entries.get(encounter, step[0].parent)):
        step.insert(0, earlier)
    while (later := entries.next_to_redo(encounter, step[-1].number)) and continues(entries, encounter, later):
        step.append(later)
    return _ADD + join_names([each.label.removeprefix(_ADD) for each in step])
