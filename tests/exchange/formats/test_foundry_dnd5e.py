"""Actors of Foundry's dnd5e system: what is worked out from their abilities, their items and their effects."""

import pytest

from tests.exchange.formats.foundry_actors import Imported, activity, dice, dnd5e_actor, effect, item, weapon

MULTIPLY, ADD, DOWNGRADE, UPGRADE, OVERRIDE = range(1, 6)
AC_BONUS = "system.attributes.ac.bonus"


def armor(kind, value, **fields):
    return item("Scales", "equipment", {"equipped": True, "type.value": kind, "armor": {"value": value, **fields}})


def save(fields=None):
    usual = {"save.ability": ["con"], "save.dc.calculation": "cha", "damage.parts": [dice(3, 6, "cold")]}
    return activity("save", usual | (fields or {}))


def feature(*activities, fields=None, text="", name="Chill"):
    return item(name, "feat", {"activities": dict(enumerate(activities)), **(fields or {})}, text)


@pytest.mark.parametrize(
    ("fields", "items", "armor_class"),
    [
        ({}, [], 12),
        ({}, [armor("medium", 14, dex=1, magicalBonus=1), armor("shield", 2)], 18),
        ({"abilities.dex.value": 6}, [armor("heavy", 16)], 16),
        ({"attributes.ac": {"calc": "natural", "flat": 15}}, [armor("shield", 2)], 17),
        ({"attributes.ac": {"calc": "flat", "flat": 15}}, [armor("shield", 2)], 15),
        ({"attributes.ac.calc": "unarmoredBard"}, [], 16),
        ({"attributes.ac": {"calc": "custom", "formula": "@attributes.ac.armor + @prof"}}, [armor("light", 11)], 14),
        ({"attributes.ac": {"value": 17}}, [], 17),
    ],
)
def test_armor_class(fields, items, armor_class):
    it = Imported(dnd5e_actor(fields, *items))
    assert (it.stats.ac, it.unread, it.guesses) == (armor_class, "", "")


@pytest.mark.parametrize(
    ("fields", "flags", "initiative"),
    [
        ({"attributes.init.bonus": "@prof * 2"}, {}, 8),
        ({"attributes.init.ability": "cha", "bonuses.abilities.check": "+1"}, {}, 5),
        ({}, {"initiativeAlert": True}, 7),
        ({"source.rules": "2024"}, {"initiativeAlert": True}, 5),
        ({}, {"jackOfAllTrades": True}, 3),
    ],
)
def test_initiative(fields, flags, initiative):
    assert Imported(dnd5e_actor(fields, flags={"dnd5e": flags})).profile.initiative_bonus == initiative


@pytest.mark.parametrize(
    ("actor", "fields", "attack", "roll"),
    [
        ({}, {}, {}, (6, "1d8+3 piercing")),
        ({"abilities.dex.value": 20}, {}, {}, (6, "1d8+3 piercing")),
        ({"abilities.dex.value": 20}, {"type.value": "natural"}, {}, (8, "1d8+5 piercing")),
        ({"abilities.dex.value": 20}, {"properties": ["fin"]}, {}, (8, "1d8+5 piercing")),
        ({}, {"type.value": "martialR"}, {}, (5, "1d8+2 piercing")),
        ({}, {"proficient": 0}, {}, (3, "1d8+3 piercing")),
        ({}, {"magicalBonus": 2, "properties": ["mgc"]}, {}, (8, "1d8+5 piercing magical")),
        ({}, {"magicalBonus": 2, "attunement": "required"}, {}, (6, "1d8+3 piercing")),
        ({}, {}, {"attack.ability": "none", "attack.bonus": "floor(@details.cr / 2)"}, (5, "1d8 piercing")),
        ({}, {}, {"attack.flat": True, "attack.bonus": "9"}, (9, "1d8+3 piercing")),
        ({"bonuses.mwak": {"attack": "1", "damage": "+1d4[fire]"}}, {}, {}, (7, "1d8+3 piercing + 1d4 fire")),
        ({"bonuses.rwak": {"attack": "1", "damage": "2"}}, {}, {}, (6, "1d8+3 piercing")),
        ({}, {"damage.base.custom": {"enabled": True, "formula": "(@prof)d4"}}, {}, (6, "3d4+3 piercing")),
        ({}, {"damage.base.custom": {"enabled": True, "formula": "1"}}, {}, (6, "1 piercing")),
    ],
)
def test_weapons(actor, fields, attack, roll):
    it = Imported(dnd5e_actor(actor, weapon("Hook", fields, attack)))
    assert (it.roll(), it.unread) == (roll, "")


