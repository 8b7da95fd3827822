"""The rules of Grit that the worked cases in tests/scenario/cases leave out."""

import pickle

import pytest

from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction, SetValues
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import built_in_rulesets
from tests.table import grit_profile

GRIT = built_in_rulesets()["grit"]


def receipt_lines(update):
    return [str(step) for step in update.lines[0].receipt]


def hint(table, name):
    return "".join(span.text for span in GRIT.display.next_hit_hint(table.fight.target(table.who(name))))


def test_the_receipt_gives_each_layers_share(table):
    table.add("Warden", hits=6, grit=10, dr=5)
    assert receipt_lines(table.hit("Warden", 20)) == [
        "Grit (10 points): fills to 10, breakthrough",
        "DR (5 points): absorbed, erodes 5 → 4",
        "HITS (5 points): 6 → 1",
    ]


def test_a_hit_that_exactly_fills_the_meter_breaks_through_and_erodes_nothing(table):
    table.add("Warden", grit=4, dr=2)
    assert receipt_lines(table.hit("Warden", 4))[:2] == [
        "Grit (4 points): fills to 4, breakthrough",
        "DR (0 points): not reached",
    ]
    assert receipt_lines(table.hit("Warden", 1))[:2] == [
        "Grit (0 points): already broken",
        "DR (1 point): absorbed, erodes 2 → 1",
    ]


def test_grit_0_announces_no_breakthrough(table):
    table.add("Rat", grit=0)
    assert not any(step.call_out for step in table.hit("Rat", 3).lines[0].receipt)


def test_a_hit_for_0_and_a_deflected_hit_read_differently(table):
    table.add("Vex", side="party")
    assert receipt_lines(table.hit("Vex", 0))[0] == "Hit (0 points): deals nothing"
    assert receipt_lines(table.hit("Vex", 5, defence="AF", outcome="deflect")) == [
        "AF Deflect (5 points): takes nothing (our ruling)"
    ]


@pytest.mark.parametrize(("outcome", "conditions"), [("deflect", []), ("solid", ["Prone"])])
def test_a_condition_comes_only_with_a_hit_that_lands(table, outcome, conditions):
    table.add("Vex", side="party")
    target = DamageTarget(who=table.who("Vex"), inputs={"outcome": outcome}, inflicts="Prone")
    table.do(DealDamage(targets=(target,), hit=(DamagePart(amount=1),)))
    assert table.conditions("Vex") == conditions


def test_a_typed_pool_wins_a_tie_and_then_the_first_listed(table):
    table.add("Crawler", grit=0, dr=[3, 3, {"value": 3, "type": "Fire"}])
    table.hit("Crawler", "1 fire + 1")
    assert table.pools("Crawler").dr == (2, 3, 2)


def test_a_part_meets_the_pool_that_is_highest_now_and_not_in_the_statblock(table):
    table.add("Crawler", grit=0, dr=[3, {"value": 3, "type": "fire"}])
    table.hit("Crawler", "1 fire")
    table.hit("Crawler", "1 fire")
    assert table.pools("Crawler").dr == (2, 2)


def test_the_lowest_phase_reached_holds_however_the_phases_are_listed(table):
    phases = [{"below_percent": 25, "grit": 1}, {"below_percent": 75, "grit": 5}, {"below_percent": 25, "grit": 7}]
    table.add("Queen", hits=40, grit=8, phases=phases)
    table.begin()
    table.hit("Queen", 8 + 35)
    table.do(RunAction(action="heal", targets=(table.who("Queen"),), inputs={"amount": 99}))
    table.next_turns()
    assert (table.pools("Queen").hits, table.pools("Queen").ceiling) == (40, 1)


def test_the_hint_gives_the_lowest_damage_that_breaks_grit_or_drops(table):
    table.add("Queen", hits=31, grit=6, dr=3)
    table.hit("Queen", 4)
    assert hint(table, "Queen") == "2 more breaks Grit. 36 in one hit drops them."
    table.hit("Queen", 35)
    assert hint(table, "Queen") == "Grit is broken: any hit erodes DR. 3 in one hit drops them."


def test_an_edit_keeps_what_was_lost(table):
    table.add("Ogre", hits=20, grit=4, dr=3)
    table.hit("Ogre", 12)
    table.do(
        EditCombatant(
            who=table.who("Ogre"), profile=grit_profile("Ogre", 30, [{"value": 2, "type": "fire"}, 5], grit=2)
        )
    )
    pools = table.pools("Ogre")
    assert (pools.hits, pools.dr, pools.filled, pools.ceiling) == (25, (2, 4), 2, 2)


@pytest.mark.parametrize(
    ("values", "cause"), [({"HITS": 11}, "HITS must be from 0 to 10"), ({"Grit filled": 5}, "above the ceiling of 4")]
)
def test_a_hand_set_value_stays_in_range(table, values, cause):
    table.add("Ogre", grit=4)
    with pytest.raises(Refusal, match=cause):
        table.do(SetValues(who=table.who("Ogre"), values=values))


def test_high_and_low_grit_get_advice_and_no_refusal():
    assert "toughness belongs in DR and HITS" in GRIT.forms.stat_advice(grit_profile("Queen", grit=20).stats)[0]
    assert "mook" in GRIT.forms.stat_advice(grit_profile("Rat", grit=1).stats)[0]
    assert GRIT.forms.stat_advice(grit_profile("Ogre", grit=8).stats) == ()


def test_a_target_hashes_and_pickles(table):
    table.add("Ogre", dr=2)
    table.apply_condition("Ogre", "Burning")
    target = table.fight.target(table.who("Ogre"))
    assert {target: "found"}[pickle.loads(pickle.dumps(target))] == "found"
