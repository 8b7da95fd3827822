"""A fight as the players have witnessed it: a hidden combatant's turn has not begun, as far as they can tell."""

from dataclasses import replace

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.records import Change, restored
from gritkeeper.domain.values import but
from gritkeeper.rulesets import RULESETS


def is_secret_turn(fight: Fight) -> bool:
    acting = [who for who in fight.profiles if fight.is_acting(who)]
    return bool(acting) and not any(map(fight.is_in_sight, acting))


def witnessed(encounter: Encounter) -> Fight:
    """What came with the passing of the turn is held back: the round, ticks, and conditions running out. Hits are not.

    It is read from the history, and so is the same after an undo or a restart.
    """
    fight = encounter.fight
    for changed in encounter.changes_backwards() if is_secret_turn(fight) else ():
        if any(_hides(change, fight.turn.active) for change in changed):
            return replace(fight, turn=but(fight.turn, active=None))  # they saw this turn begin
        if any(change.kind == "turn" for change in changed):
            fight = restored(fight, [change.old for change in changed if _came_with_the_turn(change, fight)], RULESETS)
            if not is_secret_turn(fight):
                break
    return fight


def _hides(change: Change, who: int | None) -> bool:
    before, after = change.before, change.after
    return (change.kind, change.who) == ("seats", who) and bool(before and after and after["hidden"] > before["hidden"])


def _came_with_the_turn(change: Change, fight: Fight) -> bool:
    """And has not been changed again since."""
    if change.kind in ("seats", "pools", "borne") and change.before and change.who in fight.profiles:
        return bool(getattr(fight, change.kind)[change.who].model_dump(mode="json") == change.after)
    return change.kind == "turn"
