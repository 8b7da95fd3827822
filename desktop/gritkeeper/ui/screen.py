"""What the screens have in common: a history for undo to act on, and a way to say what happened."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import History
from gritkeeper.domain.names import listed
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.widgets.basic import Item, action_button, hbox, label
from gritkeeper.ui.widgets.tabs import tabs
from gritkeeper.ui.widgets.theme import metrics

if TYPE_CHECKING:
    from gritkeeper.ui.actions.registry import Actions

_NOTICE_MS, _MS_PER_CHARACTER, _MAX_NOTICE_LINES = 3500, 50, 3


class Screen(QWidget):
    changed = Signal()  # what the actions depend on

    name: ClassVar[str]
    action: Mapping[str, QAction]
    autosave: Autosave

    def __init__(self, parent: QWidget, campaign: Campaign, actions: "Actions") -> None:
        super().__init__(parent)
        self.campaign, self.action, self.menus = campaign, actions.by_id, actions.menus
        self.preferences, self._report = actions.preferences, actions.report
        self.autosave = actions.autosave
        self.notice = label()
        self.notice.setObjectName("notice")
        self.notice.setParent(self)
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.notice.hide()
        self._notice_timer = QTimer(self, singleShot=True)
        self._notice_timer.timeout.connect(self.notice.hide)

    @property
    def history(self) -> Encounter | History:
        return self.campaign.history

    @property
    def undo_label(self) -> str | None:
        return self.history.undo_label

    @property
    def redo_label(self) -> str | None:
        return self.history.redo_label

    @property
    def mode(self) -> str:
        """What decides which actions apply."""
        return self.name

    def enter(self) -> None:
        """It has come into view."""

    def leave(self) -> None:
        """Saves whatever is being typed."""

    def wind(self, back: bool) -> None:
        def step() -> None:
            party, history = self.campaign.party.fight, self.history
            result = history.undo() if back else history.redo()
            self.wound()
            text = f"{'Undone' if back else 'Redone'}: {result.label}"
            notes = [result.note] if result.note else []
            changed = self.campaign.party.changed_since(party)
            is_obvious = history is self.campaign.history and len(changed) == 1 and result.label.endswith(changed[0])
            if changed and not is_obvious:
                notes.insert(0, f"This changes {listed(changed)} in the party.")
            self.notify(f"{text}. {' '.join(notes)}" if notes else text)

        self.leave()
        self.attempt(step)

    def wound(self) -> None:
        """An undo or a redo has been done."""

    def attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except Refusal as refusal:
            self.notify(str(refusal))
        except StorageError as error:
            self._report(error, "\n\nNothing was changed.")
        else:
            return True
        return False

    def notify(self, text: str) -> None:
        """Show a passing notice. A long one wraps, and stays for longer."""
        room = self.width() - 80
        text = metrics().elidedText(text, Qt.TextElideMode.ElideRight, _MAX_NOTICE_LINES * room)
        self.notice.setText(text)
        self.notice.setWordWrap(False)
        self.notice.adjustSize()
        if self.notice.width() > room:
            self.notice.setWordWrap(True)
            self.notice.resize(room, self.notice.heightForWidth(room))
        foot = self.notice_foot()
        self.notice.move(max(0, foot.x() - self.notice.width() // 2), foot.y() - self.notice.height() - 8)
        self.notice.show()
        self.notice.raise_()
        self._notice_timer.start(_NOTICE_MS + _MS_PER_CHARACTER * max(0, len(text) - 40))

    def notice_foot(self) -> QPoint:
        return QPoint(self.width() // 2, self.height() - 12)

    def bar(self, *own: Item) -> QFrame:
        bar = QFrame()
        bar.setObjectName("top_bar")
        history = action_button(self.action["undo"], "↺ Undo"), action_button(self.action["redo"], "↻")
        bar.setLayout(hbox(tabs(self.action, self.name), *own, None, *history, gap=7, margins=(14, 8)))
        return bar
