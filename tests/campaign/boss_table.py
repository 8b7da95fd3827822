"""A boss fight that has one of everything, for the tests of what the players see and of what is printed."""

from gritkeeper.campaign.clocks import add_clock
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.placement import SetLeader
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.effects.text import parse_condition_text
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.rulesets import built_in_rulesets

SAINT = {
    "name": "The Furnace Saint",
    "role": "Boss",
    "turns": 2,
    "stats": {
        "hits": 48,
        "grit": 5,
        "dr": [{"value": 2}],
        "phases": [
            {"name": "Meltdown", "below_percent": 50, "grit": 7, "modifiers": "damage +1"},
            {"name": "Ashes", "below_percent": 25},
        ],
        "items": [{"name": "Censer", "modifiers": "resist fire"}],
    },
    "counters": [{"name": "Heat", "maximum": 6, "starts": "empty"}, {"name": "Fuel", "maximum": 200}],
    "attacks": [
        {"name": "Flail", "damage": "2d6 kinetic ap 2", "times": 2, "tl": 3, "item": "Censer"},
        {"name": "Solar Flare", "damage": "3d6 fire", "aim": "area", "recharge": 5, "counter": "Heat", "cost": -2},
        {"name": "Slag Wave", "damage": "2d8 fire", "condition": "Slowed", "uses": 2, "phase": "Meltdown"},
    ],
    "traits": [
        {
            "name": "Backdraft",
            "text": "1d6 fire to the attacker.",
            "trigger": "breakthrough",
            "uses": 1,
            "per": "round",
        },
        {"name": "Crumbling", "text": "It cannot move.", "phase": "Ashes"},
    ],
}
VENT = {"name": "Steam vent", "side": "hazard", "acts_at": "end", "attacks": [{"name": "Steam", "damage": "1d6 fire"}]}


def join(table, fields, initiative=None, ruleset="grit"):
    profile = built_in_rulesets()[ruleset].profile_model.model_validate({"ruleset": ruleset, **fields})
    newcomer = Newcomer(who=table.fight.order.last_id + 1, initiative=initiative)
    table.do(AddCombatants(profile=profile, newcomers=(newcomer,)))


def give_effect(table, name, text, shown=True):
    """Apply an effect as a GM writes it: `Hardlight: DR +2, 2 rounds`."""
    head, details = parse_condition_text(text)
    fields = {"name": head, "effect": details.effect, "duration": Duration.of(details), "shown": shown}
    return table.do(ApplyCondition(targets=(table.who(name),), **fields))


def begin_boss_fight(table):
    """The order is Kestrel, Brick, the Saint, Juno with Pip, a cultist, the Saint again, and the vent."""
    table.add("Kestrel", side="party", hits=9, dr=2, initiative=21)
    table.add("Brick", side="party", hits=14, dr=3, initiative=19)
    join(table, SAINT, (17, 7))
    table.add("Juno", side="party", hits=8, dr=1, initiative=14)
    table.add("Pip", side="party", hits=4, initiative=1)
    table.do(SetLeader(targets=(table.who("Pip"),), leader=table.who("Juno")))
    table.add("Cultist", hits=6, grit=2, dr=1, initiative=10)
    join(table, VENT, "end")
    table.do(add_clock(table.encounter, "Reactor critical", 6, filled=2, each_round=True))
    table.do(add_clock(table.encounter, "Alarm", 4, filled=1, secret=True))
    table.begin()
