"""Works out what the columns of a spreadsheet mean, from their headings.

A meaning is a key of a table in `labels.py`, a model's field (`stats.dr`, `attacks.tl`), UNMAPPED or SKIP.
A row that names a known ruleset is native: it is in that ruleset's own terms, so only `COMMON` applies to it.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

from pydantic import BaseModel

from gritkeeper.domain.abilities import Attack, Trait
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import Inputs, form_field_of, unwrap_type
from gritkeeper.exchange.parsing.cells import field_label
from gritkeeper.exchange.parsing.labels import COMMON, HEALTH_KEYS, NEUTRAL, SECONDARY, SKIP, UNMAPPED, label_key
from gritkeeper.exchange.parsing.text import lookup_key

ATTACK_MEANINGS = ("attack", "damage", "damage_type", "to_hit")
# A GM's own sheet may have columns called Turns, Counters or Items, so these fields answer only to longer headings.
PROFILE_FIELDS = {
    "turns": "Turns a round",
    "acts_at": "Always acts at",
    "companion_of": "Companion of",
    "counters": "Ability counters",
}
ITEMS_HEADING = "Equipped items"
# For the same reason, the heading of an ability's limit starts with Attack or Trait: `Attack 2 cost`.
_PREFIXED_FIELDS = set(Attack.model_fields) - {"condition", "recharge"}
_SYNONYMS = {"armorpoints": "ap", "damagereduction": "dr", "defense": "defence", "defencetn": "defensetn"}
_SYNONYMS |= {"onsave": "success", "onasave": "success", "savedc": "dc", "saveability": "save"}
_SYNONYMS |= {"lightthreshold": "light", "heavythreshold": "heavy"}
# An export has columns with these headings, so no stat can take them.
_EXPORTED = ("name", "side", "role", "tags", "initiative", "notes", "ruleset", "rolls_own", "absent", "state")
_EXPORTED_KEYS = {lookup_key(COMMON[meaning][0]) for meaning in (*_EXPORTED, *CharacterDetails.model_fields)}
_EXPORTED_KEYS |= set(map(lookup_key, (*PROFILE_FIELDS.values(), ITEMS_HEADING, "Phases")))
_EXPORTED_ABILITY = re.compile(r"(attack|damage|trait)\d")  # the start of a heading's key
_UNNUMBERED_RANK = 100  # in an export, a bare `Attack` is another game's stat, and must not displace `Attack 1`
_MERGED = {"notes", "tags", UNMAPPED, SKIP}  # any number of columns may have these meanings
_BRACKETED = re.compile(r"[(\[][^()\[\]]*[)\]]")  # the `(avg)` of `HP (avg)`


class Column(NamedTuple):
    meaning: str
    number: int = 0  # columns with equal numbers describe one attack or trait; other columns ignore it


def attack_model(ruleset: AnyRuleset) -> type[BaseModel]:
    model: type[BaseModel] = get_args(unwrap_type(ruleset.profile_model.model_fields["attacks"].annotation))[0]
    return model


def split_own_fields(text: str, ruleset: AnyRuleset) -> tuple[str, Inputs]:
    """Take the game's own fields off the end of an attack, or else from before a comma: `2d6, TL 3, knocks prone`."""
    for end in (len(text), *(index for index, character in enumerate(text[:200]) if character == ",")):
        rest, fields = ruleset.conversion.split_attack(text[:end])
        if fields:
            return rest + text[end:], dict(fields)
    return text, {}


def common_label(meaning: str) -> str:
    label, _ = COMMON[meaning]
    return label


def _meanings(ruleset: AnyRuleset, is_native: bool) -> dict[str, tuple[str, str]]:
    """Return every meaning that a column can have in this ruleset, in the form of `COMMON`."""
    meanings = dict(COMMON)
    if not is_native:
        own_keys = " ".join(map(lookup_key, ruleset.conversion.health_headings))
        meanings |= NEUTRAL | {"health": ("Health", f"{own_keys} {HEALTH_KEYS}")}
    for group, model in (("stats", ruleset.stats_model), ("attacks", attack_model(ruleset))):
        for name, field in model.model_fields.items():
            label = field_label(name, field)
            other_headings = form_field.other_headings if (form_field := form_field_of(field)) else ()
            keys = " ".join(map(lookup_key, (label, name, *other_headings)))
            if group == "attacks":
                bare_keys = "" if name in _PREFIXED_FIELDS else keys
                label, keys = f"Attack: {label}", f"{bare_keys} attack{lookup_key(name)} attack{lookup_key(label)}"
            elif name == "items":
                label, keys = ITEMS_HEADING, lookup_key(ITEMS_HEADING)
            if is_native and name == ruleset.health_stat:
                keys += f" {HEALTH_KEYS}"
            if name not in ("name", "damage"):  # `COMMON` has these
                meanings[f"{group}.{name}"] = (label, keys)
    meanings |= {f"profile.{name}": (label, lookup_key(label)) for name, label in PROFILE_FIELDS.items()}
    for name, field in Trait.model_fields.items():
        if name not in ("name", "text"):
            meanings[f"traits.{name}"] = (f"Trait: {field_label(name, field)}", f"trait{lookup_key(name)}")
    return meanings if is_native else meanings | SECONDARY


