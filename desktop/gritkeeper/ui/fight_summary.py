"""A widget that sums up a fight: how many rounds it took, who left it, and what each attacker did."""

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.views.summary import attacker_summary, describe_departures
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import STRONG, caption_font, font, metrics

_ROW_HEIGHT, _HEADER_HEIGHT, _MAX_VISIBLE_ROWS = 30, 38, 9
_MIN_NAME_WIDTH, _MAX_NAME_WIDTH, _CELL_PADDING = 100, 240, 26


class FightSummary(QWidget):
    def __init__(self, encounter: Encounter) -> None:
        super().__init__()
        fight = encounter.fight
        standing = sum(encounter.is_standing(who) for who in fight.lineup if fight.profiles[who].side.is_enemy)
        enemies = f"{standing or 'no'} {'enemy' if standing == 1 else 'enemies'} left standing"
        self.headline = label(f"{pluralize(fight.turn.round, 'round')} · {enemies}", face=font(15, STRONG))
        headers, *rows = attacker_summary(encounter.log.lines(), encounter.rulesets_in_play())
        model: ItemTableModel[tuple[str, ...]] = ItemTableModel(headers, list)
        model.fill(rows)
        widths = [QFontMetrics(caption_font()).horizontalAdvance(header) + _CELL_PADDING for header in headers]
        name_widths = (metrics().horizontalAdvance(name) + _CELL_PADDING for name, *_ in rows)
        widths[0] = min(_MAX_NAME_WIDTH, max([_MIN_NAME_WIDTH, *name_widths]))
        self.preferred_width = sum(widths) + 16  # any narrower, the table scrolls sideways
        self.table = TextTable(model, "What each attacker did", dict(enumerate(widths)), _ROW_HEIGHT)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setFixedHeight(_HEADER_HEIGHT + _ROW_HEIGHT * min(_MAX_VISIBLE_ROWS, len(rows)))
        self.departures = shrinkable(label())
        self.setLayout(vbox(self.headline, self.departures, self.table))
        set_text_or_hide(self.departures, " ".join(describe_departures(fight)))
        self.table.setVisible(bool(rows))
