"""What a fight writes back to the campaign's statblocks: the party's state, and combatants that are kept for later.

A *member* is the party's current statblock for a combatant, and its *state* is its damage and conditions. There is a
*conflict* when a member has changed elsewhere during the fight, and the GM must then choose one of the two versions.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.domain.characters.rewards import Rewards
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.encounter import (
    ConflictResolution,
    EndFight,
    LinkStatblock,
    ResolvePartyConflict,
    end_fight_for,
)
from gritkeeper.domain.commands.roster import AddCombatants, three_way_merge
from gritkeeper.domain.commands.statblock_sync import with_prepared_conditions
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import base_name
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin, Statblock, state_from_target, with_stats_of
from gritkeeper.domain.values import Refusal, copy_with


def party_members(encounter: BaseEncounter, combatants: Iterable[int]) -> dict[int, Statblock]:
    """Return the statblock of each of these combatants who is in the party, by combatant."""
    origins, profiles = encounter.fight.origins, encounter.fight.profiles
    keys = {who: origins[who].key for who in combatants if who in origins and origins[who].in_party}
    statblocks = encounter.campaign.statblocks.read(list(keys.values()))
    in_party = {who: statblocks[key] for who, key in keys.items() if key in statblocks and statblocks[key].in_party}
    return {who: member for who, member in in_party.items() if member.profile.ruleset == profiles[who].ruleset}


def already_written_back(encounter: BaseEncounter) -> set[int]:
    """Return who is back in this fight through an undo or a correction, while the party has kept their write-back."""
    keys = set() if encounter.fight.is_prepared else encounter.outstanding_write_backs()
    return {who for who, origin in encounter.fight.origins.items() if origin.key in keys}


def find_conflicts(encounter: BaseEncounter) -> dict[int, Statblock]:
    """Return the party members who have changed elsewhere since they came into this fight.

    One who has been written since counts even if they happen to be as they came in, unless this fight would leave
    them as they are.
    """
    fight = encounter.fight
    present = {} if fight.turn.ended else party_members(encounter, fight.lineup)
    written = set[int]()
    if present and fight.has_begun:
        writers = encounter.writers_since_read()
        written = {who for who in present if writers.get(fight.origins[who].key, "nobody") != "nobody"}
        written |= already_written_back(encounter)
    return {
        who: member
        for who, member in present.items()
        if member.state != fight.origins[who].state or (who in written and _would_change(encounter, who, member))
    }


def _would_change(encounter: BaseEncounter, who: int, member: Statblock) -> bool:
    try:
        return any(member != member_after_fight(encounter, who, member, with_edits, ()) for with_edits in (False, True))
    except Refusal:
        return True


def changed_only_by_gm(encounter: BaseEncounter) -> set[int]:
    """Return the members whom only the GM has changed while this fight ran, so that it is still their latest fight."""
    fight, writers = encounter.fight, encounter.writers_since_read()
    changed_by_gm = {who for who, origin in fight.origins.items() if writers.get(origin.key) == "the GM"}
    return changed_by_gm - already_written_back(encounter) if fight.is_running else set()


def with_party_version(encounter: BaseEncounter, who: int, member: Statblock) -> Target[Any, Any]:
    """Return the combatant as it would be in this fight if the party's version were chosen."""
    fight, ruleset = encounter.fight, encounter.ruleset_of(who)
    if fight.is_prepared:
        return with_stats_of(ruleset, with_prepared_conditions(ruleset, fight, who, member), fight.profiles[who])
    return member.target(ruleset)


def resolve_conflicts(encounter: BaseEncounter, taken: Iterable[int]) -> None:
    """Resolve every conflict. Those in `taken` become the party's version, stats and all. The rest keep the fight's.

    A prepared fight keeps the edits and the conditions that it was given.
    """
    taken, resolutions = set(taken), []
    for who, member in find_conflicts(encounter).items():
        state = state_from_target(encounter.ruleset_of(who), with_party_version(encounter, who, member))
        profile = member.profile if who in taken and not encounter.fight.is_prepared else None
        resolutions.append(
            ConflictResolution(
                who=who, statblock_state=member.state, use_statblock=who in taken, fitted_state=state, profile=profile
            )
        )
    encounter.execute(ResolvePartyConflict(resolutions=tuple(resolutions)))


