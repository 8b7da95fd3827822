"""What happens as turns and rounds pass: resets, ticks, durations and skipped turns. `turn_order.py` has the order."""

from collections.abc import Callable, Collection

from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.public_names import renumber_for_players
from gritkeeper.domain.fight.replay_turns import index_of_next, turn_to_reach
from gritkeeper.domain.fight.transaction import FightTransaction, TurnChange
from gritkeeper.domain.fight.turn_order import TurnSlot, schedule, slots_of
from gritkeeper.domain.ruleset.actions import Tick, TurnStart
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import copy_with


def end_turn(tx: FightTransaction) -> None:
    if (active := tx.fight.turn.active_slot) is not None:
        end_turn_of(tx, tx.fight.group_of(active))


def end_turn_of(tx: FightTransaction, slot_ids: Collection[int]) -> None:
    _expire(tx, lambda condition: condition.anchor in slot_ids and condition.turns_left == 0)


def end_round(tx: FightTransaction, round_: int) -> None:
    _expire(tx, lambda condition: condition.last_round is not None and condition.last_round <= round_)


def start_next_turn(tx: FightTransaction) -> None:
    """Start the scheduled turns one after another, until one of them is played and not skipped."""
    fight, from_slot = tx.fight, tx.fight.turn.active_slot
    if not fight.profiles:
        tx.update_turn(active_slot=None, round=fight.turn.round if from_slot is None else fight.turn.round + 1)
        return
    goal = turn_to_reach(tx)
    for round_, turns in schedule(slots_of(fight), fight.turn):
        if round_ > fight.turn.round:
            _start_next_round(tx)
        while turns:
            slots = turns.pop(index_of_next(tx, turns, goal))
            was_played = None
            if goal:
                was_played = goal.round == round_ and any(slot.id == goal.to_slot for slot in slots)
            if _start_turn(tx, slots, was_played):
                tx.turn_change = TurnChange(from_slot, round_, fight.turn.active_slot or 0)
                return
            end_turn(tx)


def replace_removed_active(tx: FightTransaction) -> None:
    """Give the rest of the turn to a member of the removed combatant's group that can act, or else start the next.

    A replay does whichever of the two was done at the table.
    """
    others = [who for who in acting_slots(tx) if who in tx.fight.profiles]
    successor = next((who for who in others if not cannot_act(tx, who)), None)
    if successor and turn_to_reach(tx):
        tx.log(successor, "could go on, but the turn had passed", event="skip", overruled=True)
        successor = None
    elif others and not successor and tx.recorded_turns and not tx.recorded_turns.turn_change:
        successor = others[0]
        tx.log(successor, "is down, but this turn went on", event="turn", overruled=True)
    if successor:
        tx.update_turn(active_slot=successor)
    else:
        end_turn(tx)
        start_next_turn(tx)


def cannot_act(tx: FightTransaction, who: int) -> bool:
    """Return whether the combatant has been removed, has not arrived, or is too hurt to take a turn."""
    fight = tx.fight
    return who not in fight.profiles or not fight.has_arrived(who) or status.loses_turn(tx.rulesets, fight, who)


def acting_slots(tx: FightTransaction) -> list[int]:
    """Return the active slot, and those of its group whose turn began with it."""
    fight, active = tx.fight, tx.fight.turn.active_slot
    return [] if active is None else [id_ for id_ in fight.group_of(active) if fight.has_acted(id_)]


def deal_ticks(tx: FightTransaction, who: int, start_of: str) -> None:
    """Deal the damage of the combatant's conditions, if its game does so at the start of a "turn" or "round"."""
    if tx.ruleset_of(who).ticks_at == start_of:
        for condition in tx.conditions(who):
            if condition.tick and not tx.is_down(who):
                outcome = tx.resolve(who, Tick(hit=(condition.tick,)))
                tx.log_outcome(who, str(condition.tick), outcome, "hit", by=condition.name)


def count_down_durations(tx: FightTransaction, slot_id: int) -> None:
    """Take one turn from every condition that counts this slot's turns, and end those that end as a turn starts."""
    for who, condition_list in tx.fight.conditions.items():
        if condition_list.conditions and any(condition.anchor == slot_id for condition in condition_list.conditions):
            counted_down = (
                copy_with(condition, turns_left=condition.turns_left - 1)
                if condition.anchor == slot_id and condition.turns_left
                else condition
                for condition in condition_list.conditions
            )
            tx.set_conditions(who, counted_down)
    _expire(tx, lambda condition: condition.anchor == slot_id and condition.at_start and condition.turns_left == 0)


