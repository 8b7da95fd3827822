"""Sets up combatants with abilities and effects on a `Table`, in any of the five games."""

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer
from gritkeeper.domain.effects.text import parse_condition_text
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import copy_with

# Each has 20 health and no armor. In Armor Thresholds, a hit of 1, 2 or 5 costs 1, 2 or 3 HP.
PLAIN_STATS = {
    "grit": {"hits": 20, "grit": 0},
    "armor-thresholds": {"hp": 20, "light": 1, "heavy": 2},
    "armor-points": {"hp": 20},
    "stress-wounds": {"vitality": 4},
    "typed-damage": {"hp": 20},
}


def add(table, game, name, stats=None, initiative=None, **fields):
    """Add a combatant, and return its id. `stats` go on top of the plain ones, and `fields` are the profile's."""
    fields |= {"ruleset": game, "name": name, "stats": PLAIN_STATS[game] | (stats or {})}
    profile = table.campaign.rulesets[game].profile_model.model_validate(fields)
    newcomer = Newcomer(who=table.fight.order.last_id + 1, initiative=initiative)
    table.do(AddCombatants(profile=profile, newcomers=(newcomer,)))
    return newcomer.who


def edit_stats(table, name, **stats):
    profile = table.fight.profiles[table.who(name)]
    fields = profile.model_dump(mode="json")
    edited = type(profile).model_validate(fields | {"stats": fields["stats"] | stats})
    return table.do(EditCombatant(who=table.who(name), profile=edited))


def effect_command(table, name, text, by=None):
    head, details = parse_condition_text(text)
    fields = {"name": head, "effect": details.effect, "duration": Duration.of(details), "by": by and table.who(by)}
    return ApplyCondition(targets=(table.who(name),), **fields)


def give_effect(table, name, text, by=None):
    return table.do(effect_command(table, name, text, by))


def attack(table, by, weapon, target, damage=1, continues=False):
    return table.do(copy_with(table.damage_command(target, damage, by=by), weapon=weapon, continues=continues))


def value_of(table, name, id_):
    """Return one of the combatant's editable values, such as "Breath uses"."""
    return next(each.value for each in table.ruleset(name).editable_values(table.target(name)) if each.id == id_)


def health(table, name):
    return next(each.value for each in table.ruleset(name).display.gauges(table.target(name)) if each.layer == "health")


def offers(update):
    return [line.offer.ability for line in update.lines if line.offer]
