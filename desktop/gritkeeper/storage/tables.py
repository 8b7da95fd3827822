"""The tables of a campaign file. Any change here needs a new FORMAT, and a migration to it."""

from typing import Any

from sqlmodel import JSON, Field, SQLModel

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"GRIT")


class _Table(SQLModel):
    model_config = {"defer_build": True}  # rows are validated in the domain, so no validator is ever built


class RulesRevision(_Table, table=True):
    """Never changed once written: log entries name the one that they ran under.

    Undo goes to a revision's parent, and redo to its newest child.
    """

    __tablename__ = "rules_revision"
    id: int = Field(default=None, primary_key=True)
    parent: int | None = Field(default=None, foreign_key="rules_revision.id")
    label: str = ""
    data: dict[str, Any] = Field(sa_type=JSON)


class Encounter(_Table, table=True):
    id: int = Field(default=None, primary_key=True)
    done: int = 0  # its entries numbered above this are undone


class Cover(_Table, table=True):
    """The one row about the campaign itself."""

    id: int = Field(default=1, primary_key=True)
    name: str
    demo: bool
    rules_revision: int = Field(foreign_key="rules_revision.id")
    open_encounter: int = Field(foreign_key="encounter.id")


class StoredRecord(_Table, table=True):
    __tablename__ = "record"
    encounter: int = Field(foreign_key="encounter.id", primary_key=True)
    kind: str = Field(primary_key=True)
    who: int = Field(primary_key=True)
    data: dict[str, Any] = Field(sa_type=JSON)


class Entry(_Table, table=True):
    """One undo step."""

    encounter: int = Field(foreign_key="encounter.id", primary_key=True)
    number: int = Field(primary_key=True)
    label: str
    wears: bool  # some armor moved; the erosion charts read only these entries
    rules_revision: int = Field(foreign_key="rules_revision.id")
    command: dict[str, Any] = Field(sa_type=JSON)
    lines: list[dict[str, Any]] = Field(sa_type=JSON)
    changes: list[Any] = Field(sa_type=JSON)
