"""The tables and columns that format 2 adds."""

from sqlalchemy import Connection as Transaction


def upgrade_tables(db: Transaction) -> None:
    pass
