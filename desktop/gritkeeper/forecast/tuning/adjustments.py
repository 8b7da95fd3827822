"""Lists the ways in which tuning may change the enemies of a fight."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.profile import Profile
from gritkeeper.forecast.attack_choice import BETWEEN_TURNS
from gritkeeper.forecast.dials.applying import NOT_ALLOWED, tuning_command
from gritkeeper.forecast.dials.combatant_dials import combatant_dials, head_count, statblock_groups
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tuning import limits
from gritkeeper.forecast.tuning.aim import Lock
from gritkeeper.forecast.tuning.limits import Limits

MAX_DEGREE = 40  # an adjustment is at its lower limits at minus this, and at its upper limits at this
_MAX_DEFENCES = 3  # of the toughest enemy, each of which is searched alone

_StatLimits = Mapping[Dial, Limits]


@dataclass(frozen=True, eq=False)
class Adjustment:
    """Some stats that move together, such as the health of every enemy."""

    limits: _StatLimits

    def __bool__(self) -> bool:
        return bool(self.limits)

    def values_at(self, degree: int) -> DialValues:
        """Return the stats that differ at this degree. At 0 none does."""
        values = {}
        for stat, (low, high) in self.limits.items():
            reach = high - stat.value if degree > 0 else stat.value - low
            if change := round(reach * degree / MAX_DEGREE):
                values[stat] = stat.value + change
        return values


class EnemyKind(NamedTuple):
    """The enemies that share a statblock and are still standing, with the limits of each stat that may be tuned."""

    profile: Profile
    full_health: int
    head_count: Dial
    health: _StatLimits
    defences: _StatLimits
    damage: _StatLimits

    @property
    def stats(self) -> list[Dial]:
        return [self.head_count, *self.health, *self.defences, *self.damage]


class Adjustments(NamedTuple):
    """Any of these may be empty. Those of the toughest enemy are empty if it is the only kind."""

    head_count: Adjustment
    health: Adjustment
    damage: Adjustment
    toughest_health: Adjustment
    toughest_damage: Adjustment
    toughest_defences: list[Adjustment]


def standing_enemies(request: ForecastRequest) -> list[tuple[int, ...]]:
    """Return the groups of enemies that share a statblock, and of which at least one is standing."""
    rulesets, fight = request.rulesets(), request.fight
    enemies = (members for members in statblock_groups(fight) if fight.profiles[members[0]].side.is_enemy)
    return [members for members in enemies if any(status.is_standing(rulesets, fight, who) for who in members)]


def enemy_kind(request: ForecastRequest, members: tuple[int, ...]) -> EnemyKind:
    rulesets, fight = request.rulesets(), request.fight
    profile, stats = fight.profiles[members[0]], combatant_dials(request, members)
    ruleset = rulesets[profile.ruleset]
    advice = ruleset.forecast.tuning_ranges(profile.stats)

    def advised(stat: Dial, widest: Limits) -> Limits:
        return limits.within_advice(widest, stat.value, advice.get(str(stat.path[1])))

    def health_with(stat: Dial, value: int) -> int:
        """The stat may be one that the health is worked out from, such as a level."""
        with suppress(*NOT_ALLOWED):
            edits = tuning_command(fight, {stat._replace(members=members[:1]): value}).edits
            return ruleset.full_health(edits[0].profile if edits else profile)
        return 0

    healths = [stat for stat in stats if stat.layer == "health"][:1]
    defences = [stat for stat in stats if stat.layer in ("guard", "armor")]
    attacks = {stat: attack for stat in stats if stat.is_main and (attack := attack_of(fight, stat))}
    standing = tuple(who for who in members if status.is_standing(rulesets, fight, who))
    return EnemyKind(
        profile=profile,
        full_health=ruleset.full_health(profile),
        head_count=head_count(fight, standing),
        health={
            stat: advised(stat, limits.health_stat_limits(stat.value, partial(health_with, stat))) for stat in healths
        },
        defences={stat: advised(stat, limits.defence_limits(stat.value)) for stat in defences if stat.value},
        damage={stat: limits.bonus_limits(stat.value, attack.damage) for stat, attack in attacks.items()},
    )


def attack_of(fight: Fight, stat: Dial) -> Attack | None:
    """Return the attack whose added damage this stat is, if it is that."""
    if not stat.is_added_damage:
        return None
    attack: Attack = fight.profiles[stat.members[0]].attacks[cast(int, stat.path[1])]
    return attack


def adjustments_of(fight: Fight, kinds: list[EnemyKind], locks: Collection[Lock]) -> Adjustments:
    def adjustment(parts: Iterable[_StatLimits]) -> Adjustment:
        allowed = {
            stat: (stat.within_limits(low), stat.within_limits(high))
            for part in parts
            for stat, (low, high) in part.items()
        }
        return Adjustment({stat: (low, high) for stat, (low, high) in allowed.items() if low < high and is_free(stat)})

    def is_free(stat: Dial) -> bool:
        return Lock.of(fight, stat) not in locks

    toughest = max(kinds, key=lambda kind: (bool(kind.health or kind.defences), kind.full_health))
    set_apart = [toughest] if len(kinds) > 1 else []
    countable = [kind for kind in kinds if is_free(kind.head_count)]
    crowds = [kind for kind in countable if kind.head_count.value > 1]
    loners = [kind for kind in countable if kind not in set_apart and not _is_boss(kind.profile)]
    defences = (adjustment([{stat: each}]) for stat, each in toughest.defences.items())
    return Adjustments(
        head_count=adjustment(
            {kind.head_count: limits.count_limits(kind.head_count.value)} for kind in crowds or loners
        ),
        health=adjustment(kind.health for kind in kinds),
        damage=adjustment(kind.damage for kind in kinds),
        toughest_health=adjustment(kind.health for kind in set_apart),
        toughest_damage=adjustment(kind.damage for kind in set_apart),
        toughest_defences=list(filter(None, defences))[:_MAX_DEFENCES],
    )


def _is_boss(profile: Profile) -> bool:
    acts_between_turns = any(attack.trigger == BETWEEN_TURNS for attack in profile.attacks)
    return bool(profile.stats.phases) or profile.turns > 1 or acts_between_turns
