"""The five things that can be printed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.players.feed import handout_view
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.names import name_of_group, stem
from gritkeeper.domain.profile import GUESSED
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.domain.views.player_view import Disclosure, PlayerView
from gritkeeper.domain.views.statblock_sheet import Sheet
from gritkeeper.printing import combatant_rows
from gritkeeper.printing.layout import Card, as_cards, in_columns
from gritkeeper.printing.pages import Page
from gritkeeper.printing.reference import in_brief, reference
from gritkeeper.printing.statblock import of_combatant, of_stored, statblock_html
from gritkeeper.printing.templates import portrait, rendered

_REFERENCE_TYPE = (14, 13, 12, 11, 10)
_MAX_KEPT_TOGETHER = 20


class Printout(NamedTuple):
    title: str
    blocks: int
    pages: Callable[[QSizeF], Iterator[Page]]


class Cast(NamedTuple):
    """Whose statblocks. They are read as they are printed."""

    title: str
    size: int
    sheets: Callable[[], Iterable[Sheet]]


def combatants(scene: Scene, several: Sequence[int]) -> Cast:
    """Those who differ only in their numbers share one."""
    fight, alike = scene.fight, dict[object, list[int]]()
    for who in several:
        profile = fight.profiles[who]
        alike.setdefault((profile.named(stem(profile.name)), fight.pools[who], fight.conditions[who]), []).append(who)

    def sheets() -> Iterator[Sheet]:
        for members in alike.values():
            sheet = of_combatant(scene, members[0])
            yield sheet._replace(
                profile=sheet.profile.named(name_of_group([fight.profiles[who].name for who in members]))
            )

    return Cast(f"{scene.campaign.name} · {fight.info.name}", len(alike), sheets)


def stored(campaign: Campaign, keys: Sequence[int]) -> Cast:
    return Cast(campaign.name, len(keys), lambda: map(partial(of_stored, campaign), campaign.statblocks.each(keys)))


def everything(campaign: Campaign) -> list[int]:
    """The keys of the party, and then of the bestiary, each by name."""
    shelves = (campaign.statblocks.party, campaign.statblocks.bestiary)
    return [card.key for shelf in shelves for card in sorted(shelf.values(), key=lambda card: card.name.casefold())]


def statblocks(campaign: Campaign, cast: Cast) -> Printout:
    def pages(size: QSizeF) -> Iterator[Page]:
        return in_columns(size, (statblock_html(campaign, each, 12) for each in cast.sheets()), 2, 12, gap=22)

    return Printout(cast.title, cast.size, pages)


def _for_play(sheet: Sheet) -> Sheet:
    """A card has no room for how an import came by its numbers."""
    notes = "\n".join(line for line in sheet.profile.notes.split("\n") if not line.startswith(GUESSED))
    sections = (
        Section("Notes", [Fact("", notes)] * bool(notes)) if each.title == "Notes" else each for each in sheet.sections
    )
    return sheet._replace(sections=[each for each in sections if each.facts])


def cards(campaign: Campaign, cast: Cast) -> Printout:
    def pages(size: QSizeF) -> Iterator[Page]:
        html = partial(statblock_html, campaign, room=42)
        return as_cards(size, (Card(each.profile.name, partial(html, _for_play(each))) for each in cast.sheets()))

    return Printout(cast.title, cast.size, pages)


def _blocks(sections: Iterable[Section], pixels: int) -> Iterator[str]:
    for title, facts in sections:
        for at in range(0, len(facts), _MAX_KEPT_TOGETHER):
            yield rendered("section", section=Section(title * (not at), facts[at : at + _MAX_KEPT_TOGETHER]), px=pixels)


def encounter_sheet(scene: Scene, blank: bool) -> Printout:
    fight = scene.fight

    def pages(size: QSizeF) -> Iterator[Page]:
        rounds = combatant_rows.round_boxes(0 if blank else fight.turn.round)
        heading = rendered("heading", title=fight.info.name, under=combatant_rows.KEY, rounds=rounds)
        notes = [Section("Notes", [Fact("", fight.info.notes)])] * bool(fight.info.notes)
        return in_columns(size, chain(combatant_rows.sheet_rows(scene, blank), _blocks(notes, 11)), 1, 11, 0, heading)

    return Printout(f"{scene.campaign.name} · {fight.info.name}", len(fight.lineup), pages)


def handout(scene: Scene, disclosure: Disclosure) -> Printout:
    return _handout(handout_view(scene, disclosure), scene.campaign.statblocks.portrait)


def _handout(view: PlayerView, picture: Callable[[str], bytes | None]) -> Printout:
    """Not even the encounter's name is here, since it may give the game away."""

    def pages(size: QSizeF) -> Iterator[Page]:
        heading = rendered(
            "heading", title="Who is here", under=combatant_rows.KEY, rounds=combatant_rows.round_boxes(view.round)
        )
        rows = (
            combatant_rows.handout_row(f"{at}." if view.round else "___", seen, portrait(picture(seen.portrait), 44))
            for at, seen in enumerate(view.seen, 1)
        )
        rulesets = dict.fromkeys(seen.ruleset for seen in view.seen)
        rules = [section for ruleset in rulesets for section in in_brief(ruleset)[:1]]
        return in_columns(size, chain(rows, _blocks(rules, 11)), 1, 11, 0, heading)

    return Printout("For the players", len(view.seen), pages)


def rules_reference(campaign: Campaign, rulesets: Sequence[str]) -> Printout:
    """In the largest type that fits a page. Only a very long catalogue of conditions needs a second."""

    def pages(size: QSizeF) -> Iterator[Page]:
        number = 1
        for done, game in enumerate(map(campaign.rulesets.__getitem__, rulesets), 1):
            heading = rendered("heading", title=game.name, under=f"As played in {campaign.name}")
            for pixels in _REFERENCE_TYPE:
                blocks = _blocks(reference(game, campaign.rules), pixels)
                if len(laid_out := list(in_columns(size, blocks, 2, pixels, 3, heading, number))) == 1:
                    break
            number += len(laid_out)
            for page in laid_out:
                page.done = done
                yield page

    return Printout(campaign.name, len(rulesets), pages)
