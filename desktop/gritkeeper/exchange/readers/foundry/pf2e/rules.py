"""Reads the rule elements of items that always apply. One with a predicate applies at times, as its text says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.readers.foundry.fields import Document, get, is_set, members, spaced, text, words
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Lookup, evaluate
from gritkeeper.exchange.readers.foundry.notes import report

MAX_RULES, MAX_STRIKES = 200, 200  # the first is for one kind of rule. Each strike reads them all
_OWN_ID = re.compile(r"\{item\|_?id\}")


class Rule(NamedTuple):
    item: Document
    data: JsonObject
    selectors: frozenset[str]  # the rolls that it applies to

    @classmethod
    def of(cls, item: Document, data: JsonObject) -> "Rule":
        listed = words(data, "selector")[:20]
        return cls(item, data, frozenset(_OWN_ID.sub(lambda _: item.id[:40], each[:100]) for each in listed))


def is_in_use(item: Document) -> bool:
    """Return whether the item is no gear, or is gear that is worn or held, and invested if it must be."""
    if "invested" in words(item.system, "traits.value") and not is_set(item.system, "equipped.invested"):
        return False
    carried = text(item.system, "equipped.carryType")
    if text(item.system, "usage.value").startswith("held") or item.kind in ("weapon", "shield"):
        return carried == "held"
    return carried in ("", "held", "worn") and get(item.system, "equipped.inSlot") not in (False, "false")


class Rules:
    def __init__(self, actor: Document, creature: ImportedCreature) -> None:
        self._actor, self._creature = actor, creature
        self._by_key: dict[str, list[Rule]] = defaultdict(list)
        self._noted: set[str] = set()
        self.values = {"level": text(actor.system, "details.level.value")}  # by path below `@actor`
        for item in filter(is_in_use, actor.items):
            for data in members(item.system, "rules"):
                if not (get(data, "predicate") or is_set(data, "ignored") or item.kind in ("spell", "condition")):
                    self._by_key[text(data, "key")].append(Rule.of(item, data))
        if any(len(rules) > MAX_RULES for rules in self._by_key.values()):
            raise Unreadable(f"Its items have more than {MAX_RULES} rule elements of one kind.")
        if len(actor.items_of("melee", "weapon")) > MAX_STRIKES:
            raise Unreadable(f"It has more than {MAX_STRIKES} strikes and weapons.")
        for rule in self.of_kind("ActiveEffectLike"):
            if text(rule.data, "path").startswith("flags.") and text(rule.data, "mode") in ("override", "upgrade"):
                self.values[text(rule.data, "path")] = text(rule.data, "value")

    def of_kind(self, key: str) -> list[Rule]:
        return self._by_key[key]

    def look_up_for(self, item: Document, rank: int | None = None) -> Lookup:
        def look_up(reference: str) -> str:
            owner, _, path = reference.partition(".")
            if owner in ("item", "spell"):
                if path in ("level", "rank"):
                    return str(rank or text(item.system, "level.value"))
                return text(item.system, path.removeprefix("system."))
            path = path.removeprefix("system.") if owner == "actor" else reference
            return self.values.get(path) or text(self._actor.system, path)

        return look_up

    def number(self, rule: Rule, field: str = "value") -> int | None:
        """Return the value of one of the rule's fields, or report it."""
        formula = text(rule.data, field)
        try:
            roll = evaluate(formula or "?", self.look_up_for(rule.item))
        except FormulaError:
            roll = None
        if roll is None or roll.dice:
            report(self._creature, f"A rule of {rule.item.name}", f"{text(rule.data, 'key')} {formula}")
            return None
        return roll.bonus

    def note_as_counted(self, rule: Rule, change: str) -> None:
        """Say in the notes that a number includes the rule, so that the GM does not add it again from its text."""
        if (note := f"{change} from {rule.item.name[:100]}") not in self._noted:
            self._noted.add(note)
            self._creature.add_unmapped_field("Its numbers include", note, "; ")

    def matching(self, key: str, *selectors: str) -> Iterator[Rule]:
        """Yield the rules for any of these rolls, except those for a critical hit."""
        for rule in self.of_kind(key):
            if not rule.selectors.isdisjoint(selectors) and not is_set(rule.data, "critical"):
                yield rule

    def modifier(self, *selectors: str, item_bonus: int = 0) -> int:
        """Return the sum of the flat modifiers. Of each type, only the best bonus and the worst penalty count."""
        untyped, by_type = 0, defaultdict(list, item=[item_bonus])
        for rule in self.matching("FlatModifier", *selectors):
            if (type_ := text(rule.data, "type")) == "ability" or not (amount := self.number(rule)):
                continue
            self.note_as_counted(rule, f"{amount:+} to {spaced(selectors[0])}")
            if type_ in ("", "untyped"):
                untyped += amount
            else:
                by_type[type_].append(amount)
        return untyped + sum(max(0, *amounts) + min(0, *amounts) for amounts in by_type.values())
