"""Shows the whole statblock of a combatant in the lineup, and leads to where it is edited."""

from collections.abc import Callable
from functools import partial

from gritkeeper.campaign.search.places import StatblockPlace
from gritkeeper.printing.statblock import combatant_sheet
from gritkeeper.ui.board.dialogs.add_or_edit import CombatantDialog
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.timers import call_soon

_WIDTH, _MIN_HEIGHT, _FRAME_HEIGHT = 500, 260, 84


def _edit(screen: EncounterScreen, who: int) -> None:
    CombatantDialog(screen, screen.encounter, who, lambda added: None).open()


class StatblockDialog(Dialog):
    def __init__(self, screen: EncounterScreen, who: int) -> None:
        encounter, statblocks = screen.encounter, screen.campaign.statblocks
        name, origin = encounter.fight.profiles[who].name, encounter.fight.origins.get(who)
        super().__init__(screen, name)
        self._screen = screen
        self.preview, close, buttons = StatblockPreview(screen.campaign), button("Close", self.reject), hbox()
        if origin and (statblock := statblocks.read([origin.key]).get(origin.key)):
            text = "Open in the party" if statblock.in_party else "Open in the bestiary"
            open_place = partial(screen.context.open_place, StatblockPlace(origin.key))
            buttons.addWidget(button(text, partial(self._close_and, open_place)))
        if not encounter.fight.turn.ended:
            tip = f"Changes only {name}, in this encounter"
            edit = partial(_edit, screen, who)
            buttons.addWidget(button("Edit this one…", partial(self._close_and, edit), tip=tip))
        self.setLayout(vbox(self.preview, hbox(buttons, None, close), gap=10, margins=(14, 14)))
        self.preview.resize(_WIDTH - 28, _MIN_HEIGHT)
        self.preview.show_sheet(combatant_sheet(encounter, who))
        self.preview.setFocus()  # so that the arrow keys scroll it
        height = self.preview.height_at(_WIDTH - 40) + _FRAME_HEIGHT
        self.resize(_WIDTH, max(_MIN_HEIGHT, min(height, screen.height() - 20)))

    def _close_and(self, then: Callable[[], object]) -> None:
        self.accept()
        call_soon(self._screen, then)
