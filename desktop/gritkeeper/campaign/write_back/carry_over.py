"""What passes between a fight and the campaign's statblocks: the party's hurts, and enemies kept for later."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.encounter import (
    ConflictResolution,
    EndFight,
    LinkStatblock,
    ResolvePartyConflict,
    wind_down,
)
from gritkeeper.domain.commands.roster import AddCombatants, merged
from gritkeeper.domain.commands.statblock_sync import as_prepared
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import stem
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin, Statblock, state_of, with_stats
from gritkeeper.domain.values import Refusal, copy_with

if TYPE_CHECKING:
    from gritkeeper.campaign.encounter import Encounter


def members(encounter: "Encounter", among: Iterable[int]) -> dict[int, Statblock]:
    """The statblocks of those of them who are in the party."""
    origins = encounter.fight.origins
    keys = {who: origins[who].key for who in among if who in origins and origins[who].in_party}
    found = encounter.campaign.statblocks.read(list(keys.values()))
    present = {who: found[key] for who, key in keys.items() if key in found and found[key].in_party}
    profiles = encounter.fight.profiles
    return {who: member for who, member in present.items() if member.profile.ruleset == profiles[who].ruleset}


def handed_back_before(encounter: "Encounter") -> set[int]:
    """Return who is back in this fight by an undo or a correction, while the party has gone on with their hurts."""
    fight = encounter.fight
    keys = set() if fight.prepared else encounter.unsettled()
    return {who for who, origin in fight.origins.items() if origin.key in keys}


def disputed(encounter: "Encounter") -> dict[int, Statblock]:
    """Return the party members who have changed elsewhere since they came into this fight.

    One who has been written since counts even if they happen to be as they came in, unless this fight would leave
    them as they are.
    """
    fight = encounter.fight
    present = members(encounter, () if fight.turn.ended else fight.lineup)
    written = set[int]()
    if present and fight.begun:
        writers = encounter.writers_since()
        written = {who for who in present if writers.get(fight.origins[who].key, "nobody") != "nobody"}
        written |= handed_back_before(encounter)
    return {
        who: member
        for who, member in present.items()
        if member.state != fight.origins[who].state or (who in written and _would_change(encounter, who, member))
    }


def _would_change(encounter: "Encounter", who: int, member: Statblock) -> bool:
    try:
        return any(member != coming_home(encounter, who, member, with_changes, ()) for with_changes in (False, True))
    except Refusal:
        return True


def in_progress(encounter: "Encounter") -> set[int]:
    """Return those whom only the GM has changed while this fight ran, so that it is still their latest."""
    fight, writers = encounter.fight, encounter.writers_since()
    latest = {who for who, origin in fight.origins.items() if writers.get(origin.key) == "the GM"}
    return latest - handed_back_before(encounter) if fight.running else set()


def as_taken(encounter: "Encounter", who: int, member: Statblock) -> Target[Any, Any]:
    """Return how they would stand in this fight if the party's version were chosen."""
    fight, ruleset = encounter.fight, encounter.ruleset_of(who)
    if fight.prepared:
        return with_stats(ruleset, as_prepared(ruleset, fight, who, member), fight.profiles[who].stats)
    return member.target(ruleset)


def settle(encounter: "Encounter", taken: Iterable[int]) -> None:
    """Those taken come back as the party has them, stats and all. The rest of the disputed stay as they are here.

    A prepared fight keeps the edits and the conditions that it was given.
    """
    taken, settlements = set(taken), []
    for who, member in disputed(encounter).items():
        here = state_of(encounter.ruleset_of(who), as_taken(encounter, who, member))
        profile = member.profile if who in taken and not encounter.fight.prepared else None
        settlements.append(
            ConflictResolution(who=who, theirs=member.state, taken=who in taken, fitted=here, profile=profile)
        )
    encounter.execute(ResolvePartyConflict(resolutions=tuple(settlements)))


def _untouched_since_taken(encounter: "Encounter") -> set[int]:
    """Return those who were taken as the party has them, and to whom nothing has happened here since."""
    fight, untouched = encounter.fight, set[int]()
    for number, command in encounter.log.commands("Settle"):
        if isinstance(command, ResolvePartyConflict):
            then = encounter.as_it_stood(number)
            untouched -= {each.who for each in command.resolutions}
            taken = (each.who for each in command.resolutions if each.profile and each.who in fight.profiles)
            untouched |= {who for who in taken if fight.target(who) == then.target(who)}
    return untouched


