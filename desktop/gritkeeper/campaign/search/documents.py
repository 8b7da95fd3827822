"""What is searched of each encounter, statblock, night and log line, and how each ranks among its kind.

Statblocks and log lines are read as stored JSON, since validating them would take several times as long as indexing.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from enum import StrEnum
from typing import Any

from gritkeeper.campaign.journal.dates import long_date
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.names import base_name, join_nonempty, name_of_group, namesakes
from gritkeeper.domain.views.summary import describe_progress
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.search.index import Document

NOTES_LABEL = "Notes"
_FIRST_DAY, _MAX_16_BITS = date(1970, 1, 1).toordinal(), 0xFFFF
_RECENCY_BITS = 32


class Kind(StrEnum):
    """The groups of results, in the order that they are listed when they match equally well."""

    ENCOUNTER = "encounters"
    CHARACTER = "characters"
    CREATURE = "creatures"
    NIGHT = "nights"
    LOG_LINE = "log_lines"


def _recency(day: date | None, id_: int) -> int:
    """Return a rank that puts the latest day first, and on one day the highest id. With no day, it is still to come."""
    days = min(max(day.toordinal() - _FIRST_DAY, 0), _MAX_16_BITS) if day else _MAX_16_BITS
    return (_MAX_16_BITS - days) << 16 | ~id_ & _MAX_16_BITS


def _nonempty(texts: Iterable[tuple[str, object]]) -> list[tuple[str, str]]:
    return [(label, text) for label, text in texts if text and isinstance(text, str)]


def _list_names(names: Iterable[str]) -> str:
    """Return "Rat × 3, Orla" for Rat 1, Rat 2, Rat 3 and Orla. Other numbers are kept, so that they can be found."""
    listed = []
    for group in namesakes(names):
        is_run = len(group) > 1 and set(group) == {f"{base_name(group[0])} {n + 1}" for n in range(len(group))}
        listed += [name_of_group(group)] if is_run else group
    return ", ".join(listed)


def encounter_document(
    id_: int, name: str, turn: TurnState, day: date | None, chapter: str, notes: object, combatants: Iterable[str]
) -> Document:
    """Its facts are its state in words, and whether it is finished."""
    texts = _nonempty([("With", _list_names(combatants)), (NOTES_LABEL, notes), ("Chapter", chapter)])
    return Document(id_, _recency(day, id_), name, texts, (describe_progress(turn), turn.ended))


def night_document(night: Night) -> Document:
    texts = _nonempty([(NOTES_LABEL, night.notes), ("", long_date(night.date))])
    return Document(night.id, _recency(night.date, night.id), night.name, texts)


def _statblock_texts(data: Any) -> Iterator[tuple[str, object]]:
    yield "Role", data.get("role")
    yield "Player", data.get("character", {}).get("player")
    yield "Tags", ", ".join(data.get("tags", ()))
    yield NOTES_LABEL, data.get("notes")
    for attack in data.get("attacks", ()):
        yield "Attack", join_nonempty(" · ", attack["name"], attack.get("damage", ""), attack.get("condition", ""))
    for trait in data.get("traits", ()):
        yield "Trait", join_nonempty(". ", trait["name"], trait.get("text", ""))
    # Whatever a game lists by name among its stats, such as phases, armor and items.
    lists = (value for value in (data.get("counters"), *data["stats"].values()) if isinstance(value, list))
    yield "Has", ", ".join(row["name"] for rows in lists for row in rows if isinstance(row, dict) and row.get("name"))


def statblock_document(key: int, name: str, data: Any) -> Document:
    """A shorter name ranks higher, so "goblin" finds Goblin before Goblin Archer. Its fact is its game's id."""
    texts, ruleset = [], ""
    with suppress(*MALFORMED_DATA_ERRORS):  # a damaged one is found by its name, and is flagged when it is opened
        texts, ruleset = _nonempty(_statblock_texts(data)), str(data["ruleset"])
    return Document(key, len(name), name, texts, (ruleset,))


def _line_text(line: Any) -> tuple[str, bool]:
    """Return the line much as the log shows it, and whether it has a call-out such as "down"."""
    text, separator, has_call_out = line["what"], ": ", False
    if name := line.get("name"):
        text = f"{name} · {text}"
    if by := line.get("by"):
        text = f"{by} → {text}"
    for step in line.get("receipt", ()):
        if brief := step.get("brief"):
            text, separator = f"{text}{separator}{brief}", ", "
        if call_out := step.get("call_out"):
            text, separator, has_call_out = f"{text}{' ' if brief else separator}{call_out}", ", ", True
    return f"{text} (corrected)" if line.get("corrected") else str(text), has_call_out


def log_documents(encounter: int, day: date | None, entry: int, lines: Any) -> list[Document]:
    """Return a document for each line of an entry, the last first. Its facts are the entry, its index and its round.

    The GM's notes rank first, then turning points, then all else that happened, and last the passing of turns.
    """
    documents, recency = [], _recency(day, encounter)
    try:
        for index, line in enumerate(lines):
            (text, has_call_out), event = _line_text(line), line.get("event")
            tier = 0 if event == "note" else 1 if has_call_out or event == "phase" else 3 if event == "turn" else 2
            facts = int(entry), index, int(line["round"])
            documents.append(Document(encounter, tier << _RECENCY_BITS | recency, "", (("", text),), facts))
    except MALFORMED_DATA_ERRORS:  # the log flags it when it is opened
        return []
    return documents[::-1]


def log_of(rank: int) -> int:
    """Return a number that the lines of one encounter share, given the rank of one of them."""
    return rank % (1 << _RECENCY_BITS)
