"""When a fight takes party members as they are, so that it can tell later whether they have moved on without it."""

from typing import TYPE_CHECKING

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.encounter import LinkStatblock, ResolvePartyConflict
from gritkeeper.domain.fight.state import Fight

if TYPE_CHECKING:
    from gritkeeper.campaign.corrections.replay import Replay
    from gritkeeper.campaign.encounter import Encounter


def party_keys(fight: Fight) -> set[int]:
    return {origin.key for origin in fight.origins.values() if origin.in_party}


def taken_in(before: Fight, after: Fight, command: Command) -> set[int]:
    """Return the keys of the members whom this step takes from the party, or compares with it."""
    if before.prepared:
        return party_keys(before) | party_keys(after)
    if isinstance(command, ResolvePartyConflict):
        return {after.origins[each.who].key for each in command.resolutions}
    return party_keys(after) - party_keys(before) if after.order.last_id > before.order.last_id else set()


def noted(encounter: "Encounter", after: Fight, may_be_behind: bool) -> set[int]:
    """Return the keys of the other members whom the step that leads to `after` counts as read.

    To begin or end a fight reads the whole party, with those who are absent, so that no older fight is undone over it.
    A paused fight that goes on reads those who have been written meanwhile, if it has them just as the party does.
    """
    fight = encounter.fight
    if (fight.prepared and not after.prepared) or (after.turn.ended and not fight.turn.ended):
        disputed = {fight.origins[who].key for who in carry_over.disputed(encounter)} if fight.prepared else set()
        return encounter.campaign.statblocks.party.keys() - disputed
    if not (may_be_behind and fight.running and party_keys(fight)):
        return set()
    behind = {key for key, writer in encounter.writers_since().items() if writer != "nobody"} & party_keys(fight)
    if not behind:
        return set()
    return behind - encounter.unsettled() - {fight.origins[who].key for who in carry_over.disputed(encounter)}


def lost_in(encounter: "Encounter", replay: "Replay") -> set[int]:
    """Return the keys of the members for whom a correction deletes the GM's choice between the fight and the party."""
    kept, lost = [entry.command for entry in replay.entries], set[int]()
    for number, command in encounter.log.commands("Settle"):
        if isinstance(command, ResolvePartyConflict) and number >= replay.first and command not in kept:
            lost |= {each.who for each in command.resolutions}
    return {origin.key for who, origin in replay.fight.origins.items() if who in lost}


def last_exchanges(encounter: "Encounter") -> dict[int, int]:
    """Return, by combatant, the number of the last entry that saved it to its statblock or took it whole from there."""
    numbers = {}
    for number, command in encounter.log.commands("Settle", "Link"):
        if isinstance(command, LinkStatblock):
            numbers[command.who] = number
        elif isinstance(command, ResolvePartyConflict):
            numbers |= {each.who: number for each in command.resolutions if each.profile}
    return numbers
