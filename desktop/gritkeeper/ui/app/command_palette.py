"""The command palette: every action and every button of the screen in view, by name."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QDialog, QPushButton
from rapidfuzz import fuzz

from gritkeeper.ui.app.menus import MENUS, Action
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.widgets.basic import ActionButton, label, vbox
from gritkeeper.ui.widgets.text_table import Items, Steering, TextTable
from gritkeeper.ui.widgets.theme import font

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController

_SHORTEST_TYPO, _NEAR_ENOUGH = 6, 82


class Entry(NamedTuple):
    name: str
    kind: str
    keys: str
    run: Callable[[], object]
    also: str = ""  # other words that it is looked for by


def _plain(text: str) -> str:
    """A button's or a menu's text, as it reads."""
    return "&".join(part.replace("&", "") for part in text.split("&&"))


def _actions(desk: "AppController") -> Iterator[Entry]:
    def travel(action: Action) -> None:
        desk.turn_to(action.where[0])
        desk.actions.by_id[action.id].trigger()

    for title, actions in MENUS.items():
        for action in filter(None, actions):
            made = desk.actions.by_id[action.id]
            if made.isEnabled() and action.id != "palette":
                yield Entry(_plain(made.text()), _plain(title), desk.actions.keys_of(action), made.trigger, action.also)
            elif action.travels and desk.in_view.name not in action.where:
                yield Entry(action.label, _plain(title), "", partial(travel, action))


def _buttons(desk: "AppController") -> Iterator[Entry]:
    for button in desk.in_view.findChildren(QPushButton):
        if button.isVisible() and button.isEnabled() and not isinstance(button, ActionButton):
            yield Entry(button.accessibleName() or _plain(button.text()), "Button", "", button.click)


def _places(desk: "AppController") -> Iterator[Entry]:
    def open_encounter(id_: int) -> None:
        desk.turn_to("fight")
        desk.screen.show_encounter(id_)

    if isinstance(board := desk.in_view, Board):
        for who in board.scene.fight.lineup:
            yield Entry(board.scene.fight.profiles[who].name, "Select", "", partial(board.point_out, who))
    for id_, (name, turn) in desk.campaign.outlines().items():
        if not turn.ended and id_ != desk.campaign.encounter.id:
            yield Entry(name, "Open", "", partial(open_encounter, id_))


def _conditions(desk: "AppController") -> Iterator[Entry]:
    if isinstance(board := desk.in_view, Board) and (who := board.inspector.who) is not None:
        listed, fight = board.inspector.conditions, board.scene.fight
        for place, condition in enumerate(fight.conditions[who].conditions):
            name = fight.profiles[who].name
            yield Entry(
                f"Change {condition.caption} on {name}…", "Condition", "", partial(listed.change_asked.emit, place)
            )
            yield Entry(
                f"Remove {condition.caption} from {name}",
                "Condition",
                "",
                partial(listed.removal_asked.emit, place),
                "clear end",
            )
            if remedy := listed.rows.conditions[place].remedy:
                text = f"{remedy}: end {condition.name} on {name}"
                yield Entry(text, "Condition", "", partial(listed.remedy_asked.emit, place))
        for name in board.tray.hand.catalogue:
            yield Entry(f"Apply {name}…", "Condition", "", partial(board.tray.begin_typing, name))


def entries(desk: "AppController") -> list[Entry]:
    actions = list(_actions(desk))
    named = {entry.name.rstrip("…") for entry in actions}
    return [
        *actions,
        *(entry for entry in _buttons(desk) if entry.name.rstrip("…") not in named),
        *_places(desk),
        *_conditions(desk),
    ]


def _rank(typed: str, entry: Entry) -> float | None:
    """The lower, the better it fits. Undo is not found by what it would undo."""
    name = entry.name.casefold().rstrip("…")
    name = name[:4] if name.startswith(("undo ", "redo ")) else name
    if name.startswith(typed):
        return 0 if name == typed else 2.5 if entry.kind == "Button" else 1
    for rank, words in enumerate((name, f"{entry.kind.casefold()} {name} {entry.also}"), 2):
        if all(any(word.startswith(start) for word in words.split()) for start in typed.split()):
            return rank
    nearness = fuzz.partial_ratio(typed, name) if _SHORTEST_TYPO <= len(typed) <= len(name) else 0
    return 200 - nearness if nearness >= _NEAR_ENOUGH else None


class Palette(QDialog):
    def __init__(self, desk: "AppController") -> None:
        super().__init__(desk.window, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("palette")
        self.setWindowTitle("Commands")
        self._entries = entries(desk)
        rows = Items[Entry](
            ("Command", "Kind", "Key"), lambda each: each[:3], lambda _, at: ("text", "muted", "guard")[at]
        )
        self.listing = TextTable(rows, "Commands", {1: 130, 2: 175})
        self.listing.horizontalHeader().hide()
        self.listing.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.field = Steering(self.listing, "Type a command, a combatant or an encounter")
        self.nothing = label("Nothing fits. Some commands need a selection, or another screen.", "muted", font(13))
        self.setLayout(vbox(self.field, self.nothing, self.listing, margins=(10, 10)))
        self.resize(660, 420)
        self.move(desk.window.mapToGlobal(QPoint((desk.window.width() - self.width()) // 2, 70)))
        self.field.textChanged.connect(self._find)
        self.field.returnPressed.connect(self._run)
        self.listing.clicked.connect(self._run)
        self._find()

    def _find(self) -> None:
        typed = " ".join(self.field.text().casefold().split())
        ranks = ((_rank(typed, entry), at) for at, entry in enumerate(self._entries))
        self.listing.rows.fill(found := [self._entries[at] for _, at in sorted(r for r in ranks if r[0] is not None)])
        self.listing.choose([0] * bool(found))
        self.nothing.setVisible(not found)

    def _run(self) -> None:
        for entry in self.listing.chosen():
            self.accept()
            entry.run()

    def event(self, event: QEvent) -> bool:
        # A click anywhere else puts it away.
        if event.type() == QEvent.Type.WindowDeactivate and self.isVisible():
            self.reject()
        return super().event(event)
