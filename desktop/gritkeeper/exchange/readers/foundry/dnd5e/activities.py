"""Works out an activity, which is one way to use an item: its bonus to hit, its DC and its damage."""

import re
from functools import cached_property
from math import floor
from typing import NamedTuple

from gritkeeper.definitions.expressions import MAX_EXPRESSION_LENGTH
from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.damage.notation import NotationError, parse_formula
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers.foundry.dnd5e.sheet import ABILITY_IDS, Sheet, proficiency_factor
from gritkeeper.exchange.readers.foundry.fields import Document, get, is_set, members, table, text, whole, words
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Lookup, Roll, evaluate, split_outside_brackets
from gritkeeper.exchange.readers.foundry.notes import add_guess, report

PHYSICAL_TYPES = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = [*PHYSICAL_TYPES, "acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic"]
DAMAGE_TYPES += ["radiant", "thunder"]
HEALING_TYPES = ("healing", "temphp")
_MAX_PARTS = 20
_TYPE_LABEL = re.compile(rf"\[ *({'|'.join(DAMAGE_TYPES)}) *\]", re.IGNORECASE)  # as in `1d6[fire]`
# What Foundry can do to a die and Gritkeeper cannot, such as the `min3` of `2d6min3`.
_OTHER_DIE_MODIFIER = re.compile(r"(?<=\d)(?!r=?1\b|x(?![\w<>=@]))((?:min|max|rr?|xo?)[<>=]*(?:@\w+[<>=]+)?\d+)")
_TRAINING = {"simpleM": "sim", "simpleR": "sim", "martialM": "mar", "martialR": "mar"}  # by type of weapon


class DamagePart(NamedTuple):
    roll: Roll
    types: tuple[str, ...]  # the user chooses one


def typed_parts(formula: str, types: tuple[str, ...], look_up: Lookup) -> list[DamagePart]:
    """Return a formula as one part, and one more for each other type that a term of it is labelled with."""
    if len(formula) > MAX_EXPRESSION_LENGTH:
        raise FormulaError
    terms: dict[tuple[str, ...], str] = {}
    for term in split_outside_brackets(formula, "+"):
        label = _TYPE_LABEL.search(term)
        key = (label[1].lower(),) if label else types or next(iter(terms), ())
        if term.strip("+ "):
            terms[key] = terms.get(key, "") + term
    return [DamagePart(evaluate(each, look_up), key) for key, each in terms.items()]


