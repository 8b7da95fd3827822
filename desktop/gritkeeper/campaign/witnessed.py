"""A fight as the players have witnessed it: a hidden combatant's turn has not begun, as far as they can tell."""

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.records import Change
from gritkeeper.domain.rules import Games


def is_secret_turn(fight: Fight, games: Games) -> bool:
    """A fallen enemy in sight is no cover for the hidden rest of its group, since its own turn would pass."""

    def is_cover(who: int) -> bool:
        profile = fight.profiles[who]
        return profile.side != "enemy" or not games.is_down(fight, who)

    acting = list(filter(fight.is_acting, fight.profiles))
    seen = list(filter(fight.is_in_sight, acting))
    return seen != acting and not any(map(is_cover, seen))


def witnessed(encounter: Encounter) -> Fight:
    """What came with the passing of the turn is held back: the round, ticks, and conditions running out. Hits are not.

    It is read from the history, and so is the same after an undo or a restart.
    """
    fight = past = encounter.fight
    with encounter.campaign.flaws.noting("An entry of a log"):
        for changed in encounter.log.changes_backwards() if is_secret_turn(fight, encounter.games) else ():
            past = encounter.restored(past, [change.old for change in changed])
            if any(change.kind == "turn" for change in changed):
                fight = encounter.restored(fight, [each.old for each in changed if _came_with_the_turn(each, fight)])
            if not is_secret_turn(past, encounter.games):
                break
    return fight


def _came_with_the_turn(change: Change, fight: Fight) -> bool:
    """And has not been changed again since."""
    if change.kind in ("seats", "pools", "borne") and change.before and change.who in fight.profiles:
        return bool(getattr(fight, change.kind)[change.who].model_dump(mode="json") == change.after)
    return change.kind == "turn"
