"""Where an initiative puts a turn slot in the order, and how a combatant gains or loses extra turns."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated

from pydantic import Field

from gritkeeper.domain.fight.state import EXTRA_SLOT_STEP, Fight, Participant, combatant_of, is_extra_slot
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.profile import MAX_TURNS, Initiative, Profile
from gritkeeper.domain.ruleset.campaign_rules import TurnOrderMode
from gritkeeper.domain.values import Refusal, copy_with

Initiatives = Initiative | Annotated[tuple[Initiative | None, ...], Field(min_length=1, max_length=MAX_TURNS)] | None
TURN_ORDERS: dict[TurnOrderMode, str] = {
    "initiative": "By initiative",
    "reroll": "By initiative, rerolled each round",
    "sides": "Side by side",
    "picked": "The GM picks who is next",
}
_KINDS: dict[object, int] = {"start": 0, None: 2, "end": 3}  # a number is 1


def _rank(initiative: Initiative | None) -> tuple[int, int]:
    return _KINDS.get(initiative, 1), -initiative if isinstance(initiative, int) else 0


def order_key(tx: FightTransaction, slot_id: int) -> tuple[int, ...]:
    """Return a key that sorts slots into turn order. Of two that tie, the higher bonus is first, and then the party."""
    initiative, profile = tx.fight.participants[slot_id].initiative, tx.fight.profiles.get(combatant_of(slot_id))
    if profile is None or not isinstance(initiative, int) or tx.rulesets.format_1_rulings:
        return (*_rank(initiative), 0, 0)
    return (*_rank(initiative), -profile.initiative_bonus, not profile.side.is_party)


def sort_by_initiative(tx: FightTransaction) -> None:
    fight = tx.fight
    turns = sorted(fight.split_by_turn(fight.order.slot_ids), key=lambda turn: order_key(tx, turn[0]))
    tx.set_order(chain.from_iterable(turns))


def place_by_initiative(tx: FightTransaction, slot_id: int) -> None:
    """Move the slot, with those that share its turn, to where its initiative belongs. Nobody else moves."""
    fight, mine = tx.fight, order_key(tx, slot_id)
    turn = fight.sharing_turn(slot_id)
    others = [other for other in fight.order.slot_ids if other not in turn]
    leaders = (
        index for index, other in enumerate(others) if fight.participants[other].leader not in fight.participants
    )
    position = next((index for index in leaders if order_key(tx, others[index]) > mine), len(others))
    if tx.rulesets.turn_order == "sides" and fight.participants[slot_id].initiative is None:
        position = end_of_side(fight, others, slot_id) or position
    tx.set_order([*others[:position], *turn, *others[position:]])


def end_of_side(fight: Fight, order: Sequence[int], slot_id: int) -> int | None:
    """Return the position in `order` after the last turn of the slot's side, or None if that side has none there."""
    position, is_friend = 0, is_friendly(fight, slot_id)
    found = None
    for turn in fight.split_by_turn(order):
        position += len(turn)
        if is_friendly(fight, turn[0]) == is_friend and not isinstance(fight.participants[turn[0]].initiative, str):
            found = position
    return found


def is_friendly(fight: Fight, slot_id: int) -> bool:
    who = fight.owner_of(slot_id)
    return who is not None and fight.profiles[who].side.is_friendly


def miss_round_if_passed(tx: FightTransaction, slot_id: int) -> None:
    """Make a slot that joins above the active one, or that shares its turn, wait for the next round."""
    fight, active, order = tx.fight, tx.fight.turn.active_slot, tx.fight.order.slot_ids
    if active is None or not fight.has_arrived(slot_id):
        return
    if order.index(slot_id) < order.index(active) or fight.turn_key(slot_id) == fight.turn_key(active):
        tx.update_participant(slot_id, last_round=fight.turn.round)


def set_turn_initiative(tx: FightTransaction, slot_id: int, initiative: Initiative | None) -> None:
    for other in tx.fight.sharing_turn(slot_id):
        tx.update_participant(other, initiative=initiative)


def initiatives_of(fight: Fight, who: int) -> list[Initiative | None]:
    return [fight.participants[slot_id].initiative for slot_id in fight.slots_of(who)]


