"""What is handed to the file, and read back from it, about statblocks. Free of SQLModel."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gritkeeper.domain.records import Json, Record


class Card(NamedTuple):
    """All that a list of statblocks shows."""

    key: int
    name: str
    ruleset: str
    role: str
    tags: str
    health: int
    summary: str


class Filed(NamedTuple):
    card: Card
    in_party: bool
    data: str

    def under(self, key: int) -> "Filed":
        return Filed(Card(key, *self.card[1:]), self.in_party, self.data)


class Amending(NamedTuple):
    """One step of the campaign's own history."""

    label: str
    put: Sequence[Filed] = ()
    dropped: Sequence[int] = ()
    portraits: Mapping[str, bytes] = {}
    rules: Json | None = None
    retired_encounter: int | None = None
    fresh_encounter: Sequence[Record] = ()
