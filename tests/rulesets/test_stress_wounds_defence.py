"""The pools that Stress & Wounds shows for a defence, the attack's tag, and the tables of a new campaign."""

import pytest

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.prompts import IncomingHit
from gritkeeper.forecast.rolls.enumeration import enumerate_outcomes
from gritkeeper.printing.reference import reference_sections
from tests.table import log_text, make_profile

RULESET_ID = "stress-wounds"
SKILLS = [{"name": "Acrobatics", "dice": 2}, {"name": "Swords", "dice": 3}]
VEX = {"vitality": 3, "might": 2, "agility": 3, "presence": 4, "dr": 1, "armor": 2, "shield": True, "skills": SKILLS}
CLUB = {"name": "Club", "damage": "6 blunt", "tn": 2}
SWORD = {"name": "Sword", "damage": "4 blunt", "skill": "Swords"}


@pytest.fixture
def fight(table):
    table.add_in_game(RULESET_ID, "Ogre", attacks=[CLUB], vitality=9, defense_tn=2)
    table.add_in_game(RULESET_ID, "Vex", "Juno", side="party", attacks=[SWORD], **VEX)
    table.begin()
    return table


def plan(table, target="Vex", by="Ogre", damage=None, direct=False, **inputs):
    """Return the plan of the attacker's first attack, or of a bare amount if `damage` is given."""
    attacks = table.fight.profiles[table.who(by)].attacks if by else ()
    hit, attack = (roll(parse_formula(damage)).hit, None) if damage else (None, attacks[0])
    incoming = IncomingHit(hit, inputs, attack, table.target(by) if by else None, weapons=attacks, direct=direct)
    return table.ruleset(target).plan(table.target(target), incoming)


def prompt_field(plan, *path):
    return next(field for field in plan.fields if field.path == path)


def defend(table, approach, successes=2, damage=6, **inputs):
    return table.hit("Vex", damage, by="Ogre", action="defend", approach=approach, successes=successes, tn=2, **inputs)


@pytest.mark.parametrize(
    ("damage", "dice"),
    [("6 magical", 3), ("6 fire magical", 3), ("6 magical + 0 blunt", 3), ("6 blunt", 5), ("5 magical + 1 blunt", 5)],
)
def test_tank_has_no_armor_dice_against_a_hit_that_is_all_magical(fight, damage, dice):
    assert prompt_field(plan(fight, damage=damage, approach="tank"), "successes").roll.dice == dice


def test_an_attack_that_is_not_rolled_yet_is_magical_by_its_formula(fight):
    fight.add_in_game(RULESET_ID, "Hag", attacks=[{"name": "Hex", "damage": "1d6 magical", "tn": 2}], vitality=1)
    assert plan(fight, by="Hag").answers["Tank"].note == "3 dice: Vitality 3; no Armor dice against magical damage"


def test_a_defence_takes_any_skill_and_the_dice_that_the_gm_gives(fight):
    assert list(prompt_field(plan(fight, approach="dodge"), "skill").choices) == [
        "No skill",
        "Acrobatics 2",
        "Swords 3",
    ]
    assert plan(fight, approach="dodge", skill="Acrobatics").note == "5 dice: Agility 3 + Acrobatics 2"
    assert plan(fight, approach="block", skill="Swords", extra_dice=-1).note == "4 dice: Might 2 + Swords 3 − GM 1"
    assert plan(fight, "Ogre", "Vex", extra_dice=2).note == "7 dice: Might 2 + Swords 3 + GM 2"
    assert prompt_field(plan(fight, approach="tank"), "skill").is_inactive


def test_the_last_skill_of_each_approach_is_remembered_and_undo_forgets_it(fight):
    def skills():
        return [prompt_field(plan(fight, approach=name), "skill").initial for name in ("dodge", "parry", "block")]

    assert "Skill: Acrobatics" in log_text(defend(fight, "dodge", skill="Acrobatics"))
    defend(fight, "parry", successes=0, skill="Swords")
    assert skills() == ["Acrobatics", "Swords", "none"]
    defend(fight, "dodge", skill="none")
    fight.reopen()
    assert skills() == ["none", "Swords", "none"]
    fight.encounter.undo()
    assert skills() == ["Acrobatics", "Swords", "none"]
    assert "they have no skill named Sowrds" in log_text(defend(fight, "parry", skill="Sowrds"))
    assert skills() == ["Acrobatics", "Swords", "none"]


