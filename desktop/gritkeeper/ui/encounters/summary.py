"""How a fight went: its rounds, and what each attacker did."""

from dataclasses import astuple

from PySide6.QtWidgets import QAbstractItemView, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.conditions import counted
from gritkeeper.domain.tally import Tally, tallies, tally_headings
from gritkeeper.ui.listing import Items, Listing
from gritkeeper.ui.theme import STRONG, font
from gritkeeper.ui.widgets import down, label

_ROW, _MOST_AT_ONCE = 30, 9


class Summary(QWidget):
    def __init__(self, encounter: Encounter) -> None:
        super().__init__()
        fight, found = encounter.fight, tallies(encounter.log.lines())
        foes = [who for who in fight.lineup if fight.profiles[who].side == "enemy"]
        standing = sum(not encounter.game(who).ruleset.is_down(fight.target(who)) for who in foes)
        left = f"{standing or 'no'} {'enemy' if standing == 1 else 'enemies'} left standing"
        self.headline = label(f"{counted(fight.turn.round, 'round')} · {left}", face=font(15, STRONG))
        headings = tally_headings([game.ruleset for game in encounter.games_in_play()])
        rows: Items[Tally] = Items(headings, lambda tally: [str(each) for each in astuple(tally)])
        rows.fill(found)
        self.table = Listing(rows, "What each attacker did", {1: 76, 2: 84, 3: 136, 4: 136, 5: 140}, _ROW)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setFixedHeight(_ROW * min(_MOST_AT_ONCE, len(found)) + 38)
        self.setLayout(down(self.headline, self.table))
        self.table.setVisible(bool(found))
