"""The base class of the screens, and the context that a screen is given."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QLayout, QMenu, QPushButton, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import History
from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.names import join_names
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.actions.menu_action import SCREENS
from gritkeeper.ui.displayed_recap import DisplayedRecap
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import action_button
from gritkeeper.ui.widgets.labels import label, set_style_property
from gritkeeper.ui.widgets.layouts import LayoutItem, hbox
from gritkeeper.ui.widgets.theme import metrics
from gritkeeper.ui.widgets.timers import Timer

if TYPE_CHECKING:
    from gritkeeper.campaign.journal.nights import Night
    from gritkeeper.campaign.search.places import Place
    from gritkeeper.domain.recap.model import Recap

_NOTICE_MS, _MS_PER_CHARACTER, _MAX_NOTICE_LINES = 3500, 50, 3
_TIGHT_BELOW = 1240  # the same on every screen, so that the tabs never move


class ScreenContext(NamedTuple):
    """All that a screen may use of the application. It reaches another screen only by an action or a place."""

    campaign: Campaign
    actions: Mapping[str, QAction]  # by id
    menus: Mapping[str, QMenu]  # by id
    preferences: Preferences
    autosave: Autosave
    forecast_task: ProcessTask  # shared by the screens, so its `start` or `cancel` ends any other screen's job
    report_storage_error: Callable[[StorageError, str], None]  # the text is added to the error's message
    open_place: Callable[["Place"], None]
    displayed_recap: DisplayedRecap
    print_recap: Callable[[QWidget, "Recap"], None]  # opens the Print dialog over that window


class TabsBar(QFrame):
    """The bar at the top of a screen. In a narrow window, its buttons have less padding, so that they all fit."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self._is_tight = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (is_tight := self.window().width() < _TIGHT_BELOW) != self._is_tight:
            self._is_tight = is_tight
            for button in self.findChildren(QPushButton):
                if button.property("look") in ("", "tab", "here"):
                    set_style_property(button, "tight", is_tight)
                    QApplication.sendEvent(button, QEvent(QEvent.Type.StyleChange))  # or it keeps its old size


