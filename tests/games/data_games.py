"""The games that tests play as data: the shipped ones, Grit's core, and random ones with every kind of key."""

import os
import tomllib
from functools import cache
from pathlib import Path
from random import Random

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from tests.games.random_games import GameMaker

GRIT_AS_DATA = tomllib.loads(Path(__file__).with_name("grit.toml").read_text(encoding="utf-8"))
RANDOM_IDS = tuple(f"random-{seed}" for seed in range(int(os.environ.get("RANDOM_GAMES", "12"))))


@cache
def data_games():
    """Return the definitions, as JSON, by id."""
    random = {id_: GameMaker(Random(id_), id_).extended() for id_ in RANDOM_IDS}
    return {id_: shipped_definition(id_) for id_ in SHIPPED_GAMES} | random | {GRIT_AS_DATA["id"]: GRIT_AS_DATA}


def rules_for(ruleset_ids, **given):
    """Return a campaign's rules, with those of these games that are data."""
    games = {id_: data_games()[id_] for id_ in ruleset_ids if id_ in data_games()}
    return rules_with_defaults({"games": games, **given})


@cache
def _data_ruleset(id_):
    return rulesets_under(rules_for([id_]))[id_]


def ruleset_with_id(id_):
    return built_in_rulesets()[id_] if id_ in built_in_rulesets() else _data_ruleset(id_)
