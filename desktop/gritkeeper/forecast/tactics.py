"""The choices that a forecast makes in the place of the GM and the players."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.registry import RulesetRegistry

Targeting = Literal["focus", "spread"]  # attack the first standing foe in the turn order, or one at random
MAX_AREA_TARGETS = 20


@dataclass(frozen=True)
class Tactics:
    party: Targeting = "focus"
    enemies: Targeting = "spread"
    best_ability: bool = True  # if not, the strongest limited attack by its dice, and then the first with no limit
    heals: bool = True
    puts_out_fires: bool = True  # and ends any other condition that ticks, and that an action ends
    area_targets: int = 3

    @classmethod
    def plain(cls, party: Targeting = "focus", enemies: Targeting = "spread") -> "Tactics":
        """Return the tactics with all turned off that can be."""
        return cls(party, enemies, best_ability=False, heals=False, puts_out_fires=False, area_targets=1)


def is_played_heal(attack: Attack) -> bool:
    """Return whether it is a heal that takes an action, and gives lasting health."""
    return attack.heals and not (attack.trigger or attack.gives_temp)


class CalledFor(NamedTuple):
    """Which of the tactics can make a difference to a fight, whether or not they are on."""

    party: bool
    enemies: bool
    best_ability: bool
    heals: bool
    fires: tuple[str, ...]  # the names of the conditions that may come up, and that an action ends
    areas: bool

    @classmethod
    def by(cls, fight: Fight, rulesets: RulesetRegistry) -> "CalledFor":
        """This reads only the statblocks, so that it is quick enough for the window's thread."""
        profiles = {who: each for who, each in fight.profiles.items() if not fight.participants[who].withdrawn}
        friends = sum(each.side.is_friendly for each in profiles.values())
        enemies = sum(each.side.is_enemy for each in profiles.values())
        has_choice = has_heal = has_area = False
        offensive: list[Attack] = []
        for profile in profiles.values():
            own = [attack for attack in profile.attacks if attack.is_offensive]
            heals = [attack for attack in profile.attacks if is_played_heal(attack) and not profile.side.is_hazard]
            triggers = [attack.trigger for attack in own]
            foe_count, friend_count = (enemies, friends) if profile.side.is_friendly else (friends, enemies)
            has_choice |= triggers.count(None) > 1 or triggers.count("other_turn_end") > 1
            has_heal |= bool(heals)
            has_area |= foe_count > 1 and any(attack.aim == "area" for attack in own)
            has_area |= friend_count > 1 and any(attack.aim == "area" for attack in heals)
            offensive += own
        held = {condition.name for who in profiles for condition in fight.conditions[who].conditions}
        fires: set[str] = set()
        for ruleset in (rulesets[id_] for id_ in {profile.ruleset for profile in profiles.values()}):
            texts = held.union(ruleset.forecast.conditions_inflicted(offensive))
            kinds = (ruleset.catalogue.parse(text)[0] for text in texts if text)
            fires.update(kind.name for kind in kinds if kind.action_ends)
        return cls(enemies > 1, friends > 1, has_choice, has_heal, tuple(sorted(fires)), has_area)
