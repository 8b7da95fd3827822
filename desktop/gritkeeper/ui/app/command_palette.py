"""The command palette, which lists actions, buttons, combatants, conditions and unfinished fights before a search."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QDialog, QPushButton
from rapidfuzz import fuzz

from gritkeeper.ui.actions.menu_action import MenuAction
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.search.results import SearchPanel
from gritkeeper.ui.search.rows import PaletteEntry
from gritkeeper.ui.widgets.controls import ActionButton
from gritkeeper.ui.widgets.layouts import vbox

_MIN_FUZZY_LENGTH, _MIN_FUZZY_SCORE = 6, 82


def palette_entries(app: AppContext) -> list[PaletteEntry]:
    screen = app.current_screen
    entries = list(_action_entries(app))
    action_names = {entry.name.rstrip("…") for entry in entries}
    entries += [entry for entry in _button_entries(screen) if entry.name.rstrip("…") not in action_names]
    if isinstance(screen, Board):
        return [*entries, *_combatant_entries(screen), *_encounter_entries(app), *_condition_entries(screen)]
    return [*entries, *_encounter_entries(app)]


def _without_mnemonic(text: str) -> str:
    """Return a button's or a menu's text as it is shown. "F&ight && flee" becomes "Fight & flee"."""
    return "&".join(part.replace("&", "") for part in text.split("&&"))


def _action_entries(app: AppContext) -> Iterator[PaletteEntry]:
    def run_on_its_screen(action: MenuAction[Any]) -> None:
        app.show_screen(action.screens[0])
        app.actions.by_id[action.id].trigger()

    for action, title in app.actions.menu_titles.items():
        qt_action, menu = app.actions.by_id[action.id], _without_mnemonic(title)
        if qt_action.isEnabled() and action.id != "palette":
            name, keys = _without_mnemonic(qt_action.text()), app.actions.keys_text(action)
            yield PaletteEntry(name, menu, keys, qt_action.trigger, action.keywords)
        elif action.opens_screen and app.current_screen.name not in action.screens:
            yield PaletteEntry(action.label, menu, "", partial(run_on_its_screen, action), action.keywords)


def _button_entries(screen: Screen) -> Iterator[PaletteEntry]:
    for button in screen.findChildren(QPushButton):
        if button.isVisible() and button.isEnabled() and not isinstance(button, ActionButton):
            yield PaletteEntry(button.accessibleName() or _without_mnemonic(button.text()), "Button", "", button.click)


def _combatant_entries(board: Board) -> Iterator[PaletteEntry]:
    for who in board.scene.fight.lineup:
        yield PaletteEntry(board.scene.fight.profiles[who].name, "Select", "", partial(board.select_and_show, who))


def _encounter_entries(app: AppContext) -> Iterator[PaletteEntry]:
    for id_, (name, turn) in app.campaign.encounter_summaries().items():
        if not turn.ended and id_ != app.campaign.encounter.id:
            yield PaletteEntry(name, "Open", "", partial(app.show_encounter, id_))


def _condition_entries(board: Board) -> Iterator[PaletteEntry]:
    def entry(text: str, run: Callable[[Any], object], argument: object, keywords: str = "") -> PaletteEntry:
        return PaletteEntry(text, "Condition", "", partial(run, argument), keywords)

    who, conditions, fight = board.inspector.who, board.inspector.conditions, board.scene.fight
    if who is None:
        return
    name = fight.profiles[who].name
    for index, condition in enumerate(fight.conditions[who].conditions):
        yield entry(f"Change {condition.caption} on {name}…", conditions.change_requested.emit, index)
        yield entry(f"Remove {condition.caption} from {name}", conditions.removal_requested.emit, index, "clear end")
        if remedy := conditions.rows.conditions[index].remedy:
            yield entry(f"{remedy}: end {condition.name} on {name}", conditions.remedy_requested.emit, index)
    for condition_name in board.tray.builder.condition_kinds:
        yield entry(f"Apply {condition_name}…", board.tray.begin_typing, condition_name)


def _rank(query: str, entry: PaletteEntry) -> float | None:
    """Return how well the entry matches the query, where lower is better, or None if it does not match."""
    name = entry.name.casefold().rstrip("…")
    if name.startswith(("undo ", "redo ")):  # these must not be found by the name of what they would undo
        name = name.partition(" ")[0]
    if name == query:
        return 0
    if name.startswith(query):
        return 2.5 if entry.kind == "Button" else 1
    if _starts_words_of(query, name):
        return 2
    if _starts_words_of(query, f"{entry.kind.casefold()} {name} {entry.keywords}"):
        return 3
    score = fuzz.partial_ratio(query, name) if _MIN_FUZZY_LENGTH <= len(query) <= len(name) else 0
    return 200 - score if score >= _MIN_FUZZY_SCORE else None  # a score is at most 100, so typos come last


def _starts_words_of(query: str, text: str) -> bool:
    """Return whether each word of the query starts some word of the text, as "rem burn" does for "remove burning"."""
    return all(any(word.startswith(start) for word in text.split()) for start in query.split())


class CommandPalette(QDialog):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app.window, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("palette")
        self.setWindowTitle("Commands")
        self._entries = palette_entries(app)
        self.panel = SearchPanel(self, app.current_screen.context, self._matching_entries)
        self.panel.chosen.connect(self.accept)
        self.setLayout(vbox(self.panel, margins=(10, 10)))
        self.resize(700, min(560, app.window.height() - 100))
        self.move(app.window.mapToGlobal(QPoint((app.window.width() - self.width()) // 2, 70)))

    def _matching_entries(self, text: str) -> list[PaletteEntry]:
        query = " ".join(text.casefold().split())
        ranks = ((_rank(query, entry), index) for index, entry in enumerate(self._entries))
        ranked = sorted((rank, index) for rank, index in ranks if rank is not None)
        return [self._entries[index] for _, index in ranked]

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowDeactivate and self.isVisible():  # a click anywhere else closes it
            self.reject()
        return super().event(event)
