"""Actors of Foundry's pf2e system."""

import pytest

from tests.exchange.formats.foundry_actors import Imported, action, item, pf2e_actor, strike

GUSH = "It deals @Damage[4d6[acid]] damage in a @Template[cone|distance:15] (@Check[reflex|dc:20|basic] save)."


def rule(key, **fields):
    return item("Brine", "action", {"actionType.value": "passive", "rules": [{"key": key, **fields}]}, "It is salty.")


def test_a_creature():
    fields = {"traits": {"value": ["aquatic"], "size": {"value": "lg"}}, "skills.stealth.base": 9, "mood": "sour"}
    fields |= {"perception.senses": [{"type": "scent", "range": 30}], "attributes.speed.value": 20}
    traits = {"traits.value": ["agile", "magical"], "attackEffects.value": ["grab"]}
    gaff = strike("Gaff", "1d10+4 piercing", "1d6 cold", fields=traits)
    it = Imported(pf2e_actor(fields, gaff, strike("Dart", "1d4 piercing", fields={"range.increment": 20})))
    assert (it.stats.hp, it.stats.ac, it.profile.initiative_bonus) == (50, 19, 8)
    assert (it.stats.con_save, it.stats.dex_save, it.stats.wis_save) == (10, 7, 0)
    assert it.roll("Gaff") == (11, "1d10+4 piercing magical + 1d6 cold")
    assert (it.attacks["Gaff"].ranged, it.attacks["Dart"].ranged) == (False, True)
    assert (it.texts["Gaff"], it.profile.tags) == ("Agile, magical.\nPlus Grab.", ("Level 3", "aquatic"))
    assert (it.guesses, it.unread) == ("", "")
    for line in ("Size: Large", "DEX 14", "scent 30 feet", "Skills: Stealth +9", "Speed: 20", "Mood: sour"):
        assert line in it.notes


def test_initiative_may_be_a_skill():
    actor = pf2e_actor({"initiative.statistic": "stealth", "skills.stealth.base": 12})
    assert Imported(actor).profile.initiative_bonus == 12


@pytest.mark.parametrize(
    ("roll", "condition"),
    [
        ("1d4 fire persistent", "Persistent fire: 1d4 fire each turn"),
        ("2 bleed", "Persistent bleed: 2 bleed each turn"),
    ],
)
def test_persistent_damage_is_a_condition(roll, condition):
    gaff = Imported(pf2e_actor({}, strike("Gaff", roll, "1d8 piercing"))).attacks["Gaff"]
    assert (gaff.damage, gaff.condition) == ("1d8 piercing", condition)


def test_splash_and_a_second_persistent_damage_are_reported():
    it = Imported(
        pf2e_actor({}, strike("Flask", "1d6 acid", "1 acid splash", "1 acid persistent", "2 fire persistent"))
    )
    assert it.roll("Flask") == (11, "1d6 acid + 1 acid")
    assert "splash of Flask" in it.guesses
    assert "2 persistent fire" in it.unread


@pytest.mark.parametrize(
    ("actor", "what"),
    [
        (pf2e_actor({}, strike("Gaff", "lots piercing")), "The strike Gaff"),
        (pf2e_actor({}, strike("Gaff", "1d6 piercing", fields={"bonus.value": "high"})), "The strike Gaff"),
        (pf2e_actor({"attributes.ac.value": "good"}), "AC"),
        (pf2e_actor({"perception.mod": "keen"}), "Perception"),
        (pf2e_actor({}, action("Gush", "@Damage[(@actor.tides)d6[acid]]")), "A formula in the text of Gush"),
        (pf2e_actor({}, action("Reek", GUSH + " @Damage[1d6]", {"actionType.value": "passive"})), "The attack Reek"),
        (pf2e_actor({}, rule("FlatModifier", selector="ac", value="@tides")), "A rule of Brine"),
    ],
)
def test_what_cannot_be_worked_out_is_reported(actor, what):
    it = Imported(actor)
    assert (f"{what}: " in it.unread, it.attacks) == (True, {})


