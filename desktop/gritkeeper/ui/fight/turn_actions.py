"""The Fight screen's menu actions for turns and clocks. They are in their menus in the order of these lists."""

from functools import partial

from gritkeeper.domain.commands.interrupts import Ready
from gritkeeper.domain.commands.placement import SetPlacement, Withdraw
from gritkeeper.domain.fight.state import Participant, Withdrawal
from gritkeeper.domain.profile import Side
from gritkeeper.ui.actions.menu_action import FIGHT, MenuAction
from gritkeeper.ui.fight.screen import FightScreen
from gritkeeper.ui.fight.turn_control import interrupt


def _is_running(screen: FightScreen) -> bool:
    return screen.encounter.fight.is_running and screen.encounter.fight.active is not None


def _is_not_over(screen: FightScreen) -> bool:
    return not screen.encounter.fight.turn.ended


def _inspected(screen: FightScreen) -> Participant | None:
    """Return the selected combatant's part in the fight, unless the fight is over."""
    fight = screen.encounter.fight
    return fight.participants[screen.inspected] if screen.has_selection and not fight.turn.ended else None


def _has_creature(screen: FightScreen) -> bool:
    return bool(_inspected(screen)) and not screen.encounter.fight.profiles[screen.inspected].side.is_hazard


def _has_readied(screen: FightScreen) -> bool:
    return bool((participant := _inspected(screen)) and participant.readied is not None)


def _has_withdrawn(screen: FightScreen) -> bool:
    return bool((participant := _inspected(screen)) and participant.withdrawn)


def _selected_creatures(screen: FightScreen) -> list[int]:
    return [who for who in screen.table.selected() if not screen.encounter.fight.profiles[who].side.is_hazard]


def _withdraw(how: Withdrawal | None, screen: FightScreen) -> None:
    """The fallen among the selected stay where they are, unless only they are selected."""
    encounter = screen.encounter
    targets = [who for who in _selected_creatures(screen) if encounter.fight.participants[who].withdrawn != how]
    if how:
        targets = [who for who in targets if not encounter.is_down(who)] or targets
    if targets:
        screen.execute(Withdraw(targets=tuple(targets), how=how))
    elif how:
        screen.notify(f"They have {how} already. Combatant → Rejoin the fight brings them back.")


def _change_sides(screen: FightScreen) -> None:
    """An enemy becomes an ally, and a friend an enemy. A character who was turned goes back to the party."""
    fight, who = screen.encounter.fight, screen.inspected
    was_enemy = fight.profiles[who].side.is_enemy
    targets = tuple(each for each in _selected_creatures(screen) if fight.profiles[each].side.is_enemy == was_enemy)

    def was_in_party(each: int) -> bool:
        origin = fight.origins.get(each)
        return fight.participants[each].first_side is Side.PARTY or bool(origin and origin.in_party)

    friendly_side = Side.PARTY if all(map(was_in_party, targets)) else Side.ALLY
    screen.execute(SetPlacement(targets=targets, side=friendly_side if was_enemy else Side.ENEMY))


def _ready(screen: FightScreen) -> None:
    from gritkeeper.ui.fight.turn_dialogs import ask_to_ready

    ask_to_ready(screen)


def _set_leader(screen: FightScreen) -> None:
    from gritkeeper.ui.fight.turn_dialogs import ask_for_leader

    ask_for_leader(screen)


def _set_round(screen: FightScreen) -> None:
    from gritkeeper.ui.fight.turn_dialogs import ask_for_round

    ask_for_round(screen)


# fmt: off
TURN_ACTIONS: list[MenuAction[FightScreen]] = [  # for the Fight menu
    MenuAction("ready", "Ready an action…", "W", FIGHT, _ready, enabled=_is_running, keywords="hold wait overwatch"),
    MenuAction("set_round", "Set the round…", "", FIGHT, _set_round, enabled=_is_running),
    MenuAction("add_hazard", "Add a hazard…", "", FIGHT,
               lambda screen: screen.dialogs.add({"side": "hazard", "acts_at": "end"}), enabled=_is_not_over,
               keywords="lair trap environment"),
    MenuAction("add_clock", "Add a clock…", "Shift+K", FIGHT, lambda screen: screen.clock_bar.add(),
               keywords="countdown timer progress"),
    MenuAction("clocks", "Go to the clocks", "Ctrl+Shift+K", FIGHT, lambda screen: screen.clock_bar.take_focus(),
               enabled=lambda screen: screen.clock_bar.views, keywords="advance edit remove"),
]

COMBATANT_TURN_ACTIONS: list[MenuAction[FightScreen]] = [  # for the Combatant menu
    MenuAction("interrupt", "Interrupt now", "Shift+W", FIGHT, interrupt, enabled=_is_running,
               keywords="readied trigger reaction legendary"),
    MenuAction("unready", "Give up the readied action", "", FIGHT,
               lambda screen: screen.execute(Ready(who=screen.inspected, trigger=None)), enabled=_has_readied),
    MenuAction("flee", "Flee", "Shift+F", FIGHT, partial(_withdraw, "fled"), enabled=_has_creature,
               keywords="escape retreat run away"),
    MenuAction("surrender", "Surrender", "", FIGHT, partial(_withdraw, "surrendered"), enabled=_has_creature,
               keywords="yield captured"),
    MenuAction("rejoin", "Rejoin the fight", "", FIGHT, partial(_withdraw, None), enabled=_has_withdrawn),
    MenuAction("change_sides", "Change sides", "", FIGHT, _change_sides, enabled=_has_creature,
               keywords="betray defect charmed ally"),
    MenuAction("companion", "Companion of…", "", FIGHT, _set_leader, enabled=_inspected,
               keywords="pet drone familiar summon mount"),
]
