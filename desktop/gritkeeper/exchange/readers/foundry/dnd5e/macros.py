"""Words the macros of dnd5e's descriptions, such as `[[/damage extended]]`, as a printed statblock would."""

import re
from collections.abc import Mapping, Sequence

from gritkeeper.exchange.readers.foundry.descriptions import ROLL_VERBS, Macro, plain_text
from gritkeeper.exchange.readers.foundry.dnd5e.activities import (
    DAMAGE_TYPES,
    HEALING_TYPES,
    Activity,
    DamagePart,
    typed_parts,
)
from gritkeeper.exchange.readers.foundry.dnd5e.sheet import SKILLS, Sheet
from gritkeeper.exchange.readers.foundry.fields import Document, is_set, text, words
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, evaluate
from gritkeeper.exchange.readers.foundry.notes import report

_ABILITY_NAMES = {
    name[:3].lower(): name for name in ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
}
_SKILL_NAMES = {key: name for id_, (name, _) in SKILLS.items() for key in (id_, name.lower().replace(" ", ""))}
_SWITCHES = ("average", "extended", "twoHanded", "oneHanded", "thrown", "temp", "capitalize", "lowercase", "uppercase")
_UNITS = {"ft": "foot", "mi": "mile", "m": "meter"}


class _Arguments:
    """The arguments of a macro: `2d6 fire average activity=abc` has values, a switch and an option."""

    def __init__(self, written: str) -> None:
        tokens = [token.replace('"', "") for token in re.findall(r'(?:[^\s"]|"[^"]*")+', written)]
        pairs = [token.partition("=") for token in tokens if re.match(r"[A-Za-z]+=", token)]
        self.options = {name: value for name, _, value in pairs}
        self.switches = {*tokens, *self.options.values()}.intersection(_SWITCHES)
        self.values = [token for token in tokens if token not in _SWITCHES and not re.match(r"[A-Za-z]+=", token)]


