"""The games that ship as data. A campaign gets its own copy of one, which a later release does not change."""

from functools import cache

from gritkeeper.bundled import resource
from gritkeeper.domain.fight.records import JsonObject

CAMPAIGN_GAMES = ("5e", "hit-points")  # these have a bestiary and a manual page, and a new campaign offers them
PATTERNS = ("hull-and-shield", "ablating-armor", "flat-weaknesses", "armor-slots", "hp-then-strength", "structure")
SHIPPED_GAMES = (*CAMPAIGN_GAMES, *PATTERNS)
PLAINEST_GAME = "hit-points"


@cache
def shipped_definition(id_: str) -> JsonObject:
    """Return a shipped game's definition as JSON. The caller must not change it."""
    import tomllib  # late, since a start does not need it

    return tomllib.loads(resource("rulesets", id_, "game.toml").read_text(encoding="utf-8"))
