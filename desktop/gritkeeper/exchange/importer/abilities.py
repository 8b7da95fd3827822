"""Carries a statblock's abilities, phases and items into another game, and reports what has no place there."""

from dataclasses import replace
from typing import Any

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.effects.modifiers import EffectError, Modifiers, describe_modifiers
from gritkeeper.domain.effects.text import parse_modifiers, read_condition_text
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.stats import Item, Phase, fitted_modifier
from gritkeeper.domain.values import copy_with
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.columns import PROFILE_FIELDS
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.text import quoted

_SAME_NUMBERS = "modifiers and pierce keep their numbers, which may weigh differently in this game"


class AbilityConverter:
    """Fits one profile to the ruleset. `guesses` then says what was left out."""

    def __init__(self, profile: Profile, ruleset: AnyRuleset) -> None:
        self._profile, self._ruleset = profile, ruleset
        self._keeps_numbers = any(attack.pierce for attack in profile.attacks)
        self.guesses: list[str] = []

    def add_to(self, creature: ImportedCreature) -> None:
        """Add all that games share to the creature, whose attacks and traits are the profile's, in the same order."""
        profile = self._profile
        creature.profile_fields = profile.model_dump(mode="json", include=set(PROFILE_FIELDS))
        creature.trait_fields = {index: _shared_fields(trait, Ability) for index, trait in enumerate(profile.traits)}
        creature.attacks = [
            replace(neutral, ruleset_fields=_shared_fields(attack, Attack) | {"condition": self.condition_of(attack)})
            for neutral, attack in zip(creature.attacks, profile.attacks, strict=True)
        ]
        creature.ruleset_fields["phases"] = [self._row(phase, Phase) for phase in profile.stats.phases]
        creature.ruleset_fields["items"] = [self._row(item, Item) for item in profile.stats.items]
        creature.guesses += [*self.guesses, _SAME_NUMBERS] if self._keeps_numbers else self.guesses

    def condition_of(self, attack: Attack) -> str:
        """Return the attack's condition, without the modifiers that the game has no place for."""
        head, details = read_condition_text(attack.condition)
        kept = self._fitting(details.effect.modifiers, attack.name)
        if kept == details.effect.modifiers:
            return attack.condition
        return join_nonempty(
            ": ", head, copy_with(details, effect=copy_with(details.effect, modifiers=kept)).describe()
        )

    def _row(self, row: Any, shared_model: type[Phase | Item]) -> JsonObject:
        owner = row.name or f"the phase below {row.below_percent}%"
        for name, value in row.model_dump(exclude=set(shared_model.model_fields), exclude_defaults=True).items():
            self._report(f"{field_label(name, type(row).model_fields[name])} {value}", owner)
        modifiers = describe_modifiers(self._fitting(parse_modifiers(row.modifiers), owner))
        return dict(row.model_dump(mode="json", include=set(shared_model.model_fields)), modifiers=modifiers)

    def _fitting(self, modifiers: Modifiers, owner: str) -> Modifiers:
        kept = []
        for modifier in modifiers:
            try:
                fitted_modifier(self._ruleset.stats_model, modifier)
            except EffectError:
                self._report(describe_modifiers([modifier]), owner)
            else:
                kept.append(modifier)
                self._keeps_numbers = True
        return tuple(kept)

    def _report(self, text: str, owner: str) -> None:
        self.guesses.append(f"{self._ruleset.name} has no place for {quoted(text)} of {owner}")


def _shared_fields(ability: Ability, model: type[Ability]) -> JsonObject:
    return ability.model_dump(mode="json", include=set(model.model_fields) - {"name", "damage"})


def drop_unknown_names(data: JsonObject) -> list[str]:
    """Remove each ability's mention of a counter, a phase or an attack that the statblock lacks. Return the guesses."""

    def names_of(rows: Any) -> set[str]:
        return {str(row.get("name", "")).lower() for row in rows if isinstance(row, dict)}

    known = {
        "counter": names_of(data.get("counters", ())),
        "phase": names_of(data["stats"].get("phases", ())),
        "then": names_of(data["attacks"]),
    }
    guesses = []
    for ability in (*data["attacks"], *data["traits"]):
        for field, names in known.items():
            given = ability.get(field) or []
            for name in (given if isinstance(given, list) else [given])[:]:
                if str(name).lower() not in names:
                    kind = "attack" if field == "then" else field
                    guesses.append(f"{ability['name']} names the {kind} {quoted(str(name))}, which it does not have")
                    ability.pop(field, None)
        if not ability.get("counter") and (cost := ability.pop("cost", 1)) != 1:
            guesses.append(f"{ability['name']} has no counter to pay its cost of {cost}")
    return guesses
