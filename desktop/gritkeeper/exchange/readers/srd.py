"""Records that are named as the d20 reference documents are: 5e-bits, Open5e, and Fantasy Statblocks' layout."""

import json
from contextlib import suppress
from typing import Any

from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.ruleset.creature import ABILITIES, Creature, NeutralAttack
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_list, bonus, figure, in_words, whole_characters
from gritkeeper.exchange.parsing.prose import add_action, add_leanings
from gritkeeper.exchange.parsing.read_result import Unreadable, quoted

HEALTH = ("hit_points", "hp", "hits", "health", "max_hp")
_SCORES = dict(
    zip(ABILITIES, ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"), strict=True)
)
_LEANINGS = {"resist": "damage_resistances", "vulnerable": "damage_vulnerabilities", "immune": "damage_immunities"}
_ACTIONS = {
    "actions": "",
    "attacks": "",
    "bonus_actions": " (bonus action)",
    "reactions": " (reaction)",
    "legendary_actions": " (legendary)",
    "mythic_actions": " (mythic)",
    "lair_actions": " (lair)",
}
_BOOKKEEPING = (
    "index url slug id pk model route image img_main layout statblock updated_at created_at document document__slug "
    "document__url document__license_url v2_converted_path columns dice render bestiary"
)


def read(data: Json) -> Creature:
    record = LooseRecord(_amended(dict(map(_unpacked, data.items()))))
    record.drop(_BOOKKEEPING)
    creature = Creature(record.text("name"), size=record.text("size"), role=record.text("role", "type").capitalize())
    _health(creature, record)
    _armor_class(creature, record.items("armor_class", "ac"))
    _abilities(creature, record)
    creature.tags = [in_words(tag) for tag in record.items("tags")]
    if rating := record.text("challenge_rating", "cr"):
        record.drop("cr")
        creature.tags.append(challenge(rating))
    for leaning, name in _LEANINGS.items():
        add_leanings(creature, leaning, [in_words(each) for each in record.items(name)])
    for name in ("special_abilities", "traits"):
        creature.traits += [(title, text) for title, text, _ in map(_entry, record.items(name)) if title or text]
    for name, suffix in _ACTIONS.items():
        for title, text, rest in map(_entry, record.items(name)):
            if title or text:
                add_action(creature, title + suffix, text, _in_fields(creature, title + suffix, rest))
    if spells := "\n".join(filter(None, map(in_words, record.items("spells", "spell_list")))):
        creature.traits.append(("Spells", spells))
    creature.notes = [record.text(name) for name in ("desc", "description", "notes")]
    creature.unmapped_fields |= record.rest()
    return creature


def challenge(rating: str) -> str:
    return "CR " + {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}.get(rating, rating.removesuffix(".0"))


def _unpacked(field: tuple[Any, Any]) -> tuple[Any, Any]:
    """Open5e's repository keeps lists as strings of JSON."""
    name, value = field
    if str(name).endswith("_json") and isinstance(value, str):
        with suppress(ValueError):
            return name.removesuffix("_json"), json.loads(whole_characters(value))
    return field


def _amended(data: Json) -> Json:
    """Fantasy Statblocks adds to a list with `actions+`, and takes from it with `actions-`."""
    for name in [name for name in data if str(name).endswith(("+", "-"))]:
        if name.endswith("+"):
            data[name[:-1]] = as_list(data.get(name[:-1])) + as_list(data.pop(name))
        else:
            data[f"without {name[:-1]}"] = data.pop(name)
    return data


def _health(creature: Creature, record: LooseRecord) -> None:
    stated = record.take(*HEALTH)
    creature.health = figure(
        creature, "HP", record.take("hit_points_roll", "hit_dice") if stated is None else stated, True
    )
    if base := record.text("extends", "monster", "creature"):
        if creature.health is None:
            raise Unreadable(f"It takes its stats from {quoted(base)}, which is outside this file.")
        creature.unmapped_fields["Extends"] = base


def _armor_class(creature: Creature, listed: list[Any]) -> None:
    if listed:
        first = listed[0].get("value") if isinstance(listed[0], dict) else listed[0]
        creature.armor_class = figure(creature, "AC", first)
    if len(listed) > 1:
        creature.guesses.append(f"AC {creature.armor_class}: the first of {len(listed)}")
        creature.unmapped_fields["AC"] = "; ".join(map(in_words, listed))


def _abilities(creature: Creature, record: LooseRecord) -> None:
    in_order = dict(zip(ABILITIES, stats, strict=True)) if len(stats := record.items("stats")) == 6 else {}
    if stats and not in_order:
        creature.unmapped_fields["Stats"] = in_words(stats)
    saves = {
        str(name)[:3].upper(): saved
        for each in record.items("saves")
        if isinstance(each, dict)
        for name, saved in each.items()
    }
    skills = []
    for proficiency in map(LooseRecord, record.items("proficiencies")):
        kind, _, name = LooseRecord(proficiency.take("proficiency")).text("name").partition(": ")
        if kind == "Saving Throw":
            saves[name] = proficiency.take("value")
        else:
            skills.append(f"{name} {proficiency.text('value')}")
    if skills := skills or record.items("skillsaves"):
        creature.unmapped_fields["Skills"] = in_words(skills)
    for ability, name in _SCORES.items():
        if (score := figure(creature, ability, record.take(name, ability) or in_order.get(ability))) is not None:
            creature.scores[ability] = score
        saved = saves.pop(ability, record.take(f"{name}_save"))
        if (modifier := figure(creature, f"{ability} save", saved)) is not None:
            creature.saves[ability] = modifier
    if others := in_words(saves):
        creature.unmapped_fields["Saves"] = others
    creature.initiative = bonus(creature, "Initiative", record.take("modifier", "initiative"))


def _entry(entry: object) -> tuple[str, str, LooseRecord]:
    """A name and its text: as fields, as a pair, or run together."""
    if isinstance(entry, dict):
        record = LooseRecord(entry)
        name, usage = record.text("name"), record.text("usage").removeprefix("type ")
        return name, "\n".join(filter(None, (record.text("desc", "description", "text"), usage))), record
    name, *text = entry if isinstance(entry, list) and entry else ("", entry)
    return in_words(name), in_words(text), LooseRecord(None)


def _in_fields(creature: Creature, name: str, action: LooseRecord) -> NeutralAttack | None:
    """For when its sentence gives no damage that we can read."""
    parts = []
    if dice := action.text("damage_dice"):
        parts.append(f"{dice}+{action.text('damage_bonus') or 0}".replace("+-", "-").removesuffix("+0"))
    for each in action.items("damage"):
        choices = as_list(LooseRecord(LooseRecord(each).take("from")).take("options"))
        part = LooseRecord(choices[0] if choices else each)
        dice = part.text("damage_dice") if isinstance(each, dict) else in_words(each)
        parts.append(dice and f"{dice} {LooseRecord(part.take('damage_type')).text('name').lower()}".strip())
    if not (damage := " + ".join(filter(None, parts)).lstrip("+ ")):  # a leading + would heal
        return None
    assault, save = (
        NeutralAttack(name, damage, bonus(creature, "To hit", action.take("attack_bonus", "to_hit"))),
        LooseRecord(action.take("dc")),
    )
    if (ability := LooseRecord(save.take("dc_type")).text("name").upper()) in ABILITIES:
        assault.save, assault.dc = ability, figure(creature, "DC", save.take("dc_value"))
        assault.halves = save.text("success_type") != "none"
    return assault
