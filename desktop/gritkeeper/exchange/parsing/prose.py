"""Finds attacks and resistances in the sentences of a d20 statblock."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.damage.hit import ALL_TYPES, NONMAGICAL_PREFIX, TYPE_WORD_PATTERN, fold_case
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, NeutralAttack
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.text import is_blank

ABILITY_NAMES = {
    name[:3].upper(): name for name in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}
PHYSICAL_TYPES = {"bludgeoning", "piercing", "slashing"}
PRESET_TYPES_PATTERN = "|".join(type_ for preset in TYPE_PRESETS.values() for type_ in preset)  # `acid|cold|...`
CONDITION_IMMUNITIES = "Condition immunities"  # their label in the notes
_MAX_LENGTH = 5000  # of the text that is searched
_ABILITY = r"\b(str|dex|con|int|wis|cha)[a-z]{0,9}"  # `Dex`, `Dexterity`
_DICE = r"\d{1,4} ?d ?\d{1,4}(?: ?[-+] ?\d{1,6}(?: ?d\d{1,4})?){0,4}"  # `2d6 + 1d4 + 3`
_DAMAGE = re.compile(  # `7 (1d8 + 3) piercing damage`, `1 damage`, `plus 1d4 cold or acid damage if`
    rf"(?P<plus>(?:plus|and) )?(?:(?:\d{{1,6}} ?)?\( ?(?P<dice>{_DICE}) ?\)|\b(?P<bare>{_DICE}|\d{{1,6}}))"
    r" ?(?:(?:non)?magical )?(?:(?P<type>[a-z]{1,30}) (?:or [a-z]{1,30} )?)?damage\b(?P<conditional> if\b)?",
    re.IGNORECASE,
)
_TO_HIT = re.compile(r"([-+] ?\d{1,3}) to hit|attack roll: ?([-+]\d{1,3})", re.IGNORECASE)  # `+5 to hit`
# `DC 11 Dexterity saving throw`, or `Dexterity Saving Throw: DC 11`
_SAVE = re.compile(rf"DC (\d{{1,3}}) {_ABILITY} sav|{_ABILITY} saving throw: ?DC (\d{{1,3}})", re.IGNORECASE)
_HALF = re.compile(r"(?i)\bhalf\b(?! (its|his|her|their|of its|the distance|cover|speed))|\bhalves\b")
# An entry of a list as a defined game writes it: `all`, `nonmagical-fire`.
_QUALIFIED_WORD = re.compile(rf"(?i)(?:^|(?<=[,;])) ?({ALL_TYPES}|{NONMAGICAL_PREFIX}[^\W\d_]{{1,30}})(?=[,;]|$)")
_NONMAGICAL = re.compile(r"(?:from |by )?non-?magical(?: (?:weapons?|attacks?|damage|weapon attacks))?")
_ORDINARY_MELEE_ATTACK = re.compile(  # `Melee Attack: +5 to hit, reach 5 ft. Hit:~ plus~.`, where ~ is any damage
    r"melee (weapon )?attack( roll)?: \S+( to hit)?, reach 5 ft\.(, one (target|creature)\.)? hit:(~| plus)+\.?",
    re.IGNORECASE,
)


def without_markup(text: str) -> str:
    text = re.sub(r"`dice: ?([^`|]{1,60})[^`]{0,200}`", r"\1", text[:_MAX_LENGTH])  # Obsidian's `dice: 1d6|avg`
    return " ".join(re.sub("[*_]", "", text).replace("−", "-").replace("–", "-").split())


def find_damage(text: str) -> str:
    """Return the first damage in the text, plus whatever its sentence always adds: `1d8+3 piercing + 1d4 cold`."""
    text = without_markup(text)
    if not (first := _DAMAGE.search(text)):
        return ""
    sentence = re.split(r"\. [A-Z]|saving throw", text[first.start() :], maxsplit=1)[0]  # to a full stop or a save
    parts = [
        f"{(match['dice'] or match['bare']).replace(' ', '')} {fold_case(match['type'] or '')}".strip()
        for match in _DAMAGE.finditer(sentence)
        if match.start() == 0 or (match["plus"] and not match["conditional"])
    ]
    return " + ".join(dict.fromkeys(parts))


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z])", text)


class Save(NamedTuple):
    ability: str
    dc: int
    start: int  # of its words in the text
    end: int


def find_save(text: str) -> Save | None:
    if not (match := _SAVE.search(text)):
        return None
    dc_before, ability_after, ability_before, dc_after = match.groups()
    return Save((ability_before or ability_after).upper(), int(dc_before or dc_after), *match.span())


def is_half_on_save(text: str) -> bool:
    """Return whether the text speaks of half the damage, and not only of half of something else, such as speed."""
    return bool(_HALF.search(text))


def find_to_hit(text: str) -> int | None:
    match = _TO_HIT.search(text)
    return int((match[1] or match[2]).replace(" ", "")) if match else None


def find_attack(name: str, text: str) -> NeutralAttack | None:
    text = without_markup(text)
    if to_hit := _TO_HIT.search(text):
        damage = find_damage(text[to_hit.end() :])
        return NeutralAttack(name, damage, find_to_hit(text)) if damage else None
    if (save := find_save(text)) and (damage := find_damage(text[save.end :]) or find_damage(text)):
        return NeutralAttack(name, damage, save=save.ability, dc=save.dc, half_on_save=is_half_on_save(text))
    return None


def add_action(creature: ImportedCreature, name: str, text: str, fallback: NeutralAttack | None = None) -> None:
    """Add the attack that the text describes. The text is kept as a trait too, unless the attack says it all."""
    if attack := find_attack(name, text) or fallback:
        creature.attacks.append(attack)
    creature.action_names.add(name)
    outline = _DAMAGE.sub("~", without_markup(text)).replace(" ~", "~")
    if not attack or (text and not _ORDINARY_MELEE_ATTACK.fullmatch(outline)):
        creature.traits.append((name, text))


def add_damage_traits(creature: Creature, trait: str, entries: Sequence[str]) -> None:
    """Add the types under a key of DAMAGE_TRAITS. A conditional one (`from nonmagical weapons`) goes to the notes."""
    # Some exports split a clause at its commas, and some give each clause whole.
    text = ("; " if any("," in entry for entry in entries) else ", ").join(entries)
    if len(text) > _MAX_LENGTH:
        creature.unmapped_fields[f"{DAMAGE_TRAITS[trait]}, at times"] = text
        return
    own_words = _QUALIFIED_WORD.findall(text)
    clauses = [_split_clause(clause) for clause in _QUALIFIED_WORD.sub("", text).split(";")]
    new_types = [type_ for types, _ in clauses for type_ in types]
    creature.damage_traits[trait] = list(dict.fromkeys((*creature.damage_traits.get(trait, ()), *new_types)))
    conditional = [text for _, text in clauses if text]
    if conditional or own_words:
        label = f"{DAMAGE_TRAITS[trait]}, at times"
        creature.unmapped_fields[label] = "; ".join((*conditional, *own_words))
        read = [_nonmagical_types(clause) for clause in conditional]
        if words := [*(NONMAGICAL_PREFIX + type_ for types, _ in read for type_ in types), *map(fold_case, own_words)]:
            creature.qualified_traits[trait] = list(dict.fromkeys(words))
        if all(is_whole for _, is_whole in read):
            creature.qualified_notes.append(label)


def _nonmagical_types(clause: str) -> tuple[list[str], bool]:
    """Return the types in `piercing and slashing from nonmagical attacks`, and whether the clause says only that."""
    clause = clause.lower()
    if not _NONMAGICAL.search(clause) or re.search(r"\(|\b(?:while|when|in)\b", clause):  # `(from a spell)`
        return [], False
    words = re.findall("[a-z]+", _NONMAGICAL.sub("", clause))
    types = [word for word in words if word in PHYSICAL_TYPES]
    return types, bool(types) and set(words) <= {*types, "and", "or", "damage"}


def add_condition_immunities(creature: Creature, text: str) -> None:
    """Add the conditions of a list such as `charmed, poisoned`. An entry that says more goes to the notes."""
    for entry in (entry.strip(" .") for entry in re.split(r"[,;]| and (?![^(]*\))", text[:_MAX_LENGTH])):
        if re.fullmatch(TYPE_WORD_PATTERN, entry) and not is_blank(entry) and len(entry) <= 40:
            creature.condition_immunities.append(entry)
        elif not is_blank(entry):
            creature.add_unmapped_field(CONDITION_IMMUNITIES, entry)
    if len(text) > _MAX_LENGTH:
        creature.add_unmapped_field(CONDITION_IMMUNITIES, text[_MAX_LENGTH:])


def _split_clause(clause: str) -> tuple[list[str], str]:
    """Return the damage types for which the clause always holds, and the text of the rest."""
    items = [item.strip(" .") for item in clause.split(",") if not is_blank(item) and item.strip().lower() != "no"]
    conditions = [item for item in items if not _types_in(item)]
    always = [item for item in items if item not in conditions]
    if set(re.findall("[a-z]+", " ".join(conditions).lower())) & {*PHYSICAL_TYPES, "nonmagical", "magical"}:
        # In `fire, piercing, and slashing from nonmagical weapons`, the condition covers only the physical types.
        always = [item for item in always if PHYSICAL_TYPES.isdisjoint(_types_in(item))]
    elif any(item.lower().startswith(("and ", "or ")) for item in conditions):
        always = []  # in `cold, fire, and acid while under water`, it covers the whole list
    types = [type_ for item in always for type_ in _types_in(item)]
    return types, ", ".join(item for item in items if item not in always)


def _types_in(item: str) -> list[str]:
    """Return the types in `fire and cold damage` or `fire/cold`, or an empty list if the text says anything more."""
    words = [word.strip() for word in re.split(r"\band\b|/|&", fold_case(item).removesuffix(" damage")) if word.strip()]
    all_are_types = all(
        re.fullmatch(TYPE_WORD_PATTERN, word) and not re.search("magical|^(all|any|yes)$", word) and 2 < len(word) <= 40
        for word in words
    )
    return words if all_are_types else []
