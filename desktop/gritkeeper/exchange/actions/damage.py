"""Decides which of a sentence's amounts of damage are dealt together, and which only at times or instead."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from gritkeeper.exchange.actions.parts import Part
from gritkeeper.exchange.actions.tokens import Span, Tokens, rule

_EXTRA = "(?: <word>? <extra> )? $"  # `an extra`
_PLUS = rule(f"<plus> {_EXTRA}")
_AND = rule(f"[<comma><semicolon><and><open>]{{1,3}} {_EXTRA}")
_AND_TAKES = rule(f"[<target><and><comma>] <word>? <takes> {_EXTRA}")
_ALSO_TAKES = rule(f"[<word><capital>]? <target> <word>? <takes> {_EXTRA}")
_FOR_SOME_TARGETS = rule("<to> (?! <word>? <target> )")  # `to undead`, but not `to the target`
_FOR_THE_AREA = re.compile(r"to (?:each|all|every|creatures|anyone|any creature)")
_OR_HALF = rule("<comma>? <or> [<half><as_much>]")
_LIMITING = ("if", "can", "each", "later", "success")

_Link = Literal["joined", "alternative", "conditional", "doubtful"]


class Damage(NamedTuple):
    dealt: Sequence[Part] = ()
    ongoing: Sequence[Part] = ()
    doubtful: Sequence[Part] = ()  # neither plainly dealt with the rest, nor plainly not

    def __str__(self) -> str:
        """Parts with no type come last, since in a formula they would take the type of the part after them."""
        return " + ".join(map(str, sorted(self.dealt, key=lambda part: not part.type)))


def gather(tokens: Tokens, parts: Sequence[Part], is_for_save: bool) -> Damage:
    """Return the first of the parts, with those that are always dealt with it."""
    joined, doubtful, has_alternative = list(parts[:1]), list[Part](), False
    limiting = _LIMITING if is_for_save else (*_LIMITING, "failure", "save")
    for previous, part in pairwise(parts):
        gap = Span(previous.span.end, part.span.start)
        if tokens.has(gap, "stop") and not _follows_at_once(tokens, gap, part):
            break
        if is_for_save and _FOR_THE_AREA.match(tokens.words(part.tail)):
            part = part._replace(tail=Span(part.tail.end, part.tail.end))
        link = _link(
            tokens, Span(max(gap.start, tokens.sentence_at(gap.end).start), gap.end), part, limiting, has_alternative
        )
        is_halved_by_a_save = not is_for_save and tokens.match(_OR_HALF, Span(part.span.end, tokens.all.end))
        is_repeated = has_alternative and any(part.type == each.type for each in joined)
        has_alternative |= link == "alternative"
        if link in ("joined", "doubtful") and not (is_halved_by_a_save or is_repeated):
            (joined if link == "joined" else doubtful).append(part)
    dealt, ongoing = [each for each in joined if not each.is_ongoing], [each for each in joined if each.is_ongoing]
    return Damage(dealt, ongoing, doubtful)


def _link(tokens: Tokens, gap: Span, part: Part, limiting: Sequence[str], follows_alternative: bool) -> _Link:
    """Return how the words before the part, and those after it, tie it to the parts before."""
    plus = tokens.search(_PLUS, gap)
    if tokens.has(gap, "or") and not plus:
        return "alternative"
    if tokens.has(part.tail, *limiting) or tokens.match(_FOR_SOME_TARGETS, part.tail):
        return "conditional"
    follows_remark = follows_alternative or tokens.kind_at(gap.end - 2) == "close"
    if gap.start == gap.end or (plus and follows_remark):  # `if used with two hands, plus`
        return "joined"
    if tokens.has(gap, *limiting, "deals"):
        return "doubtful" if plus else "conditional"
    is_joined = plus or (
        bool(part.type or part.is_named) and (tokens.search(_AND, gap) or tokens.search(_AND_TAKES, gap))
    )
    return "joined" if is_joined else "doubtful"


def _follows_at_once(tokens: Tokens, gap: Span, part: Part) -> bool:
    """Return whether the next sentence says no more than `The target also takes 3 (1d6) fire damage.`"""
    sentence = tokens.sentence_at(part.span.start)
    is_next = tokens.sentence_at(gap.start).end == sentence.start
    is_all = tokens.kind_at(part.span.end) == "stop"
    return is_next and is_all and bool(tokens.match(_ALSO_TAKES, Span(sentence.start, part.span.start)))
