"""What saving a combatant over its statblock would lose, if the statblock has changed since the fight read it."""

from typing import NamedTuple

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Statblock

_FIELD_LABELS = {"initiative_bonus": "initiative bonus", "rolls_own": "choice of who rolls"}


class OverwriteLoss(NamedTuple):
    current: Statblock  # as the campaign has it now
    replacement: Statblock
    parts: list[str]  # the labels of what would be lost, such as "stats" or "notes"


def find_loss(encounter: BaseEncounter, who: int, with_state: bool) -> OverwriteLoss | None:
    """Return None if storing the combatant replaces nothing, or only what the fight already knows."""
    key, new = carry_over.plan_store(encounter, who, with_state)
    if key is None:
        return None
    current, origin = encounter.campaign.statblocks.get(key), encounter.fight.origins.get(who)
    known = (
        _profile_last_read(encounter, who, key).with_name(origin.name) if origin and origin.key == key else new.profile
    )
    parts = [
        _FIELD_LABELS.get(field, field)
        for field, value in current.profile
        if field != "side" and value not in (getattr(known, field, None), getattr(new.profile, field, None))
    ]
    if current.state != new.state and _was_state_written_elsewhere(encounter, who, key, current):
        parts.append("damage")
    return OverwriteLoss(current, new, parts) if parts else None


def _was_state_written_elsewhere(encounter: BaseEncounter, who: int, key: int, current: Statblock) -> bool:
    origin = encounter.fight.origins.get(who)
    if origin is None or origin.key != key or origin.state != current.state:
        return True
    if encounter.fight.is_prepared:
        return False
    return key in encounter.outstanding_write_backs() or encounter.writers_since_read().get(key, "nobody") != "nobody"


def _profile_last_read(encounter: BaseEncounter, who: int, key: int) -> Profile:
    """Return the statblock's profile as this fight last knew it, without the edits made while it was prepared."""
    fight, since = encounter.fight, encounter.last_exchange(who)
    if fight.is_prepared and fight.origins[who].is_synced:
        return fight.profiles[who]
    for entry in reversed(encounter.log.entries(since + 1).values()):
        earlier = encounter.reverted(fight, entry.changes)
        if earlier.is_prepared and (who not in earlier.origins or earlier.origins[who].is_synced):
            synced = [sync.statblocks[key].profile for sync in entry.syncs if key in sync.statblocks]
            return synced[-1] if synced else earlier.profiles.get(who, fight.profiles[who])
        if who not in earlier.profiles:
            break
        fight = earlier
    return fight.profiles[who]
