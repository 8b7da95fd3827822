"""Finds the values that a correction changes, and that a later entry then sets by hand."""

from gritkeeper.campaign.log.entries import LogEntry


def cancelled_values(old: LogEntry, new: LogEntry) -> list[str]:
    """Name the values, such as "HITS of Queen", that the correction changes and that this entry then overwrites."""
    names = {line.who: line.name for line in new.lines}
    differing = _overwritten_values(old) ^ _overwritten_values(new)
    return sorted({f"{value_name} of {names[who]}" for who, value_name, _ in differing if who in names})


def _overwritten_values(entry: LogEntry) -> set[tuple[int | None, str, object]]:
    """Return the combatant, the name and the previous value of each number and condition list that is changed."""
    steps = ((line.who, step) for line in entry.lines for step in line.receipt if step.before is not None)
    numbers = {(who, step.rule, step.before) for who, step in steps}
    condition_changes = (change for change in entry.changes if change.kind == "borne" and change.before)
    return numbers | {(change.who, "the conditions", str(change.before)) for change in condition_changes}
