"""Says in plain words what a new version of a game does to one statblock or combatant."""

import re
from collections.abc import Iterator

from gritkeeper.campaign.own_games.comparison import Effect
from gritkeeper.definitions.expressions import DivisionByZero
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.names import expressions_of
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.effects.modifiers import EffectError, Modifier, describe_modifiers
from gritkeeper.domain.names import join_names
from gritkeeper.domain.ruleset.actions import AnyTarget, EncounterEnd, RoundStart, Target, TurnEnd, TurnStart
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.stats import BaseStats, fitted_modifier, usable_modifiers_in
from gritkeeper.domain.statblock import describe_gauges
from gritkeeper.domain.values import Refusal, Value, form_field_of

_NOTIFICATIONS = {
    TurnStart: "Its turn",
    TurnEnd: "Its turn",
    RoundStart: "A new round",
    EncounterEnd: "Ending the fight",
}
_RISKY_DIVISION = re.compile(r"/(?!\s*[1-9])")  # by anything but a plain number above 0
_TRIAL_HITS = (1, 10, 1000)


class CombatantEffects:
    def __init__(self, old: AnyRuleset, new: AnyRuleset, new_game: Game) -> None:
        self._old, self._new = old, new
        divides = any(_RISKY_DIVISION.search(placed.expression.text) for placed in expressions_of(new_game))
        self._trials = list(self._trial_actions()) if divides else []
        self._refusals: dict[AnyTarget, list[Effect]] = {}

    def of(self, before: AnyTarget, after: AnyTarget) -> Iterator[Effect]:
        """Yield the effects, each of which is worded to follow the combatant's name and a colon."""
        if not before.side.is_hazard:
            yield from self._on_state(before, after)
            yield from self._on_gauges(before, after)
            yield from self._on_stats(before.stats, after.stats)
            yield from self._divisions_by_zero(after)
        yield from self._on_modifiers(before, after)
        for old_attack, attack in zip(before.attacks, after.attacks, strict=True):
            yield from self._on_attack(old_attack, attack)

    def _on_state(self, before: AnyTarget, after: AnyTarget) -> Iterator[Effect]:
        was, now = _state(self._old, before), _state(self._new, after)
        if was != now:
            words = {"up": "up again", "down": "down, and no longer dead" if was == "dead" else "down", "dead": "dead"}
            yield Effect(f"would be {words[now]}.", True)

    def _on_gauges(self, before: AnyTarget, after: AnyTarget) -> Iterator[Effect]:
        old, new = (
            {gauge.id: (gauge.effective, gauge.full) for gauge in ruleset.display.gauges(target)}
            for ruleset, target in ((self._old, before), (self._new, after))
        )
        if old != new and (was := describe_gauges(self._old, before)) != (now := describe_gauges(self._new, after)):
            yield Effect(f"{was or 'nothing'}  →  {now or 'nothing'}")
        if before.pools.levels:
            values = {each.id: each.value for each in self._old.editable_values(before)}
            for each in self._new.editable_values(after):
                if each.id not in new and values.get(each.id, each.value) != each.value:
                    yield Effect(f"{each.label} {values[each.id]}  →  {each.value}")

    def _on_stats(self, before: BaseStats, after: BaseStats) -> Iterator[Effect]:
        lost = before.model_fields_set - after.model_fields_set
        if labels := _labels(before, lost):
            yield Effect(f"what it gives for {join_names(labels)} no longer counts.", True)

    def _on_modifiers(self, before: AnyTarget, after: AnyTarget) -> Iterator[Effect]:
        old_model, model = self._old.stats_model, self._new.stats_model
        for noun, rows in (("item", before.stats.items), ("phase", before.stats.phases)):
            for row in rows:
                old, new = usable_modifiers_in(old_model, row.modifiers), usable_modifiers_in(model, row.modifiers)
                if lost := describe_modifiers((each for each in old if each not in new), old_model.modifier_labels()):
                    source = f"the {noun} {row.name}" if row.name else f"a {noun}"
                    if moved := [each for each in new if each not in old]:
                        other = describe_modifiers(moved, model.modifier_labels())
                        yield Effect(f"{source} would modify another stat, which now has that name: {other}.", True)
                    else:
                        yield Effect(f"{source} no longer gives {lost}.", True)
        for condition in before.conditions:
            unfit = (each for each in condition.effect.modifiers if _fits(old_model, each) and not _fits(model, each))
            if lost := describe_modifiers(unfit, old_model.modifier_labels()):
                yield Effect(f"{condition.name} no longer gives {lost}.", True)

    def _on_attack(self, before: Attack, after: Attack) -> Iterator[Effect]:
        own = type(before).model_fields.keys() - Attack.model_fields.keys()
        given = {name for name in own if getattr(before, name) != type(before).model_fields[name].default}
        lost = {name for name in given if getattr(after, name, None) != getattr(before, name)}
        labels = ["Save"] * ("save" in lost) + _labels(before, lost - {"save"})
        if labels:
            yield Effect(f"the attack {before.name} loses its {join_names(labels)}.", True)
        if before.condition and not _problem(self._old, before) and (problem := _problem(self._new, after)):
            yield Effect(f"the attack {before.name} inflicts what no longer applies. {problem}", True)

    def _trial_actions(self) -> Iterator[tuple[str, Value]]:
        actions = self._new.actions
        for amount in _TRIAL_HITS:
            yield "A hit", actions["damage"].model.model_validate({"hit": [{"amount": amount}]})
        yield "Healing", actions["heal"].model.model_validate({"amount": 1})
        yield "A rest", actions["rest"].model()
        yield from ((words, kind()) for kind, words in _NOTIFICATIONS.items() if kind in self._new.notifications)

    def _divisions_by_zero(self, target: AnyTarget) -> list[Effect]:
        """Try a few actions on it. Whether another hit would divide by 0 cannot be known."""
        if not self._trials:
            return []
        key = Target(target.stats, target.pools, target.conditions, target.side)
        if key not in self._refusals:
            steps_by_cause: dict[str, str] = {}
            for words, action in self._trials:
                try:
                    self._new.resolve(target, action)
                except DivisionByZero as refusal:
                    steps_by_cause.setdefault(str(refusal), words.lower())
                except Refusal:  # the game means to forbid it, as it may a rest
                    continue
            effects = [Effect(f"{step} would be refused. {cause}", True) for cause, step in steps_by_cause.items()]
            self._refusals[key] = effects
        return self._refusals[key]


def _state(ruleset: AnyRuleset, target: AnyTarget) -> str:
    if not ruleset.is_down(target):
        return "up"
    return "dead" if ruleset.is_dead(target) else "down"


def _labels(value: Value, names: set[str]) -> list[str]:
    fields = (form_field_of(field) for name, field in type(value).model_fields.items() if name in names)
    return [field.label for field in fields if field]


def _fits(model: type[BaseStats], modifier: Modifier) -> bool:
    try:
        fitted_modifier(model, modifier)
    except EffectError:
        return False
    return True


def _problem(ruleset: AnyRuleset, attack: Attack) -> str:
    try:
        ruleset.check_condition_text(attack.condition)
    except EffectError as error:
        return str(error)
    return ""