def meaning_choices(ruleset: AnyRuleset) -> dict[str, str]:
    """Return the meanings that the GM can choose for a column, with their labels."""
    reachable = {meaning for meaning, _ in _meanings_by_key(ruleset, is_native=False).values()}
    reachable |= set(_named_stats_by_key(ruleset).values())
    reachable -= {"stats.retired", "attacks.retired"}  # only an export has what a changed game has set aside
    labels = {meaning: label for meaning, (label, _) in _meanings(ruleset, False).items() if meaning in reachable}
    return {UNMAPPED: "Keep in the notes", SKIP: "Leave out", **labels, "health": ruleset.display.columns["health"]}


@lru_cache(64)  # bounded, since each revision of a campaign's rules has its own ruleset objects
def _meanings_by_key(ruleset: AnyRuleset, is_native: bool) -> dict[str, tuple[str, int]]:
    """Return the meaning and rank of each known heading. Of two headings for one meaning, the lower rank wins."""
    known: dict[str, tuple[str, int]] = {}
    for meaning, (_, keys) in _meanings(ruleset, is_native).items():
        for rank, key in enumerate(keys.split()):
            known.setdefault(label_key(key), (meaning, rank))
    if "armor_class" not in ruleset.conversion.supported_fields and "dr" in known:  # with an AC, Armor could be that
        dr_meaning, _ = known["dr"]
        known.setdefault("armor", (dr_meaning, 9))  # the rank is a poor one, so that a column headed DR wins
    return known


def stat_heading(ruleset: AnyRuleset, name: str) -> str:
    """Return the heading under which a stat is exported: its label, unless that would be read as something else."""
    label = field_label(name, ruleset.stats_model.model_fields[name])
    if name not in ruleset.conversion.named_stats:
        return ITEMS_HEADING if name == "items" else label
    key = lookup_key(label)
    is_taken = key in _EXPORTED_KEYS or _EXPORTED_ABILITY.match(key)
    return f"Stat: {name}" if is_taken or _named_stats_by_key(ruleset).get(key) != f"stats.{name}" else label


@lru_cache(64)
def _named_stats_by_key(ruleset: AnyRuleset) -> dict[str, str]:
    """Return the meaning of each heading that names a stat of a GM's own game. Labels come before ids."""
    fields = {name: ruleset.stats_model.model_fields[name] for name in ruleset.conversion.named_stats}
    headings = [(f"stat {name}", name) for name in fields]
    headings += [(field_label(name, field), name) for name, field in fields.items()]
    headings += [(name, name) for name in fields]
    keys = ((lookup_key(heading), name) for heading, name in reversed(headings))
    return {key: f"stats.{name}" for key, name in keys if key and key not in _EXPORTED_KEYS}


def is_attack_field(meaning: str) -> bool:
    return meaning in ATTACK_MEANINGS or meaning.startswith("attacks.")


def _is_numbered(meaning: str) -> bool:
    return is_attack_field(meaning) or meaning in ("trait", "trait_text") or meaning.startswith("traits.")


def _named_stat(ruleset: AnyRuleset, heading: str, usual_meaning: str, is_native: bool) -> str | None:
    """Return the stat that a GM has given this name, unless the usual meaning leads to it and reads more."""
    known, conversion, key = _named_stats_by_key(ruleset), ruleset.conversion, lookup_key(heading)
    stat = known and (known.get(key) or known.get(lookup_key(_BRACKETED.sub("", heading))))
    if not stat or (is_native and _EXPORTED_ABILITY.match(key)):
        return None
    name = stat.removeprefix("stats.")
    if usual_meaning == "health" and name == ruleset.health_stat and not conversion.derives_health:
        return None
    if usual_meaning == "armor_class" and name in conversion.armor_class_stats:
        return None
    return None if conversion.empty_values.get(name) == [] and usual_meaning in conversion.supported_fields else stat


def identify_columns(
    headings: Sequence[str], ruleset: AnyRuleset, chosen: Mapping[str, str] = {}, is_native: bool = False
) -> list[Column]:
    """Return a column for each heading. `chosen` holds the meanings that the GM has picked, by heading."""
    known, ranked = _meanings_by_key(ruleset, is_native), []
    for index, heading in enumerate(headings):
        key = label_key(heading if label_key(heading) in known else _BRACKETED.sub("", heading))
        digits = None if key in known else re.search(r"\d{1,3}", key)  # the 2 of `Attack 2`
        letters = re.sub(r"\d", "", key) if digits else key
        meaning, rank = known.get(_SYNONYMS.get(letters, letters), (UNMAPPED, 0))
        if digits and not _is_numbered(meaning):
            meaning = UNMAPPED
        if is_native and not digits and _is_numbered(meaning):
            rank += _UNNUMBERED_RANK
        if stat := _named_stat(ruleset, heading, meaning, is_native):
            meaning, rank, digits = stat, 0, None
        if heading in chosen and (not is_native or chosen[heading] in (*COMMON, UNMAPPED, SKIP)):
            meaning, rank = chosen[heading], -1
        ranked.append((rank, index, Column(meaning, int(digits[0]) if digits and _is_numbered(meaning) else 1)))
    # Where two columns clash, the one that ranks worse starts another attack or trait, or else goes to the notes.
    columns, taken, last_number = [Column(UNMAPPED)] * len(headings), set[Column](), dict[str, int]()
    for _, index, column in sorted(ranked):
        if column in taken and _is_numbered(column.meaning):
            column = Column(column.meaning, last_number[column.meaning] + 1)
        last_number[column.meaning] = max(column.number, last_number.get(column.meaning, 0))
        if column not in taken or column.meaning in _MERGED:
            columns[index] = column
        taken.add(column)
    return columns
