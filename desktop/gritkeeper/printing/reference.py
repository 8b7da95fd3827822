"""The text of a ruleset's one-page reference: its rules in brief, the house rules, and the public conditions."""

import tomllib
from collections.abc import Iterator
from string import Template
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gritkeeper.bundled import resource
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.domain.values import form_field_of, unwrap_type

_TURN_ORDERS = {
    "initiative": "By initiative",
    "reroll": "By initiative, rolled again each round",
    "sides": "Side by side: all of one side, and then all of the other",
    "picked": "The GM picks who is next",
}


def rules_in_brief(ruleset: AnyRuleset) -> list[Section]:
    """Return the ruleset's own sections, or its `reference.toml`. The players' handout has the first one too.

    In that file, `$name` stands for the value of the house rule with that name.
    """
    if own := ruleset.display.reference():
        return list(own)
    file = resource("rulesets", ruleset.id, "reference.toml")
    sections = tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    house = dict(ruleset.house)
    return [
        Section(title, [Fact(name, Template(text).safe_substitute(house)) for name, text in facts.items()])
        for title, facts in sections.items()
    ]


def _describe_fields(model: BaseModel) -> Iterator[tuple[str, str, str]]:
    """Yield the name, the label and the value in words of each field that a form shows."""
    for name, field in type(model).model_fields.items():
        if form_field := form_field_of(field):
            yield name, form_field.label, _describe_value(getattr(model, name), field)


def _describe_value(value: Any, field: FieldInfo) -> str:
    if isinstance(value, BaseModel):  # a label in lower case, such as Grit's `damage`, is left out
        parts = ((label, text) for _, label, text in _describe_fields(value) if text)
        return ", ".join(text if label == label.lower() else f"{label} {text}" for label, text in parts)
    if isinstance(value, tuple):
        separator = "; " if value and isinstance(value[0], BaseModel) else " or "
        return separator.join(_describe_value(item, field) for item in value)
    if (form_field := form_field_of(field)) and form_field.choices:
        return form_field.choices[get_args(unwrap_type(field.annotation)).index(value)]
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return str(value)


def _condition_fact(kind: ConditionKind) -> Fact:
    sentences = [kind.effect[:1].upper() + kind.effect[1:]]
    if kind.tick:
        sentences.append(f"Ticks {kind.tick} {kind.type or ''}".strip())
    elif kind.type or kind.tick is not None:
        sentences.append("Ticks the amount that you set" + (f", as {kind.type}" if kind.type else ""))
    if kind.details:
        sentences.append(kind.details[:1].upper() + kind.details[1:])
    if kind.stacks:
        sentences.append("Stacks")
    if kind.turns:
        sentences.append(f"Lasts {pluralize(kind.turns, 'turn')}")
    elif kind.ends or not kind.default_effect.has_own_ending:
        sentences.append(f"Ends with {kind.ends}" if kind.ends else "Until cleared")
    return Fact(kind.name, " ".join(f"{sentence.rstrip('.')}." for sentence in sentences if sentence))


def reference_sections(ruleset: AnyRuleset, rules: CampaignRules) -> list[Section]:
    default_house = ruleset.house_model.model_validate(ruleset.starting_house)
    custom_texts, house = ruleset.display.house_rule_texts(), []
    for name, label, text in _describe_fields(ruleset.house):
        is_changed = getattr(ruleset.house, name) != getattr(default_house, name)
        house.append(Fact(label, (custom_texts.get(name, text) or "None") + (" (changed)" if is_changed else "")))
    if note := ruleset.forms.house_rules_note():
        house.append(Fact("", note))
    house += [Fact("Initiative", rules.initiative), Fact("Turn order", _TURN_ORDERS[rules.turn_order])]
    house.append(Fact("Damage types", ", ".join(rules.damage_types) or "None"))
    conditions = [_condition_fact(kind) for kind in ruleset.catalogue if kind.shown]
    own_sections = Section("This campaign's house rules", house), Section("Conditions", conditions)
    return [section for section in (*rules_in_brief(ruleset), *own_sections) if section.facts]
