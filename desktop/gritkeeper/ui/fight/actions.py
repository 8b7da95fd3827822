"""The Fight screen's own menu actions. Shared ones are in the `actions.py` of `board` and of `encounters`."""

from gritkeeper.domain.commands.turn_order import ActNow, Delay
from gritkeeper.ui.actions.menu_action import FIGHT, PAST, MenuAction
from gritkeeper.ui.board.actions import has_combatants, has_selection
from gritkeeper.ui.fight.screen import FightScreen


def _is_not_over(screen: FightScreen) -> bool:
    return not screen.encounter.fight.turn.ended


def _is_playable(screen: FightScreen) -> bool:
    return has_combatants(screen) and _is_not_over(screen)


def _can_reward(screen: FightScreen) -> bool:
    fight = screen.encounter.fight
    return fight.turn.ended and any(profile.side.is_party for profile in fight.profiles.values())


def _next_turn_label(screen: FightScreen) -> str:
    if screen.encounter.fight.turn.ended:
        return "Next encounter"
    return "Next turn" if screen.encounter.fight.has_begun else "Begin…"


def _hide_label(screen: FightScreen) -> str:
    is_hidden = screen.has_selection and screen.encounter.fight.participants[screen.inspected].hidden
    return "Show to the players" if is_hidden else "Hide from the players"


def _store_label(screen: FightScreen) -> str:
    in_party = screen.has_selection and screen.encounter.fight.profiles[screen.inspected].side.is_party
    return "Save to the party" if in_party else "Save to the bestiary"


# fmt: off
FIGHT_ACTIONS: list[MenuAction[FightScreen]] = [
    MenuAction("next_turn", "Next turn", "N", FIGHT, lambda screen: screen.next_turn(), enabled=has_combatants,
               current_label=_next_turn_label),
    MenuAction("delay", "Delay the active turn", "D", FIGHT, lambda screen: screen.execute(Delay()),
               enabled=lambda screen: screen.encounter.fight.active),
    MenuAction("line_up", "Initiative…", "Shift+I", FIGHT, lambda screen: screen.dialogs.set_turn_order(),
               enabled=_is_playable),
    MenuAction("end", "End the fight…", "Shift+E", FIGHT, lambda screen: screen.end_fight(), enabled=_is_playable),
    MenuAction("rewards", "Change the rewards…", "", FIGHT, lambda screen: screen.change_rewards(),
               enabled=_can_reward, keywords="xp money loot hand out"),
    MenuAction("attack", "Use an attack…", "A", FIGHT, lambda screen: screen.tray.show_attacks_menu(),
               enabled=has_combatants),
    MenuAction("volley", "Attack with the group or the selection…", "V", FIGHT,
               lambda screen: screen.tray.begin_volley(), enabled=lambda screen: screen.tray.can_volley),
    MenuAction("pick", "Add from the bestiary", "B", FIGHT, lambda screen: screen.open_picker(), enabled=_is_not_over),

    # The selected combatants
    MenuAction("act_now", "Act now", "Shift+N", FIGHT, lambda screen: screen.execute(ActNow(who=screen.inspected)),
               enabled=lambda screen: screen.has_selection and screen.encounter.fight.active is not None),
    MenuAction("initiative", "Set initiative…", "I", FIGHT, lambda screen: screen.dialogs.set_initiative(),
               enabled=has_selection),
    MenuAction("move_up", "Move up", "Alt+Up", FIGHT, lambda screen: screen.table.move_selected(-1),
               enabled=has_selection, repeats=True),
    MenuAction("move_down", "Move down", "Alt+Down", FIGHT, lambda screen: screen.table.move_selected(1),
               enabled=has_selection, repeats=True),
    MenuAction("hide", "Hide from the players", "H", FIGHT, lambda screen: screen.toggle_hidden(),
               enabled=has_selection, current_label=_hide_label),
    MenuAction("place", "Alias, side and arrival…", "P", FIGHT, lambda screen: screen.dialogs.edit_placement(),
               enabled=has_selection),
    MenuAction("group", "Group", "G", FIGHT, lambda screen: screen.toggle_group(), enabled=has_selection,
               current_label=lambda screen: "Ungroup" if screen.would_ungroup else "Group"),
    MenuAction("fold", "Open or close the group", "Shift+G", FIGHT, lambda screen: screen.table.expand_group(),
               enabled=lambda screen: screen.inspector.who in screen.model.group_keys),
    MenuAction("store", "Save to the bestiary", "Ctrl+B", FIGHT, lambda screen: screen.store(with_state=False),
               enabled=has_selection, current_label=_store_label),
    MenuAction("keep", "Save with its damage, for later", "", FIGHT, lambda screen: screen.store(with_state=True),
               enabled=has_selection),

    # The log, and corrections to it
    MenuAction("log", "Show or hide the log", "L", FIGHT, lambda screen: screen.log.toggle()),
    MenuAction("read_log", "Look back through the log", "Shift+L", FIGHT, lambda screen: screen.log.view_latest_entry(),
               keywords="receipt history past correct"),
    MenuAction("correct_last", "Correct the last hit…", "Z", FIGHT,
               lambda screen: screen.history_browser.edit_last_hit(),
               enabled=lambda screen: screen.encounter.done, keywords="fix mistake wrong"),
    MenuAction("earlier", "Previous entry", "[", PAST, lambda screen: screen.history_browser.step(-1),
               enabled=lambda screen: screen.history_browser.adjacent_entry(-1)),
    MenuAction("later", "Next entry", "]", PAST, lambda screen: screen.history_browser.step(1),
               enabled=lambda screen: screen.history_browser.adjacent_entry(1)),
    MenuAction("correct", "Correct this entry…", "E", PAST, lambda screen: screen.history_browser.edit(),
               enabled=_is_not_over),
    MenuAction("delete_entry", "Delete this entry…", "Del", PAST, lambda screen: screen.history_browser.delete(),
               enabled=_is_not_over),
    MenuAction("insert_entry", "Insert after this entry…", "Ins; Shift+A", PAST,
               lambda screen: screen.history_browser.insert(), enabled=_is_not_over, keywords="forgotten"),
    MenuAction("now", "Back to now", "", PAST, lambda screen: screen.return_to_present()),
]
