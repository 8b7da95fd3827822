"""Actors of Foundry's dnd5e system. It stores what figures are made from, so they are worked out here."""

import re
from itertools import filterfalse
from typing import Any

from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS, Creature, NeutralAttack
from gritkeeper.exchange.parsing.loose_record import as_list, figure, in_words
from gritkeeper.exchange.parsing.prose import add_leanings, assault_in
from gritkeeper.exchange.readers.foundry_text import plain
from gritkeeper.exchange.readers.srd import challenge

_WHOLE = re.compile(r"[-+]?[0-9]{1,6}")
_SIZES = {"tiny": "Tiny", "sm": "Small", "med": "Medium", "lg": "Large", "huge": "Huge", "grg": "Gargantuan"}
_LEANINGS = {"resist": "dr", "vulnerable": "dv", "immune": "di"}
_BYPASSES = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_MAX_ACTIVITIES = 50
_MAX_DEX = {"light": 99, "medium": 2, "heavy": 0}
_UNARMORED = {"mage": (13, ""), "draconic": (13, ""), "unarmoredMonk": (10, "WIS"), "unarmoredBarb": (10, "CON")}
_NOTED = {
    "Hit dice": "attributes.hp.formula",
    "Speed": "attributes.movement",
    "Senses": "attributes.senses",
    "Alignment": "details.alignment",
}


def _at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: Any, path: str) -> str:
    return in_words(_at(data, path))


def _int(data: Any, path: str) -> int:
    return int(text) if _WHOLE.fullmatch(text := _text(data, path)) else 0


def is_one(data: Json) -> bool:
    return isinstance(_at(data, "system.attributes"), dict)


def read(data: Json) -> Creature:
    return _Actor(data).creature


