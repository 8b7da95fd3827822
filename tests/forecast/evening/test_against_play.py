"""A simulated evening against the same evening played in a real campaign, with End, the write-back and the rests."""

import os
from collections import defaultdict
from contextlib import closing
from math import sqrt
from random import Random
from statistics import fmean, pstdev

import pytest

from gritkeeper.campaign.games.shipped import shipped_definition
from gritkeeper.domain.ruleset import uses
from gritkeeper.forecast.evening.plan import END_CONDITIONS, RESTORE_FULLY
from gritkeeper.forecast.tactics import Tactics
from tests.forecast.evening.evenings import Campaigner, forecast_of, left
from tests.forecasts import attacks_of, one_attack

PLAYED_EVENINGS = int(os.environ.get("PLAYED_EVENINGS", "20"))
SIMULATED_EVENINGS = 1_000
TACTICS = Tactics(best_ability=False)  # to rank the abilities anew for each played fight is slow
BREATHERS = {
    "id": "breathers",
    "name": "Breathers",
    "health": "hp",
    "stats": {
        "hp": {"label": "Vigour", "kind": "pool", "column": "health"},
        "ward": {"label": "Ward", "kind": "pool", "column": "guard", "refill": "fight", "default": 2},
        "plate": {"label": "Plate", "kind": "pool", "column": "armor", "refill": "long_rest", "default": 3},
    },
    "layers": [{"kind": "pool", "pool": name} for name in ("ward", "plate", "hp")],
    "rests": {
        "breather": {"long": False, "when": "hp > 0", "inputs": {"mended": {"kind": "die", "dice": "1d8"}}},
        "night": {},
    },
    "rules": [{"on": "rest", "set": {"hp": "hp_max if night else hp + mended"}}],
}
GAMES = {"breathers": BREATHERS, "5e": shipped_definition("5e")}
# For each game: a character's stats, an enemy's, the enemy's attack, and a recovery with what is typed in its form.
WITHOUT_DICE = {
    "grit": ({"hits": 30, "dr": [{"value": 2}], "kind": "player"}, {"hits": 22, "grit": 0}, 5, "repair", {"hits": 3}),
    "armor-thresholds": (
        {"hp": 14, "light": 3, "heavy": 9},
        {"hp": 6, "light": 2, "heavy": 7},
        4,
        "rest",
        {"amount": 2},
    ),
    "armor-points": ({"hp": 30, "ap": 9, "con": 1}, {"hp": 22}, 5, "repair", {"hours": 2}),
    "stress-wounds": ({"vitality": 6, "strain": 3}, {"vitality": 1}, 9, "rest", {"stress": 2}),
    "typed-damage": ({"hp": 40, "ablative": [{"value": 5}]}, {"hp": 22}, 5, "rest", {"kind": "short"}),
    "5e": ({"hp": 34}, {"hp": 22}, 5, "rest", {"kind": "short"}),
    "breathers": ({"hp": 30}, {"hp": 18}, 5, "rest", {"breathers:mended": 2}),
}


def figures_of(ruleset, target):
    """Read a combatant as the window would, without the evening's own code."""
    figures = {gauge.label: gauge.value for gauge in ruleset.display.gauges(target)}
    figures |= {each.label: each.value for each in ruleset.display.counters(target)}
    figures |= {each.name: uses.uses_left(target, each) for each in target.abilities if each.max_uses}
    figures |= {each.name: uses.counter_value(target, each) for each in target.counters}
    return figures | {"down": not ruleset.is_standing(target), "dead": ruleset.is_dead(target)}


def moments_of(result):
    return [*(encounter.members for encounter in result.encounters), result.members_at_end]


@pytest.mark.parametrize("game", WITHOUT_DICE)
def test_with_no_dice_a_simulated_evening_equals_the_played_one(game, monkeypatch):
    own, foe, damage, action, typed = WITHOUT_DICE[game]
    attacks = [
        {"name": "Blow", "damage": "3"},
        {"name": "Smite", "damage": "6", "uses": 2, "per": "rest"},
        {"name": "Shot", "damage": "4", "counter": "Arrows"},
    ]
    counters = [{"name": "Arrows", "maximum": 3, "resets": "never"}]
    party = [{"name": "Ana", "stats": own, "attacks": attacks, "counters": counters}]
    party.append({"name": "Bo", "stats": own, "attacks": one_attack("3")})
    gm = Campaigner(game, party, {game: GAMES[game]} if game in GAMES else {})
    with closing(gm.campaign):
        cutter = {"name": "Foe", "stats": foe, "attacks": one_attack(str(damage), condition="Bleeding 1")}
        first, second = gm.encounter("Gate", cutter), gm.encounter("Hall", cutter | {"attacks": one_attack("4")})
        line_up = first, second, gm.recovery(action, **typed), END_CONDITIONS, second, RESTORE_FULLY, first
        plan = gm.plan(*line_up, tactics=Tactics.plain("focus", "focus"))
        everyone = attacks_of(plan.saved_fight, plan.saved_fight.profiles)
        monkeypatch.setattr(
            type(plan.request), "always_hit", property(lambda _: everyone, lambda *_: None), raising=False
        )
        result, played = forecast_of(plan, 3).result, list(gm.play(plan, Random(0)))
    assert [has_won for _, has_won in played] == [True] * 5
    assert [encounter.won for encounter in result.encounters] == [3] * 4
    for members, (targets, _) in zip(moments_of(result), played, strict=True):
        assert [member.name for member in members] == ["Ana", "Bo"]
        for member in members:
            assert left(member).items() <= figures_of(gm.ruleset, targets[member.name]).items()
            assert set(member.conditions) == {condition.name for condition in targets[member.name].conditions}
    ana = [members[0] for members in moments_of(result)]
    assert ana[1].conditions == {"Bleeding": 3}
    assert left(ana[1])["Smite"] < 2
    assert ana[1].health.mean.value < 1 or left(ana[1]) != left(ana[0])
    assert left(ana[2])["Arrows"] < 3
    assert left(ana[3]) == left(ana[0])


