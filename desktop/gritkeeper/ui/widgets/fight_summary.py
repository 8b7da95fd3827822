"""How a fight went: its rounds, and what each attacker did."""

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.views.summary import attacker_summary
from gritkeeper.ui.widgets.basic import label, vbox
from gritkeeper.ui.widgets.text_table import Items, TextTable
from gritkeeper.ui.widgets.theme import STRONG, caption_font, font, metrics

_ROW, _MAX_AT_ONCE, _WIDEST_NAME = 30, 9, 240


class Summary(QWidget):
    def __init__(self, encounter: Encounter) -> None:
        super().__init__()
        fight = encounter.fight
        foes = [who for who in fight.lineup if fight.profiles[who].side.is_enemy]
        standing = sum(map(encounter.is_standing, foes))
        left = f"{standing or 'no'} {'enemy' if standing == 1 else 'enemies'} left standing"
        self.headline = label(f"{pluralize(fight.turn.round, 'round')} · {left}", face=font(15, STRONG))
        headings, *found = attacker_summary(encounter.log.lines(), encounter.rulesets_in_play())
        rows: Items[tuple[str, ...]] = Items(headings, list)
        rows.fill(found)
        ruler = QFontMetrics(caption_font())
        widths = {at: ruler.horizontalAdvance(heading) + 26 for at, heading in enumerate(headings) if at}
        widths[0] = min(_WIDEST_NAME, max([100, *(metrics(14).horizontalAdvance(row[0]) + 26 for row in found)]))
        self.breadth = sum(widths.values()) + 16  # with less, it scrolls
        self.table = TextTable(rows, "What each attacker did", widths, _ROW)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setFixedHeight(_ROW * min(_MAX_AT_ONCE, len(found)) + 38)
        self.setLayout(vbox(self.headline, self.table))
        self.table.setVisible(bool(found))