def test_the_skill_is_remembered_in_the_next_fight(table):
    table.add_statblocks(make_profile(RULESET_ID, "Vex", side="party", **VEX))
    table.open_new_encounter("First")
    table.add_in_game(RULESET_ID, "Ogre", vitality=9)
    table.begin()
    defend(table, "dodge", skill="Acrobatics")
    carry_over.end_fight(table.encounter)
    table.open_new_encounter("Second")
    table.add_in_game(RULESET_ID, "Ogre", attacks=[CLUB], vitality=9)
    assert plan(table).answers["Dodge"].note == "5 dice: Agility 3 + Acrobatics 2"


@pytest.mark.parametrize(
    ("conditions", "terms"),
    [
        (["Blinded"], "5 dice: Agility 3 + attacker's Blinded 2"),
        (["Prone"], "4 dice: Agility 3 + attacker's Prone 1"),
        (["Grappled"], "4 dice: Agility 3 + attacker's Grappled 1"),
        (["Poisoned", "Sickened"], "4 dice: Agility 3 + attacker's Poisoned 1"),
        (["Restrained"], "5 dice: Agility 3 + attacker's Restrained 2"),
        (["Deafened"], "3 dice: Agility 3"),
        (
            ["Blinded", "Frightened", "Prone"],
            "7 dice: Agility 3 + attacker's Blinded 2 + attacker's Frightened 1 + attacker's Prone 1",
        ),
    ],
)
def test_each_die_that_an_enemy_would_lose_goes_to_the_defender(fight, conditions, terms):
    for name in conditions:
        fight.apply_condition("Ogre", name)
    assert plan(fight, approach="dodge").note == terms
    assert plan(fight, "Ogre", "Vex").question == "roll against TN 2"


def test_a_critical_tank_and_an_enemys_wounds_earn_dice(fight):
    defend(fight, "tank", successes=4)
    fight.act("Ogre", "wound", amount=2)
    assert plan(fight, approach="dodge").note == "6 dice: Agility 3 + attacker's Frightened 1 + attacker's Wounds 2"
    assert plan(fight, "Juno", approach="dodge").note == "5 dice: Agility 3 + attacker's Wounds 2"


def test_being_grappled_costs_an_enemy_no_dice_on_a_magical_attack(fight):
    fight.apply_condition("Ogre", "Grappled")
    assert plan(fight, damage="4 magical", approach="dodge").note == "3 dice: Agility 3"


@pytest.mark.parametrize(
    ("die", "conditions", "dice_and_sides", "note"),
    [
        (None, ["Poisoned"], (2, 6), "2 dice: Agility 3 − Poisoned 1"),
        (10, [], (3, 10), "3 dice (d10): Agility 3"),
        (12, ["Poisoned"], (3, 10), "3 dice (d10): Agility 3; Poisoned: d12 → d10"),
        (8, ["Poisoned", "Slowed"], (2, 6), "2 dice: Agility 3 − Slowed 1; Poisoned: d8 → d6"),
    ],
)
def test_a_characters_die_steps_down(fight, die, conditions, dice_and_sides, note):
    fight.add_in_game(RULESET_ID, "Ash", side="party", vitality=2, agility=3, die=die)
    for name in conditions:
        fight.apply_condition("Ash", name)
    prompt = plan(fight, "Ash", approach="dodge")
    assert (prompt_field(prompt, "successes").roll, prompt.note) == (RollSpec(*dice_and_sides, success_on=5), note)


def test_the_forecast_tells_apart_the_states_whose_pools_differ(fight):
    ruleset, [club] = fight.ruleset("Vex"), fight.fight.profiles[fight.who("Ogre")].attacks
    dice_by_key = {}
    for change in (
        lambda: None,
        lambda: fight.apply_condition("Ogre", "Prone"),
        lambda: fight.apply_condition("Ogre", "Frightened", by="Juno"),
        lambda: fight.apply_condition("Ogre", "Frightened", by="Vex"),
        lambda: defend(fight, "parry", skill="Swords"),
        lambda: fight.apply_condition("Vex", "Slowed"),
    ):
        change()
        vex, ogre = fight.target("Vex"), fight.target("Ogre")
        key = ruleset.forecast.roll_state_key(vex), ruleset.forecast.attacker_key(ogre, None)
        dice_by_key[key] = len(enumerate_outcomes(ruleset, vex, club, ogre).groups) - 1  # n dice give 0 to n successes
    assert list(dice_by_key.values()) == [5, 6, 6, 7, 8, 7]  # the dice in Vex's best pool


