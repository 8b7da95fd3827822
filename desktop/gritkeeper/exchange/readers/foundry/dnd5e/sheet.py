"""Works out the numbers that Foundry shows on an actor's sheet and does not store: saves, AC, initiative and more."""

import re
from fractions import Fraction
from math import ceil, floor

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text
from gritkeeper.exchange.readers.foundry.dnd5e.effects import is_attuned_if_needed
from gritkeeper.exchange.readers.foundry.fields import (
    Document,
    as_number,
    get,
    is_set,
    members,
    slug,
    table,
    text,
    whole,
    words,
)
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Lookup, evaluate
from gritkeeper.exchange.readers.foundry.notes import add_guess, report

ABILITY_IDS = tuple(ability.lower() for ability in ABILITIES)
# fmt: off
SKILLS = {  # the name and the usual ability, by id
    "acr": ("Acrobatics", "dex"), "ani": ("Animal Handling", "wis"), "arc": ("Arcana", "int"),
    "ath": ("Athletics", "str"), "dec": ("Deception", "cha"), "his": ("History", "int"), "ins": ("Insight", "wis"),
    "itm": ("Intimidation", "cha"), "inv": ("Investigation", "int"), "med": ("Medicine", "wis"),
    "nat": ("Nature", "int"), "prc": ("Perception", "wis"), "prf": ("Performance", "cha"),
    "per": ("Persuasion", "cha"), "rel": ("Religion", "int"), "slt": ("Sleight of Hand", "dex"),
    "ste": ("Stealth", "dex"), "sur": ("Survival", "wis"),
}
# fmt: on
_ARMOR_AND_DEXTERITY = "@attributes.ac.armor + @attributes.ac.dex"
_AC_FORMULAS = {
    "default": _ARMOR_AND_DEXTERITY,
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
}


