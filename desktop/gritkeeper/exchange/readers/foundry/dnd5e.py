"""Reads actors of Foundry's dnd5e system. Foundry seldom stores AC, to-hit or DCs, so they are worked out here."""

import re
from itertools import filterfalse
from typing import Any

from gritkeeper.domain.damage.hit import MAGICAL, NONMAGICAL_PREFIX
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS, Creature, NeutralAttack
from gritkeeper.exchange.parsing.imported_creature import Entry, ImportedCreature, Section
from gritkeeper.exchange.parsing.limits import split_limits
from gritkeeper.exchange.parsing.loose_record import as_list, as_text, read_number
from gritkeeper.exchange.parsing.prose import PHYSICAL_TYPES, add_condition_immunities, add_damage_traits
from gritkeeper.exchange.readers.foundry.descriptions import plain_text
from gritkeeper.exchange.readers.records import challenge_tag

_INTEGER = re.compile(r"[-+]?[0-9]{1,6}")
_ONLY_AN_ATTACK = re.compile(r"\S+ to hit\. [\w+ -]+ damage\.")  # `+5 to hit. 1d8+3 piercing damage.`
_SIZES = {"tiny": "Tiny", "sm": "Small", "med": "Medium", "lg": "Large", "huge": "Huge", "grg": "Gargantuan"}
_DAMAGE_TRAIT_KEYS = {"resist": "dr", "vulnerable": "dv", "immune": "di"}
_BYPASSES = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}  # weapons that ignore a resistance
_SECTIONS: dict[str, Section] = {
    "action": "action",
    "bonus": "bonus_action",
    "reaction": "reaction",
    "legendary": "legendary",
    "mythic": "mythic",
    "lair": "lair",
}
_PERIODS = {"day": "Day", "lr": "Day", "dawn": "Day", "dusk": "Day", "sr": "Rest", "turn": "Turn", "turnStart": "Turn"}
_MAX_ACTIVITIES = 50  # of one item, since each reads the whole item again
_MAX_DEX_BONUS = {"light": 99, "medium": 2, "heavy": 0}  # to AC, by kind of armor
# Foundry's ways to calculate AC without armor: the base, and the ability that is added besides Dexterity.
_UNARMORED = {"mage": (13, ""), "draconic": (13, ""), "unarmoredMonk": (10, "WIS"), "unarmoredBarb": (10, "CON")}
_PATHS_FOR_NOTES = {
    "Hit dice": "attributes.hp.formula",
    "Speed": "attributes.movement",
    "Senses": "attributes.senses",
    "Alignment": "details.alignment",
}


def _get(data: Any, dotted_path: str) -> Any:
    for key in dotted_path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: Any, dotted_path: str) -> str:
    return as_text(_get(data, dotted_path))


def _int(data: Any, dotted_path: str) -> int:
    return int(text) if _INTEGER.fullmatch(text := _text(data, dotted_path)) else 0


def is_actor(data: JsonObject) -> bool:
    return isinstance(_get(data, "system.attributes"), dict)


def read(data: JsonObject) -> Creature:
    return _ActorReader(data).creature


