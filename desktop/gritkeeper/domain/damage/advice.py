"""Says why a text is not a formula, and what to type instead. No rewrite leaves out anything that has a meaning."""

import re
from collections.abc import Container
from dataclasses import replace

from gritkeeper.domain.damage import words
from gritkeeper.domain.damage.formula import MAX_DICE, Dice, Formula, PartFormula, Term, format_formula
from gritkeeper.domain.damage.part_list import PartList, format_scaled
from gritkeeper.domain.damage.sentences import healing_word_in, share_in, without_sentence_words
from gritkeeper.domain.damage.tokens import NotationError, Token

_EXAMPLE = "2d6+3 fire"
# Each has words of notation, and then where they belong, with examples. {} stands for the word.
_NOTATION_ADVICE: tuple[tuple[Container[str], tuple[str, ...]], ...] = (
    (words.SCALE_WORDS, ("Put it right after an amount", "8d6 {}")),
    (words.ADVANTAGE_WORDS, ("Put it right after a die", "1d20 {}")),
    (words.KEEP_WORDS, ("To keep or drop dice, put kh, kl, dh or dl right after them", "2d20kh", "4d6dl1")),
    (words.REROLL_WORDS, ("To reroll, put r and the face right after the dice", "2d6r1")),
    (words.EXPLODE_WORDS, ("To make dice explode, put ! right after them", "2d6!")),
    (("ap",), ("To pierce, end with ap and a number", "9 ap 2")),
)
_DIVISION = r"(?P<dividend>[\w!]+|\([^()]*\)) ?/ ?(?P<divisor>[1-9]\d{0,5})"
_ROUNDING_FUNCTION = re.compile(rf"\b(?P<name>floor|ceil) ?\((?: ?{_DIVISION} ?\))?", re.IGNORECASE)
_ROUNDED_UP = re.compile(
    rf"(?:(?:^|(?<=^\+)){_DIVISION}(?P<type> [^\W\d]+)??,? )?\(?\b(?P<name>round(?:ed|ing)? up)\b\)?", re.IGNORECASE
)


def misworded(text: str) -> NotationError | None:
    """Return the error for a refused text whose wording as a whole shows what was meant, as `floor(8d6/2)` does."""
    if text.startswith("+") and (share := share_in(text)):
        advice = "To heal that share of the maximum health, type a percentage"
        if (share * 100).denominator > 1:
            return NotationError(f"{share} is not a whole percentage. Type the points, or a percentage.", word="%")
        return NotationError(f"“{text[1:].strip()}” needs an amount.", advice, f"+{share * 100}%", word="%")
    if match := _ROUNDING_FUNCTION.search(text) or _ROUNDED_UP.search(text):
        cause = f"“{match['name']}” is not understood: / always rounds down."
        if not match["divisor"]:
            return NotationError(cause)
        dividend, divisor, rounds_down = match["dividend"], int(match["divisor"]), match["name"].lower() == "floor"
        before, after = text[: match.start()], (match.groupdict().get("type") or "") + text[match.end() :]
        if rounds_down:
            return NotationError(cause, "Leave it out", rewrites=[f"{before}({dividend}/{divisor}){after}"])
        division = f"({dividend}+{divisor - 1})/{divisor}"
        example = before + (f"({division})" if before.strip("+") else division) + after
        return NotationError(cause, f"To round up, add {divisor - 1} before dividing", example)
    if not text.startswith("+") and (word := healing_word_in(text)):
        cause = f"“{word}” is not part of an amount."
        return NotationError(cause, "To heal, start with +", rewrites=[without_sentence_words(text)], word=word)
    return None


def repeated(count: int, operator: Token, rest: Formula, heals: bool) -> NotationError:
    """Return the error for `3x 1d4+1 force`. `rest` is what follows the x, if that is all the rest of the formula."""
    cause = f"“{count} {operator.text}” before dice may be one hit or {count} attacks. Enter attacks one at a time."
    if len(rest) != 1 or count > MAX_DICE:
        return NotationError(cause)
    choices = format_formula([_rolled_again(rest[0], count, with_numbers=True)]), f"({rest[0]})*{count}"
    advice = "For one hit, roll all the dice or multiply one roll"
    return NotationError(cause, advice, rewrites=("+" * heals + choice for choice in choices))