def test_a_dc_takes_the_modifier_of_its_save_and_any_bonus():
    by_formula = save({"save.dc": {"calculation": "", "formula": "8 + @mod + @prof"}})
    actor = dnd5e_actor({"bonuses.spell.dc": "1"}, feature(by_formula), feature(save(), name="Glare"))
    assert [Imported(actor).roll(name)[0] for name in ("Chill", "Glare")] == [12, 16]


@pytest.mark.parametrize(
    ("actor", "what"),
    [
        (dnd5e_actor({"attributes.init.bonus": "@tides"}), "Initiative"),
        (dnd5e_actor({"attributes.init.bonus": "1d4"}), "Initiative, which has dice"),
        (dnd5e_actor({"attributes.ac": {"calc": "custom", "formula": "9 + @tides"}}), "The formula of its AC"),
        (dnd5e_actor({}, weapon(attack={"attack.bonus": "@tides"})), "The bonus to hit of Hook"),
        (dnd5e_actor({}, weapon(fields={"damage.base.bonus": "@tides"})), "The damage of Hook"),
        (dnd5e_actor({}, feature(save({"save.dc": {"formula": "@tides"}}))), "The DC of Chill"),
        (dnd5e_actor(effects=[effect((AC_BONUS, 0, "2"))]), "The effect Charm"),
        (dnd5e_actor(effects=[effect(("system.attributes.ac.value", OVERRIDE, "20"))]), "The effect Charm"),
        (dnd5e_actor(effects=[effect(("system.abilities.str.value", ADD, "much"))]), "The effect Charm"),
    ],
)
def test_what_cannot_be_worked_out_is_reported_and_kept(actor, what):
    it = Imported(actor)
    assert f"{what}: " in it.unread
    assert f"Not read: {what}" in it.notes
    assert all(attack.damage != "0" for attack in it.attacks.values())


@pytest.mark.parametrize(
    ("changes", "to_hit"),
    [
        ([(ADD, "2")], 7),
        ([(ADD, "@prof + 1")], 8),
        ([(MULTIPLY, "0.5")], 2),
        ([(UPGRADE, "21")], 8),
        ([(UPGRADE, "12")], 6),
        ([(DOWNGRADE, "12")], 4),
        ([(OVERRIDE, "10"), (ADD, "8")], 3),
        ([(ADD, "2"), (MULTIPLY, "0.5")], 3),
    ],
)
def test_each_mode_of_an_effect_applies_in_its_order(changes, to_hit):
    effects = [effect(("system.abilities.str.value", mode, value)) for mode, value in changes]
    assert Imported(dnd5e_actor({}, weapon(), effects=effects)).roll()[0] == to_hit


def test_effects_change_formulas_and_lists():
    changes = [(AC_BONUS, ADD, "+1"), (AC_BONUS, ADD, "@prof"), ("data.attributes.ac.calc", OVERRIDE, "mage")]
    changes += [("system.traits.dr.value", ADD, "fire"), ("system.traits.dr.value", ADD, "-cold")]
    newer = {
        "name": "Tide",
        "system": {"changes": [{"key": "system.bonuses.abilities.save", "type": "add", "value": 2}]},
    }
    it = Imported(dnd5e_actor({"traits.dr.value": ["cold"]}, effects=[effect(*changes, duration={"rounds": 3}), newer]))
    assert (it.stats.ac, it.stats.resist, it.stats.con_save) == (19, ("fire",), 3)
    assert "Charm is counted" in it.guesses


