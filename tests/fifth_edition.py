"""Helpers for the tests of the game 5e."""

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer


def play_5e(table):
    """Make 5e the campaign's game."""
    table.campaign.rulebook.revise("5e", **dict(rules_with_defaults({"ruleset": "5e"})))
    return table


def add(table, name, stats, initiative=None, **fields):
    data = {"ruleset": "5e", "name": name, "stats": stats, **fields}
    newcomer = Newcomer(who=table.fight.order.last_id + 1, initiative=initiative)
    profile = table.campaign.rulesets["5e"].profile_model.model_validate(data)
    table.do(AddCombatants(profile=profile, newcomers=(newcomer,)))


def state(table, name, *keys):
    report = table.ruleset(name).report(table.target(name))
    return report[keys[0]] if len(keys) == 1 else tuple(report[key] for key in keys)


def _action(name, desc, **more):
    return {"name": name, "desc": desc, **more}


MELEE = "Melee Weapon Attack: {:+} to hit, reach 5 ft., one target. Hit: 9 ({}) {} damage."
# Two creatures of our own making, in the shape of the SRD's JSON sets.
KILN_DRAKE = {
    "name": "Kiln Drake",
    "hit_points": 256,
    "armor_class": 19,
    "dexterity": 10,
    "constitution_save": 9,
    "damage_immunities": "fire",
    "damage_resistances": "cold; piercing and slashing from nonmagical attacks",
    "condition_immunities": "charmed, poisoned",
    "legendary_desc": "It can take 3 legendary actions.",
    "special_abilities": [_action("Legendary Resistance (3/Day)", "A failed save may count as a success.")],
    "actions": [
        _action("Multiattack", "The drake makes three attacks: one with its bite and two with its claws."),
        _action("Bite", MELEE.format(9, "2d10 + 4", "piercing")),
        _action("Claw", MELEE.format(9, "2d6 + 4", "slashing")),
        _action("Tail", MELEE.format(9, "2d8 + 4", "bludgeoning")),
        _action(
            "Fire Breath",
            "The kiln door opens on a 30-foot cone. Each creature there makes a DC 21 Dexterity saving throw, "
            "taking 63 (18d6) fire damage on a failure, or half as much on a success.",
            usage={"type": "recharge on roll", "dice": "1d6", "min_value": 5},
        ),
    ],
    "legendary_actions": [
        _action("Sniff", "It smells the air."),
        _action("Tail Attack", "The drake makes a tail attack."),
        _action(
            "Ash Cloud (Costs 2 Actions)",
            "Each creature near it must pass a DC 15 Dexterity saving throw or take 7 (2d6) fire damage and be "
            "knocked prone. It then walks half its speed.",
        ),
    ],
}
CLAY_HOUND = {
    "name": "Clay Hound",
    "hit_points": 11,
    "armor_class": 13,
    "actions": [
        _action(
            "Bite",
            MELEE.format(4, "2d4 + 2", "piercing")
            + " The target must then pass a DC 11 Strength saving throw or be knocked prone.",
        )
    ],
}