def test_a_bare_number_from_an_enemy_asks_a_player_for_the_defence(fight):
    assert list(plan(fight, damage="7").answers) == ["Dodge", "Parry", "Block", "Tank"]
    assert prompt_field(plan(fight, damage="7", approach="dodge"), "tn").initial == 2
    fight.add_in_game(RULESET_ID, "Troll", attacks=[CLUB, CLUB | {"name": "Bite", "tn": 3}], vitality=2)
    assert prompt_field(plan(fight, by="Troll", damage="7", approach="dodge"), "tn").initial is None
    for plain in ({"by": None}, {"by": "Juno"}, {"direct": True}, {"target": "Ogre", "by": "Vex"}):
        prompt = plan(fight, damage="7", **plain)
        assert (prompt.action, prompt.is_ready) == ("damage", True)


def test_one_who_is_down_is_not_asked_to_defend(fight):
    fight.act("Vex", "wound", amount=5)
    assert plan(fight).is_ready


@pytest.mark.parametrize(
    ("damage", "tag", "gained"),
    [
        ("4 blunt", None, []),
        ("4 blunt", "penetrating", ["Bleeding"]),
        ("4 magical fire", None, ["Burning"]),
        ("4 magical fire", "blunt", []),
        ("4 blunt fire", "penetrating", ["Bleeding", "Burning"]),
        ("4", "fire", ["Burning"]),
    ],
)
def test_the_same_weapon_with_another_tag_brings_that_tags_condition(fight, damage, tag, gained):
    fight.hit("Ogre", damage, by="Vex", action="attack", successes=2, tag=tag)
    assert fight.conditions("Ogre") == gained


def test_the_prompt_offers_the_condition_of_the_chosen_tag(fight):
    def offered(**inputs):
        prompt = plan(fight, "Ogre", "Vex", successes=2, **inputs)
        return [field.label for field in prompt.fields if field.kind == "checkbox" and not field.is_inactive]

    assert list(prompt_field(plan(fight, "Ogre", "Vex"), "tag").choices) == ["blunt", "penetrating", "fire"]
    assert (offered(), offered(tag="penetrating")) == ([], ["Bleeding"])


@pytest.mark.parametrize(("present_rules", "tick"), [(True, 2), (False, 1)])
def test_an_attacks_own_amount_is_not_replaced_by_its_tags(fight, present_rules, tick):
    fight.set_house_rules(RULESET_ID, attack_before_tag=present_rules)
    riders = [{"tier": "success", "condition": "Bleeding 2"}]
    fight.hit("Ogre", "4 penetrating", action="attack", successes=2, riders=riders)
    assert [condition.tick.amount for condition in fight.target("Ogre").conditions] == [tick]


@pytest.mark.parametrize(("threat", "tn"), [(2, 2), (4, 4), (9, 5)])
def test_a_new_campaign_has_a_threat_table_that_is_marked_as_a_guess(table, threat, tn):
    table.add_in_game(RULESET_ID, "Husk", vitality=2, threat=threat)
    ruleset, husk = table.ruleset("Husk"), table.target("Husk")
    assert str(ruleset.display.gauges(husk)[0]) == f"TN {tn}"
    assert "our guess" in ruleset.forms.stat_advice(husk.stats)[1]


def test_the_printed_rules_call_the_tables_guesses_and_not_changes(table):
    sections = reference_sections(table.campaign.rulesets[RULESET_ID], table.campaign.rules)
    text = " ".join(fact.text for section in sections for fact in section.facts)
    assert "our guesses: the TN of Threat 1, 2, 3, 4, 5; the condition for blunt, penetrating, fire." in text
    assert "(changed)" not in text


def test_a_row_that_the_gm_has_changed_is_no_longer_called_a_guess(table):
    table.set_house_rules(RULESET_ID, threats=[{"threat": 1, "tn": 1}, {"threat": 2, "tn": 3}], tags=[])
    assert table.campaign.rulesets[RULESET_ID].forms.house_rules_note().endswith("our guesses: the TN of Threat 1.")


def test_a_new_campaign_lists_the_games_own_tags_first():
    assert rules_with_defaults({"ruleset": RULESET_ID}).damage_types[:4] == ("blunt", "penetrating", "fire", "magical")


def test_a_scenario_has_the_threat_table_but_its_tags_bring_only_the_conditions_that_it_lists():
    house = rules_with_defaults({"house": {}}).house[RULESET_ID]
    assert (house["threats"][1], house["tags"]) == ({"threat": 2, "tn": 2}, [])
