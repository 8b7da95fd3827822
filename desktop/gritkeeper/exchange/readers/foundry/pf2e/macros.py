"""Words the macros of pf2e's descriptions, such as `@Check[reflex|dc:20|basic]`, as a printed statblock would."""

import re
from typing import NamedTuple

from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.readers.foundry.descriptions import ROLL_VERBS, Macro, plain_text
from gritkeeper.exchange.readers.foundry.fields import spaced
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Lookup, evaluate
from gritkeeper.exchange.readers.foundry.notes import report
from gritkeeper.exchange.readers.foundry.pf2e.damage import DamagePart, adjusted, inline_parts

SAVES = {"fortitude": "CON", "reflex": "DEX", "will": "WIS"}
_OLD_CHECK = re.compile(r'<span\b[^<>]{0,300}?\bdata-pf2-dc="(\d{1,3})"[^<>]{0,300}>(?!DC)')  # its DC is in the tag
_EFFECT_NAME = re.compile(r"(?:Spell )?Effect: ")  # of a link that only a token can use


class Adjustment(NamedTuple):
    """What an elite or a weak creature adds."""

    dc: int = 0
    damage: int = 0


class Describer:
    """Turns one description into plain text, and keeps the damage and the basic saves that it finds there."""

    def __init__(self, creature: ImportedCreature, name: str, look_up: Lookup, adjustment: Adjustment) -> None:
        self._creature, self._name, self._look_up, self._adjustment = creature, name, look_up, adjustment
        self.damages: list[list[DamagePart]] = []
        self.basic_saves: list[tuple[str, int]] = []  # each is an ability and a DC

    def plain_text(self, html: str) -> str:
        return plain_text(_OLD_CHECK.sub(r"\g<0>DC \1 ", html), self._expand)

    def _expand(self, macro: Macro) -> str:
        first, *others = macro.arguments.split("|")
        options = {name.strip(): value.strip() for name, _, value in (each.partition(":") for each in (first, *others))}
        kind = options.get("type", first.strip())
        if macro.verb == "@damage":
            return self._damage(first, macro.label)
        if macro.verb == "@check":
            return self._check(kind.lower(), options, macro.label)
        if macro.verb == "@template":
            return macro.label or f"{options.get('distance', '?')}-foot {kind}"
        if macro.verb == "@localize":  # the text is in Foundry's own files
            return f"See the rules for {spaced(first.rpartition('.')[2]).title()}."
        if macro.verb in ROLL_VERBS:
            return self._damage(macro.formula, macro.label) if "[" in macro.formula else macro.label or macro.formula
        if macro.verb == "act":
            action, dc = macro.arguments.partition(" ")[0], re.search(r"\bdc[=:](\d{1,3})\b", macro.arguments)
            name = macro.label or spaced(action).title()
            return f"{name} (DC {int(dc[1]) + self._adjustment.dc})" if dc and "DC" not in name else name
        name = macro.link_text
        return "" if _EFFECT_NAME.match(name) and not macro.label else name

    def _damage(self, formula: str, label: str) -> str:
        try:
            parts = inline_parts(re.sub(r"\{([^{},]*)\}", r"\1", formula), self._look_up)
        except FormulaError:
            if re.search(r"\d", label):
                return label
            report(self._creature, f"A formula in the text of {self._name}", formula)
            return label or "?"
        changed = adjusted(parts, self._adjustment.damage)
        self.damages.append(changed)
        written = " damage plus ".join(str(p.roll) if p.category == "healing" else str(p) for p in changed)
        if not label:
            return written
        if not re.search(r"\d", label):
            return f"{label} ({written})"
        return label if changed == parts else written + " damage" * label.endswith("damage")

    def _check(self, kind: str, options: dict[str, str], label: str) -> str:
        name = "flat check" if kind == "flat" else spaced(kind).title()
        is_basic = options.get("basic", "false") != "false"
        try:
            formula = re.sub(r"^resolve(?=\()", "", options.get("dc", ""))
            dc = evaluate(formula, self._look_up).bonus
        except FormulaError:
            report(self._creature, f"A DC in the text of {self._name}", options["dc"])
            dc = 0
        if dc and kind != "flat" and options.get("immutable", "false") == "false":
            dc += self._adjustment.dc
        if dc and is_basic and kind in SAVES:
            self.basic_saves.append((SAVES[kind], dc))
        if label and (not dc or f"DC {dc}" in label):
            return label
        if label and "DC" not in label:
            return f"DC {dc} {label}"
        return " ".join(filter(None, (f"DC {dc}" if dc else "", "basic" if is_basic else "", name)))
