"""What is handed to the file, and read back from it, about statblocks. Free of SQLModel."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from gritkeeper.domain.fight.records import Json, Record

Writer = Literal["nobody", "the GM", "another fight"]  # the GM writes through the campaign's own history


class StatblockSummary(NamedTuple):
    """All that a list of statblocks shows."""

    key: int
    name: str
    ruleset: str
    role: str
    tags: str
    health: int
    summary: str


class StatblockRecord(NamedTuple):
    card: StatblockSummary
    in_party: bool
    data: str

    def under(self, key: int) -> "StatblockRecord":
        return StatblockRecord(StatblockSummary(key, *self.card[1:]), self.in_party, self.data)

    def as_row(self, added: int) -> Json:
        return {**self.card._asdict(), "in_party": self.in_party, "data": self.data, "added": added}


class Handing(NamedTuple):
    """What passes between the campaign's statblocks and a new step of an encounter."""

    keys: Collection[int]  # of those that it stores, changed or not
    put: Sequence[StatblockRecord]  # those that it changes
    read: Collection[int]  # of those that the fight now has as the campaign does
    staying: Collection[int]  # of those that it stores and that go on fighting
    noted: Collection[int]  # of the party members for whom it records how far their stacks have come
    unread: Collection[int]  # of those whose last reading a correction has deleted


class StepChange(NamedTuple):
    """What a step did to one statblock that a fight has written."""

    id: int
    key: int
    edit_only: bool  # it left the hurts alone
    can_undo: bool  # it is applied, and is either only an edit or the last to have written the hurts
    can_redo: bool  # it is taken back, and is either only an edit or nothing has written the hurts since
    is_overtaken: bool  # another fight has begun, ended or read the statblock since
    before: Json | None  # these two are given only for an amendment
    after: Json | None


class Rewinding(NamedTuple):
    """What an undo or a redo does to the statblocks that a fight has written."""

    put: Sequence[StatblockRecord] = ()
    dropped: Sequence[int] = ()
    toggled: Sequence[int] = ()  # the ids of the changes that it takes back, or applies again
    abandoned: Sequence[int] = ()  # the ids of the changes that are never to be applied again
    note: str = ""  # tells the GM who stays as they are


class CampaignEdit(NamedTuple):
    """One step of the campaign's own history."""

    label: str
    put: Sequence[StatblockRecord] = ()
    dropped: Sequence[int] = ()
    portraits: Mapping[str, bytes] = {}
    rules: Json | None = None
    retired_encounter: int | None = None
    fresh_encounter: Sequence[Record] = ()
