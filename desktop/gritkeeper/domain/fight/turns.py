"""What happens as turns and rounds pass: resets, durations, clocks and skipped turns. `turn_order.py` has the order."""

from collections.abc import Callable, Collection

from gritkeeper.domain.damage.receipt import Offer, ReceiptStep
from gritkeeper.domain.fight import status, triggers
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.fight.notifications import follow_up, has_rules_for, notify
from gritkeeper.domain.fight.public_names import renumber_for_players
from gritkeeper.domain.fight.replay_turns import index_of_next, turn_to_reach
from gritkeeper.domain.fight.state import combatant_of
from gritkeeper.domain.fight.ticks import deal_ticks
from gritkeeper.domain.fight.transaction import FightTransaction, TurnChange
from gritkeeper.domain.fight.turn_order import TurnSlot, schedule, slots_of
from gritkeeper.domain.ruleset.actions import RoundStart, TurnEnd, TurnStart
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import copy_with

_MAX_SKIPPED_ROUNDS = 3  # a game's rules may put everyone down for just its own turn


def end_turn(tx: FightTransaction) -> None:
    if (active := tx.fight.turn.active_slot) is not None:
        slot_ids = tx.fight.sharing_turn(active)
        for who in slot_ids:
            if who in tx.fight.profiles and has_rules_for(tx, who, TurnEnd) and tx.fight.has_acted(who):
                notify(tx, who, TurnEnd(), "turn ends")
        end_turn_of(tx, slot_ids)
        for who in slot_ids:
            if tx.fight.has_acted(who) and not cannot_act(tx, who):  # an extra slot is no combatant, so it has none
                triggers.remind_at_turn_end(tx, who)


def end_turn_of(tx: FightTransaction, slot_ids: Collection[int]) -> None:
    _expire(tx, lambda condition: condition.anchor in slot_ids and condition.turns_left == 0)


def end_round(tx: FightTransaction, round_: int) -> None:
    _expire(tx, lambda condition: condition.last_round is not None and condition.last_round <= round_)


def start_next_turn(
    tx: FightTransaction, chosen: int | None = None, on_new_round: Callable[[], None] | None = None
) -> None:
    """Start the scheduled turns one after another, until one of them is played and not skipped.

    The `chosen` slot goes first, in this round if it is still to come, or else in the next.
    `on_new_round` may change the order between two rounds.
    """
    fight, from_slot = tx.fight, tx.fight.turn.active_slot
    tx.update_turn(interrupting=())
    if not fight.profiles:
        tx.update_turn(active_slot=None, round=fight.turn.round if from_slot is None else fight.turn.round + 1)
        return
    goal = turn_to_reach(tx)
    just_acted = (
        [combatant_of(id_) for id_ in fight.sharing_turn(from_slot)]
        if from_slot in fight.participants and from_slot
        else []
    )
    skips_left = _MAX_SKIPPED_ROUNDS * len(fight.order.slot_ids)
    while True:
        round_, turns = next(schedule(slots_of(fight), fight.turn))
        while turns:
            with_chosen = (index for index, slots in enumerate(turns) if any(slot.id == chosen for slot in slots))
            index = next(with_chosen, None) if chosen else None
            if index is None:
                index = index_of_next(tx, turns, goal)
            else:
                chosen = None
            slots, was_played = turns.pop(index), None
            if goal:
                was_played = goal.round == round_ and any(slot.id == goal.to_slot for slot in slots)
            elif skips_left <= 0 and any(slot.owner for slot in slots):
                was_played = True
            if _start_turn(tx, slots, was_played):
                tx.turn_change = TurnChange(from_slot, round_, fight.turn.active_slot or 0)
                if from_slot is not None:
                    triggers.remind_between_turns(tx, {*just_acted, *(slot.owner or 0 for slot in slots)})
                return
            end_turn(tx)
            skips_left -= any(slot.owner for slot in slots)
        _start_next_round(tx, on_new_round)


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
    """Return the active slot, and the others whose turn began with it."""
    fight, active = tx.fight, tx.fight.turn.active_slot
    return [] if active is None else [id_ for id_ in fight.sharing_turn(active) if fight.has_acted(id_)]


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


