"""A finished recap. It is all plain text, which the window, paper, Markdown and the player display each lay out."""

from typing import NamedTuple

_MAX_CHIEF_ATTACKERS = 12


class Figure(NamedTuple):
    label: str  # "Biggest hit"
    value: str  # "14"


class Passage(NamedTuple):
    heading: str  # it may be empty
    paragraphs: tuple[str, ...]


class Recap(NamedTuple):
    title: str
    for_players: bool
    passages: tuple[Passage, ...] = ()
    figures: tuple[Figure, ...] = ()
    attackers: tuple[tuple[str, ...], ...] = ()  # headings, then a row for each attacker; only the GM's version has it

    @property
    def chief_attackers(self) -> tuple[tuple[str, ...], ...]:
        """The start of that table, for where it cannot scroll."""
        return self.attackers[: 1 + _MAX_CHIEF_ATTACKERS]

    def __str__(self) -> str:
        texts = (text for heading, paragraphs in self.passages for text in (heading, *paragraphs) if text)
        figures = (f"{label}: {value}" for label, value in self.figures)
        return "\n".join((self.title, *texts, *figures, *(" | ".join(row) for row in self.attackers)))
