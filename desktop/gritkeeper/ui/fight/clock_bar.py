"""The strip above the table that shows the clocks. It is hidden while there are none."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QDialogButtonBox, QFrame, QScrollArea, QWidget

from gritkeeper.campaign.clocks import current_clocks, move_clock, remove_clock
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.widgets.controls import action_button, button
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import Stretch, fix_height, hbox, vbox
from gritkeeper.ui.widgets.theme import COLOUR

if TYPE_CHECKING:
    from gritkeeper.ui.fight.clock_view import ClockView

_GAP, _MARGINS, _SCROLL_BAR_ROOM = 12, (14, 3), 14
_MAX_FULL_LINES, _MAX_LINES = 2, 3  # with more lines than these, the clocks are compact, and then they scroll


class ClockBar(QFrame):
    def __init__(self, screen: EncounterScreen) -> None:
        super().__init__(screen)
        self._screen = screen
        self._clocks: list[Clock] = []
        self.views: dict[int, ClockView] = {}  # by the clock's id
        self.hide()
        self.on_scene_changed(Update("opened"))

    @cached_property
    def _area(self) -> QScrollArea:
        """The area that holds the clocks. The strip's widgets are built when the first clock is shown."""
        area, title = QScrollArea(), caption("Clocks")
        area.setObjectName("bare")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page = QWidget()
        page.setObjectName("bare_page")
        area.setWidget(page)
        self._add_button = action_button(self._screen.context.actions["add_clock"], "+ Clock", "link")
        title.setFixedHeight(self._add_button.sizeHint().height())
        self._room_for_ends = title.sizeHint().width() + self._add_button.sizeHint().width() + 2 * (6 + _MARGINS[0])
        self.setLayout(hbox(vbox(title, None), Stretch(area), vbox(self._add_button, None), gap=6, margins=_MARGINS))
        return area

    def on_scene_changed(self, update: Update) -> None:
        clocks = current_clocks(self._screen.encounter)
        if clocks == self._clocks:
            return
        self._clocks, old_views = clocks, self.views
        self.views = {clock.id: old_views.get(clock.id) or self._new_view(clock) for clock in clocks}
        for view in (view for id_, view in old_views.items() if id_ not in self.views):
            if view.hasFocus():  # the focus goes to no other clock, which a second Del would remove
                self._screen.enter()
            view.hide()
            view.deleteLater()
        self._arrange()
        self.setVisible(bool(clocks))

    def _new_view(self, clock: Clock) -> "ClockView":
        from gritkeeper.ui.fight.clock_view import ClockView

        view = ClockView(self._area.widget(), clock)
        view.move_requested.connect(partial(self._move, clock.id))
        view.edit_requested.connect(partial(self._edit, clock.id))
        view.removal_requested.connect(partial(self._remove, clock.id))
        view.neighbour_requested.connect(partial(self._focus_neighbour, clock.id))
        view.show()
        return view

    def _arrange(self) -> None:
        if not self.views:
            return
        views, width = list(self.views.values()), self.width() - self._room_for_ends
        lines = self._wrap(width, is_compact=False)
        if lines > _MAX_FULL_LINES:
            lines = self._wrap(width - _SCROLL_BAR_ROOM, is_compact=True)
        self._area.widget().resize(width, lines * views[0].height())
        fix_height(self, min(lines, _MAX_LINES) * views[0].height() + 2 * _MARGINS[1])
        for first, second in zip(views, [*views[1:], self._add_button], strict=True):
            QWidget.setTabOrder(first, second)

    def _wrap(self, width: int, is_compact: bool) -> int:
        """Place the clocks like words, and return the number of lines."""
        x = line = 0
        for clock in self._clocks:
            view = self.views[clock.id]
            view.show_clock(clock, is_compact)
            if view.width() > width:
                view.show_clock(clock, is_compact=True)
            if x and x + view.width() > width:
                x, line = 0, line + 1
            view.move(x, line * view.height())
            x += view.width() + _GAP
        return line + 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, COLOUR["line"])

    def take_focus(self) -> None:
        self._focus(next(iter(self.views)))

    def _focus(self, id_: int) -> None:
        self.views[id_].setFocus()
        self._area.ensureWidgetVisible(self.views[id_], 0, 0)

    def _focus_neighbour(self, id_: int, offset: int) -> None:
        ids = list(self.views)
        self._focus(ids[(ids.index(id_) + offset) % len(ids)])

    def add(self) -> None:
        from gritkeeper.ui.fight.clock_dialog import ask_for_new_clock

        ask_for_new_clock(self._screen, self._screen.encounter)

    def _edit(self, id_: int) -> None:
        from gritkeeper.ui.fight.clock_dialog import ask_to_edit_clock

        dialog = ask_to_edit_clock(self._screen, self._screen.encounter, self.views[id_].clock)
        remove = button("Remove", dialog.reject)
        remove.clicked.connect(lambda: self._remove(id_))
        dialog.buttons.addButton(remove, QDialogButtonBox.ButtonRole.ResetRole)

    def _move(self, id_: int, steps: int) -> None:
        self._execute(partial(move_clock, self._screen.encounter, id_, steps))

    def _remove(self, id_: int) -> None:
        name = self.views[id_].clock.name
        if self._execute(partial(remove_clock, self._screen.encounter, id_)):
            self._screen.notify(f"Removed {name}. Undo brings it back.")

    def _execute(self, make_command: Callable[[], Command]) -> bool:
        return self._screen.attempt(lambda: self._screen.encounter.execute(make_command()))
