"""What the players see of an enemy whose game is data, and how its health is put into words."""

from contextlib import closing
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.players.feed import PlayerFeed, handout_view, player_log
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.views.player_view import Disclosure
from tests.games.awkward_games import DEPTHS, add_games, game, join, pool
from tests.table import Table

# No secret here changes what a hit does to health, since the players do see that.
SECRETS = game(
    "secrets",
    {
        "soul": pool("Soul", "health", secret=True),
        "ward": pool("Ward", "guard", secret=True),
        "heat": pool("Heat", secret=True),
        "rank": {"label": "Rank", "column": "armor"},
        "boss": {"label": "Boss", "kind": "switch"},
    },
    states={"Last stand": "hp <= 0 and boss", "Cool": "heat < 2", "Mighty": "rank > 3", "Damned": "soul == 0"},
    rules=[{"on": "hit", "set": {"heat": "heat - 1", "soul": "soul - 1", "ward": "ward - 1"}}],
    layers=[{"kind": "pool", "pool": "ward", "when": "dealt == 0"}],
)
small = st.integers(0, 6)
secret_stats = st.fixed_dictionaries(
    {"soul": small, "ward": small, "heat": small, "rank": small, "boss": st.booleans()}
)
GUARDED = [Disclosure(*each) for each in product(("words", "numbers", "nothing"), ("usual", "nothing"))]


def all_that_is_shown(stats, hits):
    with closing(unsaved_campaign("Test")) as campaign:
        table, shown = Table(campaign), []
        add_games(table, SECRETS)
        join(table, "secrets", "Imp", hp=12, **stats)
        table.begin()
        feed = PlayerFeed(campaign, lambda update: shown.extend(feed.frame(each, update) for each in GUARDED))
        for amount in hits:
            table.hit("Imp", amount)
        return shown, [
            (handout_view(table.encounter, each), list(player_log(table.encounter, each))) for each in GUARDED
        ]


@settings(max_examples=12)
@given(secret_stats, secret_stats, st.lists(st.integers(1, 9), min_size=2, max_size=4))
def test_two_enemies_that_differ_only_in_secret_stats_look_the_same(one, other, hits):
    assert all_that_is_shown(one, hits) == all_that_is_shown(other, hits)


def seen(table, health, defences="usual"):
    return handout_view(table.encounter, Disclosure(health, defences)).combatants[0].description


@pytest.mark.parametrize(
    ("health", "defences", "expected"),
    [
        ("words", "usual", "Plate 1 of 1; Barely standing"),
        ("numbers", "nothing", "HP -1 of 5; Wounds 0 of 3; Reeling"),
        ("numbers", "usual", "Plate 1 of 1; HP -1 of 5; Wounds 0 of 3; Reeling; Ammo 3"),
        ("numbers", "all", "Ward 2 of 2; Plate 1 of 1; HP -1 of 5; Wounds 0 of 3; Overheated; Reeling; Heat 2; Ammo 3"),
    ],
)
def test_counters_and_states_follow_the_disclosure(table, health, defences, expected):
    add_games(table, DEPTHS)
    join(table, "depths", "Imp", hp=5)
    table.do(SetValues(who=table.who("Imp"), values={"hp": -1, "heat": 2, "ammo": 3}))
    assert seen(table, health, defences) == expected


@pytest.mark.parametrize(("defences", "is_announced"), [("usual", False), ("all", True)])
def test_a_breakthrough_of_a_secret_guard_is_a_secret(table, defences, is_announced):
    add_games(table, DEPTHS)
    join(table, "depths", "Imp", hp=50)
    table.begin()
    table.hit("Imp", 5)
    lines = [str(line) for lines in player_log(table.encounter, Disclosure("words", defences)) for line in lines]
    assert any("depleted" in line for line in lines) == is_announced


@pytest.mark.parametrize(
    ("id_", "stats", "damage", "word"),
    [
        ("hp-then-strength", {"hp": 4, "str": 12}, 4, "Hurt"),
        ("hp-then-strength", {"hp": 4, "str": 12}, 13, "Barely standing"),
        ("structure", {"hp": 10}, 19, "Hurt"),
        ("structure", {"hp": 10}, 30, "Badly hurt"),
    ],
)
def test_the_word_for_health_counts_lives_and_a_second_pool(table, id_, stats, damage, word):
    add_games(table, id_)
    join(table, id_, "Imp", **stats)
    table.hit("Imp", damage)
    assert seen(table, "words") == word
