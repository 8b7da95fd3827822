"""The one table of what a GM can ask for. Menus, buttons and the list of keys all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gritkeeper.domain.commands.order import ActNow, Delay
from gritkeeper.domain.commands.roster import Remove
from gritkeeper.rulesets import RULESETS
from gritkeeper.ui.widgets import literal, tooltip

if TYPE_CHECKING:
    from gritkeeper.ui.desk import Desk
    from gritkeeper.ui.fight.editing import Editing


@dataclass(frozen=True)
class Action:
    id: str
    label: str
    keys: str  # several are separated by "; "
    handler: Callable[["Desk"], object]
    enabled: Callable[["Desk"], object] = lambda desk: True
    relabel: Callable[["Desk"], str] | None = None


def _anyone(desk: "Desk") -> bool:
    return bool(desk.campaign.fight.profiles)


def _selected(desk: "Desk") -> bool:
    return desk.screen.inspector.who is not None


def _under_way(desk: "Desk") -> bool:
    return desk.campaign.fight.turn.active is not None


def _may_cut_in(desk: "Desk") -> bool:
    fight = desk.campaign.fight
    return _selected(desk) and fight.begun and not fight.has_acted(desk.screen.subject)


def _editing(desk: "Desk") -> "Editing":
    return desk.screen.editing


def _print(desk: "Desk") -> None:
    from gritkeeper.ui.print_dialog import print_statblocks

    print_statblocks(desk.window, desk.campaign, desk.screen.table.selected())


def _help(page: str, desk: "Desk") -> None:
    from gritkeeper.ui.manual import show_help

    show_help(desk.window, page)


def _ruleset_actions() -> list[Action]:
    labels = {id_: kind.label for ruleset in RULESETS.values() for id_, kind in ruleset.actions.items() if kind.in_menu}

    def offered(id_: str, desk: "Desk") -> bool:
        return _selected(desk) and id_ in desk.campaign.game(desk.screen.subject).ruleset.actions

    def chosen(id_: str, desk: "Desk") -> None:
        _editing(desk).act(id_)

    return [Action(id_, f"{label}…", "", partial(chosen, id_), partial(offered, id_)) for id_, label in labels.items()]


# fmt: off
MENUS: dict[str, list[Action | None]] = {
    "&File": [
        Action("new_campaign", "New campaign…", "Ctrl+Shift+N", lambda d: d.files.ask_new()),
        Action("open", "Open…", "Ctrl+O", lambda d: d.files.ask_open()),
        Action("demo", "Open the demo", "", lambda d: d.files.open_demo(), lambda d: not d.campaign.is_demo),
        Action("save_copy", "Save a copy…", "Ctrl+Shift+S", lambda d: d.files.ask_copy(d.campaign)),
        None,
        Action("print", "Print statblocks…", "Ctrl+P", _print, _anyone),
        None,
        Action("quit", "Quit", "Ctrl+Q", lambda d: d.window.close()),
    ],
    "&Edit": [
        Action("undo", "Undo", "Ctrl+Z", lambda d: d.screen.attempt(d.campaign.undo),
               lambda d: d.campaign.undo_label, lambda d: f"Undo {d.campaign.undo_label or ''}"),
        Action("redo", "Redo", "Ctrl+Shift+Z; Ctrl+Y", lambda d: d.screen.attempt(d.campaign.redo),
               lambda d: d.campaign.redo_label, lambda d: f"Redo {d.campaign.redo_label or ''}"),
        None,
        Action("select_next", "Select next", "J", lambda d: d.screen.table.step(1), _anyone),
        Action("select_previous", "Select previous", "K", lambda d: d.screen.table.step(-1), _anyone),
        Action("select_all", "Select all", "Ctrl+A", lambda d: d.screen.table.selectAll(), _anyone),
    ],
    "F&ight": [
        Action("next_turn", "Next turn", "N", lambda d: d.screen.next_turn(), _anyone,
               lambda d: "Next turn" if d.campaign.fight.begun else "Begin…"),
        Action("delay", "Delay the active turn", "D", lambda d: d.screen.do(Delay()), _under_way),
        Action("line_up", "Initiative…", "Shift+I", lambda d: _editing(d).line_up(), _anyone),
        None,
        Action("type", "Type damage", "/", lambda d: d.screen.tray.begin_typing(""), _anyone),
        Action("attack", "Use an attack…", "A", lambda d: d.screen.tray.offer_attacks(), _anyone),
        Action("from", "Choose the attacker…", "F", lambda d: d.screen.tray.marks.attacker_menu.click(), _anyone),
        None,
        Action("add", "Add combatant…", "Ins; Shift+A", lambda d: _editing(d).add()),
        Action("new_encounter", "New encounter…", "Ctrl+N", lambda d: _editing(d).new_encounter()),
        Action("rename_encounter", "Rename encounter…", "", lambda d: _editing(d).rename_encounter()),
    ],
    "&Combatant": [
        Action("condition", "Add condition…", "C", lambda d: _editing(d).add_condition(), _selected),
        Action("half", "Mark for half damage", "M", lambda d: d.screen.mark_half(), _selected),
        *_ruleset_actions(),
        Action("by_hand", "Set by hand…", "S", lambda d: _editing(d).set_by_hand(), _selected),
        None,
        Action("act_now", "Act now", "Shift+N", lambda d: d.screen.do(ActNow(who=d.screen.subject)), _may_cut_in),
        Action("initiative", "Set initiative…", "I", lambda d: _editing(d).set_initiative(), _selected),
        Action("move_up", "Move up", "Alt+Up", lambda d: d.screen.table.nudge(-1), _selected),
        Action("move_down", "Move down", "Alt+Down", lambda d: d.screen.table.nudge(1), _selected),
        None,
        Action("edit", "Edit…", "E", lambda d: _editing(d).edit(), _selected),
        Action("rename", "Rename…", "F2", lambda d: _editing(d).rename(), _selected),
        Action("duplicate", "Duplicate", "Ctrl+D", lambda d: _editing(d).duplicate(), _selected),
        Action("remove", "Remove", "Del",
               lambda d: d.screen.do(Remove(targets=d.screen.table.selected())), _selected),
    ],
    "&View": [
        Action("log", "Fold or unfold the log", "L", lambda d: d.screen.log.toggle()),
        Action("conditions", "Show or hide condition chips", "Shift+C", lambda d: d.screen.tray.shelf_toggle.click()),
    ],
    "&Help": [
        Action("manual", "Manual", "F1", partial(_help, "manual")),
        Action("keys", "Keys", "?", partial(_help, "keys")),
        Action("about", "About Gritkeeper", "", partial(_help, "about")),
    ],
}
# fmt: on

TABLE = [action for menu in MENUS.values() for action in menu if action]
_TESTS = {action.enabled for action in TABLE}


class Actions(QObject):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk.window)
        self._desk = desk
        self.by_id = {action.id: self._made(action) for action in TABLE}
        self.menus: dict[str, QMenu] = {}
        for title, actions in MENUS.items():
            menu = self.menus[title] = desk.window.menuBar().addMenu(title)
            for action in actions:
                menu.addAction(self.by_id[action.id]) if action else menu.addSeparator()
        self.recent = QMenu("Open recent", self.menus["&File"])
        self.recent.aboutToShow.connect(lambda: desk.files.list_recent(self.recent))
        self.menus["&File"].insertMenu(self.by_id["demo"], self.recent)

    def _made(self, action: Action) -> QAction:
        made = QAction(action.label, self)
        made.setShortcuts(QKeySequence.listFromString(action.keys))
        made.setAutoRepeat(action.id.startswith(("select", "move", "undo", "redo")))
        _describe(made, action.label)
        made.triggered.connect(lambda: action.handler(self._desk))
        return made

    def refresh(self) -> None:
        holds = {test: bool(test(self._desk)) for test in _TESTS}
        for action in TABLE:
            made = self.by_id[action.id]
            made.setEnabled(holds[action.enabled])
            if action.relabel:
                _describe(made, action.relabel(self._desk).strip())


def _describe(action: QAction, text: str) -> None:
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setText(literal(text))
    action.setToolTip(tooltip(text.rstrip("…") + f" ({key})" * bool(key)))
