"""The row of a prompt that brings more targets into an area attack."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.ui.widgets.controls import button, button_text
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import container, hbox
from gritkeeper.ui.widgets.theme import font

_MAX_NAMES = 5


def others_in_reach(scene: Scene, by: int | None, targets: tuple[int, ...]) -> tuple[int, ...]:
    """Return the combatants on the first target's side that the area does not have yet. The dying count."""
    fight, side = scene.fight, scene.fight.profiles[targets[0]].side

    def can_be_caught(who: int) -> bool:
        profile = fight.profiles[who]
        is_present = fight.has_arrived(who) and not (fight.participants[who].withdrawn or profile.side.is_hazard)
        is_out = scene.is_down(who) if profile.side.is_enemy else scene.ruleset_of(who).is_dead(fight.target(who))
        return is_present and not (is_out or profile.side.opposes(side))

    return tuple(who for who in fight.lineup if who not in (by, *targets) and can_be_caught(who))


def area_row(scene: Scene, others: tuple[int, ...], add: Callable[[tuple[int, ...]], None]) -> QWidget:
    names = [(button_text(scene.fight.profiles[who].name, 90), (who,)) for who in others[:_MAX_NAMES]]
    choices = [*names, (f"All {len(others)}", others)] if len(others) > 1 else names
    buttons = [button(f"+ {text}", partial(add, added), "link", "Add to the area") for text, added in choices]
    for each in buttons:
        each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return container(hbox(label("Also in the area", "muted", font(13)), *buttons, None, gap=2))
