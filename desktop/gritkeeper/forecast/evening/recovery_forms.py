"""The rests and repairs that a party can take between two fights, and the form that asks for the inputs of each."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, get_args

from pydantic import create_model

from gritkeeper.domain.damage.notation import FormulaText
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.party_actions import default_inputs_for_all, party_action_ids
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget, SetByHand
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import target_from_state
from gritkeeper.domain.values import FormField, Inputs, NonNegative, Refusal, Signed, Value, form_field_of, unwrap_type
from gritkeeper.forecast.evening.plan import Recovery

HEAL = "heal"


class RecoveryForm:
    """One of a game's actions for the whole party. Some of its fields may be left empty, unlike on the Party screen.

    An empty field that has dice is rolled. One whose default is what the party has lost takes that default each time.
    """

    def __init__(self, ruleset: AnyRuleset, action: str, members: Sequence[Profile], names_game: bool) -> None:
        self.ruleset, self.action, self._members = ruleset, action, members
        self._kind = ruleset.actions[action]
        self.label = f"{self._kind.label} ({ruleset.name})" if names_game else self._kind.label
        form_fields = {name: form_field_of(field) for name, field in self._kind.model.model_fields.items()}
        self._fields = {name: field for name, field in form_fields.items() if field}

    @property
    def has_fields(self) -> bool:
        return bool(self._fields)

    @cached_property
    def _unhurt(self) -> list[AnyTarget]:
        return [target_from_state(self.ruleset, profile, None) for profile in self._members]

    @cached_property
    def _defaults(self) -> Inputs:
        return default_inputs_for_all(self.ruleset, self._unhurt, self.action)

    @cached_property
    def _as_needed(self) -> list[str]:
        when_spent = default_inputs_for_all(self.ruleset, map(self._with_nothing_left, self._unhurt), self.action)
        return [name for name, value in when_spent.items() if value != self._defaults.get(name)]

    def _with_nothing_left(self, target: AnyTarget) -> AnyTarget:
        lowest = SetByHand(values={each.id: each.minimum for each in self.ruleset.editable_values(target)})
        with suppress(Refusal):
            return replace(target, pools=self.ruleset.resolve(target, lowest).pools)
        return target

    @cached_property
    def model(self) -> type[Value]:
        optional: dict[str, Any] = {}
        for name, field in self._fields.items():
            if field.dice:
                rolled = replace(field, placeholder=f"roll {field.dice}", dice="", width=3)
                optional[name] = Annotated[Signed | None, rolled], None
            elif name in self._as_needed:
                optional[name] = Annotated[NonNegative | None, replace(field, placeholder="all")], None
        return create_model(self._kind.model.__name__, __base__=self._kind.model, **optional)

    def has_made(self, recovery: Recovery) -> bool:
        return (recovery.ruleset, recovery.action) == (self.ruleset.id, self.action)

    def initial_values(self, chosen: Recovery | None) -> Inputs:
        if chosen:
            return {name: value for name, value in chosen.inputs.items() if name in self._fields}
        may_be_empty = {*self._as_needed, *(name for name, field in self._fields.items() if field.dice)}
        return {name: value for name, value in self._defaults.items() if name not in may_be_empty}

    def recovery(self, values: Value) -> Recovery:
        """Return the recovery for values of `model`. Raise Refusal if they lack an input that the action needs."""
        self._kind.check_required_inputs(values)
        shown = {name: field for name, field in self._fields.items() if _applies(field, values)}
        empty = [name for name in shown if getattr(values, name) is None]
        dice = {name: shown[name].dice for name in empty if shown[name].dice}
        as_needed = tuple(name for name in empty if name in self._as_needed)
        details = (self._describe(name, getattr(values, name)) for name in shown)
        label = join_nonempty(": ", self.label, join_nonempty(", ", *details))
        inputs = values.model_dump(mode="json", exclude_none=True)
        return Recovery(label, "action", self.ruleset.id, self.action, inputs, dice, as_needed)

    def _describe(self, name: str, value: object) -> str:
        field = self._fields[name]
        if value is None and field.dice:
            return f"{field.label} {field.dice}"
        if value is None and name in self._as_needed:
            return f"all {field.label}"
        if value is None or value is False:
            return ""
        if field.choices:
            return field.choices[get_args(unwrap_type(self.model.model_fields[name].annotation)).index(value)]
        return field.label if value is True else f"{field.label} {value}"


def _applies(field: FormField, values: Value) -> bool:
    return field.only_if is None or getattr(values, field.only_if[0]) == field.only_if[1]


class _Healing(Value):
    amount: Annotated[FormulaText, FormField("Amount or dice", "Everyone regains this", "such as 2d8+2", "health")]


class HealingForm(RecoveryForm):
    """Plain healing, such as a potion each, which the GM would type on the Party screen."""

    @cached_property
    def model(self) -> type[Value]:
        return _Healing

    def initial_values(self, chosen: Recovery | None) -> Inputs:
        return dict(chosen.dice) if chosen else {}

    def recovery(self, values: Value) -> Recovery:
        dice = values.model_dump()
        return Recovery(f"{self.label}: {dice['amount']}", "action", self.ruleset.id, self.action, dice=dice)


def recovery_forms(rulesets: RulesetRegistry, members: Sequence[Profile]) -> Iterator[RecoveryForm]:
    """Yield what the Party screen would offer these members, game by game, and plain healing."""
    by_game: Mapping[str, list[Profile]] = {
        id_: [each for each in members if each.ruleset == id_] for id_ in dict.fromkeys(one.ruleset for one in members)
    }
    for id_, profiles in by_game.items():
        ruleset, names_game = rulesets[id_], len(by_game) > 1
        actions = party_action_ids(ruleset, profiles)
        yield from (RecoveryForm(ruleset, action, profiles, names_game) for action in actions)
        if HEAL not in actions:
            yield HealingForm(ruleset, HEAL, profiles, names_game)
