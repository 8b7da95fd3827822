"""Finds who uses a game, and which games differ between two revisions of the rules."""

import json
from typing import TYPE_CHECKING

from gritkeeper.domain.names import join_names
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.storage.values import UndoRedoPlan

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

_NO_PLAN = UndoRedoPlan()


def changed_games(before: CampaignRules, after: CampaignRules) -> list[str]:
    """Return the ids of the games that both have, with another definition. The order of its stats counts."""
    shared = (id_ for id_ in after.games if id_ in before.games and before.games[id_] is not after.games[id_])
    return [id_ for id_ in shared if json.dumps(before.games[id_]) != json.dumps(after.games[id_])]


def describe_users(file: "CampaignFile", game_id: str, done: int, plan: UndoRedoPlan = _NO_PLAN) -> str:
    """Return the statblocks and the encounters that use the game once the history is at `done`, or "" if none does."""
    stored = (summary for in_party in (True, False) for summary in file.history.summaries(done, in_party))
    summaries = {summary.key: summary for summary in (*stored, *(record.summary for record in plan.put))}
    statblocks = [each.name for key, each in summaries.items() if each.ruleset == game_id and key not in plan.dropped]
    encounters = list(file.encounters_with_ruleset(done, game_id).values())
    lists = (("statblock", statblocks), ("encounter", encounters))
    return ", and by ".join(f"the {noun}{'s' * (len(names) > 1)} {join_names(names)}" for noun, names in lists if names)
