"""The Party screen's table. It has a column for players, levels and balances, once a character has any."""

from typing import Any

from PySide6.QtGui import QPainter

from gritkeeper.campaign.party import Party
from gritkeeper.domain.character_level import level_of
from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.board.table.model import CONDITIONS, CombatantModel
from gritkeeper.ui.board.table.row_painter import LEFT_PADDING
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.widgets.item_models import DISPLAY_ROLE, TEXT_ROLES, TOOLTIP_ROLE, Index
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.painting import ViewItemOption, draw_text

DETAILS = CONDITIONS + 1  # the column
_DETAILS_SHARE, _MAX_DETAILS_WIDTH = 0.55, 340  # the share is of the width that the gauges leave


class PartyModel(CombatantModel):
    _scene: Party

    def _rebuild(self) -> None:
        super()._rebuild()
        self.headers = [*self.headers, "Player and balances"]

    @property
    def has_details(self) -> bool:
        return not all(member.details.is_blank for member in self._scene.members.values())

    def detail_lines(self, row_number: int) -> list[str]:
        """Return whichever the row's character has of "Sam · Level 3" and "XP 300 · Money 12"."""
        if (member := self._scene.member(self.row_keys[row_number])) is None:
            return []
        level = level_of(member)
        first = join_nonempty(" · ", member.details.player, "" if level is None else f"Level {level}")
        return [line for line in (first, " · ".join(map(str, member.details.balances))) if line]

    def data(self, index: Index, role: int = DISPLAY_ROLE) -> Any:
        if index.column() != DETAILS:
            return super().data(index, role)
        lines = self.detail_lines(index.row())
        if role == TOOLTIP_ROLE:
            return tooltip("\n".join(lines))
        return "; ".join(lines) if role in TEXT_ROLES else None


class PartyTable(CombatantTable):
    rows: PartyModel

    def refresh_details(self) -> None:
        self._fit_columns()
        self.viewport().update()

    def _fit_columns(self) -> None:
        super()._fit_columns()
        self.setColumnHidden(DETAILS, not self.rows.has_details)
        if self.rows.has_details:  # as the last column, it takes what the conditions leave
            room = self.viewport().width() - self.header().sectionPosition(CONDITIONS)
            self.setColumnWidth(CONDITIONS, room - min(_MAX_DETAILS_WIDTH, round(room * _DETAILS_SHARE)))

    def drawRow(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        super().drawRow(painter, option, index)
        if self.isColumnHidden(DETAILS) or self.rows.row_keys[index.row()] in self.call_outs:  # the banner goes there
            return
        lines, left = self.rows.detail_lines(index.row()), self.columnViewportPosition(DETAILS) + LEFT_PADDING
        for number, line in enumerate(lines):
            middle = option.rect.center().y() + 8 * (2 * number + 1 - len(lines))
            draw_text(painter, left, middle, self.viewport().width() - 6, line, "muted" if number else "text", size=13)