class Screen(QWidget):
    """One tab of the window. It has a history for Undo to act on, and can show the GM a notice."""

    changed = Signal()  # the menu actions need to be refreshed

    name: ClassVar[str]  # one of SCREENS

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent)
        self.context, self.campaign = context, context.campaign
        self.notice = label()
        self.notice.setObjectName("notice")
        self.notice.setParent(self)
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.notice.hide()
        self._notice_timer = Timer(self, singleShot=True)
        self._notice_timer.timeout.connect(self.notice.hide)

    @property
    def mode(self) -> str:
        """Return the name that is looked for in `MenuAction.screens`."""
        return self.name

    @property
    def scene(self) -> Scene:
        """Return the encounter or party that printing and the combatant actions work on."""
        return self.campaign.encounter

    @property
    def selected(self) -> list[int]:
        """Return the ids of the selected combatants, or the keys of the selected statblocks."""
        return []

    @property
    def has_selection(self) -> bool:
        """Return whether anything is selected. A screen with a long list answers without building `selected`."""
        return bool(self.selected)

    @property
    def listed_statblocks(self) -> list[int] | None:
        """Return the keys of the statblocks in the screen's list, or None if it has no such list."""
        return None

    @property
    def shown_night(self) -> "Night | None":
        """Return the game night that the screen shows, whose recap the Print dialog then offers."""
        return None

    @property
    def history(self) -> Encounter | History:
        return self.campaign.history

    @property
    def redo_history(self) -> Encounter | History:
        return self.history

    @property
    def undo_label(self) -> str | None:
        return self.history.undo_label

    @property
    def redo_label(self) -> str | None:
        return self.redo_history.redo_label

    def enter(self) -> None:
        """Get ready for the GM, who has just come to this screen."""

    def leave(self) -> None:
        """Save what is being typed. Undo, print, export and others call this too, with no `enter` afterwards."""

    def shut_down(self) -> None:
        """Stop any work in the background, since the campaign is about to close."""

    def undo(self) -> None:
        self.leave()
        self.attempt(lambda: self._step_history(is_undo=True))

    def redo(self) -> None:
        self.leave()
        self.attempt(lambda: self._step_history(is_undo=False))

    def _step_history(self, is_undo: bool) -> None:
        party_before, history = self.campaign.party.fight, self.history if is_undo else self.redo_history
        result = history.undo() if is_undo else history.redo()
        self.after_undo_redo()
        text = f"{'Undone' if is_undo else 'Redone'}: {result.label}"
        notes = [result.note] if result.note else []
        members = self.campaign.party.changed_since(party_before)
        label_names_them = history is self.campaign.history and len(members) == 1 and result.label.endswith(members[0])
        if members and not label_names_them:
            notes.insert(0, f"This changes {join_names(members)} in the party.")
        self.notify(f"{text}. {' '.join(notes)}" if notes else text)

    def after_undo_redo(self) -> None:
        """Show what the undo or redo has changed."""

    def attempt(self, change: Callable[[], object]) -> bool:
        """Make a change to the campaign. If it is refused or cannot be saved, tell the GM and return False."""
        try:
            change()
        except Refusal as refusal:
            self.notify(str(refusal))
        except StorageError as error:
            self.context.report_storage_error(error, "\n\nNothing was changed.")
        else:
            return True
        return False

    def notify(self, text: str) -> None:
        """Show a notice for a few seconds. A long one wraps, and stays for longer."""
        max_width = self.width() - 80
        text = metrics().elidedText(text, Qt.TextElideMode.ElideRight, _MAX_NOTICE_LINES * max_width)
        self.notice.setText(text)
        self.notice.setWordWrap(False)
        self.notice.adjustSize()
        if self.notice.width() > max_width:
            self.notice.setWordWrap(True)
            self.notice.resize(max_width, self.notice.heightForWidth(max_width))
        anchor = self.notice_anchor()
        self.notice.move(max(0, anchor.x() - self.notice.width() // 2), anchor.y() - self.notice.height() - 8)
        self.notice.show()
        self.notice.raise_()
        self._notice_timer.start(_NOTICE_MS + _MS_PER_CHARACTER * max(0, len(text) - 40))

    def notice_anchor(self) -> QPoint:
        """Return the point that a notice is centred above."""
        return QPoint(self.width() // 2, self.height() - 12)

    def make_top_bar(self, *items: LayoutItem) -> QFrame:
        """Return a bar with the tabs, then the items, and Undo and Redo at the right."""
        actions, bar = self.context.actions, TabsBar()
        undo, redo = action_button(actions["undo"], "↺ Undo"), action_button(actions["redo"], "↻")
        bar.setLayout(hbox(screen_tabs(actions, self.name), *items, None, undo, redo, gap=7, margins=(14, 8)))
        return bar


class EncounterScreen(Screen):
    """A screen that shows one encounter, which need not be the one that is being played."""

    encounter: Encounter

    @property
    def takes_combatants(self) -> bool:
        """Return whether pasted creatures are offered to its encounter, through `add_combatants`."""
        return False

    @property
    def chapter(self) -> int | None:
        """Return the chapter that a new encounter goes in."""
        listed = self.campaign.encounter_list.get(self.encounter.id)
        return listed.chapter.id if listed and listed.chapter else None

    def show_encounter(self, id_: int) -> None:
        raise NotImplementedError

    def add_combatants(self, new_combatants: NewCombatants) -> bool:
        """Return whether they were added. If they were not, the GM is told why."""
        raise NotImplementedError


def screen_tabs(actions: Mapping[str, QAction], current: str) -> QLayout:
    buttons = (action_button(actions[f"show_{name}"], look="here" if name == current else "tab") for name in SCREENS)
    row = hbox(*buttons, gap=2)
    row.setContentsMargins(0, 0, 8, 0)
    return row
