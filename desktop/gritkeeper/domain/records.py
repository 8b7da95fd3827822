"""A fight's records as JSON, and what differs between two fights. Undo and the file are built on these."""

from collections.abc import Iterable
from operator import is_not
from typing import Any, NamedTuple

from gritkeeper.domain.fight import PER_COMBATANT, Borne, Fight, Heading, Order, Seat, Turn
from gritkeeper.domain.ruleset import Rulesets
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import Value

Json = dict[str, Any]

# A kind is the name of a field of Fight, and is stored in campaign files.
_ONE_PER_FIGHT: dict[str, type[Value]] = {"heading": Heading, "order": Order, "turn": Turn}
_SAME_IN_EVERY_GAME: dict[str, type[Value]] = {"borne": Borne, "seats": Seat, "origins": Origin}


class Record(NamedTuple):
    kind: str
    who: int  # 0 for the fight's own
    data: Json | None  # None when it does not exist


class Change(NamedTuple):
    kind: str
    who: int
    before: Json | None
    after: Json | None

    @property
    def old(self) -> Record:
        return Record(self.kind, self.who, self.before)

    @property
    def new(self) -> Record:
        return Record(self.kind, self.who, self.after)


def _json(value: Value | None) -> Json | None:
    return None if value is None else value.model_dump(mode="json")


def changes(before: Fight, after: Fight) -> list[Change]:
    """A record that a command left alone is the very same object, which is quicker to tell than an equal one."""
    pairs = [(kind, 0, getattr(before, kind), getattr(after, kind)) for kind in _ONE_PER_FIGHT]
    for kind in PER_COMBATANT:
        old, new = getattr(before, kind), getattr(after, kind)
        if list(old) != list(new) or any(map(is_not, old.values(), new.values())):
            pairs += [(kind, who, old.get(who), new.get(who)) for who in old | new if old.get(who) is not new.get(who)]
    dumped = (Change(kind, who, _json(old), _json(new)) for kind, who, old, new in pairs if old is not new)
    return [change for change in dumped if change.before != change.after]


def records_of(fight: Fight) -> list[Record]:
    return [Record(kind, 0, _json(getattr(fight, kind))) for kind in _ONE_PER_FIGHT] + [
        Record(kind, who, _json(value)) for kind in PER_COMBATANT for who, value in getattr(fight, kind).items()
    ]


def restored(fight: Fight, records: Iterable[Record], rulesets: Rulesets) -> Fight:
    """A copy of the fight with these records put in, each validated."""
    fight = fight.copy()
    put_in(fight, records, rulesets)
    return fight


def put_in(fight: Fight, records: Iterable[Record], rulesets: Rulesets) -> None:
    # Profiles first: they say which ruleset reads the pools.
    for kind, who, data in sorted(records, key=lambda record: record.kind != "profiles"):
        if kind in _ONE_PER_FIGHT:
            setattr(fight, kind, _ONE_PER_FIGHT[kind].model_validate(data))
        elif data is None:
            getattr(fight, kind).pop(who, None)
        elif kind == "profiles":
            fight.profiles[who] = rulesets[data["ruleset"]].profile_model.model_validate(data)
        elif kind == "pools":
            fight.pools[who] = rulesets[fight.profiles[who].ruleset].pools_model.model_validate(data)
        else:
            getattr(fight, kind)[who] = _SAME_IN_EVERY_GAME[kind].model_validate(data)


def as_they_were(backwards: Iterable[list[Change]]) -> list[Record]:
    """Each record that these steps changed, as it was before the earliest of them."""
    return list({change[:2]: change.old for changed in backwards for change in changed}.values())
