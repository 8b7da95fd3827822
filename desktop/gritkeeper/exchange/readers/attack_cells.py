"""The cells of a row that make up one attack, or several."""

import re
from typing import Any

from gritkeeper.domain.damage.notation import NotationError, parse
from gritkeeper.domain.profile import MAX_LISTED
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import Creature, NeutralAttack
from gritkeeper.exchange.parsing.loose_record import bonus
from gritkeeper.exchange.parsing.prose import assault_in, damage_in
from gritkeeper.exchange.parsing.read_result import quoted

Cells = dict[str, Any]  # by meaning, with the ruleset's own fields under "own"

_LONGEST = 300
_PROSE = re.compile(
    r"[^\W\d] \d|\b(a|an|against|at|by|each|every|for|from|hit|if|in|of|on|per|save|the|then|to|vs|when|with)\b",
    re.IGNORECASE,
)
_NAME_THEN_DAMAGE = re.compile(r"(\D{1,100}?)(?:[\s:(,-]+(?=\+?\d*d\d)|:\s*(?=\d)|\s+(?=\d+ [^\W\d]))([^()]*)\)?")
_NAME_THEN_TO_HIT = re.compile(r"([^\d+-]+) ([-+]\d{1,2}) (\(?\d*d\d.*)")
_AVERAGE_THEN_DICE = re.compile(r"(?<![\w+-])\d+ ?\( ?(\d*d\d[^()]*)\)")


def add_attacks(creature: Creature, cells: Cells, ruleset: AnyRuleset) -> None:
    for each in _one_by_one(cells):
        for key in each.keys() & {"attack", "damage"}:
            text, own = ruleset.conversion.split_attack(each[key])
            each = each | {key: text, "own": own | each.get("own", {})}
        _add(creature, each)


def _one_by_one(cells: Cells) -> list[Cells]:
    """`Bite; Claw` beside `1d6; 1d4` is two attacks. So it is with commas, where both cells have as many."""
    for between in (r"[;\n/]", ","):
        listed = {key: re.split(between, text) for key, text in cells.items() if key != "own"}
        count = len(listed.get("attack") or listed.get("damage") or "")
        is_prose = "to hit" in cells.get("attack", "") or (between == "," and not listed.keys() >= {"attack", "damage"})
        if 1 < count <= MAX_LISTED and not is_prose and len(listed.get("damage", range(count))) == count:
            lists = {key: each for key, each in listed.items() if len(each) == count}
            return [cells | {key: each[at].strip() for key, each in lists.items()} for at in range(count)]
    return [cells]


def _add(creature: Creature, cells: Cells) -> None:
    name, damage, to_hit = cells.get("attack", ""), cells.get("damage", ""), cells.get("to_hit")
    written = " ".join(filter(None, (name, to_hit, damage, cells.get("damage_type"))))
    if re.fullmatch(r"[-+]?\d{1,3}", name) and not to_hit:
        creature.guesses += [f"+{name} to hit, from the number in its Attack column"] * (
            name[0].isdigit() and bool(damage)
        )
        name, to_hit = "", name
    elif not to_hit and len(name) < _LONGEST and (between := _NAME_THEN_TO_HIT.fullmatch(name)):
        name, to_hit = f"{between[1]} {between[3]}", between[2]
    assault = NeutralAttack(name or "Attack", damage)
    if not damage and (found := assault_in(re.split("[.:]", name)[0], name)):
        assault = found
        creature.traits.append((found.name, name))
    elif not damage and len(name) < _LONGEST and (together := _NAME_THEN_DAMAGE.fullmatch(name)):
        assault = NeutralAttack(together[1], together[2])
    assault.damage, is_whole = _notation(assault.damage, cells.get("damage_type", ""))
    if assault.heals:  # it is admitted as a guess, since some sheets write extra damage so
        creature.guesses.append(f"{quoted(assault.damage)} heals, since it begins with +")
    if assault.damage:
        assault.own = cells.get("own", {})
        assault.to_hit = bonus(creature, "To hit", to_hit) if to_hit else assault.to_hit
        creature.attacks.append(assault)
    elif re.search(r"\d", written):
        creature.guesses.append(f"an attack is only in the notes, since {quoted(written)} is not understood")
    if written and not is_whole:
        creature.add_unmapped_field("Attack", written, "; ")


def _notation(text: str, type_: str) -> tuple[str, bool]:
    """Empty if it cannot be read; and whether that is all that the cell said."""
    plain = _AVERAGE_THEN_DICE.sub(r"\1", " ".join(text[:_LONGEST].split()))
    plain = re.sub(r"\b(plus|and)\b", "+", re.sub(r" damage\b\.?", "", plain, flags=re.IGNORECASE))
    first = re.split(r" ?\(|,? or |, (?=\d*d\d\S*$)", plain)[0].strip()
    has_own_type = re.search(r"[^\W\d]{2}$", first.lower().removesuffix(" magical"))
    for written in (first if has_own_type else f"{first} {type_}".strip(), first, damage_in(text)):
        try:
            parts = parse(written)
        except NotationError:
            continue
        # In "1d6 fire on a hit" and "1d6 fire DC 12", the words after the type are prose and not tags.
        if any(part.tags for part in parts) and _PROSE.search(written):
            continue
        if not re.fullmatch(r"\d+( ?[-–] ?\d+)+", first):  # a range or a date, and no sum
            return written, written == f"{plain} {type_}".strip()
    return "", False
