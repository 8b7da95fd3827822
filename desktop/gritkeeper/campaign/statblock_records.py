"""Turns a statblock into its row of the file, which has the summary that lists show."""

import json

from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock, describe_gauges
from gritkeeper.domain.views.ability_text import describe_result
from gritkeeper.storage.values import StatblockRecord, StatblockSummary

HAZARD_HEALTH = 0  # in a summary; every creature has at least 1
_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


def _describe_hazard(profile: Profile) -> str:
    attacks = (f"{attack.name} {describe_result(attack)}" for attack in profile.attacks[:2])
    return " · ".join(("Hazard", *attacks))


def to_record(key: int, statblock: Statblock, rulesets: RulesetRegistry) -> StatblockRecord:
    profile, ruleset = statblock.profile, rulesets[statblock.profile.ruleset]
    health, stat_line = max(1, ruleset.full_health(profile)), describe_gauges(ruleset, statblock.target(ruleset))
    if profile.side.is_hazard:
        health, stat_line = HAZARD_HEALTH, _describe_hazard(profile)
    if statblock.state is not None and not statblock.in_party:
        stat_line = f"Kept · {stat_line}"
    tags = ", ".join(profile.tags)
    summary = StatblockSummary(key, profile.name, profile.ruleset, profile.role, tags, health, stat_line)
    data = _encode(statblock.to_json())
    return StatblockRecord(summary, statblock.in_party, data)
