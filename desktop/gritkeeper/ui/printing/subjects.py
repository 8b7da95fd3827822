"""What the screen in view has to print."""

from typing import NamedTuple

from PySide6.QtGui import QGuiApplication

from gritkeeper.campaign.scene import Scene
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import html_to_image
from gritkeeper.printing.printouts import Selection
from gritkeeper.printing.statblock import statblock_html
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.screen import Screen


class Subjects(NamedTuple):
    casts: dict[str, Selection]  # the likeliest first
    scene: Scene
    rulesets: dict[str, list[str]]


def subjects_of(screen: Screen) -> Subjects:
    screen.leave()
    campaign, scene, listed = screen.campaign, screen.scene, screen.listed_statblocks
    if listed is None:
        selected = printouts.select_combatants(scene, screen.selected)
        everyone = "Everyone in the party" if scene is campaign.party else "Everyone in the encounter"
        on_screen = {everyone: printouts.select_combatants(scene, scene.fight.lineup)}
    else:
        selected = printouts.select_stored(campaign, screen.selected)
        on_screen = {"The search results": printouts.select_stored(campaign, listed)}
    # On a board some row is always selected, so one alone says nothing of what is wanted.
    if selected.sheet_count > 1 or listed is not None:
        casts = {"Selected": selected} | on_screen
    else:
        casts = on_screen | {"Selected": selected}
    casts["The party and the bestiary"] = printouts.select_stored(campaign, printouts.all_statblock_keys(campaign))
    in_play = [ruleset.id for ruleset in scene.rulesets_in_play()]
    rulesets = {"Each game in the encounter": in_play} if len(in_play) > 1 else {}
    rulesets |= {campaign.rulesets[id_].full_name: [id_] for id_ in (*in_play, *campaign.rulesets)}
    return Subjects(
        {f"{name} ({cast.sheet_count:,})": cast for name, cast in casts.items() if cast.sheet_count}, scene, rulesets
    )


def copy_as_image(screen: Screen) -> None:
    """Copy the statblock of a board's inspected combatant, or the first of the selected statblocks."""
    screen.leave()
    if isinstance(screen, Board):
        cast = printouts.select_combatants(screen.scene, [screen.subject])
    else:
        cast = printouts.select_stored(screen.campaign, screen.selected)
    sheet = next(iter(cast.sheets()))
    QGuiApplication.clipboard().setImage(html_to_image(statblock_html(screen.campaign, sheet, 13), 13))
    screen.notify(f"Copied {sheet.profile.name} as an image.")
