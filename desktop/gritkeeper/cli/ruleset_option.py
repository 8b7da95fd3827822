"""Reads `--ruleset`, which is the id of a built-in game, a shipped one or the campaign's own, or a game's file."""

from pathlib import Path
from typing import NamedTuple

from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.games import checked_definition
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.rulesets import built_in_rulesets


class ChosenRuleset(NamedTuple):
    id: str
    games: tuple[JsonObject, ...] = ()  # its definition, if it came from a file


def choose_ruleset(option: str | None, rules: CampaignRules) -> ChosenRuleset:
    known = dict.fromkeys((*built_in_rulesets(), *rules.games, *SHIPPED_GAMES))
    if option is None or option in known:
        return ChosenRuleset(option or rules.ruleset)
    from gritkeeper.definitions.reading import GAME_SUFFIX, GameError, read_game_file

    if Path(option).suffix.lower() != GAME_SUFFIX:
        raise Refusal(f"--ruleset is “{option}”, and must be a game's {GAME_SUFFIX} file or one of {', '.join(known)}.")
    try:
        definition = checked_definition(read_game_file(Path(option)).to_json())
    except (GameError, Unreadable) as error:
        raise Refusal(f"{option}: {error}") from None
    return ChosenRuleset(definition["id"], (definition,))
