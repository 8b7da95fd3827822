"""The places in a campaign that a search result or a link can lead to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EncounterPlace:
    """An encounter on the Encounters screen."""

    id: int


@dataclass(frozen=True)
class FightPlace:
    """An encounter that has been played, in the Journal."""

    encounter: int


@dataclass(frozen=True)
class LogPlace:
    encounter: int
    entry: int  # its number in the encounter's `Log`
    line: int = 0  # its index among the entry's lines


@dataclass(frozen=True)
class StatblockPlace:
    key: int  # of a creature or a character


@dataclass(frozen=True)
class NightPlace:
    id: int


Place = EncounterPlace | FightPlace | LogPlace | StatblockPlace | NightPlace
