"""The one table of what a GM can ask for. Menus, buttons and the list of keys all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.commands.turn_order import ActNow, Delay
from gritkeeper.domain.fight.state import Fight
from gritkeeper.ui.widgets.tabs import SCREENS

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController
    from gritkeeper.ui.encounters.launcher import EncounterDialogs

FIGHT, ENCOUNTERS, BESTIARY, PARTY = ("fight",), ("encounters",), ("bestiary",), ("party",)
FORECAST = ("forecast",)
PAST = ("past",)  # the Fight screen, while it shows the table as it stood
BOARDS, HOSTS, ANYWHERE = FIGHT + PARTY, FIGHT + ENCOUNTERS, SCREENS + PAST


@dataclass(frozen=True)
class Action:
    id: str
    label: str
    keys: str  # several are separated by "; ". Two actions share one only if they share no screen.
    where: tuple[str, ...]
    handler: Callable[["AppController"], object]
    enabled: Callable[["AppController"], object] = lambda desk: True
    relabel: Callable[["AppController"], str] | None = None
    also: str = ""  # other words that the palette finds it by
    travels: bool = False  # the palette offers it on other screens, and turns to its own


def _fight(desk: "AppController") -> Fight:
    return desk.host.encounter.fight


def _has_file(desk: "AppController") -> bool:
    return desk.campaign.path is not None


def _anyone(desk: "AppController") -> bool:
    return bool(desk.board.scene.fight.profiles)


def _selected(desk: "AppController") -> bool:
    """The menus can be refreshed before the board has heard that its selected combatant has left."""
    return desk.board.inspector.who in desk.board.scene.fight.profiles


def _picked(desk: "AppController") -> bool:
    return desk.bestiary.cards.selectionModel().hasSelection() if desk.in_view.name == "bestiary" else _selected(desk)


def _not_over(desk: "AppController") -> bool:
    return desk.in_view.name == "party" or not _fight(desk).turn.ended


def _may_cut_in(desk: "AppController") -> bool:
    return _selected(desk) and _fight(desk).active is not None


def _offered(desk: "AppController") -> bool:
    return bool(desk.board.turn_bar.offers or desk.board.turn_bar.waiting)


def _in_a_group(desk: "AppController") -> bool:
    return desk.screen.inspector.who in desk.screen.model.group_keys


def _is(desk: "AppController", placed: str) -> bool:
    return _selected(desk) and getattr(desk.board.scene.fight.participants[desk.board.subject], placed)


def _next_label(desk: "AppController") -> str:
    return "Next encounter" if _fight(desk).turn.ended else "Next turn" if _fight(desk).begun else "Begin…"


def _run_label(desk: "AppController") -> str:
    return "See the table" if _fight(desk).turn.ended else "Resume it" if _fight(desk).begun else "Run it"


def _store_label(desk: "AppController") -> str:
    in_party = _selected(desk) and _fight(desk).profiles[desk.screen.subject].side.is_party
    return "Save to the party" if in_party else "Save to the bestiary"


def _managing(desk: "AppController") -> "EncounterDialogs":
    from gritkeeper.ui.encounters.launcher import EncounterDialogs

    return EncounterDialogs(desk.host)


def _add(desk: "AppController") -> None:
    from gritkeeper.ui.board.dialogs.combatant import CombatantDialog

    if desk.in_view.name == "encounters":
        screen = desk.encounters
        CombatantDialog(screen, screen.encounter, None, lambda who: None, screen.picker.choices()).open()
    elif desk.in_view is desk.screen and desk.screen.is_picking:
        desk.screen.editing.add(desk.screen.picker.choices())
    else:
        desk.board.editing.add()


def _print(desk: "AppController") -> None:
    from gritkeeper.ui.printing.print_dialog import PrintDialog
    from gritkeeper.ui.printing.subjects import subjects_of

    suited = {"rules": "Rules reference", "encounters": "Encounter sheet"}.get(desk.in_view.name, "")
    if desk.in_view.name == "bestiary" and desk.window.preferences.print_layout != "Cards":
        suited = "Statblocks"
    PrintDialog(desk.window, subjects_of(desk), desk.window.preferences, suited).open()


def _copy_image(desk: "AppController") -> None:
    from gritkeeper.ui.printing.subjects import copy_as_image

    copy_as_image(desk)


def _manual(desk: "AppController") -> None:
    from gritkeeper.ui.help.manual import show_help

    show_help(desk.window, desk.in_view.name)


def _about(desk: "AppController") -> None:
    from gritkeeper.ui.help.about import AboutDialog

    AboutDialog(desk.window, desk.files.folder).open()


def _keys(desk: "AppController") -> None:
    from gritkeeper.ui.actions.shortcuts_dialog import KeysDialog

    KeysDialog(desk.window, desk.actions, desk.in_view.name).open()


def _palette(desk: "AppController") -> None:
    from gritkeeper.ui.app.command_palette import Palette

    Palette(desk).show()


def _appearance(desk: "AppController") -> None:
    from gritkeeper.ui.settings.dialogs import AppearanceDialog

    AppearanceDialog(desk).open()


def _players(desk: "AppController") -> None:
    from gritkeeper.ui.settings.dialogs import PlayersDialog

    PlayersDialog(desk).open()


def _show(name: str, key: str) -> Action:
    return Action(f"show_{name}", name.capitalize(), key, ANYWHERE, lambda d: d.turn_to(name))


# fmt: off
MENUS: dict[str, list[Action | None]] = {
    "&File": [
        Action("campaigns", "Campaigns…", "Ctrl+L", ANYWHERE, lambda d: d.list_campaigns()),
        Action("new_campaign", "New campaign…", "Ctrl+Shift+N", ANYWHERE, lambda d: d.files.ask_new(d.first_things)),
        Action("open", "Open…", "Ctrl+O", ANYWHERE, lambda d: d.files.ask_open()),
        Action("demo", "Open the demo", "", ANYWHERE, lambda d: d.files.open_demo(), lambda d: not d.campaign.is_demo),
        Action("save_copy", "Save a copy…", "Ctrl+Shift+S", ANYWHERE, lambda d: d.files.ask_copy(d.campaign)),
        Action("carry_on", "Carry on in a copy…", "", ANYWHERE, lambda d: d.files.rescue.ask_carry_on(d.campaign),
               _has_file, also="save as"),
        Action("restore", "Restore a backup…", "", ANYWHERE, lambda d: d.files.rescue.ask(d.campaign.path),
               also="recover"),
        Action("check", "Check the campaign's file", "", ANYWHERE, lambda d: d.files.rescue.check(d.campaign),
               _has_file),
        Action("flaws", "Damaged records…", "", ANYWHERE, lambda d: d.list_flaws(), lambda d: d.campaign.flaws.found),
        None,
        Action("import", "Import files…", "Ctrl+I", ANYWHERE, lambda d: d.errands.ask_files()),
        Action("import_party", "Import characters…", "", ANYWHERE, lambda d: d.errands.ask_party(), also="party"),
        Action("import_folder", "Import a folder of notes…", "", ANYWHERE, lambda d: d.errands.ask_folder()),
        Action("paste", "Import copied rows…", "Ctrl+V", ANYWHERE, lambda d: d.errands.paste()),
        Action("starters", "Import our starters…", "", ANYWHERE, lambda d: d.errands.starters()),
        Action("export", "Export statblocks…", "Ctrl+E", ANYWHERE, lambda d: d.errands.export()),
        Action("print", "Print statblocks, cards, sheets, handouts…", "Ctrl+P", ANYWHERE, _print,
               also="pdf paper reference"),
        None,
        Action("quit", "Quit", "Ctrl+Q", ANYWHERE, lambda d: d.window.close()),
    ],
    "&Edit": [
        Action("undo", "Undo", "Ctrl+Z", ANYWHERE, lambda d: d.in_view.wind(back=True),
               lambda d: d.in_view.undo_label, lambda d: f"Undo {d.in_view.undo_label or ''}"),
        Action("redo", "Redo", "Ctrl+Shift+Z; Ctrl+Y", ANYWHERE, lambda d: d.in_view.wind(back=False),
               lambda d: d.in_view.redo_label, lambda d: f"Redo {d.in_view.redo_label or ''}"),
        None,
        Action("correct_last", "Correct the last hit…", "Z", FIGHT, lambda d: d.screen.back.edit_last_hit(),
               lambda d: d.screen.encounter.done, also="fix mistake wrong"),
        Action("read_log", "Look back through the log", "Shift+L", FIGHT, lambda d: d.screen.log.read(),
               also="receipt history past correct"),
        Action("earlier", "An entry earlier", "[", PAST, lambda d: d.screen.back.step(-1),
               lambda d: d.screen.back.beside(-1)),
        Action("later", "An entry later", "]", PAST, lambda d: d.screen.back.step(1),
               lambda d: d.screen.back.beside(1)),
        Action("correct", "Correct this entry…", "E", PAST, lambda d: d.screen.back.edit(), _not_over),
        Action("delete_entry", "Delete this entry…", "Del", PAST, lambda d: d.screen.back.delete(), _not_over),
        Action("insert_entry", "Insert after this entry…", "Ins; Shift+A", PAST, lambda d: d.screen.back.insert(),
               _not_over, also="forgotten"),
        Action("now", "Back to now", "", PAST, lambda d: d.screen.to_now()),
        None,
        Action("select_next", "Select next", "J", BOARDS, lambda d: d.board.table.step(1), _anyone),
        Action("select_previous", "Select previous", "K", BOARDS, lambda d: d.board.table.step(-1), _anyone),
        Action("select_all", "Select all", "Ctrl+A", BOARDS, lambda d: d.board.table.selectAll(), _anyone),
    ],
    "F&ight": [
        Action("next_turn", "Next turn", "N", FIGHT, lambda d: d.screen.next_turn(), _anyone, _next_label),
        Action("delay", "Delay the active turn", "D", FIGHT, lambda d: d.screen.do(Delay()),
               lambda d: _fight(d).active),
        Action("line_up", "Initiative…", "Shift+I", FIGHT, lambda d: d.screen.editing.line_up(),
               lambda d: _anyone(d) and _not_over(d)),
        Action("end", "End the fight…", "Shift+E", FIGHT, lambda d: _managing(d).end(),
               lambda d: _anyone(d) and _not_over(d)),
        None,
        Action("type", "Type damage", "/", BOARDS, lambda d: d.board.tray.begin_typing(""), _anyone),
        Action("attack", "Use an attack…", "A", FIGHT, lambda d: d.screen.tray.offer_attacks(), _anyone),
        Action("volley", "The selected, or the group, all attack…", "V", FIGHT, lambda d: d.screen.tray.begin_volley(),
               lambda d: d.screen.tray.can_volley),
        Action("attacking", "Bare amounts are attacks", "R", BOARDS, lambda d: d.board.tray.marks.toggle_attack(),
               lambda d: d.board.tray.hand.rolls_attacks),
        Action("direct", "Mark the next hit Direct", "Shift+D", BOARDS, lambda d: d.board.tray.marks.toggle_direct(),
               _anyone, also="plain damage no defence"),
        Action("marks", "Mark the next hit…", "X", BOARDS, lambda d: d.board.tray.offer_marks(), _anyone),
        Action("offer", "Take what the rules offer", "O", BOARDS, lambda d: d.board.turn_bar.take_offer(), _offered),
        Action("from", "Choose the attacker…", "F", BOARDS, lambda d: d.board.tray.marks.attacker_menu.click(),
               _anyone),
        None,
        Action("pick", "Add from the bestiary", "B", FIGHT, lambda d: d.screen.pick(), _not_over),
        Action("add", "Add combatant…", "Ins; Shift+A", BOARDS + ENCOUNTERS, _add, _not_over),
    ],
    "&Combatant": [
        Action("condition", "Add condition…", "C", BOARDS, lambda d: d.board.editing.add_condition(), _selected),
        Action("half", "Mark for half damage", "M", BOARDS, lambda d: d.board.mark_half(), _selected),
        Action("own", "More actions, by its game…", "T", BOARDS, lambda d: d.board.own_actions.pop_up(), _selected),
        Action("by_hand", "Set by hand…", "S", BOARDS, lambda d: d.board.editing.set_by_hand(), _selected),
        Action("make_whole", "Make whole", "", BOARDS,
               lambda d: d.board.do(FullRestore(targets=d.board.table.selected())), _selected),
        None,
        Action("act_now", "Act now", "Shift+N", FIGHT, lambda d: d.screen.do(ActNow(who=d.screen.subject)),
               _may_cut_in),
        Action("initiative", "Set initiative…", "I", FIGHT, lambda d: d.screen.editing.set_initiative(), _selected),
        Action("move_up", "Move up", "Alt+Up", FIGHT, lambda d: d.screen.table.nudge(-1), _selected),
        Action("move_down", "Move down", "Alt+Down", FIGHT, lambda d: d.screen.table.nudge(1), _selected),
        None,
        Action("hide", "Hide from the players", "H", FIGHT, lambda d: d.screen.hide_or_show(), _selected,
               lambda d: "Show to the players" if _is(d, "hidden") else "Hide from the players"),
        Action("place", "Alias, side and arrival…", "P", FIGHT, lambda d: d.screen.editing.place(), _selected),
        Action("group", "Group", "G", FIGHT, lambda d: d.screen.group(), _selected,
               lambda d: "Ungroup" if d.screen.would_ungroup else "Group"),
        Action("fold", "Open or close the group", "Shift+G", FIGHT, lambda d: d.screen.table.fold(), _in_a_group),
        Action("absent", "Mark absent", "H", PARTY, lambda d: d.party.mark_absent(), _selected,
               lambda d: "Mark present" if _is(d, "absent") else "Mark absent"),
        None,
        Action("edit", "Edit…", "E", BOARDS, lambda d: d.board.editing.edit(), _selected),
        Action("rename", "Rename…", "F2", BOARDS, lambda d: d.board.editing.rename(), _selected),
        Action("duplicate", "Duplicate", "Ctrl+D", BOARDS, lambda d: d.board.duplicate(), _selected),
        Action("copy_image", "Copy its statblock as an image", "Ctrl+Shift+C", BOARDS, _copy_image, _selected),
        Action("store", "Save to the bestiary", "Ctrl+B", FIGHT, lambda d: d.screen.store(as_it_is=False), _selected,
               _store_label),
        Action("keep", "Keep as it is, for later", "", FIGHT, lambda d: d.screen.store(as_it_is=True), _selected),
        Action("remove", "Remove", "Del", BOARDS,
               lambda d: d.board.do(RemoveCombatants(targets=d.board.table.selected())),
               _selected),
    ],
    "E&ncounter": [
        Action("new_encounter", "New encounter…", "Ctrl+N", HOSTS, lambda d: _managing(d).new(), travels=True),
        Action("run", "Run it", "Ctrl+R", ENCOUNTERS, lambda d: d.encounters.run(), relabel=_run_label),
        Action("rename_encounter", "Rename encounter…", "Shift+F2", HOSTS,
               lambda d: _managing(d).rename()),
        Action("notes", "Notes…", "", FIGHT, lambda d: _managing(d).notes()),
        Action("duplicate_encounter", "Duplicate encounter…", "Ctrl+Shift+D", HOSTS,
               lambda d: _managing(d).duplicate()),
        Action("reset_encounter", "Reset encounter", "", ENCOUNTERS, lambda d: d.encounters.reset(),
               lambda d: not _fight(d).prepared),
        Action("delete_encounter", "Delete encounter", "", ENCOUNTERS, lambda d: d.encounters.delete()),
        None,
        Action("player_log_markdown", "Export the players' log as Markdown…", "", HOSTS,
               lambda d: _managing(d).export_player_log(".md"), lambda d: _fight(d).begun),
        Action("player_log_csv", "Export the players' log as CSV…", "", HOSTS,
               lambda d: _managing(d).export_player_log(".csv"), lambda d: _fight(d).begun),
        Action("log_markdown", "Export the GM's log as Markdown…", "", HOSTS,
               lambda d: _managing(d).export_log(".md")),
        Action("log_csv", "Export the GM's log as CSV…", "", HOSTS,
               lambda d: _managing(d).export_log(".csv")),
        None,
        Action("make_it_last", "Make it last…", "", FORECAST, lambda d: d.forecast.turn_to(d.forecast.length),
               also="tune balance rounds", travels=True),
        Action("sweep", "Sweep its stats…", "", FORECAST, lambda d: d.forecast.turn_to(d.forecast.sweep),
               also="tune heat map", travels=True),
        Action("export_forecast", "Export the forecast as CSV…", "", FORECAST, lambda d: d.forecast.export(),
               lambda d: d.forecast.page.figures),
    ],
    "&Bestiary": [
        Action("search", "Search the bestiary", "Ctrl+F", BESTIARY, lambda d: d.bestiary.search(), travels=True),
        Action("new_statblock", "New statblock", "Ctrl+N", BESTIARY,
               lambda d: d.bestiary.new(d.campaign.rules.ruleset), travels=True),
        Action("new_elsewhere", "New in another game…", "", BESTIARY, lambda d: d.bestiary.new_in_another_game()),
        None,
        Action("send", "Add to the open fight", "Ctrl+B", BESTIARY, lambda d: d.bestiary.send_to_fight(), _picked),
        Action("rename_statblock", "Rename statblock", "F2", BESTIARY, lambda d: d.bestiary.rename(), _picked),
        Action("duplicate_statblock", "Duplicate statblock", "Ctrl+D", BESTIARY, lambda d: d.bestiary.duplicate(),
               _picked),
        Action("copy_statblocks", "Copy to a campaign or ruleset…", "", BESTIARY + PARTY, lambda d: d.errands.copy(),
               _picked),
        Action("copy_statblock_image", "Copy as an image", "Ctrl+Shift+C", BESTIARY, _copy_image, _picked),
        Action("delete_statblock", "Delete statblock", "Del", BESTIARY, lambda d: d.bestiary.delete(), _picked),
    ],
    "&View": [
        Action("palette", "Command palette…", "Ctrl+K", ANYWHERE, _palette),
        None,
        *(_show(name, f"Ctrl+{at}") for at, name in enumerate(SCREENS, 1)),
        None,
        Action("display", "Open or close the player display", "F5", ANYWHERE, lambda d: d.showing.toggle(),
               also="tv projector"),
        Action("monitor", "Move the player display to another monitor", "Shift+F5", ANYWHERE,
               lambda d: d.showing.move_on()),
        Action("players", "What the players see…", "", ANYWHERE, _players),
        None,
        Action("log", "Fold or unfold the log", "L", FIGHT, lambda d: d.screen.log.toggle()),
        Action("conditions", "Show or hide condition chips", "Shift+C", BOARDS,
               lambda d: d.board.tray.shelf_toggle.click()),
        Action("appearance", "Theme, text size and animation…", "Ctrl+,", ANYWHERE, _appearance,
               also="dark light preferences settings zoom font"),
    ],
    "&Help": [
        Action("manual", "Manual", "F1", ANYWHERE, _manual),
        Action("keys", "Keys…", "?; Ctrl+/", ANYWHERE, _keys, also="shortcuts rebind keyboard"),
        Action("about", "About Gritkeeper", "", ANYWHERE, _about, also="version licences licenses"),
    ],
}
# fmt: on

TABLE = [action for menu in MENUS.values() for action in menu if action]
