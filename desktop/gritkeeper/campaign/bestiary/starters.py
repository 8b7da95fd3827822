"""The bestiary and the sample party that each ruleset ships."""

import json
from pathlib import Path

from gritkeeper.bundled import resource
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import built_in_rulesets


def starters_file(ruleset_id: str, folder: Path | None = None) -> Path:
    return (folder or resource("rulesets")) / ruleset_id / "bestiary.json"


def starter_statblocks(ruleset_id: str, folder: Path | None = None) -> list[Statblock]:
    file = starters_file(ruleset_id, folder)
    statblocks = json.loads(file.read_bytes())["statblocks"] if file.exists() else []
    return [Statblock.from_json(data, built_in_rulesets()) for data in statblocks]
