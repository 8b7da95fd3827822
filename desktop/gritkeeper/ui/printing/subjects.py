"""Works out what the current screen can print, and copies a statblock as an image."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.campaign.recaps import fight_recap, night_recap
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.recap.model import Recap
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import html_to_image
from gritkeeper.printing.printouts import Selection
from gritkeeper.printing.statblock import statblock_html
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.screen import Screen


class PrintChoices(NamedTuple):
    selections: dict[str, Selection]  # the choices of statblocks by their labels, with the likeliest first
    scene: Scene
    rulesets: dict[str, list[str]]  # the choices for a rules reference: the rulesets' ids, by label
    campaign: Campaign
    night: Night | None  # the one that the screen shows


def print_choices_of(screen: Screen) -> PrintChoices:
    screen.leave()
    campaign, scene, listed = screen.campaign, screen.scene, screen.listed_statblocks
    if listed is None:
        selected = printouts.select_combatants(scene, screen.selected)
        everyone = "Everyone in the party" if scene is campaign.party else "Everyone in the encounter"
        on_screen = {everyone: printouts.select_combatants(scene, scene.fight.lineup)}
    else:
        selected = printouts.select_stored(campaign, screen.selected)
        on_screen = {"The search results": printouts.select_stored(campaign, listed)}
    # A board always has one row selected, so a single row does not show that the GM wants to print it.
    if selected.sheet_count > 1 or listed is not None:
        choices = {"Selected": selected} | on_screen
    else:
        choices = on_screen | {"Selected": selected}
    choices["The party and the bestiary"] = printouts.select_stored(campaign, printouts.all_statblock_keys(campaign))
    in_play = [ruleset.id for ruleset in scene.rulesets_in_play()]
    rulesets = {"Each game in the encounter": in_play} if len(in_play) > 1 else {}
    rulesets |= {campaign.rulesets[id_].full_name: [id_] for id_ in (*in_play, *campaign.rulesets)}
    selections = {f"{name} ({choice.sheet_count:,})": choice for name, choice in choices.items() if choice.sheet_count}
    return PrintChoices(selections, scene, rulesets, campaign, screen.shown_night)


def recap_choices(subjects: PrintChoices, disclosure: Disclosure) -> dict[str, Callable[[], Recap]]:
    """Offer the night or the fight that is in view, by label. If that fight has not begun, offer the last night."""
    campaign, scene = subjects.campaign, subjects.scene
    recaps: dict[str, Callable[..., Recap]] = {}
    if night := subjects.night:
        name = "This night"
    elif scene.fight.has_begun:
        recaps["This fight"] = partial(fight_recap, campaign, scene.id)
        name, night = "Its night", campaign.journal.night_of(scene.id)
    else:
        name, night = "The last night", next((each for each in campaign.journal.nights() if each.encounters), None)
    if night:
        recaps[name] = partial(
            night_recap, campaign, night.title, night.encounters, notes=night.notes, night_id=night.id
        )
    return {
        f"{name}, for the {readers}": partial(make, for_players=readers == "players", disclosure=disclosure)
        for name, make in recaps.items()
        for readers in ("players", "GM")
    }


def copy_as_image(screen: Screen) -> None:
    """Copy the statblock of a board's inspected combatant, or the first of the selected statblocks."""
    screen.leave()
    if isinstance(screen, Board):
        selection = printouts.select_combatants(screen.scene, [screen.inspected])
    else:
        selection = printouts.select_stored(screen.campaign, screen.selected)
    sheet = next(iter(selection.sheets()), None)
    if sheet is None:
        screen.notify("This statblock is damaged, so it cannot be copied.")
        return
    QGuiApplication.clipboard().setImage(html_to_image(statblock_html(screen.campaign, sheet, 13), 13))
    screen.notify(f"Copied {sheet.profile.name} as an image.")
