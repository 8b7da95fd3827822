"""Says in a few words what a night's fight was: who was met, and how it stood when the night ended."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.journal.dates import short_date
from gritkeeper.campaign.journal.nights import Journal, Night
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.status import is_standing
from gritkeeper.domain.names import counted_names, join_names, join_nonempty, pluralize
from gritkeeper.domain.profile import Side
from gritkeeper.domain.recap.chronicle import CastMember, Fate, Outcome, outcome_of
from gritkeeper.domain.ruleset.registry import RulesetRegistry

FightState = Outcome | Literal["Running", "Paused"]  # a paused fight went on, on a later night


class FightLine(NamedTuple):
    name: str
    state: FightState
    rounds: str  # such as "3 rounds" or "round 2"
    met: str  # the enemies, after the nights that it came from and went on to, if there are any


def describe_fight(campaign: BaseCampaign, journal: Journal, night: Night, encounter_id: int) -> FightLine:
    """This reads the fight's present records, and of its log only the entries that add, remove or edit somebody."""
    with raise_if_damaged(campaign.path):
        records = campaign.file.records(encounter_id)
        fight, _ = load_fight_tolerantly(records, campaign.rulesets, campaign.damaged_records)
    sittings = journal.sittings_of(encounter_id)
    own = [index for index, (other, _) in enumerate(sittings) if other.id == night.id]
    earlier, later = (sittings[: own[0]], sittings[own[-1] + 1 :]) if own else ([], [])
    cast = dict(_cast(fight, campaign.rulesets))
    state: FightState
    if later:
        state, rounds = "Paused", f"round {later[0][1].first_round}"
    elif fight.turn.ended:
        state, rounds = outcome_of(list(cast.values())), pluralize(fight.turn.round, "round")
    else:
        state, rounds = "Running", f"round {fight.turn.round}"
    began = f"Continued from {short_date(earlier[-1][0].date, night.date)}" if earlier else ""
    went_on = f"Continued on {short_date(later[0][0].date, night.date)}" if later else ""
    last_round = max(1, later[0][1].first_round if later else fight.turn.round)
    met = {
        who: each.name
        for who, each in cast.items()
        if each.was_ever_enemy and fight.participants[who].arrives <= last_round
    }
    if sittings:
        start, _ = campaign.file.journal.places_of_sittings(encounter_id)[sittings[0][1].id]
        with campaign.damaged_records.flag_errors("An entry of a log"):
            _add_former_enemies(met, campaign, encounter_id, start, journal.part_of(encounter_id, night.id).stop)
    enemies = join_names(counted_names(met[who] for who in sorted(met))) or "No enemies"
    return FightLine(fight.info.name, state, rounds, join_nonempty(" · ", began, went_on, enemies))


def _cast(fight: Fight, rulesets: RulesetRegistry) -> Iterator[tuple[int, CastMember]]:
    """Yield those who have arrived, with their ids. Any who is not standing counts as down."""
    for who, profile in sorted(fight.profiles.items()):
        if fight.has_arrived(who):
            first_side = fight.participants[who].first_side or profile.side
            fate: Fate = "standing" if is_standing(rulesets, fight, who) else "down"
            yield who, CastMember(profile.name, first_side, profile.side, fate)


def _add_former_enemies(
    names: dict[int, str], campaign: BaseCampaign, encounter: int, start: int, stop: int | None
) -> None:
    """Add those who were removed or changed sides after the place `start`, and drop those added from `stop` on."""
    file, value_of = campaign.file, campaign.file.long_values.value_of
    done = file.encounter(encounter).done
    for row in file.entries.with_profile_changes(encounter, done, ("lines", "changes"), range(done, start, -1)):
        seats = {who: value_of(before) for kind, who, before, _ in row.changes if kind == "seats" and before}
        round_ = max(1, row.lines[0]["round"] if row.lines else 1)
        for _, who, before, after in (change for change in row.changes if change[0] == "profiles"):
            if before is None and stop is not None and row.place >= stop:
                names.pop(who, None)
            has_arrived = seats.get(who, {}).get("arrives", 0) <= round_
            if has_arrived and _is_enemy(value_of(before)) and not _is_enemy(value_of(after)):
                names.setdefault(who, value_of(before)["name"])


def _is_enemy(profile: JsonObject | None) -> bool:
    return profile is not None and Side(profile.get("side", Side.ENEMY)).is_enemy
