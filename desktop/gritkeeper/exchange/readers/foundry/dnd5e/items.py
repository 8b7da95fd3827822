"""Turns an actor's items into entries: its weapons, its features, and the spells and gear that deal damage."""

import re
from collections.abc import Mapping
from dataclasses import replace

from gritkeeper.domain.abilities import MAX_USES
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.parsing.imported_creature import Entry, Section
from gritkeeper.exchange.parsing.limits import split_limits
from gritkeeper.exchange.parsing.loose_record import as_list
from gritkeeper.exchange.readers.foundry.dnd5e.activities import DAMAGE_TYPES, Activity
from gritkeeper.exchange.readers.foundry.dnd5e.effects import MAX_ACTIVITIES
from gritkeeper.exchange.readers.foundry.dnd5e.macros import Describer
from gritkeeper.exchange.readers.foundry.dnd5e.sheet import Sheet
from gritkeeper.exchange.readers.foundry.fields import Document, get, is_set, members, table, text, whole, words
from gritkeeper.exchange.readers.foundry.notes import add_counter, add_guess, note_carried, report

_SECTIONS: dict[str, Section] = {"action": "action", "bonus": "bonus_action", "reaction": "reaction"}
_SECTIONS |= {"legendary": "legendary", "mythic": "mythic", "lair": "lair"}
_PERIODS = {"day": "Day", "lr": "Day", "dawn": "Day", "dusk": "Day", "sr": "Rest", "initiative": "Fight"}
_PERIODS |= {"turn": "Turn", "turnStart": "Turn", "turnEnd": "Turn", "round": "Round"}
_ORIGINS = ("class", "subclass", "race", "background")
_WEAPON_TEXT = "[[/attack extended]]. [[/damage extended]]."
_TWO_HANDS_TEXT = " With two hands it deals [[/damage twoHanded]] damage."
_NAMES_A_TYPE = re.compile(rf"(?i)\b(?:{'|'.join(DAMAGE_TYPES)}) damage")
_ONLY_AN_ATTACK = re.compile(
    r"Melee Weapon Attack: \S+ to hit, reach 5 ft\. Hit: (?:\S+ (?:\w+ )?damage(?: plus )?)+\."
)


