"""The bestiary and the sample party that each ruleset ships."""

import json
from pathlib import Path

from gritkeeper.bundled import resource
from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import built_in_rulesets, rulesets_under


def starters_file(ruleset_id: str, folder: Path | None = None) -> Path:
    return (folder or resource("rulesets")) / ruleset_id / "bestiary.json"


def starter_statblocks(ruleset_id: str, folder: Path | None = None) -> list[Statblock]:
    file = starters_file(ruleset_id, folder)
    statblocks = json.loads(file.read_bytes())["statblocks"] if file.exists() else []
    rulesets = built_in_rulesets()
    if statblocks and ruleset_id not in rulesets:
        rulesets = rulesets_under(rules_with_defaults({"ruleset": ruleset_id}))
    return [Statblock.from_json(data, rulesets, is_stored=False) for data in statblocks]
