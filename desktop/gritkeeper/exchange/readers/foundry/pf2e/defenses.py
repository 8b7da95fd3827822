"""Reads immunities, weaknesses and resistances. The last two are numbers, and never a halving or a doubling."""

from collections.abc import Iterator

from gritkeeper.domain.damage.hit import ALL_TYPES
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_list, as_text
from gritkeeper.exchange.readers.foundry.fields import Document, get, members, spaced, text, whole, words
from gritkeeper.exchange.readers.foundry.notes import report, set_flat_amounts
from gritkeeper.exchange.readers.foundry.pf2e.damage import DAMAGE_TYPES, PHYSICAL_TYPES
from gritkeeper.exchange.readers.foundry.pf2e.rules import Rules

# fmt: off
_CONDITIONS = {
    "blinded", "clumsy", "confused", "controlled", "dazzled", "deafened", "doomed", "drained", "enfeebled",
    "fascinated", "fatigued", "flat-footed", "fleeing", "frightened", "grabbed", "immobilized", "off-guard",
    "paralyzed", "petrified", "prone", "restrained", "sickened", "slowed", "stunned", "stupefied", "unconscious",
    "wounded",
}
# fmt: on
_TAGS = ("cold-iron", "silver", "adamantine", "orichalcum", "holy", "unholy")  # a GM may type one after the damage
_GROUPS = {
    "physical": (*PHYSICAL_TYPES, "bleed"),
    "energy": ("acid", "cold", "electricity", "fire", "sonic", "force", "vitality", "void"),
    "all-damage": (ALL_TYPES,),
    "all": (ALL_TYPES,),
}


def read_defenses(actor: Document, creature: ImportedCreature, rules: Rules) -> None:
    old = [{"type": type_} for type_ in (*words(actor.system, "traits.di.value"), *words(actor.system, "traits.ci"))]
    for entry in (*old, *_entries(actor, rules, "immunities", "Immunity")):
        _add_immunity(creature, text(entry, "type"), _conditions_of(entry))
    creature.add_unmapped_field("Other immunities", text(actor.system, "traits.di.custom"))
    for label, key, old_path in (("Weaknesses", "Weakness", "traits.dv"), ("Resistances", "Resistance", "traits.dr")):
        amounts: dict[str, int] = {}
        for entry in (*members(actor.system, old_path), *_entries(actor, rules, label.lower(), key)):
            type_, amount, conditions = text(entry, "type"), whole(entry, "value"), _conditions_of(entry)
            creature.add_unmapped_field(label, f"{spaced(type_)} {text(entry, 'value')} {conditions}".strip())
            creature.understood.append(f"type {type_} value {amount}")
            types = _GROUPS.get(type_) or ((type_,) if type_ in (*DAMAGE_TYPES, *_TAGS) else ())
            if types and (amount is None or not 0 <= amount < 10_000):
                report(creature, f"The {key.lower()} to {spaced(type_)}", text(entry, "value"))
                continue
            exceptions = words(entry, "exceptions")
            if amount and set(exceptions) <= set(types) and not get(entry, "doubleVs"):  # `physical, except piercing`
                amounts |= {each: max(amount, amounts.get(each, 0)) for each in types if each not in exceptions}
            elif types and amount:
                report(creature, f"A {key.lower()} that has exceptions", f"{spaced(type_)} {amount} {conditions}")
        set_flat_amounts(creature, label, amounts)


def _entries(actor: Document, rules: Rules, field: str, key: str) -> Iterator[JsonObject]:
    for entry in as_list(get(actor.system, f"attributes.{field}")):
        yield entry if isinstance(entry, dict) else {"type": as_text(entry)}
    for rule in rules.of_kind(key):
        if text(rule.data, "mode") != "remove":
            value = {"value": rules.number(rule)} if "value" in rule.data else {}
            for type_ in words(rule.data, "type")[:50]:
                is_named = type_ != "custom" and "{" not in type_
                yield rule.data | value | {"type": type_ if is_named else f"see {rule.item.name}"}


def _conditions_of(entry: JsonObject) -> str:
    clauses = []
    for field, opening in (("exceptions", "except"), ("doubleVs", "doubled against")):
        listed = (text(each, "label").rpartition(".")[2] or as_text(each) for each in as_list(get(entry, field))[:50])
        if names := ", ".join(spaced(name).removeprefix("except ") for name in listed if name):
            clauses.append(f"{opening} {names}")
    return f"({'; '.join(clauses)})" if clauses else ""


def _add_immunity(creature: ImportedCreature, type_: str, conditions: str) -> None:
    creature.understood.append(f"type {type_}")
    if conditions:
        creature.add_unmapped_field(f"{DAMAGE_TRAITS['immune']}, at times", f"{spaced(type_)} {conditions}", "; ")
    elif type_ in _CONDITIONS:
        creature.condition_immunities = list(dict.fromkeys((*creature.condition_immunities, type_)))
    elif type_ in (*DAMAGE_TYPES, "physical", "energy"):
        types = (*creature.damage_traits.get("immune", ()), *_GROUPS.get(type_, (type_,)))
        creature.damage_traits["immune"] = list(dict.fromkeys(types))
    else:
        creature.add_unmapped_field("Other immunities", spaced(type_))
