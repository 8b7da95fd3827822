"""Decides which reminders are still open, for the window and for scenarios."""

from collections.abc import Sequence

from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.triggers import concentrated_on, is_concentrating
from gritkeeper.domain.fight.weapons import can_attack
from gritkeeper.domain.ruleset.registry import RulesetRegistry


def is_still_open(rulesets: RulesetRegistry, fight: Fight, who: int, offer: Offer) -> bool:
    """Return whether what the offer is about has not ended in some other way."""
    if offer.action == "save":
        return any(condition.is_named(offer.ability) for condition in fight.conditions[who].conditions)
    if offer.action == "stop_concentrating":
        return bool(concentrated_on(fight, who))
    if offer.choices:
        return can_attack(rulesets, fight, who)
    if offer.needs_concentration and not is_concentrating(fight, who):
        return False
    return not offer.action or rulesets[fight.profiles[who].ruleset].is_offer_open(fight.target(who), offer)


def check_label(ability: str) -> str:
    """Return the name of a check from the `ability` of its offer or its answer: "Concentration: DC 11"."""
    return ability.rpartition(": ")[0]


def answered_by(answer: LogLine, reminders: Sequence[LogLine]) -> list[LogLine]:
    """Return the reminders that this line answers.

    Three hits call for three checks, so a roll answers only one: the first with its DC, or else the first.
    """
    if not answer.ability:
        return []
    offers = [(line, line.offer) for line in reminders if line.offer and line.who == answer.who]
    same = [line for line, offer in offers if not offer.is_check and answer.ability in (offer.ability, *offer.choices)]
    label = check_label(answer.ability)
    checks = [(line, offer) for line, offer in offers if offer.is_check and check_label(offer.ability) == label]
    checks.sort(key=lambda pair: pair[1].ability != answer.ability)
    return same + [line for line, _ in checks[:1]]


def without(lines: Sequence[LogLine], removed: Sequence[LogLine]) -> list[LogLine]:
    """Return the other lines. Two reminders may be equal, so they are told apart by identity."""
    return [line for line in lines if not any(line is other for other in removed)]
