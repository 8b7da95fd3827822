"""Finds each amount of damage in a text, with its type."""

import re
from typing import NamedTuple

from gritkeeper.domain.damage.words import quoted_if_reserved
from gritkeeper.exchange.actions.tokens import Span, Tokens, rule
from gritkeeper.exchange.parsing.game_terms import KNOWN_TYPES, could_be_a_type
from gritkeeper.exchange.parsing.text import quoted, word_set

_AMOUNT = """(?:
    <number> <open> (?: <dice> | <number> <bonus>* ) (?P<unknown> <plus> [^<close><stop>]{1,10} )? <close>  # 7 (2d6)
  | <open> <dice> <close> (?= <extra>* <magical>? (?: <type> | <damage> ) )                                 # (2d6) fire
  | <dice> <open> <dice> <close> (?P<modifier> <bonus> (?= <type> ) )?                                      # 2d6 (2d6)
  | <dice> (?: <open> <number> <close> | <close> (?= <type> <damage> ) )?                                   # 2d6 (7)
  | <number> (?: <open> <number> <close> )?
  | (?<= [<damage><type>] ) <bonus> (?: <open> <dice> <close> )? (?= <type> )                               # +3 fire
)"""
_TYPES = "<type> (?: [<comma><slash><or><and>]{0,2} <magical>? <type> ){0,12}"  # acid, cold, or fire
_PART = rule(
    f"""(?P<amount> {_AMOUNT} ) (?P<remarks> [<extra><magical><ongoing><of>]{{0,4}} )
    (?: (?P<types> {_TYPES} ) (?P<named> <extra>? <damage> )?       # fire damage
      | (?P<ability> <ability> <damage>? )                          # Strength damage, which costs no health
      | (?P<new_type> [<word><capital>] ) <damage>                  # aether damage
      | (?P<untyped> <damage> )                                        # dégâts de feu, or a choice after a colon
        (?: (?: [<of><magical>]{{0,2}} | <of> [<word><of>]{{1,10}} <colon> ) (?P<later_types> {_TYPES} ) )?
    )?"""
)
_TAIL = rule("(?: <open> [^<close><stop>]{0,20} <close>? | [^<comma><semicolon><stop><plus><and><or><open>] )*")
_MORE_ARITHMETIC = rule(
    """<slash>? <number> (?! [<number><slash><unit>] )                      # /2, but not a critical's /19-20
     | <plus> [<word><capital><ability>]{1,4} <type>? <damage>              # + its level fire damage
     | (?<= <close> ) <capital>                                             # a page's footer has cut it off"""
)
_LATER_TYPE = rule(
    """<plus> [<word><capital><ability>]{1,4} <type> <damage>              # + its level fire damage
     | <slash> <number>{1,2} <type>                                         # /19-20 bludgeoning"""
)
_BEFORE_BARE_DICE = word_set("open colon comma semicolon bonus to_hit damage takes deals hit plus and stop")
_AFTER_OTHER_DICE = word_set("word capital unit attacks target to_hit")  # `1d4 rounds`, `1d3 nearby enemies`
_ENDS_AN_EFFECT = re.compile(
    r"\buntil (?:[^,;:]{0,60} or takes|(?:it|they|the \w+) (?:takes?|has taken|is dealt))(?: at least| more than)?$"
)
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
        return f"{self.formula} {quoted_if_reserved(self.type)}" if self.type else self.formula


def find_parts(tokens: Tokens) -> list[Part]:
    parts: list[Part] = []
    for match in reversed(list(tokens.find_all(_PART, tokens.all))):  # a part's tail ends where the next part starts
        if part := _read_part(tokens, match, parts[-1].span.start if parts else tokens.all.end):
            parts.append(part)
    return parts[::-1]


