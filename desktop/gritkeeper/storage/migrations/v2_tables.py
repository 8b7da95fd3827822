"""The tables and columns that format 2 adds."""

from sqlalchemy import Connection as Transaction


def upgrade_tables(db: Transaction) -> None:
    db.exec_driver_sql("ALTER TABLE encounter ADD COLUMN volley JSON")
    db.exec_driver_sql("ALTER TABLE cover ADD COLUMN live_encounter INTEGER REFERENCES encounter (id)")
