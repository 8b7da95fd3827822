import pytest

from gritkeeper.campaign.bestiary.search import Search, SearchIndex
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.storage.values import StatblockSummary

SUMMARIES = [
    StatblockSummary(1, "Hobgoblin", "grit", "", "", 11, ""),
    StatblockSummary(2, "Goblin 10", "grit", "", "cave", 7, ""),
    StatblockSummary(3, "Goblin 2", "armor-points", "", "", 8, ""),
    StatblockSummary(4, "Wolf", "stress-wounds", "Mount", "goblin, beast", 3, ""),
    StatblockSummary(5, "Hive Queen", "grit", "Boss", "", 40, ""),
    StatblockSummary(6, "Quench Knight", "grit", "", "", 55, ""),
    StatblockSummary(7, "Élan 竜", "grit", "", "100%_", 1, ""),
]


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("gob", [3, 2, 1, 4]),
        ("GOB cave", [2]),
        ("armor gob", [3]),
        ("wounds", [4]),
        ("boss", [5]),
        ("golbin", [3, 2, 1, 4]),
        ("quen", [6, 5]),
        ("hive qeuen", [5]),
        ("elan", [7]),
        ("竜", [7]),
        ("%_", [7]),
        (".*", []),
        ("dragon", []),
    ],
)
def test_a_search_finds_the_right_statblocks_with_the_best_matches_first(typed, keys):
    assert [summary.key for summary in Search(SearchIndex.of(SUMMARIES), built_in_rulesets()).find(typed)] == keys


@pytest.mark.parametrize(
    ("order", "keys"), [("Weakest", [4, 2, 3, 1]), ("Toughest", [1, 3, 2, 4]), ("Newest", [4, 3, 2, 1])]
)
def test_a_chosen_order_holds_while_searching(order, keys):
    assert [
        summary.key for summary in Search(SearchIndex.of(SUMMARIES), built_in_rulesets(), order).find("gob")
    ] == keys
