"""Converts a defined game's stats to and from `Creature`, by what each stat `means`."""

from bisect import bisect_left
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from gritkeeper.definitions.checking import value_adapter
from gritkeeper.domain.damage.hit import ALL_TYPES, NONMAGICAL_PREFIX, fold_case
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS, Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.domain.values import MAX_NUMBER
from gritkeeper.rulesets.defined.models import DefinedStats, Pools, default_value, given_stats
from gritkeeper.rulesets.defined.program import Program
from gritkeeper.rulesets.defined.state import State

_THRESHOLD = "threshold"  # a number with this id is the damage threshold
_FIELDS = {  # the field of `Creature` for each meaning that a game may lack a place for
    **{meaning: meaning for meaning in ("armor_class", *DAMAGE_TRAITS)},
    "condition_immune": "condition_immunities",
    _THRESHOLD: "damage_threshold",
}


class DefinedConversion(Conversion[DefinedStats]):
    def __init__(self, health_stat: str, program: Program) -> None:
        super().__init__(health_stat)
        self._program = program
        game = self._game = program.game
        given = self._given = given_stats(game)
        meanings = {*DAMAGE_TRAITS, *(stat.means for stat in given.values() if stat.means)}
        self._ids = {meaning: id_ for meaning in meanings if (id_ := game.stat_meaning(meaning)) in given and id_}
        if _THRESHOLD in given and given[_THRESHOLD].kind == "number" and not given[_THRESHOLD].means:
            self._ids[_THRESHOLD] = _THRESHOLD
        self.supported_fields = ("qualified_traits", *(_FIELDS[each] for each in _FIELDS if each in self._ids))
        if all(f"{ability} save" in self._ids for ability in ABILITIES):
            self.supported_fields += ("saves",)
        self._has_bonus_to_hit = game.attack is not None and not game.attack.under
        self.derives_health = health_stat != game.health
        self.needs_health = bool(health_stat) and not default_value(given[health_stat])
        self.health_headings = (game.health, game.stat_label(game.health)) if self.derives_health else ()
        self.armor_class_stats = tuple(id_ for meaning, id_ in self._ids.items() if meaning == "armor_class")
        self.named_stats = tuple(given)
        lists = {id_: stat.kind for id_, stat in given.items() if stat.kind in ("types", "table", "die")}
        self.empty_values = {id_: [] if kind == "types" else "" for id_, kind in lists.items()}
        self._stat_for_health = lru_cache(256)(self._find_stat_for_health)

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        if not self.derives_health:
            stats.set_default(self.health_stat, creature.health)
        values = self._neutral_values(creature)
        for id_, stat in self._given.items():
            value: Any = creature.labelled_stats.get(self._game.stat_label(id_).lower())
            if type(value) is type(default_value(stat)):
                with suppress(ValidationError):  # the other game's stat of that name may be of another kind
                    value_adapter(stat.kind).validate_python(value)
                    stats.set_default(id_, value)
        for meaning, id_ in self._ids.items():
            if values[meaning] or self._given[id_].kind != "types":
                stats.set_default(id_, values[meaning])
        if self.derives_health and creature.health is not None:
            self._fit_health(creature.health, stats)
        if (id_ := self._ids.get("armor_class", "")) and isinstance(default := self._game.stats[id_].default, int):
            stats.set_guess(id_, default, f"{self._game.stat_label(id_)} {default}, {creature.why_no_armor_class}")
        for trait in creature.qualified_traits.keys() & self._ids.keys():
            if f"{DAMAGE_TRAITS[trait]}, at times" not in creature.qualified_notes:
                stats.note_guess("only magical damage gets past a nonmagical- type: see the notes for what else should")

    def _neutral_values(self, creature: Creature) -> dict[str, Any]:
        values: dict[str, Any] = {"armor_class": creature.armor_class, _THRESHOLD: creature.damage_threshold}
        values["condition_immune"] = [fold_case(name) for name in creature.condition_immunities]
        for trait in DAMAGE_TRAITS:
            values[trait] = [*creature.damage_traits.get(trait, ()), *creature.qualified_traits.get(trait, ())]
        for ability in ABILITIES:
            modifier = creature.ability_modifier(ability)
            values |= {ability: creature.scores.get(ability), f"{ability} modifier": modifier}
            values[f"{ability} save"] = creature.saves.get(ability, modifier)
        return values

    def _full_health(self, numbers: dict[str, Any]) -> int:
        stats = self._program.models.stats.model_construct(**numbers)
        return State(self._program, Target(stats, Pools())).values[self._program.health.max]

    def _find_stat_for_health(self, health: int, numbers: tuple[tuple[str, int], ...]) -> int:
        """Return the least `health_stat` that gives this much health, taking it that more never gives less."""

        def health_with(value: int) -> int:
            return self._full_health({**dict(numbers), self.health_stat: value})

        most = min(health, health_with(MAX_NUMBER))
        return bisect_left(range(MAX_NUMBER), most, key=health_with)

    def _fit_health(self, health: int, stats: Draft) -> None:
        numbers = {id_: value for id_, value in stats.fields.items() if id_ in self._given and isinstance(value, int)}
        label, stat = self._game.stat_label, self.health_stat
        if stat and stat not in stats.fields:
            numbers[stat] = self._stat_for_health(health, tuple(numbers.items()))
            result = f"{label(self._game.health)} {self._full_health(numbers)}"
            stats.set_guess(stat, numbers[stat], f"{label(stat)} {numbers[stat]}, which gives {result}")
        elif (full := self._full_health(numbers)) != health:
            stats.note_guess(f"{label(self._game.health)} is {full} by this game's rules, and not {health}")

    def _save_stat(self, source: NeutralAttack) -> str | None:
        stat = self._game.stat_meaning(f"{source.save} save")
        return stat if self._game.saves and stat in self._game.saves.stats else None

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        if self._has_bonus_to_hit:
            attack.set_default("to_hit", source.to_hit)
            if "to_hit" not in attack.fields and not (source.save or "save" in attack.fields or source.damage == "0"):
                attack.note_guess("+0 to hit for an attack with no bonus given")
        if source.ranged and "ranged" in self._program.models.attack.model_fields:
            attack.set_default("ranged", True)
        if stat := self._save_stat(source):
            attack.set_default("save", stat)
            attack.set_default("dc", source.dc)
            attack.set_default("success", "half" if source.half_on_save else "none")

    def unused_roll(self, source: NeutralAttack) -> str:
        if source.save and not self._save_stat(source):
            return f"{source.save} save" if source.dc is None else f"DC {source.dc} {source.save} save"
        return "" if source.to_hit is None or self._has_bonus_to_hit else f"{source.to_hit:+} to hit"

    def to_creature(self, stats: DefinedStats) -> Creature:
        values = {meaning: getattr(stats, id_) for meaning, id_ in self._ids.items()}
        creature = Creature(
            "",
            State(self._program, Target(stats, Pools())).values[self._program.health.max] or None,
            values.get("armor_class"),
            scores={ability: values[ability] for ability in ABILITIES if values.get(ability)},
            saves={ability: values[f"{ability} save"] for ability in ABILITIES if values.get(f"{ability} save")},
            condition_immunities=list(values.get("condition_immune", ())),
            damage_threshold=values.get(_THRESHOLD) or None,
            labelled_stats={self._game.stat_label(id_).lower(): getattr(stats, id_) for id_ in self._given},
        )
        for trait in (trait for trait in DAMAGE_TRAITS if values.get(trait)):
            qualified = [each for each in values[trait] if each == ALL_TYPES or each.startswith(NONMAGICAL_PREFIX)]
            creature.damage_traits[trait] = [type_ for type_ in values[trait] if type_ not in qualified]
            if qualified:
                creature.qualified_traits[trait] = qualified
                creature.qualified_notes.append(label := f"{DAMAGE_TRAITS[trait]}, at times")
                creature.unmapped_fields[label] = ", ".join(qualified)
        return creature

    def to_neutral_attack(self, attack: Any) -> NeutralAttack:
        stat, ranged = self._game.stats.get(getattr(attack, "save", None) or ""), getattr(attack, "ranged", False)
        if stat and stat.means and stat.means.endswith(" save"):
            ability, is_half = stat.means.removesuffix(" save"), attack.success == "half"
            return NeutralAttack(attack.name, attack.damage, None, ability, attack.dc, is_half, ranged=ranged)
        to_hit = getattr(attack, "to_hit", None) if attack.is_offensive else None
        return NeutralAttack(attack.name, attack.damage, to_hit, ranged=ranged)
