"""Lays out the pack: its contents, each encounter, each statblock once, and the rules of each game.

The night's notes may come before the encounters, and a recap for the players at the very end.

The contents and the sheets give the numbers of later pages, so the pack is laid out twice. The first pass only counts
pages. A page number always has room of its own, wide enough for any, so it cannot move a page break in the second.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import base_name, counted_names, join_names, join_nonempty, pluralize
from gritkeeper.domain.recap.model import Recap
from gritkeeper.printing.combatant_rows import StatblockReference
from gritkeeper.printing.layout import in_columns
from gritkeeper.printing.pack.statblock_index import PackedStatblock, StatblockIndex
from gritkeeper.printing.pages import Page
from gritkeeper.printing.printouts import (
    STATBLOCK_FONT_SIZE,
    Printout,
    notes_pages,
    reference_pages,
    sheet_pages,
    statblock_pages,
)
from gritkeeper.printing.recap import recap_printout
from gritkeeper.printing.statblock import statblock_html
from gritkeeper.printing.templates import render

TITLE = "Game-night pack"
_CONTENTS_FONT_SIZE = 12
_NOTES, _FOR_PLAYERS = "Notes for the night", "For the players"


class PackChoice(NamedTuple):
    encounter_ids: Sequence[int]  # in the order of the evening, each once
    with_party: bool = True  # whether the party's statblocks are printed; its members are always on the sheets
    with_rules: bool = True
    blank: bool = False
    notes_of: Night | None = None
    players_recap: Recap | None = None


class _ContentsLine(NamedTuple):
    name: str
    detail: str
    page: int  # counted from the first page after the contents
    number: int = 0  # of an encounter


@dataclass
class _Pagination:
    """What the first pass finds. Its pages, and those in its index, are counted from the first after the contents."""

    index: StatblockIndex
    encounters: list[_ContentsLine] = field(default_factory=list)
    games: list[_ContentsLine] = field(default_factory=list)
    reference_pages: list[Page] = field(default_factory=list)  # these few are kept, since they are slow to fit
    notes_pages: list[Page] = field(default_factory=list)
    recap_pages: list[Page] = field(default_factory=list)
    body_length: int = 0  # without the recap
    contents_length: int = 0

    @property
    def has_blank_page(self) -> bool:
        """Whether one is needed, so that the recap is not on the back of a page for the GM."""
        return bool(self.recap_pages) and (self.contents_length + self.body_length) % 2 == 1

    @property
    def page_count(self) -> int:
        return self.contents_length + self.body_length + self.has_blank_page + len(self.recap_pages)


def _describe_opponents(fight: Fight) -> str:
    profiles = (fight.profiles[who] for who in fight.lineup)
    return join_names(counted_names(profile.name for profile in profiles if not profile.side.is_friendly))


def _with_head(head: str, pages: Iterable[Page], blocks_done: int) -> Iterator[Page]:
    for page in pages:
        page.running_head, page.blocks_done = head, blocks_done
        yield page


class _Pack:
    def __init__(self, campaign: Campaign, choice: PackChoice) -> None:
        self._campaign, self._choice = campaign, choice
        self._paginations: dict[tuple[float, float], _Pagination] = {}  # by the size of the paper

    @property
    def block_count(self) -> int:
        """Each encounter counts twice towards the progress: for its sheet, and for its share of the statblocks."""
        return 2 * len(self._choice.encounter_ids)

    def paginate(self, size: QSizeF) -> Iterator[int]:
        """Make the first pass, unless it has been made. Yield the number of blocks done after each page."""
        paper = size.width(), size.height()
        if paper in self._paginations:
            return
        campaign, choice = self._campaign, self._choice
        found, ruleset_ids = _Pagination(StatblockIndex(campaign, choice.with_party)), set[str]()

        def count(pages: Iterable[Page]) -> Iterator[int]:
            for page in pages:
                found.body_length += 1
                yield page.blocks_done

        found.notes_pages = list(self._notes_pages(size))
        yield from count(found.notes_pages)
        for number, encounter in enumerate(map(campaign.get_encounter, choice.encounter_ids), 1):
            fight = encounter.fight
            ruleset_ids.update(ruleset.id for ruleset in encounter.rulesets_in_play())
            line = _ContentsLine(fight.info.name, _describe_opponents(fight), found.body_length + 1, number)
            found.encounters.append(line)
            yield from count(self._encounter_pages(size, number, encounter, found.index.add(encounter), 0))
        found.index.add_party_if_missing()
        statblocks, placed = found.index.statblocks, 0
        for page in self._statblock_pages(size, found.index):
            found.body_length += 1
            for packed in statblocks[placed : page.blocks_begun]:
                packed.page = found.body_length
            placed = page.blocks_begun
            yield page.blocks_done
        for id_ in campaign.rulesets if choice.with_rules else ():
            if id_ in ruleset_ids:
                detail = "The rules in brief, the house rules and the conditions"
                found.games.append(_ContentsLine(campaign.rulesets[id_].name, detail, found.body_length + 1))
                pages = list(self._reference_pages(size, id_))
                found.reference_pages += pages
                yield from count(pages)
        found.recap_pages = list(self._recap_pages(size))
        contents_length = 0
        for _ in self._contents_pages(size, found):
            contents_length += 1
            yield self.block_count
        found.contents_length = contents_length
        self._paginations[paper] = found

    def pages(self, size: QSizeF) -> Iterator[Page]:
        if not self._choice.encounter_ids:
            return
        for _ in self.paginate(size):
            pass
        found = self._paginations[size.width(), size.height()]
        encounters = enumerate(map(self._campaign.get_encounter, self._choice.encounter_ids), 1)
        sheets = (
            self._encounter_pages(size, number, encounter, found.index.find(encounter), found.contents_length)
            for number, encounter in encounters
        )
        pages = chain(
            self._contents_pages(size, found),
            found.notes_pages,
            chain.from_iterable(sheets),
            self._statblock_pages(size, found.index),
            found.reference_pages,
            [self._blank_page(size)] if found.has_blank_page else [],
            found.recap_pages,
        )
        for number, page in enumerate(pages, 1):
            page.number, page.last_number = number, found.page_count
            yield page

    def _notes_pages(self, size: QSizeF) -> Iterator[Page]:
        if night := self._choice.notes_of:
            yield from _with_head(_NOTES, notes_pages(size, _NOTES, night.title, night.notes), 0)

    def _recap_pages(self, size: QSizeF) -> Iterator[Page]:
        """The players get these, so even the footer has only what their recap has."""
        if recap := self._choice.players_recap:
            for page in _with_head(_FOR_PLAYERS, recap_printout(recap).pages(size), self.block_count):
                page.footer_title = recap.title
                yield page

    def _blank_page(self, size: QSizeF) -> Page:
        head = "This page is blank, so that the players' recap has a sheet of its own"
        return Page(0, size, blocks_done=self.block_count, running_head=head)

    def _contents_pages(self, size: QSizeF, found: _Pagination) -> Iterator[Page]:
        statblocks = [_ContentsLine(packed.name, packed.note, packed.page) for packed in found.index.statblocks]
        night, recap_page = self._choice.notes_of, found.body_length + found.has_blank_page + 1
        recap = _ContentsLine("Last night's recap", "On a sheet of its own, to hand out", recap_page)
        parts = {
            "Journal": [_ContentsLine(_NOTES, night.title, 1)] if night else [],
            "Encounters": found.encounters,
            "Statblocks": statblocks,
            "Rules": found.games,
            _FOR_PLAYERS: [recap] if found.recap_pages else [],
        }
        blocks = (
            render("pack_contents", title="" if index else title, line=line, page=line.page + found.contents_length)
            for title, lines in parts.items()
            for index, line in enumerate(lines)
        )
        counts = pluralize(len(found.encounters), "encounter"), pluralize(len(statblocks), "statblock")
        heading = render("heading", title=TITLE, subtitle=join_nonempty(" · ", self._campaign.name, *counts))
        return _with_head("Contents", in_columns(size, blocks, 1, _CONTENTS_FONT_SIZE, gap=0, heading=heading), 0)

    def _encounter_pages(
        self,
        size: QSizeF,
        number: int,
        encounter: Encounter,
        statblocks: Mapping[int, PackedStatblock],
        contents_length: int,
    ) -> Iterator[Page]:
        references = {}
        for who, packed in statblocks.items():
            name = encounter.fight.profiles[who].name
            # The statblock of one that has none stored may yet be renamed, and so must not affect the first pass.
            is_renamed = packed.key is not None and packed.name not in (name, base_name(name))
            note = f"as {packed.name}" if is_renamed else "edited" if packed.difference == "edited" else ""
            references[who] = StatblockReference(packed.page + contents_length, note)
        title = f"{number}. {encounter.fight.info.name}"
        return _with_head(title, sheet_pages(size, encounter, self._choice.blank, title, references), number)

    def _statblock_pages(self, size: QSizeF, index: StatblockIndex) -> Iterator[Page]:
        blocks = (
            render("pack_note", note=packed.note, is_different=bool(packed.difference))
            + statblock_html(self._campaign, sheet, STATBLOCK_FONT_SIZE)
            for packed, sheet in index.sheets(self._choice.blank)
        )
        half, total = self.block_count // 2, len(index.statblocks)
        for page in statblock_pages(size, blocks):
            page.running_head, page.blocks_done = "Statblocks", half + half * page.blocks_done // total
            yield page

    def _reference_pages(self, size: QSizeF, ruleset_id: str) -> Iterator[Page]:
        head = f"Rules · {self._campaign.rulesets[ruleset_id].name}"
        return _with_head(head, reference_pages(size, self._campaign, ruleset_id), self.block_count)


def pack_printout(campaign: Campaign, choice: PackChoice) -> Printout:
    pack = _Pack(campaign, choice)
    return Printout(f"{campaign.name} · {TITLE}", pack.block_count, pack.pages, pack.paginate)
