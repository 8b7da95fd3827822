"""Says in a few words what a night's fight was: who was met, and how it stood when the night ended."""

from collections import Counter
from typing import Literal, NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.journal.dates import short_date
from gritkeeper.campaign.journal.nights import Journal, Night
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.status import is_standing
from gritkeeper.domain.names import base_name, join_names, join_nonempty, pluralize
from gritkeeper.domain.ruleset.registry import RulesetRegistry

Outcome = Literal["Won", "Lost", "Ended", "Running", "Paused"]  # a paused fight went on, on a later night


class FightLine(NamedTuple):
    name: str
    outcome: Outcome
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
    outcome: Outcome
    if later:
        outcome, rounds = "Paused", f"round {later[0][1].first_round}"
    elif fight.turn.ended:
        outcome, rounds = _outcome(fight, campaign.rulesets), pluralize(fight.turn.round, "round")
    else:
        outcome, rounds = "Running", f"round {fight.turn.round}"
    began = f"Continued from {short_date(earlier[-1][0].date, night.date)}" if earlier else ""
    went_on = f"Continued on {short_date(later[0][0].date, night.date)}" if later else ""
    return FightLine(fight.info.name, outcome, rounds, join_nonempty(" · ", began, went_on, _enemies_met(fight)))


def _outcome(fight: Fight, rulesets: RulesetRegistry) -> Outcome:
    sides = {who: profile.side for who, profile in fight.profiles.items() if fight.has_arrived(who)}
    friends = [is_standing(rulesets, fight, who) for who, side in sides.items() if side.is_friendly]
    enemies = [is_standing(rulesets, fight, who) for who, side in sides.items() if side.is_enemy]
    if any(friends) and enemies and not any(enemies):
        return "Won"
    return "Lost" if any(enemies) and friends and not any(friends) else "Ended"


def _enemies_met(fight: Fight) -> str:
    """Return a text such as "Cultist ×4 and Sentry". It counts those who have changed sides, and none yet to arrive."""
    names: dict[str, str] = {}
    counts = Counter[str]()
    for who, profile in sorted(fight.profiles.items()):
        first_side = fight.participants[who].first_side or profile.side
        if (profile.side.is_enemy or first_side.is_enemy) and fight.has_arrived(who):
            names[base_name(profile.name)] = profile.name
            counts[base_name(profile.name)] += 1
    each = [f"{name} ×{count}" if count > 1 else names[name] for name, count in counts.items()]
    return join_names(each) if each else "No enemies"
