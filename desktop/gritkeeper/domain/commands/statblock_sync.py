"""Keeps an encounter that has not begun up to date with its statblocks and with the party."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, remove_from_fight
from gritkeeper.domain.fight.initiative import follow_profile
from gritkeeper.domain.fight.state import Fight, TurnState
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import base_name
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin, Statblock, state_from_target, target_from_state, with_stats_of
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, copy_with


def sync_with_statblocks(fight: Fight, rulesets: RulesetRegistry, statblocks: Mapping[int, Statblock]) -> Fight:
    """Return the fight with each combatant updated from its statblock. Members join it only if it is `with_party`.

    `statblocks` has the party's and the combatants', by key. A member who is absent, dead or deleted is removed, but
    a creature whose statblock was deleted stays as it is.
    """
    tx = FightTransaction(fight, rulesets)
    party = {key for key, statblock in statblocks.items() if statblock.is_present(rulesets[statblock.profile.ruleset])}
    remove_from_fight(tx, [who for who, origin in fight.origins.items() if origin.in_party and origin.key not in party])
    for who, origin in list(tx.fight.origins.items()):
        if (statblock := statblocks.get(origin.key)) and statblock.in_party == origin.in_party:
            _sync_combatant(tx, who, statblock)
    if fight.info.with_party:
        already_in = {origin.key for origin in tx.fight.origins.values() if origin.in_party}
        for key in sorted(party - already_in - set(fight.info.excluded_keys)):
            member, newcomer = statblocks[key], Newcomer(who=tx.fight.order.last_id + 1)
            with suppress(Refusal):  # the fight is full
                AddCombatants(profile=member.profile, newcomers=(newcomer,), origin=Origin.of(key, member)).apply(tx)
    return tx.fight


def with_turns_reset(fight: Fight, rulesets: RulesetRegistry) -> Fight:
    """Return the fight with no turn taken. The next sync gives each party member its statblock's state."""
    tx = FightTransaction(fight, rulesets)
    tx.fight.turn = TurnState()
    for who in fight.lineup:
        if first_side := fight.participants[who].first_side:
            tx.fight.profiles[who] = copy_with(fight.profiles[who], side=first_side)
    for who in fight.order.slot_ids:
        tx.update_participant(who, last_round=0, last_weapon="", readied=None, withdrawn=None, first_side=None)
    for who, origin in fight.origins.items():
        if origin.in_party:  # as if it had joined like this, so that the next sync finds no change here to keep
            tx.fight.origins[who] = copy_with(origin, state=state_from_target(tx.ruleset_of(who), fight.target(who)))
    return tx.fight


def restarted_fight(at_start: Fight, now: Fight, rulesets: RulesetRegistry) -> Fight:
    """Return a fight that has not begun, with the combatants, stats and order of `now` and the damage of `at_start`."""
    tx = FightTransaction(with_turns_reset(now, rulesets), rulesets)
    for who in now.lineup:
        ruleset, profile = tx.ruleset_of(who), tx.fight.profiles[who]
        target = at_start.target(who) if who in at_start.profiles else target_from_state(ruleset, profile, None, who)
        tx.set_state(with_stats_of(ruleset, target, profile))
    return tx.fight


def with_prepared_conditions(ruleset: AnyRuleset, fight: Fight, who: int, statblock: Statblock) -> AnyTarget:
    """Return the statblock's present state, with the conditions that the GM added or ended in preparing this fight."""
    state, in_fight = fight.origins[who].state, fight.conditions[who].conditions
    on_joining = state.conditions if state else ()
    added = [condition for condition in in_fight if condition.without_ids() not in on_joining]
    ended = set(on_joining) - {condition.without_ids() for condition in in_fight}
    replaced = {(condition.name, condition.tag) for condition in added}
    latest = target_from_state(ruleset, statblock.profile, statblock.state, who)
    not_ended = (condition for condition in latest.conditions if condition.without_ids() not in ended)
    kept = (condition for condition in not_ended if (condition.name, condition.tag) not in replaced)
    return replace(latest, conditions=(*kept, *added))


def _merged_state(ruleset: AnyRuleset, fight: Fight, who: int, statblock: Statblock) -> AnyTarget | None:
    """Return the combatant with its changes from both the fight and the statblock, or None if both changed pools."""
    in_fight, on_joining = fight.target(who), fight.origins[who].state
    latest = with_prepared_conditions(ruleset, fight, who, statblock)
    if in_fight.pools == target_from_state(ruleset, fight.profiles[who], on_joining).pools:
        return latest
    if latest.pools == target_from_state(ruleset, statblock.profile, on_joining).pools:
        return replace(in_fight, conditions=latest.conditions)
    return None


def _sync_combatant(tx: FightTransaction, who: int, statblock: Statblock) -> None:
    fight, ruleset = tx.fight, tx.ruleset_of(who)
    origin, profile, target = fight.origins[who], fight.profiles[who], fight.target(who)
    updated = None  # if it stays None after a change on both sides, the GM is asked to choose later
    if state_from_target(ruleset, target) == origin.state:
        updated = target_from_state(ruleset, statblock.profile, statblock.state, who)
    elif statblock.state != origin.state and not tx.rulesets.format_1_rulings:
        updated = _merged_state(ruleset, fight, who, statblock)
    if updated:
        target, origin = updated, copy_with(origin, state=statblock.state)
    if origin.is_synced:
        profile = copy_with(statblock.profile, name=_synced_name(fight, who, statblock), side=profile.side)
    old_profile, fight.profiles[who] = fight.profiles[who], profile
    if profile != old_profile:
        follow_profile(tx, who, old_profile)
    fight.origins[who] = copy_with(origin, name=statblock.profile.name)
    tx.set_state(with_stats_of(ruleset, target, profile))


def _synced_name(fight: Fight, who: int, statblock: Statblock) -> str:
    """Return the statblock's name with the combatant's number. A name that the GM gave the combatant stays."""
    name, old_statblock_name = fight.profiles[who].name, fight.origins[who].name
    new_name = statblock.profile.name + name[len(old_statblock_name) :]
    if new_name == name or old_statblock_name not in (name, base_name(name)) or len(new_name) > MAX_NAME_LENGTH:
        return name
    return name if any(profile.name == new_name for profile in fight.profiles.values()) else new_name
