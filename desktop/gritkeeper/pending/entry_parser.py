"""Reads what is typed in the tray: an amount, an attack or a condition, and after the @, the targets. No widgets."""

import random
import re

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import matching
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.pending_action import PendingAction

ALL = "all"  # typed for an attack by each of the selected
_DICE_OR_NO_WORD = re.compile(r"[\W\d]|d(\d|%|$)|$", re.IGNORECASE)


class Ambiguous(Refusal):
    """Several combatants fit the typed name."""

    def __init__(self, typed: str, candidates: list[int]) -> None:
        super().__init__(f"“{typed}” fits {len(candidates)}. Pick one:")
        self.typed, self.candidates = typed, candidates


def split(hand: ActionBuilder, text: str) -> tuple[str, str | None]:
    """What is dealt, and what stands after the @."""
    armed = hand.marks.armed
    skip = len(armed.name) if armed and text.startswith(armed.name) else 0
    what, at, whom = text[skip:].partition("@")
    return (text[:skip] + what).strip(), whom if at else None


def cargo_of(hand: ActionBuilder, what: str) -> PendingAction:
    """An amount, or the first letters of an attack or a condition."""
    dice, armed, by = random.Random(hand.marks.seed), hand.marks.armed, hand.attacker
    if armed and by is not None and what == armed.name and armed in hand.attacks:
        return hand.attack(by, armed, dice)
    if what.lower() == ALL:
        return hand.volley(dice=dice)
    if _DICE_OR_NO_WORD.match(what):
        return hand.amount(what, dice)
    named: list[Attack | ConditionKind] = [*hand.attacks, *hand.catalogue.values()]
    names = {at: each.name for at, each in enumerate(named)}
    found, amount = matching(what, names), None
    if not found and (numbered := re.fullmatch(r"(.*\D)(\d{1,9})", what)) and int(numbered[2]) <= MAX_NUMBER:
        conditions = {at: name for at, name in names.items() if at >= len(hand.attacks)}
        found, amount = matching(numbered[1], conditions), int(numbered[2])
    name, _, tag = what.lower().rpartition(" ")
    if not found and tag in hand.types:
        tagged = {at: each.name for at, each in enumerate(named) if getattr(each, "needs", "") == "tag"}
        if len(found := matching(name, tagged)) == 1:
            return hand.condition(tagged[found[0]], tag=tag)
    if not found:
        raise Refusal(f"“{what}” is no amount, attack or condition. Put the amount first, as in 7 fire.")
    if len(found) > 1:
        raise Refusal(f"“{what}” fits {', '.join(names[at] for at in found)}. Type on.")
    picked = named[found[0]]
    if isinstance(picked, Attack) and by is not None:
        return hand.attack(by, picked, dice)
    return hand.condition(picked.name, amount)


def targets_of(fight: Fight, whom: str, picked: dict[str, int]) -> tuple[int, ...]:
    """The keys of rows. `picked` settles names that fit several."""
    names = {who: fight.profiles[who].name for who in fight.lineup}
    targets = []
    for typed in map(str.strip, [whom] if matching(whom, names) else whom.split(",")):
        found = matching(typed, names)
        if not found:
            raise Refusal(f"Nobody in this fight fits “{typed}”.")
        for group in fight.in_groups(found):
            if len(group) > 1 and group == [who for who in fight.group_of(group[0]) if who in names]:
                key = fight.group_key(group[0])
                found = list(dict.fromkeys(key if who in group else who for who in found))
        if len(found) > 1 and picked.get(typed) not in found:
            raise Ambiguous(typed, found)
        targets.append(found[0] if len(found) == 1 else picked[typed])
    return tuple(dict.fromkeys(targets))
