"""The tables and columns that format 2 adds."""

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.identity import new_campaign_id
from gritkeeper.storage.migrations.v2_statblock_changes import move_out_of_amendments

_STATEMENTS = (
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
)


def upgrade_tables(db: Transaction) -> None:
    for statement in _STATEMENTS:
        db.exec_driver_sql(statement)
    db.exec_driver_sql("UPDATE cover SET campaign_id = ?", (new_campaign_id(),))
    move_out_of_amendments(db)
