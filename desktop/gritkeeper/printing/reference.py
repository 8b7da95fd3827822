"""A game on one page: its rules in brief, this campaign's house rules, and its conditions."""

import tomllib
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gritkeeper.bundled import resource
from gritkeeper.domain.names import counted
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.domain.values import form_field_of, unwrap_type


def in_brief(ruleset: str) -> list[Section]:
    """The first section is the one that players need."""
    file = resource("rulesets", ruleset, "reference.toml")
    sections = tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    return [Section(title, [Fact(*pair) for pair in facts.items()]) for title, facts in sections.items()]


def _asked(model: BaseModel) -> Iterator[tuple[str, str, str]]:
    """Yield each field's name, its label, and its value in words."""
    for name, field in type(model).model_fields.items():
        if ask := form_field_of(field):
            yield name, ask.label, _in_words(getattr(model, name), field)


def _in_words(value: Any, field: FieldInfo) -> str:
    if isinstance(value, BaseModel):
        return ", ".join(
            f"{label} {words}" if label != label.lower() else words for _, label, words in _asked(value) if words
        )
    if isinstance(value, tuple):
        return ("; " if value and isinstance(value[0], BaseModel) else " or ").join(
            _in_words(each, field) for each in value
        )
    if (ask := form_field_of(field)) and ask.choices:
        return ask.choices[get_args(unwrap_type(field.annotation)).index(value)]
    return ("Yes" if value else "No") if isinstance(value, bool) else str(value)


def condition_fact(kind: ConditionKind) -> Fact:
    dealt = (
        f"{kind.tick} {kind.type or ''}".strip()
        if kind.tick
        else "the amount that you set" + f", as {kind.type}" * bool(kind.type)
    )
    ticks = f"Ticks {dealt}" * (kind.tick is not None or bool(kind.type))
    ends = (
        f"Lasts {counted(kind.turns, 'turn')}"
        if kind.turns
        else f"Ends with {kind.ends}"
        if kind.ends
        else "Until cleared"
    )
    said = filter(None, (kind.effect[:1].upper() + kind.effect[1:], ticks, "Stacks" * kind.stacks, ends))
    return Fact(kind.name, " ".join(f"{each.rstrip('.')}." for each in said))


def reference(game: AnyRuleset, rules: Rules) -> list[Section]:
    usual = game.house_model.model_validate(game.starting_house)
    own_words, house = game.display.house_rule_texts(), []
    for name, label, words in _asked(game.house):
        is_changed = getattr(game.house, name) != getattr(usual, name)
        house.append(Fact(label, (own_words.get(name, words) or "None") + (" (changed)" if is_changed else "")))
    if note := game.forms.house_rules_note():
        house.append(Fact("", note))
    campaign = [Fact("Initiative", rules.initiative), Fact("Damage types", ", ".join(rules.damage_types) or "None")]
    sections = (
        *in_brief(game.id),
        Section("This campaign's house rules", [*house, *campaign]),
        Section("Conditions", [condition_fact(kind) for kind in game.catalogue if kind.shown]),
    )
    return [section for section in sections if section.facts]
