"""The tables of a campaign file. Any change to them needs a migration, and a new file in `tests/storage/formats`."""

from typing import Any

from sqlmodel import JSON, Field, Index, SQLModel

SUMMARY_COLUMNS = ("key", "name", "ruleset", "role", "tags", "health", "summary")  # as in StatblockSummary


def _renamed(attribute: str, column: str, **options: Any) -> Any:
    """Return a field whose column has another name in the file than in Python."""
    return Field(sa_column_kwargs={"key": attribute, "name": column}, **options)


class _Table(SQLModel):
    model_config = {"defer_build": True}  # rows are validated in the domain, so no validator is ever built


class RulesRevisionRow(_Table, table=True):
    """Holds one revision of the rules. Its value never changes, since log entries name the one that they ran under."""

    __tablename__ = "rules_revision"
    id: int = Field(default=None, primary_key=True)
    data: dict[str, Any] = Field(sa_type=JSON)


class CampaignHistoryRow(_Table, table=True):
    """Holds one campaign edit, which is an undo step of the campaign's own history. Number 0 is its start."""

    __tablename__ = "amendment"
    number: int = Field(primary_key=True)
    label: str
    rules_revision: int = Field(foreign_key="rules_revision.id")


class StatblockRow(_Table, table=True):
    """Holds one version of a statblock. It is current from the campaign edit `added` until the edit `retired`.

    So an undo changes one number, however much was imported. `_track` in `statblock_changes.py` makes an exception.
    """

    __tablename__ = "statblock"
    __table_args__ = (Index("cards", "in_party", "added", "retired", *SUMMARY_COLUMNS),)  # covers the bestiary's list
    id: int = Field(default=None, primary_key=True)
    key: int = Field(index=True)  # the same in every version
    added: int = Field(index=True)
    retired: int | None = Field(default=None, index=True)
    in_party: bool
    name: str
    ruleset: str
    role: str
    tags: str
    health: int
    summary: str
    data: str  # JSON. It is text because an import encodes it in another process.


class StatblockChangeRow(_Table, table=True):
    """Holds one step's change to a tracked statblock, or a fight's read marker. See `statblock_changes.py`."""

    __tablename__ = "statblock_change"
    __table_args__ = (Index("changes_by_step", "encounter", "step"),)
    id: int = Field(default=None, primary_key=True)
    key: int = Field(index=True)
    encounter: int | None = Field(default=None, foreign_key="encounter.id")  # None for a campaign edit
    step: int | None = None  # the number of the log entry or the campaign edit, until it can no longer be redone
    parent: int  # the change that was on top of the stack when this one was made, or 0, or -1 for "never read"
    applied: bool  # it is not undone
    edit_only: bool = False  # it is not in the stack: it is an edit that left the state alone, or a read marker
    old_version: int | None = None  # these two are ids in `statblock`. A log entry has its own, in `write_backs`.
    new_version: int | None = None
    reread_at: int | None = _renamed("reread_at", "settled", default=None)  # the entry that next read the statblock


class PortraitRow(_Table, table=True):
    __tablename__ = "portrait"
    hash: str = Field(primary_key=True)
    data: bytes


class LongValueRow(_Table, table=True):
    """Holds a long JSON value that other rows refer to. See `long_values.py`."""

    __tablename__ = "long_value"
    hash: str = Field(primary_key=True)
    base: str | None = None  # the hash of another value
    data: str  # a delta from the base if there is one, and otherwise the JSON


class EncounterRow(_Table, table=True):
    __tablename__ = "encounter"
    id: int = Field(default=None, primary_key=True)
    done: int = 0  # its entries numbered above this are undone
    played: int = 0  # when it last changed, in seconds since 1970
    added: int = 0  # the campaign edit that made it, if one did
    retired: int | None = None  # the campaign edit that deleted or reset it, or 0 if no undo brings it back
    volley: dict[str, Any] | None = Field(default=None, sa_type=JSON)  # the attacks still to be made; no undo step


class SittingRow(_Table, table=True):
    """Holds the part of one fight that was played on one game day. See `journal/sittings.py`."""

    __tablename__ = "sitting"
    id: int = Field(default=None, primary_key=True)
    encounter: int = Field(foreign_key="encounter.id", index=True)
    day: str
    first_entry: int
    last_entry: int  # the highest number that it has reached, even if that entry was undone
    first_round: int
    last_round: int
    started: int  # these two are in seconds since 1970
    last_played: int
    finished: bool  # the fight was ended after it. Undoing that on a later day leaves this set.


class JournalRecordRow(_Table, table=True):
    """Holds one version of a night, a chapter or the like. It is current from the edit `added` until `retired`."""

    __tablename__ = "journal_record"
    __table_args__ = (Index("journal_record_versions", "kind", "key"),)
    id: int = Field(default=None, primary_key=True)
    kind: str
    key: int
    added: int
    retired: int | None = None
    data: str  # JSON


class CampaignMetaRow(_Table, table=True):
    __tablename__ = "cover"
    id: int = Field(default=1, primary_key=True)  # it has only one row
    name: str
    demo: bool
    done: int = 0  # campaign edits numbered above this are undone
    last_key: int = 0  # keys are never reused, so that no combatant is linked to the wrong statblock
    writer: int = 0  # a random number from the last program to write, which tells two versions of a file apart
    open_encounter: int = Field(foreign_key="encounter.id")
    campaign_id: str  # its backups are found by this, wherever the file is moved
    live_encounter: int | None = Field(default=None, foreign_key="encounter.id")  # the last one played or resumed


class RecordRow(_Table, table=True):
    """Holds one part of an encounter's present state, such as one combatant's pools."""

    __tablename__ = "record"
    encounter: int = Field(foreign_key="encounter.id", primary_key=True)
    kind: str = Field(primary_key=True)
    who: int = Field(primary_key=True)
    data: dict[str, Any] = Field(sa_type=JSON)


class EntryRow(_Table, table=True):
    """Holds one `LogEntry`. A correction adds the entries that it changed, and then one that sums them up."""

    __tablename__ = "entry"
    __table_args__ = (Index("log_order", "encounter", "place"),)
    encounter: int = Field(foreign_key="encounter.id", primary_key=True)
    number: int = Field(primary_key=True)
    parent: int = _renamed("parent", "follows")  # the number that undoing it goes back to
    superseded: int | None = None  # the correction that takes it out of the log. A summary supersedes itself.
    label: str
    has_erosion: bool = _renamed("has_erosion", "wears")  # the erosion charts read only these entries
    rules_revision: int = Field(foreign_key="rules_revision.id")
    command: dict[str, Any] = Field(sa_type=JSON)
    lines: list[dict[str, Any]] = Field(sa_type=JSON)
    changes: list[Any] = Field(sa_type=JSON)
    turn_change: list[Any] | None = _renamed("turn_change", "handover", sa_type=JSON)
    syncs: list[Any] = _renamed("syncs", "followed", sa_type=JSON)
    write_backs: list[Any] = _renamed("write_backs", "handed", sa_type=JSON)
    place: int  # its position in the log
    base: int | None = None  # the number of a whole entry, from whose JSON columns this one's are deltas
    inserted_at: int | None = None  # in a summary: the place at which the correction inserted an entry
