"""Finds the amounts of damage in a text, and decides which of them are dealt together."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.exchange.actions.tokens import Span, Tokens, rule
from gritkeeper.exchange.parsing.game_terms import could_be_a_type
from gritkeeper.exchange.parsing.text import quoted

_AMOUNT = """(?:
    <number> <open> (?: <dice> | <number> <bonus>* ) (?P<unknown> <plus> [^<close><stop>]{1,10} )? <close>  # 7 (2d6)
  | <open> <dice> <close> (?= <extra>* <magical>? (?: <type> | <damage> ) )                                 # (2d6) fire
  | <dice> (?: <open> (?: <dice> | <number> ) <close> | <close> (?= <type> <damage> ) )?                    # 2d6 (7)
  | <number> (?: <open> <number> <close> )?
  | (?<= [<damage><type>] ) <bonus> (?: <open> <dice> <close> )? (?= <type> )                               # +3 fire
)"""
_TYPES = "<type> (?: [<comma><slash><or><and>]{0,2} <magical>? <type> ){0,12}"  # acid, cold, or fire
_PART = rule(
    f"""(?P<amount> {_AMOUNT} ) (?P<remarks> [<extra><magical><ongoing><of>]{{0,4}} )
    (?: (?P<types> {_TYPES} ) (?P<named> <extra>? <damage> )?       # fire damage
      | (?P<ability> <ability> <damage>? )                          # Strength damage, which costs no health
      | (?P<new_type> [<word><capital>] ) <damage>                  # aether damage
      | (?P<untyped> <damage> ) (?: [<of><magical>]{{0,2}} (?P<later_types> {_TYPES} ) )?    # dégâts de feu
    )?"""
)
_TAIL = rule("(?: <open> [^<close><stop>]{0,20} <close>? | [^<comma><semicolon><stop><plus><and><or><open>] )*")
_MORE_ARITHMETIC = rule(
    "<slash>? <number> (?! [<number><slash><unit>] | (?<= <slash> <number> ) <bonus> )"
)  # but not /19-20
_FOR_SOME_TARGETS = rule("<to> (?! [<word>]? <target> )")  # `to undead`, but not `to the target`
_JOINER = rule("[<comma><colon><semicolon><plus><and><open>]{1,3} (?: <word>? <extra> )? $")
_TARGET_TAKES = rule("(?: <target> | <and> | <comma> ) <word>? <takes> (?: <word>? <extra> )? $")
_BEFORE_BARE_DICE = {"open", "colon", "comma", "semicolon", "bonus", "to_hit", "damage", "takes", "hit", "plus", "stop"}
_SAME_DIE_TWICE = re.compile(r"d(\d+)\+d\1")


class Part(NamedTuple):
    """One amount of damage: `7 (2d6) fire damage`."""

    span: Span
    tail: Span  # the words after it that may limit it, such as `if it charged`
    formula: str
    type: str
    is_named: bool  # the text calls it damage, or gives it dice and a type, so it is nothing else
    has_dice: bool
    is_ongoing: bool  # it is dealt each turn, or to others
    is_extra: bool
    guess: str

    def __str__(self) -> str:
        return f"{self.formula} {self.type}".strip()


def _formula(written: str) -> tuple[str, str]:
    """Return the amount in our notation, and a guess if one was needed."""
    formula = written.replace(" ", "").replace("w", "d").replace("+-", "-").replace("×", "*").replace("x", "*")
    if match := _SAME_DIE_TWICE.fullmatch(formula):
        return f"2d{match[1]}kh1", f"{quoted(formula)} keeps the higher die, as in Cairn"
    return re.sub(r"(?<!\d)d", "1d", formula).removeprefix("+").removesuffix("+0"), ""


def _read_part(tokens: Tokens, match: re.Match[str], limit: int) -> Part | None:
    dice = tokens.first_value(match.span("amount"), "dice")
    formula, guess = _formula(dice or tokens.first_value(match.span("amount"), "number", "bonus"))
    type_ = tokens.first_value(match.span("types" if match["types"] else "later_types"), "type")
    if match["new_type"] and could_be_a_type(word := tokens.items[match.start("new_type")].value):
        type_, guess = word, f"{quoted(word)} is a new damage type"
    goes_on = tokens.match(_MORE_ARITHMETIC, Span(match.end(), limit)) if match.end() == match.end("amount") else None
    if match["unknown"] or (dice and goes_on):
        written = Span(match.start(), goes_on.end() if goes_on else match.end("amount"))
        guess = f"{quoted(tokens.words(written))} is read as {formula}"
    is_named = bool(match["named"] or match["new_type"] or match["untyped"] or (dice and type_))
    if match["ability"] or not (is_named or _stands_alone(tokens, match, bool(dice or type_))):
        return None
    tail = tokens.match(_TAIL, Span(match.end(), limit))
    assert tail is not None
    nearby = Span(max(0, match.start() - 1), match.end("remarks"))
    flags = is_named, bool(dice), tokens.has(nearby, "ongoing"), tokens.has(nearby, "extra")
    return Part(Span(*match.span()), Span(*tail.span()), formula, type_, *flags, guess)


def _stands_alone(tokens: Tokens, match: re.Match[str], has_dice_or_type: bool) -> bool:
    """Return whether an amount that is not called damage is where only damage would be: `bite +3 (1d6)`."""
    before, after = tokens.kind_at(match.start() - 1), tokens.kind_at(match.end())
    if has_dice_or_type and after == "word" and tokens.kind_at(match.start() - 2) == "damage":  # `Damage: 1d6 a round`
        return before == "colon"
    if has_dice_or_type:
        return before in _BEFORE_BARE_DICE and after not in ("word", "capital", "unit", "attacks", "target", "to_hit")
    is_enclosed = before == "open" and after in ("close", "plus") and tokens.kind_at(match.start() - 2) != "number"
    return is_enclosed or (before in ("damage", "colon") and after in ("stop", "plus"))


def find_parts(tokens: Tokens, span: Span) -> list[Part]:
    matches = list(tokens.find_all(_PART, span))
    parts: list[Part] = []
    for match in reversed(matches):  # a part's tail ends where the next part starts
        if part := _read_part(tokens, match, parts[-1].span.start if parts else span.end):
            parts.append(part)
    return parts[::-1]


def is_delayed(tokens: Tokens, part: Part) -> bool:
    """Return whether the part is dealt at another time, as in `at the start of each of its turns`."""
    opening = Span(tokens.sentence_at(part.span.start).start, part.span.start)
    return tokens.has(part.tail, "later") or (tokens.has(opening, "later") and not tokens.has(opening, "save"))


class Damage(NamedTuple):
    dealt: Sequence[Part] = ()
    ongoing: Sequence[Part] = ()
    doubtful: Sequence[Part] = ()  # neither plainly dealt with the rest, nor plainly not

    def __str__(self) -> str:
        return " + ".join(map(str, self.dealt))


def gather(tokens: Tokens, parts: Sequence[Part], is_for_save: bool) -> Damage:
    """Return the first of the parts, with those that are always dealt with it."""
    first, *others = parts
    joined, doubtful, previous, has_alternative = [first], [], first, False
    limiting = ("if", "can", "each", "later", "success", *(() if is_for_save else ("failure", "save")))
    for part in others:
        gap, previous = Span(previous.span.end, part.span.start), part
        sentence = Span(max(gap.start, tokens.sentence_at(part.span.start).start), gap.end)
        if tokens.has(gap, "stop") and not _follows_at_once(tokens, gap, part):
            break
        if tokens.has(sentence, "or"):
            has_alternative = True
        elif tokens.has(part.tail, *limiting) or tokens.match(_FOR_SOME_TARGETS, part.tail):
            continue
        elif has_alternative and any(part.type == each.type for each in joined):
            continue  # the alternative repeats it
        elif sentence.start == sentence.end:  # its own sign joins it
            joined.append(part)
        elif (joiner := tokens.search(_JOINER, sentence) or tokens.search(_TARGET_TAKES, sentence)) is None:
            doubtful += [] if tokens.has(sentence, *limiting) else [part]
        elif not tokens.has(Span(sentence.start, joiner.start()), *limiting):
            joined.append(part)
        elif has_alternative and tokens.has(Span(*joiner.span()), "comma", "colon"):  # `if used with two hands, plus`
            joined += [] if tokens.has(Span(*joiner.span()), "takes") else [part]
    return Damage(
        [each for each in joined if not each.is_ongoing], [each for each in joined if each.is_ongoing], doubtful
    )


_ALSO_TAKES = rule("[<word><capital>]? <target> <word>? <takes> (?: <word>? <extra> )? $")


def _follows_at_once(tokens: Tokens, gap: Span, part: Part) -> bool:
    """Return whether the next sentence says no more than `The target also takes 3 (1d6) fire damage.`"""
    sentence = tokens.sentence_at(part.span.start)
    is_next = tokens.sentence_at(gap.start).end == sentence.start
    is_all = tokens.kind_at(part.span.end) == "stop"
    return is_next and is_all and bool(tokens.match(_ALSO_TAKES, Span(sentence.start, part.span.start)))
