"""Converts the stats to and from `Creature`. Vitality is also dice, so it grows with the square root of health."""

import re
from dataclasses import replace

from gritkeeper.domain.damage.formula import Term, format_formula
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.domain.values import Inputs
from gritkeeper.rulesets.stress_wounds.models import Stats

_FROM_ABILITY = {"might": "STR", "agility": "DEX", "presence": "CHA", "willpower": "WIS"}
_TN = re.compile(r"[ ,(]{1,3}TN ?([1-9]\d?)\)?$", re.IGNORECASE)


class StressConversion(Conversion[Stats]):
    stat_abbreviations = {"TN": "defense_tn"}
    armor_class_stats = ("defense_tn", "threat")

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        if (health := creature.health) is not None:
            vitality = max(1, int(health**0.5 / 2 + 0.5))
            explanation = f"Vitality {vitality}: half the square root of health {health}, rounded"
            stats.set_guess("vitality", vitality, explanation)
        for stat, ability in _FROM_ABILITY.items():
            if (modifier := creature.ability_modifier(ability)) is not None:
                stats.set_guess(stat, max(1, 2 + modifier // 2), "dice: 2 and half the ability's modifier, 1 at least")
        if (ac := creature.armor_class) is not None and creature.side.is_enemy and "threat" not in stats.fields:
            tn = max(1, (ac - 7) // 3)
            stats.set_guess("defense_tn", tn, f"Defense TN {tn}: 1, and 1 more for each 3 that AC {ac} is over 10")

    def split_attack(self, text: str) -> tuple[str, Inputs]:
        """Take the TN off the end. `Bite 3 TN 2` leaves `Bite: 3`, so that the 3 is damage and not part of a name."""
        if not (match := _TN.search(text)):
            return text, {}
        return re.sub(r"(?<=[^\W\d]) (?=\d+$)", ": ", text[: match.start()]), {"tn": int(match[1])}

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        formula = parse_formula(source.damage)
        if any(part.has_dice for part in formula):
            flat = format_formula(replace(part, terms=(Term(1, average_amount(part)),)) for part in formula)
            attack.fields["damage"] = f"+{flat}" if source.damage.startswith("+") else flat
            attack.note_guess("flat damage: the dice's average")
        if creature.side.is_enemy:
            bonus = source.to_hit if source.dc is None else source.dc - 8
            if bonus is None:
                attack.set_guess("tn", 2, "TN 2 for an attack with no bonus given")
            else:
                attack.set_guess("tn", max(1, 1 + bonus // 3), "attack TN: 1 and a third of the bonus to hit")

    def to_creature(self, stats: Stats) -> Creature:
        health = (2 * stats.vitality) ** 2
        return Creature("", health, guesses=[f"health {health}: twice Vitality {stats.vitality}, squared"])
