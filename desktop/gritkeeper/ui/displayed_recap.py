"""Says which recap is on the player display. The screens set it, and the display follows it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gritkeeper.ui.actions.menu_action import EVERYWHERE, MenuAction

if TYPE_CHECKING:
    from gritkeeper.campaign.recaps import RecapSubject


class DisplayedRecap(QObject):
    requested = Signal()  # the display is to open, and to show `subject`
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.subject: RecapSubject | None = None
        self.page, self.page_count = 0, 0

    def show(self, subject: "RecapSubject") -> None:
        self.subject, self.page, self.page_count = subject, 0, 0
        self.requested.emit()
        self.changed.emit()

    def take_down(self) -> None:
        if self.subject:
            self.subject, self.page, self.page_count = None, 0, 0
            self.changed.emit()

    def set_page_count(self, count: int) -> None:
        self.page, self.page_count = min(self.page, max(0, count - 1)), count
        self.changed.emit()

    def turn_page(self) -> None:
        """The first page follows the last."""
        self._turn(1)

    def turn_back(self) -> None:
        self._turn(-1)

    def _turn(self, step: int) -> None:
        if self.page_count > 1:
            self.page = (self.page + step) % self.page_count
            self.changed.emit()


# fmt: off
DISPLAYED_RECAP_ACTIONS: list[MenuAction[DisplayedRecap]] = [
    MenuAction("recap_page", "Turn the recap's page", "F6", EVERYWHERE, lambda recap: recap.turn_page(),
               enabled=lambda recap: recap.page_count > 1, keywords="next player display"),
    MenuAction("recap_back", "Turn the recap's page back", "Ctrl+F6", EVERYWHERE, lambda recap: recap.turn_back(),
               enabled=lambda recap: recap.page_count > 1, keywords="previous player display"),
    MenuAction("recap_down", "Take the recap down", "Shift+F6", EVERYWHERE, lambda recap: recap.take_down(),
               enabled=lambda recap: recap.subject, keywords="hide close player display"),
]
