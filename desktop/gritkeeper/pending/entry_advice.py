"""Advice for an entry in the tray that is a sentence, such as `8 fire to Pike`, or that may not do what was meant."""

import re
from dataclasses import replace
from fractions import Fraction

from gritkeeper.domain.damage.formula import format_formula
from gritkeeper.domain.damage.hit import fold_case
from gritkeeper.domain.damage.notation import TEMP_WORD, NotationError, parse_formula
from gritkeeper.domain.damage.sentences import healing_word_in, share_in, without_sentence_words
from gritkeeper.domain.damage.tokens import plain_text
from gritkeeper.domain.damage.words import DAMAGE_WORDS, HEALING_WORDS, is_reserved
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.pending_action import PendingHit

_MAX_SENTENCE_LENGTH = 200
_VERBS = "|".join(sorted({*HEALING_WORDS, "take", "takes", "hit", "hits"}))
_SENTENCES_WITH_A_TARGET = (
    r"(?P<before>.+?) (?:to|on|at|vs\.?|against|for) (?:the )?(?P<who>.+)(?P<after>)",
    rf"(?:the )?(?P<who>.+?) (?P<before>(?!hit)(?:{_VERBS}) )(?P<after>.+)",
    rf"(?P<before>(?:{_VERBS}) )(?:the )?(?P<who>.+?) (?P<after>for .+)",
    rf"(?P<before>(?:{_VERBS}) )(?:the )?(?P<who>\D+?) (?P<after>\+?[\dd].*)",
)
_HEALTH_UNIT = re.compile(r"(?:points? of )?(?<![^\W\d])(hp|health|hit points?)\b\.?", re.IGNORECASE)


def advice_on_sentence(builder: ActionBuilder, text: str) -> str:
    """Return what to type in place of an entry that was refused, or "" if its wording does not show that."""
    text = plain_text(text)
    if len(text) > _MAX_SENTENCE_LENGTH:
        return ""
    if share := share_in(text):
        return _advice_on_share(text, share, heals=builder.marks.heal)
    for pattern in _SENTENCES_WITH_A_TARGET:
        match = re.fullmatch(pattern, text, re.IGNORECASE)
        if match and _names_a_combatant(builder, who := match["who"].lower()):
            amount = _amount_in(match["before"] + match["after"])
            return f"Put the target last, after @{f', as in {amount} @{who}' if amount else ''}."
    if (stranger := re.fullmatch(r"(.+?) to ([^\W\d]+)", text)) and _amount_in(stranger[1]):
        return f"“to {stranger[2]}” is not understood. To name a target, put @ before the name."
    amount = _amount_in(text)
    if healing_word_in(text) and not text.startswith("+"):
        return f"To heal, start with +{f', as in {amount}' if amount else ', and type only the amount'}."
    if amount and amount != text and text[0].isalpha():
        return f"Type only the amount and its type, as in {amount}."
    swapped = re.fullmatch(r"(?P<type>[^\W\d]+):? (?P<amount>\d[-+\dd ]*)", text)
    if swapped and swapped["type"].lower() in builder.selectable_types:
        return f"Put the amount first, as in {swapped['amount']} {swapped['type']}."
    return ""


def refuse_doubtful_amount(text: str, pending: PendingHit) -> None:
    """Refuse `1 quarter`, which would be a hit for 0, and `2d4+2 hp`, which may be meant to heal."""
    text = plain_text(text)
    if share := share_in(text):
        raise Refusal(_advice_on_share(text, share, pending.heals))
    says_damage = DAMAGE_WORDS & set(text.lower().split()) or pending.pierce or not pending.lacks_type
    if not (pending.heals or says_damage) and (unit := _HEALTH_UNIT.search(text)):
        amount = plain_text(_HEALTH_UNIT.sub("", text))
        raise Refusal(f"“{unit[1]}” may mean healing or damage. Type +{amount} to heal, or {amount} for damage.")


def hint_on_split(pending: PendingHit) -> str:
    """Say how `2d6 fire + 3` was split, since its 3 is not fire. Return "" if no number follows a type in that way."""
    parts = list(pending.roll.formula) if pending.roll and not (pending.attack or pending.heals) else []
    for index, part in enumerate(parts[1:], 1):
        first, *others = part.terms
        if isinstance(first.value, int) and (part.type is None or part.has_dice):
            earlier = parts[index - 1]
            reading = f"The {first.value} is {part.type or 'untyped'}"
            if others and others[0].sign < 0:  # the rest of the part could not stand alone
                return f"{reading}, and not {earlier.type}."
            parts[index - 1] = replace(earlier, terms=(*earlier.terms, first))
            parts[index] = replace(part, terms=tuple(others))
            pierce = f" ap {pending.pierce}" if pending.pierce else ""
            other = format_formula(each for each in parts if each.terms)
            return f"{reading}. To make it {earlier.type}, type {other}{pierce}."
    return ""


def _advice_on_share(text: str, share: Fraction, heals: bool) -> str:
    percent = share * 100
    example = f"+{percent}%" if percent.denominator == 1 else f"+{int(percent)}%, which is a little less"
    healing = f"To heal {share} of the maximum health, type {example}."
    if heals or text.startswith("+") or healing_word_in(text):
        return healing
    sum_ = f"40*{share}".replace("*1/", "/")
    return f"{healing} For damage, type the points: {sum_} is {share} of 40."


def _names_a_combatant(builder: ActionBuilder, typed: str) -> bool:
    names = [f" {fold_case(name)}" for name in builder.combatant_names]
    return all(
        not (each.isalpha() and is_reserved(each)) and any(f" {each}" in name for name in names)
        for each in map(str.strip, fold_case(typed).split(","))
    )


def _amount_in(sentence: str) -> str:
    """Return the formula that the sentence amounts to, or "" if it says more than a formula can."""
    amount = without_sentence_words(sentence)
    amount = plain_text(_HEALTH_UNIT.sub("", amount))
    try:
        formula = parse_formula(amount)
    except NotationError:
        return ""
    return "" if amount.startswith("+") and formula[0].type not in (None, TEMP_WORD) else amount
