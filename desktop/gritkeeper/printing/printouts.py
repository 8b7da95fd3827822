"""The printouts of statblocks, cards, the encounter sheet, the players' handout and the rules reference."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count, islice
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.clocks import current_clocks
from gritkeeper.campaign.players.feed import handout_view
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.names import base_name, name_of_group
from gritkeeper.domain.profile import GUESSED_NOTE_PREFIX
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.views.player_view import Disclosure, PlayerView
from gritkeeper.domain.views.statblock_sheet import StatblockSheet
from gritkeeper.printing.card_tracker import tracker_html
from gritkeeper.printing.combatant_rows import (
    LEGEND,
    StatblockReference,
    clock_row,
    handout_row,
    round_boxes,
    sheet_clock_row,
    sheet_rows,
)
from gritkeeper.printing.layout import Card, as_cards, in_columns
from gritkeeper.printing.pages import Page
from gritkeeper.printing.reference import reference_sections, rules_in_brief
from gritkeeper.printing.statblock import combatant_sheet, statblock_html, stored_sheet
from gritkeeper.printing.templates import inline_image, render

STATBLOCK_FONT_SIZE, _SHEET_FONT_SIZE, _NOTES_FONT_SIZE = 12, 11, 14
_REFERENCE_FONT_SIZES = (14, 13, 12, 11, 10, 12)  # the last is for two pages or more
_MAX_FACTS_PER_BLOCK, _MAX_BLOCK_LENGTH = 20, 500
_MIN_TABLE_ROWS, _MAX_TABLE_TEXT_LENGTH = 4, 70  # the length is an average, in characters


class Printout(NamedTuple):
    title: str
    block_count: int  # how many statblocks, rows or rulesets it has, as the total for a progress bar
    pages: Callable[[QSizeF], Iterator[Page]]  # takes the size of the paper
    # Counts the pages in steps, if the first page depends on the later ones. `pages` would do that all at once.
    paginate: Callable[[QSizeF], Iterator[int]] | None = None


class Selection(NamedTuple):
    """The statblocks that are chosen for printing. Each is loaded only as it is printed."""

    title: str
    sheet_count: int
    sheets: Callable[[], Iterable[StatblockSheet]]


def select_combatants(scene: Scene, chosen: Sequence[int]) -> Selection:
    """Select these combatants. Those who differ only in their numbers, as Rat 1 and Rat 2 may, share a sheet."""
    fight, groups = scene.fight, dict[object, list[int]]()
    for who in chosen:
        profile = fight.profiles[who]
        key = (profile.with_name(base_name(profile.name)), fight.pools[who], fight.conditions[who])
        groups.setdefault(key, []).append(who)

    def sheets() -> Iterator[StatblockSheet]:
        for members in groups.values():
            sheet, name = (
                combatant_sheet(scene, members[0]),
                name_of_group([fight.profiles[who].name for who in members]),
            )
            yield sheet._replace(profile=sheet.profile.with_name(name))

    return Selection(f"{scene.campaign.name} · {fight.info.name}", len(groups), sheets)


def select_stored(campaign: BaseCampaign, keys: Sequence[int]) -> Selection:
    to_sheet = partial(stored_sheet, campaign)
    return Selection(campaign.name, len(keys), lambda: map(to_sheet, campaign.statblocks.iterate(keys)))


def all_statblock_keys(campaign: BaseCampaign) -> list[int]:
    """Return the keys of the party and then of the bestiary, each sorted by name."""
    lists = (campaign.statblocks.party.values(), campaign.statblocks.bestiary.values())
    return [summary.key for summaries in lists for summary in sorted(summaries, key=lambda item: item.name.casefold())]


def statblock_pages(size: QSizeF, blocks: Iterable[str]) -> Iterator[Page]:
    return in_columns(size, blocks, columns=2, font_size=STATBLOCK_FONT_SIZE, gap=22)


def statblocks(campaign: BaseCampaign, selection: Selection) -> Printout:
    def pages(size: QSizeF) -> Iterator[Page]:
        blocks = (statblock_html(campaign, sheet, STATBLOCK_FONT_SIZE) for sheet in selection.sheets())
        return statblock_pages(size, blocks)

    return Printout(selection.title, selection.sheet_count, pages)


def _without_import_guesses(sheet: StatblockSheet) -> StatblockSheet:
    notes = "\n".join(line for line in sheet.profile.notes.split("\n") if not line.startswith(GUESSED_NOTE_PREFIX))
    notes_section = Section("Notes", [Fact("", notes)] if notes else [])
    sections = (notes_section if section.title == "Notes" else section for section in sheet.sections)
    return sheet._replace(sections=[section for section in sections if section.facts])


def cards(campaign: BaseCampaign, selection: Selection) -> Printout:
    def card(sheet: StatblockSheet) -> Card:
        html = partial(statblock_html, campaign, _without_import_guesses(sheet), line_width=42)
        text_length = sum(len(fact.name) + len(fact.text) for _, facts in sheet.sections for fact in facts)
        return Card(sheet.profile.name, html, partial(tracker_html, sheet), text_length)

    return Printout(selection.title, selection.sheet_count, lambda size: as_cards(size, map(card, selection.sheets())))


def _section_style(facts: Sequence[Fact]) -> str:
    """Return how `section.html` sets the facts out. Only short ones suit a table."""
    if all(fact.name.startswith((f"{number} ", f"{number}. ")) for number, fact in enumerate(facts, 1)):
        return "steps"
    is_short = sum(len(fact.text) for fact in facts) <= _MAX_TABLE_TEXT_LENGTH * len(facts)
    return "table" if is_short and len(facts) >= _MIN_TABLE_ROWS and any(fact.name for fact in facts) else "paragraphs"


def _section_blocks(sections: Iterable[Section], font_size: int) -> Iterator[str]:
    """Yield the HTML of each section. A long one comes as several blocks, so that a column can end within it."""
    for title, facts in sections:
        blocks: list[list[Fact]] = []
        for fact in facts:
            length = sum(len(each.name) + len(each.text) for each in blocks[-1]) if blocks else 0
            if not blocks or len(blocks[-1]) == _MAX_FACTS_PER_BLOCK or length > _MAX_BLOCK_LENGTH:
                blocks.append([])
            blocks[-1].append(fact)
        style = _section_style(facts)
        for index, block in enumerate(blocks):
            yield render("section", section=Section("" if index else title, block), font_size=font_size, style=style)


def _row_pages(size: QSizeF, title: str, round_: int, blocks: Iterable[str]) -> Iterator[Page]:
    heading = render("heading", title=title, subtitle=LEGEND, rounds=round_boxes(round_))
    return in_columns(size, blocks, columns=1, font_size=_SHEET_FONT_SIZE, gap=0, heading=heading)


def sheet_pages(
    size: QSizeF, scene: Scene, blank: bool, title: str, references: Mapping[int, StatblockReference] | None = None
) -> Iterator[Page]:
    """Yield the pages of an encounter's notes and sheet. `references` has the combatants' statblocks, in a pack."""
    fight = scene.fight
    paragraphs = [Fact("", line) for line in fight.info.notes.splitlines() if line.strip()]
    rows = chain(sheet_rows(scene, blank, references), (sheet_clock_row(each, blank) for each in current_clocks(scene)))
    blocks: Iterable[str] = rows
    if paragraphs:
        # The rows then need a title. It is one block with the first of them, so that no page ends with it.
        rows_title = render("section", section=Section("Turn order", []), font_size=_SHEET_FONT_SIZE)
        first_row = (rows_title + row for row in islice(rows, 1))
        blocks = chain(_section_blocks([Section("Notes", paragraphs)], _SHEET_FONT_SIZE), first_row, rows)
    return _row_pages(size, title, 0 if blank else fight.turn.round, blocks)


def notes_pages(size: QSizeF, title: str, subtitle: str, notes: str) -> Iterator[Page]:
    paragraphs = [Fact("", line) for line in notes.splitlines() if line.strip()]
    blocks = _section_blocks([Section("", paragraphs)], _NOTES_FONT_SIZE)
    heading = render("heading", title=title, subtitle=subtitle)
    return in_columns(size, blocks, columns=1, font_size=_NOTES_FONT_SIZE, gap=0, heading=heading)


def encounter_sheet(scene: Scene, blank: bool) -> Printout:
    name = scene.fight.info.name
    pages = partial(sheet_pages, scene=scene, blank=blank, title=name)
    return Printout(f"{scene.campaign.name} · {name}", len(scene.fight.lineup), pages)


def handout(scene: Scene, disclosure: Disclosure) -> Printout:
    return _handout(handout_view(scene, disclosure), scene.rulesets, scene.campaign.statblocks.portrait)


def _handout(view: PlayerView, rulesets: RulesetRegistry, load_portrait: Callable[[str], bytes | None]) -> Printout:
    """Build the handout with no access to the scene, so that no secret can get in: not even the encounter's name."""

    def pages(size: QSizeF) -> Iterator[Page]:
        orders = (f"{number}." if view.round else "___" for number in count(1))
        rows = (
            handout_row("" if each.leader else next(orders), each, inline_image(load_portrait(each.portrait), 44))
            for each in view.combatants
        )
        ruleset_ids = dict.fromkeys(visible.ruleset for visible in view.combatants)
        rules = [section for id_ in ruleset_ids for section in rules_in_brief(rulesets[id_])[:1]]
        blocks = chain(rows, map(clock_row, view.clocks), _section_blocks(rules, _SHEET_FONT_SIZE))
        return _row_pages(size, "Who is here", view.round, blocks)

    return Printout("For the players", len(view.combatants), pages)


def reference_pages(size: QSizeF, campaign: BaseCampaign, ruleset_id: str, first_page: int = 1) -> list[Page]:
    """Lay the ruleset out in the largest font that fits one page. If none does, it runs on to more pages."""
    ruleset = campaign.rulesets[ruleset_id]
    heading = render("heading", title=ruleset.name, subtitle=f"As played in {campaign.name}")
    sections = reference_sections(ruleset, campaign.rules)
    for font_size in _REFERENCE_FONT_SIZES:
        blocks = _section_blocks(sections, font_size)
        pages = list(in_columns(size, blocks, 2, font_size, gap=3, heading=heading, first_page=first_page))
        if len(pages) == 1:
            break
    return pages


def rules_reference(campaign: BaseCampaign, ruleset_ids: Sequence[str]) -> Printout:
    def pages(size: QSizeF) -> Iterator[Page]:
        first_page = 1
        for done, id_ in enumerate(ruleset_ids, 1):
            for page in reference_pages(size, campaign, id_, first_page):
                page.blocks_done, first_page = done, page.number + 1
                yield page

    return Printout(campaign.name, len(ruleset_ids), pages)