def _unchanged_since_resolved(encounter: BaseEncounter) -> set[int]:
    """Return the combatants who became the party's version, and to whom nothing has happened here since."""
    fight, unchanged = encounter.fight, set[int]()
    for number, command in encounter.log.commands(ResolvePartyConflict):
        fight_then = encounter.fight_after(number)
        unchanged -= {resolution.who for resolution in command.resolutions}
        taken = (resolution.who for resolution in command.resolutions if resolution.profile)
        unchanged |= {who for who in taken if who in fight.profiles and fight.target(who) == fight_then.target(who)}
    return unchanged


def target_on_leaving(
    fight: Fight, rulesets: RulesetRegistry, who: int, cleared: Sequence[str] = ()
) -> Target[Any, Any]:
    """Return the combatant as it would leave the fight, without the conditions that `cleared` names."""
    tx = FightTransaction(fight, rulesets)
    end_fight_for(tx, who, cleared)
    return tx.fight.target(who)


def lasting_conditions(encounter: BaseEncounter, combatants: Iterable[int]) -> list[str]:
    """Return the names of the conditions that these combatants would take out of the fight."""
    targets = (target_on_leaving(encounter.fight, encounter.rulesets, who) for who in combatants)
    return list(dict.fromkeys(condition.name for target in targets for condition in target.conditions))


def write_backs_for(encounter: BaseEncounter, after: Fight, command: Command) -> tuple[dict[int, Statblock], list[str]]:
    """Return the new statblocks, by key, of the members who leave the fight in the step that leads to `after`.

    Also return the names of those who are removed during a conflict. They are not written back.
    """
    fight = encounter.fight
    ends_fight = after.turn.ended and not fight.turn.ended
    removes_someone = fight.has_begun and len(after.profiles) < len(fight.profiles)
    if not (ends_fight or removes_someone):
        return {}, []
    leaving = party_members(encounter, fight.lineup if ends_fight else fight.profiles.keys() - after.profiles)
    if not leaving:
        return {}, []
    conflicts, unchanged = find_conflicts(encounter), _unchanged_since_resolved(encounter)
    cleared = command.cleared if isinstance(command, EndFight) else ()
    statblocks, not_written_back = {}, []
    for who, member in leaving.items():
        if who not in conflicts:
            statblocks[fight.origins[who].key] = _with_final_state(encounter, who, member, cleared, who in unchanged)
        elif ends_fight:
            raise Refusal(f"{member.profile.name} has changed elsewhere during this fight. Choose which to keep first.")
        else:
            not_written_back.append(member.profile.name)
    return statblocks, not_written_back


def _with_final_state(
    encounter: BaseEncounter, who: int, member: Statblock, cleared: Sequence[str], is_unchanged: bool
) -> Statblock:
    fight, ruleset = encounter.fight, encounter.ruleset_of(who)
    cleared = cleared if fight.profiles[who].side.is_party else ()
    if is_unchanged and member.state == fight.origins[who].state:
        target = member.target(ruleset)
        kept = tuple(condition for condition in target.conditions if condition.name not in cleared)
        return member if kept == target.conditions else member.with_state_of(ruleset, replace(target, conditions=kept))
    return member.after_fight(ruleset, target_on_leaving(fight, encounter.rulesets, who, cleared))


