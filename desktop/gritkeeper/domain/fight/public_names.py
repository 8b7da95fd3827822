"""The names that the players know combatants by, with numbers that do not tell of anyone unseen.

Of three goblins with one hidden, the two in sight are 1 and 2 on both screens. The third has a number for the GM's
use, which may change until the players first see it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import count

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import stem


def shows_own_name(fight: Fight, who: int) -> bool:
    return fight.is_in_sight(who) and not fight.participants[who].alias


def note_typed_name(tx: FightTransaction, who: int) -> None:
    """The GM chose its name, so any number in it stays as it is."""
    if not tx.rulesets.format_1_rulings:
        tx.update_participant(who, typed_number=bool(_own_number(tx.fight, who)))


def number_as_seen(tx: FightTransaction, newly_seen: Collection[int] = (), begins: bool = False) -> dict[int, str]:
    """Give the next numbers to those who have just come into sight, and later ones to those never yet seen.

    Return the old names of those whose names this changes.
    """
    fight = tx.fight
    if tx.rulesets.format_1_rulings:
        return {}
    old_names = {who: profile.name for who, profile in fight.profiles.items()}
    namesakes, aliased = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for who in sorted(fight.profiles):
        namesakes[stem(old_names[who])].append(who)
        if (alias := fight.participants[who].alias) and (fight.begun or begins):
            aliased[alias].append(who)
    for name in namesakes.keys() | aliased.keys():
        _number(tx, name, namesakes[name], aliased[name], newly_seen)
    return {who: name for who, name in old_names.items() if name != fight.profiles[who].name}


def _number(
    tx: FightTransaction, name: str, namesakes: list[int], aliased: list[int], newly_seen: Collection[int]
) -> None:
    fight = tx.fight
    movable = sorted((who for who in namesakes if _can_be_renumbered(fight, who)), key=lambda w: _own_number(fight, w))
    in_sight = [who for who in movable if shows_own_name(fight, who)]
    unseen = sorted((who for who in movable if who not in in_sight), key=lambda who: not fight.is_in_sight(who))
    arriving, staying = [w for w in in_sight if w in newly_seen], [w for w in in_sight if w not in newly_seen]
    if not fight.begun:  # the players have seen nobody yet, so those in sight can close the gaps that hiding left
        numbers = sorted(_own_number(fight, who) for who in (*staying, *unseen))
        _rename(fight, name, [*staying, *unseen], iter(numbers))

    seen = [who for who in namesakes if fight.participants[who].was_seen or shows_own_name(fight, who)]
    known = [_own_number(fight, who) or 1 for who in seen if who not in arriving]
    last = max([0, *known, *(fight.participants[who].alias_number for who in aliased)])
    fixed = {_own_number(fight, who) for who in namesakes if who not in movable}
    free = (number for number in count(last + 1) if number not in fixed)
    _rename(fight, name, arriving, free)
    for who in aliased:
        if fight.is_in_sight(who) and not fight.participants[who].alias_number:
            tx.update_participant(who, alias_number=next(free))
    highest = max([last, *(_own_number(fight, who) for who in arriving)])
    if any(_own_number(fight, who) <= highest for who in unseen):
        _rename(fight, name, unseen, free)


def _rename(fight: Fight, name: str, several: list[int], numbers: Iterator[int]) -> None:
    for who in several:
        if (number := next(numbers)) != _own_number(fight, who):
            fight.profiles[who] = fight.profiles[who].named(f"{name} {number}")


def _own_number(fight: Fight, who: int) -> int:
    """Return the number that ends its name, or 0 if none does."""
    name = fight.profiles[who].name
    return int(name.removeprefix(stem(name)) or 0)


def _is_number_typed(fight: Fight, who: int) -> bool:
    """Return whether the number is a part of the name that the GM gave it, as in "Agent 47"."""
    origin, profile = fight.origins.get(who), fight.profiles[who]
    is_statblock_name = origin is not None and origin.name == profile.name
    return fight.participants[who].typed_number or is_statblock_name or profile.side.is_party


def _can_be_renumbered(fight: Fight, who: int) -> bool:
    return bool(_own_number(fight, who)) and not (fight.participants[who].was_seen or _is_number_typed(fight, who))


def public_names(fight: Fight) -> dict[int, str]:
    """Return the name that the players know for each combatant in sight, in turn order."""
    sharing = defaultdict[str, list[int]](list)
    for who in filter(fight.is_in_sight, sorted(fight.profiles)):
        sharing[fight.participants[who].alias or stem(fight.profiles[who].name)].append(who)
    names = {}
    for name, several in sharing.items():
        numbers = [_public_number(fight, who) for who in several]
        if len(several) == 1:
            names[several[0]] = f"{name} {numbers[0]}" if _shows_number_alone(fight, several[0]) else name
            continue
        if len(set(numbers)) < len(numbers):
            numbers = list(range(1, len(several) + 1))
        names |= {who: f"{name} {number}" for who, number in zip(several, numbers, strict=True)}
    own = {
        who: fight.profiles[who].name for who in names if shows_own_name(fight, who) and _is_number_typed(fight, who)
    }
    return {who: own.get(who) or names[who] for who in fight.lineup if who in names}


def _public_number(fight: Fight, who: int) -> int:
    seat = fight.participants[who]
    return (seat.alias_number if seat.alias else _own_number(fight, who)) or 1


def _shows_number_alone(fight: Fight, who: int) -> bool:
    """A 1 would tell of others. So would a higher number, in a fight from format 1 where a lower one is unseen."""
    number, name = _public_number(fight, who), stem(fight.profiles[who].name)
    if number == 1 or fight.participants[who].alias:
        return number > 1
    others = (other for other, profile in fight.profiles.items() if profile.name.startswith(name))
    return not any(
        stem(fight.profiles[other].name) == name
        and _can_be_renumbered(fight, other)
        and _own_number(fight, other) < number
        for other in others
    )
