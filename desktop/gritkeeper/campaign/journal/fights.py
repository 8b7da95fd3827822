"""Says in a few words what a night's fight was: who was met, and how it stood when the night ended."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.journal.dates import short_date
from gritkeeper.campaign.journal.nights import Journal, Night
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.status import is_standing
from gritkeeper.domain.names import counted_names, join_names, join_nonempty, pluralize
from gritkeeper.domain.recap.chronicle import CastMember, Fate, Outcome, outcome_of
from gritkeeper.domain.ruleset.registry import RulesetRegistry

FightState = Outcome | Literal["Running", "Paused"]  # a paused fight went on, on a later night


class FightLine(NamedTuple):
    name: str
    state: FightState
    rounds: str  # such as "3 rounds" or "round 2"
    met: str  # the enemies, after the nights that it came from and went on to, if there are any


def describe_fight(campaign: BaseCampaign, journal: Journal, night: Night, encounter_id: int) -> FightLine:
    """This reads the fight's present records, and none of its log."""
    with raise_if_damaged(campaign.path):
        records = campaign.file.records(encounter_id)
        fight, _ = load_fight_tolerantly(records, campaign.rulesets, campaign.damaged_records)
    sittings = journal.sittings_of(encounter_id)
    own = [index for index, (other, _) in enumerate(sittings) if other.id == night.id]
    earlier, later = (sittings[: own[0]], sittings[own[-1] + 1 :]) if own else ([], [])
    cast = list(_cast(fight, campaign.rulesets))
    state: FightState
    if later:
        state, rounds = "Paused", f"round {later[0][1].first_round}"
    elif fight.turn.ended:
        state, rounds = outcome_of(cast), pluralize(fight.turn.round, "round")
    else:
        state, rounds = "Running", f"round {fight.turn.round}"
    began = f"Continued from {short_date(earlier[-1][0].date, night.date)}" if earlier else ""
    went_on = f"Continued on {short_date(later[0][0].date, night.date)}" if later else ""
    enemies = join_names(counted_names(member.name for member in cast if member.was_ever_enemy)) or "No enemies"
    return FightLine(fight.info.name, state, rounds, join_nonempty(" · ", began, went_on, enemies))


def _cast(fight: Fight, rulesets: RulesetRegistry) -> Iterator[CastMember]:
    """Yield those who have arrived. Any who is not standing counts as down."""
    for who, profile in sorted(fight.profiles.items()):
        if fight.has_arrived(who):
            first_side = fight.participants[who].first_side or profile.side
            fate: Fate = "standing" if is_standing(rulesets, fight, who) else "down"
            yield CastMember(profile.name, first_side, profile.side, fate)
