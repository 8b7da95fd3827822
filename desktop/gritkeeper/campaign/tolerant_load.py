"""Reads as much of a fight, or of the rules, as is sound. Nothing here writes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from gritkeeper.campaign.corruption import MISSHAPEN, DamagedRecords
from gritkeeper.campaign.default_rules import completed
from gritkeeper.domain.fight.records import Json, Record, put_in
from gritkeeper.domain.fight.state import PER_COMBATANT, EncounterInfo, Fight, Participant
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Inputs, copy_with
from gritkeeper.rulesets import RulesetClasses


def load_fight_tolerantly(
    records: Iterable[Record], rulesets: RulesetRegistry, flaws: DamagedRecords
) -> tuple[Fight, frozenset[int]]:
    """And the combatants that are set aside. It raises if the fight's own records are damaged."""
    by_who = defaultdict[int, list[Record]](list)
    for record in records:
        by_who[record.who].append(record)
    fight, own = Fight(EncounterInfo(name="")), {record.kind: record for record in by_who.pop(0, [])}
    put_in(fight, (own[kind] for kind in ("heading", "order", "turn")), rulesets)
    aside = set()
    for who in sorted({*by_who, *fight.order.slot_ids}):
        try:
            put_in(fight, by_who[who], rulesets)
            _vet(fight, who, rulesets, is_seat_alone=len(by_who[who]) == 1)
        except MISSHAPEN as error:
            flaws.flag(f"{_name(by_who[who])} in {fight.info.name}", error)
            aside.add(who)
    return without(fight, aside), frozenset(aside)


def _vet(fight: Fight, who: int, rulesets: RulesetRegistry, is_seat_alone: bool) -> None:
    """One that was removed keeps its seat while a duration counts its turns."""
    _ = fight.participants[who], fight.order.slot_ids.index(who)
    if not is_seat_alone:
        rulesets[fight.profiles[who].ruleset].display.gauges(fight.target(who))


def _name(records: list[Record]) -> str:
    profile = next((record.data for record in records if record.kind == "profiles"), None)
    return str(profile.get("name", "A combatant")) if isinstance(profile, dict) else "A combatant"


def without(fight: Fight, aside: Collection[int]) -> Fight:
    """Their seats stay empty, so that they have their places if they are mended."""
    for who in aside:
        seat = fight.participants.get(who, Participant(hidden=True))  # it may have been a secret
        for kind in PER_COMBATANT:
            getattr(fight, kind).pop(who, None)
        if who in fight.order.slot_ids:
            fight.participants[who] = seat
    if fight.turn.active_slot is not None and fight.turn.active_slot not in fight.profiles:
        fight.turn = copy_with(fight.turn, active_slot=None)
    return fight


def load_rules_tolerantly(stored: Json, flaws: DamagedRecords) -> tuple[Rules, RulesetRegistry]:
    """What is damaged in the rules gives way to what is usual."""
    try:
        rules = completed(stored)
    except MISSHAPEN as error:
        flaws.flag("A part of the rules", error)
        sound: Json = {}
        for part in _parts(stored):
            with DamagedRecords().noting(""):
                completed(more := sound | {key: _joined(sound.get(key), value) for key, value in part.items()})
                sound = more
        rules = completed(sound)
    return rules, _TolerantRegistry(rules, flaws)


def _parts(stored: object) -> Iterator[Json]:
    for key, value in stored.items() if isinstance(stored, dict) else ():
        yield from ({key: {id_: value[id_]}} for id_ in value) if isinstance(value, dict) else [{key: value}]


def _joined(had: object, more: object) -> object:
    return had | more if isinstance(had, dict) and isinstance(more, dict) else more


class _TolerantRegistry(RulesetRegistry):
    """A game whose stored house rules are damaged is flagged when it is first played, and gets its default ones."""

    def __init__(self, rules: Rules, flaws: DamagedRecords) -> None:
        super().__init__(RulesetClasses(), rules)
        self._flaws = flaws

    def _make(self, id_: str, house: Inputs) -> AnyRuleset:
        with_defaults = super()._make(id_, {})
        with self._flaws.noting(f"A house rule of {with_defaults.name}"):
            return super()._make(id_, house)
        return with_defaults
