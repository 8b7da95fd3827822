"""Summaries and labels agree with what happened in the fight."""

from gritkeeper.domain.commands.damage import RunAction, SetValues
from gritkeeper.domain.statblock import describe_state
from gritkeeper.domain.views.summary import attacker_summary
from tests.hit_chances import describe_hit_chances


def test_the_chance_to_hurt_counts_half_damage_on_a_save(table):
    fireball = {"name": "Fireball", "damage": "3d6 fire", "save": "DEX", "dc": 1, "success": "half"}
    table.add_in_game("armor-points", "Wren", "Dummy", hp=99, ac=10, attacks=[fireball])
    attack = table.fight.profiles[1].attacks[0]
    assert describe_hit_chances(table.fight, table.encounter.rules, 1, attack, 2)[0] == "hurt 100%"


def test_the_summary_counts_the_largest_size_that_a_hit_had(table):
    table.add_in_game("armor-thresholds", "Troll", hp=8, evasion=6, light=4, heavy=7, vulnerable=["fire"])
    lines = table.hit("Troll", "11 fire", action="attack").lines
    headings, row = attacker_summary(lines, [table.encounter.ruleset_of(1)])
    assert row[headings.index("Damage")] == "11"


def test_the_undo_label_of_a_rest_says_who_could_not_rest(table):
    table.add_in_game("armor-points", "Aldric", "Wren", hp=9, ac=10)
    table.encounter.execute(SetValues(who=2, values={"HP": 0, "Wounds": 1}))
    update = table.encounter.execute(RunAction(action="rest", targets=(1, 2), inputs={"hours": 1}))
    assert update.label == "rest: Aldric, but not Wren"


def test_the_description_of_a_state_names_a_revoked_ability(table):
    table.add_in_game("typed-damage", "Ana", hp=9, abilities=[{"name": "Ward", "effect": "immune", "type": "fire"}])
    table.encounter.execute(RunAction(action="revoke", targets=(1,), inputs={"name": "ward"}))
    assert describe_state(table.encounter.ruleset_of(1), table.fight.target(1)) == "without Ward"
