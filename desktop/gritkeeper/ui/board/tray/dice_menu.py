"""The menu of the tray's Dice button: recent rolls to repeat, single dice, a check and a note."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.log_only import RollDice
from gritkeeper.pending.log_entry import PlainRoll, recent_rolls
from gritkeeper.ui.widgets.controls import button_text

_DICE = ("d20", "d4", "d6", "d8", "d10", "d12", "d100")


def fill_dice_menu(scene: Scene, actions: Mapping[str, QAction], log: Callable[[RollDice], None], menu: QMenu) -> None:
    def roll_and_log(plain: PlainRoll) -> None:
        log(plain.to_command())

    recent = recent_rolls(scene) if isinstance(scene, Encounter) else []
    for rolls in (recent, [plain for plain in map(PlainRoll, _DICE) if plain not in recent]):
        for plain in rolls:
            menu.addAction(button_text(f"Roll {plain.formula}"), partial(roll_and_log, plain))
        menu.addSeparator()
    menu.addActions([actions[id_] for id_ in ("roll", "make_check", "log_note")])
