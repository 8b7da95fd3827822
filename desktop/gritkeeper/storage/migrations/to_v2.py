"""Takes a campaign from format 1 to format 2."""

from typing import Any

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.identity import new_campaign_id
from gritkeeper.storage.migrations.json_walk import rewrite
from gritkeeper.storage.migrations.v2_formulas import upgrade_formulas
from gritkeeper.storage.migrations.v2_rules import upgrade_rules
from gritkeeper.storage.migrations.v2_sittings import add_sittings
from gritkeeper.storage.migrations.v2_statblock_changes import move_write_backs_out_of_history

_SCHEMA_CHANGES = (
    "ALTER TABLE encounter ADD COLUMN volley JSON",
    "ALTER TABLE cover ADD COLUMN live_encounter INTEGER REFERENCES encounter (id)",
    "ALTER TABLE cover ADD COLUMN campaign_id VARCHAR NOT NULL DEFAULT ''",
    """CREATE TABLE statblock_change (
        id INTEGER NOT NULL PRIMARY KEY,
        "key" INTEGER NOT NULL,
        encounter INTEGER REFERENCES encounter (id),
        step INTEGER,
        parent INTEGER NOT NULL,
        applied BOOLEAN NOT NULL,
        edit_only BOOLEAN NOT NULL,
        old_version INTEGER,
        new_version INTEGER,
        settled INTEGER
    )""",
    'CREATE INDEX ix_statblock_change_key ON statblock_change ("key")',
    "CREATE INDEX changes_by_step ON statblock_change (encounter, step)",
    "CREATE TABLE long_value (hash VARCHAR NOT NULL PRIMARY KEY, base VARCHAR, data VARCHAR NOT NULL)",
    "ALTER TABLE entry ADD COLUMN place INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE entry ADD COLUMN base INTEGER",
    "ALTER TABLE entry ADD COLUMN inserted_at INTEGER",
    "UPDATE entry SET place = number",
    "CREATE INDEX log_order ON entry (encounter, place)",
)


def upgrade(db: Transaction) -> None:
    for statement in _SCHEMA_CHANGES:
        db.exec_driver_sql(statement)
    db.exec_driver_sql("UPDATE cover SET campaign_id = ?", (new_campaign_id(),))
    move_write_backs_out_of_history(db)
    upgrade_formulas(db)
    upgrade_rules(db)
    add_sittings(db)
    rewrite(db, "command", _default_check_to_passed, containing='"check"')


def _default_check_to_passed(command: Any) -> None:
    """Spell out format 1's default: Armor Thresholds' check at 0 HP passed unless it said otherwise."""
    fields = command.get("Act")
    if fields and fields["action"] == "check":
        fields.setdefault("inputs", {}).setdefault("passed", True)