@pytest.mark.parametrize(
    ("ring", "fields", "armor_class"),
    [
        ({}, {}, 13),
        ({}, {"disabled": True}, 12),
        ({}, {"transfer": False}, 12),
        ({"equipped": False}, {}, 12),
        ({"attunement": "required"}, {}, 12),
        ({"attunement": "required", "attuned": True}, {}, 13),
        ({"attunement": 1}, {}, 12),
    ],
)
def test_an_item_hands_on_its_effect_only_while_it_is_in_use(ring, fields, armor_class):
    effects = [effect((AC_BONUS, ADD, "1"), transfer=True) | fields]
    ring = item("Ring", "equipment", {"equipped": True, **ring}, effects=effects)
    assert Imported(dnd5e_actor({}, ring)).stats.ac == armor_class


@pytest.mark.parametrize(("is_equipped", "armor_class"), [(True, 13), (False, 12)])
def test_an_effect_that_was_copied_from_an_item_counts_once(is_equipped, armor_class):
    ward = effect((AC_BONUS, ADD, "1"))
    ring = item("Ring", "equipment", {"equipped": is_equipped}, effects=[ward], _id="r1")
    assert Imported(dnd5e_actor({}, ring, effects=[ward | {"origin": "Actor.a.Item.r1"}])).stats.ac == armor_class


def test_an_enchantment_changes_only_the_item_that_it_was_put_on():
    changes = [
        ("activities[attack].attack.ability", OVERRIDE, "cha"),
        ("system.damage.parts", ADD, '[["1d6", "fire"]]'),
    ]
    put_on = effect(*changes, type="enchantment", origin="Item.other")
    offered = weapon("Pike", effects=[put_on | {"origin": "Item.p1"}], _id="p1")
    it = Imported(dnd5e_actor({}, weapon(effects=[put_on]), offered))
    assert (it.roll(), it.roll("Pike")) == ((7, "1d8+4 piercing + 1d6 fire"), (6, "1d8+3 piercing"))


def test_every_activity_of_an_item_is_read():
    thrown = activity("attack", {"name": "Hurled", "attack.ability": "dex", "attack.type.value": "ranged"})
    it = Imported(dnd5e_actor({}, weapon(fields={"activities.b": save(), "activities.c": thrown})))
    assert it.roll("Hook: Hurled") == (5, "1d8+2 piercing")
    assert (it.roll("Hook: save"), it.attacks["Hook: save"].trigger) == ((15, "3d6 cold"), "after_hit")


def test_a_text_that_disagrees_with_the_fields_is_reported():
    text = "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 9 (2d6 + 2) piercing damage."
    it = Imported(dnd5e_actor({}, weapon(text=text)))
    assert it.roll() == (6, "1d8+3 piercing")
    assert "+4 to hit" in it.guesses
    assert "2d6+2" in it.guesses


def test_a_burst_on_dying_has_its_trigger():
    text = "The warden explodes when it dies. Constitution Saving Throw: DC 15. Failure: [[/damage]] damage."
    assert (
        Imported(dnd5e_actor({}, feature(save({"activation.type": ""}), text=text))).attacks["Chill"].trigger == "down"
    )


def test_an_old_save_takes_its_dc_from_the_text():
    fields = {"actionType": "save", "save": {"ability": "con", "dc": None, "scaling": "flat"}}
    text = (
        "<p>Those near make a DC 13 Constitution saving throw, taking 10 (3d6) poison damage, or half on a success.</p>"
    )
    it = Imported(dnd5e_actor({}, item("Reek", "feat", fields | {"damage.parts": [["3d6", "poison"]]}, text)))
    assert (it.roll("Reek"), it.unread) == ((13, "3d6 poison"), "")


def test_uses_come_from_a_formula_or_from_the_item_that_pays():
    lungs = item("Lungs", "feat", {"uses.recovery": [{"period": "recharge", "formula": "5"}]}, _id="l1")
    breath = feature(save({"consumption.targets": [{"type": "itemUses", "target": "l1"}]}))
    glare = feature(save(), fields={"uses": {"max": "@prof", "recovery": [{"period": "sr"}]}}, name="Glare")
    attacks = Imported(dnd5e_actor({}, lungs, breath, glare)).attacks
    assert (attacks["Chill"].recharge, attacks["Glare"].uses, attacks["Glare"].per) == (5, 3, "rest")


