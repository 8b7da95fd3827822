"""Converts a fight to and from JSON records, and finds those that a command changed. Saving and undo use these."""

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
    """One stored piece of a fight, such as one combatant's pools."""

    kind: str  # a key of FIGHT_RECORDS or COMBATANT_RECORDS
    who: int  # 0 for a record of the whole fight
    data: Json | None  # None if the record does not exist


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


def _to_json(value: Value | None) -> Json | None:
    return None if value is None else value.model_dump(mode="json")


def changes(before: Fight, after: Fight) -> list[Change]:
    # A record that a command left alone is still the same object, so only the others are dumped and compared.
    pairs = [(kind, 0, getattr(before, name), getattr(after, name)) for kind, (name, _) in FIGHT_RECORDS.items()]
    for kind, (name, _) in COMBATANT_RECORDS.items():
        old, new = getattr(before, name), getattr(after, name)
        if list(old) != list(new) or any(map(is_not, old.values(), new.values())):
            pairs += [(kind, who, old.get(who), new.get(who)) for who in old | new if old.get(who) is not new.get(who)]
    dumped = (Change(kind, who, _to_json(old), _to_json(new)) for kind, who, old, new in pairs if old is not new)
    return [change for change in dumped if change.before != change.after]


def records_of(fight: Fight) -> list[Record]:
    records = [Record(kind, 0, _to_json(getattr(fight, name))) for kind, (name, _) in FIGHT_RECORDS.items()]
    for kind, (name, _) in COMBATANT_RECORDS.items():
        records += [Record(kind, who, _to_json(value)) for who, value in getattr(fight, name).items()]
    return records


def restored(fight: Fight, records: Iterable[Record], rulesets: RulesetRegistry) -> Fight:
    fight = fight.copy()
    put_in(fight, records, rulesets)
    return fight


def put_in(fight: Fight, records: Iterable[Record], rulesets: RulesetRegistry) -> None:
    """Validate the records and set them in the fight. Profiles go first, since they name the pools' ruleset."""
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


def as_they_were(newest_first: Iterable[list[Change]]) -> list[Record]:
    """Return each record that these log entries changed, as it was before the earliest of them."""
    earliest = {(change.kind, change.who): change.old for entry in newest_first for change in entry}
    return list(earliest.values())
