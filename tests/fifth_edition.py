"""Helpers for the tests of the game 5e."""

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer


def play_5e(table):
    """Make 5e the campaign's game."""
    table.campaign.rulebook.revise("5e", **dict(rules_with_defaults({"ruleset": "5e"})))
    return table


def add(table, name, stats, initiative=None, **fields):
    data = {"ruleset": "5e", "name": name, "stats": stats, **fields}
    newcomer = Newcomer(who=table.fight.order.last_id + 1, initiative=initiative)
    profile = table.campaign.rulesets["5e"].profile_model.model_validate(data)
    table.do(AddCombatants(profile=profile, newcomers=(newcomer,)))


def state(table, name, *keys):
    report = table.ruleset(name).report(table.target(name))
    return report[keys[0]] if len(keys) == 1 else tuple(report[key] for key in keys)
