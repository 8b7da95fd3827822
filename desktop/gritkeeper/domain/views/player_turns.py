"""Whose turn it is, and whose comes next, as far as the players can tell."""

from dataclasses import replace
from typing import NamedTuple

from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import EXTRA_SLOT_STEP, Fight, combatant_of
from gritkeeper.domain.fight.turn_order import waiting_slots
from gritkeeper.domain.ruleset.campaign_rules import TurnOrderMode
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import copy_with


class VisibleTurn(NamedTuple):
    takers: list[int]  # the visible combatants whose turn it is
    number: int  # 1 for their main turn, and 2 for the second of the round
    interrupters: list[int]  # the visible ones, the latest last

    @property
    def acting(self) -> list[int]:
        return self.interrupters[-1:] or self.takers


def turn_takers(fight: Fight) -> list[int]:
    """Return everyone whose turn it is, hidden or not, in turn order. To interrupt a turn is not to take one."""
    if fight.turn.interrupting:
        fight = replace(fight, turn=copy_with(fight.turn, interrupting=()))
    return list(filter(fight.is_acting, fight.lineup))


def visible_turn(fight: Fight) -> VisibleTurn:
    takers = list(filter(fight.is_visible_to_players, turn_takers(fight)))
    number = 1 + (fight.turn.active_slot or 0) // EXTRA_SLOT_STEP if takers else 1
    return VisibleTurn(takers, number, list(filter(fight.is_visible_to_players, fight.turn.interrupting)))


def next_to_act(fight: Fight, rulesets: RulesetRegistry, turn: VisibleTurn, mode: TurnOrderMode) -> int | None:
    """Return the visible combatant that acts next, or None if the dice or the GM have yet to decide that."""
    if not fight.is_running:
        return None
    if turn.interrupters:
        return next(iter(turn.interrupters[-2:-1] or turn.takers), None)
    active = fight.turn.active_slot
    present_turn = fight.sharing_turn(active) if active is not None and active in fight.participants else []

    def will_act(slot_id: int) -> bool:
        who = combatant_of(slot_id)
        is_other_turn = fight.is_visible_to_players(who) and slot_id not in present_turn
        return is_other_turn and not status.loses_turn(rulesets, fight, who)

    due = waiting_slots(fight)
    if mode == "picked":
        due = list(filter(will_act, due))
        if len(fight.split_by_turn(due)) > 1 and due[0] not in fight.turn.goes_next:
            return None
    elif mode != "reroll":
        due += fight.order.slot_ids
    return next(map(combatant_of, filter(will_act, due)), None)