def set_initiatives(tx: FightTransaction, who: int, given: Initiatives) -> list[int]:
    """Give the combatant a turn for each initiative, the highest being its main one. None only clears the numbers.

    Return the slots that are new or have a new initiative. The caller puts those in their places.
    """
    fight = tx.fight
    wanted: Sequence[Initiative | None] = given if isinstance(given, tuple) else (given,)
    wanted = [None] * len(fight.slots_of(who)) if given is None else sorted(wanted, key=_rank)
    if len(wanted) > 1 and fight.participants[who].group is not None:
        raise Refusal("A group has one turn a round. Take it out of its group first.", "initiative")
    drop_extra_turns(tx, who, keep=len(wanted))
    changed = []
    for number, initiative in enumerate(wanted):
        slot_id = who + number * EXTRA_SLOT_STEP
        if slot_id not in fight.participants:
            fight.participants[slot_id] = Participant(initiative=initiative)
            fight.order = copy_with(fight.order, slot_ids=(*fight.order.slot_ids, slot_id))
        elif fight.participants[slot_id].initiative == initiative:
            continue
        set_turn_initiative(tx, slot_id, initiative)
        changed.append(slot_id)
    return changed


def change_initiatives(tx: FightTransaction, who: int, given: Initiatives) -> None:
    """Set the combatant's initiatives, and move its turns. A new turn whose place has passed waits a round."""
    fight, old_slots = tx.fight, tx.fight.slots_of(who)
    moving = set_initiatives(tx, who, given)
    # An extra turn that still had its old place would mislead the search for the places of the others.
    tx.set_order(sorted(fight.order.slot_ids, key=lambda slot_id: is_extra_slot(slot_id) and slot_id in moving))
    previous = who
    for slot_id in fight.slots_of(who):
        if slot_id in moving or fight.order.slot_ids.index(slot_id) < fight.order.slot_ids.index(previous):
            place_by_initiative(tx, slot_id)
        if slot_id not in old_slots:
            miss_round_if_passed(tx, slot_id)
        previous = slot_id


def drop_extra_turns(tx: FightTransaction, who: int, keep: int = 1) -> None:
    fight = tx.fight
    if not (dropped := fight.slots_of(who)[keep:]):
        return
    if fight.turn.active_slot in dropped:
        raise Refusal(f"{tx.name_of(who)} is taking that extra turn now. End it first.", "initiative")
    for slot_id in dropped:
        del fight.participants[slot_id]
    forget_missing_slots(tx)


def forget_missing_slots(tx: FightTransaction) -> None:
    """Take the slots that have no `Participant` any more out of the order and the queues."""
    fight = tx.fight
    tx.set_order(slot_id for slot_id in fight.order.slot_ids if slot_id in fight.participants)
    tx.update_turn(
        goes_next=tuple(slot_id for slot_id in fight.turn.goes_next if slot_id in fight.participants),
        delayed=tuple(slot_id for slot_id in fight.turn.delayed if slot_id in fight.participants),
        interrupting=tuple(who for who in fight.turn.interrupting if who in fight.profiles),
    )


def follow_profile(tx: FightTransaction, who: int, old: Profile) -> None:
    """Apply whatever an edit has changed of the profile's number of turns, fixed initiative and leader."""
    fight, profile = tx.fight, tx.fight.profiles[who]
    if (profile.turns, profile.acts_at) != (old.turns, old.acts_at):
        first, *others = initiatives_of(fight, who)
        first = first if profile.acts_at == old.acts_at else profile.acts_at
        count = len(others) + 1 if profile.turns == old.turns or fight.participants[who].group else profile.turns
        change_initiatives(tx, who, (first, *others, *[None] * MAX_TURNS)[:count])
    if profile.companion_of != old.companion_of:
        tx.update_participant(who, leader=None)
    link_companions(tx)


def link_companions(tx: FightTransaction) -> None:
    """Give each companion that has no leader the one that its profile names, if that one is in the fight."""
    fight = tx.fight
    waiting = [who for who, each in fight.profiles.items() if each.companion_of]
    for who in waiting:
        if fight.participants[who].leader in fight.profiles or has_companions(fight, who):
            continue
        name = fight.profiles[who].companion_of.casefold()
        named = (other for other, each in fight.profiles.items() if each.name.casefold() == name)
        if leader := next((other for other in named if not fight.profiles[other].companion_of), None):
            attach_companion(tx, who, leader)


def has_companions(fight: Fight, who: int) -> bool:
    return any(fight.participants[other].leader == who for other in fight.profiles)


def attach_companion(tx: FightTransaction, who: int, leader: int) -> None:
    fight = tx.fight
    others = [other for other in fight.order.slot_ids if other != who]
    tx.update_participant(who, leader=leader, initiative=fight.participants[leader].initiative)
    if fight.has_acted(leader):
        tx.update_participant(who, last_round=fight.turn.round)
    tx.set_order([*others, who])
