"""Reads a creature from CritterDB's export, which stores hit dice and proficiencies in place of totals."""

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.html_text import html_to_text
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_text
from gritkeeper.exchange.readers import records
from gritkeeper.exchange.readers.apps.fifth_edition import (
    ABILITY_NAMES,
    HIT_DICE,
    add_legendary_header,
    as_dict,
    average_and_dice,
    is_on,
    mark_fields,
    modifier,
    read_common,
    whole_number,
)

_COPIED = ("size", "armor_class", "challenge_rating", "condition_immunities")
_SECTIONS = {
    "additionalAbilities": "traits",
    "actions": "actions",
    "bonusActions": "bonus_actions",
    "reactions": "reactions",
    "legendaryActions": "legendary_actions",
}
# What the site works out from the other fields.
_DERIVED = "abilityScoreModifiers abilityScoreStrs armorTypeStr challengeRatingStr extraHealthFromConstitution"


def is_creature(data: JsonObject) -> bool:
    return not {"numHitDie", "abilityScores"}.isdisjoint(as_dict(data.get("stats")))


def read(data: JsonObject) -> ImportedCreature:
    outer = LooseRecord(data)
    stats, flavor = LooseRecord(outer.take("stats")), LooseRecord(outer.take("flavor"))
    outer.drop("_id __v bestiaryId publishedBestiaryId sharing")
    flavor.drop("imageUrl nameIsProper descriptionHtml")
    stats.drop(_DERIVED)
    scores = as_dict(stats.take("abilityScores"))
    modifiers = {name: modifier(whole_number(scores.get(name)) or 10) for name in ABILITY_NAMES.values()}
    proficiency = whole_number(stats.take("proficiencyBonus")) or 0
    mapped: JsonObject = {
        "name": outer.take("name"),
        "type": stats.take("race"),
        "description": _plain(flavor.take("description")),
        "saves": [_save(as_dict(save), modifiers, proficiency) for save in stats.take_list("savingThrows")],
        **{field: stats.take(field) for field in (*_COPIED, *records.DAMAGE_TRAIT_FIELDS.values())},
        **{section: [_entry(entry) for entry in stats.take_list(field)] for field, section in _SECTIONS.items()},
    }
    mapped["hit_points"] = _health(stats, as_text(mapped["size"]), modifiers["constitution"])
    header, count = _plain(stats.take("legendaryActionsDescription")), stats.take("legendaryActionsPerRound")
    skills = as_text([_skill(skill) for skill in stats.take_list("skills")])
    others = outer.remaining_values() | flavor.remaining_values() | stats.remaining_values()
    creature = read_common(mapped, {short: scores.get(name) for short, name in ABILITY_NAMES.items()}, others)
    if mapped["legendary_actions"]:  # every creature has the stock text and number
        add_legendary_header(creature, header)
        creature.legendary_actions = whole_number(count) or creature.legendary_actions
    if skills:
        creature.unmapped_fields["Skills"] = skills
    mark_fields(creature, data["stats"], ("race", "armorClass", "numHitDie", "hitDieSize", "challengeRating"))
    return creature


def _plain(html: object) -> str:
    return html_to_text(as_text(html).replace("\n", "<br>")) if html else ""


def _health(stats: LooseRecord, size: str, constitution: int) -> object:
    total, count, sides = stats.take("hitPoints"), stats.take("numHitDie"), stats.take("hitDieSize")
    stats.drop("hitPointsStr")
    count, sides = whole_number(count), whole_number(sides) or HIT_DICE.get(size.capitalize())
    if not count or not sides or count < 0:
        return total
    text = average_and_dice(count, sides, count * constitution)
    return text if total is None else f"{as_text(total)} {text.partition(' ')[2]}"


def _save(save: JsonObject, modifiers: dict[str, int], proficiency: int) -> JsonObject:
    ability = as_text(save.get("ability"))
    if save.get("value") is not None or ability not in modifiers:
        return {ability: save.get("value")}
    return {ability: modifiers[ability] + (proficiency if is_on(save.get("proficient")) else 0)}


def _skill(skill: object) -> str:
    fields = as_dict(skill)
    return as_text(fields.get("modifierStr") or {"name": fields.get("name", skill), "value": fields.get("value")})


def _entry(entry: object) -> JsonObject:
    fields = entry if isinstance(entry, dict) else {"description": entry}
    return {"name": _plain(fields.get("name")).rstrip("."), "desc": _plain(fields.get("description"))}
