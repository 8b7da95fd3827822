"""A prepared encounter follows its statblocks, and the party."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, take_out
from gritkeeper.domain.fight.state import Fight, Turn
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import stem
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin, Statblock, state_of, target_from_state, with_stats
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, copy_with


def sync_with_statblocks(fight: Fight, rulesets: RulesetRegistry, statblocks: Mapping[int, Statblock]) -> Fight:
    """`statblocks`, by key, are the party and those that the fight names. One that was deleted leaves its copy."""
    tx = FightTransaction(fight, rulesets)
    present = {key: each for key, each in statblocks.items() if each.is_present(rulesets[each.profile.ruleset])}
    take_out(tx, [who for who, origin in fight.origins.items() if origin.in_party and origin.key not in present])
    for who, origin in list(tx.fight.origins.items()):
        if (statblock := statblocks.get(origin.key)) and statblock.in_party == origin.in_party:
            _follow(tx, who, statblock)
    if fight.info.with_party:
        settled = {*fight.info.excluded_keys, *(origin.key for origin in tx.fight.origins.values() if origin.in_party)}
        for key in sorted(present.keys() - settled):
            newcomer = Newcomer(who=tx.fight.order.last_id + 1)
            with suppress(Refusal):  # the fight is full
                AddCombatants(
                    profile=present[key].profile, newcomers=(newcomer,), origin=Origin.of(key, present[key])
                ).apply(tx)
    return tx.fight


def afresh(fight: Fight, rulesets: RulesetRegistry) -> Fight:
    """As a prepared encounter, with no turn taken. The party come as they now are."""
    tx = FightTransaction(fight, rulesets)
    tx.fight.turn = Turn()
    for who in fight.order.slot_ids:
        tx.update_participant(who, last_round=0, last_weapon="")
    for who, origin in fight.origins.items():
        if origin.in_party:
            tx.fight.origins[who] = copy_with(origin, state=state_of(tx.ruleset_of(who), fight.target(who)))
    return tx.fight


def restarted(prepared: Fight, now: Fight, rulesets: RulesetRegistry) -> Fight:
    """Those who are in it now, with their present stats and order, hurt only as they were before it began."""
    tx = FightTransaction(afresh(now, rulesets), rulesets)
    for who in now.lineup:
        ruleset, profile = tx.ruleset_of(who), now.profiles[who]
        then = prepared.target(who) if who in prepared.profiles else target_from_state(ruleset, profile, None, who)
        tx.set_state(with_stats(ruleset, then, profile.stats))
    return tx.fight


def as_prepared(ruleset: AnyRuleset, fight: Fight, who: int, statblock: Statblock) -> Target[Any, Any]:
    """Return the statblock as it now is, with the conditions that were given or ended in this prepared fight."""

    def bare(condition: Condition) -> Condition:
        return copy_with(condition, by=None, anchor=None)

    state, here = fight.origins[who].state, fight.conditions[who].conditions
    brought = state.conditions if state else ()
    given = [each for each in here if bare(each) not in brought]
    ended = [each for each in brought if each not in map(bare, here)]
    replaced = {(each.name, each.tag) for each in given}
    today = target_from_state(ruleset, statblock.profile, statblock.state, who)
    others = (each for each in today.conditions if bare(each) not in ended and (each.name, each.tag) not in replaced)
    return replace(today, conditions=(*others, *given))


def _with_todays_hurts(ruleset: AnyRuleset, fight: Fight, who: int, statblock: Statblock) -> Target[Any, Any] | None:
    """Return None if its pools have changed both here and in the statblock. The GM then has to choose."""
    here, state, today = fight.target(who), fight.origins[who].state, as_prepared(ruleset, fight, who, statblock)
    if here.pools == target_from_state(ruleset, fight.profiles[who], state).pools:
        return today
    if today.pools == target_from_state(ruleset, statblock.profile, state).pools:
        return replace(here, conditions=today.conditions)
    return None


def _follow(tx: FightTransaction, who: int, statblock: Statblock) -> None:
    fight, ruleset = tx.fight, tx.ruleset_of(who)
    origin, old, target = fight.origins[who], fight.profiles[who], fight.target(who)
    untouched = state_of(ruleset, target) == origin.state
    if untouched:
        target, origin = (
            target_from_state(ruleset, statblock.profile, statblock.state, who),
            copy_with(origin, state=statblock.state),
        )
    elif (
        statblock.state != origin.state
        and not tx.rulesets.format_1_rulings
        and (both := _with_todays_hurts(ruleset, fight, who, statblock))
    ):
        target, origin = both, copy_with(origin, state=statblock.state)
    new = copy_with(statblock.profile, name=_name(fight, who, statblock), side=old.side) if origin.is_synced else old
    fight.profiles[who] = new
    fight.origins[who] = copy_with(origin, name=statblock.profile.name)
    tx.set_state(with_stats(ruleset, target, new.stats))


def _name(fight: Fight, who: int, statblock: Statblock) -> str:
    """It keeps its number, and any name that the GM gave it."""
    name, was = fight.profiles[who].name, fight.origins[who].name
    new = statblock.profile.name + name[len(was) :]
    if new == name or was not in (name, stem(name)) or len(new) > MAX_NAME_LENGTH:
        return name
    return name if any(profile.name == new for profile in fight.profiles.values()) else new