class _Actor:
    def __init__(self, data: Json) -> None:
        system, self._items = data["system"], as_list(data.get("items"))
        self._system, self._names = system, {_text(item, "_id"): _text(item, "name") for item in self._items}
        self.creature = creature = Creature(_text(data, "name"), size=_SIZES.get(_text(system, "traits.size"), ""))
        creature.side = Side.PARTY if data.get("type") == "character" else Side.ENEMY
        creature.role = _text(system, "details.type.value").capitalize()
        creature.health = figure(creature, "HP", _at(system, "attributes.hp.max"), needed=True)
        if not creature.health:  # of a character or a summons, Foundry works it out in play
            creature.health = max(1, _int(system, "attributes.hp.value"))
            creature.guesses.append(f"health {creature.health}: the file has no maximum")
        level = _int(system, "details.cr") or sum(_int(item, "system.levels") for item in self._items)
        self._proficiency = 2 + (max(1, level) - 1) // 4
        creature.tags = [challenge(rating)] if (rating := _text(system, "details.cr")) else []
        self._abilities()
        creature.armor_class = self._armor_class()
        self._traits()
        for item in self._items:
            self._item(item)
        creature.notes = [plain(_text(system, "details.biography.value"))]

    def _modifier(self, ability: str) -> int:
        return self.creature.modifier(ability.upper()) or 0

    def _formula(self, text: str, modifier: int = 0) -> str:
        """With its references filled in, and its numbers added up."""
        text = re.sub(r"@abilities\.(\w{3})\.mod", lambda found: str(self._modifier(found[1])), text)
        text = re.sub(r"@(attributes\.)?prof\b", str(self._proficiency), text.replace("@mod", str(modifier)))
        terms = re.findall(r"[-+]?[^-+]+", re.sub(r"\s|\[\w*\]", "", text).replace("+-", "-"))
        flat = sum(map(int, filter(_WHOLE.fullmatch, terms)))
        dice = "".join(filterfalse(_WHOLE.fullmatch, terms)).lstrip("+")
        return dice + f"{flat:+}" * bool(flat) if dice else str(flat)

    def _sum(self, text: str, modifier: int = 0) -> int:
        return _int({"sum": self._formula(text, modifier)}, "sum")

    def _abilities(self) -> None:
        creature = self.creature
        for ability in ABILITIES:
            stored = _at(self._system, f"abilities.{ability.lower()}")
            if score := _int(stored, "value"):
                creature.scores[ability] = score
            if _int(stored, "proficient"):
                creature.saves[ability] = self._modifier(ability) + self._proficiency
        if extra := self._sum(_text(self._system, "attributes.init.bonus")):
            creature.initiative = extra + self._modifier("DEX")

    def _armor_class(self) -> int:
        how, flat = _text(self._system, "attributes.ac.calc"), _int(self._system, "attributes.ac.flat")
        worn = {
            _text(item, "system.type.value") or _text(item, "system.armor.type"): _at(item, "system.armor")
            for item in self._items
            if _text(item, "type") == "equipment" and _at(item, "system.equipped")
        }
        worth = {kind: _int(armor, "value") + _int(armor, "magicalBonus") for kind, armor in worn.items()}
        shield, dex = worth.get("shield", 0), self._modifier("DEX")
        if flat and how not in ("default", *_UNARMORED):
            return flat + shield * (how == "natural")
        if how == "custom":
            self.creature.guesses.append("AC from its armor and Dexterity, and not by its own formula")
            self.creature.unmapped_fields["AC"] = _text(self._system, "attributes.ac.formula")
        if how not in _UNARMORED and (kind := next((kind for kind in _MAX_DEX if kind in worn), None)):
            return worth[kind] + shield + (kind != "heavy") * min(dex, _int(worn[kind], "dex") or _MAX_DEX[kind])
        base, second = _UNARMORED.get(how, (10, ""))
        return base + dex + self._modifier(second) + shield

    def _traits(self) -> None:
        creature, traits = self.creature, _at(self._system, "traits")
        for leaning, key in _LEANINGS.items():
            types = [in_words(type_) for type_ in as_list(_at(traits, f"{key}.value"))]
            bypasses = [_BYPASSES.get(each, each) for each in map(in_words, as_list(_at(traits, f"{key}.bypasses")))]
            held = [type_ for type_ in types if bypasses and type_ in _PHYSICAL]
            add_leanings(creature, leaning, [type_ for type_ in types if type_ not in held])
            unless = f"{', '.join(held)}, unless {' or '.join(bypasses)}" if held else ""
            creature.unmapped_fields[f"{DAMAGE_TRAITS[leaning]}, at times"] = in_words(
                [unless, _at(traits, f"{key}.custom")]
            )
        for label, key in (("Condition immunities", "ci"), ("Languages", "languages")):
            creature.unmapped_fields[label] = in_words([_at(traits, f"{key}.value"), _at(traits, f"{key}.custom")])
        for label, path in _NOTED.items():
            noted = _at(self._system, path)
            if isinstance(noted, dict):
                noted = {key: value for key, value in noted.items() if value and key != "units"}
            creature.unmapped_fields[label] = in_words(noted)

    def _item(self, item: Any) -> None:
        name, kind, system = _text(item, "name"), _text(item, "type"), _at(item, "system")
        if kind not in ("weapon", "feat"):
            self.creature.add_unmapped_field("Spells" if kind == "spell" else "Carries", name)
            return
        activities = _at(system, "activities")
        activities = list(activities.values()) if isinstance(activities, dict) else [_before_activities(system)]
        del activities[_MAX_ACTIVITIES:]  # each reads the whole item again
        assaults = [self._assault(name, system, activity) for activity in activities]
        assault = next((each for each in assaults if each.damage and (each.save or each.to_hit is not None)), None)

        def answer(verb: str, rest: str) -> str:
            named = re.search(r"activity=(\w+)", rest)
            at = next((at for at, each in enumerate(activities) if named and _text(each, "_id") == named[1]), 0)
            return self._macro(verb, rest, *((assaults[at], activities[at]) if activities else (None, None)))

        text = plain(_text(system, "description.value"), answer)
        if assault := assault or assault_in(name, text):
            self.creature.attacks.append(assault)
        if not assault or (text and not re.fullmatch(r"\S+ to hit\. [\w+ -]+ damage\.", text)):
            self.creature.traits.append((name, text))

    def _macro(self, verb: str, rest: str, assault: NeutralAttack | None, activity: Any) -> str:
        first = rest.partition(" ")[0].lstrip("@.")
        if verb == "item":
            return self._names.get(first, "")
        if verb == "lookup" and first == "name":
            return self.creature.name
        if verb == "lookup" and re.fullmatch(r"attributes\.spell\.?(dc|attack)", first):
            attack = self._proficiency + self._modifier(_text(self._system, "attributes.spellcasting"))
            return str(8 + attack if first.endswith("dc") else attack)
        if verb == "lookup" and (skill := re.fullmatch(r"(skills\.\w+)\.passive", first)):
            trained = self._proficiency * _int(self._system, f"{skill[1]}.value")
            return str(10 + trained + self._modifier(_text(self._system, f"{skill[1]}.ability")))
        if assault is None:
            return ""
        if verb == "lookup":
            return str(assault.dc or "") if first.startswith("save.dc") else _text(activity, first)
        if verb == "attack":
            return f"{assault.to_hit or 0:+} to hit"
        if verb == "damage" and not re.search(r"\dd\d", rest):
            return "more" if "twoHanded" in rest else assault.damage + " damage" * ("extended" in rest)
        return f"DC {assault.dc} {assault.save}" if verb == "save" and assault.save else ""

    def _ability(self, system: Any, activity: Any) -> str:
        chosen = _text(activity, "attack.ability") or _text(activity, "save.dc.calculation")
        if chosen == "spellcasting" or (not chosen and _text(activity, "attack.type.classification") == "spell"):
            return _text(self._system, "attributes.spellcasting")
        if chosen:
            return chosen
        if "fin" in as_list(_at(system, "properties")):
            return max(("str", "dex"), key=self._modifier)
        is_ranged = _text(activity, "attack.type.value") == "ranged" or _text(system, "type.value").endswith("R")
        return "dex" if is_ranged else "str"

    def _assault(self, name: str, system: Any, activity: Any) -> NeutralAttack:
        kind, modifier = _text(activity, "type"), self._modifier(self._ability(system, activity))
        parts = [self._part(part, modifier) for part in as_list(_at(activity, "damage.parts"))]
        assault, magic = NeutralAttack(name, ""), _int(system, "magicalBonus")
        if kind == "attack":
            if _at(activity, "damage.includeBase"):
                parts.insert(0, self._part(_at(system, "damage.base"), modifier, added=modifier + magic))
            assault.to_hit = self._sum(_text(activity, "attack.bonus"), modifier)
            assault.to_hit += 0 if _at(activity, "attack.flat") else modifier + magic + self._proficiency
        elif kind == "save" and (ability := _text(activity, "save.ability")[:3].upper()) in ABILITIES:
            worked_out = 8 + self._proficiency + modifier if _text(activity, "save.dc.calculation") else 0
            assault.save, assault.dc = ability, worked_out or self._sum(_text(activity, "save.dc.formula")) or None
            assault.halves = _text(activity, "damage.onSave") != "none"
        assault.damage = " + ".join(filter(None, parts)).lstrip("+ ")  # a leading + would heal
        return assault

    def _part(self, part: Any, modifier: int, added: int = 0) -> str:
        if _at(part, "custom.enabled"):
            written = _text(part, "custom.formula")
        else:
            dice = f"{_int(part, 'number') or 1}d{sides}" if (sides := _int(part, "denomination")) else ""
            written = "+".join(filter(None, (dice, _text(part, "bonus"))))
        if "@mod" not in written and re.search(r"d\d", written):
            written += f"+{added}"
        type_ = _text(part, "types").partition(",")[0]
        return written and f"{self._formula(written, modifier)} {type_}".strip()


def _before_activities(system: Any) -> Json:
    """An item of the system's third version or earlier, as the activity that it became."""
    how, scaling = _text(system, "actionType"), _text(system, "save.scaling")
    pairs = [pair for pair in as_list(_at(system, "damage.parts")) if isinstance(pair, list) and pair]
    return {
        "type": "attack" if how.endswith("ak") else how,
        "attack": {
            "ability": _text(system, "ability"),
            "bonus": _text(system, "attack.bonus") or _text(system, "attackBonus"),
            "type": {"value": "ranged" if how.startswith("r") else "melee"},
        },
        "save": {
            "ability": _text(system, "save.ability"),
            "dc": {"formula": _text(system, "save.dc"), "calculation": scaling * (scaling.upper() in ABILITIES)},
        },
        "damage": {"parts": [{"custom": {"enabled": True, "formula": pair[0]}, "types": pair[1:]} for pair in pairs]},
    }
