"""Completes what a reader collected, once the game and the campaign's damage types are known."""

import re
from collections.abc import Collection

from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.damage.notation import TEMP_WORD, NotationError, parse_formula
from gritkeeper.domain.profile import MAX_LIST_LENGTH
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, NeutralAttack
from gritkeeper.exchange.actions.abilities import read_abilities
from gritkeeper.exchange.fields.armor_class import make_ascending
from gritkeeper.exchange.fields.field_reader import read_other_fields
from gritkeeper.exchange.fields.hit_dice import health_from_hit_dice
from gritkeeper.exchange.fields.neutral import report_doubts
from gritkeeper.exchange.parsing.game_terms import KNOWN_TYPES, could_be_a_type, english_type
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.text import quoted

_WEAPON_TAGS = {MAGICAL, TEMP_WORD, "silver", "silvered", "adamantine"}


def complete(creature: ImportedCreature, ruleset: AnyRuleset, campaign_types: Collection[str]) -> None:
    own_types = {*campaign_types, *ruleset.damage_types}
    if creature.other_fields:
        read_other_fields(creature, ruleset)
    if creature.hit_dice and creature.health is None and ruleset.health_stat not in creature.ruleset_fields:
        creature.health = health_from_hit_dice(creature)
    make_ascending(creature)
    stated = (attack for entry in creature.entries for attack in entry.stated)
    for attack in (*creature.attacks[:MAX_LIST_LENGTH], *stated):
        _drop_stray_words(creature, attack, own_types)
    read_abilities(creature, ruleset, own_types)
    for attack in creature.attacks if creature.to_hit is not None else ():
        if attack.to_hit is None and not attack.save and not attack.heals:
            attack.to_hit = creature.to_hit
    _note_unknown_defences(creature, own_types)
    has_own_armor_class = any(name in creature.ruleset_fields for name in ruleset.conversion.armor_class_stats)
    report_doubts(creature, has_armor_class=creature.armor_class is not None or has_own_armor_class)
    creature.has_unread_armor_class = any(unread.what == "AC" for unread in creature.unread)


def _drop_stray_words(creature: ImportedCreature, attack: NeutralAttack, own_types: Collection[str]) -> None:
    """Take out of the damage each word that is no damage type, such as the `bite` of `2d6 bite`."""
    try:
        words = [word for part in parse_formula(attack.damage) for word in part.type_and_tags]
    except NotationError:
        return  # the conversion reports it
    for word in dict.fromkeys(words):
        if word in own_types or word in KNOWN_TYPES or word in _WEAPON_TAGS:
            continue
        is_in_name = word.removesuffix("s") in re.findall(r"\w+?(?=s?\b)", attack.name.lower())
        written, type_ = attack.damage, english_type(word)
        if creature.has_own_types and could_be_a_type(word) and not (is_in_name or type_):
            continue
        attack.damage = re.sub(rf"(?i) ?\[?(?<![^\W\d]){re.escape(word)}\b\]?", f" {type_}".rstrip(), written)
        if not (type_ or is_in_name):
            creature.add_unmapped_field("Damage", f"{attack.name} {written}".strip(), "; ")
            creature.guesses.append(f"{quoted(word)} in {quoted(written)} is not one of the campaign's damage types")


def _note_unknown_defences(creature: ImportedCreature, own_types: Collection[str]) -> None:
    """Move to the notes each resistance to something that is no damage type, such as `disease` or `visual`."""
    if not creature.damage_traits:
        return
    dealt = " ".join(attack.damage for attack in creature.attacks[:MAX_LIST_LENGTH]).split()
    for trait, words in creature.damage_traits.items():
        types = [word if word in own_types else english_type(word) or word for word in words]
        known = [
            word
            for word in types
            if word in own_types or word in KNOWN_TYPES or word in dealt or creature.has_own_types
        ]
        if unknown := ", ".join(word for word in types if word not in known):
            creature.add_unmapped_field(f"{DAMAGE_TRAITS[trait]}, besides", unknown)
            creature.guesses.append(
                f"{DAMAGE_TRAITS[trait].lower()} {quoted(unknown)} is a note, as that is no damage type"
            )
        creature.damage_traits[trait] = list(dict.fromkeys(known))
