from collections import Counter
from itertools import product
from math import prod
from random import Random

import pytest

from gritkeeper.dice.odds import formula_odds
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.damage.receipt import BREAKTHROUGH
from gritkeeper.domain.fight.records import records_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.report import summary
from tests.forecasts import final_result, four_against_warden, make_request, one_attack
from tests.hit_chances import describe_hit_chances
from tests.table import grit_profile, make_profile


def test_four_attackers_with_2d6_against_grit_8_dr_5_hits_30():
    result = final_result(against_one_target(four_against_warden(), 5))
    assert [round(number, 6) for number in result.down_in_round[:5]] == [0, 0.339238, 0.642468, 0.018263, 0.000031]
    assert (result.fights, sum(result.down_in_round)) == (None, pytest.approx(1))
    assert summary.describe_one_target(result).startswith("Warden usually goes down in round 2 or 3 (98%).")


def faces(sides):
    return range(1, sides + 1)


def successes_of(dice):
    """Return the successes of every way that a pool of d6 can fall."""
    return [sum(face >= 5 for face in shown) for shown in product(faces(6), repeat=dice)]


def every_roll(action, damages, type_=None, **inputs):
    """Return an action, a hit and inputs for every combination of these values. All are equally likely."""
    return [
        (action, (DamagePart(amount=amount, type=type_),), dict(zip(inputs, values, strict=True)))
        for amount, *values in product(damages, *inputs.values())
    ]


# By ruleset: the party, the target, and every roll of each party member's attack.
SMALL_CASES = {
    "grit": (
        [
            grit_profile("A", side="party", attacks=one_attack("1d4+2 fire", condition="Burning")),
            grit_profile("B", side="party", attacks=one_attack("1d6")),
        ],
        grit_profile(
            "T",
            hits=9,
            grit=4,
            dr=[{"value": 1}, {"value": 2, "type": "fire"}],
            phases=[{"below_percent": 60, "grit": 1}],
        ),
        [every_roll("damage", range(3, 7), "fire"), every_roll("damage", faces(6))],
    ),
    "armor-thresholds": (
        [make_profile("armor-thresholds", "A", "party", one_attack("1d4 fire", aspect="1d6"), light=1, heavy=2)],
        make_profile("armor-thresholds", "T", hp=4, evasion=3, light=3, heavy=6, vulnerable=["fire"]),
        [every_roll("attack", map(sum, product(faces(4), faces(6))), "fire")],
    ),
    "armor-points": (
        [
            make_profile("armor-points", "A", "party", one_attack("1d4+2", to_hit=3, condition="Bleeding"), hp=5),
            make_profile("armor-points", "B", "party", one_attack("6 fire", save="DEX", dc=12), hp=5),
        ],
        make_profile("armor-points", "T", hp=7, ac=13, ap=3, dr=1, dex_save=2),
        [
            every_roll("attack", range(3, 7), roll=range(4, 24)),
            every_roll("damage", [6], "fire", save=[{"total": n + 2, "dc": 12} for n in faces(20)]),
        ],
    ),
    "stress-wounds": (
        [
            make_profile("stress-wounds", name, "party", one_attack("3", on_critical="Bleeding"), vitality=2, might=3)
            for name in "AB"
        ],
        make_profile("stress-wounds", "T", vitality=1, dr=1, defense_tn=1),
        [every_roll("attack", [3], successes=successes_of(3), riders=[[{"tier": "critical", "condition": "Bleeding"}]])]
        * 2,
    ),
    "typed-damage": (
        [make_profile("typed-damage", "A", "party", one_attack("1d4+4 fire", stat=2, condition="Burning 2"), hp=9)],
        make_profile("typed-damage", "T", hp=9, defence=1, deflection=20, ablative=[{"value": 3}]),
        [every_roll("attack", range(5, 9), "fire", d20=faces(20), stat=[2])],
    ),
}


def distinct_attacks(request, by, target, rolls):
    """Return the command and the chance of each distinct roll."""
    counts, by_text = Counter(map(repr, rolls)), {repr(rolled): rolled for rolled in rolls}
    attacks = []
    for text, (action, hit, inputs) in by_text.items():
        damage_target = DamageTarget(
            who=target, action=action, inputs=inputs, inflicts=request.fight.profiles[by].attacks[0].condition
        )
        attacks.append((DealDamage(targets=(damage_target,), hit=hit, by=by), counts[text] / len(rolls)))
    return attacks


