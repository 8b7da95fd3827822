import pytest

from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets.stress_wounds.dice_pool import attack_pool, defence_pool
from gritkeeper.rulesets.stress_wounds.models import House
from tests.table import log_text, make_profile

SKILLS = [{"name": "Melee", "dice": 2}, {"name": "Dodge", "dice": 1}]
RIDERS = [{"tier": "success", "condition": "Slowed"}, {"tier": "critical", "condition": "Stunned"}]


@pytest.fixture
def fight(table):
    table.set_house_rules("stress-wounds", tags=[])
    table.add_in_game("stress-wounds", "Brute", vitality=9, willpower=3, defense_tn=2)
    stats = {"vitality": 3, "might": 4, "agility": 2, "presence": 3, "dr": 1, "strain": 5, "shield": True}
    table.add_in_game("stress-wounds", "Other", vitality=1)
    table.add_in_game("stress-wounds", "Ila", side="party", skills=SKILLS, **stats)
    table.begin()
    return table


def attack_pool_text(table, target="Brute", stat="might"):
    return str(attack_pool(House(), table.target("Ila"), stat, "melee", table.who(target)))


@pytest.mark.parametrize(
    ("condition", "pool"),
    [
        ("Deafened", "6 dice: Might 4 + Melee 2"),
        ("Blinded", "4 dice: Might 4 + Melee 2 − Blinded 2"),
        ("Frightened", "5 dice: Might 4 + Melee 2 − Frightened 1"),
        ("Grappled", "5 dice: Might 4 + Melee 2 − Grappled 1"),
        ("Prone", "4 dice: Might 4 + Melee 2 − Prone 2"),
        ("Restrained", "3 dice: Might 4 + Melee 2 − Restrained 3"),
        ("Sickened", "5 dice: Might 4 + Melee 2 − Sickened 1"),
        ("Slowed", "5 dice: Might 4 + Melee 2 − Slowed 1"),
    ],
)
def test_an_attack_pool_is_itemised(fight, condition, pool):
    fight.apply_condition("Ila", condition, by="Brute")
    assert attack_pool_text(fight) == pool


def test_a_penalty_applies_only_to_the_rolls_that_it_names(fight):
    for condition in ("Frightened", "Grappled", "Slowed"):
        fight.apply_condition("Ila", condition, by="Brute")
    assert attack_pool_text(fight, target="Other", stat="presence") == "5 dice: Presence 3 + Melee 2"


def test_each_approach_has_its_own_pool(fight):
    fight.act("Ila", "wound", amount=1)
    fight.apply_condition("Ila", "Blinded")
    assert [
        str(defence_pool(House(), fight.target("Ila"), approach)) for approach in ("dodge", "parry", "block", "tank")
    ] == [
        "2 dice: Agility 2 + Dodge 1 − Wounds 1",
        "3 dice: Might 4 − Wounds 1",
        "3 dice: Might 4 − Wounds 1",
        "3 dice: Vitality 3 + Armor 1 − Wounds 1",
    ]


def defend(table, approach, successes):
    return table.hit("Ila", 4, by="Brute", action="defend", approach=approach, successes=successes, tn=2)


def test_each_critical_defence_earns_its_advantage(fight):
    defend(fight, "dodge", 4)
    assert "+ critical Dodge 1" in attack_pool_text(fight)
    fight.hit("Brute", 1, by="Ila", action="attack", successes=0)
    assert "Dodge" not in attack_pool_text(fight)
    assert defend(fight, "parry", 4).lines[0].offer.against == fight.who("Brute")
    assert "Presence 3 does not beat Willpower 3" in log_text(defend(fight, "tank", 4))
    defend(fight, "block", 4)
    assert (fight.conditions("Brute"), fight.pools("Ila").stress) == (["Prone"], 15)


@pytest.mark.parametrize(
    ("successes", "weakened", "apply", "gained"),
    [
        (1, None, {}, []),
        (2, None, {}, ["Slowed"]),
        (4, None, {}, ["Slowed", "Stunned"]),
        (4, None, {"Slowed": False}, ["Stunned"]),
        (0, "blunt", {}, []),
        (1, "blunt", {}, ["Slowed"]),
        (2, "blunt", {}, ["Slowed", "Stunned"]),
        (2, "fire", {}, ["Slowed"]),
    ],
)
def test_conditions_come_by_tier(fight, successes, weakened, apply, gained):
    fight.apply_condition("Brute", "Weakened", tag=weakened)
    fight.hit("Brute", "1 blunt", action="attack", successes=successes, riders=RIDERS, apply=apply)
    assert fight.conditions("Brute")[1:] == gained