def misplaced(text: str, token: Token, found: PartList) -> NotationError:
    """Return the error for a token of the text that cannot come after what was found, which may be nothing."""
    before, written, after = text[: token.start], token.text, text[token.end :]
    match token.kind:
        case "end":
            return NotationError("", "Type an amount", "7", _EXAMPLE)
        case "fraction":
            return NotationError(f"“{written}” is not a whole number.")
        case "no_sides":
            cause = f"“{written}” needs the number of sides."
            return NotationError(cause, "Add it", rewrites=[f"{before}{written}6{after}"], word=token.word)
        case "close":
            return NotationError(f"“{written}” closes no bracket.")
        case "threat_range" if found.parts:
            cause = f"“{written}” is a critical range or multiplier, and no part of the damage."
            return NotationError(cause, "Leave it out", rewrites=[before + re.sub(r"^ ?/ ?[x×]\d", "", after)])
        case "other" if re.fullmatch(r"[kt]\d+", token.word) and re.search(r"(?:^|[-+ (])\d*$", before):
            cause = f"“{written}” is not understood. To keep dice, put kh right after them."
            is_a_die = re.search(r"(?:^|[-+(]) ?\d*$", before)
            rewrites = [f"{before}d{written[1:]}{after}"] if is_a_die else []
            return NotationError(cause, "For a die, write d", rewrites=rewrites)
        case "word" if words.is_reserved(token.word):
            error = _reserved_word(text, token, found)
            starts_a_phrase = after[1:2].isalnum() and token.word not in words.HEALING_WORDS
            error.word = "" if starts_a_phrase else token.word
            return error
        case "word" | "quoted":
            cause = f"“{written}” needs its own amount."
            if found.parts:  # it may stand for a number, as in 1d8+STR
                return NotationError(f"{cause} Write a number in its place, or before it.")
            is_one_amount = not before and re.fullmatch(r" \d[-+\dd ]*", after)
            return NotationError(
                cause, "Put the amount first", rewrites=[f"{after} {written}"] if is_one_amount else []
            )
    return NotationError(f"“{written}” does not belong here. Use numbers, dice, + and −.")


def _reserved_word(text: str, token: Token, found: PartList) -> NotationError:
    word, parts = token.word, found.finished()
    cause = f"“{word}” is not {'a damage type' if parts else 'an amount'}."
    for group, advice in _NOTATION_ADVICE:
        if word in group:
            return NotationError(cause, *(each.format(word) for each in advice))
    if word in words.FILLER_WORDS | words.HEALING_WORDS:
        return NotationError(cause, "Leave it out", rewrites=[without_sentence_words(text)])
    if word in words.CRITICAL_WORDS and parts:
        twice_the_dice = [format_formula(_rolled_again(part, 2) for part in parts)] if parts[0].has_dice else []
        choices = (
            text[: found.start] + each + text[token.end :] for each in (*twice_the_dice, format_scaled(parts, 2))
        )
        return NotationError(cause, "Write what the critical hit deals", rewrites=choices)
    if word in words.CHOICE_WORDS and parts:
        return NotationError(f"“{word}” leaves a choice. Write only the one that counts.")
    rest = text[token.start :]
    return NotationError(cause if rest == token.text else f"“{rest}” is not understood: {cause}")


def _rolled_again(part: PartFormula, count: int, with_numbers: bool = False) -> PartFormula:
    """Return the part with its dice rolled `count` times, and perhaps with its numbers added as often."""
    terms: list[Term] = []
    for term in part.terms:
        if isinstance(term.value, int):
            terms.append(Term(term.sign, term.value * (count if with_numbers else 1)))
        elif isinstance(term.value, Dice) and not term.value.keep:
            terms.append(Term(term.sign, replace(term.value, count=count * term.value.count)))
        else:
            terms += [term] * count
    return replace(part, terms=tuple(terms))
