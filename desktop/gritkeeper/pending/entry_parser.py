"""Parses an entry typed in the tray, such as `7 fire @ goblin`: the action before the @, and the targets after it."""

import random
import re

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import best_matches
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.pending_action import PendingAction

VOLLEY_KEYWORD = "all"  # typed in place of an amount, it makes a volley
_STARTS_LIKE_AN_AMOUNT = re.compile(r"[\W\d]|d(\d|%|$)|$", re.IGNORECASE)  # "7", "+3", "d6", "d" or nothing


class AmbiguousName(Refusal):
    def __init__(self, typed: str, candidates: list[int]) -> None:
        super().__init__(f"“{typed}” fits {len(candidates)}. Pick one:" if typed else "Pick a target:")
        self.typed, self.candidates = typed, candidates


def split_entry(builder: ActionBuilder, text: str) -> tuple[str, str | None]:
    """Return the text before the @, and the text after it or None. An @ in a picked attack's name does not count."""
    picked = builder.marks.picked_attack
    name_length = len(picked.name) if picked and text.startswith(picked.name) else 0
    action, at_sign, targets = text[name_length:].partition("@")
    return (text[:name_length] + action).strip(), targets if at_sign else None


def parse_action(builder: ActionBuilder, text: str) -> PendingAction:
    """Return the action for an amount, for "all", or for a few letters of an attack or a condition."""
    rng, picked, by = random.Random(builder.marks.seed), builder.marks.picked_attack, builder.attacker
    if picked and by is not None and text == picked.name and picked in builder.attacks:
        return builder.build_attack(by, picked, rng)
    if text.lower() == VOLLEY_KEYWORD:
        return builder.build_volley(rng=rng)
    if _STARTS_LIKE_AN_AMOUNT.match(text):
        return builder.build_amount(text, rng)
    options: list[Attack | ConditionKind] = [*builder.attacks, *builder.condition_kinds.values()]
    names = {index: option.name for index, option in enumerate(options)}
    kinds = {index: option for index, option in enumerate(options) if isinstance(option, ConditionKind)}
    found, amount = best_matches(text, names), None
    with_amount = re.fullmatch(r"(?P<name>.*\D)(?P<amount>\d{1,9})", text)  # "bleeding 3"
    if not found and with_amount and int(with_amount["amount"]) <= MAX_NUMBER:
        found = best_matches(with_amount["name"], {index: kind.name for index, kind in kinds.items()})
        amount = int(with_amount["amount"])
    name, _, tag = text.lower().rpartition(" ")  # "weakened blunt"
    if not found and name and tag in builder.selectable_types:
        found = best_matches(name, {index: kind.name for index, kind in kinds.items() if kind.needs == "tag"})
        if len(found) == 1:
            return builder.build_condition(names[found[0]], tag=tag)
    if not found:
        raise Refusal(f"“{text}” is not an amount, an attack or a condition. Put the amount first, as in 7 fire.")
    if len(found) > 1:
        raise Refusal(f"“{text}” fits {', '.join(names[index] for index in found)}. Type more letters.")
    option = options[found[0]]
    if isinstance(option, Attack) and by is not None:
        return builder.build_attack(by, option, rng)
    return builder.build_condition(option.name, amount)


def parse_targets(fight: Fight, text: str, picked: dict[str, int]) -> tuple[int, ...]:
    """Return the row key for each name in the text. `picked` has the GM's choice for a name that fits several."""
    names = {who: fight.profiles[who].name for who in fight.lineup}
    typed_names = [text] if best_matches(text, names) else text.split(",")  # a name may itself hold a comma
    targets = []
    for typed in [name.strip() for name in typed_names if name.strip()] or [""]:  # "" offers everyone
        found = best_matches(typed, names)
        if not found:
            raise Refusal(f"Nobody in this fight fits “{typed}”.")
        for group in fight.split_by_group(found):  # a name that fits all of a group means the group's row
            if len(group) > 1 and group == [who for who in fight.group_of(group[0]) if who in names]:
                key = fight.group_key(group[0])
                found = list(dict.fromkeys(key if who in group else who for who in found))
        if len(found) > 1 and picked.get(typed) not in found:
            raise AmbiguousName(typed, found)
        targets.append(found[0] if len(found) == 1 else picked[typed])
    return tuple(dict.fromkeys(targets))
