"""A fight's records as JSON, and what differs between two fights. Undo and the file are built on these."""

from collections.abc import Iterable
from operator import is_not
from typing import Any, NamedTuple

from gritkeeper.domain.fight.state import ConditionList, EncounterInfo, Fight, Order, Participant, Turn
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import Value

Json = dict[str, Any]


class RecordKind(NamedTuple):
    attribute: str  # of Fight
    model: type[Value] | None = None  # None if the combatant's ruleset supplies it


# The keys are stored in campaign files, and never change.
FIGHT_RECORDS = {
    "heading": RecordKind("info", EncounterInfo),
    "order": RecordKind("order", Order),
    "turn": RecordKind("turn", Turn),
}
COMBATANT_RECORDS = {
    "profiles": RecordKind("profiles"),
    "pools": RecordKind("pools"),
    "borne": RecordKind("conditions", ConditionList),
    "seats": RecordKind("participants", Participant),
    "origins": RecordKind("origins", Origin),
}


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
    pairs = [(kind, 0, getattr(before, name), getattr(after, name)) for kind, (name, _) in FIGHT_RECORDS.items()]
    for kind, (name, _) in COMBATANT_RECORDS.items():
        old, new = getattr(before, name), getattr(after, name)
        if list(old) != list(new) or any(map(is_not, old.values(), new.values())):
            pairs += [(kind, who, old.get(who), new.get(who)) for who in old | new if old.get(who) is not new.get(who)]
    dumped = (Change(kind, who, _json(old), _json(new)) for kind, who, old, new in pairs if old is not new)
    return [change for change in dumped if change.before != change.after]


def records_of(fight: Fight) -> list[Record]:
    return [Record(kind, 0, _json(getattr(fight, name))) for kind, (name, _) in FIGHT_RECORDS.items()] + [
        Record(kind, who, _json(value))
        for kind, (name, _) in COMBATANT_RECORDS.items()
        for who, value in getattr(fight, name).items()
    ]


def restored(fight: Fight, records: Iterable[Record], rulesets: RulesetRegistry) -> Fight:
    """A copy of the fight with these records put in, each validated."""
    fight = fight.copy()
    put_in(fight, records, rulesets)
    return fight


def put_in(fight: Fight, records: Iterable[Record], rulesets: RulesetRegistry) -> None:
    # Profiles first: they say which ruleset reads the pools.
    for kind, who, data in sorted(records, key=lambda record: record.kind != "profiles"):
        attribute, model = FIGHT_RECORDS.get(kind) or COMBATANT_RECORDS[kind]
        if model and kind in FIGHT_RECORDS:
            setattr(fight, attribute, model.model_validate(data))
        elif data is None:
            getattr(fight, attribute).pop(who, None)
        elif model:
            getattr(fight, attribute)[who] = model.model_validate(data)
        elif kind == "profiles":
            fight.profiles[who] = rulesets[data["ruleset"]].profile_model.model_validate(data)
        else:
            fight.pools[who] = rulesets[fight.profiles[who].ruleset].pools_model.model_validate(data)


def as_they_were(backwards: Iterable[list[Change]]) -> list[Record]:
    """Each record that these steps changed, as it was before the earliest of them."""
    return list({change[:2]: change.old for changed in backwards for change in changed}.values())
