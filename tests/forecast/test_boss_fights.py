"""Simulations of fights with effects, abilities, phases and hazards, checked against the same fights played out."""

import pytest

from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.interrupts import Interrupt
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.forecast.tactics import Tactics
from tests.forecasts import assert_agrees_with_play, make_request, profile_with

# By game: a hero's stats, the boss's, the fields of a hero's attack and of the boss's, a stat that defends, and dice.
GAMES = {
    "grit": ({"hits": 22, "kind": "player"}, {"hits": 26, "grit": 3, "dr": [{"value": 2}]}, {}, {}, "DR", "1d6"),
    "armor-points": ({"hp": 20, "ac": 12}, {"hp": 34, "ac": 11, "dr": 1}, {"to_hit": 4}, {"to_hit": 3}, "AC", "1d6"),
    "armor-thresholds": (
        {"hp": 11, "light": 2, "heavy": 5},
        {"hp": 13, "light": 3, "heavy": 7},
        {},
        {},
        "Light",
        "1d6",
    ),
    "typed-damage": ({"hp": 16}, {"hp": 26, "deflection": 20}, {}, {}, "deflection", "1d6"),
    "stress-wounds": (
        {"vitality": 2, "might": 4},
        {"vitality": 5, "defense_tn": 2},
        {},
        {"tn": 2},
        "damage",
        "2",
    ),
}


def boss_fight(game):
    hero, boss, hero_attack, boss_attack, defence, dice = GAMES[game]
    ana = profile_with(
        game,
        "Ana",
        hero | {"items": [{"name": "Scope", "modifiers": "damage +1"}]},
        side="party",
        counters=[{"name": "Shells", "maximum": 3}],
        attacks=[
            {"name": "Ward", "condition": f"Hardlight: {defence} +1, resist fire, 2 rounds", "aim": "friend"},
            {"name": "Knife", "damage": dice, **hero_attack},
            {"name": "Slug", "damage": f"{dice}+2 ap 2", "counter": "Shells", "cost": 2, **hero_attack},
        ],
    )
    bo = profile_with(
        game,
        "Bo",
        hero,
        side="party",
        attacks=[{"name": "Hex", "damage": dice, "condition": "Hexed: damage -2, 1 round", "times": 2, **hero_attack}],
    )
    warden = profile_with(
        game,
        "Warden",
        boss | {"phases": [{"name": "Meltdown", "below_percent": 60, "modifiers": f"{defence} +1"}]},
        turns=2,
        attacks=[
            {"name": "Claw", "damage": dice, **boss_attack},
            {"name": "Flame", "damage": f"{dice}+2 fire", "recharge": 5, "condition": "Seared: 1d2 each turn, 2 turns"}
            | boss_attack,
            {"name": "Rampage", "damage": dice, "phase": "Meltdown", "then": ["Claw"], **boss_attack},
        ],
    )
    vent = profile_with(
        game, "Vent", {}, side="hazard", acts_at="end", attacks=[{"name": "Steam", "damage": "2 fire", **boss_attack}]
    )
    then = [
        UseAbility(by=1, name="Ward", targets=(3,)),
        RunAction(action="temp", targets=(1,), inputs={"amount": 4, "rounds": 1}),
    ]
    return make_request(ana, warden, bo, vent, then=then)


@pytest.mark.parametrize("game", GAMES)
def test_a_simulated_boss_fight_agrees_with_the_played_one(game):
    result = assert_agrees_with_play(boss_fight(game), played_fights=120)
    assert 0.05 < result.wins.value < 0.98
    assert [combatant.name for combatant in result.combatants.values()] == ["Ana", "Warden", "Bo"]


def test_a_simulation_agrees_on_heat_healing_ticks_a_companion_an_interruption_and_one_that_fled():
    def creature(name, hp, side="enemy", **fields):
        return profile_with("armor-points", name, {"hp": hp, "ac": 10}, side=side, **fields)

    dazzle = {"name": "Dazzle", "damage": "1d6", "condition": "Dazzled: to hit -6, AC -4, 0 rounds", "times": 2}
    juno = creature("Juno", 22, "party", attacks=[dazzle])
    drone = creature("Drone", 5, "party", companion_of="Juno", attacks=[{"name": "Zap", "damage": "1d4"}])
    troll = creature(
        "Troll",
        16,
        counters=[{"name": "Heat", "maximum": 2, "starts": "empty"}],
        attacks=[
            {"name": "Mend", "condition": "Mending: heals 1d4 each turn", "aim": "self"},
            {"name": "Stoke", "damage": "1d4", "counter": "Heat", "cost": -1, "to_hit": 5},
            {"name": "Vent", "damage": "1d6+2", "counter": "Heat", "cost": 2, "times": 3, "to_hit": 5},
        ],
    )
    rat, coward = (creature(name, 4, attacks=[{"name": "Bite", "damage": "1d4"}]) for name in ("Rat", "Coward"))
    then = [UseAbility(by=3, name="Mend", targets=(3,)), Withdraw(targets=(5,), how="fled"), Interrupt(who=3)]
    request = make_request(juno, drone, troll, rat, coward, then=then, tactics=Tactics("spread"))
    assert 0.05 < assert_agrees_with_play(request, played_fights=200).wins.value < 0.95
