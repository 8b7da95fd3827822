"""Loads the undamaged parts of a fight or of the rules, and flags the rest. Nothing here writes to the file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from gritkeeper.campaign.corruption import CorruptRecord, DamagedRecords
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import PLAINEST_GAME, shipped_definition
from gritkeeper.domain.fight.records import FIGHT_RECORDS, FightRecord, JsonObject, load_records
from gritkeeper.domain.fight.state import COMBATANT_ATTRIBUTES, EncounterInfo, Fight, Participant
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Inputs, Refusal, copy_with
from gritkeeper.rulesets import RulesetMakers, rulesets_under
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS

RulesWithGame = Callable[[str], Iterable[JsonObject]]  # gives the stored revisions that define a game, the latest first


def load_fight_tolerantly(
    records: Iterable[FightRecord], rulesets: RulesetRegistry, damaged_records: DamagedRecords
) -> tuple[Fight, frozenset[int]]:
    """Return the fight, and the damaged combatants that are left out. Raise if the fight's own records are damaged."""
    by_who = defaultdict[int, list[FightRecord]](list)
    for record in records:
        by_who[record.who].append(record)
    fight, own_records = Fight(EncounterInfo(name="")), {record.kind: record for record in by_who.pop(0, [])}
    load_records(fight, (own_records[kind] for kind in FIGHT_RECORDS if kind != "clocks"), rulesets)
    if "clocks" in own_records:
        with damaged_records.flag_errors(f"A clock in {fight.info.name}"):
            load_records(fight, [own_records["clocks"]], rulesets)
    damaged = set()
    for who in sorted({*by_who, *fight.order.slot_ids}):
        try:
            load_records(fight, by_who[who], rulesets)
            # Each of these raises if the records do not fit together.
            _ = fight.participants[who], fight.order.slot_ids.index(who)
            if len(by_who[who]) != 1:  # a removed combatant keeps one record while a duration counts its turns
                rulesets[fight.profiles[who].ruleset].display.gauges(fight.target(who))
        except MALFORMED_DATA_ERRORS as error:
            damaged_records.flag(f"{_name_in(by_who[who])} in {fight.info.name}", error)
            damaged.add(who)
    return remove_damaged(fight, damaged), frozenset(damaged)


def _name_in(records: list[FightRecord]) -> str:
    profile = next((record.data for record in records if record.kind == "profiles"), None)
    return str(profile.get("name", "A combatant")) if isinstance(profile, dict) else "A combatant"


def remove_damaged(fight: Fight, damaged: Collection[int]) -> Fight:
    """Take the damaged combatants out, in place. They keep their turn slots, in case their records are repaired."""
    for who in damaged:
        participant = fight.participants.get(who, Participant(hidden=True))  # it may have been a secret
        for attribute in COMBATANT_ATTRIBUTES:
            getattr(fight, attribute).pop(who, None)
        if who in fight.order.slot_ids:
            fight.participants[who] = participant
    if fight.turn.active_slot is not None and fight.owner_of(fight.turn.active_slot) is None:
        fight.turn = copy_with(fight.turn, active_slot=None)
    if any(who in damaged for who in fight.turn.interrupting):
        fight.turn = copy_with(fight.turn, interrupting=())
    return fight


def load_rules_tolerantly(
    stored: JsonObject, damaged_records: DamagedRecords, rules_with_game: RulesWithGame
) -> tuple[CampaignRules, RulesetRegistry]:
    """Return the rules and their rulesets, with the default in place of each part that is damaged."""
    try:
        rules = rules_with_defaults(stored)
    except MALFORMED_DATA_ERRORS as error:
        damaged_records.flag("A part of the rules", error)
        rules = rules_with_defaults(_valid_parts(stored) if isinstance(stored, dict) else {})
    return rules, _TolerantRegistry(rules, damaged_records, rules_with_game)


def _valid_parts(stored: JsonObject) -> JsonObject:
    """Add the stored parts one by one, and keep those that validate. A dict is split into a part for each ruleset."""
    valid: JsonObject = {}
    if isinstance(games := stored.get("games"), dict):  # first, since the default ruleset may be one of them
        valid["games"] = {id_: {} for id_ in games}  # a game that stays empty is flagged when it is played
    for key, value in stored.items():
        parts = [{id_: inner} for id_, inner in value.items()] if isinstance(value, dict) else [value]
        for part in parts:
            with suppress(*MALFORMED_DATA_ERRORS):
                candidate = valid | {key: valid[key] | part if key in valid else part}
                rules_with_defaults(candidate)
                valid = candidate
    return valid


def last_sound_rules(game_id: str, rules_with_game: RulesWithGame) -> CampaignRules | None:
    """Return the latest revision that has this game undamaged."""
    for stored in rules_with_game(game_id):
        with suppress(Refusal, *MALFORMED_DATA_ERRORS):
            rules = rules_with_defaults(stored)
            if rulesets_under(rules)[game_id].id == game_id:
                return rules
    return None


class _TolerantRegistry(RulesetRegistry):
    """Flags a ruleset whose house rules or definition are damaged when it is first used, and gives it sound ones.

    It also gives, but does not list, a game that only another revision has. Old statblocks and logs may name one.
    """

    def __init__(self, rules: CampaignRules, damaged_records: DamagedRecords, rules_with_game: RulesWithGame) -> None:
        super().__init__(RulesetMakers(rules.games), rules)
        self._games, self._damaged_records, self._rules_with_game = rules.games, damaged_records, rules_with_game

    def _make(self, id_: str, house: Inputs) -> AnyRuleset:
        if id_ not in self:
            if (other := last_sound_rules(id_, self._rules_with_game)) is None:
                raise KeyError(id_)
            return rulesets_under(other)[id_]
        if id_ in self._games:
            return self._make_defined(id_)
        with_defaults = super()._make(id_, {})
        with self._damaged_records.flag_errors(f"A house rule of {with_defaults.name}"):
            return super()._make(id_, house)
        return with_defaults

    def _make_defined(self, id_: str) -> AnyRuleset:
        try:
            if (ruleset := super()._make(id_, {})).id == id_:
                return ruleset
            cause = "it has another game's id"
        except Refusal as refusal:
            cause = str(refusal)[:1].lower() + str(refusal)[1:].rstrip(".")
        # The stand-in goes into the rules themselves, from which a forecast or an import makes its own rulesets.
        if other := last_sound_rules(id_, self._rules_with_game):
            self._games[id_], stand_in = other.games[id_], "Its last sound version"
        else:
            self._games[id_] = shipped_definition(PLAINEST_GAME) | {"id": id_, "name": id_}
            stand_in = "Until it is imported again, plain hit points"
        ruleset = super()._make(id_, {})
        self._damaged_records.flag(f"The game {ruleset.name}", CorruptRecord(f"{cause}. {stand_in} will be played"))
        return ruleset
