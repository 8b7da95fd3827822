"""The five printouts: statblocks, cards, the encounter sheet, the players' handout and the rules reference."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count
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
from gritkeeper.printing.combatant_rows import LEGEND, clock_row, handout_row, round_boxes, sheet_clock_row, sheet_rows
from gritkeeper.printing.layout import Card, as_cards, in_columns
from gritkeeper.printing.pages import Page
from gritkeeper.printing.reference import reference_sections, rules_in_brief
from gritkeeper.printing.statblock import combatant_sheet, statblock_html, stored_sheet
from gritkeeper.printing.templates import inline_image, render

_STATBLOCK_FONT_SIZE, _SHEET_FONT_SIZE, _REFERENCE_FONT_SIZES = (
    12,
    11,
    (14, 13, 12, 11, 10, 12),
)  # the last is for two pages or more
_MAX_FACTS_PER_BLOCK, _MAX_BLOCK_LENGTH = 20, 500


class Printout(NamedTuple):
    title: str
    block_count: int  # how many statblocks, rows or rulesets it has, as the total for a progress bar
    pages: Callable[[QSizeF], Iterator[Page]]  # takes the size of the paper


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


def statblocks(campaign: BaseCampaign, selection: Selection) -> Printout:
    def pages(size: QSizeF) -> Iterator[Page]:
        blocks = (statblock_html(campaign, sheet, _STATBLOCK_FONT_SIZE) for sheet in selection.sheets())
        return in_columns(size, blocks, columns=2, font_size=_STATBLOCK_FONT_SIZE, gap=22)

    return Printout(selection.title, selection.sheet_count, pages)


def _without_import_guesses(sheet: StatblockSheet) -> StatblockSheet:
    notes = "\n".join(line for line in sheet.profile.notes.split("\n") if not line.startswith(GUESSED_NOTE_PREFIX))
    notes_section = Section("Notes", [Fact("", notes)] if notes else [])
    sections = (notes_section if section.title == "Notes" else section for section in sheet.sections)
    return sheet._replace(sections=[section for section in sections if section.facts])


def cards(campaign: BaseCampaign, selection: Selection) -> Printout:
    def card(sheet: StatblockSheet) -> Card:
        html = partial(statblock_html, campaign, _without_import_guesses(sheet), line_width=42)
        return Card(sheet.profile.name, html, partial(tracker_html, sheet))

    return Printout(selection.title, selection.sheet_count, lambda size: as_cards(size, map(card, selection.sheets())))


def _section_blocks(sections: Iterable[Section], font_size: int) -> Iterator[str]:
    """Yield the HTML of each section. A long one comes as several blocks, so that a column can end within it."""
    for title, facts in sections:
        blocks: list[list[Fact]] = []
        for fact in facts:
            length = sum(len(each.name) + len(each.text) for each in blocks[-1]) if blocks else 0
            if not blocks or len(blocks[-1]) == _MAX_FACTS_PER_BLOCK or length > _MAX_BLOCK_LENGTH:
                blocks.append([])
            blocks[-1].append(fact)
        for index, block in enumerate(blocks):
            yield render("section", section=Section("" if index else title, block), font_size=font_size)


def _row_pages(size: QSizeF, title: str, round_: int, rows: Iterable[str], footnotes: list[Section]) -> Iterator[Page]:
    heading = render("heading", title=title, subtitle=LEGEND, rounds=round_boxes(round_))
    blocks = chain(rows, _section_blocks(footnotes, _SHEET_FONT_SIZE))
    return in_columns(size, blocks, columns=1, font_size=_SHEET_FONT_SIZE, gap=0, heading=heading)


def encounter_sheet(scene: Scene, blank: bool) -> Printout:
    fight = scene.fight

    def pages(size: QSizeF) -> Iterator[Page]:
        notes = [Section("Notes", [Fact("", fight.info.notes)])] if fight.info.notes else []
        rows = chain(sheet_rows(scene, blank), (sheet_clock_row(clock, blank) for clock in current_clocks(scene)))
        return _row_pages(size, fight.info.name, 0 if blank else fight.turn.round, rows, notes)

    return Printout(f"{scene.campaign.name} · {fight.info.name}", len(fight.lineup), pages)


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
        return _row_pages(size, "Who is here", view.round, chain(rows, map(clock_row, view.clocks)), rules)

    return Printout("For the players", len(view.combatants), pages)


def rules_reference(campaign: BaseCampaign, ruleset_ids: Sequence[str]) -> Printout:
    """Print each ruleset in the largest font that fits one page. If none does, it runs on to more pages."""

    def pages(size: QSizeF) -> Iterator[Page]:
        page_number = 1
        for done, id_ in enumerate(ruleset_ids, 1):
            ruleset = campaign.rulesets[id_]
            heading = render("heading", title=ruleset.name, subtitle=f"As played in {campaign.name}")
            for font_size in _REFERENCE_FONT_SIZES:
                blocks = _section_blocks(reference_sections(ruleset, campaign.rules), font_size)
                laid_out = list(in_columns(size, blocks, 2, font_size, gap=3, heading=heading, first_page=page_number))
                if len(laid_out) == 1:
                    break
            page_number += len(laid_out)
            for page in laid_out:
                page.blocks_done = done
                yield page

    return Printout(campaign.name, len(ruleset_ids), pages)
