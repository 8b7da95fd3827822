"""The Party screen: adding characters, and healing and repairs between fights."""

import pytest

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, FullRestore, RunAction
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.rulesets import built_in_rulesets
from tests.table import grit_profile


def starter_party(ruleset):
    return [statblock.profile for statblock in starter_statblocks(ruleset) if statblock.in_party]


def click_for_everyone(gm, text):
    """Click a button of the "Everyone present" bar. The inspector has buttons with the same texts."""
    gm.click_button(text, gm.in_view.party_buttons)


def test_damage_and_conditions_given_between_fights_carry_into_the_next(gm):
    gm.press("Ctrl+4", "Ins")
    gm.fill(name="Vex", stats_hits=9)
    gm.press("Return", "4", "Return", "C")
    gm.fill(name="Cursed")
    gm.press("Return", "Ctrl+1")
    assert (gm.target("Vex").stats.kind, gm.pools("Vex").hits, gm.conditions("Vex")) == ("player", 5, ["Cursed"])
    gm.press("Ctrl+4", "H")
    assert (gm.row_names(gm.in_view), gm.names) == (["Vex, Absent · Party"], [])
    gm.press("Ctrl+Z", "Ctrl+Z")
    assert (gm.names, gm.conditions("Vex")) == (["Vex"], [])


def test_a_character_added_in_a_fight_joins_the_party(gm):
    gm.press("Ins")
    gm.fill(name="Vex", side="party", stats_hits=9)
    gm.press("Return")
    gm.open_new_encounter()
    assert gm.names == ["Vex"]


@pytest.mark.parametrize(
    ("ruleset", "button_text", "inputs"),
    [
        ("grit", "Repair and heal…", {"hits": 99}),
        ("armor-thresholds", "Rest…", {"amount": 99}),
        ("armor-points", "Pay a smith…", {}),
        ("stress-wounds", "Rest…", {}),
        ("typed-damage", "Rest…", {"kind": "long"}),
    ],
)
def test_everyone_present_is_healed_or_repaired_in_one_step(gm, ruleset, button_text, inputs):
    keys = gm.add_statblocks(*starter_party(ruleset))
    party = gm.campaign.party
    party.execute(DealDamage(targets=tuple(DamageTarget(who=who) for who in keys), hit=(DamagePart(amount=7),)))
    hurt = dict(party.fight.pools)
    gm.press("Ctrl+4", "H")
    click_for_everyone(gm, button_text)
    gm.fill(**inputs)
    gm.press("Return")
    assert party.fight.pools[keys[0]] == hurt[keys[0]]
    assert sum(party.fight.pools[who] != hurt[who] for who in keys) >= 2
    gm.press("Ctrl+Z")
    assert party.fight.pools == hurt
    click_for_everyone(gm, "Restore fully")
    assert [statblock.state for statblock in gm.campaign.statblocks.iterate(keys[1:])] == [None] * (len(keys) - 1)


@pytest.mark.parametrize("ruleset", ["typed-damage", "armor-points"])
def test_the_dead_stay_behind_until_they_are_raised_by_name(gm, ruleset):
    dead, *living = gm.add_statblocks(*starter_party(ruleset))
    party = gm.campaign.party
    party.execute(DealDamage(targets=(DamageTarget(who=dead),), hit=(DamagePart(amount=9999),)))
    if ruleset == "armor-points":
        assert len(gm.names) == 4  # only incapacitated
        party.execute(RunAction(action="wound", targets=(dead,)))
        party.execute(RunAction(action="death_save", targets=(dead,), inputs={"fate": "dead"}))
    gm.press("Ctrl+4")
    click_for_everyone(gm, "Restore fully")
    assert (party.is_down(dead), gm.names) == (True, [party.fight.profiles[who].name for who in living])
    party.execute(FullRestore(targets=(dead,)))
    assert len(gm.names) == 4


def test_every_game_has_something_for_the_party_to_do_between_fights():
    assert all(
        any(kind.is_party_action for kind in ruleset.actions.values()) for ruleset in built_in_rulesets().values()
    )


def test_the_selected_member_can_be_deleted_when_another_screen_is_notified_first(gm):
    gm.add_statblocks(grit_profile("Ana", side="party"))
    gm.restart()
    gm.press("Ctrl+6", "Ctrl+4", "Ctrl+A", "Del")
    assert gm.campaign.party.fight.profiles == {}