def test_spells_that_deal_damage_are_attacks_and_the_rest_are_named():
    bolt = activity("attack", {"damage.parts": [dice(1, 10, "fire", scaling={"mode": "whole", "number": 1})]})
    wave = save({"save.dc.calculation": "spellcasting"})
    spells = [
        item("Spark", "spell", {"level": 0, "activities.a": bolt}),
        item("Wave", "spell", {"level": 2, "method": "spell", "activities.a": wave}, "It soaks them."),
        item("Mist", "spell", {"level": 1}),
    ]
    it = Imported(dnd5e_actor({"attributes.spellcasting": "cha", "spells.spell2.value": 3}, *spells))
    assert (it.roll("Spark"), it.roll("Wave")) == ((7, "2d10 fire"), (15, "3d6 cold"))
    assert [(each.name, each.maximum) for each in it.profile.counters] == [(it.attacks["Wave"].counter, 3)]
    assert "Spells: Spark, Wave (level 2), Mist (level 1)" in it.notes
    assert "Wave: It soaks them." in it.notes


def test_a_character_takes_its_numbers_from_its_class_and_race():
    scale = {
        "type": "ScaleValue",
        "title": "Low Blow",
        "configuration": {"scale": {1: {"number": 1, "faces": 6}, 3: {"number": 2}}},
    }
    levels = {"type": "HitPoints", "value": {1: "max", 2: "avg", 3: 2}}
    boost = effect(("system.attributes.movement.walk", ADD, "10"), ("system.attributes.hp.bonuses.level", ADD, "1"))
    items = [
        item("Cutpurse", "class", {"levels": 3, "hitDice": "d8", "advancement": [scale, levels]}, effects=[boost]),
        item("Otterfolk", "race", {"movement.walk": 25}),
        weapon(fields={"type.baseItem": "pick", "damage.base.bonus": "@scale.cutpurse.low-blow"}),
        weapon("Pike"),
    ]
    fields = {"attributes.hp.max": None, "details.cr": None, "traits.weaponProf.value": ["sim", "pick"]}
    it = Imported(dnd5e_actor(fields, *items, kind="character"))
    assert (it.stats.hp, it.profile.side) == (21, "party")
    assert (it.roll(), it.roll("Pike")[0]) == ((5, "1d8+2d6+3 piercing"), 3)
    assert "Speed: walk 35" in it.notes


def test_an_old_actor_is_read_from_data():
    fields = {
        "actionType": "mwak",
        "weaponType": "simpleM",
        "properties": {"fin": True, "mgc": False},
        "attackBonus": 1,
    }
    fields |= {"damage.parts": [["1d4[piercing] + @mod + 1d6[acid]", ""]], "recharge.value": 6}
    actor = dnd5e_actor({"abilities.dex.value": 20, "attributes.prof": 9, "traits.dr.value": ["physical", "custom"]})
    knife = item("Hook", "weapon", fields)
    actor["data"], knife["data"] = actor.pop("system"), knife.pop("system")
    it = Imported(actor | {"items": [knife]})
    assert (it.roll(), it.attacks["Hook"].recharge) == ((9, "1d4+5 piercing + 1d6 acid"), 6)
    assert it.stats.resist == ("nonmagical-bludgeoning", "nonmagical-piercing", "nonmagical-slashing")


def test_the_rest_of_the_sheet_is_in_the_notes():
    fields = {"skills.prc.value": 2, "attributes.senses.ranges.darkvision": 60, "traits.languages.value": ["aquan"]}
    fields |= {"details.habitat.custom": "locks", "mood": "sour", "traits.dm.amount": {"fire": "-@prof", "cold": "2"}}
    it = Imported(dnd5e_actor(fields, item("Eel", "loot", {"quantity": 3})), "flat-weaknesses")
    assert (it.stats.resistances, it.stats.weaknesses) == ("fire 3", "cold 2")
    for line in (
        "Skills: Perception +6",
        "darkvision 60, passive Perception 16",
        "aquan",
        "locks",
        "Mood: sour",
        "Eel (3)",
    ):
        assert line in it.notes
