"""Works out a player character, whose file has only its choices: ancestry, class, boosts, feats and gear."""

import re
from collections import defaultdict

from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import as_text
from gritkeeper.exchange.readers.foundry.fields import Document, get, is_set, members, spaced, table, text, whole, words
from gritkeeper.exchange.readers.foundry.formulas import Roll
from gritkeeper.exchange.readers.foundry.notes import add_guess, report
from gritkeeper.exchange.readers.foundry.pf2e.damage import DamagePart
from gritkeeper.exchange.readers.foundry.pf2e.items import ItemReader
from gritkeeper.exchange.readers.foundry.pf2e.macros import SAVES
from gritkeeper.exchange.readers.foundry.pf2e.rules import Rules

_RANK_PATH = re.compile(r"system\.(?:\w+\.){0,2}([\w-]+)\.rank")  # `system.saves.will.rank`
_CAUTION = (
    "a character's numbers come from its ancestry, class and gear, without weapon specialization, property runes, "
    "spells or bonuses that apply only at times: check them against its sheet"
)


class Character:
    def __init__(self, actor: Document, creature: ImportedCreature, rules: Rules) -> None:
        self._actor, self._creature, self._rules = actor, creature, rules
        self._level = whole(actor.system, "details.level.value") or 1
        self._ancestry, self._class = (self._system_of(kind) for kind in ("ancestry", "class"))
        self._modifiers = self._work_out_modifiers()
        rules.values |= {f"abilities.{name}.mod": str(value) for name, value in self._modifiers.items()}
        self._ranks = self._work_out_ranks()
        self._weapon_rules = [
            (rule.data, set(re.findall(r"item:[\w:-]+", as_text(get(rule.data, "definition"))[:2000])))
            for rule in rules.of_kind("MartialProficiency")
        ]

    def _system_of(self, kind: str) -> dict[str, object]:
        return next((item.system for item in self._actor.items_of(kind)), {})

    def _work_out_modifiers(self) -> dict[str, int]:
        system, ancestry = self._actor.system, self._ancestry
        names = [ability.lower() for ability in ABILITIES]
        if any(is_set(system, f"abilities.{name}.mod") for name in names):  # the player typed them in
            return {name: whole(system, f"abilities.{name}.mod") or 0 for name in names}

        def chosen(owner: object, path: str) -> list[str]:
            choices = ((text(each, "selected"), words(each, "value")) for each in members(owner, path))
            return [selected or (options[0] if len(options) == 1 else "") for selected, options in choices]

        alternate = words(ancestry, "alternateAncestryBoosts")
        flaws = [*([] if alternate else chosen(ancestry, "flaws")), *words(ancestry, "voluntary.flaws")]
        boosts = [*(alternate or chosen(ancestry, "boosts")), text(ancestry, "voluntary.boost")]
        boosts += chosen(self._system_of("background"), "boosts")
        boosts.append(text(self._class, "keyAbility.selected") or text(system, "details.keyability.value"))
        for level in range(1, min(self._level, 20) + 1):
            boosts += words(system, f"build.attributes.boosts.{level}")
        totals = {name: boosts.count(name) - flaws.count(name) for name in names}
        return {name: total if total <= 4 else 4 + (total - 4) // 2 for name, total in totals.items()}  # past +4, half

    def _work_out_ranks(self) -> dict[str, int]:
        """Return the proficiency, from 0 to 4, in each save, in Perception, and in each kind of armor and weapon."""
        found = [("perception", whole(self._class, "perception"))]
        for path in ("savingThrows", "defenses", "attacks"):
            found += [(name, whole(self._class, f"{path}.{name}")) for name in table(self._class, path)]
        for owner, path in (
            *((item.system, "subfeatures.proficiencies") for item in self._actor.items),
            (self._actor.system, "saves"),
        ):
            found += [(name, whole(owner, f"{path}.{name}.rank")) for name in table(owner, path)]
        for rule in self._rules.of_kind("ActiveEffectLike"):
            if match := _RANK_PATH.fullmatch(text(rule.data, "path")):
                found.append((match[1], whole(rule.data, "value")))
        ranks: dict[str, int] = defaultdict(int)
        for name, rank in found:
            ranks[name] = min(4, max(ranks[name], rank or 0))
        return ranks

    def _proficiency(self, name: str) -> int:
        return self._level + 2 * self._ranks[name] if self._ranks[name] else 0

    def _weapon_proficiency(self, weapon: Document) -> int:
        """A feat may give training in one weapon, or let it count as a weapon of another kind."""
        base = text(weapon.system, "baseItem")
        names = [text(weapon.system, "category"), f"weapon-base-{base}"]
        marks = {f"item:base:{base}", *(f"item:trait:{trait}" for trait in words(weapon.system, "traits.value"))}
        best = 0
        for rule, named in self._weapon_rules:
            if not marks.isdisjoint(named):
                names.append(text(rule, "sameAs"))
                best = max(best, self._level + 2 * min(4, whole(rule, "value") or 1))
        if not (best := max(best, *map(self._proficiency, names))):
            add_guess(self._creature, f"it is untrained with {weapon.name}")
        return best

    def read_stats(self) -> None:
        creature, rules, modifiers = self._creature, self._rules, self._modifiers
        creature.scores = {name.upper(): 10 + 2 * modifier for name, modifier in modifiers.items()}
        creature.size = text(self._ancestry, "size")
        creature.add_unmapped_field("Speed", text(self._ancestry, "speed"))
        if not self._class:
            creature.health = whole(self._actor.system, "attributes.hp.max") or None
            creature.health = creature.health or whole(self._actor.system, "attributes.hp.value")
            add_guess(creature, "its health is what it has now, since it has no class")
            report(creature, "The AC, saves and strikes of a character that has no class", "")
            return
        each_level = (whole(self._class, "hp") or 0) + modifiers["con"] + rules.modifier("hp-per-level")
        creature.health = (whole(self._ancestry, "hp") or 0) + each_level * self._level + rules.modifier("hp")
        armor = next((item.system for item in self._actor.items_of("armor") if _is_worn(item)), {})
        cap = whole(armor, "dexCap")
        dex = modifiers["dex"] if cap is None else min(cap, modifiers["dex"])
        worn = (whole(armor, "acBonus") or 0) + (whole(armor, "runes.potency") or 0)
        training = self._proficiency(text(armor, "category") or "unarmored")
        creature.armor_class = 10 + dex + training + rules.modifier("ac", "all", item_bonus=worn)
        for save, ability in SAVES.items():
            bonus = rules.modifier(save, "saving-throw", "all", item_bonus=whole(armor, "runes.resilient") or 0)
            creature.saves[ability] = modifiers[ability.lower()] + self._proficiency(save) + bonus
        perception = modifiers["wis"] + self._proficiency("perception")
        creature.initiative = perception + rules.modifier("perception", "initiative", "all")
        add_guess(creature, _CAUTION)

    def read_weapons(self, items: ItemReader) -> None:
        for weapon in self._actor.items_of("weapon") if self._class else ():
            system, traits = weapon.system, words(weapon.system, "traits.value")
            strength, dex, is_ranged = self._modifiers["str"], self._modifiers["dex"], is_set(system, "range")
            ability = dex if is_ranged else max(strength, dex) if "finesse" in traits else strength
            potency = max(whole(system, "runes.potency") or 0, whole(system, "bonus.value") or 0)
            if "propulsive" in traits:
                strength = min(strength, strength // 2)
            elif is_ranged and ("thrown" not in traits or "splash" in traits):
                strength = 0
            count, die = whole(system, "damage.dice") or 0, text(system, "damage.die")
            if re.fullmatch(r"d\d{1,3}", die):
                roll = Roll((f"+{count + (whole(system, 'runes.striking') or 0)}{die}",), strength)
            else:
                roll = Roll((), count)
            type_ = text(system, "damage.damageType")
            parts = [DamagePart.of(roll, [type_])] if count else []
            if amount := whole(system, "damage.persistent.number"):
                faces = whole(system, "damage.persistent.faces")
                roll = Roll((f"+{amount}d{faces}",)) if faces else Roll((), amount)
                parts.append(DamagePart.of(roll, [text(system, "damage.persistent.type"), "persistent"]))
            if amount := whole(system, "splashDamage.value"):
                parts.append(DamagePart.of(Roll((), amount), [type_, "splash"]))
            details = [*map(spaced, traits), *map(spaced, words(system, "runes.property"))]
            details += ["magical"] if is_set(system, "runes.potency") and "magical" not in traits else []
            details += [f"range {text(system, 'range')} feet"] if is_ranged else []
            bonus = ability + self._weapon_proficiency(weapon) + potency
            items.add_strike(weapon, bonus, parts, is_ranged, details, [])


def _is_worn(armor: Document) -> bool:
    return is_set(armor.system, "equipped.inSlot") or "equipped" not in armor.system
