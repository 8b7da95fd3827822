"""Decides which party members a step counts as read, so that the fight can tell later who has changed since."""

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.encounter import ResolvePartyConflict
from gritkeeper.domain.fight.state import Fight


def party_keys(fight: Fight) -> set[int]:
    return {origin.key for origin in fight.origins.values() if origin.in_party}


def taken_in(before: Fight, after: Fight, command: Command) -> set[int]:
    """Return the keys of the members whom this step takes from the party, or compares with it."""
    if before.is_prepared:
        return party_keys(before) | party_keys(after)
    if isinstance(command, ResolvePartyConflict):
        return {after.origins[resolution.who].key for resolution in command.resolutions}
    adds_someone = after.order.last_id > before.order.last_id
    return party_keys(after) - party_keys(before) if adds_someone else set()


def also_read(encounter: BaseEncounter, after: Fight, party_may_have_changed: bool) -> set[int]:
    """Return the keys of the other members whom the step that leads to `after` counts as read.

    To begin or end a fight reads the whole party, with those who are absent, so that no older fight is undone over it.
    A paused fight that goes on reads those who have been written meanwhile, if it has them just as the party does.
    """
    fight, statblocks = encounter.fight, encounter.campaign.statblocks
    if fight.is_prepared and not after.is_prepared:
        return statblocks.party.keys() - _conflicting_keys(encounter)
    if after.turn.ended and not fight.turn.ended:
        return set(statblocks.party)
    if not (party_may_have_changed and fight.is_running and party_keys(fight)):
        return set()
    written = {key for key, writer in encounter.writers_since_read().items() if writer != "nobody"} & party_keys(fight)
    return written - encounter.outstanding_write_backs() - _conflicting_keys(encounter) if written else set()


def _conflicting_keys(encounter: BaseEncounter) -> set[int]:
    return {encounter.fight.origins[who].key for who in carry_over.find_conflicts(encounter)}
