"""The checks that a game's rules call for, such as a death save. The window offers each, and a forecast rolls it.

A check that is due is a part of the combatant's state, and each result of its dice is an event. So whatever moves a
combatant to a new state rolls that state's checks before it goes on. No check calls for another.
"""

import json
from typing import NamedTuple

from gritkeeper.dice.odds import roll_spec_odds
from gritkeeper.domain.damage.receipt import Offer
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.rolls.attack_outcomes import refusal_with_cause


class DueCheck(NamedTuple):
    """An offer, in a form that can be hashed."""

    name: str
    action: str
    dice: str
    inputs_json: str

    def to_offer(self) -> Offer:
        inputs = json.loads(self.inputs_json)
        return Offer(text="", label=self.name, action=self.action, inputs=inputs, dice=self.dice)


DueChecks = tuple[DueCheck, ...]


class CheckEvent(NamedTuple):
    """The first of the checks that are due is made with this roll."""

    roll: int


def checks_in(offer: Offer | None) -> DueChecks:
    """Return the check that a reminder offers, if it offers one."""
    if not (offer and offer.is_check and offer.dice):
        return ()
    return (DueCheck(offer.label, offer.action, offer.dice, json.dumps(offer.inputs, sort_keys=True)),)


def check_odds(check: DueCheck) -> dict[CheckEvent, float]:
    try:
        rolls = roll_spec_odds(parse_roll(check.dice))
    except Refusal as refusal:
        raise refusal_with_cause(f"{check.name} cannot be forecast", refusal) from refusal
    return {CheckEvent(roll): chance for chance, roll in rolls}
