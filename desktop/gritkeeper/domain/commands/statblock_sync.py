"""A prepared encounter follows its statblocks, and the party."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gritkeeper.domain.commands.roster import Add, Newcomer, take_out
from gritkeeper.domain.fight.state import Fight, Turn
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.names import stem
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import Games
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.statblock import Origin, Statblock, fitted, left_so, state_of
from gritkeeper.domain.values import LONGEST_NAME, Refusal, but


def followed(fight: Fight, games: Games, statblocks: Mapping[int, Statblock]) -> Fight:
    """`statblocks`, by key, are the party and those that the fight names. One that was deleted leaves its copy."""
    play = Play(fight, games)
    present = {key: each for key, each in statblocks.items() if each.is_present(games[each.profile.ruleset].ruleset)}
    take_out(play, [who for who, origin in fight.origins.items() if origin.in_party and origin.key not in present])
    for who, origin in list(play.fight.origins.items()):
        if (statblock := statblocks.get(origin.key)) and statblock.in_party == origin.in_party:
            _follow(play, who, statblock)
    if fight.heading.with_party:
        settled = {*fight.heading.without, *(origin.key for origin in play.fight.origins.values() if origin.in_party)}
        for key in sorted(present.keys() - settled):
            newcomer = Newcomer(who=play.fight.order.last_id + 1)
            with suppress(Refusal):  # the fight is full
                Add(profile=present[key].profile, newcomers=(newcomer,), origin=Origin.of(key, present[key])).play(play)
    return play.fight


def afresh(fight: Fight, games: Games) -> Fight:
    """As a prepared encounter, with no turn taken. The party come as they now are."""
    play = Play(fight, games)
    play.fight.turn = Turn()
    for who in fight.order.seats:
        play.set_seat(who, last_round=0, weapon="")
    for who, origin in fight.origins.items():
        if origin.in_party:
            play.fight.origins[who] = but(origin, state=state_of(play.game(who).ruleset, fight.target(who)))
    return play.fight


def restarted(prepared: Fight, now: Fight, games: Games) -> Fight:
    """Those who are in it now, with their present stats and order, hurt only as they were before it began."""
    play = Play(afresh(now, games), games)
    for who in now.lineup:
        ruleset, profile = play.game(who).ruleset, now.profiles[who]
        then = prepared.target(who) if who in prepared.profiles else left_so(ruleset, profile, None, who)
        play.leave_as(fitted(ruleset, then, profile.stats))
    return play.fight


def as_prepared(ruleset: AnyRuleset, fight: Fight, who: int, statblock: Statblock) -> Target[Any, Any]:
    """Return the statblock as it now is, with the conditions that were given or ended in this prepared fight."""

    def bare(condition: Condition) -> Condition:
        return but(condition, by=None, anchor=None)

    state, here = fight.origins[who].state, fight.borne[who].conditions
    brought = state.conditions if state else ()
    given = [each for each in here if bare(each) not in brought]
    ended = [each for each in brought if each not in map(bare, here)]
    replaced = {(each.name, each.tag) for each in given}
    today = left_so(ruleset, statblock.profile, statblock.state, who)
    others = (each for each in today.conditions if bare(each) not in ended and (each.name, each.tag) not in replaced)
    return replace(today, conditions=(*others, *given))


def _with_todays_hurts(ruleset: AnyRuleset, fight: Fight, who: int, statblock: Statblock) -> Target[Any, Any] | None:
    """Return None if its pools have changed both here and in the statblock. The GM then has to choose."""
    here, state, today = fight.target(who), fight.origins[who].state, as_prepared(ruleset, fight, who, statblock)
    if here.pools == left_so(ruleset, fight.profiles[who], state).pools:
        return today
    if today.pools == left_so(ruleset, statblock.profile, state).pools:
        return replace(here, conditions=today.conditions)
    return None


def _follow(play: Play, who: int, statblock: Statblock) -> None:
    fight, ruleset = play.fight, play.game(who).ruleset
    origin, old, target = fight.origins[who], fight.profiles[who], fight.target(who)
    untouched = state_of(ruleset, target) == origin.state
    if untouched:
        target, origin = left_so(ruleset, statblock.profile, statblock.state, who), but(origin, state=statblock.state)
    elif (
        statblock.state != origin.state
        and not play.games.rules.format_1_rulings
        and (both := _with_todays_hurts(ruleset, fight, who, statblock))
    ):
        target, origin = both, but(origin, state=statblock.state)
    new = but(statblock.profile, name=_name(fight, who, statblock), side=old.side) if origin.follows else old
    fight.profiles[who] = new
    fight.origins[who] = but(origin, name=statblock.profile.name)
    play.leave_as(fitted(ruleset, target, new.stats))


def _name(fight: Fight, who: int, statblock: Statblock) -> str:
    """It keeps its number, and any name that the GM gave it."""
    name, was = fight.profiles[who].name, fight.origins[who].name
    new = statblock.profile.name + name[len(was) :]
    if new == name or was not in (name, stem(name)) or len(new) > LONGEST_NAME:
        return name
    return name if any(profile.name == new for profile in fight.profiles.values()) else new
