"""Reads what is to be indexed from the campaign. `done` is the number of the last campaign edit that is not undone."""

import json
from collections.abc import Collection
from typing import Any

from gritkeeper.storage.campaign_file import CampaignFile
from gritkeeper.storage.connection import json_or_text

# The + keeps SQLite from choosing the index of `added`, which nearly every row passes.
_IS_CURRENT = "+added <= :done AND coalesce(retired, :done + 1) > :done"


def statblock_keys(file: CampaignFile, done: int) -> list[int]:
    """Return the keys of the bestiary and then those of the party."""
    query = f"SELECT key FROM statblock WHERE {_IS_CURRENT} AND typeof(key) = 'integer' ORDER BY in_party"
    [(keys,)] = file.connection.fetch_plain(f"SELECT json_group_array(key) FROM ({query})", {"done": done})
    return list(json.loads(keys))


def stored_statblocks(file: CampaignFile, done: int, keys: Collection[int]) -> list[tuple[int, bool, str, Any]]:
    """Return the key, `in_party`, the name and the decoded data of each of these that exists."""
    wanted = "key IN (SELECT value FROM json_each(:keys))"
    query = f"SELECT key, in_party, name, data FROM statblock WHERE {wanted} AND {_IS_CURRENT}"
    rows = file.connection.fetch_plain(query, {"done": done, "keys": json.dumps(list(keys))})
    return [(key, bool(in_party), str(name), file.long_values.decode(str(data))) for key, in_party, name, data in rows]


def stored_records(file: CampaignFile, encounter: int, kind: str) -> list[Any]:
    """Return the decoded data of the encounter's records of one kind, in the order of their combatants' ids."""
    query = "SELECT data FROM record WHERE encounter = ? AND kind = ? ORDER BY who"
    return [json_or_text(data) for (data,) in file.connection.fetch_plain(query, (encounter, kind))]
