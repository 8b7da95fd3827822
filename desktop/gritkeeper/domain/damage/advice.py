"""Says why a token does not belong in a formula, and what to type instead."""

from collections.abc import Container, Sequence
from dataclasses import replace

from gritkeeper.domain.damage import words
from gritkeeper.domain.damage.formula import Dice, PartFormula, Term, format_formula
from gritkeeper.domain.damage.part_list import format_scaled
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


def misplaced(token: Token, before: Sequence[PartFormula]) -> NotationError:
    """Return the error for a token that cannot come after these parts, of which there may be none."""
    text, so_far = token.text, format_formula(before)
    match token.kind:
        case "end":
            return NotationError("", "Type an amount", "7", _EXAMPLE)
        case "fraction":
            return NotationError(f"“{text}” is not a whole number.")
        case "no_sides":
            cause = f"“{text}” needs the number of sides."
            return NotationError(cause, "Add it", f"{text}6", word=token.word)
        case "close":
            return NotationError(f"“{text}” closes no bracket.")
        case "threat_range" if before:
            return NotationError("A critical range or multiplier is no part of the damage.", "Leave it out", so_far)
        case "word" if words.is_reserved(token.word):
            error = _reserved_word(token.word, before)
            error.word = token.word
            return error
        case "word" | "quoted":
            cause = f"“{text}” needs its own amount."
            if before and not before[-1].type:  # it may stand for a number, as in 1d8+STR
                return NotationError(
                    cause, "Write a number in its place, or before it", f"{so_far}+3", f"{so_far}+3 {text}"
                )
            return NotationError(cause, "Put the amount first", f"{so_far} + 3 {text}" if before else f"3 {text}")
    return NotationError(f"“{text}” does not belong here.", "Use numbers, dice, + and −", so_far or _EXAMPLE)


def _reserved_word(word: str, before: Sequence[PartFormula]) -> NotationError:
    so_far, cause = format_formula(before), f"“{word}” is not a damage type."
    for group, advice in _NOTATION_ADVICE:
        if word in group:
            return NotationError(cause, *(text.format(word) for text in advice))
    if word in words.HEALING_WORDS:
        return NotationError(cause, "To heal, start with +", f"+{before[0].amount_text if before else 4}")
    if not before:
        return NotationError(f"“{word}” is not an amount.", "Start with a number or dice", "7", _EXAMPLE)
    if word in words.CRITICAL_WORDS:
        twice_the_dice = [format_formula(map(_with_twice_the_dice, before))] if before[0].has_dice else []
        return NotationError(cause, "Write what the critical hit deals", *twice_the_dice, format_scaled(before, 2))
    if word in words.CHOICE_WORDS:
        return NotationError(f"“{word}” leaves a choice.", "Write only the one that counts", so_far)
    return NotationError(cause, "Write only the amount and its type", so_far)


def _with_twice_the_dice(part: PartFormula) -> PartFormula:
    terms: list[Term] = []
    for term in part.terms:
        if isinstance(term.value, Dice) and not term.value.keep:
            terms.append(Term(term.sign, replace(term.value, count=2 * term.value.count)))
        else:
            terms += [term] if isinstance(term.value, int) else [term, term]
    return replace(part, terms=tuple(terms))
