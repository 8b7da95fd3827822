"""What saving a combatant over its statblock would lose, if the statblock has changed since the fight read it."""

from typing import NamedTuple

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.write_back import carry_over, party_reads
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Statblock

_CALLED = {"initiative_bonus": "initiative bonus", "rolls_own": "choice of who rolls"}


class Loss(NamedTuple):
    today: Statblock
    replacement: Statblock
    parts: list[str]  # such as "stats" or "notes"


def loss(encounter: Encounter, who: int, as_it_is: bool) -> Loss | None:
    """Return None if storing it replaces nothing, or only what the fight already knows."""
    key, new = carry_over.replacement(encounter, who, as_it_is)
    if key is None:
        return None
    today, origin = encounter.campaign.statblocks.get(key), encounter.fight.origins.get(who)
    known = _as_last_read(encounter, who, key).named(origin.name) if origin and origin.key == key else new.profile
    parts = [
        _CALLED.get(field, field)
        for field, value in today.profile
        if field != "side" and value not in (getattr(known, field, None), getattr(new.profile, field, None))
    ]
    if today.state != new.state and _hurts_were_written(encounter, who, key, today):
        parts.append("hurts")
    return Loss(today, new, parts) if parts else None


def _hurts_were_written(encounter: Encounter, who: int, key: int, today: Statblock) -> bool:
    fight, origin = encounter.fight, encounter.fight.origins.get(who)
    if origin is None or origin.key != key or origin.state != today.state:
        return True
    if fight.prepared:
        return False
    return key in encounter.unsettled() or encounter.writers_since().get(key, "nobody") != "nobody"


def _as_last_read(encounter: Encounter, who: int, key: int) -> Profile:
    """Return the statblock's profile as this fight last knew it, without the edits made while it was prepared."""
    fight, since = encounter.fight, party_reads.last_exchanges(encounter).get(who, 0)
    if fight.prepared and fight.origins[who].is_synced:
        return fight.profiles[who]
    for entry in reversed(encounter.log.entries(since + 1).values()):
        earlier = encounter.restored(fight, [change.old for change in entry.changes])
        if earlier.prepared and (who not in earlier.origins or earlier.origins[who].is_synced):
            followed = [each.statblocks[key].profile for each in entry.followed if key in each.statblocks]
            return followed[-1] if followed else earlier.profiles.get(who, fight.profiles[who])
        if who not in earlier.profiles:
            break
        fight = earlier
    return fight.profiles[who]
