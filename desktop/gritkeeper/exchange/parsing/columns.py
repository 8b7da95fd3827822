"""What the columns of a spreadsheet mean, going by their headings."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, get_args

from pydantic import BaseModel

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS
from gritkeeper.domain.values import unwrap_type
from gritkeeper.exchange.parsing.cells import label_of
from gritkeeper.exchange.parsing.read_result import key_of

STRAY, SKIP = "stray", "skip"
_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# Each with its label, and the headings that stand for it, the likeliest first.
_COMMON = {
    "name": ("Name", "name creaturename monstername npcname charactername creature monster npc character enemy"),
    "side": ("Side", "side"),
    "role": ("Role", "role type creaturetype class"),
    "tags": ("Tags", "tags tag keywords"),
    "initiative": ("Init. bonus", "initbonus initiativebonus initiativemodifier initmod initiative init"),
    "attack": ("Attack", "attack attacks attackname weapon weapons action actions"),
    "damage": ("Damage", "damage dmg attackdamage damagedice"),
    "damage_type": ("Damage type", "damagetype dmgtype"),
    "trait": ("Trait", "trait traits special specials features specialabilities"),
    "trait_text": ("Trait text", "traittext"),
    "notes": ("Notes", "notes note description desc comments comment"),
    "ruleset": ("Ruleset", "ruleset"),
    "rolls_own": ("Rolls own dice", "rollsowndice"),
    "absent": ("Absent", "absent"),
    "state": ("As it was left", "asitwasleft"),
}
_NEUTRAL = {
    "health": ("Health", "maxhp hpmax maxhits maxhitpoints hits hp hitpoints health avghp averagehp life"),
    "armor_class": ("AC", "ac armorclass"),
    "to_hit": ("To hit", "tohit attacktohit attackbonus"),
    "size": ("Size", "size"),
    "resist": (DAMAGE_TRAITS["resist"], "resists resist resistance resistances damageresistances"),
    "vulnerable": (
        DAMAGE_TRAITS["vulnerable"],
        "vulnerableto vulnerable vulnerabilities damagevulnerabilities weaknesses",
    ),
    "immune": (DAMAGE_TRAITS["immune"], "immuneto immune immunities damageimmunities"),
} | {ability: (ability, f"{ability.lower()} {name}") for ability, name in zip(ABILITIES, _SCORES, strict=True)}
_SPELT_OUT = {"armorpoints": "ap", "damagereduction": "dr", "defense": "defence", "defencetn": "defensetn"}
_SPELT_OUT |= {"lightthreshold": "light", "heavythreshold": "heavy"}
_SEVERAL = {"attack", "damage", "damage_type", "to_hit", "trait", "trait_text"}
_MERGED = {"notes", "tags", STRAY, SKIP}


class Column(NamedTuple):
    meaning: str  # a key of the tables above, or `stats.<field>`, or `attacks.<field>`
    number: int = 0  # of its attack or trait


def attack_model(ruleset: AnyRuleset) -> type[BaseModel]:
    model: type[BaseModel] = get_args(unwrap_type(ruleset.profile_model.model_fields["attacks"].annotation))[0]
    return model


def common_label(meaning: str) -> str:
    return _COMMON[meaning][0]


@cache
def _meanings(ruleset: AnyRuleset, ours: bool) -> dict[str, tuple[str, str]]:
    """A row that names its ruleset is in that ruleset's own terms throughout."""
    own = {}
    for group, model in (("stats", ruleset.stats_model), ("attacks", attack_model(ruleset))):
        for name, field in model.model_fields.items():
            label = label_of(name, field)
            headings = f"{key_of(label)} {key_of(name)}" + f" attack{key_of(name)}" * (group == "attacks")
            if ours and name == ruleset.health_stat:
                headings += f" {_NEUTRAL['health'][1]}"
            if name not in ("name", "damage"):
                own[f"{group}.{name}"] = (label if group == "stats" else f"Attack: {label}", headings)
    return _COMMON | ({} if ours else _NEUTRAL) | own


def choices(ruleset: AnyRuleset) -> dict[str, str]:
    """What a column can be taken for, with labels."""
    meant = {meaning for meaning, _ in _by_heading(ruleset, False).values()}
    offered = {meaning: label for meaning, (label, _) in _meanings(ruleset, False).items() if meaning in meant}
    offered["health"] = ruleset.display.columns["health"]
    return {STRAY: "Keep in the notes", SKIP: "Leave out"} | offered


@cache
def _by_heading(ruleset: AnyRuleset, ours: bool) -> dict[str, tuple[str, int]]:
    known: dict[str, tuple[str, int]] = {}
    for meaning, (_, headings) in _meanings(ruleset, ours).items():
        for rank, heading in enumerate(headings.split()):
            known.setdefault(heading, (meaning, rank))
    if "armor_class" not in ruleset.conversion.supported_fields and "dr" in known:
        known.setdefault("armor", (known["dr"][0], 9))  # where there is an AC, it could mean either
    return known


def _is_several(meaning: str) -> bool:
    return meaning in _SEVERAL or meaning.startswith("attacks.")


def columns(
    headings: Sequence[str], ruleset: AnyRuleset, chosen: Mapping[str, str] = {}, ours: bool = False
) -> list[Column]:
    """`chosen` are the GM's own, by heading. Of two columns that mean one stat, the lesser goes to the notes."""
    known, ranked = _by_heading(ruleset, ours), []
    for at, heading in enumerate(headings):
        key = key_of(heading) if key_of(heading) in known else key_of(re.sub(r"[(\[][^()\[\]]*[)\]]", "", heading))
        digits = re.search(r"\d{1,3}", key)
        meaning, rank = known.get(
            _SPELT_OUT.get(letters := re.sub(r"\d", "", key).replace("armour", "armor"), letters), (STRAY, 0)
        )
        if digits and not _is_several(meaning):
            meaning = STRAY
        if heading in chosen and (not ours or chosen[heading] in (*_COMMON, STRAY, SKIP)):
            meaning, rank = chosen[heading], -1
        ranked.append((rank, at, Column(meaning, int(digits[0]) if digits and _is_several(meaning) else 1)))
    found: dict[int, Column] = {}
    taken, highest = set[Column](), dict[str, int]()
    for _, at, column in sorted(ranked):
        if column in taken and _is_several(column.meaning):
            column = Column(column.meaning, highest[column.meaning] + 1)
        highest[column.meaning] = max(column.number, highest.get(column.meaning, 0))
        found[at] = Column(STRAY) if column in taken and column.meaning not in _MERGED else column
        taken.add(column)
    return [found[at] for at in range(len(headings))]
