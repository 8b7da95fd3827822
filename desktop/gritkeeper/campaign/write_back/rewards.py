"""Who can get a fight's rewards, and what those do to their statblocks."""

from collections.abc import Callable, Mapping

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.domain.characters.rewards import Rewards
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal


def members_who_left(encounter: BaseEncounter, pause: Callable[[], None] = lambda: None) -> dict[int, Statblock]:
    """Return, by key, the party members who were removed from the fight after it began, and have not come back."""
    fight, log, keys = encounter.fight, encounter.log, set[int]()
    if not (fight.has_begun and fight.info.excluded_keys):
        return {}
    with raise_if_damaged(encounter.campaign.path):
        for entry in log.outlines(1):
            pause()
            if log.starts_fight(entry.changes):
                keys.clear()
            removed = (before for kind, _, before, after in entry.changes if kind == "origins" and after is None)
            keys.update(log.file.long_values.value_of(origin)["key"] for origin in removed)
    statblocks = encounter.campaign.statblocks.read(keys.intersection(fight.info.excluded_keys))
    return {key: statblock for key, statblock in statblocks.items() if statblock.in_party}


def likely_companions(party: Mapping[int, Statblock]) -> set[int]:
    """Return the keys of those with no player and no balances, if most characters have one or the other."""
    characters = {key: member.details for key, member in party.items() if not member.profile.companion_of}
    keys = {key for key, details in characters.items() if not (details.player or details.balances)}
    return keys if 2 * len(keys) < len(characters) else set()


def rewarded(encounter: BaseEncounter, rewards: Rewards, to_store: Mapping[int, Statblock]) -> dict[int, Statblock]:
    """Return the recipients' statblocks with their shares, by key. `to_store` has those that the step writes anyway."""
    keys = [recipient.key for recipient in rewards.recipients]
    statblocks, result = {**encounter.campaign.statblocks.read(keys), **to_store}, {}
    for index, recipient in enumerate(rewards.recipients):
        if (statblock := statblocks.get(recipient.key)) is None:
            raise Refusal(f"{recipient.name} is not in the party, and so cannot get a reward.")
        try:
            result[recipient.key] = statblock.with_details(rewards.added_to(statblock.details, index))
        except Refusal as refusal:
            raise Refusal(f"{recipient.name} cannot get that reward. {refusal}") from None
    return result
