"""The tables of a campaign file. Any change here needs a migration, and a new file in `tests/storage/formats`."""

from typing import Any

from sqlmodel import JSON, Field, Index, SQLModel

APPLICATION_ID = int.from_bytes(b"GRIT")
CARD_COLUMNS = ("key", "name", "ruleset", "role", "tags", "health", "summary")


class _Table(SQLModel):
    model_config = {"defer_build": True}  # rows are validated in the domain, so no validator is ever built


class RulesRevisionRow(_Table, table=True):
    """Never changed once written: log entries name the one that they ran under."""

    __tablename__ = "rules_revision"
    id: int = Field(default=None, primary_key=True)
    data: dict[str, Any] = Field(sa_type=JSON)


class CampaignHistoryRow(_Table, table=True):
    """One undo step of the campaign's own history. Number 0 is its start."""

    __tablename__ = "amendment"

    number: int = Field(primary_key=True)
    label: str
    rules_revision: int = Field(foreign_key="rules_revision.id")


class StatblockRow(_Table, table=True):
    """One version of one. It stands from the amendment that added it to the one that retired it.

    So an undo moves one number, however much was imported.
    """

    __tablename__ = "statblock"
    # The list is read from the index alone.
    __table_args__ = (Index("cards", "in_party", "added", "retired", *CARD_COLUMNS),)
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
    data: str  # JSON, which an import writes in another process


class StatblockChangeRow(_Table, table=True):
    """What one step of either history did to a statblock that a fight has written."""

    __tablename__ = "statblock_change"
    __table_args__ = (Index("changes_by_step", "encounter", "step"),)
    id: int = Field(default=None, primary_key=True)
    key: int = Field(index=True)
    encounter: int | None = Field(default=None, foreign_key="encounter.id")  # None for an amendment
    step: int | None = None  # the number of the entry or the amendment, until it can no longer be redone
    parent: int  # the change that was on top when this one was made, or 0
    applied: bool  # no undo has taken it back
    edit_only: bool = False  # it left the hurts alone, and is not in the stack: an edit, or a fight's reading
    old_version: int | None = None  # these two are ids in `statblock`. An entry holds its own versions, in `handed`.
    new_version: int | None = None
    settled: int | None = None  # the entry at which the encounter next read the statblock


class PortraitRow(_Table, table=True):
    __tablename__ = "portrait"

    hash: str = Field(primary_key=True)
    data: bytes


class EncounterRow(_Table, table=True):
    __tablename__ = "encounter"

    id: int = Field(default=None, primary_key=True)
    done: int = 0  # its entries numbered above this are undone
    played: int = 0  # in seconds since 1970
    added: int = 0  # the amendments, if a reset made it, or it was deleted
    retired: int | None = None
    volley: dict[str, Any] | None = Field(default=None, sa_type=JSON)  # the attacks still to be made; no undo step


class CampaignMetaRow(_Table, table=True):
    """The one row about the campaign itself."""

    __tablename__ = "cover"

    id: int = Field(default=1, primary_key=True)
    name: str
    demo: bool
    done: int = 0  # amendments numbered above this are undone
    last_key: int = 0  # keys are never used again, so that no combatant follows a stranger
    writer: int = 0  # a random number from the last program to write, which tells two versions of a file apart
    open_encounter: int = Field(foreign_key="encounter.id")
    campaign_id: str  # its backups are found by this, wherever the file is moved
    live_encounter: int | None = Field(default=None, foreign_key="encounter.id")  # the last one played or resumed


class RecordRow(_Table, table=True):
    __tablename__ = "record"
    encounter: int = Field(foreign_key="encounter.id", primary_key=True)
    kind: str = Field(primary_key=True)
    who: int = Field(primary_key=True)
    data: dict[str, Any] = Field(sa_type=JSON)


class EntryRow(_Table, table=True):
    """One command as it was played. A correction adds those that it replayed, and then one that sums them up."""

    __tablename__ = "entry"

    encounter: int = Field(foreign_key="encounter.id", primary_key=True)
    number: int = Field(primary_key=True)
    follows: int  # the number that undoing it goes back to
    superseded: int | None = None  # the correction that takes it out of the log. A correction's own is never in it.
    label: str
    wears: bool  # some armor moved; the erosion charts read only these entries
    rules_revision: int = Field(foreign_key="rules_revision.id")
    command: dict[str, Any] = Field(sa_type=JSON)
    lines: list[dict[str, Any]] = Field(sa_type=JSON)
    changes: list[Any] = Field(sa_type=JSON)
    handover: list[Any] | None = Field(sa_type=JSON)  # whose turn it ended, the round, and whose it began
    followed: list[Any] = Field(sa_type=JSON)  # the statblocks that a prepared fight took on just before it
    handed: list[Any] = Field(sa_type=JSON)  # statblocks that it stored: key, before and after
