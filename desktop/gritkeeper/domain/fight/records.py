"""Converts a fight to and from JSON records, and finds those that a command changed. Saving and undo use these."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gritkeeper.domain.fight.clocks import ClockList
from gritkeeper.domain.fight.state import ConditionList, EncounterInfo, Fight, Participant, TurnOrder, TurnState
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import Value

JsonObject = dict[str, Any]


class RecordKind(NamedTuple):
    attribute: str  # of Fight
    model: type[Value] | None = None  # None if the combatant's ruleset supplies it


# The keys are stored in campaign files, and never change.
FIGHT_RECORDS = {
    "heading": RecordKind("info", EncounterInfo),
    "order": RecordKind("order", TurnOrder),
    "turn": RecordKind("turn", TurnState),
    "clocks": RecordKind("clocks", ClockList),  # a fight that has never had a clock lacks this one
}
COMBATANT_RECORDS = {
    "profiles": RecordKind("profiles"),
    "pools": RecordKind("pools"),
    "borne": RecordKind("conditions", ConditionList),
    "seats": RecordKind("participants", Participant),
    "origins": RecordKind("origins", Origin),
}


class FightRecord(NamedTuple):
    """One stored piece of a fight, such as one combatant's pools."""

    kind: str  # a key of FIGHT_RECORDS or COMBATANT_RECORDS
    who: int  # 0 for a record of the whole fight
    data: JsonObject | None  # None if the record does not exist


class RecordChange(NamedTuple):
    kind: str
    who: int
    before: JsonObject | None
    after: JsonObject | None

    @property
    def old_record(self) -> FightRecord:
        return FightRecord(self.kind, self.who, self.before)

    @property
    def new_record(self) -> FightRecord:
        return FightRecord(self.kind, self.who, self.after)


def _to_json(value: Value | None) -> JsonObject | None:
    return None if value is None else value.model_dump(mode="json")


def changes_between(before: Fight, after: Fight) -> list[RecordChange]:
    # A record that a command left alone is still the same object, so only the others are dumped and compared.
    changes = []
    for kind, (name, _) in FIGHT_RECORDS.items():
        old, new = getattr(before, name), getattr(after, name)
        if old is not new:
            changes.append(RecordChange(kind, 0, _to_json(old), _to_json(new)))
    for kind, (name, _) in COMBATANT_RECORDS.items():
        old, new = getattr(before, name), getattr(after, name)
        if old != new:  # this too looks first at whether two values are the same object
            for who in old | new:
                if old.get(who) is not new.get(who):
                    changes.append(RecordChange(kind, who, _to_json(old.get(who)), _to_json(new.get(who))))
    return [change for change in changes if change.before != change.after]


def records_of(fight: Fight) -> list[FightRecord]:
    kinds = [kind for kind in FIGHT_RECORDS if kind != "clocks" or fight.clocks.clocks]
    records = [FightRecord(kind, 0, _to_json(getattr(fight, FIGHT_RECORDS[kind].attribute))) for kind in kinds]
    for kind, (name, _) in COMBATANT_RECORDS.items():
        records += [FightRecord(kind, who, _to_json(value)) for who, value in getattr(fight, name).items()]
    return records


def with_records(fight: Fight, records: Iterable[FightRecord], rulesets: RulesetRegistry) -> Fight:
    fight = fight.copy()
    load_records(fight, records, rulesets)
    return fight


def load_records(fight: Fight, records: Iterable[FightRecord], rulesets: RulesetRegistry) -> None:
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
            fight.profiles[who] = rulesets[data["ruleset"]].load_profile(data)
        else:
            fight.pools[who] = rulesets[fight.profiles[who].ruleset].pools_model.model_validate(data)
