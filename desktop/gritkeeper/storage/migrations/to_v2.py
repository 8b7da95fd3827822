"""Takes a campaign from format 1 to format 2."""

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.migrations.v2_commands import upgrade_commands
from gritkeeper.storage.migrations.v2_rules import upgrade_rules
from gritkeeper.storage.migrations.v2_tables import upgrade_tables


def upgrade(db: Transaction) -> None:
    upgrade_tables(db)
    upgrade_rules(db)
    upgrade_commands(db)