class Sheet:
    """The values that formulas refer to. Each is worked out from those before it, so no reference can loop."""

    def __init__(self, actor: Document, creature: ImportedCreature) -> None:
        self.actor, self.creature, self.system = actor, creature, actor.system
        self._values: dict[str, object] = {"name": actor.name}
        self.level = self._add_classes()
        self.challenge = as_number(text(self.system, "details.cr")) or Fraction()
        self.proficiency = 2 + (max(1, floor(self.challenge), self.level) - 1) // 4
        self._values |= {"details.level": self.level, "prof": self.proficiency, "attributes.prof": self.proficiency}
        for ability in ABILITY_IDS:
            score = whole(self.system, f"abilities.{ability}.value")
            self._values[f"abilities.{ability}.mod"] = 0 if score is None else (score - 10) // 2
        self._values["attributes.movement.speed"] = text(self.system, "attributes.movement.walk")
        self.spellcasting = text(self.system, "attributes.spellcasting")
        self.weapon_training = set(words(self.system, "traits.weaponProf.value"))
        self._has_2024_rules = any(text(each.system, "source.rules") == "2024" for each in (actor, *actor.items))

    def look_up(self, path: str) -> str:
        if path in self._values:
            return str(self._values[path])
        return text(self.actor.flags, path[6:]) if path.startswith("flags.") else text(self.system, path)

    def value(self, path: str) -> int:
        return value if isinstance(value := self._values.get(path), int) else 0

    def modifier(self, ability: str) -> int:
        return self.value(f"abilities.{ability}.mod")

    def has_flag(self, name: str) -> bool:
        return is_set(self.actor.flags, f"dnd5e.{name}")

    def total(self, what: str, formula: str, look_up: Lookup | None = None) -> int | None:
        """Return a formula's number. Dice in it are reported and left out. If it is unreadable, report that."""
        try:
            roll = evaluate(formula, look_up or self.look_up)
        except FormulaError:
            report(self.creature, what, formula)
            return None
        if roll.dice:
            report(self.creature, f"{what}, which has dice", formula)
        return roll.bonus

    def bonus(self, what: str, *paths: str) -> int:
        """Return the sum of the actor's formulas at these paths."""
        return sum(self.total(what, formula) or 0 for path in paths if (formula := text(self.system, path)))

    def magic_bonus(self, item: Document, path: str) -> int:
        formula = text(item.system, path) if is_attuned_if_needed(item) else ""
        return (self.total(f"The magic bonus of {item.name}", formula) or 0) if formula else 0

    def _add_classes(self) -> int:
        """Add each class's levels, and the values that grow with them, such as `scale.rogue.sneak-attack`."""
        levels = {_identifier(item): whole(item.system, "levels") or 1 for item in self.actor.items_of("class")}
        self._values |= {f"classes.{name}.levels": count for name, count in levels.items()}
        total = sum(levels.values())
        for item in self.actor.items:
            for advancement in members(item.system, "advancement"):
                if text(advancement, "type") == "ScaleValue":
                    level = levels.get(text(item.system, "classIdentifier") or _identifier(item), total)
                    self._add_scale(_identifier(item), advancement, level)
        return total

    def _add_scale(self, owner: str, advancement: JsonObject, level: int) -> None:
        name = text(advancement, "configuration.identifier") or slug(text(advancement, "title"))
        steps = table(advancement, "configuration.scale")
        reached: JsonObject = {}
        for each in range(min(level, 30) + 1):  # a step gives only what changes
            reached |= {key: value for key, value in table(steps, str(each)).items() if text(steps, f"{each}.{key}")}
        path = f"scale.{owner}.{name}"
        if faces := text(reached, "faces") or text(reached, "die"):
            count = text(reached, "number") or text(reached, "n")
            self._values |= {path: f"{count}d{faces}", f"{path}.die": f"d{faces}", f"{path}.faces": faces}
            self._values |= {f"{path}.number": count or 1, f"{path}.denom": f"d{faces}"}
        elif value := text(reached, "value"):
            self._values |= {path: value, f"{path}.value": value}

    def work_out_abilities(self) -> None:
        """Add the saves, the DCs and the skills. Call it once the effects have been applied."""
        if (changed := whole(self.system, "attributes.prof")) is not None:
            self.proficiency = self._values["prof"] = self._values["attributes.prof"] = changed
        dc_bonus = self.bonus("The bonus to its DCs", "bonuses.spell.dc")
        for ability in ABILITY_IDS:
            path, modifier = f"abilities.{ability}", self.modifier(ability)
            save = modifier + self.bonus("A bonus to its saves", f"{path}.bonuses.save", "bonuses.abilities.save")
            save += self.proficiency if self.has_flag("diamondSoul") else self._share(f"{path}.proficient")
            self._values |= {f"{path}.save": save, f"{path}.save.value": save}
            self._values[f"{path}.attack"] = modifier + self.proficiency
            self._values[f"{path}.dc"] = 8 + modifier + self.proficiency + dc_bonus
        modifier, dc = self.modifier(self.spellcasting), self.dc(self.spellcasting)
        self._values |= {"attributes.spell.mod": modifier, "attributes.spellmod": modifier}
        self._values |= {"attributes.spell.dc": dc, "attributes.spelldc": dc}
        self._values["attributes.spell.attack"] = modifier + self.proficiency
        for skill, (_, usual_ability) in SKILLS.items():
            path = f"skills.{skill}"
            ability = text(self.system, f"{path}.ability") or usual_ability
            total = self._check_bonus("A bonus to its checks", ability, f"{path}.bonuses.check")
            total += self.bonus("A bonus to its checks", "bonuses.abilities.skill")
            total += self._share(f"{path}.value") or self.has_flag("jackOfAllTrades") * (self.proficiency // 2)
            passive = 10 + total + self.bonus("A bonus to its checks", f"{path}.bonuses.passive")
            passive += 5 * (skill in ("prc", "inv") and self.has_flag("observantFeat"))
            self._values |= {f"{path}.total": total, f"{path}.passive": passive, f"{path}.mod": self.modifier(ability)}

    def dc(self, ability: str) -> int:
        return self.value(f"abilities.{ability}.dc") or 8 + self.proficiency

    def _share(self, path: str) -> int:
        """Return the proficiency bonus times the field, which is 0, 0.5, 1 or 2."""
        return floor(self.proficiency * proficiency_factor(self.system, path))

    def _check_bonus(self, what: str, ability: str, path: str) -> int:
        bonuses = self.bonus(what, path, f"abilities.{ability}.bonuses.check", "bonuses.abilities.check")
        return self.modifier(ability) + bonuses

    def initiative(self) -> int:
        ability = text(self.system, "attributes.init.ability") or "dex"
        total = self._check_bonus("Initiative", ability, "attributes.init.bonus")
        total += self.bonus("Initiative", "attributes.init.value")  # version 1 kept the bonus here
        is_alert = self.has_flag("initiativeAlert")
        if self._has_2024_rules:
            return total + is_alert * self.proficiency
        if self.has_flag("remarkableAthlete") and ability in ("str", "dex", "con"):
            total += ceil(self.proficiency / 2)
        elif self.has_flag("jackOfAllTrades"):
            total += self.proficiency // 2
        return total + 5 * is_alert

    def armor_class(self) -> int | None:
        stored = get(self.system, "attributes.ac")
        method, flat = text(stored, "calc"), text(stored, "flat") or text(stored, "value")
        if stored and not isinstance(stored, dict):
            return self.total("AC", as_text(stored))
        is_calculated = method in (*_AC_FORMULAS, "natural", "custom") and self.actor.kind != "vehicle"
        if flat and not is_calculated:
            return self.total("AC", flat)
        shield = self._add_armor()
        formula = {"natural": flat, "custom": text(stored, "formula")}.get(
            method, _AC_FORMULAS.get(method or "default")
        )
        base = self.total("The formula of its AC", formula) if formula else None
        if base is None:
            base = self.total("AC", _ARMOR_AND_DEXTERITY) or 0
            add_guess(self.creature, "AC from its armor and Dexterity, since its own could not be worked out")
        total = base + shield + self.bonus("A bonus to its AC", "attributes.ac.bonus", "attributes.ac.cover")
        return max(total, self.bonus("Its least AC", "attributes.ac.min"))

    def _add_armor(self) -> int:
        """Add the values of the first armor that is worn, and return the bonus of the first shield."""
        worn = [item for item in self.actor.items_of("equipment") if is_set(item.system, "equipped")]
        kinds = [(text(item.system, "type.value"), item) for item in worn]
        armor, dex, shield = 10, self.modifier("dex"), 0
        for kind, item in [each for each in kinds if each[0] in ("light", "medium", "heavy", "natural")][:1]:
            armor = (whole(item.system, "armor.value") or 10) + self.magic_bonus(item, "armor.magicalBonus")
            limit = whole(item.system, "armor.dex")
            if limit is None:
                limit = 2 if kind == "medium" and "dex" not in table(item.system, "armor") else dex
            dex = 0 if kind == "heavy" else min(dex, limit)
        for item in [item for kind, item in kinds if kind == "shield"][:1]:
            shield = (whole(item.system, "armor.value") or 0) + self.magic_bonus(item, "armor.magicalBonus")
        self._values |= {"attributes.ac.armor": armor, "attributes.ac.base": armor, "attributes.ac.dex": dex}
        self._values["attributes.ac.shield"] = shield
        return shield

    def health_from_classes(self) -> int:
        """Return what the levels of its classes give, or 0 if they have no hit points."""
        total = 0
        for item in self.actor.items_of("class"):
            die = re.search(r"\d{1,3}", text(item.system, "hd.denomination") or text(item.system, "hitDice"))
            sides = int(die[0]) if die else 0
            for advancement in members(item.system, "advancement"):
                gains = table(advancement, "value") if text(advancement, "type") == "HitPoints" else {}
                for level in gains:
                    gain = {"max": sides, "avg": sides // 2 + 1}.get(text(gains, level), whole(gains, level) or 0)
                    total += max(1, gain + self.modifier("con"))
        if total:
            total += self.level * self.bonus("A bonus to its HP", "attributes.hp.bonuses.level")
            total += self.bonus("A bonus to its HP", "attributes.hp.bonuses.overall")
        return total


def proficiency_factor(data: JsonObject, path: str) -> Fraction:
    factor = as_number(text(data, path))
    return Fraction(is_set(data, path)) if factor is None else factor


def _identifier(item: Document) -> str:
    return (text(item.system, "identifier") or slug(item.name[:100]))[:100]
