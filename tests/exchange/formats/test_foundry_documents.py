"""Which of Foundry's documents are read, and what happens to damaged ones."""

import json
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest

from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.exchange.readers.foundry import documents
from tests.exchange.formats.foundry_actors import (
    Imported,
    action,
    activity,
    dice,
    dnd5e_actor,
    effect,
    item,
    nested,
    pf2e_actor,
    strike,
    weapon,
)

STATS = {"_stats": {"coreVersion": "12"}}
SAVE = activity("save", {"save": {"ability": ["dex"], "dc": {"formula": "12"}}, "damage.parts": [dice(2, 6, "cold")]})
WARD = effect(("system.attributes.ac.bonus", 2, "1"), ("system.abilities.str.value", 4, "19"), disabled=False)
DND5E = dnd5e_actor(
    {"traits.dr": {"value": ["slashing"], "bypasses": ["mgc"]}, "attributes.ac.flat": None, "skills.prc.value": 0.5},
    weapon(fields={"activities.b": SAVE, "proficient": None}, text="[[/attack extended]]. [[/damage]], [[/save]]."),
    item("Ring", "equipment", {"equipped": False, "type.value": "shield", "armor.value": 2}, effects=[WARD]),
    item("Wave", "spell", {"level": 1, "method": "spell", "activities.a": SAVE, "uses.max": "2"}),
    item("Kick", "feat", {"actionType": "mwak", "damage.parts": [["1d4", "fire"]], "properties": {"mgc": False}}),
    effects=[WARD],
)
PF2E = pf2e_actor(
    {
        "attributes.resistances": [{"type": "physical", "value": 4, "exceptions": ["silver"]}],
        "attributes.adjustment": None,
    },
    strike("Gaff", "1d8+3 piercing", "1d4 fire persistent"),
    action("Gush", "@Damage[2d6[acid]] @Check[reflex|dc:20|basic]", {"frequency": {"max": 1, "per": "day"}}),
    item("Brine", "action", {"deathNote": False, "rules": [{"key": "FlatModifier", "selector": "ac", "value": 1}]}),
)


def other_actor(fields, **outer):
    return {"name": "Thing", "type": "npc", "system": nested({"attributes.hp.max": 9, **fields}), "items": [], **outer}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (dnd5e_actor(_stats={"systemId": "sw5e"}), "system “sw5e”"),
        (dnd5e_actor(flags={"exportSource": {"system": "a5e"}}), "system “a5e”"),
        (
            other_actor({"attributes.ac.normal.total": 15, "details.cr.base": 2}, img="systems/pf1/a.png"),
            "system “pf1”",
        ),
        (other_actor({"attributes.ac.value": 15, "abilities.str.value": 12, "level.value": 2}), "another system"),
        (other_actor({"attributes.ac.value": 15, "details.level.value": 2, "saves.frt.value": 1}), "another system"),
        ({"name": "Thing", "type": "monster", "system": {"hp": {"max": 9}}, "items": []}, "another system"),
        (dnd5e_actor(kind="group"), "type “group”"),
        (pf2e_actor(kind="loot"), "type “loot”"),
        (weapon(_id="w1"), "an item from Foundry"),
        ({"name": "Docks", "walls": [], "tokens": [], **STATS}, "a scene from Foundry"),
        ({"name": "Lore", "pages": [{"name": "One"}], **STATS}, "a journal from Foundry"),
        ({"name": "Loot", "results": [{"text": "A boot"}], **STATS}, "a roll table from Foundry"),
    ],
)
def test_what_is_not_read_is_named(importer, document, words):
    result = importer.run(document, "export.json")
    assert (result.names, words in result.report) == ([], True), result.report


def test_a_pack_gives_actors_of_both_systems(importer):
    lines = [json.dumps(actor | {"_id": str(number)}) for number, actor in enumerate((DND5E, PF2E))]
    assert sorted(importer.run("\n".join(lines), "actors.db", "armor-points").names) == ["Silt Lurker", "Sluice Warden"]


def as_strings(value):
    if isinstance(value, dict):
        return {key: as_strings(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_strings(each) for each in value]
    return value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("actor", [DND5E, PF2E])
def test_numbers_and_booleans_may_be_strings(actor):
    assert Imported(as_strings(actor)).profile == Imported(actor).profile


@pytest.mark.parametrize("actor", [DND5E, PF2E])
def test_reading_leaves_the_source_as_it_was(actor):
    source = json.loads(json.dumps(actor))
    before = deepcopy(source)
    assert documents.read(source) == documents.read(source)
    assert source == before


def places_in(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(each, dict | list):
            yield from places_in(each)


@pytest.mark.parametrize("actor", [DND5E, PF2E])
def test_any_field_may_be_of_any_type(actor):
    random, actor = Random(3), json.loads(json.dumps(actor))
    junk = [None, True, -7, 0.5, 10**30, "", "@a[", "9" * 5000, [], [[]], [None, {}], {}, {"value": {"a": []}}]
    for owner, key in list(places_in(actor)):
        original = owner[key]
        for owner[key] in random.sample(junk, 3):
            with suppress(Unreadable):
                Imported(actor)
        owner[key] = original


@pytest.mark.parametrize(
    ("actor", "words"),
    [
        (dnd5e_actor(effects=[WARD] * 1001), "more than 2,000 changes"),
        (pf2e_actor({}, *[strike()] * 201), "more than 200 strikes"),
        (pf2e_actor({}, item("Brine", "action", {"rules": [{"key": "FlatModifier"}] * 201})), "more than 200 rule"),
    ],
)
def test_limits(actor, words):
    with pytest.raises(Unreadable, match=words):
        Imported(actor)
