"""Carries out what a ruleset's outcome asks of the fight."""

from collections.abc import Iterable

from gritkeeper.domain.commands.conditions import inflict
from gritkeeper.domain.commands.turn_order import ActNow
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.ruleset.actions import Bestow, Effect, GoNext, Inflict, Lift, Restat
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import but


def enact(play: Play, who: int, effects: Iterable[Effect], attacker: int | None = None) -> None:
    for effect in effects:
        match effect:
            case Inflict(name, on_attacker=False):
                inflict(play, who, name, attacker)
            case Inflict(name) if attacker is not None:
                inflict(play, attacker, name, who)
            case Bestow(condition, rounds):
                timed = condition.lasting(Duration(rounds=rounds), who, play.fight.turn.round)
                play.bear(who, (*play.conditions(who), timed))
            case Lift(conditions, how):
                play.bear(who, (each for each in play.conditions(who) if each not in conditions))
                for condition in conditions:
                    play.log(who, f"{condition.caption} {how}")
            case Restat(stats):
                play.fight.profiles[who] = but(play.fight.profiles[who], stats=stats)
                if who in play.fight.origins and play.fight.prepared:
                    play.fight.origins[who] = but(play.fight.origins[who], follows=False)
            case GoNext():
                ActNow(who=who).play(play)
