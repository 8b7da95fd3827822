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
    anywhere: bool = False  # else only on the Fight screen


def _anyone(desk: "Desk") -> bool:
    return bool(desk.campaign.encounter.fight.profiles)


def _selected(desk: "Desk") -> bool:
    return desk.screen.inspector.who is not None


def _under_way(desk: "Desk") -> bool:
    return desk.campaign.encounter.fight.turn.active is not None


def _may_cut_in(desk: "Desk") -> bool:
    fight = desk.campaign.encounter.fight
    return _selected(desk) and fight.begun and not fight.has_acted(desk.screen.subject)


def _editing(desk: "Desk") -> "Editing":
    return desk.screen.editing


def _print(desk: "Desk") -> None:
    from gritkeeper.ui.print_dialog import print_statblocks

    print_statblocks(desk.window, desk.screen.scene, desk.screen.table.selected())


def _help(page: str, desk: "Desk") -> None:
    from gritkeeper.ui.manual import show_help

    show_help(desk.window, page)


def _offered(desk: "Desk") -> bool:
    return bool(desk.screen.turn_bar.offers or desk.screen.turn_bar.waiting)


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
        Action("undo", "Undo", "Ctrl+Z", lambda d: d.in_view.attempt(d.history.undo),
               lambda d: d.history.undo_label, lambda d: f"Undo {d.history.undo_label or ''}", anywhere=True),
        Action("redo", "Redo", "Ctrl+Shift+Z; Ctrl+Y", lambda d: d.in_view.attempt(d.history.redo),
               lambda d: d.history.redo_label, lambda d: f"Redo {d.history.redo_label or ''}", anywhere=True),
        None,
        Action("select_next", "Select next", "J", lambda d: d.screen.table.step(1), _anyone),
        Action("select_previous", "Select previous", "K", lambda d: d.screen.table.step(-1), _anyone),
        Action("select_all", "Select all", "Ctrl+A", lambda d: d.screen.table.selectAll(), _anyone),
    ],
    "F&ight": [
        Action("next_turn", "Next turn", "N", lambda d: d.screen.next_turn(), _anyone,
               lambda d: "Next turn" if d.campaign.encounter.fight.begun else "Begin…"),
        Action("delay", "Delay the active turn", "D", lambda d: d.screen.do(Delay()), _under_way),
        Action("line_up", "Initiative…", "Shift+I", lambda d: _editing(d).line_up(), _anyone),
        None,
        Action("type", "Type damage", "/", lambda d: d.screen.tray.begin_typing(""), _anyone),
        Action("attack", "Use an attack…", "A", lambda d: d.screen.tray.offer_attacks(), _anyone),
        Action("volley", "All the selected attack…", "V", lambda d: d.screen.tray.begin_volley(),
               lambda d: d.screen.tray.hand.volleyers),
        Action("attacking", "Bare amounts are attacks", "R", lambda d: d.screen.tray.marks.toggle_attack(),
               lambda d: d.screen.tray.hand.rolls_attacks),
        Action("marks", "Mark the next hit…", "X", lambda d: d.screen.tray.offer_marks(), _anyone),
        Action("offer", "Take what the rules offer", "O", lambda d: d.screen.turn_bar.take_offer(), _offered),
        Action("from", "Choose the attacker…", "F", lambda d: d.screen.tray.marks.attacker_menu.click(), _anyone),
        None,
        Action("add", "Add combatant…", "Ins; Shift+A", lambda d: _editing(d).add()),
        Action("new_encounter", "New encounter…", "Ctrl+N", lambda d: _editing(d).new_encounter()),
        Action("rename_encounter", "Rename encounter…", "", lambda d: _editing(d).rename_encounter()),
    ],
    "&Combatant": [
        Action("condition", "Add condition…", "C", lambda d: _editing(d).add_condition(), _selected),
        Action("half", "Mark for half damage", "M", lambda d: d.screen.mark_half(), _selected),
        Action("own", "Its game's actions…", "T", lambda d: d.screen.own_actions.pop_up(), _selected),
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
        Action("show_fight", "Fight", "Ctrl+1", lambda d: d.show_fight(), anywhere=True),
        Action("show_rules", "Rules", "Ctrl+,", lambda d: d.show_rules(), anywhere=True),
        None,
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
_ANYWHERE = {action.id for menu in ("&File", "&Help") for action in MENUS[menu] if action}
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
        fighting = self._desk.in_view is self._desk.screen
        holds = {test: bool(test(self._desk)) for test in _TESTS}
        for action in TABLE:
            made = self.by_id[action.id]
            made.setEnabled(holds[action.enabled] and (fighting or action.anywhere or action.id in _ANYWHERE))
            if action.relabel:
                _describe(made, action.relabel(self._desk).strip())


def _describe(action: QAction, text: str) -> None:
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setText(literal(text))
    action.setToolTip(tooltip(text.rstrip("…") + f" ({key})" * bool(key)))