class ItemReader:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._creature = sheet, sheet.creature
        self._items = {item.id: item for item in sheet.actor.items if item.id}
        self._spell_names: set[str] = set()
        self._casts: dict[str, JsonObject] = {}  # the activities that cast a spell, by the address that it gives
        for item in sheet.actor.items:
            for id_, data in table(item.system, "activities").items():
                if text(data, "type") == "cast":
                    self._casts[f".Item.{item.id}.Activity.{id_}"] = data

    def describe(self, html: str) -> str:
        return Describer(self._sheet, self._sheet.actor, (), self._items).plain_text(html)

    def read_all(self) -> None:
        items = self._sheet.actor.items
        for item in items:
            if item.kind in _ORIGINS:
                label = item.kind.capitalize()
                self._creature.add_unmapped_field(label, f"{item.name} {text(item.system, 'levels')}".strip())
            elif item.kind in ("weapon", "feat"):
                self._add_entries(item, self._activities_of(item))
            elif item.kind != "spell":
                self._read_gear(item)
        # A spell may have a copy for each feature that casts it. The one that is cast as usual is read.
        for item in sorted(self._sheet.actor.items_of("spell"), key=self._is_cast_specially):
            self._read_spell(item)

    def _activities_of(self, item: Document, scaling: int = 0) -> list[Activity]:
        stored, riders = table(item.system, "activities"), set(words(item.flags, "dnd5e.riders.activity"))
        ids = [id_ for id_ in stored if isinstance(stored[id_], dict) and id_ not in riders]
        if len(ids) > MAX_ACTIVITIES:
            report(self._creature, f"The activities of {item.name} after the first {MAX_ACTIVITIES}", "")
        ids = sorted(ids[:MAX_ACTIVITIES], key=lambda id_: whole(stored[id_], "sort") or 0)
        return [Activity(self._sheet, item, id_, stored[id_], scaling) for id_ in ids]

    def _description(self, item: Document, activities: list[Activity]) -> str:
        html = text(item.system, "description.value")
        if not html and (weapon := next((each for each in activities if each.kind == "attack" and each.parts), None)):
            is_versatile = "ver" in weapon.properties and table(item.system, "damage.base")
            html = _WEAPON_TEXT + (_TWO_HANDS_TEXT if is_versatile else "")
        elif not html and any(each.kind == "damage" and each.parts for each in activities):
            html = "It deals [[/damage]] damage."
        return Describer(self._sheet, item, activities, self._items).plain_text(html)

    def _add_entries(self, item: Document, activities: list[Activity], fields: JsonObject | None = None) -> None:
        """Add one entry with the item's text and its first attack, and one for each of its other attacks."""
        description = self._description(item, activities)
        found = {each: attack for each in activities if (attack := each.as_attack(item.name))}
        first = min(found, key=lambda each: each.kind != "attack", default=next(iter(activities), None))
        stated = _worth_stating(item, found, description)
        sections = (_SECTIONS.get(each.activation) for each in ([first, *activities] if first else ()))
        section: Section = next(filter(None, sections), "action" if item.kind == "weapon" else "trait")
        name = self._with_limits(item.name, item, first)
        own, others = [], []
        for number, activity in enumerate(sorted(stated, key=lambda each: each is not first), 1):
            attack = found[activity]
            attack.ruleset_fields |= fields or {}
            is_own = activity is first or _follows_a_hit(activity, first)
            if is_own and activity is not first:
                attack.ruleset_fields["trigger"] = "after_hit"
            elif not is_own and name != item.name and not _has_uses(activity.data):
                is_own = activity.activation in ("", first and first.activation)  # under one name, they share uses
            if not (is_own and description):
                attack.ruleset_fields |= _condition_of(item, activity)
            if is_own:
                own.append(attack)
            else:
                other_name = self._with_limits(f"{item.name[:60]}: {activity.name or number}", item, activity)
                other_section = _SECTIONS.get(activity.activation, section)
                others.append(Entry(other_section, other_name, "", [attack], trusts_stated=True))
        if own and _ONLY_AN_ATTACK.fullmatch(description[:500]):
            description = ""
        self._creature.entries += [Entry(section, name, description, own, trusts_stated=True), *others]
        is_untyped = any(not part.types for each in stated if each.kind != "heal" for part in each.parts[:1])
        if is_untyped and not _NAMES_A_TYPE.search(description):
            add_guess(self._creature, f"the file gives no damage type for {item.name}")
        self._mark_understood(item, stated)

    def _mark_understood(self, item: Document, activities: list[Activity]) -> None:
        marks = self._creature.understood
        marks.append(f"name {item.name}")
        for activity in activities:
            for part in (table(item.system, "damage.base"), *members(activity.data, "damage.parts")):
                if is_set(part, "denomination"):
                    marks.append(f"number {text(part, 'number')} denomination {text(part, 'denomination')}")
                elif formula := text(part, "custom.formula"):
                    marks.append(formula)
            marks += [f"ability {activity.save.lower()}"] if activity.kind == "save" else []

    def _with_limits(self, name: str, item: Document, activity: Activity | None) -> str:
        """Return the name as a printed statblock has it: `Breath (Recharge 5)`."""
        limits = [] if split_limits(name)[1].keys() & {"uses", "recharge"} else [self._uses_of(item, activity)]
        if activity and activity.activation in ("legendary", "mythic"):
            cost = whole(activity.data, "activation.value") or 1
            limits += [f"Costs {cost} Actions"] if cost > 1 else []
        for limit in filter(None, limits):
            if split_limits(f"Name ({limit})")[1]:
                name += f" ({limit})"
            else:
                self._creature.add_unmapped_field("Uses", f"{name} {limit}")
        return name

    def _uses_of(self, item: Document, activity: Activity | None) -> str:
        """The limit may be the activity's, the item's, that of another item that pays for it, or that of its cast."""
        if item.name.startswith("Legendary Resistance") and (
            count := whole(self._sheet.system, "resources.legres.max")
        ):
            return f"{count}/Day"
        data = activity.data if activity and activity.kind != "cast" else {}
        targets = members(data, "consumption.targets")[:10]
        payers = [self._items[id_].system for each in targets if (id_ := text(each, "target")) in self._items]
        owners = (data, item.system, *payers, self._cast_of(item))
        uses = next((get(each, "uses") for each in owners if _has_uses(each)), None)
        recovery = _recovery_of(uses)
        if (period := text(recovery, "period")) == "recharge":
            return f"Recharge {text(recovery, 'formula') or 6}"
        if not uses:
            return ""
        look_up = (activity or Activity(self._sheet, item, "", {})).look_up
        count = self._sheet.total(f"The uses of {item.name}", text(uses, "max"), look_up)
        if not count:
            return ""
        return f"{count}/{_PERIODS[period]}" if period in _PERIODS else f"{count} {period or 'in all'}"

    def _read_gear(self, item: Document) -> None:
        note_carried(self._creature, item)
        activities = [each for each in self._activities_of(item) if each.kind in ("attack", "save", "heal")]
        if usable := [each for each in activities if each.activation in _SECTIONS and each.parts]:
            quantity = min(max(1, whole(item.system, "quantity") or 1), MAX_USES)
            if item.kind == "consumable" and is_set(item.system, "uses.autoDestroy"):
                item = replace(item, system=item.system | {"uses": {}})
                self._add_entries(item, usable, {"uses": quantity, "per": "long_rest"})
            else:
                self._add_entries(item, usable)
        elif "mgc" in words(item.system, "properties"):
            self._creature.traits.append((item.name, self._description(item, activities)))

    def _cast_of(self, spell: Document) -> JsonObject:
        return self._casts.get(text(spell.flags, "dnd5e.cachedFor"), {})

    def _is_cast_specially(self, spell: Document) -> bool:
        return text(self._cast_of(spell), "activation.type") not in ("", "action")

    def _scaling_of(self, spell: Document, level: int, method: str) -> int:
        sheet = self._sheet
        if level:
            return min(9, max(0, (whole(self._cast_of(spell), "spell.level") or 0) - level))
        caster_level = whole(sheet.system, "attributes.spell.level") or whole(sheet.system, "details.spellLevel")
        caster_level = int(sheet.challenge) if method == "innate" else sheet.level or caster_level
        return min(3, max(0, ((caster_level or int(sheet.challenge)) + 1) // 6))

    def _read_spell(self, spell: Document) -> None:
        """Name the spell in the notes. If it is ready, and deals damage with a roll to hit or a save, add an attack."""
        if spell.name in self._spell_names:
            return
        self._spell_names.add(spell.name)
        system, level = spell.system, whole(spell.system, "level") or 0
        method = text(system, "method") or text(system, "preparation.mode")
        self._creature.add_unmapped_field("Spells", f"{spell.name} (level {level})" if level else spell.name)
        needs_slot = level > 0 and method in ("spell", "prepared", "always", "pact") and not self._cast_of(spell)
        is_prepared = is_set(system, "prepared") or is_set(system, "preparation.prepared")
        if needs_slot and self._sheet.actor.kind == "character" and method in ("spell", "prepared") and not is_prepared:
            return
        activities = self._activities_of(spell, self._scaling_of(spell, level, method))
        rolled = [each for each in activities if each.kind in ("attack", "save") and each.activation in _SECTIONS]
        if not (first := next((each for each in rolled if each.parts), None)):
            return
        pool, name = (
            ("pact", "Pact slots") if method == "pact" else (f"spell{min(level, 9)}", f"Level {min(level, 9)} slots")
        )
        slots = whole(self._sheet.system, f"spells.{pool}.override") or whole(
            self._sheet.system, f"spells.{pool}.value"
        )
        fields = {}
        if needs_slot and not _has_uses(system):
            fields = add_counter(self._creature, name, max(1, slots or 0))
            if not slots:
                add_guess(self._creature, f"{name}: 1, since the file has none left")
        if attack := first.as_attack(spell.name):
            attack.ruleset_fields |= fields
            name = self._with_limits(spell.name, spell, first)
            section = _SECTIONS[first.activation]
            self._creature.entries.append(Entry(section, name, "", [attack], trusts_stated=True))
            self._creature.add_unmapped_field(spell.name[:100], self._description(spell, activities))
            add_guess(self._creature, "each spell's attack is its first roll of damage, and the notes have the rest")


def _recovery_of(uses: object) -> object:
    return next(iter(as_list(get(uses, "recovery"))), None)


def _has_uses(owner: JsonObject) -> bool:
    return is_set(owner, "uses.max") or text(_recovery_of(get(owner, "uses")), "period") == "recharge"


def _follows_a_hit(save: Activity, first: Activity | None) -> bool:
    """Return whether the activity is the save of an attack, and not another way to use the item."""
    if save.kind != "save" or not first or first.kind != "attack":
        return False
    is_unnamed = not save.name or "save" in save.name.lower()
    return save.activation not in _SECTIONS or (save.activation == first.activation and is_unnamed)


def _condition_of(item: Document, activity: Activity) -> JsonObject:
    """Return the first condition among the effects that the activity applies."""
    ids = {text(effect, "_id") for effect in members(activity.data, "effects")}
    statuses = (words(effect, "statuses")[:5] for effect in item.effects[:100] if text(effect, "_id") in ids)
    status = next((each for names in statuses for each in names if each.isalpha()), "")
    return {"condition": status[:40].capitalize()} if status else {}


def _worth_stating(item: Document, found: Mapping[Activity, NeutralAttack], description: str) -> list[Activity]:
    """Return those to play. What deals no damage is left to a description that has its number and its effect."""
    saves = [each for each in found if each.kind == "save"]
    has_options = len(saves) == len(found) and any(each.parts for each in saves)
    stated = []
    for activity, attack in found.items():
        if activity.kind == "heal":
            is_worth = bool(activity.parts) and len(found) == 1 and activity.activation in ("action", "bonus")
        elif activity.kind == "attack":
            is_missing = f"{activity.to_hit:+}" not in description and (item.kind == "weapon" or not description)
            is_worth = bool(activity.parts) or is_missing
        else:
            is_missing = has_options or f"DC {attack.dc}" not in description
            has_effect = not description or bool(_condition_of(item, activity))
            is_worth = bool(activity.parts) or (attack.dc is not None and is_missing and has_effect)
        stated += [activity] if is_worth else []
    return stated