def on_leaving(fight: Fight, rulesets: RulesetRegistry, who: int, cleared: Sequence[str] = ()) -> Target[Any, Any]:
    tx = FightTransaction(fight, rulesets)
    wind_down(tx, who, cleared)
    return tx.fight.target(who)


def lasting(encounter: "Encounter", several: Iterable[int]) -> list[str]:
    """Return the names of the conditions that they would take out of the fight."""
    leaving = (on_leaving(encounter.fight, encounter.rulesets, who) for who in several)
    return list(dict.fromkeys(condition.name for each in leaving for condition in each.conditions))


def party_write_backs(encounter: "Encounter", after: Fight, command: Command) -> tuple[dict[int, Statblock], list[str]]:
    """Return the statblocks of party members for whom this step ends the fight, by key.

    Also return the names of those who are removed but have changed elsewhere, and so stay as the party has them.
    """
    fight = encounter.fight
    ends = after.turn.ended and not fight.turn.ended
    if not (ends or (fight.begun and len(after.profiles) < len(fight.profiles))):
        return {}, []
    leaving = members(encounter, fight.lineup if ends else fight.profiles.keys() - after.profiles)
    if not leaving:
        return {}, []
    stored, staying, changed, untouched = {}, [], disputed(encounter), _untouched_since_taken(encounter)
    cleared = command.cleared if isinstance(command, EndFight) else ()
    for who, member in leaving.items():
        if who not in changed:
            stored[fight.origins[who].key] = _with_hurts(encounter, who, member, cleared, who in untouched)
        elif ends:
            raise Refusal(f"{member.profile.name} has changed elsewhere during this fight. Choose which to keep first.")
        else:
            staying.append(member.profile.name)
    return stored, staying


def _with_hurts(
    encounter: "Encounter", who: int, member: Statblock, cleared: Sequence[str], is_untouched: bool
) -> Statblock:
    fight, ruleset = encounter.fight, encounter.ruleset_of(who)
    cleared = cleared if fight.profiles[who].side.is_party else ()
    if is_untouched and member.state == fight.origins[who].state:
        today = member.target(ruleset)
        left = tuple(each for each in today.conditions if each.name not in cleared)
        return member if left == today.conditions else member.left_as(ruleset, replace(today, conditions=left))
    return member.back_from(ruleset, on_leaving(fight, encounter.rulesets, who, cleared))


def own_key(encounter: "Encounter", who: int, as_it_is: bool) -> int | None:
    """The statblock that storing it would replace. One that is kept never replaces the kind that it came from."""
    origin, profile = encounter.fight.origins.get(who), encounter.fight.profiles[who]
    statblock = origin and encounter.campaign.statblocks.read([origin.key]).get(origin.key)
    if origin and statblock and statblock.in_party == (profile.side.is_party):
        if statblock.in_party:
            is_it = origin.in_party
        else:
            is_named_so = statblock.profile.name in (profile.name, stem(profile.name))
            is_it = is_named_so and as_it_is == (statblock.state is not None)
        if is_it:
            return origin.key
    return _stored_meanwhile(encounter, who) if as_it_is or profile.side.is_party else None


def _stored_meanwhile(encounter: "Encounter", who: int) -> int | None:
    """Return the key that an earlier End of this fight gave it or, for a guest, that of their namesake in the party."""
    profile, statblocks = encounter.fight.profiles[who], encounter.campaign.statblocks
    earlier = statblocks.read([key for key, name in encounter.left_behind().items() if name == profile.name])
    keys = [key for key, each in earlier.items() if each.in_party == (profile.side.is_party)]
    if profile.side.is_party:
        in_fight = {origin.key for origin in encounter.fight.origins.values()}
        keys += [key for key, card in statblocks.party.items() if card.name == profile.name and key not in in_fight]
    return keys[0] if keys else None


def is_new_to_the_party(encounter: "Encounter", who: int) -> bool:
    """Return whether this guest has never been in the party, nor been left out of it when this fight first ended."""
    origin = encounter.fight.origins.get(who)
    if (origin and origin.in_party) or encounter.fight.profiles[who].name in encounter.left_behind().values():
        return False
    return own_key(encounter, who, as_it_is=True) is None and not encounter.is_overtaken()