def by_brute_force(request, target, rolls, rounds):
    """Return the chance that the target goes down, and that it has a breakthrough, in each round.

    Every roll is played through the ordinary commands, a turn at a time. Fights that come out equal are merged.
    """
    attacks = {by: distinct_attacks(request, by, target, its_rolls) for by, its_rolls in enumerate(rolls, 1)}
    attacks[target] = [(None, 1)]
    rulesets, downs, breakthroughs = request.rulesets(), Counter(), Counter()
    branches = [(request.fight, False, 1.0)]  # a fight, whether it has had a breakthrough in this round, its chance
    while branches:
        fights, chances = {}, Counter()
        for fight, had_breakthrough, fight_chance in branches:
            for command, attack_chance in attacks[fight.active]:
                tx, weight = FightTransaction(fight, rulesets), fight_chance * attack_chance
                if command:
                    command.apply(tx)
                if not tx.is_down(target):
                    NextTurn().apply(tx)
                has_breakthrough = any(step.call_out == BREAKTHROUGH for line in tx.lines for step in line.receipt)
                if has_breakthrough and not had_breakthrough:
                    breakthroughs[fight.turn.round] += weight
                if tx.is_down(target):
                    downs[next(line.round for line in reversed(tx.lines) if line.event == "hit")] += weight
                elif tx.fight.turn.round <= rounds:
                    in_this_round = (had_breakthrough or has_breakthrough) and tx.fight.turn.round == fight.turn.round
                    key = in_this_round, str(records_of(tx.fight))
                    fights[key] = tx.fight, in_this_round
                    chances[key] += weight
        branches = [(*fights[key], chances[key]) for key in fights]
    numbers = range(1, rounds + 1)
    return [downs[round_] for round_ in numbers], [breakthroughs[round_] for round_ in numbers]


@pytest.mark.parametrize("ruleset", SMALL_CASES)
def test_exact_odds_agree_with_brute_force(ruleset):
    party, target, rolls = SMALL_CASES[ruleset]
    request = make_request(*party, target)
    result = final_result(against_one_target(request, len(party) + 1))
    downs, breakthroughs = by_brute_force(request, len(party) + 1, rolls, rounds=3)
    assert 0.2 < sum(downs) <= 1.0000001
    assert result.down_in_round[:3] == pytest.approx(downs, abs=1e-12)
    assert (result.breakthrough_in_round or [0] * 3)[:3] == pytest.approx(breakthroughs, abs=1e-12)


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("2d6+3 fire", [6, 6]),
        ("4d4kh2", [4] * 4),
        ("3d6kl1 + 2", [6] * 3),
        ("1d4 - 1d6 cold + 1d4 + 2 cold", [4, 6, 4]),
    ],
)
def test_the_odds_of_dice_are_those_of_rolling_every_face(text, sides):
    def rolled(shown):
        rng, shown = Random(), iter(shown)
        rng.randint = lambda *_: next(shown)
        return tuple((part.amount, part.type) for part in roll(parse_formula(text), rng).hit)

    counts = Counter(map(rolled, product(*map(faces, sides))))
    assert {outcome.amounts: outcome.chance for outcome in formula_odds(parse_formula(text))} == pytest.approx(
        {hit: n / prod(sides) for hit, n in counts.items()}
    )


def test_explosions_are_counted_with_their_total():
    result = {
        (outcome.amounts[0][0], outcome.explosions): outcome.chance
        for outcome in formula_odds(parse_formula("2d6!"), True)
    }
    assert (result[7, 0], result[8, 1], result[14, 2]) == pytest.approx((4 / 36, 2 / 216, 3 / 1296))


def test_past_their_budget_exact_odds_become_a_simulation_and_say_so():
    exact, result = (
        final_result(against_one_target(four_against_warden(), 5)),
        final_result(against_one_target(four_against_warden(), 5, budget=300)),
    )
    assert (result.fights, summary.describe_method(result)[:30]) == (20_000, "Too many states to be exact, s")
    assert result.down_in_round[:4] == pytest.approx(exact.down_in_round[:4], abs=0.01)
    assert result.left_after_round["DR"][:2] == pytest.approx(exact.left_after_round["DR"][:2], abs=0.02)


def test_exact_odds_start_where_the_fight_stands_and_an_attacker_can_burn_out():
    party = (
        grit_profile("A", hits=4, side="party", attacks=one_attack("5")),
        grit_profile("B", side="party", attacks=one_attack("1")),
    )
    then = [ApplyCondition(targets=(1,), name="Burning"), NextTurn(), NextTurn(), NextTurn(), NextTurn()]
    result = final_result(
        against_one_target(make_request(*party, grit_profile("T", hits=6, grit=0, dr=2), then=then), 3)
    )
    # A is down from round 3. B takes two hits to wear the DR away, and six more.
    assert (result.first_round, result.down_in_round, result.left_after_round["DR"][:3]) == (
        2,
        [0] * 7 + [1],
        [1, 0, 0],
    )


def test_a_party_that_cannot_break_the_grit_is_told_so_and_who_has_no_attack():
    party = grit_profile("A", side="party", attacks=one_attack("1d6")), grit_profile("Medic", side="party")
    result = final_result(against_one_target(make_request(*party, grit_profile("Warden", grit=7)), 3))
    assert (result.cannot_end, sum(result.down_in_round)) == (True, 0)
    assert summary.describe_one_target(result).startswith("The party cannot drop Warden.")
    assert result.warnings == ["Medic has no attack.", "This party cannot break the Grit 7 of Warden on any roll."]


def test_one_attacks_chance_to_break_or_to_drop():
    def texts(target):
        request = make_request(grit_profile("A", side="party", attacks=one_attack("2d6")), target)
        return describe_hit_chances(request.fight, request.rules, 1, request.fight.profiles[1].attacks[0], 2)

    assert texts(grit_profile("T", hits=3, grit=8)) == (
        "break 42% · drop 8%",
        "On T: 42% to break its Grit, and 8% to drop it",
    )
    assert texts(grit_profile("T", hits=7, grit=0))[0] == "drop 58%"
    assert texts(make_profile("armor-points", "T", hp=7, ac=11))[0] == "drop 29%"
