"""The tray's odds, worked out in one go."""

from gritkeeper.forecast.hit_chance import full_steps


def describe_hit_chances(fight, rules, by, attack, who):
    return [("", ""), *filter(None, full_steps(fight, rules, by, attack, who))][-1]
