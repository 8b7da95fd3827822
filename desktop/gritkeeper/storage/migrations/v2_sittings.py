"""Gives each fight of format 1 one sitting, at the only time that the file holds for it."""

from contextlib import suppress

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.journal.sittings import start_sitting
from gritkeeper.storage.values import Play

_TABLES = (
    """CREATE TABLE sitting (
        id INTEGER NOT NULL PRIMARY KEY,
        encounter INTEGER NOT NULL REFERENCES encounter (id),
        day VARCHAR NOT NULL,
        first_entry INTEGER NOT NULL,
        last_entry INTEGER NOT NULL,
        first_round INTEGER NOT NULL,
        last_round INTEGER NOT NULL,
        started INTEGER NOT NULL,
        last_played INTEGER NOT NULL,
        finished BOOLEAN NOT NULL
    )""",
    "CREATE INDEX ix_sitting_encounter ON sitting (encounter)",
    """CREATE TABLE journal_record (
        id INTEGER NOT NULL PRIMARY KEY,
        kind VARCHAR NOT NULL,
        "key" INTEGER NOT NULL,
        added INTEGER NOT NULL,
        retired INTEGER,
        data VARCHAR NOT NULL
    )""",
    'CREATE INDEX journal_record_versions ON journal_record (kind, "key")',
)
# Only the step that begins or ends a prepared fight changes its turn record.
_SELECT_FIGHTS = """
    SELECT id, played, json_extract(turn.data, '$.round'), json_extract(turn.data, '$.ended'), (
        SELECT number FROM entry WHERE entry.encounter = encounter.id AND instr(changes, '["turn",0,')
        ORDER BY number LIMIT 1
    ), (
        SELECT count(*) FROM entry WHERE entry.encounter = encounter.id AND number <= encounter.done
    )
    FROM encounter JOIN record AS turn ON turn.encounter = id AND kind = 'turn' AND json_valid(turn.data)
    ORDER BY played, id
"""


def add_sittings(db: Transaction) -> None:
    for statement in _TABLES:
        db.exec_driver_sql(statement)
    for id_, played, round_, has_ended, first_entry, last_entry in db.exec_driver_sql(_SELECT_FIGHTS).all():
        if round_ or has_ended or first_entry:  # one whose beginning is undone may still be redone
            play = Play(0, round_ if isinstance(round_, int) else 0, is_playing=True, has_ended=bool(has_ended))
            if (round_ or has_ended) and (first_entry or 0) > last_entry:  # it was made in mid-fight
                first_entry = 0
            with suppress(TypeError, ValueError, OverflowError, OSError):  # the time is damaged
                start_sitting(db, id_, first_entry or 0, play, played)
            db.exec_driver_sql("UPDATE sitting SET last_entry = ? WHERE encounter = ?", (last_entry, id_))