class _ActorReader:
    """Foundry keeps the rules data of an actor or item under "system". An item's attacks and saves are "activities"."""

    def __init__(self, data: JsonObject) -> None:
        self._system = system = data["system"]
        self._items = as_list(data.get("items"))
        self._item_names = {_text(item, "_id"): _text(item, "name") for item in self._items}
        self.creature = creature = ImportedCreature(_text(data, "name"))
        creature.size = _SIZES.get(_text(system, "traits.size"), "")
        creature.legendary_actions = max(0, _int(system, "resources.legact.max"))
        creature.damage_threshold = _int(system, "attributes.hp.dt") or None
        creature.side = Side.PARTY if data.get("type") == "character" else Side.ENEMY
        creature.role = _text(system, "details.type.value").capitalize()
        creature.health = read_number(creature, "HP", _get(system, "attributes.hp.max"), required=True)
        if not creature.health:  # for a character or a summons, Foundry works it out in play
            creature.health = max(1, _int(system, "attributes.hp.value"))
            creature.guesses.append(f"health {creature.health}: the file has no maximum")
        level = _int(system, "details.cr") or sum(_int(item, "system.levels") for item in self._items)
        self._proficiency = 2 + (max(1, level) - 1) // 4
        creature.tags = [challenge_tag(rating)] if (rating := _text(system, "details.cr")) else []
        self._read_abilities()
        creature.armor_class = self._read_armor_class()
        self._read_traits()
        for item in self._items:
            self._read_item(item)
        creature.notes = [plain_text(_text(system, "details.biography.value"))]

    def _modifier(self, ability: str) -> int:
        return self.creature.ability_modifier(ability.upper()) or 0

    def _simplify(self, formula: str, modifier: int = 0) -> str:
        """Fill in the references and add up the numbers: `1d8[fire] + @mod + @prof` may give `1d8+5`."""
        formula = re.sub(r"@abilities\.(\w{3})\.mod", lambda match: str(self._modifier(match[1])), formula)
        formula = re.sub(r"@(attributes\.)?prof\b", str(self._proficiency), formula.replace("@mod", str(modifier)))
        formula = re.sub(r"\s|\[\w*\]", "", formula).replace("+-", "-")  # drop spaces, and labels such as `[fire]`
        terms = re.findall(r"[-+]?[^-+]+", formula)  # `1d8`, `+3`, `-1`
        constant = sum(map(int, filter(_INTEGER.fullmatch, terms)))
        dice = "".join(filterfalse(_INTEGER.fullmatch, terms)).lstrip("+")
        return f"{dice}{constant:+}" if dice and constant else dice or str(constant)

    def _total(self, formula: str, modifier: int = 0) -> int:
        """Return the value of a formula, or 0 if it has dice or anything unknown in it."""
        return int(text) if _INTEGER.fullmatch(text := self._simplify(formula, modifier)) else 0

    def _read_abilities(self) -> None:
        creature = self.creature
        for ability in ABILITIES:
            stored = _get(self._system, f"abilities.{ability.lower()}")
            if score := _int(stored, "value"):
                creature.scores[ability] = score
            if _int(stored, "proficient"):
                creature.saves[ability] = self._modifier(ability) + self._proficiency
        if bonus := self._total(_text(self._system, "attributes.init.bonus")):
            creature.initiative = bonus + self._modifier("DEX")

    def _read_armor_class(self) -> int:
        method, flat = _text(self._system, "attributes.ac.calc"), _int(self._system, "attributes.ac.flat")
        equipped = {
            _text(item, "system.type.value") or _text(item, "system.armor.type"): _get(item, "system.armor")
            for item in self._items
            if _text(item, "type") == "equipment" and _get(item, "system.equipped")
        }
        values = {kind: _int(armor, "value") + _int(armor, "magicalBonus") for kind, armor in equipped.items()}
        shield, dex = values.get("shield", 0), self._modifier("DEX")
        if flat and method not in ("default", *_UNARMORED):
            return flat + shield if method == "natural" else flat
        if method == "custom":
            self.creature.guesses.append("AC from its armor and Dexterity, and not by its own formula")
            self.creature.unmapped_fields["AC"] = _text(self._system, "attributes.ac.formula")
        kind = next((kind for kind in _MAX_DEX_BONUS if kind in equipped), None)
        if kind and method not in _UNARMORED:
            dex_bonus = 0 if kind == "heavy" else min(dex, _int(equipped[kind], "dex") or _MAX_DEX_BONUS[kind])
            return values[kind] + shield + dex_bonus
        base, second_ability = _UNARMORED.get(method, (10, ""))
        return base + dex + self._modifier(second_ability) + shield

    def _read_traits(self) -> None:
        traits, unmapped = _get(self._system, "traits"), self.creature.unmapped_fields
        for trait, key in _DAMAGE_TRAIT_KEYS.items():
            types = [as_text(type_) for type_ in as_list(_get(traits, f"{key}.value"))]
            bypasses = [_BYPASSES.get(code, code) for code in map(as_text, as_list(_get(traits, f"{key}.bypasses")))]
            bypassed = [type_ for type_ in types if bypasses and type_ in PHYSICAL_TYPES]
            add_damage_traits(self.creature, trait, [type_ for type_ in types if type_ not in bypassed])
            unless = f"{', '.join(bypassed)}, unless {' or '.join(bypasses)}" if bypassed else ""
            unmapped[f"{DAMAGE_TRAITS[trait]}, at times"] = as_text([unless, _get(traits, f"{key}.custom")])
            if bypassed and "magical" in bypasses:
                self.creature.qualified_traits[trait] = [NONMAGICAL_PREFIX + type_ for type_ in bypassed]
                if bypasses == ["magical"] and not _text(traits, f"{key}.custom"):
                    self.creature.qualified_notes.append(f"{DAMAGE_TRAITS[trait]}, at times")
        add_condition_immunities(self.creature, as_text([_get(traits, "ci.value"), _get(traits, "ci.custom")]))
        unmapped["Languages"] = as_text([_get(traits, "languages.value"), _get(traits, "languages.custom")])
        for label, path in _PATHS_FOR_NOTES.items():
            stored = _get(self._system, path)
            if isinstance(stored, dict):
                stored = {key: value for key, value in stored.items() if value and key != "units"}
            unmapped[label] = as_text(stored)

    def _read_item(self, item: Any) -> None:
        name, kind, system = _text(item, "name"), _text(item, "type"), _get(item, "system")
        if kind not in ("weapon", "feat"):
            self.creature.add_unmapped_field("Spells" if kind == "spell" else "Carries", name)
            return
        stored = _get(system, "activities")
        activities = list(stored.values())[:_MAX_ACTIVITIES] if isinstance(stored, dict) else [_legacy_activity(system)]
        name = self._name_with_limits(name, system, activities[0] if activities else None)
        attacks = [self._attack_of(name, system, activity) for activity in activities]
        ids = [_text(activity, "_id") for activity in activities]

        def evaluate(verb: str, arguments: str) -> str:
            """Evaluate a macro for the activity that it names (`activity=abc123`), or else the first of its kind."""
            if not activities:
                return self._evaluate_macro(verb, arguments, None, None)
            named = re.search(r"activity=(?P<id>\w+)", arguments)
            of_kind = (index for index, activity in enumerate(activities) if _text(activity, "type") == verb)
            index = ids.index(named["id"]) if named and named["id"] in ids else next(of_kind, 0)
            return self._evaluate_macro(verb, arguments, attacks[index], activities[index])

        text = plain_text(_text(system, "description.value"), evaluate)
        usable = (attack for attack in attacks if attack.damage and (attack.save or attack.to_hit is not None))
        stated = list(usable)[:1]
        sections = (_SECTIONS.get(_text(activity, "activation.type")) for activity in activities)
        section: Section = next(filter(None, sections), "action" if stated or kind == "weapon" else "trait")
        if stated and _ONLY_AN_ATTACK.fullmatch(text):
            text = ""
        self.creature.entries.append(Entry(section, name, text, stated, trusts_stated=True))

    def _name_with_limits(self, name: str, system: Any, activity: Any) -> str:
        """Return the name as a printed statblock has it: `Breath (Recharge 5)`. An activity's own uses count too."""
        uses = _get(activity, "uses") if _get(activity, "uses.recovery") else _get(system, "uses")
        recovery = next(iter(as_list(_get(uses, "recovery"))), None)
        period, count = _text(recovery, "period") or _text(uses, "per"), _int(uses, "max")
        if name.startswith("Legendary Resistance") and (resistances := _int(self._system, "resources.legres.max")):
            period, count = "day", resistances
        limits = []
        if recharge := _int(recovery, "formula") if period == "recharge" else _int(system, "recharge.value"):
            limits.append(f"Recharge {recharge}")
        elif count and period in _PERIODS and _text(activity, "type") != "cast":
            limits.append(f"{count}/{_PERIODS[period]}")
        activation = _text(activity, "activation.type")
        if activation == "legendary" and (
            cost := _int(activity, "activation.value") or _int(activity, "activation.cost")
        ):
            limits.append(f"Costs {cost} Actions")
        understood = (f" ({limit})" for limit in limits if split_limits(f"Name ({limit})")[1])
        return name + "".join(understood)

    def _evaluate_macro(self, verb: str, arguments: str, attack: NeutralAttack | None, activity: Any) -> str:
        subject = arguments.partition(" ")[0].lstrip("@.")
        if verb == "item":
            return self._item_names.get(subject, "")
        if verb == "lookup" and subject == "name":
            return self.creature.name
        if verb == "lookup" and re.fullmatch(r"attributes\.spell\.?(dc|attack)", subject):  # `attributes.spelldc`
            spell_attack = self._proficiency + self._modifier(_text(self._system, "attributes.spellcasting"))
            return str(8 + spell_attack if subject.endswith("dc") else spell_attack)
        if verb == "lookup" and re.fullmatch(r"skills\.\w+\.passive", subject):  # `skills.prc.passive`
            skill = _get(self._system, subject.removesuffix(".passive"))
            return str(10 + self._proficiency * _int(skill, "value") + self._modifier(_text(skill, "ability")))
        if attack is None:
            return ""
        if verb == "lookup":
            return str(attack.dc or "") if subject.startswith("save.dc") else self._look_up(activity, subject)
        if verb == "attack":
            return f"{attack.to_hit or 0:+} to hit"
        if verb == "damage" and not re.search(r"\dd\d", arguments):  # with dice of its own (`2d6`), it shows those
            damage = f"{attack.damage} damage" if "extended" in arguments else attack.damage
            return "more" if "twoHanded" in arguments else damage
        return f"DC {attack.dc} {attack.save}" if verb == "save" and attack.save else ""

    def _look_up(self, activity: Any, path: str) -> str:
        if path == "healing.formula":
            return self._damage_part(_get(activity, "healing"), 0).partition(" ")[0]
        return _text(activity, path)

    def _ability_used(self, system: Any, activity: Any) -> str:
        chosen = _text(activity, "attack.ability") or _text(activity, "save.dc.calculation")
        if chosen == "spellcasting" or (not chosen and _text(activity, "attack.type.classification") == "spell"):
            return _text(self._system, "attributes.spellcasting")
        if chosen:
            return chosen
        if "fin" in as_list(_get(system, "properties")):  # a finesse weapon
            return max(("str", "dex"), key=self._modifier)
        return "dex" if _is_ranged(system, activity) else "str"

    def _attack_of(self, name: str, system: Any, activity: Any) -> NeutralAttack:
        kind, modifier = _text(activity, "type"), self._modifier(self._ability_used(system, activity))
        parts = [self._damage_part(part, modifier) for part in as_list(_get(activity, "damage.parts"))]
        attack, magic_bonus = NeutralAttack(name, ""), _int(system, "magicalBonus")
        if kind == "attack":
            if _get(activity, "damage.includeBase"):
                parts.insert(0, self._damage_part(_get(system, "damage.base"), modifier, bonus=modifier + magic_bonus))
            attack.ranged = _is_ranged(system, activity)
            attack.to_hit = self._total(_text(activity, "attack.bonus"), modifier)
            attack.to_hit += 0 if _get(activity, "attack.flat") else modifier + magic_bonus + self._proficiency
        elif kind == "save" and (ability := _text(activity, "save.ability")[:3].upper()) in ABILITIES:
            calculated_dc = 8 + self._proficiency + modifier if _text(activity, "save.dc.calculation") else 0
            attack.save, attack.dc = ability, calculated_dc or self._total(_text(activity, "save.dc.formula")) or None
            attack.half_on_save = _text(activity, "damage.onSave") != "none"
        attack.damage = " + ".join(filter(None, parts)).lstrip("+ ")  # a leading + would heal
        if magic_bonus or "mgc" in as_list(_get(system, "properties")):
            attack.damage = re.sub("|".join(PHYSICAL_TYPES), rf"\g<0> {MAGICAL}", attack.damage)
        if kind == "save" and _text(activity, "target.template.type"):
            attack.ruleset_fields["aim"] = "area"
        return attack

    def _damage_part(self, part: Any, modifier: int, bonus: int = 0) -> str:
        if _get(part, "custom.enabled"):
            formula = _text(part, "custom.formula")
        else:
            dice = f"{_int(part, 'number') or 1}d{sides}" if (sides := _int(part, "denomination")) else ""
            formula = "+".join(filter(None, (dice, _text(part, "bonus"))))
        if "@mod" not in formula and re.search(r"d\d", formula):  # only dice get the bonus
            formula += f"+{bonus}"
        type_ = _text(part, "types").partition(",")[0]
        return f"{self._simplify(formula, modifier)} {type_}".strip() if formula else ""


