"""Converts a defined game's stats to and from `Creature`, by what each stat `means`."""

from typing import Any

from gritkeeper.definitions.model import Game
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS, Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.rulesets.defined.models import DefinedStats, given_stats


class DefinedConversion(Conversion[DefinedStats]):
    def __init__(self, health_stat: str, game: Game) -> None:
        super().__init__(health_stat)
        self._game, given = game, given_stats(game)
        meanings = {*DAMAGE_TRAITS, *(stat.means for stat in given.values() if stat.means)}
        self._ids = {meaning: id_ for meaning in meanings if (id_ := game.stat_meaning(meaning)) in given and id_}
        self.supported_fields = tuple(field for field in ("armor_class", *DAMAGE_TRAITS) if field in self._ids)

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        if self.health_stat == self._game.health:
            stats.set_default(self.health_stat, creature.health)
        elif self.health_stat and creature.health is not None:
            label = self._game.stat_label(self.health_stat)
            stats.set_guess(self.health_stat, creature.health, f"{label} {creature.health}, from its health")
        values: dict[str, Any] = {"armor_class": creature.armor_class, **creature.damage_traits}
        for ability in ABILITIES:
            modifier = creature.ability_modifier(ability)
            values |= {ability: creature.scores.get(ability), f"{ability} modifier": modifier}
            values[f"{ability} save"] = creature.saves.get(ability, modifier)
        for meaning, id_ in self._ids.items():
            stats.set_default(id_, values.get(meaning))
        if (id_ := self._ids.get("armor_class", "")) and isinstance(default := self._game.stats[id_].default, int):
            stats.set_guess(id_, default, f"{self._game.stat_label(id_)} {default}, with none given")

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        game, stat = self._game, self._game.stat_meaning(f"{source.save} save")
        if game.attack:
            attack.set_default("to_hit", source.to_hit)
        if game.saves and stat in game.saves.stats:
            attack.set_default("save", stat)
            attack.set_default("dc", source.dc)
            attack.set_default("success", "half" if source.half_on_save else "none")

    def to_creature(self, stats: DefinedStats) -> Creature:
        values = {meaning: getattr(stats, id_) for meaning, id_ in self._ids.items()}
        return Creature(
            "",
            getattr(stats, self.health_stat) if self.health_stat else None,
            values.get("armor_class"),
            scores={ability: values[ability] for ability in ABILITIES if values.get(ability)},
            saves={ability: values[f"{ability} save"] for ability in ABILITIES if values.get(f"{ability} save")},
            damage_traits={trait: list(values[trait]) for trait in DAMAGE_TRAITS if values.get(trait)},
        )

    def to_neutral_attack(self, attack: Any) -> NeutralAttack:
        stat = self._game.stats.get(getattr(attack, "save", None) or "")
        if stat and stat.means and stat.means.endswith(" save"):
            ability = stat.means.removesuffix(" save")
            return NeutralAttack(attack.name, attack.damage, None, ability, attack.dc, attack.success == "half")
        return NeutralAttack(attack.name, attack.damage, getattr(attack, "to_hit", None))