def test_an_action_with_a_basic_save_is_an_attack():
    wait = " It can't do so again for [[/gmr 1d4 #Recharge Gush]]{1d4 rounds}."
    it = Imported(
        pf2e_actor({}, action("Gush", GUSH + wait), action("Spout", GUSH, {"frequency": {"max": 2, "per": "day"}}))
    )
    gush, spout = it.attacks["Gush"], it.attacks["Spout"]
    assert (gush.damage, gush.save, gush.dc, gush.success, gush.aim) == ("4d6 acid", "dex_save", 20, "half", "area")
    assert (gush.recharge, spout.uses, spout.per) == (5, 2, "long_rest")
    assert "Gush recharges" in it.guesses


def test_a_flat_resistance_is_never_a_halving():
    fields = {
        "attributes.immunities": [{"type": "poison"}, {"type": "paralyzed"}, {"type": "death-effects"}],
        "attributes.weaknesses": [{"type": "fire", "value": 5}, {"type": "area-damage", "value": 3}],
        "attributes.resistances": [
            {"type": "physical", "value": 4, "exceptions": ["slashing"]},
            {"type": "cold", "value": 9, "exceptions": ["silver"]},
        ],
    }
    fifth, flat = Imported(pf2e_actor(fields)), Imported(pf2e_actor(fields), "flat-weaknesses")
    assert (fifth.stats.resist, fifth.stats.vulnerable) == ((), ())
    assert (fifth.stats.immune, fifth.stats.condition_immune) == (("poison",), ("paralyzed",))
    assert "Weaknesses: fire 5, area damage 3" in fifth.notes
    assert "Other immunities: death effects" in fifth.notes
    assert (flat.stats.weaknesses, flat.stats.resistances) == ("fire 5", "bludgeoning 4, piercing 4, bleed 4")
    assert "cold 9 (except silver)" in flat.unread


@pytest.mark.parametrize(
    ("adjustment", "stats", "gaff", "gush", "level"),
    [
        ("elite", (65, 21, 12, 10), (13, "1d8+5 piercing"), (22, "4d6+4 acid"), "Level 4"),
        ("weak", (35, 17, 8, 6), (9, "1d8+1 piercing"), (18, "4d6-4 acid"), "Level 2"),
    ],
)
def test_elite_and_weak(adjustment, stats, gaff, gush, level):
    items = strike("Gaff", "1d8+3 piercing"), action("Gush", GUSH, {"frequency": {"max": 1, "per": "day"}})
    it = Imported(pf2e_actor({"attributes.adjustment": adjustment}, *items))
    assert (it.stats.hp, it.stats.ac, it.stats.con_save, it.profile.initiative_bonus) == stats
    assert (it.roll("Gaff"), it.roll("Gush"), it.profile.tags) == (gaff, gush, (level, adjustment))
    assert f"DC {gush[0]} basic Reflex" in it.texts["Gush"]


def test_rule_elements_count_only_if_they_always_apply():
    rules = [
        rule("FlatModifier", selector="ac", type="status", value=1),
        rule("FlatModifier", selector="ac", type="status", value=2),
        rule("FlatModifier", selector="ac", value=5, predicate=["in-water"]),
        rule("DamageDice", selector="gaff-damage", diceNumber=1, dieSize="d6", damageType="cold"),
        rule("DamageDice", selector="strike-damage", diceNumber=9, dieSize="d6", critical=True),
        rule("FlatModifier", selector="all", value=-1) | {"type": "condition"},
        rule("Immunity", type=["fire"]),
        rule("FastHealing", value="@actor.level"),
    ]
    it = Imported(pf2e_actor({}, strike("Gaff", "1d8 piercing"), strike("Fin", "1d4 slashing"), *rules))
    assert (it.stats.ac, it.stats.immune) == (21, ("fire",))
    assert (it.roll("Gaff")[1], it.roll("Fin")[1]) == ("1d8 piercing + 1d6 cold", "1d4 slashing")
    assert (it.attacks["Brine"].damage, it.attacks["Brine"].trigger) == ("+3", "turn_start")
    assert "1d6 cold damage from Brine" in it.notes


