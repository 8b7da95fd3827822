"""Healing by a percentage of the maximum, in every game: typed, from a statblock, as a tick, and in a scenario."""

import pytest

from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.entry_parser import parse_action
from tests.fifth_edition import add, play_5e
from tests.table import grit_profile, log_text


def command_for(table, text, *names, **marks):
    builder = ActionBuilder(table.encounter)
    vars(builder.marks).update(marks)
    return parse_action(builder, text).to_command(table.encounter, [table.who(name) for name in names])


def health(table, name):
    gauges = table.ruleset(name).display.gauges(table.target(name))
    return next(gauge for gauge in gauges if gauge.layer == "health")


@pytest.fixture
def hurt(table):
    """Ana is at 20 of 50, and Bo is at 1 of 7."""
    table.add("Ana", hits=50, grit=0)
    table.add("Bo", hits=7, grit=0)
    table.hit("Ana", 30)
    table.hit("Bo", 6)
    return table


def hits(table):
    return table.pools("Ana").hits, table.pools("Bo").hits


def test_each_target_of_every_game_heals_by_its_own_maximum(table):
    play_5e(table)
    add(table, "Defined", {"hp": 43})
    table.add("Grit", hits=50, grit=0)
    for game, hp in (("armor-points", 21), ("typed-damage", 99), ("armor-thresholds", 9)):
        table.add_in_game(game, game, hp=hp, **({"light": 1, "heavy": 2} if hp == 9 else {}))
    table.add_in_game("stress-wounds", "Stress", vitality=4)
    names = [profile.name for profile in table.fight.profiles.values()]
    for name in names:
        while health(table, name).value > health(table, name).full // 2:
            table.hit(name, 2)
    before = [health(table, name) for name in names]
    command = command_for(table, "+25%", *names)
    previewed = table.encounter.preview(command).fight.pools
    assert "25% of 43 is 10" in log_text(table.do(command))
    assert [health(table, name).value for name in names] == [each.value + each.full // 4 for each in before]
    assert table.fight.pools == previewed
    table.encounter.undo()
    assert [health(table, name) for name in names] == before


@pytest.mark.parametrize(
    ("text", "marks", "after"), [("+2d1+50%", {}, (47, 6)), ("50%", {"heal": True}, (45, 4)), ("+100%", {}, (50, 7))]
)
def test_a_percentage_goes_with_dice_and_with_the_heal_mark(hurt, text, marks, after):
    hurt.do(command_for(hurt, text, "Ana", "Bo", **marks))
    hurt.reopen()
    assert hits(hurt) == after


@pytest.mark.parametrize("text", ["+30% temp", "+30% temp hp, 2 rounds", "+30% temporary hit points for 2 rounds"])
def test_temporary_health_may_be_a_percentage(hurt, text):
    hurt.begin()
    hurt.do(command_for(hurt, text, "Ana", "Bo"))
    assert (hurt.pools("Ana").temp, hurt.pools("Bo").temp, hits(hurt)) == (15, 2, (20, 1))


def test_a_modifier_to_the_maximum_counts(hurt):
    hurt.do(command_for(hurt, "Giant: HITS +30", "Ana"))
    hurt.do(command_for(hurt, "+25%", "Ana"))
    assert hurt.pools("Ana").hits == 40


def test_it_follows_a_correction_of_the_maximum(table):
    table.add("Ana", hits=40, grit=0)
    edit = table.do(EditCombatant(who=1, profile=grit_profile("Ana", hits=50, grit=0)))
    table.hit("Ana", 30)
    table.do(RunAction(action="heal", targets=(1,), percent=25))
    table.correct(edit, EditCombatant(who=1, profile=grit_profile("Ana", hits=80, grit=0)))
    assert table.pools("Ana").hits == 80 - 30 + 20


@pytest.mark.parametrize(("healing", "after"), [("heals 10%", 25), ("+1d1+10%", 26)])
def test_a_tick_heals_a_percentage(hurt, healing, after):
    hurt.begin()
    hurt.do(command_for(hurt, f"Mending: {healing} each turn", "Ana"))
    hurt.next_turns(2)
    assert hurt.pools("Ana").hits == after


@pytest.mark.parametrize("text", ["25%", "50% fire", "2d6+25%", "Rot: 10% each turn"])
def test_a_percentage_is_never_damage(hurt, text):
    with pytest.raises(Refusal, match=r"[pP]ercentage"):
        command_for(hurt, text, "Ana")
