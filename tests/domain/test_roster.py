"""Adding combatants, numbering them, and finding them by name."""

import pytest

from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer
from gritkeeper.domain.names import best_matches
from gritkeeper.domain.values import Refusal
from tests.table import grit_profile


def test_namesakes_are_numbered_and_a_gap_is_not_filled(table):
    table.add("Goblin")
    assert table.names == ["Goblin"]
    table.add("Goblin", "Goblin")
    table.remove("Goblin 2")
    table.add("Goblin")
    assert table.names == ["Goblin 1", "Goblin 3", "Goblin 4"]


@pytest.mark.parametrize(
    ("added", "names"),
    [
        (["Unit 7", "Unit 9"], ["Unit 7", "Unit 9"]),
        (["Unit 7", "Unit 7"], ["Unit 7", "Unit 8"]),
        (["Unit", "Unit 7", "Unit 7"], ["Unit", "Unit 7", "Unit 8"]),
        (["x" * 100] * 3, [f"{'x' * 90} {number}" for number in (1, 2, 3)]),
    ],
)
def test_numbering_never_makes_a_name_that_the_file_would_refuse(table, added, names):
    table.add(*added)
    table.reopen()
    assert table.names == names


def test_a_name_in_use_is_refused(table):
    table.add("A", "B")
    with pytest.raises(Refusal, match="already has a combatant named A"):
        table.do(EditCombatant(who=table.who("B"), profile=grit_profile("A")))


def test_a_fight_holds_500_combatants_at_most(table):
    table.do(AddCombatants(profile=grit_profile("Rat"), newcomers=tuple(Newcomer(who=who) for who in range(1, 501))))
    with pytest.raises(Refusal, match="500 combatants at most"):
        table.add("One more")


NAMES = ["Hive Queen", "Slag Hound 1", "Slag Hound 2", "Slag Hound 21", "Vex", "Vexing Imp", "Ærø 竜"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("que", ["Hive Queen"]),
        ("hq", ["Hive Queen"]),
        ("een", ["Hive Queen"]),
        ("s2", ["Slag Hound 2"]),
        ("slag", ["Slag Hound 1", "Slag Hound 2", "Slag Hound 21"]),
        ("VEX", ["Vex"]),
        ("æ", ["Ærø 竜"]),
        ("zz", []),
    ],
)
def test_a_few_letters_find_a_name(typed, found):
    assert [NAMES[index] for index in best_matches(typed, dict(enumerate(NAMES)))] == found
