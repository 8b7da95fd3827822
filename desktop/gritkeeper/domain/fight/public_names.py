"""The names by which the players know combatants. No number in a name may give away a combatant that they cannot see.

Of three goblins with one hidden, the two visible ones are 1 and 2 on both screens. The third has a number for the
GM's use, which may change until the players first see it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from itertools import count

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import base_name


def public_names(fight: Fight) -> dict[int, str]:
    """Return the name that the players know for each visible combatant, in turn order."""
    by_base_name = defaultdict[str, list[int]](list)
    for who in filter(fight.is_visible_to_players, sorted(fight.profiles)):
        by_base_name[fight.participants[who].alias or base_name(fight.profiles[who].name)].append(who)
    names = {}
    for base, namesakes in by_base_name.items():
        numbers = [_public_number(fight, who) for who in namesakes]
        if len(set(numbers)) < len(numbers):
            numbers = list(range(1, len(namesakes) + 1))
        for who, number in zip(namesakes, numbers, strict=True):
            if shows_own_name(fight, who) and _is_number_fixed(fight, who):
                names[who] = fight.profiles[who].name
            else:
                names[who] = f"{base} {number}" if len(namesakes) > 1 or _shows_number_alone(fight, who) else base
    return {who: names[who] for who in fight.lineup if who in names}


def shows_own_name(fight: Fight, who: int) -> bool:
    return fight.is_visible_to_players(who) and not fight.participants[who].alias


def record_typed_name(tx: FightTransaction, who: int) -> None:
    """Record that the GM chose the combatant's name, so that any number in it is never changed."""
    if not tx.rulesets.format_1_rulings:
        tx.update_participant(who, typed_number=bool(_own_number(tx.fight, who)))


def renumber_for_players(
    tx: FightTransaction, newly_seen: Collection[int] = (), fight_is_beginning: bool = False
) -> dict[int, str]:
    """Give the next numbers to the newly seen, and later ones to the unseen. Return the old names that this changes."""
    fight = tx.fight
    if tx.rulesets.format_1_rulings:
        return {}
    old_names = {who: profile.name for who, profile in fight.profiles.items()}
    namesakes, aliased = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for who in sorted(fight.profiles):
        namesakes[base_name(old_names[who])].append(who)
        if (alias := fight.participants[who].alias) and (fight.has_begun or fight_is_beginning):
            aliased[alias].append(who)
    for base in namesakes.keys() | aliased.keys():
        _renumber(tx, base, namesakes[base], aliased[base], newly_seen)
    return {who: name for who, name in old_names.items() if name != fight.profiles[who].name}


def _renumber(
    tx: FightTransaction, base: str, namesakes: list[int], aliased: list[int], newly_seen: Collection[int]
) -> None:
    """Renumber the combatants that have `base` as their name, and those that have it as their alias.

    A combatant is `named` while the players see its own name. It is `nameless` while it is hidden or has an alias.
    """
    fight, number_of = tx.fight, partial(_own_number, tx.fight)
    movable = sorted((who for who in namesakes if _can_be_renumbered(fight, who)), key=number_of)
    named = [who for who in movable if shows_own_name(fight, who)]
    nameless = sorted(
        (who for who in movable if who not in named), key=lambda who: not fight.is_visible_to_players(who)
    )
    newly_named = [who for who in named if who in newly_seen]
    if not fight.has_begun:  # the players have seen nobody yet, so the visible ones can close the gaps that hiding left
        visible_first = [*(who for who in named if who not in newly_named), *nameless]
        _assign_numbers(fight, base, visible_first, iter(sorted(map(number_of, visible_first))))

    ever_named = [who for who in namesakes if fight.participants[who].was_seen or shows_own_name(fight, who)]
    known_numbers = [number_of(who) or 1 for who in ever_named if who not in newly_named]
    highest_known = max([0, *known_numbers, *(fight.participants[who].alias_number for who in aliased)])
    fixed_numbers = {number_of(who) for who in namesakes if who not in movable}
    free_numbers = (number for number in count(highest_known + 1) if number not in fixed_numbers)
    _assign_numbers(fight, base, newly_named, free_numbers)
    for who in aliased:
        if fight.is_visible_to_players(who) and not fight.participants[who].alias_number:
            tx.update_participant(who, alias_number=next(free_numbers))
    highest_named = max([highest_known, *map(number_of, newly_named)])
    if any(number_of(who) <= highest_named for who in nameless):
        _assign_numbers(fight, base, nameless, free_numbers)


def _assign_numbers(fight: Fight, base: str, ids: list[int], numbers: Iterator[int]) -> None:
    for who in ids:
        if (number := next(numbers)) != _own_number(fight, who):
            fight.profiles[who] = fight.profiles[who].with_name(f"{base} {number}")


def _own_number(fight: Fight, who: int) -> int:
    """Return the number that ends the combatant's name, or 0 if there is none."""
    name = fight.profiles[who].name
    return int(name.removeprefix(base_name(name)) or 0)


def _is_number_fixed(fight: Fight, who: int) -> bool:
    """Return whether the number is a part of the name that the GM gave, as in "Agent 47". A party member's is."""
    origin, profile = fight.origins.get(who), fight.profiles[who]
    is_statblock_name = origin is not None and origin.name == profile.name
    return fight.participants[who].typed_number or is_statblock_name or profile.side.is_party


def _can_be_renumbered(fight: Fight, who: int) -> bool:
    return bool(_own_number(fight, who)) and not (fight.participants[who].was_seen or _is_number_fixed(fight, who))


def _public_number(fight: Fight, who: int) -> int:
    participant = fight.participants[who]
    return (participant.alias_number if participant.alias else _own_number(fight, who)) or 1


def _shows_number_alone(fight: Fight, who: int) -> bool:
    """Return whether the only visible combatant of its name is shown with its number.

    "Goblin 1" would give away that there are others. So would "Goblin 2" in a format 1 fight where 1 is unseen.
    """
    number, base = _public_number(fight, who), base_name(fight.profiles[who].name)
    if number == 1 or fight.participants[who].alias:
        return number > 1
    similar = (other for other, profile in fight.profiles.items() if profile.name.startswith(base))  # cheaper to test
    namesakes = (other for other in similar if base_name(fight.profiles[other].name) == base)
    return not any(_can_be_renumbered(fight, other) and _own_number(fight, other) < number for other in namesakes)