def _start_next_round(tx: FightTransaction) -> None:
    fight, previous = tx.fight, tx.fight.turn.round
    if previous:
        end_round(tx, previous)
    tx.update_turn(round=previous + 1)
    arriving = [who for who in fight.lineup if previous and fight.participants[who].arrives == previous + 1]
    if arriving:
        renumber_for_players(tx, newly_seen=set(arriving))
    for who, *others in fight.split_by_group(arriving):
        step = ReceiptStep(rule="Reinforcement", text=f"round {previous + 1}", call_out="arrives")
        tx.log(who, f"reinforcement, with {len(others)} more" if others else "reinforcement", (step,))
    for who in filter(fight.has_arrived, fight.lineup):
        deal_ticks(tx, who, "round")


def _start_turn(tx: FightTransaction, slots: list[TurnSlot], was_played: bool | None) -> bool:
    """Start the turn of one slot or one group, and return whether it is played.

    In a replay, `was_played` says what happened at the table, and that holds. Otherwise it is None.
    """
    turn, ids = tx.fight.turn, [slot.id for slot in slots]
    tx.update_turn(
        goes_next=tuple(id_ for id_ in turn.goes_next if id_ not in ids),
        delayed=tuple(id_ for id_ in turn.delayed if id_ not in ids),
    )
    slot_of = {slot.owner: slot.id for slot in slots if slot.owner is not None}
    members = list(slot_of)
    able = (who for who in members if not (tx.is_down(who) or cannot_act(tx, who)))
    leader = next(able, members[0] if members else None)
    for slot in slots:
        if slot.id not in turn.delayed:
            tx.update_participant(slot.id, last_round=turn.round)
            count_down_durations(tx, slot.id)
            if slot.owner is not None:
                _start_turn_of(tx, slot.owner, is_leader=slot.owner == leader)
        elif leader is not None and slot.owner == leader:
            tx.log(leader, "takes the delayed turn", event="turn")
    playing = sorted((who for who in members if not _is_skipped(tx, who)), key=tx.is_down)
    tx.update_turn(active_slot=slot_of[(playing or members)[0]] if members else ids[0])
    _log_skip(tx, members, playing, was_played)
    return bool(playing) if was_played is None else was_played


def _start_turn_of(tx: FightTransaction, who: int, is_leader: bool) -> None:
    """Start one combatant's turn. The log names a group's leader, and another member only if it has news."""
    outcome = tx.resolve(who, TurnStart())
    if not _is_skipped(tx, who) and (is_leader or outcome.offer or any(step.brief for step in outcome.receipt)):
        tx.log_outcome(who, f"turn starts{tx.group_suffix(who)}" if is_leader else "turn starts", outcome, "turn")
    deal_ticks(tx, who, "turn")


def _log_skip(tx: FightTransaction, members: list[int], playing: list[int], was_played: bool | None) -> None:
    """Log that a turn is skipped, or that a replay has to play or skip it against the rules."""
    if was_played and not playing:
        state = _reason_to_skip(tx, members[0])
        tx.log(members[0], f"is {state}, but this turn was played", event="turn", overruled=True)
    elif was_played is False and playing:
        tx.log(playing[0], "could act, but the turn passes on", event="skip", overruled=True)
    elif members and not playing:
        tx.log(members[0], f"is {_reason_to_skip(tx, members[0])}: the turn passes", event="skip")


def _reason_to_skip(tx: FightTransaction, who: int) -> str:
    if not tx.fight.profiles[who].side.is_enemy:
        return "dead"
    return "down" if tx.is_down(who) else "unconscious"


def _is_skipped(tx: FightTransaction, who: int) -> bool:
    """Return whether the combatant is skipped. When nobody can act, nobody is, or the turn would pass for ever."""
    return cannot_act(tx, who) and not all(cannot_act(tx, other) for other in tx.fight.profiles)


def _expire(tx: FightTransaction, has_run_out: Callable[[Condition], bool]) -> None:
    for who in tx.fight.lineup:
        if ended := list(filter(has_run_out, tx.conditions(who))):
            tx.remove_conditions(who, ended)
            for condition in ended:
                tx.log(who, f"{condition.name} ends")
