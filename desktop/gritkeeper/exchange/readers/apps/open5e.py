"""Reads version 2 of Open5e, as its API gives it and as its repository stores it."""

import re
from collections import defaultdict
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_nonempty
from gritkeeper.exchange.parsing.game_terms import PHYSICAL_TYPES
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_list, as_text, merge_fields
from gritkeeper.exchange.readers import records
from gritkeeper.exchange.readers.apps.fifth_edition import (
    ABILITY_NAMES,
    as_dict,
    is_on,
    mark_fields,
    read_common,
    whole_number,
)
from gritkeeper.exchange.readers.apps.related_files import LoadRelated

_CREATURE = "api_v2.creature"
_PARTS = {"actions": "CreatureAction", "traits": "CreatureTrait"}  # the repository's models, each in its own file
_SECTIONS = {
    "ACTION": "actions",
    "BONUS_ACTION": "bonus_actions",
    "REACTION": "reactions",
    "LEGENDARY_ACTION": "legendary_actions",
    "MYTHIC_ACTION": "mythic_actions",
    "LAIR_ACTION": "lair_actions",
}
_OWN_FIELDS = ("ability_scores", "ability_score_strength", "resistances_and_immunities", "challenge_rating_text")
# Ids, pictures, and what the API works out from other fields.
_BOOKKEEPING = (
    "key url illustration crossreferences creaturesets modifiers saving_throws_all skill_bonuses_all speed_all "
    "challenge_rating_decimal normal_sight_range"
)
_SPEEDS = ("walk", "burrow", "climb", "fly", "swim", "hover", "unit")
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight", "telepathy")
_ALL_PHYSICAL = "bludgeoning, piercing, and slashing"


def is_creature(data: JsonObject) -> bool:
    return any(field in data for field in _OWN_FIELDS) and not isinstance(data.get("ability_scores"), list | str)


def joined_creatures(rows: list[Any], load_related: LoadRelated) -> list[Any]:
    """Return the repository's creatures with their actions and traits. Any other list is returned as it is."""
    creatures = [row for row in rows if as_dict(row).get("model") == _CREATURE]
    if not creatures:
        return rows
    joined = [{"key": row.get("pk"), **as_dict(row.get("fields"))} for row in creatures]
    for field, model in _PARTS.items():
        by_parent = defaultdict[str, list[JsonObject]](list)
        for row in _rows_of(model, rows) or _rows_of(model, as_list(load_related(f"{model}.json"))):
            by_parent[as_text(row.get("parent"))].append({key: row[key] for key in row if key != "parent"})
        if any(as_text(creature["key"]) in by_parent for creature in joined):  # else the file is another book's
            for creature in joined:
                creature[field] = by_parent.pop(as_text(creature["key"]), [])
    return joined


def _rows_of(model: str, rows: list[Any]) -> list[JsonObject]:
    return [as_dict(row.get("fields")) for row in rows if as_dict(row).get("model") == f"api_v2.{model.lower()}"]


def read(data: JsonObject) -> ImportedCreature:
    record = LooseRecord(data)
    grouped = record.take("resistances_and_immunities")
    defences = LooseRecord(grouped) if grouped else record
    grouped_scores, scores = LooseRecord(record.take("ability_scores")), {}
    guesses: list[str] = []
    mapped: JsonObject = {
        "size": _name(record.take("size")).capitalize(),
        "type": _name(record.take("type")),
        "initiative": record.take("initiative_bonus"),
        "challenge_rating": _challenge(
            record.take_text("challenge_rating_text", "challenge_rating", "challenge_rating_decimal", "cr")
        ),
        "saves": as_list(record.take("saving_throws")),
        "condition_immunities": _listed(defences, "condition_immunities"),
        **{field: _damage_text(defences, field, guesses) for field in records.DAMAGE_TRAIT_FIELDS.values()},
    }
    for short, ability in ABILITY_NAMES.items():
        scores[short] = grouped_scores.take(ability, short) or record.take(f"ability_score_{ability}")
        mapped[f"{ability}_save"] = record.take(f"saving_throw_{ability}")
    if isinstance(data.get("traits"), list):
        mapped["traits"] = [_entry(trait, guesses) for trait in record.take_list("traits")]
    for action in sorted(record.take_list("actions") if isinstance(data.get("actions"), list) else [], key=_place):
        section = _SECTIONS.get(as_text(as_dict(action).get("action_type")).upper(), "actions")
        mapped.setdefault(section, []).append(_entry(action, guesses))
    record.drop(_BOOKKEEPING)
    notes = _notes(record, data) | grouped_scores.remaining_fields()
    if defences is not record:
        notes |= defences.remaining_fields()
    creature = read_common(mapped, scores, record.remaining_values())
    creature.guesses += guesses
    merge_fields(creature.unmapped_fields, {label: text for label, text in notes.items() if text})
    if "ability_score_strength" in data:
        for field, model in _PARTS.items():
            if field not in data:
                creature.report_unread(f"Its {field}, which are in {model}.json. Put that file beside this one")
    mark_fields(creature, data, ("size", "type", "initiative_bonus", "ability_scores", "saving_throws"))
    mark_fields(creature, data, (f"ability_score_{ability}" for ability in ABILITY_NAMES.values()))
    return creature


