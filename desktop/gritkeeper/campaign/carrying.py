"""What passes between a fight and the campaign's statblocks: the party's hurts, and enemies kept for later."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from gritkeeper.domain.actions import Target
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.commands.encounter import End, Link, Settle, Settlement, wind_down
from gritkeeper.domain.commands.roster import Add, merged
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.naming import stem
from gritkeeper.domain.play import Play
from gritkeeper.domain.rules import Games
from gritkeeper.domain.statblock import Origin, Statblock, fitted, state_of
from gritkeeper.domain.values import Refusal, but

if TYPE_CHECKING:
    from gritkeeper.campaign.encounter import Encounter


def members(encounter: "Encounter", among: Iterable[int]) -> dict[int, Statblock]:
    """The statblocks of those of them who are in the party."""
    origins = encounter.fight.origins
    keys = {who: origins[who].key for who in among if who in origins and origins[who].in_party}
    found = encounter.campaign.statblocks.read(list(keys.values()))
    return {who: found[key] for who, key in keys.items() if key in found and found[key].in_party}


def party_keys(fight: Fight) -> set[int]:
    return {origin.key for origin in fight.origins.values() if origin.in_party}


def handed_back_before(encounter: "Encounter") -> set[int]:
    """Return who is back in this fight by an undo or a correction, while the party has gone on with their hurts."""
    fight = encounter.fight
    keys = set() if fight.prepared else encounter.unsettled()
    return {who for who, origin in fight.origins.items() if origin.key in keys}


def disputed(encounter: "Encounter") -> dict[int, Statblock]:
    """Party members who have changed elsewhere since they came into this fight.

    One who was handed back before counts even if they happen to be as they were when they came in.
    """
    fight = encounter.fight
    present = members(encounter, () if fight.turn.ended else fight.lineup)
    again = handed_back_before(encounter) if present else set()
    return {
        who: member
        for who, member in present.items()
        if member.state != fight.origins[who].state
        or (who in again and member != coming_home(encounter, who, member, False, ()))
    }


def read_from_party(before: Fight, after: Fight, command: Command) -> set[int]:
    """Return the keys of the members whom this step takes from the party, or compares with it."""
    if before.prepared:
        return party_keys(before) | party_keys(after)
    if isinstance(command, Settle):
        return {after.origins[each.who].key for each in command.settlements}
    return party_keys(after) - party_keys(before) if after.order.last_id > before.order.last_id else set()


def settle(encounter: "Encounter", taken: Iterable[int]) -> None:
    """Those taken come back as the party has them; the rest of the disputed stay as they are here."""
    taken, settlements = set(taken), []
    for who, member in disputed(encounter).items():
        ruleset = encounter.game(who).ruleset
        here = state_of(ruleset, fitted(ruleset, member.target(ruleset), encounter.fight.profiles[who].stats))
        settlements.append(Settlement(who=who, theirs=member.state, taken=who in taken, fitted=here))
    encounter.execute(Settle(settlements=tuple(settlements)))


def on_leaving(fight: Fight, games: Games, who: int, cleared: Sequence[str] = ()) -> Target[Any, Any]:
    play = Play(fight, games)
    wind_down(play, who, cleared)
    return play.fight.target(who)


def lasting(encounter: "Encounter", several: Iterable[int]) -> list[str]:
    """Return the names of the conditions that they would take out of the fight."""
    leaving = (on_leaving(encounter.fight, encounter.games, who) for who in several)
    return list(dict.fromkeys(condition.name for each in leaving for condition in each.conditions))


def home(encounter: "Encounter", after: Fight) -> tuple[dict[int, Statblock], list[str]]:
    """Return the statblocks of party members for whom this step ends the fight, by key.

    Also return the names of those who are removed but have changed elsewhere, and so stay as the party has them.
    """
    fight = encounter.fight
    ends = after.turn.ended and not fight.turn.ended
    if not (ends or (fight.begun and len(after.profiles) < len(fight.profiles))):
        return {}, []
    stored, staying, changed = {}, [], disputed(encounter)
    for who, member in members(encounter, fight.lineup if ends else fight.profiles.keys() - after.profiles).items():
        if who not in changed:
            leaving = after.target(who) if ends else on_leaving(fight, encounter.games, who)
            stored[fight.origins[who].key] = member.left_as(encounter.game(who).ruleset, leaving)
        elif ends:
            raise Refusal(f"{member.profile.name} has changed elsewhere during this fight. Choose which to keep first.")
        else:
            staying.append(member.profile.name)
    return stored, staying


def own_key(encounter: "Encounter", who: int, as_it_is: bool) -> int | None:
    """The statblock that storing it would replace. One that is kept never replaces the kind that it came from."""
    origin, profile = encounter.fight.origins.get(who), encounter.fight.profiles[who]
    statblock = origin and encounter.campaign.statblocks.read([origin.key]).get(origin.key)
    if origin is None or not statblock or statblock.in_party != (profile.side == "party"):
        return None
    if statblock.in_party:
        return origin.key if origin.in_party else None
    is_it = statblock.profile.name in (profile.name, stem(profile.name)) and as_it_is == (statblock.state is not None)
    return origin.key if is_it else None


def _as_stored(encounter: "Encounter", who: int, as_it_is: bool, cleared: Sequence[str] = ()) -> Statblock:
    profile, origin = encounter.fight.profiles[who], encounter.fight.origins.get(who)
    if as_it_is or profile.side == "party":
        leaving = on_leaving(encounter.fight, encounter.games, who, cleared)
        return Statblock(profile, state_of(encounter.game(who).ruleset, leaving))
    numbered = sum(stem(other.name) == stem(profile.name) for other in encounter.fight.profiles.values()) > 1
    return Statblock(
        profile.named(stem(profile.name)) if numbered or (origin and origin.name == stem(profile.name)) else profile
    )


def store(encounter: "Encounter", who: int, as_it_is: bool, cleared: Sequence[str] = ()) -> Origin:
    """Return where the combatant was stored. `cleared` names the conditions that the stored copy goes without."""
    own, statblock = own_key(encounter, who, as_it_is), _as_stored(encounter, who, as_it_is, cleared)
    if own:  # whose side it was on was for this fight only
        was = encounter.campaign.statblocks.get(own)
        statblock = replace(statblock, profile=but(statblock.profile, side=was.profile.side), absent=was.absent)
    key = own or encounter.campaign.history.last_key + 1
    origin = Origin.of(key, statblock)
    encounter.execute(Link(who=who, origin=origin, cleared=tuple(cleared)), {key: statblock})
    return origin


def enlist(encounter: "Encounter", command: Add) -> None:
    """Adds one newcomer to the fight and to the party."""
    if any(card.name == command.profile.name for card in encounter.campaign.statblocks.party.values()):
        raise Refusal(f"The party already has a member named {command.profile.name}.", "name")
    key, statblock = encounter.campaign.history.last_key + 1, Statblock(command.profile)
    encounter.execute(but(command, origin=Origin.of(key, statblock)), {key: statblock})


def coming_home(
    encounter: "Encounter", who: int, member: Statblock, with_changes: bool, cleared: Sequence[str]
) -> Statblock:
    """Only what this fight changed is taken, since the party's own may have been edited meanwhile. The name stays."""
    fight, profile = encounter.fight, member.profile
    if with_changes:
        versions = (encounter.as_it_entered(who), fight.profiles[who], profile)
        both = merged(*(each.model_dump(mode="json") for each in versions))
        try:
            profile = type(profile).model_validate(both | {"name": profile.name, "side": profile.side})
        except ValidationError:
            raise Refusal(f"The changes to {profile.name} here do not go with those made in the party.") from None
    leaving = on_leaving(fight, encounter.games, who, cleared if fight.profiles[who].side == "party" else ())
    return replace(member, profile=profile).left_as(encounter.game(who).ruleset, leaving)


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
            own = own_key(encounter, who, as_it_is=True)
            ending = cleared if encounter.fight.profiles[who].side == "party" else cleared_on_kept
            stored[fresh if own is None or own in stored else own] = _as_stored(encounter, who, True, ending)
    encounter.execute(End(cleared=tuple(cleared)), stored)
