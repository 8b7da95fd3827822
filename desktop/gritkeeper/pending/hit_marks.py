"""The games' own marks for a hit, such as a save or a head shot: the inputs of a "damage" action that are `in_tray`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import JsonValue, ValidationError
from pydantic.fields import FieldInfo

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import FormField, Inputs, form_field_of, unwrap_type

PIERCE = "pierce"


@dataclass
class HitMark:
    """One control in the tray. Where two games in a fight have a mark of the same label and kind, it sets both."""

    names: list[str]  # of the inputs that it sets
    form_field: FormField
    default: JsonValue
    choices: dict[Any, str]  # the label of each value; a switch and a number have none
    may_be_negative: bool

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def value_in(self, inputs: Inputs) -> JsonValue:
        return inputs.get(self.names[0], self.default)

    def describe(self, value: JsonValue) -> str:
        """Return the label with the value: "Pierce 2", "DEX save" or "Head shot"."""
        label = self.form_field.label
        if value is None or self.is_switch:
            return label
        text = self.choices.get(value, str(value))
        return text if self.choices and label.casefold() in text.casefold() else f"{label} {text}"


def _mark_for(name: str, info: FieldInfo, form_field: FormField) -> HitMark:
    values = get_args(unwrap_type(info.annotation))
    choices = dict(zip(values, form_field.choices or map(str, values), strict=True))
    may_be_negative = any(getattr(limit, "ge", 0) < 0 for limit in info.metadata)
    return HitMark([name], form_field, info.default, choices, may_be_negative)


def hit_marks(rulesets: Iterable[AnyRuleset]) -> dict[str, HitMark]:
    """Return the marks of these games, each by the first of its names. Pierce is the last."""
    marks: dict[object, HitMark] = {}
    for ruleset in rulesets:
        own_keys = set[object]()
        for name, info in ruleset.actions["damage"].model.model_fields.items():
            if (form_field := form_field_of(info)) and form_field.in_tray:
                new = _mark_for(name, info, form_field)
                key: object = form_field.label.casefold(), type(new.default)
                key = name if new.choices or key in own_keys else key
                own_keys.add(key)
                mark = marks.setdefault(key, new)
                mark.names = list(dict.fromkeys([*mark.names, name]))
                mark.choices |= {value: text for value, text in new.choices.items() if value not in mark.choices}
    return {mark.names[0]: mark for mark in sorted(marks.values(), key=lambda mark: PIERCE in mark.names)}


def marks_for(ruleset: AnyRuleset, inputs: Inputs) -> Inputs:
    """Return the marked inputs without those whose values mean nothing in this game, such as another game's save."""
    model = ruleset.actions["damage"].model
    try:
        if own := {name: value for name, value in inputs.items() if name in model.model_fields}:
            model.model_validate(own | {"hit": ()})
    except ValidationError as error:
        refused = {detail["loc"][0] for detail in error.errors() if detail["loc"]}
        return {name: value for name, value in inputs.items() if name not in refused}
    return inputs
