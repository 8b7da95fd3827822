"""The manual's page on game files has valid examples, and names every key."""

import re
import tomllib
from random import Random
from typing import get_args

import pytest

from gritkeeper.bundled import resource
from gritkeeper.definitions import model
from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import Value
from tests.fuzz.games import play
from tests.games.dummy import Dummy

PAGE = resource("manual", "game-files.md").read_text(encoding="utf-8")
WHOLE_GAME, *ADDITIONS = map(tomllib.loads, re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))


def test_the_first_example_plays_as_the_page_says():
    assert Dummy(WHOLE_GAME, ward=5, armor=2, hp=10).hit(11).next_turn()["ward", "hp"] == (3, 6)


@pytest.mark.parametrize("addition", ADDITIONS, ids="+".join)
def test_each_later_example_fits_that_game(addition):
    joined = {"stats": WHOLE_GAME["stats"] | addition.get("stats", {})}
    joined["layers"] = addition.get("layers", []) + WHOLE_GAME["layers"]
    play(read_game(WHOLE_GAME | addition | joined).to_json(), Random(1))


def test_the_page_names_every_key_and_every_kind():
    parts = [part for part in vars(model).values() if isinstance(part, type) and issubclass(part, Value)]
    keys = {field.alias or name for part in (*parts, ConditionKind) for name, field in part.model_fields.items()}
    kinds = (model.StatKind, model.LayerKind, model.RefillTime, model.RuleTime, model.WearTime)
    assert not {word for word in keys.union(*map(get_args, kinds)) if f"`{word}`" not in PAGE}
