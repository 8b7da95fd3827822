"""Parses an entry typed in the tray, such as `7 fire @ goblin`: the action before the @, and the targets after it."""

import random
import re
from contextlib import suppress

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.damage.notation import starts_like_an_amount
from gritkeeper.domain.effects.modifiers import EffectError, describe_modifiers
from gritkeeper.domain.effects.text import parse_condition_text, parse_details
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import best_matches
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import MAX_NAME_LENGTH, MAX_NUMBER, Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.entry_advice import advice_on_sentence, refuse_doubtful_amount
from gritkeeper.pending.pending_action import PendingAbility, PendingAction, PendingCondition

VOLLEY_KEYWORD = "all"  # typed in place of an amount, it makes a volley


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
    if starts_like_an_amount(text) and not _is_name_like_a_die(builder, text):
        return _parse_amount(builder, text, rng)
    return _parse_named(builder, text, rng)


def _is_name_like_a_die(builder: ActionBuilder, text: str) -> bool:
    """Return whether `t8` is short for an attack such as T800, or for a condition with its amount, and not a d8."""
    if not re.match(r"[kt]\d", text := text.lower()):
        return False
    kinds = (kind for kind in builder.condition_kinds.values() if kind.needs == "amount")
    return any(each.name.lower().startswith(text) for each in (*builder.attacks, *builder.usable_traits)) or (
        text[1:].isdecimal() and any(kind.name.lower().startswith(text[0]) for kind in kinds)
    )


def _parse_amount(builder: ActionBuilder, text: str, rng: random.Random) -> PendingAction:
    try:
        pending = builder.build_amount(text, rng)
    except Refusal:
        if advice := advice_on_sentence(builder, text):
            raise Refusal(advice) from None
        raise
    refuse_doubtful_amount(text, pending)
    return pending


def _parse_named(builder: ActionBuilder, text: str, rng: random.Random) -> PendingAction:
    """Return the ability or the condition that the text names, or else the effect that it describes."""
    options: list[Ability | ConditionKind] = [
        *builder.attacks,
        *builder.usable_traits,
        *builder.condition_kinds.values(),
    ]
    found = best_matches(text, {index: option.name for index, option in enumerate(options)})
    if len(found) > 1:
        raise Refusal(f"“{text}” fits {', '.join(options[index].name for index in found)}. Type more letters.")
    if not found:
        try:
            return _parse_condition(builder, text)
        except EffectError as error:
            raise Refusal(str(error)) from None
    option, by = options[found[0]], builder.attacker
    if isinstance(option, ConditionKind) or by is None:
        return builder.build_condition(option.name)
    return builder.build_attack(by, option, rng) if isinstance(option, Attack) else PendingAbility(by, option)


def _parse_condition(builder: ActionBuilder, text: str) -> PendingCondition:
    """Parse `bleeding 3`, `weakened blunt`, `burn 1d6`, `Hardlight: DR +2, 2 rounds`, or only `DR +2`."""
    head, details = parse_condition_text(text)
    kinds = list(builder.condition_kinds.values())
    names = {index: kind.name for index, kind in enumerate(kinds)}
    found, amount, tag = best_matches(head, names), None, None
    with_amount = re.fullmatch(r"(?P<name>.*[^\d+-])(?P<amount>\d{1,9})", head)
    if not found and with_amount and int(with_amount["amount"]) <= MAX_NUMBER:
        found, amount = best_matches(with_amount["name"], names), int(with_amount["amount"])
    name, _, last_word = head.lower().rpartition(" ")
    if not found and name and last_word in builder.selectable_types:
        found = best_matches(name, {index: kind.name for index, kind in enumerate(kinds) if kind.needs == "tag"})
        tag = last_word
    is_spelled_out = any(head.lower().startswith(names[index].lower()) for index in found)
    if ":" in text and not (len(found) == 1 and is_spelled_out):  # a name of the GM's own may abbreviate another
        return builder.build_condition(head[:MAX_NAME_LENGTH], details=details)
    if len(found) > 1:
        raise Refusal(f"“{head}” fits {', '.join(names[index] for index in found)}. Type more letters.")
    if found:
        return builder.build_condition(names[found[0]], amount, tag, details)
    with suppress(EffectError):
        if (effect := (details := parse_details(text)).effect).modifiers:  # with no name, it is called by its effect
            return builder.build_condition(describe_modifiers(effect.modifiers)[:MAX_NAME_LENGTH], details=details)
    unknown = f"“{text}” is not an amount, an attack or a condition. Put the amount first, and then its type."
    raise Refusal(advice_on_sentence(builder, text) or unknown)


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
