"""The part of the import's preview that shows what a row becomes, and what was guessed or not read."""

import json

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.values import StatblockRecord
from gritkeeper.ui.exchange.preview_rows import ListedRow
from gritkeeper.ui.exchange.source_pane import HEADER_HEIGHT
from gritkeeper.ui.tasks.templates import load_statblock_templates_soon
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import caption, label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, empty_state, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.theme import font

_MAX_LISTED = 100
_SCROLL_BAR_WIDTH = 10


def _bulleted(title: str, items: tuple[object, ...]) -> str:
    lines = [str(item) for item in items[:_MAX_LISTED]]
    if more := items[_MAX_LISTED:]:
        lines.append(f"and {len(more):,} more")
    return "\n• ".join((title, *lines)) if lines else ""


class ResultPane(QWidget):
    edit_wanted = Signal()
    left_out_toggled = Signal()

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self.statblock = StatblockPreview(campaign)
        self.statblock.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that the keys can scroll it
        load_statblock_templates_soon(self)  # while the worker process starts
        self._problems, self._guesses = (shrinkable(label("", tint, font(13))) for tint in ("harm", "guard"))
        self._notes = scroll_area(vbox(self._problems, self._guesses, None, gap=6))
        self._notes.setAccessibleName("What was guessed or not read")
        self.edit = button("Edit…", self.edit_wanted.emit, "small", "Change it in the statblock's form")
        self.leave_out = button("Leave out", self.left_out_toggled.emit, "small", "Del, in the list")
        self._nothing = empty_state("No statblock yet", "Mend the source, or click Edit…")
        header = container(hbox(caption("Result"), None, self.edit, self.leave_out, gap=6))
        header.setFixedHeight(HEADER_HEIGHT)
        self._space = QWidget()
        self._shown: StatblockRecord | None = None
        parts = header, self._notes, Stretch(self.statblock), Stretch(self._nothing), Stretch(self._space)
        self.setLayout(vbox(*parts, gap=6))
        self.show_row(None, campaign.rulesets)

    def show_row(self, listed: ListedRow | None, rulesets: RulesetRegistry, is_alone: bool = True) -> None:
        row = listed.row if listed else None
        record, is_left_out = row.record if row else None, bool(listed and listed.is_left_out)
        problems = row.error or _bulleted("Not read from the source:", row.unread) if row else ""
        set_text_or_hide(self._problems, "You have left it out." if is_left_out and record else problems)
        set_text_or_hide(self._guesses, _bulleted("Guessed:", row.guesses) if row and not is_left_out else "")
        self.edit.setVisible(row is not None)
        self.leave_out.setVisible(record is not None and (is_left_out or not is_alone))
        self.leave_out.setText("Put back" if is_left_out else "Leave out")
        self.statblock.setVisible(record is not None)
        self._nothing.setVisible(row is not None and record is None)
        self._space.setVisible(row is None)
        if record and record is not self._shown:
            self._shown = record
            self.statblock.show_statblock(Statblock.from_json(json.loads(record.data), rulesets), rulesets)
        self._fit_notes()

    def _fit_notes(self) -> None:
        """Give the notes the room that they need, but leave most of it to the statblock."""
        labels = [each for each in (self._problems, self._guesses) if each.text()]
        height = sum(each.heightForWidth(self.width() - _SCROLL_BAR_WIDTH) + 6 for each in labels)
        self._notes.setVisible(bool(labels))
        room = max(60, self.height() * 2 // 5)
        self._notes.setFixedHeight(min(height, room))
        self._notes.setFocusPolicy(Qt.FocusPolicy.TabFocus if height > room else Qt.FocusPolicy.NoFocus)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_notes()