def _as_stored(encounter: "Encounter", who: int, as_it_is: bool, cleared: Sequence[str] = ()) -> Statblock:
    profile, origin = encounter.fight.profiles[who], encounter.fight.origins.get(who)
    if as_it_is or profile.side.is_party:
        leaving = on_leaving(encounter.fight, encounter.rulesets, who, cleared)
        return Statblock(profile, state_of(encounter.ruleset_of(who), leaving))
    numbered = sum(stem(other.name) == stem(profile.name) for other in encounter.fight.profiles.values()) > 1
    return Statblock(
        profile.named(stem(profile.name)) if numbered or (origin and origin.name == stem(profile.name)) else profile
    )


def replacement(
    encounter: "Encounter", who: int, as_it_is: bool, cleared: Sequence[str] = ()
) -> tuple[int | None, Statblock]:
    """Return the key of the statblock that storing it would replace, if there is one, and what would be stored."""
    own, statblock = own_key(encounter, who, as_it_is), _as_stored(encounter, who, as_it_is, cleared)
    if own:  # whose side it was on was for this fight only
        was = encounter.campaign.statblocks.get(own)
        statblock = replace(statblock, profile=copy_with(statblock.profile, side=was.profile.side), absent=was.absent)
    return own, statblock


def store(encounter: "Encounter", who: int, as_it_is: bool, cleared: Sequence[str] = ()) -> Origin:
    """Return where the combatant was stored. `cleared` names the conditions that the stored copy goes without."""
    own, statblock = replacement(encounter, who, as_it_is, cleared)
    key = own or encounter.campaign.history.last_key + 1
    origin = Origin.of(key, statblock)
    encounter.execute(LinkStatblock(who=who, origin=origin, cleared=tuple(cleared)), {key: statblock})
    return origin


def enlist(encounter: "Encounter", command: AddCombatants) -> None:
    """Adds one newcomer to the fight and to the party."""
    if any(card.name == command.profile.name for card in encounter.campaign.statblocks.party.values()):
        raise Refusal(f"The party already has a member named {command.profile.name}.", "name")
    key, statblock = encounter.campaign.history.last_key + 1, Statblock(command.profile)
    encounter.execute(copy_with(command, origin=Origin.of(key, statblock)), {key: statblock})


def coming_home(
    encounter: "Encounter", who: int, member: Statblock, with_changes: bool, cleared: Sequence[str]
) -> Statblock:
    """Only what this fight changed is taken, since the party's own may have been edited meanwhile. The name stays."""
    fight, profile = encounter.fight, member.profile
    if with_changes:
        both = merged(*_versions(encounter.as_it_entered(who), fight.profiles[who], profile))
        try:
            profile = type(profile).model_validate(both | {"name": profile.name, "side": profile.side})
        except ValidationError:
            raise Refusal(f"The changes to {profile.name} here do not go with those made in the party.") from None
    if profile == member.profile:
        return _with_hurts(encounter, who, member, cleared, who in _untouched_since_taken(encounter))
    leaving = on_leaving(fight, encounter.rulesets, who, cleared if fight.profiles[who].side.is_party else ())
    return replace(member, profile=profile).left_as(encounter.ruleset_of(who), leaving)


def changes_clash(encounter: "Encounter", who: int, member: Statblock) -> bool:
    """Return whether this fight has changed a stat that has been changed otherwise in the party since."""
    entered, here, today = _versions(encounter.as_it_entered(who), encounter.fight.profiles[who], member.profile)
    ours, theirs = merged(entered, here, today), merged(entered, today, here)
    return any(ours[field] != theirs[field] for field in ours.keys() - {"name", "side"})


def _versions(*profiles: Profile) -> list[dict[str, Any]]:
    return [each.model_dump(mode="json") for each in profiles]


def end(
    encounter: "Encounter", kept: Sequence[int] = (), cleared: Sequence[str] = (), cleared_on_kept: Sequence[str] = ()
) -> None:
    """`cleared` names the conditions that end on the party, and `cleared_on_kept` those on the others who are kept."""
    stored: dict[int, Statblock] = {}
    known = members(encounter, kept)
    for fresh, who in enumerate(kept, encounter.campaign.history.last_key + 1):
        if who in known:
            stored[encounter.fight.origins[who].key] = coming_home(encounter, who, known[who], True, cleared)
        else:
            ending = cleared if encounter.fight.profiles[who].side.is_party else cleared_on_kept
            own, statblock = replacement(encounter, who, True, ending)
            stored[fresh if own is None or own in stored else own] = statblock
    encounter.execute(EndFight(cleared=tuple(cleared)), stored)
