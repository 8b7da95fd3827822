"""The rows of the list of encounters: an encounter, or the heading of a chapter or of the archive."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.campaign.journal.encounter_list import EncounterList, ListedEncounter

ARCHIVE = 0  # in place of a chapter's id


class Heading(NamedTuple):
    id: int  # a chapter's, or ARCHIVE
    name: str
    size: int  # how many encounters it has
    is_collapsed: bool


Row = Heading | ListedEncounter


def section_of(row: Row) -> int | None:
    """Return the id of the heading that the row is, or is under. An encounter in no chapter has none."""
    if isinstance(row, Heading):
        return row.id
    return ARCHIVE if row.is_archived else row.chapter.id if row.chapter else None


def is_collapsed(encounters: EncounterList, section: int) -> bool:
    """The archive starts collapsed, so it is in the stored set while it is open."""
    return (section in encounters.collapsed) != (section == ARCHIVE)


def set_collapsed(encounters: EncounterList, section: int, collapsed: bool) -> None:
    encounters.set_collapsed(section, collapsed != (section == ARCHIVE))


def list_rows(encounters: EncounterList) -> Sequence[Row]:
    by_section: dict[int | None, list[ListedEncounter]] = {}
    for each in encounters.encounters(with_archived=True):
        by_section.setdefault(section_of(each), []).append(each)
    names = dict(encounters.chapters()) | ({ARCHIVE: "Archived"} if ARCHIVE in by_section else {})
    rows: list[Row] = [*by_section.get(None, ())]
    for id_, name in names.items():
        members, collapsed = by_section.get(id_, []), is_collapsed(encounters, id_)
        rows += [Heading(id_, name, len(members), collapsed), *(() if collapsed else members)]
    return rows