def _place(action: object) -> int:
    return whole_number(as_dict(action).get("order_in_statblock", as_dict(action).get("order"))) or 0


def _name(value: object) -> str:
    """Return the name of `{"name": …, "key": …}`. The repository has only the key, and older versions a link."""
    if isinstance(value, dict):
        return as_text(value.get("name") or value.get("key"))
    text = as_text(value)
    return text.rstrip("/").rpartition("/")[2] if text.startswith("http") else text


def _challenge(rating: str) -> str:
    return rating.rstrip("0").removesuffix(".") if "." in rating else rating  # `0.250`


def _listed(record: LooseRecord, field: str) -> str:
    """Return the book's words if there are any, since the list of types has lost their conditions."""
    names = ", ".join(map(_name, record.take_list(field))).lower()
    return record.take_text(f"{field}_display") or names


def _damage_text(record: LooseRecord, field: str, guesses: list[str]) -> str:
    flag = {"damage_resistances": "resistance", "damage_immunities": "immunity"}.get(field)
    is_nonmagical = record.take(f"nonmagical_attack_{flag}")
    names = [_name(each).lower() for each in record.take_list(field)]
    if words := record.take_text(f"{field}_display"):
        return re.sub(r"(^|[;,] ?)damage(?= from nonmagical)", rf"\1{_ALL_PHYSICAL}", words)
    if is_on(is_nonmagical):
        others = ", ".join(name for name in names if name not in PHYSICAL_TYPES)
        return join_nonempty("; ", others, f"{_ALL_PHYSICAL} from nonmagical attacks")
    if flag and is_nonmagical is None and PHYSICAL_TYPES.issubset(names):
        guesses.append(f"its {flag} to {_ALL_PHYSICAL} holds against magic too, though Open5e does not say")
    return ", ".join(names)


def _entry(data: object, guesses: list[str]) -> object:
    """Return a trait or an action with its limits in its name. Its `attacks` have wrong types, so its text is read."""
    if not isinstance(data, dict):
        return data
    record = LooseRecord(data)
    record.drop("key url parent order order_in_statblock type crossreferences")
    name, text, attacks = record.take_text("name"), record.take_text("desc"), record.take_list("attacks")
    usage = LooseRecord(record.take("usage_limits"))
    kind = usage.take_text("type") or record.take_text("uses_type")
    limit = _limit(kind, usage.take_text("param") or record.take_text("uses_param"))
    cost = whole_number(record.take("legendary_action_cost", "legendary_cost")) or 1
    is_legendary = record.take_text("action_type").upper() in ("LEGENDARY_ACTION", "MYTHIC_ACTION")
    brackets = (
        record.take_text("limited_to_form", "form_condition"),
        "" if re.search(r"(?i)recharges? (\d|after)|\d/day", name) else limit,
        f"Costs {cost} Actions" if cost > 1 and is_legendary and "(cost" not in name.lower() else "",
    )
    entry = {"name": name + "".join(f" ({words})" for words in brackets if words and words not in name), "desc": text}
    if attacks and not text:
        attack = LooseRecord(attacks[0])
        dice = attack.take_text("damage_die_count") + attack.take_text("damage_die_type").lower()
        guesses.append(f"{name} has no text, so its damage has no type and no second part")
        entry |= {"damage_dice": dice, "damage_bonus": attack.take_text("damage_bonus")}
        entry["attack_bonus"] = attack.take_text("to_hit_mod")
    return record.remaining_values() | {key: value for key, value in entry.items() if value}


def _limit(kind: str, number: str) -> str:
    if kind in ("RECHARGE_ON_ROLL", "RECHARGE") and number:
        return "Recharge 6" if number == "6" else f"Recharge {number}-6"
    limits = {"PER_DAY": f"{number or 1}/Day", "RECHARGE_AFTER_REST": "Recharges after a Short or Long Rest"}
    return limits.get(kind, join_nonempty(" ", kind.replace("_", " ").capitalize(), number))


def _notes(record: LooseRecord, data: JsonObject) -> dict[str, str]:
    """Gather the many small fields into the lines that a statblock has."""
    languages = record.take("languages")
    spoken = record.take_text("languages_desc") or as_text(as_dict(languages).get("as_string"))
    skill_keys = (key for key in map(str, data) if key.startswith("skill_bonus_"))
    skills = {key.removeprefix("skill_bonus_"): record.take(key) for key in skill_keys}
    weight = record.take_text("weight")
    return {
        "Armor": record.take_text("armor_detail"),
        "Speed": as_text([record.take("speed"), {speed: record.take(speed) or None for speed in _SPEEDS}]),
        "Skills": as_text([record.take("skill_bonuses"), skills]),
        "Senses": as_text({sense: record.take(f"{sense}_range") or None for sense in _SENSES}),
        "Languages": spoken or ", ".join(map(_name, as_list(as_dict(languages).get("data", languages)))),
        "Environments": ", ".join(map(_name, record.take_list("environments"))),
        "Source": _name(record.take("document")),
        "Weight": weight if weight.strip("0.") else "",
    }