def member_after_fight(
    encounter: BaseEncounter, who: int, member: Statblock, with_edits: bool, cleared: Sequence[str]
) -> Statblock:
    """Return the member's statblock as this fight would leave it.

    `with_edits` merges this fight's edits to the profile with those made in the party. The name and the side stay.
    """
    fight, profile = encounter.fight, member.profile
    if with_edits:
        fields = three_way_merge(*_three_profiles(encounter, who, member))
        try:
            profile = encounter.ruleset_of(who).load_profile(fields | {"name": profile.name, "side": profile.side})
        except ValidationError:
            raise Refusal(f"The changes to {profile.name} here do not go with those made in the party.") from None
    if profile == member.profile:
        return _with_final_state(encounter, who, member, cleared, who in _unchanged_since_resolved(encounter))
    target = target_on_leaving(fight, encounter.rulesets, who, cleared if fight.profiles[who].side.is_party else ())
    return replace(member, profile=profile).with_state_of(encounter.ruleset_of(who), target)


def edits_clash(encounter: BaseEncounter, who: int, member: Statblock) -> bool:
    """Return whether this fight and the party have changed the same stat in different ways."""
    original, in_fight, in_party = _three_profiles(encounter, who, member)
    fight_wins, party_wins = (
        three_way_merge(original, in_fight, in_party),
        three_way_merge(original, in_party, in_fight),
    )
    return any(
        fight_wins.get(field) != party_wins.get(field) for field in {*fight_wins, *party_wins} - {"name", "side"}
    )


def _three_profiles(encounter: BaseEncounter, who: int, member: Statblock) -> list[dict[str, Any]]:
    """Return the inputs of a three-way merge, as JSON: the original profile, the fight's and the party's."""
    profiles = encounter.original_profile(who), encounter.fight.profiles[who], member.profile
    return [profile.model_dump(mode="json") for profile in profiles]


def key_to_replace(encounter: BaseEncounter, who: int, with_state: bool) -> int | None:
    """Return the key of the statblock that storing the combatant would replace, if there is one.

    `with_state` keeps its damage and conditions. A goblin that is kept so never replaces the plain Goblin.
    """
    origin, profile = encounter.fight.origins.get(who), encounter.fight.profiles[who]
    statblock = origin and encounter.campaign.statblocks.read([origin.key]).get(origin.key)
    if origin and statblock and statblock.in_party == profile.side.is_party:
        if statblock.in_party:
            is_same = origin.in_party
        else:
            has_its_name = statblock.profile.name in (profile.name, base_name(profile.name))
            is_same = has_its_name and with_state == (statblock.state is not None)
        if is_same:
            return origin.key
    return _key_stored_meanwhile(encounter, who) if with_state or profile.side.is_party else None


def _key_stored_meanwhile(encounter: BaseEncounter, who: int) -> int | None:
    """Return the key that an earlier End of this fight gave it or, for a guest, that of their namesake in the party."""
    profile, statblocks = encounter.fight.profiles[who], encounter.campaign.statblocks
    orphans = statblocks.read([key for key, name in _orphaned_names(encounter).items() if name == profile.name])
    keys = [key for key, orphan in orphans.items() if orphan.in_party == profile.side.is_party]
    if profile.side.is_party:
        in_fight = {origin.key for origin in encounter.fight.origins.values()}
        keys += [key for key, member in statblocks.party.items() if member.name == profile.name and key not in in_fight]
    return keys[0] if keys else None


def _orphaned_names(encounter: BaseEncounter) -> dict[int, str]:
    """Return the original names, by key, of the statblocks that an End made and that its undo could not delete."""
    keys = encounter.outstanding_write_backs() - {origin.key for origin in encounter.fight.origins.values()}
    return encounter.campaign.file.statblock_changes.original_names(keys) if keys else {}


def is_new_to_the_party(encounter: BaseEncounter, who: int) -> bool:
    """Return whether this guest has never been in the party, nor been left out of it when this fight first ended."""
    origin = encounter.fight.origins.get(who)
    if (origin and origin.in_party) or encounter.fight.profiles[who].name in _orphaned_names(encounter).values():
        return False
    is_unknown = key_to_replace(encounter, who, with_state=True) is None
    return is_unknown and not encounter.campaign.file.statblock_changes.has_later_fight(encounter.id)


