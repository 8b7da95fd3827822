"""What the screen in view has to print."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QGuiApplication

from gritkeeper.campaign.scene import Scene
from gritkeeper.printing import printouts
from gritkeeper.printing.pages import picture
from gritkeeper.printing.printouts import Cast
from gritkeeper.printing.statblock import statblock_html
from gritkeeper.rulesets import built_in_rulesets

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController


class Subjects(NamedTuple):
    casts: dict[str, Cast]  # the likeliest first
    scene: Scene
    rulesets: dict[str, list[str]]


def _scene(desk: "AppController") -> Scene:
    return desk.encounters.encounter if desk.in_view.name == "encounters" else desk.board.scene


def _selected(desk: "AppController") -> Cast:
    if desk.in_view.name == "bestiary":
        return printouts.stored(desk.campaign, desk.bestiary.selected)
    return printouts.combatants(desk.board.scene, desk.board.table.selected() if desk.in_view is desk.board else ())


def subjects_of(desk: "AppController") -> Subjects:
    desk.in_view.leave()
    campaign, scene, selected = desk.campaign, _scene(desk), _selected(desk)
    here = {
        "Everyone in the party" if scene is campaign.party else "Everyone in the encounter": printouts.combatants(
            scene, scene.fight.lineup
        )
    }
    if desk.in_view.name == "bestiary":
        here = {"All that are listed": printouts.stored(campaign, desk.bestiary.listed)}
    whole = {"The party and the bestiary": printouts.stored(campaign, printouts.everything(campaign))}
    # On a board some row is always selected, so one alone says nothing of what is wanted.
    is_chosen = selected.size > 1 or desk.in_view.name == "bestiary"
    casts = ({"Selected": selected} | here if is_chosen else here | {"Selected": selected}) | whole
    in_play = [game.id for game in scene.rulesets_in_play()]
    rulesets = {"Each game in the encounter": in_play} if len(in_play) > 1 else {}
    rulesets |= {built_in_rulesets()[id_].name: [id_] for id_ in (*in_play, *built_in_rulesets())}
    return Subjects({f"{name} ({cast.size:,})": cast for name, cast in casts.items() if cast.size}, scene, rulesets)


def copy_as_image(desk: "AppController") -> None:
    desk.in_view.leave()
    cast = (
        _selected(desk)
        if desk.in_view.name == "bestiary"
        else printouts.combatants(desk.board.scene, [desk.board.subject])
    )
    sheet = next(iter(cast.sheets()))
    QGuiApplication.clipboard().setImage(picture(statblock_html(desk.campaign, sheet, 13), 13))
    desk.in_view.notify(f"Copied {sheet.profile.name} as an image.")