def test_spells_are_heightened_and_limited():
    slots = {"slots.slot3.prepared": [{"id": "w1"}, {"id": "w1"}], "prepared.value": "prepared"}
    usual = {"level.value": 1, "location.value": "c1", "damage.a": {"formula": "2d4", "type": "cold"}}
    usual["heightening"] = {"interval": 1, "damage": {"a": "1d4"}}
    items = [
        item("Tide Spells", "spellcastingEntry", {"spelldc": {"dc": 19, "value": 11}, **slots}, _id="c1"),
        item("Sleet", "spell", usual | {"traits.value": ["cantrip", "attack"]}),
        item("Wave", "spell", usual | {"defense.save": {"statistic": "reflex", "basic": True}}, _id="w1"),
        item("Mist", "spell", {"level.value": 2, "location.value": "c1"}),
    ]
    it = Imported(pf2e_actor({}, *items))
    assert (it.roll("Sleet"), it.roll("Wave"), it.attacks["Wave"].uses) == ((11, "3d4 cold"), (19, "4d4 cold"), 2)
    assert "Spells: Sleet (cantrip), Wave (rank 3), Mist (rank 2)" in it.notes


@pytest.mark.parametrize(("health", "side"), [(0, "hazard"), (30, "enemy")])
def test_a_hazard_is_a_combatant_if_it_can_be_destroyed(health, side):
    fields = {"attributes.hp.max": health, "attributes.stealth.value": 14, "attributes.hardness": 8}
    fields["details.disable"] = "<p>@Check[thievery|dc:21] to jam it</p>"
    it = Imported(pf2e_actor(fields, strike("Blade", "2d8 slashing"), kind="hazard"), "flat-weaknesses")
    assert (it.profile.side, it.profile.initiative_bonus, it.attacks["Blade"].damage) == (side, 14, "2d8 slashing")
    assert "Disable: DC 21 Thievery to jam it" in it.notes
    assert getattr(it.stats, "hardness", 0) == (8 if health else 0)


def test_a_character_is_worked_out_from_its_choices():
    boosts = {"build.attributes.boosts": {1: ["str", "dex", "con", "wis"], 5: ["str", "con"], 10: ["con"]}}
    ancestry = {"hp": 8, "boosts.0.value": ["str"], "boosts.1": {"value": ["dex", "con"], "selected": "con"}}
    training = {"attacks.martial": 1, "defenses.medium": 1, "perception": 2, "savingThrows.fortitude": 2}
    armor = {"category": "medium", "acBonus": 4, "dexCap": 0, "runes.potency": 1, "equipped.inSlot": True}
    oar = {"category": "martial", "damage": {"dice": 1, "die": "d8", "damageType": "bludgeoning"}, "runes.striking": 1}
    items = [
        item("Otterfolk", "ancestry", ancestry | {"flaws.0.value": ["wis"]}),
        item("Boatman", "class", {"hp": 10, "keyAbility.selected": "str", **training}),
        item("Oar Mastery", "feat", {"subfeatures.proficiencies.martial.rank": 2}),
        item("Scales", "armor", armor),
        item("Oar", "weapon", oar),
    ]
    system = {"details": {"level": {"value": 5}, "keyability": {"value": "str"}}, "attributes": {"hp": {"value": 3}}}
    actor = pf2e_actor(boosts, *items, kind="character")
    it = Imported(actor | {"system": system | {"build": actor["system"]["build"]}})
    assert (it.profile.side, it.stats.hp, it.stats.ac, it.stats.con_save) == ("party", 73, 22, 12)
    assert (it.profile.initiative_bonus, it.roll("Oar")) == (9, (13, "2d8+4 bludgeoning"))
    assert "check them against its sheet" in it.guesses


def test_an_old_actor_is_read_from_data():
    fields = {"perception": None, "attributes.perception.value": 6, "traits.di.value": ["fire"]}
    actor = pf2e_actor(fields | {"traits.dv": [{"type": "cold", "value": "5"}]})
    actor["data"] = actor.pop("system")
    it = Imported(actor, "flat-weaknesses")
    assert (it.profile.initiative_bonus, it.stats.immune, it.stats.weaknesses) == (6, ("fire",), "cold 5")
