"""Writes out the defaults that format 1's commands relied on and that format 2 no longer has."""

from typing import Any

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.migrations.json_walk import rewrite


def upgrade_commands(db: Transaction) -> None:
    rewrite(db, "command", _state_that_a_check_passed, containing='"check"')


def _state_that_a_check_passed(command: Any) -> None:
    """In format 1, Armor Thresholds' check at 0 HP passed unless it said otherwise."""
    if (act := command.get("Act")) and act["action"] == "check":
        act.setdefault("inputs", {}).setdefault("passed", True)
