"""The Encounters screen's picker, which shows the statblock of its current result."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.search.places import StatblockPlace
from gritkeeper.ui.board.picker import Picker
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.tasks.templates import load_statblock_templates_soon
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS, _FIRST_PAUSE_MS = 60, 250


class PreviewingPicker(Picker):
    def __init__(self, context: ScreenContext, get_encounter: Callable[[], Encounter]) -> None:
        preview = StatblockPreview(context.campaign, font_size=12)
        super().__init__(context.campaign, get_encounter, context.actions, under_results=preview)
        self.preview, self._open_place = preview, context.open_place
        for shared in (self.results, preview):  # they share the spare room, whatever they hold
            shared.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.open_button = button("Open", self._open, "link", "Go to this statblock, to edit it")
        self.open_button.setAccessibleName("Open this statblock")
        self.message_row.addWidget(self.open_button)
        QWidget.setTabOrder(self.add_button, self.open_button)
        # Drawing a statblock waits for a pause in the typing. The first time, it waits for its template too.
        self._timer = single_shot(self, _FIRST_PAUSE_MS, self._show_current)
        self.current_changed.connect(self._timer.start)
        load_statblock_templates_soon(self)

    def _show_current(self) -> None:
        self._timer.setInterval(_PAUSE_MS)
        row_height = self.results.verticalHeader().defaultSectionSize()
        self.results.setMaximumHeight(max(1, len(self.results.rows.items)) * row_height + 2)
        current = self.current() if self.isVisible() else None
        self.open_button.setEnabled(current is not None and current[0] is not None)
        if current:
            self.preview.show_statblock(current[1])
        else:
            self.preview.clear()

    def _open(self) -> None:
        if (current := self.current()) and current[0] is not None:
            self._open_place(StatblockPlace(current[0]))