@pytest.mark.parametrize(("successes", "idle"), [(0, True), (1, False)])
def test_weakened_does_not_offer_a_condition_on_a_miss(fight, successes, idle):
    fight.apply_condition("Brute", "Weakened", tag="blunt")
    club = {"name": "Club", "damage": "1 blunt", "condition": "Slowed"}
    [attack] = make_profile("stress-wounds", "Ila", attacks=[club], vitality=1).attacks
    brute = fight.target("Brute")
    plan = fight.ruleset("Brute").plan(brute, IncomingHit(None, {"successes": successes}, attack, fight.target("Ila")))
    assert [field.is_inactive for field in plan.fields if field.path == ("apply", "Slowed")] == [idle]


def test_the_margin_adds_to_the_first_part_even_one_of_0(table):
    table.add_in_game("stress-wounds", "Husk", vitality=2, dr=9, defense_tn=2)
    table.hit("Husk", "0 magical + 1", action="attack", successes=3)
    assert table.pools("Husk").stress == 10 - 1


def test_a_tag_brings_the_campaigns_condition_and_a_threat_its_tn(table):
    tags = [{"tag": "fire", "tier": "success", "condition": "Burning"}]
    table.set_house_rules("stress-wounds", tags=tags, threats=[{"threat": 2, "tn": 4}])
    table.add_in_game("stress-wounds", "Husk", vitality=9, threat=2)
    assert "against TN 4 is a Partial" in log_text(table.hit("Husk", "1 fire", action="attack", successes=3))
    assert table.conditions("Husk") == []
    table.hit("Husk", "1 fire", action="attack", successes=4)
    assert table.conditions("Husk") == ["Burning"]


def test_initiative_can_be_seized_once_an_encounter(fight):
    fight.act("Ila", "strain", use="seize")
    assert fight.next_turns(3) == ["Ila", "Other", "Brute"]
    with pytest.raises(Refusal, match="already Seized"):
        fight.act("Ila", "strain", use="seize")
    with pytest.raises(Refusal, match="costs 4 Strain, and they have 3"):
        fight.act("Ila", "strain", use="technique", cost=4)


@pytest.mark.parametrize(
    ("condition", "left"), [("Staggered", "Maneuver Reaction"), ("Stunned", "Reaction"), ("Shocked", "Action Maneuver")]
)
def test_conditions_block_parts_of_the_turn(fight, condition, left):
    fight.apply_condition("Brute", condition)
    assert [
        button.label for button in fight.ruleset("Brute").display.turn_actions(fight.target("Brute")) if button.allowed
    ] == left.split()


@pytest.mark.parametrize(("long", "rests"), [(False, 3), (True, 1)])
def test_withered_ends_with_the_third_rest_or_a_longer_one(fight, long, rests):
    fight.apply_condition("Ila", "Withered", amount=4)
    stress = []
    for _ in range(rests):
        fight.act("Ila", "rest", stress=99, long=long)
        stress.append(fight.pools("Ila").stress)
    assert (stress, fight.conditions("Ila")) == ([11] * (rests - 1) + [15], [])


def test_the_gm_is_warned_of_a_tick_that_will_wound(fight):
    def warnings():
        return fight.ruleset("Other").display.warnings(fight.target("Other"))

    fight.apply_condition("Other", "Burning")
    fight.hit("Other", 3)
    assert warnings() == ()
    fight.hit("Other", 1)
    assert warnings() == ("Tick will Wound",)
    fight.act("Other", "wound", amount=2)
    assert warnings() == ("Tick will drop them", "Critical")


def test_all_15_conditions_and_the_lesser_poisoned_are_in_the_catalogue(fight):
    catalogue = fight.campaign.rulesets["stress-wounds"].catalogue
    assert len(catalogue.kinds) == 16
    assert all(kind.tick or kind.effect for kind in catalogue)


def test_a_rest_ends_poison_and_counts_towards_the_end_of_withered(table):
    table.add_in_game("stress-wounds", "Isa", vitality=3)
    for name in ("Poisoned", "Sickened", "Bleeding"):
        table.apply_condition("Isa", name)
    table.apply_condition("Isa", "Withered", 2)
    table.act("Isa", "rest", stress=0)
    isa = table.target("Isa")
    assert table.conditions("Isa") == ["Bleeding", "Withered"]
    assert table.ruleset("Isa").display.condition_note(isa, isa.find_condition("Withered")) == "1 of 3 rests had"


def test_a_skill_that_the_attacker_lacks_is_named_with_the_pool(fight):
    assert str(attack_pool(House(), fight.target("Ila"), "might", "Archry", 0)).endswith(
        "they have no skill named Archry"
    )
