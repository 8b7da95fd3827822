from collections import Counter
from itertools import product
from math import prod
from random import Random

import pytest

from gritkeeper.dice.odds import odds
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.hit import Part
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.damage.receipt import BREAKTHROUGH
from gritkeeper.domain.fight.records import records_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.forecast.exact import duel
from gritkeeper.forecast.hit_chance import chance
from gritkeeper.forecast.report import summary
from tests.forecasts import attack, example, last, question
from tests.table import profile, profile_of


def test_four_attackers_with_2d6_against_grit_8_dr_5_hits_30():
    found = last(duel(example(), 5))
    assert [round(each, 6) for each in found.down_in_round[:5]] == [0, 0.339238, 0.642468, 0.018263, 0.000031]
    assert (found.fights, sum(found.down_in_round)) == (None, pytest.approx(1))
    assert summary.of_duel(found).startswith(
        "Warden most often goes down in round 3 (64%), and by then 98% of the time."
    )


def d(sides):
    return range(1, sides + 1)


def pool(count):
    return [sum(face >= 5 for face in faces) for faces in product(d(6), repeat=count)]


def ways(action, damages, type_=None, **rolls):
    """Every combination of the dice, all equally likely."""
    names = list(rolls)
    return [
        (action, (Part(amount=n, type=type_),), dict(zip(names, rest, strict=True)))
        for n, *rest in product(damages, *rolls.values())
    ]


SMALL_CASES = {
    "grit": (
        [
            profile("A", side="party", attacks=attack("1d4+2 fire", condition="Burning")),
            profile("B", side="party", attacks=attack("1d6")),
        ],
        profile(
            "T",
            hits=9,
            grit=4,
            dr=[{"value": 1}, {"value": 2, "type": "fire"}],
            phases=[{"below_percent": 60, "grit": 1}],
        ),
        [ways("damage", range(3, 7), "fire"), ways("damage", d(6))],
    ),
    "armor-thresholds": (
        [profile_of("armor-thresholds", "A", "party", attack("1d4 fire", aspect="1d6"), light=1, heavy=2)],
        profile_of("armor-thresholds", "T", hp=4, evasion=3, light=3, heavy=6, vulnerable=["fire"]),
        [ways("attack", map(sum, product(d(4), d(6))), "fire")],
    ),
    "armor-points": (
        [
            profile_of("armor-points", "A", "party", attack("1d4+2", to_hit=3, condition="Bleeding"), hp=5),
            profile_of("armor-points", "B", "party", attack("6 fire", save="DEX", dc=12), hp=5),
        ],
        profile_of("armor-points", "T", hp=7, ac=13, ap=3, dr=1, dex_save=2),
        [
            ways("attack", range(3, 7), roll=range(4, 24)),
            ways("damage", [6], "fire", save=[{"total": n + 2, "dc": 12} for n in d(20)]),
        ],
    ),
    "stress-wounds": (
        [
            profile_of("stress-wounds", name, "party", attack("3", on_critical="Bleeding"), vitality=2, might=3)
            for name in "AB"
        ],
        profile_of("stress-wounds", "T", vitality=1, dr=1, defense_tn=1),
        [ways("attack", [3], successes=pool(3), riders=[[{"tier": "critical", "condition": "Bleeding"}]])] * 2,
    ),
    "typed-damage": (
        [profile_of("typed-damage", "A", "party", attack("1d4+4 fire", stat=2, condition="Burning 2"), hp=9)],
        profile_of("typed-damage", "T", hp=9, defence=1, deflection=20, ablative=[{"value": 3}]),
        [ways("attack", range(5, 9), "fire", d20=d(20), stat=[2])],
    ),
}


