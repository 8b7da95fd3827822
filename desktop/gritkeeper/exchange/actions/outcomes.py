"""Reads what a hit does, and what failing a save does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.exchange.actions.damage import Damage, gather
from gritkeeper.exchange.actions.inflicted import condition_on_failure, condition_on_hit
from gritkeeper.exchange.actions.parts import Part, is_delayed
from gritkeeper.exchange.actions.rolls import Roll
from gritkeeper.exchange.actions.tokens import Span, Tokens, rule

_HIT_LABEL = rule(
    "<hit> <colon> | <hit> <stop> (?= [<dice><number>] ) | [<hit><damage>] <colon>? (?= [<dice><number>] )"
)
_MISS_LABEL = rule("<miss> <colon>")
_TARGET_TAKES = rule("<target> [^<stop>]{0,3} <takes>")
_FAILS_BADLY = rule("<failure> [^<stop>]{0,4} <by> <number>")
_SUCCESS_DEALS = rule(
    """<success> <save>? [<comma><colon>] [<word><target>]{0,2} <takes>?
       (?: <word> <same> <damage> | <number> <open> <dice> )
     | <or> <number> <open> <dice> [^<stop><comma>]{1,6} <success>"""
)
_HALF = rule(
    """[<half><as_much>] (?: [^<stop><comma><unit>]{0,6} <damage> | [<word><if><target><of>]{0,7} <success>
                           | [<close><comma><stop><and>] | $ | [<word><of>]{0,3} <save> | <word> <stop> )
     | [<ability><save_name><save><number>] [<comma><open><semicolon>]? <half> (?! <word>? <unit> )
     | <as_much> (?! [<word><of>]? <unit> ) | <damage> [^<stop><unit>]{0,4} <halved> | <comma> <halved>"""
)


class Outcome(NamedTuple):
    damage: Damage
    condition: str
    is_half: bool = False  # a successful save halves the damage
    unavoidable: Sequence[Part] = ()  # damage that is dealt whatever the save
    other_success: str = ""  # a sentence that says a success deals damage, and does not say half


def _within(parts: Sequence[Part], span: Span) -> list[Part]:
    return [part for part in parts if span.start <= part.span.start < span.end]


def read_hit(tokens: Tokens, parts: Sequence[Part], option: Span, scope: Span) -> Outcome:
    """`scope` runs from the roll to hit to the next roll."""
    if miss := tokens.search(_MISS_LABEL, scope):
        scope = Span(scope.start, miss.start())
    label = tokens.search(_HIT_LABEL, scope)
    if label and not any(part.is_named for part in _within(parts, Span(scope.start, label.start()))):
        scope = Span(label.end(), scope.end)
    found = _within(parts, scope)
    first = next((index for index, part in enumerate(found) if _is_damage_of_hit(tokens, part, scope)), len(found))
    damage = gather(tokens, found[first:], is_for_save=False)
    return Outcome(damage, condition_on_hit(tokens.words(scope), tokens.words(option)))


def _is_damage_of_hit(tokens: Tokens, part: Part, scope: Span) -> bool:
    """The damage that cuts a net is not. In a later sentence, only what the target always takes is."""
    opening = Span(max(scope.start, tokens.sentence_at(part.span.start).start), part.span.start)
    if opening.start == opening.end:
        return tokens.kind_at(part.span.end) != "later"
    if is_delayed(tokens, part) or tokens.has(opening, "can") or tokens.has(part.tail, "failure"):
        return False
    if opening.start == scope.start:
        return True
    is_limited = tokens.has(opening, "if", "each") or tokens.has(part.tail, "if", "each")
    return part.is_named and not is_limited and bool(tokens.search(_TARGET_TAKES, opening))


def read_save(tokens: Tokens, parts: Sequence[Part], roll: Roll, scope: Span, next_roll: int) -> Outcome:
    """`scope` is all the text that may be about the save, and `next_roll` is where another roll in it starts."""
    results = _results_of_failure(tokens, parts, Span(roll.span.end, next_roll))
    sentence = Span(max(scope.start, tokens.sentence_at(roll.span.start).start), results[0].end)
    is_half = tokens.has(roll.span, "basic") or _says_half(tokens, Span(sentence.start, next_roll))
    next_sentence = Span(next_roll, tokens.sentence_at(next_roll).end)
    if next_roll < scope.end and tokens.has(next_sentence, "or") and not _says_half(tokens, next_sentence):
        is_half |= _says_half(tokens, Span(next_sentence.end - 1, scope.end))  # the next save is all or nothing
    after = [part for each in results for part in _within(parts, each) if not is_delayed(tokens, part)]
    before = _damage_before(tokens, parts, Span(sentence.start, roll.span.start), scope, is_half)
    is_in_brackets = tokens.kind_at(roll.span.start - 1) == "open"  # `4d6 fire (DC 20 basic Reflex save)`
    found, unavoidable = (before if before and is_in_brackets else after or before), list[Part]()
    is_tied = is_half or is_in_brackets or "negates" in tokens.words(sentence)
    if found is before and before and not (is_tied or tokens.has(before[0].tail, "failure", "if")):
        found, unavoidable = [], before
    failure = [tokens.words(each) for each in results]
    condition = condition_on_failure(failure, tokens.words(scope), f"DC {roll.dc} {roll.save}")
    damage = gather(tokens, found, is_for_save=True)
    success = None if is_half or not damage.dealt else tokens.search(_SUCCESS_DEALS, Span(roll.span.end, next_roll))
    other_success = tokens.words(tokens.sentence_at(success.start())) if success else ""
    return Outcome(damage, condition, is_half and bool(damage.dealt), unavoidable, other_success)


def _damage_before(tokens: Tokens, parts: Sequence[Part], opening: Span, scope: Span, is_half: bool) -> list[Part]:
    """Return the damage in the save's sentence. A save for half may also be about that of the sentence before."""
    if is_half and not _within(parts, opening):
        opening = Span(max(scope.start, tokens.sentence_at(max(0, opening.start - 1)).start), opening.end)
    found = (part for part in _within(parts, opening) if part.is_named)
    return [part for part in found if not tokens.has(Span(part.tail.start, min(part.tail.end, opening.end)), "later")]


def _results_of_failure(tokens: Tokens, parts: Sequence[Part], span: Span) -> list[Span]:
    """Return the rest of the save's sentence, and the later ones that say what failing it does."""
    first, *later = [*tokens.sentences(span)] or [span]
    has_result = tokens.has(first, "or", "failure")
    for index, sentence in enumerate(later[:3]):
        if tokens.search(_FAILS_BADLY, sentence):
            break
        is_labelled = index == 0 and re.match(r"(?:First )?Failure ?:", tokens.words(sentence))
        says_more = not (has_result and _within(parts, first)) and not tokens.has(sentence, "later", "can")
        if is_labelled or (tokens.has(sentence, "failure") and says_more):
            goes_on = [each for each in later[index + 1 : index + 2] if not tokens.has(each, "success", "if")]
            return [first, sentence, *goes_on]
    return [first, *(each for each in later[:1] if not has_result and not tokens.has(each, "if", "can", "deals"))]


def _says_half(tokens: Tokens, span: Span) -> bool:
    """Return whether a success halves the damage. `Half its speed` and `equal to half the damage` do not say so."""
    for index, sentence in enumerate(tokens.sentences(span)):
        is_about_the_save = index == 0 or tokens.has(sentence, "success", "failure", "save", "or", "others")
        for match in tokens.find_all(_HALF, sentence) if is_about_the_save else ():
            if not tokens.has(Span(max(sentence.start, match.start() - 5), match.start()), "equal"):
                return True
    return False