def _to_statblock(encounter: BaseEncounter, who: int, with_state: bool, cleared: Sequence[str]) -> Statblock:
    profile, origin = encounter.fight.profiles[who], encounter.fight.origins.get(who)
    if with_state or profile.side.is_party:
        target = target_on_leaving(encounter.fight, encounter.rulesets, who, cleared)
        return Statblock(profile, state_from_target(encounter.ruleset_of(who), target))
    name = base_name(profile.name)  # "Goblin" for "Goblin 2"
    has_namesakes = sum(base_name(other.name) == name for other in encounter.fight.profiles.values()) > 1
    return Statblock(profile.with_name(name) if has_namesakes or (origin and origin.name == name) else profile)


def plan_store(
    encounter: BaseEncounter, who: int, with_state: bool, cleared: Sequence[str] = ()
) -> tuple[int | None, Statblock]:
    """Return the key of the statblock that storing the combatant would replace, if any, and what would be stored."""
    key, statblock = key_to_replace(encounter, who, with_state), _to_statblock(encounter, who, with_state, cleared)
    if key:  # a change of side lasts only for this fight
        old = encounter.campaign.statblocks.get(key)
        statblock = replace(old, profile=copy_with(statblock.profile, side=old.profile.side), state=statblock.state)
    return key, statblock


def store_combatant(encounter: BaseEncounter, who: int, with_state: bool, cleared: Sequence[str] = ()) -> Origin:
    """Save the combatant as a statblock, without the conditions that `cleared` names. Return its link to that."""
    replaced_key, statblock = plan_store(encounter, who, with_state, cleared)
    key = replaced_key or encounter.campaign.history.last_key + 1
    origin = Origin.of(key, statblock)
    encounter.execute(LinkStatblock(who=who, origin=origin, cleared=tuple(cleared)), {key: statblock})
    return origin


def add_to_fight_and_party(encounter: BaseEncounter, command: AddCombatants) -> None:
    """Add one newcomer to the fight and to the party, as one step."""
    if any(member.name == command.profile.name for member in encounter.campaign.statblocks.party.values()):
        raise Refusal(f"The party already has a member named {command.profile.name}.", "name")
    key, statblock = encounter.campaign.history.last_key + 1, Statblock(command.profile)
    encounter.execute(copy_with(command, origin=Origin.of(key, statblock)), {key: statblock})


def end_fight(
    encounter: BaseEncounter,
    kept: Sequence[int] = (),
    cleared: Sequence[str] = (),
    cleared_on_kept: Sequence[str] = (),
    rewards: Rewards | None = None,
) -> None:
    """End the fight, and store the `kept` combatants with their edits and their state.

    `cleared` names the conditions that end on the party, and `cleared_on_kept` those on the others who are kept.
    """
    to_store = dict(plan_kept(encounter, kept, cleared, cleared_on_kept).values())
    encounter.execute(EndFight(cleared=tuple(cleared), rewards=rewards), to_store)


def plan_kept(
    encounter: BaseEncounter, kept: Sequence[int], cleared: Sequence[str] = (), cleared_on_kept: Sequence[str] = ()
) -> dict[int, tuple[int, Statblock]]:
    """Return the key and the statblock that `end_fight` stores for each kept combatant."""
    plan, used_keys, members = dict[int, tuple[int, Statblock]](), set[int](), party_members(encounter, kept)
    for new_key, who in enumerate(kept, encounter.campaign.history.last_key + 1):
        if who in members:
            plan[who] = (
                encounter.fight.origins[who].key,
                member_after_fight(encounter, who, members[who], True, cleared),
            )
        else:
            ending = cleared if encounter.fight.profiles[who].side.is_party else cleared_on_kept
            key, statblock = plan_store(encounter, who, with_state=True, cleared=ending)
            if key is None or key in used_keys:
                key, statblock = new_key, replace(statblock, character=None)
            plan[who] = key, statblock
        used_keys.add(plan[who][0])
    return plan
