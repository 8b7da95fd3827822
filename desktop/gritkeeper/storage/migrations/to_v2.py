"""Takes a campaign from format 1 to format 2."""

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.migrations.v2_tables import upgrade_tables


def upgrade(db: Transaction) -> None:
    upgrade_tables(db)
