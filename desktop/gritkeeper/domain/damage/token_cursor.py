"""The parser's place in a formula's tokens, and what it can see from there."""

from gritkeeper.domain.damage import words
from gritkeeper.domain.damage.tokens import NotationError, Token, tokenize

_MAX_STEPS = 30  # brackets, multiplications and divisions, each of which nests what came before


class TokenCursor:
    def __init__(self, text: str) -> None:
        end = Token("end", "", start=len(text))
        self._text = text
        self._tokens = [*tokenize(text), end, end, end, end]  # so that looking ahead never runs off the end
        self._at = self._steps = 0

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[self._at + ahead]

    def _take(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _rewrites(self, start: int, *others: str) -> list[str]:
        """Return the text with each of the others in place of what has been read since `start`."""
        return [f"{self._text[:start]}{other} {self._text[self._peek().start :]}" for other in others]

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise NotationError(f"Too many brackets, multiplications and divisions: {_MAX_STEPS} at most.")

    def _close(self, opening: Token) -> None:
        if self._take().text != {"(": ")", "[": "]"}[opening.text]:
            raise NotationError(f"“{opening.text}” is not closed.")

    def _is_bracketed_number(self) -> bool:
        return (self._peek().kind, self._peek(1).kind, self._peek(2).kind) == ("open", "number", "close")

    def _is_comma_and(self, token: Token) -> bool:
        return token.text == "," and self._peek().kind == "plus" and self._peek().text != ","

    def _type_ahead(self) -> str | None:
        """Return the type that the words after this amount will give it."""
        for token in self._tokens[self._at :]:
            if token.kind == "quoted" or (token.kind == "word" and not words.is_reserved(token.word)):
                return token.word.strip('"')
            if token.kind not in ("word", "open"):
                break
        return None