class Activity:
    def __init__(self, sheet: Sheet, item: Document, id_: str, data: JsonObject, scaling: int = 0) -> None:
        """`scaling` is how many steps stronger a spell is than at its lowest level."""
        self._sheet, self._item, self._scaling = sheet, item, scaling
        self.id, self.data, self.kind, self.name = id_, data, text(data, "type"), text(data, "name")
        self._weapon_type = text(item.system, "type.value") if item.kind == "weapon" else ""
        self.properties = set(words(item.system, "properties")[:100])
        self.is_unreadable = False  # this is known once `parts` has been read
        self.is_spell = (text(data, "attack.type.classification") or item.kind) == "spell"
        reach = text(data, "attack.type.value")
        self.is_ranged = reach == "ranged" if reach else self._weapon_type.endswith("R") or self._has_only_a_range()
        self._action_type = self.kind
        if self.kind == "attack":  # the actor's bonuses are listed under mwak, rwak, msak and rsak
            self._action_type = "mr"[self.is_ranged] + ("sak" if self.is_spell else "wak")

    def _has_only_a_range(self) -> bool:
        system = self._item.system
        is_natural = self._weapon_type == "natural"
        return is_natural and is_set(system, "range.value") and not is_set(system, "range.reach")

    @property
    def activation(self) -> str:
        is_own = self._item.kind != "spell" or is_set(self.data, "activation.override")
        return ("" if is_own else text(self._item.system, "activation.type")) or text(self.data, "activation.type")

    def look_up(self, path: str) -> str:
        if path == "mod":
            return str(self._sheet.modifier(self._ability))
        if path in ("scaling", "scaling.value", "scaling.increase"):
            return str(self._scaling + (path != "scaling.increase"))
        if path == "item.level" and self._item.kind == "spell" and (level := whole(self._item.system, "level")):
            return str(level + self._scaling)
        if path.startswith("item."):
            return self._item.name if path == "item.name" else text(self._item.system, path.removeprefix("item."))
        if path.startswith("activity."):
            return text(self.data, path.removeprefix("activity."))
        return self._sheet.look_up(path)

    @cached_property
    def _spellcasting(self) -> str:
        own = text(self._item.system, "ability") if self._item.kind == "spell" else ""
        return own or self._sheet.spellcasting

    @cached_property
    def _ability(self) -> str:
        """The ability whose modifier is `@mod`, or "" for none."""
        if self.kind in ("save", "check") and not is_set(self.data, "is_legacy"):
            chosen = self._dc_ability or "".join(words(self.data, "save.ability")[:1])
        else:
            chosen = text(self.data, "attack.ability")
        if chosen == "spellcasting" or (not chosen and self.is_spell):
            return self._spellcasting
        if chosen or not (self.kind == "attack" or self._weapon_type):
            return chosen
        if "fin" in self.properties or self._weapon_type == "natural":
            return max(("str", "dex"), key=self._sheet.modifier)
        if self._weapon_type in _TRAINING:  # so a thrown spear uses Strength
            return "dex" if self._weapon_type.endswith("R") else "str"
        return "dex" if self.is_ranged else "str"

    @property
    def _dc_ability(self) -> str:
        calculation = get(self.data, f"{self.kind}.dc.calculation")
        if calculation in (None, "initial") and self._item.kind == "spell":
            return "spellcasting"
        return "" if calculation == "initial" else text(self.data, f"{self.kind}.dc.calculation")

    @cached_property
    def _proficiency(self) -> int:
        sheet, system = self._sheet, self._item.system
        if self._item.kind in ("weapon", "equipment") and text(system, "proficient") not in ("", "false"):
            return floor(sheet.proficiency * proficiency_factor(system, "proficient"))
        if self._item.kind == "consumable" or get(system, "proficient") in (False, "false"):
            return sheet.proficiency * (self._item.kind != "weapon" and sheet.has_flag("tavernBrawlerFeat"))
        if self._item.kind != "weapon" or sheet.actor.kind != "character" or self._weapon_type == "natural":
            return sheet.proficiency
        names = {_TRAINING.get(self._weapon_type), text(system, "type.baseItem")}
        return 0 if names.isdisjoint(sheet.weapon_training) else sheet.proficiency

    @cached_property
    def _magic_bonus(self) -> int:
        return self._sheet.magic_bonus(self._item, "magicalBonus")

    def _total(self, what: str, formula: str) -> int | None:
        return self._sheet.total(f"{what} of {self._item.name}", formula, self.look_up) if formula else None

    @cached_property
    def to_hit(self) -> int:
        total = self._total("The bonus to hit", text(self.data, "attack.bonus")) or 0
        if is_set(self.data, "attack.flat"):
            return total
        total += self._total("The bonus to hit", text(self._sheet.system, f"bonuses.{self._action_type}.attack")) or 0
        return total + self._sheet.modifier(self._ability) + self._proficiency + self._magic_bonus

    @cached_property
    def save(self) -> str:
        """The first ability that the target may save with, in capitals, or ""."""
        return next((each.upper() for each in words(self.data, "save.ability") if each in ABILITY_IDS), "")

    @cached_property
    def dc(self) -> int | None:
        if ability := self._dc_ability:
            dc = self._sheet.dc(self._spellcasting if ability == "spellcasting" else ability)
        else:
            dc = self._total("The DC", text(self.data, f"{self.kind}.dc.formula")) or 0
        return dc + (self._total("The DC", text(self.data, "save.dc.bonus")) or 0) if dc > 0 else None

    @cached_property
    def parts(self) -> list[DamagePart]:
        """Its damage or its healing. If any of it is unreadable, that is reported and there are no parts."""
        return self._parts_with(table(self._item.system, "damage.base"))

    @cached_property
    def two_handed_parts(self) -> list[DamagePart]:
        base, given = table(self._item.system, "damage.base"), table(self._item.system, "damage.versatile")
        larger = {"denomination": whole(given, "denomination") or min(12, (whole(base, "denomination") or 4) + 2)}
        number = whole(given, "number") or whole(base, "number")
        return self._parts_with(given | larger | {"number": number, "types": get(base, "types")})

    def _parts_with(self, base: JsonObject) -> list[DamagePart]:
        stored = [table(self.data, "healing")] if self.kind == "heal" else members(self.data, "damage.parts")
        stored = stored[: _MAX_PARTS + 1]
        includes_base = get(self.data, "damage.includeBase") is None or is_set(self.data, "damage.includeBase")
        has_base = self.kind == "attack" and includes_base and bool(self._formula_of(base))
        formulas = [(self._formula_of(part), tuple(words(part, "types")[:20])) for part in [base] * has_base + stored]
        formulas = [(formula, types) for formula, types in formulas if formula]
        for index, (formula, types) in enumerate(formulas):
            if modifier := _OTHER_DIE_MODIFIER.search(formula):
                add_guess(self._sheet.creature, f"{self._item.name} is rolled without its {quoted(modifier[1])}")
                formulas[index] = _OTHER_DIE_MODIFIER.sub("", formula), types
        try:
            parts = self._evaluate(formulas, has_base) if formulas else []
            if parts:
                parse_formula(self._as_damage(parts))
        except (FormulaError, NotationError):
            report(self._sheet.creature, f"The damage of {self._item.name}", " + ".join(f[:300] for f, _ in formulas))
            self.is_unreadable = True
            return []
        return parts

    def _evaluate(self, formulas: list[tuple[str, tuple[str, ...]]], has_base: bool) -> list[DamagePart]:
        if len(formulas) > _MAX_PARTS:
            raise FormulaError
        (first, types), *rest = formulas
        added = [text(self._sheet.system, f"bonuses.{self._action_type}.damage")[: MAX_EXPRESSION_LENGTH + 1]]
        added += [text(self._item.system, "damageBonus"), text(self._item.system, "damage.bonus")]
        if self._item.kind == "weapon" and self.kind == "attack" and (has_base or is_set(self.data, "is_legacy")):
            is_natural_spell = self.is_spell and self._weapon_type == "natural"
            if has_base and "@mod" not in first and not is_natural_spell and evaluate(first, self.look_up).dice:
                added.append("@mod")
            added.append(str(self._magic_bonus))
        types = types or tuple(label.lower() for label in _TYPE_LABEL.findall(first[:MAX_EXPRESSION_LENGTH])[:1])
        formulas = [(" + ".join(filter(None, (first, *added))), types), *rest]
        parts = [part for formula, types in formulas for part in typed_parts(formula, types, self.look_up)]
        if self.kind != "heal":  # an old item may list the health that its user gains beside the damage
            parts = [part for part in parts if set(part.types).isdisjoint(HEALING_TYPES)]
        if self._scaling:
            parts = [part._replace(roll=part.roll.merged()) for part in parts]
        return [part for part in parts if part.roll.dice or part.roll.bonus > 0]

    def _formula_of(self, part: JsonObject) -> str:
        steps = {"whole": self._scaling, "half": self._scaling // 2}.get(text(part, "scaling.mode"), 0)
        more_dice = steps * (whole(part, "scaling.number") or 0)
        if is_set(part, "custom.enabled"):
            formula = text(part, "custom.formula")
            formula = re.sub(r"^\d{1,4}(?=d)", lambda count: str(int(count[0]) + more_dice), formula[:1000])
        else:
            count, sides = (whole(part, "number") or 0) + more_dice, whole(part, "denomination")
            dice = f"{count}d{sides}" if count and sides else ""
            formula = " + ".join(filter(None, (dice, text(part, "bonus")[:1000])))
        more = text(part, "scaling.formula")[:1000]
        return " + ".join([formula, *[more] * steps]) if more else formula

    def _as_damage(self, parts: list[DamagePart]) -> str:
        if self.kind == "heal":
            return f"+{sum((part.roll for part in parts), Roll())}" + " temp" * ("temphp" in parts[0].types)
        is_magical = self.is_spell or self._magic_bonus or "mgc" in self.properties
        written = []
        for roll, types in parts:
            type_ = types[0] if types and types[0].isalpha() and types[0] != "none" else ""
            written.append(f"{roll} {type_} {MAGICAL}" if is_magical and type_ in PHYSICAL_TYPES else f"{roll} {type_}")
        return " + ".join(each.strip() for each in written)

    def as_attack(self, name: str) -> NeutralAttack | None:
        """Return an attack, a save or a healing. One that deals no damage has "0"."""
        if self.kind not in ("attack", "save", "heal") or (self.kind == "save" and not self.save):
            return None
        attack = NeutralAttack(name, self._as_damage(self.parts) if self.parts else "0")
        if self.is_unreadable:
            return None
        target = self.data if self._item.kind != "spell" or is_set(self.data, "target.override") else self._item.system
        if self.kind == "attack":
            attack.to_hit, attack.ranged = self.to_hit, self.is_ranged
        elif self.kind == "heal":
            attack.ruleset_fields["aim"] = "self" if text(target, "target.affects.type") == "self" else "friend"
        else:
            attack.save, attack.dc = self.save, self.dc
            attack.half_on_save = bool(self.parts) and text(self.data, "damage.onSave") != "none"
            if text(target, "target.template.type") or text(self.data, "target.template.type"):
                attack.ruleset_fields["aim"] = "area"
        return attack
