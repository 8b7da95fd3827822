"""Converts the stats to and from `Creature`. A hit costs at most 3 HP, so HP is guessed low: health's square root."""

import re
from math import isqrt

from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.rulesets.armor_thresholds.models import DEFAULT_HP, Stats

_AC_OVER_EVASION = 6
# Dice with no damage type, then a + and the last dice of the same part: `3d4+1d8 fire`.
_ASPECT_THEN_DAMAGE = re.compile(r"(?P<aspect>\d*d\d[-+\d dkhl!]*?) *\+ *(?P<damage>\d*d\d+(?![-+\d !]*d\d).*)", re.I)


class ThresholdsConversion(Conversion[Stats]):
    supported_fields = ("armor_class", "resist", "vulnerable", "immune")
    armor_class_stats = ("evasion",)

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        health = creature.health
        if stats.fields.keys() & {"light", "heavy", "evasion"}:  # written for this game
            stats.set_default("hp", health)
            stats.set_guess("hp", DEFAULT_HP, f"HP {DEFAULT_HP}, the default")
        elif health is not None:
            root = isqrt(health - 1) + 1
            stats.set_guess("hp", root, f"HP {root}: the square root of health {health}, rounded up")
        if isinstance(hp := stats.fields.get("hp"), int) and "heavy" not in stats.fields:
            stats.set_guess("light", 1 + hp // 3, f"Light {1 + hp // 3}: a third of HP, plus 1")
        if isinstance(light := stats.fields.get("light"), int):
            stats.set_guess("heavy", 2 * light, f"Heavy {2 * light}: twice Light")
        if (ac := creature.armor_class) is not None:
            evasion = max(0, ac - _AC_OVER_EVASION)
            stats.set_guess("evasion", evasion, f"Evasion {evasion}: AC {ac} less {_AC_OVER_EVASION}")
        for trait in DAMAGE_TRAITS:
            stats.set_default(trait, creature.damage_traits.get(trait))

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        is_written_for_this_game = bool(creature.ruleset_fields.keys() & {"hp", "light", "heavy"})
        match = _ASPECT_THEN_DAMAGE.fullmatch(source.damage)
        if match and is_written_for_this_game and "aspect" not in attack.fields:
            attack.fields |= match.groupdict()
        elif source.damage != "0":  # Aspect Dice would make a harmless attack deal damage
            attack.set_guess("aspect", "2d6", "its attacks roll 2d6 Aspect Dice")

    def to_creature(self, stats: Stats) -> Creature:
        traits = {trait: list(getattr(stats, trait)) for trait in DAMAGE_TRAITS}
        guesses = [
            f"health {stats.hp**2}: HP {stats.hp}, squared",
            f"AC: Evasion {stats.evasion} and {_AC_OVER_EVASION}",
        ]
        return Creature("", stats.hp**2, stats.evasion + _AC_OVER_EVASION, damage_traits=traits, guesses=guesses)
