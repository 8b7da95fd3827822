"""Finds the rolls to hit and the saves in an action, and groups them into its options."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.exchange.actions.parts import Part
from gritkeeper.exchange.actions.tokens import Span, Tokens, rule

_LABELS = ("hit", "miss", "failure", "success", "damage")  # these head a part of an option, and not a new one
_MAX_ROLLS = 24  # of one action

_TO_HIT = rule(
    """(?: <bonus> | <dice> | (?<= <colon> ) <number> ) (?: <slash> <bonus> )* (?: <open> <dice> <close> )? <to_hit>
           (?! <word>{1,2} <spell> )                                    # +5 to hit, but not with spell attacks
     | (?: [<attack><melee><ranged>] <colon> | <to_hit> <colon>? | ^ <attack> ) <bonus> <to_hit>?   # Attack Roll: +5
     | [<melee><ranged>] [<extra><spell>]? <attack> <bonus> <to_hit>?
     | ^ <open>? <bonus> (?: <slash> <bonus> )*                                                     # +5 (1d6)
       (?= [<melee><ranged><word><hit>]{0,2} (?: [<open><comma><semicolon><colon><close><damage><dice>] | $ )
         | <number> [<open><type><damage>] )"""
)
_WHICH = "[<ability><save_name>] (?: [<or><slash>] [<ability><save_name>] )?"  # of `Strength or Dexterity`, the first
_DC = "<dc> <colon>? <number>"
_IS_A_CHECK = "[<word><capital>]? <check> | (?<= <ability> ) <open> (?! <half> ) | [<or><slash>] <ability>"
_SAVE = rule(
    f"""{_DC} <basic>? {_WHICH} (?: <save> | (?! {_IS_A_CHECK} ) )                          # DC 13 Dexterity save
      | <basic>? {_WHICH} <save> [<colon><comma><open><word><if><ability><of>]{{0,3}} {_DC} # Dexterity save: DC 13
      | <save> <of>? {_WHICH} [<colon><comma><open><word><ability><of>]{{0,2}} {_DC}        # JdS de Sagesse DD 13
      | <basic>? [<ability><save_name>] <colon>? {_DC} (?! <check> )                        # Reflex DC 13
      | {_DC} <save> <of>? {_WHICH} | [<ability><save_name>] <save>? <number> (?= <comma>? <half> )"""
)
_WHEN_IT_IS_HURT = rule(
    "<if> [^<comma>]{1,5} <takes> <number> <damage> <or>"
)  # the save is then its own, after it swallows
# `Sleep Breath.`, `Sleep Breath: It…` or `Souffle de glace.`, at the start of a sentence.
_HEADING = re.compile(
    r"(?:\d{1,2}[:)] )?(?!(?:First|Second) Failure)[A-Z][^\W\d]+"
    r"(?:(?:[ '-](?:[A-Z][^\W\d]*|of|the|s)){0,4}(?: \([^()]*\))?(?:\.$|(?<!Throw)(?<!Attack)(?<!Roll): | - )"
    r"|(?: de)? [^\W\d]+(?:ant|ique|eu|ce)\.$)"
)


class Roll(NamedTuple):
    span: Span
    to_hit: int | None = None
    save: str | None = None
    dc: int | None = None


class Option(NamedTuple):
    """One way to use an action. Its first roll makes the attack, and any others are saves that follow from that."""

    span: Span
    rolls: list[Roll]
    heading: str = ""


def find_options(tokens: Tokens, parts: Sequence[Part]) -> list[Option]:
    starts, groups = [0], list[list[Roll]]()
    for roll in _find_rolls(tokens):
        if not groups:
            groups.append([roll])
            continue
        between = Span(groups[-1][-1].span.end, roll.span.start)
        start = _last_heading(tokens, between)
        damage_ends = [part.span.end for part in parts if between.start <= part.span.start < between.end]
        if start is None and not roll.save and (damage_ends or groups[-1][0].save):
            start = min(between.end, max(between.start, tokens.sentence_at(roll.span.start).start, *damage_ends))
        if start is not None:
            starts.append(start)
            groups.append([roll])
        elif roll.save:  # a second bonus with no damage before it is only for some cases: `(+4 to hit with a staff)`
            groups[-1].append(roll)
    ends = [*starts[1:], tokens.all.end]
    options = [Option(Span(start, end), rolls) for start, end, rolls in zip(starts, ends, groups, strict=False)]
    return [each._replace(heading=_heading_of(tokens, each)) for each in options] if len(options) > 1 else options


def _find_rolls(tokens: Tokens) -> list[Roll]:
    rolls = []
    for match in tokens.find_all(_TO_HIT, tokens.all):
        written = tokens.first_value(match.span(), "bonus", "dice", "number").replace(" ", "")
        if bonus := re.fullmatch(r"(?:1?d20(?=[-+]))?([-+]?\d+)", written):
            rolls.append(Roll(Span(*match.span()), int(bonus[1])))
    for match in tokens.find_all(_SAVE, tokens.all):
        if tokens.match(_WHEN_IT_IS_HURT, Span(tokens.sentence_at(match.start()).start, match.start())):
            continue
        ability = tokens.first_value(match.span(), "ability", "save_name")
        rolls.append(Roll(Span(*match.span()), None, ability, int(tokens.first_value(match.span(), "number"))))
    return sorted(rolls, key=lambda roll: roll.span)[:_MAX_ROLLS]


def _heading_of(tokens: Tokens, option: Option) -> str:
    sentences = tokens.sentences(Span(option.span.start, option.rolls[0].span.start))
    matches = [match for each in sentences if (match := _HEADING.match(tokens.words(each)))]
    return matches[-1][0].lstrip("0123456789:) ").rstrip(".:- ") if matches else ""


def _last_heading(tokens: Tokens, span: Span) -> int | None:
    _, *later = [*tokens.sentences(span)] or [span]
    texts = (
        (each.start, tokens.words(each) + " " * (tokens.kind_at(each.end - 1) == "colon")) for each in reversed(later)
    )
    return next((start for start, text in texts if _HEADING.match(text) and tokens.kind_at(start) not in _LABELS), None)