def advance_clock(tx: FightTransaction, clock: Clock, steps: int) -> None:
    after = copy_with(clock, filled=max(0, min(clock.size, clock.filled + steps)))
    tx.fight.clocks = tx.fight.clocks.with_clock(after)
    fills = after.is_full and not clock.is_full
    text = f"{clock.name} is full" if fills else f"{clock.name}: {after.filled} of {clock.size}"
    offer = Offer(text=f"{text}.", label="Done", ability=clock.name) if fills else None
    tx.log(None, text, event="clock", is_public=not clock.secret, offer=offer)


def _start_next_round(tx: FightTransaction, on_new_round: Callable[[], None] | None) -> None:
    fight, previous = tx.fight, tx.fight.turn.round
    if previous:
        end_round(tx, previous)
        triggers.remind_everyone(tx, "round_end")
        for clock in fight.clocks.clocks:
            if clock.each_round and not clock.is_full:
                advance_clock(tx, clock, 1)
    tx.update_turn(round=previous + 1)
    if on_new_round:
        on_new_round()
    arriving = [who for who in fight.lineup if previous and fight.participants[who].arrives == previous + 1]
    if arriving:
        renumber_for_players(tx, newly_seen=set(arriving))
    for who, *others in fight.split_by_group(arriving):
        step = ReceiptStep(rule="Reinforcement", text=f"round {previous + 1}", call_out="arrives")
        tx.log(who, f"reinforcement, with {len(others)} more" if others else "reinforcement", (step,))
    for who in filter(fight.has_arrived, fight.lineup):
        if fight.pools[who].uses_spent or fight.pools[who].counters or has_rules_for(tx, who, RoundStart):
            notify(tx, who, RoundStart(), "round starts")
        deal_ticks(tx, who, "round")
    triggers.remind_everyone(tx, "round_start")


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
            if not slot.is_extra:
                count_down_durations(tx, slot.id)
            if slot.owner is not None and not slot.is_extra:
                _start_turn_of(tx, slot.owner, is_leader=slot.owner == leader)
            elif slot.owner is not None and not _is_skipped(tx, slot.owner):
                tx.log(slot.owner, "extra turn starts", event="turn")
        elif leader is not None and slot.owner == leader:
            tx.log(leader, "takes the delayed turn", event="turn")
    playing = sorted((who for who in members if not _is_skipped(tx, who)), key=tx.is_down)
    tx.update_turn(active_slot=slot_of[(playing or members)[0]] if members else ids[0])
    _log_skip(tx, members, playing, was_played)
    return bool(playing) if was_played is None else was_played


def _start_turn_of(tx: FightTransaction, who: int, is_leader: bool) -> None:
    """Start one combatant's turn. The log names a group's leader, and another member only if it has news."""
    if tx.fight.participants[who].readied is not None:
        tx.update_participant(who, readied=None)
        tx.log(who, "did not use its readied action")
    before, has_rules = tx.fight.target(who), has_rules_for(tx, who, TurnStart)
    outcome = tx.resolve(who, TurnStart())
    if not _is_skipped(tx, who) and (is_leader or outcome.offer or any(step.brief for step in outcome.receipt)):
        tx.log_outcome(who, f"turn starts{tx.group_suffix(who)}" if is_leader else "turn starts", outcome, "turn")
    elif has_rules and outcome.receipt:
        tx.log_outcome(who, "turn starts", outcome)
    if has_rules:
        follow_up(tx, before, outcome)
    deal_ticks(tx, who, "turn")
    if not cannot_act(tx, who):
        triggers.remind_at_turn_start(tx, who)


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
    if tx.fight.participants[who].withdrawn:
        return "out of the fight"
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
