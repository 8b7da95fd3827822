"""The house rules that set Stress and the Wound Threshold from Vitality."""

import json

import pytest
from pydantic import ValidationError

from gritkeeper.domain.statblock import Statblock, describe_gauges
from gritkeeper.printing.reference import reference_sections
from gritkeeper.rulesets.stress_wounds.models import House
from tests.table import log_text, make_profile, run_gritkeeper

GAME = "stress-wounds"


def state(table, name):
    report = table.ruleset(name).report(table.target(name))
    return report["stress"], report["wounds"]


@pytest.fixture
def fight(table):
    table.add_in_game(GAME, "Husk", "Ghoul", vitality=2)
    table.begin()
    return table


def test_hits_meet_the_changed_stress_and_threshold(fight):
    fight.set_house_rules(GAME, stress_multiplier=7, threshold_multiplier=4)
    assert "14 → 6" in log_text(fight.hit("Husk", 8))
    assert "exceeds the Wound Threshold of 8" in log_text(fight.hit("Husk", 9))
    assert state(fight, "Husk") == (6, 1)
    fight.hit("Husk", 6)
    assert state(fight, "Husk") == (0, 1)
    assert "carries over past 0 Stress" in log_text(fight.hit("Husk", 1))
    fight.act("Husk", "heal", amount=99)
    fight.reopen()
    assert state(fight, "Husk") == (14, 2)


def test_the_unhurt_stay_unhurt_and_the_hurt_keep_their_loss(fight):
    fight.hit("Husk", 5)
    seen = []
    for multiplier in (7, 3, 2, 5):
        fight.set_house_rules(GAME, stress_multiplier=multiplier)
        seen.append((state(fight, "Husk"), state(fight, "Ghoul")))
    assert seen == [((9, 0), (14, 0)), ((1, 0), (6, 0)), ((0, 0), (4, 0)), ((5, 0), (10, 0))]


def test_healing_starts_from_0_for_one_who_had_lost_more_than_the_new_maximum(fight):
    fight.hit("Husk", 6)
    fight.set_house_rules(GAME, stress_multiplier=2)
    fight.act("Husk", "heal", amount=1)
    assert state(fight, "Husk") == (1, 0)


def test_stress_above_a_lowered_maximum_does_not_return(fight):
    fight.set_house_rules(GAME, stress_multiplier=7)
    fight.apply_condition("Husk", "Withered", amount=3, turns=1)
    assert state(fight, "Husk") == (11, 0)
    fight.next_turns(4)
    assert (fight.conditions("Husk"), state(fight, "Husk")) == ([], (11, 0))


def test_a_correction_replays_each_hit_under_its_own_rules(fight):
    first = fight.hit("Husk", 3)
    fight.hit("Husk", 7)
    fight.set_house_rules(GAME, stress_multiplier=7, threshold_multiplier=4)
    fight.hit("Husk", 7)
    assert state(fight, "Husk") == (4, 1)
    fight.correct(first, fight.damage_command("Husk", 1))
    assert state(fight, "Husk") == (6, 1)


def test_statblocks_follow_the_rule_and_keep_their_loss_through_an_edit(table):
    table.add_statblocks(make_profile(GAME, "Ila", side="party", vitality=2))
    table.set_house_rules(GAME, stress_multiplier=7)
    assert (table.statblock("Ila").state, state(table, "Ila")) == (None, (14, 0))
    table.hit("Ila", 3)
    ruleset = table.ruleset("Ila")
    hurt = table.statblock("Ila").with_state_of(ruleset, table.target("Ila"))
    edited = hurt.with_profile(ruleset, make_profile(GAME, "Ila", side="party", vitality=3))
    assert "Stress 18 of 21" in describe_gauges(ruleset, edited.target(ruleset))
    imported = Statblock.from_json(hurt.to_json(), table.campaign.rulesets, is_stored=False)
    assert "Stress 11 of 14" in describe_gauges(ruleset, imported.target(ruleset))


def test_forms_hints_and_paper_give_the_changed_numbers(fight):
    fight.set_house_rules(GAME, stress_multiplier=7, threshold_multiplier=4)
    fight.hit("Husk", 2)
    ruleset, husk = fight.ruleset("Husk"), fight.target("Husk")
    assert ruleset.forms.stat_advice(husk.stats)[0] == "Stress 14, Wound Threshold 8, 3 Wounds."
    assert ruleset.forms.default_inputs(husk, "rest")["stress"] == 2
    assert ruleset.display.next_hit_hint(husk)[0].text == "9"
    sections = (*ruleset.display.statblock_sections(husk), *reference_sections(ruleset, fight.campaign.rules))
    facts = {fact.name: fact.text for section in sections for fact in section.facts}
    assert (facts["Wound Threshold"], facts["Stress per Vitality"]) == ("8", "7 (changed)")
    assert facts["From Vitality"].startswith("Stress is × 7, and the Wound Threshold × 4.")


def test_a_scenario_sets_the_multipliers(tmp_path):
    scenario = {
        "house_rules": {GAME: {"stress_multiplier": 4, "threshold_multiplier": 1}},
        "combatants": [{"name": "Husk", "ruleset": GAME, "stats": {"vitality": 2}}],
        "steps": [{"do": "damage", "target": "Husk", "damage": "3", "expect": {"Husk": {"stress": 8, "wounds": 1}}}],
    }
    (tmp_path / "fight.json").write_text(json.dumps(scenario))
    assert run_gritkeeper("resolve", tmp_path / "fight.json").returncode == 0


@pytest.mark.parametrize("rule", ["stress_multiplier", "threshold_multiplier"])
def test_a_multiplier_of_0_is_refused(rule):
    with pytest.raises(ValidationError, match=rule):
        House(**{rule: 0})