def _is_ranged(system: Any, activity: Any) -> bool:
    """Return whether the attack is ranged. The types of ranged weapon are `simpleR` and `martialR`."""
    return _text(activity, "attack.type.value") == "ranged" or _text(system, "type.value").endswith("R")


def _legacy_activity(system: Any) -> JsonObject:
    """Return the activity that stands for an item of dnd5e version 3 or earlier, which had no activities."""
    action_type, scaling = _text(system, "actionType"), _text(system, "save.scaling")
    calculation = scaling if scaling.upper() in ABILITIES else ""
    pairs = [pair for pair in as_list(_get(system, "damage.parts")) if isinstance(pair, list) and pair]
    parts = [{"custom": {"enabled": True, "formula": formula}, "types": types} for formula, *types in pairs]
    return {
        "type": "attack" if action_type.endswith("ak") else action_type,  # mwak, rwak, msak and rsak are attacks
        "attack": {
            "ability": _text(system, "ability"),
            "bonus": _text(system, "attack.bonus") or _text(system, "attackBonus"),
            "type": {"value": "ranged" if action_type.startswith("r") else "melee"},
        },
        "save": {
            "ability": _text(system, "save.ability"),
            "dc": {"formula": _text(system, "save.dc"), "calculation": calculation},
        },
        "damage": {"parts": parts},
        "activation": _get(system, "activation"),
    }