def played_figures(gm, plan):
    observed, rng = defaultdict(list), Random(2)
    for _ in range(PLAYED_EVENINGS):
        for index, (targets, has_won) in enumerate(gm.play(plan, rng, saves_each_command=False)):
            observed[index, "wins"].append(has_won)
            for name, target in targets.items():
                for what, value in figures_of(gm.ruleset, target).items():
                    observed[index, name, what].append(value)
    return observed


def assert_agrees_with_play(gm, plan):
    """Each figure may be off by 3.5 standard errors of the played evenings."""
    result, observed = forecast_of(plan, SIMULATED_EVENINGS).result, played_figures(gm, plan)

    def chance(count, out_of):
        return count / out_of, sqrt(count / out_of * (1 - count / out_of))

    expected = {(index, "wins"): chance(each.won, each.reached) for index, each in enumerate(result.encounters)}
    for index, members in enumerate(moments_of(result)):
        for member in members:
            expected[index, member.name, "down"] = chance(member.times_down, member.evenings)
            expected[index, member.name, "dead"] = chance(member.times_dead, member.evenings)
            for supply, total in member.supplies.items():
                mean = total.mean.value
                expected[index, member.name, supply.label] = mean, sqrt(max(0, total.squares / total.count - mean**2))
    disagreements = {}
    for key, (mean, deviation) in expected.items():
        values = observed[key]
        error = max(deviation, pstdev(values)) * sqrt(1 / len(values) + 1 / SIMULATED_EVENINGS)
        if abs(mean - fmean(values)) > 3.5 * error + 1e-9:
            disagreements[key] = mean, fmean(values)
    assert disagreements == {}
    return result


def test_stress_and_wounds_agrees_with_played_evenings():
    attacks = [*one_attack("2"), {"name": "Smite", "damage": "6", "uses": 1, "per": "rest"}]
    party = [
        {"name": "Ana", "stats": {"vitality": 2, "might": 4, "strain": 3}, "attacks": attacks, "initiative_bonus": 1},
        {"name": "Bo", "stats": {"vitality": 2, "might": 3, "armor": 1}, "attacks": one_attack("3")},
    ]
    gm = Campaigner("stress-wounds", party)
    with closing(gm.campaign):
        foe = {"name": "Ghoul", "stats": {"vitality": 1, "defense_tn": 1}, "attacks": one_attack("7", tn=2)}
        crypt = gm.encounter("Crypt", foe)
        result = assert_agrees_with_play(gm, gm.plan(crypt, crypt, gm.recovery("rest"), crypt, tactics=TACTICS))
    _, tired, rested = (left(encounter.members[0]) for encounter in result.encounters)
    assert (rested["Stress"], rested["Smite"], tired["Smite"]) == (10, 1, 0)
    assert tired["Stress"] < 9
    assert 0.1 < tired["Wounds"] < rested["Wounds"]
    assert result.never_spent == ["Strain"]


@pytest.mark.parametrize("game", GAMES)
def test_a_defined_game_agrees_with_played_evenings(game):
    to_hit = {"to_hit": 5} if game == "5e" else {}
    party = [{"name": name, "stats": {"hp": 11}, "attacks": one_attack("2d6", **to_hit)} for name in ("Ana", "Bo")]
    party[1]["attacks"].append({"name": "Cure", "damage": "+1d8", "uses": 1, "per": "long_rest"})
    gm = Campaigner(game, party, {game: GAMES[game]})
    with closing(gm.campaign):
        den = gm.encounter("Den", {"name": "Ogre", "stats": {"hp": 17}, "attacks": one_attack("2d8", **to_hit)})
        rest = gm.recovery("heal", amount="1d4") if game == "5e" else gm.recovery("rest")
        assert rest.dice
        result = assert_agrees_with_play(gm, gm.plan(den, rest, den, tactics=TACTICS))
    second = result.encounters[1]
    assert 0 < left(second.members[1])["Cure"] < 1
    assert second.wins.high < result.chance_of(second.won_fresh).low