def is_delayed(tokens: Tokens, part: Part) -> bool:
    """Return whether the part is dealt at another time, as in `at the start of its turn` or `until it takes`."""
    opening = Span(tokens.sentence_at(part.span.start).start, part.span.start)
    if _ENDS_AN_EFFECT.search(tokens.words(opening)[-100:]):
        return True
    return tokens.has(part.tail, "later") or (tokens.has(opening, "later") and not tokens.has(opening, "save"))


def _read_part(tokens: Tokens, match: re.Match[str], limit: int) -> Part | None:
    has_dice = tokens.has(Span(*match.span("amount")), "dice")
    type_ = tokens.first_value(match.span("types" if match["types"] else "later_types"), "type")
    is_named = bool(match["named"] or match["new_type"] or match["untyped"] or (has_dice and type_))
    if match["ability"] or not (is_named or _stands_alone(tokens, match, has_dice or bool(type_))):
        return None
    formula, guess = _formula(tokens, match, limit)
    if match["new_type"] and could_be_a_type(word := tokens.items[match.start("new_type")].value):
        type_ = next(
            (known for known in sorted(KNOWN_TYPES) if len(word) > 3 and known.startswith(word)), word
        )  # bludg.
        guess = f"{quoted(word)} is a new damage type" if type_ == word else guess
    elif not is_named and (later := tokens.match(_LATER_TYPE, Span(match.end(), limit))):
        type_ = tokens.first_value(later.span(), "type")
        guess = f"{quoted(tokens.words((match.start(), later.end())))} is read as {formula} {type_}"
    tail = tokens.match(_TAIL, Span(match.end(), limit))
    assert tail is not None
    nearby = Span(max(0, match.start() - 1), match.end("remarks"))
    is_ongoing, is_extra = tokens.has(nearby, "ongoing"), tokens.has(nearby, "extra")
    return Part(
        Span(*match.span()), Span(*tail.span()), formula, type_, is_named, has_dice, is_ongoing, is_extra, guess
    )


def _formula(tokens: Tokens, match: re.Match[str], limit: int) -> tuple[str, str]:
    """Return the amount in our notation, and a guess if one was needed."""
    dice = tokens.first_value(match.span("amount"), "dice")
    written = dice or tokens.first_value(match.span("amount"), "number", "bonus")
    written += tokens.first_value(match.span("modifier"), "bonus")
    formula = re.sub("[×x]", "*", written.replace(" ", "").replace("w", "d").replace("+-", "-"))
    if twice := _SAME_DIE_TWICE.fullmatch(formula):
        return f"2d{twice[1]}kh1", f"{quoted(formula)} keeps the higher die, as in Cairn"
    formula = re.sub(r"(?<!\d)d", "1d", formula).removeprefix("+").removesuffix("+0")
    end = match.end("amount")
    more = tokens.match(_MORE_ARITHMETIC, Span(end, limit)) if dice and end == match.end() else None
    if more or match["unknown"]:
        return formula, f"{quoted(tokens.words((match.start(), more.end() if more else end)))} is read as {formula}"
    return formula, ""


def _stands_alone(tokens: Tokens, match: re.Match[str], has_dice_or_type: bool) -> bool:
    """Return whether an amount that is not called damage is where only damage would be: `bite +3 (1d6)`."""
    earlier, before = tokens.kind_at(match.start() - 2), tokens.kind_at(match.start() - 1)
    after = tokens.kind_at(match.end())
    follows_label = before == "colon" and earlier in ("damage", "hit")
    if has_dice_or_type and follows_label and earlier == "damage":
        return after != "unit"
    if has_dice_or_type:
        has_average = tokens.kind_at(match.start()) == "number" and tokens.kind_at(match.end() - 1) == "close"
        return before in _BEFORE_BARE_DICE and (after not in _AFTER_OTHER_DICE or (has_average and after == "capital"))
    is_enclosed = before == "open" and after in ("close", "plus") and earlier != "number"
    return is_enclosed or ((follows_label or before == "damage") and after in ("stop", "plus"))