class Describer:
    """Turns the descriptions of one item, or of the actor, into plain text."""

    def __init__(
        self, sheet: Sheet, item: Document, activities: Sequence[Activity], items: Mapping[str, Document]
    ) -> None:
        self._sheet, self._item, self._activities, self._items = sheet, item, activities, items
        self._no_activity = Activity(sheet, item, "", {})

    def plain_text(self, html: str) -> str:
        return plain_text(html, self._expand)

    def _expand(self, macro: Macro) -> str:
        if macro.verb.startswith("@"):
            return macro.link_text
        arguments = _Arguments(macro.arguments)
        if macro.verb == "lookup":  # its label is only a fallback
            return self._look_up(arguments) or macro.label or "?"
        if macro.verb in ROLL_VERBS:
            value = self._value_of(macro.formula)
            return f"{macro.label}: {value}" if macro.label and not macro.verb else macro.label or value
        if macro.label:
            return macro.label
        if macro.verb == "item":
            named = " ".join(arguments.values)
            item = self._items.get(named.lstrip(".").partition(".")[0])
            return item.name if item else Macro("", named, "").link_text
        if macro.verb == "attack":
            return self._attack(arguments)
        if macro.verb in ("damage", "heal", "healing"):
            return self._damage(macro, arguments)
        if macro.verb in ("save", "concentration", "check", "skill", "tool"):
            return self._test("save" if macro.verb in ("save", "concentration") else "check", arguments)
        return " ".join(arguments.values)

    def _activity(self, arguments: _Arguments, *kinds: str) -> Activity | None:
        """Return the activity that the macro names, or else the first of one of these kinds."""
        named = (each for each in self._activities if each.id == arguments.options.get("activity"))
        return next(named, None) or next((each for each in self._activities if each.kind in kinds), None)

    def _value_of(self, formula: str) -> str:
        try:
            return str(evaluate(formula, self._no_activity.look_up))
        except FormulaError:
            return formula

    def _look_up(self, arguments: _Arguments) -> str:
        path = "".join(arguments.values[:1]).lstrip("@")
        activity = self._activity(arguments)
        if other := self._items.get(arguments.options.get("item", "")):
            value = text(other.system, path.removeprefix("item."))
        elif not activity:
            value = self._no_activity.look_up(path)
        elif ".dc." in path:
            value = str(activity.dc or "")
        elif path == "healing.formula":
            value = " + ".join(str(part.roll) for part in activity.parts)
        elif path.startswith("target.affects.labels"):
            count, kind = text(activity.data, "target.affects.count"), text(activity.data, "target.affects.type")
            value = f"{'one' if count == '1' else count or 'each'} {kind or 'target'}"
        else:
            value = text(activity.data, path) or text(self._item.system, path) or activity.look_up(path)
        if path.endswith("template.units"):
            value = _UNITS.get(value, value)
        value = self._value_of(value) if value.startswith("@") else value[:500]
        if "lowercase" in arguments.switches:
            return value.lower()
        return value[:1].upper() + value[1:] if "capitalize" in arguments.switches else value

    def _attack(self, arguments: _Arguments) -> str:
        if formula := arguments.options.get("formula") or " ".join(arguments.values):
            return f"{self._value_of(formula)} to hit" if formula[0] == "-" else f"+{self._value_of(formula)} to hit"
        if not (activity := self._activity(arguments, "attack")):
            return ""
        if "extended" not in arguments.switches:
            return f"{activity.to_hit:+} to hit"
        system = activity.data if is_set(activity.data, "range.override") else self._item.system
        units = text(system, "range.units") if text(system, "range.units") in _UNITS else "ft"
        reach = f"reach {text(system, 'range.reach') or 5} {units}"
        distances = "/".join(dict.fromkeys(filter(None, (text(system, "range.value"), text(system, "range.long")))))
        range_ = f"range {distances} {units}" if distances else ""
        if activity.is_ranged:
            kind, distance = "Ranged", range_
        elif range_ and ("thr" in activity.properties or text(system, "range.long")):
            kind, distance = "Melee or Ranged", f"{reach}. or {range_}"
        else:
            kind, distance = "Melee", reach
        heading = f"{kind} {'Spell' if activity.is_spell else 'Weapon'} Attack"
        return f"{heading}: {activity.to_hit:+} to hit, {distance}".removesuffix(", ")

    def _damage(self, macro: Macro, arguments: _Arguments) -> str:
        try:
            parts = [part for each in macro.arguments.split("&") for part in self._own_parts(_Arguments(each))]
        except FormulaError:
            report(self._sheet.creature, f"A formula in the text of {self._item.name}", macro.arguments)
            return " ".join(arguments.values)
        if not parts:
            kinds = ("attack", "damage", "save") if macro.verb == "damage" else ("heal",)
            with_parts = (each for each in self._activities if each.kind in kinds and each.parts)
            if activity := self._activity(arguments) or next(with_parts, None):
                parts = activity.two_handed_parts if "twoHanded" in arguments.switches else activity.parts
        written = " damage plus ".join(
            f"{roll} {' or '.join(type_ for type_ in types if type_ not in HEALING_TYPES)}".strip()
            for roll, types in parts
        )
        return f"Hit: {written} damage" if written and "extended" in arguments.switches else written or "?"

    def _own_parts(self, arguments: _Arguments) -> list[DamagePart]:
        """Return the damage that the macro spells out itself, as `[[/damage 2d6 fire]]` does."""
        known = (*DAMAGE_TYPES, *HEALING_TYPES)
        types = [*re.findall(r"\w+", arguments.options.get("type", "")), *(v for v in arguments.values if v in known)]
        formula = arguments.options.get("formula") or " ".join(v for v in arguments.values if v not in known)
        return typed_parts(formula, tuple(types), self._no_activity.look_up)

    def _test(self, kind: str, arguments: _Arguments) -> str:
        """Return `DC 13 Constitution`, or `DC 15 Strength (Athletics)`."""
        options = arguments.options
        names = re.findall(r"\w+", " ".join((options.get("ability", ""), options.get("skill", ""), *arguments.values)))
        dc = self._value_of(options["dc"]) if options.get("dc") else next(filter(str.isdecimal, names), "")
        if not names and (activity := self._activity(arguments, kind)):
            names = [*words(activity.data, f"{kind}.ability")[:6], *words(activity.data, "check.associated")[:6]]
            dc = dc or str(activity.dc or "")
        names = [name.lower() for name in names]
        skills = " or ".join(_SKILL_NAMES[name] for name in names if name in _SKILL_NAMES)
        abilities = " or ".join(
            _ABILITY_NAMES[n[:3]] for n in names if n[:3] in _ABILITY_NAMES and n not in _SKILL_NAMES
        )
        tested = f"{abilities} ({skills})" if abilities and skills else abilities or skills
        ending = {"save": "saving throw", "check": "check"}[kind] if options.get("format") == "long" else ""
        return " ".join(filter(None, (f"DC {dc}" if dc else "", tested, ending)))