def by_brute_force(asked, target, rolls, rounds):
    """Each way that the dice can fall is played through the commands. Fights that come out alike count together."""
    rulesets, downs, breaks, fights = asked.rulesets(), Counter(), Counter(), {None: (asked.fight, False, 1.0)}
    while fights:
        following = {}
        for fight, broke, share in fights.values():
            by, round_ = fight.active, fight.turn.round
            options = Counter(map(repr, rolls[by - 1])) if by != target else {}
            distinct = {repr(each): each for each in rolls[by - 1]} if options else {}
            for key, count in options.items() or [(None, 1)]:
                tx, weight = FightTransaction(fight, rulesets), share * count / (len(rolls[by - 1]) if options else 1)
                if key:
                    action, hit, inputs = distinct[key]
                    aim = DamageTarget(who=target, action=action, inputs=inputs, inflicts=asked.attack_of(by).condition)
                    DealDamage(targets=(aim,), hit=hit, by=by).apply(tx)
                if not tx.is_down(target):
                    NextTurn().apply(tx)
                has_broken = any(step.call_out == BREAKTHROUGH for line in tx.lines for step in line.receipt)
                breaks[round_] += weight * (has_broken and not broke)
                if tx.is_down(target):
                    downs[next(line.round for line in reversed(tx.lines) if line.event == "hit")] += weight
                elif tx.fight.turn.round <= rounds:
                    state = (broke or has_broken) and tx.fight.turn.round == round_
                    same = state, str(records_of(tx.fight))
                    following[same] = tx.fight, state, weight + following.get(same, (0, 0, 0))[2]
        fights = following
    return [downs[at] for at in d(rounds)], [breaks[at] for at in d(rounds)]


@pytest.mark.parametrize("ruleset", SMALL_CASES)
def test_it_agrees_with_brute_force(ruleset):
    party, target, rolls = SMALL_CASES[ruleset]
    asked = question(*party, target)
    found = last(duel(asked, len(party) + 1))
    downs, breaks = by_brute_force(asked, len(party) + 1, rolls, rounds=3)
    assert (found.down_in_round[:3], 0.2 < sum(downs) <= 1.0000001) == (pytest.approx(downs, abs=1e-12), True)
    assert (found.breakthrough_in_round or [0] * 3)[:3] == pytest.approx(breaks, abs=1e-12)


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
    def rolled(faces):
        dice, faces = Random(), iter(faces)
        dice.randint = lambda *_: next(faces)
        return tuple((part.amount, part.type) for part in roll(parse(text), dice).hit)

    counts = Counter(map(rolled, product(*map(d, sides))))
    assert {each.amounts: each.chance for each in odds(parse(text))} == pytest.approx(
        {hit: n / prod(sides) for hit, n in counts.items()}
    )


def test_explosions_are_counted_with_their_total():
    found = {(each.amounts[0][0], each.explosions): each.chance for each in odds(parse("2d6!"), True)}
    assert (found[7, 0], found[8, 1], found[14, 2]) == pytest.approx((4 / 36, 2 / 216, 3 / 1296))


def test_past_its_budget_it_simulates_and_says_so():
    exact, found = last(duel(example(), 5)), last(duel(example(), 5, budget=300))
    assert (found.fights, summary.method_of(found)[:30]) == (20_000, "Too many states to be exact, s")
    assert found.down_in_round[:4] == pytest.approx(exact.down_in_round[:4], abs=0.01)
    assert found.left_after_round["DR"][:2] == pytest.approx(exact.left_after_round["DR"][:2], abs=0.02)


def test_it_starts_where_the_fight_stands_and_an_attacker_can_burn_out():
    party = profile("A", hits=4, side="party", attacks=attack("5")), profile("B", side="party", attacks=attack("1"))
    then = [ApplyCondition(targets=(1,), name="Burning"), NextTurn(), NextTurn(), NextTurn(), NextTurn()]
    found = last(duel(question(*party, profile("T", hits=6, grit=0, dr=2), then=then), 3))
    # A is down from round 3. B takes two hits to wear the DR away, and six more.
    assert (found.first_round, found.down_in_round, found.left_after_round["DR"][:3]) == (2, [0] * 7 + [1], [1, 0, 0])


def test_a_party_that_cannot_break_the_grit_is_told_so_and_who_has_no_attack():
    party = profile("A", side="party", attacks=attack("1d6")), profile("Medic", side="party")
    found = last(duel(question(*party, profile("Warden", grit=7)), 3))
    assert (found.cannot_end, sum(found.down_in_round), summary.of_duel(found)[:29]) == (
        True,
        0,
        "The party cannot drop Warden.",
    )
    assert found.remarks == ["Medic has no attack.", "This party cannot break the Grit 7 of Warden on any roll."]


def test_one_attacks_chance_to_break_or_to_drop():
    def said(target):
        asked = question(profile("A", side="party", attacks=attack("2d6")), target)
        return chance(asked.fight, asked.rulesets(), 1, asked.attack_of(1), 2)

    assert said(profile("T", hits=3, grit=8)) == (
        "break 42% · drop 8%",
        "On T: 42% to break its Grit, and 8% to drop it",
    )
    assert said(profile("T", hits=7, grit=0))[0] == "drop 58%"
    assert said(profile_of("armor-points", "T", hp=7, ac=11))[0] == "drop 29%"
