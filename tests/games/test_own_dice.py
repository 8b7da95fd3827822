"""Dice that explode or count successes, dice as stats, a wild die, and a roll to hit under a number."""

from collections import Counter
from random import Random

import pytest

from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.starters import set_rolls_under
from gritkeeper.definitions.reading import GameError, read_game
from gritkeeper.definitions.wording import Wording
from gritkeeper.dice.odds import roll_spec_odds
from gritkeeper.dice.rolling import describe_faces, roll_from_spec, shows_explosion
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.values import Refusal
from tests.games.dummy import Dummy, game

DIE = {"kind": "die"}
STEPS = game(
    stats={"parry": {"default": 5}, "fighting": DIE, "spirit": DIE | {"default": "d6"}, "wild": DIE},
    attack={"dice": "d4!", "stat": "fighting", "wild_die": "wild", "own_dice": True, "against": "parry"},
    saves={"dice": "d4!", "stats": ["spirit"], "wild_die": "wild"},
    rules=[{"on": "hit", "check": "recover"}],
    checks={"recover": {"dice": "d4!", "stat": "spirit", "wild_die": "wild", "against": "4"}},
)
UNDER = game(
    stats={"dodge": {}},
    attack={"dice": "d%", "under": True, "against": "dodge", "critical_up_to": 5, "miss_from": 96, "advantage": True},
)


def plan_of(dummy, inputs=(), **attack):
    model = dummy.ruleset.profile_model
    fields = {"ruleset": "trial", "name": "A", "stats": {}, "attacks": [{"name": "Blow", "damage": "1", **attack}]}
    incoming = IncomingHit(None, dict(inputs), model.model_validate(fields).attacks[0], dummy.target)
    return dummy.ruleset.plan(dummy.target, incoming)


def attack(dummy, **inputs):
    target = DamageTarget(who=1, action="attack", inputs=inputs)
    return dummy.do(DealDamage(targets=(target,), hit=(DamagePart(amount=1),))).log


@pytest.mark.parametrize(
    ("text", "faces", "result", "described"),
    [
        ("D8!", [8, 8, 3], 19, "1d8!: 8! 8! 3"),
        ("3d6 >= 5", [5, 4, 6], 2, "3d6: 5 4 6"),
        ("2d6!>=5", [6, 5, 1], 2, "2d6!: 6! 5 1"),
        ("d8! or d6!", [7, 6, 2], 8, "1d8! or 1d6!: 7 or 6! 2"),
    ],
)
def test_faces_give_a_result(text, faces, result, described):
    spec = parse_roll(text)
    assert (spec.result(faces), describe_faces(spec, faces), parse_roll(spec.notation)) == (result, described, spec)
    assert shows_explosion(described) == spec.explodes
    assert not shows_explosion("10d10! or 1d6!: 7 or 2")


@pytest.mark.parametrize("text", ["2d4!", "3d4!>=3", "4d6>=5", "d4! or d6!", "2d3 or 4d2>=2"])
def test_the_odds_are_those_of_the_rolls(text):
    spec, rng = parse_roll(text)._replace(bonus=-1), Random(1)
    rolled = Counter(roll_from_spec(spec, rng)[0] for _ in range(4000))
    odds = {result: chance for chance, result in roll_spec_odds(spec)}
    assert sum(odds.values()) == pytest.approx(1)
    assert min(odds) == spec.lowest - 1
    assert max(abs(chance - rolled[result] / 4000) for result, chance in odds.items()) < 0.025


@pytest.mark.parametrize(
    ("stats", "own", "label"),
    [
        ({}, {}, "d4!"),
        ({"fighting": "d8"}, {"to_hit": 1}, "d8!+1"),
        ({"fighting": "d8", "wild": "d6"}, {"to_hit": -2}, "d8! or d6!, -2"),
        ({"fighting": "d8", "wild": "d6"}, {"to_hit_dice": "2d10"}, "2d10! or d6!"),
    ],
)
def test_an_attack_rolls_its_own_dice_or_the_attackers_or_the_games(stats, own, label):
    assert plan_of(Dummy(STEPS, **stats), **own).fields[0].label == f"Attack total ({label})"


