"""The bestiary and the sample party that each ruleset ships."""

import json
from pathlib import Path

from gritkeeper.bundled import resource
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import built_in_rulesets


def starters_file(ruleset_id: str) -> Path:
    return resource("rulesets", ruleset_id, "bestiary.json")


def starter_statblocks(ruleset_id: str) -> list[Statblock]:
    file = starters_file(ruleset_id)
    statblocks = json.loads(file.read_bytes())["statblocks"] if file.exists() else []
    return [Statblock.from_json(data, built_in_rulesets()) for data in statblocks]