def test_a_check_and_a_save_roll_the_stat_with_its_modifiers():
    dummy = Dummy(STEPS, spirit="d10", wild="d6").give("Brave", "Spirit +2")
    [offer] = [line.offer for line in dummy.hit(1).lines if line.offer]
    assert (offer.dice, offer.text) == ("1d10! or 1d6!", "· Recover: DC 4, on 1d10! or 1d6!, +2")
    assert "15 passes" in dummy.act("check_recover", roll=13).log
    assert plan_of(dummy, save="spirit", dc=4).fields[2].label == "Total (d10! or d6!, +2)"
    facts = dummy.ruleset.display.details(dummy.target)[0].facts
    assert [(fact.name, fact.text) for fact in facts] == [("Spirit", "d10+2"), ("Wild", "d6")]


def test_a_natural_is_judged_by_the_dice_that_were_rolled():
    dummy = Dummy(game(attack={"dice": "d6", "own_dice": True, "against": "30", "critical_from": 6}))
    inputs = plan_of(dummy, to_hit_dice="d12").inputs
    assert "a natural 11 is a critical hit" in attack(dummy, roll=11, **inputs)
    assert "11 misses" in attack(dummy, roll=11, **plan_of(dummy).inputs)


def test_no_successes_are_no_natural_miss():
    assert "0 hits 0" in attack(Dummy(game(attack={"dice": "3d6>=5", "against": "0"})), roll=0, bonus=0)


@pytest.mark.parametrize(
    ("roll", "needs", "text"),
    [
        (45, 55, "45 hits (45 or less)"),
        (46, 55, "46 misses (45 or less)"),
        (5, 10, "a natural 5 is a critical hit (0 or less)"),
        (96, 120, "a natural 96 misses"),
    ],
)
def test_a_roll_under_the_attacks_number(roll, needs, text):
    assert text in attack(Dummy(UNDER, dodge=10), roll=roll, needs=needs)


def test_under_a_number_a_modifier_raises_it_and_advantage_keeps_the_lower():
    dummy = Dummy(UNDER).give("Aiming", "to hit +20")
    roll, needs, *_ = plan_of(dummy, {"edge": "advantage"}, hits_on=40).fields
    assert (str(roll.roll), needs.initial) == ("2d100kl1", 60)
    with pytest.raises(Refusal, match="needs the number"):
        attack(dummy, roll=50)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"attack": {"against": "fighting"}}, "whose kind is die, as a number"),
        ({"attack": {"against": "1", "stat": "parry"}}, "must be die"),
        ({"attack": {"against": "1", "dice": "spirit"}}, "d8! to explode"),
        ({"attack": {"against": "1", "under": True, "wild_die": "wild"}}, "does not suit a roll under"),
        ({"attack": {"against": "1", "under": True, "critical_from": 20}}, "critical_up_to"),
        ({"attack": {"against": "1", "miss_from": 20}}, "needs under"),
        ({"saves": {"stats": ["spirit"], "wild_die": "nothing"}}, "not among the stats"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(GameError, match=message):
        read_game(STEPS | keys)


def test_the_wording_names_the_dice():
    steps, under = Wording(read_game(STEPS)), Wording(read_game(UNDER))
    assert steps.attack().startswith("Roll the attacker's Fighting (or 1d4!, if it has none) and add")
    assert "One who has Wild rolls that too, and keeps the higher." in steps.saves()
    assert "or less, once Dodge is taken off that. A natural 5 or less is a critical hit." in under.attack()


def test_a_die_survives_each_change_of_its_kind():
    stored = {"ruleset": "trial", "name": "A", "stats": {"x": "1d8"}}
    for kind in ("number", "table", "types", "pool", "switch", "die"):
        profile = Dummy(game(stats={"x": {"kind": kind}})).ruleset.load_profile(stored)
        stored = profile.model_dump(mode="json")
        assert (profile.stats.x or None) == ("1d8" if kind == "die" else None)


def test_a_rename_follows_into_the_rolls_and_rolling_under_drops_what_does_not_suit():
    draft = GameDraft(read_game(STEPS), is_saved=False)
    with draft.edit():
        draft.relabel(("stats", "wild"), "Luck")
        draft.relabel(("stats", "spirit"), "Guts")
    assert (draft.game.attack.wild_die, draft.game.saves.wild_die) == ("luck", "luck")
    assert draft.game.checks["recover"].stat == "guts"
    with draft.edit():
        set_rolls_under(draft, True)
    assert ("parry" in draft.game.stats, draft.game.attack.stat) == (False, "fighting")
    with draft.edit():
        set_rolls_under(draft, False)
    assert draft.game.attack.against.text == "ac"
